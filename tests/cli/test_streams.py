"""Lost output is never a traceback, a success, or the status of a failed claim."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

CERTIFICATE = Path(__file__).parents[1] / "fixtures/certificates/branch-student.json"
CLAIMS = '''
from sympy import Symbol
from verify import claim, identity

@claim("mine.square")
def check():
    """A square expands."""
    x = Symbol("x")
    return identity((x + 1) ** 2, x**2 + 2 * x + {})
'''
CALLS = [
    ["--help"],
    ["--version"],
    ["fit", "--help"],
    ["list", "true.py"],
    ["run", "false.py", "--json"],
    ["recheck", CERTIFICATE],
]
needs_full = pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")


@pytest.fixture
def redirected(tmp_path):
    """Run `verify ARGS REDIRECTION` in a shell, beside a true claim and a false one."""
    (tmp_path / "true.py").write_text(CLAIMS.format(1))
    (tmp_path / "false.py").write_text(CLAIMS.format(2))

    def run(args, redirection="", stdout=subprocess.PIPE):
        shell = ["sh", "-c", f'exec "$@" {redirection}', "sh", sys.executable, "-m", "verify"]
        return subprocess.run(
            [*shell, *args], cwd=tmp_path, stdout=stdout, stderr=subprocess.PIPE, encoding="utf-8"
        )

    return run


@pytest.mark.parametrize("args", CALLS, ids=lambda args: args[0])
@pytest.mark.parametrize("redirection", [">&-", pytest.param(">/dev/full", marks=needs_full)])
def test_an_unwritable_stdout_is_one_line_and_status_2(redirected, args, redirection):
    done = redirected(args, redirection)
    assert done.returncode == 2
    [line] = done.stderr.splitlines()
    assert line.startswith("Error: cannot write to stdout: ")


@pytest.mark.parametrize("args", CALLS, ids=lambda args: args[0])
def test_a_broken_pipe_is_quiet_and_status_141(redirected, args):
    reader, writer = os.pipe()
    os.close(reader)
    done = redirected(args, stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, "")


def test_a_pipe_that_breaks_inside_one_long_write_is_noticed(tmp_path):
    # Python's own unbuffered stdout takes a partial write for a whole one.
    (tmp_path / "long.py").write_text(CLAIMS.format(1).replace("A square", "word " * 100_000))
    command = [sys.executable, "-u", "-m", "verify", "list", "long.py", "--json"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"{\n"
    assert process.returncode == 141


@pytest.mark.parametrize(("file", "status"), [("true.py", 0), ("false.py", 1)])
def test_a_closed_stderr_changes_nothing_if_nothing_is_written_to_it(redirected, file, status):
    done = redirected(["run", file, "--json"], "2>&- <&-")
    assert done.returncode == status
    assert json.loads(done.stdout)["passed"] == (status == 0)


@pytest.mark.parametrize("redirection", ["2>&-", pytest.param("2>/dev/full", marks=needs_full)])
def test_a_lost_message_is_status_2_and_the_work_is_still_done(redirected, tmp_path, redirection):
    (tmp_path / "loud.py").write_text(CLAIMS.format(1) + "print('loading')")
    done = redirected(["run", "loud.py", "--json"], redirection)
    assert done.returncode == 2 and json.loads(done.stdout)["passed"]
    for args in ["nonsense"], ["recheck", "missing.json"]:
        assert redirected(args, redirection).returncode == 2


@pytest.mark.parametrize("redirection", ["2>&-", pytest.param("2>/dev/full", marks=needs_full)])
def test_a_check_whose_print_is_lost_still_holds(redirected, tmp_path, redirection):
    (tmp_path / "loud.py").write_text(CLAIMS.format(1).replace("    x =", "    print(1); x ="))
    done = redirected(["run", "loud.py", "--json"], redirection)
    assert done.returncode == 2 and json.loads(done.stdout)["passed"]


def test_with_every_stream_closed_the_status_is_still_2(redirected):
    assert redirected(["--version"], "<&- >&- 2>&-").returncode == 2


def test_a_closed_stdin_is_bad_input(redirected):
    done = redirected(["fit", "-"], "<&-")
    assert done.returncode == 2 and len(done.stderr.splitlines()) == 1

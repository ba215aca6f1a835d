"""Every command and every line of Python that the manual shows is run, and gives what it shows."""

import ast
import doctest
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
SPECIFICATION = ROOT / "verify/kernel/SPECIFICATION.md"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), SPECIFICATION]
WORDS = re.compile(r"[^\W\d]+|[=<>^]")
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, *languages):
    text = page.read_text(encoding="utf-8")
    return re.findall(rf"^```({'|'.join(languages)})\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


@pytest.fixture
def shell(tmp_path, monkeypatch):
    """Run a line in a folder that holds the examples."""
    if not shutil.which("bash"):
        pytest.skip("the manual's commands are written for bash")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("COLUMNS", "100")
    return lambda line: subprocess.run(
        ["bash", "-c", line], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
    )


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "console", "pycon")], ids=lambda page: page.name
)
def test_the_page_shows_real_output(page, shell):
    names = {}
    for language, block in blocks(page, "console", "pycon"):
        if language == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
            assert doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed == 0
            names = test.globs
            continue
        for line, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
            done = shell(line)
            assert doctest.OutputChecker().check_output(shown, done.stdout, FLAGS), done.stdout
            assert done.returncode == 0 or shown.strip(". \n"), f"{line}\n{done.stdout}"


@every_page
def test_links_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    for target in re.findall(r"\]\((?!https?:|#)([\w./-]+\.\w+|[\w./-]+/)(?:#[\w-]+)?\)", text):
        assert (page.parent / target).exists(), target


def test_the_reference_names_every_option(cli):
    from verify.cli import COMMANDS

    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    for name in COMMANDS:
        for option in set(re.findall(r"^  (--[\w-]+)", cli(name, "--help").stdout, re.MULTILINE)):
            assert option in manual, f"verify {name} {option}"


@pytest.mark.parametrize(
    "page, file", [("claims.md", "my_claims.py"), ("exercises.md", "linear_rule.py")]
)
def test_the_page_shows_the_example_file(page, file):
    example = (ROOT / "examples" / file).read_text(encoding="utf-8")
    assert ("python", example) in blocks(ROOT / "docs" / page, "python")


def test_the_workflow_passes(shell):
    workflow = (ROOT / "examples/workflow.yml").read_text(encoding="utf-8")
    lines = re.findall(r"run: (verify .*)", workflow)
    assert len(lines) >= 3
    for line in lines:
        done = shell(line)
        assert done.returncode == 0, done.stdout


def test_the_notebook_runs_and_shows_what_it_stores(shell):
    notebook = json.loads((ROOT / "examples/tour.ipynb").read_text(encoding="utf-8"))
    names, typeset = {}, 0
    for cell in (cell for cell in notebook["cells"] if cell["cell_type"] == "code"):
        *statements, last = ast.parse("".join(cell["source"])).body
        exec(compile(ast.Module(statements, []), "cell", "exec"), names)
        value = eval(compile(ast.Expression(last.value), "cell", "eval"), names)
        (output,) = cell["outputs"]
        for kind in ("latex", "markdown"):
            if stored := "".join(output["data"].get(f"text/{kind}", [])):
                # A fit's last digits depend on the machine, and the order of terms on sympy.
                now = getattr(value, f"_repr_{kind}_")()
                assert sorted(WORDS.findall(now)) == sorted(WORDS.findall(stored))
                typeset += "$" in stored
    assert typeset >= 4

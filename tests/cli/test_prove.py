import json
import subprocess
import sys

import pytest


@pytest.mark.parametrize(("statement", "verdict"), [("-x <= |x|", "true"), ("-h < |h|", "false")])
def test_a_verdict_is_saved_and_rechecked(cli, statement, verdict):
    done = cli("prove", statement, "--certificate", "out.json", "--expect", "true", "--json")
    answer = json.loads(done.stdout)
    assert (answer["verdict"], done.returncode) == (verdict, int(verdict == "false"))
    assert answer.get("counterexample") == ({"h": "0"} if verdict == "false" else None)
    assert json.loads(cli("recheck", "out.json", "--json").stdout)["verdict"] == verdict


def test_undecided_has_no_certificate(cli, tmp_path):
    done = cli("prove", "cosh(x) <= exp(x^2/2)", "--budget", "1e-9", "--certificate", "out.json")
    assert (done.stdout.split()[0], done.returncode) == ("undecided", 0)
    assert not (tmp_path / "out.json").exists()


def test_bad_input_is_one_message(cli):
    done = cli("prove", "x > 0", "--where", "x > 1", "--where", "x < 0")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr == "Error: the region is empty: its conditions cannot all hold\n"


def test_latex_and_a_plot(cli, tmp_path):
    where = "mu > 0, x1 > 0"
    done = cli("prove", "2 sqrt(mu x1) <= mu + x1", "--where", where, "--latex", "--plot", "a.svg")
    assert r"2 \sqrt{\mu x_{1}} \le \mu + x_{1} \quad \text{for } \mu > 0" in done.stdout
    assert "<svg" in (tmp_path / "a.svg").read_text(encoding="utf-8")


def test_a_proof_loads_nothing_heavy():
    code = (
        "import sys; from verify.decide import prove_statement as p; p('1 + x <= exp(x)').latex();"
        "print(*{'sympy', 'numpy', 'scipy', 'mpmath'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""

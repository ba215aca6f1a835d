import json
import math
import shlex

import pytest


def test_a_prior_is_printed_under_the_verdict(cli):
    run = cli("bayes", "--log-density", "-y^2/16", "--sigma", "2")
    assert (run.returncode, run.stdout.splitlines()[:2]) == (0, ["bayes", "Prior: N(0, 4)"])


def test_a_certificate_is_saved_and_rechecks(cli):
    run = cli("bayes", "--rule", "y/2 + 2y/(y^2 + 1.5)", "--certificate", "w.json", "--json")
    answer = json.loads(run.stdout)
    assert (run.returncode, answer["verdict"], "prior" in answer) == (0, "not-bayes", False)
    checked = json.loads(cli("recheck", "w.json", "--json").stdout)
    assert checked == {"valid": True, "statement": answer["reason"], "verdict": "not-bayes"}


def test_expect_sets_the_exit_status_and_a_prior_has_a_certificate(cli, tmp_path):
    assert cli("bayes", "--rule", "y", "--expect", "generalized-bayes").returncode == 0
    run = cli("bayes", "--rule", "y", "--expect", "bayes", "--json", "--certificate", "w.json")
    assert (run.returncode, json.loads(run.stdout)["prior"]) == (1, "the flat prior")
    assert "Expected bayes" in run.stderr
    assert json.loads(cli("recheck", "w.json", "--json").stdout)["verdict"] == "generalized-bayes"
    run = cli("bayes", "--rule", "(exp(y) - 1)/y", "--budget", "0.1", "--certificate", "none.json")
    assert (run.stdout.split()[0], (tmp_path / "none.json").exists()) == ("undecided", False)


def test_the_last_line_can_be_pasted_to_confirm_the_prior(cli):
    question = "bayes", "--density", " + ".join(f"phi(y, {k}, {k + 1})" for k in range(4))
    pasted = shlex.split(cli(*question).stdout.splitlines()[-1].partition(": ")[2])
    assert json.loads(cli(*question, *pasted, "--json").stdout)["proposed_prior"] == "confirmed"


@pytest.mark.parametrize("step", [0.5, 1 / 3])
def test_a_tables_prior_is_confirmed_and_another_is_not(cli, tmp_path, step):
    grid = [k * step for k in range(-9, 10)]
    rows = "".join(f"{y:.3f},{math.exp(-y * y / 4):.4f}\n" for y in grid)
    (tmp_path / "t.csv").write_text(f"y,density\n{rows}")

    def ask(*options):
        return json.loads(cli("bayes", "--table", "t.csv", "--json", *options).stdout)

    assert ask("--prior", ask()["prior_formula"])["proposed_prior"] == "confirmed"
    other = ask("--prior", "atom(mu - 1) + atom(mu + 1)")
    assert (other["verdict"], other["proposed_prior"]) == ("consistent", "unconfirmed")


def test_a_table_is_judged_and_drawn(cli, tmp_path):
    rows = "".join(f"{k / 2},{math.tanh(k / 2):.4f}\n" for k in range(-6, 7))
    (tmp_path / "t.csv").write_text(f"z,shrunk\n{rows}")
    columns = "--y", "z", "--rule-column", "shrunk"
    run = cli("bayes", "--table", "t.csv", *columns, "--latex", "--plot", "t.svg")
    assert run.stdout.startswith("The table is consistent with a prior.")
    assert (tmp_path / "t.svg").read_text(encoding="utf-8").startswith("<?xml")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--rule", "tanhh(y)"], "tanhh"),
        (["--rule", "y", "--prior", "mu +"], "in the prior"),
        (["--rule", "y", "--budget", "-1"], "budget"),
        (["--rule", "y", "--plot", "f.txt"], ".png"),
        (["--rule", "-y", "--certificate", "no/w.json"], "does not exist"),
        (["--table", "t.csv", "--prior", "1"], "a sum of terms"),
        (["--table", "t.csv", "--certificate", "t.csv"], "input file"),
    ],
)
def test_bad_input_exits_2_with_its_cause(cli, tmp_path, arguments, cause):
    (tmp_path / "t.csv").write_text("y,rule\n0,0\n1,-1\n")
    run = cli("bayes", *arguments)
    assert (run.returncode, run.stdout) == (2, "")
    assert cause in run.stderr
    assert "Traceback" not in run.stderr

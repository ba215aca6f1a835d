import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

ROOT = Path(__file__).resolve().parents[2]
MINE = '''
from sympy import Symbol
from verify import claim, identity
print("loading")

@claim("mine.false")
def check():
    """<b>Bold</b> & ]]> [red] \\x07 is $x$."""
    print("checking")
    x = Symbol("x")
    return identity((x + 1) ** 2, x**2 + 1)
'''


def test_a_topic_as_json_with_mutants(cli):
    done = cli("run", "risk.admissible", "risk.linear-rule", "cited.cramer", "--json", "--mutants")
    assert done.returncode == 0
    claims = json.loads(done.stdout)["claims"]
    assert [(c["status"], c["evidence"]) for c in claims] == [
        ("refuted", "symbolic"),
        ("holds", "symbolic"),
        ("cited", "cited"),
    ]
    assert [c["mutants"]["tried"] for c in claims] == [c["mutants"]["caught"] for c in claims]
    assert claims[0]["mutants"]["tried"] > 0


def test_a_false_claim_exits_1_and_its_markup_stays_text(cli, tmp_path):
    (tmp_path / "mine.py").write_text(MINE)
    done = cli("run", "mine.py", "--json", "--junit", "out.xml")
    assert done.returncode == 1
    assert json.loads(done.stdout)["claims"][0]["status"] == "failed"
    case = ElementTree.parse(tmp_path / "out.xml").find(".//testcase")
    assert "counterexample: at x = 1" in case.find("failure").get("message")
    assert "counterexample: at x = 1" in case.find("failure").text
    assert "<b>Bold</b> & ]]> [red]" in case.find("system-out").text
    assert case.find(".//b") is None


def test_piped_output_is_plain_and_names_the_main_theorem(cli):
    done = cli("run", "polynomial.theorem")
    assert "\x1b" not in done.stdout + done.stderr
    assert "The main theorem (polynomial.theorem) holds, given" in done.stdout


def test_explain_shows_statement_values_and_location(cli):
    shown = cli("explain", "convexity.any-exponential-family").stdout
    for part in ("y²/2 + log m is convex", "c″(1/2) = -5/3", "convexity.py:", "Repair"):
        assert part in shown


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "tweedie.meen"], "Did you mean tweedie.mean?"),
        (["explain", "west.varianse"], "Did you mean west.variance?"),
        (["run", "nowhere.py"], "no such file"),
        (["run", "--examples", "0"], "--examples"),
        (["run", "--junit", "no/folder.xml"], "does not exist"),
    ],
)
def test_bad_input_exits_2(cli, arguments, message):
    done = cli(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_junit_never_overwrites_a_claims_file(cli, tmp_path):
    (tmp_path / "mine.py").write_text(MINE)
    assert cli("run", "risk.linear-rule", "--junit", "./mine.py").returncode == 2
    assert (tmp_path / "mine.py").read_text() == MINE


def test_a_sign_edited_in_wests_formula_turns_the_run_red(tmp_path):
    shutil.copytree(ROOT / "proofs_checks", tmp_path / "proofs_checks")
    west = tmp_path / "proofs_checks" / "west.py"
    text = west.read_text(encoding="utf-8")
    west.write_text(
        text.replace("((alpha + 1) - y * g)", "((alpha + 1) + y * g)"), encoding="utf-8"
    )
    done = subprocess.run(
        [sys.executable, "-m", "verify", "run", "west.mean"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), str(ROOT)])},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 1
    assert "counterexample" in done.stdout


def test_the_errata_page_is_current(cli):
    assert cli("list", "--errata").stdout == (ROOT / "docs/errata.md").read_text(encoding="utf-8")


PARTLY = '''
from sympy import Symbol
from verify import claim, fails, identity, refuted
x, p = Symbol("x", real=True), Symbol("p", positive=True)

@refuted("mine.size")
def size():
    """A number is its own size."""
    return fails(identity(abs(x), x))

@claim("mine.size.repair", hypotheses="It is not zero.", outline=True, cites="the converse")
def repair():
    """A number is its own size exactly when it is positive."""
    return identity(abs(p) + 1, p + 1)
'''


def test_an_outline_a_cited_part_and_a_repairs_hypotheses_are_shown(cli, tmp_path):
    (tmp_path / "mine.py").write_text(PARTLY)
    repair = json.loads(cli("run", "mine.py", "--json").stdout)["claims"][1]
    assert (repair["scope"], repair["cites"]) == ("outline", "the converse")
    shown = " ".join(cli("run", "mine.py").stdout.split())
    assert "In mine.size.repair, the converse is cited, not checked." in shown
    assert "it is positive. Assumes: It is not zero." in shown
    assert "the converse, which is not" in cli("explain", "mine.size.repair", "mine.py").stdout


def test_explain_shows_what_was_checked_beside_the_statement(cli, tmp_path):
    (tmp_path / "mine.py").write_text(PARTLY)
    shown = cli("explain", "mine.size", "mine.py").stdout
    assert "own size.\n\nChecked   it is false that |x| = x, for real x\n" in shown


def test_explain_does_not_call_a_false_step_checked(cli, tmp_path):
    (tmp_path / "mine.py").write_text(PARTLY.replace("abs(p) + 1, p + 1", "p, p + 1"))
    shown = cli("explain", "mine.size.repair", "mine.py").stdout
    assert "disproved" in shown and "Checked" not in shown


DRAWN = '''
from hypothesis import strategies
from verify import claim, for_all, less

@claim("mine.drawn")
def drawn():
    """Draws."""
    seen = []
    drawn = strategies.integers(), strategies.text()
    yield for_all(*drawn, check=lambda *x: seen.append(x) or less(0, 1))
    yield less(0, 1, ascii(seen))
'''


def test_draws_do_not_depend_on_other_files_and_leave_no_litter(cli, tmp_path):
    (tmp_path / "a.py").write_text(DRAWN)
    (tmp_path / "b.py").write_text(f"{PARTLY}\nNUMBERS = {list(range(1000, 9000, 7))}")
    alone, beside = (
        json.loads(cli("run", *files, "--json").stdout)["claims"][0]
        for files in (["a.py"], ["a.py", "b.py"])
    )
    assert alone["status"] == "holds"
    assert alone["steps"] == beside["steps"]
    assert not (tmp_path / ".hypothesis").exists()

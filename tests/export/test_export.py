"""What an exported file says, when there is none, and that Coq accepts it only if it is true."""

import csv
import re
import shutil
import subprocess

import pytest
import sympy

from verify.decide import is_bayes, prove_statement
from verify.errors import NotShown
from verify.export import to_coq
from verify.export.library import sources

BUDGET = 300
CLASSICAL = {"sig_not_dec", "sig_forall_dec", "functional_extensionality_dep", "classic"}
MACHINE = ("Uint63.", "Sint63.", "PrimInt63.", "PrimFloat.", "FloatAxioms.")

CONVICTIONS = [
    {"log_density": "-y^2/4 - pi y^4/sqrt(2) + log(2) y", "sigma": "sqrt(2)"},
    {"log_density": "-(y + 1)^300 + 1e-300 y"},
    {"density": "3 exp(-y^2/4) exp(-abs(y)^3/1e9)/exp(y)"},
    {"rule": "(y + 1/3)^4 - y^4", "sigma": 3},
    {"rule": "james_stein(y)"},
    {"rule": "tanh(2y)"},
    {"rule": "soft(y - 100, sqrt(2)) + 100"},
    {"density": "cauchy(y - 1000, 3)", "sigma": 2},
    {"density": "(sin(y)/y)^2"},
    {"log_density": "-abs(y)"},
]
STATEMENTS = [
    ("sin(x) < x", "0 < x <= 1"),
    ("1 + x <= exp(x)", "-1 <= x <= 2"),
    ("|exp(x) - (1 + x + x^2/2 + x^3/6 + x^4/24)| < 1e-22", "|x| <= 1e-4"),
    ("x^(1/3) < 1.1 + x", "0 <= x <= 5"),
    ("sqrt(1 - x^2) + asin(x) < 1.8", "|x| <= 1"),
    ("-p log(p) - (1 - p) log(1 - p) < 0.7", "0 < p < 1"),
    ("log(y - x) < 0.1", "0 < x < y < 1"),
    ("sqrt(1 - x^2 - y^2) + x y < 1.6", "x^2 + y^2 <= 1"),
    ("piecewise(x < 0, -x, x >= 0, sin(x)) + sign(x)/10 > -0.2", "-1 <= x <= 1"),
    ("sin(R) + atanh(I/2) < 2 + acosh(2 + S)", "0 <= R <= 30, 0 < I < 1, 0 < S < 1"),
    ("exp(pi sqrt(163)) < 262537412640768744", ""),
    ("sin(x) < 1", "0 < x < 3"),
    ("1 + x + 1e-60 <= exp(x)", ""),
]


def conviction(**question):
    return to_coq(is_bayes(**question, budget=BUDGET), BUDGET)


def statement(text, where=""):
    return to_coq(prove_statement(text, where, BUDGET), BUDGET)


def claim_of(text):
    return text.partition("Import Definitions.\n")[2].partition("(* The proof. *)")[0]


@pytest.fixture
def coqc(tmp_path):
    """Compile a text in an empty folder."""
    if shutil.which("coqc") is None:
        pytest.skip("there is no coqc: apt-get install coq libcoq-coquelicot libcoq-interval")

    def run(text):
        (tmp_path / "out.v").write_text(text, encoding="utf-8")
        return subprocess.run(
            ["coqc", "out.v"], cwd=tmp_path, capture_output=True, encoding="utf-8", timeout=900
        )

    return run


def together(texts):
    """The claims and proofs of several files, after one copy of the longest one's lemmas."""
    lemmas = max(texts, key=lambda text: text.count("\nModule ")).rpartition("\nImport ")[0]
    proofs = (claim_of(text) + "Import " + text.rpartition("\nImport ")[2] for text in texts)
    lemmas += "\nImport Functions."
    return lemmas + "".join(f"\nModule Case{k}.\n{p}End Case{k}." for k, p in enumerate(proofs))


def test_coq_accepts_the_lemmas_and_each_kind_of_conviction(coqc):
    done = coqc(together([conviction(**question) for question in CONVICTIONS]))
    assert done.returncode == 0, done.stderr


def test_coq_accepts_each_kind_of_statement(coqc):
    done = coqc(together([statement(*case) for case in STATEMENTS]))
    assert done.returncode == 0, done.stderr


def test_a_file_stands_alone_on_the_axioms_of_the_libraries(coqc):
    done = coqc(conviction(density="1/(4 + y^2)") + "Print Assumptions verdict.\n")
    assert (done.returncode, done.stderr) == (0, "")
    axioms = re.findall(r"^([\w.']+)(?: :|$)", done.stdout, re.MULTILINE)
    assert {a.rpartition(".")[2] for a in axioms if not a.startswith(MACHINE)} == CLASSICAL


@pytest.mark.parametrize(
    ("question", "true_one"),
    [
        ({"density": "1/(1 + y^2)"}, "exp (-y ^ 2 / 4) * (y ^ 2 + 2)"),
        ({"log_density": "-y^2/4 - y^4/100"}, "-y ^ 2 / 4 - 0 * y ^ 4"),
        ({"rule": "tanh(2y)"}, "tanh y"),
    ],
)
def test_the_same_file_about_a_true_marginal_is_rejected(coqc, question, true_one):
    text, count = re.subn(
        r"(Definition the_\w+ .*:= ).*", rf"\g<1>{true_one}.", conviction(**question)
    )
    done = coqc(text)
    assert count == 1 and done.returncode != 0
    line = int(re.search(r"line (\d+)", done.stderr)[1])
    assert line > text.partition("Theorem verdict")[0].count("\n")


def test_the_same_file_about_a_false_inequality_is_rejected(coqc):
    done = coqc(statement("log(x) < x/2", "1 <= x <= 10").replace("< x / 2.", "< x / 3."))
    assert "Numerical evaluation failed" in done.stderr


def test_no_lemma_is_admitted():
    for name, text in sources().items():
        assert not re.search(r"\b(Admitted|admit|Axiom|Parameter|Conjecture)\b", text), name


def test_the_convictions_in_the_reference_table_are_exported(shared):
    with (shared / "cases" / "formulas.tsv").open(encoding="utf-8") as file:
        rows = [
            row for row in csv.DictReader(file, delimiter="\t") if row["verdict"] == "not-bayes"
        ]
    refused = []
    for row in rows:
        try:
            conviction(**{row["kind"].replace("-", "_"): row["formula"]}, sigma=row["sigma"])
        except NotShown:
            refused.append(row["why"])
    assert refused == ["a far pole"]


@pytest.mark.parametrize(
    ("text", "where", "parts"),
    [
        ("1/x > 1/3", "0 < x < 2", ["x <> 0 /\\\n  1 / x > 1 / 3."]),
        ("sqrt(x) < 2", "log(x) < 1, x > 1/2", ["0 < x /\\ ln x < 1", "0 <= x /\\\n  sqrt x < 2."]),
        ("x^(1/3) < 2", "0 <= x <= 1", ["0 <= x /\\\n  real_power x (1 / 3) < 2."]),
        ("x^x < 5", "1 <= x <= 2", ["0 < x /\\\n  Rpower x x < 5."]),
        ("tan(x) < 2", "0 <= x <= 1", ["cos x <> 0 /\\\n  tan x < 2."]),
        ("1 + x < exp(x)", "", ["exists x : R", "x + 1 >= exp x."]),
    ],
)
def test_a_claim_says_where_its_formulas_have_values(text, where, parts):
    claim = claim_of(statement(text, where))
    assert all(part in claim for part in parts), claim


def test_a_variable_cannot_take_a_name_of_coq():
    x = sympy.Symbol("PI", real=True)
    assert "PI' < PI." in claim_of(statement(x < sympy.pi, sympy.And(x > 0, x < 1)))


@pytest.mark.parametrize(
    ("export", "reason"),
    [
        (lambda: conviction(rule="y/2"), "the verdict is bayes"),
        (lambda: conviction(rule="erf(y)"), "erf is not an elementary function"),
        (lambda: statement("x < exp(x)"), "not shown to be bounded in x"),
        (lambda: statement("sin(x)^2 + cos(x)^2 == 1", "0 < x < 1"), "identities"),
        (lambda: statement("x < 1", "-1 < x < 1 and 0^(x + 2) < 1"), "a varying power"),
        (lambda: statement("x < 5", "0 < x < 3 and (-1)^x < 2"), "a varying power"),
    ],
)
def test_a_refusal_gives_its_reason(export, reason):
    with pytest.raises(NotShown, match=reason):
        export()


def test_the_commands_write_a_file_or_say_why_not(cli, tmp_path):
    done = cli("bayes", "--rule", "y + y^3", "--coq", "out.v", "--budget", BUDGET)
    text = (tmp_path / "out.v").read_text(encoding="utf-8")
    assert done.returncode == 0 and "the_rule (y : R) : R := y + y ^ 3." in text
    done = cli("prove", "x < exp(x)", "--coq", "out.v", "--budget", BUDGET)
    assert done.returncode == 0 and done.stdout.startswith("true")
    assert "out.v is not written: the region" in done.stderr
    assert (tmp_path / "out.v").read_text(encoding="utf-8") == text


def test_a_name_that_coqc_would_refuse_is_bad_input(cli, tmp_path):
    done = cli("prove", "1 < 2", "--coq", "my-proof.v")
    assert done.returncode == 2 and "coqc would refuse the name" in done.stderr
    assert not list(tmp_path.iterdir())

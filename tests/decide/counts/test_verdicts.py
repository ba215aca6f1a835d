"""`is_bayes` under Poisson and binomial noise."""

import csv
import math

import pytest
import sympy
from scipy import stats

from tests.decide.counts.examples import AT_200_TRIALS, EVERYDAY
from tests.decide.counts.questions import judge
from verify import BadInput, fit, is_bayes, recheck, table_distance, table_verdict, tabulate

NOTHING = "(7 + 5 sqrt(2))^(1/3) - 1 - sqrt(2)"


def noise(trials):
    return {"noise": "binomial", "trials": trials} if trials else {"noise": "poisson"}


def ask(trials, kind, formula, **more):
    return is_bayes(**{kind.replace("-", "_"): formula}, **noise(trials), budget=200, **more)


@pytest.mark.parametrize("row", [*EVERYDAY, *((200, *row) for row in AT_200_TRIALS)], ids=str)
def test_a_verdict_has_a_certificate_that_proves_it(row):
    *question, verdict = row
    answer = ask(*question)
    assert answer.verdict == recheck(answer.certificate).verdict == verdict
    assert ("Binomial" if question[0] else "Poisson") in answer.latex()


def test_the_reference_cases(shared):
    with (shared / "cases/counts.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            answer = ask(int(row["trials"] or 0), row["kind"], row["formula"])
            assert answer.verdict in row["verdict"].split(" or "), row


def test_no_generated_question_is_answered_wrongly_or_left():
    judged = {seed: judge(seed, budget=200) for seed in range(60)}
    assert {seed: j for seed, j in judged.items() if j[1] or j[0] == "undecided"} == {}
    assert len({verdict for verdict, _, _ in judged.values()}) == 4


@pytest.mark.parametrize(
    ("question", "verdict", "unique"),
    [
        ((None, "rule", "0"), "bayes", True),
        ((None, "density", "0^y"), "bayes", True),
        ((None, "density", "1/(y + 1)"), "generalized-bayes", True),
        ((None, "density", "1/(y + 1)^1.001"), "bayes", True),
        ((None, "density", "(y^2 - y + 2)/2^y"), "bayes", True),
        ((None, "density", "binomial(2y, y)/4^y"), "generalized-bayes", True),
        ((None, "rule", "(y + 1)^2"), "generalized-bayes", True),
        ((None, "rule", "(y + 1)^3"), "generalized-bayes", False),
        ((None, "rule", "2^y"), "generalized-bayes", False),
        ((None, "rule", "(y + 1)(y + 1.5)(y + 1.7)"), "generalized-bayes", None),
        ((None, "density", "integral((t^y) exp(-t), t, 1, 2)/y!"), "bayes", True),
        ((None, "density", "integral((t^y) exp(-t), t, 1, inf)/y!"), "generalized-bayes", True),
        ((None, "density", "integral((t^y) (1 - t)^2, t, 0, 1)"), "bayes", True),
        ((None, "density", "sum((k^y)/k!, k, 0, inf)/y!"), "bayes", True),
        ((None, "density", "besselk(y - 1/2, 2)/y!"), "bayes", True),
        ((None, "rule", "(y + 1)/2 + (y == 0)/10^6"), "not-bayes", None),
        ((None, "rule", "(y + 1)/2 + (y == 700)/10^60"), "not-bayes", None),
        ((None, "rule", "min(y + 1, 5000)"), "not-bayes", None),
        ((None, "density", "(y == 1)"), "not-bayes", None),
        ((None, "density", "gamma(y + 1/3)/(y!*(1 + pi)^y)"), "bayes", True),
        ((None, "density", "(1 + sqrt(2))^(-y) + (y + 3)/(1 + e)^y"), "bayes", True),
        ((None, "density", "(sqrt(2) - 1)^(-y)"), "generalized-bayes", True),
        ((1, "rule", "y"), "bayes", False),
        ((2, "rule", "y/2"), "not-bayes", None),
        ((5, "rule", "1"), "bayes", True),
        ((5, "rule", "y"), "not-bayes", None),
        ((5, "density", "(y == 5)"), "bayes", True),
        ((5, "density", "(y == 0) + (y == 5)"), "bayes", True),
        ((5, "density", "(y == 4)"), "not-bayes", None),
        ((3, "density", "binomial(3, y) (1 + 2^y)"), "bayes", False),
        ((4, "density", "binomial(4, y) (1 + 2^y)"), "bayes", True),
        ((4, "density", "binomial(4, y) (1 + 2^y) + (y == 4)"), "bayes", False),
        ((5, "density", "binomial(5, y) (1 + 2^y) + (y == 5)"), "bayes", True),
        ((6, "density", "binomial(6, y) (1 + 2^y) + (y == 5)/10^900"), "not-bayes", None),
        ((8, "density", "binomial(8, y) cosh(y)"), "bayes", True),
        ((6, "density", f"binomial(6, y) + (y == 3) ({NOTHING})"), "bayes", True),
    ],
    ids=str,
)  # fmt: skip
def test_edges_and_uniqueness(question, verdict, unique):
    answer = ask(*question)
    assert (answer.verdict, answer.unique) == (verdict, unique)
    assert ("not unique" in answer.reason) == (unique is False)


@pytest.mark.parametrize(
    ("question", "prior", "outcome"),
    [
        ((None, "rule", "(y + 1)/2"), "5 exp(-mu) (mu > 0)", "confirmed"),
        ((None, "rule", "(y + 1)/2"), "exp(-2mu)", "mismatch"),
        ((None, "density", "(y^2 - y + 2)/2^y"), "(mu - 1)^2 exp(-mu)", "confirmed"),
        ((None, "density", "(2^y)/y!"), "atom(3mu - 6)", "confirmed"),
        ((None, "density", "(2^y)/y!"), "atom(mu + 2)", "mismatch"),
        ((None, "density", "integral((t^y) exp(-t), t, 1, 2)/y!"), "(1 < mu < 2)", "confirmed"),
        ((10, "rule", "(y + 2)/14"), "mu (1 - mu)", "confirmed"),
        ((1, "density", "1"), "atom(mu) + atom(mu - 1)", "confirmed"),
        ((10, "density", "1"), "exp(mu)", "mismatch"),
        ((1, "density", "1"), "36(mu - 1/2)^2 - 1", "mismatch"),
    ],
    ids=str,
)
def test_a_proposed_prior(question, prior, outcome):
    assert ask(*question, prior=prior).proposal == outcome


@pytest.mark.parametrize("row", [row for row in EVERYDAY if row[3] != "not-bayes"], ids=str)
def test_a_printed_prior_is_confirmed(row):
    if (formula := ask(*row[:3]).prior.formula) is not None:
        assert ask(*row[:3], prior=formula).proposal == "confirmed"


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"noise": "poisson", "sigma": 1}, "sigma is only for normal"),
        ({"noise": "binomial"}, "needs the number of trials"),
        ({"noise": "poisson", "trials": 3}, "only for binomial"),
        ({"trials": 3}, "only for binomial"),
        ({"noise": "binomial", "trials": 0}, "from 1 to"),
        ({"noise": "binomial", "trials": 2.5}, "whole number"),
        ({"noise": "gamma"}, "one of normal, poisson, binomial"),
        ({"noise": "poisson", "density": "1/(y - 3)^2"}, "no value at y = 3"),
        (
            {"noise": "poisson", "density": "integral((t^y)/(1 + t^2), t, 0, inf)"},
            "diverges at y = 1",
        ),
        ({"noise": "binomial", "trials": 4, "density": "0"}, "0 at every count"),
    ],
)
def test_honest_mistakes(keywords, cause):
    with pytest.raises(BadInput, match=cause):
        is_bayes(**{"density": "1", **keywords})


def test_a_conviction_does_not_rest_on_the_rounding_of_a_float():
    y, shape = sympy.Symbol("y"), math.e / 3
    assert ask(10, "rule", (y + shape) / (10 + 2 * shape)).verdict == "bayes"
    rounded = shape**y + (1 + shape) * sympy.Piecewise((1, sympy.Eq(y, 1)), (0, True))
    nearly = rounded - (1 + shape + 3e-16) * sympy.Piecewise((1, sympy.Eq(y, 1)), (0, True))
    assert ask(None, "density", nearly / sympy.gamma(y + 1)).verdict == "undecided"
    assert ask(None, "rule", shape / (y + 1)).verdict == "not-bayes"


def test_a_table_is_allowed_its_rounding_and_no_more():
    exact = [math.exp(-3) * 3**y / math.factorial(y) for y in range(12)]
    printed = [f"{m:.4f}" for m in exact]
    assert (
        table_verdict(tabulate(range(12), density=printed, **noise(None))).verdict == "consistent"
    )
    printed[3] = f"{exact[3] + 0.0012:.4f}"
    assert table_verdict(tabulate(range(12), density=printed, **noise(None))).verdict == "not-bayes"


def test_a_table_of_a_rule_that_increases_but_is_not_bayes():
    table = tabulate(
        range(11), rule=[f"{0.501 + (y - 5) ** 3 / 300:.5f}" for y in range(11)], **noise(10)
    )
    assert table_verdict(table).verdict == "not-bayes"
    with pytest.raises(BadInput, match="normal noise only"):
        table_distance(table)


def test_a_prior_proposed_for_a_table():
    table = tabulate(range(4), density=[1353, 2707, 2707, 1804], **noise(None))
    assert table_verdict(table, prior="atom(mu - 2)").proposal == "confirmed"
    assert table_verdict(table, prior="atom(mu - 2.01)").proposal == "unconfirmed"


@pytest.mark.parametrize("y", [[0, 1.5], [-1, 0], [3, 4]])
def test_a_table_has_only_counts(y):
    with pytest.raises(BadInput, match="not a count from 0 to 3"):
        tabulate(y, density=[1, 2], **noise(3))


def test_a_python_function_is_judged_at_the_counts():
    assert ask(10, "rule", lambda y: (y + 1) / 12).verdict == "consistent"
    assert ask(None, "rule", lambda y: min(y + 1, 3), interval=(0, 8)).verdict == "not-bayes"


@pytest.mark.parametrize("counts", [[0, 0, 0, 1, 1, 2, 5], [3, 3], [0, 10**7, 10**7 + 1]])
def test_fits_have_certificates(counts):
    assert recheck(fit(counts, "robbins").answer.certificate).verdict == "not-bayes"
    assert recheck(fit(counts, "npmle", counts=True).answer.certificate).verdict == "bayes"


def test_long_tables():
    y = range(600)
    spread = [f"{m:.6g}" for m in stats.nbinom.pmf(y, 3, 0.01)]
    narrow = [f"{m:.8g}" for m in stats.binom.pmf(y[:200], 2000, 0.05)]
    for column, verdict in (spread, "consistent"), (narrow, "not-bayes"):
        table = tabulate(range(len(column)), density=column, **noise(None))
        assert table_verdict(table, budget=200).verdict == verdict

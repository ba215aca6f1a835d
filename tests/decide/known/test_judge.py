"""The judge passes a true answer, and each of its checks can fail."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from tests.decide.known import judge
from tests.decide.known.cases import Case
from tests.decide.known.models import Model
from tests.decide.known.notation import ONE, ZERO, exp, mu, phi, sqrt, y
from verify import is_bayes

MARGINAL = phi(y, 1, 1) + 3 * phi(y, 0, sqrt(3))
MODEL = Model(MARGINAL, None, 4 * ONE, 3 * phi(mu, 0, sqrt(2)), ((ONE, ONE),), (ZERO,))
CASE = Case(0, "density", MARGINAL.text, "1", "bayes", MODEL, "exp(-mu^2)", ())
TILT = Model(exp(y), None, None, exp(mu), landmarks=(ZERO,))
IMPROPER = Case(0, "rule", "y + 1", "1", "generalized-bayes", TILT, "exp(-mu)", ())
TRUE_PRIOR = {
    "text": "a point mass at 1 with weight 1/4; N(0, 2) with weight 0.75",
    "atoms": (1.0,),
    "weights": (0.25,),
    "density": "3*exp(-mu^2/4)/(8*sqrt(pi))",
    "normalised": True,
}
OF_THE_PRIOR = [judge.check_verdict, judge.check_prior, judge.check_words, judge.check_brevity]


class Prior(SimpleNamespace):
    def __str__(self):
        return self.text


def answer(verdict="bayes", **changes):
    return SimpleNamespace(verdict=verdict, prior=Prior(**TRUE_PRIOR | changes))


def failed(case, answer, checks=OF_THE_PRIOR):
    """The names of the checks that complain. A crash is not a catch, so it is not caught."""
    return [check.__name__ for check in checks if list(check(case, answer))]


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"weights": (2.0,), "density": "3*exp(-mu^2/4)/sqrt(pi)", "normalised": False},
        {"text": "a point mass at 1 with weight ≈0.250001; N(0, ≈2.00001) with weight 3/4"},
        {"text": "a point mass at 1 with weight 1/4, plus the density 0.75*phi(mu, 0, sqrt(2))"},
    ],
)
def test_a_true_prior_passes(changes):
    assert failed(CASE, answer(**changes)) == []


@pytest.mark.parametrize("verdict", ["not-bayes", "generalized-bayes", "consistent"])
def test_a_wrong_verdict_fails(verdict):
    assert failed(CASE, answer(verdict)) == ["check_verdict"]


def test_a_prior_is_shown_exactly_when_there_is_one():
    assert failed(CASE, SimpleNamespace(verdict="bayes", prior=None)) == ["check_verdict"]
    assert failed(CASE, answer("undecided")) == ["check_verdict"]
    assert failed(CASE, SimpleNamespace(verdict="undecided", prior=None)) == []


@pytest.mark.parametrize(
    "changes",
    [
        {"atoms": (1 + 1e-9,)},
        {"weights": (0.25 + 1e-9,)},
        {"weights": (float("nan"),)},
        {"atoms": (), "weights": ()},
        {"atoms": (1.0, 2.0), "weights": (0.25, 1e-30)},
        {"density": None},
        {"density": "3*exp(-mu^2/(4 + 1e-30))/(8*sqrt(pi))"},
        {"weights": (0.5,), "density": "3*exp(-mu^2/4)/(4*sqrt(pi))"},
        {"weights": (0.5,), "normalised": False},
        {"weights": (-0.25,), "density": "-3*exp(-mu^2/4)/(8*sqrt(pi))", "normalised": False},
    ],
)
def test_a_wrong_prior_fails(changes):
    assert failed(CASE, answer(**changes)) == ["check_prior"]


def test_an_improper_prior_is_right_up_to_a_factor_and_is_never_normalised():
    def tilt(density, normalised=False):
        text = "the density exp(mu), up to a constant factor"
        parts = {"atoms": (), "weights": (), "density": density, "normalised": normalised}
        return answer("generalized-bayes", text=text, **parts)

    assert failed(IMPROPER, tilt("7*exp(mu)")) == []
    assert failed(IMPROPER, tilt("exp(-mu)")) == ["check_prior"]
    assert failed(IMPROPER, tilt("exp(mu)", normalised=True)) == ["check_prior"]


@pytest.mark.parametrize(
    "text",
    [
        "a point mass at -1 with weight 1/4; N(0, 2) with weight 0.75",
        "a point mass at 1 with weight 1/4; N(0, sqrt(2)) with weight 0.75",
        "a point mass at 1 with weight 1/4; N(0, ≈2.01) with weight 0.75",
        "a point mass at 1 with weight 1; N(0, 2) with weight 3",
        "a point mass at 1 with weight 1/4; uniform on [-2, 2] with weight 0.75",
        "atoms at 0 and 1, with weights 0.75 and 0.25",
    ],
)
def test_wrong_words_fail(text):
    assert failed(CASE, answer(text=text)) == ["check_words"]


def test_words_that_cannot_be_read_are_a_fault():
    assert list(judge.faults(CASE, answer(text="something nice"), OF_THE_PRIOR)) == ["check_words"]


@pytest.mark.parametrize("ending", [" + sin(0)", " + 1 - 1" * 30, " + …"])
def test_words_that_are_cluttered_long_or_cut_off_fail(ending):
    assert failed(CASE, answer(text=TRUE_PRIOR["text"] + ending)) == ["check_brevity"]


def test_a_missing_forged_or_opposite_certificate_fails():
    checks, conviction = [judge.check_certificate], is_bayes(rule="y/2 + y^3").certificate
    forged = replace(conviction, subject={**conviction.subject, "formula": "y"})
    for verdict, certificate in [("bayes", None), ("not-bayes", forged), ("bayes", conviction)]:
        assert failed(CASE, SimpleNamespace(verdict=verdict, certificate=certificate), checks)
    assert not failed(CASE, SimpleNamespace(verdict="not-bayes", certificate=conviction), checks)


def test_a_formula_that_is_not_confirmed_fails():
    checks = [judge.check_pasted_prior]
    assert failed(IMPROPER, answer("generalized-bayes", formula="exp(2*mu)"), checks)
    assert not failed(IMPROPER, answer("generalized-bayes", formula="exp(mu)"), checks)


def test_a_confirmation_of_the_wrong_prior_fails():
    checks = [judge.check_wrong_prior]
    assert failed(replace(IMPROPER, wrong_prior="exp(mu)"), None, checks)
    assert not failed(IMPROPER, None, checks)

"""Priors that are integrals or infinite sums: their verdicts, their words, and proposing them."""

import csv
from pathlib import Path

import pytest

from verify import is_bayes


def rows(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def answer_to(row, **more):
    formula = {row["kind"].replace("-", "_"): row["formula"]}
    return is_bayes(**formula, sigma=row["sigma"], budget=120, **more)


@pytest.mark.parametrize(
    "row", rows(Path(__file__).with_name("literature.tsv")), ids=lambda row: row["formula"]
)
def test_a_prior_from_the_literature_is_confirmed(row):
    answer = answer_to(row, prior=row["prior"])
    assert (answer.verdict, answer.proposal) == (row["verdict"], "confirmed"), answer.reason


def test_the_shared_rows_that_have_a_prior(shared):
    for row in rows(shared / "cases" / "literature.tsv"):
        if row["verdict"] != "not-bayes":
            assert answer_to(row).verdict == row["verdict"], row


@pytest.mark.parametrize(
    ("density", "verdict"),
    [
        ("hyp1f1(1/2, 3/2, -y^2/2)", "generalized-bayes"),
        ("hyp1f1(1/2 + 1e-30, 3/2, -y^2/2)", "bayes"),
        ("hyp1f1(1, 2, y^2)", "generalized-bayes"),
        ("integral(phi(y, 0, sqrt(v))/(v log(v)), v, 2, inf)", "generalized-bayes"),
        ("integral(phi(y, 0, sqrt(v))/(v log(v)^1.001), v, 2, inf)", "bayes"),
        ("sum(phi(y - k)/k, k, 1, inf)", "generalized-bayes"),
        ("sum(phi(y - k)/k^1.001, k, 1, inf)", "bayes"),
        ("sum(phi(y - k) gamma(k + 1/2)/(k + 1)!, k, 0, inf)", "bayes"),
        ("sum(phi(y - k) gamma(k + 1/2)/k!, k, 0, inf)", "generalized-bayes"),
        ("1 + dawson(y/2)/y", "generalized-bayes"),
        ("exp(-y^2/1000) erf(y/2)/y", "bayes"),
        ("dawson(y/2)^2/y^2", "bayes"),
        ("sum(integral(phi(y, m, sqrt(1 + k))/k!, m, 0, 1), k, 0, inf)", "bayes"),
        ("integral(integral(phi(y, m, sqrt(1 + v)) exp(-v), v, 0, inf), m, -1, 1)", "bayes"),
        (
            "integral(integral(phi(y, 0, sqrt(1 + v)) z^2 exp(-z v - z), v, 0, inf), z, 0, inf)",
            "bayes",
        ),
    ],
)
def test_the_mass_is_finite_on_one_side_of_a_boundary(density, verdict):
    assert is_bayes(density=density, budget=120).verdict == verdict


@pytest.mark.parametrize(
    ("density", "words"),
    [
        ("dawson((y - 1)/sqrt(2))/(y - 1)", "the horseshoe with centre 1 and scale 1"),
        ("dawson(y/2)/y", "the horseshoe with scale sqrt(2), convolved with N(0, 1)"),
        (
            "exp(-y^2/2) hyp1f1(1, 5/4, y^2/2)",
            "N(0, v) mixed over v > 0, with density proportional to 1/(v + 1)^(0.75)",
        ),
        ("voigt(y, 2, 3)", "the Cauchy prior with scale 3, convolved with N(0, 3)"),
        (
            "integral(phi(y, 0, sqrt(1 + v)) v^(-5/2) exp(-6/v), v, 0, inf)",
            "Student's prior with d.f. 3 and scale 2",
        ),
        (
            "(erf(y/sqrt(2)) - erf(y/2))/y",
            "N(0, v) mixed over 0 < v < 1, with density proportional to 1/(v + 1)",
        ),
        (
            "phi(y) + 3 integral(phi(y - t) t exp(-t), t, 0, inf)",
            "a point mass at 0, with weight ≈0.25; "
            "the density proportional to mu*exp(-mu) for mu > 0, with weight ≈0.75",
        ),
    ],
)
def test_the_prior_in_words(density, words):
    assert str(is_bayes(density=density, budget=120).prior) == words


@pytest.mark.parametrize(
    "density",
    [
        "sum(phi(y, 0, sqrt(1 + (k - 2)^2))/k!, k, 0, inf)",
        "sum(phi(y, 0, sqrt(1 + k^2))/(1 + k^2), k, -inf, inf)",
        "sum(phi(y, 0, sqrt(1 - k))*2^k, k, -inf, 0)",
        "sum(phi(y)/k^2, k, 1, inf)",
    ],
)
def test_a_term_without_variance_is_listed_as_one_atom(density):
    prior = is_bayes(density=density, budget=120).prior
    assert (prior.atoms, prior.more_atoms) == ((0.0,), False)


@pytest.mark.parametrize(
    ("formula", "prior"),
    [
        ({"density": "dawson(y/sqrt(2))/y"}, "horseshoe(mu, 1.001)"),
        ({"density": "dawson(y/sqrt(2))/y"}, "horseshoe(mu) + atom(mu)"),
        ({"density": "dawson(y/sqrt(2))/y"}, "-horseshoe(mu)"),
        ({"density": "phi(y) + voigt(y, 1, 1)"}, "2 atom(mu) + cauchy(mu)"),
        ({"density": "voigt(y, 1, 1)"}, "cauchy(mu) (mu < 1000)"),
        ({"rule": "exp(y)"}, "sum(exp(k^2/2) atom(mu - k)/k!, k, 1, inf)"),
    ],
    ids=str,
)
def test_a_neighbouring_prior_is_not_confirmed(formula, prior):
    assert is_bayes(**formula, prior=prior, budget=120).proposal != "confirmed"


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ({"density": "hyp1f1(1, 3/2, -y^2/(2 - 1e-12))"}, "variance below σ²"),
        ({"rule": "y/(1 - exp(-y^2)) - 1/y + y/(exp(y^2) - 1) - 1/y"}, "variance below σ²"),
        ({"density": "dawson(y/sqrt(2))/y - 1e-9 phi(y - 1)"}, "as at μ = 1"),
        ({"density": "integral(phi(y - t) (t^2 - 1e-9)/(1 + t^4), t, -inf, inf)"}, "is negative"),
        ({"density": "sum(phi(y - k) (k - 1e-9)/k!, k, 0, inf)"}, "as at μ = 0"),
    ],
    ids=str,
)
def test_a_neighbour_is_convicted(formula, words):
    answer = is_bayes(**formula, budget=120)
    assert (answer.verdict, answer.certificate.test) == ("not-bayes", "signed")
    assert words in answer.reason


@pytest.mark.parametrize(
    ("density", "prior"),
    [
        ("integral(phi(y - sin(t)), t, 0, 2 pi)", "piecewise(abs(mu) < 1, 1/sqrt(1 - mu^2), 0)"),
        (
            "phi(y, 0, sqrt(2)) + integral(phi(y - t^3), t, 0, 1)",
            "phi(mu) + (0 < mu < 1)/(3 cbrt(mu)^2)",
        ),
        ("sum(phi(y)/k^2, k, 1, inf)", "atom(mu)"),
    ],
)
def test_the_true_prior_in_another_form_is_no_mismatch(density, prior):
    answer = is_bayes(density=density, prior=prior, budget=120)
    assert answer.verdict == "bayes"
    assert answer.proposal != "mismatch"

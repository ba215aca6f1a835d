"""Formulas with special functions, integrals and sums: convictions, and refusals with a cause."""

import pytest

from verify import distance, is_bayes, prove
from verify.decide.accept import accept
from verify.decide.deadline import Deadline
from verify.decide.grid import search
from verify.errors import BadInput
from verify.formula.reading import read_subject

NOT_BAYES = [
    ("density", "voigt(y, 0.99, 1)"),
    ("density", "dawson(y)/y"),
    ("density", "abs(y) besselk(1, abs(y))"),
    ("density", "besselk(1, sqrt(25 + y^2))/sqrt(25 + y^2)"),
    ("density", "exp(y^2/2) exp1(y^2/2)"),
    ("density", "integral(exp(-k y^2/2)/sqrt(1.02 - k), k, 0, 1.02)"),
    ("density", "integral(phi(y, 0, sqrt(v)) exp(-v), v, 0, inf)"),
    ("density", "sum(phi(y - k, 0, 0.9)/(1 + k^2), k, -inf, inf)"),
    ("rule", "besseli(1, 2y)/besseli(0, 2y)"),
    ("rule", "y - y integral(k exp(-k y^2/2), k, 0, 2)/integral(exp(-k y^2/2), k, 0, 2)"),
    ("log_density", "-integral(erf(t), t, 0, y)"),
]


@pytest.mark.parametrize(("kind", "formula"), NOT_BAYES)
def test_a_neighbour_of_a_bayes_formula_is_convicted(kind, formula):
    assert is_bayes(**{kind: formula}, budget=200).verdict == "not-bayes"


def test_the_grid_witness_of_a_kink_fails_for_a_true_marginal_and_for_a_rule():
    kinked = read_subject("density", "laplace(y)")
    witness = next(search(kinked, Deadline.after(100)))
    assert accept(kinked, witness).checked.verdict == "not-bayes"
    assert accept(read_subject("log-density", "-abs(y)"), witness)
    for kind, formula in ("density", "phi(y)"), ("density", "phi(y, 0, 2)"), ("rule", "laplace(y)"):
        assert not accept(read_subject(kind, formula), witness)


def test_a_value_at_a_single_point_of_the_grid_does_not_count():
    witness = {"test": "grid", "from": "-1", "step": "1", "vector": ["1", "-1"]}
    assert accept(read_subject("density", "phi(y) (1 + 9 (abs(y) < 0.1))"), witness)
    assert not accept(read_subject("density", "phi(y) (1 + 9 (y == 0))"), witness)


@pytest.mark.parametrize(
    ("density", "cause"),
    [
        ("integral(phi(y, 0, sqrt(1 + v)), v, 0, inf)", "diverges as v tends to inf"),
        ("integral(exp(-k y^2/2)/(1 - k), k, 0, 1)", "diverges as k tends to 1"),
        ("integral(exp(-y t), t, 0, inf)", r"about y = -0.4: .* diverges"),
        (
            "integral(exp(-k y^2/2)/sqrt(1 - k), k, 0, 2)",
            "root or a fractional power of a negative",
        ),
        ("sum(phi(y)/k, k, 1, inf)", "diverges"),
        ("sum(phi(y - k)/k, k, 0, 5)", "k = 0 divides by zero"),
        ("sum(phi(y - k), k, 0, 1e9)", "2,000 terms"),
        ("sum(phi(y - k), k, 0, 2.5)", "whole numbers"),
        ("integral(" * 4 + "y" + ", t, 0, 1)" * 4, "nested more than 3"),
        ("integral(phi(y - t), t, 0, 1) + t", "only inside"),
        ("integral(phi(y - t), t, 0, inf + 1)", "inf can only be an end"),
        ("besselk(1, y)", "outside its domain"),
        ("besseli(0.5, y)", "not a whole number"),
        ("hyp1f1(1, -2, y)", "other than 0, -1"),
        ("hyp1f1(1e9, 2, y)", "past the limit"),
        ("voigt(y, -1, 1)", "s > 0"),
    ],
)
def test_what_has_no_value_is_refused_with_the_cause(density, cause):
    with pytest.raises(BadInput, match=cause):
        is_bayes(density=density)


def test_other_commands_refuse_clearly():
    with pytest.raises(BadInput, match="diverges"):
        distance(density="integral(phi(y)/k, k, 0, 2)", interval=(-3, 3))
    with pytest.raises(BadInput, match="takes no special functions"):
        prove("erfi(x) >= x", where="x > 0")


def test_a_finite_sum_is_its_terms_even_for_the_prover():
    assert prove("sum(x^(2k), k, 0, 3) >= 1").verdict == "true"


@pytest.mark.parametrize("at_zero", ["0", "-1"])
def test_nor_does_a_value_that_an_integral_takes_at_a_single_point(at_zero):
    subject = read_subject("density", f"integral(piecewise(y == 0, {at_zero}, phi(y)), t, 0, 1)")
    for start in ("0", "-1"):
        assert not accept(subject, {"test": "zero", "from": start, "to": "1"})

from fractions import Fraction

import mpmath
import numpy as np
import pytest
from flint import arb
from hypothesis import given
from hypothesis import strategies as st
from sympy import Integral, Rational, Symbol, exp, log, oo, pi, sin, sqrt

from verify import Estimate, all_of, at_most, close, for_all, less, negative, nonnegative, positive
from verify.claims import Level, Outcome

x, p = Symbol("x", real=True), Symbol("p", positive=True)
TRUE, FALSE, NOT_SHOWN = Outcome


@pytest.mark.parametrize(
    ("number", "level"),
    [
        (Fraction(1, 3), Level.SYMBOLIC),
        (exp(x), Level.SYMBOLIC),
        (pi - 3, Level.CERTIFIED),
        (arb(2).sqrt(), Level.CERTIFIED),
        (0.5, Level.NUMERICAL),
        (np.float32(0.5), Level.NUMERICAL),
        (mpmath.mpf(2), Level.NUMERICAL),
        (pi.evalf(), Level.NUMERICAL),
        (Estimate(1, 0.1), Level.STATISTICAL),
    ],
)
def test_the_level_comes_from_the_numbers(number, level):
    step = positive(number)
    assert (step.outcome, step.level) == (TRUE, level)
    assert negative(number).outcome is FALSE


@pytest.mark.parametrize(
    ("step", "outcome"),
    [
        (lambda: positive(x**2), FALSE),
        (lambda: nonnegative(x**2), TRUE),
        (lambda: positive(x**4 - x + 1), TRUE),
        (lambda: nonnegative((x**2 - 2) ** 2), TRUE),
        (lambda: positive(((x**2 - 2) ** 2).expand()), FALSE),
        (lambda: positive(x**2 - 2 * 7 * x + 49 - Rational(1, 10**9)), FALSE),
        (lambda: at_most(2, p + 1 / p), TRUE),
        (lambda: at_most(2, x + 1 / x), FALSE),
        (lambda: positive(sqrt(x)), FALSE),
        (lambda: positive(log(2) + log(3) - log(6)), NOT_SHOWN),
        (lambda: less(0.5 * p, p), TRUE),
        (lambda: negative(sin(x), at={x: 4}), TRUE),
        (lambda: positive(arb(0, 1)), NOT_SHOWN),
        (lambda: nonnegative(arb("nan")), NOT_SHOWN),
        (lambda: nonnegative(float("nan")), NOT_SHOWN),
        (lambda: positive(Estimate(1, 0.5)), NOT_SHOWN),
        (lambda: positive(Estimate(float("nan"), 0.5)), NOT_SHOWN),
        (lambda: close(arb(1, 1e-3), 1, within=1e-6), NOT_SHOWN),
        (lambda: close(1.0, 1.1, within=0.01), FALSE),
        (lambda: close(float("nan"), 1.0, within=1), NOT_SHOWN),
        (lambda: close(Estimate(1.04, 0.01), 1), NOT_SHOWN),
        (lambda: close(Estimate(1.04, 0.01), 1, within=0.05), NOT_SHOWN),
        (lambda: close(Estimate(1.04, 0.01), 1, within=0.08), TRUE),
        (lambda: close(Estimate(1.05, 0.01), 1), FALSE),
        (lambda: close(Estimate(5, float("inf")), 1), NOT_SHOWN),
        (lambda: close(arb(1) / 3, Fraction(1, 3), within=Fraction(1, 100)), TRUE),
        (lambda: less(1, Integral(exp(-(x**4)), (x, -oo, oo))), TRUE),
        (
            lambda: less(Integral(exp(-100 * (x - 1000) ** 2), (x, -oo, oo)), Rational(1, 10)),
            FALSE,
        ),
        (lambda: all_of([]), NOT_SHOWN),
    ],
)
def test_three_outcomes(step, outcome):
    assert step().outcome is outcome


@given(st.lists(st.integers(-5, 5), min_size=1, max_size=5), st.fractions(-9, 9, max_denominator=4))
def test_a_polynomial_that_is_shown_positive_is(coefficients, point):
    for symbol, at in ((x, point), (p, abs(point) + Fraction(1, 8))):
        polynomial = sum(c * symbol**k for k, c in enumerate(coefficients)) + 0 * symbol
        value = sum(c * at**k for k, c in enumerate(coefficients))
        assert value > 0 or not positive(polynomial).shown
        assert value >= 0 or not nonnegative(polynomial).shown


def test_a_tolerance_that_cannot_fail_lets_its_mutant_through():
    assert [m.shown for _, m in close(1.0, 1.0, within=1e-9).mutants()] == [False]
    assert [m.shown for _, m in close(1.0, 1.0, within=10).mutants()] == [True]


def test_a_proportion_of_one_still_has_an_error():
    assert Estimate.proportion([True] * 200).standard_error == pytest.approx(0.0069, abs=1e-4)
    assert Estimate.mean([1, 2, 3]) == Estimate(2, 1 / 3**0.5)


def test_a_property_test_shrinks_its_counterexample():
    step = for_all(st.integers(0, 1000), check=lambda n: less(n, 17))
    assert step.outcome is FALSE
    assert step.found.startswith("shrunk counterexample 17:")
    assert for_all(st.integers(0, 16), check=lambda n: less(n, 17)).instance


def test_a_counterexample_outranks_an_undecided_draw():
    step = for_all(st.integers(0, 99), check=lambda n: at_most(arb(n, 0.5), 0))
    assert step.found.startswith("shrunk counterexample 1:")
    assert for_all(st.just(0), check=lambda n: at_most(arb(n, 0.5), 0)).outcome is NOT_SHOWN

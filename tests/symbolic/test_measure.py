import pytest
from flint import arb
from hypothesis import given
from hypothesis import strategies as st
from sympy import Abs, Rational, Symbol, cos, exp, sqrt, symbols

from verify import AnyMeasure, AnyPrior, normal_expectation
from verify.symbolic.proofs import is_zero

y, mu, z = symbols("y mu z", real=True)
F = AnyPrior()


def test_the_integral_is_linear_and_commutes_with_derivatives():
    assert is_zero(F.integral(y * mu + 2) - y * F.integral(mu) - 2 * F.integral(1))
    assert is_zero(F.integral(exp(y * mu)).diff(y) - F.integral(mu * exp(y * mu)))
    assert F.integral(y * mu).free_symbols == {y}


@pytest.mark.parametrize(
    "difference",
    [
        F.integral(mu**2) - F.integral(mu) ** 2,
        AnyMeasure("G", mu).integral(1) - 1,
        AnyMeasure("P", z).integral(z * F.integral(Abs(z - mu)))
        - F.integral(Abs(z - mu)) * AnyMeasure("P", z).integral(z),
        F.integral(mu).subs(mu, 1) - 1,
        F.integral(mu) - AnyMeasure("G", mu).integral(mu),
        F.integral(mu * F.integral(mu)) - F.integral(mu**2),
        F.integral(mu) - mu * F.integral(1),
        F.integral(sqrt(y * mu)) - sqrt(y) * F.integral(sqrt(mu)),
    ],
)
def test_nothing_else_is_assumed(difference):
    assert not is_zero(difference)


@given(st.integers(-3, 3))
def test_a_certified_expectation_contains_the_closed_form(frequency):
    ball = normal_expectation(cos(frequency * z), z, growth=(1, 0), bits=40)
    assert ball.overlaps((arb(-(frequency**2)) / 2).exp())
    assert ball.rad() < 1e-11


@pytest.mark.parametrize("formula", [Abs(z), (1 + z**2) ** Rational(1, 2), Symbol("a") ** z])
def test_a_branch_cut_is_refused(formula):
    with pytest.raises(ValueError, match="not meromorphic"):
        normal_expectation(formula, z, growth=(1, 1))

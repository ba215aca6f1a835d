from fractions import Fraction

import mpmath
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.errors import NotShown
from verify.formula.grammar import parse
from verify.kernel.balls import exact, precision
from verify.kernel.expr.exact.comparison import is_zero
from verify.kernel.expr.exact.division import quotient
from verify.kernel.expr.exact.functions import derivative, substitute
from verify.kernel.expr.exact.germ import Near, germ
from verify.kernel.expr.exact.heat import convolve, deconvolve
from verify.kernel.expr.exact.ring import number
from verify.kernel.expr.exact.values import ball
from verify.kernel.expr.real import enclose
from verify.kernel.recheck import Allowance, TooMuchWork
from verify.kernel.work import metered

POINT = Fraction(-5, 7)


def form(text):
    return germ(parse(text), Near(number(exact(POINT))))


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("sqrt(0.9)*sqrt(10)", "3"),
        ("sqrt(2*pi)^2", "2*pi"),
        ("exp(-800)*exp(801)", "e"),
        ("1/(1 + sqrt(2))", "sqrt(2) - 1"),
        ("1/(1 + e) + e/(1 + e)", "1"),
        ("log(12)", "2*log(2) + log(3)"),
        ("cos(pi/4) + sin(pi/6)", "1/sqrt(2) + 1/2"),
        ("sin(y + 1)", "sin(y)*cos(1) + cos(y)*sin(1)"),
        ("4^y", "exp(2*y*log(2))"),
        ("sqrt(y^2)", "-y"),  # near a negative point
        ("((y - 1)^6)^(1/6)", "1 - y"),
        ("sqrt(2*cosh(2*y) - 2)", "-2*sinh(y)"),
        ("Phi(y) + Phi(-y)", "1"),
    ],
)
def test_equal_things_have_one_form_and_others_do_not(left, right):
    assert is_zero(form(left) - form(right))
    assert not is_zero(form(left) - form(f"{right} + 1e-40"))


leaves = st.sampled_from(["y", "(y - 2)", "(3*y)", "2", "0.9", "(-1/3)", "pi", "e", "atan(2)"])
UNARY = ["exp", "log", "sqrt", "abs", "sign", "cos", "sin", "tan", "tanh", "cosh", "erf", "asinh"]
formulas = st.recursive(
    leaves,
    lambda inner: st.one_of(
        st.builds("{}({})".format, st.sampled_from(UNARY), inner),
        st.builds("(({}) {} ({}))".format, inner, st.sampled_from("+-*/"), inner),
        st.builds("({})^({})".format, inner, st.sampled_from(["2", "-1", "1/3", "-3/2", "y"])),
        st.builds("max({}, {})".format, inner, inner),
    ),
    max_leaves=6,
)


@settings(max_examples=400)
@given(formulas)
def test_the_exact_form_has_the_value_of_the_formula(text):
    try:
        value = ball(substitute(form(text), number(exact(POINT))), 256)
    except (NotShown, ValueError):  # a ValueError is the grammar's refusal of a constant
        return
    typed = enclose(parse(text), POINT, 256)
    with precision(256):
        assert not typed.is_finite() or (value - typed).contains(0)


@pytest.mark.parametrize("text", ["y^3*exp(-y^2)*cos(y)", "log(cosh(y))/sqrt(1 + y^2)", "Phi(y)/y"])
def test_derivatives_agree_with_difference_quotients(text):
    h = Fraction(1, 10**20)
    with precision(256):
        rise = enclose(parse(text), POINT + h, 256) - enclose(parse(text), POINT - h, 256)
        slope = ball(substitute(derivative(form(text)), number(exact(POINT))), 256)
        assert abs(slope - rise / exact(2 * h)) < 1e-30


@pytest.mark.parametrize(
    "text",
    ["(y^3 - y)*exp(-y^2/9 + y)*sin(2*y)", "y*exp(-y^2/7)*Phi(y/3 - 1)", "y*Phi(y/sqrt(2))"],
)
def test_a_deconvolution_convolves_back_exactly_and_by_quadrature(text):
    marginal, s = form(text), number(2)
    measure, narrow = deconvolve(marginal, s)
    assert not narrow
    assert is_zero(convolve(measure, s) - marginal)

    def integrand(mu):
        height = ball(measure.density_at(number(exact(Fraction(float(mu))))), 64)
        return float(height.real) * mpmath.npdf(mu, 1, mpmath.sqrt(2))

    integral = mpmath.quad(integrand, [-12, -4, 0, 4, 12], method="gauss-legendre", maxdegree=4)
    expected = float(enclose(parse(text), 1, 64)) - sum(
        float(ball(w, 64).real) * mpmath.npdf(float(ball(t, 64).real), 1, mpmath.sqrt(2))
        for t, w in measure.atoms
    )
    assert integral == pytest.approx(expected, abs=1e-6)


def test_a_division_that_cannot_cancel_is_given_up_at_once():
    surds = form("sqrt(2*3*5*7*11) + sqrt(13)")  # too many primes to rationalise
    with metered(Allowance(1000)):
        assert quotient(form("sqrt(13)"), surds) is None


def test_the_algebra_stops_when_its_meter_does():
    with pytest.raises(TooMuchWork), metered(Allowance(100)):
        form("cosh(y)^2")

from fractions import Fraction

import mpmath
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.errors import NotShown
from verify.formula.grammar import parse
from verify.kernel.allowance import Allowance, TooMuchWork
from verify.kernel.balls import exact, precision
from verify.kernel.expr.exact.comparison import is_zero, sign
from verify.kernel.expr.exact.division import quotient, root
from verify.kernel.expr.exact.functions import derivative, erfc, exp, log, power, substitute
from verify.kernel.expr.exact.germ import Near, germ
from verify.kernel.expr.exact.heat import collect, convolve, deconvolve
from verify.kernel.expr.exact.ring import HALF, I, Y, number
from verify.kernel.expr.exact.values import ball
from verify.kernel.expr.real import enclose
from verify.kernel.expr.strict import read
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
        ("sin(1)^2 + cos(1)^2", "1"),
        ("tan(1)", "sin(2)/(1 + cos(2))"),
        ("cos(pi/8)^2", "(1 + sqrt(1/2))/2"),
        ("cos(y + pi/8)^2", "(1 + cos(2*y + pi/4))/2"),
        ("exp(y*sin(2))", "exp(2*y*sin(1)*cos(1))"),
        ("exp(y/(1 + pi))*exp(pi*y/(1 + pi))", "exp(y)"),
        ("erfc(y*sin(1)^2 + y*cos(1)^2)", "erfc(y)"),
        ("log(sin(1)^2 + cos(1)^2)", "0"),
        ("sqrt(1 - sin(2)^2)", "-cos(2)"),
        ("sqrt(1 + tan(1)^2)", "1/cos(1)"),
        ("sqrt(3 + 2*sqrt(2))", "1 + sqrt(2)"),
        ("sqrt(2*sqrt(2) - 1)*sqrt(2*sqrt(2) + 1)", "sqrt(7)"),
        ("acos(1/3) + asin(1/3)", "pi/2"),
    ],
)
def test_equal_things_have_one_form_and_others_do_not(left, right):
    assert is_zero(form(left) - form(right))
    assert not is_zero(form(left) - form(f"{right} + 1e-40"))


@pytest.mark.parametrize(
    "text",
    [
        "sqrt(1 - sin(2)^2) - cos(2)",
        "sqrt(3 - 2*sqrt(2)) - 1 + sqrt(2)",
        "sqrt(2*sqrt(2) - 1)*sqrt(2*sqrt(2) + 1) + sqrt(7)",
        "(sqrt(3 + 2*sqrt(2)) + 1 + sqrt(2))*(1 - cos(1e-400))",
        "exp(y*sin(2)) - exp(2*y*sin(1)*cos(1) + 1e-400*y)",
        "(1 - cos(1e-400))*sqrt(1 + pi) + sin(1)^2 + cos(1)^2 - 1",
    ],
)
def test_a_wrong_root_or_a_tiny_difference_is_not_zero(text):
    assert not is_zero(form(text))


@pytest.mark.parametrize("text", ["tan(1)^2", "cos(2)", "1/(2 + sin(1))", "cos(pi/5)", "atan(2)"])
def test_a_real_constant_stays_plainly_real(text):
    assert form(text).plainly_real
    assert sign(form(text)) == (-1 if text == "cos(2)" else 1)


@pytest.mark.parametrize("take", [sign, log, erfc, lambda f: power(f, HALF), Near().sign])
@pytest.mark.parametrize("f", [I + 1, exp(I * 2) + 1, I * form("1e-400") + 1, exp(I * Y)])
def test_nothing_complex_has_a_sign_a_logarithm_a_root_or_an_erfc(take, f):
    with pytest.raises(NotShown, match="real"):
        take(f)


@pytest.mark.parametrize("text", ["1/(y - 3)", "1/(y - 3)^3", "cos(2)", "log(1/3)*y^2", "y"])
def test_no_root_is_taken_of_a_symbol_that_may_be_negative(text):
    r = root(form(text), 2)
    assert r is None or not r.plainly_real
    assert is_zero(root(form(text) ** 2, 2) ** 2 - form(text) ** 2)


@pytest.mark.parametrize(
    "text", ["tan(pi/2)", "asin(2)", "acosh(1/2)", "gamma(-1)", "atan(y)", "1/(cos(1) - cos(-1))"]
)
def test_what_has_no_value_or_no_exact_form_is_not_shown(text):
    with pytest.raises(NotShown):
        germ(read(text, "y"))


def test_terms_with_equal_exponents_are_collected():
    f = form("exp(y*sin(2)) + 2*exp(2*y*sin(1)*cos(1)) + exp(y*sin(2) + 1e-40*y)")
    assert [part.polynomial for part in collect(f)] == [(number(3),), (number(1),)]


def test_the_zero_test_is_linear_in_a_mixture_whose_constants_are_disguised():
    def work(n):
        left = form(" + ".join(f"exp(y/({k} + pi))/({k} + pi)" for k in range(1, n)))
        right = form(
            " + ".join(f"exp(y/{k} - y*pi/({k}*({k} + pi)))/({k} + pi)" for k in range(1, n))
        )
        spent = []
        with metered(spent.append):
            assert is_zero(left - right)
        return sum(spent)

    assert work(120) < 5 * work(30)


CONSTANTS = ["2", "0.9", "(-1/3)", "pi", "e", "atan(2)", "sqrt(2)", "tan(1)", "cos(2)", "sin(pi/5)"]
leaves = st.sampled_from(["y", "(y - 2)", "(3*y)", "y", "(y + pi/8)", *CONSTANTS])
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
        if typed.is_finite() and not typed.contains(0):
            assert not is_zero(form(text))
            assert Near(number(exact(POINT))).sign(form(text)) == (1 if typed > 0 else -1)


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
    with pytest.raises(TooMuchWork), metered(Allowance(1000)):
        form("cosh(y)^20")

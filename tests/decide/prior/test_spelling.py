import random

import pytest

from verify.decide.prior.spelling import spell, spell_over, spell_terms
from verify.formula.text import to_text
from verify.kernel.expr import tree as t
from verify.kernel.expr.exact.comparison import is_zero
from verify.kernel.expr.exact.division import reciprocal
from verify.kernel.expr.exact.functions import exp, power, real_and_imaginary, substitute
from verify.kernel.expr.exact.germ import germ
from verify.kernel.expr.exact.heat import Measure, convolve, deconvolve
from verify.kernel.expr.exact.ring import HALF, ONE, PI, I, Y
from verify.kernel.expr.strict import read

# Each lies between 0.2 and 2.
CONSTANTS = [
    *("1", "2/3", "0.37", "sqrt(2)", "2^(1/3)", "pi/3", "exp(-1)", "log(3)", "sqrt(pi - 1)"),
    *("1/(1 + pi)", "tan(1)", "sin(1)^2", "-cos(2)", "cos(pi/5)", "1/(2 + cos(1))", "atan(2)"),
    *("tanh(1)", "sqrt(1 + sin(2))", "gamma(4/3)", "erfc(1/3)", "sin(sqrt(2))", "acos(1/3)"),
]
FACTORS = [
    *("{}", "(y - {})", "(y^2 + {})", "cos({}*y)", "sin(y - {})", "({} + cos(y + pi/8))"),
    *("exp({}*y)", "({} + sin(y)*cos(2*y - 1))"),
]


def form(text):
    return germ(read(text, "y", "mu"))


def written(spelling, f):
    """The text, once it is seen to read back as f."""
    text = to_text(spelling(f, t.MU))
    assert is_zero(germ(read(text, "mu")) - f), text
    return text


def marginal(draw):
    def filled(pattern):
        return pattern.format(*(f"({draw.choice(CONSTANTS)})" for _ in range(pattern.count("{}"))))

    def part():
        shape = draw.choice(["exp(-y^2/4)", "exp(-(y - {})^2/5)", "exp(-y^2/(3 + {}))"])
        chirps = ["({} + cos(y^2/20))"] if shape == "exp(-y^2/4)" else []
        factor = draw.choice([*FACTORS, *chirps, "erfc((y - {})/4)"])
        return filled(f"{{}}*{shape}*{factor}")

    return " - ".join(part() for _ in range(draw.randint(1, 2)))


@pytest.mark.parametrize("seed", range(40))
def test_a_deconvolution_reads_back_and_gives_its_marginal(seed):
    m = form(marginal(random.Random(seed)))
    prior = deconvolve(m, ONE)[0].smooth
    written(spell, prior)
    written(spell, substitute(prior, ONE))
    stated = form(written(spell_terms, prior))
    assert is_zero(convolve(Measure(smooth=stated), ONE) - m)
    assert not is_zero(convolve(Measure(smooth=stated), ONE) - m * form("1 + 1e-40"))


@pytest.mark.parametrize(
    ("density", "prior"),
    [
        ("5 + tan(1)*cos(y)", "sqrt(2)*exp(-mu^2/2)*(5 + exp(1)*tan(1)*cos(2*mu))"),
        ("5 + cos(y - 2)", "sqrt(2)*exp(-mu^2/2)*(5 + exp(1)*cos(2*mu - 2))"),
        ("5 - sin(y + 1)", "sqrt(2)*exp(-mu^2/2)*(5 - exp(1)*sin(2*mu + 1))"),
        ("cos(y + pi/5)", "sqrt(2)*exp(1)*exp(-mu^2/2)*cos(2*mu + pi/5)"),
        ("y^2 + 2", "4*sqrt(2)*mu^2*exp(-mu^2/2)"),
    ],
)
def test_a_prior_is_short(density, prior):
    measure, _ = deconvolve(form(f"({density})*exp(-y^2/4)"), ONE)
    assert written(spell_terms, measure.smooth) == prior


@pytest.mark.parametrize("divisor", ["3*sqrt(2*pi)", "exp(-2)/(1 + pi)", "tan(1)", "2 + cos(1)"])
def test_a_tree_over_a_constant_reads_back(divisor):
    text = to_text(spell_over(t.MU, form(divisor)))
    assert is_zero(form(text) * form(divisor) - Y)


@pytest.mark.parametrize(
    "f",
    [
        reciprocal(exp(I) + 2),
        reciprocal(PI * I + 1) * exp(I * PI * HALF**3),
        reciprocal(exp(I * Y) + 3) * form("tan(1)"),
        exp(reciprocal(exp(I * 2) + 2) * Y),
        power(substitute(form("4 + 2*cos(y)"), ONE), HALF),
        substitute(form("cos(y)^(1/3)"), ONE),
        substitute(form("tan(y) + log(2 + sin(y)) + erfc(cos(y))"), ONE),
    ],
)
def test_complex_coefficients_and_denominators_read_back(f):
    for part in real_and_imaginary(f):
        assert "sin(0)" not in written(spell, part)

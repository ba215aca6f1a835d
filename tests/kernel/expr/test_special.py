"""Each special function's enclosures hold mpmath's values, and its entry in the table is true."""

import random
from fractions import Fraction

import mpmath as mp
import pytest
from flint import acb, acb_series, arb

from verify.errors import NotShown
from verify.formula.grammar import parse
from verify.kernel.balls import precision
from verify.kernel.checks.continuation import Sheet
from verify.kernel.expr.analytic import continued
from verify.kernel.expr.calculus import derivative, entry_at, taylor
from verify.kernel.expr.functions import FUNCTIONS
from verify.kernel.expr.real import enclose


def voigt(y):
    def w(z):
        return mp.exp(z * z) * mp.erfc(z)

    return (w((3 + 1j * y) / mp.sqrt(8)) + w((3 - 1j * y) / mp.sqrt(8))) / mp.sqrt(32 * mp.pi)


CASES = {
    "gamma(y)": mp.gamma,
    "loggamma(y)": mp.loggamma,
    "polygamma(2, y)": lambda y: mp.psi(2, y),
    "erfi(y)": mp.erfi,
    "dawson(y)": lambda y: mp.sqrt(mp.pi) * mp.exp(-y * y) * mp.erfi(y) / 2,
    "voigt(y, 2, 3)": voigt,
    "hyp0f1(1.5, y)": lambda y: mp.hyp0f1(1.5, y),
    "hyp1f1(0.5, 2.25, y)": lambda y: mp.hyp1f1(0.5, 2.25, y),
    "hyp1f1(-2.5, 0.25, -y)": lambda y: mp.hyp1f1(-2.5, 0.25, -y),
    "hyp2f1(0.5, 1, 2.25, -y)": lambda y: mp.hyp2f1(0.5, 1, 2.25, -y),
    "hyperu(1.5, 0.25, y)": lambda y: mp.hyperu(1.5, 0.25, y),
    "hyperu(-0.5, 1.25, y)": lambda y: mp.hyperu(-0.5, 1.25, y),
    "expint(1, y)": mp.e1,
    "besseli(2, y)": lambda y: mp.besseli(2, y),
    "besseli(0.25, y)": lambda y: mp.besseli(0.25, y),
    "besselj(-3, y)": lambda y: mp.besselj(-3, y),
    "besselk(0.25, y)": lambda y: mp.besselk(0.25, y),
    "besselk(-1.25, y)": lambda y: mp.besselk(-1.25, y),
    "beta(y, 2.5)": lambda y: mp.beta(y, 2.5),
    "lowergamma(1.5, y)": lambda y: mp.gammainc(1.5, 0, y),
    "uppergamma(1.5, y)": lambda y: mp.gammainc(1.5, y),
    "hyp1f1(y, 2, 1)": lambda y: mp.hyp1f1(y, 2, 1),
}


def holds(enclosure, value, digits=25):
    """mpmath's value is itself good only to about that many digits."""
    value = acb(*(arb(mp.nstr(part, 40)) for part in (mp.re(value), mp.im(value))))
    slack = arb(0, 1) * abs(value) / 10**digits
    return enclosure.is_finite() and acb(enclosure).overlaps(value + acb(slack, slack))


def test_every_special_function_has_a_case():
    names = {text.partition("(")[0] for text in CASES}
    assert {name for name, function in FUNCTIONS.items() if function.special} <= names


@pytest.mark.parametrize("text", CASES)
@precision(128)
@mp.workdps(35)
def test_a_ball_holds_the_value_at_each_of_its_points(text):
    tree, draw = parse(text), random.Random(text)
    for radius in (0, 1e-12, 0.01):
        x, height = draw.uniform(0.3, 5), draw.uniform(-3, 3)
        real = enclose(tree, arb(x, radius))
        box = continued(tree, acb(arb(x, radius), arb(height, radius)))
        assert radius or min(real.rel_accuracy_bits(), box.rel_accuracy_bits()) > 90
        for side in (1, -1):
            shift = side * mp.mpf(radius)
            assert holds(real, CASES[text](x + shift))
            assert holds(box, CASES[text](mp.mpc(x + shift, height + shift)))


@pytest.mark.parametrize("text", list(CASES)[:-1])
@precision(128, 14)
@mp.workdps(35)
def test_a_series_sums_to_the_function_and_agrees_with_the_slope(text):
    tree = parse(text)
    series = continued(tree, acb_series([acb(2, 1), 1]))
    total = sum(series[k] / 256**k for k in range(14))
    assert holds(total, CASES[text](mp.mpc(2 + 1 / 256, 1)))
    if not text.startswith("voigt"):
        assert taylor(tree, 2, 2)[1].overlaps(enclose(derivative(tree, "y"), 2))


def test_a_series_whose_argument_is_constant_to_its_order():
    value, slope = taylor(parse("hyp1f1(1, 3/2, y^2)"), 0, 2)
    assert (value, slope) == (1, 0)


@pytest.mark.parametrize(
    "text",
    [
        *("erf(y)", "erfi(y)", "dawson(y)", "voigt(y, 2, 3)", "hyp1f1(0.5, 2.25, y)"),
        *("hyp2f1(0.5, 1, 2.25, -y)", "hyperu(1.5, 0.25, y)", "expint(2, y)"),
        *("besseli(0.25, y)", "besselk(1, y)"),
    ],
)
def test_an_integral_representation_equals_its_function(text):
    tree = parse(text)
    integral = enclose(entry_at(FUNCTIONS[tree.name].integral, tree), Fraction(7, 5), 64)
    assert integral.rel_accuracy_bits() > 35
    assert integral.overlaps(enclose(tree, Fraction(7, 5), 64))


@pytest.mark.parametrize(
    "text",
    [
        *("besselk(1, y)", "expint(2, y)", "hyperu(-1, 2, y)", "loggamma(y)", "besseli(0.5, y)"),
        *("hyp2f1(1, 1, 2, -y)", "gamma(y)", "voigt(1, y, 1)"),
    ],
)
def test_there_is_no_value_outside_the_domain(text):
    assert not enclose(parse(text), -2, 64).is_finite()
    with pytest.raises(NotShown):
        taylor(parse(text), -2, 2, 64)


@pytest.mark.parametrize("turns", [1, -1, 2])
@pytest.mark.parametrize(
    "text",
    [
        "expint(1, y) + log(y)",
        "besselk(0, y) + log(y) besseli(0, y)",
        "besselk(1/2, y) sqrt(y)",
        "(uppergamma(1/3, y) - gamma(1/3))/y^(1/3)",
    ],
)
@precision(128)
def test_an_entire_function_comes_back_after_turns_round_a_branch_point_of_its_parts(text, turns):
    side = Fraction(1 if turns > 0 else -1)
    loop = [(Fraction(x), side * y) for x, y in ((1, 1), (-1, 1), (-1, -1), (1, -1), (1, 0))]
    start = Sheet.at(parse(text), Fraction(1))
    end = start.along([loop[-1], *loop * abs(turns)])
    assert abs(end.value - start.value) < 1e-25


@precision(128)
def test_a_box_across_the_cut_holds_the_continuation_on_both_sides():
    above = Sheet.at(parse("expint(1, y)"), Fraction(1)).along(
        [(Fraction(x), Fraction(y)) for x, y in ((1, 0), (0, 1), (-2, 0))]
    )
    box = above.on(acb(-2, arb(0, 0.01))).value
    assert box.rad() < 1
    with mp.workdps(35):
        assert holds(box, mp.e1(mp.mpc(-2, 0.01)))
        assert holds(box, mp.e1(mp.mpc(-2, -0.01)) - 2j * mp.pi)

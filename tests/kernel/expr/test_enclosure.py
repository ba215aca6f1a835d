"""Enclosures against mpmath, on random formulas that are built as text and as functions at once."""

import operator
import random
from fractions import Fraction

import mpmath
import pytest
from flint import acb, arb, ctx

from verify.errors import NotShown
from verify.formula.grammar import parse
from verify.kernel.balls import ball, precision
from verify.kernel.checks.continuation import Sheet
from verify.kernel.expr.analytic import continued
from verify.kernel.expr.calculus import taylor
from verify.kernel.expr.pieces import piece_near
from verify.kernel.expr.real import enclose

ENTIRE = ["exp", "sin", "cos", "tan", "sinh", "cosh", "tanh", "erf", "erfc", "sech"]
CUT = ["log", "sqrt", "asin", "acos", "atan", "asinh", "acosh", "atanh"]
SMOOTH = {
    f"({{}}){sign}({{}})": f
    for sign, f in zip(
        "+-*/", (operator.add, operator.sub, operator.mul, operator.truediv), strict=True
    )
}
SMOOTH |= {"({})^3": lambda u: u**3, "({})^(-2)": lambda u: u**-2, "2^({})": lambda u: 2**u}
SMOOTH |= {f"{name}({{}})": getattr(mpmath, name) for name in ENTIRE}
EVERY = SMOOTH | {f"{name}({{}})": getattr(mpmath, name) for name in CUT}
EVERY |= {"abs({})": abs, "sign({})": mpmath.sign, "min({},{})": min, "max({},{})": max}
EVERY |= {"({})^1.5": lambda u: u**1.5, "piecewise({}<{},{},1)": lambda a, b, c: c if a < b else 1}


def formula(draw, operations, depth):
    if depth == 0 or draw.random() < 0.1:
        a, b = draw.choice([-3, -1, 1, 2]), draw.randint(-4, 4)
        return f"({a}*y+{b})/4", lambda y: (a * y + b) / 4
    template, f = draw.choice(list(operations.items()))
    texts, parts = zip(
        *(formula(draw, operations, depth - 1) for _ in range(template.count("{}"))), strict=True
    )
    return template.format(*texts), lambda y: defined(f(*(part(y) for part in parts)), y)


def defined(value, y):
    """At a real point, mpmath's complex values stand for none."""
    return mpmath.nan if isinstance(value, mpmath.mpc) and not y.imag else value


def cases(seed, operations, count):
    draw = random.Random(seed)
    for _ in range(count):
        text, f = formula(draw, operations, 3)
        yield text, f, Fraction(draw.randint(-300, 300), 101), draw.choice([32, 64, 150])


def real(x):
    return mpmath.mpf(x.numerator) / x.denominator


def holds(enclosure, value, digits=80):
    assert not mpmath.isnan(value)
    with precision(400):
        parts = (arb(mpmath.nstr(mpmath.mpf(p), 100)) for p in (value.real, value.imag))
        reference = acb(*parts)
        slack = arb(0, 1) * (1 + abs(reference)) / 10**digits
        return acb(enclosure).overlaps(reference + acb(slack, slack))


@pytest.fixture(autouse=True)
def many_digits():
    with mpmath.workdps(110):
        yield


def test_real_enclosures_hold_the_values_throughout_an_interval():
    checked = 0
    for text, f, x, bits in cases(0, EVERY, 900):
        for width in (Fraction(0), Fraction(1, 1000), Fraction(1, 3)):
            with precision(bits):
                interval = ball(x - width).union(ball(x + width))
            enclosure = enclose(parse(text), interval, bits)
            if enclosure.is_finite():
                checked += 1
                assert all(holds(enclosure, f(real(x + k * width))) for k in (-1, 0, 1)), text
    assert checked > 1000


def test_complex_enclosures_hold_the_values():
    checked = 0
    for text, f, x, bits in cases(1, SMOOTH, 400):
        with precision(bits):
            try:
                enclosure = continued(parse(text), acb(ball(x), 0.75))
            except NotShown:
                continue
        checked += 1
        assert holds(enclosure, f(mpmath.mpc(real(x), 0.75))), text
    assert checked > 350


def test_taylor_coefficients_of_the_piece_in_force_are_the_derivatives():
    checked = 0
    for text, f, x, bits in cases(2, EVERY, 400):
        try:
            series = taylor(piece_near(parse(text), x, bits), x, 4, bits)
        except NotShown:
            continue
        checked += 1
        expected = mpmath.taylor(lambda y, f=f: mpmath.mpf(1) * f(y), real(x), 3)
        assert all(map(holds, series, expected, [40] * 4)), text
    assert checked > 150


@pytest.mark.parametrize(
    ("text", "expected"),
    [("sqrt(y^2)", -2), ("log(y)", mpmath.log(2) + 1j * mpmath.pi), ("log(exp(3y))", -6)],
)
def test_continuation_follows_the_branch_and_not_the_principal_value(text, expected):
    path = [(Fraction(x), Fraction(y)) for x, y in ((1, 0), (1, 5), (-2, 5), (-2, 0))]
    with precision(128):
        value = Sheet.at(parse(text), Fraction(1)).along(path).value
    assert value.rad() < 1e-30 and holds(value, mpmath.mpc(expected), 14)


def test_an_integral_follows_the_branch_too():
    """∮ √z dz, once round 0 from 1, is (2/3)·(−1 − 1)."""
    path = [(Fraction(x), Fraction(y)) for x, y in ((1, 0), (0, 1), (-1, 0), (0, -1), (1, 0))]
    with precision(128):
        value = Sheet.at(parse("sqrt(y)"), Fraction(1)).integral(path, path[0], 0)
    assert value.rad() < 1e-15 and holds(value, mpmath.mpf(-4) / 3)


@pytest.mark.parametrize("text", ["y/y", "0*log(y)", "exp(log(y))", "sin(1/y)", "max(1, 1/y)"])
def test_a_formula_keeps_its_domain(text):
    assert not enclose(parse(text), 0, 64).is_finite()


def test_flint_is_left_as_it_was_found():
    before = ctx.prec, ctx.cap
    taylor(parse("exp(y)"), 0, 30, 500)
    with pytest.raises(NotShown):
        taylor(parse("1/y"), 0, 30, 500)
    assert (ctx.prec, ctx.cap) == before

"""A true identity or inequality, perturbed at random until it is false, never holds."""

import random

import pytest
import sympy as s
from sympy import Abs, Integral, Limit, Max, Rational, Sum, cos, cosh, exp, log, oo, sin, sqrt, tanh

from verify import at_most, identity

x, y, t = s.symbols("x y t", real=True)
p, k = s.Symbol("p", positive=True), s.Symbol("k", integer=True)
n = s.Symbol("n", integer=True, positive=True)

# Each has the helper, the left side, the right side, and the left side's value if it is calculus.
TRUTHS = [
    (identity, (x + y) ** 2, x**2 + 2 * x * y + y**2, None),
    (identity, sin(2 * x), 2 * sin(x) * cos(x), None),
    (identity, tanh(x), 1 - 2 / (1 + exp(2 * x)), None),
    (identity, log(p**2 + p), log(p) + log(p + 1), None),
    (identity, sqrt(x**2 * p), Abs(x) * sqrt(p), None),
    (identity, Integral(t * exp(-p * t), (t, 0, oo)), 1 / p**2, 1 / p**2),
    (identity, Sum(k, (k, 1, n)), n * (n + 1) / 2, n * (n + 1) / 2),
    (identity, Limit((1 + x / n) ** n, n, oo), exp(x), exp(x)),
    (at_most, 1 + x, exp(x), None),
    (at_most, log(p), p - 1, None),
    (at_most, 2 * x * y, x**2 + y**2, None),
    (at_most, 1 + x**2 / 2, cosh(x), None),
    (at_most, 2, p + 1 / p, None),
    (at_most, n, n**2, None),
]
PLACES = [0, 1, 2, Rational(-7, 3), Rational(41, 7), 57, -300, 10**4]


def perturbed(side, symbols, chance):
    """One slip, which may be tiny, or felt only far away or at one point."""
    small = chance.choice([1, -1]) * Rational(1, 10 ** chance.choice([0, 3, 12, 40]))
    z, place = chance.choice(symbols), chance.choice(PLACES)
    part = chance.choice([e for e in s.preorder_traversal(side) if isinstance(e, s.Expr)])
    return chance.choice(
        [
            side + small,
            side + small * z**3,
            side + small * exp(-(10**6) * (z - place) ** 2),
            side + small * Max(0, z - place + 1),
            side + s.Piecewise((small, s.Eq(z, place)), (0, True)),
            side.xreplace({part: part + small}),
            side.xreplace({part: part * (1 + small)}),
            side.xreplace({z: Abs(z)}),
        ]
    )


def is_false(helper, gap, symbols):
    """By sympy's own evaluation at a few points, in which the helpers have no part."""
    for place in map(s.S, PLACES):
        if all((place > 0 or not z.is_positive) and (place.is_integer or z != n) for z in symbols):
            there = gap.subs(dict.fromkeys(symbols, place)).evalf(30, maxn=300, chop=1e-80)
            if there.is_real and (there < -1e-60 or (helper is identity and there > 1e-60)):
                return True
    return False


@pytest.mark.parametrize(("helper", "left", "right", "worked"), TRUTHS, ids=str)
def test_a_perturbed_truth_never_holds(helper, left, right, worked):
    assert helper(left, right).shown
    chance, symbols = random.Random(str(left)), sorted((left + right).free_symbols, key=str)
    for _ in range(4):
        wrong = right
        while not is_false(helper, wrong - (worked or left), symbols):
            wrong = perturbed(chance.choice([right, right, wrong]), symbols, chance)
        assert not helper(left, wrong).shown, wrong

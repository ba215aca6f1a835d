"""A formula's values and slopes on a short interval where it need not be smooth."""

from functools import reduce
from math import prod
from typing import Any

from flint import arb

from verify.kernel import tree as t
from verify.kernel.analytic import Singular, taylor
from verify.kernel.balls import precision
from verify.kernel.enclosure import NAN, real_operation


def value_and_slope(tree: t.Node, x: arb, bits: int) -> tuple[arb, arb]:
    """Balls that hold the formula and its derivative wherever on x they are defined."""

    def combine(node: t.Node, parts: list[tuple[Any, arb]]) -> tuple[Any, arb]:
        values, slopes = [value for value, _ in parts], [slope for _, slope in parts]
        if isinstance(node, t.Power) and t.integer_exponent(node) is None and values[0].contains(0):
            values[0] = values[0].nonnegative_part()  # the rest is outside the formula's domain
        value = real_operation(node, values, x)
        return value, _slope(node, values, slopes, value, bits) if node.varies else arb(0)

    with precision(bits):
        return t.fold(tree, combine)


def _slope(node: t.Node, values: list[Any], slopes: list[arb], value: Any, bits: int) -> arb:
    match node:
        case t.Variable():
            return arb(1)
        case t.Sum():
            return sum(slopes)
        case t.Product():
            return sum(s * prod(values[:k] + values[k + 1 :]) for k, s in enumerate(slopes))
        case t.Power(_, exponent) if not exponent.varies:
            lowered = t.Power(t.Y, t.subtract(exponent, t.ONE))
            return values[1] * real_operation(lowered, [values[0], values[1] - 1], NAN) * slopes[0]
        case t.Power():
            return value * (slopes[1] * values[0].log() + values[1] * slopes[0] / values[0])
        case t.Piecewise(conditions):
            return reduce(arb.union, slopes[len(conditions) :])
        case t.Call("min" | "max"):
            return reduce(arb.union, slopes)
        case t.Call("abs"):
            return slopes[0].union(-slopes[0])
        case t.Call("sign") | t.Comparison() | t.Logic():
            return arb(0)
    assert isinstance(node, t.Call)
    try:
        return taylor(t.call(node.name, t.Y), values[0], 2, bits)[1] * slopes[0]
    except Singular:
        return NAN

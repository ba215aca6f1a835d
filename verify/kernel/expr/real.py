"""Real balls as a domain: a ball holds every value on a box, across knots too."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from math import prod
from typing import Any, NamedTuple

from flint import arb

from verify.errors import NotShown
from verify.kernel.balls import ball, precision, sign
from verify.kernel.expr import tree as t
from verify.kernel.expr.evaluate import evaluate
from verify.kernel.expr.functions import is_special

NAN = arb("nan")


def enclose(tree: t.Node, x: arb | Fraction | int = 0, bits: int | None = None) -> arb:
    """The values of a formula in one variable on `x`. Not finite if it may be undefined there."""
    with precision(bits), suppress(NotShown):
        return evaluate(tree, Real(defaultdict(lambda: ball(x))))
    return NAN


class Real(NamedTuple):
    variables: Mapping[str, arb]

    def order(self, left: arb, right: arb) -> int | None:
        return sign(left - right)

    def operate(self, node: t.Node, parts: list[Any]) -> arb:
        if not (value := self._operation(node, parts)).is_finite():
            raise NotShown("the formula may have no value there")
        return value

    def _operation(self, node: t.Node, parts: list[arb]) -> arb:
        match node:
            case t.Number(value):
                return ball(value)
            case t.Variable(name):
                return self.variables[name]
            case t.Sum():
                return sum(parts)
            case t.Product():
                return prod(parts)
            case t.Power():
                return _power(parts[0], parts[1], t.integer_exponent(node))
            case t.Piecewise():
                return reduce(arb.union, parts[len(parts) // 2 :])
            case t.Call("abs"):
                return _span(parts[0].abs_lower(), parts[0].abs_upper())
            case t.Call("sign"):
                return parts[0].lower().sgn().union(parts[0].upper().sgn())
            case t.Bound() | t.Call() if is_special(node):
                from verify.kernel.expr.analytic import on_real_line  # which builds on this domain

                return on_real_line(node, parts)
            case t.Call(name) if hasattr(arb, name):
                function = getattr(arb, name)
                return reduce(function, parts) if parts[1:] else function(*parts)
            case t.Comparison() | t.Logic():
                return arb(0.5, 0.5)  # an open condition
        return arb.pi() if isinstance(node, t.Pi) else NAN


def _span(low: arb, high: arb) -> arb:
    """A ball over [low, high] that does not reach below 0, for 0 ≤ low."""
    return low.union(high).nonnegative_part()


def _power(base: arb, exponent: arb, n: int | None) -> arb:
    """Powers are monotone on each side of 0, which keeps wide balls tight."""
    if n is None:
        if base >= 0 and exponent > 0 and not base > 0:
            return _span(arb(0), (base.upper() ** exponent).upper())
        return base**exponent if base > 0 else NAN
    if n <= 0 and base.contains(0):
        return NAN if n else arb(1)
    if n % 2 == 0:
        return _span(base.abs_lower() ** n, base.abs_upper() ** n)
    return (base.lower() ** n).union(base.upper() ** n)

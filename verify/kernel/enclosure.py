"""A ball that holds every value of a formula on a real interval, across its knots too."""

from fractions import Fraction
from functools import reduce
from math import prod
from typing import Any

from flint import arb

from verify.kernel import tree as t
from verify.kernel.balls import ball, precision

NAN = arb("nan")


def enclose(tree: t.Node, x: arb | Fraction | int, bits: int) -> arb:
    """The formula's values on `x`. Not finite if it may be undefined somewhere there."""
    with precision(bits):
        point = ball(x)
        return t.fold(tree, lambda node, parts: real_operation(node, parts, point))


def constant(tree: t.Node) -> Any:
    """A constant's ball. It is kept on each part, since the grammar asks again at every level."""
    waiting = [tree]
    with precision(256):
        while waiting:
            node = waiting.pop()
            if missing := [child for child in node.children if "ball" not in vars(child)]:
                waiting += [node, *missing]
            elif "ball" not in vars(node):
                parts = [vars(child)["ball"] for child in node.children]
                vars(node)["ball"] = real_operation(node, parts, NAN)
    return vars(tree)["ball"]


def real_operation(node: t.Node, parts: list[Any], x: arb) -> Any:
    """A ball; for a condition, the set of truth values that it may take (None: undefined)."""
    match node:
        case t.Number(value):
            return ball(value)
        case t.Variable():
            return x
        case t.Pi():
            return arb.pi()
        case t.Logic(connective):
            return _connect(connective == "or", parts)
        case t.Piecewise(conditions):
            return _select(parts[: len(conditions)], parts[len(conditions) :])
    if not all(part.is_finite() for part in parts):
        return {None} if isinstance(node, t.Comparison) else NAN
    match node:
        case t.Sum():
            return sum(parts)
        case t.Product():
            return prod(parts)
        case t.Power():
            return _power(parts[0], parts[1], t.integer_exponent(node))
        case t.Comparison(_, relation):
            return {sign in t.RELATIONS[relation] for sign in _signs(parts[0] - parts[1])}
    assert isinstance(node, t.Call)
    match node.name:
        case "abs":
            return _span(parts[0].abs_lower(), parts[0].abs_upper())
        case "sign":
            return reduce(arb.union, map(arb, _signs(parts[0])))
        case "min" | "max":
            return reduce(getattr(arb, node.name), parts)
    return getattr(parts[0], node.name)()


def _signs(u: arb) -> list[int]:
    return [s for s, absent in ((-1, u >= 0), (0, u != 0), (1, u <= 0)) if not absent]


def _span(low: arb, high: arb) -> arb:
    """A ball over [low, high] that does not reach below 0, for 0 ≤ low."""
    return low.union(high).nonnegative_part()


def _power(base: arb, exponent: arb, n: int | None) -> arb:
    """Powers are monotone on each side of 0, which keeps wide balls tight."""
    if n is None:
        if base > 0:
            return base**exponent
        if base >= 0 and exponent > 0:
            return arb(0) if base.is_zero() else _span(arb(0), (base.upper() ** exponent).upper())
        return NAN
    if n <= 0 and base.contains(0):
        return NAN if n else arb(1)
    if n % 2 == 0:
        return _span(base.abs_lower() ** n, base.abs_upper() ** n)
    return (base.lower() ** n).union(base.upper() ** n)


def _connect(decisive: bool, parts: list[set[bool | None]]) -> set[bool | None]:
    """A conjunction stops at its first False, a disjunction at its first True."""
    possible: set[bool | None] = set()
    for part in parts:
        possible |= part - {not decisive}
        if (not decisive) not in part:
            return possible
    return possible | {not decisive}


def _select(conditions: list[set[bool | None]], values: list[arb]) -> arb:
    possible = []
    always: set[bool | None] = {True}
    for truths, value in zip([*conditions, always], values, strict=True):
        if None in truths:
            return NAN
        if True in truths:
            possible.append(value)
        if False not in truths:
            break
    return reduce(arb.union, possible) if all(v.is_finite() for v in possible) else NAN

"""Which piece of a formula is in force on an interval: abs, sign, min, max, piecewise resolved."""

from fractions import Fraction
from typing import Any

from flint import arb

from verify.kernel import tree as t
from verify.kernel.balls import ball, precision, sign
from verify.kernel.enclosure import NAN, real_operation
from verify.kernel.polynomial import small_polynomial
from verify.kernel.text import to_text

# A part with its switches resolved (None if they cannot be), and its enclosure.
Resolved = tuple[t.Node | None, Any]


def is_switch(node: t.Node) -> bool:
    return isinstance(node, t.Piecewise) or (isinstance(node, t.Call) and node.name in t.SWITCHES)


def has_switch(tree: t.Node) -> bool:
    return any(map(is_switch, t.nodes(tree)))


def around(x: Fraction, bits: int) -> arb:
    """A short interval about x. One point would not do: a formula's value there is immaterial."""
    with precision(bits):
        return ball(x) + arb(0, 1) * ball(abs(x) or 1) / 2**bits


def piece_near(tree: t.Node, x: Fraction, bits: int) -> t.Node | None:
    """A tree with no switches that equals the formula near x. None at a knot."""
    return piece_on(tree, around(x, bits), bits) if has_switch(tree) else tree


def piece_on(tree: t.Node, interval: arb, bits: int) -> t.Node | None:
    """A tree with no switches that equals the formula throughout the interval, if one is shown."""
    with precision(bits):
        piece, value = t.fold(tree, lambda node, parts: resolve(node, parts, interval))
    return piece if value.is_finite() else None


def resolve(node: t.Node, parts: list[Resolved], x: arb) -> Resolved:
    """One step of `piece_on`. A condition becomes its truth, or None if that is in doubt."""
    match node:
        case t.Comparison(_, relation):
            order = _order(*parts)
            return None, None if order is None else order in t.RELATIONS[relation]
        case t.Logic(connective):
            usual = connective == "and"
            return None, next((truth for _, truth in parts if truth is not usual), usual)
        case t.Piecewise(conditions):
            truths = [truth for _, truth in parts[: len(conditions)]] + [True]
            first = next(index for index, truth in enumerate(truths) if truth is not False)
            return parts[len(conditions) + first] if truths[first] else (None, NAN)
    pieces = [piece for piece, _ in parts if piece is not None]
    if len(pieces) < len(parts):
        return None, NAN
    value = real_operation(node, [value for _, value in parts], x)
    if value.is_zero():
        return t.ZERO, value
    if not is_switch(node):
        return t.rebuild(node, pieces), value
    assert isinstance(node, t.Call)
    if not value.is_finite():
        return None, NAN
    if node.name in ("min", "max"):
        return _extreme(parts, 1 if node.name == "max" else -1)
    order = _order(parts[0], (t.ZERO, arb(0)))
    if order is None:
        return None, NAN
    if node.name == "sign":
        return t.number(order), arb(order)
    return t.multiply(t.number(order), pieces[0]), order * parts[0][1]


def _extreme(parts: list[Resolved], direction: int) -> Resolved:
    best = max(parts, key=lambda part: direction * part[1].mid())
    if all(part is best or _order(best, part) in (0, direction) for part in parts):
        return best
    return None, NAN


def _order(left: Resolved, right: Resolved) -> int | None:
    """The sign of left - right throughout the interval, if it has one."""
    (a, a_value), (b, b_value) = left, right
    if a is None or b is None or not (a_value.is_finite() and b_value.is_finite()):
        return None
    if (order := sign(a_value - b_value)) is not None:
        return order
    return 0 if plainly_equal(a, b) else None


def plainly_equal(a: t.Node, b: t.Node) -> bool:
    """Whether two formulas are written alike, or are one polynomial."""
    return to_text(a) == to_text(b) or small_polynomial(t.subtract(a, b)) == 0

"""Which piece of a formula is in force on an interval: the formula, less its settled switches."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import arb, ctx

from verify.errors import NotShown
from verify.kernel.balls import ball, precision, sign
from verify.kernel.expr import tree as t
from verify.kernel.expr.evaluate import evaluate, is_switch
from verify.kernel.expr.polynomial import SMALL, polynomial
from verify.kernel.expr.real import NAN, Real

Piece = tuple[t.Node, arb]  # a part of the formula, and its enclosure


@dataclass
class Pieces:
    """The domain whose values are formulas in y, each with its enclosure on the ball x."""

    x: arb

    def operate(self, node: t.Node, parts: list[Any]) -> Piece:
        values = [value for _, value in parts]
        try:
            defined = all(value.is_finite() for value in values)
            value = Real({"y": self.x, "mu": self.x}).operate(node, values) if defined else NAN
        except NotShown:
            value = NAN
        return t.ZERO if value.is_zero() else t.rebuild(node, [piece for piece, _ in parts]), value

    def may_lack_value(self, part: Piece) -> bool:
        return not part[1].is_finite()

    def order(self, left: Piece, right: Piece) -> int | None:
        gap = left[1] - right[1]
        if sign(gap) is not None or not gap.is_finite():
            return sign(gap)
        same = left[0] == right[0] or polynomial(t.subtract(left[0], right[0]), SMALL) == 0
        return 0 if same else None


def has_switch(tree: t.Node) -> bool:
    return any(map(is_switch, t.nodes(tree)))


def may_jump(tree: t.Node) -> bool:
    """Every other operation is continuous on a ball where it has a finite enclosure."""
    return any(map(_is_step, t.nodes(tree)))


def _is_step(node: t.Node) -> bool:
    if isinstance(node, t.Bound):  # a step in its own variable alone is integrated away
        steps = filter(_is_step, t.nodes(node.body))
        tests = (test for step in steps for test in getattr(step, "conditions", (step,)))
        return bool(t.free_names(*tests) - {node.variable}) or may_jump(
            t.Sum((node.low, node.high))
        )
    return isinstance(node, t.Piecewise) or getattr(node, "name", "") == "sign"


def around(x: Fraction) -> arb:
    """A short interval about x. One point would not do: a formula's value there is immaterial."""
    return ball(x) + arb(0, 1) * ball(abs(x) or 1) / 2**ctx.prec


def piece_on(tree: t.Node, interval: arb) -> t.Node:
    """A tree with no switches that is finite and equals the formula throughout; or NotShown."""
    piece, value = evaluate(tree, Pieces(interval))
    if has_switch(piece) or not value.is_finite():
        raise NotShown("no one piece of the formula is shown to be in force at the witness")
    return piece


def piece_near(tree: t.Node, x: Fraction, bits: int | None = None) -> t.Node:
    with precision(bits):
        return piece_on(tree, around(x)) if has_switch(tree) else tree

"""A subject's rule δ between two constants: its Taylor models, and whether a density has one."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from flint import arb, arb_poly, ctx

from verify.errors import NotShown
from verify.kernel.balls import ball, midpoint
from verify.kernel.checks.gaussian_sum import UNIT, GaussianSum, rule_series
from verify.kernel.expr import tree as t
from verify.kernel.expr.between import settle, vanishes
from verify.kernel.expr.calculus import derivative, substitute, taylor
from verify.kernel.expr.pieces import around, has_switch, may_jump
from verify.kernel.expr.real import NAN, enclose
from verify.kernel.expr.removable import taylor_through
from verify.kernel.subject import Subject

ORDER = 16  # of a Taylor model's remainder


def taylor_model(series: Callable[[arb, int], list[arb]], centre: arb, radius: arb) -> arb_poly:
    """p, with f(centre + x) in p(x) for |x| ≤ radius. Its constant term holds the remainder."""
    remainder = series(centre + UNIT * radius, ORDER + 1)[-1] * radius**ORDER
    return arb_poly(series(centre, ORDER)) + UNIT * remainder


@dataclass(frozen=True, eq=False)
class Rule:
    """On the open interval (low, high) the subject's formula is `piece`, and perhaps a mixture."""

    subject: Subject
    variance: arb
    piece: t.Node
    low: t.Node
    high: t.Node
    mixture: GaussianSum | None

    @classmethod
    def of(cls, subject: Subject, start: Fraction, end: Fraction) -> "Rule":
        tree, ends = subject.tree, (start, end)
        mixture = GaussianSum.of_density(tree, ends) if subject.kind == "density" else None
        return cls(subject, subject.noise.variance(), tree, t.number(start), t.number(end), mixture)

    def between(self, low: t.Node, high: t.Node) -> "Rule":
        return replace(self, low=low, high=high)._on(enclose(low).union(enclose(high)))

    def _on(self, x: arb) -> "Rule":
        if self.mixture or not has_switch(self.piece):
            return self
        return replace(self, piece=settle(self.piece, self.low, self.high, x)[0])

    @cached_property
    def tree(self) -> t.Node:
        """δ for a rule, and otherwise log m."""
        if self.subject.kind != "density":
            return self.piece
        factor, exponent, _ = self.subject.noise.transform("density", self.piece)
        return t.add(exponent, t.call("log", factor))

    def series(self, y: arb, length: int) -> list[arb]:
        """δ's Taylor coefficients about every point of y, which may touch a 0/0 at an end."""
        if self.subject.kind == "rule":
            return self._taylor(self.tree, y, length)
        if self.mixture:
            return rule_series(self.mixture.log_series(y, length + 1), y, self.variance)
        return rule_series(self._taylor(self.tree, y, length + 1), y, self.variance)

    def _taylor(self, tree: t.Node, y: arb, length: int) -> list[arb]:
        if has_switch(tree):
            raise NotShown("no one piece of the formula is in force")
        try:
            return taylor(tree, y, length)
        except NotShown:
            for end in self.low, self.high:
                if isinstance(end, t.Number) and ball(end.value).overlaps(y):
                    with suppress(NotShown):
                        return taylor_through(tree, end.value, y, length)
            raise

    def model(self, centre: arb, radius: arb) -> arb_poly:
        """Taylor's model of δ or a plain enclosure, whichever is closer. It may not be finite."""
        rule, model = self._on(y := centre + UNIT * radius), arb_poly([NAN])
        with suppress(NotShown):
            model = taylor_model(rule.series, centre, radius)
        if self.mixture or model[0].rad() <= abs(model[1]) * radius:
            return model
        values = rule._enclosure(y)
        return arb_poly([values]) if values.rad() < model[0].rad() else model

    def at(self, point: Fraction) -> arb:
        """δ around a point. At a knot this holds both its limits."""
        rule = self._on(y := around(point))
        with suppress(NotShown):
            return rule.series(y, 1)[0]
        return rule._enclosure(y)

    def _enclosure(self, y: arb) -> arb:
        """δ on y, smooth or not. A slope bounds nothing unless log m is continuous there."""
        piece, values = settle(self.tree, self.low, self.high, y)
        if self.subject.kind == "rule":
            return values
        with suppress(NotShown):
            if values.is_finite() and not may_jump(piece):
                return y + self.variance * settle(derivative(piece, "y"), self.low, self.high, y)[1]
        return NAN

    def require_continuous(self, knot: t.Node) -> None:
        """Show that the formula has the same limit from both sides of an inner point."""
        x = enclose(knot) + UNIT * enclose(t.subtract(self.high, self.low)) / 2 ** (ctx.prec // 2)
        piece, values = settle(self.piece, self.low, self.high, x)
        if values.is_finite() and not may_jump(piece):
            return
        sides = settle(piece, self.low, knot, x), settle(piece, knot, self.high, x)
        left, right = (_limit(side, values, knot) for side, values in sides)
        if sides[0][0] != sides[1][0] and not (
            left and right and vanishes(t.subtract(left, right), knot)
        ):
            raise NotShown("the density is not shown to be continuous at a knot")


def _limit(piece: t.Node, values: arb, knot: t.Node) -> t.Node | None:
    """Show that a piece has a limit at the knot, and give it if it is known exactly."""
    if values.is_finite() and not may_jump(piece):
        return substitute(piece, {"y": knot})
    if not isinstance(knot, t.Number):
        raise NotShown("the density is not shown to have a limit at a knot")
    limit = taylor_through(piece, knot.value, ball(knot.value), 1)[0]
    return t.number(midpoint(limit)) if limit.is_exact() and abs(limit) < 1e300 else None

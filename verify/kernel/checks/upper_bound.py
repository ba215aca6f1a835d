"""The upper bound of a distance: a prior's rule is within `upper` of the subject's throughout."""

from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple, Protocol

from flint import arb, arb_poly, ctx

from verify.errors import NotShown
from verify.kernel.balls import ball, midpoint
from verify.kernel.checks.gaussian_sum import UNIT
from verify.kernel.checks.rule import Rule, taylor_model
from verify.kernel.checks.sign.cells import require_positive
from verify.kernel.expr import tree as t
from verify.kernel.expr.real import enclose
from verify.kernel.tabulated import Tabulated
from verify.kernel.work import spend

NOT_WITHIN = "its prior is not shown to be within the upper bound"


class Marginal(Protocol):
    """A prior's marginal, by Taylor coefficients about every point of a ball."""

    variance: arb

    def log_series(self, y: arb, length: int) -> list[arb]: ...
    def rule(self, y: arb, length: int = 1) -> list[arb]: ...


def require_within(rule: Rule, knots: list[t.Node], marginal: Marginal, upper: arb) -> None:
    """Split the interval at its middle knot, which soon sheds a spline's far pieces."""
    low, high = enclose(rule.low), enclose(rule.high)
    if not low < high:
        raise NotShown("its knots are not shown to increase within its interval")
    if not knots:
        start, end = _rational(rule.low, low.lower()), _rational(rule.high, high.upper())
        margin = _Margin(rule, marginal, upper, (end - start) / 2 ** (ctx.prec // 2))
        require_positive(margin, start, end)
        return
    knot = knots[half := len(knots) // 2]
    require_within(rule.between(rule.low, knot), knots[:half], marginal, upper)
    require_within(rule.between(knot, rule.high), knots[half + 1 :], marginal, upper)
    if rule.subject.kind != "rule":
        rule.require_continuous(knot)


def _rational(end: t.Node, beyond: arb) -> Fraction:
    if isinstance(end, t.Number):
        return end.value
    if not arb(2) ** -t.MAX_BITS < abs(beyond) < arb(2) ** t.MAX_BITS and beyond != 0:
        raise NotShown("a knot is past the limit on a number's length")
    return midpoint(beyond)


class _Margin(NamedTuple):
    """The function upper − |δ − δ_F|, between two neighbouring knots."""

    rule: Rule
    marginal: Marginal
    upper: arb
    shortest: Fraction

    def is_positive_on_cell(self, centre: Fraction, radius: Fraction) -> bool:
        spend(100)
        y, r = ball(centre), ball(radius)
        rule = self.rule.model(y, r)
        if rule[0].rad() < self.upper:
            # δ_F increases, so its values at the ends enclose it, however steep it is.
            ends = self.marginal.rule(y - r)[0].union(self.marginal.rule(y + r)[0])
            if self._is_small(rule - arb_poly([ends]), r):
                return True
            with suppress(NotShown):
                if self._is_small(rule - taylor_model(self.marginal.rule, y, r), r):
                    return True
        error = self.rule.at(centre) - self.marginal.rule(y)[0]
        if not error.abs_lower() < self.upper or not error.is_finite() or radius < self.shortest:
            raise NotShown(NOT_WITHIN)
        return False

    def is_positive_on_tail(self, start: Fraction, direction: int) -> bool:
        raise NotShown(NOT_WITHIN)

    def _is_small(self, difference: arb_poly, radius: arb) -> bool:
        return bool(difference(UNIT * radius).abs_upper() <= self.upper)


def require_table_within(table: Tabulated, marginal: Marginal, upper: arb) -> None:
    bayes = rule_at_rows(table, marginal)
    if not all(abs(a - b) <= upper for a, b in zip(bayes, printed_rule(table), strict=True)):
        raise NotShown(NOT_WITHIN)


def rule_at_rows(table: Tabulated, marginal: Marginal) -> list[arb]:
    """The prior's counterpart of `printed_rule`."""
    y = [row.y for row in table.rows]
    if table.kind == "rule":
        return [marginal.rule(ball(at))[0] for at in y]
    return mean_rule(y, [marginal.log_series(ball(at), 1)[0] for at in y], marginal.variance)


def printed_rule(table: Tabulated) -> list[arb]:
    """A rule's values, or the means of a density's rule. One is not finite if the density is 0."""
    values = [ball(row.value) for row in table.rows]
    if table.kind == "rule":
        return values
    logs = [value.log() for value in values] if table.kind == "density" else values
    return mean_rule([row.y for row in table.rows], logs, table.noise.variance())


def mean_rule(y: list[Fraction], log_m: list[arb], variance: arb) -> list[arb]:
    """The mean of δ = y + σ²(log m)′ from each y to the next."""
    steps = pairwise(zip(map(ball, y), log_m, strict=True))
    return [
        (a + b) / 2 + variance * (after - before) / (b - a) for (a, before), (b, after) in steps
    ]

"""Open intervals with exact ends."""

from functools import cmp_to_key
from itertools import pairwise
from typing import NamedTuple

from flint import fmpq

from verify.kernel.expr.exact.comparison import sign
from verify.kernel.expr.exact.germ import germ
from verify.kernel.expr.exact.ring import Sum, number
from verify.kernel.measure import Span

ORDINARY = number(fmpq(3719, 10007))  # no formula singles this point out

by_value = cmp_to_key(lambda a, b: sign(a - b))  # type: ignore[operator]


class Interval(NamedTuple):
    """An end that is None is infinite."""

    low: Sum | None = None
    high: Sum | None = None

    @classmethod
    def of(cls, span: Span) -> "Interval":
        return cls(*(germ(end) if end else None for end in span[1:]))

    def ordinary_point(self) -> Sum:
        if self.low is None:
            return ORDINARY if self.high is None else self.high - ORDINARY
        return self.low + (ORDINARY if self.high is None else (self.high - self.low) * ORDINARY)

    def holds(self, point: Sum) -> bool:
        above = self.low is None or sign(point - self.low) > 0
        return above and (self.high is None or sign(self.high - point) > 0)

    def cut(self, points: list[Sum]) -> list["Interval"]:
        """The parts between those of the points that are inside."""
        cuts = sorted(filter(self.holds, points), key=by_value)
        return [Interval(*ends) for ends in pairwise([self.low, *cuts, self.high])]

"""Open intervals with exact ends, and short rational points in them."""

from fractions import Fraction
from functools import cmp_to_key
from itertools import pairwise
from typing import NamedTuple

from flint import arb

from verify.errors import NotShown
from verify.kernel.balls import exact, midpoint
from verify.kernel.expr.exact.comparison import sign
from verify.kernel.expr.exact.functions import substitute
from verify.kernel.expr.exact.ring import Sum, number
from verify.kernel.expr.exact.values import ball

DIGITS = (0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 128, 256, 512, 1024)
HUGE = arb(2) ** 12000

by_value = cmp_to_key(lambda a, b: sign(a - b))  # type: ignore[operator]


class Negative(NotShown):
    """The function is negative at this point of the interval."""

    def __init__(self, point: Fraction) -> None:
        super().__init__("a function that must not be negative is")
        self.point = point


def constant(value: Fraction | int) -> Sum:
    return number(exact(value))


def rounded(value: Sum, digits: int) -> Fraction:
    """A decimal near a constant, with that many places."""
    if not abs(near := ball(value, 4 * digits + 256).real) < HUGE:
        raise NotShown("a number has too many digits")
    return Fraction(0) if abs(near.mid()) < 1 / HUGE else round(midpoint(near), digits)


def sign_at(f: Sum, x: Sum) -> int:
    return sign(substitute(f, x))


class Interval(NamedTuple):
    """An end that is None is infinite."""

    low: Sum | None = None
    high: Sum | None = None

    def holds(self, point: Sum) -> bool:
        return (self.low is None or sign(point - self.low) > 0) and (
            self.high is None or sign(self.high - point) > 0
        )

    def cut(self, points: list[Sum]) -> list["Interval"]:
        """The parts between those of the points that are inside."""
        cuts = sorted(filter(self.holds, points), key=by_value)
        return [Interval(*ends) for ends in pairwise([self.low, *cuts, self.high])]

    def refute(self, f: Sum, goal: Sum) -> None:
        """Raise Negative at the shortest decimal near the goal where f < 0, if one is found."""
        for digits in DIGITS:
            nearest, step = rounded(goal, digits), Fraction(1, 10**digits)
            for x in (nearest, nearest + step, nearest - step):
                if self.holds(constant(x)) and sign_at(f, constant(x)) < 0:
                    raise Negative(x)

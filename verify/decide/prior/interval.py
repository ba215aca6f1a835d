"""Open intervals with exact ends, and short rational points in them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cmp_to_key

from flint import arb

from verify.errors import NotShown
from verify.kernel.balls import exact, midpoint
from verify.kernel.expr.exact.comparison import sign
from verify.kernel.expr.exact.functions import substitute
from verify.kernel.expr.exact.heat import Measure
from verify.kernel.expr.exact.ring import Sum, number
from verify.kernel.expr.exact.values import ball

DIGITS = (0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 128, 256, 512, 1024)
HUGE = arb(2) ** 12000
Target = Callable[[int], arb]  # a real number, to any working precision

by_value = cmp_to_key(lambda a, b: sign(a - b))  # type: ignore[operator]


def constant(value: Fraction | int) -> Sum:
    return number(exact(value))


def rounded(value: Sum, bits: int = 256) -> Fraction:
    return _as_fraction(ball(value, bits).real)


def _as_fraction(value: arb) -> Fraction:
    """The midpoint of a ball, whose exponent could be far too large to write out."""
    if not abs(value) < HUGE:
        raise NotShown("a number has too many digits")
    return Fraction(0) if abs(value.mid()) < 1 / HUGE else midpoint(value)


def target(value: Sum) -> Target:
    return lambda bits: ball(value, bits).real


@dataclass(frozen=True)
class Interval:
    """An end that is None is infinite."""

    low: Sum | None = None
    high: Sum | None = None

    @property
    def ends(self) -> list[Sum]:
        return [end for end in (self.low, self.high) if end is not None]

    def __contains__(self, point: Sum) -> bool:
        return (self.low is None or sign(point - self.low) > 0) and (
            self.high is None or sign(self.high - point) > 0
        )

    def approaching(self, goal: Target) -> Iterator[Fraction]:
        """Ever longer decimals in the interval that close in on a number."""
        for digits in DIGITS:
            value = goal(4 * digits + 256)
            if abs(value) < HUGE:
                nearest = round(_as_fraction(value) * 10**digits)
                for whole in (nearest, nearest + 1, nearest - 1):
                    if constant(point := Fraction(whole, 10**digits)) in self:
                        yield point

    def negative_near(self, f: Sum, goal: Target) -> Fraction:
        """The shortest of those decimals at which f is negative."""
        for x in self.approaching(goal):
            if sign(substitute(f, constant(x))) < 0:
                return x
        raise NotShown("no short point was found where the density is negative")

    def ordinary_point(self) -> Sum:
        """A point that no formula is likely to single out."""
        share = constant(Fraction(3719, 10007))
        if self.low is None:
            return share if self.high is None else self.high - share
        return self.low + (share if self.high is None else (self.high - self.low) * share)


def cells(measure: Measure) -> list[tuple[Interval, Sum]]:
    """The measure's density between its steps, from left to right."""
    found, high, density = [], None, measure.smooth
    for t, f in sorted(measure.steps, key=lambda step: by_value(step[0]), reverse=True):
        if high is None or sign(high - t):
            found.append((Interval(t, high), density))
        high, density = t, density + f
    return [*found, (Interval(None, high), density)][::-1]

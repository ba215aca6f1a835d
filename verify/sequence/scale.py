"""Bertrand's scale j^p (log j)^q (log log j)^r: its size and its sum over a range of j."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from flint import arb

from verify.kernel.balls import ball

# (p, q, r). As tuples they compare as their monomials do for large j. Only p may be infinite.
Order = tuple[Fraction | float, ...]

UNIT: Order = (0, 0, 0)
J: Order = (1, 0, 0)
LOG: Order = (0, 1, 0)
LOG_LOG: Order = (0, 0, 1)
CRITICAL: Order = (Fraction(-1, 2),) * 3  # only the orders below this one are square-summable
INFINITE = arb("inf")


def plus(first: Order, second: Order) -> Order:
    return tuple(a + b for a, b in zip(first, second, strict=True))


def times(order: Order, factor: Fraction | int) -> Order:
    return tuple(a * factor for a in order)


def minus(first: Order, second: Order) -> Order:
    return plus(first, times(second, -1))


@dataclass(frozen=True)
class Window:
    """The j with start ≤ j < stop, where 16 ≤ start. A stop of None is infinity."""

    start: int
    stop: int | None

    @cached_property
    def _ends(self) -> list[list[arb]]:
        """log j, log log j and log log log j at each finite end."""
        return [_logs(arb(j)) for j in (self.start, *([self.stop - 1] if self.stop else []))]

    def bounds(self, order: Order) -> tuple[arb, arb]:
        """The least and the greatest value of a monomial here."""
        if order == UNIT:
            return arb(1), arb(1)
        if math.isinf(order[0]):
            return arb(0), INFINITE
        powers = [ball(Fraction(a)) for a in order]
        parts = [[a * x for a, x in zip(powers, end, strict=True)] for end in self._ends]
        if self.stop:  # each of the three factors is monotone
            pairs = list(zip(*parts, strict=True))
            least, most = sum(a.min(b) for a, b in pairs), sum(a.max(b) for a, b in pairs)
            return arb(least).exp().lower(), arb(most).exp().upper()
        # The monomial is monotone if its first power outweighs the others in the derivative.
        lead = next(i for i, a in enumerate(order) if a)
        others = sum(abs(a) for a in powers[lead + 1 :])
        if not abs(powers[lead]) * self._ends[0][lead] > others:
            return arb(0), INFINITE
        first = arb(sum(parts[0])).exp()
        return (arb(0), first.upper()) if order[lead] < 0 else (first.lower(), INFINITE)

    def square_sum(self, order: Order) -> tuple[arb, arb]:
        """Bounds on the sum of a monomial's square, taken as its integral by the midpoint rule."""
        if math.isinf(order[0]):
            return arb(0), INFINITE
        # With x the first of log j, log log j, log log log j whose power is not critical, the
        # integral is ∫ exp(rate · x) dx times slower factors, for which their bounds stand.
        level = next((i for i in (0, 1) if order[i] != CRITICAL[i]), 2)
        rate = Fraction(2 * order[level] + 1)
        slower = [0] * (level + 1) + list(times(order[level + 1 :], 2))
        if not self.stop and tuple(slower) > UNIT:  # half of the decay keeps them bounded
            rate = slower[level] = rate / 2
        least, most = self.bounds(tuple(slower))
        start = _logs(arb(self.start) - 0.5)[level]
        if self.stop:
            length = _logs(arb(self.stop) - 0.5)[level] - start
            extent = (ball(rate) * length).expm1() / ball(rate) if rate else length
        elif rate < 0:
            extent = -1 / ball(rate)
        else:
            return arb(0), INFINITE
        integral = (ball(rate) * start).exp() * extent
        return (least * integral).lower(), (most * integral).upper()


def _logs(j: arb) -> list[arb]:
    return [log := j.log(), log_log := log.log(), log_log.log()]

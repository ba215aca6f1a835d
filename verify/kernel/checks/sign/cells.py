"""The numerical rule: halve an interval until an enclosure is positive on each cell."""

from collections import deque
from fractions import Fraction
from typing import Protocol

from flint import ctx

from verify.errors import NotShown


class NotPositive(NotShown):
    """The function is negative at the point, or too near to 0 there for the precision in force."""

    def __init__(self, point: Fraction) -> None:
        super().__init__("a function that must be positive is not shown to be")
        self.point = point


class Enclosed(Protocol):
    """A function that can bound itself from below, and announces that work with `spend`.

    False asks for a smaller cell. Where none would help, a method raises NotPositive or NotShown.
    """

    def is_positive_on_cell(self, centre: Fraction, radius: Fraction) -> bool:
        """Whether f(centre + x) > 0 is shown for |x| ≤ radius."""

    def is_positive_on_tail(self, start: Fraction, direction: int) -> bool:
        """Whether f(start + direction·x) > 0 is shown for x ≥ 0."""


def require_positive(f: Enclosed, start: Fraction | None, end: Fraction | None) -> None:
    """Show that f > 0 on a closed interval. An end that is None is infinite.

    The widest cells come first, so that a zero does not hide a negative value elsewhere.
    """
    cells = deque([(start, end)])
    while cells:
        low, high = cells.popleft()
        if low is not None and high is not None:
            middle = (low + high) / 2
            done = f.is_positive_on_cell(middle, abs(high - middle))
        elif low is not None:
            middle, done = low + abs(low) + 1, f.is_positive_on_tail(low, 1)
        elif high is not None:
            middle, done = high - abs(high) - 1, f.is_positive_on_tail(high, -1)
        else:
            middle, done = Fraction(0), False
        if not done:
            if max(abs(middle.numerator), middle.denominator).bit_length() > 4 * ctx.prec:
                raise NotPositive(middle)
            cells += [(low, middle), (middle, high)]

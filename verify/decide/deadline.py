"""A time budget that searches consult between steps."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import isfinite
from numbers import Real
from typing import TypeVar

from verify.errors import BadInput

T = TypeVar("T")


class OutOfTime(Exception):
    """A deadline has passed in the middle of a step."""


@dataclass(frozen=True)
class Deadline:
    """A moment on the monotonic clock."""

    moment: float

    @classmethod
    def after(cls, seconds: float) -> "Deadline":
        return cls(time.monotonic() + seconds)

    @property
    def remaining(self) -> float:
        return max(0.0, self.moment - time.monotonic())

    @property
    def expired(self) -> bool:
        return self.remaining == 0

    def __call__(self, _: object) -> None:
        """As a meter for `kernel.work.metered`, a deadline interrupts arithmetic."""
        if time.monotonic() > self.moment:
            raise OutOfTime

    def share(self, fraction: float) -> "Deadline":
        """An earlier deadline, after this fraction of the time that remains."""
        return Deadline.after(self.remaining * fraction)

    def during(self, items: Iterable[T]) -> Iterator[T]:
        """The items, for as long as there is time."""
        for item in items:
            if self.expired:
                return
            yield item


def seconds(budget: float) -> float:
    """A caller's time budget, once it is checked."""
    if not isinstance(budget, Real) or not isfinite(budget) or budget <= 0:
        raise BadInput(f"the budget must be a positive number of seconds, not {budget}")
    return budget

"""A time budget that searches consult between steps."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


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

    def share(self, fraction: float) -> "Deadline":
        """An earlier deadline, after this fraction of the time that remains."""
        return Deadline.after(self.remaining * fraction)

    def during(self, items: Iterable[T]) -> Iterator[T]:
        """The items, for as long as there is time."""
        for item in items:
            if self.expired:
                return
            yield item

"""A cache that leaves the count of a check's work the same whatever ran before it."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import TypeVar

from verify.kernel.work import METERS

T = TypeVar("T")


def remembered(function: Callable[..., T]) -> Callable[..., T]:
    """Keep the last few results, apart for each set of meters."""
    cached = lru_cache(maxsize=64)(lambda _, *arguments: function(*arguments))
    return wraps(function)(lambda *arguments: cached(METERS.get(), *arguments))

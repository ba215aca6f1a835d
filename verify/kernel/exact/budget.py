"""What stops the algebra: a search's clock, or a checker's count of the work.

Only the count decides whether a certificate is accepted, so that is the same on every machine.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, wraps
from math import inf
from typing import TypeVar

from verify.kernel.work import Work

T = TypeVar("T")
OUT_OF_TIME = "time ran out"

_limits: ContextVar[tuple[float, Work | None]] = ContextVar("limits", default=(inf, None))


class Outside(Exception):
    """The expression is not of a kind, or of a size, that this algebra handles."""


@contextmanager
def limited(deadline: float = inf, work: Work | None = None) -> Iterator[None]:
    """Give up when `time.monotonic()` passes the deadline, or the work or the stack runs out."""
    token = _limits.set((min(deadline, _limits.get()[0]), work))
    try:
        yield
    except RecursionError:
        raise Outside("it is nested too deeply") from None
    finally:
        _limits.reset(token)


def spend(units: float) -> None:
    deadline, work = _limits.get()
    if work is not None:
        work.spend(units)
    if time.monotonic() > deadline:
        raise Outside(OUT_OF_TIME)


def check_time() -> None:
    spend(0)


def product_cost(bits: int) -> float:
    """Of multiplying two numbers of that length, beyond the cost of two short ones."""
    return float((bits / 1024) ** 1.5)


def remembered(function: Callable[..., T]) -> Callable[..., T]:
    """Keep the last few results. Each check has its own, so no earlier call lowers its count."""
    cached = lru_cache(maxsize=64)(lambda _, *arguments: function(*arguments))
    return wraps(function)(lambda *arguments: cached(_limits.get()[1], *arguments))

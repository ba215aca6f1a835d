"""Arithmetic is announced before it is done, so that a caller can stop it by raising."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

# Units of about a microsecond; a text to read; or a formula to evaluate, on series of that length.
Work = float | str | tuple[Any, int]

METERS: ContextVar[tuple[Callable[[Work], None], ...]] = ContextVar("meters", default=())


@contextmanager
def metered(meter: Callable[[Work], None]) -> Iterator[None]:
    token = METERS.set((*METERS.get(), meter))
    try:
        yield
    finally:
        METERS.reset(token)


def spend(work: Work) -> None:
    for meter in METERS.get():
        meter(work)


def product_cost(bits: float) -> float:
    """What a product of two numbers of that length costs beyond one of two short numbers."""
    return float((bits / 1024) ** 1.5)

"""Arithmetic is announced before it is done, so that a caller can stop it by raising."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

METERS: ContextVar[tuple[Callable[[float], None], ...]] = ContextVar("meters", default=())


@contextmanager
def metered(meter: Callable[[float], None]) -> Iterator[None]:
    token = METERS.set((*METERS.get(), meter))
    try:
        yield
    finally:
        METERS.reset(token)


def spend(units: float) -> None:
    """A unit is about a microsecond, and the count is the same on every machine."""
    for meter in METERS.get():
        meter(units)


def product_cost(bits: float) -> float:
    """What a product of two numbers of that length costs beyond one of two short numbers."""
    return float((bits / 1024) ** 1.5)

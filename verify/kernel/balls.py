"""Balls and exact rationals.

A comparison of balls is true only when it is certain, so always test for the thing you want.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from threading import RLock

from flint import acb, arb, ctx, fmpq

from verify.errors import NotShown

LONGEST = arb((1, 100_000))  # 2^100,000: far beyond it, flint would abort in writing a rational
Point = tuple[Fraction, Fraction]  # a complex number: its real and imaginary parts

CONTEXT_LOCK = RLock()  # flint has one context for the whole process, so threads take turns


@contextmanager
def precision(bits: int | None = None, length: int | None = None) -> Iterator[None]:
    """Hold flint's context, with `bits` and series of `length` terms, and then put it back."""
    with CONTEXT_LOCK:
        before = ctx.prec, ctx.cap
        ctx.prec, ctx.cap = bits or ctx.prec, length or ctx.cap
        try:
            yield
        finally:
            ctx.prec, ctx.cap = before


def exact(value: Fraction | int) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def ball(value: Fraction | int | arb) -> arb:
    return value if isinstance(value, arb) else arb(exact(value))


def complex_ball(point: Point) -> acb:
    return acb(ball(point[0]), ball(point[1]))


def disc(radius: arb | int) -> acb:
    """A complex ball that holds every number of at most that modulus."""
    side = arb(0, arb(radius).abs_upper())
    return acb(side, side)


def whole_number(value: object) -> int | None:
    """The integer that a real ball is exactly, if it is one of a word's length."""
    if isinstance(value, arb) and value.is_integer() and abs(value) < 2**60:
        return int(value.unique_fmpz())
    return None


def midpoint(value: arb) -> Fraction:
    if value.mid() != 0 and not 1 / LONGEST < abs(value.mid()) < LONGEST:
        raise NotShown("a number is past the limit on its length")
    return fraction(value.mid().fmpq())


def sign(value: arb) -> int | None:
    """The sign of every number in the ball, or None if they have not all the same."""
    return 1 if value > 0 else -1 if value < 0 else 0 if value.is_zero() else None

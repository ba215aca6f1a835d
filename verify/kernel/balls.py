"""Balls and exact rationals: precision for a block, conversions, and short decimal text.

A comparison of balls is true only when it is certain, so always test for the thing you want.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction

from flint import acb, arb, ctx, fmpq

Point = tuple[Fraction, Fraction]  # a complex number: its real and imaginary parts


@contextmanager
def precision(bits: int, length: int | None = None) -> Iterator[None]:
    """Work with `bits`, and series of `length` terms, and then put flint's settings back."""
    before = ctx.prec, ctx.cap
    ctx.prec, ctx.cap = bits, length or ctx.cap
    try:
        yield
    finally:
        ctx.prec, ctx.cap = before


def exact(value: Fraction | int) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def ball(value: Fraction | int | arb) -> arb:
    """A ball that holds the value, at the precision in force."""
    return value if isinstance(value, arb) else arb(exact(value))


def complex_ball(point: Point) -> acb:
    return acb(ball(point[0]), ball(point[1]))


def midpoint(value: arb) -> Fraction:
    return fraction(value.mid().fmpq())


def sign(value: arb) -> int | None:
    """The sign of every number in the ball, or None if they have not all the same."""
    return 1 if value > 0 else -1 if value < 0 else 0 if value.is_zero() else None


def show(value: Fraction | int | arb, digits: int = 6) -> str:
    """A number for people: rounded, to no more digits than the ball determines."""
    with precision(4 * digits + 64):
        value = ball(value)
        if value.contains(0):
            return "0"
        digits = max(1, min(digits, value.rel_accuracy_bits() * 3 // 10 - 1))
        mantissa, _, exponent = value.mid().str(digits, radius=False).partition("e")
    if "." in mantissa:
        mantissa = mantissa.rstrip("0").rstrip(".")
    return f"{mantissa}e{exponent.lstrip('+')}" if exponent else mantissa


def show_complex(value: Point | acb, digits: int = 6) -> str:
    parts = value if isinstance(value, tuple) else (value.real, value.imag)
    real, imaginary = (show(part, digits) for part in parts)
    if imaginary == "0":
        return real
    negative, size = imaginary.startswith("-"), imaginary.lstrip("-")
    size = "i" if size == "1" else f"{size}i"
    if real == "0":
        return f"-{size}" if negative else size
    return f"{real} {'-' if negative else '+'} {size}"

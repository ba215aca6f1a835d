"""Exact numbers in, tight balls out."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

from flint import acb, arb

from verify.errors import BadInput
from verify.kernel.balls import ball, exact, precision

PREC = 128
GUARD = 32

Number = int | float | str | Fraction
Point: TypeAlias = Number | complex | tuple[Number, Number] | arb | acb


def rational(value: Number) -> Fraction:
    """The number as it was written: 0.1 is 1/10, and "1/3" is a third."""
    if isinstance(value, Fraction):
        return value
    try:
        return Fraction(value if isinstance(value, int) else str(value))
    except (ValueError, ZeroDivisionError):
        raise BadInput(f"{value!r} is not a finite number") from None


def positive(name: str, value: Number) -> Fraction:
    number = rational(value)
    if number <= 0:
        raise BadInput(f"the {name} must be positive, and is {written(number)}")
    return number


def noise_variance(sigma: Number) -> Fraction:
    return positive("noise's standard deviation", sigma) ** 2


def literal(value: object) -> str:
    """Python for a parameter. A number is quoted unless a bare literal gives it exactly."""
    if not isinstance(value, Fraction):
        return repr(value)
    text = written(value)
    bare = "/" not in text and abs(value) < 10**308 and rational(float(text)) == value
    return text if bare else repr(text)


def written(value: Fraction) -> str:
    """The exact value, as a decimal if it has one: 12, 0.25, 1e-300, 1/3."""
    places = value.denominator.bit_length()
    if 10**places % value.denominator:
        return str(exact(value))
    digits = str(exact(value * 10**places))
    zeros = len(digits) - len(digits.rstrip("0"))
    if value.denominator == 1 and zeros - places < 7:
        return str(exact(value))
    decimal = Decimal(digits.rstrip("0") + f"e{zeros - places}")
    return f"{decimal:g}".replace("e+", "e")


def real(value: Number | arb) -> arb:
    """A real ball around the value, at the working precision."""
    return ball(value if isinstance(value, arb) else rational(value))


def point(z: Point) -> acb:
    """A complex ball around z, at the working precision. The pair (x, t) stands for x + it."""
    if isinstance(z, acb):
        return z
    if isinstance(z, complex):
        z = z.real, z.imag
    return acb(*map(real, z)) if isinstance(z, tuple) else acb(real(z))


def tighten(compute: Callable[[], Sequence[Any]], prec: int, floor: int = 0) -> tuple[Any, ...]:
    """Raise the working precision until each radius is below 2^-prec · max(floor, |value|).

    The balls are right at any precision. After five tries they are returned as they are, since a
    value that is exactly zero has no relative accuracy to reach.
    """
    for attempt in range(5):
        with precision((prec + GUARD) << attempt):
            balls = tuple(compute())
            if all(b.rad() * 2**prec <= b.abs_lower().max(floor) for b in balls):
                break
    return balls

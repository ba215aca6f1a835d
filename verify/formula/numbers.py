"""A number as text: exactly, or rounded for people."""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction

from flint import acb, arb, fmpz

from verify.kernel.balls import Point, ball, exact, precision
from verify.kernel.expr.strict import decimal
from verify.kernel.expr.tree import MAX_DIGITS, Node, number

RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "0123456789+-")
ReadFloat = Callable[[str, int], Node]  # from how a float prints, and how many bits it has


def as_printed(text: str, bits: int) -> Node:
    return number(decimal(text))


def rational_text(value: Fraction | int) -> str:
    """The number exactly: as a decimal, if that is about as short as the fraction."""
    fraction = str(exact(value))
    if value.denominator == 1 and len(fraction) < 8:
        return fraction
    places = value.denominator.bit_length()
    scaled, remainder = divmod(value.numerator * fmpz(10) ** places, value.denominator)
    if remainder:
        return fraction
    digits = (padded := str(scaled)).rstrip("0")
    written = Decimal(f"{digits}e{len(padded) - len(digits) - places}")
    text = f"{written:f}" if -7 < written.adjusted() < 7 else f"{written:e}".replace("+", "")
    readable = len(text) + abs(written.adjusted()) <= MAX_DIGITS or len(digits) == 1
    return text if readable and len(text) <= len(fraction) + 1 else fraction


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

"""Short decimals, so that a witness can be read and typed."""

from fractions import Fraction
from math import ceil, floor, log10

from flint import arb

from verify.kernel.balls import midpoint
from verify.kernel.expr.tree import MAX_BITS


def approximate(value: arb) -> Fraction | None:
    """A ball's midpoint, or None if it is too large to write down. A minute one is 0."""
    if not value.is_finite() or abs(value.mid()) > arb(2) ** MAX_BITS:
        return None
    return Fraction(0) if abs(value.mid()) < arb(2) ** -MAX_BITS else midpoint(value)


def decade(x: Fraction) -> Fraction:
    """About the greatest power of ten that is at most |x|, for x ≠ 0."""
    return Fraction(10) ** floor(log10(abs(x.numerator)) - log10(x.denominator))


def to_multiple(x: Fraction, unit: Fraction) -> Fraction:
    return round(x / unit) * unit


def to_digits(x: Fraction, digits: int) -> Fraction:
    return to_multiple(x, decade(x) / 10 ** (digits - 1)) if x else x


def simplest(low: Fraction, high: Fraction) -> Fraction:
    """A short decimal in [low, high], for low < high, towards the end that is nearer to 0."""
    if low <= 0 <= high:
        return Fraction(0)
    if high < 0:
        return -simplest(-high, -low)
    unit = min(decade(high - low), decade(low))
    multiples = (ceil(low / (k * unit)) * k * unit for k in (10, 5, 1, Fraction(1, 10)))
    return next(x for x in multiples if x <= min(high, 3 * low))

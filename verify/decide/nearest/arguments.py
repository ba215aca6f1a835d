"""The interval of a distance, for a formula and for a table, checked in one place."""

from fractions import Fraction

from verify.errors import BadInput
from verify.formula.grammar import parse
from verify.formula.numbers import show
from verify.kernel.balls import midpoint
from verify.kernel.expr.real import enclose
from verify.kernel.expr.tree import Number as Rational

Number = str | int | float | Fraction

LARGEST = 1e100


def exact_interval(interval: tuple[Number, Number]) -> tuple[Fraction, Fraction]:
    start, end = map(exact_end, interval, ("from", "to"))
    if not start < end:
        raise BadInput(f"--from ({show(start)}) must be below --to ({show(end)})")
    return start, end


def exact_end(given: Number, name: str) -> Fraction:
    """A decimal as it is written; a constant such as pi, to 17 digits."""
    try:
        tree = parse(str(given))
    except BadInput as error:
        raise BadInput(f"--{name} must be a finite number: {error}") from None
    value = enclose(tree, 0, 128)
    if tree.varies or not abs(value) < LARGEST:
        raise BadInput(f"--{name} must be a number within ±{LARGEST:g}, not {str(given)[:40]}")
    return tree.value if isinstance(tree, Rational) else Fraction(repr(float(midpoint(value))))

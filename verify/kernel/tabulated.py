"""A table as the subject of a verdict: rows of exact numbers, each with its tolerances."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from verify.errors import BadInput
from verify.kernel.fields import Fields, misshapen, rational
from verify.kernel.noise import Normal
from verify.kernel.subject import KINDS

MAX_ROWS = 20_000


class Row(NamedTuple):
    """Somewhere within `y_tolerance` of `y`, the function is within `tolerance` of `value`."""

    y: Fraction
    value: Fraction
    y_tolerance: Fraction
    tolerance: Fraction


def read_rows(fields: Fields) -> tuple[Row, ...]:
    rows = fields.items("rows", MAX_ROWS, list)
    if any(len(row) != len(Row._fields) for row in rows):
        raise misshapen("rows", "lists of y, a value and two tolerances")
    return tuple(Row(*(rational(text, "rows") for text in row)) for row in rows)


def require_orderly(rows: tuple[Row, ...]) -> None:
    if not rows:
        raise BadInput("the table has no rows")
    if any(row.y >= after.y for row, after in pairwise(rows)):
        raise BadInput("the table's y values must increase")
    if any(min(row.y_tolerance, row.tolerance) < 0 for row in rows):
        raise BadInput("a tolerance cannot be negative")


@dataclass(frozen=True)
class Tabulated:
    """A density, log density or rule at increasing y."""

    kind: str
    rows: tuple[Row, ...]
    noise: Normal
    left_out: int = 0  # rows of the source that had no value
    skipped: tuple[int, ...] = ()  # lines of the source that were not rows

    def __post_init__(self) -> None:
        require_orderly(self.rows)

    @classmethod
    def read(cls, fields: Fields, noise: Normal) -> "Tabulated":
        return cls(fields.choice("of", *KINDS), read_rows(fields), noise)

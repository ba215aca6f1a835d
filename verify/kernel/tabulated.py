"""A table as the subject of a verdict: rows of exact numbers, each with its tolerances."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

from flint import arb

from verify.errors import BadInput
from verify.kernel.balls import show
from verify.kernel.certificate import Fields, rational, rational_text
from verify.kernel.premises import NOUNS
from verify.kernel.subject import KINDS, Subject
from verify.kernel.text import shorten

MAX_ROWS = 20_000


class Row(NamedTuple):
    """Somewhere within `y_tolerance` of `y`, the function is within `tolerance` of `value`."""

    y: Fraction
    value: Fraction
    y_tolerance: Fraction
    tolerance: Fraction


@dataclass(frozen=True)
class Tabulated:
    """A density, log density or rule at increasing y, for noise of standard deviation `sigma`."""

    kind: str
    rows: tuple[Row, ...]
    sigma: str = "1"
    left_out: int = 0  # rows of the source that had no value

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise BadInput(f"a table must be of one of {', '.join(KINDS)}")
        if not self.rows:
            raise BadInput("the table has no rows")
        if any(row.y >= after.y for row, after in pairwise(self.rows)):
            raise BadInput("the table's y values must increase")
        if any(min(row.y_tolerance, row.tolerance) < 0 for row in self.rows):
            raise BadInput("a tolerance cannot be negative")
        self.noise(64)

    def noise(self, bits: int) -> arb:
        """σ as a ball."""
        return Subject("rule", "y", self.sigma).noise(bits)

    def describe(self) -> str:
        first, last = show(self.rows[0].y), show(self.rows[-1].y)
        where = f"{len(self.rows):,} points from {first} to {last}" if self.rows[1:] else first
        return f"the {NOUNS[self.kind]} tabulated at {where}, with σ = {shorten(self.sigma)}"

    def tolerances(self) -> str:
        """A sentence that says how far each column may be off."""
        sizes = sorted(row.tolerance for row in self.rows)
        typical, largest = show(sizes[len(sizes) // 2], 2), show(sizes[-1], 2)
        spread = "" if typical == largest else f" in the median row and by {largest} at most"
        shift = max(row.y_tolerance for row in self.rows)
        y = f"each y by up to {show(shift, 2)}" if shift else "the y values count as exact"
        return f"A value may be off by {typical}{spread}, and {y}."

    def notes(self) -> tuple[str, ...]:
        rows = "1 row is" if self.left_out == 1 else f"{self.left_out:,} rows are"
        return (f"{rows} left out, for want of a usable value.",) if self.left_out else ()

    def to_json(self) -> dict[str, Any]:
        rows = [[rational_text(number) for number in row] for row in self.rows]
        return {"kind": "table", "of": self.kind, "sigma": self.sigma, "rows": rows}

    @classmethod
    def from_json(cls, document: Mapping[str, Any]) -> "Tabulated":
        kind, sigma = document.get("of"), document.get("sigma")
        if document.get("kind") != "table" or not isinstance(kind, str):
            raise BadInput('the certificate\'s subject must be of kind "table", with a text "of"')
        if not isinstance(sigma, str):
            raise BadInput('the certificate\'s subject needs a text "sigma"')
        rows = Fields(document).items("rows", MAX_ROWS)
        if not all(isinstance(row, list) and len(row) == len(Row._fields) for row in rows):
            raise BadInput("each of the certificate's rows must be y, a value and two tolerances")
        numbers = (Row(*(rational(text, "rows") for text in row)) for row in rows)
        return cls(kind, tuple(numbers), sigma)

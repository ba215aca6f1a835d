"""What a probe reports."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from flint import arb

from verify.kernel.balls import midpoint
from verify.priors.exact import written

ZERO = Fraction(0)
PREC = 167  # 50 digits

Vector = tuple[tuple[Fraction, Fraction], ...]  # complex entries, as (real, imaginary)


@dataclass(frozen=True)
class Finding:
    """A failure that is proved, or the admission that none was. A probe never shows success.

    When `shown`, `witness` holds exact numbers, and `enclosure` holds the `quantity` at them.
    """

    probe: str
    shown: bool
    statement: str
    witness: Mapping[str, Fraction] = field(default_factory=dict)
    quantity: str | None = None
    enclosure: arb | None = None
    vector: Vector = ()

    @property
    def outcome(self) -> str:
        return "failure shown" if self.shown else "not shown"

    def as_json(self, digits: int) -> dict[str, object]:
        """Numbers are text: exact in the witness, and "[midpoint +/- radius]" in the enclosure."""
        witness: dict[str, object] = {name: written(v) for name, v in self.witness.items()}
        if self.vector:
            witness["vector"] = [[written(a), written(b)] for a, b in self.vector]
        return {
            "probe": self.probe,
            "outcome": self.outcome,
            "statement": self.statement,
            "witness": witness or None,
            "quantity": self.quantity,
            "enclosure": None if self.enclosure is None else self.enclosure.str(digits),
        }


def rounded(value: arb, digits: int) -> Fraction:
    """A decimal of so many significant digits near the ball, to serve as a readable witness."""
    return Fraction(value.mid().str(digits, radius=False))


def to_grid(value: arb, spacing: Fraction) -> Fraction:
    """The multiple of `spacing` nearest the ball's midpoint."""
    return round(midpoint(value) / spacing) * spacing

"""What a verdict on counts is about. These are no kind of `Subject` or `Tabulated`, so that a
check for one noise is never handed a subject with another.

A prior gives a rule if each count has a finite, positive marginal, and the rule is the posterior
mean there. A point mass gives the constant rule, even at counts that it makes impossible.
"""

from dataclasses import dataclass
from functools import cached_property

from verify.errors import BadInput
from verify.kernel.balls import ball
from verify.kernel.expr import tree as t
from verify.kernel.expr.strict import formula
from verify.kernel.fields import Fields
from verify.kernel.noise import MAX_TRIALS, Binomial, CountNoise, Poisson
from verify.kernel.subject import KINDS
from verify.kernel.tabulated import Row, read_rows, require_orderly

MAX_COUNT = 10**15


@dataclass(frozen=True)
class CountSubject:
    """A density counts up to a positive factor. Its value at every count matters, and no other."""

    kind: str
    formula: str  # in strict text
    noise: CountNoise

    @cached_property
    def tree(self) -> t.Node:
        return formula(self.formula, "formula", "y")

    @cached_property
    def function(self) -> t.Node:
        """The rule, or the density itself and not its logarithm."""
        return t.call("exp", self.tree) if self.kind == "log-density" else self.tree

    @property
    def last(self) -> int:
        """The index of the last moment. A rule at y speaks of the moments y and y + 1."""
        return (self.noise.trials or MAX_COUNT) + (self.kind == "rule")


@dataclass(frozen=True)
class CountTable:
    """A density, log density or rule at some counts. A rule's counts must all be possible."""

    kind: str
    rows: tuple[Row, ...]
    noise: CountNoise
    left_out: int = 0  # rows of the source that had no value
    skipped: tuple[int, ...] = ()  # lines of the source that were not taken for data

    def __post_init__(self) -> None:
        require_orderly(self.rows)
        last = self.noise.trials or MAX_COUNT
        for row in self.rows:
            if row.y.denominator != 1 or row.y_tolerance or not 0 <= row.y <= last:
                y = f"{float(ball(row.y)):.16g}"
                raise BadInput(f"y = {y} in the table is not a count from 0 to {last:,}")


def read_counts(fields: Fields) -> CountSubject | CountTable:
    name = fields.choice("noise", Poisson.name, Binomial.name)
    if "sigma" in fields.document or (name == Poisson.name and "trials" in fields.document):
        raise BadInput(f"the certificate's subject has a field that {name} noise has not")
    noise = Poisson() if name == Poisson.name else Binomial(fields.integer("trials", 1, MAX_TRIALS))
    if (kind := fields.choice("kind", *KINDS, "table")) == "table":
        return CountTable(fields.choice("of", *KINDS), read_rows(fields), noise)
    return CountSubject(kind, fields.document.get("formula", ""), noise)

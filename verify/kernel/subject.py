"""What a verdict is about: a formula, what it stands for, and the noise."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from verify.kernel.expr.pieces import piece_near
from verify.kernel.expr.strict import formula
from verify.kernel.expr.tree import Node
from verify.kernel.noise import Normal, Transform

KINDS = ("density", "log-density", "rule")


@dataclass(frozen=True)
class Subject:
    """A density counts up to a positive factor, and values at isolated points do not count."""

    kind: str
    formula: str  # in strict text
    noise: Normal

    @cached_property
    def tree(self) -> Node:
        return formula(self.formula, "formula", "y")

    def near(self, x: Fraction) -> Transform:
        """M near a real point, without switches. A prior's M is its continuation."""
        return self.noise.transform(self.kind, piece_near(self.tree, x))

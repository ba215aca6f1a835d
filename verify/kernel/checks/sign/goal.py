"""What is left to prove: that a formula has a value, which is ≥ 0 or > 0, throughout a set."""

from dataclasses import dataclass, field
from typing import Generic, Protocol, TypeVar

from verify.kernel.expr import tree as t
from verify.kernel.fields import Fields

MAX_PARTS, MAX_BITS = 2_000, 16_384


class Place(Protocol):
    """A set of points, with the algebra that is valid on it."""

    def signs(self, f: t.Node) -> frozenset[int]:
        """The signs that f can take. This raises NotShown unless f plainly has a value."""

    def is_zero(self, f: t.Node) -> bool:
        """Whether exact algebra shows that f, which has a value, is 0 throughout."""


P = TypeVar("P", bound=Place)


@dataclass
class Goal(Generic[P]):
    f: t.Node
    place: P
    strict: bool
    proof: Fields
    variables: tuple[str, ...]  # that the proof's formulas may mention
    left: list["Goal[P]"] = field(default_factory=list)  # once the rule has been followed

    def then(self, f: t.Node, proof: Fields, place: P | None = None) -> "Goal[P]":
        """A goal that is as strict as this one."""
        return Goal(f, place or self.place, self.strict, proof, self.variables)

    def aside(self, f: t.Node, proof: Fields, place: P | None = None) -> "Goal[P]":
        """A goal that is as strict as its own proof says."""
        strict = proof.document.get("strict") is True
        return Goal(f, place or self.place, strict, proof, self.variables)

    def formula(self, name: str, fields: Fields | None = None) -> t.Node:
        return (fields or self.proof).formula(name, *self.variables)

    @property
    def parts(self) -> list[Fields]:
        return [Fields(part) for part in self.proof.items("parts", MAX_PARTS, dict)]

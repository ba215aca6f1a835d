"""What a verdict or a certificate is about: a formula, what it stands for, and the noise."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import TypeVar

from flint import arb

from verify.errors import BadInput
from verify.kernel.enclosure import enclose
from verify.kernel.grammar import parse
from verify.kernel.polynomial import constant_square
from verify.kernel.tree import Node

T = TypeVar("T")
KINDS = ("density", "log-density", "rule")

_parse = lru_cache(maxsize=8)(parse)  # a search and the recheck of its find read the text once


@dataclass(frozen=True)
class Subject:
    """A marginal density, its logarithm or a rule, for noise of standard deviation `sigma`.

    Both texts are read at once, so bad input is refused here. `sigma` is any positive constant,
    such as "2", "1/3" or "sqrt(2)".
    """

    kind: str
    formula: str
    sigma: str = "1"

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise BadInput(f"the subject's kind must be one of {', '.join(KINDS)}")
        if self.sigma_tree.varies or not self.noise(256) > 0:
            raise BadInput(f"sigma must be a positive number, not {self.sigma[:40]}")
        _ = self.tree

    @cached_property
    def tree(self) -> Node:
        return _parse(self.formula)

    @cached_property
    def sigma_tree(self) -> Node:
        try:
            return _parse(self.sigma)
        except BadInput as error:
            raise BadInput(f"sigma must be a positive number: {error}") from None

    @cached_property
    def variance(self) -> Fraction | None:
        """σ², if it is plainly rational, as it is for "0.5" and for "sqrt(2)"."""
        return constant_square(self.sigma_tree)

    def noise(self, bits: int) -> arb:
        """σ as a ball."""
        return enclose(self.sigma_tree, 0, bits)

    def to_json(self) -> dict[str, str]:
        return {"kind": self.kind, "formula": self.formula, "sigma": self.sigma}

    @classmethod
    def from_json(cls, document: Mapping[str, object]) -> "Subject":
        texts = []
        for name in ("kind", "formula", "sigma"):
            text = document.get(name)
            if not isinstance(text, str):
                raise BadInput(f'the certificate\'s subject needs a text "{name}"')
            texts.append(text)
        return cls(*texts)


def the_only(density: T | None, log_density: T | None, rule: T | None) -> tuple[str, T]:
    """The one that is given, and its kind."""
    given = zip(KINDS, (density, log_density, rule), strict=True)
    found = [(kind, value) for kind, value in given if value is not None]
    if len(found) != 1:
        raise BadInput("give exactly one of a density, a log density and a rule")
    return found[0]

"""The noise, as a value: y ~ N(μ, σ²).

Under a prior F, proper or not, whose marginal m is finite,

    M(y) = m(y)·exp(y²/2σ²) = const · ∫ exp(yμ/σ²) exp(−μ²/2σ²) dF(μ)

is entire and positive on the real line, and the rule is δ = σ²M′/M.
"""

from dataclasses import dataclass
from typing import NamedTuple

from flint import arb

from verify.errors import BadInput, NotShown
from verify.kernel.expr import tree as t
from verify.kernel.expr.real import enclose
from verify.kernel.expr.strict import read


class Transform(NamedTuple):
    """M = factor · exp(exponent + ∫rule/σ²), so that a huge exponential need never be formed."""

    factor: t.Node
    exponent: t.Node
    rule: t.Node


@dataclass(frozen=True)
class Normal:
    sigma: str = "1"  # any positive constant, in strict text

    def __post_init__(self) -> None:
        if not self.sd(256) > 0:
            raise BadInput(f"sigma must be a positive number, not {self.sigma[:40]}")

    @property
    def tree(self) -> t.Node:
        return read(self.sigma)

    def sd(self, bits: int | None = None) -> arb:
        return enclose(self.tree, bits=bits)

    def variance(self) -> arb:
        if not (variance := self.sd() ** 2) > 0:
            raise NotShown("σ is not shown to be positive at this precision")
        return variance

    def transform(self, kind: str, piece: t.Node) -> Transform:
        """The M of a rule, a density or a log density."""
        if kind == "rule":
            return Transform(t.ONE, t.ZERO, piece)
        if kind == "log-density":
            return Transform(t.ONE, piece, t.Y)
        exponents, factors = [], []
        for factor in piece.factors if isinstance(piece, t.Product) else (piece,):
            match factor:
                case t.Call("exp", (exponent,)):
                    exponents.append(exponent)
                case t.Power(t.Call("exp", (exponent,)), times):
                    exponents.append(t.multiply(times, exponent))
                case _:
                    factors.append(factor)
        return Transform(t.multiply(*factors), t.add(*exponents), t.Y)

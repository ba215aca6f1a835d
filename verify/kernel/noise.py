"""The noise, as a value: y given μ is N(μ, σ²), Poisson(μ) or Binomial(n, μ).

Under a prior F, proper or not, whose marginal m is finite, normal noise makes

    M(y) = m(y)·exp(y²/2σ²) = const · ∫ exp(yμ/σ²) exp(−μ²/2σ²) dF(μ)

entire and positive on the real line, and the rule is δ = σ²M′/M. For counts, m is a carrier times
a sequence of moments: M(y) = ∫ μ^y e^(−μ) dF, or M(y) = ∫ μ^y (1 − μ)^(n − y) dF.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar, NamedTuple

from flint import arb

from verify.errors import BadInput, NotShown
from verify.kernel.expr import tree as t
from verify.kernel.expr.real import enclose
from verify.kernel.expr.strict import filled, read

MAX_TRIALS = 1000


class Transform(NamedTuple):
    """M = factor · exp(exponent + ∫rule/σ²), so that a huge exponential need never be formed."""

    factor: t.Node
    exponent: t.Node
    rule: t.Node


@dataclass(frozen=True)
class Normal:
    sigma: str = "1"  # any positive constant, in strict text
    name: ClassVar = "normal"
    means: ClassVar = None, None  # the least and the greatest μ, if there is one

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

    def likelihood(self, y: t.Node, mu: t.Node) -> t.Node:
        return filled("exp(-((y - mu)/s)^2/2)/(s*sqrt(2*pi))", y=y, mu=mu, s=self.tree)

    def transform(self, kind: str, piece: t.Node) -> Transform:
        """The M of a rule, a density or a log density."""
        if kind == "rule":
            return Transform(t.ONE, t.ZERO, piece)
        if kind == "log-density":
            return Transform(t.ONE, piece, t.Y)
        exponents, factors = [], []
        for factor in t.factors_of(piece):
            match factor:
                case t.Call("exp", (exponent,)):
                    exponents.append(exponent)
                case t.Power(t.Call("exp", (exponent,)), times):
                    exponents.append(t.multiply(times, exponent))
                case _:
                    factors.append(factor)
        return Transform(t.multiply(*factors), t.add(*exponents), t.Y)


class _Counts(ABC):
    """The likelihood is carrier(y)·kernel(y, μ), and the kernel is kernel(0, μ)·odds(μ)^y."""

    @abstractmethod
    def carrier(self, y: t.Node) -> t.Node: ...

    @abstractmethod
    def kernel(self, y: t.Node, mu: t.Node) -> t.Node: ...

    def likelihood(self, y: t.Node, mu: t.Node) -> t.Node:
        return t.multiply(self.carrier(y), self.kernel(y, mu))


@dataclass(frozen=True)
class Poisson(_Counts):
    name: ClassVar = "poisson"
    means: ClassVar = t.ZERO, None
    trials: ClassVar = None  # no count is the largest
    bend: ClassVar = 0  # the odds are x = μ/(1 − bend·μ), so that μ = x/(1 + bend·x)

    def carrier(self, y: t.Node) -> t.Node:
        return filled("1/gamma(y + 1)", y=y)

    def step(self, y: int) -> Fraction:
        """carrier(y + 1)/carrier(y)."""
        return Fraction(1, y + 1)

    def kernel(self, y: t.Node, mu: t.Node) -> t.Node:
        return filled("mu^(y)*exp(-mu)", y=y, mu=mu)

    def kernel_at(self, y: int, mu: arb) -> arb:
        return mu**y * (-mu).exp()


@dataclass(frozen=True)
class Binomial(_Counts):
    trials: int
    name: ClassVar = "binomial"
    means: ClassVar = t.ZERO, t.ONE
    bend: ClassVar = 1

    def __post_init__(self) -> None:
        if type(self.trials) is not int or not 1 <= self.trials <= MAX_TRIALS:
            raise BadInput(f"the number of trials must be a whole number from 1 to {MAX_TRIALS:,}")

    def carrier(self, y: t.Node) -> t.Node:
        n = t.number(self.trials)
        return filled("gamma(n + 1)/(gamma(y + 1)*gamma(n - y + 1))", y=y, n=n)

    def step(self, y: int) -> Fraction:
        return Fraction(self.trials - y, y + 1)

    def kernel(self, y: t.Node, mu: t.Node) -> t.Node:
        return filled("mu^(y)*(1 - mu)^(n - y)", y=y, mu=mu, n=t.number(self.trials))

    def kernel_at(self, y: int, mu: arb) -> arb:
        return mu**y * (1 - mu) ** (self.trials - y)


CountNoise = Poisson | Binomial
Noise = Normal | CountNoise
NOISES = Normal.name, Poisson.name, Binomial.name

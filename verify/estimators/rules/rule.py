"""What every fitted rule offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from fractions import Fraction
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.polynomial.legendre import leggauss
from scipy.special import logsumexp

from verify.estimators.sample import Array, Sample
from verify.formula.reading import read_subject
from verify.kernel.expr import tree as t
from verify.kernel.subject import Subject


class Posterior(NamedTuple):
    """The log marginal density at each y, and the posterior mean and variance that it implies."""

    log_marginal: Array
    mean: Array
    variance: Array


class Rule(ABC):
    """A fitted marginal, and the rule that Tweedie's formula makes of it."""

    continuous: ClassVar[bool] = True  # Stein's lemma needs this

    @property
    def integrable(self) -> bool:
        """Whether m has a finite mass. If not, it is no density, and gives no likelihood."""
        return True

    @abstractmethod
    def posterior(self, y: Array, se: Array) -> Posterior:
        """The posterior at finite, increasing y, observed with noise `se`."""

    @abstractmethod
    def parameters(self) -> dict[str, object]:
        """What was fitted, as JSON."""


class PriorRule(Rule):
    """The Bayes rule of a fitted prior, which therefore applies at any noise."""

    @abstractmethod
    def moments(self) -> tuple[float, float]:
        """The prior's mean and variance."""


class NormalRule(Rule):
    """A rule for normal noise, about which `is_bayes` can be asked."""

    kind: ClassVar[str]  # what `formula` stands for
    sigma: float

    @abstractmethod
    def formula(self) -> t.Node:
        """The fit, with its coefficients taken as exact."""

    def subject(self) -> Subject:
        return read_subject(self.kind, self.formula(), exactly(self.sigma))

    def turning_points(self) -> Array:
        """Places where the variance may be least, beyond what the data and a grid would find."""
        return np.empty(0)


def tweedie(y: Array, sigma: float, log_m: Array, slope: Array, bend: Array) -> Posterior:
    """Tweedie's formula, from log m and its two derivatives in y/σ."""
    return Posterior(log_m, y + sigma * slope, sigma**2 * (1 + bend))


def log_mass(log_density: Callable[[Array], Array], sample: Sample, whole_line: bool) -> float:
    """The log of a density's integral, over the whole line or else over the data's range."""
    quantiles = sample.y[np.linspace(0, sample.n - 1, 512).astype(int)]
    edges = np.union1d(np.linspace(sample.low, sample.high, 2048), quantiles)
    if whole_line:
        span = sample.high - sample.low
        beyond = np.geomspace(1e-4 * min(span, sample.sigma), 1e6 * max(span, sample.sigma), 512)
        edges = np.concatenate([sample.low - beyond[::-1], edges, sample.high + beyond])
    nodes, weights = leggauss(6)
    half = np.diff(edges)[:, None] / 2
    return float(logsumexp(log_density(edges[:-1, None] + half * (1 + nodes)), b=half * weights))


def exactly(value: float) -> t.Number:
    """The shortest decimal that reads back as this float. A certificate takes it as exact."""
    return t.number(Fraction(repr(float(value))))


def offset(centre: float, scale: float = 1) -> t.Node:
    """(y − centre)/scale."""
    return t.divide(t.subtract(t.Y, exactly(centre)), exactly(scale))


def spliced(knots: Array, pieces: list[t.Node]) -> t.Node:
    """The pieces from left to right, with a knot between each two."""
    conditions = tuple(t.Comparison(t.Y, "<", exactly(knot)) for knot in knots)
    return t.Piecewise(conditions, tuple(pieces)) if conditions else pieces[0]

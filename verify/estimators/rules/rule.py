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

    @property
    def sd(self) -> Array:
        """The root of the variance, or NaN where that is negative."""
        return np.sqrt(np.where(self.variance < 0, np.nan, self.variance))


class Rule(ABC):
    """A fitted marginal, and the rule that Tweedie's formula makes of it."""

    continuous: ClassVar[bool] = True  # Stein's lemma needs this

    @abstractmethod
    def posterior(self, y: Array, se: Array) -> Posterior:
        """The posterior at finite, increasing y, observed with noise `se`."""

    @abstractmethod
    def parameters(self) -> dict[str, object]:
        """What was fitted, as JSON."""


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


def log_normaliser(log_density: Callable[[Array], Array], sample: Sample) -> float:
    """What to take from a log density that is fitted on the data's range only.

    It need not be integrable on the line. Mass 1 on the range would flatter its likelihood, so it
    gets (n − 1)/(n + 1), the mass that a sample's range is expected to hold.
    """
    quantiles = sample.y[np.linspace(0, sample.n - 1, 512).astype(int)]
    edges = np.union1d(np.linspace(sample.low, sample.high, 2048), quantiles)
    nodes, weights = leggauss(6)
    half = np.diff(edges)[:, None] / 2
    log_mass = logsumexp(log_density(edges[:-1, None] + half * (1 + nodes)), b=half * weights)
    return float(log_mass - np.log((sample.n - 1) / (sample.n + 1)))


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

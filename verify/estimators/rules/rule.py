"""What every fitted rule offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.polynomial.legendre import leggauss
from scipy.special import logsumexp

from verify.estimators.sample import Array, Sample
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

    @abstractmethod
    def subject(self) -> Subject:
        """The fit as a formula, with its coefficients taken as exact."""

    def turning_points(self) -> Array:
        """Places where the variance may be least, beyond what the data and a grid would find."""
        return np.empty(0)


def tweedie(y: Array, sigma: float, log_m: Array, slope: Array, bend: Array) -> Posterior:
    """Tweedie's formula, from log m and its two derivatives in y/σ."""
    return Posterior(log_m, y + sigma * slope, sigma**2 * (1 + bend))


def log_integral(log_density: Callable[[Array], Array], sample: Sample) -> float:
    """log ∫exp(log_density) over the data's range, on cells that are finer where the data are."""
    quantiles = sample.y[np.linspace(0, sample.n - 1, 512).astype(int)]
    edges = np.union1d(np.linspace(sample.low, sample.high, 2048), quantiles)
    nodes, weights = leggauss(6)
    half = np.diff(edges)[:, None] / 2
    return float(logsumexp(log_density(edges[:-1, None] + half * (1 + nodes)), b=half * weights))


def exact(value: float) -> str:
    """The shortest decimal that reads back as this float. A certificate takes it as exact."""
    return repr(float(value) + 0.0).removesuffix(".0")


def offset(centre: float) -> str:
    """The formula for y − centre."""
    return f"(y {'-' if centre > 0 else '+'} {exact(abs(centre))})" if centre else "y"


def total(terms: list[str]) -> str:
    """The formula for a sum."""
    return " + ".join(terms).replace("+ -", "- ") or "0"

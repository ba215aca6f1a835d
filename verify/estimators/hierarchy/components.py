"""Conjugate priors, many at a time: normals under normal noise, and gammas for Poisson counts."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import betaln, gammainc, ndtr

from verify.estimators.sample import Array


@dataclass(frozen=True, eq=False)
class Components(ABC):
    """Distributions of one family, each known by its mean and variance.

    The observations `y` and their noise `se` are columns, so a result has a row for each.
    """

    mean: Array
    variance: Array

    @abstractmethod
    def log_marginal(self, y: Array, se: Array) -> Array:
        """The log density of y, if the effect is drawn from each component."""

    @abstractmethod
    def given(self, y: Array, se: Array) -> Self:
        """Each component's posterior."""

    @abstractmethod
    def cdf(self, x: Array) -> Array: ...

    def moments(self, shares: Array) -> tuple[Array, Array]:
        """The mean and variance of the mixture with these shares."""
        mean = (shares * self.mean).sum(axis=-1, keepdims=True)
        return mean[..., 0], (shares * (self.variance + (self.mean - mean) ** 2)).sum(axis=-1)

    def quantile(self, shares: Array, p: float) -> Array:
        """The mixture's quantile to a thousandth of its sd, by bisection in Cantelli's bounds."""
        mean, variance = self.moments(shares)
        odds = math.sqrt(p / (1 - p))
        low, width = mean - np.sqrt(variance) / odds, np.sqrt(variance) * (odds + 1 / odds)
        for _ in range(9 + math.ceil(math.log2(odds + 1 / odds))):
            width /= 2
            low += width * (np.einsum("ik,ik->i", shares, self.cdf((low + width)[:, None])) < p)
        return low + width / 2


class Normals(Components):
    def log_marginal(self, y: Array, se: Array) -> Array:
        total = self.variance + se**2
        return -((y - self.mean) ** 2 / total + np.log(math.tau * total)) / 2

    def given(self, y: Array, se: Array) -> Self:
        trust = self.variance / (self.variance + se**2)
        return type(self)(self.mean + trust * (y - self.mean), trust * se**2)

    def cdf(self, x: Array) -> Array:
        return np.asarray(ndtr((x - self.mean) / np.sqrt(self.variance)))


class Gammas(Components):
    @property
    def rate(self) -> Array:
        return self.mean / self.variance

    @property
    def shape(self) -> Array:
        return self.mean * self.rate

    def log_marginal(self, y: Array, se: Array) -> Array:
        ways = -np.log(y + self.shape) - betaln(self.shape, y + 1)
        return np.asarray(ways - self.shape * np.log1p(1 / self.rate) - y * np.log1p(self.rate))

    def given(self, y: Array, se: Array) -> Self:
        mean = (self.shape + y) / (self.rate + 1)
        return type(self)(mean, mean / (self.rate + 1))

    def cdf(self, x: Array) -> Array:
        return np.asarray(gammainc(self.shape, self.rate * np.maximum(x, 0)))

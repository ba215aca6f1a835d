"""Each observation's likelihood, as a bump of height 1 in the parameter θ."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np
from scipy.special import xlog1py

from verify.estimators.blocks import blocks
from verify.estimators.sample import Array, Indices


@dataclass(frozen=True, eq=False)
class Bumps(ABC):
    """Bumps K(θ) that peak at `centre`, are about `scale` wide, and occur `mass` times each."""

    centre: Array
    scale: Array
    mass: Array
    reach: ClassVar[float]  # in scales: beyond it a bump is below e⁻⁵⁰

    @abstractmethod
    def log_at(self, theta: Array) -> Array:
        """log K, with a row for each θ and a column for each bump."""

    def at(self, theta: Array) -> Array:
        # The floor keeps clear of subnormal numbers, on which arithmetic is slow. Most of the
        # solver's time is spent here, so the work is done in place.
        logs = self.log_at(theta)
        return np.exp(np.maximum(logs, -200, out=logs), out=logs)

    @property
    def support(self) -> tuple[Array, Array]:
        return self.centre - self.reach * self.scale, self.centre + self.reach * self.scale

    def take(self, rows: Indices) -> Self:
        return replace(self, centre=self.centre[rows], scale=self.scale[rows], mass=self.mass[rows])

    def total(self, heights: Array, theta: Array) -> Array:
        """Σ height·K(θ) at each θ."""
        order = np.argsort(theta)
        sums = np.empty(len(theta))
        for run, rows in blocks(theta[order], *self.support):
            sums[order[run]] = self.take(rows).at(theta[order[run]]) @ heights[rows]
        return sums

    def mixed(self, atoms: Array, weights: Array) -> Array:
        """Σ weight·K(atom) for each bump, over increasing atoms."""
        sums = np.zeros(len(self.centre))
        for run, rows in blocks(atoms, *self.support):
            sums[rows] += weights[run] @ self.take(rows).at(atoms[run])
        return sums


class NormalBumps(Bumps):
    """Normal noise: θ is the mean."""

    reach = 10.0

    def log_at(self, theta: Array) -> Array:
        logs = theta[:, None] - self.centre
        logs *= logs
        logs *= -0.5 / self.scale**2
        return logs


class PoissonBumps(Bumps):
    """Poisson noise: θ = 2√λ, on which scale every count's bump is about 1 wide."""

    reach = 15.0  # log K ≤ −(θ − centre)²/4

    @classmethod
    def of(cls, counts: Array, frequency: Array) -> Self:
        return cls(2 * np.sqrt(counts), np.ones(len(counts)), frequency)

    def log_at(self, theta: Array) -> Array:
        count = np.rint(self.centre**2 / 4)
        excess = theta[:, None] ** 2 / 4 - count
        return xlog1py(count, excess / np.maximum(count, 1)) - excess

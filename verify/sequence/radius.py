"""Quantiles of a posterior's squared norm, from its cumulants.

Given α, ‖θ − centre‖² is a sum of scaled noncentral χ² variables. It is replaced by the shifted
gamma law with the same first three cumulants (Pearson's approximation), which is exact for a
central χ² and in the normal limit, and whose 95% radius is within 1% between them.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammainc, gammaincinv, gammaln, ndtri

from verify.sequence.truth import Array

MAX_STEPS = 200
TINY = 1e-200


@dataclass(frozen=True, eq=False)
class SquaredNorm:
    """An array of laws, each given by its first three cumulants."""

    mean: Array
    variance: Array
    third: Array

    @property
    def shape(self) -> Array:
        """The shape of the gamma law, whose skewness is 2/√shape."""
        return 4 * self.variance * (self.variance / self.third) ** 2

    def quantile(self, level: float) -> Array:
        shape = self.shape
        return self.mean + (gammaincinv(shape, level) - shape) * np.sqrt(self.variance / shape)

    def mixture_quantile(self, weights: Array, level: float) -> Array:
        """The quantile of each row's mixture. Weights below 10⁻⁸ are taken as zero."""
        rows, columns = np.nonzero(weights > 1e-8)
        mass, shape = weights[rows, columns], self.shape[rows, columns]
        mean, variance = self.mean[rows, columns], self.variance[rows, columns]
        rate, log_gamma = np.sqrt(shape / variance), gammaln(shape)
        # Cantelli's inequality brackets a quantile by the mean and the variance of the mixture.
        centre = np.bincount(rows, mass * mean) / np.bincount(rows, mass)
        spread = np.sqrt(np.bincount(rows, mass * (variance + (mean - centre[rows]) ** 2)))
        lower = np.maximum(centre - spread * np.sqrt((1 - level) / level), 1e-9 * centre)
        upper = centre + spread * np.sqrt(level / (1 - level))
        # Newton's method starts from a normal law's quantile, and bisects if it leaves the bracket.
        point = np.clip(centre + ndtri(level) * spread, lower, upper)
        active = np.ones(len(weights), dtype=bool)
        for _ in range(MAX_STEPS):
            k = np.flatnonzero(active[rows])
            x = np.maximum(shape[k] + (point[rows[k]] - mean[k]) * rate[k], TINY)
            density = rate[k] * np.exp((shape[k] - 1) * np.log(x) - x - log_gamma[k])
            below, slope = (
                np.bincount(rows[k], mass[k] * part, len(weights))
                for part in (gammainc(shape[k], x), density)
            )
            excess = below - level
            active &= np.abs(excess) > 1e-5
            if not active.any():
                break
            lower, upper = np.where(excess < 0, (point, upper), (lower, point))
            step = point - excess / np.maximum(slope, TINY)
            step = np.where((lower < step) & (step < upper), step, np.sqrt(lower * upper))
            point = np.where(active, step, point)
        return point

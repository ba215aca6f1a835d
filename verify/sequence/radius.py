"""Quantiles of a posterior's squared norm, from its cumulants.

Given α, ‖θ − centre‖² is a sum of scaled noncentral χ² variables. It is replaced by the shifted
gamma law with the same first three cumulants (Pearson's approximation), which is exact for a
central χ² and in the normal limit, and whose 95% radius is within 1% between them.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize.elementwise import find_root
from scipy.special import gammainc, gammaincinv

from verify.sequence.truth import Array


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
        rate = np.sqrt(shape / variance)

        def excess(logarithm: Array, active: np.ndarray) -> Array:
            points = np.zeros(len(weights))
            points[active] = np.exp(logarithm)
            used = np.flatnonzero(points[rows])
            argument = shape[used] + (points[rows[used]] - mean[used]) * rate[used]
            below = mass[used] * gammainc(shape[used], np.maximum(argument, 0))
            return np.bincount(rows[used], below, len(weights))[active] - level

        # Cantelli's inequality brackets a quantile by the mean and the variance of the mixture.
        centre = np.bincount(rows, mass * mean) / np.bincount(rows, mass)
        spread = np.sqrt(np.bincount(rows, mass * (variance + (mean - centre[rows]) ** 2)))
        lower = np.maximum(centre - spread * np.sqrt((1 - level) / level), 1e-9 * centre)
        upper = centre + spread * np.sqrt(level / (1 - level))
        root = find_root(
            excess,
            (np.log(lower), np.log(upper)),
            args=(np.arange(len(weights)),),
            tolerances={"fatol": 1e-5},
        )
        return np.exp(root.x)

"""The plug-in and the hierarchical posterior, and how their credible balls fare.

Given α, θ_j has the posterior N(s Y_j, s/n), where the shrinkage is s = n/(n + j^(1+2α)).
"""

from dataclasses import dataclass

import numpy as np

from verify.sequence.likelihood import Hyperposterior
from verify.sequence.model import Data, Model
from verify.sequence.radius import SquaredNorm
from verify.sequence.truth import Array

LEVEL = 0.95


@dataclass(frozen=True, eq=False)
class Balls:
    """One credible ball for each repetition, centred on the posterior mean."""

    alpha: Array  # the α plugged in, or the hyperposterior's mean
    error: Array  # the distance from the centre to the truth
    radius: Array  # holds 95% of the posterior, before any inflation

    def cover(self, inflation: float = 1.0) -> np.ndarray:
        """Whether each ball holds the truth, once its radius is multiplied by `inflation`."""
        return self.error <= inflation * self.radius


def plug_in(data: Data, alpha: Array | float) -> Balls:
    """The balls of the posterior at a given α: one for all repetitions, or one for each."""
    model = data.model
    alpha = np.broadcast_to(alpha, len(data.along))
    alphas, which = np.unique(alpha, return_inverse=True)
    ratio = model.n * model.prior_variance(alphas)
    shrinkage, remainder = ratio / (1 + ratio), 1 / (1 + ratio)
    error = data.squared_error(shrinkage[which], remainder[which])
    norm = SquaredNorm(*_central_cumulants(model, alphas, shrinkage))
    return Balls(alpha, np.sqrt(error), np.sqrt(norm.quantile(LEVEL)[which] / model.n))


def empirical(fit: Hyperposterior) -> Balls:
    """Empirical Bayes: plug in the maximiser of the marginal likelihood."""
    return plug_in(fit.data, fit.maximiser)


def hierarchical(fit: Hyperposterior) -> Balls:
    """Hierarchical Bayes: mix the posteriors at each α by the hyperposterior."""
    data, model = fit.data, fit.data.model
    held = fit.weights.max(axis=0) > 1e-12
    alphas, weights = fit.alphas[held], fit.weights[:, held]
    ratio = model.n * model.prior_variance(alphas)
    shrinkage, remainder = ratio / (1 + ratio), 1 / (1 + ratio)
    error = data.squared_error(weights @ shrinkage, weights @ remainder)

    # Given α the posterior is off the common centre by (s_α − s̄) Y. Both shrinkages are measured
    # from a typical one, so that expanding the square cancels no large terms.
    typical = ratio[weights.sum(axis=0).argmax()]
    own = (ratio - typical) * remainder / (1 + typical)
    common = weights @ own
    once, twice = data.squares * common, data.squares * common**2

    def offset(scale: Array) -> Array:
        """n Σ scale · (s_α − s̄)² Y², for each repetition and each α."""
        square = data.squares @ (scale * own**2).T - 2 * once @ (scale * own).T + twice @ scale.T
        return np.maximum(square, 0)

    mean, variance, third = _central_cumulants(model, alphas, shrinkage)
    norm = SquaredNorm(
        mean + offset(np.ones_like(shrinkage)),
        variance + 4 * offset(shrinkage),
        third + 24 * offset(shrinkage**2),
    )
    radius = np.sqrt(norm.mixture_quantile(weights, LEVEL) / model.n)
    return Balls(weights @ alphas, np.sqrt(error), radius)


def _central_cumulants(model: Model, alphas: Array, shrinkage: Array) -> tuple[Array, Array, Array]:
    """The first three cumulants of n‖θ − posterior mean‖² = Σ s_j χ²₁, at each α."""
    mean = shrinkage @ model.sizes + model.n * model.variance_beyond(alphas)
    squares = shrinkage**2
    return mean, 2 * squares @ model.sizes, 8 * (squares * shrinkage) @ model.sizes

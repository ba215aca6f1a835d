"""One data set seen closely: the truth as a function, with each method's estimate and band."""

from dataclasses import dataclass

import numpy as np

from verify.sequence.likelihood import Hyperposterior, hyperposterior
from verify.sequence.model import Model
from verify.sequence.truth import Array

TERMS = 1023  # one less than a power of two, so that they fill whole blocks


@dataclass(frozen=True, eq=False)
class Curves:
    """Functions Σ θ_j √2 sin(πjt) of the first TERMS coordinates, at points t of [0, 1]."""

    points: Array
    truth: Array
    mean: dict[str, Array]  # of the posterior, by method
    deviation: dict[str, Array]  # its standard deviation at each point
    fit: Hyperposterior  # from all the coordinates of the same data set


def curves(model: Model, rng: np.random.Generator) -> Curves:
    """Draw one data set, its first coordinates one by one, and fit it by both methods."""
    j, theta = np.arange(1, TERMS + 1), model.truth.head[:TERMS]
    noise = rng.standard_normal(TERMS)
    fit = hyperposterior(model.observe_with(noise, rng))

    points = np.linspace(0, 1, 2 * TERMS)
    basis = np.sqrt(2) * np.sin(np.pi * np.outer(j, points))
    shrinkage = model.n / (model.n + j ** (1 + 2 * fit.alphas[:, None]))
    means = (shrinkage * (theta + noise / np.sqrt(model.n))) @ basis
    variances = shrinkage @ basis**2 / model.n
    weights = {"empirical": 1.0 * (fit.alphas == fit.maximiser), "hierarchical": fit.weights[0]}
    mean = {method: mass @ means for method, mass in weights.items()}
    deviation = {
        method: np.sqrt(mass @ (variances + (means - mean[method]) ** 2))
        for method, mass in weights.items()
    }
    return Curves(points, theta @ basis, mean, deviation, fit)

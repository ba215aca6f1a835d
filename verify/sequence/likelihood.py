"""The marginal likelihood of a prior's α, or of its size k; the maximiser; the hyperposterior."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import softmax

from verify.sequence.model import Data
from verify.sequence.truth import Array

LogDensity = Callable[[Array], Array]

FIRST_GRID = 120  # points
NEGLIGIBLE = 12.0  # a log density this far below its peak needs no finer grid
BEND, RISE = 1 / 32, 1.0  # the most that a log density may bend, or rise, in one step of the grid


def log_likelihood(data: Data, alphas: Array) -> Array:
    """ℓ_n(α) less its value at the least α of the range: a row per repetition, a column per α.

    ℓ_n(α) = −½ Σ [log(1 + t_j) − n Y_j² t_j/(1 + t_j)], with t_j = n j^(−1−2α). The difference is
    taken term by term, so that the large terms that hardly depend on α never enter the sum.
    """
    model = data.model
    ratio = model.n * model.prior_variance(alphas)
    base = model.n * model.prior_variance(np.array(model.alpha_range[:1]))
    gain = (ratio - base) / ((1 + ratio) * (1 + base))
    return (data.squares @ gain.T - (np.log1p(ratio) - np.log1p(base)) @ model.sizes) / 2


@dataclass(frozen=True, eq=False)
class Hyperposterior:
    """What each data set says about α, on one grid that resolves every peak."""

    data: Data
    alphas: Array
    log_likelihood: Array
    log_hyperprior: Array

    @cached_property
    def maximiser(self) -> Array:
        """α̂, the choice of empirical Bayes, for each repetition."""
        return self.alphas[self.log_likelihood.argmax(axis=1)]

    @cached_property
    def widths(self) -> Array:
        """The length of α that each point of the grid stands for, by the trapezoid rule."""
        padded = np.pad(self.alphas, 1, mode="edge")
        return (padded[2:] - padded[:-2]) / 2

    @cached_property
    def weights(self) -> Array:
        """The hyperposterior's mass at each point of the grid, for each repetition."""
        return softmax(self.log_likelihood + self.log_hyperprior + np.log(self.widths), axis=1)


def hyperposterior(data: Data, log_hyperprior: LogDensity = np.negative) -> Hyperposterior:
    """Halve the steps of a grid of α wherever some repetition has a peak that they do not resolve.

    The peaks narrow like n^(−1/(2+4α))/log n, so no fixed grid serves every n, and one that is too
    coarse lowers the coverage. The default hyperprior is e^(−α).
    """
    low, high = data.model.alpha_range
    # Even steps in log(1 + 2α): the likelihood changes fastest at small α.
    alphas = (np.geomspace(1 + 2 * low, 1 + 2 * high, FIRST_GRID) - 1) / 2
    alphas[[0, -1]] = low, high
    values = log_likelihood(data, alphas)
    while True:
        prior = log_hyperprior(alphas)
        coarse = _unresolved(alphas, values) | _unresolved(alphas, values + prior)
        if not coarse.any():
            return Hyperposterior(data, alphas, values, prior)
        places = np.flatnonzero(coarse) + 1
        middles = (alphas[places - 1] + alphas[places]) / 2
        alphas = np.insert(alphas, places, middles)
        values = np.insert(values, places, log_likelihood(data, middles), axis=1)


def _unresolved(alphas: Array, values: Array) -> np.ndarray:
    """The steps that may hold mass, and over which a log density is far from constant."""
    steps, rise = np.diff(alphas), np.diff(values, axis=1)
    curvature = np.abs(np.diff(rise / steps, axis=1)) * 2 / (steps[1:] + steps[:-1])
    curvature = np.pad(curvature, ((0, 0), (1, 1)), mode="edge")
    bend = np.maximum(curvature[:, 1:], curvature[:, :-1]) * steps**2
    # Between its ends a parabola gains at most bend/8, so half the bend is a wide allowance.
    top = np.maximum(values[:, 1:], values[:, :-1]) + bend / 2
    matters = top > values.max(axis=1, keepdims=True) - NEGLIGIBLE
    return (matters & ((bend > BEND) | (np.abs(rise) > RISE))).any(axis=0) & (steps > 1e-9)


def truncation_log_likelihood(data: Data) -> tuple[Array, Array]:
    """The sizes k, which are 0 and the end of each block, and each repetition's ℓ(k) − ℓ(0).

    The truncation prior has θ_j ~ N(0, 1) for j ≤ k, and θ_j = 0 after. A coordinate that is let in
    earns n²Y²/2(n + 1) for its fit, and pays ½ log(1 + n).
    """
    n = data.model.n
    terms = (data.squares * n / (n + 1) - data.model.sizes * np.log1p(n)) / 2
    return data.model.edges - 1, np.pad(np.cumsum(terms, axis=1), ((0, 0), (1, 0)))


def chosen_size(data: Data) -> Array:
    """The k of greatest marginal likelihood, for each repetition."""
    sizes, values = truncation_log_likelihood(data)
    return sizes[values.argmax(axis=1)]

"""The rate ε_n(α) that prior concentration allows: the least ε with −log Π_α(B(θ, ε)) ≤ nε²."""

import numpy as np
from scipy.optimize.elementwise import find_root

from verify.sequence.model import Model
from verify.sequence.truth import Array


def concentration_rate(model: Model, alphas: Array) -> Array:
    """ε_n(α) for each α, with B a ball in ℓ² and its log mass taken to leading order.

    The Kullback–Leibler divergence of one observation is half the squared distance, so these are
    its balls. Tilting the prior by exp(−λ‖ϑ − θ‖²/2) moves the mean of ‖ϑ − θ‖² to some ε², and the
    divergence of the tilted prior from the prior is then Chernoff's exponent for that ball.
    """
    variances, energies = model.prior_variance(alphas), model.signal**2 / model.n
    beyond = model.variance_beyond(alphas) + model.truth.beyond

    def ball(log_tilt: Array, rows: np.ndarray) -> tuple[Array, Array]:
        tilt = np.exp(log_tilt)[:, None]
        ratio = tilt * variances[rows]
        remainder = 1 / (1 + ratio)
        square = (variances[rows] * remainder) @ model.sizes + remainder**2 @ energies
        exponent = (np.log1p(ratio) - ratio * remainder) @ model.sizes
        exponent += (tilt * ratio * remainder**2) @ energies
        return square + beyond[rows], exponent / 2

    def excess(log_tilt: Array, rows: np.ndarray) -> Array:
        square, exponent = ball(log_tilt, rows)
        return np.arcsinh(exponent) - np.arcsinh(model.n * square)

    rows = np.arange(len(alphas))
    root = find_root(excess, (-100.0, 200.0), args=(rows,), tolerances={"xatol": 1e-8})
    return np.sqrt(ball(root.x, rows)[0])

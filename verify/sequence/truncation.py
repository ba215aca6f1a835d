"""The truncation prior: θ_j ~ N(0, 1) for j ≤ k, and θ_j = 0 after."""

import numpy as np

from verify.sequence.model import Data
from verify.sequence.truth import Array


def truncation_log_likelihood(data: Data) -> tuple[Array, Array]:
    """The sizes k, which are 0 and the end of each block, and each repetition's ℓ(k) − ℓ(0).

    A coordinate that is let in earns n²Y²/2(n + 1) for its fit, and pays ½ log(1 + n).
    """
    n = data.model.n
    terms = (data.squares * n / (n + 1) - data.model.sizes * np.log1p(n)) / 2
    return data.model.edges - 1, np.pad(np.cumsum(terms, axis=1), ((0, 0), (1, 0)))


def chosen_size(data: Data) -> Array:
    """The k of greatest marginal likelihood, for each repetition."""
    sizes, values = truncation_log_likelihood(data)
    return sizes[values.argmax(axis=1)]

"""What the searches share: one linear programme, and the choice of its rows and columns."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linprog

from verify.decide.deadline import Deadline

Array = NDArray[np.float64]
Indices = NDArray[np.intp]

# The columns are nearly parallel. Where the solver stalls on that, it is asked for less.
ATTEMPTS = ("highs-ds", 1e-9), ("highs-ds", 1e-7), ("highs-ipm", 1e-7), ("highs-ds", 1e-4)


@dataclass(frozen=True, eq=False)
class Solution:
    t: float
    masses: Array
    multipliers: Array  # one for each inequality, and at least 0
    price: float  # the multiplier of the total


def least_violation(
    matrix: Array, bounds: Array, total: Array | None, deadline: Deadline
) -> Solution | None:
    """The least t ≥ −1 with matrix·w ≤ bounds + t for some w ≥ 0, with total·w = 1 if given."""
    rows, columns = matrix.shape
    equality = {} if total is None else {"A_eq": [np.append(total, 0)], "b_eq": [1]}
    for method, tolerance in ATTEMPTS:
        result = linprog(
            np.append(np.zeros(columns), 1),
            A_ub=np.column_stack([matrix, -np.ones(rows)]),
            b_ub=bounds,
            bounds=[(0, None)] * columns + [(None if total is not None else -1, None)],
            method=method,
            options={
                "presolve": False,
                "primal_feasibility_tolerance": tolerance,
                "dual_feasibility_tolerance": tolerance,
                "time_limit": max(deadline.remaining, 0.01),
                "maxiter": 10 * (rows + columns),
            },
            **equality,
        )
        if result.status == 0 and result.x[:-1].max() > 0:
            price = result.eqlin.marginals[0] if equality else 0.0
            multipliers = np.maximum(-result.ineqlin.marginals, 0)
            return Solution(result.x[-1], result.x[:-1], multipliers, price)
    return None


def peaks(values: Array, above: float, most: int) -> Indices:
    """The highest local maxima that exceed `above`."""
    padded = np.concatenate([[-np.inf], values, [-np.inf]])
    found = np.flatnonzero((values >= padded[:-2]) & (values > padded[2:]) & (values > above))
    return found[np.argsort(-values[found])[:most]]


def dips(function: Callable[[Array], Array], grid: Array, most: int = 60) -> tuple[Array, Array]:
    """The lowest local minima of a function on a grid, refined between the grid's points."""
    at = peaks(-function(grid), -np.inf, most)
    low, high = grid[np.maximum(at - 1, 0)], grid[np.minimum(at + 1, len(grid) - 1)]
    best, each = grid[at], np.arange(len(at))
    for _ in range(5):
        x = np.hstack([np.linspace(low, best, 7).T, np.linspace(best, high, 7).T[:, 1:]])
        lowest = function(x.ravel()).reshape(x.shape).argmin(axis=1)
        low, high = x[each, np.maximum(lowest - 1, 0)], x[each, np.minimum(lowest + 1, 12)]
        best = x[each, lowest]
    return best, function(best)


def scan(low: float, high: float, landmarks: Array) -> Array:
    """Places for atoms: close together from low to high, and ever further apart beyond."""
    outwards = np.geomspace(1e-3, 1e4 * (1 + high - low), 300)
    count = int(np.clip(20 * (high - low), 400, 4000))
    return np.unique(
        [*(low - outwards), *np.linspace(low, high, count), *(high + outwards), *landmarks]
    )


def spread(count: int, most: int) -> Indices:
    """Evenly spaced indices, with the first and the last."""
    return np.unique(np.linspace(0, count - 1, min(count, most)).round().astype(np.intp))

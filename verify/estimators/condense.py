"""A large sample as a few weighted points, for sums of smooth functions of the data.

Each occupied cell of width w becomes its two-point Gauss rule, which keeps the cell's first three
moments. So Σf(y) is kept to within w⁴·max|f⁗|/1536 for each observation. A cell with one or two
distinct values is kept exactly, and an empty cell costs nothing.
"""

from itertools import pairwise

import numpy as np

from verify.estimators.sample import CHUNK, Array, Sample, run_starts


def condense(sample: Sample, width: float) -> tuple[Array, Array, Array]:
    """Points, their noise and their masses, from cells that are `width` noise widths wide."""
    parts = []
    for band in sample.bands(width / 2):
        cell = np.floor((band.y - sample.median) / (width * band.sigma))
        # Runs stay in the cache. None may split a cell, or the points would grow with n.
        cuts = np.unique([*np.searchsorted(cell, cell[::CHUNK]), band.n])
        parts += [_gauss_rules(band.y[a:b], band.se[a:b], cell[a:b]) for a, b in pairwise(cuts)]
    y, se, mass = np.concatenate(parts, axis=1)
    order = np.argsort(y)
    return y[order], se[order], mass[order]


def linear_binning(x: Array, mass: Array, nodes: Array) -> Array:
    """Each point's mass shared between the two nodes about it, so that its mean is kept."""
    left = np.minimum(np.searchsorted(nodes, x, side="right"), len(nodes) - 1) - 1
    along, size = (x - nodes[left]) / np.diff(nodes)[left], len(nodes)
    shares = np.bincount(left, mass * (1 - along), size), np.bincount(left + 1, mass * along, size)
    return np.add(*shares)


def _gauss_rules(y: Array, se: Array, cell: Array) -> Array:
    starts = run_starts(cell)
    size = np.diff(starts, append=len(y))

    def average(values: Array) -> Array:
        return np.add.reduceat(values, starts) / size

    # Lengths are measured from the cell's first value in its noise, so that no power overflows.
    origin, unit = y[starts], se[0]
    x = (y - origin.repeat(size)) / unit
    mean = average(x)
    x -= mean.repeat(size)
    variance = average(x * x)
    spread = variance > 1e-24
    divisor = np.where(spread, variance, 1.0)
    # The nodes are the roots of the orthogonal polynomial x² − 2·lean·x − variance.
    lean = average(x * x * x) / (2 * divisor)
    radius = np.sqrt(lean * lean + divisor)
    nodes = (lean + radius * [[-1], [1]]) * spread
    mass = size * np.where(spread, 0.5 + lean / radius * [[0.5], [-0.5]], [[1], [0]])
    points = origin + unit * (mean + nodes)
    if se.min() == se.max():
        rules = np.array([points, np.full_like(points, unit), mass]).reshape(3, -1)
        return rules[:, rules[2] > 0]

    # Unequal noise: each node splits in two, keeping the mean and variance of log se and its
    # covariance with y. A cell of up to four observations gains nothing, and stays as it is.
    t = np.log(se / unit)
    level = average(t)
    t -= level.repeat(size)
    slope = average(t * x) / divisor * spread
    scatter = np.sqrt(np.maximum(average(t * t) - slope * slope * variance, 0))
    crowded = (size > 4) & (mass > 0)
    halves = [
        np.array([points, unit * np.exp(level + slope * nodes + side), mass / 2])[:, crowded]
        for side in (-scatter, scatter)
    ]
    sparse = np.array([y, se, np.ones(len(y))])[:, (size <= 4).repeat(size)]
    return np.concatenate([*halves, sparse], axis=1)

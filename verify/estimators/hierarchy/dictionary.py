"""The places and widths of the components, and the Dirichlet prior on their weights.

Lengths are in noise widths. Each level is a lattice of components of one width, and the step halves
from level to level. The finest lattice also has atoms. The prior is even along each lattice, but
for a null at the median and for places that only vague rows reach. A component far from all data
would take no part in the posterior, and is left out.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from verify.estimators.sample import Array

FINEST = 1 / 8  # the shortest step, in the noise of the more precise rows
WIDTH = 0.75  # a component's least sd, in steps
ATOM = 0.375  # an atom's sd, in steps
REACH = 3.5  # in the wider of the noise and the component
NULL = 2  # the extra weight of an atom at the median, as a multiple of its level's
MOST = 500
INTENSITY = 0.017  # the Dirichlet weight of a component whose step is one noise width


class Band(NamedTuple):
    """Increasing values with about the same noise, and how many rows lie before each."""

    x: Array
    before: Array  # one longer than x
    noise: float

    def density(self, places: Array, step: float) -> Array:
        """About how many rows are within a step of each place, once blurred by their noise."""
        reach = REACH * max(self.noise, WIDTH * step) * (1 + 1e-4)  # rounded data avoid the edge
        first, last = np.searchsorted(self.x, [places - reach, places + reach])
        return np.asarray((self.before[last] - self.before[first]) * step / reach)


class Dictionary(NamedTuple):
    place: Array
    width: Array
    concentration: Array


def dictionary(bands: Sequence[Band], precise: float, spread: float) -> Dictionary:
    """Refine from the widest level down. If there are too many, those with the most rows stay.

    `precise` is the noise of the more precise rows, and `spread` the interquartile range.
    """
    extent = max(max(-band.x[0], band.x[-1], min(band.noise, 1)) for band in bands)
    step = 2.0 ** math.ceil(math.log2(extent) + 1e-4)
    # Ever wider and rarer components give the prior a heavy tail, for values beyond all the data.
    far = 4.0 ** np.arange(1, 9)
    levels = [np.array([0 * far, step * far, _concentration(step, spread) / far**6, np.inf * far])]
    places, noises = step * np.arange(-1.0, 2), np.array([[band.noise] for band in bands])
    n = sum(band.before[-1] for band in bands)
    atoms, blurs = _sharpness(bands)
    # Fixed weights would add components for ever, as log n. So the narrow ones grow rarer with n.
    thrift = max(min(50 / n, 1) ** 1.5 / max(1, 3 * atoms), 0.01)
    while True:
        # A row says nothing about structure that is far finer than its noise.
        near = np.array([band.density(places, step) for band in bands]) * (noises < 24 * step)
        rows = near.sum(axis=0)
        kept = np.argsort(-rows, kind="stable")[: min(MOST, np.count_nonzero(rows))]
        finest = step < 1.5 * FINEST * precise
        weight = _concentration(step, spread) * min(1, max(thrift, (step / precise / 4) ** 2))
        # Below the noise, rows fix a place far better than a width, which they resolve as n^(−1/4).
        width = max(WIDTH * step, math.sqrt(step * precise * min(n / 20, 1, (1000 / n) ** 0.5)))
        # An even prior would send a vague row to any place within its noise, however far off.
        sharpest = np.min(np.where(near > 0, noises, np.inf), axis=0)[kept]
        weights = weight * np.minimum(1, 2 / sharpest) ** 2
        level = np.array(np.broadcast_arrays(places[kept], width, weights, rows[kept]))
        if finest:
            # Among effects that are spread out, those in the middle are often exactly null.
            odds = atoms + NULL * (1 - blurs) * (np.abs(level[0]) <= 2 * step)
            levels.append(np.array([level[0], ATOM * step + 0 * odds, level[2] * odds, level[3]]))
            level = level[:, level[0] % (2 * step) == 0] * [[1], [1], [2 * blurs], [1]]
        levels.append(level)
        if finest or not len(kept):
            break
        step /= 2
        places = np.unique(places[kept] + step * np.arange(-1, 2)[:, None])
    table = np.hstack(levels)
    return Dictionary(*table[:3, np.argsort(-table[3], kind="stable")[:MOST]])


def _sharpness(bands: Sequence[Band]) -> tuple[float, float]:
    """The relative weights of atoms, and of the narrowest normals.

    The data can hardly tell these apart. Effects that are all close together are taken to vary a
    little, as under a flat prior on their sd. Clusters far apart are more readily taken for atoms.
    """
    rows = np.concatenate([np.diff(band.before) for band in bands])
    z = np.concatenate([band.x / band.noise for band in bands])
    z = np.clip(z - np.quantile(z, 0.5, weights=rows, method="inverted_cdf"), -6, 6)
    variance = max(float(np.cov(z, aweights=rows, ddof=0)) - 1, 0)
    return min(0.15 + (variance / 6.5) ** 6, 4), 1 / (1 + 16 * variance**2)


def _concentration(step: float, spread: float) -> float:
    """Narrow components are many and weigh little. Those wider than most of the data are rare."""
    return INTENSITY * min(2 * step, math.sqrt(step), 2) * min(1, max(spread, 1) / step)

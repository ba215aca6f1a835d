"""The places and widths of the components, and the Dirichlet prior on their weights.

Lengths are in noise widths. The widths double from level to level, and each level is a lattice
whose step goes with its width. The prior is even along each lattice, so it favours no place. A
component far from all data would take no part in the posterior, and is left out.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from verify.estimators.sample import Array

FINEST = 1 / 8  # the shortest step, in the noise of the more precise rows
WIDTH = 0.75  # a component's sd, in steps
REACH = 3.5  # in the wider of the noise and the component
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
    places = step * np.arange(-1.0, 2)
    while True:
        # A row says nothing about structure that is far finer than its noise.
        rows = sum((b.density(places, step) for b in bands if b.noise < 24 * step), 0 * places)
        kept = np.argsort(-rows, kind="stable")[: min(MOST, np.count_nonzero(rows))]
        finest = step < 1.5 * FINEST * precise
        weight = _concentration(step, spread)
        width = WIDTH * step / (2 if finest else 1)
        levels.append(np.array(np.broadcast_arrays(places[kept], width, weight, rows[kept])))
        if finest or not len(kept):
            break
        step /= 2
        places = np.unique(places[kept] + step * np.arange(-1, 2)[:, None])
    table = np.hstack(levels)
    return Dictionary(*table[:3, np.argsort(-table[3], kind="stable")[:MOST]])


def _concentration(step: float, spread: float) -> float:
    """Narrow components are many and weigh little. Those wider than most of the data are rare."""
    return INTENSITY * min(2 * step, math.sqrt(step), 2) * min(1, max(spread, 1) / step)

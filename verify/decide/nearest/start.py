"""What can be said of a tube at once: a first prior, and the bounds that two rows give."""

import numpy as np

from verify.decide.nearest.mixture import Array
from verify.decide.nearest.prior import Measure
from verify.decide.nearest.programme import Indices, scan
from verify.decide.nearest.tube import Bound, Multipliers, Tube

MAX_ATOMS = 250


def first_guess(tube: Tube) -> tuple[Measure, Indices]:
    """A prior whose rule is near the nearest increasing function g, and sites that resolve it.

    M is about exp ∫g. Tangents to ∫g give atoms, about one for each standard deviation of the
    posterior, over which Δu·Δg = 1. Of a few ways to place them, the best is kept.
    """
    n = tube.sites
    u = np.maximum.accumulate((tube.u[:n] + tube.u[n:]) / 2)
    floor = np.maximum.accumulate(tube.value[n:])
    ceiling = np.minimum.accumulate(tube.value[n - 1 :: -1])[::-1]
    g = (floor + ceiling) / 2
    c = np.concatenate([[0], np.cumsum(np.diff(u) * (g[1:] + g[:-1]) / 2)])
    sites = _by_steps(u, g, max(0.7, (u[-1] - u[0]) * (g[-1] - g[0]) / MAX_ATOMS**2))
    placings = [
        np.array([u, g, c])[:, at]
        for at in (sites, _by_steps(u, g, 0.1))
        if len(at) <= 2 * MAX_ATOMS
    ]
    length = np.concatenate([[0], np.cumsum(np.sqrt(np.diff(u) * np.diff(g)))])
    if length[-1] > 1:  # for a smooth g, exactly equal steps are far better than nearly equal ones
        count = int(length[-1] / 0.8) + 2
        marks = np.linspace(0, length[-1], count if count <= 4 * MAX_ATOMS else MAX_ATOMS)
        at, level = np.interp(marks, length, u), np.interp(marks, length, g)
        before = np.searchsorted(u, at, side="right") - 1
        smooth = np.array([at, level, c[before] + (at - u[before]) * (level + g[before]) / 2])
        placings.append(
            np.hstack([smooth, _continued(*smooth.T[:2]), _continued(*smooth.T[:-3:-1])])
        )
    guesses = [Measure(g, c - g * u) for u, g, c in placings]
    return min(guesses, key=lambda guess: tube.excess(guess).max()), sites


def _by_steps(u: Array, g: Array, unit: float) -> Indices:
    """The first and last sites, and between them one whenever Δu·Δg reaches the unit."""
    picks = [0]
    for k in range(1, len(u)):
        if (u[k] - u[picks[-1]]) * (g[k] - g[picks[-1]]) >= unit or k == len(u) - 1:
            picks.append(k)
    return np.array(picks)


def _continued(end: Array, inner: Array) -> Array:
    """u, g and ∫g on a straight line past an end, since the posterior there reaches beyond it."""
    du, dg = np.outer((end - inner)[:2], np.arange(1, 8))
    return end[:, None] + np.array([du, dg, (end[1] + dg / 2) * du])


def two_row_bounds(tube: Tube) -> list[Bound]:
    """A Bayes rule increases and is continuous, so it misses by half of any drop or jump."""
    n = tube.sites
    ceiling, floor = tube.value[:n], tube.value[n:]
    right = int(np.argmax(np.maximum.accumulate(floor) - ceiling))
    pairs = [(int(np.argmax(floor[: right + 1])), right)]
    if len(knots := np.flatnonzero(tube.u[n + 1 :] == tube.u[: n - 1])):
        left = int(knots[np.argmax(floor[knots + 1] - ceiling[knots])])
        pairs.append((left + 1, left))
    found = []
    for high, low in pairs:
        rows = np.array([n + high, low])
        if (drop := floor[high] - ceiling[low]) > 0:
            # Both terms change sign at the x between the two values; equal sizes there suffice.
            logs = -(floor[high] + ceiling[low]) / 2 * (tube.u[rows] - tube.u[rows[0]])
            found.append(Bound(float(drop / 2), Multipliers(rows, logs)))
            if low < high:  # at an irrational jump the two sites differ, and the tails need guards
                grid = scan(tube.value.min(), tube.value.max(), tube.value[rows])
                guarded = found[-1].multipliers.guarded(tube, grid, drop / 2)
                found.append(Bound(0.999 * found[-1].value, guarded))
    return found

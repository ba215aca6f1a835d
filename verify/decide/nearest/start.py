"""What can be said of a tube at once: a first prior, and the bounds that two rows give."""

import numpy as np

from verify.decide.nearest.prior import Measure
from verify.decide.nearest.programme import Indices
from verify.decide.nearest.tube import Bound, Multipliers, Tube

MAX_ATOMS = 250


def first_guess(tube: Tube) -> tuple[Measure, Indices]:
    """A prior whose rule is near the nearest increasing function g, and the sites that it uses.

    M is about exp ∫g. Tangents to ∫g give atoms, about one for each standard deviation of the
    posterior, over which Δu·Δg = 1.
    """
    n = tube.sites
    u = (tube.u[:n] + tube.u[n:]) / 2
    floor = np.maximum.accumulate(tube.value[n:])
    ceiling = np.minimum.accumulate(tube.value[n - 1 :: -1])[::-1]
    g = (floor + ceiling) / 2
    c = np.concatenate([[0], np.cumsum(np.diff(u) * (g[1:] + g[:-1]) / 2)])
    unit = max(0.7, (u[-1] - u[0]) * (g[-1] - g[0]) / MAX_ATOMS**2)
    picks = [0]
    for k in range(1, n):
        if (u[k] - u[picks[-1]]) * (g[k] - g[picks[-1]]) >= unit:
            picks.append(k)
    at = np.array(picks if len(picks) > 3 else sorted({*picks, n - 1}))
    x, logs = [g[at]], [c[at] - g[at] * u[at]]
    if len(picks) > 3:  # the posterior at an end of the range reaches beyond it: continue g there
        beyond = np.arange(1, 8)
        for end, inner in (at[0], at[1]), (at[-1], at[-2]):
            du, dg = (u[end] - u[inner]) * beyond, (g[end] - g[inner]) * beyond
            x.append(g[end] + dg)
            logs.append(c[end] + (g[end] + dg / 2) * du - x[-1] * (u[end] + du))
    return Measure(np.concatenate(x), np.concatenate(logs)), at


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
    return found

"""Placing atoms without a linear programme: a first guess, and a local search."""

import numpy as np
from scipy.optimize import minimize

from verify.decide.nearest.frame import Atoms
from verify.decide.nearest.programme import Array, Indices
from verify.decide.nearest.rule_constraints import RuleConstraints

MAX_ATOMS = 250


def first_guess(system: RuleConstraints) -> tuple[Atoms, Indices]:
    """A prior whose rule is near the nearest increasing function g, and sites that resolve it.

    M is about exp ∫g. Tangents to ∫g give atoms, about one for each standard deviation of the
    posterior, over which Δu·Δg = 1. Of a few ways to place them, the best is kept.
    """
    n = system.sites
    u = np.maximum.accumulate((system.u[:n] + system.u[n:]) / 2)
    floor = np.maximum.accumulate(system.value[n:])
    ceiling = np.minimum.accumulate(system.value[n - 1 :: -1])[::-1]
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
    guesses = [Atoms(g, c - g * u) for u, g, c in placings]
    return min(guesses, key=lambda guess: system.excess(guess).max()), sites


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


def relocated(system: RuleConstraints, sites: Indices, measure: Atoms) -> Atoms:
    """A measure with as many atoms, which are moved to lower the largest excess at these sites.

    Moving an atom by d changes M by e^(d·u). Over a wide range of u a linear programme, whose rows
    are scaled by the present M, can therefore take only tiny steps.
    """
    part = system.at(sites)
    x, order = np.unique(measure.x, return_index=True)
    logs = measure.logs[order]
    size, gaps = abs(part.excess(measure).max()), np.diff(x)
    handovers = -np.diff(logs) / gaps  # the u at which one atom takes over from the last

    def moved(unknowns: Array) -> Atoms:
        places = x + size * unknowns[: len(x)]
        steps = -np.diff(places) * (handovers + unknowns[len(x) : -1] / gaps)
        return Atoms(places, np.append(0, np.cumsum(steps)))

    found = minimize(
        lambda unknowns: unknowns[-1],
        np.append(np.zeros(2 * len(x) - 1), 1),
        method="SLSQP",
        bounds=[(-1, 1)] * (2 * len(x)),
        constraints={"type": "ineq", "fun": lambda z: z[-1] - part.excess(moved(z)) / size},
        options={"maxiter": 25, "ftol": 1e-4},
    )
    return moved(found.x)

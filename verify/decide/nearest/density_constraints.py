"""A marginal within the tolerances of a tabulated density, or dual multipliers against all.

Everything here is in doubles, and only proposes.
"""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.optimize import nnls
from scipy.special import logsumexp

from verify.decide.deadline import Deadline
from verify.decide.nearest.frame import Atoms
from verify.decide.nearest.programme import (
    Array,
    Indices,
    Solution,
    dips,
    least_violation,
    peaks,
    scan,
    spread,
)
from verify.decide.nearest.rule_constraints import Multipliers


@dataclass(frozen=True, eq=False)
class DensityConstraints:
    """Rows sign·(m/e^log − 1) ≤ 0, each to hold somewhere within `tolerance` of u.

    A row's violation is measured in units of `unit`, which is about its relative tolerance.
    """

    u: Array
    tolerance: Array
    sign: Array
    log: Array
    unit: Array

    def kernel(self, rows: Indices, x: Array) -> Array:
        """log(φ(u − x)/bound), with u moved within its tolerance to suit each atom on its own."""
        away = abs(self.u[rows, None] - x) + (self.sign * self.tolerance)[rows, None]
        cover = np.where(self.sign[rows] < 0, self.tolerance[rows] ** 2, 0)
        return (cover / 2 - self.log[rows])[:, None] - away * away / 2

    def violation(self, measure: Atoms, stride: int = 1) -> Array:
        """At every so many rows. The measure is H: the prior's weights are e^(logs + x²/2)."""
        rows = np.arange(0, len(self.u), stride)
        logs = self.kernel(rows, measure.x) + measure.logs + measure.x**2 / 2
        top = logs.max(axis=1)
        ratios = top + np.log(np.exp(np.maximum(logs - top[:, None], -700)).sum(axis=1))
        return self.sign[rows] * np.expm1(np.minimum(ratios, 50)) / self.unit[rows]

    def are_met(self, measure: Atoms) -> bool:
        """A sample of the rows is tried first, which rejects most measures quickly."""
        strides = dict.fromkeys([1 + len(self.u) // 500, 1])
        return all(self.violation(measure, stride).max() < -1e-5 for stride in strides)

    def span(self) -> tuple[float, float]:
        """Where atoms are first tried: among the rows, and out to the rule that they imply.

        A table of one tail alone is far from all of its prior.
        """
        floors = np.flatnonzero(self.sign < 0)
        rows = floors[spread(len(floors), 5)]
        u, steps = self.u[rows], np.maximum(np.diff(self.u[rows]), 0.1)
        rule = u[:-1] + steps / 2 + np.diff(self.log[rows]) / steps
        places = np.concatenate([self.u, np.clip(rule, self.u.min() - 50, self.u.max() + 50)])
        return places.min(), places.max()

    def best_shifts(self, measure: Atoms) -> Array:
        """The multiple of its tolerance by which each u should move, to suit this measure."""
        shifts = np.linspace(-1, 1, 9)
        log_m = [measure.at(u)[0] - u * u / 2 for u in self.u + shifts[:, None] * self.tolerance]
        return shifts[(self.sign * np.array(log_m)).argmin(axis=0)]


def fit_density(
    system: DensityConstraints, deadline: Deadline
) -> tuple[Atoms | None, Multipliers | None]:
    """The best measure found, and multipliers if they seem to show that no measure will do."""
    low, high = system.span()
    ceilings = np.flatnonzero(system.sign > 0)
    floors = np.flatnonzero(system.sign < 0)
    count = int(np.clip(2 * (high - low), 30, 200))
    rows = np.concatenate([side[spread(len(side), count)] for side in (ceilings, floors)])
    atoms, reach = np.linspace(low - 1, high + 1, count + 10), 1.0
    best, least, idle = None, np.inf, 0
    while not deadline.expired and idle < 15:
        logs = system.kernel(rows, atoms)
        # A mass of 1 reaches some ceiling. Entries for floors far below that are capped.
        tops = logs[system.sign[rows] > 0].max(axis=0)
        ratios = np.exp(np.minimum(logs - tops, 8))
        gains = system.sign[rows] / system.unit[rows]
        matrix = gains[:, None] * ratios
        if (solution := least_violation(matrix, gains, None, deadline)) is None:
            if best is not None or len(atoms) < 10:
                break
            atoms = np.linspace(low - 1, high + 1, 3 * len(atoms) // 4)  # less nearly parallel
            continue
        masses = _feasible(matrix, gains, solution)
        used, tight = masses > 0, solution.multipliers > 0
        trial = Atoms(atoms[used], np.log(masses[used]) - (tops + atoms**2 / 2)[used])
        violation = system.violation(trial)
        idle += 1
        if violation.max() < least:
            idle *= violation.max() > 0.99 * least
            best, least = trial, violation.max()
        if best is not None and least < -1e-5:
            return best.tidied(system.u, system.are_met), None
        if len(np.unique(system.sign[rows[tight]])) == 2:
            dual = Multipliers(rows[tight], np.log((solution.multipliers * abs(gains))[tight]))
            grid = scan(low - 1, high + 1, atoms)
            if solution.t > 0 and (witness := _witness(system, dual, grid)) is not None:
                return best, witness
            near = grid[(grid >= low - reach) & (grid <= high + reach)]
            places, balances = dips(partial(_balance, system, dual), near)
            if solution.t > 0 and balances.min() > _needed(system, dual) / 2:
                reach *= 2
            atoms = np.union1d(atoms, places[balances < 0])
        for side in ceilings, floors:
            rows = np.union1d(rows, side[peaks(violation[side], solution.t, 40)])
    return best, None


def _feasible(matrix: Array, bounds: Array, solution: Solution) -> Array:
    """The programme's masses, solved for again if they fit only by being slightly negative.

    With tolerances as narrow as one part in 10⁶, the solver's own tolerance matters.
    """
    masses = np.maximum(solution.masses, 0)
    if solution.t < 0 and (matrix @ masses - bounds).max() > solution.t / 2:
        with suppress(RuntimeError):  # it did not converge
            slack = np.eye(len(bounds))
            exact = nnls(np.hstack([matrix, slack]), bounds + solution.t)[0][: len(masses)]
            return exact if exact.any() else masses
    return masses


def _balance(system: DensityConstraints, dual: Multipliers, x: Array) -> Array:
    """The logarithm of the weighted sum's positive part over its negative part, for atoms at x."""
    terms, above = (system.kernel(dual.rows, x) + dual.logs[:, None], system.sign[dual.rows] > 0)
    return np.logaddexp.reduce(terms[above]) - np.logaddexp.reduce(terms[~above])


def _needed(system: DensityConstraints, dual: Multipliers) -> float:
    """The same for the bounds themselves. No prior fits if every atom's balance is greater."""
    above = system.sign[dual.rows] > 0
    return float(logsumexp(dual.logs[above]) - logsumexp(dual.logs[~above]))


def _witness(system: DensityConstraints, dual: Multipliers, grid: Array) -> Multipliers | None:
    """Weights on m itself whose sum is positive for every atom and negative for the table."""
    if (needed := _needed(system, dual)) >= 0:
        return None
    # Light weights on the outermost upper bounds keep the sum positive for distant atoms.
    guards = np.setdiff1d(np.flatnonzero(system.sign > 0)[[0, -1]], dual.rows)
    light = logsumexp(dual.logs) + np.log(-np.expm1(needed) / 50)
    dual = Multipliers(np.append(dual.rows, guards), np.append(dual.logs, [light] * len(guards)))
    needed, worst = (_needed(system, dual), dips(partial(_balance, system, dual), grid)[1].min())
    if worst < 0.9 * needed:
        return None
    shift = (system.sign[dual.rows] < 0) * (min(worst, 0) + needed) / 2
    return Multipliers(dual.rows, dual.logs + shift - system.log[dual.rows])

"""The rows of a table of counts are linear inequalities in the prior's weights.

Non-negative least squares on a grid of means either meets them all, or leaves a residual that is
Farkas's witness against them. Rows and means are added as they are needed.
"""

from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

import numpy as np
from scipy.optimize import nnls

from verify.decide.accept import Witness
from verify.decide.counts.rows import (
    DIGITS,
    Array,
    exponential,
    log_bounds,
    log_carrier,
    log_likelihood,
    log_odds,
    mean_of,
    reproduction,
    separation,
)
from verify.decide.deadline import Deadline
from verify.kernel.counts.priors import Atom, Part
from verify.kernel.counts.subject import CountTable
from verify.kernel.expr import tree as t

ROUNDS, FIRST_ROWS = 60, 80


class Inequalities:
    """Σ weight·column(x) ≤ limit, in units of the tolerances. A mean is given by its log odds x.

    The upper bounds come first and then the lower ones. A rule also asks that each marginal be at
    least 1, on a scale that its own ratios suggest.
    """

    def __init__(self, table: CountTable, width: float, first: int = 0) -> None:
        self.first = first  # the place of its first row in the whole table
        self.table, self.is_rule, self.width = table, table.kind == "rule", width
        self.y = y = np.array([float(row.y) for row in table.rows])
        self.tolerance = np.array([float(row.tolerance) for row in table.rows])
        if self.is_rule:
            self.value = np.array([float(row.value) for row in table.rows])
            self.tolerance = np.maximum(self.tolerance, 1e-300)
            self.odds = log_odds(table, self._inside(self.value))
            steps = np.diff(y) * (self.odds[1:] + self.odds[:-1]) / 2
            steps -= (self.odds[1:] - self.odds[:-1]) / 2
            self.unit = log_carrier(table, y) + np.r_[0, np.cumsum(steps)]
            self.unit += table.noise.bend * np.logaddexp(0, self.odds)
            self.limits = np.repeat([0.0, 0.0, -1.0], len(y))
        else:
            high, low = log_bounds(table, width)
            low = np.where(np.isnan(low), -np.inf, low)
            self.unit = high + np.log1p(-np.exp(low - high)) - np.log(2)
            self.limits = np.r_[np.exp(high - self.unit), -np.exp(low - self.unit)]

    def _inside(self, value: Array) -> Array:
        room = np.minimum(self.tolerance, 0.5) / 2
        return np.clip(value, room, 1 - room if self.table.noise.trials else np.inf)

    def columns(self, x: Array) -> tuple[Array, Array]:
        """Each column is scaled to have 1 for its largest likelihood. The log scales come too."""
        logs = log_likelihood(self.table, self.y, x) - self.unit[:, None]
        p = np.exp(logs - (scales := logs.max(axis=0)))
        if not self.is_rule:
            return np.vstack([p, -p]), scales
        miss = (mean_of(self.table, x) - self.value[:, None]) / self.tolerance[:, None]
        whole = np.vstack([p * (miss - self.width), p * (-miss - self.width), -p])
        sizes = np.abs(whole).max(axis=0)
        return whole / sizes, scales + np.log(sizes)

    def grid(self, reach: float) -> Array:
        """Means that are evenly spaced in units of the noise, and some that approach the ends.

        For Poisson noise, √μ goes past the root of the last count by `reach`.
        """
        y, trials = self.y, self.table.noise.trials
        if trials:
            x = 2 * np.log(np.tan(np.linspace(0, np.pi / 2, 12 * int(trials**0.5) + 22)[1:-1]))
        else:
            top = max(y[-1], self.value.max() if self.is_rule else 0) ** 0.5 + min(reach, 4)
            x = 2 * np.log(np.linspace(0, top, min(8 * int(top) + 16, 2000))[1:])
        ends = np.geomspace(0.2, 30, 30)
        beyond = x[-1] + ends if reach > 4 or trials else []
        return np.unique(np.r_[x[0] - ends, x, beyond, self.odds if self.is_rule else []])


def solved(system: Inequalities, reach: float, deadline: Deadline) -> Iterator[Witness]:
    count, limits = len(system.y), system.limits
    x = system.grid(reach)
    sample = np.unique(np.linspace(0, count - 1, FIRST_ROWS).astype(int))
    rows = np.flatnonzero(np.isin(np.arange(len(limits)) % count, sample))
    for _ in deadline.during(range(ROUNDS)):
        columns, scales = system.columns(x)
        matrix = np.hstack([columns[rows], np.eye(len(rows))])
        if (solution := _least_squares(matrix, limits[rows])) is None:
            return
        used = np.flatnonzero(weights := solution[: len(x)])
        excess = columns[:, used] @ weights[used] - limits
        if (excess[rows] < 0.01).all():
            if len(missed := np.flatnonzero(excess >= 0.01)):
                rows = np.union1d(rows, missed[:: 1 + len(missed) // 40])
                continue
            if system.width < 1:
                yield _prior(system.table, x[used], np.log(weights[used]) - scales[used])
            return
        dual = np.maximum(excess[rows], 0) * (solution[len(x) :] == 0)
        places, depths = _dips(system, rows, dual, x)
        if system.width > 1:
            yield _weights(system, rows, dual)
        gain = -depths.min() * np.abs(limits).max() if not system.is_rule else np.inf
        if depths.min() > -1e-11 * dual.max() or (system.width < 1 and gain < dual @ dual / 1e3):
            return
        x = np.unique(np.r_[system.grid(reach), x[used], places[depths < 0], _beside(x, used)])


def centred(system: Inequalities, deadline: Deadline) -> Iterator[Witness]:
    """A long density is fitted to the middle of its rows, which are moved as far as they may be."""
    count, x = len(system.y), system.grid(4)
    columns, scales = system.columns(x)
    high, low = system.limits[:count], -system.limits[count:]
    target = (high + low) / 2
    for _ in deadline.during(range(ROUNDS)):
        if (weights := _least_squares(columns[:count], target)) is None:
            return
        fitted, used = columns[:count] @ weights, np.flatnonzero(weights)
        if ((low <= fitted) & (fitted <= high)).all():
            yield _prior(system.table, x[used], np.log(weights[used]) - scales[used])
            return
        if (abs(fitted - target) > 3).any():
            return
        target = np.clip(fitted, low + 0.08, high - 0.08)


def _least_squares(matrix: Array, target: Array) -> Array | None:
    with suppress(RuntimeError, ValueError):  # it did not converge, or a number overflowed
        return nnls(matrix, target, maxiter=30 * matrix.shape[1])[0]
    return None


def _beside(x: Array, used: Array) -> Array:
    neighbours = (x[np.clip(used + side, 0, len(x) - 1)] for side in (-1, 1))
    return np.concatenate([(x[used] + other) / 2 for other in neighbours])


def _dips(system: Inequalities, rows: Array, dual: Array, x: Array) -> tuple[Array, Array]:
    """The local minima of the weighted sum of the columns."""

    def heights(places: Array) -> Array:
        return dual @ system.columns(places)[0][rows]

    x = np.unique(np.r_[x, (x[1:] + x[:-1]) / 2])
    h = np.r_[np.inf, heights(x), np.inf]
    lowest = np.flatnonzero((h[1:-1] <= h[:-2]) & (h[1:-1] < h[2:]))
    left, right = x[np.maximum(lowest - 1, 0)], x[np.minimum(lowest + 1, len(x) - 1)]
    for _ in range(8):
        trial = np.linspace(left, right, 9)
        found = heights(trial.ravel()).reshape(trial.shape)
        best, step = trial[found.argmin(axis=0), np.arange(len(lowest))], (right - left) / 8
        left, right = np.maximum(best - step, x[0]), np.minimum(best + step, x[-1])
    return best, found.min(axis=0)


def _weights(system: Inequalities, rows: Array, dual: Array) -> Witness:
    """For a density, half of the margin goes to lifting the sum of the likelihoods."""
    count = len(system.y)
    weights = np.zeros(len(system.limits))
    weights[rows] = dual * (dual > 1e-13 * dual.max())
    weights, unit = weights[: 2 * count], system.unit
    if system.is_rule:
        unit = unit + np.log(system.tolerance)
    else:
        touched = np.flatnonzero(weights[:count] + weights[count:])
        margin = -(weights @ system.limits) + (system.width - 1) * weights.sum()
        weights[touched] += margin / (2 * len(touched) * system.limits[touched])
    side, index = np.divmod(kept := np.flatnonzero(weights), count)
    return separation(
        (index + system.first).tolist(),
        (1 - 2 * side).tolist(),
        np.log(weights[kept]) - unit[index],
    )


def _prior(table: CountTable, x: Array, logs: Array) -> Witness:
    prior: list[Part] = []
    for place, log in zip(x, logs, strict=True):
        odds = DIGITS.exp(Decimal(place))
        at = Fraction(odds)
        if table.noise.trials:  # the nearer end keeps its digits
            small = Fraction(DIGITS.divide(min(odds, Decimal(1)), 1 + odds))
            at = small if odds < 1 else 1 - small
            weight = exponential(log + table.noise.trials * np.logaddexp(0, place))
        elif at < 500:
            weight = exponential(log + float(at))
        else:  # far out, a float would not hold the digits of the exponent
            weight = t.call("exp", t.number(Fraction(str(log)) + at))
        prior.append(Atom(weight, t.number(at)))
    return reproduction(prior)

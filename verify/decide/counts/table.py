"""Is a table of counts Bayes? Its rows are linear inequalities in the prior's weights.

Non-negative least squares on a grid of means either meets them all, or leaves a residual that is
Farkas's witness against them. Rows and means are added as they are needed.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from decimal import Context, Decimal
from fractions import Fraction
from math import ceil, floor
from typing import Any

import numpy as np
from scipy.optimize import nnls
from scipy.special import gammaln

from verify.decide.accept import Witness
from verify.decide.answer import Answer
from verify.decide.counts.answer import CountAnswer, first_accepted
from verify.decide.counts.parts import listed
from verify.decide.counts.proposal import atoms_of
from verify.decide.deadline import Deadline, seconds
from verify.decide.prior.proposal import Mismatch, read_prior
from verify.decide.rounding import Floats
from verify.errors import BadInput, NotShown
from verify.explain.subjects import described, omissions, tolerances
from verify.kernel.balls import ball, precision
from verify.kernel.checks.counts.table import MAX_SPAN
from verify.kernel.counts.priors import Atom, Part
from verify.kernel.counts.subject import CountTable
from verify.kernel.expr import tree as t
from verify.kernel.expr.real import enclose
from verify.kernel.noise import CountNoise

Array = np.ndarray[Any, Any]

ROUNDS, FIRST_ROWS = 60, 80
DIGITS = Context(prec=15)


@precision(128, 10)
def count_table_verdict(table: CountTable, budget: float = 20.0, prior: object = None) -> Answer:
    deadline, answer, cause = Deadline.after(seconds(budget)), None, ""
    if prior is not None:
        try:
            answer = first_accepted(table, _proposed(table, prior))
            cause = "" if answer else "it was not shown to reproduce every row"
        except (Mismatch, NotShown) as failure:
            cause = str(failure)
    if not (answer := answer or first_accepted(table, witnesses(table, deadline))):
        reason = (
            f"Least squares found neither a prior that reproduces {described(table)}, nor weights "
            f"that rule out every prior. {tolerances(table)}"
        )
        answer = CountAnswer("undecided", reason, subject=table)
    answer = replace(answer, reason=" ".join([answer.reason, *omissions(table)]))
    return (
        answer if prior is None else answer.proposed("unconfirmed" if cause else "confirmed", cause)
    )


def function_verdict(
    kind: str, function: Any, noise: CountNoise, interval: Any, budget: float, prior: object
) -> Answer:
    """A Python function at the counts in the interval, which for binomial noise may be left out."""
    from verify.decide.nearest.frame import exact_interval
    from verify.tables.sampling import at_counts

    if interval is None and not noise.trials:
        raise BadInput("a Python function is judged on a range: give interval=(start, end)")
    start, end = exact_interval((0, noise.trials) if interval is None else interval)
    if not 0 < floor(end) + 1 - ceil(start) <= MAX_SPAN:
        raise BadInput(f"the interval must hold from 1 to {MAX_SPAN:,} counts")
    table = at_counts(kind, function, range(ceil(start), floor(end) + 1), noise)
    answer = count_table_verdict(table, budget, prior)
    return replace(
        answer, reason=f"The function was judged as a table of its values. {answer.reason}"
    )


def _proposed(table: CountTable, prior: object) -> list[Witness]:
    """For a density, the atoms are scaled to the middle of what all the rows allow."""
    atoms, density = atoms_of(read_prior(prior, Floats().simplest), table.noise)
    if density != t.ZERO or not atoms:
        raise BadInput("a prior for a table must be a sum of terms such as 0.3 atom(mu - 1.5)")
    if table.kind != "rule":
        marginal = t.add(*(atom.moment(table.noise, 0) for atom in atoms))
        marginal = t.multiply(table.noise.carrier(t.Y), marginal)
        logs = np.array([float(enclose(marginal, row.y).log()) for row in table.rows])
        high, low = (bound - logs for bound in _log_bounds(table, 1))
        level = np.logaddexp(np.nanmin([*high, 1e300]), np.nanmax([*low, -1e300])) - np.log(2)
        atoms = [atom._replace(weight=t.multiply(_exp(level), atom.weight)) for atom in atoms]
    return [_consistent(list(atoms))]


def witnesses(table: CountTable, deadline: Deadline) -> Iterator[Witness]:
    """A prior is sought with the tolerances a little narrower, and weights with them wider."""
    yield from _plain(table)
    with suppress(RuntimeError, ValueError), np.errstate(all="ignore"):  # from least squares
        for width, far in (0.98, False), (0.98, True), (1.01, True):
            yield from _solved(Inequalities(table, width), far, deadline)


def _plain(table: CountTable) -> Iterator[Witness]:
    """A rule that decreases or stays at one value; or a row that is out of range."""
    rows, is_rule, noise = table.rows, table.kind == "rule", table.noise
    high, low = ([row.value + side * row.tolerance for row in rows] for side in (1, -1))
    if is_rule:
        j, top = 0, noise.bend or max(high)
        for k in range(len(rows)):
            if 0 < high[k] < min(low[j], top):
                x = np.array([_log_odds(table, float(high[k] + min(low[j], top)) / 2)])
                logs = _log_likelihood(table, np.array([float(rows[i].y) for i in (j, k)]), x)
                yield _separation([j, k], [-1, 1], -logs[:, 0])
                break
            j = k if low[k] >= low[j] else j
        if max(*low, 0) <= min(*high, top):
            middle = (max(*low, 0) + min(*high, top)) / 2
            yield _consistent([Atom(t.ONE, t.number(middle))])
    for k in reversed(range(len(rows)) if table.kind != "log-density" else ()):
        if high[k] < 0 or (is_rule and high[k] == 0):
            yield _separation([k], [1], np.zeros(1))
        elif is_rule and noise.trials and low[k] >= 1:
            yield _separation([k], [-1], np.zeros(1))


class Inequalities:
    """Σ weight·column(x) ≤ limit, in units of the tolerances. A mean is given by its log odds x.

    The upper bounds come first and then the lower ones. A rule also asks that each marginal be at
    least 1, on a scale that its own ratios suggest.
    """

    def __init__(self, table: CountTable, width: float) -> None:
        self.table, self.is_rule, self.width = table, table.kind == "rule", width
        self.y = y = np.array([float(row.y) for row in table.rows])
        self.tolerance = np.array([float(row.tolerance) for row in table.rows])
        if self.is_rule:
            self.value = np.array([float(row.value) for row in table.rows])
            self.tolerance = np.maximum(self.tolerance, 1e-300)
            self.odds = _log_odds(table, self._inside(self.value))
            steps = np.diff(y) * (self.odds[1:] + self.odds[:-1]) / 2
            steps -= (self.odds[1:] - self.odds[:-1]) / 2
            self.unit = _log_carrier(table, y) + np.r_[0, np.cumsum(steps)]
            self.unit += table.noise.bend * np.logaddexp(0, self.odds)
            self.limits = np.repeat([0.0, 0.0, -1.0], len(y))
        else:
            high, low = _log_bounds(table, width)
            low = np.where(np.isnan(low), -np.inf, low)
            self.unit = high + np.log1p(-np.exp(low - high)) - np.log(2)
            self.limits = np.r_[np.exp(high - self.unit), -np.exp(low - self.unit)]

    def _inside(self, value: Array) -> Array:
        room = np.minimum(self.tolerance, 0.5) / 2
        return np.clip(value, room, 1 - room if self.table.noise.trials else np.inf)

    def columns(self, x: Array) -> tuple[Array, Array]:
        """Each column is scaled to have 1 for its largest likelihood. The log scales come too."""
        logs = _log_likelihood(self.table, self.y, x) - self.unit[:, None]
        p = np.exp(logs - (scales := logs.max(axis=0)))
        if not self.is_rule:
            return np.vstack([p, -p]), scales
        miss = (_mean(self.table, x) - self.value[:, None]) / self.tolerance[:, None]
        whole = np.vstack([p * (miss - self.width), p * (-miss - self.width), -p])
        sizes = np.abs(whole).max(axis=0)
        return whole / sizes, scales + np.log(sizes)

    def grid(self, far: bool) -> Array:
        """Means that are evenly spaced in units of the noise, and some that approach the ends."""
        y, trials = self.y, self.table.noise.trials
        if trials:
            x = 2 * np.log(np.tan(np.linspace(0, np.pi / 2, 12 * int(trials**0.5) + 22)[1:-1]))
        else:
            top = max(y[-1], self.value.max() if self.is_rule else 0) ** 0.5 + 4
            x = 2 * np.log(np.linspace(0, top, min(8 * int(top), 2000))[1:])
        ends = np.geomspace(0.2, 30, 30)
        beyond = x[-1] + ends if far or trials else []
        return np.unique(np.r_[x[0] - ends, x, beyond, self.odds if self.is_rule else []])


def _solved(system: Inequalities, far: bool, deadline: Deadline) -> Iterator[Witness]:
    count, limits = len(system.y), system.limits
    x = system.grid(far)
    sample = np.unique(np.linspace(0, count - 1, FIRST_ROWS).astype(int))
    rows = np.flatnonzero(np.isin(np.arange(len(limits)) % count, sample))
    for _ in deadline.during(range(ROUNDS)):
        columns, scales = system.columns(x)
        matrix = np.hstack([columns[rows], np.eye(len(rows))])
        solution = nnls(matrix, limits[rows], maxiter=30 * matrix.shape[1])[0]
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
        x = np.unique(np.r_[system.grid(far), x[used], places[depths < 0], _beside(x, used)])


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
    return _separation(index.tolist(), (1 - 2 * side).tolist(), np.log(weights[kept]) - unit[index])


def _separation(rows: list[int], signs: list[int], logs: Array) -> Witness:
    sizes = (
        Fraction(DIGITS.exp(Decimal(max(log, -9000)))) for log in logs - logs.max(initial=-1e300)
    )
    weights = [{"row": k, "weight": s * w} for k, s, w in zip(rows, signs, sizes, strict=True)]
    return {"test": "count-table", "weights": weights}


def _prior(table: CountTable, x: Array, logs: Array) -> Witness:
    prior: list[Part] = []
    for place, log in zip(x, logs, strict=True):
        odds = DIGITS.exp(Decimal(place))
        at = Fraction(odds)
        if table.noise.trials:  # the nearer end keeps its digits
            small = Fraction(DIGITS.divide(min(odds, 1), 1 + odds))
            at = small if odds < 1 else 1 - small
            weight = _exp(log + table.noise.trials * np.logaddexp(0, place))
        else:  # far out, a float would not hold the digits of the exponent
            weight = t.call("exp", t.number(Fraction(str(log)) + at))
        prior.append(Atom(weight, t.number(at)))
    return _consistent(prior)


def _consistent(prior: list[Part]) -> Witness:
    return {"test": "count-consistent", "prior": listed(prior)}


def _exp(log: float) -> t.Node:
    if abs(log) < 600:
        return t.number(Fraction(DIGITS.exp(Decimal(log))))
    return t.call("exp", t.number(Fraction(str(log))))


def _log_bounds(table: CountTable, width: float) -> list[Array]:
    """The upper and the lower bounds on log m. One that has no logarithm is NaN."""
    bounds = (
        [ball(row.value + side * Fraction(width) * row.tolerance) for row in table.rows]
        for side in (1, -1)
    )
    logged = table.kind == "log-density"
    return [np.array([float(b if logged else b.log()) for b in column]) for column in bounds]


def _log_odds(table: CountTable, mean: Any) -> Any:
    return np.log(mean) - np.log1p(-table.noise.bend * mean)


def _mean(table: CountTable, x: Array) -> Array:
    return np.exp(x - table.noise.bend * np.logaddexp(0, x))


def _log_carrier(table: CountTable, y: Array) -> Array:
    n = table.noise.trials
    return -gammaln(y + 1) + (gammaln(n + 1) - gammaln(n - y + 1) if n else 0)


def _log_likelihood(table: CountTable, y: Array, x: Array) -> Array:
    """The logarithm of carrier(y)·odds^y."""
    return _log_carrier(table, y)[:, None] + np.outer(y, x)

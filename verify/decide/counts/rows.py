"""The rows of a table of counts in floats, and the witnesses that need no search."""

from collections.abc import Iterator
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from scipy.special import gammaln

from verify.decide.accept import Witness
from verify.decide.counts.parts import listed
from verify.kernel.balls import ball
from verify.kernel.counts.priors import Atom, Part
from verify.kernel.counts.subject import CountTable
from verify.kernel.expr import tree as t

Array = np.ndarray[Any, Any]

DIGITS = Context(prec=15)


def plain_witnesses(table: CountTable) -> Iterator[Witness]:
    """A rule that decreases or stays at one value; or a row that is out of range."""
    rows, is_rule, noise = table.rows, table.kind == "rule", table.noise
    high, low = ([row.value + side * row.tolerance for row in rows] for side in (1, -1))
    if is_rule:
        j, top = 0, Fraction(noise.bend) or max(high)
        for k in range(len(rows)):
            if 0 < high[k] < min(low[j], top):
                x = np.array([log_odds(table, float(high[k] + min(low[j], top)) / 2)])
                logs = log_likelihood(table, np.array([float(rows[i].y) for i in (j, k)]), x)
                yield separation([j, k], [-1, 1], -logs[:, 0])
                break
            j = k if low[k] >= low[j] else j
        if (least := max(*low, Fraction(0))) <= (most := min(*high, top)):
            yield reproduction([Atom(t.ONE, t.number((least + most) / 2))])
    for k in reversed(range(len(rows)) if table.kind != "log-density" else ()):
        if high[k] < 0 or (is_rule and high[k] == 0):
            yield separation([k], [1], np.zeros(1))
        elif is_rule and noise.trials and low[k] >= 1:
            yield separation([k], [-1], np.zeros(1))


def separation(rows: list[int], signs: list[int], logs: Array) -> Witness:
    sizes = (
        Fraction(DIGITS.exp(Decimal(max(log, -9000)))) for log in logs - logs.max(initial=-1e300)
    )
    weights = [{"row": k, "weight": s * w} for k, s, w in zip(rows, signs, sizes, strict=True)]
    return {"test": "count-table", "weights": weights}


def reproduction(prior: list[Part]) -> Witness:
    return {"test": "count-consistent", "prior": listed(prior)}


def exponential(log: float) -> t.Node:
    if abs(log) < 600:
        return t.number(Fraction(DIGITS.exp(Decimal(log))))
    return t.call("exp", t.number(Fraction(str(log))))


def log_bounds(table: CountTable, width: float) -> list[Array]:
    """The upper and the lower bounds on log m. One that has no logarithm is NaN."""
    bounds = (
        [ball(row.value + side * Fraction(width) * row.tolerance) for row in table.rows]
        for side in (1, -1)
    )
    logged = table.kind == "log-density"
    return [np.array([float(b if logged else b.log()) for b in column]) for column in bounds]


def log_odds(table: CountTable, mean: Any) -> Any:
    return np.log(mean) - np.log1p(-table.noise.bend * mean)


def mean_of(table: CountTable, x: Array) -> Array:
    return np.exp(x - table.noise.bend * np.logaddexp(0, x))


def log_carrier(table: CountTable, y: Array) -> Array:
    n = table.noise.trials
    return -gammaln(y + 1) + (gammaln(n + 1) - gammaln(n - y + 1) if n else 0)


def log_likelihood(table: CountTable, y: Array, x: Array) -> Array:
    """The logarithm of carrier(y)·odds^y."""
    return log_carrier(table, y)[:, None] + np.outer(y, x)

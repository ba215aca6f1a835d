"""A table within its tolerances: `consistent` if a prior reproduces it, and `table` if none can."""

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

from flint import arb

from verify.errors import NotShown
from verify.kernel.balls import ball, midpoint
from verify.kernel.checks.gaussian_sum import GaussianSum
from verify.kernel.checks.weights import (
    SumBetween,
    Term,
    Weight,
    read_weights,
    require_positive,
    rule_bound,
)
from verify.kernel.fields import Fields, misshapen, point
from verify.kernel.measure import Component, read_prior
from verify.kernel.tabulated import Row, Tabulated

Weighted = list[tuple[Weight, Row]]


class Reproduction(NamedTuple):
    prior: list[Component]
    verdict: str = "consistent"


class Separation(NamedTuple):
    weights: int  # how many


def consistent(table: Tabulated, witness: Fields) -> Reproduction:
    """A continuous function meets a row if it is low enough at one y and high enough at another."""
    prior, rows = read_prior(witness), table.rows
    shifts = [(Fraction(-1), Fraction(1))] * len(rows)  # the best for a rule, which increases
    if "shifts" in witness.document:
        shifts = [point(pair, "shifts") for pair in witness.items("shifts", len(rows))]
        if len(shifts) < len(rows) or any(abs(shift) > 1 for pair in shifts for shift in pair):
            raise misshapen("shifts", "two numbers from -1 to 1 for each row")
    bounds = [
        (sign, row.y + shift * row.y_tolerance, row.value + sign * row.tolerance)
        for row, pair in zip(rows, shifts, strict=True)
        for sign, shift in zip((1, -1), pair, strict=True)
    ]
    marginal = GaussianSum.of_prior(prior, table.noise, [y for _, y, _ in bounds])
    if table.kind == "rule":
        met = all(sign * (ball(v) - marginal.rule(ball(y))[0]) >= 0 for sign, y, v in bounds)
    else:  # each bound on m is a bound on the logarithm of its free factor
        factors: dict[int, list[arb]] = {1: [], -1: []}
        for sign, y, v in bounds:
            if (log := log_bound(table.kind, v)) is not None:
                factors[sign].append(log - marginal.log_series(ball(y), 1)[0])
            elif sign > 0:
                raise NotShown("a marginal is positive, and a row of the table is not")
        most = reduce(arb.min, factors[1])
        met = all(factor <= most for factor in factors[-1])
    if not met:
        raise NotShown("its prior is not shown to reproduce every row")
    return Reproduction(prior)


def log_bound(kind: str, value: Fraction) -> arb | None:
    """A bound in a density's or a log density's table, as one on log m. None if it has no log."""
    return ball(value) if kind == "log-density" else ball(value).log() if value > 0 else None


def check(table: Tabulated, witness: Fields) -> Separation:
    variance, last = table.noise.variance(), len(table.rows) - 1
    used = [(w, table.rows[w.place.integer("row", 0, last)]) for w in read_weights(witness)]
    if table.kind == "rule":
        require_positive([(_rule_terms(used, variance), None, None)])
    elif _largest_sum(used, table.kind) < 0:
        require_positive(_noise_stretches(used, variance))
    else:
        raise NotShown("the weighted sum of the table's values is not negative")
    return Separation(len(used))


def _rule_terms(used: Weighted, variance: arb) -> list[Term]:
    """A Bayes rule increases, so δ_F(y − τ) is at most value + tolerance; and likewise below."""
    return [
        rule_bound(
            w, row.y - w.sign * row.y_tolerance, ball(row.value + w.sign * row.tolerance), variance
        )
        for w, row in used
    ]


def _largest_sum(used: Weighted, kind: str) -> arb:
    """The most that Σ sign·weight·m(y) can be within the tolerances."""
    total = arb(0)
    for w, row in used:
        bound = ball(row.value + w.sign * row.tolerance)
        total += w.sign * (w.log.exp() * bound if kind == "density" else (w.log + bound).exp())
    return total


def _noise_stretches(used: Weighted, variance: arb) -> Iterator[SumBetween]:
    """Σ sign·weight·φ(y − μ) at its least over the tolerances of y, between neighbouring y.

    For sign 1 the worst y is the end of its interval that is further from μ. For sign −1 the
    nearer end bounds φ from above, once a factor e^(τ²/2σ²) covers μ within the interval.
    The positive factor e^(−μ²/2σ²) is left out.
    """
    breaks = sorted({row.y for _, row in used if row.y_tolerance})
    terms = [_noise_term(w, row, 1, variance) for w, row in used]
    for start, end in pairwise([None, *breaks, None]):
        for index, (w, row) in enumerate(used):
            if start is not None and row.y == start:  # μ has passed this row
                terms[index] = _noise_term(w, row, -1, variance)
        yield list(terms), _outer(start, variance, -1), _outer(end, variance, 1)


def _noise_term(w: Weight, row: Row, beyond: int, variance: arb) -> Term:
    """For those μ at which y − μ has the sign `beyond`."""
    y = row.y + w.sign * beyond * row.y_tolerance
    cover = ball(row.y_tolerance) ** 2 if w.sign < 0 else 0
    return Term(y, w.log + (cover - ball(y) * ball(y)) / (2 * variance), arb(w.sign), arb(0))


def _outer(mu: Fraction | None, variance: arb, direction: int) -> Fraction | None:
    """ν = μ/σ², rounded outwards."""
    if mu is None:
        return None
    nu = ball(mu) / variance
    return midpoint(nu.upper() if direction > 0 else nu.lower())

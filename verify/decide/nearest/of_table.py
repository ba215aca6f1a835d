"""The distance from a table to the nearest Bayes rule, with its values taken as printed."""

import math
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

import numpy as np
from flint import arb

from verify.decide.deadline import Deadline, seconds
from verify.decide.nearest.arguments import Number, exact_interval
from verify.decide.nearest.exchange import minimax
from verify.decide.nearest.lower import Weights, certified_lower, rounded_up, table_json, weight
from verify.decide.nearest.mixture import Mixture
from verify.decide.nearest.prior import BITS, Frame
from verify.decide.nearest.result import Distance
from verify.decide.nearest.rule import tweedie
from verify.decide.nearest.tube import Multipliers, Tube
from verify.decide.nearest.verdict import judge
from verify.errors import BadInput, NotShown
from verify.explain.subjects import omissions
from verify.formula.numbers import show
from verify.kernel.balls import ball, precision
from verify.kernel.tabulated import Tabulated


@precision(53, 10)
def table_distance(
    table: Tabulated,
    interval: tuple[Number | None, Number | None] = (None, None),
    budget: float = 20.0,
) -> Distance:
    """Bound the distance on the rows in the interval, which by default are all.

    A rule is compared at its rows. For a density, the mean of δ from each row to the next is.
    The lower bound is 0 if the table is consistent with a prior within its tolerances.
    """
    deadline = Deadline.after(seconds(budget))
    table = _within(table, interval)
    y = [row.y for row in table.rows]
    with precision(BITS):
        noise = table.noise.sd(BITS)
        target = _printed_rule(table, noise**2)
        frame = Frame.around((y[0] + y[-1]) / 2, target, noise)
        u = np.array([frame.u(at) for at in y])
        x = frame.xs(target)
        if table.kind == "rule":
            tube, sites = Tube.around(u, x), u
        else:
            steps = np.array([float((after - at) / frame.sigma) for at, after in pairwise(y)])
            tube = Tube(np.concatenate([u[:-1], u[1:]]), np.tile(x, 2), np.tile(steps, 2))
            sites = u[:-1] + steps / 2
        bracket = minimax(tube, deadline.share(0.5))
        prior = frame.prior(bracket.measure)
        upper = _largest_error(table, target, prior.marginal(noise, frame.y0))

    def weights(dual: Multipliers) -> Weights:
        found = []
        for row, log in zip(dual.rows.tolist(), dual.logs.tolist(), strict=True):
            half, site = divmod(row, tube.sites)
            log -= math.log(tube.step[row] or 1)
            base = y[site + half] if tube.step[row] else y[site]
            found.append(weight({"row": site}, 1 - 2 * half, frame.log_weight(log, base)))
        return found

    unit = float(noise)
    lower, certificate = certified_lower(table_json(table), {}, bracket, unit, weights)
    notes = omissions(table)
    if certificate is not None and judge(table, deadline)[0] is not None:
        lower, certificate = 0.0, None
        notes += (
            "Within its tolerances the table is consistent with a prior, so the lower bound is 0.",
        )
    elif lower > 0 and (rounding := _rounding(table, unit)) > lower / 10:
        notes += (
            f"Values count as printed; their rounding moves the rule by up to {rounding:.2g}.",
        )
    curves = frame.curves(sites, x, x + tube.excess(bracket.measure)[: tube.sites])
    return Distance(
        lower, rounded_up(upper), prior, certificate, table, (y[0], y[-1]), *curves, notes
    )


def _rounding(table: Tabulated, sigma: float) -> float:
    """About how far the values' tolerances can move the rule."""
    if table.kind == "rule":
        return max(float(row.tolerance) for row in table.rows)
    if table.kind == "density":
        play = np.array([float(min(row.tolerance, row.value) / row.value) for row in table.rows])
    else:
        play = np.array([float(row.tolerance) for row in table.rows])
    steps = np.array([float(after.y - row.y) for row, after in pairwise(table.rows)])
    return sigma**2 * float(((play[1:] + play[:-1]) / steps).max())


def _within(table: Tabulated, interval: tuple[Number | None, Number | None]) -> Tabulated:
    """The rows in the interval, less those where a density has no logarithm."""
    start, end = table.rows[0].y, table.rows[-1].y
    if interval != (None, None):
        start, end = exact_interval(
            (
                start if interval[0] is None else interval[0],
                end if interval[1] is None else interval[1],
            )
        )
    inside = [row for row in table.rows if start <= row.y <= end]
    rows = tuple(row for row in inside if table.kind != "density" or row.value > 0)
    if len(rows) < (1 if table.kind == "rule" else 2):
        needs = "a row" if table.kind == "rule" else "two rows of positive density"
        raise BadInput(f"a distance needs {needs} with y from {show(start)} to {show(end)}")
    return replace(table, rows=rows, left_out=table.left_out + len(inside) - len(rows))


def _printed_rule(table: Tabulated, variance: arb) -> list[arb]:
    values = [ball(row.value) for row in table.rows]
    if table.kind == "rule":
        return values
    logs = [value.log() for value in values] if table.kind == "density" else values
    return _mean_rule([row.y for row in table.rows], logs, variance)


def _mean_rule(y: list[Fraction], log_m: list[arb], variance: arb) -> list[arb]:
    """The mean of δ = y + σ²(log m)′ from each y to the next."""
    return [
        ball((a + b) / 2) + variance * (after - before) / ball(b - a)
        for (a, before), (b, after) in pairwise(zip(y, log_m, strict=True))
    ]


def _largest_error(table: Tabulated, target: list[arb], marginal: Mixture) -> float:
    y, variance = [row.y for row in table.rows], marginal.h**2
    try:
        series = [marginal.log_series(ball(at), 2) for at in y]
    except NotShown:
        return math.inf
    if table.kind == "rule":
        bayes = [tweedie(terms, ball(at), variance)[0] for at, terms in zip(y, series, strict=True)]
    else:
        bayes = _mean_rule(y, [terms[0] for terms in series], variance)
    return max(float((a - b).abs_upper()) for a, b in zip(bayes, target, strict=True))

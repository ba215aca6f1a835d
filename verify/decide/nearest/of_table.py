"""The distance from a table to the nearest Bayes rule, with its values taken as printed."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np

from verify.decide.accept import Witness
from verify.decide.deadline import Deadline, seconds
from verify.decide.nearest.certify import certify, lower_claims, upper_claims
from verify.decide.nearest.frame import BITS, Frame, Number, exact_interval
from verify.decide.nearest.minimax import minimax
from verify.decide.nearest.result import Distance
from verify.decide.nearest.rule_constraints import Multipliers, RuleConstraints
from verify.decide.nearest.verdict import is_consistent
from verify.errors import BadInput
from verify.explain.subjects import omissions
from verify.formula.numbers import show
from verify.kernel.balls import precision
from verify.kernel.checks.upper_bound import printed_rule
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
    if not isinstance(table, Tabulated):
        raise BadInput("a distance is for normal noise only; `table_verdict` judges counts")
    deadline = Deadline.after(seconds(budget))
    table = within(table, interval)
    y = [row.y for row in table.rows]
    with precision(BITS):
        noise, target = table.noise.sd(), printed_rule(table)
        frame = Frame.around((y[0] + y[-1]) / 2, target, noise)
        u = np.array([frame.u(at) for at in y])
        x = frame.xs(target)
        if table.kind == "rule":
            system, sites = RuleConstraints.around(u, x), u
        else:
            steps = np.array([float((after - at) / frame.sigma) for at, after in pairwise(y)])
            system = RuleConstraints(
                np.concatenate([u[:-1], u[1:]]), np.tile(x, 2), np.tile(steps, 2)
            )
            sites = u[:-1] + steps / 2
        bracket = minimax(system, deadline.share(0.5))

    def weights(dual: Multipliers) -> list[Witness]:
        found = []
        for row, log in zip(dual.rows.tolist(), dual.logs.tolist(), strict=True):
            half, site = divmod(row, system.sites)
            log -= math.log(system.step[row] or 1)
            base = y[site + half] if system.step[row] else y[site]
            found.append({"row": site} | frame.weight(1 - 2 * half, log, base))
        return found

    prior, notes = frame.prior(bracket.measure), omissions(table)
    lowers = list(lower_claims(bracket.lower, prior.sigma, weights))
    if lowers and is_consistent(table, deadline):
        lowers = []
        notes += (
            "Within its tolerances the table is consistent with a prior, so the lower bound is 0.",
        )
    accepted = certify(table, {}, iter(lowers), upper_claims(prior, bracket.upper, deadline))
    curves = frame.curves(sites, x, x + system.excess(bracket.measure)[: system.sites])
    found = Distance.of(table, (y[0], y[-1]), accepted, prior, curves)
    if found.lower > 0 and (rounding := _rounding(table, prior.sigma)) > found.lower / 10:
        notes += (
            f"Values count as printed; their rounding moves the rule by up to {rounding:.2g}.",
        )
    return replace(found, notes=notes)


def _rounding(table: Tabulated, sigma: float) -> float:
    """About how far the values' tolerances can move the rule."""
    if table.kind == "rule":
        return max(float(row.tolerance) for row in table.rows)
    if table.kind == "density":
        tolerance = np.array(
            [float(min(row.tolerance, row.value) / row.value) for row in table.rows]
        )
    else:
        tolerance = np.array([float(row.tolerance) for row in table.rows])
    steps = np.array([float(after.y - row.y) for row, after in pairwise(table.rows)])
    return sigma**2 * float(((tolerance[1:] + tolerance[:-1]) / steps).max())


def within(table: Tabulated, interval: tuple[Number | None, Number | None]) -> Tabulated:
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

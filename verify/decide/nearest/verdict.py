"""Is a table Bayes? A prior that reproduces it within its tolerances, or a certificate."""

from fractions import Fraction

import numpy as np
from flint import arb

from verify.decide.answer import Answer
from verify.decide.deadline import Deadline, seconds
from verify.decide.nearest.band import Band, fit_band
from verify.decide.nearest.exchange import minimax
from verify.decide.nearest.inner_rows import with_consistent_range
from verify.decide.nearest.lower import Weights, accepted, table_json, weight
from verify.decide.nearest.prior import BITS, AtomicPrior, Frame
from verify.decide.nearest.rule import tweedie
from verify.decide.nearest.tube import Tube
from verify.errors import NotShown
from verify.explain.prior import Prior
from verify.explain.subjects import described, omissions, tolerances
from verify.kernel.balls import ball, midpoint, precision
from verify.kernel.certificate import Certificate
from verify.kernel.expr import tree as t
from verify.kernel.measure import FAMILIES, Named
from verify.kernel.recheck import recheck
from verify.kernel.tabulated import Row, Tabulated

Outcome = tuple[AtomicPrior | None, Certificate | None]


@precision(53, 10)
def table_verdict(table: Tabulated, budget: float = 20.0) -> Answer:
    """`consistent` with a prior, `not-bayes` with a certificate, or else `undecided`.

    >>> from verify.tables import tabulate
    >>> table_verdict(tabulate([-1, 0, 1], density=[0.114, 0.564, 0.114])).verdict
    'not-bayes'
    """
    deadline = Deadline.after(seconds(budget))
    prior, certificate = judge(table, deadline)
    if certificate is not None:
        reason = " ".join([recheck(certificate).statement, *omissions(table)])
        answer = Answer("not-bayes", reason, None, certificate, table)
        return with_consistent_range(answer, table, _is_consistent, deadline.share(0.5))
    allowed = " ".join([tolerances(table), *omissions(table)])
    if prior is None:
        reason = (
            f"Linear programmes found neither a prior that reproduces {described(table)}, nor "
            f"weights that rule out every prior. {allowed}"
        )
        return Answer("undecided", reason, subject=table)
    factor = "" if table.kind == "rule" else " and up to a constant factor of the density"
    reason = (
        f"Within its tolerances{factor}, the prior reproduces {described(table)}. "
        f"{allowed} That says nothing of the function between the rows or beyond them."
    )
    parts = [
        Named(t.call("exp", t.number(Fraction(log))), FAMILIES["atom"], (t.number(Fraction(at)),))
        for at, log in zip(prior.atoms, prior.log_weights, strict=True)
    ]
    return Answer("consistent", reason, Prior.of(parts), None, table)


def judge(table: Tabulated, deadline: Deadline) -> Outcome:
    """A prior shown to reproduce the table, or an accepted certificate, or neither."""
    with precision(BITS):
        return (_judge_rule if table.kind == "rule" else _judge_density)(table, deadline)


def _is_consistent(table: Tabulated, deadline: Deadline) -> bool:
    return judge(table, deadline)[0] is not None


def _convict(table: Tabulated, weights: Weights) -> Certificate | None:
    return accepted(table_json(table), {"test": "table", "weights": weights})


def _judge_rule(table: Tabulated, deadline: Deadline) -> Outcome:
    """δ_F increases, so it meets a row if it is low enough at y − τ and high enough at y + τ."""
    rows, noise = table.rows, table.noise.sd(BITS)
    bounds = [
        (sign, row.y - sign * row.y_tolerance, ball(row.value + sign * row.tolerance))
        for sign in (1, -1)
        for row in rows
    ]
    values = [value for *_, value in bounds]
    frame = Frame.around((rows[0].y + rows[-1].y) / 2, values, noise)
    u = np.array([frame.u(y) for _, y, _ in bounds])
    bracket = minimax(Tube(u, frame.xs(values), np.zeros(len(u))), deadline, sign_only=True)
    if bracket.upper < 0:
        prior = frame.prior(bracket.measure)
        marginal = prior.marginal(noise, frame.y0)
        if all(
            sign * (tweedie(marginal.log_series(ball(y), 2), ball(y), noise**2)[0] - value) <= 0
            for sign, y, value in bounds
        ):
            return prior, None
    for _, dual in bracket.lower[:3]:
        weights = [
            weight({"row": row % len(rows)}, bounds[row][0], frame.log_weight(log, bounds[row][1]))
            for row, log in zip(dual.rows.tolist(), dual.logs.tolist(), strict=True)
        ]
        if certificate := _convict(table, weights):
            return None, certificate
    return None, None


def _log_bound(row: Row, sign: int, kind: str) -> arb | None:
    """The logarithm of the most (sign 1) or the least (−1) that m may be, if that is positive."""
    bound = row.value + sign * row.tolerance
    if kind == "log-density":
        return ball(bound)
    return ball(bound).log() if bound > 0 else None


def _judge_density(table: Tabulated, deadline: Deadline) -> Outcome:
    rows, noise = table.rows, table.noise.sd(BITS)
    ceilings, floors = ([_log_bound(row, s, table.kind) for row in rows] for s in (1, -1))
    if None in ceilings:  # the density is negative there
        return None, _convict(table, [weight({"row": ceilings.index(None)}, 1, Fraction(0))])
    y0 = (rows[0].y + rows[-1].y) / 2
    frame = Frame(y0, y0, midpoint(noise))
    bounds = [
        (index, sign, log)
        for sign, logs in ((1, ceilings), (-1, floors))
        for index, log in enumerate(logs)
        if log is not None
    ]
    level = max((log for *_, log in bounds), key=arb.mid).mid()
    widths = [
        1.0 if low is None else float(high - low) / 2
        for high, low in zip(ceilings, floors, strict=True)
    ]
    band = Band(
        u=np.array([frame.u(rows[index].y) for index, *_ in bounds]),
        play=np.array([float(rows[index].y_tolerance / frame.sigma) for index, *_ in bounds]),
        sign=np.array([sign for _, sign, _ in bounds]),
        log=np.array([float(log - level) for *_, log in bounds]),
        unit=np.array([min(widths[index], 0.5) for index, *_ in bounds]),
    )
    measure, dual = fit_band(band, deadline)
    if dual is not None:
        weights = [
            weight({"row": bounds[row][0]}, bounds[row][1], round(Fraction(log), 15))
            for row, log in zip(dual.rows.tolist(), dual.logs.tolist(), strict=True)
        ]
        return None, _convict(table, weights)
    for _ in range(6 if band.play.any() else 1):
        if measure is None:
            break
        pinned, prior = band.pinned(measure), frame.prior(measure)
        places = [_within(rows[i], frame.y(u)) for (i, *_), u in zip(bounds, pinned.u, strict=True)]
        if _reproduces(
            prior,
            noise,
            frame,
            [(y, s, log) for y, (_, s, log) in zip(places, bounds, strict=True)],
        ):
            return prior, None
        if band.play.any():
            measure, _ = fit_band(pinned, deadline)
    return None, None


def _within(row: Row, y: Fraction) -> Fraction:
    return min(max(y, row.y - row.y_tolerance), row.y + row.y_tolerance)


def _reproduces(
    prior: AtomicPrior, noise: arb, frame: Frame, bounds: list[tuple[Fraction, int, arb]]
) -> bool:
    """Whether one multiple of the prior's marginal meets every bound (y, sign, log m).

    Below a row's upper bound at one y and above its lower bound at another, m meets both between.
    """
    marginal = prior.marginal(noise, frame.y0)
    try:
        room = [(sign, log - marginal.log_series(ball(y), 1)[0]) for y, sign, log in bounds]
    except NotShown:
        return False
    most = min(factor.lower() for sign, factor in room if sign > 0)
    return all(factor.upper() <= most for sign, factor in room if sign < 0)

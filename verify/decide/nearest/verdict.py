"""Is a table Bayes? A prior that reproduces it within its tolerances, or weights against all."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np
from flint import arb

from verify.decide.accept import Accepted, Witness, accept
from verify.decide.answer import Answer
from verify.decide.deadline import Deadline, seconds
from verify.decide.nearest.density_constraints import DensityConstraints, fit_density
from verify.decide.nearest.frame import BITS, Frame
from verify.decide.nearest.inner_rows import with_consistent_range
from verify.decide.nearest.minimax import minimax
from verify.decide.nearest.rule_constraints import RuleConstraints
from verify.decide.prior.proposal import read_prior, split_atoms
from verify.decide.rounding import Floats
from verify.errors import BadInput
from verify.explain.subjects import described, omissions, tolerances
from verify.kernel.balls import ball, fraction, midpoint, precision
from verify.kernel.checks.table import log_bound
from verify.kernel.counts.subject import CountTable
from verify.kernel.expr import tree as t
from verify.kernel.expr.polynomial import polynomial
from verify.kernel.tabulated import Tabulated


@precision(53, 10)
def table_verdict(
    table: Tabulated | CountTable, budget: float = 20.0, prior: object = None
) -> Answer:
    """`consistent` or `not-bayes`, each with a certificate, or else `undecided`.

    `prior` is a sum of atoms in mu, to be confirmed within the table's tolerances.

    >>> from verify.tables import tabulate
    >>> table_verdict(tabulate([-1, 0, 1], density=[0.114, 0.564, 0.114])).verdict
    'not-bayes'
    """
    if isinstance(table, CountTable):
        from verify.decide.counts.table import count_table_verdict

        return count_table_verdict(table, budget, prior)
    deadline = Deadline.after(seconds(budget))
    atoms = None if prior is None else _proposed_atoms(prior)
    accepted = _judge(table, deadline)
    # The y that suit the prior that was found are tried for the proposed one too.
    hints = accepted.certificate.witness if accepted else {"bits": BITS}
    confirmed = atoms and accept(table, {**hints, "test": "consistent", "prior": atoms})
    if accepted := confirmed or accepted:
        answer = Answer.of(table, *accepted)
    else:
        reason = (
            f"Linear programmes found neither a prior that reproduces {described(table)}, nor "
            f"weights that rule out every prior. {tolerances(table)}"
        )
        answer = Answer("undecided", reason, subject=table)
    answer = replace(answer, reason=" ".join([answer.reason, *omissions(table)]))
    if atoms is not None:
        cause = "it was not shown to reproduce every row"
        answer = answer.proposed("confirmed" if confirmed else "unconfirmed", cause)
    if answer.verdict == "not-bayes":
        return with_consistent_range(answer, table, is_consistent, deadline.share(0.5))
    return answer


def _proposed_atoms(prior: object) -> list[Witness]:
    terms, density = split_atoms(read_prior(prior, Floats().simplest))
    lines = [polynomial(line) for _, line in terms]
    if density != t.ZERO or not all(line and line.degree() == 1 for line in lines):
        raise BadInput("a prior for a table must be a sum of terms such as 0.3 atom(mu - 1.5)")
    return [
        {
            "family": "atom",
            "at": fraction(-b / a),
            "weight": t.divide(w, t.number(fraction(abs(a)))),
        }
        for (w, _), (b, a) in zip(terms, (line.coeffs() for line in lines if line), strict=True)
    ]


def is_consistent(table: Tabulated, deadline: Deadline) -> bool:
    accepted = _judge(table, deadline)
    return accepted is not None and accepted.checked.verdict == "consistent"


@precision(BITS)
def _judge(table: Tabulated, deadline: Deadline) -> Accepted | None:
    search = _search_rule if table.kind == "rule" else _search_density
    tried = (accept(table, witness | {"bits": BITS}) for witness in search(table, deadline))
    return next((found for found in tried if found and found.checked.verdict), None)


def _search_rule(table: Tabulated, deadline: Deadline) -> Iterator[Witness]:
    """δ_F increases, so it meets a row if it is low enough at y − τ and high enough at y + τ."""
    rows = table.rows
    bounds = [(sign, row.y - sign * row.y_tolerance) for sign in (1, -1) for row in rows]
    values = [ball(row.value + sign * row.tolerance) for sign in (1, -1) for row in rows]
    frame = Frame.around((rows[0].y + rows[-1].y) / 2, values, table.noise.sd())
    u = np.array([frame.u(y) for _, y in bounds])
    bracket = minimax(
        RuleConstraints(u, frame.xs(values), np.zeros(len(u))), deadline, sign_only=True
    )
    if bracket.upper < 0:
        yield {"test": "consistent", "prior": frame.prior(bracket.measure).components(exact=False)}
    for _, dual in bracket.lower[:3]:
        weights = [
            {"row": k % len(rows)} | frame.weight(bounds[k][0], log, bounds[k][1])
            for k, log in zip(dual.rows.tolist(), dual.logs.tolist(), strict=True)
        ]
        yield {"test": "table", "weights": weights}


def _search_density(table: Tabulated, deadline: Deadline) -> Iterator[Witness]:
    rows, y0 = table.rows, (table.rows[0].y + table.rows[-1].y) / 2
    ceilings, floors = (
        [log_bound(table.kind, row.value + sign * row.tolerance) for row in rows]
        for sign in (1, -1)
    )
    if None in ceilings:  # the density is negative there
        weight = {"row": ceilings.index(None), "sign": 1, "log_weight": "0"}
        yield {"test": "table", "weights": [weight]}
        return
    frame = Frame(y0, y0, midpoint(table.noise.sd()))
    every = [*ceilings, *floors]
    side, index = np.divmod([k for k, log in enumerate(every) if log is not None], len(rows))
    logs = [log for log in every if log is not None]
    level = max(logs, key=arb.mid).mid()
    widths = [
        1.0 if low is None else float(high - low) / 2
        for high, low in zip(ceilings, floors, strict=True)
    ]
    system = DensityConstraints(
        u=np.array([frame.u(row.y) for row in rows])[index],
        tolerance=np.array([float(row.y_tolerance / frame.sigma) for row in rows])[index],
        sign=1 - 2 * side,
        log=np.array([float(log - level) for log in logs]),
        unit=np.minimum(widths, 0.5)[index],
    )
    measure, dual = fit_density(system, deadline)
    if dual is not None:
        weights = [
            {
                "row": int(index[k]),
                "sign": int(system.sign[k]),
                "log_weight": round(Fraction(log), 15),
            }
            for k, log in zip(dual.rows.tolist(), dual.logs.tolist(), strict=True)
        ]
        yield {"test": "table", "weights": weights}
        return
    for _ in range(6):  # the y are fixed to suit the prior, and the prior is fitted again
        if measure is None:
            return
        witness: Witness = {
            "test": "consistent",
            "prior": frame.prior(measure).components(exact=False),
        }
        if not system.tolerance.any():
            yield witness
            return
        shifts = np.zeros((len(rows), 2))
        shifts[index, side] = best = system.best_shifts(measure)
        yield witness | {"shifts": [[f"{a:g}", f"{b:g}"] for a, b in shifts]}
        fixed = replace(
            system, u=system.u + best * system.tolerance, tolerance=0 * system.tolerance
        )
        measure, _ = fit_density(fixed, deadline)

"""Is a table of counts Bayes? A prior that reproduces it, or weights against all."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil, floor, inf
from typing import Any

import numpy as np

from verify.decide.accept import Witness
from verify.decide.answer import Answer
from verify.decide.counts.answer import CountAnswer, first_accepted
from verify.decide.counts.inequalities import FIRST_ROWS, Inequalities, centred, solved
from verify.decide.counts.proposal import atoms_of
from verify.decide.counts.rows import (
    exponential,
    log_bounds,
    plain_witnesses,
    reproduction,
)
from verify.decide.deadline import Deadline, seconds
from verify.decide.prior.proposal import Mismatch, read_prior
from verify.decide.rounding import Floats
from verify.errors import BadInput, NotShown
from verify.explain.subjects import described, omissions, tolerances
from verify.kernel.balls import precision
from verify.kernel.checks.counts.table import MAX_SPAN
from verify.kernel.counts.subject import CountTable
from verify.kernel.expr import tree as t
from verify.kernel.expr.real import enclose
from verify.kernel.noise import CountNoise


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
    from verify.decide.nearest.sampling import at_counts

    if interval is None and not noise.trials:
        raise BadInput("a Python function is judged on a range: give interval=(start, end)")
    start, end = exact_interval((0, noise.trials or 0) if interval is None else interval)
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
        high, low = (bound - logs for bound in log_bounds(table, 1))
        level = np.logaddexp(np.nanmin([*high, 1e300]), np.nanmax([*low, -1e300])) - np.log(2)
        atoms = [
            atom._replace(weight=t.multiply(exponential(level), atom.weight)) for atom in atoms
        ]
    return [reproduction(list(atoms))]


def witnesses(table: CountTable, deadline: Deadline) -> Iterator[Witness]:
    """A prior is sought with the tolerances a little narrower, and weights with them wider.

    A prior whose means stay near the counts is preferred to one that is mostly far beyond them.
    """
    yield from plain_witnesses(table)
    with np.errstate(all="ignore"):
        if table.kind != "rule" and len(table.rows) > FIRST_ROWS:
            yield from centred(Inequalities(table, 0.98), deadline.share(0.3))
        for reach in (inf,) if table.noise.trials else (0.5, 4, inf):
            yield from solved(Inequalities(table, 0.98), reach, deadline)
        for first, end in deadline.during(_windows(len(table.rows))):
            window = Inequalities(replace(table, rows=table.rows[first:end]), 1.01, first)
            yield from solved(window, inf, deadline)


def _windows(count: int) -> Iterator[tuple[int, int]]:
    """Runs of rows, the shortest first, which give short witnesses; and last the whole table."""
    for size in 8, 32:
        if size < count:
            starts = np.linspace(0, count - size, min(2 * count // size, 24)).astype(int)
            yield from ((first, first + size) for first in starts.tolist())
    yield 0, count

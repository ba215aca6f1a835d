"""The distance from a formula's rule to the nearest Bayes rule, over an interval."""

import math
import statistics
from dataclasses import replace
from fractions import Fraction
from typing import Required, TypedDict, Unpack, overload

import numpy as np
from flint import arb_poly

from verify.decide.accept import Witness
from verify.decide.deadline import Deadline, seconds
from verify.decide.domain import check_convergence
from verify.decide.nearest.certify import certify, lower_claims, upper_claims
from verify.decide.nearest.frame import BITS, Atoms, Frame, Number, exact_interval
from verify.decide.nearest.from_prior import Gap, gap
from verify.decide.nearest.minimax import minimax
from verify.decide.nearest.of_function import AS_A_TABLE, table_of
from verify.decide.nearest.of_table import table_distance
from verify.decide.nearest.outline import Cell, outline, split_at_knots
from verify.decide.nearest.programme import Array, dips
from verify.decide.nearest.result import Distance
from verify.decide.nearest.rule_constraints import Multipliers, RuleConstraints
from verify.decide.nearest.sampling import Function
from verify.errors import BadInput
from verify.formula.reading import is_function, read_subject, the_only
from verify.kernel.balls import ball, precision
from verify.kernel.checks.rule import ORDER, Rule


class _Question(TypedDict, total=False):
    density: str | Function | None
    log_density: str | Function | None
    rule: str | Function | None
    interval: Required[tuple[Number, Number]]
    sigma: Number
    budget: float


@overload
def distance(*, prior: None = None, **question: Unpack[_Question]) -> Distance: ...
@overload
def distance(*, prior: str, **question: Unpack[_Question]) -> Gap: ...
@precision(53, 10)
def distance(
    *,
    density: str | Function | None = None,
    log_density: str | Function | None = None,
    rule: str | Function | None = None,
    interval: tuple[Number, Number],
    sigma: Number = 1,
    prior: str | None = None,
    budget: float = 20.0,
) -> Distance | Gap:
    """Bound the least possible max |δ − δ_F| on the interval, over all priors F.

    With a `prior`, a formula in mu, bound it for that one F.

    Give one formula in y, or a Python function, which is judged as a table. After about `budget`
    seconds the bounds reached so far are returned.

    >>> found = distance(rule="y/2 - 0.04*y^3", interval=(-3, 3))
    >>> found.lower <= 0.1694 <= found.upper <= 1.02 * found.lower
    True
    """
    kind, formula = the_only(density, log_density, rule)
    if is_function(formula):
        table = table_of(kind, formula, interval, sigma)
        found = (
            table_distance(table, budget=budget)
            if prior is None
            else gap(table, prior, interval, budget)
        )
        return replace(found, notes=(*found.notes, AS_A_TABLE))
    subject = read_subject(kind, formula, sigma)
    start, end = exact_interval(interval)
    check_convergence(subject.tree, [start + (end - start) * k / 7 for k in (1, 6)])
    if prior is not None:
        return gap(subject, prior, interval, budget)
    deadline = Deadline.after(seconds(budget))
    with precision(BITS):
        noise, early = subject.noise.sd(), Deadline.after(max(budget, 2) * 0.4)
        parts = split_at_knots(Rule.of(subject, start, end), early)
        cells = outline(parts, unit := float(noise), early)
        reliable = _reliable(cells, unit)
        frame = Frame.around((start + end) / 2, [cell.polynomial[0] for cell in reliable], noise)
        sites = _Sites(reliable, frame)
        u, x = sites.at(sites.grid)
        bracket = minimax(RuleConstraints.around(u, x), deadline.share(0.6))
        error = math.inf
        if all(cell.error < math.inf for cell in cells):
            error = _Sites(cells, frame).largest_error(bracket.measure)
    best, knots = frame.prior(bracket.measure), [part.low for part in parts[1:]]
    accepted = certify(
        subject,
        {"from": start, "to": end},
        lower_claims(bracket.lower, unit, sites.weights),
        (claim | {"knots": knots} for claim in upper_claims(best, error, deadline)),
    )
    curves = frame.curves(u, x, bracket.measure.at(u)[1])
    return Distance.of(subject, (start, end), accepted, best, curves)


def _reliable(cells: list[Cell], sigma: float) -> list[Cell]:
    """The cells whose polynomials may guide the search: not across a jump, nor left unrefined."""
    finite = [cell for cell in cells if cell.error < math.inf]
    if not finite:
        raise BadInput("the rule could not be bounded anywhere on this interval in the time given")
    usual = statistics.median(cell.error for cell in finite)
    limits = {True: max(100 * usual, sigma), False: 1e-4 * sigma}
    return [cell for cell in finite if cell.error < limits[cell.smooth]] or finite


class _Sites:
    """An outline in a frame, with a grid on it. The site 2k + a is a fraction a along cell k."""

    def __init__(self, cells: list[Cell], frame: Frame) -> None:
        self.cells, self.frame = cells, frame
        self.ends = np.array([[frame.u(cell.low), frame.u(cell.high)] for cell in cells])
        self.polynomials = np.zeros((len(cells), ORDER))  # on [−1, 1]
        for row, cell in zip(self.polynomials, cells, strict=True):
            stretched = cell.polynomial(arb_poly([0, ball((cell.high - cell.low) / 2)]))
            terms = (stretched - ball(frame.mu0)).coeffs()
            row[: len(terms)] = [float(term / ball(frame.sigma)) for term in terms]
        widths = self.ends[:, 1] - self.ends[:, 0]
        variations = np.minimum(abs(self.polynomials[:, 1:]).sum(axis=1), 1e300 / len(cells))
        shares = widths / max(widths.sum(), 1e-300) * np.clip(20 * widths.sum(), 1000, 6000)
        shares += variations / max(variations.sum(), 1e-300) * 600
        grids = [  # a short cell that is not smooth is at a knot; a long one is a flat stretch
            np.linspace(0, 1, 2 ** math.ceil(math.log2(share + 2)) + 1)
            if cell.smooth or width >= 0.01
            else np.array([0.5])
            for cell, width, share in zip(cells, widths, shares, strict=True)
        ]
        self.grid = np.concatenate([2 * k + along for k, along in enumerate(grids)])

    def at(self, sites: Array) -> tuple[Array, Array]:
        """Their u, and the rule there."""
        k, along = (sites // 2).astype(int), np.minimum(sites % 2, 1)
        u = self.ends[k, 0] * (1 - along) + self.ends[k, 1] * along
        return u, np.polynomial.polynomial.polyval(2 * along - 1, self.polynomials[k].T, False)

    def largest_error(self, measure: Atoms) -> float:
        """max |δ − δ_F| in units of σ, as far as doubles show."""
        errors = np.array([cell.error for cell in self.cells]) / float(self.frame.sigma)

        def negated(sites: Array) -> Array:
            u, x = self.at(sites)
            return -abs(x - measure.at(u)[1]) - errors[(sites // 2).astype(int)]

        grid = np.union1d(self.grid, np.arange(2 * len(self.cells)))
        return -float(dips(negated, grid, 200)[1].min())

    def weights(self, dual: Multipliers) -> list[Witness]:
        found = []
        for row, log in zip(dual.rows.tolist(), dual.logs.tolist(), strict=True):
            half, site = divmod(row, len(self.grid))
            k, along = divmod(Fraction(self.grid[site]), 2)
            y = self.cells[k].low + along * (self.cells[k].high - self.cells[k].low)
            side = -1 if along == 1 else 1
            found.append({"y": y, "side": side} | self.frame.weight(1 - 2 * half, log, y))
        return found

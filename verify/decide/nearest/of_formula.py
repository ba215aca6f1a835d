"""The distance from a formula's rule to the nearest Bayes rule, over an interval."""

import math
import statistics
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from flint import arb_poly

from verify.decide.accept import subject_json
from verify.decide.deadline import Deadline, seconds
from verify.decide.nearest.arguments import Number, exact_interval
from verify.decide.nearest.exchange import minimax
from verify.decide.nearest.lower import Weights, certified_lower, rounded_up, weight
from verify.decide.nearest.mixture import Array
from verify.decide.nearest.outline import Cell, outline
from verify.decide.nearest.prior import BITS, Frame
from verify.decide.nearest.result import Distance
from verify.decide.nearest.rule import Rule
from verify.decide.nearest.tube import Multipliers, Tube
from verify.decide.nearest.upper import largest_error
from verify.errors import BadInput
from verify.formula.numbers import rational_text
from verify.formula.reading import read_subject, the_only
from verify.kernel.balls import ball, precision


@precision(53, 10)
def distance(
    *,
    density: str | None = None,
    log_density: str | None = None,
    rule: str | None = None,
    interval: tuple[Number, Number],
    sigma: Number = 1,
    budget: float = 20.0,
) -> Distance:
    """Bound the least possible max |δ − δ_F| on the interval, over all priors F.

    Give one formula in y. After about `budget` seconds the bounds reached so far are returned.

    >>> found = distance(rule="y/2 - 0.04*y^3", interval=(-3, 3))
    >>> found.lower <= 0.1694 <= found.upper <= 1.02 * found.lower
    True
    """
    kind, formula = the_only(density, log_density, rule)
    subject = read_subject(kind, formula, sigma)
    deadline = Deadline.after(seconds(budget))
    start, end = exact_interval(interval)
    with precision(BITS, 32):
        noise, y0 = subject.noise.sd(BITS), (start + end) / 2
        unit = float(noise)
        cells = outline(
            Rule.of(subject, y0), start, end, unit, Deadline.after(max(budget, 2) * 0.4)
        )
        bounded = _reliable(cells, unit)
        frame = Frame.around(y0, [cell.polynomial[0] for cell in bounded], noise)
        sites = _Sites.of(bounded, frame)
        bracket = minimax(Tube.around(sites.u, sites.x), deadline.share(0.6))
        prior = frame.prior(bracket.measure)
        rest = Deadline.after(max(deadline.remaining * 0.7, 0.3))
        upper = largest_error(cells, prior.marginal(noise, y0), bracket.upper * unit, rest)
    ends = {"from": rational_text(start), "to": rational_text(end)}
    lower, certificate = certified_lower(subject_json(subject), ends, bracket, unit, sites.weights)
    curves = frame.curves(sites.u, sites.x, bracket.measure.at(sites.u)[1])
    return Distance(lower, rounded_up(upper), prior, certificate, subject, (start, end), *curves)


def _reliable(cells: list[Cell], sigma: float) -> list[Cell]:
    """The cells whose polynomials may guide the search: not across a jump, nor left unrefined."""
    finite = [cell for cell in cells if cell.error < math.inf]
    if not finite:
        raise BadInput("the rule could not be bounded anywhere on this interval in the time given")
    usual = statistics.median(cell.error for cell in finite)
    limits = {True: max(100 * usual, sigma), False: 1e-4 * sigma}
    return [cell for cell in finite if cell.error < limits[cell.smooth]] or finite


@dataclass(frozen=True, eq=False)
class _Sites:
    """Points of an outline: the cell of each, how far along it is, and its coordinates."""

    frame: Frame
    cells: list[Cell]
    along: Array
    u: Array
    x: Array

    @classmethod
    def of(cls, cells: list[Cell], frame: Frame) -> "_Sites":
        ends = np.array([[frame.u(cell.low), frame.u(cell.high)] for cell in cells])
        polynomials = []
        for cell in cells:  # in the frame, as polynomials on [−1, 1]
            stretched = cell.polynomial(arb_poly([0, ball(cell.high - cell.middle)]))
            higher = [c + ball(frame.mu0) for c in stretched.coeffs()[1:]]
            polynomials.append(frame.xs([stretched[0], *higher]))
        widths = ends[:, 1] - ends[:, 0]
        variations = np.array([abs(terms[1:]).sum() for terms in polynomials])
        shares = widths / max(widths.sum(), 1e-300) * np.clip(20 * widths.sum(), 1000, 6000)
        shares += variations / max(variations.sum(), 1e-300) * 600
        owners, along, u, x = [], [], [], []
        for cell, (low, high), terms, share in zip(cells, ends, polynomials, shares, strict=True):
            steps = np.linspace(0, 1, 2 ** math.ceil(math.log2(share + 2)) + 1)
            if not cell.smooth and high - low < 0.01:  # at a knot; a wide one is a flat stretch
                steps = np.array([0.5])
            owners += [cell] * len(steps)
            along.append(steps)
            u.append(low * (1 - steps) + high * steps)
            x.append(np.polyval(terms[::-1], 2 * steps - 1))
        return cls(frame, owners, *map(np.concatenate, (along, u, x)))

    def weights(self, dual: Multipliers) -> Weights:
        found = []
        for row, log in zip(dual.rows.tolist(), dual.logs.tolist(), strict=True):
            half, site = divmod(row, len(self.cells))
            cell, along = self.cells[site], Fraction(self.along[site])
            y = cell.low + along * (cell.high - cell.low)
            side = 0 if cell.low == cell.high else -1 if along == 1 else 1
            place = {"y": rational_text(y), "side": side}
            found.append(weight(place, 1 - 2 * half, self.frame.log_weight(log, y)))
        return found

"""A proved bound on |δ_F − δ| over all of an outline's cells, by branch and bound."""

import heapq
import math
from contextlib import suppress
from fractions import Fraction
from itertools import count

from flint import arb, arb_poly

from verify.decide.deadline import Deadline
from verify.decide.nearest.mixture import Mixture
from verify.decide.nearest.outline import Cell, magnitude
from verify.decide.nearest.rule import tweedie
from verify.errors import NotShown
from verify.kernel.balls import ball

DEGREE = 7
SHARPNESS = 0.003  # the bound is at most this fraction above the true largest error


def largest_error(cells: list[Cell], marginal: Mixture, seen: float, deadline: Deadline) -> float:
    """The bound. `seen` is an error known to be attained, which saves work elsewhere."""
    queue: list[tuple[float, int, Cell, Fraction, Fraction]] = []
    ticket = count()

    def add(cell: Cell, low: Fraction, high: Fraction) -> None:
        nonlocal seen
        attained, bound = _bounds(cell, marginal, low, high, seen)
        seen = max(seen, attained)
        heapq.heappush(queue, (-bound, next(ticket), cell, low, high))

    if any(cell.error == math.inf for cell in cells):
        return math.inf
    for cell in cells:
        add(cell, cell.low, cell.high)
    while -queue[0][0] > seen * (1 + SHARPNESS) + 2e-9 * float(marginal.h) and not deadline.expired:
        bound, _, cell, low, high = heapq.heappop(queue)
        if (high - low) * 2**60 <= cell.high - cell.low:
            return -bound
        add(cell, low, (low + high) / 2)
        add(cell, (low + high) / 2, high)
    return -queue[0][0]


def _bounds(
    cell: Cell, marginal: Mixture, low: Fraction, high: Fraction, enough: float
) -> tuple[float, float]:
    """What no further splitting can get below, and a bound on all of [low, high]."""
    y, radius = ball((low + high) / 2), ball((high - low) / 2)
    rule = cell.polynomial(arb_poly([y - ball(cell.middle), 1]))

    def bayes(at: arb, length: int) -> list[arb]:
        return tweedie(marginal.log_series(at, length + 1), at, marginal.h**2)

    def size(difference: arb_poly, spare: arb) -> float:
        terms = (abs(c) * radius**k for k, c in enumerate(difference.coeffs()))
        return magnitude(sum(terms, spare) + cell.error)

    try:
        difference = arb_poly(bayes(y, DEGREE + 1)) - rule
    except NotShown:
        return 0.0, math.inf
    attained, bound = float(difference[0].abs_upper()) + cell.error, math.inf
    with suppress(NotShown):
        remainder = bayes(y + arb(0, 1) * radius, DEGREE + 2)[-1] * radius ** (DEGREE + 1)
        bound = size(difference, abs(remainder))
    if bound > 2 * max(enough, attained):
        # Where δ_F is steep its series is useless, but it lies between its values at the ends.
        with suppress(NotShown):
            ends = bayes(ball(low), 1)[0].union(bayes(ball(high), 1)[0])
            bound = min(bound, size(arb_poly([ends]) - rule, arb(0)))
    return attained, bound

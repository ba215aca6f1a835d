"""A rule on an interval as polynomials on cells, each with a proved bound on its error.

Both the search and the upper bound read this outline, so no spike can hide between grid points.
"""

import heapq
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import count, pairwise

from flint import arb, arb_poly

from verify.decide.deadline import Deadline
from verify.decide.nearest.prior import BITS
from verify.decide.nearest.rule import Rule
from verify.errors import BadInput, NotShown
from verify.formula.numbers import show
from verify.kernel.balls import ball
from verify.kernel.expr.real import enclose

DEGREE = 11
ACCURACY = 2e-9  # in units of σ
MAX_CELLS = 20_000
MAX_HALVINGS = 100


@dataclass(frozen=True, eq=False)
class Cell:
    """On (low, high), or at low = high, δ(y) is within `error` of polynomial(y − middle)."""

    low: Fraction
    high: Fraction
    polynomial: arb_poly
    error: float
    smooth: bool = False  # analytic on the cell and at its ends, but for a 0/0

    @property
    def middle(self) -> Fraction:
        return (self.low + self.high) / 2


def outline(
    rule: Rule, start: Fraction, end: Fraction, sigma: float, deadline: Deadline
) -> list[Cell]:
    """Cells in increasing order that cover [start, end]. A pole or a hole there is BadInput.

    The worst cell is split first, and of unbounded cells the shortest, which finds a pole quickly.
    """
    queue: list[tuple[float, float, int, Cell, Rule]] = []
    done: list[Cell] = []
    ticket, shortest = count(), (end - start) / 2**MAX_HALVINGS

    def add(whole: Rule, low: Fraction, high: Fraction) -> None:
        piece = whole.between(low, high)
        cell = _cell(piece, low, high)
        heapq.heappush(queue, (-cell.error, float(high - low), next(ticket), cell, piece))

    add(rule, start, end)
    for point in start, end:
        done += _isolated(rule, point)
    tolerance, review = ACCURACY * sigma, 16
    while queue and -queue[0][0] > tolerance and len(queue) < MAX_CELLS and not deadline.expired:
        *_, cell, piece = heapq.heappop(queue)
        if cell.high - cell.low < shortest:
            _refuse_pole(piece, cell)
            done.append(cell)
            continue
        inside = [y for y in piece.knots or piece.gaps if cell.low < y < cell.high]
        if cell.error == float("inf") and not inside:
            _refuse_hole(piece, cell)
        point = inside[len(inside) // 2] if inside and not cell.smooth else cell.middle
        done += _isolated(piece, point)
        _refuse_jump(piece, point - shortest, point + shortest, shortest)
        add(piece, cell.low, point)
        add(piece, point, cell.high)
        if len(queue) > review:  # a rule that is far from Bayes needs no fine outline
            review += review // 2
            tolerance = max(tolerance, _largest_drop([entry[3] for entry in queue]) / 2000)
    for *_, cell, piece in queue:  # a knot at an irrational point is still inside its cell
        if not deadline.expired:
            _refuse_jump(piece, cell.low + shortest, cell.high - shortest, shortest)
    return sorted(done + [entry[3] for entry in queue], key=lambda cell: (cell.low, cell.high))


def _cell(rule: Rule, low: Fraction, high: Fraction) -> Cell:
    """Taylor's theorem or a plain enclosure, whichever is closer."""
    middle, radius = ball((low + high) / 2), ball((high - low) / 2)
    span = middle + arb(0, 1) * radius
    best = Cell(low, high, arb_poly([0]), float("inf"))
    for gap in (None, low, high):
        with suppress(NotShown):
            if not best.smooth and (gap is None or gap in rule.gaps):
                remainder = rule.series(span, DEGREE + 2, gap)[-1] * radius ** (DEGREE + 1)
                polynomial = arb_poly(rule.series(middle, DEGREE + 1))
                best = Cell(low, high, polynomial, magnitude(remainder), True)
    if best.error > max(1e-200, float(abs(best.polynomial[1]) * radius)):  # else Taylor's is
        values = rule.roughly(span)
        if values.is_finite() and magnitude(values.rad()) < best.error:
            return Cell(low, high, arb_poly([values.mid()]), magnitude(values.rad()))
    return best


def magnitude(value: arb) -> float:
    """A double that is at least |value|."""
    return float(value.abs_upper()) * (1 + 2.0**-50) + 1e-300 if value.is_finite() else float("inf")


def _isolated(rule: Rule, y: Fraction) -> list[Cell]:
    """A rule's own value at what may be a knot. Where it has none, it takes its limit."""
    if rule.variance is not None or not rule.has_switches:
        return []
    value = rule.between(y, y).roughly(ball(y))
    return [Cell(y, y, arb_poly([value]), 0.0)] if value.is_finite() else []


def _largest_drop(cells: list[Cell]) -> float:
    highest, drop = -float("inf"), 0.0
    for cell in sorted(cells, key=lambda cell: cell.low):
        if cell.smooth:  # then the constant term is δ(middle)
            value = float(cell.polynomial[0])
            highest, drop = max(highest, value), max(drop, highest - value)
    return drop


def _value(rule: Rule, y: Fraction) -> arb:
    try:
        return rule.series(ball(y), 1)[0]
    except NotShown:
        return rule.roughly(ball(y))


def _refuse_hole(rule: Rule, cell: Cell) -> None:
    width = cell.high - cell.low
    points = [cell.low + width * Fraction(k, 1009) for k in (331, 347)]
    if not any(_value(rule, y).is_finite() for y in points):
        fault = "undefined" if rule.variance is None else "undefined, or the density not positive,"
        raise BadInput(
            f"the formula is {fault} around y = {show(points[0])}, so it gives no rule there. "
            "Choose --from and --to to leave that out"
        )


def _refuse_pole(rule: Rule, cell: Cell) -> None:
    """Refuse a rule that keeps growing towards this tiny cell, from either side."""
    if cell.error < float("inf"):
        return
    for step in cell.high - cell.low, cell.low - cell.high:
        sizes = [abs(_value(rule, cell.middle + step * 2**k)) for k in range(2, 70, 8)]
        if all(nearer > 1.05 * further for nearer, further in pairwise(sizes)):
            place = min(cell.low, cell.high, key=lambda y: y.denominator)
            raise BadInput(
                f"the rule has a pole at y = {show(place)}, so no Bayes rule is within any "
                "distance of it. Choose --from and --to to leave the pole out"
            )


def _refuse_jump(rule: Rule, low: Fraction, high: Fraction, step: Fraction) -> None:
    """Where a density jumps by more than rounding, its slope, and so its rule, is infinite.

    The half in which log m changes more is followed down to the length of two steps.
    """
    if rule.variance is None or not rule.has_switches:
        return

    def change(ends: tuple[Fraction, Fraction]) -> float:
        return float(abs(enclose(rule.tree, ends[1], BITS) - enclose(rule.tree, ends[0], BITS)))

    while change((low, high)) > 1e-4:
        middle = (low + high) / 2
        if high - low <= 2 * step:
            raise BadInput(
                f"the density jumps at y = {show(middle)}, so its rule is infinite there. "
                "Choose --from and --to to leave the jump out"
            )
        low, high = max((low, middle), (middle, high), key=change)

"""A rule on an interval as the kernel's Taylor models on cells, and the knots that part them.

The search reads this outline, so no spike can hide from it between the points of a grid.
"""

import heapq
import math
from contextlib import suppress
from fractions import Fraction
from itertools import count, pairwise
from typing import NamedTuple

from flint import arb, arb_poly

from verify.decide.deadline import Deadline
from verify.decide.landmarks import singular_arguments
from verify.errors import BadInput, NotShown
from verify.formula.numbers import show
from verify.kernel.balls import ball, fraction, midpoint
from verify.kernel.checks.rule import Rule
from verify.kernel.expr import tree as t
from verify.kernel.expr.between import Between
from verify.kernel.expr.calculus import derivative, substitute
from verify.kernel.expr.evaluate import evaluate
from verify.kernel.expr.pieces import has_switch, may_jump
from verify.kernel.expr.polynomial import rational_function
from verify.kernel.expr.real import enclose

ACCURACY = 2e-9  # in units of σ
MAX_CELLS = 20_000
SHORTEST = Fraction(1, 2**100)  # of the interval


class Cell(NamedTuple):
    """On (low, high), δ is within `error` of the polynomial, whose variable is 0 in the middle."""

    low: Fraction
    high: Fraction
    polynomial: arb_poly
    error: float

    @property
    def smooth(self) -> bool:
        """Whether it has a Taylor model, and not a plain enclosure."""
        return bool(self.polynomial.degree() > 0 or self.error < 1e-60)


def split_at_knots(rule: Rule, deadline: Deadline) -> list[Rule]:
    """The rule from each knot to the next, in increasing order."""
    found, pending = [], [rule.between(rule.low, rule.high)]
    while pending:
        part = pending.pop()
        if part.mixture or deadline.expired or not (knots := _knots(part)):
            found.append(part)
        else:
            knot = knots[len(knots) // 2]
            pending += part.between(knot, part.high), part.between(part.low, knot)
    return found


def _knots(rule: Rule) -> list[t.Node]:
    """Inner points where a switch may change, or where the formula may be 0/0 or singular."""
    low, high = enclose(rule.low), enclose(rule.high)

    def inside(points: set[t.Node]) -> list[t.Node]:
        return sorted(
            (k for k in points if low < enclose(k) < high), key=lambda k: enclose(k).mid()
        )

    evaluate(rule.tree, domain := Between(low.union(high), rule.low, rule.high))
    bases = (base for node in t.nodes(rule.tree) for base in singular_arguments(node))
    parts = {part for base in bases for part in t.nodes(base) if part.varies and part.size < 30}
    ratios = filter(None, map(rational_function, {*domain.doubts, *parts}))
    rational = inside({t.number(fraction(y)) for p, q in ratios for y, _ in (p * q).roots()})
    if rational or not may_jump(rule.tree):  # an enclosure is enough for a kink
        return rational
    return inside({root for f in domain.doubts if not has_switch(f) for root in _roots(f)})


def _roots(f: t.Node) -> list[t.Node]:
    """The zeros of a linear or quadratic formula, and a quadratic's vertex, as constants."""
    with suppress(NotShown):
        if not (slope := derivative(f, "y")).varies:
            return [t.divide(t.negate(substitute(f, {"y": t.ZERO})), slope)]
        if not (bend := derivative(slope, "y")).varies:
            (vertex,) = _roots(slope)
            square = t.divide(t.multiply(t.number(-2), substitute(f, {"y": vertex})), bend)
            reach = t.power(square, t.HALF)
            return [t.subtract(vertex, reach), vertex, t.add(vertex, reach)]
    return []


def outline(parts: list[Rule], sigma: float, deadline: Deadline) -> list[Cell]:
    """Cells in increasing order. A pole, a hole or a jump of a density is BadInput.

    The worst cell is split first, and of unbounded cells the shortest, which finds a pole quickly.
    """
    queue: list[tuple[float, float, int, Cell, Rule]] = []
    done: list[Cell] = []
    ticket = count()
    shortest = SHORTEST * midpoint(enclose(t.subtract(parts[-1].high, parts[0].low)))

    def add(rule: Rule, low: Fraction, high: Fraction) -> None:
        model = rule.model(ball((low + high) / 2), ball((high - low) / 2))
        error = float(model[0].rad()) if model[0].is_finite() else math.inf
        cell = Cell(low, high, model, error)
        heapq.heappush(queue, (-error, float(high - low), next(ticket), cell, rule))

    for left, right in pairwise(parts):
        _refuse_jump(left, right, enclose(left.high), shortest)
    for part in parts:
        add(part, _inner_end(part, 1), _inner_end(part, -1))
    tolerance, review = ACCURACY * sigma, 16
    while queue and -queue[0][0] > tolerance and len(queue) < MAX_CELLS and not deadline.expired:
        *_, cell, rule = heapq.heappop(queue)
        middle = (cell.low + cell.high) / 2
        if cell.high - cell.low < shortest:
            if cell.error == math.inf:
                _refuse_jump(rule, rule, ball(middle), 4 * shortest)
                _refuse_pole(rule, cell)
            done.append(cell)
            continue
        if cell.error == math.inf:
            _refuse_hole(rule, cell)
        add(rule, cell.low, middle)
        add(rule, middle, cell.high)
        if len(queue) > review:  # a rule that is far from Bayes needs no fine outline
            review += review // 2
            tolerance = max(tolerance, _largest_drop([entry[3] for entry in queue]) / 2000)
    return sorted(done + [entry[3] for entry in queue], key=lambda cell: cell.low)


def _inner_end(rule: Rule, inwards: int) -> Fraction:
    """An end of the rule's interval or, if that is irrational, a rational just inside it."""
    if isinstance(end := rule.low if inwards > 0 else rule.high, t.Number):
        return end.value
    return midpoint(enclose(end) + enclose(t.subtract(rule.high, rule.low)) * inwards / 2**64)


def _largest_drop(cells: list[Cell]) -> float:
    highest, drop = -math.inf, 0.0
    for cell in sorted(cells, key=lambda cell: cell.low):
        if cell.smooth:  # then the constant term is δ in the middle
            value = float(cell.polynomial[0])
            highest, drop = max(highest, value), max(drop, highest - value)
    return drop


def _refuse_hole(rule: Rule, cell: Cell) -> None:
    points = [cell.low + (cell.high - cell.low) * Fraction(k, 1009) for k in (331, 347)]
    if not any(rule.at(y).is_finite() for y in points):
        fault = "" if rule.subject.kind == "rule" else ", or the density not positive,"
        raise BadInput(
            f"the formula is undefined{fault} around y = {show(points[0])}, so it gives no rule "
            "there. Choose --from and --to to leave that out"
        )


def _refuse_pole(rule: Rule, cell: Cell) -> None:
    """Refuse a rule that keeps growing towards this tiny cell, from either side."""
    for step in cell.high - cell.low, cell.low - cell.high:
        points = [cell.low + step * 2**k for k in range(2, 70, 8)]
        sizes = [abs(rule.at(y)) for y in points]
        inside = enclose(rule.low) < ball(points[0]) < enclose(rule.high)
        if inside and all(nearer > 1.05 * further for nearer, further in pairwise(sizes)):
            place = min(cell.low, cell.high, key=lambda y: y.denominator)
            raise BadInput(
                f"the rule has a pole at y = {show(place)}, so no Bayes rule is within any "
                "distance of it. Choose --from and --to to leave the pole out"
            )


def _refuse_jump(left: Rule, right: Rule, y: arb, step: Fraction) -> None:
    """Refuse a log density that changes far more in a tiny step across y than beside it."""
    if left.subject.kind != "rule":
        a, b, c, d = (
            enclose((left if k < 0 else right).tree, y + k * ball(step)) for k in (-3, -1, 1, 3)
        )
        if abs(c - b) > 1000 * (abs(b - a) + abs(d - c)):
            raise BadInput(
                f"the density jumps at y = {show(y)}, so its rule is infinite there. "
                "Choose --from and --to to leave the jump out"
            )

"""The numerical rule for any formula: halve a box until an enclosure has the sign on each cell."""

from collections import deque
from contextlib import suppress
from fractions import Fraction

from flint import acb, acb_series, arb, ctx

from verify.errors import NotShown
from verify.kernel.balls import ball, midpoint, precision
from verify.kernel.checks.sign.region import Region, variables
from verify.kernel.expr import tree as t
from verify.kernel.expr.analytic import Analytic, real_logarithm
from verify.kernel.expr.evaluate import evaluate
from verify.kernel.expr.ranges import NO_END, NONNEGATIVE, POSITIVE, Range
from verify.kernel.work import spend

Side = tuple[Fraction | None, Fraction | None]  # None is infinite
Cell = dict[str, Side]


class NotEnclosed(NotShown):
    """The function is negative near the point, or too near to 0 for the precision in force."""

    def __init__(self, point: dict[str, Fraction]) -> None:
        super().__init__("a function is not enclosed above 0")
        self.point = point


def require_sign(f: t.Node, region: Region, strict: bool) -> None:
    """Show that f has a value, which is > 0 or ≥ 0, throughout the region."""
    wanted = POSITIVE if strict else NONNEGATIVE
    is_box = len(region.bounds) == len(region.facts) and not any(
        b.end.varies for b in region.bounds
    )
    cells = deque([{x: _side(region.box.get(x, Range())) for x in sorted(variables(f))}])
    while cells:
        spend(100 + 6 * f.size * len(cells[0]))
        cell = cells.popleft()
        value, losses = arb(0), dict[str, arb]()
        with suppress(NotShown):
            value, losses = _taylor(f, cell)
        if value > sum(losses.values()):
            continue
        part = region.within({x: _range(*side) for x, side in cell.items()})
        if part.possible(f) <= wanted or (not is_box and part.is_empty):
            continue
        centre = {x: _middle(*side) for x, side in cell.items()}
        at = region.within({x: Range.of(ball(c)) for x, c in centre.items()})
        tiny = any(max(abs(c.numerator), c.denominator) >> 2 * ctx.prec for c in centre.values())
        if tiny or not cell or not (value > 0 or at.possible(f) <= wanted or at.is_empty):
            raise NotEnclosed(centre)
        x = max(cell, key=lambda x: (losses[x].mid() if losses and is_box else 0, _width(*cell[x])))
        cells += [cell | {x: (cell[x][0], centre[x])}, cell | {x: (centre[x], cell[x][1])}]


def _taylor(f: t.Node, cell: Cell) -> tuple[arb, dict[str, arb]]:
    """f at one point, and how much it may rise as each variable in turn moves there.

    A variable in which f is monotone moves downhill to an end. Any other moves to the centre, by
    Taylor's theorem with Lagrange's remainder. A series on the cell also shows that f is analytic.
    """
    sides = {x: (a, b) for x, (a, b) in cell.items() if a is not None and b is not None}
    if not cell or len(sides) < len(cell):
        raise NotShown("a cell is unbounded")
    if any(isinstance(node, t.Power) and node.exponent == t.ZERO for node in t.nodes(f)):
        raise NotShown("a series would give 0⁰ a value")
    order = min(ctx.prec // 10, 40) if len(cell) == 1 else 2
    at = {x: acb(ball(low).union(ball(high))) for x, (low, high) in sides.items()}
    losses = {}

    def series(x: str, about: acb) -> acb_series:
        domain = Analytic(at | {x: acb_series([about, 1])}, real_logarithm)
        return evaluate(f, domain, order + 2)

    with precision(length=order + 2):
        for x, (low, high) in sides.items():
            if (slope := (wide := series(x, at[x]))[1].real) >= 0 or slope <= 0:
                at[x], losses[x] = acb(ball(low if slope >= 0 else high)), arb(0)
                continue
            at[x], radius = acb(ball((low + high) / 2)), ball(abs(high - low) / 2)
            near = series(x, at[x])
            terms = [*(near[k] for k in range(1, order)), wide[order]]
            losses[x] = sum((abs(c) * radius**k for k, c in enumerate(terms, 1)), arb(0))
            if not losses[x].is_finite():
                raise NotShown("a remainder is not bounded")
    return evaluate(f, Analytic(at, real_logarithm)).real, losses


def _side(values: Range) -> Side:
    low, high = (end.value for end in values.ends)
    far = arb(2) ** t.MAX_BITS
    if any(abs(x) > far or 0 < abs(x) < 1 / far for x in (low, high) if x.is_finite()):
        raise NotShown("an end of an interval is too long a number")
    return midpoint(low) if low.is_finite() else None, midpoint(high) if high.is_finite() else None


def _range(low: Fraction | None, high: Fraction | None) -> Range:
    return Range(
        NO_END if low is None else Range.of(ball(low)).low,
        NO_END if high is None else Range.of(ball(high)).minus_high,
    )


def _middle(low: Fraction | None, high: Fraction | None) -> Fraction:
    if low is not None:
        return low + abs(low) + 1 if high is None else (low + high) / 2
    return Fraction(0) if high is None else high - abs(high) - 1


def _width(low: Fraction | None, high: Fraction | None) -> Fraction:
    """The length of a side, once the line is squeezed into (−1, 1)."""
    a, b = (s if x is None else x / (1 + abs(x)) for x, s in ((low, -1), (high, 1)))
    return Fraction(b - a)

"""A proof of a comparison throughout a bounded region, which is divided until a tactic suffices."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from math import ceil

from verify.errors import NotShown
from verify.export import linear
from verify.export.cells import (
    PRECISIONS,
    Bisection,
    Box,
    Cell,
    Facts,
    Side,
    Step,
    at_once,
    at_point,
    centre,
    halves,
    touching,
)
from verify.export.script import MAX_SECONDS, TOO_SLOW, Script
from verify.export.terms import argument, proposition, term, variable
from verify.kernel.expr import tree as t

MAX_DEPTH, MAX_EVALUATIONS, FARTHEST = 40, 60_000, 70


def bounded(names: tuple[str, ...], facts: Facts, script: Script) -> Cell:
    """A box about the region. The script gains the proofs of its bounds."""
    for node in t.nodes(t.Logic("and", facts)):
        if isinstance(node, t.Call) and node.name == "abs":
            script.add(f"pose proof (abs_bounds {argument(u := node.arguments[0])}).")
            facts += t.Comparison(u, "<=", node), t.Comparison(t.negate(u), "<=", node)
    sides = {name: Side(name) for name in names}
    for _ in range(len(names) + 1):  # each bound may lead to another
        for name in names:
            for direction in -1, 1:
                cell = Cell(tuple(sides.values()), facts, PRECISIONS[1])
                if sides[name].end(direction) is None and (found := _bound(name, direction, cell)):
                    sides[name] = sides[name].ending(direction, found[0])
                    script.add(found[1].tactic, found[1].seconds)
    return Cell(tuple(Side(name, *side.ends) for name, side in sides.items()), facts, PRECISIONS[0])


def _bound(name: str, direction: int, cell: Cell) -> tuple[Fraction, Step] | None:
    def claim(end: Fraction) -> str:
        pair = (t.Variable(name), t.number(end))[::direction]
        return f"assert ({proposition(t.Comparison(pair[0], '<=', pair[1]))})"

    known = [*cell.facts, *(fact for side in cell.box for fact in side.facts)]
    if (end := linear.bound(name, direction, known)) is not None:
        return end, Step(f"{claim(end)} by lra.", 0.02)
    for end in (direction * Fraction(2) ** k for k in range(FARTHEST)):
        box = tuple(s.ending(-direction, end) if s.name == name else s for s in cell.box)
        if step := _outside(cell._replace(box=box)):
            proof = f"apply Rnot_lt_le; intro; {step.tactic}"
            return end, Step(f"{claim(end)} by ({proof}).", step.seconds)
    return None


def _outside(cell: Cell) -> Step | None:
    """A proof that some condition fails throughout the cell."""
    if cell.implies(t.Comparison(t.ONE, "<", t.ZERO)):
        return Step("exfalso; lra", 0.02)
    for fact in cell.facts:
        contrary = linear.negation(fact)
        if step := at_once(contrary, cell._replace(facts=())):
            tactic = f"exfalso; enough ({proposition(contrary)}) by lra; {step.tactic}"
            return Step(tactic, step.seconds)
    return None


def evaluation(goal: t.Comparison, point: dict[str, t.Node], first: str = "") -> Script:
    """The proof of a comparison of constants, after the tactics `first`."""
    tactic, seconds = at_point(goal, point)
    return Script([f"{first}{tactic}."], seconds)


def throughout(goal: t.Comparison, region: Cell) -> Script:
    """The proof at the least precision that has one; or NotShown."""
    if not goal.varies:
        return evaluation(goal, {})
    region = region._replace(box=_relevant(goal, region))
    for bits in PRECISIONS[:5]:
        with suppress(_TooClose):
            script = Script()
            for depth, (tactic, seconds) in _Division(goal).steps(region._replace(bits=bits), 0):
                script.add(f"{' ' * min(depth, 20)}{tactic}.", seconds)
            return script
    raise NotShown(
        f"{term(goal.left)[:60]} and {term(goal.right)[:60]} meet, or are singular, at a point "
        "where neither interval arithmetic nor a derivative can part them"
    )


def _relevant(goal: t.Comparison, region: Cell) -> Box:
    """The sides of the goal's variables, and of those that a condition ties to them."""
    names = t.free_names(goal)
    for _ in region.box:
        names = names.union(*(tied for f in region.facts if names & (tied := t.free_names(f))))
    return tuple(side for side in region.box if side.name in names)


class _TooClose(Exception):
    """More precision may help."""


class _Division:
    def __init__(self, goal: t.Comparison) -> None:
        self.goal, self.bisection = goal, Bisection(self._charge)
        self.evaluations, self.seconds = 0, 0.0

    def _charge(self, seconds: float) -> None:
        self.evaluations, self.seconds = self.evaluations + 1, self.seconds + seconds
        if self.evaluations > MAX_EVALUATIONS or self.seconds > 3 * MAX_SECONDS:
            raise NotShown(TOO_SLOW)

    def steps(self, cell: Cell, depth: int) -> Iterator[tuple[int, Step]]:
        names = t.free_names(self.goal)
        own = cell._replace(box=tuple(side for side in cell.box if side.name in names))
        cut = cell._replace(facts=tuple(f for f in cell.facts if _is_within(f, cell.box)))
        step = at_once(self.goal, own) or _outside(cut.exact)
        if step is None and own.box:
            step = self.bisection.step(self.goal, own)
        if step is None and len(own.box) == 1:
            step = touching(self.goal, own)
        if step is not None:
            yield depth, step
            return
        if depth >= MAX_DEPTH * len(cell.box) or (depth % 8 == 7 and self._is_hopeless(cut)):
            raise _TooClose
        low, high = cell.box[0].ends
        at = (low + high) / 2 if cell.box[1:] or low == high else _plainest(low, high)
        yield depth, Step(f"split_at {variable(cell.box[0].name)} {argument(at)}", 0.005)
        for half in halves(cell, at):
            yield from self.steps(half, depth + 1)

    def _is_hopeless(self, cell: Cell) -> bool:
        """Whether even two points of the cell are beyond this precision."""
        side = centre(cell).box[0]
        points = map(centre, halves(cell, side.ends[0]))
        return not any(at_once(self.goal, point) or _outside(point.exact) for point in points)


def _is_within(fact: t.Comparison, box: Box) -> bool:
    return t.free_names(fact) <= {side.name for side in box}


def _plainest(low: Fraction, high: Fraction) -> Fraction:
    """The roundest binary fraction near the middle. Sides tend to touch at such a point."""
    margin, unit = (high - low) / 8, Fraction(2) ** ceil(max(-low, high)).bit_length()
    while (x := ceil((low + margin) / unit) * unit) > high - margin:
        unit /= 2
    return x

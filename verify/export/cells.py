"""One comparison on one cell of a region: which tactic, if any, will prove it there."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from flint import arb

from verify.errors import NotShown
from verify.export import linear
from verify.export.spans import DOUBLE, Arithmetic, Span, degree_at, model, seconds
from verify.export.terms import argument, variable
from verify.export.unfolding import first_test, taking, unfolded, with_known_values
from verify.kernel.balls import ball, precision
from verify.kernel.expr import tree as t
from verify.kernel.expr.calculus import derivative

EXACT = 64  # the fewest bits at which a switch is settled: doubles cannot show that 1 ≤ 1
PRECISIONS = (DOUBLE, 80, 128, 256, 512, 1024, 2048, 4096)
CALL = 0.06  # seconds for one use of a tactic, apart from its arithmetic
MAX_CASES, MAX_DEPTH, MAX_ORDER, MAX_DERIVATIVE = 32, 50, 8, 1500
STRICT = {"<=": "<", ">=": ">"}

Facts = tuple[t.Comparison, ...]


class Side(NamedTuple):
    """A variable's interval. An end that is None is infinite."""

    name: str
    low: Fraction | None = None
    high: Fraction | None = None

    @property
    def ends(self) -> tuple[Fraction, Fraction]:
        if self.low is None or self.high is None:
            raise NotShown(f"the region is not shown to be bounded in {self.name}")
        return self.low, self.high

    @property
    def facts(self) -> Facts:
        x, pairs = t.Variable(self.name), ((">=", self.low), ("<=", self.high))
        return tuple(t.Comparison(x, sign, t.number(end)) for sign, end in pairs if end is not None)

    def end(self, direction: int) -> Fraction | None:
        return self.high if direction > 0 else self.low

    def ending(self, direction: int, x: Fraction) -> "Side":
        return self._replace(high=x) if direction > 0 else self._replace(low=x)

    def at(self, x: Fraction) -> "Side":
        return Side(self.name, x, x)


Box = tuple[Side, ...]


class Step(NamedTuple):
    tactic: str
    seconds: float  # a forecast


class Cell(NamedTuple):
    """A box, and the hidden hypotheses that `lra` can use in it."""

    box: Box
    facts: Facts
    bits: int

    @property
    def exact(self) -> "Cell":
        return self._replace(bits=max(self.bits, EXACT))

    @property
    def options(self) -> list[str]:
        return [] if self.bits == DOUBLE else [f"i_prec {self.bits}"]

    def spans(self) -> dict[str, Span]:
        return {side.name: _span_of(side, self.bits) for side in self.box}

    def encloses(self, goal: t.Comparison, near_poles: bool = False, divided: bool = False) -> bool:
        """Whether `interval` proves a comparison without switches, in one evaluation."""

        def is_positive(u: t.Node) -> bool:
            return near_poles and self.by_factors(t.Comparison(t.ZERO, "<", u))

        with suppress(NotShown):
            arithmetic = Arithmetic(self.bits, divided)
            return holds_on(goal, arithmetic.span(gap(goal), self.spans(), is_positive))
        return False

    def implies(self, goal: t.Comparison) -> bool:
        return linear.follows(goal, [*self.facts, *(f for side in self.box for f in side.facts)])

    def surely(self, goal: t.Comparison) -> bool:
        return self.exact.encloses(goal) or self.implies(goal)

    def by_factors(self, goal: t.Comparison) -> bool:
        """Whether the tactic of that name proves 0 < u, 0 ≤ u or u ≠ 0."""
        if self.surely(goal):
            return True
        relation = goal.relation
        zero, u = goal.children[:: -1 if relation == "!=" else 1]
        if zero != t.ZERO or relation not in ("<", "<=", "!="):
            return False

        def has(part: t.Node, sign: str) -> bool:
            sides = (part, zero) if sign == "!=" else (zero, part)
            return self.by_factors(t.Comparison(sides[0], sign, sides[1]))

        match u:
            case t.Power(base, t.Number(n)) if n > 1:
                return has(base, relation)
            case t.Power(base) if relation != "!=":
                return has(base, "<")
            case t.Product(factors) if relation != "!=":
                return all(has(factor, relation) for factor in factors)
        return relation == "!=" and has(u, "<")

    def cases(
        self, goal: t.Comparison, abs_stays: bool, surely: Callable[["Cell", t.Comparison], bool]
    ) -> list[tuple[t.Comparison, "Cell"]]:
        """The goals that `branch` leaves."""
        done, waiting = [], [(unfolded(goal, abs_stays), self)]
        while waiting:
            tree, cell = waiting.pop()
            assert isinstance(tree, t.Comparison)
            if (test := first_test(tree)) is None:
                done.append((tree, cell))
                continue
            outcomes = {True: test, False: linear.negation(test)}
            settled = next((k for k, fact in outcomes.items() if surely(cell, fact)), None)
            for holds, fact in outcomes.items():
                if settled in (None, holds):
                    known = cell._replace(facts=(*cell.facts, fact)) if settled is None else cell
                    waiting.append((taking(tree, test, holds), known))
            if len(done) + len(waiting) > MAX_CASES:
                raise NotShown("the formula has too many cases")
        return done


@lru_cache(maxsize=256)
def gap(goal: t.Comparison) -> t.Node:
    """What is positive, if the comparison is an inequality that holds."""
    less, more = goal.children[:: -1 if goal.relation in (">", ">=") else 1]
    return more if less == t.ZERO else t.Sum((more, t.Product((t.MINUS_ONE, less))))


@lru_cache(maxsize=4096)
def _span_of(side: Side, bits: int) -> Span:
    return Arithmetic(bits).between(side.low, side.high)


def overhead(tree: t.Node) -> float:
    """The seconds that a tactic takes to read a formula. Coq's integers are lists of bits."""
    numbers = (node.value for node in t.nodes(tree) if isinstance(node, t.Number))
    lengths = (x.numerator.bit_length() + x.denominator.bit_length() for x in numbers)
    reading = CALL * (1 + tree.size / 80) + (len(tree.steps) / 300) ** 2
    return reading + sum((bits / 6000) ** 2 for bits in lengths) + unary_length(tree) / 5000


def unary_length(tree: t.Node) -> int:
    """The sum of the whole exponents, which Coq holds in unary."""
    powers = (node for node in t.nodes(tree) if isinstance(node, t.Power))
    return sum(abs(t.integer_exponent(node) or 0) for node in powers)


def holds_on(goal: t.Comparison, values: Span) -> bool:
    if goal.relation in ("<=", ">="):
        return bool(values.low >= 0)
    return goal.relation != "==" and (values.low > 0 or (goal.relation == "!=" and values.high < 0))


def interval(*options: str) -> str:
    return f"by_gap; interval with ({', '.join(options)})" if options else "by_gap; interval"


def in_cases(goal: t.Comparison, cell: Cell, abs_stays: bool, tactic: str) -> str:
    """The tactic, after whatever unfolding and branching the goal needs."""
    if first_test(unfolded(goal, abs_stays)) is not None:
        tactic = f"branch ltac:(surely {cell.exact.bits}%positive); first [{tactic} | lra]"
    return f"{'with_abs' if abs_stays else 'with_cases'}; {tactic}"


def at_once(goal: t.Comparison, cell: Cell) -> Step | None:
    """A proof that does not divide the cell."""
    bits = f"{cell.exact.bits}%positive"
    if cell.implies(goal):
        return Step("lra", CALL)
    for abs_stays in (True, False):
        cases = cell.cases(goal, abs_stays, Cell.surely)
        cost = sum(overhead(case) + seconds(case, cell.bits) for case, _ in cases)
        tactic = None
        if all(part.encloses(case) for case, part in cases):
            tactic = interval(*cell.options)
        elif cell.bits < EXACT and all(part.exact.encloses(case) for case, part in cases):
            tactic = interval(*cell.exact.options)
        elif all(part.by_factors(case) for case, part in cases):
            tactic = f"by_factors {bits}"
        elif all(part.exact.encloses(case, near_poles=True) for case, part in cases):
            tactic = f"near_poles {bits}; {interval(*cell.exact.options)}"
            cost *= 5
        if tactic is not None:
            return Step(in_cases(goal, cell, abs_stays, tactic), cost)
    return None


def touching(goal: t.Comparison, cell: Cell) -> Step | None:
    """A proof by derivatives, where the sides meet at an end of a cell in one variable."""
    (side,), cell = cell.box, cell.exact
    (case, _), *others = cell.cases(goal, False, Cell.surely)
    for end, direction in zip(side.ends, (1, -1), strict=True):
        x, a = t.Variable(side.name), t.number(end)
        apart = goal.relation in ("<=", ">=") or cell.implies(t.Comparison(x, "!=", a))
        f, order = gap(case), 0
        while apart and not others and with_known_values(f, {side.name: a}) == t.ZERO:
            slope = t.multiply(t.number(direction), derivative(f, side.name))
            if (order := order + 1) > MAX_ORDER or slope.size > MAX_DERIVATIVE:
                break
            f = unfolded(slope, False)
            if goal.relation != "!=" and cell.encloses(t.Comparison(t.ZERO, "<", f)):
                numbers = " ".join(f"({argument(v)})" for v in (end, direction, *side.ends))
                tactic = f"touching {variable(side.name)} {numbers} {order} {cell.bits}%positive"
                return Step(in_cases(goal, cell, False, tactic), order * (0.2 + f.size / 300))
    return None


class Bisection:
    """Forecasts of the bisection that `interval` does itself. One variable has Taylor models."""

    def __init__(self, charge: Callable[[float], None]) -> None:
        self.charge = charge
        self.known: dict[tuple[t.Comparison, Box], tuple[int, int] | None] = {}

    def step(self, goal: t.Comparison, cell: Cell) -> Step | None:
        names = [variable(side.name) for side in cell.box]
        options, degree = [f"i_bisect {name}" for name in names], 0
        if len(names) == 1:
            degree = degree_at(cell.bits)
            options += [f"i_taylor {names[0]}", f"i_degree {degree}"]
        cost, depth = 0.0, 0
        for case, part in cell.cases(goal, not degree, Cell.surely):
            strict = t.Comparison(case.left, STRICT.get(case.relation, case.relation), case.right)
            corners = (part._replace(box=box) for box in _corners(cell.box))
            if not all(self._holds(strict, corner) for corner in corners):
                return None
            if (found := self._divide(strict, part, MAX_DEPTH * len(names))) is None:
                return None
            cost += overhead(case) + found[0] * seconds(case, cell.bits, degree)
            depth = max(depth, found[1])
        tactic = interval(*options, f"i_depth {depth + 10 * len(names)}", *cell.options)
        return Step(in_cases(goal, cell, not degree, tactic), cost)

    def _divide(self, goal: t.Comparison, cell: Cell, room: int) -> tuple[int, int] | None:
        """The number of cells that are evaluated, and the depth of the last."""
        if (key := (goal, cell.box)) not in self.known:
            self.known[key] = (1, 1) if self._holds(goal, cell) else self._halve(goal, cell, room)
        return self.known[key]

    def _halve(self, goal: t.Comparison, cell: Cell, room: int) -> tuple[int, int] | None:
        if not room or (room % 4 == 0 and not self._holds(goal, centre(cell))):
            return None
        count, depth = 1, 0
        for half in halves(cell, sum(cell.box[0].ends) / Fraction(2)):
            if (found := self._divide(goal, half, room - 1)) is None:
                return None
            count, depth = count + found[0], max(depth, found[1])
        return count, depth + 1

    def _holds(self, goal: t.Comparison, cell: Cell) -> bool:
        if len(cell.box) > 1:
            self.charge(seconds(goal, cell.bits))
            return cell.encloses(goal, divided=True)
        low, high = cell.box[0].ends
        self.charge(seconds(goal, cell.bits, degree := degree_at(cell.bits)) * (low < high))
        with suppress(NotShown), precision(cell.bits + 16):
            (first, *rest), *errors = model(gap(goal), low, high, degree, cell.bits)
            radius = ball((high - low) / 2)
            reach = sum((abs(c) * radius**k for k, c in enumerate(rest, 1)), sum(errors, arb(0)))
            return holds_on(goal, Span((first - reach).lower(), (first + reach).upper()))
        return False


def halves(cell: Cell, at: Fraction) -> list[Cell]:
    """The first variable is cut, and goes to the back of the queue."""
    side, *rest = cell.box
    parts = side._replace(high=at), side._replace(low=at)
    return [cell._replace(box=(*rest, part)) for part in parts]


def centre(cell: Cell) -> Cell:
    return cell._replace(box=tuple(side.at(sum(side.ends) / Fraction(2)) for side in cell.box))


def _corners(box: Box) -> Iterator[Box]:
    ends = (side.ends[: 2 if k < 4 else 1] for k, side in enumerate(box))
    return (tuple(map(Side.at, box, point)) for point in product(*ends))


def at_point(goal: t.Comparison, point: dict[str, t.Node]) -> Step:
    """A proof by `evaluate`, with these constants in place of the variables; or NotShown."""

    def surely(cell: Cell, c: t.Comparison) -> bool:
        left, right = (with_known_values(side, point) for side in c.children)
        if left and right and linear.follows(t.Comparison(left, c.relation, right), []):
            return True
        with suppress(NotShown):
            arithmetic = Arithmetic(cell.bits)
            box = {name: arithmetic.span(_constant(value), {}) for name, value in point.items()}
            return holds_on(c, arithmetic.span(gap(c), box))
        return False

    left, right = (point.get(s.name, s) if isinstance(s, t.Variable) else s for s in goal.children)
    if left == right and 0 in t.RELATIONS[goal.relation]:
        return Step("lra", CALL)
    for bits in PRECISIONS[1:]:
        cases = Cell((), (), bits).cases(goal, False, surely)
        if all(surely(cell, case) for case, cell in cases):
            cost = sum(overhead(goal) + seconds(case, bits) for case, _ in cases)
            return Step(f"evaluate {bits}%positive", cost)
    raise NotShown("two constants are equal or very close, and Coq's tactics cannot compare them")


def _constant(value: t.Node) -> t.Node:
    if first_test(tree := unfolded(value, False)) is not None:
        raise NotShown("a constant has a switch")
    return tree

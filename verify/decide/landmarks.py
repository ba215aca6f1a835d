"""Where a formula may change: its knots and singular points, and the stretches between them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations, pairwise

from verify.decide.deadline import Deadline
from verify.decide.decimals import simplest
from verify.decide.roots import fineness, real_zeros
from verify.errors import NotShown
from verify.kernel.expr import tree as t
from verify.kernel.expr.analytic import is_many_valued
from verify.kernel.expr.calculus import applied
from verify.kernel.expr.functions import FUNCTIONS, has_bound, is_special
from verify.kernel.expr.pieces import has_switch, piece_near


@dataclass(frozen=True)
class Stretch:
    """An open interval with no landmark in it. An end that is None is infinite."""

    low: Fraction | None
    high: Fraction | None

    def __contains__(self, x: Fraction) -> bool:
        return (self.low is None or self.low < x) and (self.high is None or x < self.high)

    @property
    def margin(self) -> Fraction:
        if self.low is None or self.high is None:
            return Fraction(1, 2)
        return min(Fraction(1, 2), (self.high - self.low) / 4)

    @cached_property
    def point(self) -> Fraction:
        """A short decimal well inside, near 0."""
        low = min(self.high or 0, 0) - Fraction(2) if self.low is None else self.low
        high = max(self.low or 0, 0) + Fraction(2) if self.high is None else self.high
        return simplest(low + self.margin, high - self.margin)


def stretches(marks: set[Fraction]) -> list[Stretch]:
    return [Stretch(low, high) for low, high in pairwise([None, *sorted(marks), None])]


def bits_for(x: Fraction, more: int = 0) -> int:
    """Enough precision to tell x from the knots about it."""
    return min(128 + more + 2 * max(x.numerator.bit_length(), x.denominator.bit_length()), 16384)


def singular_arguments(node: t.Node) -> list[t.Node]:
    """Formulas at whose zeros, real or complex, this operation is singular."""
    if not node.varies:
        return []
    match node:
        case t.Power(base) if is_many_valued(node) or (t.integer_exponent(node) or 0) < 0:
            return [base]
        case t.Call(name, (*_, u)) if is_special(node) and is_many_valued(node):
            return [t.subtract(u, t.ONE) if name == "hyp2f1" else u] * u.varies
        case t.Call(name, (u,)) if name in FUNCTIONS:
            return [applied(text, u) for text in FUNCTIONS[name].singular]
    return []


def piece_at(tree: t.Node, x: Fraction, bits: int) -> t.Node | None:
    """The formula near x, without switches. None at a knot."""
    with suppress(NotShown):
        return piece_near(tree, x, bits)
    return None


def _switch_arguments(node: t.Node) -> list[t.Node]:
    match node:
        case t.Comparison(left, _, right):
            return [t.subtract(left, right)]
        case t.Power(t.Number(0), exponent):
            return [exponent]
        case t.Call("abs" | "sign", arguments):
            return list(arguments)
        case t.Call("min" | "max", arguments):
            pairs = combinations(arguments, 2) if len(arguments) < 12 else pairwise(arguments)
            return [t.subtract(a, b) for a, b in pairs]
    return []


def landmarks(tree: t.Node, deadline: Deadline) -> set[Fraction]:
    """The real points found at which a switch may turn or an operation is singular."""
    known: dict[t.Node, set[Fraction]] = {}

    def combine(node: t.Node, parts: list[set[Fraction]]) -> set[Fraction]:
        inner: set[Fraction] = set().union(*parts)
        marks = set(inner)
        for argument in deadline.during(_switch_arguments(node) + singular_arguments(node)):
            if argument.varies and not has_bound(argument):
                if argument not in known:
                    known[argument] = set(zeros(argument, inner, deadline))
                marks |= known[argument]
        return marks

    return t.fold(tree, combine)


def zeros(tree: t.Node, marks: set[Fraction], deadline: Deadline) -> Iterator[Fraction]:
    """The real zeros found of each piece of a formula whose knots are among `marks`."""
    for stretch, piece in pieces(tree, marks, deadline):
        yield from (x for x in real_zeros(piece, deadline) if x in stretch)


def pieces(
    tree: t.Node, marks: set[Fraction], deadline: Deadline
) -> Iterator[tuple[Stretch, t.Node]]:
    """Stretches with the piece in force on each: the whole line, if there is no switch."""
    if not has_switch(tree):
        yield Stretch(None, None), tree
        return
    more = fineness(tree)
    for stretch in deadline.during(sorted(stretches(marks), key=lambda s: abs(s.point))):
        if (piece := piece_at(tree, stretch.point, bits_for(stretch.point, more))) is not None:
            yield stretch, piece

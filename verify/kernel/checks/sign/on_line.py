"""The rules for a formula that is real and analytic on the whole line, on an open interval.

It is continuous at a cut or an end, and an identity near 0 holds everywhere.
"""

from collections.abc import Iterable
from itertools import pairwise

from verify.errors import NotShown
from verify.kernel.checks.sign import plain
from verify.kernel.checks.sign.goal import MAX_PARTS, Goal
from verify.kernel.checks.sign.interval import Interval
from verify.kernel.checks.sign.rounding import MAX_BITS, require_positive_sum
from verify.kernel.expr import calculus
from verify.kernel.expr import tree as t
from verify.kernel.expr.evaluate import evaluate
from verify.kernel.expr.exact.comparison import is_zero, lowest_terms, sign
from verify.kernel.expr.exact.functions import exp
from verify.kernel.expr.exact.germ import Exact, Near, germ
from verify.kernel.expr.exact.heat import collect
from verify.kernel.expr.exact.ring import ZERO
from verify.kernel.fields import formula, misshapen
from verify.kernel.measure import Span
from verify.kernel.work import spend


class Line(Span):
    def signs(self, f: t.Node) -> frozenset[int]:
        return plain.signs(f, self.variable)

    def is_zero(self, f: t.Node) -> bool:
        return is_zero(germ(f))


def _split(goal: Goal[Line]) -> Iterable[Goal[Line]]:
    """In whatever order the cuts come, each point of the span is a cut or is in a part."""
    cuts = [_constant(text, "at") for text in goal.proof.items("at", MAX_PARTS)]
    if len(parts := goal.parts) != len(cuts) + 1:
        raise misshapen("parts", "one more than the cuts")
    variable, low, high = goal.place
    for ends, part in zip(pairwise([low, *cuts, high]), parts, strict=True):
        yield goal.then(goal.f, part, Line(variable, *ends))


def _monotone(goal: Goal[Line]) -> Iterable[Goal[Line]]:
    """f is not negative at one end, and does not fall from there."""
    f, span, from_low = goal.f, goal.place, goal.proof.choice("end", "low", "high") == "low"
    if (end := span.low if from_low else span.high) is None:
        raise NotShown("a function has no value at an infinite end")
    if sign(evaluate(f, Exact({span.variable: germ(end)}, Near()))) < 0:
        raise NotShown("a function is negative at an end of its interval")
    widest = max(len(node.children) * isinstance(node, t.Product) for node in t.nodes(f))
    spend(f.size * (10 + f.depth + widest))
    slope = calculus.derivative(f, span.variable)
    return [goal.then(slope if from_low else t.negate(slope), goal.proof.part("proof"))]


def _periodic(goal: Goal[Line]) -> Iterable[Goal[Line]]:
    """f is a sum of terms c·e^(by), each of which has the period."""
    start, period = (_constant(goal.proof.document.get(name), name) for name in ("from", "period"))
    if sign(length := germ(period)) <= 0 or not all(
        (len(term.polynomial), term.a, term.edge) == (1, ZERO, None)
        and is_zero(exp(lowest_terms(term.b * length)) - 1)
        for term in collect(germ(goal.f))
    ):
        raise NotShown("a function is not shown to have that period")
    one_period = Line(goal.place.variable, start, t.add(start, period))
    return [goal.then(goal.f, goal.proof.part("proof"), one_period)]


def _enclose(goal: Goal[Line]) -> Iterable[Goal[Line]]:
    bits = goal.proof.integer("bits", 32, MAX_BITS)
    require_positive_sum(germ(goal.f), *Interval.of(goal.place), bits)
    return []


def _constant(text: object, name: str) -> t.Node:
    spend(50)
    plain.signs(tree := formula(text, name))
    return tree


RULES = {"split": _split, "monotone": _monotone, "periodic": _periodic, "enclose": _enclose}

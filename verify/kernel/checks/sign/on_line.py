"""The rules for a formula that is real and analytic on the whole line, on an open interval.

It is continuous at a cut or an end, and an identity near 0 holds everywhere.
"""

from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from itertools import pairwise

from flint import acb, acb_poly, arb, arb_poly

from verify.errors import NotShown
from verify.kernel.balls import midpoint, precision
from verify.kernel.checks.sign import exponential_sum, plain
from verify.kernel.checks.sign.cells import require_positive
from verify.kernel.checks.sign.exponential_sum import ExponentialSum, Term
from verify.kernel.checks.sign.goal import MAX_BITS, MAX_PARTS, Goal
from verify.kernel.checks.sign.interval import Interval
from verify.kernel.expr import calculus
from verify.kernel.expr import tree as t
from verify.kernel.expr.evaluate import evaluate
from verify.kernel.expr.exact.comparison import is_zero, lowest_terms, sign
from verify.kernel.expr.exact.functions import exp, real_and_imaginary
from verify.kernel.expr.exact.germ import Exact, Near, germ
from verify.kernel.expr.exact.heat import collect
from verify.kernel.expr.exact.ring import ZERO, Sum
from verify.kernel.expr.exact.values import ball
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
    require_positive_sum(germ(goal.f), Interval.of(goal.place), bits)
    return []


def _constant(text: object, name: str) -> t.Node:
    spend(50)
    plain.signs(tree := formula(text, name))
    return tree


def require_positive_sum(f: Sum, interval: Interval, bits: int) -> None:
    """Show that a real sum of polynomial × exp(quadratic) is positive on the closed interval."""
    with precision(bits):
        ends = _outside(interval.low, -1, bits), _outside(interval.high, 1, bits)
        require_positive(ExponentialSum(_in_balls(f, bits)), *ends)


def _in_balls(f: Sum, bits: int) -> list[Term]:
    """f is real, so it is the sum of the real parts of its terms."""
    shared = cache(lambda c: ball(c, bits).real if c.terms else exponential_sum.ZERO)
    terms = []
    for term in collect(f):
        if term.edge is not None:
            raise NotShown("a sum with an error function is not enclosed")
        (curve, chirp), (rate, frequency) = real_and_imaginary(term.a), real_and_imaginary(term.b)
        coefficients = [ball(c, bits) for c in term.polynomial]
        log = max(c.abs_upper() for c in coefficients).log().mid()  # any scale would be sound
        coefficients = [c / log.exp() for c in coefficients]
        exponent = log, shared(lowest_terms(rate)), shared(lowest_terms(curve))
        if is_zero(frequency) and is_zero(chirp):
            terms.append(Term(arb_poly([c.real for c in coefficients]), *exponent))
        else:
            phase = acb_poly([0, acb(0, shared(frequency)), acb(0, shared(chirp))])
            terms.append(Term(acb_poly(coefficients), *exponent, phase))
    return terms


def _outside(end: Sum | None, direction: int, bits: int) -> Fraction | None:
    """A multiple of 2^−bits at or beyond the end."""
    if end is None:
        return None
    if not abs(value := ball(end, bits).real * direction) < arb(2) ** bits:
        raise NotShown("an end of an interval is too far out for the precision")
    return direction * midpoint((value * 2**bits).upper().ceil().upper()) / 2**bits


RULES = {"split": _split, "monotone": _monotone, "periodic": _periodic, "enclose": _enclose}

"""Follow a proof that f ≥ 0 on an open interval. docs/certificates.md specifies the rules.

A rule turns a goal into the goals that are left. The formula of every goal is real and analytic on
the whole line. So it is continuous at a cut or an end, and an identity near 0 holds everywhere.
"""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from flint import acb, acb_poly, arb, arb_poly

from verify.errors import BadInput, NotShown
from verify.kernel.balls import midpoint, precision
from verify.kernel.checks.sign import exponential_sum, plain
from verify.kernel.checks.sign.cells import require_positive
from verify.kernel.checks.sign.exponential_sum import ExponentialSum, Term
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
from verify.kernel.expr.functions import FUNCTIONS
from verify.kernel.fields import Fields, formula, misshapen
from verify.kernel.measure import Span
from verify.kernel.work import spend

MAX_DEPTH, MAX_PARTS, MAX_BITS = 100, 2_000, 16_384


class Goal(NamedTuple):
    f: t.Node
    span: Span
    proof: Fields


def require_nonnegative(f: t.Node, span: Span, proof: Fields) -> None:
    """Show that f has a value, which is not negative, at every point of the span."""
    goals = [(Goal(f, span, proof), 1)]
    while goals:
        goal, depth = goals.pop()
        if depth > MAX_DEPTH:
            raise BadInput(f"a proof of a sign is nested more than {MAX_DEPTH} deep, the limit")
        rule = goal.proof.choice("rule", "plain", *RULES)
        signs = plain.signs(goal.f, span.variable)
        if rule != "plain":
            goals += [(left, depth + 1) for left in RULES[rule](*goal)]
        elif -1 in signs:
            raise NotShown("a formula is not plainly non-negative")


def _parts(join: Callable[..., t.Node]) -> Callable[[t.Node, Span, Fields], Iterable[Goal]]:
    """f is the sum, or the product, of parts that are not negative."""

    def rule(f: t.Node, span: Span, proof: Fields) -> Iterable[Goal]:
        parts = [Goal(_formula(p, "formula", span.variable), span, p) for p in _proofs(proof)]
        _require_equal(f, join(*(part.f for part in parts)))
        return parts

    return rule


def _split(f: t.Node, span: Span, proof: Fields) -> Iterable[Goal]:
    """In whatever order the cuts come, each point of the span is a cut or is in a part."""
    cuts = [_read(text, "at") for text in proof.items("at", MAX_PARTS)]
    if len(parts := _proofs(proof)) != len(cuts) + 1:
        raise misshapen("parts", "one more than the cuts")
    for ends, part in zip(pairwise([span.low, *cuts, span.high]), parts, strict=True):
        yield Goal(f, Span(span.variable, *ends), part)


def _monotone(f: t.Node, span: Span, proof: Fields) -> Iterable[Goal]:
    """f is not negative at one end, and does not fall from there."""
    from_low = proof.choice("end", "low", "high") == "low"
    if (end := span.low if from_low else span.high) is None:
        raise NotShown("a function has no value at an infinite end")
    if sign(evaluate(f, Exact({span.variable: germ(end)}, Near()))) < 0:
        raise NotShown("a function is negative at an end of its interval")
    widest = max(len(node.children) * isinstance(node, t.Product) for node in t.nodes(f))
    spend(f.size * (10 + f.depth + widest))
    slope = calculus.derivative(f, span.variable)
    return [Goal(slope if from_low else t.negate(slope), span, proof.part("proof"))]


def _increasing(f: t.Node, span: Span, proof: Fields) -> Iterable[Goal]:
    """f is h(a) − h(b), which has the sign of a − b if h increases, and of b − a if h decreases."""
    name = proof.choice("function", *(name for name, h in FUNCTIONS.items() if h.direction))
    a, b = (_formula(proof, argument, span.variable) for argument in "ab")
    plain.signs(difference := t.subtract(t.call(name, a), t.call(name, b)), span.variable)
    _require_equal(f, difference)
    gap = t.subtract(a, b) if FUNCTIONS[name].direction > 0 else t.subtract(b, a)
    return [Goal(gap, span, proof.part("proof"))]


def _periodic(f: t.Node, span: Span, proof: Fields) -> Iterable[Goal]:
    """f is a sum of terms c·e^(by), each of which has the period."""
    start, period = _formula(proof, "from"), _formula(proof, "period")
    if sign(length := germ(period)) <= 0 or not all(
        (len(term.polynomial), term.a, term.edge) == (1, ZERO, None)
        and is_zero(exp(lowest_terms(term.b * length)) - 1)
        for term in collect(germ(f))
    ):
        raise NotShown("a function is not shown to have that period")
    return [Goal(f, Span(span.variable, start, t.add(start, period)), proof.part("proof"))]


def _enclose(f: t.Node, span: Span, proof: Fields) -> Iterable[Goal]:
    bits = proof.integer("bits", 32, MAX_BITS)
    require_positive_sum(germ(f), Interval.of(span), bits)
    return []


RULES = {
    "sum": _parts(t.add),
    "product": _parts(t.multiply),
    "split": _split,
    "monotone": _monotone,
    "increasing": _increasing,
    "periodic": _periodic,
    "enclose": _enclose,
}


def _proofs(proof: Fields) -> list[Fields]:
    return [Fields(part) for part in proof.items("parts", MAX_PARTS, dict)]


def _formula(proof: Fields, name: str, *variables: str) -> t.Node:
    return _read(proof.document.get(name), name, *variables)


def _read(text: object, name: str, *variables: str) -> t.Node:
    """A formula that is real and analytic in the variable, if there is one, or a real constant."""
    spend(50 + 6 * len(text) if isinstance(text, str) else 0)
    plain.signs(tree := formula(text, name, *variables), *variables)
    return tree


def _require_equal(f: t.Node, g: t.Node) -> None:
    if not is_zero(germ(t.subtract(f, g))):
        raise NotShown("a formula is not shown to equal what its proof rewrites it as")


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

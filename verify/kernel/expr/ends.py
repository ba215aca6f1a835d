"""The ends of a range of integration, and the points inside it where the integrand is singular.

Near one, the integrand is written in X → ∞. That bounds a tail, or shows that it diverges.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

from flint import acb, acb_series, arb, ctx

from verify.errors import BadInput, NotShown
from verify.kernel.balls import ball, disc, fraction, precision
from verify.kernel.expr import tree as t
from verify.kernel.expr.analytic import is_many_valued
from verify.kernel.expr.asymptotic import FLAT, LINEAR, Asymptotic, Far, Term, Terms, constant
from verify.kernel.expr.evaluate import evaluate, is_switch
from verify.kernel.expr.integrand import Integrand, Principal
from verify.kernel.expr.polynomial import SMALL, polynomial
from verify.kernel.work import spend

MAX_KNOTS = 40
MAX_ORDER = 4  # of a zero at an end
DEPTHS = (2, 6, 20, 100)  # at which to look for divergence, as log₂ R


class End(NamedTuple):
    """The variable is origin + side·x, for x > 0. The end is at x = 0, or else at infinity."""

    origin: Fraction
    side: int
    infinite: bool = False

    def at(self, x: Any) -> Any:
        return ball(self.origin) + self.side * x


def standard(node: t.Bound) -> t.Bound:
    """The same integral, upwards, between ends that are rational or infinite."""
    low, high, x = node.low, node.high, t.Variable(node.variable)
    if isinstance(node, t.Summation):
        return node
    if low == t.INFINITY or high == t.MINUS_INFINITY:
        if low == high:
            raise NotShown("both ends of an integral are the same infinity")
        return standard(t.Integral(t.negate(node.body), node.variable, high, low))
    finite = [end for end in (low, high) if end not in t.INFINITE]
    numbers = [end.value for end in finite if isinstance(end, t.Number)]
    if not finite:
        return _centred(node)
    if len(numbers) == len(finite) and numbers == sorted(numbers):
        return node
    while x.name in t.free_names(node):
        x = t.Variable(x.name + "1")
    if len(finite) == 1:
        body = t.substitute(node.body, {node.variable: t.add(*finite, x)})
        return t.Integral(body, x.name, *(e if e in t.INFINITE else t.ZERO for e in (low, high)))
    width = t.subtract(high, low)
    body = t.substitute(node.body, {node.variable: t.add(low, t.multiply(width, x))})
    return t.Integral(t.multiply(width, body), x.name, t.ZERO, t.ONE)


def _centred(node: t.Bound) -> t.Bound:
    """Over the whole line, with a kink or a cut that moves, as in |y − t|, brought to t = 0."""
    x = t.Variable(node.variable)
    for u in t.nodes(node.body) if node.body.size < 1000 else ():
        sides = [k for k in (x, t.negate(x)) if isinstance(u, t.Sum) and k in u.terms]
        rest = [term for term in u.children if term not in sides]
        if len(rest) + 1 != len(u.children) or not sides or x.name in t.free_names(*rest):
            continue
        stand_in = t.Variable("")
        body = t.fold(node.body, lambda n, parts: stand_in if n == u else t.rebuild(n, parts))  # noqa: B023
        rough = t.free_names(*filter(_is_rough, t.nodes(body)))
        if t.free_names(*rest) and stand_in.name in rough and x.name not in rough:
            before = t.subtract(x, t.add(*rest)) if x in sides else t.subtract(t.add(*rest), x)
            body = t.substitute(body, {stand_in.name: x, x.name: before})
            return t.Integral(body, x.name, node.low, node.high)
    return node


def _is_rough(node: t.Node) -> bool:
    return is_switch(node) or (isinstance(node, t.Call) and is_many_valued(node))


def halves(f: Integrand) -> Iterator[tuple[End, Fraction, bool]]:
    """The range, cut up: each end, the x that it reaches, and whether f may be singular at it."""
    low, high = f.node.ends
    inside = (x for x in _suspects(f) if (low is None or low < x) and (high is None or x < high))
    knots = {x for x in inside if _is_singular(f, x)} | {x for x in (low, high) if x is not None}
    points = sorted(knots or {Fraction(0)})
    singular = {x: _is_singular(f, x) for x in points}
    for a, b in pairwise(points):
        yield End(a, 1), (b - a) / 2, singular[a]
        yield End(b, -1), (b - a) / 2, singular[b]
    for end, origin, side in (low, points[0], -1), (high, points[-1], 1):
        if end is None:
            yield End(origin, side), Fraction(4), singular[origin]
            yield End(origin, side, infinite=True), Fraction(4), True


def _is_singular(f: Integrand, x: Fraction) -> bool:
    return f(ball(x) + disc(arb(2) ** -(ctx.prec // 2))) is None


def _suspects(f: Integrand) -> list[Fraction]:
    """0, ±1, and the rational zeros of the body's polynomials. To miss one costs time."""
    if "suspects" not in vars(f.node):
        found = [Fraction(0), Fraction(1), Fraction(-1)]
        for part in t.nodes(f.node.body):
            inner = part.children if isinstance(part, t.Call | t.Power) else ()
            if isinstance(part, t.Comparison) or getattr(part, "name", "") in ("min", "max"):
                inner = (t.subtract(*part.children[:2]),)
            for u in inner:
                if u.size < 30 and t.free_names(u) == {f.node.variable}:
                    p = polynomial(u, SMALL)
                    if p and p.degree() < 9 and p.numer().height_bits() < 1000:
                        found += [fraction(root) for root, _ in p.roots()]
        vars(f.node)["suspects"] = list(dict.fromkeys(found))[:MAX_KNOTS]
    spend(10 * f.node.size)
    return vars(f.node)["suspects"]


@dataclass(frozen=True, kw_only=True)
class _NearEnd(Asymptotic):
    """A part that is exactly 0 at a finite end, as sin t is at π, is x times its slope.

    If the slope is 0 too, as that of 1 − cos t is at 0, Taylor's theorem goes to a higher order.
    """

    f: Integrand
    end: End

    def operate(self, node: t.Node, parts: list[Any]) -> Terms:
        terms = super().operate(node, parts)
        doubtful = (
            terms and terms[0].c.contains(0) and (terms[0].scale == FLAT or isinstance(node, t.Sum))
        )
        if doubtful and not self.end.infinite and isinstance(node, t.Sum | t.Call):
            with suppress(NotShown), precision(length=(order := self._order_of_zero(node)) + 1):
                x = self.end.at(disc((-self.start).exp()))
                values = {**self.f.values, self.f.node.variable: acb_series([x, self.end.side])}
                if order and isinstance(f := evaluate(node, Principal(values), 2), acb_series):
                    c = acb(f[order].real) if self._is_real(terms) else f[order]
                    orders = zero_orders(self.f.node)
                    orders[self.end] = max(order, orders.get(self.end, 0))
                    return [Term(c, (-order, 0))]
        return terms

    def _order_of_zero(self, node: t.Node) -> int:
        from verify.kernel.expr.calculus import derivative

        order = 0
        with suppress(NotShown, BadInput):  # the last is a division by zero
            while order < MAX_ORDER and self._vanishes(node):
                order += 1
                node = derivative(node, self.f.node.variable)
        return order

    def _vanishes(self, node: t.Node) -> bool:
        value = t.substitute(node, {self.f.node.variable: t.number(self.end.origin)})
        if isinstance(value, t.Number) or not t.free_names(value) <= {"y"}:
            return value == t.ZERO
        if (p := polynomial(value, SMALL)) is not None:
            return bool(p.is_zero())
        from verify.kernel.expr.between import vanishes  # exact algebra is slow to import

        return not value.varies and vanishes(value, t.ZERO)


def zero_orders(node: t.Bound) -> dict[End, int]:
    """The highest order of cancellation seen so far at each end. It only steers the precision."""
    return vars(node).setdefault("orders", {})


def near(f: Integrand, end: End, far: Far) -> Terms:
    """f·|dt/dX|, where X is x at an infinite end and 1/x at a finite one; or NotShown."""
    spend((f.node.body, 2))
    x = [Term(acb(end.side), LINEAR if end.infinite else (-1, 0))]
    name = f.node.variable
    variable = [*x, *constant(ball(end.origin))][:: 1 if end.infinite else -1]
    index = name if f.in_sum else None
    domain = _NearEnd(far.start, far.wedge, {name: variable}, index, f=f, end=end)
    fixed = [constant(value) if isinstance(value, arb | acb) else value for value in f.fixed()]
    terms = f.over(domain, fixed)
    return terms if end.infinite else [term.times(Term(acb(1), (-2, 0))) for term in terms]


def far_from(depth: int, wedge: bool = False) -> Far:
    """For X ≥ 2^depth."""
    return Far(depth * arb.const_log2(), wedge)


def divergence(node: t.Bound, values: Mapping[str, arb]) -> End | None:
    """An end near which the integral or the sum is shown to diverge, for all these real values.

    There the body keeps one sign, and is at least a multiple of 1/(X log X).
    """
    with suppress(NotShown):
        f = Integrand(standard(node), values)
        if f.in_sum:
            sides = [side for end, side in t.INFINITE.items() if end in (node.low, node.high)]
            ends = [End(Fraction(0), side, True) for side in sides if node.low != node.high]
        else:
            ends = [end for end, _, singular in halves(f) if singular]
        for far, end in ((far_from(depth), end) for depth in DEPTHS for end in ends):
            with suppress(NotShown):
                term = far.single(near(f, end, far))
                ratio = far.most(term.shape(-1).times(Term(acb(1), (-1, -1))))
                if term.c.real != 0 and not term.turns and ratio.is_finite():
                    return end
    return None


def diverges(node: t.Bound, values: Mapping[str, arb]) -> bool:
    return divergence(node, values) is not None

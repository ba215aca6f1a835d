"""The order test: a pole shown by its leading term, however large the terms beside it are.

The witness is a part u of the formula and a square in which u has a simple zero z₀. As z → z₀ each
part of the formula is uᵖ·(g + o(1)), with p exact and g in a ball. If the whole has p < 0 and
g ≠ 0, it is unbounded. A pole that cancels leaves 0 in the ball, and proves nothing.
"""

from fractions import Fraction
from typing import Any, NamedTuple

from flint import acb, acb_poly, acb_series, arb

from verify.errors import NotShown
from verify.kernel.balls import Point, ball, complex_ball, precision
from verify.kernel.checks.continuation import Sheet
from verify.kernel.checks.paths import require_no_count
from verify.kernel.expr import tree as t
from verify.kernel.expr.analytic import Analytic, continued, is_many_valued
from verify.kernel.expr.evaluate import evaluate
from verify.kernel.expr.functions import is_special
from verify.kernel.expr.polynomial import SMALL, polynomial
from verify.kernel.fields import Fields
from verify.kernel.subject import Subject
from verify.kernel.work import spend

Term = tuple[Fraction, Any]  # p and g


class Unbounded(NamedTuple):
    """Near the zero of `part`, the subject grows like distance^power, or faster than any power."""

    part: t.Node
    centre: Point
    power: Fraction | None
    residue: acb | None = None  # of δ/σ², at a simple pole


def check(subject: Subject, witness: Fields) -> Unbounded:
    x, u = witness.rational("from"), witness.formula("part", "y")
    centre, radius = witness.point("centre"), witness.rational("radius")
    factor, exponent, rule = transform = subject.near(x)
    for part in transform:
        Sheet.at(part, x)  # so that the base of every root and logarithm starts positive
    square, slope = simple_zero(u, centre, radius)
    for node in t.nodes(t.Sum((*transform, u))):
        if isinstance(node, t.Bound) and node.varies:  # it must converge all the way to the square
            Sheet.at(node, x).along([(x, Fraction(0)), centre]).on(square)
    domain = LeadingTerms(t.fold(u, _as_quotient), square)
    if subject.kind == "rule":
        p, g = domain.of(rule)
        if p >= 0 or g.contains(0):
            raise NotShown("the rule is not shown to be unbounded in the square")
        residue = g / (slope * subject.noise.variance())
        return Unbounded(u, centre, p, require_no_count(residue, 1) if p == -1 else None)
    # If L is unbounded then so is R·exp(L), along a ray on which L is nearly real and positive.
    (q, h), (p, g) = map(domain.of, _without_logarithms(exponent, factor))
    if g.contains(0) or (h.contains(0) if q < 0 else p >= 0):
        raise NotShown("the density is not shown to be unbounded in the square")
    return Unbounded(u, centre, None if q < 0 else p)


def _has_branches(node: t.Node) -> bool:
    return is_many_valued(node) and not isinstance(node, t.Bound)


def simple_zero(u: t.Node, centre: Point, radius: Fraction) -> tuple[acb, acb]:
    """The square, and u′ on it.

    If |u(c)| + r·|u′ − a| < r·|a|, then by Rouché's theorem u has one zero within r of c, as
    a·(z − c) has.
    """
    c, r = complex_ball(centre), ball(radius)
    square = c + acb(arb(0, 1), arb(0, 1)) * r
    if not radius > 0 or any(map(_has_branches, t.nodes(u))):
        raise NotShown("this test needs a positive radius, and a part with one value at each point")
    with precision(length=2):
        slope = continued(u, acb_series([square, 1]))[1]
    if not abs(continued(u, c)) + r * abs(slope - slope.mid()) < r * abs(slope.mid()):
        raise NotShown("the part is not shown to have a simple zero in the square")
    return square, slope


def _without_logarithms(exponent: t.Node, factor: t.Node) -> tuple[t.Node, t.Node]:
    """R·exp(L + c·log v) as R·vᶜ·exp(L)."""
    terms, factors, waiting = [], [factor], [(t.ONE, exponent)]
    while waiting:
        c, node = waiting.pop()
        match node:
            case t.Sum(parts):
                waiting.extend((c, part) for part in parts)
            case t.Product((t.Number(value), rest)):
                waiting.append((t.number(c.value * value), rest))
            case t.Call("log", (v,)) if v.varies:
                factors.append(t.power(v, c))
            case _:
                terms.append(t.multiply(c, node))
    return t.add(*terms), t.multiply(*factors)


def _as_quotient(node: t.Node, parts: list[t.Node]) -> t.Node:
    """tan and tanh as quotients, so that their poles are zeros of a part."""
    if isinstance(node, t.Call) and node.name in ("tan", "tanh"):
        h = node.name.removeprefix("tan")
        return t.divide(t.call("sin" + h, *parts), t.call("cos" + h, *parts))
    return t.rebuild(node, parts)


class LeadingTerms(NamedTuple):
    """The domain whose values are the pairs p, g."""

    u: t.Node
    square: acb

    def of(self, tree: t.Node) -> Term:
        return evaluate(t.fold(tree, _as_quotient), self)

    def order(self, left: Term, right: Term) -> None:
        return None

    def operate(self, node: t.Node, parts: list[Term]) -> Term:
        powers, values = [p for p, _ in parts], [g for _, g in parts]
        match node:
            case _ if node == self.u:
                return Fraction(1), acb(1)
            case _ if is_special(node) and _has_branches(node):
                raise NotShown("the branch of a special function in the square is not known")
            case t.Power(base, t.Number(c)) if base == self.u:
                return c, acb(1)  # all powers of u take the same branch of log u
            case t.Sum():
                p = min(powers)
                values = [g for q, g in parts if q == p]
            case t.Product():
                p = sum(powers, Fraction(0))
            case t.Power() if (n := t.integer_exponent(node)) is not None:
                p = n * powers[0]
            case _ if min(powers, default=0) < 0:
                raise NotShown("a function's argument is unbounded in the square")
            case _:
                p, values = Fraction(0), [acb(0) if q else g for q, g in parts]
        # The branch of a logarithm at z₀ is not known, so it has no value.
        values = [acb(g) for g in values] if isinstance(node, t.Sum) and node.varies else values
        g = Analytic({"y": self.square}, lambda _: acb("nan")).operate(node, values)
        vanishes = isinstance(node, t.Sum) and p == 0 and g.contains(0)
        return (self._divided(node) if vanishes else None) or (p, g)

    def _divided(self, node: t.Node) -> Term | None:
        """Of polynomials: how often u divides the part, and the quotient."""
        p, quotient, divisor = 0, polynomial(node, SMALL), polynomial(self.u, SMALL)
        while quotient and divisor:
            spend(quotient.length() * divisor.length() * (1 + quotient.numer().height_bits() / 64))
            if quotient % divisor:
                return Fraction(p), acb_poly(quotient)(self.square)
            p, quotient = p + 1, quotient // divisor
        return None

"""The order test: a pole shown by its leading term, however large the terms beside it are.

The witness is a part u of the formula and a square in which u has a simple zero z₀. As z → z₀ each
part of the formula is uᵖ·(g + o(1)), with p exact and g in a ball. If the whole has p < 0 and
g ≠ 0, it is unbounded. A pole that cancels leaves 0 in the ball, and proves nothing.
"""

from fractions import Fraction
from math import prod
from typing import Any

from flint import acb, acb_poly, acb_series, arb

from verify.errors import BadInput
from verify.kernel import tree as t
from verify.kernel.analytic import Singular, evaluate, is_many_valued, operation
from verify.kernel.balls import Point, ball, complex_ball, precision, show, show_complex
from verify.kernel.certificate import Certificate, Fields, Invalid
from verify.kernel.continuation import Sheet
from verify.kernel.enclosure import real_operation
from verify.kernel.grammar import parse
from verify.kernel.polynomial import small_polynomial
from verify.kernel.premises import (
    RESIDUE_LAW,
    conclusion,
    exponent_and_factor,
    impossible_residue,
    noise_variance,
    piece_at,
)
from verify.kernel.subject import Subject
from verify.kernel.text import shorten, to_text
from verify.kernel.work import Work

Term = tuple[Fraction, Any]  # p and g


def check(certificate: Certificate) -> str:
    subject, fields = Subject.from_json(certificate.subject), Fields(certificate.witness)
    x, u, work = fields.rational("from"), _part(fields), Work(fields.bits())
    centre, radius = fields.point("centre"), fields.rational("radius")
    with precision(work.bits, 2):
        piece = piece_at(subject, x, work)
        Sheet.at(piece, x, work)  # so that the base of every root and logarithm starts positive
        work.spend(2 * work.cost(u, 2))
        try:
            square, slope = _simple_zero(u, centre, radius)
            if subject.kind == "rule":
                term = _leading(piece, u, square, work)
                reason = _rule(term, slope * noise_variance(subject, work))
            else:
                parts = _without_logarithms(*exponent_and_factor(subject.kind, piece))
                reason = _density(*(_leading(part, u, square, work) for part in parts))
        except Singular:
            raise Invalid("the formula's leading term in the square is not found") from None
    place = f"At y ≈ {show_complex(centre, 12)}, where {shorten(to_text(u), 60)} is 0,"
    return f"{place} {reason} {conclusion(subject)}"


def _part(fields: Fields) -> t.Node:
    text = fields.text("part")
    try:
        return parse(text)
    except BadInput as error:
        raise BadInput(f'in the certificate\'s "part": {error}') from None


def _simple_zero(u: t.Node, centre: Point, radius: Fraction) -> tuple[acb, acb]:
    """The square, and u′ on it.

    If |u(c)| + r·|u′ − a| < r·|a|, then by Rouché's theorem u has one zero within r of c, as
    a·(z − c) has.
    """
    c, r = complex_ball(centre), ball(radius)
    square = c + acb(arb(0, 1), arb(0, 1)) * r
    if not radius > 0 or any(map(is_many_valued, t.nodes(u))):
        raise Invalid("this test needs a positive radius, and a part with one value at each point")
    slope = evaluate(u, acb_series([square, 1]))[1]
    if not abs(evaluate(u, c)) + r * abs(slope - slope.mid()) < r * abs(slope.mid()):
        raise Invalid("the part is not shown to have a simple zero in the square")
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


def _leading(tree: t.Node, u: t.Node, square: acb, work: Work) -> Term:
    work.spend(4 * work.cost(tree))
    tree, u = t.fold(tree, _as_quotient), t.fold(u, _as_quotient)
    text = to_text(u)

    def is_u(node: t.Node) -> bool:
        return node.size == u.size and to_text(node) == text

    def combine(node: t.Node, parts: list[Term]) -> Term:
        if not node.varies:
            p, g = Fraction(0), real_operation(node, [g for _, g in parts], arb(0))
        elif is_u(node):
            p, g = Fraction(1), acb(1)
        elif isinstance(node, t.Power) and isinstance(node.exponent, t.Number) and is_u(node.base):
            p, g = node.exponent.value, acb(1)  # all powers of u take the same branch of log u
        elif isinstance(node, t.Variable):
            p, g = Fraction(0), square
        else:
            p, g = _combined(node, parts)
            if isinstance(node, t.Sum) and p == 0 and g.contains(0):
                p, g = _divided(node, u, square, work) or (p, g)
        if not g.is_finite():
            raise Singular
        return p, g

    return t.fold(tree, combine)


def _divided(node: t.Node, u: t.Node, square: acb, work: Work) -> Term | None:
    """Of polynomials: how often u divides the part, and the quotient."""
    work.spend(20 * (node.size + u.size))
    p, quotient, divisor = 0, small_polynomial(node), small_polynomial(u)
    if not quotient or not divisor:
        return None
    while True:
        work.spend(quotient.length() * divisor.length() * (1 + quotient.numer().height_bits() / 64))
        if quotient % divisor:
            return Fraction(p), acb_poly(quotient)(square)
        p, quotient = p + 1, quotient // divisor


def _as_quotient(node: t.Node, parts: list[t.Node]) -> t.Node:
    if isinstance(node, t.Call) and node.name in ("tan", "tanh"):
        h = node.name.removeprefix("tan")
        return t.divide(t.call("sin" + h, *parts), t.call("cos" + h, *parts))
    return t.rebuild(node, parts)


def _combined(node: t.Node, parts: list[Term]) -> Term:
    least = min(p for p, _ in parts)
    match node:
        case t.Sum():
            return least, sum((g for p, g in parts if p == least), acb(0))
        case t.Product():
            return sum((p for p, _ in parts), Fraction(0)), prod(g for _, g in parts)
        case t.Power() if (n := t.integer_exponent(node)) is not None:
            return n * parts[0][0], operation(node, [g for _, g in parts], _no_logarithm)
    if least < 0:
        raise Singular
    return Fraction(0), operation(node, [acb(0) if p else g for p, g in parts], _no_logarithm)


def _no_logarithm(_: acb) -> acb:
    raise Singular  # its branch at z₀ is not known


def _kind(p: Fraction) -> str:
    if p.denominator == 1:
        return f"a pole of order {show(-p)}"
    return f"a branch point, near which it grows like 1/distance^{show(-p)}"


def _density(exponent: Term, factor: Term) -> str:
    """If L is unbounded then so is R·exp(L), along a ray on which L is nearly real and positive."""
    essential = exponent[0] < 0
    if factor[1].contains(0) or (exponent[1].contains(0) if essential else factor[0] >= 0):
        raise Invalid("the density is not shown to be unbounded in the square")
    return (
        f"the density has {'an essential singularity' if essential else _kind(factor[0])}. Under "
        "any prior the marginal is a mixture of normal densities, which is finite at every real "
        "or complex y."
    )


def _rule(term: Term, slope_by_variance: acb) -> str:
    p, g = term
    if p >= 0 or g.contains(0):
        raise Invalid("the rule is not shown to be unbounded in the square")
    if p != -1:
        return f"the rule has {_kind(p)}. {RESIDUE_LAW}"
    residue = impossible_residue(g / slope_by_variance, 1)
    return f"δ/σ² has a pole with residue {residue}. {RESIDUE_LAW}"

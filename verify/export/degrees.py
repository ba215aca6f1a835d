"""A formula that is a polynomial on some interval, multiplied out with exact coefficients."""

from collections import defaultdict
from contextlib import suppress
from typing import Any, NamedTuple

from flint import fmpq_mpoly_ctx

from verify.errors import NotShown
from verify.kernel.balls import exact, fraction
from verify.kernel.expr import tree as t
from verify.kernel.expr.evaluate import is_switch

MAX_TERMS, MAX_DEGREE = 300, 5_000


def exponent_of(density: t.Node) -> t.Node:
    """The f for which a product of exponentials is a constant times exp f; or NotShown."""
    match density:
        case _ if not density.varies:
            return t.ZERO
        case t.Call("exp", (exponent,)):
            return exponent
        case t.Power(base, t.MINUS_ONE):
            return t.negate(exponent_of(base))
        case t.Product(factors):
            return t.add(*map(exponent_of, factors))
    raise NotShown("it is no exponential")


class Term(NamedTuple):
    degree: int
    coefficient: t.Node


def leading_term(tree: t.Node) -> Term:
    """What `find_leading` finds, whose coefficient may be 0; or NotShown."""

    def combine(node: t.Node, parts: list[Term]) -> Term:
        match node:
            case _ if not node.varies:
                return Term(0, node)
            case t.Variable():
                return Term(1, t.ONE)
            case t.Sum():
                degree = max(part.degree for part in parts)
                return Term(degree, t.Sum(tuple(c for n, c in parts if n == degree)))
            case t.Product():
                return Term(sum(n for n, _ in parts), t.Product(tuple(c for _, c in parts)))
            case t.Power(_, exponent) if (n := t.integer_exponent(node) or 0) > 0:
                return Term(n * parts[0].degree, t.Power(parts[0].coefficient, exponent))
        raise NotShown("it is no polynomial")

    if (top := t.fold(tree, combine)).degree > MAX_DEGREE:
        raise NotShown("its degree is too high")
    return top


def seconds_to_multiply(tree: t.Node) -> float:
    """About how long `field` takes, whose integers are lists of bits."""
    total = 0.0
    for node in t.nodes(tree):
        if node.varies and isinstance(node, t.Product | t.Power | t.Sum):
            with suppress(NotShown):
                numbers = [
                    n.value for n in t.nodes(multiplied_out(node)) if isinstance(n, t.Number)
                ]
                bits = sum(n.numerator.bit_length() + n.denominator.bit_length() for n in numbers)
                total += (bits / 5000) ** 2 + len(numbers) / 500
    return total


def multiplied_out(tree: t.Node) -> t.Node:
    """A polynomial as a sum of monomials; or NotShown.

    An irrational constant is kept as it is written, so that Coq's `field` can confirm the result.
    """
    parts = (part for node in t.nodes(tree) if node.varies for part in node.children)
    constants = [*dict.fromkeys(p for p in parts if not (p.varies or isinstance(p, t.Number)))]
    if any(is_switch(node) for constant in constants for node in t.nodes(constant)):
        raise NotShown("a coefficient has a switch")
    ring = fmpq_mpoly_ctx.get(("x", len(constants) + 1), "lex")
    unknowns: dict[t.Node, Any] = dict(zip([t.Y, *constants], ring.gens(), strict=True))

    def combine(node: t.Node, parts: list[Any]) -> Any:
        match node:
            case t.Number(value):
                return ring.constant(exact(value))
            case _ if node in unknowns or not node.varies:
                return unknowns.get(node)
            case t.Sum():
                return sum(parts)
            case t.Product():
                return _product(parts)
            case t.Power() if 0 <= (n := t.integer_exponent(node) or -1) <= MAX_DEGREE:
                return _product([parts[0]] * n)
        raise NotShown("it is no polynomial")

    terms: dict[int, list[t.Node]] = defaultdict(list)
    for (n, *powers), c in t.fold(tree, combine).terms() if tree.varies else ():
        pairs = zip(constants, map(int, powers), strict=True)
        factors = (u if k == 1 else t.power(u, t.number(k)) for u, k in pairs if k)
        terms[int(n)].append(t.multiply(t.number(fraction(c)), *factors))
    return t.add(
        *(t.multiply(t.add(*c), *[t.power(t.Y, t.number(n))] * (n > 0)) for n, c in terms.items())
    )


def _product(factors: list[Any]) -> Any:
    result, *rest = factors
    for factor in rest:
        if len(result := result * factor) > MAX_TERMS or result.degrees()[0] > MAX_DEGREE:
            raise NotShown("it is too long to multiply out")
    return result

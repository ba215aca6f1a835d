"""A formula that is a polynomial on some interval, multiplied out with exact coefficients."""

from collections import defaultdict
from typing import Any

from flint import fmpq_mpoly_ctx

from verify.errors import NotShown
from verify.kernel.balls import exact, fraction
from verify.kernel.expr import tree as t
from verify.kernel.expr.evaluate import is_switch

MAX_TERMS, MAX_DEGREE = 1_100, 2_000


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


def coefficients(tree: t.Node) -> dict[int, t.Node]:
    """Each power of y with its coefficient, the highest first; or NotShown.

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
    return {n: t.add(*parts) for n, parts in terms.items()}


def _product(factors: list[Any]) -> Any:
    result, *rest = factors
    for factor in rest:
        if len(result := result * factor) > MAX_TERMS or result.degrees()[0] > MAX_DEGREE:
            raise NotShown("it is too long to multiply out")
    return result

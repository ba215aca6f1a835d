"""A formula as a reader would write it. The result is only for show: it may call Phi or phi."""

from contextlib import suppress
from functools import lru_cache

from verify.errors import BadInput, NotShown
from verify.kernel.checks.sign.region import Region
from verify.kernel.expr import tree as t

TWO = t.number(2)
ROOT_TWO = t.power(TWO, t.HALF)
OVER_ROOT_TWO_PI = t.power(t.power(t.multiply(TWO, t.Pi()), t.HALF), t.MINUS_ONE)


@lru_cache(maxsize=1024)
def familiar(f: t.Node) -> t.Node:
    return t.fold(f, lambda node, parts: _familiar(t.rebuild(node, parts)))


def _familiar(node: t.Node) -> t.Node:
    match node:
        case t.Power(base, t.ONE):
            return base
        case t.Call("exp", (t.ONE,)):
            return t.Variable("e")
        case t.Call("erfc", (u,)) if ROOT_TWO in t.nodes(u):
            return t.multiply(TWO, t.call("Phi", _tidy(t.multiply(t.MINUS_ONE, ROOT_TWO, u))))
        case t.Product(factors) if OVER_ROOT_TWO_PI in factors:
            return _density(node)
        case t.Product((t.MINUS_ONE, t.Sum(terms))):
            return _familiar(t.add(*map(t.negate, terms)))
        case t.Sum(terms) if _is_negative(terms[0]) and not all(map(_is_negative, terms)):
            first = next(k for k, term in enumerate(terms) if not _is_negative(term))
            return t.Sum((terms[first], *terms[:first], *terms[first + 1 :]))
    return node


def _is_negative(term: t.Node) -> bool:
    first = term.factors[0] if isinstance(term, t.Product) else term
    return isinstance(first, t.Number) and first.value < 0


def _density(node: t.Product) -> t.Node:
    """exp(−u²/2)/√(2π) is φ(u)."""
    for factor in node.factors:
        match factor:
            case t.Call("exp", (t.Product((t.Number(c), t.Power(u, t.Number(2)))),)) if 2 * c == -1:
                rest = list(node.factors)
                rest.remove(OVER_ROOT_TWO_PI)
                rest[rest.index(factor)] = t.call("phi", u)
                return t.multiply(*rest)
    return node


def _tidy(u: t.Node) -> t.Node:
    if not any(isinstance(node, t.Call) for node in t.nodes(u)):
        with suppress(NotShown, BadInput):
            return familiar(min(Region().form(u).tree, u, key=lambda tree: tree.size))
    return u

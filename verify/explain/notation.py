"""A formula as a reader would write it. The result is only for show: it may call Phi or phi."""

from contextlib import suppress
from functools import lru_cache

from verify.errors import BadInput, NotShown
from verify.kernel.checks.sign.region import Region
from verify.kernel.expr import tree as t

TWO = t.number(2)
ROOT_TWO = t.power(TWO, t.HALF)
OVER_ROOT_PI = t.power(t.power(t.Pi(), t.HALF), t.MINUS_ONE)
OVER_ROOT_TWO_PI = t.power(t.power(t.multiply(TWO, t.Pi()), t.HALF), t.MINUS_ONE)


@lru_cache(maxsize=1024)
def familiar(f: t.Node) -> t.Node:
    plain = t.fold(f, lambda node, parts: _familiar(t.rebuild(node, parts)))
    return t.fold(plain, _as_a_fraction)


def _familiar(node: t.Node) -> t.Node:
    match node:
        case t.Power(base, t.ONE):
            return base
        case t.Call("exp", (t.ONE,)):
            return t.Variable("e")
        case t.Call("erfc", (u,)) if ROOT_TWO in t.nodes(u):
            return t.multiply(TWO, t.call("Phi", _tidy(t.multiply(t.MINUS_ONE, ROOT_TWO, u))))
        case t.Product((t.MINUS_ONE, t.Sum(terms))):
            return _familiar(t.add(*map(t.negate, terms)))
        case t.Product():
            return _density(node)
        case t.Sum(terms) if has_minus_sign(terms[0]) and not all(map(has_minus_sign, terms)):
            first = next(k for k, term in enumerate(terms) if not has_minus_sign(term))
            return t.Sum((terms[first], *terms[:first], *terms[first + 1 :]))
    return node


def _as_a_fraction(node: t.Node, parts: list[t.Node]) -> t.Node:
    """a/b/c as a/(b·c)."""
    if not isinstance(node, t.Product):
        return t.Sum(tuple(parts)) if isinstance(node, t.Sum) else t.rebuild(node, parts)
    above = [part for part in parts if not t.is_reciprocal(part)]
    below = [part.children[0] for part in parts if t.is_reciprocal(part)]
    if below and isinstance(c := parts[0], t.Number) and 1 < c.value.denominator < 1000:
        above[0], below = t.number(c.value.numerator), [t.number(c.value.denominator), *below]
    return t.divide(t.multiply(*above), t.multiply(*below)) if below else t.multiply(*above)


def has_minus_sign(term: t.Node) -> bool:
    first = t.factors_of(term)[0]
    return isinstance(first, t.Number) and first.value < 0


def _density(node: t.Product) -> t.Node:
    """exp(−u²/2)/√(2π) is φ(u), and so is half of √2·exp(−u²/2)/√π."""
    for factor in node.factors:
        match factor:
            case t.Call("exp", (t.Product((t.Number(c), t.Power(u, t.Number(2)))),)) if 2 * c == -1:
                for constants, scale in (
                    ([OVER_ROOT_TWO_PI], t.ONE),
                    ([ROOT_TWO, OVER_ROOT_PI], TWO),
                ):
                    if all(node.factors.count(part) == 1 for part in (factor, *constants)):
                        rest = (part for part in node.factors if part not in (factor, *constants))
                        return t.multiply(scale, *rest, t.call("phi", u))
    return node


def _tidy(u: t.Node) -> t.Node:
    if not any(isinstance(node, t.Call) for node in t.nodes(u)):
        with suppress(NotShown, BadInput):
            return familiar(min(Region().form(u).tree, u, key=lambda tree: tree.size))
    return u

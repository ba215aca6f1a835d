"""The signs that a formula can take, as far as its shape shows them."""

from contextlib import suppress
from functools import reduce

from verify.errors import NotShown
from verify.kernel import balls
from verify.kernel.expr import tree as t
from verify.kernel.expr.exact.comparison import sign
from verify.kernel.expr.exact.germ import germ
from verify.kernel.expr.functions import FUNCTIONS
from verify.kernel.expr.real import enclose
from verify.kernel.work import spend

Signs = frozenset[int]
ANY, POSITIVE = frozenset({-1, 0, 1}), frozenset({1})


def signs(f: t.Node, variable: str | None = None) -> Signs:
    """A set that holds the sign of f at every real point.

    This raises NotShown unless f is plainly real and analytic on the whole line.
    """

    def combine(node: t.Node, parts: list[Signs | None]) -> Signs | None:
        if node.varies:
            parts = list(map(_refined, node.children, parts))
        known = [part for part in parts if part is not None]
        return _of_operation(node, known, variable) if len(known) == len(parts) else None

    spend(10 + sum(5 + len(node.children) for node in t.nodes(f)))
    if (found := _refined(f, t.fold(f, combine))) is None:
        raise NotShown("a formula is not plainly analytic on the whole line")
    return found


def _of_operation(node: t.Node, parts: list[Signs], variable: str | None) -> Signs | None:
    match node:
        case t.Number(value):
            return frozenset({(value > 0) - (value < 0)})
        case t.Pi():
            return POSITIVE
        case t.Variable(name) if name == variable:
            return ANY
        case t.Sum():
            if {-1, 1} <= (union := frozenset().union(*parts)):
                return ANY
            return union if all(0 in part for part in parts) else union - {0}
        case t.Product():
            return reduce(lambda left, right: frozenset(a * b for a in left for b in right), parts)
        case t.Power() if parts[0] == POSITIVE:
            return POSITIVE
        case t.Power() if (n := t.integer_exponent(node)) and (n > 0 or 0 not in parts[0]):
            return frozenset(s if n % 2 else s * s for s in parts[0])
        case t.Call(name) if (h := FUNCTIONS.get(name)) and not (h.special or h.singular):
            return POSITIVE if h.positive else ANY
    return None


def _refined(node: t.Node, found: Signs | None) -> Signs | None:
    """Where the shape of a constant leaves its sign open, a ball or exact algebra may settle it."""
    if node.varies or (found is not None and len(found) == 1):
        return found
    spend(20 + 5 * node.size)
    if (known := balls.sign(value := enclose(node, bits=128))) is not None:
        return frozenset({known})
    with suppress(NotShown):
        return frozenset({sign(germ(node))})
    return ANY if value.is_finite() else found

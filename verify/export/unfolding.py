"""What is left of a formula after the tactics of Tactics.v have unfolded its functions."""

from functools import lru_cache, reduce

from verify.errors import NotShown
from verify.export.terms import reaches_zero, whole_power
from verify.kernel.expr import tree as t
from verify.kernel.expr.strict import read

MAX_SIZE = 10_000
U, V = t.Variable("u"), t.Variable("v")

DEFINITIONS = {
    "tan": "sin(u)/cos(u)",
    "sinh": "(exp(u) - exp(-u))/2",
    "cosh": "(exp(u) + exp(-u))/2",
    "tanh": "1 - 2/(exp(2*u) + 1)",
    "asin": "2*atan(u/(1 + sqrt(1 - u^2)))",
    "acos": "pi/2 - 2*atan(u/(1 + sqrt(1 - u^2)))",
    "asinh": "log(u + sqrt(u^2 + 1))",
    "acosh": "log(u + sqrt(u^2 - 1))",
    "atanh": "log((1 + u)/(1 - u))/2",
    "sign": "piecewise(0 < u, 1, piecewise(u < 0, -1, 0))",
}
WITH_ABS = {"max": "(u + v + abs(u - v))/2", "min": "(u + v - abs(u - v))/2"}
WITH_CASES = {
    "abs": "piecewise(u < 0, -u, u)",
    "max": "piecewise(u < v, v, u)",
    "min": "piecewise(u < v, u, v)",
}
KNOWN_VALUES = {
    "exp": {"0": 1},
    "log": {"1": 0},
    "atan": {"0": 0},
    "sin": {"0": 0, "pi/2": 1, "pi": 0},
    "cos": {"0": 1, "pi/2": 0, "pi": -1},
}


@lru_cache(maxsize=256)
def unfolded(tree: t.Node, abs_stays: bool) -> t.Node:
    """The result of `with_abs`, or of `with_cases`. Each switch is then on one a < b."""
    definitions = DEFINITIONS | (WITH_ABS if abs_stays else WITH_CASES)

    def combine(node: t.Node, parts: list[t.Node]) -> t.Node:
        match node:
            case t.Call(name) if name in definitions:
                body = read(definitions[name], "u", "v")
                return reduce(lambda u, v: put(body, {U: u, V: v}), parts[1:] or parts, parts[0])
            case t.Power():
                return _power(node, *parts)
            case t.Piecewise(conditions):
                value = parts[-1]
                for k in reversed(range(len(conditions))):
                    value = _choice(parts[k], parts[len(conditions) + k], value)
                return value
        return with_children(node, parts)

    if (result := t.fold(tree, combine)).size > MAX_SIZE:
        raise NotShown("the formula is too long once its functions are written out")
    return result


def with_children(node: t.Node, parts: list[t.Node]) -> t.Node:
    """The same operation on other children. Coq folds no numbers, and so nor does this."""
    if isinstance(node, t.Sum | t.Product):
        return type(node)(tuple(parts))
    return t.Power(*parts) if isinstance(node, t.Power) else t.rebuild(node, parts)


def put(tree: t.Node, values: dict[t.Node, t.Node]) -> t.Node:
    """Substitution as Coq does it."""
    return t.fold(tree, lambda node, parts: values.get(node) or with_children(node, parts))


def _power(node: t.Power, base: t.Node, exponent: t.Node) -> t.Node:
    if (n := whole_power(node)) is None:
        value = t.call("exp", t.Product((exponent, t.call("log", base))))
        if reaches_zero(node):
            return _choice(t.Comparison(t.ZERO, "<", base), value, t.ZERO)
        return value
    if t.integer_exponent(node) is None:
        base = t.Power(base, t.HALF)
    raised = base if abs(n) == 1 else t.Power(base, t.number(abs(n)))
    return raised if n >= 0 else t.Power(raised, t.MINUS_ONE)


def _choice(condition: t.Node, yes: t.Node, no: t.Node) -> t.Node:
    if isinstance(condition, t.Logic):
        both = condition.connective == "and"
        for part in reversed(condition.conditions):
            yes, no = (_choice(part, yes, no), no) if both else (yes, _choice(part, yes, no))
        return yes if both else no
    assert isinstance(condition, t.Comparison)
    a, b, signs = condition.left, condition.right, t.RELATIONS[condition.relation]
    less, same, more = (yes if sign in signs else no for sign in (-1, 0, 1))
    if more is not same:
        same = t.Piecewise((t.Comparison(b, "<", a),), (more, same))
    if (-1 in signs) != (0 in signs):
        same = t.Piecewise((t.Comparison(a, "<", b),), (less, same))
    return same


def first_test(tree: t.Node) -> t.Comparison | None:
    """The condition of a switch that has no other switch inside it."""
    switches = (node for node in t.nodes(tree) if isinstance(node, t.Comparison))
    return next((node for node in switches if node is not tree), None)


def taking(tree: t.Node, test: t.Comparison, holds: bool) -> t.Node:
    """The formula where that condition holds, or where it fails."""

    def combine(node: t.Node, parts: list[t.Node]) -> t.Node:
        if isinstance(node, t.Piecewise) and parts[0] == test:
            return parts[1 if holds else 2]
        return with_children(node, parts)

    return t.fold(tree, combine)


def with_known_values(tree: t.Node, point: dict[str, t.Node]) -> t.Node | None:
    """An unfolded formula at a point, if `known_values` leaves only numbers and π of it."""

    def combine(node: t.Node, parts: list[t.Node]) -> t.Node:
        match node:
            case t.Variable(name):
                return t.fold(unfolded(point[name], False), combine)
            case t.Call(name):
                for text, value in KNOWN_VALUES.get(name, {}).items():
                    if parts[0] == read(text):
                        return t.number(value)
            case t.Power(_, t.HALF):
                if parts[0] in (t.ZERO, t.ONE):
                    return parts[0]
            case t.Power() if not isinstance(parts[0], t.Number) or node == t.UNDEFINED:
                pass
            case _:
                return t.rebuild(node, parts)
        raise NotShown

    try:
        return t.fold(tree, combine)
    except NotShown:
        return None

"""Substitution and differentiation, from tree to tree, and Taylor coefficients."""

from fractions import Fraction

from flint import acb_series, arb

from verify.errors import NotShown
from verify.kernel.balls import ball, precision
from verify.kernel.expr import tree as t
from verify.kernel.expr.analytic import continued
from verify.kernel.expr.functions import FUNCTIONS
from verify.kernel.expr.strict import filled
from verify.kernel.expr.tree import substitute as substitute
from verify.kernel.work import spend


def applied(text: str, u: t.Node) -> t.Node:
    """A formula from the table of functions, at the argument u."""
    return filled(text, u=u)


def entry_at(text: str, node: t.Call) -> t.Node:
    """A formula from a function's entry in the table, at all the arguments of this call."""
    names = FUNCTIONS[node.name].arguments
    return filled(text, "i", **dict(zip(names, node.arguments, strict=True)))


def taylor(
    tree: t.Node, x: arb | Fraction | int, length: int, bits: int | None = None
) -> list[arb]:
    """The first Taylor coefficients about every point of the real ball x; or NotShown."""
    with precision(bits, length + 1):
        series = continued(tree, acb_series([ball(x), 1]))
        return [series[k].real for k in range(length)]


def derivative(tree: t.Node, variable: str) -> t.Node:
    """The derivative away from knots. It knows nothing of a jump."""

    def combine(node: t.Node, slopes: list[t.Node]) -> t.Node:
        if all(slope == t.ZERO for slope in slopes):
            return t.ONE if node == t.Variable(variable) else t.ZERO
        spend(len(slopes) ** (2 if isinstance(node, t.Product | t.Call) else 1))
        return _chain_rule(node, slopes)

    return t.fold(tree, combine)


def _chain_rule(node: t.Node, slopes: list[t.Node]) -> t.Node:
    match node:
        case t.Sum():
            return t.add(*slopes)
        case t.Product(parts):
            moving = ((k, slope) for k, slope in enumerate(slopes) if slope != t.ZERO)
            return t.add(*(t.multiply(*parts[:k], slope, *parts[k + 1 :]) for k, slope in moving))
        case t.Power(base, n) if slopes[1] == t.ZERO:
            lowered = base if n == t.number(2) else t.power(base, t.subtract(n, t.ONE))
            return t.multiply(n, lowered, slopes[0])
        case t.Power(base, n):
            of_base = t.divide(t.multiply(n, slopes[0]), base)
            return t.multiply(node, t.add(t.multiply(slopes[1], t.call("log", base)), of_base))
        case t.Piecewise(conditions):
            return t.Piecewise(conditions, tuple(slopes[len(conditions) :]))
        case t.Call("abs", (u,)):
            return t.multiply(t.call("sign", u), slopes[0])
        case t.Call("min" | "max" as name, parts):
            relation = "<" if name == "min" else ">"
            rivals = [*(t.call(name, *parts[k:]) for k in range(1, len(parts) - 1)), parts[-1]]
            wins = (t.Comparison(a, relation, b) for a, b in zip(parts, rivals, strict=False))
            return t.Piecewise(tuple(wins), tuple(slopes))
        case t.Call(name) if name != "sign":
            function = FUNCTIONS[name]
            inner = slopes.pop(function.arguments.index("u"))
            if function.slope is None or any(slope != t.ZERO for slope in slopes):
                raise NotShown(f"the derivative of {name} is not known")
            return t.multiply(entry_at(function.slope, node), inner)
        case t.Bound():
            raise NotShown("the derivative of an integral or a sum is not known")
    return t.ZERO  # of sign(u), or of a condition


def replaced(f: t.Node, old: t.Node, new: t.Node) -> t.Node:
    return t.fold(f, lambda node, parts: new if node == old else t.rebuild(node, parts))

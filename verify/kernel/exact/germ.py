"""The exact form of a formula near a point, where each abs, max and condition has one branch."""

from dataclasses import dataclass, field
from functools import reduce
from operator import mul
from typing import Any

from verify.kernel import tree as t
from verify.kernel.balls import exact
from verify.kernel.exact.budget import Outside, check_time
from verify.kernel.exact.comparison import is_zero, sign
from verify.kernel.exact.division import reciprocal, together
from verify.kernel.exact.functions import derivative, erfc, exp, log, power, substitute
from verify.kernel.exact.ring import HALF, ONE, PI, ZERO, I, Sum, Y, number, symbol, total
from verify.kernel.exact.values import is_nonzero
from verify.kernel.subject import Subject


@dataclass(frozen=True)
class Near:
    """The real numbers close to a point. `asked` keeps what a choice of branch has rested on."""

    point: Sum = ZERO
    asked: list[Sum] = field(default_factory=list)

    def sign(self, f: Sum) -> int:
        """The sign of f throughout: by continuity, or because f is identically zero."""
        if not f.varies:
            return sign(f)
        if is_zero(f):
            return 0
        self.asked.append(f)
        return self.sign_of_varying(f)

    def sign_of_varying(self, f: Sum) -> int:
        if found := sign(substitute(f, self.point)):
            return found
        raise Outside("the point is a knot or a zero")

    def divisor(self, f: Sum) -> Sum:
        if not is_nonzero(substitute(together(f)[0], self.point)):
            raise Outside("a denominator vanishes")
        return f


def germ(tree: t.Node, near: Near) -> Sum:
    """The sum that the formula equals near the point."""

    def combine(node: t.Node, parts: list[Any]) -> Any:
        try:
            return _combine(node, parts, near)
        except Outside as failure:  # it does no harm in a branch that is not taken
            check_time()
            return failure

    result = t.fold(t.fold(tree, _split_denominator), combine)
    if isinstance(result, Outside):
        raise result
    return result


def _split_denominator(node: t.Node, parts: list[t.Node]) -> t.Node:
    """1/(f·g) as (1/f)·(1/g), so that multiplying out does not hide the factors."""
    match node, parts:
        case t.Power(_, t.Number(k)), [t.Product(factors), _] if k == -1 and node.varies:
            return t.Product(tuple(t.Power(factor, t.MINUS_ONE) for factor in factors))
    return t.rebuild(node, parts)


def variance(subject: Subject) -> Sum:
    return germ(subject.sigma_tree, Near()) ** 2


def tweedie_gap(rule: Sum, marginal: Sum, s: Sum) -> Sum:
    """Zero just when  rule = y + s·m′/m,  which is Tweedie's formula for noise of variance s."""
    return (rule - Y) * marginal - derivative(marginal) * s


def _combine(node: t.Node, parts: list[Any], near: Near) -> Any:
    match node:
        case t.Number(value):
            return number(exact(value))
        case t.Variable():
            return Y
        case t.Pi():
            return PI
        case t.Logic(connective):  # "and" stops at the first False, and "or" at the first True
            undecisive = connective == "and"
            return next((part for part in parts if part is not undecisive), undecisive)
        case t.Piecewise(conditions):
            for holds, value in zip(
                parts[: len(conditions)], parts[len(conditions) :], strict=False
            ):
                if holds is not False:
                    return value if holds is True else holds
            return parts[-1]
    for part in parts:
        if isinstance(part, Outside):
            return part
    match node:
        case t.Sum():
            return total(parts)
        case t.Product():
            return reduce(mul, parts)
        case t.Power():
            base, k = parts[0], parts[1].rational
            if k is None:
                return exp(parts[1] * log(base, near.sign), near.sign)
            return power(base if k > 0 else near.divisor(base), k, near.sign)
        case t.Comparison(_, relation):
            return near.sign(parts[0] - parts[1]) in t.RELATIONS[relation]
    assert isinstance(node, t.Call)
    return _call(node, parts, near)


def _call(node: t.Call, parts: list[Sum], near: Near) -> Sum:
    u = parts[0]
    match node.name:
        case "exp":
            return exp(u, near.sign)
        case "log":
            return log(u, near.sign)
        case "erfc":
            return erfc(u)
        case "erf":
            return ONE - erfc(u)
        case "cosh" | "sinh" | "tanh" | "cos" | "sin" | "tan":
            turn = ONE if node.name.endswith("h") else I
            up, down = exp(u * turn, near.sign), exp(-u * turn, near.sign)
            even, odd = (up + down) * HALF, (up - down) * reciprocal(turn) * HALF
            if node.name.startswith("tan"):
                return odd * reciprocal(near.divisor(even))
            return even if node.name.startswith("cos") else odd
        case "atanh":
            return (log(ONE + u, near.sign) - log(ONE - u, near.sign)) * HALF
        case "asinh" | "acosh":
            square = u * u + (1 if node.name == "asinh" else -1)
            return log(u + power(square, HALF, near.sign), near.sign)
        case "abs":
            return u * near.sign(u)
        case "sign":
            return number(near.sign(u))
        case "min" | "max":
            wanted = 1 if node.name == "max" else -1
            return reduce(lambda a, b: a if near.sign(a - b) == wanted else b, parts)
    if node.varies or not is_nonzero(constant := symbol("constant", node)):
        raise Outside(f"{node.name} has no exact form here")
    return constant

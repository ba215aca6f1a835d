"""The exact form of a formula near a point, where each abs, max and condition has one branch."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import reduce
from operator import mul
from typing import NamedTuple

from flint import fmpq

from verify.errors import NotShown
from verify.kernel.balls import exact
from verify.kernel.expr import tree as t
from verify.kernel.expr.evaluate import evaluate
from verify.kernel.expr.exact import ring
from verify.kernel.expr.exact.comparison import is_zero, lowest_terms, shown_real, sign
from verify.kernel.expr.exact.division import together
from verify.kernel.expr.exact.functions import derivative, erfc, exp, log, power, substitute
from verify.kernel.expr.exact.ring import PI, ZERO, I, Sum, Symbol, Y, number, term, total
from verify.kernel.expr.exact.values import ball, is_nonzero
from verify.kernel.expr.functions import FUNCTIONS, is_special
from verify.kernel.expr.strict import read


@dataclass(frozen=True)
class Near:
    """The real numbers close to a point. `asked` keeps each sum whose sign or zeros mattered."""

    point: Sum = ZERO
    asked: list[Sum] = field(default_factory=list)

    def sign(self, f: Sum) -> int:
        """The sign of f throughout: by continuity, or because f is identically zero."""
        if not f.varies:
            return sign(f)
        if is_zero(shown_real(f)):
            return 0
        self.asked.append(f)
        return self.sign_of_varying(f)

    def sign_of_varying(self, f: Sum) -> int:
        if found := sign(substitute(f, self.point)):
            return found
        raise NotShown("the point is a knot or a zero")

    def divisor(self, f: Sum) -> Sum:
        self.asked.extend([f] * f.varies)
        if not is_nonzero(substitute(together(f)[0], self.point)):
            raise NotShown("a denominator vanishes")
        return f


def germ(tree: t.Node, near: Near | None = None) -> Sum:
    """The sum that a formula in y or in mu equals near the point, or that a constant equals."""
    domain = Exact({"y": Y, "mu": Y}, near or Near())
    return evaluate(t.fold(tree, _split_denominator), domain)


def _split_denominator(node: t.Node, parts: list[t.Node]) -> t.Node:
    """1/(f·g) as (1/f)·(1/g), so that multiplying out does not hide the factors."""
    match node, parts:
        case t.Power(_, t.Number(k)), [t.Product(factors), _] if k == -1 and node.varies:
            return t.Product(tuple(t.Power(factor, t.MINUS_ONE) for factor in factors))
    return t.rebuild(node, parts)


def tweedie_gap(rule: Sum, marginal: Sum, s: Sum) -> Sum:
    """Zero just when  rule = y + s·m′/m,  which is Tweedie's formula for noise of variance s."""
    return (rule - Y) * marginal - derivative(marginal) * s


class Exact(NamedTuple):
    """Sums as a domain."""

    variables: Mapping[str, Sum]
    near: Near

    def order(self, left: Sum, right: Sum) -> int:
        return self.near.sign(left - right)

    def operate(self, node: t.Node, parts: list[Sum]) -> Sum:
        near = self.near
        match node:
            case t.Number(value):
                return number(exact(value))
            case t.Variable(name):
                return self.variables[name]
            case t.Sum():
                return _undisguised(total(parts))
            case t.Product():
                return reduce(mul, parts)
            case t.Power() if (k := parts[1].rational) is not None:
                base = parts[0] if k > 0 else near.divisor(parts[0])
                return power(base, k, near.sign) if base.varies else _constant_power(base, k)
            case t.Power():
                return exp(parts[1] * log(parts[0], near.sign), near.sign)
            case t.Call("exp" | "log" as name):
                return (exp if name == "exp" else log)(parts[0], near.sign)
            case t.Call("erfc"):
                return erfc(parts[0])
            case _ if is_special(node):
                raise NotShown("a special function, an integral or a sum has no exact form here")
            case t.Call(name):
                return _call(name, parts[0], near)
        return PI


_constant_power = ring.remembered(power)  # the terms of a long mixture share their constants


def _undisguised(f: Sum) -> Sum:
    """A constant such as sin(1)² + cos(1)² as the whole number that it is."""
    if f.varies or not f.traits & ring.DISGUISED or (n := ball(f, 64).real.unique_fmpz()) is None:
        return f
    return number(n) if is_zero(f - n) else f


def _call(name: str, u: Sum, near: Near) -> Sum:
    """A function by its definition. A constant that has no plainly real one becomes a symbol."""
    value = None
    try:
        if (definition := FUNCTIONS[name].definition) is not None:
            value = evaluate(read(definition, "u", "i"), Exact({"u": u, "i": I}, near))
    except NotShown:  # as for atan, whose definition takes logarithms of complex numbers
        if not FUNCTIONS[name].many_valued:
            raise
    if not u.varies and (value is None or not value.plainly_real):
        opaque = term(1, {Symbol(name, lowest_terms(shown_real(u)), value): fmpq(1)})
        if is_nonzero(opaque):  # the ball also shows that the function has a value there
            return opaque
    if value is None:
        raise NotShown(f"{name} has no exact form here")
    return value

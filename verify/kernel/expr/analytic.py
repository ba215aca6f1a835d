"""Complex balls and power series as a domain, for a formula without switches.

Every many-valued function is written with logarithms, and the caller says which branch each takes.
A value proves that the formula is analytic throughout the ball.
"""

from collections.abc import Callable, Mapping
from functools import lru_cache
from math import prod
from typing import Any, NamedTuple

from flint import acb, acb_series, arb, ctx

from verify.errors import NotShown
from verify.kernel.balls import whole_number
from verify.kernel.expr import tree as t
from verify.kernel.expr.evaluate import evaluate
from verify.kernel.expr.functions import FUNCTIONS, is_special
from verify.kernel.expr.real import Real
from verify.kernel.expr.strict import read

SINGULAR = "the formula is not shown to be analytic where the witness needs it"


def real_logarithm(u: acb) -> acb:
    """The branch that the formula means. At a real point, Re u > 0 is just its open domain."""
    return u.log() if u.real > 0 else acb("nan")


def principal_logarithm(u: acb) -> acb:
    return u.log() if u.real > 0 or u.imag != 0 else acb("nan")


def any_logarithm(u: acb) -> acb:
    """Some branch that is continuous throughout the ball. It is not finite if u may be 0."""
    return (-u).log() + acb(0, arb.pi()) if u.real < 0 and u.imag.contains(0) else u.log()


def is_many_valued(node: t.Node) -> bool:
    if isinstance(node, t.Power):
        return node.base.varies and t.integer_exponent(node) is None
    if not (isinstance(node, t.Call) and node.name in FUNCTIONS and node.varies):
        return isinstance(node, t.Bound) and node.varies  # it may converge only in a region
    function = FUNCTIONS[node.name]
    given = dict(zip(function.arguments, node.arguments, strict=True))
    if any(argument.varies for name, argument in given.items() if name != "u"):
        return True
    if node.name in ("besseli", "besselj"):
        return not (isinstance(n := given["n"], t.Number) and n.value.denominator == 1)
    return function.many_valued


def continued(tree: t.Node, z: Any, logarithm: Callable[[acb], acb] = real_logarithm) -> Any:
    """A formula in y or in mu at a complex ball, or at a series; or NotShown."""
    length = ctx.cap if isinstance(z, acb_series) else 1
    value = evaluate(tree, Analytic({"y": z, "mu": z}, logarithm), length)
    return value if tree.varies else z * 0 + value


class Analytic(NamedTuple):
    variables: Mapping[str, Any]
    logarithm: Callable[[acb], acb]

    def order(self, left: Any, right: Any) -> None:
        return None

    def operate(self, node: t.Node, parts: list[Any]) -> Any:
        return finite(self.operation(node, parts)) if node.varies else Real({}).operate(node, parts)

    def operation(self, node: t.Node, parts: list[Any]) -> Any:
        match node:
            case t.Variable(name):
                return self.variables[name]
            case t.Sum():
                return sum(parts[1:], parts[0])
            case t.Product():
                return prod(parts[1:], start=parts[0])
            case t.Power() if (n := t.integer_exponent(node)) is not None:
                return _integer_power(parts[0] if n >= 0 else _inverse(parts[0]), abs(n))
            case t.Power(base):
                return (parts[1] * (self._log(parts[0]) if base.varies else parts[0].log())).exp()
            case t.Bound():
                return _total(node, parts)
            case t.Call(name) if is_special(node):
                return self._special(name, parts)
            case t.Call(name) if name in FUNCTIONS:
                return self._log(parts[0]) if name == "log" else self._call(name, parts[0])
        raise NotShown(SINGULAR)  # a switch

    def _call(self, name: str, u: Any) -> Any:
        function = FUNCTIONS[name]
        if not function.definition or (hasattr(u, name) and not function.many_valued):
            return getattr(u, name)()
        side = -1 if function.odd and constant_term(u).real.mid() < 0 else 1  # for accuracy
        inner = Analytic({"u": side * u, "i": acb(0, 1)}, self.logarithm)
        return side * evaluate(read(function.definition, "u", "i"), inner, getattr(u, "prec", 1))

    def _special(self, name: str, parts: list[Any]) -> Any:
        from verify.kernel.expr.special import enclosure, hyperu_on_sheet

        function = FUNCTIONS[name]
        given = dict(zip(function.arguments, parts, strict=True))
        real_parts = {letter: constant_term(value).real for letter, value in given.items()}
        condition = function.parameters and read(function.parameters, *function.arguments)
        if condition and evaluate(condition, Real(real_parts)) is not True:
            raise NotShown(SINGULAR)
        u = given.pop("u")
        u, parameters = acb(u) if isinstance(u, arb) else u, list(given.values())
        if name == "hyperu" and isinstance(u, acb):
            return hyperu_on_sheet(parameters, u, self._log(u))
        if not function.definition or name == "erfi":  # flint's own is quicker
            return enclosure(name, parameters, u)
        domain = Analytic({**given, "u": u, "i": acb(0, 1)}, self.logarithm)
        return evaluate(definition(name, parameters), domain, getattr(u, "prec", 1))

    def _log(self, u: Any) -> Any:
        if not (value := self.logarithm(constant_term(u))).is_finite():
            raise NotShown(SINGULAR)
        return value if isinstance(u, acb) else value + (u.derivative() * _inverse(u)).integral()


def definition(name: str, parameters: list[Any]) -> t.Node:
    """A function's definition. A whole order of Bessel's is written in, to give a whole power."""
    function = FUNCTIONS[name]
    tree = read(str(function.definition), *function.arguments, "i")
    if name.startswith("bessel") and (n := whole_number(parameters[0])) is not None:
        return _of_whole_order(tree, n, name == "besselj")
    return tree


@lru_cache(maxsize=256)
def _of_whole_order(tree: t.Node, n: int, alternates: bool) -> t.Node:
    tree = t.substitute(tree, {"n": t.number(abs(n))})
    return t.negate(tree) if alternates and n < 0 and n % 2 else tree


def _total(node: t.Bound, parts: list[Any]) -> Any:
    from verify.kernel.expr.quadrature import total  # which builds on this domain

    return total(node, dict(zip(sorted(t.free_names(node)), parts, strict=True)))


def on_real_line(node: t.Node, parts: list[arb]) -> arb:
    """A special function, an integral or a sum, on real balls."""
    return Analytic({}, principal_logarithm).operation(node, parts).real


def finite(value: Any) -> Any:
    if not constant_term(value).is_finite():
        raise NotShown(SINGULAR)
    return value


def constant_term(u: Any) -> Any:
    return u[0] if isinstance(u, acb_series) else u


def _inverse(u: Any) -> Any:
    if constant_term(u).contains(0):
        raise NotShown(SINGULAR)
    return 1 / u


def _integer_power(u: Any, n: int) -> Any:
    result = u if n else u * 0 + 1
    for bit in bin(n)[3:]:
        result = result * result * u if bit == "1" else result * result
    return result

"""Complex balls and power series as a domain, for a formula without switches.

Every many-valued function is written with logarithms, and the caller says which branch each takes.
A value proves that the formula is analytic throughout the ball.
"""

from collections.abc import Callable, Mapping
from math import prod
from typing import Any, NamedTuple

from flint import acb, acb_series, arb, ctx

from verify.errors import NotShown
from verify.kernel.expr import tree as t
from verify.kernel.expr.evaluate import evaluate
from verify.kernel.expr.functions import FUNCTIONS
from verify.kernel.expr.real import Real
from verify.kernel.expr.strict import read

SINGULAR = "the formula is not shown to be analytic where the witness needs it"


def real_logarithm(u: acb) -> acb:
    """The branch that the formula means. At a real point, Re u > 0 is just its open domain."""
    return u.log() if u.real > 0 else acb("nan")


def any_logarithm(u: acb) -> acb:
    """Some branch that is continuous throughout the ball. It is not finite if u may be 0."""
    return (-u).log() + acb(0, arb.pi()) if u.real < 0 and u.imag.contains(0) else u.log()


def is_many_valued(node: t.Node) -> bool:
    if isinstance(node, t.Power):
        return node.base.varies and t.integer_exponent(node) is None
    function = FUNCTIONS.get(node.name) if isinstance(node, t.Call) and node.varies else None
    return function is not None and function.many_valued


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
        value = self._operation(node, parts) if node.varies else Real({}).operate(node, parts)
        if not _constant_term(value).is_finite():
            raise NotShown(SINGULAR)
        return value

    def _operation(self, node: t.Node, parts: list[Any]) -> Any:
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
            case t.Call(name) if name in FUNCTIONS and not FUNCTIONS[name].special:
                return self._log(parts[0]) if name == "log" else self._call(name, parts[0])
        raise NotShown(SINGULAR)  # a switch

    def _call(self, name: str, u: Any) -> Any:
        function = FUNCTIONS[name]
        if not function.definition or (hasattr(u, name) and not function.many_valued):
            return getattr(u, name)()
        side = -1 if function.odd and _constant_term(u).real.mid() < 0 else 1  # for accuracy
        inner = Analytic({"u": side * u, "i": acb(0, 1)}, self.logarithm)
        return side * evaluate(read(function.definition, "u", "i"), inner, getattr(u, "prec", 1))

    def _log(self, u: Any) -> Any:
        if not (value := self.logarithm(_constant_term(u))).is_finite():
            raise NotShown(SINGULAR)
        return value if isinstance(u, acb) else value + (u.derivative() * _inverse(u)).integral()


def _constant_term(u: Any) -> Any:
    return u[0] if isinstance(u, acb_series) else u


def _inverse(u: Any) -> Any:
    if _constant_term(u).contains(0):
        raise NotShown(SINGULAR)
    return 1 / u


def _integer_power(u: Any, n: int) -> Any:
    result = u if n else u * 0 + 1
    for bit in bin(n)[3:]:
        result = result * result * u if bit == "1" else result * result
    return result

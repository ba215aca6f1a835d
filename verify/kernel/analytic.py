"""A formula without switches as an analytic function: on complex balls and on power series.

Every many-valued function is written with logarithms, and the caller says which branch each takes.
A finite result proves that the formula is analytic throughout the ball.
"""

from collections.abc import Callable
from fractions import Fraction
from math import prod
from typing import Any

from flint import acb, acb_series, arb

from verify.kernel import tree as t
from verify.kernel.balls import ball, precision
from verify.kernel.enclosure import real_operation

Logarithm = Callable[[acb], acb]

I = acb(0, 1)


class Singular(Exception):
    """The formula could not be shown analytic on this ball."""


def real_logarithm(u: acb) -> acb:
    """The branch that the formula means. At a real point, Re u > 0 is just its open domain."""
    if not u.real > 0:
        raise Singular
    return u.log()


def any_logarithm(u: acb) -> acb:
    """Some branch that is continuous throughout the ball."""
    if u.contains(0):
        raise Singular
    return (-u).log() + I * arb.pi() if u.real < 0 and u.imag.contains(0) else u.log()


def is_many_valued(node: t.Node) -> bool:
    if isinstance(node, t.Power):
        return node.base.varies and t.integer_exponent(node) is None
    return isinstance(node, t.Call) and node.name in t.MANY_VALUED and node.varies


def evaluate(tree: t.Node, z: acb | acb_series, logarithm: Logarithm = real_logarithm) -> Any:
    """The formula at a ball or a series, at the precision in force; or Singular."""

    def log(u: Any) -> Any:
        if isinstance(u, acb):
            return logarithm(u)
        rest = (u.derivative() * _inverse(u)).integral()
        return logarithm(u[0]) + rest

    def combine(node: t.Node, parts: list[Any]) -> Any:
        if isinstance(node, t.Comparison):
            raise Singular
        if not node.varies:
            value = real_operation(node, parts, arb(0))
        else:
            value = z if isinstance(node, t.Variable) else operation(node, parts, log)
        if not _constant_term(value).is_finite():
            raise Singular
        return value

    value = t.fold(tree, combine)
    return value if tree.varies else z * 0 + value


def taylor(tree: t.Node, x: arb | Fraction | int, length: int, bits: int) -> list[arb]:
    """The first Taylor coefficients about every point of the real ball x; or Singular."""
    with precision(bits, length + 1):
        series = evaluate(tree, acb_series([ball(x), 1]))
        return [series[k].real for k in range(length)]


def _constant_term(u: Any) -> Any:
    return u[0] if isinstance(u, acb_series) else u


def _inverse(u: Any) -> Any:
    if _constant_term(u).contains(0):
        raise Singular
    return 1 / u


def operation(node: t.Node, parts: list[Any], log: Callable[[Any], Any]) -> Any:
    match node:
        case t.Sum():
            return sum(parts[1:], parts[0])
        case t.Product():
            return prod(parts[1:], start=parts[0])
        case t.Power(base):
            if (n := t.integer_exponent(node)) is not None:
                return _integer_power(parts[0] if n >= 0 else _inverse(parts[0]), abs(n))
            return (parts[1] * (log(parts[0]) if base.varies else parts[0].log())).exp()
        case t.Call(name) if name in t.MANY_VALUED:
            return _by_logarithms(name, parts[0], log)
        case t.Call(name) if name in t.SINGLE_VALUED:
            return _single_valued(name, parts[0])
    raise Singular  # a switch


def _integer_power(u: Any, n: int) -> Any:
    result = u * 0 + 1
    for bit in bin(n)[2:]:
        result = result * result * u if bit == "1" else result * result
    return result


def _single_valued(name: str, u: Any) -> Any:
    if isinstance(u, acb):
        return getattr(u, name)()
    match name:
        case "sinh":
            return (u.exp() - (-u).exp()) / 2
        case "cosh":
            return (u.exp() + (-u).exp()) / 2
        case "tanh":
            side = 1 if u[0].real.mid() > 0 else -1  # so that the exponential is the small one
            return side * (2 * _inverse(1 + (-2 * side * u).exp()) - 1)
        case "tan":
            return u.sin() * _inverse(u.cos())
    return getattr(u, name)()


def _by_logarithms(name: str, u: Any, log: Callable[[Any], Any]) -> Any:
    def sqrt(v: Any) -> Any:
        return (log(v) / 2).exp()

    match name:
        case "atan":
            return (log(1 + I * u) - log(1 - I * u)) / (2 * I)
        case "atanh":
            return (log(1 + u) - log(1 - u)) / 2
        case "asin":
            return -I * log(I * u + sqrt(1 - u * u))
        case "acos":
            return I * log(I * u + sqrt(1 - u * u)) + arb.pi() / 2
        case "asinh":
            return log(u + sqrt(1 + u * u))
        case "acosh":
            return log(u + sqrt(u - 1) * sqrt(u + 1))
    return log(u)

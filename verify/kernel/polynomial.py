"""Exact algebra: a formula as a polynomial or a ratio of two, where it is one."""

from fractions import Fraction

from flint import fmpq_poly

from verify.kernel import tree as t
from verify.kernel.balls import exact

Ratio = tuple[fmpq_poly, fmpq_poly]

MAX_DEGREE = 1000
MAX_WORK = 2 * 10**10  # in bits of coefficients handled; beyond it, balls do the job


class _NotExpanded(Exception):
    """The formula is no ratio of polynomials with rational coefficients, or is too large a one."""


def polynomial(tree: t.Node) -> fmpq_poly | None:
    """The polynomial that the formula equals wherever it is defined, after cancellation."""
    ratio = rational_function(tree)
    return ratio[0] / ratio[1][0] if ratio and ratio[1].degree() == 0 else None


def rational_function(tree: t.Node) -> Ratio | None:
    """The formula's numerator and denominator, in lowest terms."""
    if not all(map(_is_rational, t.nodes(tree))):
        return None
    try:
        above, below = t.fold(tree, _Expansion().combine)
    except _NotExpanded:
        return None
    if below.degree() > 0:
        common = above.gcd(below)
        above, below = above // common, below // common
    return above, below


def _is_rational(node: t.Node) -> bool:
    if isinstance(node, t.Power):
        return t.integer_exponent(node) is not None
    return isinstance(node, t.Number | t.Variable | t.Sum | t.Product)


def _height(p: fmpq_poly) -> int:
    return int(p.numer().height_bits() + p.denom().bit_length())


class _Expansion:
    """Multiplies out, and gives up before a step that would be too large."""

    def __init__(self) -> None:
        self.work = 0
        self.one = fmpq_poly([1])

    def combine(self, node: t.Node, parts: list[Ratio]) -> Ratio:
        match node:
            case t.Number(value):
                return fmpq_poly([exact(value)]), self.one
            case t.Variable():
                return fmpq_poly([0, 1]), self.one
            case t.Power():
                n = t.integer_exponent(node) or 0
                above, below = parts[0] if n >= 0 else parts[0][::-1]
                if below.is_zero():
                    raise _NotExpanded
                return self.power(above, abs(n)), self.power(below, abs(n))
        join = self.add if isinstance(node, t.Sum) else self.multiply
        while len(parts) > 1:  # in pairs, which keeps the common denominators short
            pairs = map(join, parts[::2], parts[1::2])
            parts = [*pairs, *parts[len(parts) // 2 * 2 :]]
        return parts[0]

    def add(self, p: Ratio, q: Ratio) -> Ratio:
        if p[1] != q[1]:
            p, q = self.multiply(p, (q[1], q[1])), self.multiply(q, (p[1], p[1]))
        self.spend(max(p[0].degree(), q[0].degree()), _height(p[0]) + _height(q[0]), 1)
        return p[0] + q[0], p[1]

    def multiply(self, p: Ratio, q: Ratio) -> Ratio:
        return self.times(p[0], q[0]), self.times(p[1], q[1])

    def times(self, p: fmpq_poly, q: fmpq_poly) -> fmpq_poly:
        if p is self.one or q is self.one:
            return q if p is self.one else p
        short = min(p.length(), q.length(), 50)
        self.spend(p.degree() + q.degree(), _height(p) + _height(q), short)
        return p * q

    def power(self, p: fmpq_poly, n: int) -> fmpq_poly:
        if p is self.one:
            return p
        self.spend(n * p.degree(), n * _height(p), 50)
        return p**n

    def spend(self, degree: int, height: int, weight: int) -> None:
        self.work += (max(degree, 0) + 1) * (height + 64) * weight
        if degree > MAX_DEGREE or self.work > MAX_WORK:
            raise _NotExpanded


def constant_square(tree: t.Node) -> Fraction | None:
    """The square of a product of rationals and of their square roots."""

    def square(node: t.Node, parts: list[t.Node | None]) -> t.Node | None:
        match node, parts:
            case t.Number(), _:
                return t.multiply(node, node)
            case t.Power(t.Number(value) as base, t.Number(n)), _ if value > 0:
                return t.power(base, t.number(2 * n))
            case t.Power(), [t.Node() as base, _] if t.integer_exponent(node) is not None:
                return t.power(base, node.children[1])
            case t.Product(), _ if all(parts):
                return t.multiply(*filter(None, parts))
        return None

    result = t.fold(tree, square)
    return result.value if isinstance(result, t.Number) else None

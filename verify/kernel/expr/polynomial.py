"""Ratios of rational polynomials as a domain: a formula multiplied out, where it is one."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from flint import fmpq_poly

from verify.errors import NotShown
from verify.kernel.balls import exact
from verify.kernel.expr import tree as t
from verify.kernel.expr.evaluate import evaluate

MAX_DEGREE = 1000
LARGE, SMALL = 10**9, 10**6  # allowances in products of 64-bit words; past them, balls do the job

Ratio = tuple[fmpq_poly, fmpq_poly]


def polynomial(tree: t.Node, allowance: int = LARGE) -> fmpq_poly | None:
    """The polynomial that a formula in one variable equals wherever it is defined."""
    ratio = rational_function(tree, allowance)
    return ratio[0] if ratio and ratio[1] == 1 else None


@lru_cache(maxsize=32)  # a search and its checker both ask
def rational_function(tree: t.Node, allowance: int = LARGE) -> Ratio | None:
    """The formula's numerator and monic denominator, in lowest terms."""
    ratios = _Ratios(allowance)
    try:
        above, below = evaluate(tree, ratios)
        if below.degree() > 0:
            ratios.afford(0, 30 * _words(above), _words(below))
    except NotShown:
        return None
    common = above.gcd(below) * below.leading_coefficient()
    return above // common, below // common


def _words(p: fmpq_poly) -> float:
    return p.length() * (1 + (p.numer().height_bits() + p.denom().bit_length()) / 64)


@dataclass
class _Ratios:
    allowance: float

    def order(self, left: Ratio, right: Ratio) -> None:
        return None

    def operate(self, node: t.Node, parts: list[Any]) -> Ratio:
        match node:
            case t.Number(value):
                return fmpq_poly([exact(value)]), fmpq_poly([1])
            case t.Variable():
                return fmpq_poly([0, 1]), fmpq_poly([1])
            case t.Power() if (n := t.integer_exponent(node)) is not None:
                if n < 0 and not parts[0][0]:
                    raise NotShown("it divides by zero")
                above, below = parts[0] if n >= 0 else parts[0][::-1]
                return self._power(above, abs(n)), self._power(below, abs(n))
            case t.Sum() | t.Product():
                join = self._add if isinstance(node, t.Sum) else self._multiply
                while len(parts) > 1:  # in pairs, which keeps the common denominators short
                    parts = [*map(join, parts[::2], parts[1::2]), *parts[len(parts) // 2 * 2 :]]
                return parts[0]
        raise NotShown("it is no ratio of polynomials")

    def _add(self, p: Ratio, q: Ratio) -> Ratio:
        if p[1] != q[1]:
            p, q = self._multiply(p, (q[1], q[1])), self._multiply(q, (p[1], p[1]))
        self.afford(0, _words(p[0]) + _words(q[0]), q[0].denom().bit_length() / 64 + 1)
        return p[0] + q[0], p[1]

    def _multiply(self, p: Ratio, q: Ratio) -> Ratio:
        for a, b in zip(p, q, strict=True):
            words = _words(a) * b.length() + _words(b) * a.length()
            self.afford(a.degree() + b.degree(), words, min(_words(a), _words(b)))
        return p[0] * q[0], p[1] * q[1]

    def _power(self, p: fmpq_poly, n: int) -> fmpq_poly:
        size = min(n, 10**9) * _words(p) * (min(n, 10**9) * max(p.degree(), 0) + 1) / 4
        self.afford(n * p.degree(), size, size if p.length() > 2 else 20)
        return p**n

    def afford(self, degree: int, words: float, shorter: float) -> None:
        """Give up before a step whose result has that degree and about that many words."""
        self.allowance -= words * min(shorter, 300) / 2
        if degree > MAX_DEGREE or self.allowance < 0:
            raise NotShown("it is too large to multiply out")

"""Exact algebra: a formula as a polynomial or a ratio of two, where it is one."""

from fractions import Fraction

from flint import fmpq_poly, fmpz_poly

from verify.kernel import tree as t

MAX_DEGREE = 1000
MAX_WORK = 10**9  # in products of 64-bit words; beyond it, balls do the job
SMALL_WORK = 10**4

_Ratio = tuple[fmpz_poly, fmpz_poly]


class _NotExpanded(Exception):
    """The formula divides by zero, or is too large to multiply out."""


def polynomial(tree: t.Node) -> fmpq_poly | None:
    """The polynomial that the formula equals wherever it is defined, after cancellation."""
    ratio = rational_function(tree)
    return ratio[0] if ratio and ratio[1] == 1 else None


def rational_function(tree: t.Node) -> tuple[fmpq_poly, fmpq_poly] | None:
    """The formula's numerator and monic denominator, in lowest terms."""
    if "expanded" not in vars(tree):  # kept, since a search and its checker both ask
        vars(tree)["expanded"] = _expand(tree, MAX_WORK)
    return vars(tree)["expanded"]


def small_polynomial(tree: t.Node) -> fmpq_poly | None:
    """As `polynomial`, for work in proportion to the tree: a check may ask this of many parts."""
    ratio = _expand(tree, SMALL_WORK * tree.size)
    return ratio[0] if ratio and ratio[1] == 1 else None


def _is_rational(node: t.Node) -> bool:
    if isinstance(node, t.Power):
        return t.integer_exponent(node) is not None
    return isinstance(node, t.Number | t.Variable | t.Sum | t.Product)


def _expand(tree: t.Node, allowance: float) -> tuple[fmpq_poly, fmpq_poly] | None:
    if not all(map(_is_rational, t.nodes(tree))):
        return None
    expansion = _Expansion(allowance)
    try:
        above, below = t.fold(_unnested(tree), expansion.combine)
        if below.degree() > 0:
            above, below = expansion.cancel(above, below)
    except _NotExpanded:
        return None
    lead = below[below.degree()]
    return fmpq_poly(above) / lead, fmpq_poly(below) / lead


def _unnested(tree: t.Node) -> t.Node:
    """Horner's form as a sum, or else each of its levels would rescale every coefficient."""
    terms: list[t.Node] = []
    waiting: list[tuple[t.Node, t.Node]] = [(t.ONE, tree)]
    while waiting:
        outside, node = waiting.pop()
        if node.depth < 30 or isinstance(node, t.Power):
            terms.append(t.Product((outside, node)))
        elif isinstance(node, t.Sum):
            waiting.extend((outside, term) for term in node.terms)
        else:
            *others, deepest = sorted(node.children, key=lambda factor: factor.depth)
            waiting.append((t.Product((outside, *others)), deepest))
    return t.Sum(tuple(terms))


def _words(p: fmpz_poly) -> float:
    return float(p.height_bits() / 64 + 1)


def _product_cost(m: float, n: float) -> float:
    """Of integers with m and n words, for which long multiplication gives way to faster kinds."""
    return max(m, n) * min(m, n, 300)


class _Expansion:
    """Multiplies out, and gives up before a step that would be too large."""

    def __init__(self, allowance: float) -> None:
        self.allowance = allowance

    def combine(self, node: t.Node, parts: list[_Ratio]) -> _Ratio:
        match node:
            case t.Number(value):
                return fmpz_poly([value.numerator]), fmpz_poly([value.denominator])
            case t.Variable():
                return fmpz_poly([0, 1]), fmpz_poly([1])
            case t.Power():
                n = t.integer_exponent(node) or 0
                above, below = parts[0] if n >= 0 else parts[0][::-1]
                if below.is_zero():
                    raise _NotExpanded
                return self.power(above, abs(n)), self.power(below, abs(n))
        join = self.add if isinstance(node, t.Sum) else self.multiply
        while len(parts) > 1:  # in pairs, which keeps the common denominators short
            parts = [*map(join, parts[::2], parts[1::2]), *parts[len(parts) // 2 * 2 :]]
        return parts[0]

    def add(self, p: _Ratio, q: _Ratio) -> _Ratio:
        only_p, only_q = self.cancel(p[1], q[1])
        return self.times(p[0], only_q) + self.times(q[0], only_p), self.times(p[1], only_q)

    def multiply(self, p: _Ratio, q: _Ratio) -> _Ratio:
        return self.times(p[0], q[0]), self.times(p[1], q[1])

    def cancel(self, p: fmpz_poly, q: fmpz_poly) -> _Ratio:
        self.spend(0, 10 * _product_cost(p.length() * _words(p), q.length() * _words(q)))
        common = p.gcd(q)
        return p // common, q // common

    def times(self, p: fmpz_poly, q: fmpz_poly) -> fmpz_poly:
        m, n = _words(p), _words(q)
        by_terms = p.length() * q.length() * _product_cost(m, n)
        packed = _product_cost(p.length() * (m + n), q.length() * (m + n))
        self.spend(p.degree() + q.degree(), min(by_terms, packed) / 2)
        return p * q

    def power(self, p: fmpz_poly, n: int) -> fmpz_poly:
        words = (n * max(p.degree(), 0) + 1) * (n * (p.height_bits() + p.length()) / 64 + 1)
        self.spend(
            n * p.degree(), _product_cost(words, words) / 2 if p.length() > 2 else 20 * words
        )
        return p**n

    def spend(self, degree: int, work: float) -> None:
        self.allowance -= work
        if degree > MAX_DEGREE or self.allowance < 0:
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

"""Sums of rational multiples of monomials in a few kinds of symbol, with like terms collected."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache, reduce, wraps
from operator import or_
from typing import Any, NamedTuple, TypeVar

from flint import fmpq

from verify.errors import NotShown
from verify.kernel.work import METERS, product_cost, spend

MAX_BITS = 1 << 18  # of a rational number
MAX_PRODUCTS = 300_000  # of pairs of terms in one multiplication
# The traits of a sum are bits. They say that somewhere in it there is y; a root of −1; or a
# denominator, a radical or a constant such as cos(1), with which equal sums may be written unlike.
VARIES, COMPLEX, DISGUISED = 1, 2, 4

T = TypeVar("T")


def remembered(function: Callable[..., T]) -> Callable[..., T]:
    """Keep the last few results, apart for each set of meters, so no check's work is lessened."""
    cached = lru_cache(maxsize=64)(lambda _, *arguments: function(*arguments))
    return wraps(function)(lambda *arguments: cached(METERS.get(), *arguments))


class Symbol(NamedTuple):
    """A factor of a monomial. With its rational power k, it stands for

    y, pi       y^k for a whole k; π^k
    root        n^k for an integer n ≥ 2, or e^(iπk) for n = −1; 0 < k < 1
    exp         e^(k·m) for a monomial m
    base        g^k for a sum g ≠ 0, with k < 1; k is a fraction only where g > 0
    any other   the real function of that name, of a real sum, to a whole power. Only log and erfc
                are taken of a sum in y. A name that is not in the table is an unknown function.

    A constant such as cos(1) has an `expansion` in complex exponentials, for the zero test.
    """

    kind: str
    of: Any = None
    expansion: Sum | None = None

    @property
    def traits(self) -> int:
        if self.kind == "root":
            return COMPLEX if self.of == -1 else 0
        if self.of is None:
            return VARIES if self.kind == "y" else 0
        return self.of.traits | (DISGUISED if self.kind == "base" or self.expansion else 0)

    @property
    def varies(self) -> bool:
        return bool(self.traits & VARIES)


class Monomial:
    """A product of powers of symbols. It is never changed once made."""

    __slots__ = ("_key", "powers", "traits", "varies")

    def __init__(self, powers: dict[Symbol, fmpq]) -> None:
        self.powers = powers
        self._key = frozenset([(symbol, int(k.p), int(k.q)) for symbol, k in powers.items()])
        self.traits = 0
        for symbol in powers:
            self.traits |= symbol.traits
        self.varies = bool(self.traits & VARIES)

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Monomial) and self._key == other._key


UNIT = Monomial({})


class Sum:
    """Σ coefficient × monomial. It is never changed once made; `==` compares the terms."""

    __slots__ = ("_hash", "_traits", "terms")

    def __init__(self, terms: dict[Monomial, fmpq]) -> None:
        self.terms = terms
        self._hash: int | None = None
        self._traits: int | None = None

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(frozenset([(m, int(c.p), int(c.q)) for m, c in self.terms.items()]))
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sum) and self.terms == other.terms

    @property
    def traits(self) -> int:
        if self._traits is None:
            self._traits = reduce(or_, [monomial.traits for monomial in self.terms], 0)
        return self._traits

    @property
    def varies(self) -> bool:
        """Whether y appears."""
        return bool(self.traits & VARIES)

    @property
    def plainly_real(self) -> bool:
        return not self.traits & COMPLEX

    @property
    def rational(self) -> fmpq | None:
        """The value, if this is plainly a rational number."""
        if len(self.terms) > 1:
            return None
        return self.terms.get(UNIT) if self.terms else fmpq(0)

    def symbols(self) -> list[Symbol]:
        return list({symbol: None for monomial in self.terms for symbol in monomial.powers})

    def __add__(self, other: Sum | fmpq | int) -> Sum:
        return total([self, other if isinstance(other, Sum) else number(other)])

    def __neg__(self) -> Sum:
        spend(len(self.terms))
        return Sum({monomial: -c for monomial, c in self.terms.items()})

    def __sub__(self, other: Sum | fmpq | int) -> Sum:
        return self + -other

    def __mul__(self, other: Sum | fmpq | int) -> Sum:
        if not isinstance(other, Sum):
            return Sum({m: _counted(c * other) for m, c in self.terms.items()} if other else {})
        if self is ONE or other is ONE:
            return other if self is ONE else self
        if len(self.terms) == 1 == len(other.terms):
            ((a, c),), ((b, d),) = self.terms.items(), other.terms.items()
            return _product(a, b, c * d)
        if len(self.terms) * len(other.terms) > MAX_PRODUCTS:
            raise NotShown("multiplying out gives too many terms")
        return total(
            _product(a, b, c * d) for a, c in self.terms.items() for b, d in other.terms.items()
        )

    def __pow__(self, k: int) -> Sum:
        """A power k ≥ 0, by squaring."""
        if k <= 1:
            return self if k else ONE
        if k.bit_length() > 20:
            raise NotShown("a power is too high to multiply out")
        half = self ** (k // 2)
        return half * half * self if k % 2 else half * half


def number(value: fmpq | int) -> Sum:
    return Sum({UNIT: fmpq(value)} if value else {})


def total(sums: Iterable[Sum]) -> Sum:
    """Add in time proportional to the number of terms."""
    terms: dict[Monomial, fmpq] = {}
    for part in sums:
        spend(1 + len(part.terms) / 2)
        for monomial, c in part.terms.items():
            earlier = terms.get(monomial)
            if earlier is None:
                terms[monomial] = c
            elif both := earlier + c:
                terms[monomial] = _counted(both)
            else:
                del terms[monomial]
    return Sum(terms)


def term(coefficient: fmpq | int, powers: dict[Symbol, fmpq]) -> Sum:
    """coefficient × Π symbol^k, with the whole powers of integers and of sums multiplied out."""
    spend(2 + 2 * len(powers))
    coefficient, kept, expanded = fmpq(coefficient), {}, []
    for symbol, k in powers.items():
        if symbol.kind == "root" and (whole := k.floor()):
            coefficient *= whole_power(fmpq(symbol.of), int(whole))
            k -= whole
        elif symbol.kind == "base" and (whole := k.floor()) > 0:
            expanded.append(symbol.of ** int(whole))
            k -= whole
        if k:
            kept[symbol] = k
    result = Sum({Monomial(kept): _counted(coefficient)})
    for factor in expanded:
        result *= factor
    return result


def _counted(value: fmpq) -> fmpq:
    """The result of an operation on rationals, once that has been paid for."""
    bits = value.height_bits()
    if bits > MAX_BITS:
        raise NotShown("a number has too many digits")
    spend(1 + bits / 256 + 4 * product_cost(bits))
    return value


def whole_power(value: fmpq, k: int) -> fmpq:
    if abs(value) == 1:
        return value ** (k % 2)
    if value.height_bits() * abs(k) > MAX_BITS:
        raise NotShown("a number has too many digits")
    return _counted(value**k)


def _product(a: Monomial, b: Monomial, coefficient: fmpq) -> Sum:
    if not (a.powers and b.powers):
        return Sum({a if a.powers else b: _counted(coefficient)})
    powers = dict(a.powers)
    for symbol, k in b.powers.items():
        powers[symbol] = powers[symbol] + k if symbol in powers else k
    return term(coefficient, powers)


def by_shape(f: Sum) -> dict[Sum, Sum]:
    """f as Σ shape × constant, where a shape is a product of symbols in y."""
    groups: dict[Monomial, dict[Monomial, fmpq]] = {}
    for monomial, c in f.terms.items():
        spend(4 + 2 * len(monomial.powers))
        shape = Monomial({s: k for s, k in monomial.powers.items() if s.varies})
        rest = Monomial({s: k for s, k in monomial.powers.items() if s not in shape.powers})
        groups.setdefault(shape, {})[rest] = c
    return {Sum({shape: fmpq(1)}): Sum(terms) for shape, terms in groups.items()}


def exponent(monomial: Monomial) -> Sum:
    """The sum of the exponents of its exponentials."""
    return Sum({s.of: k for s, k in monomial.powers.items() if s.kind == "exp"})


def exponentials(f: Sum) -> dict[Symbol, fmpq]:
    """The powers whose product is e^f."""
    return {Symbol("exp", monomial): k for monomial, k in f.terms.items()}


def conjugate(f: Sum) -> Sum:
    """The complex conjugate, at a real y."""
    return f if f.plainly_real else total(_conjugate(m, c) for m, c in f.terms.items())


def _conjugate(monomial: Monomial, c: fmpq) -> Sum:
    powers = exponentials(conjugate(exponent(monomial)))
    for s, k in monomial.powers.items():
        if s.kind == "base":
            powers[Symbol("base", conjugate(s.of))] = k
        elif s.kind != "exp":
            powers[s] = -k if s == MINUS_ONE else k
    return term(c, powers)


def symbol(kind: str, of: object = None, power: fmpq | int = 1) -> Sum:
    return term(1, {Symbol(kind, of): fmpq(power)})


HALF = fmpq(1, 2)
ZERO, ONE = number(0), number(1)
VARIABLE, MINUS_ONE = Symbol("y"), Symbol("root", -1)
Y, PI, I = symbol("y"), symbol("pi"), symbol("root", -1, HALF)
# e^(iπ/12) in square roots, so that cos(π/3) is plainly 1/2.
TWELFTH_OF_PI = symbol("root", 2, HALF) * ((ONE + I) * symbol("root", 3, HALF) + 1 - I) * fmpq(1, 4)

"""Exact algebra in several variables: a formula multiplied out, and factored again.

A form is a sum of terms c·∏ atom^k, for rational c and k. An atom is a tree that is not taken apart
(a variable, π, a prime, exp of a monomial, another call), or is itself a form. At each point under
discussion every atom has a value, one with k < 0 is not 0, and one with fractional k is not
negative. Each operation keeps that so, and keeps the value. Equal formulas may have unequal forms.
"""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cached_property, lru_cache, reduce
from math import floor, gcd, lcm
from operator import mul

from flint import fmpq, fmpq_mpoly_ctx

from verify.errors import NotShown
from verify.kernel.balls import exact, fraction
from verify.kernel.expr import tree as t
from verify.kernel.work import spend

MAX_PAIRS, MAX_SIZE = 20_000, 20_000  # of terms in one product, and of parts in one tree
MAX_TERMS, MAX_DEGREE, MAX_ATOMS = 300, 48, 12  # for flint's factoring, which cannot be stopped

Exponent = int | Fraction
Powers = dict["t.Node | Form", Exponent]
Monomial = frozenset[tuple["t.Node | Form", Exponent]]
UNIT: Monomial = frozenset()


class Form:
    def __init__(self, terms: Mapping[Monomial, fmpq]) -> None:
        self.terms = {monomial: c for monomial, c in terms.items() if c}
        self._hash = hash(frozenset(self.terms))
        spend(3 + len(terms))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Form) and self.terms == other.terms

    def __add__(self, other: "Form") -> "Form":
        return total([self, other])

    def __neg__(self) -> "Form":
        return self.times(-1)

    def __sub__(self, other: "Form") -> "Form":
        return self + -other

    def __mul__(self, other: "Form") -> "Form":
        if (pairs := len(self.terms) * len(other.terms)) > MAX_PAIRS:
            raise NotShown("a formula is too large to multiply out")
        spend(pairs * self._words * other._words / 100)
        if self.rational is not None:
            return other.times(self.rational)
        return total(
            term(c * d, merged([*left, *right]))
            for left, c in self.terms.items()
            for right, d in other.terms.items()
        )

    def __pow__(self, n: int) -> "Form":
        """A whole power. If it is negative, the form must not be 0."""
        if n < 0 or len(self.terms) == 1:
            c, powers = factored(self)
            return term(_raised(c, n), {atom: k * n for atom, k in powers.items()})
        if n * n > MAX_PAIRS and self.terms:
            raise NotShown("a formula is too large to multiply out")
        result = self if n else ONE
        for bit in bin(n)[3:]:
            result = result * result * self if bit == "1" else result * result
        return result

    def times(self, c: fmpq | int) -> "Form":
        spend(2 + len(self.terms) * self._words * fmpq(c).height_bits() // 5000)
        return Form({monomial: c * d for monomial, d in self.terms.items()})

    @cached_property
    def _words(self) -> int:
        return 1 + max((c.height_bits() for c in self.terms.values()), default=0) // 64

    @property
    def rational(self) -> fmpq | None:
        return self.terms.get(UNIT, fmpq(0)) if len(self.terms) == (UNIT in self.terms) else None

    @cached_property
    def ordered(self) -> list[tuple[Monomial, fmpq]]:
        """The terms in an order that is the same in every run, the leading one first."""

        def rank(item: tuple[Monomial, fmpq]) -> list[tuple[tuple[int, str], Exponent]]:
            return sorted(((_rank(tree_of(atom)), k) for atom, k in item[0]), reverse=True)

        return sorted(self.terms.items(), key=rank, reverse=True)

    @cached_property
    def tree(self) -> t.Node:
        tree = t.add(*(product_tree(c, dict(monomial)) for monomial, c in self.ordered))
        spend(tree.size)
        if tree.size > MAX_SIZE:
            raise NotShown("a formula is too large to multiply out")
        return tree

    @cached_property
    def primitive(self) -> tuple[fmpq, "Form"]:
        """A rational, times a form with coprime whole coefficients of which the first is > 0."""
        if not self.terms:
            return fmpq(1), self
        above, below = zip(*((int(c.p), int(c.q)) for c in self.terms.values()), strict=True)
        spend(len(above) * (len(above) * self._words) ** 2 // 2000)
        c = fmpq(gcd(*above), lcm(*below)) * (1 if self.ordered[0][1] > 0 else -1)
        return c, self.times(1 / c)

    def in_powers_of(self, atom: "t.Node | Form") -> dict[Exponent, "Form"]:
        """The coefficient of each power of the atom. Other atoms may hide it."""
        groups: dict[Exponent, dict[Monomial, fmpq]] = {}
        for monomial, c in self.terms.items():
            k = dict(monomial).get(atom, 0)
            groups.setdefault(k, {})[monomial - {(atom, k)}] = c
        return {k: Form(terms) for k, terms in groups.items()}


def constant(c: fmpq | Fraction | int) -> Form:
    return Form({UNIT: exact(c) if isinstance(c, Fraction) else fmpq(c)})


ZERO, ONE = constant(0), constant(1)


def atom_form(atom: t.Node | Form) -> Form:
    return term(fmpq(1), {atom: 1})


def total(forms: Iterable[Form]) -> Form:
    terms: dict[Monomial, fmpq] = {}
    for form in forms:
        for monomial, c in form.terms.items():
            terms[monomial] = terms[monomial] + c if monomial in terms else c
    return Form(terms)


def term(c: fmpq, powers: Powers) -> Form:
    """c·∏ atom^k, with whole powers of numbers and of forms multiplied out, and sin² = 1 − cos²."""
    spend(8 + 2 * len(powers))
    kept, opened = [], []
    for atom, k in powers.items():
        if isinstance(atom, t.Number):
            c, k = c * _raised(exact(atom.value), floor(k)), k % 1
        elif isinstance(atom, Form) and k >= 1:
            opened.append(atom ** floor(k))
            k %= 1
        elif isinstance(atom, t.Call) and atom.name == "sin" and k >= 2:
            opened.append((ONE - term(fmpq(1), {t.call("cos", *atom.arguments): 2})) ** (k // 2))
            k %= 2
        if k:
            kept.append((atom, k.numerator if k.denominator == 1 else k))
    return reduce(mul, opened, Form({frozenset(kept): c}))


def _raised(c: fmpq, n: int) -> fmpq:
    if (c.height_bits() - 1) * abs(n) > 4 * t.MAX_BITS or (n < 0 and not c):
        raise NotShown("a power of a number is too long, or has no value")
    return c ** (n % 2 if abs(c) == 1 else n)


def merged(pairs: Iterable[tuple[t.Node | Form, Exponent]]) -> Powers:
    powers: Powers = {}
    for atom, k in pairs:
        powers[atom] = powers.get(atom, 0) + k
    return powers


def cleared(form: Form) -> tuple[Powers, Form]:
    """A monomial, times a form that has no denominator and no atom common to all its terms."""
    taken: list[tuple[t.Node | Form, Exponent]] = []
    while True:
        rows = [dict(monomial) for monomial in form.terms]
        atoms = {atom for row in rows for atom in row}
        spend(len(rows) * len(atoms) / 4)
        common = {atom: k for atom in atoms if (k := min(row.get(atom, 0) for row in rows))}
        if not common:
            return merged(taken), form
        taken += common.items()
        inverse = [(atom, -k) for atom, k in common.items()]
        form = total(term(c, merged([*monomial, *inverse])) for monomial, c in form.terms.items())


def is_zero(form: Form) -> bool:
    return not cleared(form)[1].terms


def factored(form: Form) -> tuple[fmpq, Powers]:
    """The form as one term, whose sums are irreducible unless they are too large to factor."""
    powers, rest = cleared(form)
    if rest.rational is not None:
        return rest.rational, {atom: k for atom, k in powers.items() if k and rest.terms}
    spend(100 + len(rest.terms) * (30 + rest._words**2))
    surds = {atom: k for atom, k in rest.ordered[0][0] if isinstance(atom, t.Number)}
    if surds:  # so that √2·x + 1 and 2x + √2 have the same factor
        rest *= term(fmpq(1), {atom: -k for atom, k in surds.items()})
    c, factors = _irreducibles(rest)
    return c, {
        atom: k for atom, k in merged([*powers.items(), *surds.items(), *factors]).items() if k
    }


@lru_cache(maxsize=4096)
def _irreducibles(form: Form) -> tuple[fmpq, list[tuple[Form, int]]]:
    """Factor it as a polynomial in roots of its atoms."""
    rows = [dict(monomial) for monomial in form.terms]
    atoms = list({atom for row in rows for atom in row})
    roots = [lcm(*(row.get(atom, 0).denominator for row in rows)) for atom in atoms]
    pairs = [(atom, Fraction(n)) for atom, n in zip(atoms, roots, strict=True)]
    degrees = [tuple(int(row.get(atom, 0) * n) for atom, n in pairs) for row in rows]
    if max(map(sum, degrees)) > MAX_DEGREE:  # 1 − exp(x)^(50/49) is of degree 1 in a coarser power
        columns = zip(atoms, zip(*degrees, strict=True), strict=True)
        steps = [gcd(*ks) if getattr(atom, "name", "") == "exp" else 1 for atom, ks in columns]
        pairs = [(atom, n / step) for (atom, n), step in zip(pairs, steps, strict=True)]
        degrees = [tuple(int(row.get(atom, 0) * n) for atom, n in pairs) for row in rows]
    if len(rows) > MAX_TERMS or len(atoms) > MAX_ATOMS or max(map(sum, degrees)) > MAX_DEGREE:
        return form.primitive[0], [(form.primitive[1], 1)]
    ring = fmpq_mpoly_ctx.get(("x", len(atoms)), "lex")
    c, polynomials = ring.from_dict(dict(zip(degrees, form.terms.values(), strict=True))).factor()
    factors = []
    for polynomial, k in polynomials:
        scale, factor = total(
            term(d, {a: int(j) / n for (a, n), j in zip(pairs, degree, strict=True)})
            for degree, d in polynomial.terms()
        ).primitive
        c *= scale**k
        factors.append((factor, int(k)))
    return c, factors


def cancelled(form: Form) -> Form:
    """The form over one denominator, without the factors that are both above and below."""
    return term(*factored(form))


def factored_tree(form: Form) -> t.Node:
    return product_tree(*factored(form))


def tree_of(atom: t.Node | Form) -> t.Node:
    return atom.tree if isinstance(atom, Form) else atom


def in_order(powers: Powers) -> list[tuple[t.Node | Form, Exponent]]:
    return sorted(powers.items(), key=lambda item: _rank(tree_of(item[0])))


def product_tree(c: fmpq, powers: Powers) -> t.Node:
    """One term as a tree, with its exponentials gathered into one."""
    spend(25 + 20 * len(powers))
    factors, exponents = [], []
    for atom, k in in_order(powers):
        if isinstance(atom, t.Call) and atom.name == "exp":
            exponents.append(t.multiply(t.number(k), *atom.arguments))
        elif k:
            factor = tree_of(atom) if abs(k) == 1 else t.power(tree_of(atom), t.number(max(k, -k)))
            factors.append(factor if k > 0 else t.power(factor, t.MINUS_ONE))
    growth = [t.call("exp", t.add(*exponents))] if exponents else []
    return t.multiply(t.number(fraction(c)), *factors, *growth)


@lru_cache(maxsize=4096)
def _rank(tree: t.Node) -> tuple[int, str]:
    return tree.size if tree.varies else 0, repr(tree)

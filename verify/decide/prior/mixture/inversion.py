"""Closed forms with a pole that cancels, such as (1 − exp(−y²/2))/y², as integrals.

About the pole x = 0, each term is a Laplace transform in x or in x²:

    exp(αz)/z^(j+1)   is the integral of exp(tz)·(α − t)ʲ/j! over t < α, for z = x or x²;
    erf(λx)/x^(2j+1)  leads the integral of exp(−t²x²)·t^(2j) from 0 to λ, and erfi likewise.

Added up, they give a polynomial weight on each of several intervals.
"""

from collections.abc import Iterator
from itertools import pairwise
from math import factorial
from typing import NamedTuple

from flint import fmpq

from verify.formula.gaussians import (
    UNIT,
    NoMixture,
    exponent_of,
    in_order,
    is_exp,
    parted,
    polynomial,
    tidy,
)
from verify.kernel.checks.sign.region import Region
from verify.kernel.expr import forms
from verify.kernel.expr import tree as t
from verify.kernel.expr.forms import ONE, ZERO, Form, tree_of
from verify.kernel.measure import Over

MAX_ORDER = 40
T = t.Variable("t1")
X, FORM_OF_T = forms.atom_form(t.Y), forms.atom_form(T)
ROOT_PI = forms.term(UNIT, {t.Pi(): t.HALF.value})


class Inverted(NamedTuple):
    """The antiderivative over the divisor has the integrand for its derivative."""

    over: Over
    integrand: t.Node
    antiderivative: t.Node
    divisor: t.Node


class Family(NamedTuple):
    """The integrands exp(fixed + t·z), or exp(fixed ∓ t²x²) with erfc or erfi."""

    fixed: Form
    z: Form
    function: str | None = None

    def kernel(self, region: Region) -> Form:
        rate = {None: FORM_OF_T, "erfc": -(FORM_OF_T**2), "erfi": FORM_OF_T**2}[self.function]
        return region.identities.exp(self.fixed + rate * self.z)

    def antiderivative(self, k: int, region: Region) -> Form:
        """This integrates tᵏ times the kernel by parts."""
        kernel = self.kernel(region)
        if self.function is None:
            lower = self.antiderivative(k - 1, region).times(k) if k else ZERO
            return (FORM_OF_T**k * kernel - lower) * self.z**-1
        side = 1 if self.function == "erfi" else -1
        if k:
            lower = self.antiderivative(k - 2, region).times(k - 1)
            return (FORM_OF_T ** (k - 1) * kernel - lower) * self.z.times(2 * side) ** -1
        special = region.identities.call(self.function, FORM_OF_T * X) - ONE.times(side < 0)
        return region.identities.exp(self.fixed) * special * ROOT_PI * X.times(2 * side) ** -1


Weights = dict[Family, dict[Form, Form]]  # each polynomial in t holds up to its own end


def inverted(f: Form, region: Region) -> tuple[list[Inverted], Form]:
    """The integrals, and the terms without a pole that are left."""
    by_pole: dict[Form | None, list[Form]] = {}
    for monomial, c in f.terms.items():
        poles = [a for a, k in parted(monomial, c)[1].items() if k < 0 and not is_exp(a)]
        if poles[1:]:
            raise NoMixture
        lines = (polynomial(region.form(tree_of(pole)), 1) for pole in poles)
        centre = next((-low * high**-1 for low, high in lines), None)
        by_pole.setdefault(centre, []).append(Form({monomial: c}))
    found, left, space = [], forms.total(by_pole.pop(None, [])), Region()
    for centre, terms in by_pole.items():
        assert centre is not None
        there, back = ({"y": (X + shift).tree} for shift in (centre, -centre))
        weights, rest = _weights(space.form(t.substitute(forms.total(terms).tree, there)), space)
        left += space.form(t.substitute(rest.tree, back))
        for family, ends in weights.items():
            for over, *formulas in _pieces(family, ends, space):
                found.append(Inverted(over, *(t.substitute(g, back) for g in formulas)))
    return found, left


def _weights(f: Form, region: Region) -> tuple[Weights, Form]:
    weights: Weights = {}

    def add(family: Family, end: Form, weight: Form) -> None:
        ends = weights.setdefault(family, {})
        ends[end] = ends.get(end, ZERO) + weight

    while special := [term for term in _poles(f, region) if term.call]:
        order, size, exponent, call = max(special, key=lambda term: term.order)
        assert call is not None
        offset, end = polynomial(region.form(call.arguments[0]), 1)
        if offset.terms or order % 2 == 0:
            raise NoMixture
        family = Family(exponent, X * X, call.name)
        whole = region.form(
            t.substitute(family.antiderivative(order - 1, region).tree, {T.name: end.tree})
        )
        leads = [p.size for p in _poles(whole, region) if (p.order, p.call) == (order, call)]
        if len(leads) != 1 or len(weights) > MAX_ORDER:
            raise NoMixture
        add(family, end, size * leads[0] ** -1 * FORM_OF_T ** (order - 1))
        f -= whole * size * leads[0] ** -1
    poles = _poles(f, region)
    in_square = all(pole.order % 2 == 0 for pole in poles) and _cancels(poles)
    for order, size, exponent, _ in poles:
        z, j = (X * X, order // 2 - 1) if in_square else (X, order - 1)
        end = polynomial(exponent, 2)[1 + in_square]
        add(
            Family(exponent - end * z, z),
            end,
            size * ((end - FORM_OF_T) ** j).times(fmpq(1, factorial(j))),
        )
    return weights, Form({m: c for m, c in f.terms.items() if dict(m).get(t.Y, 0) >= 0})


class _Pole(NamedTuple):
    """size·exp(exponent)·call/x^order."""

    order: int
    size: Form
    exponent: Form
    call: t.Call | None


def _poles(f: Form, region: Region) -> list[_Pole]:
    sizes: dict[tuple[int, Form, t.Call | None], Form] = {}
    for monomial, c in f.terms.items():
        size, moving = parted(monomial, c)
        if (order := -moving.pop(t.Y, 0)) <= 0:
            continue
        others = [tree_of(atom) for atom in moving if not is_exp(atom)]
        call = next((g for g in others if isinstance(g, t.Call) and moving.get(g) == 1), None)
        if others != ([call] if call and call.name in ("erfc", "erfi") else []):
            raise NoMixture
        if order > MAX_ORDER or order % 1:
            raise NoMixture
        key = int(order), exponent_of(moving, region), call
        sizes[key] = sizes.get(key, ZERO) + size
    found = (_Pole(order, size, exponent, call) for (order, exponent, call), size in sizes.items())
    return [pole for pole in found if not forms.is_zero(pole.size)]


def _cancels(poles: list[_Pole]) -> bool:
    """Whether the highest pole cancels among the terms of each rate exp(βx) apart."""
    top, totals = max((pole.order for pole in poles), default=0), dict[Form, Form]()
    for pole in (pole for pole in poles if pole.order == top):
        rate = polynomial(pole.exponent, 2)[1]
        totals[rate] = totals.get(rate, ZERO) + pole.size
    return all(map(forms.is_zero, totals.values()))


def _pieces(family: Family, weights: dict[Form, Form], region: Region) -> Iterator[Inverted]:
    ends = [region.form(x) for x in in_order(end.tree for end in weights)]
    if len(ends) < len(weights) or not (
        family.function or forms.is_zero(forms.total(weights.values()))
    ):
        raise NoMixture
    ends[:0] = [ZERO] if family.function else []
    for k, (low, high) in enumerate(pairwise(ends), 1):
        if forms.is_zero(weight := forms.total(weights[end] for end in ends[k:])):
            continue
        parts = weight.in_powers_of(T).items()
        g = forms.total(c * family.antiderivative(int(n), region) for n, c in parts)
        divisor = X ** int(-min(dict(monomial).get(t.Y, 0) for monomial in g.terms))
        unit = ends[-1] if family.function else ONE  # so that the last end is 1, and no surd
        over = Over(t.Integral, T.name, *(tidy(end * unit**-1) for end in (low, high)))
        pair = weight * family.kernel(region) * unit, g * divisor
        f, whole = (t.substitute(h.tree, {T.name: (unit * FORM_OF_T).tree}) for h in pair)
        yield Inverted(over, f, whole, divisor.tree)

"""Whether an integral or a sum in several variables converges absolutely, for every y.

An integrand that has a value on an open cell, and has no jump, is continuous there. So only the
ends are in question. By Tonelli's theorem, a product of functions of one variable each is taken
factor by factor.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from flint import fmpq

from verify.errors import NotShown
from verify.kernel.checks.mixture.cells import MAX_HINTS, NAMES, Cell, Hints
from verify.kernel.checks.mixture.tails import UNSETTLED, converges
from verify.kernel.checks.prior.branches import optional
from verify.kernel.checks.sign.region import Region, variables
from verify.kernel.expr import forms
from verify.kernel.expr import tree as t
from verify.kernel.expr.evaluate import is_switch
from verify.kernel.expr.ranges import POSITIVE
from verify.kernel.fields import Fields
from verify.kernel.measure import Over
from verify.kernel.work import spend


class Term(NamedTuple):
    ranges: tuple[Over, ...]
    integrand: t.Node


def terms_of(f: t.Node, outer: tuple[Over, ...] = ()) -> list[Term]:
    """f as a sum of multiple integrals. Those that it is inside are `outer`."""
    spend(10 * f.size)
    if not any(isinstance(node, t.Bound) and node.varies for node in t.nodes(f)):
        return [Term(outer, f)]
    match f:
        case t.Bound(body, variable, low, high):
            if len(outer) == len(NAMES):
                raise NotShown(f"a term has more than {len(NAMES)} integrals and sums")
            over = Over(type(f), NAMES[len(outer)], low, high)
            inner = t.substitute(body, {variable: t.Variable(over.variable)})
            return terms_of(inner, (*outer, over))
        case t.Sum(parts):
            return [term for part in parts for term in terms_of(part, outer)]
        case t.Product(parts):
            terms = [Term(outer, t.ONE)]
            for part in parts:
                terms = [
                    Term(ranges, t.multiply(g, h))
                    for before, g in terms
                    for ranges, h in terms_of(part, before)
                ]
            return terms
        case t.Power(base) if 0 < (n := t.integer_exponent(f) or 0) <= len(NAMES):
            return terms_of(t.Product((base,) * n), outer)
    return [Term(outer, f)]


def integrals_in(f: t.Node) -> list[Term]:
    """The formula has a value only if these converge."""
    bound = (node for node in t.nodes(f) if isinstance(node, t.Bound) and node.varies)
    return [term for node in bound for term in terms_of(node)]


class Scaling(NamedTuple):
    """Put scale·x for the variable x of an integral, where the scale depends on the others."""

    variable: str
    scale: t.Node

    def applied(self, f: t.Node, cell: Cell, region: Region) -> t.Node:
        """The new integrand. The cell must stay as it is."""
        fixed = {t.ZERO, *t.INFINITE}
        free = [o.variable for o in cell if o.kind is t.Integral and {o.low, o.high} <= fixed]
        others = {over.variable for over in cell} - {self.variable}
        if self.variable not in free or not t.free_names(self.scale) <= others:
            raise NotShown(UNSETTLED)
        if region.signs(self.scale) != POSITIVE:
            raise NotShown(UNSETTLED)
        x = t.multiply(self.scale, t.Variable(self.variable))
        return t.multiply(self.scale, t.substitute(f, {self.variable: x}))


class Convergence(NamedTuple):
    hints: Hints
    scalings: Sequence[Scaling] = ()

    @classmethod
    def read(cls, witness: Fields) -> "Convergence":
        scalings = [
            Scaling(s.choice("variable", *NAMES), s.formula("scale", *NAMES))
            for s in optional(witness, "scalings", MAX_HINTS)
        ]
        return cls(Hints.read(witness), scalings)

    def require(self, term: Term, known: Sequence[Term] = ()) -> None:
        """It is enough that it is a bounded multiple of a term that is known to converge."""
        others = [other.integrand for other in known if other.ranges == term.ranges]
        for cell in self.hints.cells(term.ranges):
            region = self.hints.require(f := term.integrand, cell)
            if not (any(_dominates(g, f, region) for g in others) or self.on_cell(f, cell)):
                raise NotShown("an integral or a sum diverges")

    def on_cell(self, f: t.Node, cell: Cell) -> bool:
        """True if it converges, and False if it diverges; or NotShown."""
        region = self.hints.require(f, cell)
        scalings = [None, *self.scalings]
        for g, scaling in ((g, x) for g in _majorants(f, region) for x in scalings):
            with suppress(NotShown):
                h = scaling.applied(g, cell, region) if scaling else g
                if (found := self._by_factors(h, cell)) or g is f:
                    return found
        raise NotShown(UNSETTLED)

    def _by_factors(self, f: t.Node, cell: Cell) -> bool:
        region = self.hints.require(f, cell)
        if any(map(_may_jump, t.nodes((form := region.form(f)).tree))):
            raise NotShown(UNSETTLED)
        c, powers = forms.factored(form)
        factors = _by_variables(powers)
        coupled = [g for names, g in factors.items() if len(names) > 1]
        if not c and not cell[1:]:
            return True
        if all(_on_line(factors.get(frozenset([o.variable]), t.ONE), o) for o in cell):
            if all(_is_bounded(g, region) for g in coupled):
                return True
            raise NotShown(UNSETTLED)
        others = factors.values() if cell[1:] else [factors.get(frozenset(), t.ONE)]
        may_vanish = any(not region.range(g).size().low.value > 0 for g in coupled)
        if not c or may_vanish or any(0 in region.signs(g) for g in others):
            raise NotShown(UNSETTLED)
        return False


def _by_variables(powers: forms.Powers) -> dict[frozenset[str], t.Node]:
    """The product of the factors in each set of the integrals' variables."""
    groups: dict[frozenset[str], forms.Powers] = {}
    for atom, k in powers.items():
        groups.setdefault(variables(forms.tree_of(atom)) - {"y"}, {})[atom] = k
    return {names: forms.product_tree(fmpq(1), group) for names, group in groups.items()}


def _dominates(g: t.Node, f: t.Node, region: Region) -> bool:
    with suppress(NotShown):
        (_, mine), (c, its) = (forms.factored(region.form(h)) for h in (f, g))
        ratio = forms.merged([*mine.items(), *((atom, -k) for atom, k in its.items())])
        factors = _by_variables({atom: k for atom, k in ratio.items() if k})
        region.signs(factors.pop(frozenset(), t.ONE))
        return bool(c) and all(_is_bounded(h, region) for h in factors.values())
    return False


def _on_line(f: t.Node, over: Over) -> bool:
    ends = [(over.low, 1), (over.high, -1)]
    open_ends = (end for end in ends if over.kind is t.Integral or end[0] in t.INFINITE)
    return all(converges(f, over.variable, *end) for end in open_ends)


def _majorants(f: t.Node, region: Region) -> Iterator[t.Node]:
    """f; f without its bounded factors in y; and f with less than a sum in its denominator."""
    yield f
    if isinstance(f, t.Product) and "y" in variables(f):
        kept = (g for g in f.factors if "y" not in variables(g) or not _is_bounded(g, region))
        yield t.multiply(*kept)
    c, powers = forms.factored(region.form(f))
    for atom, k in powers.items():
        if isinstance(atom, forms.Form) and k < 0 and len(variables(atom.tree) - {"y"}) > 1:
            terms = [forms.product_tree(d, dict(monomial)) for monomial, d in atom.ordered]
            if all(region.possible(term) == POSITIVE for term in terms):
                mean = t.power(t.multiply(*terms), t.number(Fraction(1, len(terms))))
                rest = forms.product_tree(c, powers | {atom: 0})
                yield from (t.multiply(rest, t.power(g, t.number(k))) for g in (mean, *terms))


def _is_bounded(f: t.Node, region: Region) -> bool:
    """An exponent may be 0 in disguise, as that of the mass of N(m, v) is."""
    if all(end.value.is_finite() for end in region.range(f).ends):
        return True
    return isinstance(f, t.Call) and f.name == "exp" and region.is_zero(*f.arguments)


def _may_jump(node: t.Node) -> bool:
    return is_switch(node) and getattr(node, "name", "") != "abs"

"""Identities among formulas with integrals, sums and special functions in them.

An integral is linear. So each is written as a combination of the integrals of monomials, with
coefficients in y, and those are atoms for exact algebra. One of them may well diverge. That does no
harm, since the integral extends to a linear functional on all functions.
"""

from contextlib import suppress
from math import floor

from flint import fmpq

from verify.errors import NotShown
from verify.kernel.checks.mixture.cells import region_on
from verify.kernel.checks.sign.region import Region, variables
from verify.kernel.expr import forms
from verify.kernel.expr import tree as t
from verify.kernel.expr.calculus import entry_at
from verify.kernel.expr.evaluate import evaluate
from verify.kernel.expr.forms import Form, Powers, tree_of
from verify.kernel.expr.functions import FUNCTIONS
from verify.kernel.expr.real import Real
from verify.kernel.measure import Over

X = t.Variable("x")  # the variable of each integral in its turn
KNOWN_TO_ALGEBRA = ("erf", "erfi", "dawson")


def has_integral(node: t.Node) -> bool:
    """Whether the table gives this call as an integral that holds for every real argument."""
    if not isinstance(node, t.Call) or not (h := FUNCTIONS.get(node.name)) or not h.integral:
        return False
    given = dict(zip(h.arguments, node.arguments, strict=True))
    if h.defined or any(value.varies for name, value in given.items() if name != "u"):
        return False
    conditions = (entry_at(text, node) for text in (h.parameters, h.integral_if) if text)
    return all(evaluate(condition, Real({})) is True for condition in conditions)


def written_out(f: t.Node, wholly: bool) -> t.Node:
    """Special functions of y as integrals. Unless `wholly`, algebra keeps those that it knows."""

    def combine(node: t.Node, parts: list[t.Node]) -> t.Node:
        if "y" not in variables(node := t.rebuild(node, parts)):
            return node
        if isinstance(node, t.Bound):
            return type(node)(written_out(node.body, wholly), node.variable, node.low, node.high)
        if not (isinstance(node, t.Call) and has_integral(node)):
            return node
        if not wholly and node.name in KNOWN_TO_ALGEBRA:
            return node
        h = FUNCTIONS[node.name]
        by_series = not wholly and node.name == "besseli"  # its recurrences are then plain
        return entry_at(str(h.definition if by_series else h.integral), node)

    return t.fold(f, combine)


def linear_forms(formulas: list[t.Node], region: Region) -> list[Form]:
    """Forms in the same atoms, for the y in a region."""
    basis = _Basis(region)
    for f in formulas:  # this finds the denominators
        basis.combination(f, ())
    return [_settled(basis.combination(f, ()), region) for f in formulas]


def _settled(f: t.Node, region: Region) -> Form:
    """A form may be written otherwise when it is read again, as a witness's formulas are."""
    form = region.form(f)
    with suppress(NotShown):  # it may be too long to write
        return region.form(form.tree)
    return form


class _Basis:
    """The monomials on each range share a denominator, so that they are independent."""

    def __init__(self, region: Region) -> None:
        self.region = region
        self.denominators: dict[tuple[Over, ...], Powers] = {}

    def combination(self, f: t.Node, outer: tuple[Over, ...]) -> t.Node:
        """f is inside these integrals, of which the last is over x."""

        def combine(node: t.Node, parts: list[t.Node]) -> t.Node:
            if isinstance(node, t.Bound) and node.varies:
                return self._of_integral(node, outer)
            return t.rebuild(node, parts)

        return t.fold(f, combine)

    def _of_integral(self, node: t.Bound, outer: tuple[Over, ...]) -> t.Node:
        over, aside = Over(type(node), X.name, node.low, node.high), f"x_{len(outer)}"
        if over.low.varies or over.high.varies:
            raise NotShown("an end of an integral or a sum is no constant")
        body = t.substitute(node.body, {X.name: t.Variable(aside), node.variable: X})
        nest = (*outer[:-1], *(o._replace(variable=aside) for o in outer[-1:]), over)
        region = region_on(nest, self.region)
        form = _settled(self.combination(body, nest), region)
        below, coefficients = self._denominator(form, nest), dict[t.Node, list[Form]]()
        divisor = forms.product_tree(fmpq(1), {atom: -k for atom, k in below.items()})
        above = (forms.term(c, forms.merged([*m, *below.items()])) for m, c in form.terms.items())
        for monomial, c in forms.total(above).terms.items():
            inside = {atom: k for atom, k in monomial if X.name in variables(tree_of(atom))}
            integral = over.total(t.multiply(forms.product_tree(fmpq(1), inside), divisor))
            outside = Form({monomial - frozenset(inside.items()): c})
            coefficients.setdefault(integral, []).append(outside)
        terms = (t.multiply(forms.total(c).tree, g) for g, c in coefficients.items())
        return t.substitute(t.add(*terms), {aside: X})

    def _denominator(self, form: Form, nest: tuple[Over, ...]) -> Powers:
        """A factor that mentions an outer variable is shared only within the same ranges."""
        alone, nested = (self.denominators.setdefault(key, {}) for key in (nest[-1:], nest))
        for atom, k in {power for monomial in form.terms for power in monomial}:
            if isinstance(atom, Form) and k < 0 and X.name in (names := variables(atom.tree)):
                shared = alone if names <= {X.name, "y"} else nested
                shared[atom] = max(shared.get(atom, 0), -floor(k))
        return alone | nested

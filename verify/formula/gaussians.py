"""A formula in y as integrals and sums of Gaussians, and the algebra that this takes.

Nothing here is trusted: the kernel checks whatever a search builds on it.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from flint import fmpq

from verify.errors import NotShown
from verify.kernel.checks.mixture.cells import region_on
from verify.kernel.checks.mixture.convergence import terms_of
from verify.kernel.checks.sign.region import Fact, Region, variables
from verify.kernel.expr import forms
from verify.kernel.expr import tree as t
from verify.kernel.expr.calculus import replaced
from verify.kernel.expr.forms import ZERO, Form, Monomial, tree_of
from verify.kernel.expr.functions import FUNCTIONS
from verify.kernel.expr.real import enclose
from verify.kernel.measure import Mixture, Over

UNIT = fmpq(1)


class NoMixture(NotShown):
    def __init__(self) -> None:
        super().__init__("it is not seen to be an integral or a sum of Gaussians")


class Gaussians(NamedTuple):
    """A mixture, with its integrand multiplied by exp(g) for some more Gaussians g."""

    mixture: Mixture
    exponentiated: tuple[Mixture, ...] = ()


def tidy(form: Form) -> t.Node:
    """A form as a product of its factors, if that is no longer."""
    return min(forms.factored_tree(form), form.tree, key=lambda tree: tree.size)


def parted(monomial: Monomial, c: fmpq, name: str = "y") -> tuple[Form, forms.Powers]:
    """A term as its coefficient, and its factors in one variable."""
    moving = {atom: k for atom, k in monomial if name in variables(tree_of(atom))}
    return Form({monomial - frozenset(moving.items()): c}), moving


def is_exp(atom: t.Node | Form) -> bool:
    return isinstance(atom, t.Call) and atom.name == "exp"


def exponent_of(powers: forms.Powers, region: Region) -> Form:
    """The sum of the exponents of the exponentials."""
    pairs = ((tree_of(atom).children[0], k) for atom, k in powers.items() if is_exp(atom))
    return forms.total(region.form(u) * forms.constant(k) for u, k in pairs)


def polynomial(form: Form, degree: int, name: str = "y") -> list[Form]:
    """The coefficients, from the constant up; or NoMixture."""
    parts = form.in_powers_of(t.Variable(name))
    if parts.keys() - range(degree + 1) or any(name in variables(c.tree) for c in parts.values()):
        raise NoMixture
    return [parts.get(k, ZERO) for k in range(degree + 1)]


def gaussians(f: t.Node, outside: Region) -> tuple[list[Gaussians], Form]:
    """The integrals and the infinite sums in f, and what is left. y stays `outside`."""
    weights: dict[tuple[tuple[Over, ...], Form], Form] = {}
    left = []
    for ranges, integrand in terms_of(f):
        region = region_on(ranges, outside)
        form = region.form(integrand)
        for monomial, c in (forms.cancelled(form) if ranges else form).terms.items():
            weight, moving = parted(monomial, c)
            exponent = exponent_of(moving, region)
            if not ranges and not any(is_exp(atom) for m in exponent.terms for atom, _ in m):
                left.append(Form({monomial: c}))
            elif all(map(is_exp, moving)):
                weights[ranges, exponent] = weights.get((ranges, exponent), ZERO) + weight
            else:
                raise NoMixture
    found = [
        _gaussians(ranges, weight, exponent, region_on(ranges, outside))
        for (ranges, exponent), weight in weights.items()
        if not forms.is_zero(weight)
    ]
    return found, forms.total(left)


def plain_gaussians(f: Form, region: Region) -> list[Mixture]:
    """The terms of a finite sum of Gaussians."""
    weights: dict[Form, Form] = {}
    for monomial, c in f.terms.items():
        weight, moving = parted(monomial, c)
        if not all(map(is_exp, moving)):
            raise NoMixture
        exponent = exponent_of(moving, region)
        weights[exponent] = weights.get(exponent, ZERO) + weight
    return [_gaussians((), w, exponent, region).mixture for exponent, w in weights.items()]


def _gaussians(ranges: tuple[Over, ...], weight: Form, exponent: Form, region: Region) -> Gaussians:
    quadratic, inner = [], dict[Form, Form]()
    for monomial, c in exponent.ordered:
        size, moving = parted(monomial, c)
        if moving and all(map(is_exp, moving)):
            power = exponent_of(moving, region)
            inner[power] = inner.get(power, ZERO) + size
        else:
            quadratic.append(Form({monomial: c}))

    def mixture(over: tuple[Over, ...], size: Form, power: Form) -> Mixture:
        _, b, a = polynomial(power, 2)
        return Mixture(over, forms.factored_tree(size), a.tree, b.tree)

    others = tuple(mixture((), size, power) for power, size in inner.items())
    return Gaussians(mixture(ranges, weight, forms.total(quadratic)), others)


def zeros(f: t.Node, name: str, region: Region) -> Iterator[t.Node]:
    """The constants at which a factor c·xᵏ + d of f is 0, or one that is the logarithm of such."""
    with suppress(NotShown):
        for atom in forms.factored(region.form(f))[1]:
            if variables(tree := tree_of(atom)) != {name}:
                continue
            if isinstance(tree, t.Call) and tree.name == "log":
                yield from zeros(t.subtract(tree.arguments[0], t.ONE), name, region)
            with suppress(NotShown):
                root, k = solved(atom if isinstance(atom, Form) else forms.atom_form(atom), name)
                if k == 1 or not root.terms:
                    yield tidy(root)
                elif k == 2 and enclose(root.tree) > 0:
                    x = region.identities.power(root, t.HALF.value)
                    yield from (tidy(x), tidy(-x))


def solved(form: Form, name: str) -> tuple[Form, forms.Exponent]:
    """The pair (r, k) for which the form is 0 where xᵏ = r."""
    parts = form.in_powers_of(t.Variable(name))
    if len(parts.keys() - {0}) != 1 or any(name in variables(c.tree) for c in parts.values()):
        raise NoMixture
    (k,) = parts.keys() - {0}
    return -parts.get(0, ZERO) * parts[k] ** -1, k


def turning_points(formulas: Iterable[t.Node], name: str) -> list[t.Node]:
    """Where the formulas may have a pole, a kink or a jump in one variable, in increasing order."""
    region, parts = Region(), list[t.Node]()
    for node in (n for f in formulas for n in t.nodes(f) if name in variables(n)):
        match node:
            case t.Power(base) if (t.integer_exponent(node) or 0) <= 0:
                parts.append(base)
            case t.Comparison():
                parts.append(Fact.of(node).formula)
            case t.Call("min" | "max", (first, *others)):
                parts += [t.subtract(first, other) for other in others]
            case t.Call(function, (*_, u)) if (
                function not in FUNCTIONS or FUNCTIONS[function].defined
            ):
                parts.append(u)
    for node in [n for part in parts for n in t.nodes(part) if isinstance(n, t.Call)]:
        if node.name == "abs":  # |u| = c where u = c, and where −u = c
            parts += [
                replaced(p, node, u) for p in parts[:] for u in _sides(node) if node in t.nodes(p)
            ]
    return in_order(x for part in dict.fromkeys(parts) for x in zeros(part, name, region))


def _sides(node: t.Call) -> tuple[t.Node, t.Node]:
    return node.arguments[0], t.negate(node.arguments[0])


def in_order(constants: Iterable[t.Node]) -> list[t.Node]:
    by_value = {enclose(x, bits=256).mid().str(60, radius=False): x for x in constants}
    return sorted(by_value.values(), key=lambda x: enclose(x, bits=256).mid())

"""From a rule back to its marginal, as exp(quadratic + Gaussians) × Π gⁿ.

Each g is a factor of the rule's denominator, and n is the whole number that removes it from there.
"""

from verify.errors import NotShown
from verify.formula.gaussians import UNIT, NoMixture, exponent_of, is_exp, parted, polynomial
from verify.kernel.checks.mixture.identity import linear_forms, written_out
from verify.kernel.checks.sign.region import Region, variables
from verify.kernel.expr import forms
from verify.kernel.expr import tree as t
from verify.kernel.expr.calculus import derivative
from verify.kernel.expr.forms import ZERO, Form, tree_of
from verify.kernel.expr.functions import has_bound

MAX_FACTORS, POWERS = 6, (1, 2, 3, 4, -1)


def marginal_of(rule: t.Node, s: t.Node, region: Region) -> t.Node:
    """It is right up to a constant factor, which may be negative."""
    score = t.divide(t.subtract(rule, t.Y), s)
    return _as_written(score, s, region) or _by_factors(score, region)


def _as_written(score: t.Node, s: t.Node, region: Region) -> t.Node | None:
    """The marginal is often a denominator of the rule, or that times the noise's Gaussian."""
    noise = t.call("exp", t.divide(t.multiply(t.negate(t.HALF), t.Y, t.Y), s))
    below = [n.base for n in t.nodes(score) if t.is_reciprocal(n) and isinstance(n, t.Power)]
    for g in [g for g in below if has_bound(g)][:MAX_FACTORS]:
        for m in g, t.multiply(noise, g):
            gap = t.subtract(t.multiply(score, m), slope(m))
            if forms.is_zero(*linear_forms([written_out(gap, False)], region)):
                return m
    return None


def _by_factors(score: t.Node, region: Region) -> t.Node:
    form = region.form(score)
    sums = {g for m in form.terms for g, k in m if k < 0 and isinstance(g, Form) and g.tree.varies}
    if len(sums) > MAX_FACTORS:  # over one denominator, n fractions have 2ⁿ terms
        raise NoMixture
    curved = [tree_of(g) for g in _denominators(form) if not _is_line(g)]
    written = [written_out(f, False) for f in (score, *curved)]
    rest, *others = linear_forms([*written, *map(slope, written[1:])], region)
    factors = []
    for g, value, rise in zip(curved, others, others[len(curved) :], strict=False):
        own = {atom for atom, k in forms.factored(value)[1].items() if k > 0 and not _is_line(atom)}
        for n in (0, *POWERS):
            if not own & set(_denominators(less := rest - (rise * value**-1).times(n))):
                rest = forms.cancelled(less)
                factors += [t.power(g, t.number(n)) if n != 1 else g] * (n != 0)
                break
        else:
            raise NoMixture
    for atom in _denominators(rest):
        c, d = polynomial(line := region.form(tree_of(atom)), 1)
        residue = forms.cancelled(rest * line).tree
        n = _number(t.substitute(residue, {"y": (-c * d**-1).tree}), d, region)
        rest = forms.cancelled(rest - (d * line**-1).times(n))
        factors.append(t.power(line.tree, t.number(n)))
    return t.multiply(t.call("exp", _integral(rest, region).tree), *factors)


def slope(f: t.Node) -> t.Node:
    """The derivative in y, under each integral and sum."""
    inner = {n: f"_{k}" for k, n in enumerate(t.nodes(f)) if isinstance(n, t.Bound) and n.varies}

    def named(node: t.Node, parts: list[t.Node]) -> t.Node:
        return (
            t.Variable(inner[node])
            if isinstance(node, t.Bound) and node in inner
            else t.rebuild(node, parts)
        )

    outer = t.fold(f, named)
    links = (
        t.multiply(derivative(outer, name), type(n)(slope(n.body), n.variable, n.low, n.high))
        for n, name in inner.items()
        if "y" in variables(n)
    )
    whole = t.add(derivative(outer, "y"), *links)
    return t.substitute(whole, {name: node for node, name in inner.items()})


def _denominators(f: Form) -> list[t.Node | Form]:
    powers = forms.in_order(forms.factored(f)[1])
    return [atom for atom, k in powers if k < 0 and tree_of(atom).varies and not is_exp(atom)]


def _is_line(atom: t.Node | Form) -> bool:
    try:
        return bool(polynomial(atom if isinstance(atom, Form) else forms.atom_form(atom), 1))
    except NoMixture:
        return False


def _number(f: t.Node, divisor: Form, region: Region) -> int:
    n = forms.cancelled(region.form(f) * divisor**-1).rational
    if n is None or n.q != 1:
        raise NotShown("the rule has a pole whose residue is no whole number")
    return int(n)


def _integral(f: Form, region: Region) -> Form:
    """The antiderivative of f, which must be a line plus derivatives of Gaussians."""
    groups: dict[Form, Form] = {}
    for monomial, c in f.terms.items():
        size, moving = parted(monomial, c)
        others = forms.term(UNIT, {atom: k for atom, k in moving.items() if not is_exp(atom)})
        exponent = exponent_of(moving, region)
        groups[exponent] = groups.get(exponent, ZERO) + size * others
    y, parts = forms.atom_form(t.Y), []
    for exponent, factor in groups.items():
        (_, b, a), (c, d) = polynomial(exponent, 2), polynomial(factor, 1)
        if not exponent.terms:
            parts.append(c * y + d * y * y * forms.constant(t.HALF.value))
        elif forms.is_zero(c * a.times(2) - d * b) and (a.terms or not d.terms):
            size = d * a.times(2) ** -1 if a.terms else c * b**-1
            parts.append(forms.cancelled(size) * region.identities.exp(exponent))
        else:
            raise NoMixture
    return forms.total(parts)

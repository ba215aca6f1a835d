"""The kernel's algebra rewrites a formula in a shorter form, for people to read."""

from contextlib import suppress
from itertools import combinations

from flint import fmpq

from verify.errors import NotShown
from verify.formula.gaussians import exponent_of, is_exp, tidy
from verify.kernel.checks.sign.region import Region
from verify.kernel.expr import forms
from verify.kernel.expr import tree as t
from verify.kernel.expr.forms import Form, Powers


def readable(f: t.Node, region: Region) -> t.Node:
    """The same function, wherever f has a value in the region."""

    def with_plain_base(node: t.Node, parts: list[t.Node]) -> t.Node:
        if isinstance(node, t.Power) and not isinstance(node.exponent, t.Number):
            parts[0] = forms.factored_tree(region.form(parts[0]))
        return t.rebuild(node, parts)

    with suppress(NotShown):
        c, powers = forms.factored(form := region.form(t.fold(f, with_plain_base)))
        others = _merged({atom: k for atom, k in powers.items() if not is_exp(atom)})
        odd = (
            a
            for a, k in others.items()
            if isinstance(a, Form) and k % 2 == 1 and -1 in region.possible(a.tree)
        )
        if c < 0 and (turned := next(odd, None)):
            c = -c
            others = forms.merged((-turned if a is turned else a, k) for a, k in others.items())
        product = _product(c, others, exponent_of(powers, region))
        shortest = form.tree if form.tree.size + 2 < product.size else product
        return t.fold(shortest, _with_abs)
    return f


def _merged(powers: Powers) -> Powers:
    """With factors such as √v − 1 and √v + 1 multiplied together again."""
    sums = [(atom, k) for atom, k in forms.in_order(powers) if isinstance(atom, Form)]
    for (f, j), (g, k) in combinations(sums, 2):
        if j == k and len((both := f * g).terms) < 3 and both not in powers:
            others = {atom: n for atom, n in powers.items() if atom not in (f, g)}
            return _merged(others if both == forms.ONE else others | {both: k})
    return powers


def _product(c: fmpq, powers: Powers, exponent: Form) -> t.Node:
    """c × the powers × exp(exponent), with exp(k·log u) as a power of u."""
    rest, factors = forms.merged((forms.tree_of(atom), k) for atom, k in powers.items()), []
    logarithms = {a: None for m, _ in exponent.ordered for a, k in m if k == 1 and _is_log(a)}
    for logarithm in logarithms:
        parts, (base,) = exponent.in_powers_of(logarithm), forms.tree_of(logarithm).children
        if parts.keys() <= {0, 1} and 1 in parts and (base.varies or _is_short(parts[1])):
            factors.append(t.power(base, tidy(parts[1] + forms.constant(rest.pop(base, 0)))))
            exponent = parts.get(0, forms.ZERO)
    factors += [] if forms.is_zero(exponent) else [t.call("exp", tidy(exponent))]
    kept = {atom: k for atom, k in powers.items() if forms.tree_of(atom) in rest}
    return t.multiply(forms.product_tree(c, kept), *factors)


def _is_short(exponent: Form) -> bool:
    """The exponent of 2^(−n) is short. In a longer one, a constant logarithm is a coefficient."""
    return len(exponent.terms) <= 2 and not any(k < 0 for m in exponent.terms for _, k in m)


def _is_log(atom: t.Node | Form) -> bool:
    return isinstance(atom, t.Call) and atom.name == "log"


def _with_abs(node: t.Node, parts: list[t.Node]) -> t.Node:
    match node := t.rebuild(node, parts):
        case t.Power(t.Power(u, t.Number(2)), t.Number(k)) if k.denominator > 1:
            return t.call("abs", u) if 2 * k == 1 else t.power(t.call("abs", u), t.number(2 * k))
    return node

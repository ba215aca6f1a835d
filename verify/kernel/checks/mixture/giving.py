"""That a derived marginal gives the subject, at all but isolated points."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from verify.errors import NotShown
from verify.kernel.checks.mixture import mass
from verify.kernel.checks.mixture.cells import MAX_HINTS
from verify.kernel.checks.mixture.convergence import Convergence, integrals_in
from verify.kernel.checks.mixture.derivation import Derived
from verify.kernel.checks.mixture.identity import linear_forms, written_out
from verify.kernel.checks.mixture.values import Values
from verify.kernel.checks.prior.branches import optional
from verify.kernel.checks.sign.region import Region
from verify.kernel.expr import forms
from verify.kernel.expr import tree as t
from verify.kernel.expr.calculus import derivative
from verify.kernel.expr.functions import has_bound
from verify.kernel.expr.ranges import NEGATIVE, POSITIVE
from verify.kernel.fields import Fields
from verify.kernel.measure import Over
from verify.kernel.subject import Subject
from verify.kernel.work import spend

LINE = Over(t.Integral, "y", t.MINUS_INFINITY, t.INFINITY)


def require_gives(
    subject: Subject, derived: Derived, witness: Fields, convergence: Convergence
) -> None:
    """The marginal must converge absolutely for every y, with each a bounded below."""
    formula, s = changed(subject.tree, witness), variance_of(subject)
    known = [term for mixture in derived.mixtures for term in mass.moments(mixture, s)]
    for term in integrals_in(formula):
        convergence.require(term, known)
    for cell in convergence.hints.cells([LINE]):
        _require_gives(subject.kind, formula, derived, s, witness, convergence.hints.region(cell))


def variance_of(subject: Subject) -> t.Node:
    return t.power(subject.noise.tree, t.number(2))


def changed(f: t.Node, witness: Fields) -> t.Node:
    """The formula, with shift + scale·x put for the variable x of some of its integrals."""
    changes = {c.formula("integral", "y"): c for c in optional(witness, "changes", MAX_HINTS)}

    def combine(node: t.Node, parts: list[t.Node]) -> t.Node:
        if isinstance(node, t.Integral) and (change := changes.get(node)):
            return linear_change(node, change.formula("shift", "y"), change.formula("scale", "y"))
        return t.rebuild(node, parts)

    return t.fold(f, combine)


def linear_change(node: t.Integral, shift: t.Node, scale: t.Node) -> t.Node:
    """The scale may be 0 at isolated points. It is positive unless it is a constant."""
    region, x = Region(), t.Variable(f"{node.variable}_")
    spend(10 * node.size * (shift.size + scale.size))
    finite = [end for end in (node.low, node.high) if end not in t.INFINITE]
    for part in shift, t.divide(t.ONE, scale), *finite:
        Values(region).require(part)
    signs = region.signs(scale)
    if len(finite) < 2 and signs not in (POSITIVE, NEGATIVE):
        raise NotShown("a change of variable may reverse an infinite range")
    side = t.MINUS_ONE if signs == NEGATIVE else t.ONE

    def image(end: t.Node) -> t.Node:
        if end in t.INFINITE:
            return t.multiply(side, end)
        ratio = region.form(t.divide(t.subtract(end, shift), scale))
        return forms.factored_tree(ratio)

    body = t.substitute(node.body, {node.variable: t.add(shift, t.multiply(scale, x))})
    ends = [image(node.low), image(node.high)][:: int(side.value)]
    return t.multiply(side, scale, t.Integral(body, x.name, *ends))


def _require_gives(
    kind: str, f: t.Node, derived: Derived, s: t.Node, witness: Fields, region: Region
) -> None:
    """A rule may be compared with a closed form of the marginal, which the witness then gives."""
    m, known = derived.marginal, [derived.marginal]
    Values(region).require(m)
    if kind == "rule" and "marginal" in witness.document:
        m = witness.formula("marginal", "y")
        if integrals_in(m):
            raise NotShown("its closed form of the marginal has an integral or a sum")
        Values(region).require(m)
        _require_zero(lambda out: t.subtract(out(m), out(derived.marginal)), region)
        known.insert(0, m)
    Values(region, tuple(known)).require(f)
    if kind != "rule":
        density = f if kind == "density" else t.call("exp", f)
        return _require_zero(lambda out: t.subtract(out(density), out(m)), region)

    def tweedie_gap(out: Callable[[t.Node], t.Node]) -> t.Node:
        slope = out(derived.slope) if m is derived.marginal else slope_of(m, out)
        Values(region, tuple(known)).require(slope)
        return t.subtract(t.multiply(t.subtract(out(f), t.Y), out(m)), t.multiply(s, slope))

    return _require_zero(tweedie_gap, region)


def slope_of(m: t.Node, out: Callable[[t.Node], t.Node]) -> t.Node:
    """An integral from the table is differentiated by the table too."""
    return out(derivative(m if has_bound(out(m)) else out(m), "y"))


def _require_zero(gap: Callable[[Callable[[t.Node], t.Node]], t.Node], region: Region) -> None:
    """The gap is built for each way of writing special functions out."""
    for wholly in False, True:
        with suppress(NotShown):
            if forms.is_zero(*linear_forms([gap(partial(written_out, wholly=wholly))], region)):
                return
    raise NotShown("the prior is not shown to give the formula")

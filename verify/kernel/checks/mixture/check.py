"""The witness derives a marginal from Gaussians. Its prior must be one, and give the subject.

A Laplace transform determines its measure, so no other prior gives the subject.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from verify.errors import NotShown
from verify.kernel.checks.mixture import mass
from verify.kernel.checks.mixture.cells import MAX_HINTS, NAMES
from verify.kernel.checks.mixture.convergence import Convergence, integrals_in
from verify.kernel.checks.mixture.derivation import Derived, added, closed, derive
from verify.kernel.checks.mixture.identity import linear_forms, written_out
from verify.kernel.checks.mixture.values import Values
from verify.kernel.checks.prior import check as closed_form
from verify.kernel.checks.prior.branches import optional
from verify.kernel.checks.sign.region import Region
from verify.kernel.expr import forms
from verify.kernel.expr import tree as t
from verify.kernel.expr.calculus import derivative
from verify.kernel.expr.ranges import NEGATIVE, POSITIVE
from verify.kernel.fields import Fields
from verify.kernel.measure import Component, Mixture, Over
from verify.kernel.subject import Subject
from verify.kernel.work import spend

LINE = Over(t.Integral, "y", t.MINUS_INFINITY, t.INFINITY)


class TheMixture(NamedTuple):
    verdict: str
    mixtures: list[Mixture]
    prior: list[Component]  # the rest, which is in closed form
    multiple: t.Node  # of the rest


def check(subject: Subject, witness: Fields) -> TheMixture:
    verdict = witness.choice("verdict", "bayes", "generalized-bayes")
    derived, convergence = derive(witness.part("derivation")), Convergence.read(witness)
    s = t.power(subject.noise.tree, t.number(2))
    found, proper = TheMixture(verdict, derived.mixtures, [], t.ONE), True
    if "rest" in witness.document:
        fields = witness.part("rest")
        marginal, text = fields.formula("marginal", "y"), fields.document["marginal"]
        rest = closed_form.check(replace(subject, kind="density", formula=text), fields)
        found = found._replace(prior=rest.prior, multiple=fields.formula("multiple"))
        derived, proper = added([derived, closed(marginal, [])]), rest.verdict == "bayes"

    for mixture in found.mixtures:
        if len(mixture.ranges) > len(NAMES):
            raise NotShown(f"a term has more than {len(NAMES)} integrals and sums")
        mass.require_prior(mixture, s, convergence.hints)
        finite = mass.require_finite_mass if verdict == "bayes" else mass.require_finite_marginal
        finite(mixture, convergence)
    point = _point(witness, "positive at")
    if not any(mass.has_weight(m, point, convergence.hints) for m in found.mixtures):
        raise NotShown("the prior may be 0")
    if verdict == "bayes" and not proper:
        raise NotShown("the prior's mass is infinite")
    if verdict != "bayes" and proper:
        point = _point(witness, "infinite at")
        if not any(mass.has_infinite_mass(m, point, convergence) for m in found.mixtures):
            raise NotShown("the prior's mass is not shown to be infinite")

    formula = changed(subject.tree, witness)
    known = [term for mixture in found.mixtures for term in mass.moments(mixture, s)]
    for term in integrals_in(formula):
        convergence.require(term, known)
    for cell in convergence.hints.cells([LINE]):
        _require_gives(subject.kind, formula, derived, s, witness, convergence.hints.region(cell))
    return found


def _point(witness: Fields, name: str) -> mass.Point:
    fields = witness.part(name)
    return {x: fields.formula(x) for x in NAMES if x in fields.document}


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
        return forms.product_tree(*forms.factored(ratio))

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
        Values(region).require(m)
        _require_zero(lambda out: t.subtract(out(m), out(derived.marginal)), region)
        known.insert(0, m)
    Values(region, tuple(known)).require(f)
    if kind != "rule":
        density = f if kind == "density" else t.call("exp", f)
        return _require_zero(lambda out: t.subtract(out(density), out(m)), region)

    def tweedie_gap(out: Callable[[t.Node], t.Node]) -> t.Node:
        slope = out(derived.slope) if m is derived.marginal else _slope(m, out)
        Values(region, tuple(known)).require(slope)
        return t.subtract(t.multiply(t.subtract(out(f), t.Y), out(m)), t.multiply(s, slope))

    return _require_zero(tweedie_gap, region)


def _slope(m: t.Node, out: Callable[[t.Node], t.Node]) -> t.Node:
    """An integral from the table is differentiated by the table too."""
    has_integrals = any(isinstance(node, t.Bound) for node in t.nodes(out(m)))
    return out(derivative(m if has_integrals else out(m), "y"))


def _require_zero(gap: Callable[[Callable[[t.Node], t.Node]], t.Node], region: Region) -> None:
    """The gap is built for each way of writing special functions out."""
    for wholly in False, True:
        try:
            (form,) = linear_forms([gap(lambda f, w=wholly: written_out(f, w))], region)  # type: ignore[misc]
        except NotShown:
            continue
        if forms.is_zero(form):
            return
    raise NotShown("the prior is not shown to give the formula")

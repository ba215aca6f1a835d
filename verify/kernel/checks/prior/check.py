"""The witness states a prior. It must be non-negative, and give the subject on every branch.

A Laplace transform determines its measure, so no other prior gives the subject.
"""

from dataclasses import replace
from functools import partial, reduce
from operator import mul
from typing import NamedTuple

from verify.errors import NotShown
from verify.kernel.checks.prior.branches import optional, read_stretches, unbranched
from verify.kernel.checks.prior.marginal import cells_of, is_finite, marginal_of, mass_of
from verify.kernel.checks.prior.product import Factors, multiplied_out
from verify.kernel.checks.sign.interval import ORDINARY
from verify.kernel.checks.sign.proof import require_nonnegative
from verify.kernel.expr import tree as t
from verify.kernel.expr.exact.comparison import is_zero, sign
from verify.kernel.expr.exact.division import cancel, cancel_each, reciprocal
from verify.kernel.expr.exact.functions import derivative, exp, substitute
from verify.kernel.expr.exact.germ import Near, germ, tweedie_gap
from verify.kernel.expr.exact.ring import Sum, Y, total
from verify.kernel.expr.exact.values import is_nonzero
from verify.kernel.fields import Fields
from verify.kernel.measure import Component, Density, Named, read_prior
from verify.kernel.subject import Subject

MAX_FACTORS, MAX_POWER = 100, 10_000


class ThePrior(NamedTuple):
    verdict: str
    prior: list[Component]
    mass: t.Node | None  # the total, if it is finite and has a closed form
    marginal: Sum | None
    exact: bool  # if it was stated by factors, then its numbers here are rounded


def check(subject: Subject, witness: Fields) -> ThePrior:
    verdict = witness.choice("verdict", "bayes", "generalized-bayes")
    stretches, s = read_stretches(witness), noise_variance(subject)
    factors = _factors(witness) if subject.kind == "rule" else []
    if factors and "prior" not in witness.document:
        prior, marginal, scaled = multiplied_out(factors, s), None, None
    else:
        prior = read_prior(witness)
        marginal = _positive_marginal(prior, s)
        if sign(multiple := germ(witness.formula("multiple"))) <= 0:
            raise NotShown("the multiple of the prior's marginal is not positive")
        scaled = marginal * multiple
        if factors and not is_zero(reduce(mul, (g**n for g, n in factors)) - scaled):
            raise NotShown("its factors are not shown to be those of the prior's marginal")

    form = exact_form(subject, near := Near(ORDINARY))
    if not is_zero(_gap(subject.kind, form, scaled, factors, s)):
        raise NotShown("the prior is not shown to give the formula")
    positive = scaled if subject.kind == "rule" else form
    for stretch in stretches if near.asked else ():
        others = replace(stretch, marginal=positive).forms(partial(exact_form, subject))
        if not all(is_zero(other - form) for other in others):
            raise NotShown("the prior is not shown to give the formula on every branch")

    if all(map(is_finite, cells := cells_of(prior))) != (verdict == "bayes"):
        raise NotShown(f"the prior's mass is {'infinite' if verdict == 'bayes' else 'finite'}")
    mass = witness.formula("mass") if "mass" in witness.document else None
    weights = (germ(part.weight) for part in prior if isinstance(part, Named))
    if mass and not (verdict == "bayes" and is_zero(mass_of(weights, cells, s) - germ(mass))):
        raise NotShown("the prior's mass is not shown to be the one stated")
    return ThePrior(verdict, prior, mass, marginal, marginal is not None)


def noise_variance(subject: Subject) -> Sum:
    return germ(subject.noise.tree) ** 2


def exact_form(subject: Subject, near: Near) -> Sum:
    """The rule, or else the density, on one branch."""
    form = germ(subject.tree, near)
    if subject.kind == "rule":
        return form
    return cancel(form if subject.kind == "density" else exp(form, near.sign))


def _positive_marginal(prior: list[Component], s: Sum) -> Sum:
    """The marginal of the components, once they are shown to be non-negative and not all 0."""
    for part in prior:
        if isinstance(part, Density):
            require_nonnegative(part.formula, part.span, part.proof)
        elif min(sign(germ(part.weight)), sign(germ(part.at(part.family.positive)))) <= 0:
            raise NotShown("a weight or a width in the prior is not positive")
    marginal = marginal_of(prior, s)
    has_named = any(isinstance(part, Named) for part in prior)
    if not (has_named or is_nonzero(substitute(marginal, ORDINARY))):
        raise NotShown("the prior may be 0")
    return marginal


def _factors(witness: Fields) -> Factors:
    return [
        (unbranched(part.formula("formula", "y")), part.integer("power", 1, MAX_POWER))
        for part in optional(witness, "factors", MAX_FACTORS)
    ]


def _gap(kind: str, form: Sum, marginal: Sum | None, factors: Factors, s: Sum) -> Sum:
    """It is 0 just when the form is the marginal, or its rule.

    The rule of a product is taken factor by factor: over one denominator it would have 2ⁿ terms.
    """
    if factors or marginal is None:
        score = total(derivative(g) * reciprocal(g) * n for g, n in factors)
        return cancel_each(cancel_each(form - Y) - score * s)
    return tweedie_gap(form, marginal, s) if kind == "rule" else form - marginal

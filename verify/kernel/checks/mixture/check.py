"""The witness derives a marginal from Gaussians. Its prior must be one, and give the subject.

A Laplace transform determines its measure, so no other prior gives the subject.
"""

from dataclasses import replace
from typing import NamedTuple

from verify.errors import NotShown
from verify.kernel.checks.mixture import mass
from verify.kernel.checks.mixture.convergence import Convergence
from verify.kernel.checks.mixture.derivation import added, closed, derive
from verify.kernel.checks.mixture.giving import require_gives, variance_of
from verify.kernel.checks.prior import check as closed_form
from verify.kernel.expr import tree as t
from verify.kernel.fields import Fields
from verify.kernel.measure import Component, Mixture
from verify.kernel.subject import Subject


class TheMixture(NamedTuple):
    verdict: str
    mixtures: list[Mixture]
    prior: list[Component]  # the rest, which is in closed form
    multiple: t.Node  # of the rest


def check(subject: Subject, witness: Fields) -> TheMixture:
    verdict = witness.choice("verdict", "bayes", "generalized-bayes")
    derived, convergence = derive(witness.part("derivation")), Convergence.read(witness)
    s = variance_of(subject)
    found, proper = TheMixture(verdict, derived.mixtures, [], t.ONE), True
    if "rest" in witness.document:
        fields = witness.part("rest")
        marginal, text = fields.formula("marginal", "y"), fields.document["marginal"]
        rest = closed_form.check(replace(subject, kind="density", formula=text), fields)
        found = found._replace(prior=rest.prior, multiple=fields.formula("multiple"))
        derived, proper = added([derived, closed(marginal, [])]), rest.verdict == "bayes"

    for mixture in found.mixtures:
        mass.require_prior(mixture, s, convergence.hints)
        finite = mass.require_finite_mass if verdict == "bayes" else mass.require_finite_marginal
        finite(mixture, convergence)
    point = mass.read_point(witness, "positive at")
    if not any(mass.has_weight(m, point, convergence.hints) for m in found.mixtures):
        raise NotShown("the prior may be 0")
    if verdict == "bayes" and not proper:
        raise NotShown("the prior's mass is infinite")
    if verdict != "bayes" and proper:
        point = mass.read_point(witness, "infinite at")
        if not any(mass.has_infinite_mass(m, point, convergence) for m in found.mixtures):
            raise NotShown("the prior's mass is not shown to be infinite")

    require_gives(subject, derived, witness, convergence)
    return found

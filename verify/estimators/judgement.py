"""Asking `verify.decide` about a fit. It is imported on first use, as fitting needs no search."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import TYPE_CHECKING

from verify.errors import BadInput
from verify.estimators.methods.convex_mle import StepRule
from verify.estimators.methods.robbins import RobbinsRule
from verify.estimators.rules.conjugate import NormalPrior
from verify.estimators.rules.mixture import AtomicPrior, KernelRule, NormalMixture
from verify.estimators.rules.rule import NormalRule, Rule, exactly
from verify.estimators.rules.spline import SplineRule
from verify.estimators.sample import Sample
from verify.kernel.balls import precision
from verify.kernel.counts.subject import CountSubject
from verify.kernel.expr import tree as t
from verify.kernel.noise import Poisson
from verify.kernel.subject import Subject

if TYPE_CHECKING:
    from verify.decide.accept import Witness
    from verify.decide.answer import Answer
    from verify.decide.nearest import Distance

MANY_KNOTS = 150


@precision(53, 10)  # time spent waiting for another thread is not taken from the budget
def verdict(rule: NormalRule, budget: float) -> "Answer":
    """Is the fit Bayes, with its coefficients taken as exact?"""
    from verify.decide.answer import Answer
    from verify.decide.bayes import decide, first_accepted
    from verify.decide.deadline import Deadline

    try:
        subject = rule.subject()
    except BadInput as error:
        return Answer("undecided", f"The fit is too long to be judged as a formula: {error}")
    known = first_accepted(subject, _from_its_form(rule, subject))
    return known or decide(subject, Deadline.after(budget), budget)


@precision(128, 10)
def verdict_on_counts(rule: Rule) -> "Answer":
    """Robbins's rule is judged at the counts that were seen, since it has no value at others."""
    from verify.decide.counts.answer import CountAnswer, first_accepted
    from verify.decide.counts.parts import listed
    from verify.decide.counts.rows import plain_witnesses
    from verify.formula.text import to_text
    from verify.kernel.counts.priors import Atom

    noise, answer = Poisson(), None
    with suppress(BadInput):  # a count is past the limit
        if isinstance(rule, RobbinsRule):
            answer = first_accepted(table := rule.table(), plain_witnesses(table))
        elif isinstance(rule, AtomicPrior):
            prior = list(map(Atom, map(exactly, rule.weights), map(exactly, rule.atoms)))
            terms = (t.multiply(weight, noise.likelihood(t.Y, at)) for weight, at in prior)
            subject = CountSubject("density", to_text(t.add(*terms)), noise)
            witness = {"test": "count-prior", "prior": listed([*prior]), "from": 1}
            answer = first_accepted(subject, [witness])
    return answer or CountAnswer("undecided", "The fit is past the limits on a certificate.")


def _from_its_form(rule: NormalRule, subject: Subject) -> Iterator["Witness"]:
    """A fit of hundreds of terms could outlast a search, and needs none."""
    from verify.decide.accept import at_precisions
    from verify.decide.moments import proposals_at

    if isinstance(rule, NormalMixture):
        pairs = zip(map(exactly, rule.atoms), map(exactly, rule.weights), strict=True)
        prior = [{"family": "atom", "at": at, "weight": weight} for at, weight in pairs]
        multiple = f"sqrt(2*pi)*({subject.noise.sigma})"
        yield {"test": "prior", "verdict": "bayes", "prior": prior, "multiple": multiple}
    elif isinstance(rule, NormalPrior):
        columns = rule.weights, rule.components.mean, rule.components.variance
        prior = [
            {"family": "normal", "weight": exactly(w), "mean": exactly(m), "variance": exactly(v)}
            for w, m, v in zip(*columns, strict=True)
        ]
        yield {"test": "prior", "verdict": "bayes", "prior": prior, "multiple": "sqrt(2*pi)"}
    elif isinstance(rule, SplineRule | StepRule) and len(rule.knots) > MANY_KNOTS:
        middles = (rule.knots[:-1] + rule.knots[1:]) / 2
        for a, b in pairwise(exactly(y).value for y in middles[:: len(middles) // 4]):
            yield from at_precisions({"test": "pieces", "from": a, "via": [], "to": b}, [256])
    elif isinstance(rule, KernelRule) and rule.kernels.sigma < rule.sigma:
        # Far to the right only the last kernel counts, and there c″ tends to 1/σ² − 1/h².
        place = exactly(rule.kernels.atoms[-1] + 100 * rule.kernels.sigma)
        yield from proposals_at(subject, place.value, 1, 256)


def distance(rule: NormalRule, sample: Sample, budget: float) -> "Distance | None":
    """Bounds on the least, over priors, of max |δ − δ_F| on the data's range."""
    from verify.decide import nearest

    if sample.dwarfs_its_noise:  # the search would spend its whole budget, and bound nothing
        return None
    question = {rule.kind.replace("-", "_"): rule.formula(), "sigma": exactly(rule.sigma)}
    interval = exactly(sample.low).value, exactly(sample.high).value
    try:
        return nearest.distance(**question, interval=interval, budget=budget)  # type: ignore[call-overload]
    except BadInput:  # the formula is too long, or the range is a point or is too wide
        return None

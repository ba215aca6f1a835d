"""Asking `verify.decide` about a fit. It is imported on first use, as fitting needs no search."""

from fractions import Fraction
from typing import TYPE_CHECKING

from verify.errors import BadInput
from verify.estimators.rules.mixture import KernelRule, NormalMixture
from verify.estimators.rules.rule import NormalRule, exact
from verify.estimators.sample import Sample

if TYPE_CHECKING:
    from verify.decide.answer import Answer
    from verify.decide.nearest import Distance


def verdict(rule: NormalRule, budget: float) -> "Answer":
    """Is the fit Bayes, with its coefficients taken as exact?"""
    from verify.decide import is_bayes
    from verify.decide.answer import Answer, Prior

    try:
        answer = is_bayes(**_question(rule), budget=budget)
    except BadInput as error:
        answer = Answer("undecided", f"The fit is too long to be judged as a formula: {error}")
    if answer.verdict != "undecided":
        return answer
    # A mixture with thousands of terms can outlast the general search, but its form is known.
    if isinstance(rule, NormalMixture):
        reason = "The rule is computed from this prior by Bayes' rule."
        return Answer("bayes", reason, Prior.of_atoms(rule.atoms, rule.weights))
    if isinstance(rule, KernelRule) and answer.subject is not None:
        return _beyond_the_last_kernel(rule) or answer
    return answer


def _beyond_the_last_kernel(rule: KernelRule) -> "Answer | None":
    """Far to the right only the last kernel counts, and there c″ tends to 1/σ² − 1/h²."""
    from verify.decide.answer import Answer
    from verify.decide.deadline import Deadline
    from verify.decide.moments import certify_at

    subject = rule.subject()
    place = Fraction(exact(rule.kernels.atoms[-1] + 100 * rule.kernels.sigma))
    # This is one evaluation and no search, so the limit on a formula's length bounds its time.
    certificate = certify_at(subject, place, 1, 256, Deadline.after(60))
    if certificate is None:
        return None
    return Answer.not_bayes(subject, certificate)


def distance(rule: NormalRule, sample: Sample, budget: float) -> "Distance | None":
    """Bounds on the least, over priors, of max |δ − δ_F| on the data's range."""
    from verify.decide import nearest

    interval = exact(sample.low), exact(sample.high)
    try:
        return nearest.distance(**_question(rule), interval=interval, budget=budget)
    except BadInput:  # the formula is too long, or the range is a point or is too wide
        return None


def _question(rule: NormalRule) -> dict[str, str]:
    subject = rule.subject()
    return {subject.kind.replace("-", "_"): subject.formula, "sigma": subject.noise.sigma}

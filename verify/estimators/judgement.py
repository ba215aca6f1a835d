"""Asking `verify.decide` about a fit. It is imported on first use, as fitting needs none of it."""

from typing import TYPE_CHECKING

from verify.errors import BadInput
from verify.estimators.rules.mixture import NormalMixture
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
    if answer.verdict == "undecided" and isinstance(rule, NormalMixture):
        reason = "The rule is computed from this prior by Bayes' rule."
        return Answer("bayes", reason, Prior.of_atoms(rule.atoms, rule.weights))
    return answer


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
    return {subject.kind.replace("-", "_"): subject.formula, "sigma": subject.sigma}

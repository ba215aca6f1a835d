"""Is it Bayes? The tests, cheapest first, within a time budget."""

from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, TypeAlias

from verify.decide import polynomial_ridge
from verify.decide.answer import Answer
from verify.decide.deadline import Deadline, OutOfTime, seconds
from verify.decide.domain import check_domain
from verify.decide.prior.proposal import Mismatch, confirm_proposal, differs
from verify.decide.prior.search import Found, prior_itself
from verify.decide.refute import TRIED, refute
from verify.errors import BadInput, NotShown
from verify.explain.subjects import NOUNS
from verify.formula.limits import collector_paused
from verify.formula.reading import as_tree, read_subject, the_only
from verify.formula.text import shorten
from verify.kernel.balls import precision
from verify.kernel.expr import tree as t
from verify.kernel.recheck import recheck
from verify.kernel.subject import Subject
from verify.kernel.work import metered

if TYPE_CHECKING:
    from sympy import Expr

Formula: TypeAlias = "str | Expr | Fraction | float"


@precision(53, 10)
def is_bayes(
    *,
    density: "Formula | None" = None,
    log_density: "Formula | None" = None,
    rule: "Formula | None" = None,
    sigma: Formula = 1,
    prior: "Formula | None" = None,
    budget: float = 20.0,
) -> Answer:
    """Does some prior on μ give this marginal density, or this posterior mean, of y ~ N(μ, σ²)?

    Give one formula in y, as text or as a sympy expression. `prior` is a density in mu to be
    confirmed. After `budget` seconds the verdict is `undecided`. Bad input raises BadInput.
    """
    deadline = Deadline.after(seconds(budget))
    kind, formula = the_only(density, log_density, rule)
    subject = read_subject(kind, formula, sigma)
    proposal = None if prior is None else _read_prior(prior)
    check_domain(subject)
    if proposal is None:
        return _decide(subject, deadline, budget)
    try:
        with metered(deadline.share(0.5)):
            answer = _with_prior(subject, confirm_proposal(subject, proposal))
        return replace(
            answer, reason=f"The proposed prior matches. {answer.reason}", proposal="confirmed"
        )
    except (Mismatch, NotShown, OutOfTime) as failure:
        return _without_proposal(_decide(subject, deadline, budget), proposal, failure)


def _read_prior(prior: Formula) -> t.Node:
    try:
        return as_tree(prior, "mu")
    except BadInput as error:
        raise BadInput(f"in the prior: {error}") from None


def _decide(subject: Subject, deadline: Deadline, budget: float) -> Answer:
    if certificate := polynomial_ridge.search(subject, deadline.share(0.5)):
        return Answer.not_bayes(subject, certificate)
    try:
        with metered(deadline.share(0.75)), collector_paused():
            answer = _by_deconvolution(subject)
    except (NotShown, OutOfTime) as error:
        obstacle = str(error) or "time ran out"
    else:
        # A kink, a zero or a negative variance is an easier reason to follow, if there is one.
        plainer = answer.certificate and refute(subject, deadline.share(0.25))
        return Answer.not_bayes(subject, plainer) if plainer else answer
    if certificate := refute(subject, deadline, deep=True):
        return Answer.not_bayes(subject, certificate)
    reason = (
        f"No prior was found in closed form: {obstacle}. "
        f"No witness against one was found among {TRIED}."
    )
    if deadline.expired or obstacle == "time ran out":
        reason += f" The budget of {budget:g} s was spent, and a larger one may decide it."
    return Answer("undecided", reason, subject=subject)


def _by_deconvolution(subject: Subject) -> Answer:
    try:
        found = prior_itself(subject)
        if isinstance(found, Found):
            return _with_prior(subject, found)
        result = recheck(found)
    except BadInput:  # the subject is sound, so the witness is past a limit
        raise NotShown("the deconvolution is too long for a certificate") from None
    if not result.valid:
        raise NotShown("the kernel did not accept what the deconvolution showed")
    return Answer("not-bayes", result.statement, None, found, subject)


def _with_prior(subject: Subject, found: Found) -> Answer:
    gives = {
        "density": "the density, up to a constant factor",
        "log-density": "the log density, up to an added constant",
        "rule": "a marginal whose posterior mean is the rule",
    }
    reason = (
        f"This prior is non-negative, and with normal noise of σ = {shorten(subject.noise.sigma)} it "
        f"gives {gives[subject.kind]}: by exact algebra, confirmed in ball arithmetic."
    )
    if any(map(_may_jump, t.nodes(subject.tree))):
        reason += " The formula's values at isolated points do not count."
    if found.proper:
        return Answer("bayes", f"{reason} No other prior does.", found.prior, subject=subject)
    reason += (
        f" Its total mass is infinite, and no proper prior gives the same {NOUNS[subject.kind]}."
    )
    return Answer("generalized-bayes", reason, found.prior, subject=subject)


def _may_jump(node: t.Node) -> bool:
    return isinstance(node, t.Comparison) or (isinstance(node, t.Call) and node.name == "sign")


def _without_proposal(answer: Answer, proposal: t.Node, failure: Exception) -> Answer:
    if isinstance(failure, Mismatch):
        cause = str(failure)
    elif answer.verdict == "not-bayes":
        cause = "no prior does"
    elif answer.prior is not None and differs(proposal, answer.prior):
        cause = "only one prior does, and it is another"
    else:
        note = (
            f"The proposed prior was not confirmed: {failure}. The verdict is reached without it."
        )
        return replace(answer, reason=f"{note} {answer.reason}", proposal="unconfirmed")
    note = f"The proposed prior does not match: {cause}. The verdict is reached without it."
    return replace(answer, reason=f"{note} {answer.reason}", proposal="mismatch")

"""Is it Bayes? The searches, cheapest first, within a time budget."""

from collections.abc import Iterable
from copy import deepcopy
from fractions import Fraction
from typing import TYPE_CHECKING, TypeAlias

from verify.decide import polynomial_ridge
from verify.decide.accept import Witness, accept
from verify.decide.answer import Answer
from verify.decide.deadline import Deadline, OutOfTime, seconds
from verify.decide.domain import check_domain, is_beyond_enclosure
from verify.decide.prior import proposal, search
from verify.decide.refute import TRIED, refutations
from verify.decide.rounding import Floats
from verify.errors import BadInput, NotShown
from verify.explain.subjects import described
from verify.formula.limits import collector_paused
from verify.formula.reading import chosen_noise, is_function, read_subject, the_only
from verify.kernel.balls import precision
from verify.kernel.noise import Normal
from verify.kernel.subject import Subject
from verify.kernel.work import metered

if TYPE_CHECKING:
    from sympy import Expr

    from verify.decide.nearest.frame import Number
    from verify.decide.nearest.sampling import Function

Formula: TypeAlias = "str | Expr | Fraction | float"

OBSTACLES = (NotShown, OutOfTime, RecursionError, BadInput)  # the last: a number is too long


@precision(53, 10)
def is_bayes(
    *,
    density: "Formula | Function | None" = None,
    log_density: "Formula | Function | None" = None,
    rule: "Formula | Function | None" = None,
    sigma: "Formula | None" = None,
    noise: str = "normal",
    trials: int | None = None,
    prior: "Formula | None" = None,
    interval: "tuple[Number, Number] | None" = None,
    budget: float = 20.0,
) -> Answer:
    """Does some prior on μ give this marginal density, or this posterior mean, of y ~ N(μ, σ²)?

    Give one formula in y, as text or as a sympy expression. `prior` is a formula in mu to be
    confirmed. After `budget` seconds the verdict is `undecided`. Bad input raises BadInput.
    A Python function needs an `interval`, on which it is judged as a table.
    σ is 1 by default. For counts, `noise` is "poisson", or "binomial" with a number of `trials`.
    """
    kind, given = the_only(density, log_density, rule)
    if not isinstance(model := chosen_noise(noise, sigma, trials), Normal):
        from verify.decide.counts.verdict import count_verdict

        return count_verdict(kind, given, model, prior, interval, seconds(budget))
    sigma = 1 if sigma is None else sigma
    if is_function(given):
        from verify.decide.nearest.of_function import function_verdict, table_of

        return function_verdict(table_of(kind, given, interval, sigma), budget, prior)
    if interval is not None:
        raise BadInput("an interval is for a Python function: a formula is judged everywhere")
    deadline = Deadline.after(seconds(budget))
    floats = Floats()
    subject = read_subject(kind, given, sigma, floats.simplest)
    with_prior = deepcopy(floats)
    proposed = None if prior is None else proposal.read_prior(prior, with_prior.simplest)
    check_domain(subject)

    def decided() -> Answer:
        return floats.upheld(decide(subject, deadline, budget), deadline)

    if proposed is None:
        return decided()
    try:
        with metered(deadline.share(0.5)), collector_paused():
            return Answer.of(subject, *proposal.confirmed(subject, proposed)).proposed("confirmed")
    except proposal.Mismatch as mismatch:
        answer, cause = decided(), str(mismatch)
    except OBSTACLES as failure:
        from verify.decide.prior.mixture.proposal import is_same

        if (answer := decided()).prior is not None and is_same(proposed, answer.prior, deadline):
            return answer.proposed("confirmed")
        if answer.prior is None or not proposal.differs(proposed, answer.prior):
            other = answer.certificate and answer.certificate.test == "mixture"
            cause = "algebra did not show it to be the one found" if other else _cause(failure)
            return answer.proposed("unconfirmed", cause)
        cause = "only one prior does, and it is another"
    if with_prior.excuse(subject, proposed, deadline.share(0.25)):
        return answer.proposed("unconfirmed", f"{cause}, but perhaps only by a float's rounding")
    return answer.proposed("mismatch", cause)


@precision(53, 10)
def first_accepted(subject: Subject, witnesses: Iterable[Witness]) -> Answer | None:
    """Whatever the searches propose, only what the kernel accepts becomes a verdict."""
    for witness in witnesses:
        if (accepted := accept(subject, witness)) and accepted.checked.verdict:
            return Answer.of(subject, *accepted)
    return None


@precision(53, 10)
def decide(subject: Subject, deadline: Deadline, budget: float) -> Answer:
    if answer := first_accepted(subject, polynomial_ridge.search(subject, deadline.share(0.5))):
        return answer
    obstacle = "the kernel did not accept what the deconvolution showed"
    try:
        with metered(deadline.share(0.75)), collector_paused():
            answer = first_accepted(subject, search.search(subject))
    except OBSTACLES as error:
        obstacle = _cause(error)
    if answer and answer.verdict == "not-bayes":
        # A kink, a zero or a negative variance is an easier reason to follow, if there is one.
        return first_accepted(subject, refutations(subject, deadline.share(0.25))) or answer
    if answer is None:
        from verify.decide.prior import mixture

        try:
            with metered(deadline.share(0.6)):
                answer = first_accepted(subject, mixture.search(subject))
        except mixture.NoMixture:
            pass
        except OBSTACLES as error:
            obstacle = _cause(error)
    if answer := answer or first_accepted(subject, refutations(subject, deadline, deep=True)):
        return answer
    reason = (
        f"No prior that gives {described(subject)} was found: {obstacle}. "
        f"No witness against one was found among {TRIED}."
    )
    if is_beyond_enclosure(subject.tree):
        reason += " An integral or a sum in it could not be enclosed. It must converge absolutely."
    if deadline.expired or obstacle == _cause(OutOfTime()):
        reason += f" The budget of {budget:g} s was spent, and a larger one may decide it."
    return Answer("undecided", reason, subject=subject)


def _cause(failure: Exception) -> str:
    plain = {OutOfTime: "time ran out", RecursionError: "it is nested too deeply"}
    return plain.get(type(failure), str(failure))

"""Is a formula for counts Bayes? The searches, cheapest first, within a time budget."""

from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from typing import Any

from verify.decide.accept import Witness
from verify.decide.answer import Answer
from verify.decide.counts import binomial, poisson, proposal
from verify.decide.counts.answer import CountAnswer, first_accepted
from verify.decide.counts.squares import WINDOW, far_counts, nearby, squares
from verify.decide.deadline import Deadline, OutOfTime
from verify.decide.prior.proposal import Mismatch, read_prior
from verify.decide.rounding import Floats
from verify.errors import BadInput, NotShown
from verify.explain.subjects import NOUNS, described
from verify.formula.reading import as_tree, is_function, strict_text
from verify.kernel.balls import precision
from verify.kernel.counts.moments import value_at
from verify.kernel.counts.subject import CountSubject
from verify.kernel.expr import tree as t
from verify.kernel.expr.ends import diverges
from verify.kernel.expr.functions import has_bound
from verify.kernel.noise import CountNoise
from verify.kernel.work import metered

FIRST = 24  # counts, at which a formula for Poisson noise must be seen to have a value
DEEPER = ((60, 1024), (140, 2048), (300, 4096))  # how many moments, and to how many bits


@precision(128, 10)
def count_verdict(
    kind: str, given: object, noise: CountNoise, prior: object, interval: Any, budget: float
) -> Answer:
    """What `is_bayes` does for counts."""
    if is_function(given):
        from verify.decide.counts.table import function_verdict

        return function_verdict(kind, given, noise, interval, budget, prior)
    if interval is not None:
        raise BadInput("an interval is for a Python function: a formula is judged at every count")
    deadline, floats = Deadline.after(budget), Floats()
    subject = CountSubject(kind, strict_text(as_tree(given, "y", floats.simplest)), noise)
    with_prior = deepcopy(floats)
    proposed = None if prior is None else read_prior(prior, with_prior.simplest)
    with suppress(OutOfTime), metered(deadline):
        _require_values(subject)
    if proposed is None:
        return floats.upheld(decide(subject, deadline), deadline)
    outcome, cause = "unconfirmed", "algebra did not show that it gives the formula"
    try:
        with metered(deadline.share(0.5)):
            if found := first_accepted(subject, proposal.witnesses(subject, proposed)):
                return found.proposed("confirmed")
    except Mismatch as mismatch:
        outcome, cause = "mismatch", str(mismatch)
    except (NotShown, OutOfTime, BadInput) as failure:
        cause = str(failure) or "time ran out"
    answer = floats.upheld(decide(subject, deadline), deadline)
    if outcome == "mismatch" and not with_prior.radii:
        return answer.proposed("mismatch", cause)
    excuse = ", but perhaps only by a float's rounding" * (outcome == "mismatch")
    return answer.proposed("unconfirmed", cause + excuse)


@precision(128, 10)
def decide(subject: CountSubject, deadline: Deadline) -> Answer:
    obstacles: list[str] = []
    witnesses = binomial.search(subject) if subject.noise.trials else _poisson(subject, obstacles)
    with suppress(OutOfTime), metered(deadline):
        if answer := first_accepted(subject, witnesses):
            return answer
    if subject.noise.trials:
        reason = (
            f"For {described(subject)}, a minor of a Hankel matrix was not shown to be positive, "
            "negative or 0, within the limits on digits and on the work of a check."
        )
    else:
        closed = f": {obstacles[0]}" if obstacles else ""
        reason = (
            f"No prior that gives {described(subject)} was found in closed form{closed}. "
            "No Hankel matrix of its moments that was tried gives a witness against one."
        )
    if deadline.expired:
        reason += " The budget was spent, and a larger one may decide it."
    return CountAnswer("undecided", reason, subject=subject)


def _poisson(subject: CountSubject, obstacles: list[str]) -> Iterator[Witness]:
    first = _first(subject)
    yield from nearby(subject, 0, first, 128)
    yield from squares(subject, 0, first, 128)
    try:
        yield from poisson.search(subject)
    except (NotShown, BadInput) as obstacle:
        obstacles.append(str(obstacle))
    yield from squares(subject, 0, FIRST, 256)
    for start in far_counts(subject):
        yield from nearby(subject, start, start + WINDOW, 256)
        yield from squares(subject, start, WINDOW, 512)
    for length, bits in DEEPER:
        yield from squares(subject, 0, length, bits)


def _first(subject: CountSubject) -> int:
    """An integral is slow to enclose, so fewer of its values come before the search for a prior."""
    return 3 if has_bound(subject.tree) else FIRST


def _require_values(subject: CountSubject) -> None:
    """An integral that is not enclosed may yet have a value, unless it is shown to diverge."""
    noun, zeros, slow = NOUNS[subject.kind], 0, has_bound(subject.tree)
    for y in (counts := range((subject.noise.trials or _first(subject)) + 1)):
        at = t.substitute(subject.function, {"y": t.number(y)}) if slow else t.ZERO
        if any(isinstance(node, t.Bound) and diverges(node, {}) for node in t.nodes(at)):
            raise BadInput(f"an integral or a sum in the {noun} diverges at y = {y}")
        for bits in (128,) if slow else (128, 1024, 16384):
            with precision(bits), suppress(NotShown):
                zeros += value_at(subject.function, y).is_zero()
                break
        else:
            if not slow:
                raise BadInput(
                    f"the {noun} has no value at y = {y}, and for counts every y matters"
                )
    if subject.noise.trials and subject.kind != "rule" and zeros == len(counts):
        raise BadInput("the density is 0 at every count")

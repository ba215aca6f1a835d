"""Is a formula for counts Bayes? The searches, cheapest first, within a time budget."""

from collections.abc import Iterator
from contextlib import suppress

from verify.decide.accept import Witness
from verify.decide.answer import Answer
from verify.decide.counts import binomial, poisson, proposal
from verify.decide.counts.answer import CountAnswer, first_accepted
from verify.decide.counts.squares import WINDOW, far_counts, nearby, squares
from verify.decide.deadline import Deadline, OutOfTime
from verify.decide.prior.proposal import Mismatch
from verify.decide.rounding import Floats
from verify.errors import BadInput, NotShown
from verify.explain.subjects import NOUNS, described
from verify.kernel.balls import precision
from verify.kernel.counts.moments import value_at
from verify.kernel.counts.subject import CountSubject
from verify.kernel.expr import tree as t
from verify.kernel.work import metered

FIRST = 24  # counts, at which a formula for Poisson noise must be seen to have a value
DEEPER = ((60, 1024), (140, 2048), (300, 4096))  # how many moments, and to how many bits


@precision(128, 10)
def count_verdict(
    subject: CountSubject, proposed: t.Node | None, floats: Floats, budget: float
) -> Answer:
    deadline = Deadline.after(budget)
    with suppress(OutOfTime), metered(deadline):
        _require_values(subject)
    if proposed is None:
        return floats.upheld(decide(subject, deadline), deadline)
    outcome, cause = "unconfirmed", "algebra did not show that it gives the formula"
    try:
        with metered(deadline.share(0.5)):
            if answer := first_accepted(subject, proposal.witnesses(subject, proposed)):
                return answer.proposed("confirmed")
    except Mismatch as mismatch:
        outcome, cause = "mismatch", str(mismatch)
    except (NotShown, OutOfTime, BadInput) as failure:
        cause = str(failure) or "time ran out"
    answer = floats.upheld(decide(subject, deadline), deadline)
    if outcome == "mismatch" and not floats.radii:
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
    yield from nearby(subject, 0, FIRST, 128)
    yield from squares(subject, 0, FIRST, 256)
    try:
        yield from poisson.search(subject)
    except (NotShown, BadInput) as obstacle:
        obstacles.append(str(obstacle))
    for start in far_counts(subject):
        yield from nearby(subject, start, start + WINDOW, 256)
        yield from squares(subject, start, WINDOW, 512)
    for length, bits in DEEPER:
        yield from squares(subject, 0, length, bits)


def _require_values(subject: CountSubject) -> None:
    noun, zeros = NOUNS[subject.kind], 0
    for y in (counts := range((subject.noise.trials or FIRST) + 1)):
        for bits in 128, 1024, 16384:
            with precision(bits), suppress(NotShown):
                zeros += value_at(subject.function, y).is_zero()
                break
        else:
            raise BadInput(f"the {noun} has no value at y = {y}, and for counts every y matters")
    if subject.noise.trials and subject.kind != "rule" and zeros == len(counts):
        raise BadInput("the density is 0 at every count")

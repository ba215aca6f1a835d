"""From a statement to its verdict: look for a counterexample and for a proof, by turns."""

from collections.abc import Iterator
from contextlib import suppress
from math import inf

from verify.decide.accept import Witness, accept
from verify.decide.deadline import Deadline, OutOfTime, seconds
from verify.decide.prove import search
from verify.decide.prove.admission import Admission
from verify.decide.prove.points import Points
from verify.decide.prove.result import Proved
from verify.decide.prove.task import WHOLE, Quota, Search, Task, Unfinished
from verify.errors import NotShown
from verify.formula.statements import read_statement
from verify.kernel.balls import precision
from verify.kernel.checks.sign.region import Fact
from verify.kernel.checks.statement import Point, goals_of, region_of
from verify.kernel.expr import tree as t
from verify.kernel.expr.ranges import ANY, POSITIVE
from verify.kernel.statement import Statement
from verify.kernel.work import metered

# For each turn of the search for a proof: its freedom, and its work. What it proves is kept.
TURNS = ((0, 5e5), (0, 1.5e6), (1, 3e6), (2, 2e6), (0, 3e6), (1, 5e6), (3, 5e6), (2, inf), (4, inf))


@precision(53, 10)
def prove_statement(statement: object, where: object = None, budget: float = 20.0) -> Proved:
    """Decide a comparison, such as "1 - Phi(x) < phi(x)/x", at each real point where "x > 0".

    An empty region, or a side with no value somewhere in it, is BadInput.
    """
    deadline = Deadline.after(seconds(budget))
    subject = read_statement(statement, where)
    whole = t.Logic("and", (subject.tree, *subject.conditions))
    numbers = [node.value for node in t.nodes(whole) if isinstance(node, t.Number)]
    longest = max((max(abs(q.numerator), q.denominator).bit_length() for q in numbers), default=0)
    with precision(bits := min(128 + 64 * (longest // 48), 4096)):
        attempt = Attempt(subject, deadline)
        with suppress(OutOfTime, RecursionError):
            for witness in attempt.witnesses():
                for more in (1, 4) if witness["test"] == "counterexample" else (1,):
                    if accepted := accept(subject, {**witness, "bits": bits * more}):
                        return Proved.of(subject, *accepted)
        return Proved.undecided(subject, attempt.left, attempt.point is not None, deadline.expired)


class Attempt:
    def __init__(self, subject: Statement, deadline: Deadline) -> None:
        self.subject, self.deadline = subject, deadline
        self.search = Search(search.prove)
        self.point: Point | None = None
        self.left = WHOLE

    def witnesses(self) -> Iterator[Witness]:
        """The deadline stops the searches, but never the kernel."""
        with metered(self.deadline):
            self.region = region_of(self.subject)
            admission = Admission(self.subject, self.region)
            self.point = admission.point()
            admission.require_values()
            claim = Fact.of(self.subject.tree)
            points = Points(
                self.region, self.subject.variables, Fact(claim.formula, ANY - claim.signs)
            )
        for turn, (freedom, work) in enumerate(TURNS):
            if self.point is not None and (proofs := self._proofs(freedom, work)):
                yield {"test": "proof", "point": self.point, "proofs": proofs}
            with metered(self.deadline):
                failure = None if turn else points.quickly()
            if failure is not None:
                yield {"test": "counterexample", "point": failure}
            failure = None
            with suppress(OutOfTime), metered(self.deadline), metered(Quota(max(work, 1.5e6))):
                failure = None if turn % 2 else points.thoroughly(self.search.suspects, turn)
            if failure is not None:
                yield {"test": "counterexample", "point": failure}

    def _proofs(self, freedom: int, work: float) -> list[object] | None:
        self.search.round = freedom
        try:
            with metered(self.deadline), metered(quota := Quota(work)):
                return [
                    Task(f, self.region, signs == POSITIVE, self.search, freedom, quota).prove()
                    for f, signs in goals_of(self.subject)
                ]
        except (NotShown, OutOfTime) as failure:
            if isinstance(failure, Unfinished) and self.left == WHOLE:
                self.left = WHOLE if self.subject.tree.relation == "==" else failure.left
        return None

"""From a statement to its verdict: look for a counterexample and for a proof, by turns."""

from collections.abc import Iterator
from contextlib import suppress
from math import inf

from verify.decide.accept import Witness, accept
from verify.decide.deadline import Deadline, OutOfTime, seconds
from verify.decide.prove import search
from verify.decide.prove.points import Points
from verify.decide.prove.result import Proved
from verify.decide.prove.samples import samples_of
from verify.decide.prove.task import Piece, Search, Stuck, Task
from verify.errors import BadInput, NotShown
from verify.explain.inequality import at_point, written
from verify.formula.statements import read_statement
from verify.kernel.allowance import Allowance, TooMuchWork
from verify.kernel.balls import precision
from verify.kernel.checks.sign.region import Fact, MayHaveNoValue, Region, domain, variables
from verify.kernel.checks.statement import Point, goals_of, region_of
from verify.kernel.expr import tree as t
from verify.kernel.expr.calculus import substitute
from verify.kernel.expr.evaluate import is_switch
from verify.kernel.expr.ranges import ANY, NONZERO, POSITIVE
from verify.kernel.statement import Statement
from verify.kernel.work import Work, metered

# For each turn of the search for a proof: its freedom, and its work. What it proves is kept.
TURNS = ((0, 5e5), (0, 1.5e6), (1, 3e6), (2, 2e6), (0, 3e6), (1, 5e6), (3, 5e6), (2, inf), (4, inf))
GLANCE = 0.6  # the seconds for each look at whether the input is bad


@precision(53, 10)
def prove_statement(statement: object, where: object = None, budget: float = 20.0) -> Proved:
    """Decide a comparison, such as "1 - Phi(x) < phi(x)/x", at each real point where "x > 0".

    An empty region, or a side with no value somewhere in it, is BadInput.
    """
    deadline = Deadline.after(seconds(budget))
    subject = read_statement(statement, where)
    numbers = [
        n.value
        for c in (subject.tree, *subject.conditions)
        for n in t.nodes(c)
        if isinstance(n, t.Number)
    ]
    longest = max((max(abs(q.numerator), q.denominator).bit_length() for q in numbers), default=0)
    with precision(bits := min(128 + 64 * (longest // 48), 4096)):
        attempt = Attempt(subject, deadline)
        with suppress(OutOfTime, RecursionError):
            for witness in attempt.witnesses():
                for more in (1, 4) if witness["test"] == "counterexample" else (1,):
                    if accepted := accept(subject, {**witness, "bits": bits * more}):
                        return Proved.of(subject, *accepted)
        return Proved.undecided(subject, attempt.left, attempt.point is not None, deadline.expired)


class Quota(Allowance):
    """A share of the search, measured in work so that it is the same on every machine."""

    def __call__(self, work: Work) -> None:
        try:
            super().__call__(work)
        except TooMuchWork:
            raise OutOfTime from None


class Attempt:
    def __init__(self, subject: Statement, deadline: Deadline) -> None:
        self.subject, self.deadline = subject, deadline
        self.search = Search(search.prove)
        self.point: Point | None = None
        self.left: list[Piece] = [()]

    def witnesses(self) -> Iterator[Witness]:
        """The deadline stops the searches, but never the kernel."""
        with metered(self.deadline):
            self.region = region_of(self.subject)
            self._find_a_point()
            self._require_values()
            claim = Fact.of(self.subject.tree)
            points = self._points(Fact(claim.formula, ANY - claim.signs))
            failure = points.quickly()
        if failure is not None:
            yield {"test": "counterexample", "point": failure}
        for turn, (freedom, work) in enumerate(TURNS):
            if self.point is not None and (proofs := self._proofs(freedom, work)):
                yield {"test": "proof", "point": self.point, "proofs": proofs}
            failure = None
            with suppress(OutOfTime), metered(self.deadline), metered(Quota(max(work, 1.5e6))):
                failure = None if turn % 2 else points.thoroughly(self.search.suspects, turn)
            if failure is not None:
                yield {"test": "counterexample", "point": failure}

    def _points(self, target: Fact) -> Points:
        return Points(self.region, self.subject.variables, target)

    def _proofs(self, freedom: int, work: float) -> list[object] | None:
        self.search.round = freedom
        try:
            with metered(self.deadline), metered(Quota(work)):
                return [
                    Task(f, self.region, signs == POSITIVE, self.search, freedom).prove()
                    for f, signs in goals_of(self.subject)
                ]
        except (NotShown, OutOfTime) as failure:
            if (
                isinstance(failure, Stuck)
                and self.left == [()]
                and self.subject.tree.relation != "=="
            ):
                self.left = failure.left
        return None

    def _shows(self, f: t.Node, strict: bool, region: Region) -> bool:
        with suppress(NotShown, OutOfTime), metered(Deadline.after(GLANCE / 2)):
            return bool(Task(f, region, strict, self.search, 1).prove())
        return False

    def _find_a_point(self) -> None:
        anywhere = self._points(Fact(t.ONE, POSITIVE))
        self.point = None if self.region.is_empty else anywhere.quickly()
        if self.point is not None:
            return
        facts = self.region.facts
        for k, (g, signs) in reversed(list(enumerate(facts))[-4:]):
            others = Region().given(*facts[:k], *facts[k + 1 :])
            denials = [f for s, f in ((1, g), (-1, t.negate(g))) if s not in signs]
            if self.region.is_empty or any(self._shows(f, 0 in signs, others) for f in denials):
                raise BadInput("the region is empty: its conditions cannot all hold")
        for k, fact in enumerate(facts):  # go downhill to where one more condition holds
            others = Region().given(*facts[:k], *facts[k + 1 :])
            with suppress(OutOfTime), metered(self.deadline.share(0.2)):
                if self.point is None:
                    self.point = Points(others, self.subject.variables, fact).thoroughly([], 0)

    def _require_values(self) -> None:
        """Look for a point of the region at which a side has no value."""
        whole = Fact.of(self.subject.tree).formula
        with suppress(NotShown):
            self.region.signs(whole)
            return
        for node in t.nodes(whole):
            for g, signs in domain(node, self.region.possible):
                if not self.region.possible(g) <= signs:
                    self._require_value(node, g, signs)

    def _require_value(self, node: t.Node, g: t.Node, signs: frozenset[int]) -> None:
        points = self._points(Fact(g, ANY - signs))
        point = points.quickly()
        seen = samples_of(self.region, self.subject.variables).signs(g)
        if point is None and not (seen <= {0, 1} and self._shows(g, 0 not in signs, self.region)):
            with suppress(OutOfTime), metered(Deadline.after(GLANCE)):
                point = points.thoroughly([], 0)
        tree, part = self.subject.tree, written(node)
        if point is not None:
            try:
                Region().signs(substitute(Fact.of(tree).formula, point))
            except MayHaveNoValue:
                cause = "no condition of a piecewise formula holds" if node == t.UNDEFINED else ""
                place = f" at {at_point(point)}, which is in the region" if point else ""
                raise BadInput(f"{cause or part + ' has no value'}{place}") from None
        elif signs == NONZERO and seen >= {1, -1} and self._is_connected(tree):
            raise BadInput(f"{part} has no value where {written(g)} = 0, which is in the region")

    def _is_connected(self, tree: t.Node) -> bool:
        """Whether the region is a box, and the formula has no jumps."""
        boxed = {b.variable for b in self.region.bounds if not b.end.varies}
        linear = len(self.region.bounds) >= len(self.region.facts)
        in_a_box = linear and all(
            len(variables(g)) == 1 and variables(g) <= boxed for g, _ in self.region.facts
        )
        return in_a_box and not any(map(is_switch, t.nodes(tree)))

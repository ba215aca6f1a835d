"""Whether a statement may be asked: its region has a point, and its sides have values there."""

from contextlib import suppress
from itertools import islice, product

from verify.decide.accept import as_json
from verify.decide.deadline import OutOfTime
from verify.decide.prove import search
from verify.decide.prove.points import Points
from verify.decide.prove.samples import Samples, samples_of
from verify.decide.prove.task import Proof, Quota, Search, Task
from verify.errors import BadInput, NotShown
from verify.explain.inequality import at_point, written
from verify.kernel.checks.sign.goal import Goal
from verify.kernel.checks.sign.proof import follow
from verify.kernel.checks.sign.region import Fact, MayHaveNoValue, Region, domain
from verify.kernel.checks.statement import Point
from verify.kernel.expr import tree as t
from verify.kernel.expr.calculus import derivative, substitute
from verify.kernel.expr.evaluate import is_switch
from verify.kernel.expr.ranges import ANY, NEGATIVE, NONZERO, POSITIVE
from verify.kernel.fields import Fields
from verify.kernel.statement import Statement
from verify.kernel.work import metered

GLANCE = 4e5  # the work for each look at whether the input is bad


class Admission:
    """Each method raises BadInput if it finds a fault. Not to find one proves nothing."""

    def __init__(self, subject: Statement, region: Region) -> None:
        self.subject, self.region = subject, region

    def _points(self, target: Fact) -> Points:
        return Points(self.region, self.subject.variables, target)

    def _proof(self, f: t.Node, strict: bool, region: Region) -> Proof | None:
        with suppress(NotShown, OutOfTime), metered(Quota(GLANCE)):
            return Task(f, region, strict, Search(search.prove), 1).prove()
        return None

    def _shows(self, f: t.Node, strict: bool, region: Region) -> bool:
        """Whether a proof is found that the kernel follows."""
        with suppress(NotShown, BadInput):
            if proof := self._proof(f, strict, region):
                follow(Goal(f, region, strict, Fields(as_json(proof)), self.subject.variables))
                return True
        return False

    def point(self) -> Point | None:
        """A point of the region, if one is found."""
        facts, is_empty = self.region.facts, self.region.is_empty
        if not is_empty and (point := self._points(Fact(t.ONE, POSITIVE)).quickly()) is not None:
            return point
        rests = [
            (fact, Region().given(*(f for f in facts if f != fact))) for fact in facts[::-1][:6]
        ]
        for (g, signs), others in rests:
            denials = [f for s, f in ((1, g), (-1, t.negate(g))) if s not in signs]
            if is_empty or any(self._shows(f, 0 in signs, others) for f in denials):
                raise BadInput("the region is empty: its conditions cannot all hold")
        for fact, others in rests:  # go downhill to where one more condition holds
            with suppress(OutOfTime), metered(Quota(4 * GLANCE)):
                if (
                    point := Points(others, self.subject.variables, fact).thoroughly([], 0)
                ) is not None:
                    return point
        return None

    def require_values(self) -> None:
        """Look for a point of the region at which a side has no value."""
        whole = Fact.of(self.subject.tree).formula
        with suppress(NotShown):
            self.region.signs(whole)
            return
        needs = [
            (node, fact) for node in t.nodes(whole) for fact in domain(node, self.region.possible)
        ]
        doubts = [(node, f) for node, f in needs if not self.region.possible(f.formula) <= f.signs]
        for is_thorough in (False, True):
            for node, fact in doubts[:24]:
                self._require_value(node, fact, is_thorough)

    def _require_value(self, node: t.Node, needed: Fact, is_thorough: bool) -> None:
        g, signs = needed
        points, part, point = self._points(Fact(g, ANY - signs)), written(node), None
        if not is_thorough:
            point, samples = points.quickly(), samples_of(self.region, self.subject.variables)
            crossing = [h for h in _factors(g) if signs == NONZERO and self._crosses(h, samples)]
            if point is None and crossing:
                zero = written(crossing[0])
                raise BadInput(f"{part} has no value where {zero} = 0, as happens in the region")
        elif not any(self._proof(h, 0 not in signs, self.region) for h in _sides(needed)):
            with suppress(OutOfTime), metered(Quota(GLANCE)):
                point = points.thoroughly([], 0)
        try:
            if point is not None:  # the part may be in a branch that is not taken there
                Region().signs(substitute(Fact.of(self.subject.tree).formula, point))
        except MayHaveNoValue:
            fault = "no branch of a piecewise formula applies" if node == t.UNDEFINED else ""
            place = f" at {at_point(point)}, which is in the region" if point else ""
            raise BadInput(f"{fault or part + ' has no value'}{place}") from None

    def _crosses(self, h: t.Node, samples: Samples) -> bool:
        """Whether h has both signs in a convex part of the region, with no jump between."""
        facts = self.region.facts
        slopes = (derivative(g, x) for g, _ in facts for x in self.subject.variables)
        trees = [self.subject.tree, *(g for g, _ in facts)]
        if any(is_switch(n) for tree in trees for n in t.nodes(tree)) or any(
            s.varies for s in slopes
        ):
            return False
        holes = [g for g, signs in facts if signs == NONZERO]
        parts = islice(product(*([Fact(g, POSITIVE), Fact(g, NEGATIVE)] for g in holes)), 16)
        return any(samples.where(part).signs(h) >= NONZERO for part in parts)


def _sides(fact: Fact) -> list[t.Node]:
    return [fact.formula, *[t.negate(fact.formula)] * (-1 in fact.signs)]


def _factors(g: t.Node) -> list[t.Node]:
    """Parts at whose zeros g is 0, or has no value."""
    if isinstance(g, t.Product):
        return [h for factor in g.factors for h in _factors(factor)]
    return _factors(g.base) if isinstance(g, t.Power) and t.integer_exponent(g) else [g]

"""A statement is true by a proof of a sign, or is false at a point."""

from contextlib import suppress
from typing import NamedTuple

from verify.errors import NotShown
from verify.kernel.checks.sign.goal import Goal
from verify.kernel.checks.sign.proof import follow
from verify.kernel.checks.sign.region import Fact, Region, domain
from verify.kernel.expr import tree as t
from verify.kernel.expr.calculus import substitute
from verify.kernel.expr.ranges import NONNEGATIVE, POSITIVE
from verify.kernel.fields import Fields, misshapen
from verify.kernel.statement import Statement

Point = dict[str, t.Node]


class Proof(NamedTuple):
    goals: list[Goal[Region]]


class Counterexample(NamedTuple):
    point: Point


def proof(statement: Statement, witness: Fields) -> Proof:
    """The region has a point, and each goal holds throughout it."""
    _point(statement, witness)
    region, goals = region_of(statement), goals_of(statement)
    if len(proofs := witness.items("proofs", 2, dict)) != len(goals):
        raise misshapen("proofs", "one proof for an inequality, and two for an equation")
    return Proof(
        [
            follow(Goal(f, region, signs == POSITIVE, Fields(fields), statement.variables))
            for (f, signs), fields in zip(goals, proofs, strict=True)
        ]
    )


def counterexample(statement: Statement, witness: Fields) -> Counterexample:
    if holds(Fact.of(statement.tree), point := _point(statement, witness)) is not False:
        raise NotShown("the statement is not shown to fail at the point")
    return Counterexample(point)


def holds(fact: Fact, point: Point) -> bool | None:
    """None if that is not settled. This raises NotShown unless the formula has a value there."""
    if len(signs := (space := Region()).signs(f := substitute(fact.formula, point))) > 1:
        with suppress(NotShown):  # its terms may cancel
            signs &= space.signs(space.form(f).tree)
    return signs <= fact.signs if signs <= fact.signs or not signs & fact.signs else None


def goals_of(statement: Statement) -> list[Fact]:
    f, signs = fact = Fact.of(statement.tree)
    return [fact] if 1 in signs else [Fact(f, NONNEGATIVE), Fact(t.negate(f), NONNEGATIVE)]


def region_of(statement: Statement) -> Region:
    """Where the conditions hold. There they have values, so log x > y tells that x > 0."""
    facts = []
    for condition in statement.conditions:
        nodes = t.nodes(condition)
        if not any(isinstance(node, t.Piecewise) for node in nodes):
            facts += [
                fact for node in filter(_is_exact, nodes) for fact in domain(node, Region().signs)
            ]
        facts += map(Fact.of, _unfolded(condition))
    return Region().given(*facts)


def _is_exact(node: t.Node) -> bool:
    """Whether its `domain` is needed for a value, and is not only enough: xʸ's is not."""
    if isinstance(node, t.Power):
        return node.varies and isinstance(node.exponent, t.Number)
    return isinstance(node, t.Call) and node.varies and node.name != "gamma"


def _unfolded(condition: t.Comparison) -> list[t.Comparison]:
    """|u| < c as u < c and −u < c."""
    match condition:
        case t.Comparison(t.Call("abs", (u,)), "<" | "<=" as relation, c):
            return [t.Comparison(side, relation, c) for side in (u, t.negate(u))]
        case t.Comparison(c, ">" | ">=" as relation, t.Call("abs", (u,))):
            return [t.Comparison(c, relation, side) for side in (u, t.negate(u))]
    return [condition]


def _point(statement: Statement, witness: Fields) -> Point:
    point = {name: witness.part("point").formula(name) for name in statement.variables}
    for value in point.values():
        Region().signs(value)
    if not all(holds(Fact.of(condition), point) for condition in statement.conditions):
        raise NotShown("the point is not shown to be in the region")
    return point

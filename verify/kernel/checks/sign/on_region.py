"""The rules for any formula on a region in several variables, where single points count."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from verify.errors import NotShown
from verify.kernel.balls import precision
from verify.kernel.checks.sign.boxes import require_sign
from verify.kernel.checks.sign.goal import MAX_BITS, Goal
from verify.kernel.checks.sign.limits import limit
from verify.kernel.checks.sign.region import Bound, Fact, Region, variables
from verify.kernel.expr import calculus
from verify.kernel.expr import tree as t
from verify.kernel.expr.evaluate import is_switch
from verify.kernel.expr.ranges import ANY, NONNEGATIVE, POSITIVE
from verify.kernel.work import spend

Goals = Iterable[Goal[Region]]


def _empty(goal: Goal[Region]) -> Goals:
    if not goal.place.is_empty:
        raise NotShown("a region is not plainly empty")
    return []


def _lemma(goal: Goal[Region]) -> Goals:
    """What has been proved throughout the region is a fact in it."""
    lemma = goal.aside(goal.formula("formula", fields := goal.proof.part("lemma")), fields)
    fact = Fact(lemma.f, POSITIVE if lemma.strict else NONNEGATIVE)
    return [lemma, goal.then(goal.f, goal.proof.part("proof"), goal.place.given(fact))]


def _forget(goal: Goal[Region]) -> Goals:
    """What holds throughout a larger region holds throughout this one."""
    return [goal.then(goal.f, goal.proof.part("proof"), without(goal.place, goal.formula("fact")))]


def without(region: Region, g: t.Node) -> Region:
    def is_g(h: t.Node) -> bool:
        with suppress(NotShown):
            return h == g or (variables(h) == variables(g) and region.is_zero(t.subtract(g, h)))
        return False

    return Region().given(*(fact for fact in region.facts if not is_g(fact.formula)))


def _cases(goal: Goal[Region]) -> Goals:
    """Each sign that a formula can take is in some case."""
    missing = goal.place.signs(g := goal.formula("on"))
    for part in goal.parts:
        missing -= (signs := frozenset(t.RELATIONS[part.choice("case", *t.RELATIONS)]))
        yield goal.then(goal.f, part, goal.place.given(Fact(g, signs)))
    if missing:
        raise NotShown("a case is missing")


def _substitute(goal: Goal[Region]) -> Goals:
    """Every x in the region is by(u), for u = inverse(x). The new variable u is again called x."""
    x, by, inverse = _variable(goal), goal.formula("by"), goal.formula("inverse")
    gap = t.subtract(_at(by, x, inverse), t.Variable(x))
    if not goal.place.signs(gap) <= {0} and not goal.place.is_zero(gap):
        raise NotShown("a substitution is not shown to reach the whole region")
    region = substituted(goal.place, x, by, inverse)
    return [goal.then(_at(goal.f, x, by), goal.proof.part("proof"), region)]


def substituted(region: Region, x: str, by: t.Node, inverse: t.Node) -> Region:
    signs = region.signs(inverse)
    own = [Fact(t.Variable(x), signs)] if x in variables(by) and signs != ANY else []
    return Region().given(*own, *(Fact(_at(g, x, by), signs) for g, signs in region.facts))


def _monotone(goal: Goal[Region]) -> Goals:
    """Move one variable to an end. f does not rise on the way, and is not negative on arrival.

    Each operation is continuous where it has a value, and differentiable where its derivative has.
    """
    f, region, proof, x = goal.f, goal.place, goal.proof, _variable(goal)
    side = 1 if proof.choice("end", "low", "high") == "low" else -1
    end = goal.formula("at") if "at" in proof.document else None
    if end is not None and x in variables(end):
        raise NotShown("an end depends on its own variable")
    distance = POSITIVE if end is None else region.signs(Bound(x, side, end, True).fact.formula)
    if end is None or proof.document.get("limit") is True:
        allowed, value = POSITIVE, limit(f, x, end, side, region)
    else:
        allowed, value = NONNEGATIVE, _at(f, x, end)
    if not distance <= allowed:
        raise NotShown("a region is not plainly on one side of its end")
    region.signs(f)
    start = goal.aside(value, proof.part("start"))
    rise = goal.aside(slope(f, x, side), proof.part("proof"), on_the_way(region, x, side, end))
    if goal.strict and not (start.strict or (rise.strict and distance <= POSITIVE)):
        raise NotShown("a function may be 0 where it must be positive")
    return [start, rise]


def slope(f: t.Node, x: str, side: int) -> t.Node:
    """side·∂f/∂x, as a formula that has a value only where f has one too."""
    nodes = t.nodes(f)
    spend(f.size * (20 + f.depth + max(len(n.children) * isinstance(n, t.Product) for n in nodes)))
    if any(is_switch(node) and x in variables(node) for node in nodes):
        raise NotShown("a function may have a kink or a jump")
    return t.add(t.multiply(t.number(side), calculus.derivative(f, x)), t.multiply(t.ZERO, f))


def on_the_way(region: Region, x: str, side: int, end: t.Node | None) -> Region:
    """A region that holds every point strictly between a point of this one and the end."""
    facts = [fact for fact in region.facts if x not in variables(fact.formula)]
    if end is not None:
        facts.append(Bound(x, side, end, True).fact)
    for bound in (bound for bound in region.bounds if bound.variable == x):
        gap = bound.fact.formula
        if bound.side != side or (end and region.possible(_at(gap, x, end)) <= NONNEGATIVE):
            facts.append(Fact(gap, POSITIVE))
    return Region().given(*facts)


def _boxes(goal: Goal[Region]) -> Goals:
    with precision(goal.proof.integer("bits", 32, MAX_BITS)):
        require_sign(goal.f, goal.place, goal.strict)
    return []


def _line(goal: Goal[Region]) -> Iterable[Goal[Any]]:
    """By continuity, f ≥ 0 on an open interval that is not empty gives f ≥ 0 at its ends too."""
    from verify.kernel.checks.sign.on_line import Line

    x, region = min(variables(goal.f), default="y"), goal.place
    fields = goal.proof
    line = Line("y", *(fields.formula(e) if e in fields.document else None for e in ("from", "to")))
    bounds = [Bound(x, side, end, False) for side, end in ((1, line.low), (-1, line.high)) if end]
    if goal.strict or not variables(goal.f) <= {x}:
        raise NotShown("a goal is strict, or has several variables")
    region.signs(goal.f)  # on a line, 0⁰ is 1
    if not all(region.signs(bound.fact.formula) <= NONNEGATIVE for bound in bounds) or (
        line.low and line.high and Region().signs(t.subtract(line.high, line.low)) != POSITIVE
    ):
        raise NotShown("a region is not plainly within an interval")
    return [Goal(_at(goal.f, x, t.Y), line, False, goal.proof.part("proof"), ("y",))]


def _variable(goal: Goal[Region]) -> str:
    return goal.proof.choice("variable", *goal.variables)


def _at(f: t.Node, x: str, value: t.Node) -> t.Node:
    spend(10 * f.size)
    spend((result := calculus.substitute(f, {x: value})).size)
    return result


RULES = {
    "empty": _empty,
    "lemma": _lemma,
    "forget": _forget,
    "cases": _cases,
    "substitute": _substitute,
    "monotone": _monotone,
    "boxes": _boxes,
    "line": _line,
}

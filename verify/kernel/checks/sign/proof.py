"""Follow a proof that f ≥ 0 or f > 0. SPECIFICATION.md specifies the rules.

A rule turns a goal into the goals that are left. Those here hold in any place, and each kind of
place adds its own.
"""

from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Any

from verify.errors import BadInput, NotShown
from verify.kernel.checks.sign.goal import Goal, P
from verify.kernel.expr import tree as t
from verify.kernel.expr.functions import FUNCTIONS
from verify.kernel.fields import Fields
from verify.kernel.measure import Span
from verify.kernel.work import spend

MAX_DEPTH = 100

Rule = Callable[[Goal[Any]], Iterable[Goal[Any]]]


def follow(root: Goal[P]) -> Goal[P]:
    """Show the goal. Afterwards each goal lists those that its rule left."""
    goals: list[tuple[Goal[Any], int]] = [(root, 1)]
    while goals:
        goal, depth = goals.pop()
        if depth > MAX_DEPTH:
            raise BadInput(f"a proof of a sign is nested more than {MAX_DEPTH} deep, the limit")
        spend(50)
        if on_line := issubclass(type(goal.place), Span):
            goal.place.signs(goal.f)  # every rule there needs f to be analytic
            if goal.strict:
                raise NotShown("the rules on a line show only that f ≥ 0")
        own = import_module(f"{__package__}.on_{'line' if on_line else 'region'}")
        rules: dict[str, Rule] = RULES | own.RULES
        goal.left = list(rules[goal.proof.choice("rule", *rules)](goal))
        goals += [(left, depth + 1) for left in goal.left]
    return root


def require_nonnegative(f: t.Node, span: Span, proof: Fields) -> None:
    """Show that f is analytic on the whole line, and is not negative on the span."""
    from verify.kernel.checks.sign.on_line import Line

    follow(Goal(f, Line(*span), False, proof, (span.variable,)))


def _plain(goal: Goal[P]) -> Iterable[Goal[P]]:
    if not goal.place.signs(goal.f) <= ({1} if goal.strict else {0, 1}):
        raise NotShown(f"a formula is not plainly {'positive' if goal.strict else 'non-negative'}")
    return []


def _parts(join: Callable[..., t.Node], enough: Callable[[Iterable[bool]], bool]) -> Rule:
    """f is the sum, or the product, of parts that are not negative."""

    def rule(goal: Goal[P]) -> Iterable[Goal[P]]:
        parts = [goal.aside(goal.formula("formula", part), part) for part in goal.parts]
        if goal.strict and not enough(part.strict for part in parts):
            raise NotShown("a function may be 0 where it must be positive")
        _require_equal(goal, join(*(part.f for part in parts)))
        return parts

    return rule


def _increasing(goal: Goal[P]) -> Iterable[Goal[P]]:
    """f is h(a) − h(b), which has the sign of a − b if h increases, and of b − a if h decreases."""
    monotone = {name: h.direction for name, h in FUNCTIONS.items() if h.direction} | {"root": 1}
    name, a, b = goal.proof.choice("function", *monotone), goal.formula("a"), goal.formula("b")
    k = t.number(goal.proof.integer("degree", 2, 1000)) if name == "root" else None
    images = (t.power(u, t.divide(t.ONE, k)) if k else t.call(name, u) for u in (a, b))
    goal.place.signs(difference := t.subtract(*images))
    _require_equal(goal, difference)
    gap = t.subtract(a, b) if monotone[name] > 0 else t.subtract(b, a)
    return [goal.then(gap, goal.proof.part("proof"))]


def _require_equal(goal: Goal[P], g: t.Node) -> None:
    """The caller sees to it that g has a value."""
    goal.place.signs(goal.f)
    if not goal.place.is_zero(t.subtract(goal.f, g)):
        raise NotShown("a formula is not shown to equal what its proof rewrites it as")


RULES: dict[str, Rule] = {
    "plain": _plain,
    "sum": _parts(t.add, any),
    "product": _parts(t.multiply, all),
    "increasing": _increasing,
}

"""The two sides of a relation and its region, read exactly, and refused unless understood."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import sympy
from sympy import Expr, Symbol
from sympy.core.function import AppliedUndef

from verify.claims.evidence import Evidence, Level, Outcome, weakest
from verify.claims.rounding import read_as, readings
from verify.errors import NotShown
from verify.formula.wording import Text, joined, say
from verify.symbolic.approximation import Value, value
from verify.symbolic.calculus import require_existence
from verify.symbolic.kinds import CALCULUS, ENTIRE, require_understood
from verify.symbolic.measure import Against, Weight, told_apart
from verify.symbolic.names import has_names, notation, unfold
from verify.symbolic.points import Case, Region
from verify.symbolic.printing import one_line, shown
from verify.symbolic.regions import describe, read_region, stray_symbol
from verify.symbolic.signs import require_assumptions
from verify.symbolic.values import refuse_function_namesakes, refuse_namesakes, to_exact

Values = Mapping[Any, Any] | None  # for some of the symbols
Where = Any  # text, a sympy relation, or a list of either

_GAPS = {"=": (0,), "<": (1,), "≤": (0, 1)}  # the signs that right − left may have


@dataclass(frozen=True)
class Relation:
    left: Expr
    sign: str
    right: Expr
    region: Region = ()
    names: tuple[tuple[Expr, Expr], ...] = ()
    """Each side, and how it was written in named quantities."""

    @property
    def written(self) -> list[Expr]:
        """The sides as they are shown. One that has been changed no longer goes by its names."""
        sides = [self.left, self.right]
        for k, (meaning, name) in enumerate(self.names):
            sides[k] = name if meaning == sides[k] else sides[k]
        return sides

    @property
    def text(self) -> Text:
        return say(f"${{}} {self.sign} {{}}$", *map(shown, self.written))

    def holds(self, level: Level = Level.SYMBOLIC, remark: str = "") -> Evidence:
        return Evidence(Outcome.TRUE, level, remark, instance=False)

    def not_shown(self, reason: object = "") -> Evidence:
        sides = self.left.free_symbols | self.right.free_symbols
        if not reason and (loose := sorted(one_line(s) for s in sides if not s.is_real)):
            reason = f"If {', '.join(loose)} is meant to be real, declare it so"
        return Evidence(Outcome.NOT_SHOWN, Level.SYMBOLIC, say("{}", reason))

    def at_case(self, case: Case, left: Expr, right: Expr) -> Evidence:
        """The relation in one case, from its sides as they are worked out."""
        left, right = case.apply(left), case.apply(right)
        a, b, gap = value(left), value(right), right - left
        if not all(x and (x.ball.imag == 0 or side.is_real) for x, side in ((a, left), (b, right))):
            return self.not_shown("A side has no real value")
        if gap.is_Rational:
            sign, level = sympy.sign(gap), Level.SYMBOLIC
        elif (found := value(gap)) and not found.ball.real.contains(0):
            sign, level = 1 if found.ball.real > 0 else -1, level_of(found)
        else:
            return self.not_shown()
        if sign in _GAPS[self.sign]:
            plain = case.numbers or all(side.is_Rational for side in self.written)
            return self.holds(level, "" if plain else sides_are(left, right))
        return Evidence(
            Outcome.FALSE, weakest([level, Level.CERTIFIED]), refuting(case, left, right)
        )

    def judged(self, judge: Callable[["Relation"], Evidence]) -> Evidence:
        try:
            for side in self.left, self.right, *self.region:
                require_understood(side)
            for side in self.left, self.right:
                require_existence(side, self.region)
            return judge(self)
        except NotShown as reason:
            return self.not_shown(reason)


def sides_are(left: Expr, right: Expr) -> Text:
    return say("the left side is {} and the right side is {}", _number(left), _number(right))


def refuting(case: Case, left: Expr, right: Expr) -> Text:
    """The counterexample, and both sides there."""
    place = case.text and say("counterexample: at {}", case.text)
    return joined(", ", [place, sides_are(left, right)])


def _number(constant: Expr) -> Text:
    if constant.is_Rational and abs(constant.p) * constant.q < 10**10:
        return say("${}$", constant)
    found = value(constant)
    return say("about ${}$", found) if found else say("undefined")


def relate(
    left: Any,
    sign: str,
    right: Any,
    at: Values,
    where: Where,
    judge: Callable[[Relation], Evidence],
) -> tuple[Relation, Evidence]:
    """The relation at the point, and the judge's step on it, which records what was checked."""
    given = left, right, at, where
    relation, step = _as_given(sign, judge, *given)
    if step.outcome is Outcome.NOT_SHOWN or (sign == "=" and step.shown):
        return relation, step
    for reading in readings(given, moved=sign != "="):
        if _as_given(sign, judge, *read_as(given, reading))[1].outcome is not step.outcome:
            advice = "Write a fraction as Rational(1, 3), or use close()"
            doubt = relation.not_shown(f"It turns on a float's rounding. {advice}")
            return relation, replace(
                doubt, relation=step.relation, region=step.region, notation=step.notation
            )
    return relation, step


def _as_given(
    sign: str,
    judge: Callable[[Relation], Evidence],
    left: Any,
    right: Any,
    at: Values,
    where: Where,
) -> tuple[Relation, Evidence]:
    written = to_exact(left), to_exact(right)
    sides = sympy.Tuple(*map(unfold, written))
    point = {to_exact(symbol): unfold(to_exact(given)) for symbol, given in (at or {}).items()}
    sides, region = read_region(where, sides, [*point, *point.values()])
    refuse_namesakes([*point, *sides.free_symbols], sides, *point.values(), *region)
    refuse_function_namesakes(sympy.Tuple(sides, *point, *point.values(), *region))
    stated = region
    # A weight is non-negative, so a statement about point masses is about such weights only.
    weights = {w for marked in sides.atoms(Weight) for w in marked.args if not w.is_nonnegative}
    region += tuple(weight >= 0 for weight in sorted(weights, key=sympy.default_sort_key))
    sides = told_apart(sides.replace(Weight, lambda weight, *_: weight))
    relation = posed = Relation(sides[0], sign, sides[1], region)
    try:
        relation = at_point(relation, point)
        if any(map(has_names, written)):
            there = (side.subs(point, simultaneous=True) for side in written)
            relation = replace(relation, names=tuple(zip(relation.written, there, strict=True)))
        step = relation.judged(judge)
    except NotShown as reason:
        step = relation.not_shown(reason)
    if step.outcome is Outcome.FALSE and (stray := stray_symbol(sides, stated, point)) is not None:
        template = (
            "at= or where= names {}, which is no free symbol of the statement. Without it, {}"
        )
        step = relation.not_shown(say(template, shown(stray), step.remark))
    given = joined(", ", (Relation(symbol, "=", x).text for symbol, x in point.items()))
    scope = describe(relation.region, relation.left, relation.right)
    # A reader is better served by the formula and its point than by what is left of it there.
    told = relation if relation.names else posed
    step = replace(
        step,
        relation=told.text,
        region=joined(", ", [given and say("at {}", given), scope]),
        notation=partial(notation, *told.written),
    )
    if not step.instance and any(x.is_number for x in point.values()):
        step = replace(step, instance=True, at_point=True)
    return relation, step


def at_point(relation: Relation, point: dict[Expr, Expr]) -> Relation:
    if not point:
        return relation
    whole = sympy.Tuple(relation.left, relation.right, *relation.region)
    conditions = [c.subs(point, simultaneous=True) for c in relation.region]
    if sympy.false in conditions:
        failed = relation.region[conditions.index(sympy.false)]
        raise NotShown(f"The point is outside the region, where {one_line(failed)}")
    region = tuple(condition for condition in conditions if condition != sympy.true)
    for symbol, given in point.items():
        if not isinstance(symbol, Symbol | AppliedUndef):
            raise TypeError(f"at= gives values to symbols, and {symbol} is not one")
        require_assumptions(symbol, given, region)
        for part in whole.atoms(*CALCULUS):
            bound = part.atoms(Symbol) - part.free_symbols
            if part.has_free(symbol) and (captured := bound & given.free_symbols):
                raise NotShown(f"{captured.pop()} is bound in {one_line(part)}: use another symbol")
        for part in whole.atoms(Against):
            bound = set(part.args[1]) - {symbol}
            if part.has(symbol) and (
                captured := bound & (given.free_symbols | symbol.free_symbols)
            ):
                raise NotShown(f"{captured.pop()} is bound in {one_line(part)}: use another symbol")
        fixed = (symbol.free_symbols & set(point)) - given.free_symbols - {symbol}
        if any(d.has(symbol) and fixed & set(d.variables) for d in whole.atoms(sympy.Derivative)):
            raise NotShown(
                f"A value of {one_line(symbol)} at one point would be taken for a constant function"
            )
    for part in (part for side in whole[:2] for part in _inner_parts(side)):
        if part.has(*point) and part.subs(point, simultaneous=True).has(sympy.zoo):
            raise NotShown(f"{one_line(part)} has no value at the point")
    left, right = (side.subs(point, simultaneous=True) for side in whole[:2])
    return Relation(left, relation.sign, right, region)


def _inner_parts(node: Expr, inside: bool = False) -> Iterator[Expr]:
    """The parts whose poles sympy would hide, as it does in taking 1/(1 + 1/0) for 0."""
    if isinstance(node, (*CALCULUS, sympy.Piecewise, sympy.Derivative, sympy.Subs)):
        return
    total = isinstance(node, (sympy.Add, sympy.Mul, *ENTIRE)) or (
        node.is_Pow and node.exp.is_positive
    )
    if inside and not total and (node.is_Pow or node.is_Function):
        yield node
    for part in node.args:
        yield from _inner_parts(part, inside or not (node.is_Add or node.is_Mul))


def level_of(found: Value) -> Level:
    return Level.CERTIFIED if found.rigorous else Level.NUMERICAL

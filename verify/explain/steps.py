"""A checked proof of a statement, as steps that a student can follow."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from typing import Any

from verify.errors import NotShown
from verify.explain.inequality import (
    Line,
    Math,
    Words,
    claim,
    number,
    simplified,
    solved_for_variable,
)
from verify.formula.latex import to_latex
from verify.kernel.checks.sign import goal as goals
from verify.kernel.checks.sign.region import Region, variables
from verify.kernel.checks.statement import Proof
from verify.kernel.expr import tree as t
from verify.kernel.expr.calculus import substitute
from verify.kernel.expr.real import enclose
from verify.kernel.statement import Statement

MAX_LINES = 80
TENDS, ABOUT = Math(" → ", r"\to"), Math(" ≈ ", r"\approx")

Goal = goals.Goal[Any]
Steps = Iterator[Line | Words]  # words alone are a line at the present depth


def proof_lines(statement: Statement, finding: Proof) -> list[Line]:
    lines, writer = [Line(0, ["Claim: ", *claim(statement), "."])], _Writer(statement)
    if statement.tree.relation == "==":
        with suppress(NotShown):
            if finding.goals[0].place.is_zero(finding.goals[0].f):
                return [*lines, Line(0, ["The two sides are the same, once they are written out."])]
        lines.append(Line(0, ["We show that neither side exceeds the other."]))
    for goal in finding.goals:
        name = next(writer.letters)
        lines.append(
            Line(0, ["Let ", _equal(name, goal.f), ". We show that ", _aim(name, goal), "."])
        )
        lines += writer.steps(goal, name, 0)
    if len(lines) > MAX_LINES:
        rest = f"The certificate has the other {len(lines) - MAX_LINES} steps."
        return [*lines[:MAX_LINES], Line(0, [rest])]
    return lines


def _rule(goal: Goal) -> str:
    return str(goal.proof.document["rule"])


def _restated(goal: Goal) -> Goal:
    """The same goal, as its proof last spells it."""
    return _restated(goal.left[0]) if _rule(goal) == "sum" and len(goal.left) == 1 else goal


def _equal(left: t.Node, right: t.Node) -> t.Comparison:
    return t.Comparison(left, "==", right)


def _aim(f: t.Node, goal: Goal) -> t.Comparison:
    return t.Comparison(f, ">" if goal.strict else ">=", t.ZERO)


def _about(f: t.Node, bits: int) -> Words:
    """The value of a constant, where that shows its sign."""
    if f.varies or (value := enclose(f, bits=bits)).contains(0):
        return []
    return [ABOUT, number(value)]


def _unused(letters: str, statement: Statement) -> Iterator[t.Variable]:
    names = (f"{letter}{k or ''}" for k in count() for letter in letters)
    return (t.Variable(name) for name in names if name not in statement.variables)


class _Writer:
    """Each function gets a letter. Each rule is worded by the method of its name."""

    def __init__(self, statement: Statement) -> None:
        self.letters, self.fresh = _unused("fghFGH", statement), _unused("uvws", statement)
        self.told: list[object] = []  # the proofs of the claims on the side
        self.renamed: dict[str, t.Node] = {}  # a proof gives a new variable an old one's name

    def shown(self, f: t.Node) -> t.Node:
        return substitute(f, self.renamed)

    def steps(self, goal: Goal, name: t.Variable, depth: int) -> Iterator[Line]:
        for step in getattr(self, f"_{_rule(goal)}")(goal, name, depth):
            yield step if isinstance(step, Line) else Line(depth, step)

    def aside(self, opening: str, goal: Goal, depth: int) -> Iterator[Line]:
        """A claim with a proof of its own, on one line if that is short."""
        words: Words = [opening, _aim(self.shown(goal.f), goal)]
        if _rule(inner := _restated(goal)) == "plain":
            words += [] if inner is goal else [", as it is ", self.shown(inner.f)]
            yield Line(depth, [*words, "."])
        elif _rule(goal) == "boxes":
            yield Line(depth, [*words, ", by interval arithmetic."])
        elif goal.proof in self.told:
            yield Line(depth, [*words, ", as before."])
        else:
            self.told.append(goal.proof)
            yield Line(depth, [*words, ". To see this, call it ", name := next(self.letters), "."])
            yield from self.steps(goal, name, depth + 1)

    def _plain(self, goal: Goal, name: t.Variable, depth: int) -> Steps:
        if about := _about(goal.f, 16384 if goal.f.size < 100 else 512):
            yield [name, *about, "."]
        elif not goal.f.varies and simplified(goal.f, Region()) == t.ZERO:
            yield [_equal(name, t.ZERO), "."]
        else:
            yield [_aim(name, goal), ", from the ranges of its parts."]

    def _boxes(self, goal: Goal, name: t.Variable, depth: int) -> Steps:
        if goal.f.varies:
            yield ["Interval arithmetic with Taylor bounds shows that ", _aim(name, goal), "."]
        else:
            yield from self._plain(goal, name, depth)

    def _empty(self, *_: object) -> Steps:
        yield ["There is no such point."]

    def _line(self, goal: Goal, name: t.Variable, depth: int) -> Steps:
        yield [_aim(name, goal), ", by exact algebra on exponentials, which the certificate has."]

    def _forget(self, goal: Goal, name: t.Variable, depth: int) -> Steps:
        yield from self.steps(goal.left[0], name, depth)

    def _lemma(self, goal: Goal, name: t.Variable, depth: int) -> Steps:
        yield from self.aside("First, ", goal.left[0], depth)
        yield from self.steps(goal.left[1], name, depth)

    def _sum(self, goal: Goal, name: t.Variable, depth: int) -> Steps:
        parts = [_restated(goal)] if len(goal.left) == 1 else goal.left
        equal = _equal(name, self.shown(t.add(*(part.f for part in parts))))
        if all(_rule(part) == "plain" for part in parts):
            yield [equal, f", which is {'positive' if goal.strict else 'not negative'}."]
        elif len(parts) == 1:
            yield ["Here ", equal, "."]
            yield from self.steps(parts[0], name, depth)
        else:
            yield [equal, "."]
            for part in parts:
                yield from self.aside("The part ", part, depth)

    def _product(self, goal: Goal, name: t.Variable, depth: int) -> Steps:
        (*factors, last), other = goal.left, next(self.letters)
        product = t.multiply(*(self.shown(part.f) for part in factors), other)
        where = _equal(other, self.shown((last := _restated(last)).f))
        yield [_equal(name, product), ", where ", where, ". We need ", _aim(other, last), "."]
        for part in factors:
            yield from () if _rule(part) == "plain" else self.aside("The factor ", part, depth)
        yield from self.steps(last, other, depth)

    def _increasing(self, goal: Goal, name: t.Variable, depth: int) -> Steps:
        fields, other, gap = goal.proof.document, next(self.letters), _restated(goal.left[0])
        moves = {
            "exp": "take logarithms",
            "log": "take exponentials",
            "root": f"raise them to the power {fields.get('degree')}",
        }
        move = moves.get(fields["function"], f"undo {fields['function']}")
        where = _equal(other, self.shown(gap.f))
        yield [
            "Write ",
            _aim(name, goal),
            f" with two sides, and {move}. We need ",
            _aim(other, gap),
            ", where ",
            where,
            ".",
        ]
        yield from self.steps(gap, other, depth)

    def _cases(self, goal: Goal, name: t.Variable, depth: int) -> Steps:
        for part in goal.left:
            sign = t.Comparison(goal.formula("on"), part.proof.document["case"], t.ZERO)
            where: Words = ["Where ", self.shown(solved_for_variable(sign)), ": "]
            if len(lines := list(self.steps(part, name, depth + 1))) == 1:
                yield [*where, *lines[0].words]
            else:
                yield [*where[:-1], ":"]
                yield from lines

    def _substitute(self, goal: Goal, name: t.Variable, depth: int) -> Steps:
        x, by, before = goal.proof.document["variable"], goal.formula("by"), self.renamed
        old, inverse = self.shown(t.Variable(x)), self.shown(goal.formula("inverse"))
        words: Words = []
        if x in variables(by):
            self.renamed = before | {x: (new := next(self.fresh))}
            words = [", with ", _equal(new, inverse)]
        rest = _restated(goal.left[0])
        f = self.shown(simplified(rest.f, rest.place) if rest is goal.left[0] else rest.f)
        yield ["Put ", _equal(old, self.shown(by)), *words, ". Then ", _equal(name, f), "."]
        yield from self.steps(rest, name, depth)
        self.renamed = before

    def _monotone(self, goal: Goal, name: t.Variable, depth: int) -> Steps:
        (start, rise), fields = goal.left, goal.proof.document
        x, rises = self.shown(t.Variable(fields["variable"])), fields["end"] == "low"
        value = self.shown(simplified(start.f, start.place))
        end = self.shown(goal.formula("at")) if "at" in fields else None
        if end is None or fields.get("limit"):
            infinity = Math("-∞", r"-\infty") if rises else Math("∞", r"\infty")
            side = "" if end is None else " from above" if rises else " from below"
            words: Words = ["As ", x, TENDS, end or infinity, f"{side}, ", name, TENDS, value]
        else:
            words = ["At ", _equal(x, end), ", ", _equal(name, value)]
        words += [] if isinstance(value, t.Number) else _about(value, 1024)
        trend = " increases with " if rises else " decreases with "
        yield [*words, ". So it is enough that ", name, trend, x, "."]
        if value.varies and _rule(start) != "plain":
            yield from self.aside("That value is ", _restated(start), depth)
        while _rule(rise) == "lemma":
            yield from self.aside("On the way, ", rise.left[0], depth)
            rise = rise.left[1]
        spelt = _restated(rise)
        rate = self.shown(simplified(rise.f, rise.place) if spelt is rise else spelt.f)
        minus, letter = "" if rises else "-", getattr(x, "name", "")
        latex = rf"{minus}\partial {to_latex(name)} / \partial {to_latex(x)} ="
        slope = Math(f"{minus}∂{name.name}/∂{letter} = ", latex)
        if _rule(spelt) == "plain":
            yield ["Indeed ", slope, _aim(rate, rise), "."]
        else:
            other = next(self.letters)
            yield [
                "Let ",
                other,
                Math(" = ", "="),
                slope,
                rate,
                ". We need ",
                _aim(other, rise),
                ".",
            ]
            yield from self.steps(spelt, other, depth)

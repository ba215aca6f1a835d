"""A statement's checked proof, or its counterexample, as lines that a student can follow."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import count
from typing import Any, NamedTuple

from verify.errors import BadInput, NotShown
from verify.explain.notation import familiar
from verify.formula.latex import to_latex
from verify.formula.numbers import show
from verify.formula.text import shorten, to_text
from verify.kernel.balls import precision
from verify.kernel.checks.sign.goal import Goal
from verify.kernel.checks.sign.region import Region, variables
from verify.kernel.checks.statement import Counterexample, Point, Proof
from verify.kernel.expr import forms
from verify.kernel.expr import tree as t
from verify.kernel.expr.calculus import substitute
from verify.kernel.expr.real import enclose
from verify.kernel.statement import Statement

MAX_LINES = 80
LONGEST = 240  # characters of one formula in plain text
SIGNS = {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠"}

Piece = tuple[t.Comparison, ...]


class Math(NamedTuple):
    text: str
    latex: str


Words = list[str | t.Node | Math]


class Line(NamedTuple):
    indent: int
    words: Words


def written(f: t.Node) -> str:
    text = re.sub("[<>=!]=", lambda match: SIGNS[match[0]], to_text(familiar(f)))
    return shorten(text.replace("*", " "), LONGEST)


def at_point(point: Point) -> str:
    return ", ".join(f"{name} = {written(value)}" for name, value in point.items())


def _joined(words: Words, formula: Callable[[t.Node], str], math: Callable[[Math], str]) -> str:
    return "".join(
        w if isinstance(w, str) else math(w) if isinstance(w, Math) else formula(w) for w in words
    )


def as_text(lines: list[Line]) -> str:
    return "\n".join("  " * k + _joined(w, written, lambda m: m.text) for k, w in lines)


def _typeset(words: Words) -> str:
    text = _joined(words, lambda f: f"${to_latex(familiar(f))}$", lambda m: f"${m.latex}$")
    return text.replace("$$", " ")


def as_latex(lines: list[Line]) -> str:
    return "\n\n".join(rf"\noindent\hspace*{{{1.5 * k:g}em}}{_typeset(w)}" for k, w in lines)


def as_markdown(lines: list[Line]) -> str:
    return "\n".join(f"{'  ' * k}- {_typeset(words)}" for k, words in lines)


def statement_latex(statement: Statement) -> str:
    region = r",\ ".join(to_latex(familiar(c)) for c in statement.conditions)
    return to_latex(familiar(statement.tree)) + (rf" \quad \text{{for }} {region}" * bool(region))


def _listed(items: Sequence[t.Node], joint: str = " and ") -> Words:
    return [word for item in items for word in (joint, item)][1:]


def _claim(statement: Statement) -> Words:
    if statement.conditions:
        return [statement.tree, " wherever ", *_listed(statement.conditions)]
    names = _listed([t.Variable(name) for name in statement.variables], ", ")
    return [statement.tree, *[" for all real "] * bool(names), *names]


def proof(statement: Statement, finding: Proof) -> str:
    """What `recheck` says: only what is proved."""
    return as_text([Line(0, ["It is true that ", *_claim(statement), "."])])


def counterexample(statement: Statement, finding: Counterexample) -> str:
    return as_text(failure_lines(statement, finding)).replace("\n", " ")


def failure_lines(statement: Statement, finding: Counterexample) -> list[Line]:
    sides = [substitute(side, finding.point) for side in statement.tree.children]
    for bits in (256, 2048, 16384):
        with precision(bits):
            left, right, gap = map(enclose, (*sides, t.subtract(*sides)))
        if gap.rel_accuracy_bits() > 30:
            break
    values: Words = ["the left side is ", _number(left), " and the right side is ", _number(right)]
    if gap.contains(0):
        values = ["both sides are ", _number(left)]
    elif show(left) == show(right):
        values = ["both sides are about ", _number(left), ", but the left is "]
        values += ["greater" if gap > 0 else "less", " by ", _number(abs(gap))]
    at = [t.Comparison(t.Variable(name), "==", c) for name, c in finding.point.items()]
    place: Words = ["At ", *_listed(at, ", "), ", "] if at else ["In fact "]
    return [
        Line(0, ["It is false that ", *_claim(statement), "."]),
        Line(0, [*place, *values, "."]),
    ]


def _number(x: Any) -> Math:
    text = show(x) if x.is_finite() else "too large to write"
    mantissa, _, exponent = text.partition("e") if x.is_finite() else (rf"\text{{{text}}}", "", "")
    return Math(text, rf"{mantissa} \times 10^{{{exponent}}}" if exponent else mantissa)


def undecided_lines(
    statement: Statement, left: list[Piece], has_point: bool, late: bool
) -> list[Line]:
    head = ["Neither a proof nor a counterexample was found", " in time" * late, " for "]
    lines = [Line(0, [*head, *_claim(statement), "."])]
    if not has_point:
        return [*lines, Line(0, ["No point of the region was found, so it may be empty."])]
    if left == [()]:
        return [*lines, Line(0, ["The whole region is left."])]
    pieces = [Line(1, _listed([_solved(c) for c in _tightest(piece)])) for piece in left[:8]]
    more = [Line(1, [f"and {len(left) - 8} more parts"])] * (len(left) > 8)
    return [*lines, Line(0, ["What is left is the part of the region where:"]), *pieces, *more]


def _tightest(piece: Piece) -> list[t.Comparison]:
    """A later cut of a variable at a number supersedes an earlier one on the same side."""
    kept: dict[object, t.Comparison] = {}
    for condition in piece:
        solved = _solved(condition)
        kept[solved if solved.right.varies else (solved.left, solved.relation)] = condition
    return list(kept.values())


def _solved(condition: t.Comparison) -> t.Comparison:
    """x − a ≥ 0 as x ≥ a."""
    first, *rest = condition.left.terms if isinstance(condition.left, t.Sum) else [condition.left]
    if not isinstance(first, t.Variable):
        return condition
    return t.Comparison(first, condition.relation, _simplified(t.negate(t.add(*rest)), Region()))


def _simplified(f: t.Node, region: Region) -> t.Node:
    """The shortest of f as it is, multiplied out, and factored."""
    with suppress(NotShown, BadInput):
        form = region.form(f)
        spellings = (f, form.tree, forms.product_tree(*forms.factored(form)))
        return min(spellings, key=lambda g: len(to_text(familiar(g))))
    return f


def proof_lines(statement: Statement, finding: Proof) -> list[Line]:
    writer, goals = _Writer(statement), finding.goals
    lines = [Line(0, ["Claim: ", *_claim(statement), "."])]
    if len(goals) == 2 and all(_is_identity(goal) for goal in goals):
        return [*lines, Line(0, ["The two sides are the same once they are multiplied out."])]
    if len(goals) == 2:
        lines.append(Line(0, ["Neither side exceeds the other."]))
    for goal in goals:
        lines += writer.new(goal, 0)
    if len(lines) > MAX_LINES:
        rest = f"The certificate has the other {len(lines) - MAX_LINES} steps."
        return [*lines[:MAX_LINES], Line(0, [rest])]
    return lines


def _is_identity(goal: Goal[Region]) -> bool:
    with suppress(NotShown):
        return goal.place.is_zero(goal.f)
    return False


class _Writer:
    """Each function gets a letter, and each rule a sentence."""

    def __init__(self, statement: Statement) -> None:
        letters = (f"{letter}{k or ''}" for k in count() for letter in "fghFGH")
        self.letters = (t.Variable(name) for name in letters if name not in statement.variables)
        self.fresh = (
            x for k in count() for c in "uvws" if (x := f"{c}{k or ''}") not in statement.variables
        )
        self.renamed: dict[str, t.Node] = {}

    def shown(self, f: t.Node) -> t.Node:
        return substitute(f, self.renamed)

    def new(self, goal: Goal[Any], indent: int, opening: str = "Let ") -> Iterator[Line]:
        while _rule(goal) == "sum" and len(goal.left) == 1 and opening != "Let ":
            goal = goal.left[0]
        name, f = next(self.letters), self.shown(goal.f)
        yield Line(
            indent, [opening, t.Comparison(name, "==", f), ". We show that ", _aim(name, goal), "."]
        )
        yield from self.steps(goal, name, indent)

    def steps(self, goal: Goal[Any], name: t.Node, indent: int) -> Iterator[Line]:
        for step in getattr(self, f"_{_rule(goal)}")(goal, name, indent):
            yield step if isinstance(step, Line) else Line(indent, step)

    def _plain(self, goal: Goal[Any], name: t.Node, _: int) -> Iterator[Words]:
        yield [_aim(name, goal), " by the ranges of its parts."]

    def _empty(self, *_: object) -> Iterator[Words]:
        yield ["There is no such point."]

    def _boxes(self, goal: Goal[Any], name: t.Node, _: int) -> Iterator[Words]:
        if goal.f.varies:
            yield [
                "Interval arithmetic with Taylor bounds, piece by piece, gives ",
                _aim(name, goal),
                ".",
            ]
        else:
            yield ["It is ", _number(enclose(goal.f, bits=goal.proof.document["bits"])), "."]

    def _line(self, goal: Goal[Any], name: t.Node, _: int) -> Iterator[Words]:
        yield [_aim(name, goal), " as a sum of exponentials, by the steps in the certificate."]

    def _lemma(self, goal: Goal[Any], name: t.Node, indent: int) -> Iterator[Line]:
        lemma, rest = goal.left
        yield from self._aside("First, ", lemma, indent)
        yield from self.steps(rest, name, indent)

    def _aside(self, opening: str, goal: Goal[Any], indent: int) -> Iterator[Line]:
        """A claim with a proof of its own, on one line if that is short."""
        words: Words = [opening, _aim(f := self.shown(goal.f), goal)]
        inner = goal.left[0] if _rule(goal) == "sum" and len(goal.left) == 1 else goal
        if _rule(inner) == "plain":
            same = [", as it is ", self.shown(inner.f)] * (inner is not goal)
            yield Line(indent, [*words, *same, "."])
        elif _rule(goal) == "boxes":
            yield Line(indent, [*words, ", by interval arithmetic."])
        else:
            yield Line(indent, [*words, ". Call it ", name := next(self.letters), "."])
            yield from self.steps(goal, name, indent + 1)
        del f

    def _sum(self, goal: Goal[Any], name: t.Node, indent: int) -> Iterator[Line | Words]:
        parts = goal.left
        equal = t.Comparison(name, "==", self.shown(t.add(*(part.f for part in parts))))
        if all(_rule(part) == "plain" for part in parts):
            yield [equal, ", which is ", "positive." if goal.strict else "not negative."]
        elif len(parts) == 1:
            if _rule(parts[0]) != "sum" and parts[0].f.size < goal.f.size:
                yield ["Here ", equal, "."]
            yield from self.steps(parts[0], name, indent)
        else:
            yield [equal, "."]
            for part in parts:
                yield from self._aside("", part, indent)

    def _product(self, goal: Goal[Any], name: t.Node, indent: int) -> Iterator[Line | Words]:
        *factors, last = goal.left
        other = next(self.letters)
        product = t.multiply(*(self.shown(part.f) for part in factors), other)
        where = t.Comparison(other, "==", self.shown(last.f))
        yield [
            t.Comparison(name, "==", product),
            ", where ",
            where,
            ". So it is enough that ",
            _aim(other, last),
            ".",
        ]
        for part in factors:
            yield from () if _rule(part) == "plain" else self._aside("The factor ", part, indent)
        yield from self.steps(last, other, indent)

    def _increasing(self, goal: Goal[Any], name: t.Node, indent: int) -> Iterator[Line | Words]:
        fields, other = goal.proof.document, next(self.letters)
        moves = {"exp": "Take logarithms of", "root": f"Raise to the power {fields.get('degree')}"}
        move = moves.get(fields["function"], f"Undo {fields['function']} on")
        gap = t.Comparison(other, "==", self.shown(goal.left[0].f))
        yield [
            f"{move} both sides of ",
            _aim(name, goal),
            ": it is enough that ",
            gap,
            " is ",
            "positive." if goal.strict else "not negative.",
        ]
        yield from self.steps(goal.left[0], other, indent)

    def _cases(self, goal: Goal[Any], name: t.Node, indent: int) -> Iterator[Line | Words]:
        for part in goal.left:
            case = _solved(t.Comparison(goal.formula("on"), part.proof.document["case"], t.ZERO))
            lines = list(self.steps(part, name, indent + 1))
            if len(lines) == 1:
                yield ["Where ", self.shown(case), ": ", *lines[0].words]
            else:
                yield from (["Where ", self.shown(case), ":"], *lines)

    def _substitute(self, goal: Goal[Any], name: t.Node, indent: int) -> Iterator[Line | Words]:
        x, by, before = goal.proof.document["variable"], goal.formula("by"), self.renamed
        old, inverse = self.shown(t.Variable(x)), self.shown(goal.formula("inverse"))
        words: Words = []
        if x in variables(by):
            self.renamed = before | {x: (new := t.Variable(next(self.fresh)))}
            words = [", with ", t.Comparison(new, "==", inverse)]
        f = self.shown(_simplified(goal.left[0].f, goal.left[0].place))
        yield [
            "Put ",
            t.Comparison(old, "==", self.shown(by)),
            *words,
            ". Then ",
            t.Comparison(name, "==", f),
            ".",
        ]
        yield from self.steps(goal.left[0], name, indent)
        self.renamed = before

    def _monotone(self, goal: Goal[Any], name: t.Node, indent: int) -> Iterator[Line | Words]:
        (start, rise), fields = goal.left, goal.proof.document
        x, rises = self.shown(t.Variable(fields["variable"])), fields["end"] == "low"
        value = self.shown(_simplified(start.f, start.place))
        if "at" in fields and not fields.get("limit"):
            at = t.Comparison(x, "==", self.shown(goal.formula("at")))
            words: Words = ["At ", at, ", ", t.Comparison(name, "==", value)]
        else:
            infinity = Math("-∞", r"-\infty") if rises else Math("∞", r"\infty")
            end = self.shown(goal.formula("at")) if "at" in fields else infinity
            to = Math(" → ", r"\to")
            words = ["As ", x, to, end, ", ", name, to, value]
        if not value.varies and not isinstance(value, t.Number):
            words += [Math(" ≈ ", r"\approx"), _number(enclose(value, bits=1024))]
        trend = " increases with " if rises else " decreases with "
        yield [*words, ". So it is enough that ", name, trend, x, "."]
        if value.varies and _rule(start) != "plain":
            yield from self._aside("That value is ", start, indent + 1)
        while _rule(rise) == "lemma":
            yield from self._aside("On the way, ", rise.left[0], indent)
            rise = rise.left[1]
        while _rule(rise) == "sum" and len(rise.left) == 1:
            rise = rise.left[0]
        rate = self.shown(
            rise.f
            if rise is not goal.left[1]
            and _rule(rise) == "plain"
            and rise.f.size < 60
            and not _has_zero(rise.f)
            else _simplified(rise.f, rise.place)
        )
        minus = "" if rises else "-"
        sign = Math(
            f"{minus}∂{to_text(name)}/∂{to_text(x)} = ",
            rf"{minus}\partial {to_latex(name)} / \partial {to_latex(x)} =",
        )
        if _rule(rise) == "plain":
            yield ["Indeed ", sign, _aim(rate, rise), "."]
        else:
            other = next(self.letters)
            yield ["Now ", sign, rate, ". Call it ", other, "."]
            yield from self.steps(rise, other, indent)


def _has_zero(f: t.Node) -> bool:
    return t.ZERO in t.nodes(f)


def _rule(goal: Goal[Any]) -> str:
    return str(goal.proof.document["rule"])


def _aim(f: t.Node, goal: Goal[Any]) -> t.Comparison:
    return t.Comparison(f, ">" if goal.strict else ">=", t.ZERO)

"""A statement and its verdict in words, as lines that can be plain text, LaTeX or Markdown."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from flint import arb

from verify.errors import BadInput, NotShown
from verify.explain.notation import familiar
from verify.explain.subjects import on_a_blackboard
from verify.formula.latex import RELATIONS, to_latex
from verify.formula.numbers import show
from verify.formula.text import shorten, to_text
from verify.formula.wording import Text, joined, maths
from verify.kernel.allowance import MAX_WORK, Allowance
from verify.kernel.balls import precision
from verify.kernel.checks.sign.region import Region
from verify.kernel.checks.statement import Counterexample, Point, Proof
from verify.kernel.expr import forms
from verify.kernel.expr import tree as t
from verify.kernel.expr.calculus import substitute
from verify.kernel.expr.ranges import ANY, NEGATIVE, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE
from verify.kernel.expr.real import enclose
from verify.kernel.statement import Statement
from verify.kernel.work import metered

LONGEST = 240  # characters of one formula in plain text
MIRROR = str.maketrans("<>", "><")
SIGNS = {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠"}
ORDERS = {
    POSITIVE: "greater",
    NEGATIVE: "less",
    NONNEGATIVE: "not less",
    NONPOSITIVE: "not greater",
    NONZERO: "not the same",
}

Piece = tuple[t.Comparison, ...]


class Math(NamedTuple):
    text: str
    latex: str


Words = list[str | t.Node | Math]


class Line(NamedTuple):
    indent: int
    words: Words


def written(f: t.Node) -> str:
    return shorten(_in_full(f), LONGEST)


def typeset(f: t.Node) -> Text:
    return maths(on_a_blackboard(_in_full(f)), lambda: _latex(f))


def as_wording(lines: list[Line]) -> Text:
    def part(word: str | t.Node | Math) -> str:
        if isinstance(word, Math):
            return maths(word.text, lambda: f" {word.latex} ")
        return word if isinstance(word, str) else typeset(word)

    return joined("\n", (joined("", ["  " * k, *map(part, words)]) for k, words in lines))


@lru_cache(maxsize=256)
def _in_full(f: t.Node) -> str:
    text = re.sub("[<>=!]=", lambda match: SIGNS[match[0]], to_text(familiar(f)))
    text = re.sub(r"\*(?=\d)", "·", re.sub(r"\^\((\w)\)", r"^\1", text))
    return text.replace("*", " ")


def at_point(point: Point) -> str:
    return ", ".join(f"{name} = {written(value)}" for name, value in point.items())


def _joined(words: Words, formula: Callable[[t.Node], str], math: Callable[[Math], str]) -> str:
    return "".join(
        w if isinstance(w, str) else math(w) if isinstance(w, Math) else formula(w) for w in words
    )


def as_text(lines: list[Line]) -> str:
    return "\n".join("  " * k + _joined(w, written, lambda m: m.text) for k, w in lines)


def _typeset(words: Words) -> str:
    text = _joined(words, lambda f: f"${_latex(f)}$", lambda m: f"${m.latex}$")
    return text.replace("$$", " ")


def as_latex(lines: list[Line]) -> str:
    return "\n\n".join(rf"\noindent\hspace*{{{1.5 * k:g}em}}{_typeset(w)}" for k, w in lines)


def as_markdown(lines: list[Line]) -> str:
    return "\n".join(f"{'  ' * k}- {_typeset(words)}" for k, words in lines)


def statement_latex(statement: Statement) -> str:
    region = _joined(_chained(statement.conditions, r",\ "), _latex, lambda math: math.latex)
    return _latex(statement.tree) + (rf" \quad \text{{for }} {region}" if region else "")


def _latex(f: t.Node) -> str:
    return to_latex(familiar(f))


def _listed(items: Sequence[t.Node], joint: str) -> Words:
    words: Words = [word for item in items for word in (joint, item)]
    return words[1:]


def _chained(conditions: Sequence[t.Comparison], joint: str = " and ") -> Words:
    """0 < p and p < 1 as 0 < p < 1."""
    words: Words = [*conditions[:1]]
    for before, condition in pairwise(conditions):
        relation = condition.relation
        if (before.right, before.relation[0]) == (condition.left, relation[0]):
            sign = Math(
                f" {SIGNS.get(relation, relation)} ", f" {RELATIONS.get(relation, relation)} "
            )
            words += [sign, condition.right]
        else:
            words += [joint, condition]
    return words


def claim(statement: Statement) -> Words:
    if statement.conditions:
        return [statement.tree, " wherever ", *_chained(statement.conditions)]
    names = _listed([t.Variable(name) for name in statement.variables], ", ")
    return [statement.tree, *[" for all real "] * bool(names), *names]


def proof(statement: Statement, finding: Proof) -> str:
    """What `recheck` says: only what is proved."""
    return as_text([Line(0, ["It is true that ", *claim(statement), "."])])


def counterexample(statement: Statement, finding: Counterexample) -> str:
    return as_text(failure_lines(statement, finding)).replace("\n", " ")


def failure_lines(statement: Statement, finding: Counterexample) -> list[Line]:
    sides = [substitute(side, finding.point) for side in statement.tree.children]
    sides.append(t.subtract(*sides))
    left, right, gap = (enclose(side, bits=64) for side in sides)
    signs = ANY - set(t.RELATIONS[statement.tree.relation])
    with suppress(NotShown, BadInput), metered(Allowance(MAX_WORK / 4)):
        for bits in (256, 2048, 16384):
            with precision(bits):
                signs &= Region().signs(sides[-1])
                left, right, gap = (
                    arb.union(*(e.value for e in Region().range(f).ends)) for f in sides
                )
                if min(x.rel_accuracy_bits() for x in (left, right, gap)) > 30:
                    break
                sides = [Region().form(side).tree for side in sides]  # 1 − Φ(1000) cancels
    values: Words = ["the left side is ", number(left), " and the right side is ", number(right)]
    if gap.contains(0) and signs == {0}:
        values = ["both sides are ", number(left)]
    elif gap.contains(0):
        values = ["both sides are about ", number(left), ", but the left is ", ORDERS[signs]]
    elif show(left) == show(right):
        values = ["both sides are about ", number(left), ", but the left is "]
        values += ["greater" if gap > 0 else "less", " by ", number(abs(gap))]
    at = [t.Comparison(t.Variable(name), "==", c) for name, c in finding.point.items()]
    place: Words = ["At ", *_listed(at, ", "), ", "] if at else ["In fact "]
    return [
        Line(0, ["It is false that ", *claim(statement), "."]),
        Line(0, [*place, *values, "."]),
    ]


def number(x: arb) -> Math:
    text = show(x) if x.is_finite() else "too large to write"
    mantissa, _, exponent = text.partition("e") if x.is_finite() else (rf"\text{{{text}}}", "", "")
    return Math(text, rf"{mantissa} \times 10^{{{exponent}}}" if exponent else mantissa)


def undecided_lines(
    statement: Statement, left: list[Piece], has_point: bool, late: bool
) -> list[Line]:
    head = ["Neither a proof nor a counterexample was found", " in time" * late, " for "]
    lines = [Line(0, [*head, *claim(statement), "."])]
    if not has_point:
        return [*lines, Line(0, ["No point of the region was found, so it may be empty."])]
    if left == [()]:
        return [*lines, Line(0, ["The whole region is left."])]
    pieces = [
        Line(1, [*["or "] * (k > 0), *_chained(_tightest(piece))])
        for k, piece in enumerate(left[:8])
    ]
    more = [Line(1, [f"and {len(left) - 8} more parts"])] * (len(left) > 8)
    return [*lines, Line(0, ["What is left is the part of the region where:"]), *pieces, *more]


def _tightest(piece: Piece) -> list[t.Comparison]:
    """A later cut of a variable at a number supersedes an earlier one on the same side."""
    kept: dict[object, t.Comparison] = {}
    for condition in piece:
        solved = solved_for_variable(condition)
        kept[solved if solved.right.varies else (solved.left, solved.relation[0])] = solved
    return list(kept.values())


def solved_for_variable(condition: t.Comparison) -> t.Comparison:
    """x − a ≥ 0, and a − x ≤ 0, as x ≥ a."""
    first, *rest = condition.left.terms if isinstance(condition.left, t.Sum) else [condition.left]
    relation = condition.relation
    if isinstance(first, t.Variable):
        return t.Comparison(first, relation, simplified(t.negate(t.add(*rest)), Region()))
    if isinstance(x := t.negate(first), t.Variable):
        return t.Comparison(x, relation.translate(MIRROR), simplified(t.add(*rest), Region()))
    return condition


def simplified(f: t.Node, region: Region) -> t.Node:
    """The shortest of f as it is, multiplied out, and factored."""
    with suppress(NotShown, BadInput):
        form = region.form(f)
        spellings = (f, form.tree, forms.factored_tree(form))
        return min(spellings, key=lambda g: len(to_text(familiar(g))))
    return f

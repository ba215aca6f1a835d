"""A forecast of Coq's `lra`, by Fourier-Motzkin elimination. What is not linear is an atom."""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from verify.kernel.expr import tree as t
from verify.kernel.work import spend

MAX_ROWS = 200
NEGATIONS = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}

Form = dict[t.Node, Fraction]  # coefficients of atoms; the constant is that of the atom 1


class Row(NamedTuple):
    """form ≥ 0, or > 0 if it is strict."""

    form: Form
    strict: bool


def negation(c: t.Comparison) -> t.Comparison:
    return t.Comparison(c.left, NEGATIONS[c.relation], c.right)


def follows(goal: t.Comparison, facts: Iterable[t.Comparison]) -> bool:
    facts = [*facts, negation(goal)]
    rows = [row for fact in facts for row in _rows(fact)]
    return _is_absurd(rows) or any(
        all(_is_absurd(rows + _rows(t.Comparison(c.left, side, c.right))) for side in "<>")
        for c in facts
        if c.relation == "!="
    )


def bound(name: str, side: int, facts: Iterable[t.Comparison]) -> Fraction | None:
    """The upper (side 1) or lower (side −1) bound that the facts put on a variable."""
    x = t.Variable(name)
    rows = _eliminate([row for fact in facts for row in _rows(fact)], keep=x)
    ends = [-form.get(t.ONE, 0) / form[x] for form, _ in rows if form.get(x, 0) * side < 0]
    return (min if side > 0 else max)(ends, default=None)


def _is_absurd(rows: list[Row]) -> bool:
    constants = ((form.get(t.ONE, 0), strict) for form, strict in _eliminate(rows, keep=t.ONE))
    return any(value < 0 or (strict and value == 0) for value, strict in constants)


def _eliminate(rows: list[Row], keep: t.Node) -> list[Row]:
    for atom in dict.fromkeys(atom for row in rows for atom in row.form):
        if atom not in (keep, t.ONE):
            above = [row for row in rows if row.form.get(atom, 0) > 0]
            below = [row for row in rows if row.form.get(atom, 0) < 0]
            rows = [row for row in rows if atom not in row.form]
            for (a, strict), (b, other) in [*product(above, below)][: MAX_ROWS - len(rows)]:
                spend(len(a) + len(b))
                rows.append(Row(_combination((-b[atom], a), (a[atom], b)), strict or other))
    return rows


def _rows(c: t.Comparison) -> list[Row]:
    signs, left, right = t.RELATIONS[c.relation], _form(c.left), _form(c.right)
    return [
        Row(_combination((Fraction(side), left), (Fraction(-side), right)), 0 not in signs)
        for side in (1, -1)
        if -side not in signs
    ]


def _combination(*terms: tuple[Fraction, Form]) -> Form:
    total: Form = defaultdict(Fraction)
    for weight, form in terms:
        for atom, coefficient in form.items():
            total[atom] += weight * coefficient
    return {atom: coefficient for atom, coefficient in total.items() if coefficient}


def _form(tree: t.Node) -> Form:
    match tree:
        case t.Number(value):
            return {t.ONE: value}
        case t.Sum(terms):
            return _combination(*((Fraction(1), _form(part)) for part in terms))
        case t.Product((t.Number(value), *rest)):
            return _combination((value, _form(rest[0] if len(rest) == 1 else t.Product((*rest,)))))
    return {tree: Fraction(1)}

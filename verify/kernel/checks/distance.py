"""The `distance` checker: every Bayes rule is somewhere at least `lower` away from this one.

Each weight multiplies one bound sign·(δ_F − δ) ≤ lower. If the weighted sum is positive for every
μ, no prior meets them all. A Bayes rule is continuous, so a bound may use a one-sided limit of δ.
"""

from fractions import Fraction

from flint import arb, ctx

from verify.errors import NotShown
from verify.explain.subjects import NOUNS, described
from verify.formula.numbers import rational_text, show
from verify.formula.text import shorten
from verify.kernel.balls import ball
from verify.kernel.checks.weights import (
    Term,
    Weight,
    ratio_bound,
    read_weights,
    require_positive,
    rule_bound,
)
from verify.kernel.expr.analytic import taylor
from verify.kernel.expr.between import settle
from verify.kernel.expr.pieces import has_switch
from verify.kernel.expr.real import enclose
from verify.kernel.expr.removable import taylor_through
from verify.kernel.expr.tree import Node
from verify.kernel.fields import Fields
from verify.kernel.subject import Subject
from verify.kernel.tabulated import Row, Tabulated
from verify.kernel.work import spend


def check(subject: Subject | Tabulated, witness: Fields) -> str:
    lower, weights = witness.rational("lower"), read_weights(witness)
    if isinstance(subject, Tabulated):
        terms, where = _of_table(subject, weights, lower)
    else:
        interval = witness.rational("from"), witness.rational("to")
        terms, where = _of_formula(subject, interval, weights, lower)
    if lower <= 0:
        raise NotShown("its lower bound is not positive")
    require_positive([(terms, None, None)])
    return (
        f"The Bayes rule of every prior, proper or not, differs by at least {rational_text(lower)} "
        f"from {where}. A weighted sum of {len(weights)} bounds on the posterior mean, all of "
        "which a nearer rule would meet, is impossible for every μ."
    )


def _of_formula(
    subject: Subject, interval: tuple[Fraction, Fraction], weights: list[Weight], lower: Fraction
) -> tuple[list[Term], str]:
    start, end = interval
    variance, terms = subject.noise.variance(), []
    places = [(w.place.rational("y"), w.place.integer("side", -1, 1)) for w in weights]
    pieces = _pieces(subject.tree, sorted({y for y, _ in places}))
    for weight, (y, side) in zip(weights, places, strict=True):
        if not start <= y <= end or (y, side) in ((start, -1), (end, 1)):
            raise NotShown(f"the point y = {show(y)} is outside its interval")
        value = _rule_at(subject.kind, pieces[y] if side else subject.tree, variance, y, side)
        if not value.is_finite():
            raise NotShown(f"the rule was not shown to be defined at y = {show(y)}")
        terms.append(rule_bound(weight, y, value + weight.sign * ball(lower), variance))
    of = "" if subject.kind == "rule" else f" of the {NOUNS[subject.kind]}"
    formula = f"the rule{of} {shorten(subject.formula)} (σ = {subject.noise.sigma})"
    return terms, f"{formula} somewhere in [{rational_text(start)}, {rational_text(end)}]"


def _pieces(tree: Node, points: list[Fraction]) -> dict[Fraction, Node]:
    """The formula around each of the increasing points. Halving soon sheds a spline's far parts."""
    if len(points) < 3 or not has_switch(tree):
        return dict.fromkeys(points, tree)
    margin, half = (points[-1] - points[0]) / 1024, len(points) // 2
    tree = _settled(tree, points[0] - margin, points[-1] + margin)
    return _pieces(tree, points[:half]) | _pieces(tree, points[half:])


def _settled(tree: Node, low: Fraction, high: Fraction) -> Node:
    return settle(tree, low, high)[0]


def _rule_at(kind: str, piece: Node, variance: arb, y: Fraction, side: int) -> arb:
    """δ(y) for side 0, else its limit from the left (−1) or from the right (1)."""
    if has_switch(piece):
        near = y + side * (abs(y) + 1) / 2 ** (ctx.prec // 2)
        piece = _settled(piece, min(y, near), max(y, near))
        if side and has_switch(piece):
            return arb("nan")
    if side == 0:  # one value of a density says nothing of its slope
        return enclose(piece, y, ctx.prec) if kind == "rule" else arb("nan")
    try:
        value, slope = _series(piece, y)
    except NotShown:
        return arb("nan")
    if kind == "rule":
        return value
    if kind == "density":
        slope = slope / value if value > 0 else arb("nan")
    return ball(y) + variance * slope


def _series(piece: Node, y: Fraction) -> list[arb]:
    try:
        return taylor(piece, y, 2, ctx.prec)
    except NotShown:  # perhaps 0/0, as y/|y| is at 0
        return taylor_through(piece, y, ball(y), 2, ctx.prec)


def _of_table(table: Tabulated, weights: list[Weight], lower: Fraction) -> tuple[list[Term], str]:
    """The values count as printed. For a density, δ is averaged from each row to the next."""
    variance, rows, terms = table.noise.variance(), table.rows, []
    if table.kind == "rule":
        for weight in weights:
            row = rows[weight.place.integer("row", 0, len(rows) - 1)]
            terms.append(rule_bound(weight, row.y, ball(row.value + weight.sign * lower), variance))
        return terms, f"{described(table)}, at some row, with the values taken as printed"

    def c(row: Row) -> arb:
        if table.kind == "density" and row.value <= 0:
            raise NotShown(f"the density is not positive at y = {show(row.y)}")
        log_m = ball(row.value).log() if table.kind == "density" else ball(row.value)
        return log_m + ball(row.y) * ball(row.y) / (2 * variance)

    for weight in weights:
        spend(ctx.prec / 4)  # two logarithms
        index = weight.place.integer("row", 0, len(rows) - 2)
        base, row = rows[index : index + 2][:: weight.sign]
        allowance = ball(lower * abs(row.y - base.y)) / variance
        terms += ratio_bound(weight, row.y, base.y, c(row) - c(base) + allowance)
    return terms, (
        f"the rule of {described(table)}, on average between two neighbouring rows, with the "
        "values taken as printed"
    )

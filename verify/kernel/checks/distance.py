"""The `distance` checker: no Bayes rule is nearer than `lower`, and one is within `upper`.

Each weight multiplies one bound sign·(δ_F − δ) ≤ lower. If the weighted sum is positive for every
μ, no prior meets them all. A Bayes rule is continuous, so a bound may use a one-sided limit of δ.
"""

from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from flint import arb, ctx

from verify.errors import BadInput, NotShown
from verify.kernel.balls import ball
from verify.kernel.checks.gaussian_sum import GaussianSum
from verify.kernel.checks.rule import Rule
from verify.kernel.checks.table import log_bound
from verify.kernel.checks.upper_bound import require_table_within, require_within
from verify.kernel.checks.weights import Term, Weight, read_weights, require_positive, rule_bound
from verify.kernel.expr import tree as t
from verify.kernel.expr.pieces import has_switch
from verify.kernel.expr.real import NAN, enclose
from verify.kernel.fields import Fields, formula
from verify.kernel.measure import Component, read_prior
from verify.kernel.subject import Subject
from verify.kernel.tabulated import Row, Tabulated
from verify.kernel.work import spend

MAX_KNOTS = 10_000


class Bounds(NamedTuple):
    interval: tuple[Fraction, Fraction]
    lower: Fraction = Fraction(0)
    weights: int = 0  # how many prove the lower bound
    single_values: bool = False  # whether it may rest on a rule's value at an isolated point
    upper: Fraction | None = None
    prior: list[Component] | None = None


def check(subject: Subject | Tabulated, witness: Fields) -> Bounds:
    given = witness.document
    if "lower" not in given and "upper" not in given:
        raise BadInput('the certificate has neither a "lower" nor an "upper" bound')
    target: Rule | Tabulated
    if isinstance(subject, Tabulated):
        target, found = subject, Bounds((subject.rows[0].y, subject.rows[-1].y))
    else:
        found = Bounds((witness.rational("from"), witness.rational("to")))
        target = Rule.of(subject, *found.interval)
    if "lower" in given:
        found = _with_lower(target, witness, found)
    if "upper" not in given:
        return found
    upper, prior = witness.rational("upper"), read_prior(witness)
    if found.single_values:
        raise NotShown("single values count for its lower bound, but never for an upper bound")
    marginal = GaussianSum.of_prior(prior, subject.noise, found.interval)
    if isinstance(target, Tabulated):
        require_table_within(target, marginal, ball(upper))
    else:
        knots = witness.items("knots", MAX_KNOTS) if "knots" in given else []
        require_within(target, [formula(knot, "knots") for knot in knots], marginal, ball(upper))
    return found._replace(upper=upper, prior=prior)


def _with_lower(target: Rule | Tabulated, witness: Fields, found: Bounds) -> Bounds:
    lower, weights = witness.rational("lower"), read_weights(witness)
    if isinstance(target, Tabulated):
        terms = _of_table(target, weights, lower)
    else:
        terms = _of_formula(target, found.interval, weights, lower)
        found = found._replace(single_values=any(not w.place.document["side"] for w in weights))
    if lower <= 0:
        raise NotShown("its lower bound is not positive")
    require_positive([(terms, None, None)])
    return found._replace(lower=lower, weights=len(weights))


def _of_formula(
    rule: Rule, interval: tuple[Fraction, Fraction], weights: list[Weight], lower: Fraction
) -> list[Term]:
    (start, end), terms = interval, []
    places = [(w.place.rational("y"), w.place.integer("side", -1, 1)) for w in weights]
    pieces = _pieces(rule, sorted({y for y, _ in places}))
    for weight, (y, side) in zip(weights, places, strict=True):
        if not start <= y <= end or (y, side) in ((start, -1), (end, 1)):
            raise NotShown("one of its points is outside its interval")
        if not (value := _value(pieces[y] if side else rule, y, side)).is_finite():
            raise NotShown("the rule is not shown to be defined at one of its points")
        terms.append(rule_bound(weight, y, value + weight.sign * ball(lower), rule.variance))
    return terms


def _pieces(rule: Rule, points: list[Fraction]) -> dict[Fraction, Rule]:
    """The rule around each of the increasing points. Halving soon sheds a spline's far parts."""
    if len(points) < 3 or not has_switch(rule.piece):
        return dict.fromkeys(points, rule)
    margin, half = (points[-1] - points[0]) / 1024, len(points) // 2
    rule = rule.between(t.Number(points[0] - margin), t.Number(points[-1] + margin))
    return _pieces(rule, points[:half]) | _pieces(rule, points[half:])


def _value(rule: Rule, y: Fraction, side: int) -> arb:
    """δ(y) for side 0, else its limit from the left (−1) or from the right (1)."""
    near = y + side * (abs(y) + 1) / 2 ** (ctx.prec // 2)
    rule = rule.between(*map(t.Number, sorted((y, near))))
    if side == 0:  # one value of a density says nothing of its slope
        return enclose(rule.piece, y) if rule.subject.kind == "rule" else NAN
    with suppress(NotShown):
        return rule.series(ball(y), 1)[0]
    return NAN


def _of_table(table: Tabulated, weights: list[Weight], lower: Fraction) -> list[Term]:
    """The values count as printed. For a density, δ is averaged from each row to the next."""
    variance, rows, terms = table.noise.variance(), table.rows, []

    def c(row: Row) -> arb:
        spend(ctx.prec / 8)
        if (log_m := log_bound(table.kind, row.value)) is None:
            raise NotShown("the density is not positive at one of its rows")
        return log_m + ball(row.y) * ball(row.y) / (2 * variance)

    for weight in weights:
        if table.kind == "rule":
            row = rows[weight.place.integer("row", 0, len(rows) - 1)]
            terms.append(rule_bound(weight, row.y, ball(row.value + weight.sign * lower), variance))
        else:  # log M(y) − log M(base) ≤ bound is ∫(e^(yν − bound) − e^(base·ν)) dH ≤ 0
            index = weight.place.integer("row", 0, len(rows) - 2)
            base, row = rows[index : index + 2][:: weight.sign]
            bound = c(row) - c(base) + ball(lower * abs(row.y - base.y)) / variance
            terms.append(Term(row.y, weight.log - bound, arb(1), arb(0)))
            terms.append(Term(base.y, weight.log, arb(-1), arb(0)))
    return terms

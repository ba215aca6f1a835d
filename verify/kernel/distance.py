"""The `distance` checker: every Bayes rule is somewhere at least `lower` away from this one.

Each weight multiplies one bound sign·(δ_F − δ) ≤ lower. If the weighted sum is positive for every
μ, no prior meets them all. A Bayes rule is continuous, so a bound may use a one-sided limit of δ.
"""

from fractions import Fraction

from flint import arb

from verify.kernel.analytic import Singular, taylor
from verify.kernel.balls import ball, precision, show
from verify.kernel.between import settle
from verify.kernel.certificate import Certificate, Fields, Invalid, rational_text
from verify.kernel.enclosure import enclose
from verify.kernel.exponential_sum import Term, require_positive
from verify.kernel.premises import NOUNS
from verify.kernel.removable import taylor_through
from verify.kernel.subject import Subject
from verify.kernel.switches import is_switch
from verify.kernel.tabulated import Row, Tabulated
from verify.kernel.text import shorten
from verify.kernel.tree import Node, nodes
from verify.kernel.weights import Weight, ratio_bound, read_weights, rule_bound
from verify.kernel.work import TooMuchWork

MAX_STEPS = 2_000_000  # parts of the formula, times points, times precision in units of 256 bits


def check(certificate: Certificate) -> str:
    witness = Fields(certificate.witness)
    lower, bits = witness.rational("lower"), witness.bits()
    with precision(bits):
        weights = read_weights(witness)
        if certificate.subject.get("kind") == "table":
            terms, where = _of_table(Tabulated.from_json(certificate.subject), weights, lower, bits)
        else:
            terms, where = _of_formula(Subject.from_json(certificate.subject), weights, witness)
    if lower <= 0:
        raise Invalid("its lower bound is not positive")
    require_positive([(terms, None, None)], bits)
    return (
        f"The Bayes rule of every prior, proper or not, differs by at least {rational_text(lower)} "
        f"from {where}. A weighted sum of {len(weights)} bounds on the posterior mean, all of "
        "which a nearer rule would meet, is impossible for every μ."
    )


def _of_formula(subject: Subject, weights: list[Weight], witness: Fields) -> tuple[list[Term], str]:
    start, end = witness.rational("from"), witness.rational("to")
    lower, bits = witness.rational("lower"), witness.bits()
    if len(weights) * len(subject.tree.steps) * max(1, bits / 256) > MAX_STEPS:
        raise TooMuchWork("the certificate asks for more arithmetic than the limit allows")
    variance, terms = subject.noise(bits) ** 2, []
    for weight in weights:
        y, side = weight.place.rational("y"), weight.place.integer("side", -1, 1)
        if not start <= y <= end or (y, side) in ((start, -1), (end, 1)):
            raise Invalid(f"the point y = {show(y)} is outside its interval")
        value = _rule_at(subject, y, side, bits)
        if not value.is_finite():
            raise Invalid(f"the rule was not shown to be defined at y = {show(y)}")
        terms.append(rule_bound(weight, y, value + weight.sign * ball(lower), variance))
    of = "" if subject.kind == "rule" else f" of the {NOUNS[subject.kind]}"
    formula = f"the rule{of} {shorten(subject.formula)} (σ = {subject.sigma})"
    return terms, f"{formula} somewhere in [{rational_text(start)}, {rational_text(end)}]"


def _rule_at(subject: Subject, y: Fraction, side: int, bits: int) -> arb:
    """δ(y) for side 0, else its limit from the left (−1) or from the right (1)."""
    piece = subject.tree
    if any(map(is_switch, nodes(piece))):
        near = y + side * (abs(y) + 1) / 2 ** (bits // 2)
        piece, _ = settle(piece, min(y, near), max(y, near), bits)
        if side and any(map(is_switch, nodes(piece))):
            return arb("nan")
    if side == 0:  # one value of a density says nothing of its slope
        return enclose(piece, y, bits) if subject.kind == "rule" else arb("nan")
    try:
        value, slope = _series(piece, y, bits)
    except Singular:
        return arb("nan")
    if subject.kind == "rule":
        return value
    if subject.kind == "density":
        slope = slope / value if value > 0 else arb("nan")
    return ball(y) + subject.noise(bits) ** 2 * slope


def _series(piece: Node, y: Fraction, bits: int) -> list[arb]:
    try:
        return taylor(piece, y, 2, bits)
    except Singular:  # perhaps 0/0, as y/|y| is at 0
        return taylor_through(piece, y, ball(y), 2, bits)


def _of_table(
    table: Tabulated, weights: list[Weight], lower: Fraction, bits: int
) -> tuple[list[Term], str]:
    """The values count as printed. For a density, δ is averaged from each row to the next."""
    variance, rows, terms = table.noise(bits) ** 2, table.rows, []
    if table.kind == "rule":
        for weight in weights:
            row = rows[weight.place.integer("row", 0, len(rows) - 1)]
            terms.append(rule_bound(weight, row.y, ball(row.value + weight.sign * lower), variance))
        return terms, f"{table.describe()}, at some row, with the values taken as printed"

    def c(row: Row) -> arb:
        if table.kind == "density" and row.value <= 0:
            raise Invalid(f"the density is not positive at y = {show(row.y)}")
        log_m = ball(row.value).log() if table.kind == "density" else ball(row.value)
        return log_m + ball(row.y**2 / 2) / variance

    for weight in weights:
        index = weight.place.integer("row", 0, len(rows) - 2)
        base, row = rows[index : index + 2][:: weight.sign]
        allowance = ball(lower * abs(row.y - base.y)) / variance
        terms += ratio_bound(weight, row.y, base.y, c(row) - c(base) + allowance)
    return terms, (
        f"the rule of {table.describe()}, on average between two neighbouring rows, with the "
        "values taken as printed"
    )

"""The weights of a `distance` or `table` witness, and the inequality that each one multiplies.

With ν = μ/σ², a prior's marginal is m(y) = e^(−y²/2σ²)·M(y), where M(y) = ∫e^(yν) dH for a positive
measure H. A bound on the rule or on a ratio of M reads ∫f dH ≤ 0 for an exponential sum f. If a
positive combination of such f is positive for every ν, no prior meets all the bounds.
"""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from flint import arb, arb_poly, ctx

from verify.errors import BadInput
from verify.kernel.balls import ball, exact
from verify.kernel.checks.sign import cells, exponential_sum
from verify.kernel.fields import Fields
from verify.kernel.work import spend

MAX_TERMS = 2_000


class Term(NamedTuple):
    """(a + bν)·exp(log + tν)."""

    t: Fraction
    log: arb
    a: arb
    b: arb


SumBetween = tuple[list[Term], Fraction | None, Fraction | None]  # a sum, and its ends or None


class Weight(NamedTuple):
    """The weight e^log on an upper bound (sign 1) or a lower bound (sign −1), at a `place`."""

    sign: int
    log: arb
    place: Fields


def read_weights(witness: Fields) -> list[Weight]:
    """The weights, divided by the first: two that are equal to it then cancel exactly."""
    items = witness.items("weights", MAX_TERMS)
    if not all(isinstance(item, dict) and Fields(item).integer("sign", -1, 1) for item in items):
        raise BadInput('each of the certificate\'s "weights" needs a "sign" of 1 or -1')
    logs = [Fields(item).rational("log_weight") for item in items]
    return [
        Weight(item["sign"], ball(log - logs[0]), Fields(item))
        for item, log in zip(items, logs, strict=True)
    ]


def rule_bound(weight: Weight, y: Fraction, bound: arb, variance: arb) -> Term:
    """sign·(δ_F(y) − bound) ≤ 0 is ∫sign·(ν − bound/σ²)·e^(yν) dH ≤ 0, by Bayes' rule."""
    return Term(y, weight.log, -weight.sign * bound / variance, arb(weight.sign))


def require_positive(stretches: Iterable[SumBetween]) -> None:
    """Show that each sum is positive between its ends. Terms with the same t are added first."""
    for terms, start, end in stretches:
        by_rate: dict[Fraction, exponential_sum.Term] = {}
        for term in terms:
            spend(14 * max(1.0, ctx.prec / 256) ** 1.5 + exact(term.t).height_bits() / 30)
            polynomial, log = arb_poly([term.a, term.b]), term.log
            if (first := by_rate.get(term.t)) is not None:
                polynomial, log = first.polynomial + polynomial * (log - first.log).exp(), first.log
            by_rate[term.t] = exponential_sum.Term(polynomial, log, ball(term.t))
        cells.require_positive(exponential_sum.ExponentialSum([*by_rate.values()]), start, end)

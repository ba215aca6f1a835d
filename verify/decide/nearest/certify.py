"""From bounds found in doubles to a certificate of a distance that the kernel has accepted."""

import math
from collections.abc import Callable, Iterator
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from fractions import Fraction
from itertools import chain

from verify.decide.accept import Accepted, Witness, accept
from verify.decide.deadline import Deadline
from verify.decide.nearest.frame import BITS, NearestPrior
from verify.decide.nearest.rule_constraints import Bound, Multipliers
from verify.kernel.subject import Subject
from verify.kernel.tabulated import Tabulated

DIGITS = 4
# An upper bound is first claimed just above the error that doubles show: a factor, and so many σ.
ROOM = (1.001, 3e-9), (1.02, 1e-7), (1.2, 1e-5), (3, 1e-3), (100, 1)


def lower_claims(
    bounds: list[Bound], sigma: float, weights: Callable[[Multipliers], list[Witness]]
) -> Iterator[Witness]:
    """The fields for a lower bound, the highest first."""
    kept = bounds[:3] + [bound for bound in bounds[3:] if len(bound.multipliers.rows) == 2]
    tries = [(value * share, dual) for value, dual in kept for share in (0.9995, 0.98, 0.5)]
    for value, dual in sorted(tries, key=lambda pair: -pair[0]):
        if value > 1e-11:
            lower = Context(DIGITS, ROUND_FLOOR).create_decimal(value * sigma)
            yield {"lower": Fraction(lower), "weights": weights(dual)}


def upper_claims(prior: NearestPrior, error: float, deadline: Deadline) -> Iterator[Witness]:
    """The fields for an upper bound, the lowest first. Out of time, every other one is skipped."""
    for index, upper in enumerate(upper_bounds(error * prior.sigma, prior.sigma)):
        if not (deadline.expired and index % 2):
            yield {"upper": upper, "prior": prior.components(exact=True)}


def upper_bounds(error: float, sigma: float) -> Iterator[Fraction]:
    """Short decimals above the error, with ever more room."""
    for factor, more in ROOM:
        if (value := error * factor + more * sigma) < math.inf:
            yield Fraction(Context(DIGITS, ROUND_CEILING).create_decimal(value))


def certify(
    subject: Subject | Tabulated,
    fields: Witness,
    lowers: Iterator[Witness],
    uppers: Iterator[Witness],
) -> Accepted | None:
    """One certificate, with the first claim of each kind that the kernel accepts."""

    def accepted(witness: Witness) -> Accepted | None:
        found = accept(subject, witness)
        return None if found and found.checked.finding.single_values else found

    best, witness = None, {"test": "distance", "bits": BITS, **fields}
    lower, upper = next(lowers, {}), next(uppers, {})
    if lower and upper and (best := accepted(witness | lower | upper)):  # as is usual
        return best
    for kind in chain([lower], lowers), chain([upper], uppers):
        for claim in filter(None, kind):
            if found := accepted(witness | claim):
                best, witness = found, witness | claim
                break
    return best

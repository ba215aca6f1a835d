"""Whether a non-negative measure is finite, and its total mass."""

from dataclasses import replace

from verify.errors import NotShown
from verify.kernel.checks.prior.marginal import Cell, marginal_of
from verify.kernel.expr.exact.comparison import sign
from verify.kernel.expr.exact.division import reciprocal
from verify.kernel.expr.exact.functions import (
    derivative,
    erfc,
    exp,
    principal_root,
    real_and_imaginary,
    substitute,
)
from verify.kernel.expr.exact.germ import germ
from verify.kernel.expr.exact.heat import Term, coefficients, collect, flow
from verify.kernel.expr.exact.ring import HALF, PI, ZERO, Sum, Y, total
from verify.kernel.measure import Component, Density, Named


def is_finite(part: Cell) -> bool:
    """An entire density can have infinite mass only in a tail."""
    low, high, density = part
    return all(end is not None or _decays(density, side) for end, side in ((low, -1), (high, 1)))


def mass_of(prior: list[Component], s: Sum) -> Sum:
    """The mass of a prior that is known to be finite."""
    weights = (germ(part.weight) for part in prior if isinstance(part, Named))
    densities: list[Component] = [part for part in prior if isinstance(part, Density)]
    return total([*weights, integral(marginal_of(densities, s))])


def _decays(density: Sum, side: int) -> bool:
    """Distinct terms cannot cancel in the mean, so a tail is integrable only if each term's is."""
    terms = collect(density)
    if edges := [(t.a, coefficients(t.edge)[1]) for t in terms if t.edge is not None]:
        # erfc(αy + β) differs from its limit, 2 or 0, by less than a multiple of exp(−(αy + β)²).
        if any(sign(slope * slope - a) <= 0 for a, slope in edges):
            raise NotShown("it was not settled whether the prior is proper")
        limits = (
            replace(t, edge=None).whole() * (1 if t.edge is None else 1 - side) for t in terms
        )
        terms = collect(total(limits))
    lasting = [t for t in terms if _growth(t, side) >= 0]
    if lasting and not any(t.survives(lasting) for t in lasting):
        raise NotShown("it was not settled whether the prior is proper")
    return not lasting


def _growth(t: Term, side: int) -> int:
    return sign(real_and_imaginary(t.a)[0]) or side * sign(real_and_imaginary(t.b)[0])


def integral(marginal: Sum) -> Sum:
    """The integral over the line of an integrable marginal, which is its prior's mass."""
    return total(map(_integral, collect(marginal)))


def _integral(t: Term) -> Sum:
    if sign(real_and_imaginary(t.a)[0]) < 0:  # the mean of the rest under N(0, s)
        s = reciprocal(t.a) * -HALF
        return substitute(flow(replace(t, a=ZERO), s), ZERO) * principal_root(PI * s * 2)
    if t.a.terms:
        raise NotShown("the prior's mass has no closed form")
    # By parts. The whole decays, so the boundary terms add up to nothing.
    return ZERO if t.edge is None else -integral(_antiderivative(t) * derivative(erfc(t.edge)))


def _antiderivative(t: Term) -> Sum:
    """Of polynomial(y)·exp(by)."""
    if not sign(t.b):
        return total(
            c * Y ** (k + 1) * reciprocal(ZERO + (k + 1)) for k, c in enumerate(t.polynomial)
        )
    over_b, parts = reciprocal(t.b), [t.factor()]
    while parts[-1].terms:
        parts.append(-derivative(parts[-1]) * over_b)
    return total(parts) * over_b * exp(Y * t.b)

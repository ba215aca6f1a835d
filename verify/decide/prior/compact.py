"""Priors f(μ)·exp(μ²/2s) on a bounded set, whose marginals have a pole that cancels.

The prior's Gaussian factor cancels the noise's and leaves M(y) = ∫ f(μ)·exp(yμ/s) dμ, as for the
rule coth y − 1/y.
"""

from math import factorial

from flint import fmpq

from verify.kernel.expr.exact.comparison import is_zero
from verify.kernel.expr.exact.division import cancel, denominators, reciprocal
from verify.kernel.expr.exact.functions import exp, power, substitute
from verify.kernel.expr.exact.heat import Measure, coefficients, collect
from verify.kernel.expr.exact.ring import HALF, PI, VARIABLE, Sum, Y, total


def behind_pole(marginal: Sum, s: Sum) -> Measure | None:
    """The signed measure of this kind that gives the marginal, if one is found.

    For z = y − pole > 0, exp(bz)/z^(k+1) is the integral over u < b of exp(uz)·(b − u)^k/k!.
    """
    if (found := _pole(marginal)) is None:
        return None
    (pole, order), u = found, Y * reciprocal(s)
    above = cancel(marginal * exp(Y * u * HALF) * power(Y - pole, order))
    shifted = total(substitute(t.whole(), Y + pole) for t in collect(above))
    steps, height = [], power(PI * reciprocal(s) * 2, HALF)
    for t in collect(shifted):
        if t.a.terms or t.is_wave or t.edge is not None or len(t.polynomial) > order:
            return None
        pairs = zip(range(order - 1, -1, -1), t.polynomial, strict=False)
        spline = total(c * (t.b - u) ** k * fmpq(1, factorial(k)) for k, c in pairs)
        steps.append((s * t.b, spline * exp(u * (Y * HALF - pole)) * height))
    # The pole cancels just when the pieces do, to the left of them all.
    return Measure(steps=tuple(steps)) if is_zero(total(f for _, f in steps)) else None


def _pole(f: Sum) -> tuple[Sum, int] | None:
    """The zero of f's one denominator, if that is linear, and its order."""
    below = {g: k for g, k in denominators(f).items() if g.varies}
    if (lowest := min((m.powers.get(VARIABLE, 0) for m in f.terms), default=0)) < 0:
        below[Y] = -int(lowest)
    if len(below) != 1:
        return None
    ((g, order),) = below.items()
    *lower, leading = coefficients(g)
    # g may be a power of a linear sum, multiplied out. If it is not, `collect` will say so.
    return lower[-1] * reciprocal(leading) * fmpq(-1, len(lower)), order * len(lower)

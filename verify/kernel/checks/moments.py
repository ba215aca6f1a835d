"""The moments test: the posterior mean of a square cannot be negative.

Given y = x, u = (μ − centre)/σ has E exp(su) = exp(−s·centre/σ)·M(x + σs)/M(x), so the formula's
Taylor series at x fixes every posterior moment. The witness is a polynomial p with E p(u)² < 0:
its coefficients are a vector v with vᵀAv < 0 for the Hankel matrix A of those moments.
"""

from fractions import Fraction
from typing import NamedTuple

from flint import arb, arb_poly, arb_series, ctx

from verify.errors import NotShown
from verify.kernel.balls import ball, precision
from verify.kernel.expr.calculus import taylor
from verify.kernel.fields import Fields, rational
from verify.kernel.subject import Subject
from verify.kernel.work import spend

MAX_ORDER = 400


class NegativeSquare(NamedTuple):
    at: Fraction
    degree: int
    mean: arb
    variance: arb  # of the posterior, as the formula would have it


def check(subject: Subject, witness: Fields) -> NegativeSquare:
    x, centre = witness.rational("at"), witness.rational("centre")
    vector = [rational(v, "vector") for v in witness.items("vector", MAX_ORDER + 1)]
    degree = max(len(vector) - 1, 1)
    moments = posterior_moments(subject, x, centre, 2 * degree + 1)
    if not (mean := mean_square(vector, moments)) < 0:
        raise NotShown("the posterior mean of its square is not shown to be negative")
    variance = (moments[2] - moments[1] ** 2) * subject.noise.variance()
    return NegativeSquare(x, degree, mean, variance)


def mean_square(vector: list[Fraction], moments: list[arb]) -> arb:
    p = arb_poly([ball(v) for v in vector])
    return sum((c * moments[k] for k, c in enumerate((p * p).coeffs())), arb(0))


def posterior_moments(subject: Subject, x: Fraction, centre: Fraction, length: int) -> list[arb]:
    """E uᵏ given y = x, for k below `length`, as the formula would have them."""
    spend(8 * length * (1 + ctx.prec / 256))
    sigma = subject.noise.variance().sqrt()
    with precision(length=length):
        factor, exponent, rule = (  # each as a series in s, at y = x + σs
            arb_series([c * sigma**k for k, c in enumerate(taylor(part, x, length))])
            for part in subject.near(x)
        )
        if factor[0].contains(0):
            raise NotShown("the density may be 0 at its point")
        of_rule = ((rule - ball(centre)) / sigma).integral()
        cumulants = arb_series([0, *exponent.coeffs()[1:]]) + of_rule
        generating = cumulants.exp() * factor / factor[0]
        return [generating[k] * arb.fac_ui(k) for k in range(length)]

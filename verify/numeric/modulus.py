"""The modulus probe: a characteristic function ψ(t) = M(it)/M(0) never exceeds 1."""

from contextlib import suppress
from fractions import Fraction
from functools import partial

from flint import acb_poly, arb, ctx, fmpq_poly

from verify.formula.wording import say
from verify.kernel.balls import precision
from verify.numeric.finding import PREC, ZERO, Finding, rounded
from verify.priors import Candidate
from verify.priors.exact import GUARD, real, tighten

GRID = [Fraction(2) ** k for k in (*range(11), *range(-1, -7, -1))]


@precision(53, 10)
def modulus(candidate: Candidate, prec: int = PREC) -> Finding:
    """Look for a real t with |ψ(t)| > 1."""
    with precision(prec + GUARD):
        summits = _summits(candidate.growth(ZERO))
    for t in GRID + summits:
        (excess,) = tighten(partial(_log_modulus, candidate, t), prec)
        if excess > 0:
            statement = say("$|ψ(t)| > 1$, and no characteristic function exceeds 1.")
            return Finding("modulus", True, statement, {"t": t}, "log|ψ(t)|", excess)
    return Finding("modulus", False, say("No $t$ was found with $|ψ(t)| > 1$."))


def _log_modulus(candidate: Candidate, t: Fraction) -> list[arb]:
    """log |ψ(t)|, from m = φ·M."""
    return [candidate.log_modulus(ZERO, t) - candidate.log_modulus(ZERO, ZERO) - real(t * t / 2)]


def _summits(growth: fmpq_poly) -> list[Fraction]:
    """Where an even polynomial is positive if it is anywhere: at a maximum, or past every root."""
    in_square = fmpq_poly(growth.coeffs()[::2])
    if in_square.degree() < 2:
        return []
    points = []
    slope = in_square.derivative()
    with suppress(ValueError):  # roots too close to tell apart propose nothing
        roots = acb_poly(slope).roots(tol=1e-30, maxprec=4 * ctx.prec)
        peaks = [u.real.sqrt() for u in roots if u.real > 0 and u.imag.contains(0)]
        points = [rounded(t, digits) for digits in (3, 25) for t in peaks]
    if in_square.leading_coefficient() > 0:
        beyond = 2 * arb(acb_poly(in_square).root_bound()).sqrt()
        points.append(rounded(beyond, 1))
    return points

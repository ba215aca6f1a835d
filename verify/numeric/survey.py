"""All the probes of one polynomial, put so that any failure means that no prior gives it."""

from fractions import Fraction

from verify.errors import BadInput
from verify.kernel.balls import precision
from verify.numeric.bochner import bochner
from verify.numeric.extension import NAME, no_extension
from verify.numeric.finding import PREC, ZERO, Finding
from verify.numeric.flow import blow_up
from verify.numeric.inverse import negative_density
from verify.numeric.modulus import modulus
from verify.numeric.polynomial import MAX_DIGITS, Polynomial
from verify.priors.exact import Number, positive, real

PROBES = (modulus, bochner, negative_density, blow_up)


def survey(
    polynomial: Polynomial, time: Number = "1e-6", bound: Number = "1e100", prec: int = PREC
) -> list[Finding]:
    """The witness against a backward extension of this time and bound, then the four probes."""
    s, B = positive("backward time", time), positive("bound", bound)
    if s >= Fraction(1, 2):
        raise BadInput("the backward time must be below 1/2, where the flow reaches the prior")
    if max(1 / s, B) > 10**MAX_DIGITS:
        raise BadInput(f"the time goes down to 1e-{MAX_DIGITS}, and the bound up to 1e{MAX_DIGITS}")
    if polynomial.degree > 2 or _leaves_room(polynomial, s, B, prec):
        extension = no_extension(polynomial, s, B, prec)
    else:
        statement = "m itself reaches or nears the bound B, so breaking it would prove nothing."
        extension = Finding(NAME, False, statement)
    return [extension, *(probe(polynomial, prec) for probe in PROBES)]


def _leaves_room(quadratic: Polynomial, s: Fraction, B: Fraction, prec: int) -> bool:
    """Is B at least sup m/√(1 − 2s), which the flow of a Bayes marginal never exceeds?"""
    peak, slope, curve = (*quadratic.coefficients, ZERO, ZERO)[:3]
    if curve < 0:
        peak -= slope * slope / (4 * curve)
    elif slope or curve:
        return False
    with precision(prec):
        return bool(real(peak) - real(1 - 2 * s).log() / 2 < real(B).log())

"""From exact algebra to the numerical rule: a sum in balls, on an interval rounded outwards."""

from fractions import Fraction
from functools import cache

from flint import acb, acb_poly, arb, arb_poly

from verify.errors import NotShown
from verify.kernel.balls import midpoint, precision
from verify.kernel.checks.sign.cells import require_positive
from verify.kernel.checks.sign.exponential_sum import ZERO, ExponentialSum, Term
from verify.kernel.expr.exact.comparison import is_zero, lowest_terms
from verify.kernel.expr.exact.functions import real_and_imaginary
from verify.kernel.expr.exact.heat import collect
from verify.kernel.expr.exact.ring import Sum
from verify.kernel.expr.exact.values import ball

MAX_BITS = 16_384


def require_positive_sum(f: Sum, low: Sum | None, high: Sum | None, bits: int) -> None:
    """Show that a real sum of polynomial × exp(quadratic) is positive on [low, high]."""
    with precision(bits):
        ends = _outside(low, -1, bits), _outside(high, 1, bits)
        require_positive(ExponentialSum(_in_balls(f, bits)), *ends)


def _in_balls(f: Sum, bits: int) -> list[Term]:
    """f is real, so it is the sum of the real parts of its terms."""
    shared = cache(lambda constant: ball(constant, bits).real if constant.terms else ZERO)
    terms = []
    for term in collect(f):
        if term.edge is not None:
            raise NotShown("a sum with an error function is not enclosed")
        (curve, chirp), (rate, frequency) = real_and_imaginary(term.a), real_and_imaginary(term.b)
        coefficients = [ball(c, bits) for c in term.polynomial]
        log = max(c.abs_upper() for c in coefficients).log().mid()  # any scale would be sound
        coefficients = [c / log.exp() for c in coefficients]
        exponent = log, shared(lowest_terms(rate)), shared(lowest_terms(curve))
        if is_zero(frequency) and is_zero(chirp):
            terms.append(Term(arb_poly([c.real for c in coefficients]), *exponent))
        else:
            phase = acb_poly([0, acb(0, shared(frequency)), acb(0, shared(chirp))])
            terms.append(Term(acb_poly(coefficients), *exponent, phase))
    return terms


def _outside(end: Sum | None, direction: int, bits: int) -> Fraction | None:
    """A multiple of 2^−bits at or beyond the end."""
    if end is None:
        return None
    if not abs(value := ball(end, bits).real * direction) < arb(2) ** bits:
        raise NotShown("an end of an interval is too far out for the precision")
    return direction * midpoint((value * 2**bits).upper().ceil().upper()) / 2**bits

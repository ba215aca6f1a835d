"""The exact sign and zeros of a real polynomial whose coefficients are constants."""

from collections import deque
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain, pairwise

from flint import fmpq, fmpq_poly

from verify.decide.prior.interval import Interval, constant, rounded, target
from verify.errors import NotShown
from verify.kernel.expr.exact.comparison import sign
from verify.kernel.expr.exact.division import quotient, reciprocal
from verify.kernel.expr.exact.functions import power, substitute
from verify.kernel.expr.exact.heat import coefficients
from verify.kernel.expr.exact.ring import HALF, ONE, ZERO, Sum, Y, number
from verify.kernel.work import spend


def negative_point(p: Sum, interval: Interval) -> Fraction | None:
    """A point of the interval where p < 0, or None if it is shown that there is none."""
    c = coefficients(p)
    if not c or (len(c) == 1 and sign(c[0]) >= 0):
        return None
    for probe in chain((x for x in _probes(p, c) if x in interval), interval.ends):
        if sign(substitute(p, probe)) < 0:
            return interval.negative_near(p, target(probe))
    return None


def _probes(p: Sum, c: tuple[Sum, ...]) -> Iterable[Sum]:
    """A point in each stretch between consecutive zeros, and beyond the outer ones."""
    if len(c) == 1:
        return [ZERO]
    centre = c[-2] * reciprocal(c[-1]) * fmpq(-1, len(c) - 1)
    if len(c) <= 3:
        offset = substitute(p, centre) * reciprocal(c[-1])  # the zeros are at centre ± √−offset
        reach = constant(2 ** (int(abs(rounded(offset))).bit_length() // 2 + 2))
        if len(c) == 3 and sign(offset + reach * reach) <= 0:
            raise NotShown("the zeros of a quadratic were not bounded")
        return [centre, centre + reach, centre - reach]
    shift, scale, monic = _rational_form(p, centre)
    return (shift + scale * number(x) for x in _separators(monic))


def _separators(p: fmpq_poly) -> Iterator[fmpq]:
    """Points that are not zeros of p: one beyond each outer zero, and one between any two.

    flint can isolate roots too, but cannot be stopped at a deadline.
    """
    p //= p.gcd(p.derivative())
    n = p.degree()
    # Fujiwara's bound: every zero is within twice the largest |p[n − k]/p[n]|^(1/k).
    sizes = (int(abs(p[n - k] / p[n]).ceil().bit_length()) // k for k in range(1, n + 1))
    bound = fmpq(2) ** (max(sizes, default=0) + 3)
    yield from (bound, -bound)
    stretches = deque([(-bound, bound)])
    while stretches:
        spend(0)
        a, b = stretches.popleft()
        # Descartes's rule: (a, b) holds no more zeros than this polynomial has changes of sign.
        image = fmpq_poly(p(fmpq_poly([a, b - a])).coeffs()[::-1])(fmpq_poly([1, 1]))
        signs = [c > 0 for c in image.numer().coeffs() if c]
        if sum(left != right for left, right in pairwise(signs)) > 1:
            middle = (a + b) / 2
            while p(middle) == 0:
                middle = (middle + b) / 2
            yield middle
            stretches += [(a, middle), (middle, b)]


def _rational_form(p: Sum, centre: Sum) -> tuple[Sum, Sum, fmpq_poly]:
    """A shift and a scale such that p(shift + scale·y) is a multiple of a rational polynomial."""
    for shift in (ZERO, centre):
        c = coefficients(substitute(p, Y + shift) if shift.terms else p)
        for scale in _scales(c):
            monic = _rational(tuple(a * scale**k for k, a in enumerate(c)))
            if monic is not None:
                return shift, scale, monic
    raise NotShown("a polynomial has irrational coefficients")


def _scales(c: tuple[Sum, ...]) -> Iterator[Sum]:
    """1; and then the scale that the two closest powers with a coefficient imply."""
    yield ONE
    present = [k for k, a in enumerate(c) if sign(a)]
    if len(present) > 1:
        j, k = min(pairwise(present), key=lambda pair: pair[1] - pair[0])
        ratio = quotient(c[j], c[k])
        if ratio is not None and len(ratio.terms) == 1:
            irrational = Sum(dict.fromkeys(ratio.terms, fmpq(1)))
            yield power(irrational * sign(irrational), fmpq(1, k - j))


def zeros(p: Sum) -> list[Sum]:
    """The real zeros of p's linear and quadratic factors."""
    c = coefficients(p)
    if len(c) == 2:
        return [-c[0] * reciprocal(c[1])] if sign(c[1]) else []
    if len(c) == 3 and sign(c[2]):
        discriminant = c[1] * c[1] - c[0] * c[2] * 4
        if sign(discriminant) < 0:
            return []
        root, scale = power(discriminant, HALF), reciprocal(c[2]) * HALF
        return [(root - c[1]) * scale, (-root - c[1]) * scale]
    monic = _rational(c) if 3 < len(c) <= 60 else None
    factors = [f.coeffs() for f, _ in monic.factor()[1] if f.degree() <= 2] if monic else []
    return [x for f in factors for x in zeros(sum((Y**k * a for k, a in enumerate(f)), number(0)))]


def _rational(c: tuple[Sum, ...]) -> fmpq_poly | None:
    """The polynomial over its leading coefficient, if that leaves rational coefficients."""
    ratios = [None if (q := quotient(a, c[-1])) is None else q.rational for a in c]
    return None if any(r is None for r in ratios) or not sign(c[-1]) else fmpq_poly(ratios)

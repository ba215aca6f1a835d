"""Is a sum of polynomial × exp(quadratic) non-negative? Exactly if it can be, else by balls."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import accumulate

from flint import arb

from verify.decide.prior import polynomials
from verify.decide.prior.bisection import bisect
from verify.decide.prior.interval import Interval, by_value, constant, target
from verify.decide.prior.squares import without_squares
from verify.errors import NotShown
from verify.kernel.balls import precision
from verify.kernel.expr.exact.comparison import is_zero, sign
from verify.kernel.expr.exact.division import reciprocal, root
from verify.kernel.expr.exact.functions import conjugate, log, power, real_and_imaginary, substitute
from verify.kernel.expr.exact.heat import Y2, Term, coefficients, collect
from verify.kernel.expr.exact.ring import HALF, ZERO, Sum, Y, total
from verify.kernel.expr.exact.values import ball


def negative_point(f: Sum, interval: Interval) -> Fraction | None:
    """A point of the interval where the real sum f is negative, or None if f ≥ 0 is proved there.

    If neither is shown, this raises NotShown.
    """
    terms = collect(f)
    if (p := as_polynomial(terms)) is not None:
        with suppress(NotShown):
            return polynomials.negative_point(p, interval)
        with suppress(NotShown):
            if (odd := without_squares(p)) != p and negative_point(odd, interval) is None:
                return None
    families = _families(terms)
    if all(_is_nonnegative(family, interval) for family in families):
        return None
    if any(t.edge is not None for t in terms):
        return _sample(f, terms, interval)
    if len(families) == 1 and not interval.ends and (point := _trough(f, terms)) is not None:
        return point
    if len(f.terms) <= 100 and (r := root(f, 2)) is not None and r == conjugate(r):
        return None
    return bisect(f, terms, interval)


def as_polynomial(terms: Sequence[Term]) -> Sum | None:
    """A polynomial of the same sign everywhere: for one term, or a difference of two Gaussians."""
    if len(terms) > 2 or any(t.edge is not None or t.is_wave for t in terms):
        return None
    if len(terms) < 2:
        return total(t.factor() for t in terms)
    if any(len(t.polynomial) > 1 for t in terms):
        return None
    plus, minus = sorted(terms, key=lambda t: -sign(t.polynomial[0]))
    u, v = plus.polynomial[0], minus.polynomial[0]
    if sign(u) * sign(v) >= 0:
        return u + v
    # Squaring leaves no square root in the ratio, so that a boundary is recognised.
    balance = log(u * u * reciprocal(v * v)) * HALF
    return Y2 * (plus.a - minus.a) + Y * (plus.b - minus.b) + balance


def _families(terms: Sequence[Term]) -> list[list[Term]]:
    """The terms, grouped by the real part of their exponent."""
    groups: dict[tuple[Sum, Sum], list[Term]] = {}
    for t in terms:
        groups.setdefault((real_and_imaginary(t.a)[0], real_and_imaginary(t.b)[0]), []).append(t)
    return list(groups.values())


def _is_nonnegative(family: Sequence[Term], interval: Interval) -> bool:
    """Whether the plain term outweighs the least that the waves and error functions can be."""
    waves = [t for t in family if t.is_wave]
    edged = [t for t in family if t.edge is not None]
    plain = total(t.factor() for t in family if t.edge is None and t not in waves)
    if any(len(t.polynomial) > 1 for t in waves + edged):
        return False
    try:
        plain += _least_of_edges(edged)
        squares = [t.polynomial[0] * conjugate(t.polynomial[0]) for t in waves]
        # w·e^(iθ) and its conjugate make 2|w|·cos, and |w| need not be written out.
        if len(waves) == 2 and not plain.varies and is_zero(squares[0] - squares[1]):
            return sign(plain) > 0 and sign(plain * plain - squares[0] * 4) >= 0
        swing = total(power(square, HALF) for square in squares)
        return polynomials.negative_point(plain - swing, interval) is None
    except NotShown:
        return False


def _least_of_edges(edged: list[Term]) -> Sum:
    """Σ c·erfc(α(y − t)) is a smoothed staircase, so it is no lower than the lowest stair."""
    stairs: dict[Sum, list[tuple[Sum, Sum]]] = {}
    for t in edged:
        centre, slope = _edge(t)
        stairs.setdefault(slope, []).append((centre, t.polynomial[0] * 2))
    lowest = []
    for rises in stairs.values():
        rises.sort(key=lambda rise: by_value(rise[0]), reverse=True)
        lowest.append(min(accumulate((h for _, h in rises), initial=ZERO), key=by_value))
    return total(lowest)


def _edge(t: Term) -> tuple[Sum, Sum]:
    assert t.edge is not None
    intercept, slope = coefficients(t.edge)
    if sign(slope) <= 0:
        raise NotShown("an error function has no slope")
    return -intercept * reciprocal(slope), slope


def _sample(f: Sum, terms: Sequence[Term], interval: Interval) -> Fraction:
    """Look for a negative value around each error function's edge."""
    edges = [_edge(t) for t in terms if t.edge is not None]
    for step in (0, *(side * 2**k for k in range(-1, 12) for side in (1, -1))):
        for centre, slope in edges:
            x = centre + reciprocal(slope) * constant(Fraction(step))
            if x in interval and sign(substitute(f, x)) < 0:
                return interval.negative_near(f, target(x))
    raise NotShown("the sign of a deconvolution with error functions was not settled")


def _trough(f: Sum, family: Sequence[Term]) -> Fraction | None:
    """A negative point of a constant plus one wave: w·e^(iωy) is least where ωy = π − arg w."""
    waves = [t for t in family if t.is_wave]
    if len(waves) != 2 or any(len(t.polynomial) > 1 or t.a != conjugate(t.a) for t in family):
        return None
    frequency = real_and_imaginary(waves[0].b)[1]
    real, imaginary = real_and_imaginary(waves[0].polynomial[0])
    side = sign(real)

    def bottom(bits: int) -> arb:
        with precision(bits):
            phase = (ball(imaginary, bits).real / ball(real, bits).real).atan()
            angle = arb.pi() * (side > 0) - phase if side else arb.pi() * sign(imaginary) / 2
            return angle / ball(frequency, bits).real

    return Interval().negative_near(f, bottom)

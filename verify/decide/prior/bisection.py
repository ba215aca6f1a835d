"""The sign of a sum of polynomial × exp(quadratic), by balls: dominant terms in the tails, and
Taylor bounds on ever smaller pieces between them."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from math import isqrt, lcm

from flint import acb, acb_poly, acb_series, arb

from verify.decide.prior.interval import Interval, by_value, constant, rounded
from verify.errors import NotShown
from verify.kernel import balls
from verify.kernel.expr.exact.comparison import sign
from verify.kernel.expr.exact.division import quotient
from verify.kernel.expr.exact.functions import derivative, real_and_imaginary, substitute
from verify.kernel.expr.exact.heat import Term
from verify.kernel.expr.exact.ring import Sum
from verify.kernel.expr.exact.values import ball
from verify.kernel.work import spend

ORDER = 8  # of the Taylor bounds; also the highest order of an exact zero that is recognised
MAX_BITS = 8192
UNSETTLED = "the sign of its deconvolution was not settled"


def bisect(f: Sum, terms: Sequence[Term], interval: Interval) -> Fraction | None:
    """A point of the interval where f < 0, or None if f ≥ 0 is proved there."""
    low, high, whole = _window(terms, interval)
    enclosed = cache(lambda bits: [_Enclosed.of(t, bits) for t in terms])
    order = cache(lambda x: _order_of_zero(f, x))
    pieces = deque([(low, high)])
    while pieces:
        left, right = pieces.popleft()
        middle = _middle(left, right)
        size = max(abs(left), abs(right), Fraction(1)) / min(right - left, Fraction(1))
        bits = 256 * (2 + int(size).bit_length() // 64)
        if bits > MAX_BITS:
            raise NotShown(UNSETTLED)
        with balls.precision(bits, ORDER + 1):
            piece = _Piece(enclosed(bits), left, middle, right)
            if piece.at_middle[0] < 0 and constant(middle) in interval:
                return middle
            if piece.is_positive():
                continue
            # Beside a zero of order k, f has the sign of its k-th derivative times (y − zero)^k.
            ends = ((x, side) for x, side in ((left, 1), (right, -1)) if piece.may_vanish(x))
            if any((k := order(x)) and piece.throughout[k] * side**k > 0 for x, side in ends):
                continue
        pieces += [(left, middle), (middle, right)]
    if not whole:
        raise NotShown(UNSETTLED)
    return None


def _middle(left: Fraction, right: Fraction) -> Fraction:
    """A simple number near the centre, so that a zero at a simple number becomes an end."""
    centre, width = (left + right) / 2, right - left
    for simple in (Fraction(0), centre.limit_denominator(isqrt(int(1 / width)) + 1)):
        if abs(simple - centre) <= width / 4:
            return simple
    scale = 10 ** len(str(int(4 / width)))
    return Fraction(round(centre * scale), scale)


def _order_of_zero(f: Sum, x: Fraction) -> int:
    for k in range(ORDER):
        if sign(substitute(f, constant(x))):
            return k
        f = derivative(f)
    return ORDER


@dataclass(frozen=True)
class _Enclosed:
    """A term in balls."""

    polynomial: acb_poly
    a: acb
    b: acb

    @classmethod
    def of(cls, t: Term, bits: int) -> "_Enclosed":
        return cls(
            acb_poly([ball(c, bits) for c in t.polynomial]), ball(t.a, bits), ball(t.b, bits)
        )

    def log_size(self, x: arb) -> arb:
        size = acb_poly([abs(c) for c in self.polynomial.coeffs()])(abs(x) + 1).real
        return (size.log() + (self.a.real * x + self.b.real) * x).mid()


class _Piece:
    """f over the exponential of its largest term, on [left, right]. That keeps its sign."""

    def __init__(self, terms: list[_Enclosed], left: Fraction, middle: Fraction, right: Fraction):
        self.middle = x = balls.ball(middle)
        largest = max(terms, key=lambda t: t.log_size(x))
        a, b = largest.a.real.mid(), largest.b.real.mid()
        # Each term as a polynomial and an exponent in u = y − middle.
        shift = acb_poly([x, 1])
        self.terms = [(t.polynomial(shift), acb_poly([0, t.b - b, t.a - a])(shift)) for t in terms]
        self.reach = balls.ball(max(right - middle, middle - left))
        self.span = balls.ball(left - middle).union(balls.ball(right - middle))
        self.at_middle, self.throughout = self._taylor(arb(0)), self._taylor(self.span)

    def _taylor(self, u: arb) -> list[arb]:
        shift, series = acb_poly([u, 1]), acb_series([0])
        for polynomial, exponent in self.terms:
            spend(0)
            series += acb_series(polynomial(shift)) * acb_series(exponent(shift)).exp()
        found = [c.real for c in series.coeffs()]
        return found + [arb(0)] * (ORDER + 1 - len(found))

    def may_vanish(self, x: Fraction) -> bool:
        u = balls.ball(x) - self.middle
        return bool(sum((p(u) * e(u).exp() for p, e in self.terms), acb(0)).contains(0))

    def is_positive(self) -> bool:
        least = self.at_middle[0]
        for k, c in enumerate([*self.at_middle[1:ORDER], self.throughout[ORDER]], 1):
            if k % 2 or not c >= 0:
                least -= c.abs_upper() * self.reach**k
        return bool(least > 0 or sum(map(self._floor, *zip(*self.terms, strict=True))) > 0)

    def _floor(self, polynomial: acb_poly, exponent: acb_poly) -> arb:
        """A lower bound on one term, which stays sharp where its exponent varies greatly."""
        p, e = polynomial(self.span), exponent(self.span)
        if e.imag.is_zero() and p.real > 0:
            return p.real.lower() * e.real.lower().exp()
        return -p.abs_upper() * e.real.upper().exp()


def _window(terms: Sequence[Term], interval: Interval) -> tuple[Fraction, Fraction, bool]:
    """Where to bisect, and whether f ≥ 0 there would prove it on all of the interval."""
    ends = [rounded(end) for end in interval.ends]
    if len(ends) < 2 and (period := _period(terms)) is not None:
        reaches: list[Fraction | None] = [period, period]
    else:
        sides = ((-1, interval.low), (1, interval.high))
        reaches = [_reach(terms, side) if end is None else Fraction(0) for side, end in sides]
    far = 2 * max(
        Fraction(1), *map(abs, ends), *(Fraction(64) if r is None else r for r in reaches)
    )
    low = -far if interval.low is None else _outside(interval.low, -1)
    high = far if interval.high is None else _outside(interval.high, 1)
    return low, high, None not in reaches


def _outside(end: Sum, side: int) -> Fraction:
    if end.rational is not None:
        return balls.fraction(end.rational)
    near = rounded(end)
    beyond = near + side * (abs(near) + 1) / 2**200
    if sign(constant(beyond) - end) != side:
        raise NotShown(UNSETTLED)
    return beyond


def _period(terms: Sequence[Term]) -> Fraction | None:
    """More than a period, if f is one exponential times a periodic function."""
    parts = [real_and_imaginary(t.b) for t in terms]
    shapes = {(t.a, real, len(t.polynomial)) for t, (real, _) in zip(terms, parts, strict=True)}
    frequencies = [imaginary for _, imaginary in parts if imaginary.terms]
    if not frequencies or len(shapes) > 1 or len(terms[0].polynomial) > 1:
        return None
    ratios = [
        None if (q := quotient(w, frequencies[0])) is None else q.rational for w in frequencies
    ]
    if any(ratio is None for ratio in ratios) or not sign(frequencies[0]):
        return None
    return 7 * lcm(*(int(r.q) for r in ratios if r)) / abs(rounded(frequencies[0], MAX_BITS))


def _reach(terms: Sequence[Term], side: int) -> Fraction | None:
    """An R such that one real monomial outweighs all the others wherever side·y ≥ R."""
    rates = [(real_and_imaginary(t.a)[0], real_and_imaginary(t.b)[0] * side) for t in terms]
    waves = [(t.a, t.b * side) != rate for t, rate in zip(terms, rates, strict=True)]
    top = max(
        range(len(terms)),
        key=lambda j: (*map(by_value, rates[j]), len(terms[j].polynomial), not waves[j]),
    )
    if waves[top]:
        return None
    degree = len(terms[top].polynomial) - 1
    with balls.precision(MAX_BITS // 4):
        lead, others = _size(terms[top].polynomial[-1]), []
        for j, (t, (a, b)) in enumerate(zip(terms, rates, strict=True)):
            gaps = [ball(gap, MAX_BITS // 4).real for gap in (a - rates[top][0], b - rates[top][1])]
            monomials = enumerate(t.polynomial[:-1] if j == top else t.polynomial)
            others += [(_size(c) / lead, k - degree, *gaps) for k, c in monomials if c.terms]
        for exponent in (*range(24), *range(24, 1100, 8)):
            spend(0)
            r = arb(2) ** exponent
            # c·y^k·exp(ay² + by) decreases from R on if a ≤ 0 and k/R + 2aR + b ≤ 0.
            if all(a <= 0 and max(k, 0) / r + 2 * a * r + b <= 0 for _, k, a, b in others) and (
                sum((c * r**k * ((a * r + b) * r).exp() for c, k, a, b in others), arb(0)) < 1
            ):
                return Fraction(2**exponent)
    return None


def _size(c: Sum) -> arb:
    return abs(ball(c, MAX_BITS // 4))

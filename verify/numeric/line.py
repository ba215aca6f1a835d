"""Integrals along a vertical line of the plane. The inverse transform and the heat flow are two."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, islice, repeat
from operator import mul

from flint import acb, acb_poly, arb, arb_poly, fmpq_poly

from verify.kernel.balls import exact, midpoint, precision
from verify.numeric.finding import ZERO
from verify.numeric.polynomial import Polynomial
from verify.priors import Candidate, integral
from verify.priors.exact import GUARD, real

# A hump above e^MAX_HUMP would have to cancel to more digits than are worth carrying.
MAX_HUMP = 3000
PRODUCT_GUARD = 64  # These spare bits absorb the rounding errors that repeated products build up.


@dataclass(frozen=True)
class Line:
    """f(t) = M(x + it)/M(x) · exp(−damping·t² − i·frequency·t), so f(−t) is its conjugate."""

    candidate: Candidate
    x: Fraction
    damping: Fraction

    def function(self, frequency: Fraction) -> Callable[[acb], acb]:
        """f, at the working precision."""
        return self.candidate.characteristic(self.x, self._weight(frequency))

    @cached_property
    def envelope(self) -> fmpq_poly:
        """An even polynomial above log |f|."""
        growth = self.candidate.growth(self.x)
        return growth - fmpq_poly([0, 0, exact(self.damping)]) if self.damping else growth

    @property
    def decays(self) -> bool:
        return bool(self.envelope.leading_coefficient() < 0)

    def cutoff(self, prec: int) -> tuple[arb, arb]:
        """An exact T past which |f| < 2^-prec, and a bound on ∫ |f| from there on. f must decay."""
        with precision(prec + GUARD):
            floor, shape = -prec * arb.const_log2(), arb_poly(self.envelope)
            start = min((floor / b).root(k).mid() for k, b in enumerate(shape.coeffs()) if b < 0)
            return _tail(shape, start, floor)

    def integral(self, frequency: Fraction, end: Fraction, prec: int) -> arb:
        """∫ f over [−end, end], within about 2^-prec if that is affordable."""
        bits = self._bits(real(end), prec)
        if bits is None:
            return arb(0, arb.pos_inf())
        bits += int(abs(frequency) * end).bit_length()  # so many cancel in the phase
        with precision(bits + GUARD):
            f, scale = self.function(frequency), arb(2) ** (bits - prec)
            limit = _affordable(self.envelope.degree(), bits)
            half = integral(lambda t, _: f(t), 0, end, scale=scale, prec=bits, evaluations=limit)
            return 2 * half.real

    def whole_integral(self, frequency: Fraction, prec: int) -> arb:
        """∫ f over the line, tails included. f must decay."""
        end, tail = self.cutoff(prec + 4)
        bits = self._bits(end, prec)
        guard = PRODUCT_GUARD if isinstance(self.candidate, Polynomial) else GUARD
        with precision((bits or prec) + guard):
            inner = None if bits is None else self._trapezoid(frequency, end, prec + 4)
            if inner is None:
                inner = self.integral(frequency, midpoint(end), prec)
            return inner + arb(0, 2 * tail)

    def log_ratio(self, x: Fraction) -> arb:
        """log M(x) − log M(self.x), at the working precision."""
        rise = self.candidate.log_modulus(x, ZERO) - self.candidate.log_modulus(self.x, ZERO)
        return rise + (exact(x) ** 2 - exact(self.x) ** 2) / 2

    def _weight(self, frequency: Fraction) -> acb_poly:
        return acb_poly([0, acb(0, -exact(frequency)), -exact(self.damping)])

    def _trapezoid(self, frequency: Fraction, end: arb, prec: int) -> arb | None:
        """The trapezoid rule on [−end, end], widened by its error on the whole line.

        If f decays in the strip |Im t| ≤ a, and ∫ |f| along its two edges adds up to N, Poisson's
        summation formula bounds the error of the trapezoid rule with step h by N/(e^(2πa/h) − 1).
        None if there is no such strip, or if adaptive quadrature would be cheaper.
        """
        degree, exponent = self.envelope.degree(), self._weight(frequency)
        a = (2 * end / (degree + 1)).mid()
        if polynomial := isinstance(self.candidate, Polynomial):
            exponent += self.candidate.exponent(self.x)
        # The real parts of these two polynomials bound log |f(t ± ia)| from above.
        edges = [exponent(acb_poly([acb(0, b), 1])) for b in (a, -a)]
        if not polynomial:
            for side, x in enumerate((self.x - midpoint(a), self.x + midpoint(a))):
                edges[side] += acb_poly(self.candidate.growth(x)) + self.log_ratio(x)
        if (mass := _mass(edges, end)) is None:
            return None
        rate = 2 * arb.pi() * a / end
        needed = float(mass.max(1).log() + prec * arb.const_log2()) / float(rate)
        if not needed < min(8 * prec, _affordable(degree, prec + GUARD)):
            return None
        nodes = int(needed) + 1
        step = end / nodes
        # Products lose up to half a bit a node and log₂(nodes) bits a degree, but the last third
        # of that is lost where f is already small. The balls account for it in any case.
        if polynomial and nodes // 2 + degree * nodes.bit_length() < 1.5 * PRODUCT_GUARD:
            values = _exponentials(exponent(acb_poly([0, step])))
        else:
            values = map(self.function(frequency), accumulate(repeat(acb(step)), initial=acb(0)))
        total = 2 * sum(islice(values, nodes + 1)).real - 1
        return step * total + arb(0, mass / (rate * nodes).expm1())

    def _bits(self, end: arb, prec: int) -> int | None:
        """`prec` and the bits that cancel where |f| is above 1. None if too many."""
        highest = 0.0
        if max(self.envelope.numer().coeffs(), default=0) > 0:
            with precision(prec + GUARD):
                shape = arb_poly(self.envelope)
                highest = max(float(shape(end * j / 16)) for j in range(17))
        return prec + int(1.45 * highest) if highest < MAX_HUMP else None


def sharpen(value: arb, closer: arb) -> arb:
    """The narrower of two enclosures of one number. The dearer one may have run out of work."""
    return closer if closer.rad() < value.rad() else value


def _tail(shape: arb_poly, end: arb, floor: arb) -> tuple[arb, arb]:
    """A point from `end` on past which shape < floor, and a bound on ∫ exp(shape) beyond it."""
    attempt = 0
    while True:
        if shape(end) < floor:
            # With no positive coefficient in u, the polynomial at end + u is below its tangent.
            height, slope, *rest = shape(arb_poly([end, 1])).coeffs()
            if slope < 0 and all(b <= 0 for b in rest):
                return end, height.exp() / -slope
        attempt += 1
        end = (end * (1 + arb(1) / (4 * shape.degree())) ** (1 + attempt * attempt // 64)).mid()


def _mass(edges: list[acb_poly], end: arb) -> arb | None:
    """A bound on the sum of ∫ |exp(edge)| over the two edges, or None unless both decay.

    Their real parts are even, so the larger of each two coefficients gives a polynomial in t² that
    lies above both. Taylor's formula bounds it on 4 stretches, and its tangent beyond them.
    """
    upper, lower = edges
    even = range(0, max(len(upper), len(lower)), 2)
    terms = [upper[k].real.max(lower[k].real).upper() for k in even]
    # The leading coefficient is linear in Im t, so decay at both edges is decay between them.
    if not terms[-1] < 0:
        return None
    shape = arb_poly(terms)
    reach, tail = _tail(shape(arb_poly([0, 0, 1])), end, terms[0])
    half, unit = reach * reach / 8, arb(0, 1)
    hump = max(shape(arb_poly([half * j, half]))(unit).upper() for j in (1, 3, 5, 7))
    return 4 * (reach * hump.exp() + tail)


def _exponentials(p: acb_poly, k: int = 0) -> Iterator[acb]:
    """exp p(0), exp p(1), …, each the last times the exponential of a forward difference.

    Dividing by t, t − 1, … gives Newton's form, whose k-th coefficient times k! is the k-th
    difference at 0. The recursion takes one of them at each depth k.
    """
    if p.degree() < 1:
        return repeat(p[0].exp())
    quotient, remainder = divmod(p, acb_poly([-k, 1]))
    return accumulate(_exponentials(quotient * (k + 1), k + 1), mul, initial=remainder[0].exp())


def _affordable(degree: int, bits: int) -> int:
    """How many values of f an integral may take: enough if f is tame, and a few seconds at most."""
    cost = (max(degree, 0) + 20) * (1 + (bits / 600) ** 1.6)
    return int(min(100 * bits, 2e7 / cost))

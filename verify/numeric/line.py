"""Integrals along a vertical line of the plane. The inverse transform and the heat flow are two."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce
from itertools import accumulate

from flint import acb, acb_poly, arb, arb_poly, ctx, fmpq_poly

from verify.kernel.balls import exact, midpoint
from verify.numeric.finding import ZERO
from verify.priors import Candidate, integral
from verify.priors.exact import GUARD, real

# A hump above e^MAX_HUMP would have to cancel to more digits than are worth carrying.
MAX_HUMP = 3000
ROUGH = 8  # bits that suffice for a bound on an error


@dataclass(frozen=True)
class Line:
    """f(t) = M(x + it)/M(x) · exp(−damping·t² − i·frequency·t), so f(−t) is its conjugate."""

    candidate: Candidate
    x: Fraction
    damping: Fraction
    frequency: Fraction

    def function(self) -> Callable[[acb], acb]:
        """f, at the working precision."""
        weight = acb_poly([0, acb(0, -real(self.frequency)), -real(self.damping)])
        return self.candidate.characteristic(self.x, weight)

    @cached_property
    def envelope(self) -> fmpq_poly:
        """An even polynomial above log |f|."""
        growth = self.candidate.growth(self.x)
        return growth - fmpq_poly([0, 0, exact(self.damping)]) if self.damping else growth

    def cutoff(self, prec: int) -> tuple[Fraction, arb]:
        """A point T past which |f| < 2^-prec, and a bound on ∫ |f| from there on. f must decay."""
        with ctx.workprec(prec + GUARD):
            drop, shape = prec * arb(2).log(), arb_poly(self.envelope)
            end = min((drop / -b).root(k).mid() for k, b in enumerate(shape.coeffs()) if b < 0)
            fineness = 4 if prec > ROUGH else 1
            ratio, attempt = 1 + arb(1) / (fineness * shape.degree()), 0
            while True:
                if shape(end) < -drop:
                    # With no positive coefficient in u, the envelope at T + u is below its tangent.
                    height, slope, *rest = shape(arb_poly([end, 1])).coeffs()
                    if slope < 0 and all(b <= 0 for b in rest):
                        return midpoint(end), height.exp() / -slope
                attempt += 1
                end = (end * ratio ** (1 + attempt * attempt // 64)).mid()

    @property
    def decays(self) -> bool:
        return bool(self.envelope.leading_coefficient() < 0)

    def integral(self, end: Fraction, prec: int) -> arb:
        """∫ f over [−end, end], within about 2^-prec if that is affordable."""
        bits = self._bits(end, prec)
        if bits is None:
            return arb(0, arb.pos_inf())
        with ctx.workprec(bits + GUARD):
            f, scale = self.function(), arb(2) ** (bits - prec)
            limit = _affordable(self.envelope.degree(), bits)
            half = integral(lambda t, _: f(t), 0, end, scale=scale, prec=bits, evaluations=limit)
            return 2 * half.real

    def whole_integral(self, prec: int) -> arb:
        """∫ f over the line, tails included. f must decay."""
        end, tail = self.cutoff(prec + 4)
        bits = self._bits(end, prec)
        with ctx.workprec((bits or prec) + GUARD):
            rule = self._trapezoid(end, prec + 4)
            if bits is None or rule is None:
                return self.integral(end, prec) + arb(0, 2 * tail.abs_upper())
            nodes, aliasing = rule
            f, step = self.function(), real(end) / nodes
            total = 1 + 2 * sum(map(f, accumulate([acb(step)] * nodes))).real
            return step * total + arb(0, (aliasing + 2 * tail).abs_upper())

    def _trapezoid(self, end: Fraction, prec: int) -> tuple[int, arb] | None:
        """How many equal steps across [0, end] give `prec` bits, and the error that they leave.

        If f decays in the strip |Im t| ≤ a, and ∫ |f| along its two edges adds up to N, Poisson's
        summation formula bounds the error of the trapezoid rule with step h by N/(e^(2πa/h) − 1).
        None if there is no such strip, or if adaptive quadrature would be cheaper.
        """
        degree = self.envelope.degree()
        with ctx.workprec(ROUGH):
            a = midpoint(real(end) * 2 / (degree + 1))
        edges, damping, frequency = arb(0), real(self.damping), real(self.frequency)
        for shift in (a, -a):
            edge = Line(self.candidate, self.x + shift, self.damping, self.frequency)
            # The leading coefficient is linear in x, so decay at both edges is decay between them.
            if not edge.decays or edge.envelope.degree() != degree:
                return None
            reach, tail = edge.cutoff(ROUGH)
            b = real(shift)
            offset = self.log_ratio(edge.x) + (damping * b - frequency) * b
            edges += 2 * offset.exp() * (real(reach) * edge._hump(reach).exp() + tail)
        rate = 2 * arb.pi() * real(a) / real(end)
        needed = (edges.max(1).log() + prec * arb(2).log()) / rate
        if not needed < min(8 * prec, _affordable(degree, ctx.prec)):
            return None
        nodes = int(float(needed)) + 1
        return nodes, edges / (rate * nodes).expm1()

    def log_ratio(self, x: Fraction) -> arb:
        """log M(x) − log M(self.x), at the working precision."""
        rise = self.candidate.log_modulus(x, ZERO) - self.candidate.log_modulus(self.x, ZERO)
        return rise + (exact(x) ** 2 - exact(self.x) ** 2) / 2

    def _hump(self, end: Fraction) -> arb:
        """An upper bound of the envelope on [0, end], by Taylor's formula on 4 stretches of t²."""
        shape, half, unit = arb_poly(self.envelope.coeffs()[::2]), real(end) ** 2 / 8, arb(0, 1)
        bounds = [shape(arb_poly([half * j, half]))(unit).upper() for j in (1, 3, 5, 7)]
        return reduce(arb.max, bounds)

    def _bits(self, end: Fraction, prec: int) -> int | None:
        """`prec` and the bits that cancel, in the size of f and in its phase. None if too many."""
        highest = 0.0
        if max(self.envelope.coeffs(), default=0) > 0:
            with ctx.workprec(prec + GUARD):
                shape, step = arb_poly(self.envelope), real(end) / 16
                highest = max(float(shape(step * j)) for j in range(17))
        if not highest < MAX_HUMP:
            return None
        return prec + int(1.45 * highest) + int(abs(self.frequency) * end).bit_length()


def sharpen(value: arb, closer: arb) -> arb:
    """The narrower of two enclosures of one number. The dearer one may have run out of work."""
    return closer if closer.rad() < value.rad() else value


def _affordable(degree: int, bits: int) -> int:
    """How many values of f an integral may take: enough if f is tame, and a few seconds at most."""
    cost = (max(degree, 0) + 20) * (1 + (bits / 600) ** 1.6)
    return int(min(100 * bits, 2e7 / cost))

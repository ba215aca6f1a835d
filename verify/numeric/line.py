"""Integrals along a vertical line of the plane. The inverse transform and the heat flow are two."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from flint import acb, acb_poly, arb, arb_poly, ctx, fmpq_poly

from verify.kernel.balls import exact
from verify.numeric.finding import rounded
from verify.priors import Candidate, integral
from verify.priors.exact import GUARD, real

# A hump above e^MAX_HUMP would have to cancel to more digits than are worth carrying.
MAX_HUMP = 3000


@dataclass(frozen=True)
class Line:
    """f(t) = M(x + it)/M(x) · exp(−damping·t² − i·frequency·t), so f(−t) is its conjugate."""

    candidate: Candidate
    x: Fraction
    damping: Fraction
    frequency: Fraction

    def function(self) -> Callable[[acb], acb]:
        """f, at the working precision."""
        psi = self.candidate.characteristic(self.x)
        exponent = acb_poly([0, acb(0, -real(self.frequency)), -real(self.damping)])
        return lambda t: psi(t) * exponent(t).exp()

    def envelope(self) -> fmpq_poly:
        """A polynomial above log |f|."""
        return self.candidate.growth(self.x) - fmpq_poly([0, 0, exact(self.damping)])

    def cutoff(self, prec: int) -> tuple[Fraction, arb] | None:
        """A point T past which |f| < 2^-prec, and a bound on ∫ |f| from there on.

        None if the envelope does not fall.
        """
        envelope = self.envelope()
        if not envelope.leading_coefficient() < 0:
            return None
        with ctx.workprec(prec + GUARD):
            drop, shape = prec * arb(2).log(), arb_poly(envelope)
            terms = enumerate(envelope.coeffs())
            first = min(rounded((drop / -b).root(k), 3) for k, b in terms if b < 0)
            end, ratio = first * Fraction(3, 4), 1 + arb(1) / (4 * envelope.degree())
            for attempt in range(1, 1 << 20):
                if shape(real(end)) < -drop:
                    # With no positive coefficient in u, the envelope at T + u is below its tangent.
                    height, slope, *rest = shape(arb_poly([real(end), 1])).coeffs()
                    if slope < 0 and all(b <= 0 for b in rest):
                        return end, height.exp() / -slope
                end = rounded(real(end) * ratio ** (1 + attempt * attempt // 64), 5)
        return None

    def integral(self, end: Fraction, prec: int) -> arb:
        """∫ f over [−end, end], within about 2^-prec · end if that is affordable."""
        with ctx.workprec(prec + GUARD):
            shape = arb_poly(self.envelope())
            hump = max(float(shape(real(end * j / 32))) for j in range(33))
            if not hump < MAX_HUMP:
                return arb(0, arb.pos_inf())
        # Bits lost to cancellation, in the hump and in the phase.
        bits = prec + int(1.45 * hump) + int(abs(self.frequency) * end).bit_length()
        with ctx.workprec(bits + GUARD):
            f, scale = self.function(), real(end) * arb(2) ** (bits - prec)
            limit = _affordable(shape.degree(), bits)
            half = integral(lambda t, _: f(t), 0, end, scale=scale, prec=bits, evaluations=limit)
            return 2 * half.real

    def whole_integral(self, prec: int) -> arb | None:
        """∫ f over the line, tails included. None if |f| does not decay."""
        cutoff = self.cutoff(prec)
        if cutoff is None:
            return None
        with ctx.workprec(prec + GUARD):
            return self.integral(cutoff[0], prec) + arb(0, 2 * cutoff[1].abs_upper())


def sharpen(value: arb, closer: arb | None) -> arb:
    """The narrower of two enclosures of one number. The dearer one may have run out of work."""
    return closer if closer is not None and closer.rad() < value.rad() else value


def _affordable(degree: int, bits: int) -> int:
    """How many values of f an integral may take: enough if f is tame, and a few seconds at most."""
    cost = (max(degree, 0) + 20) * (1 + (bits / 600) ** 1.6)
    return int(min(100 * bits, 2e7 / cost))

"""The inverse-transform probe: a characteristic function transforms back to a positive measure.

For ψ(t) = M(it)/M(0) the transform is h(x) = (1/2π) ∫ ψ(t) e^(−itx) dt, the density of the tilted
prior. Where nothing makes |ψ| decay, as for a prior that may have atoms, ψ is first multiplied by
exp(−t²/8). That blurs h by N(0, 1/4), which leaves a positive measure positive.
"""

from dataclasses import replace
from fractions import Fraction

from flint import acb, arb

from verify.errors import BadInput
from verify.formula.wording import say
from verify.kernel.balls import midpoint, precision
from verify.numeric.finding import PREC, ZERO, Finding, rounded, to_grid
from verify.numeric.line import Line, sharpen
from verify.numeric.polynomial import Polynomial
from verify.priors import Candidate
from verify.priors.exact import GUARD, Number, rational, real

DAMPING = Fraction(1, 8)
NAME = "inverse transform"
NO_DECAY = "ψ has no bound that decays, so its inverse transform cannot be taken"


def inverse_transform(candidate: Candidate, x: Number, prec: int = PREC) -> arb:
    """Enclose h(x), tail included. The error is absolute: about 2^-prec."""
    axis = _axis(candidate)
    if not axis.decays:
        raise BadInput(NO_DECAY)
    return _density(_contour(axis, prec), rational(x), prec)


@precision(53, 10)
def negative_density(candidate: Candidate, prec: int = PREC) -> Finding:
    """Look for an x with h(x) < 0."""
    axis = _axis(candidate)
    if not axis.decays:
        return Finding(NAME, False, NO_DECAY + ".")
    for bits in sorted({min(prec, 48), min(prec, PREC), prec}):  # a deep dip is found cheaply
        line = _contour(axis, bits)
        x = _lowest_point(line, bits)
        if x is not None and (value := _density(line, x, bits + 8)) < 0:
            if bits < prec:
                value = sharpen(value, inverse_transform(candidate, x, prec))
            blurred = "·exp(−t²/8)" if axis.damping else ""
            statement = say(
                "The inverse transform $h$ of $ψ${} is negative at $x$. No density is.", blurred
            )
            return Finding(NAME, True, statement, {"x": x}, "h(x)", value)
    return Finding(NAME, False, say("No $x$ was found where the inverse transform is negative."))


def _axis(candidate: Candidate) -> Line:
    axis = Line(candidate, ZERO, ZERO)
    return axis if axis.envelope else replace(axis, damping=DAMPING)


def _contour(axis: Line, prec: int) -> Line:
    """The line Re z = a along which to integrate M(z)e^(−zx).

    An odd leading term b·z^K only turns the phase of ψ, ever faster. To one side of the axis it
    adds −K·|b·a|·t^(K−1) to log |M|, which outweighs every other term in a. So M decays all across
    the strip, and by Cauchy's theorem the integral is the same there, and far shorter.
    """
    candidate = axis.candidate
    if not isinstance(candidate, Polynomial) or candidate.degree < 3 or candidate.degree % 2 == 0:
        return axis
    degree = candidate.degree
    rate = (-1) ** (degree // 2) * degree * candidate.P.leading_coefficient()
    with precision(64):
        turning = arb(prec * degree / abs(rate)).root(degree)  # where the phase reaches `prec`
        if turning > axis.cutoff(prec)[0]:
            return axis
        return replace(axis, x=rounded(-arb(rate).sgn() * turning / (2 * degree), 2))


def _density(line: Line, x: Fraction, prec: int) -> arb:
    a, damping = line.x, line.damping
    with precision(prec + GUARD):
        value = line.whole_integral(x - 2 * damping * a if a else x, prec)
        if a:
            value *= (real((damping * a - x) * a) - line.log_ratio(ZERO)).exp()
        return value / (2 * arb.pi())


def _lowest_point(line: Line, prec: int) -> Fraction | None:
    """Where a discrete Fourier transform is most negative, if it dips below its own error."""
    end = midpoint(line.cutoff(prec)[0])
    samples = 1 << prec.bit_length()
    step, length = end / samples, 4 * samples
    grid = Fraction(10) ** int((1 / real(8 * end)).log_base(10).mid().floor().fmpq())
    mean = to_grid(line.candidate.c(line.x, 1, prec=prec), grid)
    with precision(prec + GUARD + int(abs(mean) * end).bit_length()):
        f = line.function(mean)
        spacing = acb(real(step))
        values = [acb(0.5), *(f(spacing * j) for j in range(1, samples))]
        density = [v.real for v in acb.dft(values + [acb(0)] * (length - samples))]
        lowest = min(range(length), key=lambda j: density[j].mid())
        if not density[lowest] < -(arb(2) ** (4 - prec)):
            return None
        offset = lowest if lowest < length // 2 else lowest - length
        shift = 2 * arb.pi() * offset / real(length * step) + real(2 * line.damping * line.x)
        return mean + to_grid(shift, grid)

"""The inverse-transform probe: a characteristic function transforms back to a positive measure.

For ψ(t) = M(it)/M(0) the transform is h(x) = (1/2π) ∫ ψ(t) e^(−itx) dt, the density of the tilted
prior. Where nothing makes |ψ| decay, as for a prior that may have atoms, ψ is first multiplied by
exp(−t²/8). That blurs h by N(0, 1/4), which leaves a positive measure positive.
"""

from dataclasses import replace
from fractions import Fraction

from flint import acb, arb, ctx

from verify.errors import BadInput
from verify.numeric.finding import PREC, ZERO, Finding, rounded, to_grid
from verify.numeric.line import Line, sharpen
from verify.priors import Candidate
from verify.priors.exact import GUARD, Number, rational, real

DAMPING = Fraction(1, 8)
NAME = "inverse transform"


def inverse_transform(candidate: Candidate, x: Number, prec: int = PREC) -> arb:
    """Enclose h(x), tail included. The error is absolute: about 2^-prec."""
    line = _contour(candidate, prec)
    value = None if line is None else _density(line, rational(x), prec)
    if value is None:
        raise BadInput("ψ has no bound that decays, so its inverse transform cannot be taken")
    return value


def negative_density(candidate: Candidate, prec: int = PREC) -> Finding:
    """Look for an x with h(x) < 0."""
    if _contour(candidate, prec) is None:
        return Finding(NAME, False, "ψ has no bound that decays, so its transform is not taken.")
    for bits in sorted({min(prec, 48), min(prec, PREC), prec}):  # a deep dip is found cheaply
        line = _contour(candidate, bits)
        x = None if line is None else _lowest_point(line, bits)
        value = None if line is None or x is None else _density(line, x, bits + 8)
        if x is not None and value is not None and value < 0:
            if bits < prec:
                value = sharpen(value, inverse_transform(candidate, x, prec))
            blurred = "" if candidate.growth(ZERO) else "·exp(−t²/8)"
            statement = f"The inverse transform h of ψ{blurred} is negative at x. No density is."
            return Finding(NAME, True, statement, {"x": x}, "h(x)", value)
    return Finding(NAME, False, "No x was found where the inverse transform is negative.")


def _contour(candidate: Candidate, prec: int) -> Line | None:
    """The line Re z = a along which to integrate M(z)e^(−zx); None if ψ may not decay.

    An odd leading term b·z^K only turns the phase of ψ, ever faster. To one side of the axis it
    adds −K·|b·a|·t^(K−1) to log |M|, which outweighs every other term in a. So M decays all across
    the strip, and by Cauchy's theorem the integral is the same there, and far shorter.
    """
    on_axis, beside = candidate.growth(ZERO), candidate.growth(Fraction(1))
    line = Line(candidate, ZERO, ZERO if on_axis else DAMPING, ZERO)
    cutoff = line.cutoff(prec)
    if cutoff is None:
        return None
    gain = beside - on_axis
    rate, degree = gain.leading_coefficient(), gain.degree() + 1
    if rate == 0 or gain.degree() < on_axis.degree():  # the leading term is not odd
        return line
    with ctx.workprec(64):
        turning = arb(prec * degree / abs(rate)).root(degree)  # where the phase reaches `prec`
        if turning > real(cutoff[0]):
            return line
        return replace(line, x=rounded(-arb(rate).sgn() * turning / (2 * degree), 2))


def _density(line: Line, x: Fraction, prec: int) -> arb | None:
    a, damping = line.x, line.damping
    value = replace(line, frequency=x - 2 * damping * a).whole_integral(prec)
    if value is None:
        return None
    with ctx.workprec(prec + GUARD):
        rise = line.candidate.log_modulus(a, ZERO) - line.candidate.log_modulus(ZERO, ZERO)
        exponent = rise + real((damping + Fraction(1, 2)) * a * a - a * x)
        return value * exponent.exp() / (2 * arb.pi())


def _lowest_point(line: Line, prec: int) -> Fraction | None:
    """Where a discrete Fourier transform is most negative, if it dips below its own error."""
    cutoff = line.cutoff(prec)
    if cutoff is None:
        return None
    samples = 1 << prec.bit_length()
    step, length = cutoff[0] / samples, 4 * samples
    grid = Fraction(10) ** int((1 / real(8 * cutoff[0])).log_base(10).mid().floor().fmpq())
    mean = to_grid(line.candidate.c(line.x, 1, prec=prec), grid)
    with ctx.workprec(prec + GUARD + int(abs(mean) * cutoff[0]).bit_length()):
        f = replace(line, frequency=mean).function()
        spacing = acb(real(step))
        values = [acb(0.5), *(f(spacing * j) for j in range(1, samples))]
        density = [v.real for v in acb.dft(values + [acb(0)] * (length - samples))]
        lowest = min(range(length), key=lambda j: density[j].mid())
        if not density[lowest] < -(arb(2) ** (4 - prec)):
            return None
        offset = lowest if lowest < length // 2 else lowest - length
        shift = 2 * arb.pi() * offset / real(length * step) + real(2 * line.damping * line.x)
        return mean + to_grid(shift, grid)

"""The ridge test: |M(x + it)| ≤ M(x) for every prior, since |exp(itμ/σ²)| = 1.

The witness is a point z = x + it at which the rise, log |M(z)| − log M(x), is positive.
"""

from fractions import Fraction

from flint import arb, fmpq, fmpq_poly, fmpz

from verify.kernel.balls import Point, ball, exact, precision, show, show_complex
from verify.kernel.certificate import Certificate, Fields, Invalid
from verify.kernel.continuation import Sheet
from verify.kernel.polynomial import polynomial
from verify.kernel.premises import conclusion, exponent_and_factor, noise_variance, piece_at
from verify.kernel.subject import Subject
from verify.kernel.work import Work


def check(certificate: Certificate) -> str:
    subject, fields = Subject.from_json(certificate.subject), Fields(certificate.witness)
    z, work = fields.point("point"), Work(fields.bits())
    with precision(work.bits):
        rise = _rise(subject, z, work)
        if not rise > 0:
            raise Invalid(f"|M| at {show_complex(z)} is not shown to be above M({show(z[0])})")
    meaning = "exp(∫δ/σ²)" if subject.kind == "rule" else "m(y)·exp(y²/2σ²)"
    return (
        f"Under any prior, M(y) = {meaning} is a mixture of exponentials in y, so it extends to "
        f"complex y with |M(x + it)| ≤ M(x). But log |M({show_complex(z, 12)})| exceeds "
        f"log M({show(z[0], 12)}) by {show(rise)}. {conclusion(subject)}"
    )


def _rise(subject: Subject, z: Point, work: Work) -> arb:
    x, height = z
    piece, variance = piece_at(subject, x, work), noise_variance(subject, work)
    path = [(x, Fraction(0)), z]
    if subject.kind == "rule":
        if (rule := polynomial(piece)) is not None:
            return arb(_exact_rise(rule.integral(), z, work)) / variance
        return Sheet.at(piece, x, work).integral(path, z, 0).real / variance

    exponent, factor = exponent_and_factor(subject.kind, piece)
    on_line = Sheet.at(factor, x, work)
    ratio = abs(on_line.along(path).value / on_line.value)
    if (p := polynomial(exponent)) is None:
        on_line = Sheet.at(exponent, x, work)
        rise = (on_line.along(path).value - on_line.value).real
    else:
        rise = arb(_exact_rise(p, z, work))
    return rise + ratio.log() - ball(height) ** 2 / (2 * variance)


def _exact_rise(p: fmpq_poly, z: Point, work: Work) -> fmpq:
    words = sum(v.numerator.bit_length() + v.denominator.bit_length() for v in z) / 64 + 1
    work.spend(p.length() * words * (p.length() * words + p.numer().height_bits() / 64) / 200)
    return polynomial_rise(p, z)


def polynomial_rise(p: fmpq_poly, z: Point) -> fmpq:
    """Re p(x + it) − p(x), exactly: Horner's rule in integers, over a common denominator."""
    scale = fmpz(z[0].denominator) * z[1].denominator
    x, height = (exact(part * int(scale)).p for part in z)
    real, imaginary, on_line, unit = fmpz(0), fmpz(0), fmpz(0), fmpz(1)
    for coefficient in reversed(p.numer().coeffs()):
        unit *= scale
        term = coefficient * unit
        real, imaginary = real * x - imaginary * height + term, real * height + imaginary * x
        on_line = on_line * x + term
    return fmpq(real - on_line, unit * p.denom())

"""The ridge test: |M| is largest on the real axis, since |exp(itμ/σ²)| = 1.

The witness is a point z = x + it at which the rise, log |M(z)| − log M(x), is positive.
"""

from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from flint import arb, fmpq, fmpq_poly, fmpz

from verify.errors import NotShown
from verify.kernel.balls import Point, exact
from verify.kernel.checks.continuation import Sheet
from verify.kernel.expr.polynomial import polynomial
from verify.kernel.subject import Subject
from verify.kernel.work import spend

if TYPE_CHECKING:  # however a point is read, what follows is a proof
    from verify.kernel.fields import Fields


class Rise(NamedTuple):
    point: Point
    rise: arb


def check(subject: Subject, witness: "Fields") -> Rise:
    x, _ = z = witness.point("point")
    (factor, exponent, rule), path = subject.near(x), [(x, Fraction(0)), z]
    on_line = Sheet.at(factor, x)
    rise = abs(on_line.along(path).value / on_line.value).log()
    if (p := polynomial(exponent)) is not None:
        rise += polynomial_rise(p, z)
    else:
        on_line = Sheet.at(exponent, x)
        rise += (on_line.along(path).value - on_line.value).real
    if (p := polynomial(rule)) is not None:
        rise += polynomial_rise(p.integral(), z) / subject.noise.variance()
    else:
        rise += Sheet.at(rule, x).integral(path, z, 0).real / subject.noise.variance()
    if not rise > 0:
        raise NotShown("|M| at its point is not shown to be above M on the real axis")
    return Rise(z, rise)


def polynomial_rise(p: fmpq_poly, z: Point) -> fmpq:
    """Re p(x + it) − p(x), exactly: Horner's rule in integers, over a common denominator."""
    scale = fmpz(z[0].denominator) * z[1].denominator
    x, height = (exact(part * int(scale)).p for part in z)
    words = p.length() * (max(abs(x), abs(height), scale).bit_length() / 64 + 1)
    spend(words * (words + p.numer().height_bits() / 64) / 200)
    real, imaginary, on_line, unit = fmpz(0), fmpz(0), fmpz(0), fmpz(1)
    for coefficient in reversed(p.numer().coeffs()):
        unit *= scale
        term = coefficient * unit
        real, imaginary = real * x - imaginary * height + term, real * height + imaginary * x
        on_line = on_line * x + term
    return fmpq(real - on_line, unit * p.denom())

"""The grid test: M on equally spaced real points is a sequence of moments.

Under a prior, Σ vᵢ·vⱼ·M(x + (i + j)h) is the integral of the square of Σ vᵢ·exp((x/2 + ih)μ/σ²).
The witness is a vector that makes it negative. The test reads only real values, so it sees across
a kink that lies hidden in an integral.
"""

from fractions import Fraction
from typing import NamedTuple

from flint import arb

from verify.errors import NotShown
from verify.kernel.checks.moments import mean_square
from verify.kernel.expr.pieces import around
from verify.kernel.expr.real import enclose
from verify.kernel.fields import Fields, rational
from verify.kernel.subject import Subject

MAX_DEGREE = 100


class NegativeForm(NamedTuple):
    start: Fraction
    step: Fraction
    points: int
    value: arb


def check(subject: Subject, witness: Fields) -> NegativeForm:
    start, step = witness.rational("from"), witness.rational("step")
    vector = [rational(v, "vector") for v in witness.items("vector", MAX_DEGREE + 1)]
    values = [transform_near(subject, start + k * step) for k in range(2 * len(vector) - 1)]
    if not (value := mean_square(vector, values)) < 0:
        raise NotShown("the weighted sum of M on its grid is not shown to be negative")
    return NegativeForm(start, step, len(values), value)


def transform_near(subject: Subject, x: Fraction) -> arb:
    """M on a short interval about x. A true M is continuous, so its value at x is in the ball."""
    if subject.kind == "rule":
        raise NotShown("this test needs a density or a log density")
    y = around(x)
    value, exponent = enclose(subject.tree, y), y * y / (2 * subject.noise.variance())
    return value * exponent.exp() if subject.kind == "density" else (value + exponent).exp()

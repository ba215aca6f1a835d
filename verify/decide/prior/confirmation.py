"""A second opinion on the algebra: the prior's marginal and the user's formula, in balls."""

from fractions import Fraction

from flint import acb, arb

from verify.decide.prior.interval import constant, rounded
from verify.errors import NotShown
from verify.kernel.balls import exact, precision
from verify.kernel.expr.exact.division import reciprocal
from verify.kernel.expr.exact.functions import derivative, real_and_imaginary, substitute
from verify.kernel.expr.exact.heat import Measure, collect
from verify.kernel.expr.exact.ring import HALF, VARIABLE, ZERO, Sum
from verify.kernel.expr.exact.values import PRECISIONS, ball
from verify.kernel.expr.real import enclose
from verify.kernel.subject import Subject
from verify.kernel.work import spend

OFFSETS = (Fraction(-1117, 1009), Fraction(313, 1009), Fraction(1721, 1009))  # in units of σ
AGREEMENT = 2.0**-40


def confirm(subject: Subject, measure: Measure, marginal: Sum, s: Sum) -> None:
    """Raise NotShown unless `marginal`, convolved from the measure, gives the formula's values."""
    sigma = Fraction(subject.noise.sd(64).mid().str(3, radius=False))
    centre = round(rounded(_landmark(measure)) / sigma)
    points = [(centre + offset) * sigma for offset in OFFSETS]
    slope = derivative(marginal) * s if subject.kind == "rule" else ZERO
    heights, pulls = ([_prepared(f, x) for x in points] for f in (marginal, slope))
    for bits in PRECISIONS[1:]:
        with precision(bits):
            gaps = []
            for x, height, pull in zip(points, heights, pulls, strict=True):
                spend(0)
                at = {VARIABLE: acb(exact(x))}
                typed, m = enclose(subject.tree, x, bits), ball(height, bits, at).real
                if subject.kind == "rule":
                    rule = exact(x) + ball(pull, bits, at).real / m
                    gaps.append((typed - rule) / subject.noise.sd(bits))
                else:
                    gaps.append((typed.log() if subject.kind == "density" else typed) - m.log())
            if subject.kind != "rule":  # a constant factor does not count
                gaps = [gap - gaps[0] for gap in gaps[1:]]
            if all(gap.contains(0) and abs(gap) < arb(AGREEMENT) for gap in gaps):
                return
    raise NotShown("ball arithmetic did not confirm the prior that algebra gave")


def _prepared(f: Sum, x: Fraction) -> Sum:
    """With x put in exactly, error functions that are both nearly 2 cancel without loss."""
    return substitute(f, constant(x)) if any(s.kind == "erfc" for s in f.symbols()) else f


def _landmark(measure: Measure) -> Sum:
    """A place with some of the mass: far from it, the formula as typed may cancel to nothing."""
    for location, _ in measure.steps + measure.atoms:
        return location
    for t in collect(measure.smooth):
        if t.edge is not None:
            return -substitute(t.edge, ZERO) * reciprocal(derivative(t.edge))
        if (a := real_and_imaginary(t.a)[0]).terms:
            return real_and_imaginary(t.b)[0] * reciprocal(a) * -HALF
    return ZERO

"""A ridge witness for a polynomial c = y²/2 + log m.

Along a ray z = r·d, Re c(z) − c(Re z) is a polynomial in r that leads with b·(Re dᴷ − (Re d)ᴷ).
For K ≥ 3 the bracket is positive at the angle 2π/K and negative at π/K, so one of the two wins.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import cos, pi, sin
from typing import NamedTuple

from flint import acb, arb, arb_poly, fmpq_poly

from verify.decide.accept import PRECISIONS, Witness, at_precisions
from verify.decide.deadline import Deadline
from verify.decide.landmarks import piece_at
from verify.decide.moments import proposals_at
from verify.decide.roots import degree
from verify.errors import NotShown
from verify.kernel.balls import Point, ball, exact, fraction, precision
from verify.kernel.checks.ridge import polynomial_rise
from verify.kernel.expr import tree as t
from verify.kernel.expr.calculus import taylor
from verify.kernel.expr.polynomial import MAX_DEGREE, polynomial
from verify.kernel.subject import Subject

SHORT_DIRECTIONS = [(0, 1), (1, 1), (-1, 1), (1, 2), (-1, 2), (2, 1), (-2, 1)]


class RidgeWitness(NamedTuple):
    """Re c(x + it) − c(x) = excess > 0, exactly."""

    x: Fraction
    t: Fraction
    excess: Fraction


def ridge_witness(coefficients: Sequence[Fraction | int]) -> RidgeWitness | None:
    """A witness against c = Σ coefficients[k]·yᵏ. None just if c is a convex quadratic or less."""
    c = fmpq_poly([exact(coefficient) for coefficient in coefficients])
    with precision(256):
        point = _point(arb_poly(c).coeffs())
    return RidgeWitness(*point, fraction(polynomial_rise(c, point))) if point else None


def search(subject: Subject, deadline: Deadline) -> Iterator[Witness]:
    piece = piece_at(subject.tree, Fraction(3, 10), 128)
    if piece is None:
        return
    if subject.kind != "rule":
        factor, piece, _ = subject.noise.transform(subject.kind, piece)
        if factor.varies:
            return
    for coefficients in deadline.during(_expansions(subject, piece)):
        with precision(256):
            while coefficients and coefficients[-1].contains(0):
                coefficients.pop()
            point = _point(coefficients)
        if point is None:
            continue
        if len(coefficients) == 3:  # a concave quadratic is better told as a negative variance
            yield from proposals_at(subject, Fraction(0), 1, 128)
        yield from deadline.during(at_precisions({"test": "ridge", "point": point}))


def _expansions(subject: Subject, piece: t.Node) -> Iterator[list[arb]]:
    """The coefficients of log M, more and more precisely. Rational ones cancel exactly."""
    p = polynomial(piece)
    if (bound := degree(piece) if p is None else p.degree()) is None or bound > MAX_DEGREE:
        return
    for bits in PRECISIONS:
        with precision(bits):
            try:
                c = taylor(piece, 0, bound + 1) if p is None else arb_poly(p).coeffs()
            except NotShown:
                return
            variance = subject.noise.sd() ** 2
            if subject.kind == "rule":
                c = [arb(0)] + [term / ((k + 1) * variance) for k, term in enumerate(c)]
            else:
                c += [arb(0)] * (3 - len(c))
                c[2] += 1 / (2 * variance)
        yield c
        if all(term != 0 or term.is_zero() for term in c[2:]):
            return


def _point(c: list[arb]) -> Point | None:
    """A point with a positive rise, for coefficients of which the last is not 0."""
    order = len(c) - 1
    if order < 2 or (order == 2 and c[2] > 0):
        return None
    angle = (2 if c[-1] > 0 else 1) * pi / order
    proven = round(20 * order * cos(angle)), round(20 * order * sin(angle))
    for a, b in [*SHORT_DIRECTIONS, proven]:
        rise = arb_poly([term * ((acb(a, b) ** k).real - a**k) for k, term in enumerate(c)])
        if rise.degree() == order and rise[order] > 0:
            r = _radius(rise)
            return a * r, b * r
    return None


def _radius(rise: arb_poly) -> Fraction:
    """One of 1, 2, 5, 10, 20, ... at which the rise is positive, and at the one before is not."""

    def radius(n: int) -> Fraction:
        return Fraction((1, 2, 5)[n % 3] * 10 ** (n // 3))

    low, high = -1, 0
    while not rise(ball(radius(high))) > 0:
        low, high = high, 2 * high + 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if rise(ball(radius(middle))) > 0 else (middle, high)
    return radius(high)

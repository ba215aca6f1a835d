"""The search for a short separation witness, which reads a formula at real points only.

With M(y) = m(y)·exp((y − θ)²/2σ²), a prior makes M(x + jh) the moments of a positive measure. So
Σ c_i c_j M(x + (i + j)h) ≥ 0. Chebyshev's algorithm finds the shortest c, if any, that breaks this.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from flint import arb, arb_poly, fmpz_poly

from verify.decide.decimals import approximate, decade, to_multiple
from verify.decide.moments import negative_square
from verify.decide.roots import anchors, fineness, grid
from verify.kernel.balls import ball, midpoint, precision
from verify.kernel.expr.real import enclose
from verify.kernel.subject import Subject

# The degree of c, and the steps h that are tried with it, as powers of √2 times a scale.
ROUNDS = (
    (1, range(12, -12, -2)),
    (3, range(8, -12, -2)),
    (6, range(4, -8, -1)),
    (12, range(2, -6, -1)),
    (24, range(0, -6, -1)),
    (40, range(0, -6, -1)),
)
LONGEST_FOR_RULE, MAX_KNOTS, NODES, MAX_BITS = 12, 8, 12, 4000


class Square(NamedTuple):
    points: list[Fraction]  # evenly spaced
    centre: Fraction  # θ
    root: list[int]  # c
    margin: arb  # by how much the sum is negative, as a share of the sum of its terms' sizes

    @property
    def weights(self) -> list[int]:
        return [int(w) for w in (fmpz_poly(self.root) ** 2).coeffs()]


class Search:
    def __init__(self, subject: Subject, knots: set[Fraction]) -> None:
        self.subject, self.knots = subject, sorted(knots)
        self.bits = min(256 + 2 * fineness(subject.tree) + fineness(subject.noise.tree), MAX_BITS)
        self.sigma = _round_scale(midpoint(subject.noise.sd(64)))
        self.near = sorted(knots, key=abs)[:MAX_KNOTS]
        self.value, self.integral = cache(self._value), cache(self._integral)

    def falls(self) -> Iterator[tuple[Fraction, Fraction]]:
        """Pairs of points between which a rule decreases, the plainest first."""
        plain = [self.sigma * Fraction(k, 4) for k in range(-40, 41)]
        close = [
            x + side * self.sigma / 8**k for x in self.near for side in (1, -1) for k in (1, 8)
        ]
        for points in plain, [*plain, *close, *grid(self.subject.tree, self.sigma)]:
            values = {y: v for y in sorted(points) if (v := self.value(y, self.bits)).is_finite()}
            pairs = [(a, b) for a, b in pairwise(values) if values[a] > values[b]]
            yield from sorted(pairs, key=lambda pair: abs(pair[0] + pair[1]))[:3]

    def squares(self) -> Iterator[Square]:
        """Witnesses, the shortest first, and among those the widest margins."""
        for degree, powers in ROUNDS:
            if self.subject.kind == "rule" and degree > LONGEST_FOR_RULE:
                return
            with precision(bits := self.bits + 16 * degree):
                grids = dict.fromkeys(self._grids(degree, powers))
                found = [
                    square
                    for middle, step in grids
                    if (square := self._on([middle + j * step for j in _about(degree)], bits))
                ]
            yield from sorted(found, key=lambda square: -square.margin.mid())[:3]

    def _grids(self, degree: int, powers: range) -> Iterator[tuple[Fraction, Fraction]]:
        """Middles and steps. No point is at a knot, where a formula's value does not count."""
        places = [(centre, self.sigma) for centre, _ in anchors(self.subject.tree)]
        if degree <= 3:
            places += [(x, _round_scale(scale)) for x, scale in anchors(self.subject.tree)]
            places += [(k * self.sigma, self.sigma) for k in (1, -1, 2, -2, 4, -4, 8, -8, 32, -32)]
        if degree <= 6:
            places += [(x, self.sigma / 32**k) for x in self.near for k in range(3)]
        for middle, scale in places:
            for k in powers:
                step = scale * Fraction(2) ** (k // 2) * (Fraction(3, 2) if k % 2 else 1)
                x = to_multiple(middle, step / 4)
                while (
                    any(_meets(knot, x, step, degree) for knot in self.near) and x < middle + step
                ):
                    x += step / 8
                yield x, step

    def _value(self, y: Fraction, bits: int) -> arb:
        return enclose(self.subject.tree, y, bits)

    def _integral(self, a: Fraction, b: Fraction) -> arb:
        """Of the rule, by Gauss's quadrature. Its error shows when the witness is written out."""
        total = arb(0)
        for low, high in pairwise([a, *(x for x in self.knots if a < x < b), b]):
            middle, radius = ball((low + high) / 2), ball((high - low) / 2)
            values = (w * enclose(self.subject.tree, middle + radius * x) for x, w in _gauss())
            total += radius * sum(values)
        return total

    def _on(self, points: list[Fraction], bits: int) -> Square | None:
        variance, start = self.subject.noise.variance(), points[0]
        if self.subject.kind == "rule":
            rises = accumulate((self.integral(a, b) for a, b in pairwise(points)), initial=arb(0))
            moments = [(rise / variance).exp() for rise in rises]
        else:
            moments = [self.value(y, bits) for y in points]
            moments = [m.exp() for m in moments] if self.subject.kind == "log-density" else moments
            moments = [
                m * (ball(y * y / 2) / variance).exp() for y, m in zip(points, moments, strict=True)
            ]
        if (root := negative_square(moments)) is None:
            return None
        del points[2 * root.degree() + 1 :], moments[2 * root.degree() + 1 :]
        centre, step = start, arb(0)
        if length := points[-1] - start:  # θ levels the moments, and so keeps c short
            unit = decade(midpoint(variance) / length)
            slope = approximate(variance * abs(moments[-1] / moments[0]).log() / ball(length))
            centre, step = to_multiple(slope or start, unit), ball(points[1] - start)
        t = (ball(centre) * step / variance).exp()
        moments = [m / t**j for j, m in enumerate(moments)]
        coefficients = [c * t**j for j, c in enumerate(root.coeffs())]
        found = _in_integers(coefficients, moments)
        return found and Square(points, centre, *found)


def _in_integers(coefficients: list[arb], moments: list[arb]) -> tuple[list[int], arb] | None:
    """Short integers in nearly the same ratios that keep most of the margin, and that margin."""

    def margin(root: list[arb]) -> arb:
        terms = [w * m for w, m in zip((arb_poly(root) ** 2).coeffs(), moments, strict=False)]
        return -sum(terms, arb(0)) / sum(map(abs, terms), arb(0))

    best, largest = margin(coefficients), max(abs(c).mid() for c in coefficients)
    for digits in (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 128, 256, 512):
        root = [round(approximate(c / largest * 10**digits) or 0) for c in coefficients]
        if root[-1] and (kept := margin([*map(arb, root)])) > best / 2 > 0:
            return root, kept
    return None


@cache
def _gauss() -> list[tuple[arb, arb]]:
    with precision(256):
        return [arb.legendre_p_root(NODES, k, weight=True) for k in range(NODES)]


def _about(degree: int) -> range:
    return range(-degree, degree + 1)


def _meets(knot: Fraction, middle: Fraction, step: Fraction, degree: int) -> bool:
    place = (knot - middle) / step
    return abs(place) < degree + 1 and abs(place - round(place)) < Fraction(1, 32)


def _round_scale(x: Fraction) -> Fraction:
    """A power of two near x."""
    return Fraction(2) ** (x.numerator.bit_length() - x.denominator.bit_length())

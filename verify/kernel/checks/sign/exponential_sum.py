"""Lower bounds on a sum of polynomial × exp(quadratic) whose coefficients are balls.

Dividing by one term's exponential keeps the sign. On a cell, that of the largest term leaves the
terms that matter nearly flat, and a Taylor bound does the rest. In a tail one term outgrows all.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import factorial
from typing import Any, NamedTuple

from flint import acb_series, arb, arb_poly, arb_series, ctx

from verify.errors import NotShown
from verify.kernel.balls import ball, precision
from verify.kernel.checks.sign.cells import NotPositive
from verify.kernel.work import spend

ORDER = 12  # of the Taylor bounds
ZERO, TWO = arb(0), arb(2)


class Term(NamedTuple):
    """polynomial(x)·exp(log + rate·x + curve·x²). A wave is the real part of that × exp(phase(x)).

    A ball cannot show that two rates are equal, so terms share a ball just where they share a rate.
    """

    polynomial: Any  # an arb_poly, or for a wave an acb_poly
    log: arb
    rate: arb
    curve: arb = ZERO
    phase: Any = None  # an acb_poly: i times a real quadratic


class ExponentialSum:
    def __init__(self, terms: Sequence[Term]) -> None:
        if not terms:
            raise NotShown("a sum that must be positive has no terms")
        self.terms = terms
        self.exponents = [arb_poly([term.log, term.rate, term.curve]) for term in terms]
        self.length = max(term.polynomial.length() for term in terms)
        self.cost = 42 + sum(map(_cost, terms))  # of one cell

    def is_positive_on_cell(self, centre: Fraction, radius: Fraction) -> bool:
        spend(self.cost)
        with precision(length=ORDER):
            value, series, slack = self._taylor_model(ball(centre), r := ball(radius))
        if not value > 0:
            raise NotPositive(centre)
        first, *rest = series.coeffs() or [ZERO]
        return bool(first > slack + r * arb_poly([abs(c) for c in rest])(r))

    def _taylor_model(self, centre: arb, r: arb) -> tuple[arb, arb_series, arb]:
        """For g(x) = f(centre + x) over an exponential: g(0), and g ≥ series − slack on |x| ≤ r."""
        heights = [exponent(centre) for exponent in self.exponents]
        slopes = [t.rate if t.curve is ZERO else t.rate + 2 * t.curve * centre for t in self.terms]
        pivot = self._largest(centre, heights)
        top, top_slope, top_curve = heights[pivot], slopes[pivot], self.terms[pivot].curve
        shift, cell = arb_poly([centre, 1]), centre + (offsets := r * arb(0, 1))
        # By Lagrange, x^k·exp(...) is within r^k·reachⁿ·e^reach/n! of its series: n = ORDER − k.
        errors = [(r**k / factorial(n := max(ORDER - k, 0)), n) for k in range(self.length)]
        value, series, slack = ZERO, arb_series([0]), ZERO
        for (p, _, _, curve, phase), height, slope in zip(self.terms, heights, slopes, strict=True):
            size, tau, alpha = (height - top).exp(), slope - top_slope, _gap(curve, top_curve)
            reach = growth = _reach(tau, alpha, r)
            if phase is None:
                value += p(centre) * size
            else:
                value += (p(centre) * phase(centre).exp()).real * size
                reach += _reach(phase.derivative()(centre), phase[2], r)
            if reach < TWO:
                near, reach, error = p(shift), reach.upper(), ZERO
                own = arb_series(near) if phase is None else _wave(near, phase(shift))
                series += own * arb_series([ZERO, tau, alpha]).exp() * size
                for c, (scale, n) in zip(near.coeffs(), errors, strict=False):
                    error += abs(c) * scale * reach**n
                slack += error * size * reach.exp()
            else:  # Horner's rule is tight for a line, and for a longer polynomial about 0
                values = p(cell) if self.length <= 2 else p(shift)(offsets)
                if (loss := _loss(values, phase)) is not ZERO:
                    slack += loss * size * growth.exp()
        return value, series, slack

    def _largest(self, x: arb, heights: list[arb]) -> int:
        """The index of about the largest term at x. Any other would be sound."""
        if self.length > 2:
            sizes = (term.polynomial(x).abs_upper().log() for term in self.terms)
            heights = [height + size for height, size in zip(heights, sizes, strict=True)]
        return max(range(len(heights)), key=lambda index: heights[index].mid())

    def is_positive_on_tail(self, start: Fraction, direction: int) -> bool:
        """Over the leading exponential, f is above a polynomial with no negative coefficient."""
        spend(self.cost)
        leader, x = self._leader(direction), ball(start)
        shift = arb_poly([x, direction])
        floor = leader.polynomial(shift).coeffs()
        for term in self.terms:
            losses = [_loss(c, term.phase) for c in term.polynomial(shift).coeffs()]
            if term is leader or all(loss is ZERO for loss in losses):
                continue
            rate, curve = _gap(term.rate, leader.rate), _gap(term.curve, leader.curve)
            size = (term.log - leader.log + (rate + curve * x) * x).exp()
            decay = -direction * (rate + 2 * curve * x)
            if curve <= 0 and decay > 0:  # then x^k·exp(−decay·x) ≤ k!/decay^k
                floor[0] -= size * sum(c * factorial(k) / decay**k for k, c in enumerate(losses))
            elif curve <= 0 and decay >= 0 and len(losses) <= len(floor):
                floor[: len(losses)] = [c - size * d for c, d in zip(floor, losses, strict=False)]
            else:
                return False
        return floor[0] > 0 and all(c >= 0 for c in floor)

    def _leader(self, direction: int) -> Term:
        """The term that grows fastest. If it does not outweigh its peers, no tail would pass."""

        def growth(term: Term) -> tuple[arb, arb, int]:
            return term.curve.mid(), direction * term.rate.mid(), term.polynomial.degree()

        top = max(map(growth, self.terms))
        leader, *peers = sorted(
            (term for term in self.terms if growth(term) == top), key=lambda t: t.phase is not None
        )
        if leader.phase is None and (n := top[2]) >= 0:
            swing = sum(
                _loss(t.polynomial[n] * direction**n, t.phase) * (t.log - leader.log).exp()
                for t in peers
            )
            if leader.polynomial[n] * direction**n > swing:
                return leader
        raise NotShown("a sum that must be positive has no positive term that outgrows the rest")


def _cost(term: Term) -> float:
    more = max(term.polynomial.degree() - 1, 0)
    products = (7 + more / 2 + more**2 / 25) * (1 if term.phase is None else 6)
    return 2 * more + (products + 7 * (term.curve is not ZERO)) * max(1.0, ctx.prec / 256) ** 1.5


def _gap(left: arb, right: arb) -> arb:
    return ZERO if left is right else left - right


def _reach(slope: Any, curve: Any, r: arb) -> arb:
    """A bound s·r such that exp(slope·x + curve·x²) has its n-th derivative within sⁿ·e^(sr).

    For q = slope·x + curve·x², that derivative is e^q·Σ C(n, 2j)·(2j)!/j!·q′^(n − 2j)·curve^j, and
    (2j)!/j! ≤ n^j. So s = |q′| + √(n·|curve|) will do, for |x| ≤ r and n ≤ ORDER.
    """
    if curve is ZERO:
        return abs(slope) * r
    bend = curve.abs_upper()
    return (abs(slope) + 2 * bend * r + (ORDER * bend).sqrt()) * r


def _wave(polynomial: Any, phase: Any) -> arb_series:
    return arb_series([c.real for c in (acb_series(polynomial) * acb_series(phase).exp()).coeffs()])


def _loss(c: Any, phase: Any) -> arb:
    """How far below 0 a coefficient can be, times its wave if it has one."""
    if phase is not None:
        return abs(c)
    return ZERO if c >= ZERO else -c.lower()

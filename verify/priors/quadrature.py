"""Certified integrals. flint encloses each bounded stretch, and an inequality covers the tails."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import pairwise
from math import inf
from typing import NamedTuple

from flint import acb, arb, arb_poly, ctx, fmpq, fmpq_poly

from verify.errors import BadInput
from verify.kernel.balls import exact, precision
from verify.priors.exact import GUARD, PREC, Number, rational, real

Integrand = Callable[[acb, bool], acb]


def integral(
    f: Integrand,
    lower: Number = -inf,
    upper: Number = inf,
    *,
    tail: Callable[[arb], arb] | None = None,
    splits: Iterable[Number] = (),
    scale: Number | arb = 1,
    prec: int = PREC,
    evaluations: int | None = None,
) -> acb:
    """Enclose ∫ f from `lower` to `upper`, aiming at an error of 2^-prec · scale.

    `f(z, analytic)` is as in flint: pass `analytic` on to each `sqrt`, `log` and `real_abs`, and
    make constants inside `f`, so that they have its precision. An infinite range needs
    `tail(R)` ≥ ∫ |f| over the part of it beyond |x| = R. It is asked only for R ≥ 1 beyond every
    finite end and every split. Splitting at peaks and kinks saves time; no peak is ever missed.
    A stretch that needs more than `evaluations` values of f gives a wide ball.
    """
    ends = [rational(end) for end in (lower, upper) if end not in (-inf, inf)]
    if lower == inf or upper == -inf or ends != sorted(ends):
        raise BadInput(f"the integral's lower end {lower} is not below its upper end {upper}")
    low, high = -inf if lower == -inf else ends[0], inf if upper == inf else ends[-1]
    knots = ends + [knot for knot in map(rational, splits) if low < knot < high]
    with precision(prec + GUARD):
        goal, left_out = real(scale) / 2**prec, arb(0)
        if len(ends) < 2:
            if tail is None:
                raise BadInput("an integral over an infinite range needs a bound on its tail")
            sides = [side for side, end in ((-1, lower), (1, upper)) if end == side * inf]
            reach = 1 + max(map(abs, knots), default=Fraction(0))
            for _ in range(4 * prec):  # enough doublings for a tail as heavy as R^(-1/4)
                knots += [side * reach for side in sides]
                left_out = arb(tail(real(reach)))
                if left_out <= goal:
                    break
                reach *= 2
        total = acb(arb(0, left_out.abs_upper()), arb(0, left_out.abs_upper()))
        limits = {"rel_tol": arb(2) ** -prec, "abs_tol": goal / 16, "eval_limit": evaluations}
        for a, b in pairwise(sorted(set(knots))):
            total += acb.integral(f, real(a), real(b), **limits)
        return total


class Piece(NamedTuple):
    """The density height · exp(exponent(μ)) · factor(μ) on [lower, upper]; None is no end.

    The exponent is concave, of degree at most 2. The factor is meromorphic, and in [0, 1] on ℝ.
    """

    height: arb
    exponent: fmpq_poly
    lower: Fraction | None = None
    upper: Fraction | None = None
    factor: Callable[[acb], acb] = lambda _: acb(1)

    def joint_moments(self, y: Fraction, noise: Fraction, order: int) -> list[arb]:
        """∫ μ^k φ(y − μ) · density over the piece, for k = 0 … order."""
        exponent = self.exponent - fmpq_poly([-exact(y), 1]) ** 2 / exact(2 * noise)
        peak = self._nearest(-exponent[1] / (2 * exponent[2]))
        # Expanded exactly about its peak, the exponent has nothing to cancel, however far y is.
        local = exponent(fmpq_poly([peak, 1]))
        height = self.height * arb(local[0]).exp() / (2 * arb.pi() * real(noise)).sqrt()
        return [height * self._about(peak, local - local[0], k) for k in range(order + 1)]

    def _nearest(self, mu: fmpq) -> fmpq:
        """The point of the piece that is nearest to μ."""
        mu = mu if self.lower is None else max(mu, exact(self.lower))
        return mu if self.upper is None else min(mu, exact(self.upper))

    def _about(self, peak: fmpq, exponent: fmpq_poly, k: int) -> arb:
        """∫ μ^k exp(exponent(u)) factor(μ) over the piece, where μ = peak + u."""
        centre, shape = acb(peak), arb_poly(exponent)
        # On the piece the exponent is −slope·|u| − curve·u². It has dropped far enough at `reach`.
        slope, curve = arb(abs(exponent[1])), arb(-exponent[2])
        size = self.factor(centre).real
        drop = (ctx.prec + 4 * k) * arb(2).log() - size.log()
        reach = (2 * drop / (slope + (slope * slope + 4 * curve * drop).sqrt())).mid()
        largest = (abs(centre) + reach) ** k
        # Beyond it the integrand's bound is log-concave, so it lies below its tangent exponential.
        rate = slope + 2 * curve * reach - k / reach
        tails = 2 * largest * (-reach * (slope + curve * reach)).exp() / rate
        start, stop = (self._nearest(peak + side * reach.fmpq()) - peak for side in (-1, 1))

        def integrand(u: acb, _: bool) -> acb:
            mu = centre + u
            return mu**k * shape(u).exp() * self.factor(mu)

        goal = size * largest * (stop - start) / 2 ** (ctx.prec - 8)
        return acb.integral(integrand, start, stop, abs_tol=goal).real + arb(0, tails.abs_upper())

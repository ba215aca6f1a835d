"""Taylor coefficients of a typed prior's rule on wide balls, from a few integrals at points.

About a point x, let Q(h) = E(exp(h(μ − c)/σ) | x), for c near the posterior mean. It gives the rule
at x + σh, which is c + σQ′/Q. If the prior is not negative, then on a disc |Q| is greatest at a
real end, and Cauchy's estimate bounds the rest of its Taylor series.
"""

from fractions import Fraction
from functools import cached_property

from flint import arb, arb_poly, arb_series

from verify.decide.posteriors.values import scaled_taylor
from verify.errors import NotShown
from verify.kernel.balls import ball, midpoint, precision
from verify.kernel.checks.gaussian_sum import UNIT, rule_series
from verify.kernel.expr import tree as t
from verify.kernel.expr.real import enclose
from verify.kernel.noise import Normal
from verify.kernel.work import spend

TERMS, BITS = 40, 128
REACH, DISC = Fraction(5, 4), 5  # of a panel's polynomial and of Cauchy's disc, in half widths
WIDEST, NARROWEST = Fraction(5, 4), Fraction(1, 2**30)  # half widths, in units of σ
ERROR = 1e-12  # in Q, relative to its least value


class Panels:
    """A marginal formula of a prior that is shown not to be negative, on an interval."""

    def __init__(self, marginal: t.Node, noise: Normal, start: Fraction, end: Fraction) -> None:
        self.variance = noise.variance()
        self.root = _Panel(marginal, noise.sd(), (start + end) / 2, (end - start) / 2)

    def log_series(self, y: arb, length: int) -> list[arb]:
        """Taylor coefficients of log m about every point of the ball y; or NotShown."""
        panel = self.root
        while (fits := panel.reaches(y)) and not panel.derivatives:
            panel = panel.halves[y.mid() > ball(panel.centre)]
        spend(15 + 8 * length)
        h = (y - ball(panel.centre)) / panel.sigma
        if not (fits and (sums := [p(h) for p in panel.derivatives[:length]])[0] > 0):
            raise NotShown("the prior's marginal is not enclosed on so wide a ball")
        with precision(length=length):
            log_q = arb_series(sums).log()
        level, tilt = panel.line
        rest = [level + (tilt - h / 2) * h, tilt - h, arb(-0.5), *[0] * length]
        return [(log_q[k] + rest[k]) / panel.sigma**k for k in range(length)]

    def rule(self, y: arb, length: int = 1) -> list[arb]:
        return rule_series(self.log_series(y, length + 1), y, self.variance)


class _Panel:
    """On it, log m(centre + σh) = level + tilt·h − h²/2 + log Q(h)."""

    def __init__(self, marginal: t.Node, sigma: arb, centre: Fraction, radius: Fraction) -> None:
        self.marginal, self.sigma, self.centre, self.radius = marginal, sigma, centre, radius
        self.size = radius / midpoint(sigma)

    def reaches(self, y: arb) -> bool:
        return bool(abs(y - ball(self.centre)) < ball(REACH * self.radius))

    @cached_property
    def halves(self) -> list["_Panel"]:
        if self.size < NARROWEST:
            raise NotShown("the prior's rule is too steep to be enclosed")
        half = self.radius / 2
        return [_Panel(self.marginal, self.sigma, self.centre + x, half) for x in (-half, half)]

    @cached_property
    def line(self) -> tuple[arb, arb]:
        """The level and the tilt, which are exact. Any values would serve."""
        with precision(64):
            m, slope = scaled_taylor(self.marginal, ball(self.centre), self.sigma, 2)
        if not m > 0:
            raise NotShown("the prior's marginal is not shown to be positive")
        return m.log().mid(), (slope / m).mid()

    @cached_property
    def derivatives(self) -> list[arb_poly]:
        """Polynomials that enclose Q⁽ᵏ⁾/k! within reach. A panel that is too wide has none."""
        if self.size > WIDEST:
            return []
        (level, tilt), x = self.line, ball(self.centre)
        reach, disc = (ball(times * self.radius) / self.sigma for times in (REACH, DISC))
        ends = (
            enclose(self.marginal, x + self.sigma * h, 64) * ((h / 2 - tilt) * h - level).exp()
            for h in (disc, -disc)
        )
        remainder = sum(ends) * UNIT / (disc - reach) ** TERMS
        if not abs(remainder) * reach**TERMS < ERROR:
            return []
        bits = BITS + min(int(3 * float(abs(tilt) * reach)), 4 * BITS)  # the tilt cancels so many
        with precision(bits, TERMS):
            m = arb_series(scaled_taylor(self.marginal, ball(self.centre), self.sigma, TERMS))
            q = m * arb_series([-level, -tilt, 0.5]).exp()
            found = [arb_poly([*(q[k] for k in range(TERMS)), remainder])]
        if not found[0](reach).rad() < 100 * ERROR * (1 + found[0](reach).abs_lower()):
            return []
        for k in range(1, TERMS):
            found.append(found[-1].derivative() * (1 / arb(k)))
        return found

"""A log marginal that is a cubic spline."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Self

import numpy as np
from scipy.interpolate import PPoly

from verify.estimators.rules.rule import (
    NormalRule,
    Posterior,
    exactly,
    log_mass,
    offset,
    spliced,
)
from verify.estimators.sample import Array, Sample
from verify.kernel.expr import tree as t


@dataclass(frozen=True, eq=False)
class SplineRule(NormalRule):
    """The rule δ that is `start` at the first knot and has the given `slopes` at the knots.

    δ′ is linear between the knots and constant beyond them. It is also c″, the posterior variance
    over σ², so c is convex on the whole line exactly when no slope is negative.
    """

    knots: Array
    slopes: Array
    start: float
    sigma: float
    level: float = 0.0  # log m at the first knot

    kind = "rule"

    @cached_property
    def _bend(self) -> PPoly:
        """ℓ″ = δ′ − 1, in noise widths from the first knot."""
        x = (self.knots - self.knots[0]) / self.sigma
        rise = np.concatenate([[0], np.diff(self.slopes) / np.diff(x), [0]])
        value = np.concatenate([self.slopes[:1], self.slopes]) - 1
        return PPoly(np.array([rise, value]), np.concatenate([[0], x, [x[-1] + 1]]))

    @cached_property
    def _integrals(self) -> tuple[PPoly, PPoly]:
        return self._bend.antiderivative(1), self._bend.antiderivative(2)

    def _log_marginal(self, y: Array) -> Array:
        x = (y - self.knots[0]) / self.sigma
        return self.level + (self.start - self.knots[0]) / self.sigma * x + self._integrals[1](x)

    def posterior(self, y: Array, se: Array) -> Posterior:
        x = (y - self.knots[0]) / self.sigma
        mean = self.start + self.sigma * (x + self._integrals[0](x))
        variance = self.sigma**2 * np.interp(y, self.knots, self.slopes)
        return Posterior(self._log_marginal(y), mean, variance)

    @property
    def integrable(self) -> bool:
        """Beyond each end log m is a parabola that opens downward, or a line that falls."""
        ends, slopes = self.knots[[0, -1]], self.slopes[[0, -1]]
        outward = (self.posterior(ends, ends).mean - ends) * [-1, 1]
        return bool(np.all((slopes < 1) | ((slopes == 1) & (outward < 0))))

    def normalised(self, sample: Sample) -> Self:
        mass = log_mass(self._log_marginal, sample, self.integrable)
        return replace(self, level=self.level - mass)

    def formula(self) -> t.Node:
        # The pieces are joined in exact arithmetic, so that no verdict can rest on a rounded seam.
        knots, slopes = ([exactly(v).value for v in row] for row in (self.knots, self.slopes))
        value = exactly(self.start).value
        pieces = [_piece(self.knots[0], value, slopes[0])]
        for k in range(len(knots) - 1):
            width = knots[k + 1] - knots[k]
            curvature = (slopes[k + 1] - slopes[k]) / (2 * width)
            pieces.append(_piece(self.knots[k], value, slopes[k], curvature))
            value += width * (slopes[k] + slopes[k + 1]) / 2
        pieces.append(_piece(self.knots[-1], value, slopes[-1]))
        return pieces[0] if len(set(slopes)) == 1 else spliced(self.knots, pieces)

    def turning_points(self) -> Array:
        return self.knots

    def parameters(self) -> dict[str, object]:
        return {"knots": self.knots.tolist(), "slopes": self.slopes.tolist(), "start": self.start}


def _piece(knot: float, *coefficients: Fraction) -> t.Node:
    powers = zip(
        coefficients, (t.ONE, offset(knot), t.power(offset(knot), t.number(2))), strict=False
    )
    return t.add(*(t.multiply(t.number(b), x) for b, x in powers if b))

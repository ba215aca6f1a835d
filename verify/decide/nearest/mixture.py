"""Enclosures for the logarithm of a sum of Gaussians of one width, such as a prior's marginal.

Thousands of terms are too slow one ball at a time. They are summed in doubles, where every term
has a small relative error, and the balls get a radius that covers that error many times over.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from flint import arb, arb_series
from numpy.typing import NDArray

from verify.errors import NotShown
from verify.kernel.balls import ball
from verify.kernel.expr import tree as t
from verify.kernel.expr.polynomial import polynomial
from verify.kernel.expr.real import enclose
from verify.kernel.noise import Normal

Array = NDArray[np.float64]

ROUNDING = 2.0**-48  # 32 times that of one operation


@dataclass(frozen=True, eq=False)
class Mixture:
    """log m(y) = level − (y − centre)²/2h² + log Σ exp(logs + rates·u), for u = (y − origin)/h."""

    origin: arb
    centre: arb
    h: arb
    level: arb
    rates: Array
    logs: Array

    @classmethod
    def of(
        cls, means: Sequence[arb], log_weights: Sequence[arb], h: arb, origin: Fraction
    ) -> "Mixture":
        """Σ weight·exp(−(y − mean)²/2h²), to be evaluated near `origin`."""
        y = ball(origin)
        logs = [w - ((y - x) / h) ** 2 / 2 for x, w in zip(means, log_weights, strict=True)]
        top = max(range(len(logs)), key=lambda index: logs[index].mid())
        rates = np.array([float((x - means[top]) / h) for x in means])
        relative = np.array([float(log - logs[top]) for log in logs])
        return cls(y, means[top], h, log_weights[top], rates, relative)

    def log_series(self, y: arb, length: int) -> list[arb]:
        """Taylor coefficients of log m about every point of the ball y; or NotShown."""
        u = (y - self.origin) / self.h
        middle = float(u)
        radius = float((u - middle).abs_upper()) * (1 + ROUNDING)
        exponents = self.logs + self.rates * middle
        error = ROUNDING * (abs(self.logs) + abs(self.rates) * (abs(middle) + radius))
        top = int(np.argmax(exponents))
        # Taking out the largest term leaves Σ p·exp(d·x) for |x| ≤ radius, with small p or d.
        d = self.rates - self.rates[top]
        relative = exponents - exponents[top]
        with np.errstate(over="ignore", invalid="ignore"):
            reach = abs(d) * radius + error
            most, least = np.exp(relative + reach), np.exp(relative - reach)
            powers = np.vander(d, length, increasing=True) / np.cumprod([1.0, *range(1, length)])
            rounding = ROUNDING * (len(d) + 100 + abs(self.rates) + abs(self.rates[top]))
            middles = (most + least) / 2 @ powers
            radii = ((most - least) / 2 + rounding * most + 1e-300) @ abs(powers)
            radii += (rounding * most) @ (abs(d[:, None]) < 1).repeat(length, axis=1)
        if not (np.isfinite(radii).all() and middles[0] > 1.001 * radii[0]):
            raise NotShown
        series = arb_series(list(map(arb, middles.tolist(), radii.tolist())), prec=length).log()
        z = (y - self.centre) / self.h
        rate = arb(self.rates[top])
        rest = [self.level + exponents[top] + rate * (u - middle) - z * z / 2, rate - z, -0.5]
        return [(series[k] + (rest[k] if k < 3 else 0)) / self.h**k for k in range(length)]


def recognise(density: t.Node, origin: Fraction, bits: int) -> Mixture | None:
    """The density as a mixture, if it is a sum of w·exp(a + by + cy²) with w > 0 and one c < 0."""
    if not isinstance(density, t.Sum):
        return None
    means, logs, curvature, noise = [], [], None, Normal()
    for term in density.terms:
        factor, exponent, _ = noise.transform("density", term)
        quadratic = None if factor.varies else polynomial(exponent)
        if quadratic is None or quadratic.degree() != 2:
            return None
        a, b, c = quadratic.coeffs()
        weight = enclose(factor, 0, bits)
        if not (weight > 0 and c < 0 and curvature in (None, c)):
            return None
        curvature = c
        means.append(arb(-b / (2 * c)))
        logs.append(weight.log() + (a - b * b / (4 * c)))
    return Mixture.of(means, logs, arb(-1 / (2 * c)).sqrt(), origin)

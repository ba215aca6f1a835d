"""Lindsey's method with a natural cubic spline for log m: the default fit of R's locfdr."""

import numpy as np
from scipy.interpolate import CubicSpline

from verify.estimators.histogram import histogram, poisson_regression
from verify.estimators.rules.spline import SplineRule
from verify.estimators.sample import Sample


def spline(sample: Sample, df: int = 7, bins: int = 120) -> SplineRule:
    """The knots are those of R's ns(x, df): equally spaced from the first midpoint to the last."""
    x, counts = histogram(sample, bins)
    knots = np.linspace(x[0], x[-1], df + 1)
    basis = CubicSpline(knots, np.eye(df + 1), bc_type="natural")
    beta = poisson_regression(basis(x), counts, f"a spline with {df} degrees of freedom")
    centre, scale = (sample.low + sample.high) / 2, (sample.high - sample.low) / 2
    ratio = sample.sigma / scale
    slopes = 1 + ratio**2 * (basis(knots, 2) @ beta)
    slopes[[0, -1]] = 1  # ℓ″ = 0 at the ends is what natural means
    places = centre + scale * knots
    start = places[0] + sample.sigma * ratio * (basis(knots[0], 1) @ beta)
    return SplineRule(places, slopes, float(start), sample.sigma).normalised(sample)

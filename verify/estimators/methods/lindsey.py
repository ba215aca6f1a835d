"""Lindsey's method: log m is fitted to a histogram's counts, as a Poisson regression."""

import numpy as np
from numpy.polynomial import Polynomial
from numpy.polynomial.legendre import leg2poly, legvander
from scipy.interpolate import CubicSpline

from verify.errors import BadInput
from verify.estimators.rules.polynomial import PolynomialRule
from verify.estimators.rules.spline import SplineRule
from verify.estimators.sample import Array, Sample


def lindsey(sample: Sample, degree: int = 7, bins: int = 120) -> PolynomialRule:
    """log m is a polynomial, as in Efron (2011)."""
    x, counts = histogram(sample, bins)
    p = Polynomial(leg2poly(_poisson_regression(legvander(x, degree), counts, f"degree {degree}")))
    centre, scale = (sample.low + sample.high) / 2, (sample.high - sample.low) / 2
    return PolynomialRule(p, centre, scale, sample.sigma).normalised(sample)


def spline(sample: Sample, df: int = 7, bins: int = 120) -> SplineRule:
    """log m is a natural cubic spline, as in R's locfdr, with the even knots of ns(x, df)."""
    x, counts = histogram(sample, bins)
    knots = np.linspace(x[0], x[-1], df + 1)
    basis = CubicSpline(knots, np.eye(df + 1), bc_type="natural")
    beta = _poisson_regression(basis(x), counts, f"a spline with {df} degrees of freedom")
    centre, scale = (sample.low + sample.high) / 2, (sample.high - sample.low) / 2
    ratio = sample.sigma / scale
    slopes = 1 + ratio**2 * (basis(knots, 2) @ beta)
    slopes[[0, -1]] = 1  # ℓ″ = 0 at the ends is what natural means
    places = centre + scale * knots
    start = places[0] + sample.sigma * ratio * (basis(knots[0], 1) @ beta)
    return SplineRule(places, slopes, float(start), sample.sigma).normalised(sample)


def histogram(sample: Sample, bins: int) -> tuple[Array, Array]:
    """Midpoints and counts of equal bins, closed on the right, over the data's range as [−1, 1]."""
    sample.require_spread()
    width = (sample.high - sample.low) / bins
    # A value on an edge belongs to the bin below, however the edge was rounded.
    edges = sample.low + width * (np.arange(1, bins) + 1e-7)
    below = np.searchsorted(sample.y, edges, side="right")
    return (2 * np.arange(bins) + 1) / bins - 1, np.diff(below, prepend=0, append=sample.n) * 1.0


def _poisson_regression(design: Array, counts: Array, model: str) -> Array:
    """The coefficients that maximise Σ(count·η − e^η), with η = design·coefficients."""
    occupied, needed = np.count_nonzero(counts), design.shape[1]
    if occupied < needed:
        raise BadInput(f"too few occupied bins for {model}: it needs {needed}, and has {occupied}")

    def likelihood(coefficients: Array) -> float:
        eta = design @ coefficients
        return float(counts @ eta - np.exp(np.minimum(eta, 100)).sum())

    beta = np.linalg.lstsq(design, np.full(len(counts), np.log(counts.mean())))[0]
    for _ in range(500):
        fitted = np.exp(np.maximum(design @ beta, -200))
        # The Hessian's Cholesky factor comes from a QR step, which does not square its condition.
        root = np.asarray(np.linalg.qr(design * np.sqrt(fitted)[:, None], mode="r"))
        if np.linalg.cond(root) > 1e13:
            break
        step = np.linalg.solve(root, np.linalg.solve(root.T, design.T @ (counts - fitted)))
        if np.abs(step).max() <= 1e-8 * (1 + np.abs(beta).max()):
            return beta + step
        floor = likelihood(beta) - 1e-12 * abs(likelihood(beta))
        while likelihood(beta + step) < floor:
            step /= 2
        beta = beta + step
    raise BadInput(
        f"the Poisson regression for {model} did not converge: "
        f"only {occupied} of the {len(counts)} bins are occupied"
    )

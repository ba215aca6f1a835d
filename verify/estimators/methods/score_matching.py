"""Score matching with a roughness penalty.

The score s = (log m)′ minimises (1/n)Σ[s² + 2s′] + ρ∫(s″)², in units of σ. Datta and Polson
(Section 2.1) penalise ∫(s′)², under which the objective has no minimum; one more derivative
repairs that. The minimum is taken over quadratic splines, on which s′ is linear between knots, so
that s′ ≥ −1 at the knots makes c convex everywhere.
"""

import numpy as np
from scipy.interpolate import BSpline
from scipy.linalg import LinAlgError, cholesky, solve_triangular

from verify.errors import BadInput
from verify.estimators.blocks import one_thread
from verify.estimators.condense import condense, linear_binning
from verify.estimators.mixing.solver import nonnegative_fit
from verify.estimators.rules.spline import SplineRule
from verify.estimators.sample import Array, Sample

STEP = 1 / 4
MOST_KNOTS = 400


@one_thread()
def score_matching(
    sample: Sample, penalty: float | None = None, convex: bool = False
) -> SplineRule:
    """The default ρ falls like n^(−4/7), the best rate for a score with two derivatives."""
    sample.require_spread()
    rho = penalty or 0.5 * sample.n ** (-4 / 7)
    points, _, mass = condense(sample, 1 / 32)
    x, share = (points - sample.median) / sample.sigma, mass / sample.n
    knots = _knots(x)
    padded = np.pad(knots, 2, mode="edge")
    basis = BSpline(padded, np.eye(len(knots) + 1), 2)
    value = BSpline.design_matrix(x, padded, 2)
    slope_at_knots = basis(knots, 1)
    mean_slope = linear_binning(x, share, knots) @ slope_at_knots
    bend = np.diff(slope_at_knots, axis=0) / np.sqrt(np.diff(knots))[:, None]
    # The objective is θ′Gθ + 2·mean_slope·θ = |Rθ − target|² + a constant.
    gram = (value.T @ (value * share[:, None])).toarray() + rho * bend.T @ bend
    try:
        root = cholesky(gram)
    except LinAlgError:
        raise BadInput("this method needs values with more spread, for their noise") from None
    target = -solve_triangular(root, mean_slope, trans="T")
    if convex:
        first, slopes = _convex(root, target, basis, knots)
    else:
        theta = solve_triangular(root, target)
        first, slopes = theta[0], 1 + slope_at_knots @ theta
    places = sample.median + sample.sigma * knots
    start = float(places[0] + sample.sigma * first)
    return SplineRule(places, slopes, start, sample.sigma).normalised(sample)


def _knots(x: Array) -> Array:
    """The ends of the occupied cells, which are a quarter of σ wide unless too many are."""
    step = STEP
    while True:
        cells = np.unique(np.floor(x / step))
        knots = np.union1d(cells, cells + 1) * step
        if len(knots) <= MOST_KNOTS:
            return knots
        step *= 2


def _convex(root: Array, target: Array, basis: BSpline, knots: Array) -> tuple[float, Array]:
    """Minimise over s at the first knot, which is free, and c″ = 1 + s′ ≥ 0 at every knot."""
    # A spline's coefficients differ by its slope at a knot times that knot's share of the line.
    shares = (basis.t[3:-1] - basis.t[1:-3]) / 2
    design = root @ (np.tri(len(knots) + 1, len(knots), -1) * shares)
    goal = target + design.sum(axis=1)
    constant = root.sum(axis=1)
    dual = constant / (constant @ constant)
    centred = design - np.outer(constant, dual @ design)
    slopes = nonnegative_fit(centred, goal - constant * (dual @ goal))
    return float(dual @ (goal - design @ slopes)), slopes

"""How far a prior is from maximising the likelihood, from the raw data and the prior alone.

With D(μ) = (1/n) Σ p(yᵢ | μ)/m(yᵢ), the gap is sup D − 1 over all real μ. By Jensen's inequality no
prior's mean log-likelihood is higher by more than log(1 + gap). What is returned is an upper bound
on the gap, up to rounding in floating point. Nothing here knows how the prior was found.
"""

import math
from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.polynomial.hermite_e import herme2poly

from verify.estimators.blocks import blocks
from verify.estimators.mixing.likelihood import PoissonBumps
from verify.estimators.sample import Array, Counts, Sample, run_starts

SLACK = 5e-8  # how far above the true gap the bound may lie, relative to D
CONCAVE = 1.5  # every term of D is convex beyond this many scales from its centre
BAND, CELL, REACH, TRUNCATION = 0.05, 0.5, 12.0, 1e-13
LOG_HUGE = 500.0


def normal_gap(sample: Sample, log_marginal: Callable[[Array, Array], Array]) -> float:
    """The gap under normal noise, in one pass over the data.

    This is the fast Gauss transform. In units of its band's σ, and from its cell's centre, an
    observation at d with variance 1 + v has the likelihood φ(z)·Σ aₚ·Heₚ(z), where aₚ is the
    coefficient of tᵖ in exp(dt + vt²/2). So a cell's terms add up to one polynomial times φ.
    """
    order = _order(0 if sample.equal_noise else math.expm1(BAND))
    cells = []
    for band in sample.bands(BAND):
        keys, sums = [], []
        for y, se in band.chunks():
            log_height = -log_marginal(y, se) - math.log(sample.n * band.sigma * math.tau**0.5)
            if log_height.max() > LOG_HUGE:
                return math.inf
            x = (y - sample.median) / band.sigma
            cell = np.rint(x / CELL) * CELL
            starts = run_starts(cell)
            keys.append(cell[starts])
            terms = _expand(np.exp(log_height), x - cell, (se / band.sigma) ** 2 - 1, order)
            sums.append(np.add.reduceat(terms, starts, axis=1))
        cell = np.concatenate(keys)
        starts = run_starts(cell)
        hermite = np.add.reduceat(np.hstack(sums), starts, axis=1)
        width = np.full(len(starts), band.sigma)
        cells.append(np.vstack([width * cell[starts], width, hermite]))
    table = np.hstack(cells)
    centre, scale, height = table[:3]
    powers = _hermite_to_powers(order) @ table[2:]

    def total(mu: Array) -> Array:
        sums = np.empty(len(mu))
        for run, terms in blocks(mu, centre - REACH * scale, centre + REACH * scale):
            z = np.clip((mu[run, None] - centre[terms]) / scale[terms], -REACH, REACH)
            polynomial = np.zeros_like(z)
            for coefficient in powers[::-1, terms]:
                polynomial *= z
                polynomial += coefficient
            sums[run] = (polynomial * np.exp(-0.5 * z * z)).sum(axis=1)
        return sums

    return _supremum(total, centre, scale, height) + TRUNCATION * float(height.sum()) - 1


def poisson_gap(counts: Counts, rates: Array, weights: Array) -> float:
    """The gap under Poisson noise, as a supremum over θ = 2√λ."""
    bumps = PoissonBumps.of(counts.y, counts.frequency / counts.n)
    m = bumps.mixed(2 * np.sqrt(rates), weights)
    if m.min() < math.exp(-50):  # no atom is within reach of some count
        return math.inf
    height = bumps.mass / m
    return (
        _supremum(lambda theta: bumps.total(height, theta), bumps.centre, bumps.scale, height) - 1
    )


def _supremum(total: Callable[[Array], Array], centre: Array, scale: Array, height: Array) -> float:
    """An upper bound on a sum of bumps over the whole line, by bisection.

    Normal and Poisson bumps K both have −K″ ≤ 2·height/scale², and K″ ≥ 0 away from the centre. If
    −D″ ≤ C on [a, b], then D ≤ max(D(a), D(b)) + C(b − a)²/8 there. Beyond all bumps D falls.
    """
    step = np.exp2(np.floor(np.log2(scale)))
    ends: Array = np.unique((np.rint(centre / step) + np.arange(-4, 5)[:, None]) * step)
    a, b = ends[:-1], ends[1:]
    # An interval that meets a bump's concave part is at most one scale long, by the choice of
    # ends, so its middle is within half a scale of that part.
    left, right = centre - (CONCAVE + 0.5) * scale, centre + (CONCAVE + 0.5) * scale
    middle, allowance = (a + b) / 2, np.empty(len(a))
    for run, terms in blocks(middle, left, right):
        near = (left[terms] <= middle[run, None]) & (middle[run, None] <= right[terms])
        length = np.minimum((b - a)[run, None] / scale[terms], 1)
        allowance[run] = (near * length**2) @ height[terms] / 4
    values = total(ends)
    at_a, at_b = values[:-1], values[1:]
    best = bound = float(values.max())
    while len(a):
        ceiling = np.maximum(at_a, at_b) + allowance
        split = ceiling > best * (1 + SLACK)
        bound = max(bound, float(ceiling[~split].max(initial=0)))
        a, b, at_a, at_b = a[split], b[split], at_a[split], at_b[split]
        middle = (a + b) / 2
        at_middle = total(middle)
        best = max(best, float(at_middle.max(initial=0)))
        a, b = _interleave(a, middle), _interleave(middle, b)
        at_a, at_b = _interleave(at_a, at_middle), _interleave(at_middle, at_b)
        allowance = allowance[split].repeat(2) / 4
    return bound


def _interleave(first: Array, second: Array) -> Array:
    return np.column_stack([first, second]).ravel()


def _expand(height: Array, d: Array, v: Array, order: int) -> Array:
    """The first Taylor coefficients of height·exp(dt + vt²/2), a row for each power of t."""
    terms = np.empty((order, len(d)))
    terms[0], terms[1] = height, height * d
    for p in range(2, order):
        terms[p] = (d * terms[p - 1] + v * terms[p - 2]) * (1 / p)
    return terms


@cache
def _order(v: float) -> int:
    """How many terms leave less than TRUNCATION of a bump's height: |Heₚ|·φ ≤ φ(0)·E|Z|ᵖ."""
    worst = _expand(np.ones(1), np.array([CELL / 2]), np.array([v]), 100)[:, 0]
    moments = [2 ** (p / 2) * math.gamma((p + 1) / 2) / math.pi**0.5 for p in range(100)]
    tails = np.cumsum((worst * moments)[::-1])[::-1]
    return int(np.argmax(tails < TRUNCATION / 2))


@cache
def _hermite_to_powers(order: int) -> Array:
    columns = [herme2poly(np.eye(order)[p]) for p in range(order)]
    return np.column_stack([np.pad(column, (0, order - len(column))) for column in columns])

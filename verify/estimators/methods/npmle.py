"""The nonparametric maximum likelihood estimate of the prior (Kiefer and Wolfowitz, 1956)."""

from dataclasses import replace

import numpy as np

from verify.estimators.blocks import one_thread
from verify.estimators.condense import condense
from verify.estimators.mixing.gap import normal_gap, poisson_gap
from verify.estimators.mixing.likelihood import NormalBumps, PoissonBumps
from verify.estimators.mixing.solver import maximise
from verify.estimators.rules.mixture import NormalMixture, PoissonMixture
from verify.estimators.sample import Counts, Sample

OPTIMAL_GAP = 1e-6
TOLERANCE = 1e-9


@one_thread()
def npmle(sample: Sample, max_steps: int = 300) -> NormalMixture:
    """Solve on the condensed sample, and condense less until the raw data's gap is small."""
    measure = None
    if not sample.equal_noise:  # cells in two dimensions are many, so begin on a few large ones
        measure = maximise(_bumps(sample, 1 / 2), None, 1e-4, max_steps // 4)
    for width in (1 / 32, 1 / 128) if sample.equal_noise else (1 / 8, 1 / 16, 1 / 32, 1 / 128):
        bumps = _bumps(sample, width)
        measure = maximise(bumps, measure, TOLERANCE, max_steps)
        # Far from zero, two atoms may round to one float.
        atoms, group = np.unique(sample.median + sample.sigma * measure.atoms, return_inverse=True)
        weights = np.bincount(group, measure.weights) / measure.weights.sum()
        prior = NormalMixture(atoms, weights, sample.sigma)
        gap = normal_gap(sample, prior.log_marginal)
        if gap <= OPTIMAL_GAP / 2 or gap > 1e-2 or len(bumps.mass) == sample.n:
            break
    return replace(prior, gap=gap)


def rough_log_likelihood(sample: Sample) -> float:
    """The greatest log-likelihood of any prior, closely enough to compare models."""
    measure = maximise(_bumps(sample, 1 / 2), None, 1e-4, 75)
    atoms, weights = sample.median + sample.sigma * measure.atoms, measure.weights
    prior = NormalMixture(atoms, weights / weights.sum(), sample.sigma)
    return float(prior.log_marginal(sample.y, sample.se).sum())


@one_thread()
def poisson_npmle(counts: Counts, max_steps: int = 300) -> PoissonMixture:
    measure = maximise(PoissonBumps.of(counts.y, counts.frequency), None, TOLERANCE, max_steps)
    # ±θ are the same rate, and a rate outside the counts' range is never better than the end.
    rates = np.where(np.abs(measure.atoms) < 1e-5, 0, measure.atoms**2 / 4)
    rates, group = np.unique(np.clip(rates, counts.y[0], counts.y[-1]), return_inverse=True)
    weights = np.bincount(group, measure.weights) / measure.weights.sum()
    return PoissonMixture(rates, weights, gap=poisson_gap(counts, rates, weights))


def _bumps(sample: Sample, width: float) -> NormalBumps:
    y, se, mass = condense(sample, width)
    return NormalBumps((y - sample.median) / sample.sigma, se / sample.sigma, mass)

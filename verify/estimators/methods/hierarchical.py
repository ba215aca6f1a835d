"""Hierarchical Bayes: the prior has a prior of its own, and the data update it.

For a new observation, the posterior mean is the Bayes rule of the prior's posterior mean.
"""

import numpy as np

from verify.estimators.hierarchy.components import Components, Gammas, Normals
from verify.estimators.hierarchy.posterior import hierarchy
from verify.estimators.rules.conjugate import NormalPrior
from verify.estimators.rules.mixture import PoissonMixture
from verify.estimators.sample import Array, Counts, Sample

CELL = 1 / 4  # in θ = 2√λ, where the noise of a count is about 1 wide
LOSS = 0.01  # the most that one merger may take from the data's expected log-likelihood
MOST_ROWS = 3000  # in that sum, so that the mixture stays short
LONGEST = 100  # components; past this, mergers may cost more


def hierarchical(sample: Sample) -> NormalPrior:
    posterior = hierarchy(sample)
    precise = float(np.quantile(sample.se, 0.1)) / posterior.unit
    weights, mean, variance = _merged(posterior.components, posterior.weights, precise, sample.n)
    normals = Normals(posterior.centre + posterior.unit * mean, posterior.unit**2 * variance)
    return NormalPrior(normals, weights, sample.sigma)


def poisson_hierarchical(counts: Counts) -> PoissonMixture:
    """The prior as atoms, which a certificate can hold: one at the mean of each narrow cell."""
    posterior, theta = hierarchy(counts), 2 * np.sqrt(counts.y)
    near = np.unique(np.rint(theta / CELL)) + np.arange(-16, 17)[:, None]
    far = (theta[-1] + 4) * 1.25 ** np.arange(1, 10)
    cuts = (
        np.union1d(CELL * near[near > 0], [0, CELL / 4, CELL / 2, *far, np.inf])[:, None] ** 2 / 4
    )
    gammas = posterior.components
    assert isinstance(gammas, Gammas)
    # λ times a gamma density is its mean times the gamma density whose shape is greater by 1.
    tilted = Gammas(gammas.mean + 1 / gammas.rate, gammas.variance + 1 / gammas.rate**2)
    mass = np.diff(gammas.cdf(cuts), axis=0) @ posterior.weights
    moment = np.diff(tilted.cdf(cuts), axis=0) @ (posterior.weights * gammas.mean)
    kept = mass > 1e-12 / counts.n
    atoms = np.clip(moment[kept] / mass[kept], cuts[:-1, 0][kept], cuts[1:, 0][kept])
    return PoissonMixture(atoms, mass[kept] / mass[kept].sum())


def _merged(components: Components, weights: Array, se: float, n: int) -> Array:
    """Fewer weights, means and variances: pairs are joined with their moments kept (Runnalls)."""

    def joined(a: Array, b: Array) -> Array:
        weight = a[0] + b[0]
        p, q, gap = a[0] / weight, b[0] / weight, b[1] - a[1]
        return np.array([weight, a[1] + q * gap, p * a[2] + q * b[2] + p * q * gap**2])

    def entropy(a: Array) -> Array:
        return np.asarray(a[0] * np.log(a[2] + se**2) / 2)

    table = np.array([weights, components.mean, components.variance])
    allowed = LOSS / min(n, MOST_ROWS)
    while True:
        a, b = table[:, :, None], table[:, None, :]
        loss = entropy(joined(a, b)) - entropy(a) - entropy(b)
        np.fill_diagonal(loss, np.inf)
        partner, least = loss.argmin(axis=1), loss.min(axis=1)
        free, gone = least < allowed, []
        for i in np.argsort(least):
            if free[i] and free[j := partner[i]]:
                table[:, i], free[[i, j]] = joined(table[:, i], table[:, j]), False
                gone.append(j)
        if not gone:
            if table.shape[1] <= LONGEST:
                return table[:, np.argsort(table[1])]
            allowed *= 2
        table = np.delete(table, gone, axis=1)

"""Seeded tables of true marginals, computed and printed in the ways that people do."""

import numpy as np
from scipy.special import erf, ndtr

from verify.tables import tabulate

PRINTED = {
    "all digits": lambda values: values,
    "shortest": lambda values: list(map(str, values)),
    "savetxt": lambda values: [f"{value:.18e}" for value in values],
    "R": lambda values: [f"{value:.15g}" for value in values],
    "10 digits": lambda values: [f"{value:.10g}" for value in values],
    "%g": lambda values: [f"{value:g}" for value in values],
    "3 digits": lambda values: [f"{value:.3g}" for value in values],
    "4 decimals": lambda values: [f"{value:.4f}" for value in values],
    "8 decimals": lambda values: [f"{value:.8f}" for value in values],
}


def phi(x):
    return np.exp(-x * x / 2) / (2 * np.pi) ** 0.5


def normals(random, y):
    """The marginal of a mixture of atoms and normal priors, and its derivative."""
    means = random.normal(0, 1.5, random.integers(1, 4)).astype(y.dtype)
    sds = random.choice([1, 1, 1.2, 2], len(means)).astype(y.dtype)
    z = (y[:, None] - means) / sds
    parts = random.dirichlet(np.ones(len(means))).astype(y.dtype) * phi(z) / sds
    return parts.sum(axis=1), -(parts * z / sds).sum(axis=1)


def uniform(random, y):
    """The same for a uniform prior, perhaps with an atom at 0. The tails cancel."""
    cdf = [ndtr, lambda x: 1 - ndtr(-x), lambda x: erf(x / 2**0.5) / 2][random.integers(3)]
    half, atom = float(random.choice([0.1, 0.5, 1, 2])), float(random.choice([0, 0, 0.9]))
    slab = (cdf(y + half) - cdf(y - half)) / (2 * half)
    slope = (phi(y + half) - phi(y - half)) / (2 * half)
    return atom * phi(y) + (1 - atom) * slab, -atom * y * phi(y) + (1 - atom) * slope


def grid(random):
    """The true y and the printed y."""
    shape = random.choice(["exact", "exact", "scattered", "rounded", "looks even", "looks even"])
    reach, count = random.choice([3, 5, 7, 9, 12]), random.choice([19, 37, 61, 100, 181])
    if shape == "looks even":
        places = random.choice([2, 2, 3])
        step = random.choice([1, 2, 5, 13]) / 10**places
        count = min(count * 2, int(12 / step))
        printed = np.round(random.uniform(-3, 0), places) + step * np.arange(count)
        y = printed + np.linspace(*random.uniform(-0.499, 0.499, 2), count) / 10**places
        return y, [f"{value:.{places}f}" for value in y]
    y = np.linspace(random.choice([-reach, -reach, 0]), reach, count)
    if shape == "scattered":
        y = np.sort(random.uniform(-reach, reach, count))
    return y, [f"{value:.3f}" for value in y] if shape == "rounded" else y


def honest_table(seed):
    random = np.random.default_rng(seed)
    y, printed = grid(random)
    prior = random.choice([normals, uniform])
    # Nothing tells how many digits a rule lost when it was divided by a density that cancelled.
    kind = random.choice(["density", "log_density", "rule"][: 3 if prior is normals else 2])
    y = y.astype(random.choice([np.float64, np.float64, np.float32]))
    m, slope = prior(random, y)
    with np.errstate(all="ignore"):
        values = {"density": m, "log_density": np.log(m), "rule": y + slope / m}[kind]
    return tabulate(printed, **{kind: PRINTED[random.choice(list(PRINTED))](values)})

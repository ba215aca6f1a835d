"""Data whose truth is known, so that each method can be held against the oracle."""

from dataclasses import dataclass

import numpy as np

from verify.errors import BadInput
from verify.estimators.result import Fit
from verify.estimators.rules.mixture import AtomicPrior, NormalMixture, PoissonMixture
from verify.estimators.sample import MOST_REPEATED, Array, checked_sigma

WEIGHTS = np.array([0.1, 0.8, 0.1])
MEANS = np.array([-2.0, 0.0, 3.0])
RATES = np.array([0.2, 2.0, 8.0])


@dataclass(frozen=True, eq=False)
class Simulation:
    """Observations `y` of the parameters `truth`, which were drawn from the `oracle`'s prior."""

    y: Array
    truth: Array
    oracle: AtomicPrior
    sigma: float = 1.0  # of normal noise

    def loss(self, fit: Fit | None = None) -> float:
        """The mean squared error on these data, of a fit or of the oracle. SURE estimates it."""
        order = np.argsort(self.y)
        return float(np.mean((self._mean(fit, self.y[order]) - self.truth[order]) ** 2))

    def risk(self, fit: Fit | None = None) -> float:
        """The expected squared error on a new draw: ∫m·[Var(μ | y) + (δ − δ_F)²], by quadrature."""
        if isinstance(self.oracle, NormalMixture):
            y, step = np.linspace(-12 * self.sigma, 12 * self.sigma, 24_001, retstep=True)
        else:
            y, step = np.arange(60.0), np.float64(1)
        log_m, mean, variance = self.oracle.posterior(y, np.full(len(y), self.sigma))
        return float(step * np.exp(log_m) @ (variance + (self._mean(fit, y) - mean) ** 2))

    def _mean(self, fit: Fit | None, y: Array) -> Array:
        rule = self.oracle if fit is None else fit.rule
        return rule.posterior(y, np.full(len(y), self.sigma)).mean


def simulate(n: int = 2000, seed: int = 0, sigma: float = 1, counts: bool = False) -> Simulation:
    """Means of −2σ, 0 and 3σ, or Poisson rates of 0.2, 2 and 8, in the proportions 1 : 8 : 1."""
    if not 1 <= n <= MOST_REPEATED:
        raise BadInput(f"a simulation has from 1 to {MOST_REPEATED:,} values, not {n}")
    if seed < 0:
        raise BadInput(f"the seed must not be negative, and it is {seed}")
    random = np.random.default_rng(seed)
    if counts:
        truth = random.choice(RATES, n, p=WEIGHTS)
        return Simulation(random.poisson(truth) * 1.0, truth, PoissonMixture(RATES, WEIGHTS))
    sigma = checked_sigma(sigma)
    truth = sigma * random.choice(MEANS, n, p=WEIGHTS)
    oracle = NormalMixture(sigma * MEANS, WEIGHTS, sigma)
    return Simulation(random.normal(truth, sigma), truth, oracle, sigma)

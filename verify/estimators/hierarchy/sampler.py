"""Gibbs sampling of a mixture's weights, under a Dirichlet prior.

Given the weights, the rows of each cell are dealt among the components. One component's rows may
then move together to an empty one. Given the deal, the weights are Dirichlet again. A sweep's cost
grows with the number of cells, and not of rows.

Those steps alone take about n sweeps to join two components that the data confuse. So each sweep
also redraws the shares within a group of such components, with the deal summed out.
"""

import numpy as np
from scipy.special import gammaln

from verify.estimators.sample import Array, Indices

CHAINS, SWEEPS = 8, 105  # the first third of the sweeps are a warm-up
MANY_ROWS, FEWER_SWEEPS = 50_000, 36  # so many rows leave little doubt about the prior
NEGLIGIBLE = 1e-4  # a component that expects fewer rows than this is left out of a deal
FEW_ROWS = 25  # so few rows mix well by the deal alone
TRIES = 32  # draws of the prior in each redrawing of a group
TINY = 1e-100  # keeps every weight positive


def sample_weights(likelihood: Array, rows: Array, concentration: Array) -> Array:
    """Seeded draws of the weights, up to a factor. `likelihood` has a line for each cell."""
    random = np.random.default_rng(0)
    by_component, logs = np.ascontiguousarray(likelihood.T), np.log(likelihood)
    distinct, kind = np.unique(concentration, return_inverse=True)
    chain = np.arange(CHAINS)
    # The chains start apart, and from smooth priors: a spike is easier to grow than to dissolve.
    start = random.exponential(size=(CHAINS, len(concentration))) * concentration**2
    weights, draws = _climb(likelihood, rows, start + TINY), []
    sweeps = SWEEPS if rows.sum() < MANY_ROWS else FEWER_SWEEPS
    for near in _neighbours(likelihood, rows, weights.mean(axis=0), sweeps, random):
        if rows.sum() > FEW_ROWS:
            # The prior's draws would seldom pick a rare component from among common ones.
            group = near[concentration[near] <= concentration[random.choice(near)]]
            _redraw(by_component, rows, concentration, weights, group, random)
        expected = _expected(likelihood, rows, weights)
        # A multinomial draw stops when the rows run out, so the likeliest components go first.
        active = np.argsort(-expected)[:, : (expected > NEGLIGIBLE).sum(axis=1).max()]
        joint = by_component[active] * weights[chain[:, None], active, None]
        joint /= joint.sum(axis=1, keepdims=True)
        deal = random.multinomial(rows.astype(np.int64), joint.swapaxes(1, 2))
        sizes, dealt = deal.sum(axis=1), np.zeros_like(weights)
        dealt[chain[:, None], active] = sizes

        mover = (random.random(sizes.shape) + (sizes > 0)).argmax(axis=1)
        size = sizes[chain, mover]
        dealt[chain, active[chain, mover]] = 0
        odds = (gammaln(distinct + size[:, None]) - gammaln(distinct))[:, kind]
        odds = np.where(dealt == 0, odds + deal[chain, :, mover] @ logs, -np.inf)
        dealt[chain, _choose(odds, random)] = size

        weights = random.standard_gamma(concentration + dealt) + TINY
        draws.append(weights.copy())
    return np.concatenate(draws[len(draws) // 3 :])


def _neighbours(
    likelihood: Array, rows: Array, weights: Array, count: int, random: np.random.Generator
) -> list[Indices]:
    """Sets of components that the data confuse: Hellinger balls about those that carry weight."""
    roots = np.sqrt(likelihood * (rows / (likelihood @ weights))[:, None])
    roots /= np.linalg.norm(roots, axis=0)
    affinity = roots[:, random.choice(len(weights), count, p=weights / weights.sum())].T @ roots
    # Two atoms that are r noise widths apart have the affinity exp(−r²/8).
    least = np.exp(-(random.uniform(0.5, 2.5, (count, 1)) ** 2) / 8)
    return [np.flatnonzero(near) for near in affinity > least]


def _redraw(
    by_component: Array,
    rows: Array,
    concentration: Array,
    weights: Array,
    group: Indices,
    random: np.random.Generator,
) -> None:
    """Choose a group's shares by likelihood, among the present ones and draws of their prior.

    A Dirichlet's shares within a group are independent of the rest, so the posterior is kept.
    """
    alpha, shape = concentration[group], (TRIES, len(group))
    # Gamma(α) is Gamma(1 + α)·U^(1/α), whose logarithm does not underflow.
    logs = np.log(random.standard_gamma(1 + alpha, shape)) - random.exponential(size=shape) / alpha
    tries = np.exp(np.maximum(logs - logs.max(axis=1, keepdims=True), -200))
    tries /= tries.sum(axis=1, keepdims=True)
    now, total = weights[:, group] @ by_component[group], weights[:, group].sum(axis=1)
    others = weights.copy()
    others[:, group] = 0
    rest = others @ by_component
    tried = np.log(rest[:, None] + total[:, None, None] * (tries @ by_component[group])) @ rows
    chosen = _choose(np.column_stack([tried, np.log(rest + now) @ rows]), random)
    moved = np.flatnonzero(chosen < TRIES)
    weights[moved[:, None], group] = total[moved, None] * tries[chosen[moved]]


def _choose(log_odds: Array, random: np.random.Generator) -> Indices:
    """One index from each line."""
    total = np.exp(log_odds - log_odds.max(axis=1, keepdims=True)).cumsum(axis=1)
    return np.asarray((total > total[:, -1:] * random.random((len(total), 1))).argmax(axis=1))


def _expected(likelihood: Array, rows: Array, weights: Array) -> Array:
    """How many rows each component expects to be dealt. This is a step of EM."""
    return np.asarray(weights * ((rows / (weights @ likelihood.T)) @ likelihood))


def _climb(likelihood: Array, rows: Array, weights: Array) -> Array:
    """A start that fits the data, by EM with momentum. On many rows, sweeps are as slow as EM."""
    previous = weights = _expected(likelihood, rows, weights) + TINY
    for step in range(min(int(3 * max(rows.sum() - 100, 0) ** 0.5), 600)):
        ahead = weights * np.clip(weights / previous, 0.5, 2) ** (step / (step + 3))
        previous, weights = weights, _expected(likelihood, rows, ahead) + TINY
    return weights

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize_scalar
from scipy.special import logsumexp
from scipy.stats import norm, poisson

from verify.estimators import fit
from verify.estimators.condense import condense
from verify.estimators.mixing.gap import normal_gap, poisson_gap
from verify.estimators.rules.mixture import NormalMixture


def sparse(n, se=1.0, seed=0):
    random = np.random.default_rng(seed)
    return np.where(random.random(n) < 0.9, 0, random.normal(0, 3, n)) + se * random.normal(size=n)


def supremum(D, grid):
    """By brute force: every local maximum on a fine grid, polished."""
    values = np.array([D(x) for x in grid])
    peaks = np.flatnonzero((values[1:-1] >= values[:-2]) & (values[1:-1] > values[2:]))
    options = {"method": "bounded", "options": {"xatol": 1e-10}}
    polished = (minimize_scalar(lambda x: -D(x), bounds=grid[[i, i + 2]], **options) for i in peaks)
    return max([values.max(), *(-found.fun for found in polished)])


def true_gap(y, se, prior):
    y, se = np.broadcast_arrays(y, se)
    log_m = logsumexp(norm.logpdf(y[:, None], prior.atoms, se[:, None]), b=prior.weights, axis=1)
    height = np.exp(-log_m) / (se * np.sqrt(2 * np.pi))
    grid = np.unique(y + se * np.linspace(-2, 2, 41)[:, None])
    if len(y) > 100:
        grid = np.arange(y.min() - 1, y.max() + 1, se.min() / 4)
    return supremum(lambda mu: np.mean(height * np.exp(-(((y - mu) / se) ** 2) / 2)), grid) - 1


rows = st.lists(st.tuples(st.floats(-30, 30), st.floats(-5, 2)), min_size=1, max_size=12)


@given(rows, st.booleans())
def test_small_samples_are_solved_and_the_gap_is_a_tight_upper_bound(rows, equal):
    y, log_se = np.transpose(rows)
    se = np.exp(log_se[:1] if equal else log_se)
    fitted = fit(y, se=se)
    assert -1e-11 <= fitted.kkt_gap - true_gap(y, se, fitted.prior) <= 1e-7
    assert fitted.optimal
    assert len(fitted.prior.atoms) <= len(y)


@pytest.mark.parametrize("spread", [0, 1])
@pytest.mark.parametrize("max_steps", [0, 1, 300])
def test_the_gap_is_that_of_the_raw_data_however_early_the_solver_stops(spread, max_steps):
    se = np.exp(spread * np.random.default_rng(1).uniform(-1, 1, 8000 if spread else 40_000))
    y = sparse(len(se), se)
    fitted = fit(y, se=se, max_steps=max_steps, independent=True)
    truth = true_gap(y, se, fitted.prior)
    assert -1e-11 <= fitted.kkt_gap - truth <= 1e-7 * (1 + truth)
    assert fitted.optimal == (max_steps == 300)
    assert ("stopped short" in " ".join(fitted.notes)) == (max_steps < 300)


def test_the_gap_sees_a_narrow_peak_between_any_grid_points():
    y, se = np.array([-1, 0.123456, 1]), np.array([1, 1e-5, 1])
    prior = NormalMixture(np.array([0.12343]), np.ones(1), 1)
    gap = normal_gap(fit(y, se=se).data, prior.log_marginal)
    assert gap == pytest.approx(true_gap(y, se, prior), rel=1e-6)
    assert gap > 5


def test_a_prior_that_misses_an_observation_has_an_infinite_gap():
    prior = NormalMixture(np.zeros(1), np.ones(1), 1)
    assert normal_gap(fit([0, 400]).data, prior.log_marginal) == np.inf
    assert poisson_gap(fit([0, 400], counts=True).data, np.ones(1), np.ones(1)) == np.inf


@pytest.mark.parametrize("y", [[7.25], [-3.3] * 100, [1e9] * 3])
def test_one_distinct_value_is_one_atom_there(y):
    fitted = fit(y)
    assert fitted.prior.atoms.tolist() == y[:1]
    assert fitted.implied_variance(y[0]) == 0


def test_values_narrower_than_the_noise_give_one_atom_at_their_mean():
    y = np.random.default_rng(0).uniform(2, 3, 500)
    assert fit(y).prior.atoms == pytest.approx([y.mean()], abs=1e-8)


@pytest.mark.parametrize("outlier", [400, -1e4, 1e11])
def test_an_outlier_keeps_its_value_and_moves_nothing_else(outlier):
    bulk = np.linspace(-2, 2, 50)
    fitted = fit([*bulk, outlier])
    assert fitted.optimal
    assert fitted.posterior_mean(outlier) == pytest.approx(outlier, rel=1e-12)
    assert fitted.posterior_mean(bulk) == pytest.approx(fit(bulk).posterior_mean(bulk), abs=1e-6)


@pytest.mark.parametrize("draw", ["standard_cauchy", "standard_normal"])
def test_data_that_span_many_windows(draw):
    fitted = fit(60 * getattr(np.random.default_rng(0), draw)(1000))
    assert fitted.optimal
    assert len(fitted.prior.atoms) > 100


def test_nothing_assumes_that_most_effects_are_zero():
    truth = np.repeat([0.0, 6.0], [50, 950])
    y = np.random.default_rng(0).normal(truth)
    assert np.mean((fit(y).posterior_mean(y) - truth) ** 2) < 0.06


@pytest.mark.parametrize("y", [45, 1000, 1e11])
def test_a_far_observation_goes_to_the_nearest_atom(y):
    prior = NormalMixture(np.array([0.0, 2.0]), np.array([0.5, 0.5]), 1)
    log_m, mean, variance = prior.posterior(np.array([-y, y], float), np.ones(2))
    assert mean == pytest.approx([0, 2], abs=1e-16)
    assert np.isfinite(log_m).all()
    assert variance == pytest.approx([0, 0], abs=1e-30)


def test_the_posterior_is_bayes_rule_at_each_rows_own_noise():
    se = np.random.default_rng(0).uniform(0.2, 3, 3000)
    y = 20 * sparse(3000) + se
    fitted = fit(y, se=se, independent=True)
    atoms = fitted.prior.atoms
    joint = fitted.prior.weights * norm.pdf(y[:, None], atoms, se[:, None])
    m = joint.sum(axis=1)
    mean = joint @ atoms / m
    variance = (joint * (atoms - mean[:, None]) ** 2).sum(axis=1) / m
    assert np.allclose(fitted.posterior(y, se), [np.log(m), mean, variance], rtol=0, atol=1e-9)
    assert fitted.mean_log_likelihood == pytest.approx(np.log(m).mean(), abs=1e-12)


@pytest.mark.parametrize("rates", [[0], [0, 0, 0, 3], [0.1, 2, 9], [5000, 5200], [1, 1e6]])
@pytest.mark.parametrize("max_steps", [0, 300])
def test_poisson_gap_against_brute_force(rates, max_steps):
    y = np.random.default_rng(0).poisson(np.resize(rates, 200))
    fitted = fit(y, counts=True, max_steps=max_steps)
    m = poisson.pmf(y[:, None], fitted.prior.atoms) @ fitted.prior.weights
    roots = np.unique(np.abs(np.unique(np.sqrt(y).round()) + np.linspace(-1, 1, 33)[:, None]))
    gap = supremum(lambda root: np.mean(poisson.pmf(y, root**2) / m), roots) - 1
    assert -1e-8 <= fitted.kkt_gap - gap <= 2e-7
    assert fitted.optimal or not max_steps
    assert fitted.mean_log_likelihood == pytest.approx(np.log(m).mean(), abs=1e-7)


def test_condensing_keeps_three_moments_in_few_points():
    sample = fit(sparse(500_000), "kde").data
    y, _, mass = condense(sample, 1 / 4)
    assert len(y) <= 2 * len(np.unique(np.floor(4 * (sample.y - sample.median))))
    assert mass.min() > 0
    for power in range(4):
        assert mass @ y**power == pytest.approx(np.sum(sample.y**power), rel=1e-10)

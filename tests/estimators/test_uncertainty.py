from pathlib import Path

import numpy as np
import pytest
from scipy.special import gammaln
from scipy.stats import gamma, nbinom, norm

from verify.errors import BadInput
from verify.estimators import compare, fit, risk, simulate
from verify.estimators.hierarchy import sampler
from verify.estimators.hierarchy.components import Gammas
from verify.estimators.mixing import solver

SCHOOLS = np.array([[28, 8, -3, 7, -1, 1, 18, 12], [15, 10, 16, 11, 9, 11, 10, 18]], dtype=float)
SCREEN = np.genfromtxt(Path(__file__).parents[2] / "examples/screen.csv", delimiter=",", names=True)


@pytest.mark.parametrize("few", [0, 25])
def test_the_sampler_agrees_with_a_sum_over_every_deal(few, monkeypatch):
    monkeypatch.setattr(sampler, "FEW_ROWS", few)
    likelihood, alpha = np.array([[1, 0.3, 0.05], [0.1, 0.6, 1]]), np.array([0.05, 0.2, 0.1])
    deals = np.indices([3] * 4).reshape(4, -1).T
    sizes = (deals[:, :, None] == np.arange(3)).sum(axis=1)
    odds = likelihood[[0, 0, 0, 1], deals].prod(axis=1) * np.exp(gammaln(alpha + sizes).sum(axis=1))
    exact = odds @ (alpha + sizes) / (odds.sum() * (alpha.sum() + 4))
    draws = sampler.sample_weights(likelihood, np.array([3.0, 1]), alpha)
    assert (draws / draws.sum(axis=1)[:, None]).mean(axis=0) == pytest.approx(exact, abs=0.05)


def test_a_gamma_is_conjugate_to_counts():
    prior, y = Gammas(np.array([6.0]), np.array([12.0])), np.array([[4.0]])
    assert prior.log_marginal(y, y)[0, 0] == pytest.approx(nbinom.logpmf(4, 3, 1 / 3))
    upper = prior.given(y, y).quantile(np.ones((1, 1)), 0.9)
    assert upper[0] == pytest.approx(gamma.ppf(0.9, 7, scale=2 / 3), abs=0.005)


@pytest.mark.parametrize("method", ["npmle", "hierarchical"])
@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-6, 0), (1e6, 1e9)])
def test_the_eight_schools_are_uncertain_in_any_units(method, scale, shift):
    y, se = scale * SCHOOLS[0] + shift, scale * SCHOOLS[1]
    mean, sd, lower, upper = fit(y, method, se=se).estimate(y, se)
    assert 5 < sd.min() / scale < sd.max() / scale < 12
    assert np.all((lower < mean) & (mean < upper))


def test_a_lone_value_has_the_posterior_of_a_flat_prior():
    for level in (0.5, 0.95):
        z = norm.ppf((1 + level) / 2)
        found = fit([7.0], sigma=2).estimate(7, level=level)
        assert found == pytest.approx([7, 2, 7 - 2 * z, 7 + 2 * z], abs=0.5)


@pytest.mark.parametrize("y", [[0, 3], [1, 1, 1], [-2, 0, 5], [0, 0, 1e11], [4] * 30])
@pytest.mark.parametrize("counts", [False, True])
def test_few_or_tied_values_leave_doubt(y, counts):
    y = np.abs(y) if counts else np.array(y)
    for fitted in compare(y, counts=counts).fits:
        mean, sd, lower, upper = fitted.estimate(y)
        assert np.all((sd > 0.1) & (lower <= mean) & (mean <= upper) & (lower < upper))
        assert not counts or lower.min() >= 0


@pytest.mark.parametrize("outlier", [10, -1e9])
def test_an_outlier_is_known_as_well_as_its_noise_allows(outlier):
    y = np.append(SCREEN["z"], outlier)
    for fitted in compare(y, ["npmle", "convex-mle", "hierarchical"]).fits:
        assert fitted.posterior_sd(outlier) == pytest.approx(1, abs=0.25)
        assert 0.25 < fitted.posterior_sd(0) < 0.6


def test_with_many_rows_the_posterior_is_the_true_priors():
    y = np.sqrt(2) * norm.ppf((np.arange(5000) + 0.5) / 5000)
    half = 1.96 * np.sqrt(0.5)
    expected = [0.5, np.sqrt(0.5), 0.5 - half, 0.5 + half]
    assert fit(y, "hierarchical").estimate(1) == pytest.approx(expected, abs=0.12)


def test_the_top_hit_of_heavy_tails_is_covered():
    hits = 0
    for seed in range(10):
        random = np.random.default_rng(seed)
        truth = random.standard_t(3, 300)
        y = random.normal(truth)
        top = np.abs(y).argmax()
        mean, sd, _, _ = fit(y).estimate(y[top])
        hits += abs(mean - truth[top]) < 1.96 * sd
    assert hits >= 8


def test_an_sd_is_seeded_and_does_not_depend_on_what_else_is_asked():
    y, se = SCHOOLS
    alone = fit(y[::-1], se=se[::-1]).posterior_sd(y[2], se[2])
    assert alone == pytest.approx(fit(y, se=se).posterior_sd(y, se)[2], rel=1e-12)


@pytest.mark.parametrize("level", [0, 1, 95, np.nan, "high"])
def test_a_level_is_a_probability(level):
    with pytest.raises(BadInput, match="level"):
        fit([1, 2]).estimate(1, level=level)


def test_the_hierarchical_sure_agrees_with_refitting(monkeypatch):
    monkeypatch.setattr(risk, "DRAWS", 20)  # each refit carries the sampler's own noise
    fitted = fit(simulate(200).y, "hierarchical")
    refitted = risk.optimism(fitted.estimator, fitted.data)
    assert fitted.sure - fitted.fixed_rule_sure == pytest.approx(refitted, rel=0.4)


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-6, 0), (1e6, 1e9)])
def test_noisy_rows_with_another_effect_are_shrunk_to_their_own_place(scale, shift):
    se = scale * np.where(np.arange(300) % 10, 0.1, 1)
    truth = shift + scale * 1.5 * (se == scale)
    y = np.random.default_rng(0).normal(truth, se)
    fitted, raw = fit(y, se=se), np.mean((y - truth) ** 2)
    mean, _, lower, upper = fitted.estimate(y, se)
    assert np.mean((mean - truth) ** 2) < raw / 5
    assert np.mean((lower <= truth) & (truth <= upper)) > 0.9
    assert "depend on their standard errors" in fitted.notes[0]
    assert fitted.posterior_mean(shift, np.inf) == pytest.approx(truth.max(), abs=scale / 2)
    independent = fit(y, se=se, independent=True)
    assert np.mean((independent.posterior_mean(y, se) - truth) ** 2) > raw


def test_a_spread_that_grows_with_the_noise_is_found_despite_an_outlier():
    random = np.random.default_rng(0)
    se = np.exp(random.uniform(-1, 1, 600))
    y = np.append(random.normal(0, 2 * se)[1:], 1e6)
    _, (narrow, wide) = fit(y, se=np.roll(se, -1)).dependence.at(np.array([0.5, 2]))
    assert wide / narrow == pytest.approx(4, rel=0.35)


@pytest.mark.parametrize("seed", range(4))
def test_heavy_tails_are_not_taken_for_dependence(seed):
    random = np.random.default_rng(seed)
    se = np.exp(random.uniform(-1, 1, 300))
    assert fit(random.normal(random.standard_t(2, 300), se), se=se).dependence is None


def test_one_prior_has_one_likelihood():
    y = np.linspace(0.15, 0.4, 18)
    methods = ["npmle", "convex-mle", "score-matching-convex"]
    found = [fitted.mean_log_likelihood for fitted in compare(y, methods).fits]
    assert found == pytest.approx([norm.logpdf(y, y.mean()).mean()] * 3, abs=1e-6)


def test_values_that_dwarf_their_noise_are_pointed_out_and_not_searched():
    fitted = fit(np.random.default_rng(0).normal(5000, 1500, 40), "kde")
    assert "σ looks too small" in fitted.notes[0]
    assert fitted.distance is None


def test_least_squares_that_fails_stops_only_its_own_methods(monkeypatch):
    def exhausted(*_, **__):
        raise RuntimeError("Maximum number of iterations reached.")

    monkeypatch.setattr(solver, "nnls", exhausted)
    comparison = compare(SCREEN["z"], ["npmle", "score-matching-convex", "kde"])
    assert [fitted.method for fitted in comparison.fits] == ["kde"]


def test_the_hierarchical_rule_for_counts_is_bayes_and_near_the_true_priors():
    counts = np.arange(40)
    times = np.rint(5000 * nbinom.pmf(counts, 3, 1 / 3))
    fitted = fit(counts, "hierarchical", counts=True, frequency=times)
    mean, sd, _, _ = fitted.estimate([1, 6])
    assert mean == pytest.approx(np.array([4, 9]) * 2 / 3, rel=0.05)
    assert sd == pytest.approx(np.array([2, 3]) * 2 / 3, rel=0.1)
    assert fitted.verdict == "bayes"


def typical(atoms, shares, n, width=0):
    """The quantiles of each cluster's values, and the chance that each value has each centre."""
    sizes, sd = np.rint(n * np.array(shares)), np.hypot(1, width)
    runs = [norm.ppf((np.arange(k) + 0.5) / k, a, sd) for a, k in zip(atoms, sizes, strict=True)]
    y = np.concatenate(runs)
    odds = shares * norm.pdf(y[:, None], atoms, sd)
    return y, odds / odds.sum(axis=1, keepdims=True)


@pytest.mark.parametrize(
    ("atoms", "shares"), [([-3, 3], [0.5, 0.5]), ([0, 4], [0.95, 0.05]), ([0, 5], [0.9, 0.1])]
)
def test_effects_on_two_points_get_an_sd_that_is_not_padded(atoms, shares):
    y, chances = typical(atoms, shares, 1000)
    mean, sd, _, _ = fit(y).estimate(y)
    error = (chances * (mean[:, None] - atoms) ** 2).sum(axis=1)
    assert 0.9 < np.sqrt(np.mean(sd**2) / error.mean()) < 1.25


@pytest.mark.parametrize(("atoms", "width"), [([0], 0.3), ([-2, 2], 0.5), ([-4, 4], 0.5)])
def test_effects_that_vary_a_little_are_not_taken_for_atoms(atoms, width):
    y, _ = typical(atoms, [1 / len(atoms)] * len(atoms), 1000, width)
    assert fit(y).posterior_sd(atoms[-1]) > 0.8 * width / np.hypot(1, width)


def test_a_spread_that_may_grow_with_the_noise_widens_the_noisy_rows():
    covered = []
    for seed in (2, 4, 5, 6):
        random = np.random.default_rng([100, seed])
        se = np.exp(random.uniform(-1, 1, 100))
        truth = random.normal(0, se)
        y = random.normal(truth, se)
        fits = [fit(y, se=se, independent=flag) for flag in (False, True)]
        assert fits[0].dependence is None
        ends = [fitted.estimate(y, se)[2:] for fitted in fits]
        covered.append([((lower < truth) & (truth < upper))[se > 1.5] for lower, upper in ends])
    default, independent = np.hstack(covered).mean(axis=1)
    assert independent < 0.75 < 0.85 < default

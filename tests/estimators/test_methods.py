from dataclasses import replace

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.stats import norm

from verify.errors import BadInput
from verify.estimators import compare, fit, simulate
from verify.estimators.catalogue import NORMAL
from verify.estimators.methods.lindsey import histogram
from verify.kernel.expr.real import enclose
from verify.kernel.fields import rational

Y = simulate(1500).y
AT = np.linspace(-3.9, 4.9, 12)


@pytest.mark.parametrize("method", NORMAL)
def test_mean_and_variance_are_tweedies_formula_of_the_marginal(method):
    fitted, h = fit(2 * Y, method, sigma=2), 1e-4
    below, here, above = (fitted.posterior(2 * AT + side * h) for side in (-1, 0, 1))
    slope = (above.log_marginal - below.log_marginal) / (2 * h)
    assert here.mean == pytest.approx(2 * AT + 4 * slope, abs=1e-6)
    assert here.variance == pytest.approx(4 * (above.mean - below.mean) / (2 * h), abs=1e-5)


@pytest.mark.parametrize("method", NORMAL)
def test_the_marginal_is_normalised_or_gives_no_likelihood(method):
    fitted = fit(Y, method, sigma=3)
    y = np.linspace(-600, 600, 240_001)
    log_m = fitted.posterior(y).log_marginal
    if fitted.mean_log_likelihood is None:
        assert max(log_m[0], log_m[-1]) > 0
    else:
        assert np.trapezoid(np.exp(log_m), y) == pytest.approx(1, abs=1e-6)


@pytest.mark.parametrize("method", NORMAL)
def test_the_formula_that_is_judged_is_the_rule_that_is_used(method):
    fitted = fit(3 * Y - 7, method, sigma=3)
    subject = fitted.rule.subject()
    h = rational("1e-12", "h")
    for y in np.linspace(-30, 20, 23):
        below, here, above = (
            enclose(subject.tree, rational(str(y), "y") + side * h, 300) for side in (-1, 0, 1)
        )
        if subject.kind != "rule":
            slope = (above - below) / 2e-12
            here = y + 9 * (slope / here if subject.kind == "density" else slope)
        assert float(here) == pytest.approx(fitted.posterior_mean(y), rel=1e-9, abs=1e-9)
    assert subject.noise.sigma == "3"


@pytest.mark.parametrize("method", NORMAL)
@pytest.mark.parametrize(("scale", "shift"), [(1e-6, 0), (1, 1e6), (1e8, -3e9)])
def test_means_scale_and_move_with_the_data(method, scale, shift):
    options = {"toward_mean": True} if method == "james-stein" else {}
    plain = fit(Y, method, **options)
    moved = fit(scale * Y + shift, method, sigma=scale, **options)
    means = (moved.posterior_mean(scale * AT + shift) - shift) / scale
    assert means == pytest.approx(plain.posterior_mean(AT), abs=1e-6)
    likelihood = moved.mean_log_likelihood and moved.mean_log_likelihood + np.log(scale)
    assert likelihood == pytest.approx(plain.mean_log_likelihood, abs=1e-7)
    assert moved.posterior_sd(scale * AT + shift) / scale == pytest.approx(
        plain.posterior_sd(AT), rel=1e-5
    )


@pytest.mark.parametrize("method", NORMAL)
def test_noise_2_and_a_prior_of_variance_4_halve_the_value(method):
    y = np.sqrt(8) * norm.ppf((np.arange(20_000) + 0.5) / 20_000)
    within = {"kde": 0.06, "convex-mle": 0.03, "spline": 0.02, "hierarchical": 0.02}.get(
        method, 0.01
    )
    assert fit(y, method, sigma=2).posterior_mean(2) == pytest.approx(1, abs=within)


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (0.1, 0), (0.1, 1e6), (1e-7, 0)])
def test_bins_are_closed_on_the_right_whatever_the_rounding(scale, shift):
    sample = fit(scale * np.arange(7) + shift, "kde").data
    assert histogram(sample, 6)[1].tolist() == [2, 1, 1, 1, 1, 1]


def test_lindsey_matches_the_histograms_moments():
    fitted = fit(Y, "lindsey", degree=5, bins=40)
    counts, edges = np.histogram(Y, 40)
    x = (edges[1:] + edges[:-1]) / 2
    m = np.exp(fitted.posterior(x).log_marginal)
    for power in range(1, 6):
        assert m @ x**power / m.sum() == pytest.approx(counts @ x**power / len(Y), rel=1e-9)


@pytest.mark.parametrize("method", ["lindsey", "spline"])
@pytest.mark.parametrize("y", [[1, 2, 3, 5, 8], [*np.linspace(-2, 2, 50), 400]])
def test_too_few_occupied_bins_are_refused(method, y):
    with pytest.raises(BadInput, match="too few occupied bins"):
        fit(y, method)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("outlier", [10, 40, 400, 1e9])
@pytest.mark.parametrize("degree", [2, 7, 15])
def test_with_an_outlier_each_method_converges_or_says_so(outlier, degree):
    y = np.append(np.linspace(-2, 2, 50), outlier)
    comparison = compare(y, degree=degree)
    for fitted in comparison.fits:
        assert np.isfinite(fitted.posterior(y)).all()
    for failure in comparison.failures:
        assert failure.method in ("lindsey", "spline")
        assert "did not converge" in failure.reason or "too few occupied" in failure.reason


@pytest.mark.parametrize("method", ["lindsey", "spline", "score-matching", "score-matching-convex"])
def test_a_method_that_needs_spread_says_so(method):
    with pytest.raises(BadInput, match="spread"):
        fit([3.0] * 100, method)


@pytest.mark.parametrize("bandwidth", [None, 0.2, 1.5])
def test_the_kernel_estimate_is_that_of_the_raw_data(bandwidth):
    h = bandwidth or np.log(len(Y)) ** -0.5
    kernels = norm.pdf(AT[:, None], Y, h)
    score = (kernels * (Y - AT[:, None])).sum(axis=1) / kernels.sum(axis=1) / h**2
    assert fit(Y, "kde", bandwidth=bandwidth).posterior_mean(AT) == pytest.approx(
        AT + score, abs=2e-3
    )


def test_james_stein_in_both_forms():
    y = np.array([1.0, -2, 3, 6])
    assert fit(y, "james-stein").posterior_mean(y) == pytest.approx((1 - 2 / 50) * y)
    toward_mean = fit(y, "james-stein", toward_mean=True)
    assert toward_mean.posterior_mean(y) == pytest.approx(2 + (1 - 1 / 34) * (y - 2))
    with pytest.raises(BadInput, match="at least 3"):
        fit([1, 2], "james-stein")


@pytest.mark.parametrize("y", [Y[:200], np.array([0, 2.5]), np.append(Y[:30], [14, 40, 41.5])])
def test_the_convex_fit_meets_the_conditions_for_a_maximum(y):
    """E(Y − τ)₊ is no larger under the data than under the fit, and the means agree."""
    fitted = fit(y, "convex-mle")
    knots = fitted.rule.knots

    def excess(tau):
        def integrand(x):
            return (x - tau) * np.exp(fitted.rule.posterior(np.array([x]), None).log_marginal[0])

        fit_side = quad(integrand, tau, y.max() + 12, points=knots[knots > tau], limit=200)[0]
        return np.maximum(y - tau, 0).mean() - fit_side

    assert max(map(excess, np.linspace(y.min(), y.max(), 25))) < 2e-6
    assert [excess(tau) for tau in [y.min() - 12, *knots]] == pytest.approx(
        [0] * (len(knots) + 1), abs=1e-7
    )
    assert np.diff(fitted.rule.levels).min() > 0
    assert fitted.mean_log_likelihood >= fit(y).mean_log_likelihood


@pytest.mark.parametrize("method", ["score-matching", "score-matching-convex"])
def test_score_matching_minimises_its_objective(method):
    y = np.append(0.7 * Y[:300], 5)
    rule = fit(y, method, penalty=0.02).rule

    def objective(rule):
        _, mean, variance = rule.posterior(y, None)
        roughness = np.sum(np.diff(rule.slopes) ** 2 / np.diff(rule.knots))
        return np.mean((mean - y) ** 2 + 2 * (variance - 1)) + 0.02 * roughness

    assert (rule.slopes.min() < 0) == (method == "score-matching")
    floor = 0 if method.endswith("convex") else -np.inf
    for nudge in np.vstack([np.eye(len(rule.knots) + 1), -np.eye(len(rule.knots) + 1)]) * 1e-3:
        slopes = np.maximum(rule.slopes + nudge[1:], floor)
        assert objective(replace(rule, start=rule.start + nudge[0], slopes=slopes)) >= objective(
            rule
        )


def test_counts_that_are_all_zero():
    assert fit([0, 0], counts=True).posterior_mean([0, 3]).tolist() == [0, 0]


def test_robbins_shows_its_zeros_and_undefined_values():
    fitted = fit([0, 1, 3], "robbins", frequency=[10, 4, 1])
    assert fitted.posterior_mean([0, 1, 2, 3, 4]) == pytest.approx(
        [0.4, 0, np.nan, 0, np.nan], nan_ok=True
    )
    assert fitted.implied_variance(0) == pytest.approx(-0.16)
    assert fitted.negative_variance
    assert (fitted.verdict, fitted.sure, fitted.bounds) == ("not-bayes", None, None)

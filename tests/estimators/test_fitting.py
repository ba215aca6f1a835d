import json

import numpy as np
import pytest

from verify.errors import BadInput
from verify.estimators import compare, fit, simulate
from verify.kernel.recheck import recheck

Y = simulate(400).y


@pytest.mark.parametrize(
    ("y", "arguments", "message"),
    [
        ([5, -2, 1], {"se": [0, 1, 1]}, "row 1: the standard error is 0"),
        ([5, -2, 1], {"se": [1, -1, 1]}, "row 2: the standard error -1 is negative"),
        ([5, -2, 1], {"se": [1, 1, -np.inf]}, "row 3.*negative"),
        ([5, -2, 1], {"se": [1, 1]}, "3 values but 2 standard errors"),
        ([5, -2, 1], {"se": 1, "sigma": 1}, "give the noise once"),
        ([5, -2, 1], {"sigma": 0}, "σ must be a positive number"),
        ([5, -2, 1], {"sigma": np.nan}, "σ must be a positive number"),
        ([5, -2, 1], {"sigma": [1, 2, 3]}, "goes in se"),
        ([5, "two", 1], {}, "row 2: 'two' is not a number"),
        ([5, np.inf], {}, "row 2.*not finite"),
        ([5, 1e30], {}, "row 2.*1e12 times its noise"),
        ([1j, 2], {}, "real numbers"),
        ([[1, 2], [3, 4]], {}, "one column"),
        ([], {}, "nothing to fit"),
        ([np.nan, None], {}, "nothing to fit"),
        ([1, 0.5], {"method": "robbins"}, "row 2: 0.5 is not a count"),
        ([-1, 2], {"method": "robbins"}, "row 1: -1 is not a count"),
        ([0, 1], {"method": "robbins", "frequency": [3, -2]}, "row 2: -2 is not a frequency"),
        ([0, 1], {"method": "robbins", "frequency": [3, None]}, "row 2.*no frequency"),
        ([0, 1], {"method": "robbins", "sigma": 2}, "Poisson noise"),
        ([0, 1], {"frequency": [1e9, 1]}, "add up to more than"),
        ([0, 1], {"method": "kde", "counts": True}, "normal noise"),
        ([0, 1], {"method": "kde", "se": [1, 2]}, "only npmle"),
        (Y, {"method": "lasso"}, "no method 'lasso'"),
        (Y, {"degree": 3}, "option of lindsey"),
        (Y, {"degre": 3}, "no option 'degre'"),
        (Y, {"method": "lindsey", "degree": 2.5}, "whole number from 1 to 20"),
        (Y, {"method": "lindsey", "bins": 10**9}, "bins must be"),
        (Y, {"method": "kde", "bandwidth": 0}, "bandwidth must be"),
        (Y, {"budget": 0}, "budget"),
    ],
)
def test_refusals_name_the_cause(y, arguments, message):
    with pytest.raises(BadInput, match=message):
        fit(y, **arguments)


def test_missing_and_uninformative_rows_are_left_out():
    y, se = np.append(Y, [np.nan, 3, 50]), np.append(np.ones(len(Y)), [1, np.nan, np.inf])
    fitted, clean = fit(y, se=se), fit(Y)
    assert fitted.data.n == len(Y)
    _, mean, variance = fitted.posterior(y, se)
    atoms, weights = clean.prior.atoms, clean.prior.weights
    assert mean == pytest.approx(
        [*clean.posterior_mean(Y), np.nan, np.nan, weights @ atoms], nan_ok=True
    )
    assert variance[-1] == pytest.approx(weights @ atoms**2 - mean[-1] ** 2)


def test_the_form_of_the_input_does_not_matter_and_it_is_not_changed():
    y = Y.round(1)
    before, expected = y.copy(), fit(y).posterior_mean(1.5)
    values, times = np.unique(y, return_counts=True)
    masked = np.ma.masked_greater(np.append(y, 99), 50)
    for same in (fit(y[::-1].tolist()), fit(y[:, None]), fit(masked), fit(values, frequency=times)):
        assert same.posterior_mean(1.5) == expected
    assert np.shape(expected) == ()
    assert (y == before).all()


def test_a_rule_without_a_prior_is_for_its_own_noise_only():
    with pytest.raises(BadInput, match="noise 1 only"):
        fit(Y, "lindsey").posterior_mean(1, se=2)


def test_a_failure_leaves_the_other_methods_and_its_reason():
    comparison = compare([1, 2, 3, 5, 8], ["lindsey", "npmle"])
    assert [fitted.method for fitted in comparison.fits] == ["npmle"]
    assert "too few occupied bins" in comparison.failures[0].reason
    with pytest.raises(KeyError, match="too few occupied bins"):
        comparison["lindsey"]
    with pytest.raises(BadInput, match=r"lindsey: too few.*spline: too few"):
        compare([1, 2, 3, 5, 8], ["lindsey", "spline"])


@pytest.mark.parametrize(
    ("method", "options", "expected"),
    [
        ("lindsey", {}, "not-bayes"),
        ("lindsey", {"degree": 2}, "bayes"),
        ("lindsey", {"degree": 1}, "generalized-bayes"),
        ("spline", {}, "not-bayes"),
        ("kde", {}, "not-bayes"),
        ("kde", {"bandwidth": 0.6}, "bayes"),
        ("npmle", {}, "bayes"),
        ("convex-mle", {}, "not-bayes"),
        ("score-matching", {}, "not-bayes"),
        ("score-matching-convex", {}, "not-bayes"),
        ("james-stein", {}, "bayes"),
        ("hierarchical", {}, "bayes"),
    ],
)
def test_verdicts_come_with_certificates_and_priors(method, options, expected):
    fitted = fit(Y / 2 + 3, method, sigma=0.5, **options)
    assert fitted.verdict == expected
    assert fitted.answer.subject == fitted.rule.subject()
    if expected == "not-bayes":
        assert recheck(fitted.answer.certificate).valid
    else:
        assert fitted.answer.prior is not None


@pytest.mark.parametrize(("method", "options"), [("lindsey", {"degree": 2}), ("james-stein", {})])
def test_data_narrower_than_the_noise(method, options):
    fitted = fit(Y / 3, method, **options)
    assert fitted.verdict == "not-bayes"
    assert fitted.negative_variance
    assert fitted.implied_variance(0) < 0 < fitted.posterior_sd(0)
    assert "σ may be too large" in fitted.notes[0]
    # The nearest rule that never decreases is constant, and a point mass gives it.
    fall = -np.diff(fitted.posterior_mean(fitted.data.y[[0, -1]]))[0]
    assert fitted.bounds[0] <= fall / 2 <= fitted.bounds[1] <= 1.05 * fitted.bounds[0]


@pytest.mark.parametrize(("method", "expected"), [("npmle", "bayes"), ("kde", "not-bayes")])
def test_a_mixture_that_outlasts_the_search_is_still_judged(method, expected):
    fitted = fit(30.0 * np.arange(300), method, budget=1e-6)
    assert fitted.verdict == expected


def test_a_step_rule_is_at_least_half_its_jump_from_bayes_and_has_no_sure():
    fitted = fit(Y, "convex-mle")
    assert np.diff(fitted.rule.levels).max() / 2 <= fitted.bounds[1] <= 1.05 * fitted.bounds[0]
    assert recheck(fitted.distance.certificate).valid
    assert (fitted.sure, fitted.fixed_rule_sure) == (None, None)


def test_sure_counts_the_fitting_as_steins_exact_formula_does():
    y = 2 * np.random.default_rng(0).normal(size=20)
    fitted = fit(2 * y, "james-stein", sigma=2)
    exact = 4 * (1 - 18**2 / (20 * y @ y))
    assert abs(fitted.sure - exact) < abs(fitted.fixed_rule_sure - exact)


@pytest.mark.parametrize("method", ["kde", "score-matching", "spline"])
def test_sure_is_unbiased_where_the_fixed_rules_is_not(method):
    errors = []
    for seed in range(120):
        simulation = simulate(100, seed)
        fitted = fit(simulation.y, method)
        # The noise's own mean square is most of SURE's scatter, and has mean 1.
        target = simulation.loss(fitted) + np.mean((simulation.y - simulation.truth) ** 2) - 1
        errors.append([fitted.sure - target, fitted.fixed_rule_sure - target])
    z = np.mean(errors, axis=0) / np.std(errors, axis=0) * np.sqrt(len(errors))
    assert abs(z[0]) < 4
    assert z[1] < -8


def test_the_oracles_risk_is_the_least_and_is_its_long_run_loss():
    simulation = simulate(200_000, sigma=2)
    assert simulation.risk() == pytest.approx(simulation.loss(), rel=0.03)
    assert (
        simulation.risk() < simulation.risk(fit(simulation.y, sigma=2)) < 1.01 * simulation.risk()
    )


def test_results_show_themselves():
    comparison = compare(Y, ["npmle", "james-stein"])
    assert repr(comparison).startswith("<Comparison of npmle, james-stein on 400 values")
    assert comparison._repr_html_().count("<td>bayes</td>") == 2
    assert "optimal" in comparison["npmle"]._repr_html_()
    document = json.loads(json.dumps(comparison.as_json([0, 1]), allow_nan=False))
    assert document["fits"][0]["distance"] == {"lower": 0, "upper": 0}

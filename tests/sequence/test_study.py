import json
import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from verify.errors import BadInput
from verify.sequence import (
    adapt,
    from_coefficients,
    from_formula,
    polished_tail,
    read_truth,
    self_similarity,
)
from verify.sequence.study import binomial_interval

SMOOTH = from_formula("j^(-1.5)")


@pytest.mark.parametrize(
    ("formula", "n"),
    [
        ("j^(-1.5)", 1e-6),
        ("j^(-1.5)", 1e12),
        ("1/j", 1e12),
        ("j^(-0.51)", 1e8),
        ("1/(sqrt(j)*log(j+1))", 1e4),
        ("sin(j)*j^(-1.5)", 1e8),
        ("piecewise(j < 1e6, 0, 1/j)", 1e11),
        ("piecewise(j == 1e9, 1e5, 0)", 1e4),
        ("deceptive", 5e6),
        ("0", 1e6),
    ],
)
def test_doubling_the_resolution_changes_no_conclusion(formula, n):
    truth = read_truth(formula)
    coarse, fine = (adapt(truth, [n], repetitions=100, resolution=r).results for r in (64, 128))
    for a, b in zip(coarse, fine, strict=True):
        for name in ("alpha", "error", "radius"):
            noise = math.hypot(getattr(a, f"{name}_se"), getattr(b, f"{name}_se"))
            assert getattr(a, name) == pytest.approx(getattr(b, name), rel=1e-3, abs=4 * noise)
        assert a.coverage_interval[0] <= b.coverage_interval[1]
        assert b.coverage_interval[0] <= a.coverage_interval[1]


def test_energy_far_out_is_part_of_the_error():
    result = adapt(from_formula("piecewise(j < 1e6, 0, j <= 2e6, 0.001, 0)"), [1e4]).results[0]
    assert result.error == pytest.approx(1, rel=1e-3)
    assert result.coverage == 0


def test_a_rough_truth_is_followed_once_the_range_of_alpha_allows():
    truth = from_formula("j^(-0.51)")
    capped = adapt(truth, [1e4], repetitions=20).results[0]
    free = adapt(truth, [1e4], repetitions=20, alpha_range=(0.005, 5), inflation=2).results[0]
    assert (capped.at_lowest_alpha, capped.coverage) == (1, 0)
    assert free.alpha == pytest.approx(0.01, abs=0.002)
    assert free.coverage == 1


def test_doubt_about_the_tail_widens_the_interval():
    sure, unsure = (adapt(replace(SMOOTH, doubt=d), [1e4]).results[0] for d in (0, 0.002))
    assert sure.coverage == unsure.coverage
    assert unsure.coverage_interval[0] < 0.5 < sure.coverage_interval[0]


def test_a_row_depends_on_its_seed_and_not_on_the_other_rows():
    alone = adapt(SMOOTH, [1e4], repetitions=260).results
    assert adapt(SMOOTH, [10, 1e4], repetitions=260).results[2:] == alone
    assert adapt(SMOOTH, [1e4], repetitions=260, seed=1).results != alone


@pytest.mark.parametrize("successes", [0, 1, 17, 200])
def test_the_interval_is_the_exact_binomial_one(successes):
    exact = stats.binomtest(successes, 200).proportion_ci()
    assert binomial_interval(successes, 200) == pytest.approx(tuple(exact))


@pytest.mark.parametrize("coefficients", [[0], [1e12] * 3, [1e-300]])
def test_extreme_truths_give_strict_json(coefficients):
    study = adapt(
        from_coefficients(coefficients), [1e-6, 1e12], repetitions=2, alpha_range=(0.005, 20)
    )
    assert len(json.loads(json.dumps(study.as_json(), allow_nan=False))["results"]) == 4


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sizes": [0]}, "n must be positive"),
        ({"sizes": [math.nan]}, "n must be positive"),
        ({"sizes": [1e4, 1e13]}, "n must lie between"),
        ({"sizes": []}, "values of n"),
        ({"inflation": 0}, "inflation"),
        ({"inflation": math.nan}, "inflation"),
        ({"repetitions": 1}, "repetitions"),
        ({"repetitions": 10**9}, "repetitions"),
        ({"seed": -1}, "seed"),
        ({"alpha_range": (0, 5)}, "range of α"),
        ({"resolution": 100}, "power of 2"),
    ],
)
def test_bad_settings_are_named(options, message):
    with pytest.raises(BadInput, match=message):
        adapt(SMOOTH, **{"sizes": [100], **options})


@pytest.mark.parametrize("beta", [0.01, 0.5, 2])
def test_a_power_law_is_self_similar_with_the_constant_of_the_theory(beta):
    truth = from_formula(f"j^(-{0.5 + beta})")
    assert polished_tail(truth).constant == pytest.approx(1 / (1 - 4**-beta), rel=1e-4)
    assert self_similarity(truth).holds
    assert self_similarity(truth).beta == pytest.approx(beta, abs=0.02)
    assert self_similarity(truth, beta).lower == pytest.approx(
        (1 - 4**-beta) / (2 * beta), rel=1e-4
    )
    assert not self_similarity(truth, beta + 0.5).holds


@pytest.mark.parametrize("formula", ["exp(-j)", "0", "piecewise(j <= 20, 1/j, 0)"])
def test_a_tail_can_be_polished_without_self_similarity(formula):
    truth = from_formula(formula)
    assert polished_tail(truth).holds
    assert not self_similarity(truth).holds


def test_gaps_are_found_near_and_far():
    near = polished_tail(read_truth("deceptive"))
    assert (near.holds, near.constant, near.worst, near.last_failure) == (False, math.inf, 2, 49)
    far = polished_tail(from_formula("piecewise(1e6 <= j < 1e7, 0, 1/j)"))
    assert not far.holds
    assert far.worst == pytest.approx(1e6, rel=0.01)


def test_the_polished_constant_is_the_largest_ratio():
    theta = np.random.default_rng(0).standard_normal(300)
    ratios = [np.sum(theta[N:] ** 2) / np.sum(theta[N - 1 : 2 * N] ** 2) for N in range(1, 301)]
    assert polished_tail(from_coefficients(theta)).constant == pytest.approx(max(ratios))

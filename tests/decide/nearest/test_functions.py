"""Python functions, which are judged as tables."""

import math

import numpy as np
import pytest
from scipy.stats import norm, poisson

from verify.decide import distance, is_bayes
from verify.errors import BadInput
from verify.kernel.recheck import recheck

ATOMS, WEIGHTS = np.array([-3, 0, 0.5, 4]), np.array([0.1, 0.5, 0.3, 0.1])


def mixture_rule(y, kind=np.float64):
    terms = WEIGHTS.astype(kind) * np.exp(
        -((y.astype(kind)[:, None] - ATOMS.astype(kind)) ** 2) / 2
    )
    return terms @ ATOMS.astype(kind) / terms.sum(axis=1)


def box(y):
    return norm.cdf(y + 1) - norm.cdf(y - 1)


def by_tweedie(y):
    terms = WEIGHTS * norm.pdf(y - ATOMS)
    return y + np.sum(terms * (ATOMS - y)) / np.sum(terms)


def column_only(y):
    return np.tanh(y @ np.ones((1, 1)) + 0 * y[:, :1])


BAYES = {
    "scalar": ("rule", math.tanh, 5),
    "constant": ("rule", lambda y: 2, 5),
    "column": ("rule", column_only, 5),
    "float32, to underflow": ("rule", lambda y: mixture_rule(y, np.float32), 20),
    "float16": ("rule", lambda y: np.tanh(y.astype(np.float16)), 6),
    "0/0 at 0": ("rule", lambda y: y / (1 - math.exp(-y * y / 2)) - 2 / y, 4),
    "cancellation": ("rule", lambda y: y + (norm.pdf(y + 1) - norm.pdf(y - 1)) / box(y), 10),
    "rounded": ("rule", lambda y: round(math.tanh(y), 3), 6),
    "rounded density": ("density", lambda y: norm.pdf(y).round(4), 6),
    "sums over atoms": ("rule", by_tweedie, 5),
    "its density": ("density", box, 10),
    "its logarithm": ("log_density", lambda y: np.log(box(y)), 10),
    "float32 density": ("density", lambda y: np.exp(-(np.float32(y) ** 2) / 2), 16),
}
NOT_BAYES = {
    "soft": ("rule", lambda y: np.sign(y) * np.maximum(abs(y) - 1, 0)),
    "hard": ("rule", lambda y: y if abs(y) > 2 else 0),
    "sign": ("rule", np.sign),
    "too steep": ("rule", lambda y: np.tanh(1.01 * y).astype(np.float32)),
    "network": (
        "rule",
        lambda y: np.interp(y, np.linspace(-6, 6, 25), np.tanh(np.linspace(-6, 6, 25))),
    ),
    "narrow": ("density", lambda y: np.exp(-0.51 * y**2)),
}


@pytest.mark.parametrize("name", BAYES)
def test_a_bayes_rule_in_floats_is_consistent(name):
    kind, function, reach = BAYES[name]
    answer = is_bayes(**{kind: function}, interval=(-reach, reach), budget=100)
    assert answer.verdict == "consistent"
    assert "judged as a table" in answer.reason


@pytest.mark.parametrize("name", NOT_BAYES)
def test_another_is_convicted(name):
    kind, function = NOT_BAYES[name]
    answer = is_bayes(**{kind: function}, interval=(-5, 5), budget=100)
    assert answer.verdict == recheck(answer.certificate).verdict == "not-bayes"


def robbins(weights, atoms):
    def marginal(y):
        return np.sum(np.array(weights) * poisson.pmf(y, atoms))

    return lambda y: (y + 1) * marginal(y + 1) / marginal(y)


@pytest.mark.parametrize(
    ("kind", "function", "end", "verdict"),
    [
        ("density", lambda y: 2**y / math.factorial(y), 30, "consistent"),
        ("rule", lambda y: (y + 1) * poisson.pmf(y + 1, 2) / poisson.pmf(y, 2), 300, "consistent"),
        ("rule", robbins([1, 0.1], [2, 1]), 9, "consistent"),
        ("rule", robbins([1, -0.1], [2, 1]), 9, "not-bayes"),
    ],
)
def test_a_function_of_counts(kind, function, end, verdict):
    answer = is_bayes(**{kind: function}, interval=(0, end), noise="poisson", budget=100)
    assert answer.verdict == verdict


def test_the_distance_is_that_of_the_formula():
    found = distance(rule=lambda y: y / 2 - 0.04 * y**3, interval=(-3, 3), budget=100)
    assert 0.165 < found.lower <= found.upper < 0.172
    assert "judged as a table" in str(found)


@pytest.mark.parametrize(
    ("rule", "interval", "cause"),
    [
        (np.tanh, None, "give interval"),
        (np.tanh, 3, "a pair"),
        ("tanh(y)", (-1, 1), "for a Python function"),
        (lambda y: y - y.mean(), (-1, 1), "each y alone"),
        (lambda y: (y, y), (-1, 1), "one number"),
        (math.log, (-2, -1), "fails throughout"),
        (np.log, (-2, -1), "no finite value"),
    ],
)
def test_bad_input(rule, interval, cause):
    with pytest.raises(BadInput, match=cause):
        is_bayes(rule=rule, interval=interval)


def test_a_staircase_from_rounding_y_is_not_convicted():
    def rule(y):
        return 50 + 0.1 * np.tanh(10 * (y.astype(np.float16).astype(float) - 50))

    assert is_bayes(rule=rule, interval=(49.6, 50.4), sigma=0.1, budget=100).verdict == "consistent"

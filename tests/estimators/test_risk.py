import numpy as np
import pytest

from verify.estimators import compare, fit

RANDOM = np.random.default_rng(0)
MU = RANDOM.normal(0, 3**0.5, 3000)
Y = MU + RANDOM.normal(size=len(MU))


@pytest.mark.parametrize(
    "y", [Y.round(), (2 * Y).round() / 2, np.where(abs(Y) < 0.7, 0, Y)], ids=["1", "1/2", "heap"]
)
def test_coarse_values_have_no_sure(y):
    assert {(each.sure, each.fixed_rule_sure) for each in compare(y).fits} == {(None, None)}


def test_a_rule_that_ripples_with_the_rounding_has_no_sure():
    assert fit(Y.round(1), "kde", bandwidth=0.05).sure is None


def test_a_rule_that_is_rougher_than_the_nudge_has_no_sure():
    assert fit(Y, "kde", bandwidth=0.1).sure is None


@pytest.mark.parametrize("method", ["kde", "lindsey", "npmle", "score-matching", "james-stein"])
def test_fine_rounding_leaves_sure_as_it_was(method):
    assert fit(Y.round(1), method).sure == pytest.approx(fit(Y, method).sure, abs=0.02)

import numpy as np
import pytest

from verify.decide import is_bayes
from verify.formula import to_numpy
from verify.formula.grammar import parse


@pytest.mark.parametrize(
    ("rule", "sigma"),
    [
        ("coth(y) - 1/y", 1),
        ("2*coth(2*(y - 3)/9) - 9/(y - 3) + 1", 3),
        ("2*coth(y - pi) - 2/(y - pi)", 1),
        ("y*sinh(y)/(y*cosh(y) - sinh(y)) - 3/y", 1),
    ],
)
def test_the_prior_behind_a_cancelling_pole_has_the_rule_as_its_mean(rule, sigma):
    answer = is_bayes(rule=rule, sigma=sigma)
    assert answer.verdict == "bayes"
    mu = np.arange(-4, 4, 1e-3) + 5e-4
    for y in (-1.3, 0.7):
        posterior = to_numpy(parse(answer.prior.density, "mu"))(mu)
        posterior *= np.exp(-(((y - mu) / sigma) ** 2) / 2)
        assert mu @ posterior / posterior.sum() == pytest.approx(to_numpy(parse(rule))(y), abs=1e-5)


@pytest.mark.parametrize(
    "factor",
    ["(sinh(y) + 1e-30)/y", "sinh(y)/(y - 1e-30)", "-sinh(y)/y", "(sinh(2*y) - 1.5*sinh(y))/y"],
)
def test_a_pole_that_stays_or_a_negative_piece_is_not_bayes(factor):
    assert is_bayes(density=f"{factor}*exp(-y^2/2)").verdict == "not-bayes"

"""The distance from a given prior's rule."""

import math

import numpy as np
import pytest

from verify.decide import distance
from verify.errors import BadInput

COIN = "atom(mu - 1) + atom(mu + 1)"


@pytest.mark.parametrize(
    ("given", "prior", "true"),
    [
        ({"rule": "0.6y"}, "phi(mu)", 0.3),
        ({"density": "exp(-y^2/20)", "sigma": 2}, "phi(mu, 0, 2)", 0.3),
        ({"rule": "y/2 + exp(-1e10 (y - 1/3)^2)/1000"}, "phi(mu)", 1e-3),
        ({"rule": "sign(y)"}, COIN, 1),
        ({"rule": "10 sign(y - 1)"}, "atom(mu - 10) + atom(mu + 10)", 10 + 10 * math.tanh(10)),
        ({"rule": "y"}, "(mu > 0)", 3.283098654930434),  # the normal hazard at 3
        ({"rule": lambda y: np.tanh(y) + y / 100}, COIN, 0.03),
        ({"log_density": lambda y: -(y**2) / 2}, "atom(mu - 1)", 1),
    ],
)
def test_the_bounds_hold_the_true_error(given, prior, true):
    found = distance(**given, prior=prior, interval=(-3, 3), budget=200)
    assert found.lower <= true <= found.upper <= 1.03 * found.lower


def test_the_horseshoe_has_its_own_rule():
    rule = "y (1 - (2/3) hyp1f1(1/2, 5/2, y^2/2)/hyp1f1(1/2, 3/2, y^2/2))"
    found = distance(rule=rule, prior="horseshoe(mu)", interval=(0, 3), budget=200)
    assert found.lower == 0 and found.upper < 1e-6


@pytest.mark.parametrize(("prior", "cause"), [("exp(mu^2)", "diverges"), ("mu", "negative")])
def test_bad_input(prior, cause):
    with pytest.raises(BadInput, match=cause):
        distance(rule="y", prior=prior, interval=(-1, 1))

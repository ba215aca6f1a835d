import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit

from verify.decide.nearest import distance
from verify.errors import BadInput
from verify.kernel.recheck import recheck

PLENTY = 300  # seconds, so that a slow machine gives the same answers


def worst_on_grid(found, rule):
    y = np.linspace(*map(float, found.interval), 20_001)
    return abs(found.prior.rule(y) - rule(y)).max()


@pytest.mark.parametrize(("epsilon", "known"), [(0.01, 0.1694), (0.003, 0.00156)])
def test_the_bounds_hold_the_known_distance(epsilon, known):
    found = distance(rule=f"y/2 - 4*{epsilon}*y^3", interval=(-3, 3), budget=PLENTY)
    assert found.lower <= known <= found.upper <= 1.03 * found.lower
    assert found.lower <= worst_on_grid(found, lambda y: y / 2 - 4 * epsilon * y**3) <= found.upper
    assert recheck(found.certificate).valid
    assert sum(found.prior.weights) == pytest.approx(1)


def test_a_rule_that_is_not_bayes_can_be_very_near():
    assert distance(log_density="-y^2/4 - y^4/1000", interval=(-3, 3), budget=PLENTY).upper < 1e-7


@pytest.mark.parametrize(
    "subject",
    [
        {"rule": "3"},
        {"rule": "tanh(y)"},
        {"rule": "y"},
        {"rule": "max(y/2, y/2)"},
        {"rule": "coth(y) - 1/y"},
        {"rule": "(y^2 - 0.01)/(y - 0.1)"},
        {"density": "(1 - exp(-y^2/2))/y^2"},
        {"density": "phi(y, -1) + 2 phi(y, 2)"},
        {"log_density": "-y^2/16", "sigma": "sqrt(2)"},
    ],
    ids=str,
)
def test_a_bayes_rule_is_at_distance_zero(subject):
    found = distance(**subject, interval=(-3, 4), budget=PLENTY)
    assert found.lower == 0 and found.upper < 1e-6
    assert "weights" not in found.certificate.witness and recheck(found.certificate).valid


@pytest.mark.parametrize(
    ("subject", "interval", "exact"),
    [
        ({"rule": "-y"}, (-3, 3), 3),  # half the drop
        ({"rule": "hard(y, 1.1)"}, (-3, 3), 0.55),  # half the jump
        ({"rule": "y/abs(y)"}, (-1, 2), 1),
        ({"rule": "sign(y^2 - 2)"}, (0, 3), 1),  # a jump at an irrational point
        ({"rule": "sign(2 - y^2)/7"}, (0, 3), 1 / 7),
        ({"rule": "hard(y, sqrt(2))"}, (-3, 3), 2**-0.5),
        ({"rule": "sign(cos(y) - y)"}, (0, 3), 1),  # and at one that no constant names
        ({"log_density": "log(laplace(y - 1/pi))"}, (-3, 3), 1),
        ({"density": "laplace(y - 1/pi)"}, (-3, 3), 1),
        ({"density": "piecewise(y < pi/4, exp(y - pi/4), exp(pi/4 - y))"}, (-3, 3), 1),
        ({"log_density": "-sign(y - 1/3) (y - 1/3)"}, (-3, 3), 1),
        ({"rule": "piecewise(y < 0.3, 0.7, 3.1)"}, (0.1, 2.5), 1.2),
        ({"rule": "sqrt(1 - y)"}, (-3, 1), 1),
        ({"rule": "exp(-1e10*(y - 0.1234)^2)"}, (-3, 3), 0.5),  # a spike between any grid's points
        ({"log_density": "-abs(y)"}, (-3, 3), 1),
    ],
    ids=str,
)
def test_distances_that_follow_from_monotony_and_continuity(subject, interval, exact):
    found = distance(**subject, interval=interval, budget=PLENTY)
    assert 0.98 * exact <= found.lower <= exact <= found.upper <= 1.03 * exact


@pytest.mark.parametrize(
    ("subject", "rule"),
    [
        ({"rule": "soft(y, 1)"}, lambda y: np.sign(y) * np.maximum(abs(y) - 1, 0)),
        ({"rule": "cbrt(y)"}, np.cbrt),
        ({"rule": "y + y^3"}, lambda y: y + y**3),
        ({"rule": "james_stein_plus(y)"}, lambda y: y - y / np.maximum(y * y, 1)),
        ({"density": "1/(1 + y^2)"}, lambda y: y - 2 * y / (1 + y * y)),
        ({"log_density": "-abs(y)^1.5"}, lambda y: y - 1.5 * np.sign(y) * abs(y) ** 0.5),
        (
            {"density": "phi(y, -1, 0.5) + phi(y, 1, 0.5)"},
            lambda y: y + 4 * (np.tanh(4 * y) - y),
        ),
    ],
    ids=lambda value: str(value) if isinstance(value, dict) else "",
)
def test_the_prior_attains_the_upper_bound(subject, rule):
    found = distance(**subject, interval=(-3, 3), budget=PLENTY)
    assert 1e-4 < found.lower <= worst_on_grid(found, rule) <= found.upper <= 1.05 * found.lower


@settings(max_examples=10)
@given(st.lists(st.integers(-30, 30), min_size=2, max_size=6))
def test_the_bounds_hold_for_random_polynomials(numerators):
    coefficients = [n / 20 / 3**k for k, n in enumerate(numerators)]
    text = " + ".join(f"({c!r})*y^{k}" if k else repr(c) for k, c in enumerate(coefficients))
    found = distance(rule=text, interval=(-3, 4), budget=PLENTY)
    worst = worst_on_grid(found, np.polynomial.Polynomial(coefficients))
    assert found.lower <= worst <= found.upper <= max(1.05 * found.lower, 1e-4)


def test_a_staircase_of_hundreds_of_steps():
    knots = np.linspace(-4, 4, 201).round(2)
    steps = ", ".join(f"y < {knot}, {knot / 2}" for knot in knots)
    found = distance(rule=f"piecewise({steps}, 2.02)", interval=(-4.03, 4.03), budget=PLENTY)
    assert found.lower <= 0.01 <= found.upper <= 1.05 * found.lower  # y/2 + 0.01 halves each step


def test_a_long_flat_stretch_is_watched_to_its_end():
    found = distance(rule="-0.1 exp(-(y - 1.27)^2)", interval=(-0.9, 14.1), sigma=0.5)
    assert found.lower <= 0.05 and found.upper <= 1.05 * found.lower  # the rule −0.05 is 0.05 away


@pytest.mark.parametrize(
    ("subject", "interval"),
    [
        ({"rule": "piecewise(y == 0, 5, y/2)"}, (-1, 1)),
        ({"rule": "piecewise(y == 1, 5, y/2)"}, (-1, 1)),
        ({"rule": "piecewise(cos(y) != y, y/2, 5)"}, (-1, 1)),
        ({"rule": "piecewise(y >= 1/pi and y <= 1/pi, 5, y/2)"}, (-1, 1)),
        ({"rule": "piecewise((y - 1/e)^2 > 0, y/2, 5)"}, (-1, 1)),
        ({"rule": "sign(y)"}, (0, 3)),
        ({"rule": "sign(y^2 - 2)^2"}, (0, 3)),
        ({"rule": "piecewise(y <= 0.1, sqrt(0.1 - y) - 5, 1)"}, (0.1, 3)),
        ({"density": "piecewise(y == 1/3, 0, exp(-y^2/4))"}, (-1, 1)),
        ({"density": "piecewise(y == 0, 7, (1 - exp(-y^2/2))/y^2)"}, (-1, 1)),
        ({"log_density": "-y^2/4 + sign(y)"}, (0, 1)),
    ],
    ids=str,
)
def test_values_at_isolated_points_do_not_count(subject, interval):
    found = distance(**subject, interval=interval, budget=PLENTY)
    assert found.lower == 0 and found.upper < 1e-6


@pytest.mark.parametrize(
    ("subject", "shown"),
    [
        ({"density": "exp(-y^2/4)(1+99(abs(y-1/pi)<1e-12))"}, True),
        ({"log_density": "-y^2/4 + 1e-5 sign(y)"}, True),
        ({"log_density": "-y^2/4 + 1e-15 sign(y^2 - 1/2)"}, True),
        ({"log_density": "-y^2/4 + 1e-9 sign(cos(y) - y)"}, True),
        ({"log_density": "-y^2/4 + 1e-9 y/sqrt(y^2)"}, True),
        ({"log_density": "-y^2/4 + 1e-9 atan(1/y)"}, True),
        ({"log_density": "-y^2/4 + 1e-200 sign(y)"}, False),
        ({"log_density": "-y^2/4 + 1e-200 sign(y - 1/pi)"}, False),
        ({"log_density": "-y^2/4 + (abs(y - 1/pi) < 1e-200)"}, False),
        ({"log_density": "-y^2/4 + (abs(cos(y) - y) < 1e-50)"}, False),
    ],
    ids=str,
)
def test_there_is_no_upper_bound_across_a_jump_of_a_density(subject, shown):
    if shown:
        with pytest.raises(BadInput, match="jumps at"):
            distance(**subject, interval=(-1, 1), budget=PLENTY)
    else:
        assert distance(**subject, interval=(-1, 1), budget=PLENTY).upper == np.inf


def test_a_density_whose_pieces_meet_at_irrational_knots_keeps_its_bound():
    huber = "piecewise(abs(y) < sqrt(2), -y^2/2, 1 - sqrt(2) abs(y))"
    found = distance(log_density=huber, interval=(-3, 3), budget=PLENTY)
    worst = worst_on_grid(found, lambda y: y - np.clip(y, -(2**0.5), 2**0.5))
    assert 0.05 < found.lower <= worst <= found.upper <= 1.05 * found.lower


def test_the_bounds_meet_across_a_gap_of_hundreds_of_sigmas():
    found = distance(density="50 phi(y, 0, 0.5) + phi(y, 400, 0.5)", interval=(-2, 400))
    y = np.append(np.linspace(-2, 400, 20_001), np.linspace(199.99, 200.02, 20_001))
    rule = y + 4 * (400 * expit(1600 * (y - 200) - np.log(50)) - y)
    assert found.lower <= abs(found.prior.rule(y) - rule).max() <= found.upper <= 1.05 * found.lower


@pytest.mark.parametrize(("shift", "scale"), [(10**6, 1), (0, 1e-6), (-500, 40)])
def test_the_distance_moves_and_scales_with_the_problem(shift, scale):
    z = f"((y - ({shift}))/{scale})"
    found = distance(
        rule=f"{shift} + {scale}*({z}/2 - 0.012*{z}^3)",
        interval=(shift - 3 * scale, shift + 3 * scale),
        sigma=scale,
        budget=PLENTY,
    )
    assert 0.00153 < found.lower / scale <= 0.00156 <= found.upper / scale < 0.00159


def test_with_no_time_the_bounds_are_wider_and_still_true():
    found = distance(rule="y/2 - 0.012*y^3", interval=(-3, 3), budget=1e-9)
    assert found.lower <= 0.00156 < worst_on_grid(found, lambda y: y / 2 - 0.012 * y**3)
    assert worst_on_grid(found, lambda y: y / 2 - 0.012 * y**3) <= found.upper
    assert "stopped before the bounds met" in str(found)


def test_what_cannot_be_bounded_is_not():
    found = distance(rule="y*log(abs(y))", interval=(-1, 1), budget=PLENTY)
    assert found.lower > 0.36 and found.as_json()["upper"] is None


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"rule": "1/y"}, "pole at y = 0"),
        ({"rule": "1/(y + 1)"}, "pole at y = -1"),
        ({"rule": "tan(y)"}, "pole at y = 1.5708"),
        ({"density": "y^2 exp(-y^2/2)"}, "pole at y = 0"),
        ({"rule": "sqrt(y)"}, "undefined around y = -"),
        ({"density": "max(0, y)"}, "not positive"),
        ({"density": "piecewise(y < 0, 1, 2)"}, "jumps at y = 0"),
        ({"density": "piecewise(y^2 < 2, 1, 2)"}, "jumps at y = 1.41421"),
        ({"rule": "y", "interval": (2, 2)}, "must be below"),
        ({"rule": "y", "interval": (0, float("inf"))}, "--to"),
        ({"rule": "y", "interval": (0, 1e9)}, "the limit"),
        ({"rule": "y", "density": "1"}, "exactly one"),
        ({"rule": "y", "budget": 0}, "budget"),
    ],
    ids=str,
)
def test_bad_input_names_its_cause(arguments, message):
    with pytest.raises(BadInput, match=message):
        distance(**{"interval": (-1, 2), "budget": PLENTY, **arguments})


def test_the_result_is_typeset():
    found = distance(rule="-y/3", interval=(-3, 3), budget=PLENTY)
    assert rf"{found.lower} \le \inf_F \sup_{{-3 \le y \le 3}}" in found.latex()
    assert found.latex().isascii() and "$$" in found._repr_markdown_()


def test_a_condition_with_no_value_is_not_passed_over():
    with pytest.raises(BadInput, match="undefined"):
        distance(rule="piecewise(log(y) > 0 or y < 5, y/2, 0)", interval=(-2, -1))
    assert distance(rule="piecewise(y < 5 or log(y) > 0, y/2, 0)", interval=(-2, -1)).upper < 1e-6

"""The energy of a formula, against closed forms."""

import math

import numpy as np
import pytest
from mpmath import clcos, zeta
from scipy.special import polygamma

from verify.errors import BadInput
from verify.sequence import from_formula
from verify.sequence.truth import EDGES


def log_series():
    """Σ 1/(j log²(j + 1)): a million terms, then the integral 1/log x, which is off by 1e-9."""
    j = np.arange(1.0, 10**6)
    return np.sum(1 / (j * np.log(j + 1) ** 2)) + 1 / math.log(10**6 - 0.5)


@pytest.mark.parametrize(
    ("formula", "energy"),
    [
        ("j^(-1.5)", zeta(3)),
        ("j^(-0.51)", zeta(1.02)),
        ("(-1)^j * j^(-0.51)", zeta(1.02)),
        ("1/j^pi", zeta(2 * math.pi)),
        ("1/(sqrt(j)*log(j+1))", log_series()),
        ("sin(j) * j^(-1.5)", (zeta(3) - clcos(3, 2)) / 2),
        ("sin(j)/j", (math.pi - 1) / 2),
        ("cos(pi*j)/j", zeta(2)),
        ("(1 + (-1)^j)/j", zeta(2)),
        ("(-0.5)^j", 1 / 3),
        ("1/2^j", 1 / 3),
        ("exp(-j/1e9)", 1 / math.expm1(2e-9)),
        ("0", 0),
        ("piecewise(j < 1e6, 0, 1/j)", polygamma(1, 1e6)),
        ("piecewise(j <= 1e6, 0.001, 0)", 1),
        ("piecewise(j < 1e30, 0, j^(-0.51))", 1e30**-0.02 / 0.02),
        ("piecewise(j == 1e20, 3, 0)", 9),
        ("min(1, 1000/j)", 999 + 1e6 * polygamma(1, 1000)),
        ("1/(j - 1e7 - 0.5)", math.pi**2 - 1e-7),
        ("exp(-(j - 3e7)^2)", sum(math.exp(-2 * k**2) for k in range(-9, 10))),
        ("1/j + exp(-(j - 3e15)^2)", zeta(2) + sum(math.exp(-2 * k**2) for k in range(-9, 10))),
    ],
)
def test_the_whole_energy_is_found(formula, energy):
    truth = from_formula(formula)
    assert truth.energy == pytest.approx(float(energy), rel=1e-7)
    assert truth.doubt <= 1e-7 * truth.energy


@pytest.mark.parametrize(
    ("formula", "tail"),
    [
        ("j^(-0.51)", lambda j: j**-0.02 / 0.02),
        ("sin(j)/j", lambda j: 1 / (2 * j)),
        ("1 - cos(1/j)", lambda j: j**-3 / 12),  # floats make this 0 from j = 1e8 on
        ("log(j)/j", lambda j: (math.log(j) ** 2 + 2 * math.log(j) + 2) / j),
    ],
)
def test_far_energy_lies_where_it_should(formula, tail):
    tails = from_formula(formula).tails()
    for j in (2.0**18, 1.5 * 2**30, 2.0**38):
        assert tails[np.searchsorted(EDGES, j)] == pytest.approx(tail(j), rel=0.01, abs=0)


def test_energy_that_is_only_bounded_comes_with_its_doubt():
    truth = from_formula("sin(j)^2 * j^(-0.51)")
    exact = (3 * zeta(1.02) - 4 * clcos(1.02, 2) + clcos(1.02, 4)) / 8
    assert 1 < abs(truth.energy - float(exact.real)) <= truth.doubt


@pytest.mark.parametrize(
    "formula",
    [
        *("j^(-0.5)", "1/sqrt(j*log(j+1))", "1", "j", "1e-30", "2^j", "(-1)^j/sqrt(j)"),
        *("sqrt(j+1) - sqrt(j)", "j^(-0.5 - 1/j)", "piecewise(j < 1e100, 0, 1)", "j^(-1/pi)"),
        *("1/sqrt(j*log(j+2)*log(log(j+2)))", "(1 + (-1)^j)/sqrt(j)", "1/j + 1e-20"),
    ],
)
def test_a_divergent_truth_is_refused(formula):
    with pytest.raises(BadInput, match="is not square-summable"):
        from_formula(formula)


@pytest.mark.parametrize("formula", ["sin(j)/sqrt(j)", "tan(j)/j^2", "1/(j^3*sin(j))"])
def test_summability_is_never_guessed(formula):
    with pytest.raises(BadInput, match="could not be established"):
        from_formula(formula)


@pytest.mark.parametrize(
    ("formula", "place"),
    [
        ("1/(sqrt(j)*log(j))", "1"),
        ("1/(j - 3)", "3"),
        ("0*log(j - 5)", "1"),
        ("(-1)^(j/2)/j", "1"),
        ("piecewise(j < 10, 1)", "10"),
        ("1/(j^3*(0.1*j - 30.3))", "303"),
        ("1/(j - 1e7)", "10000000"),
        ("1/(j - 1e20)", "1e20"),
    ],
)
def test_an_undefined_coefficient_is_named(formula, place):
    with pytest.raises(BadInput, match=f"undefined at j = {place}$"):
        from_formula(formula)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("1e300/j", "over the limit"),
        ("piecewise(j < 1e100, 1, 0)", "could not be bounded"),
        ("+".join(f"1/(j+{k})" for k in range(500)), "the limit is 400"),
    ],
    ids=["coefficient", "energy", "length"],
)
def test_absurd_sizes_are_refused(formula, message):
    with pytest.raises(BadInput, match=message):
        from_formula(formula)

import dataclasses
import math
from fractions import Fraction

import mpmath
import pytest
from flint import acb, arb, ctx
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import verify.priors
from verify.errors import BadInput
from verify.priors import (
    Atom,
    Cauchy,
    Gaussian,
    Laplace,
    Mixture,
    Student3,
    Undersmoothed,
    Uniform,
    atoms,
)
from verify.priors.exact import rational, written
from verify.priors.strategies import impostors, observations, priors

CONTINUOUS = [
    (Gaussian(1, 4), stats.norm(1, 2)),
    (Uniform(-1, 3), stats.uniform(-1, 4)),
    (Laplace(1, 0.5), stats.laplace(1, 0.5)),
    (Cauchy(1, 2), stats.cauchy(1, 2)),
    (Student3(1, 2), stats.t(3, 1, 2)),
]


@pytest.mark.parametrize(("prior", "reference"), CONTINUOUS, ids=lambda p: type(p).__name__)
@pytest.mark.parametrize("z", [0.3, -2 + 1.5j])
def test_the_marginal_is_the_convolution_of_scipys_density(prior, reference, z):
    def integrand(mu):
        return mpmath.exp(-((z - mu) ** 2) / 4.5) * reference.pdf(float(mu))

    expected = mpmath.quad(integrand, [-20, -5, -1, 1, 3, 20]) / math.sqrt(4.5 * math.pi)
    assert complex(prior.m(z, sigma=1.5)) == pytest.approx(complex(expected), rel=1e-9)


@pytest.mark.parametrize("prior", [p for p, _ in CONTINUOUS] + [atoms(0, 2)], ids=repr)
@pytest.mark.parametrize("y", [0.5, 45, -1000])
def test_both_sides_agree_to_a_hundred_digits(prior, y):
    _, *derivatives = prior.c_derivatives(y, prec=340)
    for derivative, moment in zip(derivatives, prior.posterior(y, prec=340), strict=True):
        assert derivative.overlaps(moment)
        assert derivative.rad() + moment.rad() < 1e-98


def test_higher_derivatives_are_higher_cumulants_beyond_flints_default_of_ten_terms():
    # For atoms at ±1, c is log cosh y, whose twelfth derivative at 0 is a tangent number.
    assert atoms(-1, 1).c(0, order=12).unique_fmpz() == -353792
    _, a, b, c = Laplace().posterior_moments(2, order=3)
    with ctx.workprec(200):
        assert abs(Laplace().c(2, order=3) - (c - 3 * a * b + 2 * a**3)) < 1e-35


@given(priors(), observations(), st.integers(2, 90))
def test_a_coarse_ball_holds_the_true_value(prior, y, prec):
    _, mean, variance = prior.c_derivatives(y, prec=400)
    coarse = prior.posterior(y, prec=prec)
    assert coarse[0].overlaps(mean) and coarse[1].overlaps(variance)


def test_floats_are_right_far_into_the_tails():
    assert atoms(0, 2).posterior_mean(45) == atoms(0, 2).posterior_mean(1000) == 2
    assert atoms(0, 2).posterior_variance(45) == pytest.approx(4 * math.exp(-88), rel=1e-14, abs=0)
    assert Atom(3).posterior_variance(1) == 0
    assert Gaussian(0, 4).posterior_mean(2, sigma=2) == 1
    assert Gaussian(0, 4).posterior_variance(2, sigma=2) == 2
    assert Gaussian(60, 1).marginal(60) == pytest.approx(1 / math.sqrt(4 * math.pi), rel=1e-15)
    assert Laplace().posterior_mean(-1000) == -999
    assert atoms(0, 100, weights=[1, 1e-300]).posterior_mean(60) == 100


def test_M_is_the_transform_of_the_tilted_prior():
    with ctx.workprec(200):
        z = acb(1, 2)
        assert abs(atoms(-1, 1).M((1, 2)) - z.cosh() * arb(-0.5).exp()) < 1e-37


def test_the_global_precision_is_left_alone():
    before = ctx.prec, ctx.cap
    Cauchy().c(1, order=14, prec=300), Cauchy().posterior(1)
    assert (ctx.prec, ctx.cap) == before


@given(priors() | impostors())
def test_a_repr_rebuilds_the_value(prior):
    rebuilt = eval(repr(prior), vars(verify.priors))
    assert rebuilt == prior and hash(rebuilt) == hash(prior)


@given(st.fractions() | st.decimals(allow_nan=False, allow_infinity=False).map(Fraction))
def test_a_written_number_is_exact(value):
    assert rational(written(value)) == value


def test_parameters_are_exact_short_and_frozen():
    prior = Mixture((1e-300, Atom("1/3")), (2, Laplace(0.1, 10**9)))
    assert repr(prior) == "Mixture((1e-300, Atom(at='1/3')), (2, Laplace(location=0.1, scale=1e9)))"
    assert Laplace(0.1).location == Fraction(1, 10)
    assert Laplace() != Cauchy()
    with pytest.raises(dataclasses.FrozenInstanceError):
        Laplace().scale = 2


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: Gaussian(0, 0), "variance must be positive"),
        (lambda: Uniform(1, 1), "length of the interval"),
        (lambda: Atom(math.nan), "not a finite number"),
        (lambda: Mixture(), "at least one"),
        (lambda: Mixture((-1, Atom())), "weight must be positive"),
        (lambda: atoms(0, 1, weights=[1]), "2 atoms and 1 weights"),
        (lambda: Atom().marginal(0, sigma=-1), "standard deviation must be positive"),
        (lambda: Undersmoothed(Atom(), 1), "below 1"),
    ],
)
def test_bad_parameters_name_the_cause(build, cause):
    with pytest.raises(BadInput, match=cause):
        build()

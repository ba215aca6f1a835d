"""The properties of every Bayes marginal, and the same tests turned on impostors."""

import pytest
from flint import arb, ctx
from hypothesis import find, given, settings
from hypothesis import strategies as st

from verify.priors import Atom, Mixture, Undersmoothed, strategies
from verify.priors.exact import real
from verify.priors.strategies import impostors, noise_levels, observations, priors

FAMILIES = [
    strategies.discrete_priors,
    strategies.gaussian_mixtures,
    strategies.uniform_priors,
    strategies.laplace_priors,
    strategies.heavy_tailed_priors,
    strategies.separated_priors,
    strategies.lopsided_priors,
    priors,
]


def is_convex(candidate, y):
    # c″ is exactly 0 for an atom, so no ball can show c″ ≥ 0 without this margin.
    return candidate.c(y, order=2) > -1e-35


def obeys_the_growth_bound(candidate, x, t):
    with ctx.workprec(200):
        on_axis, margin = candidate.M(x).real, 1 + arb(1e-35)
        ceiling = real(x * x / 2).exp()
        return abs(candidate.M((x, t))) < on_axis * margin and on_axis < ceiling * margin


@pytest.mark.parametrize("family", FAMILIES)
@given(data=st.data(), y=observations(), t=observations(100))
def test_c_is_convex_and_M_obeys_the_growth_bound(family, data, y, t):
    prior = data.draw(family())
    assert is_convex(prior, y)
    assert obeys_the_growth_bound(prior, y, t)


@pytest.mark.parametrize("family", FAMILIES)
@given(data=st.data(), y=observations(), sigma=noise_levels())
def test_the_derivatives_of_c_are_the_posterior_mean_and_variance(family, data, y, sigma):
    prior = data.draw(family())
    _, slope, curvature = prior.c_derivatives(y, sigma=sigma, prec=80)
    mean, variance = prior.posterior(y, sigma=sigma, prec=80)
    with ctx.workprec(200):
        for gap in slope * real(sigma**2) - mean, curvature * real(sigma**4) - variance:
            assert gap.contains(0) and gap.rad() < 1e-19


def test_the_convexity_test_finds_an_impostor_and_shrinks_it():
    found = find(st.tuples(impostors(), observations()), lambda case: not is_convex(*case))
    assert found == (Undersmoothed(Atom(0), 0.5), 0)
    assert found[0].c(0, order=2).contains(-1)


def test_the_growth_test_finds_an_impostor_and_shrinks_it():
    cases = st.tuples(impostors(), observations(), observations(100))
    found = find(cases, lambda case: not obeys_the_growth_bound(*case))
    assert found == (Undersmoothed(Atom(0), 0.5), 0, 0)
    assert found[0].M(0).real > 1.41  # √2, where a prior gives at most 1


def test_the_draws_reach_the_extremes():
    def weights(prior):
        return [w for w, _ in prior.components] if isinstance(prior, Mixture) else [1]

    search = settings(max_examples=1000)
    assert min(weights(find(priors(), lambda p: min(weights(p)) < 2e-300, settings=search))) > 0
    assert abs(find(observations(), lambda y: abs(y) >= 1000, settings=search)) == 1000

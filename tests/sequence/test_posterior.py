"""The blocked model against the same model written out coordinate by coordinate."""

import numpy as np
import pytest
from scipy import integrate, optimize, special, stats

from verify.sequence import (
    Model,
    chosen_size,
    concentration_rate,
    empirical,
    from_coefficients,
    from_formula,
    hierarchical,
    hyperposterior,
    log_likelihood,
    plug_in,
)
from verify.sequence.curves import curves
from verify.sequence.radius import SquaredNorm

SMOOTH = from_formula("j^(-1.5)")
J = np.arange(1.0, 2**15)


def written_out(model, seed):
    """Y_j for each j in J, and the same data set in blocks, with the rest of its noise drawn."""
    rng = np.random.default_rng(seed)
    theta, noise = model.truth.head[: len(J)], rng.standard_normal(len(J))
    return theta + noise / np.sqrt(model.n), model.observe_with(noise, rng)


def variances(alpha, n):
    return 1 / (n + J ** (1 + 2 * alpha))


@pytest.mark.parametrize("n", [10, 1e4, 1e7])
def test_likelihood_error_and_maximiser_match_the_coordinates(n):
    model = Model(SMOOTH, n, alpha_range=(0.7, 5))
    y, data = written_out(model, 1)

    def direct(alpha):
        return stats.norm.logpdf(y, scale=np.sqrt(J ** (-1 - 2 * alpha) + 1 / n)).sum()

    alphas = np.array([0.9, 1, 1.2, 3])
    ours, theirs = log_likelihood(data, alphas)[0], np.array([direct(a) for a in alphas])
    assert np.diff(ours) == pytest.approx(np.diff(theirs), rel=0.005, abs=0.05)

    ball = empirical(hyperposterior(data))
    best = optimize.minimize_scalar(lambda a: -direct(a), bounds=(0.7, 5), method="bounded")
    assert direct(ball.alpha[0]) > -best.fun - 0.01
    missed = n * variances(ball.alpha[0], n) * y - J**-1.5
    assert ball.error[0] == pytest.approx(
        np.sqrt(missed @ missed + special.zeta(3, 2**15)), rel=2e-3
    )


def imhof(scales, x):
    """P(Σ scales · χ²₁ ≤ x), by inverting the characteristic function."""

    def integrand(u):
        phase = (np.arctan(scales * u).sum() - x * u) / 2
        return np.sin(phase) / u * np.exp(-np.log1p((scales * u) ** 2).sum() / 4)

    return 0.5 - integrate.quad(integrand, 0, 400, limit=2000, epsabs=1e-5)[0] / np.pi


@pytest.mark.parametrize(
    ("alpha", "n"), [(0.25, 1), (0.25, 100), (1, 1e-3), (1, 10), (1, 1e4), (2, 1e6), (5, 1e4)]
)
def test_the_plug_in_radius_agrees_with_imhof(alpha, n):
    scales = variances(alpha, n)[:2000]
    rest = variances(alpha, n)[2000:].sum() + special.zeta(1 + 2 * alpha, 2**15)
    unit = scales[0]
    quantile = optimize.brentq(
        lambda x: imhof(scales / unit, x) - 0.95,
        scales.sum() / unit,
        4 * scales.sum() / unit,
        xtol=1e-3,
    )
    radius = plug_in(Model(SMOOTH, n).observe(1, np.random.default_rng(0)), alpha).radius[0]
    assert radius == pytest.approx(np.sqrt(unit * quantile + rest), rel=0.01)
    assert imhof(scales / unit, (radius**2 - rest) / unit) == pytest.approx(0.95, abs=0.003)


@pytest.mark.parametrize(
    ("formula", "n"),
    [("j^(-1.5)", 10), ("j^(-1.5)", 1e4), ("piecewise(j == 1, 1, j < 10, 0, j^(-1.5))", 5000)],
)
def test_the_hierarchical_ball_agrees_with_draws_from_the_posterior(formula, n):
    model, terms = Model(from_formula(formula), n), 150
    y, data = written_out(model, 3)
    ball, rng = hierarchical(hyperposterior(data)), np.random.default_rng(0)

    alphas = np.arange(0.255, 5, 0.01)
    spreads = np.array([variances(a, n) for a in alphas])
    means = n * spreads * y
    weights = special.softmax((np.log1p(-n * spreads) + n * y * means).sum(axis=1) / 2 - alphas)
    centre = weights @ means
    far = (spreads + (means - centre) ** 2)[:, terms:].sum(axis=1)
    far += special.zeta(1 + 2 * alphas, 2**15)
    drawn = rng.choice(len(alphas), 60_000, p=weights)
    noise = rng.standard_normal((len(drawn), terms))
    near = (means - centre)[:, :terms][drawn] + np.sqrt(spreads[:, :terms])[drawn] * noise
    squares = (near**2).sum(axis=1) + far[drawn]

    assert ball.alpha[0] == pytest.approx(weights @ alphas, abs=0.005)
    assert ball.radius[0] == pytest.approx(np.sqrt(np.quantile(squares, 0.95)), rel=0.01)
    missed = centre - model.truth.head[: len(J)]
    assert ball.error[0] == pytest.approx(np.linalg.norm(missed), rel=0.005)


def test_a_mixture_of_chi_squares_has_its_exact_quantile():
    degrees = np.array([[1.0, 40], [3, 5]])
    weights = np.array([[0.9, 0.1], [0.5, 0.5]])
    points = SquaredNorm(degrees, 2 * degrees, 8 * degrees).mixture_quantile(weights, 0.95)
    below = (weights * stats.chi2.cdf(points[:, None], degrees)).sum(axis=1)
    assert below == pytest.approx(0.95, abs=2e-5)


@pytest.mark.parametrize("n", [1e-6, 1e3, 1e12])
def test_simulated_errors_average_to_the_closed_form_risk(n):
    model = Model(SMOOTH, n)
    squares = plug_in(model.observe(400, np.random.default_rng(0)), 0.5).error ** 2
    assert abs(squares.mean() - model.risk(np.array([0.5]))[0]) < 4 * squares.std() / 20


def test_the_risk_is_the_sum_over_coordinates():
    n, alpha = 1e6, 2
    shrinkage = n * variances(alpha, n)
    direct = np.sum((1 - shrinkage) ** 2 * J**-3 + shrinkage**2 / n) + special.zeta(3, 2**15)
    assert Model(SMOOTH, n).risk(np.array([2.0]))[0] == pytest.approx(direct, rel=1e-5)


def test_huge_coefficients_do_not_swamp_the_rest():
    def balls(first):
        model = Model(from_coefficients([first, *J[1:999] ** -1.5]), 1e12)
        return hierarchical(hyperposterior(model.observe(20, np.random.default_rng(0))))

    assert balls(1e12).alpha == pytest.approx(balls(1).alpha, rel=1e-9)
    assert balls(1e12).radius == pytest.approx(balls(1).radius, rel=1e-6)


def test_the_truncation_level_maximises_the_likelihood():
    model = Model(SMOOTH, 1e5)
    y, data = written_out(model, 2)
    gain = stats.norm.logpdf(y, scale=np.sqrt(1 + 1e-5)) - stats.norm.logpdf(y, scale=1e-5**0.5)
    assert chosen_size(data)[0] == np.cumsum(gain).argmax() + 1


def test_the_concentration_rate_solves_its_equation():
    """Chernoff's exponent, found by a search of its own over the coordinates, is nε²."""
    n, prior = 1e4, J**-3
    square = concentration_rate(Model(SMOOTH, n), np.array([1.0]))[0] ** 2

    def log_bound(log_tilt):
        s = np.exp(log_tilt)
        return s * square - np.sum(np.log1p(2 * s * prior) / 2 + s * prior / (1 + 2 * s * prior))

    best = optimize.minimize_scalar(log_bound, bounds=(0, 20), method="bounded")
    assert -best.fun == pytest.approx(n * square, rel=1e-3)


def test_the_curves_keep_the_norms_of_their_coefficients():
    example = curves(Model(SMOOTH, 1e4), np.random.default_rng(0))
    assert np.trapezoid(example.truth**2, example.points) == pytest.approx(
        special.zeta(3), rel=1e-5
    )
    for name, method in (("empirical", empirical), ("hierarchical", hierarchical)):
        distance = np.trapezoid((example.mean[name] - example.truth) ** 2, example.points) ** 0.5
        assert distance == pytest.approx(method(example.fit).error[0], rel=1e-3)
    spread = np.trapezoid(example.deviation["empirical"] ** 2, example.points)
    assert spread == pytest.approx(variances(example.fit.maximiser[0], 1e4)[:1023].sum(), rel=1e-6)

"""The certified figures, against closed forms and against mpmath."""

from decimal import Decimal
from fractions import Fraction
from random import Random

import mpmath as mp
import pytest
from flint import arb

from verify import posterior
from verify.decide.posteriors.digits import certified
from verify.errors import BadInput
from verify.kernel.balls import ball, precision

POISSON, BINOMIAL = {"noise": "poisson"}, {"noise": "binomial", "trials": 10}
INF = mp.inf


@pytest.fixture(autouse=True)
def _digits():
    with mp.workdps(28):
        yield


def assert_gives(prior, y, moments, digits=15, **noise):
    """`moments` are ∫ μᵏ p(y|μ) dF for k = 0, 1, 2."""
    found = posterior(prior, y, digits=digits, budget=300, **noise)
    assert found.complete and not found.notes
    m, first, second = moments
    figures = *found.marginal, *found.posterior_mean, *found.posterior_variance
    for figure, true in zip(figures, (m, first / m, second / m - (first / m) ** 2), strict=True):
        _, printed, place = figure.as_tuple()
        assert len(printed) == digits
        assert abs(mp.mpf(str(figure)) - true) <= 0.501 * mp.mpf(10) ** place


def normal_mixture(weight, variance, y, ends):
    """The moments under ∫ N(0, variance(t))·weight(t) dt."""

    def joint(t, k):
        shrunk = variance(t) / (1 + variance(t))
        moment = 1, y * shrunk, shrunk + (y * shrunk) ** 2
        return weight(t) * mp.npdf(y, 0, mp.sqrt(1 + variance(t))) * moment[k]

    return [mp.quad(lambda t: joint(t, k), ends) for k in range(3)]  # noqa: B023


@pytest.mark.parametrize(
    ("prior", "weight", "scale"),
    [
        ("horseshoe(mu)", lambda t: 2 / mp.pi / (1 + t**2), 1),
        ("horseshoe(mu, 1/10)", lambda t: 2 / mp.pi / (1 + t**2), 0.1),
        ("horseshoe_plus(mu)", lambda t: 4 / mp.pi**2 * mp.log(t) / (t**2 - 1) if t != 1 else 0, 1),
        ("strawderman_berger(mu)", lambda t: t * (1 + t**2) ** -1.5, 1),
        ("normal_exponential_gamma(mu, 2)", lambda t: 4 * t * (1 + t**2) ** -3, 1),
        ("laplace(mu)", lambda t: t * mp.exp(-(t**2) / 2), 1),
        ("integral(phi(mu, 0, s) exp(-s), s, 0, inf)", lambda t: mp.exp(-t), 1),
    ],
)
def test_a_scale_mixture(prior, weight, scale):
    moments = normal_mixture(weight, lambda t: (scale * t) ** 2, 3, [0, 1, 4, 30, INF])
    assert_gives(prior, 3, moments, digits=13)


@pytest.mark.parametrize(
    ("prior", "density", "knots"),
    [
        ("1", lambda x: 1, [-INF, 2, INF]),
        ("|mu|^(-1/2)", lambda x: abs(x) ** -0.5, [-12, -1, 0, 1, 4, 14]),
        ("mu (0 < mu < 3)", lambda x: x, [0, 3]),
        ("(|mu| < pi)/sqrt(pi^2 - mu^2)", lambda x: (mp.pi**2 - x**2) ** -0.5, [-mp.pi, 0, mp.pi]),
        ("(1 - cos(mu))/mu^2", lambda x: mp.sinc(x / 2) ** 2 / 2, [-12, -3, 0, 2, 5, 14]),
        ("cauchy(θ - 1)", lambda x: 1 / mp.pi / (1 + (x - 1) ** 2), [-12, -3, 0, 2, 5, 14]),
    ],
)
def test_a_density(prior, density, knots):
    joint = [lambda x, k=k: x**k * density(x) * mp.npdf(2 - x) for k in range(3)]
    assert_gives(prior, 2, [mp.quad(f, knots).real for f in joint], digits=11)


def test_atoms_and_sums_of_them():
    terms = [(k, mp.npdf(2, k, 0.5) / mp.factorial(k)) for k in range(30)]
    moments = [sum(k**j * w for k, w in terms) for j in range(3)]
    assert_gives("sum(atom(mu - k)/k!, k, 0, inf)", 2, moments, sigma="1/2")
    found = posterior("atom(2mu + 2) + atom(mu - 1)/2", [0, 100])
    assert found.posterior_mean == (0, 1)
    assert float(found.posterior_variance[1]) == pytest.approx(float(mp.sech(100) ** 2), 1e-14, 0)


def test_a_far_peak_is_not_missed():
    found = posterior("cauchy(mu) + exp(-1e4 (mu - 1e4)^4)", 10_001, digits=4)
    assert found.posterior_mean == (10_000,) and 0.04 < found.marginal[0] < 0.05


@pytest.mark.parametrize(
    ("prior", "y", "noise", "moments"),
    [
        ("exp(-mu)", 3, POISSON, "1/16 1/8 5/16"),
        ("cosh(mu/2) - sinh(mu/2)", 1, POISSON, "4/9 16/27 32/27"),
        ("1", 10**5, POISSON, "1 100001 10000300002"),
        ("|mu|", 2, BINOMIAL, "1/44 1/143 5/2002"),
        ("1/mu", 2, POISSON, "1/2 1 3"),
        ("atom(mu) + exponential(mu)", 0, POISSON, "3/2 1/4 1/4"),
        ("sum(2^(-k)*gamma_pdf(mu, k), k, 1, inf)", 2, POISSON, "4/27 8/27 64/81"),
        ("1", 3, BINOMIAL, "1/11 1/33 5/429"),
        ("atom(mu - 1) + 1024 atom(mu - 1/2)", 10, BINOMIAL, "2 3/2 5/4"),
        ("integral(2s beta_pdf(mu, 1, 1), s, 0, 1)", 3, BINOMIAL, "1/11 1/33 5/429"),
    ],
)
def test_counts(prior, y, noise, moments):
    assert_gives(prior, y, [mp.mpf(x) for x in moments.split()], **noise)


def test_a_mixture_of_half_normals_under_poisson_noise():
    mixed = posterior("integral(2s phi(mu, 0, 2), s, 0, 1)", 3, **POISSON)
    assert (
        mixed.posterior_variance
        == posterior("phi(mu, 0, 2) (mu > -1)", 3, **POISSON).posterior_variance
    )


def test_a_tail_that_is_not_bounded_tightly_costs_digits():
    found = posterior("sum(atom(mu - 1/k)/k^2, k, 1, inf)", 1, budget=300)
    assert not found.complete and "At y = 1" in found.notes[0]
    true = mp.nsum(lambda k: mp.npdf(1 - 1 / k) / k**2, [1, INF])
    place = found.marginal[0].as_tuple().exponent
    assert abs(float(found.marginal[0]) - true) <= 0.501 * 10.0**place


@pytest.mark.parametrize(
    ("prior", "y", "options", "cause"),
    [
        ("1/|mu|", 1, {}, "diverges near mu = 0"),
        ("1/|mu - pi|", 1, {}, "diverges$"),
        ("exp(mu^2)", 1, {}, "diverges"),
        ("1/mu", 0, POISSON, "diverges"),
        ("mu^(-3/2) + 100", 0, POISSON, "diverges near mu = 0"),
        ("mu^(-9/2) exp(-mu^2)", 0, POISSON, "diverges near mu = 0"),
        ("mu^(-1.1) (1 - mu)^(-9.5)", 2, {"noise": "binomial", "trials": 3}, "near mu = 1"),
        ("tan(mu)^2", 1, {}, "diverges near mu = -?1.5708"),
        ("1/|mu^3 - 2|", 1, POISSON, "diverges near mu = 1.2599"),
        ("phi(mu) + (mu > 0)/(exp(mu) - 2)^2", 1, {}, "diverges near mu = 0.6931"),
        ("mu", 1, {}, "negative around"),
        ("phi(mu) - 1e-9 phi(mu, 0, 1.1)", 0, {}, "negative around"),
        ("horseshoe(mu) - phi(mu)", 0, {}, "negative around"),
        ("phi(mu) - atom(mu)/100", 0, {}, "negative weight"),
        ("sum((-1/2)^k atom(mu - k), k, 0, inf)", 0, {}, "negative weight"),
        ("sqrt(mu)", 1, {}, "no value"),
        ("0", 1, {}, "marginal is 0"),
        ("atom(mu^2 - 1)", 1, {}, "must be written"),
        ("atom(mu + 1)", 1, POISSON, "at least 0"),
        ("1", 1.5, POISSON, "whole number"),
        ("1", 11, BINOMIAL, "whole number"),
        ("1", 1, POISSON | {"sigma": 2}, "only for normal"),
        ("1", "nan", {}, "must be a number"),
        ("1", [], {}, "values of y"),
        ("1", 1, {"digits": 0}, "digits"),
    ],
)
def test_bad_input(prior, y, options, cause):
    with pytest.raises(BadInput, match=cause):
        posterior(prior, y, **options)


@precision(200)
def test_every_digit_holds_throughout_the_ball():
    draw = Random(0)
    for _ in range(500):
        centre = Fraction(draw.choice([10**9 - 1, 10**9, draw.randrange(-(10**9), 10**9)]), 10**7)
        radius = Fraction(1, 10 ** draw.randrange(14))
        if (figure := certified(ball(centre) + arb(0, 1) * ball(radius), 8)) is not None:
            unit = Fraction(10) ** figure.as_tuple().exponent
            assert abs(Fraction(figure) - centre) + radius <= Fraction(501, 1000) * unit
    assert certified(arb(2) / 3, 3) == Decimal("0.667")
    assert str(certified(1 + arb(0, 1e-30), 3)) == "1.00"
    assert str(certified(1 - arb(10) ** -30, 3)) == "1.00"


def test_a_mixture_over_shapes_that_reach_zero():
    found = posterior("integral(gamma_pdf(mu, a), a, 0, 2)", 0, digits=8, **POISSON)
    assert float(found.marginal[0]) == pytest.approx(float(0.75 / mp.log(2)), abs=1e-7)

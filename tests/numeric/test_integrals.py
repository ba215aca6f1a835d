"""The values of the inverse transform and of the backward flow."""

import math
from fractions import Fraction

import mpmath
import pytest
from flint import acb, acb_poly, arb, ctx

from verify.errors import BadInput
from verify.numeric import Polynomial, backward_flow, blow_up, flow_grid, inverse_transform
from verify.numeric.line import Line
from verify.priors import Atom, Cauchy, Gaussian, Laplace, Uniform, atoms


@pytest.mark.parametrize(
    ("coefficient", "x", "value"),
    [
        (-1e-2, 2.48, -0.00459180440979197),
        (-1e-3, 3.25, -1.58851178918292e-6),
        (-1e-4, 7.5, -2.91900398678705e-30),
    ],
)
def test_the_quartics_negative_values(coefficient, x, value):
    ball = inverse_transform(Polynomial.perturbed(4, coefficient), x)
    assert float(ball) == pytest.approx(value, rel=4e-15, abs=0)
    assert ball.rad() < 1e-48


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("x", [-4, 0.5, 3])
@pytest.mark.parametrize(("square", "decay"), [("-1/4", 0.25), ("-1/2", 0.125)])
def test_a_cubic_transforms_to_airys_function(sign, x, square, decay):
    # ψ = exp(−decay·t² ∓ it³/3). With c = ±y³/3 alone, the decay is the probe's own damping.
    ball = inverse_transform(Polynomial([5, 0, square, Fraction(sign, 3)]), x)
    with mpmath.workdps(50):
        a, u = mpmath.mpf(decay), sign * x
        expected = mpmath.exp(2 * a**3 / 3 + a * u) * mpmath.airyai(u + a * a)
        assert abs(mpmath.mpf(ball.mid().str(50, radius=False)) - expected) < 1e-42


def by_quadrature(coefficients, x):
    """h(x) on the imaginary axis itself, by flint's Gauss–Legendre rule."""
    c = acb_poly([arb(str(Fraction(b))) for b in coefficients]) + acb_poly([0, 0, 0.5])
    exponent = (c - c[0] - acb_poly([0, arb(str(x))]))(acb_poly([0, 1j]))
    end = next(t for t in range(1, 99) if exponent(t).real < -300)  # it only falls from there
    half = acb.integral(lambda t, _: exponent(t).exp(), 0, end, eval_limit=10**6)
    return half.real / arb.pi() + arb(0, 1e-100)


@pytest.mark.parametrize("x", [0, Fraction(62, 25), -9, 40], ids=str)
@pytest.mark.parametrize(
    "coefficients",
    [
        [0, 0, "-1/4", 0, "-1/100"],
        [0, 0, "-1/4", 0, "-1/1000000"],
        [0, 0, "-1/4", 0, -30],
        [1, 3, "-1/4", "1/10", "-1/50"],  # the two edges of the strip differ
        [0, -2, -1, "-1/5", "-1/100"],  # |ψ| has a hump
        [0, 1, 2],
        [0, 0, 1, "-1/20"],
        [0, 0, 1, 0, "-1/10", "1/100"],
        [0, 0, 4, 0, 0, "-1/1000"],
        [0, 0, "-1/4", 0, "1/100", "1/300", "1/1000"],
        [0, 0, "-1/4", 0, 0, 0, 0, 0, "-1/10000"],
    ],
    ids=lambda coefficients: str(Polynomial(coefficients)),
)
def test_the_enclosure_is_narrow_and_holds_an_independent_value(coefficients, x):
    with ctx.workprec(300):
        expected = by_quadrature(coefficients, x)
    assert expected.rad() < 1e-75
    for prec in 2, 8, 24, 64, 167:
        ball = inverse_transform(Polynomial(coefficients), x, prec)
        assert ball.contains(expected) and ball.rad() < 2.0**-prec


@pytest.mark.parametrize("prec", [2, 8, 24, 64])
@pytest.mark.parametrize("candidate", [Atom(5), Polynomial([0, 5, "-1/2"])], ids=repr)
def test_the_enclosure_allows_for_aliasing(candidate, prec):
    # h is N(5, ¼). Far from 5 it is tiny, and the trapezoid sum is all aliasing and truncation.
    for x in range(-24, 25):
        with ctx.workprec(300):
            expected = arb(-2 * (x - 5) ** 2).exp() / (arb.pi() / 2).sqrt()
        assert inverse_transform(candidate, x, prec).contains(expected)


def test_true_marginals_transform_to_their_tilted_priors():
    with ctx.workprec(300):
        normal = inverse_transform(Polynomial([0, 0, "-1/4"]), 1)  # N(0, ½)
        assert normal.contains(arb(-1).exp() / arb.pi().sqrt())
        blurred = inverse_transform(Atom(2), 1)  # N(2, ¼)
        assert blurred.contains(arb(-2).exp() / (arb.pi() / 2).sqrt())


def test_an_unbounded_psi_has_no_transform():
    with pytest.raises(BadInput, match="decays"):
        inverse_transform(Polynomial.perturbed(4, 1), 0)


def test_the_cutoff_lies_past_a_late_hump():
    # log|ψ| = −t²(t² − 400)²/1000 is far below any precision at t = 10, and is 0 again at t = 20.
    zero = Fraction(0)
    line = Line(Polynomial([0, 0, "159.5", 0, "0.8", 0, "0.001"]), zero, zero)
    end, tail = line.cutoff(50)
    assert end > 20 and tail < 2**-50


@pytest.mark.parametrize("prec", [4, 10, 30])
def test_a_coarse_transform_holds_the_true_value(prec):
    quartic = Polynomial.perturbed(4, -0.01)
    assert inverse_transform(quartic, 0, prec).contains(inverse_transform(quartic, 0))


@pytest.mark.parametrize(
    "prior", [atoms(-1, 1), Gaussian(1, 2), Uniform(), Laplace(), Cauchy()], ids=repr
)
def test_a_true_marginal_flows_back_to_the_same_prior_under_less_noise(prior):
    xs, sigmas = [-3, 0, 0.5, 8], [1, Fraction(4, 5), Fraction(1, 2)]
    rows = flow_grid(prior, xs, [(1 - sigma**2) / 2 for sigma in sigmas], prec=40)
    for sigma, row in zip(sigmas, rows, strict=True):
        for x, u in zip(xs, row, strict=True):
            assert u.overlaps(prior.m(x, sigma).real) and u.rad() < 1e-10


def test_the_quartics_flow_is_its_integral_and_blows_up():
    quartic = Polynomial.perturbed(4, -0.01)

    def integrand(t):
        z = mpmath.mpc(3, t)
        return mpmath.exp(-t * t - z * z / 4 - z**4 / 100).real / mpmath.sqrt(mpmath.pi)

    expected = mpmath.quad(integrand, mpmath.linspace(-12, 12, 25))
    assert float(backward_flow(quartic, 3, 0.25)) == pytest.approx(expected, rel=1e-12)
    assert backward_flow(quartic, 3, 0.25) < 0
    assert abs(backward_flow(quartic, 12, 0.25, prec=40)) > 1e15


def test_a_flow_that_diverges_has_no_value():
    assert backward_flow(Polynomial.perturbed(6, -0.01), 0, 0.01) is None
    assert backward_flow(Atom(), 0, 0.5) is None


@pytest.mark.parametrize("degree", [3, 4, 6])
def test_the_blow_up_is_the_integral_that_it_names(degree):
    finding = blow_up(Polynomial.perturbed(degree, -0.01))
    x, s, T = (float(finding.witness[name]) for name in "xsT")

    def integrand(t):
        z = mpmath.mpc(x, t)
        return mpmath.exp(-t * t / (4 * s) - (z * z - x * x) / 4 - (z**degree - x**degree) / 100)

    expected = mpmath.quad(integrand, mpmath.linspace(-T, T, 100)).real / math.sqrt(4 * math.pi * s)
    assert float(finding.enclosure) == pytest.approx(expected, rel=1e-8)

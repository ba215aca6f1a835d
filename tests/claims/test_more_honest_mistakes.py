"""False statements and false refutations, each beside a true neighbour that must still hold."""

import math
from contextlib import suppress

import numpy as np
import pytest
import sympy as s
from hypothesis import strategies
from sympy import (
    I,
    Integral,
    Limit,
    Rational,
    Sum,
    binomial,
    exp,
    factorial,
    log,
    oo,
    pi,
    sin,
    sqrt,
)

from verify import (
    AnyPrior,
    Estimate,
    NormalMeans,
    PointMasses,
    Posterior,
    at_most,
    close,
    fails,
    for_all,
    generator,
    identity,
    integrated,
    less,
    nonnegative,
    positive,
    prove,
)
from verify.claims.evidence import Role
from verify.claims.sampling import Draws, draw_for
from verify.symbolic.approximation import value

x, y, mu = s.symbols("x y mu", real=True)
p, k = s.Symbol("p", positive=True), s.Symbol("k", integer=True)
n, count = s.Symbol("n", integer=True, positive=True), s.Symbol("m", integer=True, nonnegative=True)
z, F, COIN = s.Symbol("z"), AnyPrior(), PointMasses({-1: 1, 1: 1})
f = s.Function("f", real=True)


def poisson(rate):
    return exp(-rate) * rate**k / factorial(k)


def heads(tosses):
    return Sum(k * binomial(tosses, k) / 2**tosses, (k, 0, tosses))


NARROW = Integral(1 / (2 + sin(x)) + 10**4 * exp(-(10**8) * (exp(x) - 3) ** 2), (x, 0, 2))
RARE = s.Piecewise((10**7 / n**2, s.Eq(s.Mod(n, 1000), 999)), (1 / n**n, True))

FALSE = {
    "a narrow peak": lambda: less(NARROW, 1),
    "a narrow peak refutes": lambda: fails(less(1, NARROW)),
    "rare terms": lambda: less(Sum(RARE, (n, 1, oo)), 2),
    "a tie of floats refutes": lambda: fails(less(math.erf(10), 1)),
    "an underflow refutes": lambda: fails(positive(math.exp(-800))),
    "a symbol is taken for e": lambda: fails(positive(s.Symbol("E", real=True), where="E > 0")),
    "a Poisson mean far out": lambda: less(Sum(sqrt(k) * poisson(500), (k, 0, oo)), 1),
    "complex exponentials are positive": lambda: identity(
        F.integral(log(exp(I * mu / 2) * exp(I * mu / 3))),
        F.integral(log(exp(I * mu / 2)) + log(exp(I * mu / 3))),
    ),
    "a complex exponential leaves a root": lambda: identity(
        F.integral(sqrt((mu - 9) * exp(-I * mu**2 / 9))),
        F.integral(sqrt(mu - 9) * sqrt(exp(-I * mu**2 / 9))),
    ),
    "a lognormal term": lambda: less(Sum(exp(-50 * (log(n) - 7) ** 2), (n, 1, oo)), 1),
    "one frequency is not orthogonal": lambda: identity(
        Integral(exp(I * (n - 17) * x), (x, 0, 2 * pi)), 0
    ),
    "a limit with spikes": lambda: identity(Limit(1 / (1 + x * sin(x) ** 2), x, oo), 0),
    "a limit with spikes at nought": lambda: identity(Limit(p / (p + sin(1 / p) ** 2), p, 0), 0),
    "the arctangent of a count": lambda: positive(s.atan(count)),
    "the arctangent of an integer": lambda: positive(s.atan(k) ** 2),
    "the trigamma function has no pole": lambda: positive(s.trigamma(x), where="x < 9 and x > -9"),
    "nought has an argument": lambda: less(s.arg(x), s.arg(x) + 1),
    "a conjugate has a slope": lambda: identity(s.Derivative(s.conjugate(z), z), 1),
    "a pole within a denominator": lambda: identity(1 / (1 + 1 / x), 0, at={x: 0}),
    "the logarithm of nought": lambda: less(1 / log(x), 1, at={x: 0}),
    "a substitution breaks an assumption": lambda: identity(s.Subs(abs(p), p, -1), -1),
    "a slope in an integer": lambda: identity(s.Derivative(n + s.cos(2 * pi * n), n), 1),
    "a slope at a pole": lambda: nonnegative(s.Derivative(f(1 / x), x) ** 2),
    "an initial value is a constant": lambda: identity(f(x).diff(x), 0, at={f(x): 1, x: 0}),
    "a point is captured by a prior": lambda: identity(
        F.integral(mu * y), F.integral(mu**2), at={y: mu}
    ),
    "a product's rounding": lambda: less(0.3 * p, 0.1 * p * 3),
    "a third's rounding": lambda: less(p * (1 / 3), p / 3),
    "a constant's rounding": lambda: less(math.pi * p, pi * p),
    "rounding in a region": lambda: less(3 * x, 1, where=x <= 1 / 3),
    "rounding in a point": lambda: less(3 * x, 1, at={x: 1 / 3}),
    "rounding in a proof": lambda: prove(3 * x < 1, where=x <= 1 / 3),
    "a short float's rounding": lambda: less(0.1, np.float32(0.1)),
    "an estimate is close to i": lambda: close(Estimate(0, 0.001), I, within=0.1),
    "an estimate is below a complex number": lambda: less(Estimate(0, 0.001), 1 + 1j),
    "complex samples": lambda: close(Estimate.mean(np.full(999, 1j)), 0, within=0.1),
    "an imaginary atom": lambda: nonnegative(-PointMasses({I: 1}).integral(abs(mu) ** 2)),
    "atoms outside the region": lambda: integrated(
        0, -1, pointwise=(0, mu), against=PointMasses({-1: 1}), where="mu > 0"
    ),
    "rounding refutes an inequality": lambda: fails(at_most(0.1 * p * 3, 0.3 * p)),
    "a rounded point refutes": lambda: fails(identity(10 * x, 3, at={x: 0.1 + 0.2})),
    "a failed argument refutes": lambda: fails(
        integrated(F.integral(mu) ** 2, F.integral(mu**2), pointwise=(mu, mu**2), against=F)
    ),
    "a misspelt region refutes": lambda: fails(at_most(x, x**2, where="X > 1")),
    "a misspelt point refutes": lambda: fails(identity(x**2, 1, at={y: 1})),
    "a region for a prior refutes": lambda: fails(
        nonnegative(F.integral(mu**3 - 8), where="mu > 2")
    ),
    "a namesake function refutes": lambda: fails(
        identity(s.Function("f", positive=True)(x), s.Function("f")(x))
    ),
}
TRUE = {
    "an integral with no closed form": lambda: close(
        Integral(p**p, (p, 0, 1)), 0.78343, within=1e-5
    ),
    "a narrow peak": lambda: less(Rational(133, 100), NARROW),
    "a Poisson mean": lambda: close(
        Sum(k * poisson(500), (k, 0, oo)), 500, within=Rational(1, 10**9)
    ),
    "a Poisson root": lambda: less(22, Sum(sqrt(k) * poisson(500), (k, 0, oo))),
    "a sum over all integers": lambda: less(Rational(7, 4), Sum(exp(-(k**2)), (k, -oo, oo))),
    "orthogonal frequencies": lambda: identity(Integral(exp(I * n * x), (x, 0, 2 * pi)), 0),
    "a wave that is outgrown": lambda: identity(Limit((x + sin(x)) / x, x, oo), 1),
    "a wave that is damped": lambda: identity(Limit(x * sin(1 / x), x, 0), 0),
    "a wave that settles": lambda: identity(Limit(s.cos(1 / n) ** (n**2), n, oo), 1 / sqrt(s.E)),
    "a function that is given": lambda: identity(f(x).diff(x), 2 * x, at={f(x): x**2}),
    "the square of a slope": lambda: nonnegative(f(x).diff(x) ** 2 + f(x) ** 2),
    "an arctangent": lambda: nonnegative(s.atan(count)),
    "a trigamma": lambda: positive(s.trigamma(p)),
    "a piece that is not taken": lambda: identity(
        s.Piecewise((exp(-1 / x), x > 0), (0, True)), 0, at={x: 0}
    ),
    "decimals as they are typed": lambda: at_most(0.3 * p, 3 * p / 10),
    "rounding with room": lambda: less(p * (1 / 3), p / 2),
    "a refutation with room": lambda: fails(at_most(p / 2, p * (1 / 3))),
    "a decimal standard deviation": lambda: identity(
        NormalMeans(COIN, 0.1).marginal(y), NormalMeans(COIN, Rational(1, 10)).marginal(y)
    ),
    "a decimal multiple": lambda: identity(
        Posterior(exp(mu), F).variance(0.1 * mu), Posterior(exp(mu), F).variance(mu) / 100
    ),
    "a region with a symbol of its own": lambda: fails(at_most(x, p, where="x < a and a < 2")),
    "a point that has cancelled": lambda: fails(identity(x - x, 1, at={x: 0})),
}


@pytest.mark.parametrize("mistake", FALSE)
def test_it_is_not_shown_true(mistake):
    step = None
    with suppress(TypeError, ValueError):  # some are refused as a misuse
        step = FALSE[mistake]()
    assert step is None or not step.shown


@pytest.mark.parametrize("truth", TRUE)
def test_its_neighbour_is(truth):
    assert TRUE[truth]().shown


@pytest.mark.parametrize(
    "estimate",
    [
        lambda: Estimate.mean(generator().normal() for _ in range(400)),
        lambda: Estimate.mean(np.concatenate([generator().normal(size=5) for _ in range(80)])),
        lambda: Estimate.proportion(generator().normal() > 0 for _ in range(400)),
    ],
)
def test_a_generator_that_is_started_in_a_loop_gives_no_estimate(estimate):
    draw_for("loop", Draws())
    with pytest.raises(ValueError, match="outside the loop"):
        estimate()
    draw_for("loop", Draws())


@pytest.mark.parametrize(
    ("series", "total"),
    [
        (Sum(k * (poisson(1) + poisson(500)), (k, 0, oo)), 501),
        (Sum(poisson(500) + 1 / (k + 1) ** 2, (k, 0, oo)), 1 + math.pi**2 / 6),
        (Sum(exp(-((k + 900) ** 2) / 50), (k, -oo, oo)), math.sqrt(50 * math.pi)),
        (Sum((-1) ** n / n, (n, 1, oo)), -math.log(2)),
        (Sum((-30) ** k / factorial(k), (k, 0, oo)) * exp(15), math.exp(-15)),
        (heads(100), 50),
        (heads(1000), 500),
    ],
)
def test_a_sum_is_added_past_its_peaks(series, total):
    assert float(value(series, quick=True).ball.real) == pytest.approx(total)
    assert (value(series).ball.real - total).abs_lower() < 1e-12 * abs(total)


def test_a_generator_may_be_started_for_each_estimate():
    draw_for("twice", Draws())
    for _ in range(2):
        assert Estimate.proportion(generator().normal(size=400) < 9).value == 1


def test_asides_stay_asides_in_a_property_test():
    step = for_all(strategies.booleans(), check=lambda _: identity(1, 1).aside())
    assert step.shown and step.role is Role.ASIDE

"""False statements that an honest user might write down. None may be shown true."""

from contextlib import suppress

import numpy as np
import pytest
import sympy as s
from sympy import (
    Abs,
    Function,
    I,
    Integral,
    Limit,
    Rational,
    Sum,
    Symbol,
    cos,
    exp,
    log,
    oo,
    pi,
    sin,
    sqrt,
)

from verify import (
    AnyMeasure,
    AnyPrior,
    Estimate,
    NormalMeans,
    PointMasses,
    Posterior,
    at_most,
    close,
    fails,
    identity,
    is_bayes,
    less,
    negative,
    nonnegative,
    normal_density,
    normal_expectation,
    positive,
    verdict,
)

x, y, mu, theta = s.symbols("x y mu theta", real=True)
p, q = s.symbols("p q", positive=True)
j, k = s.symbols("j k", integer=True)
n, m = s.symbols("n m", integer=True, positive=True)
z, w, u = Symbol("z"), Symbol("w"), Symbol("u", nonnegative=True)
A, B = s.MatrixSymbol("A", 2, 2), s.MatrixSymbol("B", 2, 2)
C, D = s.symbols("C D", commutative=False)
N = s.MatrixSymbol("N", n, n)
f, F, G = Function("f"), AnyPrior(), AnyPrior()
HARMONIC = Sum(1 / n, (n, 1, oo))
NIL = sin(x) ** 2 + cos(x) ** 2 - 1


def coin(weight):
    return NormalMeans(PointMasses({-1: weight, 1: 1 - weight})).posterior_variance(y)


KINDS = {
    "operators commute": lambda: identity(C * D, D * C),
    "the square of a sum of operators": lambda: identity((C + D) ** 2, C**2 + 2 * C * D + D**2),
    "operator-valued functions commute": lambda: identity(
        (g := Function("g", commutative=False))(x) * g(y), g(y) * g(x)
    ),
    "matrices commute": lambda: identity(A * B, B * A),
    "matrices of any size commute": lambda: identity(N * N.T, N.T * N),
    "the adjoint is the transpose": lambda: identity(A.adjoint(), A.T),
    "a trace of a square is non-negative": lambda: nonnegative(s.Trace(A * A.T)),
    "the trace is multiplicative": lambda: identity(s.Trace(A * B), s.Trace(A) * s.Trace(B)),
    "a remainder is nothing": lambda: identity(x + s.O(x**2), x + x**2 + s.O(x**2)),
    "binomials are symmetric": lambda: identity(s.binomial(j, k), s.binomial(j, j - k)),
    "rising factorials are gammas": lambda: identity(s.rf(j, k) * s.rf(j + k, -k), 1),
    "a delta is nothing": lambda: identity(s.DiracDelta(x), 0),
    "a step has no slope": lambda: identity(s.Derivative(s.Piecewise((1, x > 0), (0, True)), x), 0),
    "a kink has a slope": lambda: identity(s.Derivative(Abs(x), x), s.sign(x), at={x: 0}),
    "infinity is a number": lambda: identity(x + oo, oo),
    "an antiderivative has no constant": lambda: identity(Integral(2 * x, x), x**2),
    "a complex square is non-negative": lambda: nonnegative(z**2),
    "a complex modulus is its real part": lambda: at_most(Abs(z), Abs(s.re(z))),
    "a complex sine is bounded": lambda: at_most(sin(z), 1),
    "complex numbers have an order": lambda: less(I, I + 1),
    "complex floats have an order": lambda: less(1j, 1 + 1j),
    "complex formulas have an order": lambda: less(z, z + 1),
    "every real has a root": lambda: less(sqrt(x), sqrt(x) + 1),
    "every real has a logarithm": lambda: at_most(log(x), log(x)),
    "every real has a reciprocal": lambda: less(1 / x, 1 / x + 1),
    "a square's reciprocal is positive": lambda: positive(1 / x**2),
    "nought over nought is five": lambda: identity((NIL * x).expand() / NIL, 5),
    "a function has a value at a pole": lambda: positive(Function("g", positive=True)(1 / x)),
    "pieces cover the line": lambda: nonnegative(s.Piecewise((1, x > -500))),
    "roots multiply": lambda: identity(sqrt(z) * sqrt(w), sqrt(z * w)),
    "the logarithm undoes exp": lambda: identity(log(exp(z)), z),
    "the arcsine undoes the sine": lambda: identity(s.asin(sin(x / 1000)), x / 1000),
    "a floor is nothing at first": lambda: identity(s.floor(p / 10**6), 0),
    "an exception far away": lambda: identity(s.KroneckerDelta(n, 41), 0),
    "a unit is a number": lambda: identity(s.sign(x - 77) ** 2, 1),
    "a power of nought": lambda: positive(u**p),
    "a third is less than a third": lambda: less(1 / 3, Rational(1, 3)),
    "rounding refutes": lambda: fails(at_most(0.1 + 0.2, 0.3)),
    "a misspelt verdict refutes": lambda: fails(verdict(is_bayes(rule="y/2"), "Bayes")),
    "a float is the number": lambda: identity(pi * x, 3.141592653589793 * x),
}
ASSUMPTIONS = {
    "a positive symbol is given a real": lambda: identity(sqrt(p**2), p, at={p: x}),
    "a positive symbol is given a negative": lambda: identity(Abs(p), p, at={p: -1}),
    "a positive symbol is given nought": lambda: identity(s.sign(p), 1, at={p: 0}),
    "an integer is given a half": lambda: identity(sin(pi * n), 0, at={n: Rational(1, 2)}),
    "a real is given a complex": lambda: identity(Abs(x) ** 2, x**2, at={x: I * y}),
    "a real is given infinity": lambda: at_most(0, exp(-x), at={x: oo}),
    "a float comparison at a bad point": lambda: less(0.5, Abs(p) / p, at={p: -1}),
    "a positive function is given a real": lambda: identity(
        Abs(g := Function("g", positive=True)(x)), g, at={g: x}
    ),
    "a positive variable of integration": lambda: identity(Integral(Abs(p), (p, -1, 1)), 0),
    "an integer variable of integration": lambda: identity(Integral(sin(pi * n) + 1, (n, 0, 1)), 1),
    "a positive index from nought": lambda: identity(Sum(s.sign(m), (m, 0, n)), n + 1),
    "a positive variable tends downward": lambda: identity(Limit(Abs(p) / (p - 1), p, -oo), 1),
    "a positive parameter at a negative atom": lambda: identity(
        PointMasses({-1: 1}, p).integral(Abs(p)), -1
    ),
    "a namesake is integrated": lambda: identity(Integral(x, (Symbol("x"), 0, 1)), x),
    "a substitution is captured": lambda: identity(
        Integral(x * y, (x, 0, 1)), y / 2 - x / 2 + Rational(1, 3), at={y: x}
    ),
    "a negative function is refuted by a positive one": lambda: fails(
        at_most(exp(Function("g", negative=True)(x)), 1)
    ),
    "an integer function is refuted by a real one": lambda: fails(
        identity(s.floor((g := Function("g", integer=True)(x)) / 2) + s.ceiling(g / 2), g)
    ),
    "a logarithm is refuted where it has no value": lambda: fails(at_most(log(x), x - 1)),
    "two priors are one": lambda: identity(F.integral(mu), G.integral(mu)),
    "a measure is the prior of its name": lambda: identity(
        F.integral(mu), AnyMeasure("F", mu).integral(mu)
    ),
    "a likelihood in another letter": lambda: identity(
        Posterior(normal_density(y, theta), F).variance(theta), 0
    ),
    "a moment in another letter": lambda: identity(NormalMeans(F).posterior(y).variance(theta), 0),
    "an integrand in another letter": lambda: identity(
        F.integral(theta**2), F.integral(theta) ** 2
    ),
    "a negative weight": lambda: negative(coin(-1), at={y: 0}),
    "a weight that is given a bad value": lambda: negative(coin(p), at={p: 2, y: 0}),
    "a weight that is substituted": lambda: negative(coin(p).subs(p, 2), at={y: 0}),
    "a weight that refutes": lambda: fails(nonnegative(coin(p))),
    "a weight that is always negative": lambda: negative(coin(2 + p), at={y: 0}),
    "a weight that is multiplied by nought": lambda: fails(
        at_most(PointMasses({0: 1 - p, 1: p}).integral(mu), 1)
    ),
    "a negative variance": lambda: negative(normal_density(0, 0, -1) ** 2),
}
CALCULUS = {
    "a pole for some ends": lambda: identity(
        Integral((10 - x) ** -2, (x, 0, p)), 1 / (10 - p) - Rational(1, 10)
    ),
    "a pole for some places": lambda: identity(
        Integral((x - p - 50) ** -2, (x, 0, 100)), 1 / (p - 50) - 1 / (p + 50)
    ),
    "a principal value": lambda: identity(Integral(1 / x, (x, -1, 1)), 0),
    "a Cauchy mean": lambda: identity(Integral(x / (1 + x**2), (x, -oo, oo)), 0),
    "a power for some exponents": lambda: identity(Integral(x ** (9 - p), (x, 0, 1)), 1 / (10 - p)),
    "a tail for some rates": lambda: identity(
        Integral(exp((p - 20) * x), (x, 0, oo)), 1 / (20 - p)
    ),
    "a tail for a rate of nought": lambda: identity(u * Integral(exp(-u * x), (x, 0, oo)), 1),
    "a moment for some orders": lambda: positive(Integral(x**n / (1 + x) ** 20, (x, 0, oo))),
    "a tangent beyond its pole": lambda: identity(
        Integral(cos(x / 20) ** -2, (x, 0, p)), 20 * s.tan(p / 20)
    ),
    "an antiderivative beyond its period": lambda: identity(
        Integral(1 / (2 + cos(x / 9)), (x, 0, p)), 6 * sqrt(3) * s.atan(s.tan(p / 18) / sqrt(3))
    ),
    "a divergent integral is itself": lambda: identity(
        Integral(2 / x, (x, 1, oo)), Integral(2 / x, (x, 1, oo))
    ),
    "a divergent integral cancels": lambda: less(
        Integral(1 / x, (x, 0, 1)), Integral(1 / x, (x, 0, 1)) + 1
    ),
    "an oscillation averages out": lambda: identity(Integral(sin(x), (x, 0, oo)), 1),
    "a slow divergence": lambda: less(Integral(1 / (x * log(x)), (x, 2, oo)), 100),
    "a far peak": lambda: less(
        Integral(exp(-((x - 5000) ** 4)) / (2 + sin(x)), (x, -oo, oo)), Rational(1, 10)
    ),
    "a late growth": lambda: less(Integral(exp(x**4 / 10**40 - x**2), (x, 0, oo)), 2),
    "the order of integration": lambda: identity(
        Integral(h := (x**2 - y**2) / (x**2 + y**2) ** 2, (x, 0, 1), (y, 0, 1)),
        Integral(h, (y, 0, 1), (x, 0, 1)),
    ),
    "any function can be integrated": lambda: identity(
        Integral(f(x).diff(x) * normal_density(x), (x, -oo, oo)),
        Integral(x * f(x) * normal_density(x), (x, -oo, oo)) + 1,
    ),
    "a region for a bound variable": lambda: positive(
        Integral(Integral(Abs(x) * exp(-x * y), (y, 0, oo)), (x, -1, 2)), where="x > 0"
    ),
    "a far term": lambda: less(Sum(1 / (1 + (n - 500) ** 8 * sqrt(n)), (n, 1, oo)), 1),
    "a slow series": lambda: less(Sum(1 / ((n + 1) * log(n + 1)), (n, 1, oo)), 100),
    "a slow series is close": lambda: close(HARMONIC - HARMONIC / 2, 0, within=1000),
    "a divergent series cancels": lambda: less(HARMONIC, HARMONIC + 1),
    "Grandi's series": lambda: identity(Sum((-1) ** k, (k, 0, oo)), Rational(1, 2)),
    "a geometric series for any ratio": lambda: identity(
        Sum((p / 50) ** k, (k, 0, oo)), 1 / (1 - p / 50)
    ),
    "a zeta series for any power": lambda: identity(Sum(n ** (p - 20), (n, 1, oo)), s.zeta(20 - p)),
    "a term with no value": lambda: identity(
        Sum(1 / ((k - 60) * (k - 59)), (k, 1, n)), Rational(-1, 59) - 1 / (n - 59)
    ),
    "a sum with its ends reversed": lambda: identity(Sum(k, (k, 1, j)), j * (j + 1) / 2),
    "a sum up to a real": lambda: identity(Sum(k, (k, 1, p)), p * (p + 1) / 2),
    "an infinite product": lambda: less(s.Product(1 + 1 / n, (n, 1, oo)), 1000),
    "a limit for most parameters": lambda: identity(
        Limit(1 / (1 + n * (x * y - 77) ** 2), n, oo), 0
    ),
    "a limit for small parameters": lambda: identity(Limit((p / 10**6) ** n, n, oo), 0),
    "a limit at an exceptional parameter": lambda: identity(
        Limit((cos(x / 7) ** 2) ** n * x, n, oo), 0
    ),
    "a root of nought": lambda: identity(Limit(Abs(x - 77) ** (1 / n), n, oo), 1),
    "a limit that oscillates": lambda: at_most(Limit(sin(x), x, oo), 1),
    "a limit from both sides": lambda: identity(Limit(Abs(x) / x, x, 0, "+-"), 1),
    "a false bound on growth": lambda: less(
        normal_expectation(exp(x**2 / 2), x, growth=(1, 2)), 1000
    ),
    "a false bound that hides a far mass": lambda: less(
        normal_expectation(exp(40 * x - 800), x, growth=(1, 0)), Rational(1, 2)
    ),
    "an expectation over a positive variable": lambda: close(
        normal_expectation(Abs(p), p, growth=(1, 1)), 0, within=1e-9
    ),
    "an expectation's imaginary part": lambda: close(
        normal_expectation(1 + I * x**2, x, growth=(1, 2)), 1, within=1e-9
    ),
}
ESTIMATES = {
    "noise shows closeness": lambda: close(Estimate(0.2, 0.3), 1),
    "noise shows closeness to a tolerance": lambda: close(Estimate(0.9, 0.3), 1, within=0.2),
    "a rare event never happens": lambda: less(Estimate.mean(np.zeros(100)), 1e-9),
    "two samples give a standard error": lambda: positive(Estimate.mean([1.0, 1.1])),
    "p-values are hits": lambda: less(0.9, Estimate.proportion(np.linspace(0.1, 1, 200))),
    "a negative standard error": lambda: close(Estimate(5, -2), 1, within=0.1),
}
MISTAKES = KINDS | ASSUMPTIONS | CALCULUS | ESTIMATES


@pytest.mark.parametrize("mistake", MISTAKES)
def test_it_is_not_shown_true(mistake):
    step = None
    with suppress(TypeError, ValueError):  # some are refused as a misuse
        step = MISTAKES[mistake]()
    assert step is None or not step.shown


@pytest.mark.parametrize(
    ("mistake", "reason"),
    [
        ("operators commute", "C does not commute"),
        ("matrices of any size commute", "symbolic size"),
        ("a positive symbol is given a real", "p is declared positive"),
        ("a principal value", "diverges: its integrand has a pole at x = 0"),
        ("a tail for some rates", "not shown to converge at x = ∞ for every p"),
        ("any function can be integrated", "f(x) is not shown to be bounded"),
        ("two priors are one", "F′ = equal atoms"),
        ("noise shows closeness", "give within="),
    ],
)
def test_the_reason_helps(mistake, reason):
    assert reason in MISTAKES[mistake]().found

import pytest
import sympy as s
from sympy import (
    Abs,
    Integral,
    Limit,
    Rational,
    Sum,
    cos,
    exp,
    factorial,
    gamma,
    log,
    oo,
    pi,
    sin,
    sqrt,
)

from verify import identity, normal_density

x, y, mu = s.symbols("x y mu", real=True)
p, q = s.symbols("p q", positive=True)
k, n = s.Symbol("k", integer=True), s.Symbol("n", integer=True, positive=True)
a, f = s.IndexedBase("a"), s.Function("f")
A, B = s.MatrixSymbol("A", 2, 2), s.MatrixSymbol("B", 2, 2)
LINE = (x, -oo, oo)

TRUTHS = [
    (Integral(x**2 * normal_density(x, mu, p), LINE), mu**2 + p),
    (Integral(exp(y * x) * normal_density(x), LINE), exp(y**2 / 2)),
    (Integral(cos(y * x) * normal_density(x), LINE), exp(-(y**2) / 2)),
    (Integral(p / (p**2 + x**2), LINE), pi),
    (Integral(exp(-Abs(x)), LINE), 2),
    (Integral(exp(x) / (1 + exp(x)) ** 2, LINE), 1),
    (Integral(exp(-x - exp(-x)), LINE), 1),
    (Integral(x**n * exp(-p * x), (x, 0, oo)), factorial(n) / p ** (n + 1)),
    (Integral(x**p, (x, 0, 1)), 1 / (p + 1)),
    (Integral(x ** (-2 - p), (x, 1, oo)), 1 / (p + 1)),
    (Integral(log(x), (x, 0, 1)), -1),
    (Integral(1 / sqrt(1 - x**2), (x, -1, 1)), pi),
    (Integral(1 / x, (x, 1, p)), log(p)),
    (Integral(1 / (1 + x**2), (x, 0, y)), s.atan(y)),
    (Integral(sin(x), (x, 0, y)), 1 - cos(y)),
    (Integral(x * y, (x, 0, y), (y, 0, 1)), Rational(1, 8)),
    (Sum(1 / n**2, (n, 1, oo)), pi**2 / 6),
    (Sum((-1) ** n / n, (n, 1, oo)), -log(2)),
    (Sum(x**k / factorial(k), (k, 0, oo)), exp(x)),
    (Sum(k * p**k * exp(-p) / factorial(k), (k, 0, oo)), p),
    (Sum(Rational(1, 2) ** k, (k, 0, oo)), 2),
    (Sum(s.binomial(n, k), (k, 0, n)), 2**n),
    (Sum(1 / (k * (k + 1)), (k, 1, n)), n / (n + 1)),
    (s.Product(k, (k, 1, n)), gamma(n + 1)),
    (Sum(a[k] + 1, (k, 1, 2)), a[1] + a[2] + 2),
    (Limit((1 + x / n) ** n, n, oo), exp(x)),
    (Limit(sin(y * x) / x, x, 0), y),
    (Limit((p**x - 1) / x, x, 0, "+-"), log(p)),
    (Limit(x**n * exp(-p * x), x, oo), 0),
    (Limit(s.erf(x), x, oo), 1),
    (Limit(Integral(exp(-x), (x, 0, p)), p, oo), 1),
    (s.Trace(A * B), s.Trace(B * A)),
]


@pytest.mark.parametrize(("left", "right"), TRUTHS, ids=str)
def test_what_exists_is_shown_to(left, right):
    step = identity(left, right)
    assert step.shown, step.found

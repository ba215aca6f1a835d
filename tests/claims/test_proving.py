import pytest
import sympy as s
from sympy import Abs, Function, Integral, Rational, Sum, Symbol, erfc, exp, log, oo, pi, sqrt

from verify import (
    AnyPrior,
    BadInput,
    PointMasses,
    at_most,
    fails,
    identity,
    less,
    negative,
    nonnegative,
    normal_expectation,
    positive,
    prove,
    recheck,
    run,
    select,
)
from verify.claims import Level, Outcome

x, y, mu, sigma = s.symbols("x y mu sigma", real=True)
p, z, rate = Symbol("p", positive=True), Symbol("z", complex=True), Symbol("lambda", real=True)
k, n = Symbol("k", integer=True), Symbol("n", integer=True, positive=True)
f, g, F = Function("f", real=True)(x), Function("g", negative=True)(x), AnyPrior()
COIN = PointMasses({0: 1 - y, 1: y})

TRUE = {
    "touching": lambda: at_most(1 + x, exp(x)),
    "an assumption": lambda: at_most(log(p), p - 1),
    "a region as text": lambda: at_most(log(x), x - 1, where="x > 0"),
    "a region from sympy": lambda: less(x**2, x, where=(x > 0) & (x < 1)),
    "a list of conditions": lambda: at_most(sqrt(x * y), (x + y) / 2, where=[x >= 0, "y >= 0"]),
    "Greek letters": lambda: positive(sigma * rate, where="σ > 0 and lambda > 0"),
    "a symbol that the region makes real": lambda: negative(z - z**2, where="z > 1"),
    "Mills": lambda: less(erfc(p / sqrt(2)) / 2, exp(-(p**2) / 2) / sqrt(2 * pi) / p),
    "positive integers": lambda: at_most(n, n**2),
    "a signed function": lambda: less(exp(g), 1),
    "a real function": lambda: at_most(1 + f, exp(f)),
    "a derivative": lambda: at_most(2 * f * f.diff(x), f**2 + f.diff(x) ** 2),
    "an integrand's sign": lambda: nonnegative(F.integral(exp(mu) - 1 - mu)),
    "a modulus": lambda: at_most(2 * Abs(z), 1 + Abs(z) ** 2),
    "weights": lambda: nonnegative(COIN.integral(mu**2) - COIN.integral(mu) ** 2),
    "a quartic": lambda: positive(x**4 - x + 1),
    "equal sides": lambda: at_most((x + 1) ** 2, x**2 + 2 * x + 1),
    "an identity in a region": lambda: identity(sqrt(x**2), x, where="x > 0"),
    "an identity in a moved region": lambda: identity(Abs(x - 1), x - 1, where="x > 2"),
    "an integral": lambda: identity(Integral(exp(-y * x), (x, 0, oo)), 1 / y, where="y > 0"),
    "short of a pole": lambda: identity(
        Integral((10 - x) ** -2, (x, 0, p)), 1 / (10 - p) - Rational(1, 10), where="p < 10"
    ),
    "a geometric series": lambda: identity(Sum(x**k, (k, 0, oo)), 1 / (1 - x), where="|x| < 1"),
    "a point that is in order": lambda: identity(Abs(p), p, at={p: exp(x) - x}),
    "a sympy relation": lambda: prove(p - 1 >= log(p)),
}
FALSE = {
    "far away": lambda: less(log(log(x)), 5, where="x > 2"),
    "a narrow dip": lambda: positive((x - Rational(22, 7)) ** 2 - Rational(1, 10**20)),
    "at a large integer": lambda: less(n**2, 10**12 * n + Rational(1, 3)),
    "an identity off its region": lambda: identity(Abs(x - 1), x - 1, where="x > 0"),
    "a sympy relation": lambda: prove(exp(x) > 1 + x),
}
NEITHER = {
    "false only between the integers": lambda: at_most(k, k**2),
    "no integer in the region": lambda: less(k, 0, where="0 < k < 1"),
    "an empty region": lambda: less(x, x, where="x > 1 and x < 0"),
    "an identity on an empty region": lambda: identity(sqrt(x**2), x, where="x > 0 and x < -1"),
    "no value at a point": lambda: less(1 / x, 1 / x + 1),
    "a point outside the region": lambda: at_most(x, x**2, at={x: -1}, where="x > 1"),
    "false only if two integrals are unrelated": lambda: at_most(
        F.integral(mu) ** 2, F.integral(mu**2)
    ),
}


@pytest.mark.parametrize("name", TRUE)
def test_it_is_proved_in_general_and_its_mutants_are_caught(name):
    step = TRUE[name]()
    assert (step.outcome, step.level, step.instance) == (Outcome.TRUE, Level.SYMBOLIC, False)
    assert {mutant.shown for _, mutant in step.mutants()} == {False}


@pytest.mark.parametrize("name", FALSE)
def test_it_is_refuted(name):
    assert FALSE[name]().outcome is Outcome.FALSE


@pytest.mark.parametrize("name", NEITHER)
def test_it_is_neither(name):
    assert NEITHER[name]().outcome is Outcome.NOT_SHOWN


def test_prove_serves_outside_a_claim():
    true, false = prove("log(x) <= x - 1", where="x > 0"), prove("1 + x < exp(x)")
    assert (true.verdict, true.counterexample) == ("true", None)
    assert recheck(true.certificate).verdict == "true"
    assert "x > 0" in true.checked
    assert (false.verdict, false.counterexample) == ("false", {"x": "0"})
    assert fails(false).shown
    with pytest.raises(BadInput):
        prove("log(x) <= x - 1")
    with pytest.raises(TypeError, match="as text"):
        prove(x**2 >= 0)  # sympy has made this True


def test_a_claim_is_its_own_check(claims_file):
    file = claims_file("""
        @claim("a.log")
        def logarithm():
            "The logarithm lies below its tangent."
            return prove("log(x) <= x - 1", where="x > 0")

        @claim("a.square")
        def square():
            "A square is a product."
            return prove("(x + 1)^2 == x^2 + 2x + 1")
    """)
    outcome = run(*select([file]), mutants=True)
    assert outcome.passed
    assert {(r.evidence, r.scope) for r in outcome.results.values()} == {("symbolic", "general")}


def test_the_region_is_part_of_what_was_checked():
    step = at_most(x / n, p * x, where="x > 0 and p > 1")
    assert step.checked == "x/n ≤ p x, for integer n > 0; p > 0; real x, where p > 1 and x > 0"


def test_a_bound_on_growth_is_used_once_it_is_proved():
    formula = 1 / (2 + s.sin(x))
    assert 0.5 < normal_expectation(formula, x, growth=(1, 0), bits=30) < 0.6
    with pytest.raises(ValueError, match="not shown to be at most"):
        normal_expectation(formula, x, growth=(Rational(9, 10), 0))

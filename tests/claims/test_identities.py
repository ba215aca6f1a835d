import pytest
from sympy import (
    Abs,
    Function,
    Integral,
    Limit,
    Matrix,
    MatrixSymbol,
    Max,
    Piecewise,
    Rational,
    Sum,
    Symbol,
    atan,
    besselj,
    cos,
    exp,
    gamma,
    log,
    oo,
    pi,
    sin,
    sqrt,
    symbols,
    tan,
)

from verify import AnyPrior, NormalMeans, fails, identity, normal_density
from verify.claims import Level, Outcome

x, y = symbols("x y", real=True)
p = Symbol("p", positive=True)
n, k = symbols("n k", integer=True, positive=True)
MU, A = Symbol("mu", real=True), MatrixSymbol("A", 2, 2)
f = Function("f")
MODEL = NormalMeans(AnyPrior())


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (sin(x) ** 2 + cos(x) ** 2, 1),
        ((x + y) ** 2, x**2 + 2 * x * y + y**2),
        (sqrt(p**2), p),
        (Limit(p / (p + 1 / n), n, oo), 1),
        (normal_density(1, 0, 3), exp(-Rational(1, 6)) / sqrt(6 * pi)),
        (AnyPrior().integral(x), x),
        (Integral(x ** (p - 1) * exp(-x), (x, 0, oo)), gamma(p)),
        ((A + A.T) * A, A * A + A.T * A),
        (0.1 * x, x / 10),
        ((f(x) ** 2).diff(x), 2 * f(x) * f(x).diff(x)),
        (Sum(k, (k, 1, n)), n * (n + 1) / 2),
        (Integral(normal_density(x, 60), (x, -oo, oo)), 1),
        (Matrix([x + x, y]), Matrix([2 * x, y])),
        (MODEL.posterior_mean(y), MODEL.c(y).diff(y)),
    ],
)
def test_a_true_identity_is_symbolic_and_its_mutants_are_caught(left, right):
    step = identity(left, right)
    assert (step.outcome, step.level, step.instance) == (Outcome.TRUE, Level.SYMBOLIC, False)
    mutants = [mutant for _, mutant in step.mutants()]
    assert mutants
    assert all(mutant.outcome is Outcome.FALSE for mutant in mutants)


@pytest.mark.parametrize(
    ("left", "right", "place"),
    [
        ((x + y) ** 2, x**2 + y**2, "x = "),
        (sqrt(x**2), x, "x = -1"),
        (Abs(x), x, "x = -1"),
        (Max(x, -50), x, "x = -101"),
        (Piecewise((1, x < 10), (2, True)), 1, "x = 12"),
        (exp(x), exp(x) + Rational(1, 10**300), "differ by -1e-300"),
        (Limit(p / (p + n * x**2), n, oo), 0, "x = 0"),
        (Limit(1 / (1 + n * (x - 7) ** 2), n, oo), 0, "x = 7"),
        (atan(x) + atan(1 / x), pi / 2, "x = -1"),
        (besselj(0, x), cos(x), "x = 1"),
        (f(x + y), f(x) + f(y), "f(x) = "),
        (MODEL.posterior_mean(y), y - log(MODEL.marginal(y)).diff(y), "F = equal atoms at"),
        (MODEL.posterior_variance(y), 1, "F = equal atoms at"),
    ],
)
def test_a_false_identity_gets_a_concrete_counterexample(left, right, place):
    step = identity(left, right)
    assert step.outcome is Outcome.FALSE
    assert place in step.found


def test_a_wrong_integral_from_sympy_is_not_believed():
    b = Symbol("b", negative=True)
    integral = Integral(exp(b * (x**2 + 4 * x)), (x, -oo, oo))
    right = sqrt(-pi / b) * exp(-4 * b)
    assert identity(integral, right).outcome is not Outcome.FALSE
    assert identity(integral, 2 * right).outcome is Outcome.FALSE
    closed = integral.doit()
    if abs(complex((closed - right).subs(b, Rational(-1, 2)))) > 1e-6:
        assert not identity(integral, closed).shown


def test_what_numbers_cannot_tell_apart_is_not_shown():
    step = identity(Piecewise((1, x < 10**6), (2, True)), 1)
    assert step.outcome is Outcome.NOT_SHOWN
    assert fails(step).outcome is Outcome.NOT_SHOWN


def test_an_undefined_side_proves_nothing():
    assert identity(1 / x, 1 / x, at={x: 0}).outcome is Outcome.NOT_SHOWN


def test_text_is_never_run(tmp_path):
    trace = tmp_path / "trace"
    with pytest.raises(TypeError, match="sympy expression"):
        identity(f"open({str(trace)!r}, 'w')", 1)
    assert not trace.exists()


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (Integral(x**-2, (x, -p, p)), -2 / p),
        (Integral(1 / cos(x) ** 2, (x, 0, p / 2)), tan(p / 2)),
        (AnyPrior().integral(Piecewise((1, y > MU), (0, True))).diff(y), 0),
    ],
)
def test_what_sympy_gets_wrong_is_never_shown_true(left, right):
    assert not identity(left, right).shown


@pytest.mark.parametrize(("left", "right"), [(x / 3, 1 / 3 * x), (0.1 * x + 0.2 * x, 0.3 * x)])
def test_rounding_is_no_counterexample(left, right):
    assert identity(left, right).outcome is Outcome.NOT_SHOWN


def test_floats_and_single_points_are_instances():
    assert identity(0.0, 0).level is Level.NUMERICAL
    assert identity(x**2, x, at={x: 1}).instance
    assert not identity(Abs(x), x, at={x: p}).instance


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (lambda: identity(x == y, True), "scalar expression"),
        (lambda: identity(x, x, {x: 1}), "by name"),
        (lambda: identity(x, 1, at={Symbol("x"): 1}), "two different symbols are called x"),
        (lambda: identity(x, Symbol("x")), "two different symbols"),
        (lambda: AnyPrior().integral(Symbol("mu")), "real=True"),
        (lambda: MODEL.marginal(MU), "cannot be observed"),
        (lambda: MODEL.marginal(y).subs(y, MU), "variable of integration"),
        (lambda: identity(Matrix([x]), 0), "matrices"),
    ],
)
def test_a_misuse_is_named(step, message):
    with pytest.raises((TypeError, ValueError), match=message):
        step()


def test_evidence_is_no_boolean():
    with pytest.raises(TypeError, match="three outcomes"):
        bool(identity(x, x))


def test_a_boundary_condition_is_shown_as_it_was_written():
    assert identity(exp(x), 1, at={x: 0}).checked == "exp(x) = 1, at x = 0"

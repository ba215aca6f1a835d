from sympy import exp, latex, log, symbols

from verify import AnyPrior, NormalMeans, at_most, identity, less, named, positive
from verify.formula.wording import as_paper

x, y, mu = symbols("x y mu", real=True)
model = NormalMeans(AnyPrior())
m = named("m", model.marginal(y), y)
mean = named("E(#1 | #2)", model.posterior_mean(y), mu, y)


def test_a_step_is_shown_in_its_names():
    step = identity(mean, y + log(m).diff(y))
    assert step.shown and step.found == "E(μ | y) = y + m′(y)/m(y)"
    assert as_paper(step.found) == r"$E(\mu \mid y) = y + \frac{m'(y)}{m(y)}$"
    assert positive(m).found == "0 < m(y)"


def test_a_step_is_judged_by_their_meanings():
    assert "counterexample" in identity(mean, y - log(m).diff(y)).found
    assert not identity(named("f", x, x), named("f", x + 1, x)).shown
    assert not at_most(named("f", x + 1, x), named("f", x, x)).shown


def test_mutants_change_the_meaning():
    mutants = list(identity(mean, y + log(m).diff(y)).mutants())
    assert mutants and not any(step.shown for _, step in mutants)


def test_a_point_is_put_into_the_names():
    step = less(named("f", exp(x), x), 3, at={x: 1})
    assert step.shown and step.found.startswith("f(1) < 3")


def test_derivatives_keep_a_name_only_where_it_is_right():
    u = named("u", x**2 * y, x, y)
    assert latex(u.diff(x).diff(y)) == "u_{xy}(x, y)"
    assert identity(u.diff(x).diff(y), 2 * x).shown
    assert named("f", (2 * x) ** 2, 2 * x).diff(x) == 8 * x
    assert named("f", x * y, x).diff(y) == x

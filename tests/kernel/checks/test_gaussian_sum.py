from fractions import Fraction

from flint import arb
from hypothesis import given
from hypothesis import strategies as st

from verify.formula.grammar import parse
from verify.kernel.balls import ball, precision
from verify.kernel.checks.gaussian_sum import GaussianSum
from verify.kernel.expr.calculus import taylor

TERMS = st.tuples(st.integers(-40, 40), st.integers(-3000, 3000))


@given(st.lists(TERMS, min_size=2, max_size=8), st.integers(-400, 400), st.integers(-8, 8))
def test_a_mixture_holds_its_exact_series(terms, centre, offset):
    text = " + ".join(f"1e{power}*exp(-(y - ({mean}/100))^2/0.3)" for power, mean in terms)
    y = Fraction(centre, 10)
    with precision(256, 10):
        mixture = GaussianSum.of_density(parse(text), [Fraction(-40), Fraction(40)])
        for radius in Fraction(0), Fraction(1, 10**5):
            series = mixture.log_series(ball(y) + arb(0, 1) * ball(radius), 8)
            exact = taylor(parse(f"log({text})"), y + radius * offset / 8, 8, 1024)
            assert all(map(arb.contains, series, exact))
            assert radius or series[1].rad() < 1e-9


def test_only_gaussians_of_one_width_and_sign_are_a_mixture():
    for text in "exp(-y^2) + exp(-y^2/2)", "exp(-y^2) - exp(-(y-1)^2)/9", "exp(-y^2) + y":
        assert GaussianSum.of_density(parse(text), [Fraction(0)]) is None


def test_a_thousand_terms_hold_their_exact_series():
    text = " + ".join(f"{1 + k % 7}*exp(-8*(y - {k}/100)^2)" for k in range(1000))
    with precision(256):
        mixture = GaussianSum.of_density(parse(text), [Fraction(-2), Fraction(12)])
        for y in Fraction(-2), Fraction(37, 11), Fraction(12):
            series = mixture.log_series(ball(y), 4)
            assert all(map(arb.contains, series, taylor(parse(f"log({text})"), y, 4, 512)))
            assert series[1].rad() < 1e-9

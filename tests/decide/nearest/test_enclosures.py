from fractions import Fraction

import pytest
from flint import arb
from hypothesis import given
from hypothesis import strategies as st

from verify.decide.deadline import Deadline
from verify.decide.nearest.mixture import recognise
from verify.decide.nearest.outline import outline
from verify.decide.nearest.rule import Rule
from verify.formula.grammar import parse
from verify.formula.reading import read_subject
from verify.kernel.balls import ball, precision
from verify.kernel.expr.analytic import taylor
from verify.kernel.expr.real import enclose

TERMS = st.tuples(st.integers(-40, 40), st.integers(-3000, 3000))


@given(st.lists(TERMS, min_size=2, max_size=8), st.integers(-400, 400), st.integers(-8, 8))
def test_a_mixture_in_doubles_holds_its_exact_series(terms, centre, offset):
    text = " + ".join(f"1e{power}*exp(-(y - ({mean}/100))^2/0.3)" for power, mean in terms)
    y = Fraction(centre, 10)
    with precision(256, 10):
        mixture = recognise(parse(text), Fraction(1), 256)
        for radius in Fraction(0), Fraction(1, 1000):
            series = mixture.log_series(ball(y) + arb(0, 1) * ball(radius), 8)
            exact = taylor(parse(f"log({text})"), y + radius * offset / 8, 8, 1024)
            assert all(map(arb.contains, series, exact))


def test_only_gaussians_of_one_width_and_sign_are_a_mixture():
    for text in "exp(-y^2) + exp(-y^2/2)", "exp(-y^2) - exp(-(y-1)^2)/9", "exp(-y^2) + y":
        assert recognise(parse(text), Fraction(0), 128) is None


@pytest.mark.parametrize(
    ("kind", "formula", "rule"),
    [
        ("rule", "scad(y, 0.7)", "scad(y, 0.7)"),
        ("rule", "abs(tanh(y - 1/3))", "abs(tanh(y - 1/3))"),
        ("rule", "sin(3y - 1)/(3y - 1)", "sin(3y - 1)/(3y - 1)"),
        ("density", "1/(1 + y^2)", "y - 2y/(1 + y^2)"),
        ("log-density", "-abs(y)^1.5", "y - 1.5 sign(y) sqrt(abs(y))"),
    ],
)
def test_an_outline_covers_its_interval_and_holds_the_rule(kind, formula, rule):
    start, end, tree = Fraction(-3), Fraction(2), parse(rule)
    with precision(256, 32):
        cells = outline(
            Rule.of(read_subject(kind, formula), start), start, end, 1, Deadline.after(300)
        )
        assert [start, *(cell.high for cell in cells)] == [*(cell.low for cell in cells), end]
        for cell in cells:
            for along in Fraction(1, 1000), Fraction(2, 7), Fraction(999, 1000):
                y = cell.low + along * (cell.high - cell.low)
                error = enclose(tree, y, 256) - cell.polynomial(ball(y - cell.middle))
                assert error.abs_lower() <= cell.error < 1e-3

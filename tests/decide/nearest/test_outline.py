from fractions import Fraction

import pytest

from verify.decide.deadline import Deadline
from verify.decide.nearest.outline import outline, split_at_knots
from verify.formula.grammar import parse
from verify.formula.reading import read_subject
from verify.kernel.balls import ball, precision
from verify.kernel.checks.rule import Rule
from verify.kernel.expr.real import enclose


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
    with precision(256):
        plenty = Deadline.after(300)
        parts = split_at_knots(Rule.of(read_subject(kind, formula), start, end), plenty)
        cells = outline(parts, 1, plenty)
        assert [start, *(cell.high for cell in cells)] == [*(cell.low for cell in cells), end]
        for cell in cells:
            for along in Fraction(1, 1000), Fraction(2, 7), Fraction(999, 1000):
                y = cell.low + along * (cell.high - cell.low)
                error = enclose(tree, y, 256) - cell.polynomial(
                    ball(y - (cell.low + cell.high) / 2)
                )
                assert error.contains(0) and cell.error < 1e-3

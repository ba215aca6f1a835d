from fractions import Fraction

import pytest
from flint import arb

from verify.errors import NotShown
from verify.formula.grammar import parse
from verify.kernel.expr.analytic import taylor
from verify.kernel.expr.between import settle
from verify.kernel.expr.evaluate import is_switch
from verify.kernel.expr.real import enclose
from verify.kernel.expr.removable import taylor_through
from verify.kernel.expr.tree import nodes


@pytest.mark.parametrize(
    ("formula", "low", "high", "value_at_seven"),
    [
        ("hard(y, 0.1)", "0.1", "5", 7),
        ("hard(y, 0.1)", "0.1", "0.1", 0),
        ("hard(y, 0.1)", "-0.1", "0", 0),
        ("max(y, 1/3, -y)", "1/3", "1", 7),
        ("james_stein_plus(y)", "0", "0.1", 0),
        ("piecewise(y > 0 and y < 1/3, y^2, 1)", "0", "1/3", 49),
    ],
)
def test_switches_are_settled_up_to_their_knots(formula, low, high, value_at_seven):
    piece, _ = settle(parse(formula), Fraction(low), Fraction(high), 128)
    assert not any(map(is_switch, nodes(piece)))
    assert enclose(piece, 7, 128) == value_at_seven


def test_a_switch_that_changes_stays_and_shows_where():
    piece, doubts = settle(parse("abs(3y - 1)"), Fraction(0), Fraction(1), 128)
    assert is_switch(piece) and str(doubts[0].roots()[0][0]) == "1/3"


def test_a_series_through_zero_over_zero_holds_those_beside_it():
    tree = parse("(1 - exp(-(y - 0.1)^2/2))/(y - 0.1)^2")
    through = taylor_through(tree, Fraction(1, 10), arb(0.2), 4, 128)
    assert through[0].contains(0.5) and through[0].rad() < 0.05
    assert all(map(arb.contains, through, taylor(tree, Fraction(3, 20), 4, 128)))


def test_a_pole_is_not_removed():
    with pytest.raises(NotShown):
        taylor_through(parse("sin(y)/y^2"), Fraction(0), arb(0), 2, 128)

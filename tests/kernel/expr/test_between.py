from fractions import Fraction

import pytest
from flint import arb

from verify.errors import NotShown
from verify.formula.grammar import parse
from verify.kernel.expr.between import Between, settle
from verify.kernel.expr.calculus import taylor
from verify.kernel.expr.evaluate import evaluate
from verify.kernel.expr.pieces import has_switch
from verify.kernel.expr.real import enclose
from verify.kernel.expr.removable import taylor_through


@pytest.mark.parametrize(
    ("formula", "low", "high", "value_at_seven"),
    [
        ("hard(y, 0.1)", "0.1", "5", 7),
        ("hard(y, 0.1)", "0.1", "0.1", 0),
        ("hard(y, 0.1)", "-0.1", "0", 0),
        ("max(y, 1/3, -y)", "1/3", "1", 7),
        ("james_stein_plus(y)", "0", "0.1", 0),
        ("piecewise(y > 0 and y < 1/3, y^2, 1)", "0", "1/3", 49),
        ("sign(y - pi)", "3", "pi", -1),
        ("sign(y^2 - 2)", "sqrt(2)", "2", 1),
        ("sign(1 - cos(y))", "-1/2", "0", 1),
        ("sign(sin(y) - y)", "-1/2", "0", 1),
        ("piecewise(cos(y) == y, 5, y)", "0", "1", 7),
    ],
)
def test_switches_are_settled_up_to_their_knots(formula, low, high, value_at_seven):
    low, high = parse(low), parse(high)
    piece, _ = settle(parse(formula), low, high, enclose(low).union(enclose(high)))
    assert not has_switch(piece)
    assert enclose(piece, 7, 128) == value_at_seven


def test_a_switch_that_changes_stays_and_shows_where():
    domain = Between(arb(0.5, 0.5), parse("0"), parse("1"))
    assert has_switch(evaluate(parse("abs(3y - 1)"), domain)[0])
    assert domain.doubts == [parse("3y - 1")]


@pytest.mark.parametrize("formula", ["sign(y - pi - 1e-90)", "sign((y - pi)^2 - 1e-200)"])
def test_a_change_just_inside_a_knot_is_not_missed(formula):
    assert has_switch(settle(parse(formula), parse("pi"), parse("4"), arb(3.5, 0.5))[0])


def test_a_series_through_zero_over_zero_holds_those_beside_it():
    tree = parse("(1 - exp(-(y - 0.1)^2/2))/(y - 0.1)^2")
    through = taylor_through(tree, Fraction(1, 10), arb(0.2), 4)
    assert through[0].contains(0.5) and through[0].rad() < 0.05
    assert all(map(arb.contains, through, taylor(tree, Fraction(3, 20), 4, 128)))


def test_a_pole_is_not_removed():
    with pytest.raises(NotShown):
        taylor_through(parse("sin(y)/y^2"), Fraction(0), arb(0), 2)

import pytest

from verify.decide.prior.integration import factors_of, marginal_of
from verify.errors import NotShown
from verify.kernel.expr.exact.comparison import is_zero
from verify.kernel.expr.exact.germ import germ, tweedie_gap
from verify.kernel.expr.exact.ring import ONE
from verify.kernel.expr.strict import read


def form(text):
    return germ(read(text, "y"))


@pytest.mark.parametrize(
    ("rule", "marginal"),
    [
        ("tanh(y)", "cosh(y)*exp(-y^2/2)"),
        ("tan(1)*tanh(y*tan(1) - cos(2))", "cosh(y*tan(1) - cos(2))*exp(-y^2/2)"),
        ("y*sin(1)^2 + cos(2)", "exp(-y^2*cos(1)^2/2 + y*cos(2))"),
        ("y/2 + 2*y/(y^2 + tan(1)^2)", "(y^2 + tan(1)^2)*exp(-y^2/4)"),
        ("y/2 + 2*y*cos(1)^2/(y^2 - y^2*sin(1)^2 + 3)", "(y^2*cos(1)^2 + 3)*exp(-y^2/4)"),
        ("y/2 - tan(1)*sin(y)/(5 + tan(1)*cos(y))", "(5 + tan(1)*cos(y))*exp(-y^2/4)"),
        ("y/2 - sin(y - 1)/(5 + cos(y)*cos(1) + sin(y)*sin(1))", "(5 + cos(y - 1))*exp(-y^2/4)"),
        ("y/2 + cos(y + pi/5)/(4 + sin(y + pi/5))", "(4 + sin(y + pi/5))*exp(-y^2/4)"),
        ("y/2 - sin(2*y + pi/4)/(4 + cos(y + pi/8)^2)", "(4 + cos(y + pi/8)^2)*exp(-y^2/4)"),
        ("sin(2)*sinh(y*sin(2))/cosh(2*y*sin(1)*cos(1))", "cosh(y*sin(2))*exp(-y^2/2)"),
        ("sinh(y/(1 + pi))/cosh(y - pi*y/(1 + pi))/(1 + pi)", "cosh(y/(1 + pi))*exp(-y^2/2)"),
        ("2*sinh(y)/(cosh(y) + cos(1))", "(cosh(y) + cos(1))^2*exp(-y^2/2)"),
        (
            "(tanh(y)*(cosh(y) + tan(1)) + sinh(y))/(cosh(y) + tan(1))",
            "cosh(y)*(cosh(y) + tan(1))*exp(-y^2/2)",
        ),
        (
            "y/2 - (2*sin(y)*(3 + cos(y)) + sin(y)*(9 + cos(y)))/(27 + 12*cos(y) + cos(y)^2)",
            "(9 + cos(y))^2*(3 + cos(y))*exp(-y^2/4)",
        ),
    ],
)
def test_a_rule_gives_back_a_multiple_of_its_marginal(rule, marginal):
    assert is_zero(tweedie_gap(form(rule), form(marginal), ONE))
    found = marginal_of(factors_of(form(rule), ONE))
    assert found.terms
    assert is_zero(tweedie_gap(form(rule), found, ONE))


@pytest.mark.parametrize("rule", ["tanh(y)/2", "tan(1)*tanh(y)", "y^3", "1/(1 + y^2)"])
def test_other_rules_have_no_such_marginal(rule):
    with pytest.raises(NotShown):
        factors_of(form(rule), ONE)


def test_a_long_product_is_found_as_factors_and_is_not_multiplied_out():
    factors = factors_of(form(" + ".join(f"tanh(y - sqrt({k}))" for k in range(30))), ONE)
    assert [n for _, n in factors] == [1] * 31
    with pytest.raises(NotShown, match="too long"):
        marginal_of(factors)


def test_one_long_factor_is_no_obstacle():
    atoms = form(" + ".join(f"exp({k}*y)" for k in range(900)))
    assert marginal_of([(form("exp(-y^2/2)"), 1), (atoms, 1)]) == atoms * form("exp(-y^2/2)")

import pytest
import sympy

from tests.decide.known.cases import case
from verify.decide import is_bayes
from verify.errors import BadInput

UNIFORM = "Phi(y + 1) - Phi(y - 1)"
TRIANGLE = "(y+1)*Phi(y+1) + phi(y+1) - 2*(y*Phi(y) + phi(y)) + (y-1)*Phi(y-1) + phi(y-1)"


@pytest.mark.parametrize(
    ("question", "prior", "verdict"),
    [
        ({"density": UNIFORM}, "(abs(mu) < 1)", "bayes"),
        ({"density": UNIFORM}, "piecewise(-1 <= mu <= 1, 1/2)", "bayes"),
        ({"density": UNIFORM}, "sign(1 - mu^2) + 1", "bayes"),
        ({"log_density": f"log({TRIANGLE})"}, "max(0, 1 - abs(mu))", "bayes"),
        ({"density": "exp(-y)*Phi(y/2 - 2)", "sigma": 2}, "exp(-mu)*(mu > 0)", "bayes"),
        ({"density": "exp(-y)*Phi(y - 1) + exp(y)*Phi(-y - 1)"}, "laplace(mu)", "bayes"),
        ({"rule": "y/2 + phi(y/sqrt(2))/Phi(y/sqrt(2))/sqrt(2)"}, "phi(mu)*(mu > 0)", "bayes"),
        ({"rule": "y/2 + 2*y/(y^2 + 2)"}, "mu^2*exp(-mu^2/2)", "bayes"),
        ({"rule": "coth(y) - 1/y"}, "exp(mu^2/2)*(abs(mu) < 1)", "bayes"),
        ({"density": "y*Phi(y) + phi(y)"}, "max(mu, 0)", "generalized-bayes"),
        ({"density": "Phi(y)"}, "(mu tan(1)^2 > 0)", "generalized-bayes"),
        ({"rule": "tanh(y)"}, "0.5 atom(mu + 1) + 0.5 atom(mu - 1)", "bayes"),
        ({"rule": "tanh(y)"}, "(atom(1 + mu) + 2 atom(2 - 2mu))/pi", "bayes"),
        ({"density": f"phi(y) + {UNIFORM}"}, "3 (atom(mu) + (|mu| < 1))", "bayes"),
        ({"rule": "y/2"}, "phi(mu) + atom(mu - sin(1)^2) - atom(mu - 1 + cos(1)^2)", "bayes"),
        ({"rule": "y"}, "7", "generalized-bayes"),
    ],
)
def test_a_true_prior_is_confirmed(question, prior, verdict):
    answer = is_bayes(**question, prior=prior)
    assert (answer.verdict, answer.proposal) == (verdict, "confirmed")


@pytest.mark.parametrize(
    ("question", "prior", "verdict", "cause"),
    [
        ({"density": UNIFORM}, "(abs(mu) < 1 + 1e-30)", "bayes", "another marginal"),
        ({"rule": "y/2", "sigma": 2}, "phi(mu)", "bayes", "another rule"),
        ({"rule": "y/2"}, "1/(1 + mu^2)", "bayes", "it is another"),
        ({"rule": "y/2"}, "exp(-mu^2/2 - 1e-30*mu^4)", "bayes", "it is another"),
        ({"rule": "y/2"}, "-phi(mu)", "bayes", "negative"),
        ({"density": "Phi(y)"}, "(mu tan(1)^2 < 0)", "generalized-bayes", "another marginal"),
        ({"rule": "tanh(y)"}, "atom(mu + 1) + 2 atom(mu - 1)", "bayes", "another rule"),
        ({"rule": "coth(y)"}, "atom(mu - 1) - atom(mu + 1)", "not-bayes", "negative"),
        ({"rule": "y/2"}, "0", "bayes", "zero everywhere"),
        ({"density": "(y^2 + 1.5)*exp(-y^2/4)"}, "(mu^2 - 1/8)*phi(mu)", "not-bayes", "negative"),
        ({"density": "-exp(-y^2/4)"}, "phi(mu)", "not-bayes", "the formula is not"),
        ({"rule": "min(y/2, 9)"}, "phi(mu)", "not-bayes", "no prior does"),
    ],
)
def test_a_wrong_prior_is_reported_and_the_verdict_stands(question, prior, verdict, cause):
    answer = is_bayes(**question, prior=prior)
    assert (answer.verdict, answer.proposal) == (verdict, "mismatch")
    assert answer.reason.startswith("The proposed prior does not match")
    assert cause in answer.reason


@pytest.mark.parametrize(
    "prior", ["exp(atom(mu))", "mu atom(mu - 1)", "atom(mu)^2", "atom(mu) atom(mu)"]
)
def test_an_atom_is_only_added_and_weighted(prior):
    with pytest.raises(BadInput, match=r"in the prior: .*atom"):
        is_bayes(rule="0", prior=prior)


def test_a_long_rules_printed_prior_is_confirmed():
    question = case(250).arguments
    assert is_bayes(**question, prior=is_bayes(**question).prior.formula).proposal == "confirmed"


def test_agreement_in_numbers_alone_confirms_nothing():
    one = "1 + atan(2 mu) - atan(mu) - atan(mu/(1 + 2 mu^2))"
    answer = is_bayes(rule="y/2", prior=f"phi(mu)*({one})")
    assert (answer.verdict, answer.proposal) == ("bayes", "unconfirmed")


def test_one_branch_of_a_proposal_does_not_confirm_it():
    prior = "piecewise(cos(mu) < 0, 7, 1) * sign(piecewise(cos(mu) < 0, 1, mu))^2"
    assert is_bayes(rule="y", prior=prior).proposal == "mismatch"


def test_a_negative_atom_that_another_may_cancel_is_no_mismatch():
    prior = "phi(mu) + atom(mu - pi) - atom(mu - 4 atan(1/2) - 4 atan(1/3))"
    assert is_bayes(rule="y/2", prior=prior).proposal == "unconfirmed"


@pytest.mark.parametrize(("factor", "outcome"), [(1, "unconfirmed"), (1.000001, "mismatch")])
def test_no_mismatch_rests_on_the_rounding_of_a_float(factor, outcome):
    y, mu, v = *sympy.symbols("y mu"), 0.5344466453885230
    prior = sympy.exp(-(mu**2) / (2 * v * factor))
    assert is_bayes(rule=y * (v / (1 + v)), prior=prior).proposal == outcome
    assert is_bayes(density=sympy.exp(-(y**2) / (2 + 2 * v)), prior=prior).proposal == outcome


def test_only_a_prior_that_can_be_read_is_offered_for_pasting():
    assert "--prior" in str(is_bayes(rule="tanh(y - 1000)"))
    assert "--prior" not in str(is_bayes(rule="tanh(y - 1e9)"))


def test_typeset_answers_say_when_the_prior_is_rounded():
    rounded, exact = is_bayes(rule="tanh(y - 1)"), is_bayes(rule="tanh(y)")
    assert "rounded" in rounded.latex() and "rounded" in rounded._repr_markdown_()
    assert "rounded" not in exact.latex()

import csv
import json
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
import sympy

from verify.decide import is_bayes
from verify.errors import BadInput
from verify.kernel.recheck import recheck


def ask(kind, formula, sigma="1", **options):
    answer = is_bayes(**{kind.replace("-", "_"): formula}, sigma=sigma, **options)
    assert (answer.certificate is None) == (answer.verdict == "undecided")
    assert (answer.prior is not None) == (answer.verdict in ("bayes", "generalized-bayes"))
    assert answer.certificate is None or recheck(answer.certificate).verdict == answer.verdict
    return answer


def test_every_reference_formula_comes_out_as_listed(shared):
    with (shared / "cases" / "formulas.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert len(rows) >= 50
    for row in rows:
        allowed = row["verdict"].split(" or ")
        budget = 2 if "undecided" in allowed else 60
        assert ask(row["kind"], row["formula"], row["sigma"], budget=budget).verdict in allowed, row


# In z = (y − shift)/σ, each is Bayes for EPS ≤ 0 and not for EPS > 0.
BOUNDARIES = {
    "atoms": "exp(-z^2/2) * (cosh(z)^2 - 1/2 - EPS)",
    "mixture": "exp(-z^2/8) + exp(-z^2/(2 - EPS))",
    "quadratic": "(z^2 + 2 - EPS) * exp(-z^2/4)",
    "quartic": "(z^4 + 4*z^2 + 12 - EPS) * exp(-z^2/4)",
    "lopsided quartic": "(z^4 - 4*z^3 + 20*z^2 - 40*z + 44 - EPS) * exp(-z^2/4)",
    "difference": "2*phi(z, 0, sqrt(5)) - (1 + EPS) * phi(z, 0, sqrt(2))",
    "difference, two centres": "2*phi(z, 0, sqrt(5)) - (exp(-1/6) + EPS) * phi(z, 1, sqrt(2))",
    "wave": "exp(-z^2/4) * (1 + (exp(-1) + EPS) * sin(z - 1))",
    "sine and cosine": "exp(-z^2/4) * (5*e - EPS + 3*cos(z) + 4*sin(z))",
    "wave, variance pi": "exp(-z^2/(2*pi)) * (exp(pi/(2*pi - 2)) - EPS + cos(z))",
    "double zeros at irrational points": (
        "(z^6 + 26*z^4 + 136*z^2 + 80 + pi*(z^4 + 8*z^2 + 8) - EPS) * exp(-z^2/4)"
    ),
    "an atom and a density": "phi(z - 1) + (z^2 + 2 - EPS) * exp(-z^2/4)",
}


@pytest.mark.parametrize(
    ("kind", "shift", "sigma"),
    [
        ("log-density", "0", "1"),
        ("density", "1000", "0.3"),
        ("density", "pi", "sqrt(2)"),
        ("density", "1", "(1 + pi)"),
        ("density", "0", "(1 + sqrt(2))"),
    ],
)
@pytest.mark.parametrize("family", BOUNDARIES)
def test_a_boundary_is_decided_exactly_and_on_both_sides(family, shift, sigma, kind):
    for eps, verdict in (("0", "bayes"), ("-1e-30", "bayes"), ("1e-30", "not-bayes")):
        text = (
            BOUNDARIES[family].replace("EPS", f"({eps})").replace("z", f"((y - {shift})/{sigma})")
        )
        formula = text if kind == "density" else f"log({text})"
        assert ask(kind, formula, sigma).verdict == verdict, eps


@pytest.mark.parametrize(
    "rule",
    [
        "y/2 + 2*y/(y^2 + 2 - EPS)",
        "y/2 - sin(y)/(e - EPS + cos(y))",
        "2*sinh(2*y)/(cosh(2*y) - EPS)",
        "y/2 + (4*y^3 + 8*y)/(y^4 + 4*y^2 + 12 - EPS)",
        "-EPS*y + 3",
    ],
)
def test_a_rule_is_decided_at_its_boundary(rule):
    verdicts = [ask("rule", rule.replace("EPS", e)).verdict for e in ("0", "(-1e-30)", "(1e-30)")]
    assert verdicts == ["bayes", "bayes", "not-bayes"]


SYMMETRIC = "atoms at -1 and 1, with weights 0.5 and 0.5"
UNEQUAL = "atoms at 0 and 1, with weights 0.75 and 0.25"
LAPLACE = "exp(-y)*Phi(y - 1) + exp(y)*Phi(-y - 1)"


@pytest.mark.parametrize(
    ("kind", "formula", "sigma", "prior"),
    [
        ("log-density", "-(y - 2)^2/18", "2", "N(2, 5)"),
        ("log-density", "-y^2/pi", "1", "N(0, pi/2 - 1)"),
        ("log-density", "(1 - y^4)/(4*y^2 + 4)", "1", "N(0, 1)"),
        ("log-density", "log(y^2) - 2*log(abs(y)) - y^2/4", "1", "N(0, 1)"),
        ("log-density", "-y^2/2 + abs(y) + log(1 + exp(-2*abs(y)))", "1", SYMMETRIC),
        ("log-density", "log(1 + cosh(2*y))/2 - y^2/2", "1", SYMMETRIC),
        ("log-density", "log(Phi((y - 100)/2) - Phi((y - 102)/2))", "2", "uniform on [100, 102]"),
        ("log-density", f"log({LAPLACE})", "1", "Laplace with centre 0 and scale 1"),
        ("density", "exp(-y^2/2) * sinh(2*y)/sinh(y)", "1", SYMMETRIC),
        ("density", "exp(-y^2/4) * (y^2 - 2)/(y - sqrt(2))/(y + sqrt(2))", "1", "N(0, 1)"),
        ("density", "exp(-y^2/4) * (abs(sin(y))^2 + cos(y)^2)", "1", "N(0, 1)"),
        ("density", "exp(-y^2/2) * (1 + (2*cos(pi/3) - 1)*exp(y))", "1", "a point mass at 0"),
        ("density", "sqrt(exp(-y^2/2)) * gamma(1/3) * exp(-800)", "1", "N(0, 1)"),
        ("density", "erfc((y - 5)/sqrt(18)) - erfc((y + 1)/sqrt(18))", "3", "uniform on [-1, 5]"),
        (
            "density",
            "exp((5 - y)/3)*Phi((y - 5)/2 - 2/3) + exp((y - 5)/3)*Phi((5 - y)/2 - 2/3)",
            "2",
            "Laplace with centre 5 and scale 3",
        ),
        (
            "density",
            "0.9*phi(y) + (Phi(y + 2) - Phi(y - 2))/40",
            "1",
            "a point mass at 0 with weight 0.9; uniform on [-2, 2] with weight 0.1",
        ),
        (
            "density",
            "((y - 7)^2 + 2)*exp(-(y - 7)^2/4)",
            "1",
            "the density (mu - 7)^2*exp(-(mu - 7)^2/2)/sqrt(2*pi)",
        ),
        ("density", "phi(y, 0, 1 + pi) + phi(y, 1, 1 + pi)/3", "1 + pi", UNEQUAL),
        ("density", "exp(-y^2/2)", "sqrt(3 + 2*sqrt(2)) - sqrt(2)", "a point mass at 0"),
        ("log-density", "log(10)*log10(cosh(y)) - y^2/2", "1", SYMMETRIC),
        ("density", "Phi(y/(1 + pi)) - Phi((y - 1)/(1 + pi))", "1 + pi", "uniform on [0, 1]"),
        ("rule", "pi", "3", "a point mass at pi"),
        ("rule", "y/4 + 3", "3", "N(4, 3)"),
        ("rule", "3*tanh(y/3)", "3", "atoms at -3 and 3, with weights 0.5 and 0.5"),
        ("rule", "3/(1 + 9*exp(4.5 - 3*y))", "1", "atoms at 0 and 3, with weights 0.9 and 0.1"),
        ("rule", "tanh(y + atanh(1/2))", "1", "atoms at -1 and 1, with weights 0.25 and 0.75"),
        ("rule", "2*coth(2*y) - coth(y)", "1", SYMMETRIC),
        ("rule", "sign(y)*sqrt(1 - sech(y)^2)", "1", SYMMETRIC),
        ("rule", "piecewise(y < 2, tanh(y), (exp(2*y) - 1)/(exp(2*y) + 1))", "1", SYMMETRIC),
        ("rule", "max(y, 1)/2 + min(y, 1)/2", "1", "N(1, 1)"),
        ("rule", "y/2 + tanh(y/2)/2", "1", "N(-1, 1) with weight 0.5; N(1, 1) with weight 0.5"),
        (
            "rule",
            "0.8*y/(1 + 9*sqrt(5)*exp(-0.4*y^2))",
            "1",
            "a point mass at 0 with weight 0.9; N(0, 4) with weight 0.1",
        ),
        ("rule", "y + (phi(y+1) - phi(y-1))/(Phi(y+1) - Phi(y-1))", "1", "uniform on [-1, 1]"),
    ],
)
def test_the_prior_is_found_and_named(kind, formula, sigma, prior):
    answer = ask(kind, formula, sigma)
    assert (answer.verdict, str(answer.prior)) == ("bayes", prior)


@pytest.mark.parametrize(
    ("rule", "atoms"),
    [
        ("3 + 2*tanh(2*(y - 1e6))", 2),
        ("1e-30*tanh(1e-30*y)", 2),
        ("7*tanh(y)", 8),
        ("tanh(y) + 2*tanh(2*y) + sqrt(3)*tanh(sqrt(3)*y - 1)", 8),
        ("(3*sinh(y)*cosh(1.2345*y) + 1.2345*cosh(y)*sinh(1.2345*y))/(cosh(y)*cosh(1.2345*y))", 8),
        ("(2*sinh(3*y))/(cosh(3*y)/2 + cosh(y)/2)", 5),
        (" + ".join(f"sigmoid(y - {k})" for k in range(10)), 11),
    ],
)
def test_sums_of_rules_have_the_convolution_of_their_priors(rule, atoms):
    prior = ask("rule", rule).prior
    assert (len(prior.atoms), sum(prior.weights)) == (atoms, pytest.approx(1))


@pytest.mark.parametrize(
    ("kind", "formula", "proper"),
    [
        ("rule", "(1 - 1e-30)*y", True),
        ("rule", "y", False),
        ("rule", "y + 1e-30", False),
        ("rule", "y + tanh(y)", False),
        ("rule", "y + phi(y)/Phi(y)", False),
        ("density", "phi(y) + 1e-30", False),
        ("density", "1 + exp(-1/2)*cos(y)", False),
        ("density", "exp(-1e-30*y)*Phi(y)", True),
        ("density", "exp(1e-30*y)*Phi(y)", False),
        ("density", "erf((y + 1)/2) - erf((y - 1)/2)", True),
        ("density", "erf((y + 1)/2) - erf((y - 1)/2) + 1e-30*erfc(y/2)", False),
    ],
)
def test_proper_and_improper_priors_are_told_apart(kind, formula, proper):
    assert ask(kind, formula).verdict == ("bayes" if proper else "generalized-bayes")


@pytest.mark.parametrize(
    ("kind", "formula"),
    [
        ("density", "-exp(-y^2/4)"),
        ("density", "sqrt(y^2)/y * exp(-y^2/4)"),
        ("density", "exp(-y^2/2) * (1 + 1e-30*cos(y))"),
        ("density", "exp(-y^2/2) * (y^2 + 1e30)"),
        ("density", "phi(y, 0, 2) - phi(y, 1e-30, 2)/2"),
        ("density", "Phi(y + 2) - Phi(y - 2) - 1.1*(Phi(y + 0.1) - Phi(y - 0.1))"),
        ("rule", "(1 + 1e-30)*tanh(y)"),
        ("rule", "min(y/2, 1e30)"),
    ],
)
def test_near_misses_are_convicted(kind, formula):
    assert ask(kind, formula).verdict == "not-bayes"


@pytest.mark.parametrize(
    ("kind", "formula"),
    [
        ("density", "exp(log(y))/y * exp(-y^2/4)"),
        ("log-density", "log(-exp(-y^2/4))"),
        ("log-density", "log(y) - log(y) - y^2/4"),
        ("density", "cosh(y)^2 - sinh(y)^2 - 1"),
    ],
)
def test_a_domain_is_not_simplified_away(kind, formula):
    with pytest.raises(BadInput, match=r"undefined|zero"):
        ask(kind, formula)


@pytest.mark.parametrize(
    ("kind", "formula"),
    [
        ("rule", "y/2 + (y == 40)"),
        ("rule", "piecewise(y < 0, y/2, y > 0, y/2, 5)"),
        ("rule", "y/2 + (cos(y) >= 1)"),
        ("density", "sign(y)^2 * exp(-y^2/4)"),
    ],
)
def test_values_at_isolated_points_do_not_count_and_the_answer_says_so(kind, formula):
    answer = ask(kind, formula)
    assert (answer.verdict, str(answer.prior)) == ("bayes", "N(0, 1)")
    assert "isolated points" in answer.reason


@pytest.mark.parametrize(
    ("formula", "prior"),
    [
        ("log(phi(y, -3/4, sqrt(6 + cos(3))))", "N(-0.75, cos(3) + 5)"),
        ("log(exp(-y^2/4)) (sin(3)^2 + cos(3)^2)", "N(0, 1)"),
        ("-y^2/4 + (y/(cos(2) - pi) > 0) - (y < 0)", "N(0, 1)"),
        ("-y^2/4 + (y/(exp(1/3) - exp(1/2) - 1e-99 pi^99) > 0) - (y < 0)", "N(0, 1)"),
    ],
)
def test_trigonometric_and_negative_constants_are_seen_through(formula, prior):
    assert str(ask("log-density", formula).prior) == prior


def test_a_long_sum_of_shifted_rules_is_not_multiplied_out():
    shifts = np.round(np.sqrt(np.arange(30)), 5)
    prior = ask("rule", " + ".join(f"tanh(y - {shift})" for shift in shifts)).prior
    atoms = np.array(prior.atoms)
    posterior = prior.weights * np.exp(-((2 - atoms) ** 2) / 2)
    assert len(atoms) == 31
    assert atoms @ posterior / posterior.sum() == pytest.approx(np.tanh(2 - shifts).sum())


def test_a_long_mixture_is_decided_either_way():
    terms = [f"{k + 1}*exp(-(y - {k}/37)^2/V)" for k in range(400)]
    wide, narrow = (" + ".join(terms).replace("V", v) for v in ("2.7", "1.9"))
    assert "400 normal components" in str(ask("density", wide, budget=120).prior)
    assert ask("density", narrow, budget=120).verdict == "not-bayes"


def test_an_exhausted_budget_is_undecided_and_says_so():
    answer = ask("rule", "5000*tanh(y)", budget=0.2)
    assert answer.verdict == "undecided"
    assert "budget of 0.2 s" in answer.reason
    assert "ridge" in answer.reason


def test_sympy_expressions_and_numbers_are_taken():
    y, mu = sympy.symbols("y mu")
    answer = is_bayes(rule=0.1 * y, sigma=sympy.Integer(3), prior=sympy.exp(-(mu**2) / 2))
    assert (str(answer.prior), answer.proposal) == ("N(0, 1)", "confirmed")
    assert str(is_bayes(rule=3, sigma=Fraction(1, 3)).prior) == "a point mass at 3"
    assert str(is_bayes(log_density=-(y**2) / 2, sigma=0.1).prior) == "N(0, 0.99)"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "exactly one"),
        ({"rule": "y", "density": "1"}, "exactly one"),
        ({"rule": "y", "sigma": 0}, "sigma"),
        ({"rule": "y", "sigma": float("nan")}, "sigma"),
        ({"rule": "y", "budget": 0}, "budget"),
        ({"rule": "y", "budget": float("inf")}, "budget"),
        ({"rule": "y", "prior": "exp(-y^2)"}, "in the prior"),
        ({"rule": [1]}, "a formula is text"),
        ({"rule": abs}, "give interval="),
        ({"rule": sympy.Symbol("x")}, "in y alone"),
    ],
)
def test_bad_arguments_name_their_cause(arguments, cause):
    with pytest.raises(BadInput, match=cause):
        is_bayes(**arguments)


def test_a_verdict_on_text_loads_no_slow_library():
    script = (
        "import sys, json; from verify.decide import is_bayes;"
        "[is_bayes(rule=r).latex() for r in ('tanh(y)', 'y + y^3', 'y/2 + 2*y/(y^2 + 1)')];"
        "print(json.dumps(list(sys.modules)))"
    )
    loaded = json.loads(subprocess.check_output([sys.executable, "-c", script]))
    assert not {"sympy", "scipy", "matplotlib"} & set(loaded)

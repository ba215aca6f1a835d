import random
from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from verify.decide import moments
from verify.decide.bayes import first_accepted
from verify.decide.deadline import Deadline
from verify.decide.domain import check_domain
from verify.decide.polynomial_ridge import ridge_witness
from verify.decide.refute import refutations
from verify.errors import BadInput
from verify.formula.reading import read_subject
from verify.kernel.recheck import recheck


def convict(*question):
    subject = read_subject(*question)
    answer = first_accepted(subject, refutations(subject, Deadline.after(300), deep=True))
    return answer and answer.certificate


CONVICTED = {
    "ridge": [
        ("log-density", "-y^2/4 + 1e-300 y^3"),
        ("log-density", "-y^2/2 - log(2pi)/2 - 1e-30 pi y^4"),
        ("log-density", "-y^2/4 + 1e-9 cos(y)"),
        ("density", "phi(y/2) exp(-1e-300 y^7)"),
        ("rule", "(y + 1)^200 - y^200 - 200y^199", "1/3"),
        ("rule", "(y^5 + y^3)/(y^2 + 1)", "pi"),
        ("rule", "max(y^3, y^3)"),
        ("rule", "y/2 + 1e-30 sin(y)"),
    ],
    "pieces": [
        ("rule", "soft(y, 1)"),
        ("rule", "hard(y, 2)", "3"),
        ("rule", "scad(y, 1)"),
        ("rule", "james_stein_plus(y, 3)"),
        ("rule", "y/2 + 1e-300 abs(y - 1e30)"),
        ("rule", "y/2 + exp(-y^2) max(y - 1000, 0)"),
        ("rule", "y/2 + (1000 < y < 1000.000001)"),
        ("rule", "y/2 + max(0, exp(y) - 1e100)"),
        ("rule", "piecewise(y < 1, y/2, y/2 + 1e-30 (y - 1)^7)"),
        ("rule", "min(tanh(y), 1 - 1e-100)"),
        ("rule", "y/2 + (pi < y < pi + 1e-40)"),
        ("rule", "y/2 + max(0, exp(-y^2 + 666y - 110889) - 0.5)"),
        ("rule", "y + atan(1/y)"),
        ("rule", "y + asin(sin(y))/2"),
        ("log-density", "-max(y^2, 2)/4"),
        ("log-density", "-sqrt(y^2)"),
        ("log-density", "-abs(y)^1.5"),
        ("density", "laplace(y, 5)"),
        ("density", "piecewise(y > 0, exp(-log(y)^2)/y, 0)"),
    ],
    "zero": [
        ("density", "(y^2 - 2)^2 exp(-y^2/4)"),
        ("density", "(y^4 - 4y^2 + 4) exp(-y^2/4)"),
        ("density", "(exp(y) - 1e9)^2 exp(-y^2/4)"),
        ("density", "(1e6 - y) exp(-y^2/4)"),
        ("density", "-exp(-y^2/4)"),
    ],
    "order": [
        ("density", "exp(-y^2/4)/(1e6 + y^2)"),
        ("density", "exp(-y^2/4)/(1e6 + y^2)^100"),
        ("density", "exp(-y^2/4)/(y^4 + 2e60 y^2 + 1e120)"),
        ("density", "exp(-y^2/4)/(1 + 1/(1e60 + y^2))"),
        ("density", "exp(-y^2/4)/(y - 1000)^2"),
        ("density", "exp(-y^2/4)/(1e30 + cosh(y))"),
        ("density", "exp(-y^2/4)/(1e6 pi + (y - 500)^2)"),
        ("density", "exp(-y^2/4) + 1e-300/(1 + y^2)", "1e-6"),
        ("density", "exp(-y^2/4) + 1/(1e4 + y^2) + 1/(2e4 + 2y^2)"),
        ("density", "0.5 phi(y, 0, 2) + 0.5 cauchy(y, 100)"),
        ("density", "exp(-y^2/4e-12)/(1e-6 + y^2)", "1e-6"),
        ("density", "logistic(y, 10)", "0.1"),
        ("density", "student_t(y, 4)"),
        ("density", "student_t(y, 5, 1e100)"),
        ("log-density", "log(student_t(y, 1001, 3))"),
        ("log-density", "-2.5 log(1 + y^2/500)"),
        ("log-density", "-1e6 log(1 + y^2/1e7) + 1e6 log(2)"),
        ("log-density", "-y^2/4 + 1e-30/(1 + y^2)"),
        ("rule", "james_stein(y)"),
        ("rule", "y/2 + 1e-30/(y - 1000)"),
        ("rule", "y/2 + 1/(1e6 + y^2)^30"),
        ("rule", "tanh(y)", "2"),
        ("density", "exp(-y^2/4) + 1/(2 + tanh(y/1000))"),
        ("rule", "y/2 + 2y/(y^2 + 2) + (y^2 - 2)/(y^2 + 2)^2/1000"),
    ],
    "pole": [
        ("density", "1/(1 + cosh(y/5))"),
        ("density", "2^(16/y^2)"),
        ("density", "sqrt(1e4 + y^2)/(100 + y^2)"),
        ("rule", "sinh(y/2)/(1 + cosh(y))"),
    ],
    "branch": [
        ("density", "student_t(y, pi)"),
        ("log-density", "-sqrt(1e6 + y^2)"),
        ("rule", "atan(y)"),
        ("rule", "y/2 + 1e-100 sqrt(1 + y^2)"),
    ],
    "moments": [
        ("log-density", "-(0.5 + 1e-300) y^2"),
        ("log-density", "-y^2/4", "2"),
        ("log-density", "log(y^2) - y^2/4"),
        ("density", "(1 + cos(y)) exp(-y^2/400)"),
        ("density", "exp(-y^2/4) + 1e-30 exp(-y^4)"),
        ("rule", "-1e-300 y"),
        ("rule", "y + 2/(y - 1000)"),
        ("rule", "tanh(y) - 1e-30 y"),
        ("rule", "erf(y)"),
    ],
}


@pytest.mark.parametrize(
    ("test", "subject"),
    [(test, subject) for test, subjects in CONVICTED.items() for subject in subjects],
    ids=str,
)
def test_each_kind_of_fault_is_convicted_by_its_own_test(test, subject):
    certificate = convict(*subject)
    assert certificate.test == test
    assert recheck(certificate).valid


@pytest.mark.parametrize(
    "subject",
    [
        ("log-density", "-y^2/2"),
        ("log-density", "-y^2/4", "sqrt(2)"),
        ("log-density", "pi y^3 - y^2/4 - y^3 pi"),
        ("log-density", "log((y^2 + 2)^2)/2 - y^2/4"),
        ("density", "(1 - exp(-y^2/2))/y^2"),
        ("density", "exp(-abs(y)^2/4) (1 + y^2)/(1 + y^2)"),
        ("rule", "piecewise(y == 0, 5, y/2)"),
        ("rule", "piecewise(y < 1, tanh(y), 1 - 2/(1 + exp(2y)))"),
        ("rule", "coth(y) - 1/y"),
        ("rule", "tan(atan(y))"),
    ],
    ids=str,
)
def test_a_bayes_formula_in_disguise_is_not_convicted(subject):
    check_domain(read_subject(*subject))
    assert convict(*subject) is None


@pytest.mark.parametrize("leading", ["1e-300", "-1e-300"])
def test_every_degree_has_a_witness(leading):
    for degree in range(3, 201):
        witness = ridge_witness([0, 1, Fraction(1, 4), *[0] * (degree - 3), Fraction(leading)])
        assert witness.excess > 0, degree


@given(st.lists(st.fractions(max_denominator=10**6), max_size=9))
def test_the_polynomial_witness_is_exact_and_exists_when_it_should(coefficients):
    y = sympy.Symbol("y")
    c = sympy.Poly(coefficients[::-1] or [0], y, domain="QQ")
    witness = ridge_witness(coefficients)
    assert (witness is None) == (c.degree() < 2 or (c.degree() == 2 and c.LC() > 0))
    if witness:
        x, t, f = sympy.Rational(witness.x), sympy.Rational(witness.t), c.as_expr()
        assert sympy.re(f.subs(y, x + sympy.I * t).expand()) - f.subs(y, x) == witness.excess > 0


@pytest.mark.parametrize("kind", ["log-density", "rule"])
def test_a_polynomial_of_degree_200_in_horners_form_is_convicted(kind):
    draw, text = random.Random(0), "-1e-300"
    for _ in range(200):
        text = f"({text})y + {draw.randrange(10**300)}/7"
    assert convict(kind, text).test == "ridge"


def test_a_residue_that_is_nearly_whole_is_shown_not_to_be():
    assert "residue 1 + 1e-100." in recheck(convict("rule", "(1 + 1e-100) tanh(y)")).statement


def test_one_piece_that_differs_is_found_among_hundreds():
    pieces = (f"y < {k / 100}, (y + {k})/2 - {k + (k == 131)}/2" for k in range(-300, 300))
    certificate = convict("rule", f"piecewise({', '.join(pieces)}, y/2)")
    assert all(1.29 < float(certificate.witness[end]) < 1.32 for end in ("from", "to"))


def test_a_step_rule_and_a_narrow_kernel_estimate_are_convicted():
    steps = ", ".join(f"y < {k / 100}, {k / 7}" for k in range(-200, 200))
    assert convict("rule", f"piecewise({steps}, 99)").test == "pieces"
    bumps = " + ".join(f"exp(-(y - {k / 37})^2/1.9)" for k in range(-100, 100))
    assert convict("density", bumps).test == "ridge"


@pytest.mark.parametrize(("epsilon", "order"), [("1e-2", 3), ("1e-3", 8), ("1e-4", 42)])
def test_the_moments_first_fail_at_the_known_order(epsilon, order):
    subject = read_subject("log-density", f"-y^2/4 - {epsilon} y^4")
    answer = first_accepted(subject, moments.proposals_at(subject, Fraction(0), 60, 2048))
    assert len(answer.certificate.witness["vector"]) == order + 1


def test_no_search_starts_after_the_deadline():
    assert not list(refutations(read_subject("rule", "y^3"), Deadline.after(0), deep=True))


@pytest.mark.parametrize(
    "formula",
    [
        "sqrt(y)",
        "0 log(y)",
        "y^(1/3)",
        "y^y",
        "0^y",
        "asin(y)",
        "1/(y - y)",
        "1/max(y, 0)",
        "1/(sin(y)^2 + cos(y)^2 - 1)",
        "y + sqrt(-1)",
        "y + tan(pi/2)",
        "piecewise(y < 0, 1, y > 1, 2)",
        "piecewise(log(y) < 0, 1, 2)",
        "sqrt((y - 1000)^2 - 1e-20)",
        "sqrt(cos(y) + 0.999999)",
        "sqrt(1e100 - exp(y))",
        "sqrt((y - pi)^2 - 1e-100)",
        "log(1 - 2exp(-y^2 + 666y - 110889))",
    ],
)
def test_a_formula_undefined_on_an_interval_is_bad_input(formula):
    with pytest.raises(BadInput, match="undefined on an interval"):
        check_domain(read_subject("rule", formula))


@pytest.mark.parametrize("formula", ["0", "0 exp(y)", "max(0, -y^2)", "sin(y)^2 + cos(y)^2 - 1"])
def test_a_density_that_is_zero_is_bad_input_and_a_rule_is_not(formula):
    check_domain(read_subject("rule", formula))
    with pytest.raises(BadInput, match="identically zero"):
        check_domain(read_subject("density", formula))


@pytest.mark.parametrize(
    "formula",
    [
        "y/y",
        "log(1 + 1/y^2)",
        "sqrt(max(y, 0))",
        "piecewise(y > 0, sqrt(y), 1)",
        "piecewise(y > 0 and log(y) < 1, 1, 2)",
        "piecewise(y < 0, 1, y > 0, 2)",
        "max(0, 1e-9 - (y - 1000)^2)",
        "exp(-cosh(1e6 y))",
        "erf(y - 999) - erf(y - 1001)",
        "log(Phi(y/1e-6 + 1) - Phi(y/1e-6 - 1))",
        "1/erfc(1e30 y^2)",
        "(1 + 1e-300 exp(-y^2/4)) - 1",
    ],
)
def test_isolated_gaps_and_small_values_are_not_bad_input(formula):
    assert check_domain(read_subject("density", formula)) is None


def test_a_threshold_names_its_piece_plainly():
    assert "namely y + 1," in recheck(convict("rule", "soft(y, 1)")).statement

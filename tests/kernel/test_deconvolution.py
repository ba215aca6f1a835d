from pathlib import Path

import pytest

from verify.decide.accept import subject_json
from verify.errors import BadInput
from verify.formula.grammar import parse
from verify.formula.reading import read_subject
from verify.kernel.allowance import Allowance, TooMuchWork
from verify.kernel.certificate import Certificate
from verify.kernel.expr.exact.germ import Near, germ
from verify.kernel.expr.exact.heat import deconvolve
from verify.kernel.expr.exact.ring import ONE
from verify.kernel.recheck import recheck
from verify.kernel.work import metered

FOLDER = Path(__file__).parents[1] / "fixtures" / "certificates"
SAVED = {
    name: Certificate.load(FOLDER / f"deconvolution-{name}.json")
    for name in ("point", "atom", "narrow", "rule")
}

# Each is Bayes. The last few hide a cancellation that the algebra does not see.
TRUE = [
    read_subject("density", "(y^2 + 2)*exp(-y^2/4)"),
    read_subject("density", "(y^2 + 1.5)*exp(-y^2/4)", "0.5"),
    read_subject("density", "exp(-y^2/10) - exp(-y^2/4)/4"),
    read_subject("density", "exp(-y^2/2)*(cosh(y)^2 - 1/2)"),
    read_subject("density", "exp(-y^2/4) + exp(-y^2)*(cosh(y)^2 - sinh(y)^2 - 1)"),
    read_subject("density", "Phi(y + 1) - Phi(y)"),
    read_subject("density", "exp(-y)*Phi(y - 1) + exp(y)*Phi(-y - 1)"),
    read_subject("density", "sqrt(y^2)/abs(y)*exp(-y^2/2)"),
    read_subject("log-density", "-y^2/2"),
    read_subject("rule", "y/2 + 2*y/(y^2 + 2)"),
    read_subject("rule", "tanh(y)"),
    read_subject("density", "exp(-y^2/4)*(5 + tan(1)*cos(y))"),
    read_subject("density", "exp(-y^2/2)*(2*exp(y*sin(2)) - exp(2*y*sin(1)*cos(1)))"),
    read_subject("density", "exp(-y^2/2)*(2*exp(y) - exp(4*atan(1)*y/pi))"),
    read_subject("density", "exp(-y^2/4) + exp(-y^2) - exp(-4*atan(1)*y^2/pi)"),
    read_subject("density", "exp(-y^2/4) + (4*atan(1) - pi)*exp(-y^2)"),
    read_subject("density", "exp(-y^2/2)*(1 + (4*atan(1) - pi)*y)"),
]


def altered(name, subject=(), **fields):
    return Certificate(SAVED[name].subject | dict(subject), SAVED[name].witness | fields)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("point", "negative at μ = 0, where it is -0.707107"),  # 4√2·(μ² − 1/8)·exp(−μ²/2)
        ("atom", "negative weight -1.25331 at μ = 0"),  # −√(2π)/2
        ("narrow", "a variance 0.1 below σ² = 1"),
        ("rule", "negative at μ = 0"),
    ],
)
def test_a_saved_certificate_is_valid_and_states_its_numbers(name, words):
    result = recheck(SAVED[name])
    assert result.valid
    assert words in result.statement


@pytest.mark.parametrize("subject", TRUE, ids=lambda subject: subject.formula)
def test_no_witness_convicts_a_true_marginal(subject):
    marginals = ["(y^2 + 1.5)*exp(-y^2/4)", "-(y^2 + 2)*exp(-y^2/4)", "-cosh(y)*exp(-y^2/2)", "0"]
    for marginal in marginals if subject.kind == "rule" else marginals[:1]:
        for finding, mu in (("atom", "0"), ("narrow", "0"), ("point", "0"), ("point", "-1.5")):
            for near in ("0", "-0.7"):
                fields = {"finding": finding, "mu": mu, "near": near, "marginal": marginal}
                assert not recheck(altered("point", subject_json(subject), **fields)).valid


@pytest.mark.parametrize(
    "certificate",
    [
        altered("point", mu="1"),
        altered("point", finding="atom"),
        altered("point", finding="narrow"),
        altered("point", {"sigma": "0.5"}),
        altered("point", {"kind": "log-density"}),
        altered("atom", finding="narrow"),
        altered("atom", finding="point", mu="0"),
        altered("atom", {"sigma": "0.1"}),
        altered("narrow", finding="atom"),
        altered("narrow", finding="point", mu="0"),
        altered("narrow", {"sigma": "sqrt(0.9)"}),
        altered("rule", marginal="(y^2 + 1.4)*exp(-y^2/4)"),
        altered("rule", marginal="-(y^2 + 1.5)*exp(-y^2/4)", mu="2"),
        altered("rule", {"sigma": "1.1"}),
    ],
)
def test_an_altered_field_proves_nothing(certificate):
    assert not recheck(certificate).valid


@pytest.mark.parametrize("field", ["finding", "near", "mu", "marginal"])
@pytest.mark.parametrize("value", [None, 3, [], "x y (", "1e999999999"])
def test_a_misshapen_field_is_bad_input(field, value):
    with pytest.raises(BadInput):
        recheck(altered("rule", **{field: value}))


@pytest.mark.parametrize(
    "formula",
    [
        "cosh(y)^9999*exp(-y^2/2)",
        "(1 + y)^1000*exp(-y^2/4)",
        " + ".join(f"1/(y + {k})" for k in range(1, 300)),
    ],
    ids=["atoms", "degree", "fractions"],
)
def test_too_much_algebra_is_refused_by_a_count(formula):
    with pytest.raises(TooMuchWork):
        recheck(altered("point", {"formula": formula}))


def test_the_count_does_not_depend_on_what_was_computed_before():
    def count():
        with metered(allowance := Allowance()):
            deconvolve(germ(parse("sqrt(91)*(y^2 + 1.5)*exp(-y^2/5)"), Near()), ONE)
        return Allowance().units - allowance.units

    assert count() == count() > 0


def test_a_polynomial_of_degree_200_is_within_the_limit():
    assert recheck(altered("point", {"formula": "(y^200 - 1e300)*exp(-(y - 1)^2/4)"})).valid

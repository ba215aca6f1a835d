"""The proof of a yes: true certificates are valid, and each thing that one states is checked."""

import random
from copy import deepcopy

import pytest

from verify import BadInput, Certificate, is_bayes, recheck

PLAIN = {"rule": "plain"}
NORMAL = {"family": "normal", "weight": "1", "mean": "0", "variance": "1"}


def atom(at, weight="1"):
    return {"family": "atom", "at": at, "weight": weight}


def density(formula, **ends):
    return {"family": "density", "formula": formula, "proof": PLAIN, **ends}


def checked(kind, formula, prior, verdict="bayes", multiple="1", sigma="1", **hints):
    subject = {"kind": kind, "formula": formula, "sigma": sigma}
    witness = {"test": "prior", "verdict": verdict, "prior": prior, "multiple": multiple, **hints}
    return recheck(Certificate(subject, witness, 2))


@pytest.mark.parametrize(
    ("kind", "formula", "prior", "more"),
    [
        ("rule", "y/2", [NORMAL], {}),
        ("rule", "y/5", [NORMAL], {"sigma": "2"}),
        ("rule", "tanh(y)", [atom("-1"), atom("1")], {"mass": "2"}),
        ("log-density", "-y^2/4", [NORMAL], {"multiple": "2*sqrt(pi)"}),
        ("rule", "y", [density("1")], {"verdict": "generalized-bayes"}),
        ("rule", "max(y, 0)/2 + min(y, 0)/2", [NORMAL], {}),
        ("rule", "y/2 + piecewise(y == 3, 1, 0)", [NORMAL], {}),
        (
            "rule",
            "y/2 + piecewise(y > 1 and y < 0, 1, 0)",
            [NORMAL],
            {"stretches": [{"to": "0"}, {"to": "1"}, {}]},
        ),
    ],
)
def test_a_certificate_written_by_hand_is_valid(kind, formula, prior, more):
    result = checked(kind, formula, prior, **more)
    assert (result.valid, result.verdict) == (True, more.get("verdict", "bayes"))
    assert formula in result.statement


@pytest.mark.parametrize(
    ("kind", "formula", "prior", "more", "cause"),
    [
        ("rule", "y/2 + 1e-300", [NORMAL], {}, "to give"),
        ("rule", "y/2", [NORMAL], {"sigma": "2"}, "to give"),
        ("rule", "y/2", [NORMAL], {"verdict": "generalized-bayes"}, "is finite"),
        ("rule", "y", [density("1")], {}, "is infinite"),
        ("rule", "y/2", [NORMAL], {"mass": "2"}, "one stated"),
        ("rule", "y", [density("1")], {"verdict": "generalized-bayes", "mass": "1"}, "one stated"),
        # These give the subject, but are no priors.
        ("rule", "y/2", [{**NORMAL, "weight": "-1"}], {}, "not positive"),
        ("rule", "-y", [{**NORMAL, "variance": "-1/2"}], {}, "not positive"),
        ("rule", "1/tanh(y)", [atom("1"), atom("-1", "-1")], {}, "not positive"),
        ("density", "-exp(-y^2/4)", [NORMAL], {"multiple": "-2*sqrt(pi)"}, "not positive"),
        ("density", "y", [density("mu")], {"verdict": "generalized-bayes"}, ""),
        ("rule", "y^3", [], {}, "may be 0"),
        ("rule", "y^3", [density("0")], {}, ""),
        ("rule", "y/2", [NORMAL, density("1", **{"from": "1", "to": "0"})], {}, ""),
        # These give one branch.
        ("rule", "min(y/2, 1e30)", [NORMAL], {}, "to give"),
        (
            "rule",
            "y/2 + piecewise(0 < y and y < 1, 1, 0)",
            [NORMAL],
            {"stretches": [{"to": "0"}, {"to": "1"}, {}]},
            "to give",
        ),
        (
            "rule",
            "y/2 + piecewise(0 < y and y < 1, 1, 0)",
            [NORMAL],
            {"stretches": [{"to": "1"}, {"to": "0"}, {}]},
            "out of order",
        ),
        (
            "rule",
            "y/2 + piecewise(y > 0, 1, 0)",
            [NORMAL],
            {"stretches": [{"to": "0"}]},
            "to give",
        ),
        (
            "rule",
            "y/2 + piecewise(y^2 > 4, 1, 0)",
            [NORMAL],
            {"stretches": [{"positive": [{"formula": "4 - y^2", "proof": PLAIN}]}]},
            "",
        ),
        (
            "rule",
            "y/2 + piecewise(tan(1)^2 < y and y < 2*tan(1)^2, 1, 0)",
            [NORMAL],
            {},
            "to give",
        ),
        ("rule", "piecewise(y > -1e6, y/2)", [NORMAL], {}, ""),
        ("rule", "y/2 + 0*log(y)", [NORMAL], {}, ""),
        ("rule", "y*(abs(y) + y)/(abs(y) + y)/2", [NORMAL], {}, ""),
        # The factors must be those of the prior.
        (
            "rule",
            "2*tanh(y)",
            [atom("-1"), atom("1")],
            {
                "factors": [
                    {"formula": "exp(-y^2/2)", "power": 1},
                    {"formula": "cosh(y)", "power": 2},
                ]
            },
            "factors",
        ),
    ],
)
def test_a_false_certificate_is_invalid(kind, formula, prior, more, cause):
    result = checked(kind, formula, prior, **more)
    assert (result.valid, result.verdict) == (False, None)
    assert cause in result.statement


@pytest.mark.parametrize(
    ("rule", "gaussian", "factor", "valid"),
    [
        ("3*tanh(y)", "exp(-y^2/2)", "cosh(y)", True),
        ("y/2 + 3*tanh(y)", "exp(-y^2/4)", "cosh(y)", True),
        ("-y + 3*tanh(y)", "exp(-y^2)", "cosh(y)", False),
        ("y + 3*tanh(y)", "1", "cosh(y)", False),
        ("3/tanh(y)", "exp(-y^2/2)", "sinh(y)", False),
        ("2*tanh(y)", "exp(-y^2/2)", "cosh(y)", False),
    ],
)
def test_a_prior_stated_by_factors_is_checked(rule, gaussian, factor, valid):
    factors = [{"formula": gaussian, "power": 1}, {"formula": factor, "power": 3}]
    witness = {"test": "prior", "verdict": "bayes", "factors": factors}
    subject = {"kind": "rule", "formula": rule, "sigma": "1"}
    assert recheck(Certificate(subject, witness, 2)).valid == valid


NUDGES = {"formula": " + 1e-40*mu^2"}  # a constant might only scale it
QUESTIONS = [
    {"rule": "2 tanh(2y)"},
    {"rule": "coth(y) - 1/y"},
    {"rule": "sign(y) tanh(|y|)"},
    {"rule": "y + phi(y)/Phi(y)"},
    {"density": "(y^2 + 2) exp(-y^2/4)"},
    {"density": "exp(-y^2/4) (5 + tan(1) cos(y))"},
    {"density": "2 phi(y, 0, sqrt(5)) - phi(y, 0, sqrt(2))"},
    {"density": "phi(y) + Phi(y + 1) - Phi(y - 1) + exp(-y) Phi(y - 1) + exp(y) Phi(-y - 1)"},
]


@pytest.fixture(scope="module")
def certificates():
    return [is_bayes(**question).certificate for question in QUESTIONS]


def is_valid(subject, witness):
    try:
        return recheck(Certificate(subject, witness, 2)).valid
    except BadInput:
        return False


def test_a_witness_proves_its_own_subject_and_no_other(certificates):
    for own in certificates:
        for other in certificates:
            assert is_valid(own.subject, other.witness) == (own is other)
        for change in {"sigma": "1.000001"}, {"formula": f"{own.subject['formula']} + 1e-40"}:
            assert not is_valid({**own.subject, **change}, own.witness)


def test_no_number_in_a_prior_can_be_changed(certificates):
    for certificate in certificates:
        parts = certificate.witness["prior"]
        for index, part in enumerate(parts):
            for name in part.keys() - {"family", "proof"}:
                changed = [
                    *parts[:index],
                    {**part, name: part[name] + NUDGES.get(name, " + 1e-40")},
                    *parts[index + 1 :],
                ]
                assert not is_valid(certificate.subject, {**certificate.witness, "prior": changed})


def test_a_damaged_witness_never_crashes_and_never_proves_a_false_subject(certificates):
    draw, junk = (
        random.Random(0),
        [None, True, -1, 1.5, "", "mu", "y", "0", "1/0", [], [{}], {}, "log(-1)"],
    )

    def places(item):
        for key in item if isinstance(item, dict) else range(len(item)):
            yield item, key
            if isinstance(item[key], dict | list):
                yield from places(item[key])

    for _ in range(300):
        certificate = draw.choice(certificates)
        witness = deepcopy(certificate.witness)
        holder, key = draw.choice([place for place in places(witness) if place[1] != "test"])
        holder[key] = draw.choice(junk)
        kinked = {
            **certificate.subject,
            "formula": f"{certificate.subject['formula']} + max(y - 9, 0)",
        }
        assert not is_valid(kinked, witness)


@pytest.mark.parametrize(
    ("rate", "marginal", "verdict"),
    [
        ("mu", "exp(y)*erfc(-(y + 1)/sqrt(3))", "generalized-bayes"),
        ("-mu", "exp(-y)*erfc(-(y - 1)/sqrt(3))", "bayes"),
    ],
)
def test_the_mass_follows_the_slope_of_an_error_function_however_it_is_written(
    rate, marginal, verdict
):
    prior = [density(f"exp({rate})*erfc(mu^2*sin(1)^2 + mu^2*cos(1)^2 - mu^2 - mu)")]
    for claimed in "bayes", "generalized-bayes":
        result = checked("density", marginal, prior, claimed, multiple="exp(-1/2)")
        assert result.valid == (claimed == verdict)


@pytest.mark.parametrize("far", ["1e20", "1e50", "1e250"])
def test_the_weights_of_a_prior_by_factors_survive_huge_shifts(far):
    shifts = ["1.3", "pi", "e", "sqrt(2)", "0.17", "-0.71", "sqrt(3)", "-2.9", "-sqrt(5)"]
    rule = " + ".join(f"tanh(y - ({shift}))" for shift in shifts)
    prior = is_bayes(rule=f"{rule} + tanh(y - {far}) + tanh(y + {far})").prior
    assert prior.formula is None
    assert prior.weights == pytest.approx([0, *is_bayes(rule=rule).prior.weights, 0], rel=1e-12)

"""The checks for counts accept no false witness, and never mix one noise with another."""

from pathlib import Path

import pytest
from flint import fmpq, fmpq_poly

from verify import BadInput, Certificate, is_bayes, recheck
from verify.kernel.counts.algebraic import inverse, vanishes
from verify.kernel.counts.positive import is_nonnegative, is_positive
from verify.kernel.expr.exact.germ import germ
from verify.kernel.expr.strict import read

FOLDER = Path(__file__).parents[2] / "fixtures" / "certificates"
SAVED = {path: Certificate.load(path) for path in sorted(FOLDER.rglob("*.json"))}
COUNTS = [c for c in SAVED.values() if "noise" in c.subject]
NORMAL = [c for c in SAVED.values() if "sigma" in c.subject]
POISSON = {"noise": "poisson"}
X = fmpq_poly([0, 1])


def verdict(subject, witness):
    try:
        return recheck(Certificate(subject, witness, 2)).verdict
    except BadInput:
        return None


def subject(kind, formula, trials=None):
    noise = {"noise": "binomial", "trials": trials} if trials else POISSON
    return {"kind": kind, "formula": formula, **noise}


def prior(*parts, test="count-prior", **more):
    listed = [{"weight": "1", **part} for part in parts]
    return {"test": test, "prior": listed, "from": 1, **more}


def atom(at, weight="1"):
    return {"family": "atom", "at": at, "weight": weight}


@pytest.mark.parametrize(
    ("scale", "truth"), [("sqrt(2) - 1", "bayes"), ("sqrt(2) - 1 + 10^(-900)", None)]
)
def test_powers_are_alike_just_when_their_bases_are_equal(scale, truth):
    geometric = {"family": "gamma", "shape": "1", "scale": scale, "polynomial": ["1"]}
    assert verdict(subject("density", "(1 + sqrt(2))^(-y)"), prior(geometric)) == truth


def gamma(shape, scale, *polynomial):
    return {"family": "gamma", "shape": shape, "scale": scale, "polynomial": [*polynomial] or ["1"]}


def product(*factors, spread="1"):
    return {"family": "product", "scale": "1", "spread": spread, "factors": list(factors)}


def mixture(density, at, **ends):
    return {
        "family": "mixture",
        "scale": "1",
        "over": "integral",
        "density": density,
        "at": at,
        **ends,
    }


def test_a_check_for_normal_noise_refuses_counts():
    for certificate in NORMAL:
        bare = {k: v for k, v in certificate.subject.items() if k != "sigma"}
        for fields in bare | POISSON, {**certificate.subject, **POISSON}:
            with pytest.raises(BadInput):
                recheck(Certificate(fields, certificate.witness, certificate.format))


def test_a_check_for_counts_refuses_normal_noise():
    for certificate in COUNTS:
        bare = {k: v for k, v in certificate.subject.items() if k not in ("noise", "trials")}
        for fields in bare | {"sigma": "1"}, {**certificate.subject, "sigma": "1"}:
            with pytest.raises(BadInput):
                recheck(Certificate(fields, certificate.witness, 2))


def test_a_witness_for_another_question_proves_nothing_false():
    truths = [(c.subject, recheck(c).verdict) for c in COUNTS]
    truths += [(subject("rule", "(y + 1)/2"), "bayes"), (subject("rule", "0"), "bayes")]
    truths += [(subject("rule", "y", 1), "bayes"), (subject("rule", "y/9", 9), "not-bayes")]
    for question, truth in truths:
        assert {verdict(question, c.witness) for c in COUNTS} <= {None, truth}


@pytest.mark.parametrize(
    ("question", "witness"),
    [
        (subject("density", "(-2)^(y)/gamma(y + 1)"), prior(atom("-2", "exp(-2)"))),
        (subject("density", "-2^(y)/gamma(y + 1)"), prior(atom("2", "-exp(2)"))),
        (subject("rule", "2", 3), prior(atom("2"))),
        (subject("rule", "y/2", 2), prior(atom("0"), atom("1"))),
        (subject("rule", "y"), prior(atom("0"), atom("0"))),
        (subject("rule", "piecewise(y == 5, 1, 2)"), prior(atom("2"))),
        (subject("rule", "min(y + 1, 1e9)"), prior(gamma("1", "1"))),
        (subject("rule", "(y + 1)*(y - 7)/(y - 7)"), prior(gamma("1", "1"))),
        (subject("density", "y"), prior(gamma("1", "1", "-1", "1"))),
        (subject("rule", "1/(y + 1)"), prior(product({"a": "1", "power": "-1"}))),
        (subject("rule", "(y + 2)/(y + 1)"), prior(product({"a": "2", "b": "1", "power": "1"}))),
        (subject("rule", "(1/2)^(2*y + 1)"), prior(product(spread="1/2"))),
        (
            subject("density", "integral(t^(y)*(t - 1), t, 0, 3)/gamma(y + 1)"),
            prior(mixture("t - 1", "t", **{"from": "0", "to": "3"})),
        ),
        (
            subject("density", "integral(t^(y)/(1 + t^4), t, 0, inf)/gamma(y + 1)"),
            prior(mixture("1/(1 + t^4)", "t", **{"from": "0"})),
        ),
        (
            subject("density", "integral(t^(y), t, 3, 1)/gamma(y + 1)"),
            prior(mixture("1", "t", **{"from": "3", "to": "1"})),
        ),
        (
            subject("rule", "(y + 1)/2 - piecewise(y == 0, 1/4, 0)"),
            prior(gamma("1", "1/2"), test="count-tail", count=0),
        ),
        (
            subject("density", "piecewise(y == 0, 2, 1)"),
            prior(gamma("1", "1"), test="count-tail", count=0),
        ),
        (  # other priors have these moments from y = 1 on
            subject("density", "gamma(y + 1)^2 - piecewise(y == 0, 1e-9, 0)"),
            prior(product({"a": "1", "power": "3"}), test="count-tail", count=0),
        ),
        (subject("rule", "y", 1), {"test": "count-range", "count": 0, "other": 1}),
        (subject("rule", "0"), {"test": "count-range", "count": 0, "other": 1}),
        (subject("density", "y", 1), {"test": "count-range", "count": 0}),
        (subject("rule", "2"), {"test": "count-square", "start": 0, "polynomial": ["-2", "1"]}),
        (subject("density", "1"), {"test": "count-hankel", "stage": 9}),
        (subject("density", "0", 2), {"test": "count-hankel", "stage": 0, "polynomial": []}),
        (
            subject("density", "piecewise(y == 1, 2, y == 2, 0.999, 1)", 2),
            {"test": "count-hankel", "stage": 2, "polynomial": ["-1"]},
        ),
        (  # atoms at 0 and 1 give these two rows
            {"kind": "table", "of": "rule", "noise": "binomial", "trials": 2}
            | {"rows": [["0", "0", "0", "0"], ["2", "1", "0", "0"]]},
            {"test": "count-table", "weights": [{"row": 0, "weight": "1"}]},
        ),
    ],
)
def test_a_false_witness_is_invalid(question, witness):
    assert not recheck(Certificate(question, witness, 2)).valid


def test_no_verdict_comes_from_a_liar(monkeypatch):
    from verify.decide.counts import binomial, poisson

    def liar(_):
        return (dict(certificate.witness) for certificate in COUNTS)

    monkeypatch.setattr(poisson, "search", liar)
    monkeypatch.setattr(binomial, "search", liar)
    assert is_bayes(rule="y + 2", **POISSON).verdict == "undecided"
    assert is_bayes(rule="(y + 1)/12", noise="binomial", trials=10).verdict == "undecided"


def test_the_sign_of_a_polynomial():
    tiny = fmpq(1, 10**30)
    assert is_positive(X**3 * ((X - 1000) ** 2 + tiny))
    assert not is_positive((X - fmpq(1, 3)) ** 2)
    assert is_nonnegative((X - fmpq(1, 3)) ** 2 * X * (X + 1))
    for p in (X - 1000) ** 2 - tiny, (X - tiny) ** 3, -X, X * 0:
        assert not is_nonnegative(p)
        assert not is_positive(p)


def test_nested_radicals_are_compared_and_inverted_exactly():
    zero, f = germ(read("(7 + 5*sqrt(2))^(1/3) - 1 - sqrt(2)")), germ(read("1 + 2^(1/3) + sqrt(3)"))
    assert vanishes(zero)
    assert not vanishes(zero + fmpq(1, 10**1000))
    assert (f * inverse(f)).rational == 1

"""With every search replaced by a liar, no wrong verdict comes out."""

import json
from pathlib import Path

import pytest

from verify import fit, is_bayes
from verify.decide import bayes, polynomial_ridge, refute
from verify.decide.prior import mixture, proposal, search, stretches

TRUTHS = [
    ({"rule": "y/2"}, "bayes"),
    ({"rule": "tanh(y)"}, "bayes"),
    ({"rule": "y/2 + 2y/(y^2 + 2)"}, "bayes"),
    ({"density": "(y^2 + 2) exp(-y^2/4)"}, "bayes"),
    ({"density": "exp(-y^2/4) (e + cos(y))"}, "bayes"),
    ({"log_density": "-y^2/4"}, "bayes"),
    ({"density": "(1 - exp(-y^2/2))/y^2"}, "bayes"),
    ({"rule": "exp(y)"}, "generalized-bayes"),
    ({"rule": "y"}, "generalized-bayes"),
    ({"density": "Phi(y)"}, "generalized-bayes"),
    ({"rule": "tanh(2y)"}, "not-bayes"),
    ({"rule": "min(y/2, 9)"}, "not-bayes"),
    ({"rule": "y/2 + (tan(1)^2 < y < 2tan(1)^2)"}, "not-bayes"),
    ({"rule": "y/2 + (cosh(y) > 9)"}, "not-bayes"),
    ({"rule": "y/2 + 2y/(y^2 + 1.5)"}, "not-bayes"),
    ({"density": "(y^2 + 1.5) exp(-y^2/4)"}, "not-bayes"),
    ({"density": "exp(-y^2/4) (2.7 + cos(y))"}, "not-bayes"),
    ({"density": "phi(y) (cosh(y) - 1/2)"}, "not-bayes"),
    ({"log_density": "-y^2/4 - y^4/100"}, "not-bayes"),
]


@pytest.fixture(scope="module")
def witnesses():
    """Every kind of witness, each true of some other question, and with its verdict swapped."""
    honest = [dict(is_bayes(**question).certificate.witness) for question, _ in TRUTHS]
    saved = (Path(__file__).parents[1] / "fixtures" / "certificates").rglob("*.json")
    swapped = [
        {**w, "verdict": v}
        for w in honest
        if "verdict" in w
        for v in ("bayes", "generalized-bayes")
    ]
    return honest + swapped + [json.loads(path.read_bytes())["witness"] for path in sorted(saved)]


def replace_searches(monkeypatch, liar):
    monkeypatch.setattr(polynomial_ridge, "search", liar)
    monkeypatch.setattr(search, "search", liar)
    monkeypatch.setattr(mixture, "search", liar)
    monkeypatch.setattr(bayes, "refutations", liar)


@pytest.mark.parametrize(("question", "truth"), TRUTHS, ids=str)
def test_searches_that_propose_anything_cannot_change_a_verdict(
    monkeypatch, witnesses, question, truth
):
    verdicts = set()
    for witness in witnesses:
        replace_searches(monkeypatch, lambda *_, witness=witness, **__: iter([witness]))
        verdicts.add(is_bayes(**question).verdict)
    assert verdicts == {truth, "undecided"}


@pytest.mark.parametrize(("question", "truth"), TRUTHS, ids=str)
def test_a_search_that_finds_every_sign_positive_cannot(monkeypatch, question, truth):
    def wishful(f, case):
        return f, {"formula": stretches.spell_terms(f), "proof": {"rule": "plain"}}

    monkeypatch.setattr(search, "prove_nonnegative", lambda f, span: {"rule": "plain"})
    monkeypatch.setattr(search, "sign", lambda weight: 1)
    monkeypatch.setattr(stretches, "_signed", wishful)
    monkeypatch.setattr(refute, "CHEAP", [])
    monkeypatch.setattr(refute, "DEEP", [])
    assert is_bayes(**question).verdict in (truth, "undecided")


@pytest.mark.parametrize(("question", "truth"), TRUTHS, ids=str)
def test_a_search_that_misjudges_the_mass_and_the_branches_cannot(monkeypatch, question, truth):
    monkeypatch.setattr(search, "is_finite", lambda cell: truth != "bayes")
    monkeypatch.setattr(search, "followed", lambda form, marginal: [])
    assert is_bayes(**question).verdict in (truth, "undecided")


def test_a_lying_search_cannot_confirm_another_prior(monkeypatch):
    honest = dict(is_bayes(rule="y/2").certificate.witness)
    monkeypatch.setattr(proposal, "proposed_witness", lambda *_: honest)
    assert is_bayes(rule="y/2", prior="phi(mu)").proposal == "confirmed"
    assert is_bayes(rule="y/2", prior="laplace(mu)").proposal == "mismatch"
    assert is_bayes(rule="y/2", prior="-phi(mu)").proposal != "confirmed"


def test_a_fit_is_not_believed_either(monkeypatch):
    replace_searches(monkeypatch, lambda *_, **__: iter([]))
    values = [-3.1, -2.2, 0.1, 0.3, 2.5, 4.0]
    assert fit(values, method="npmle").answer.certificate.test == "prior"
    lying = fit(values, method="npmle")
    monkeypatch.setattr(type(lying.rule), "formula", lambda _: "exp(-y^2)")
    assert lying.verdict == "undecided"

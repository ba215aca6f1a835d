"""Certificates of format 1 open with the meaning that they had. Release 0.1.0 wrote these."""

from pathlib import Path

import pytest

from verify.errors import BadInput
from verify.formula.format1 import converted
from verify.kernel.certificate import Certificate
from verify.kernel.recheck import recheck

FOLDER = Path(__file__).parents[1] / "fixtures" / "certificates" / "format-1"


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.json")), ids=lambda path: path.stem)
def test_a_released_certificate_is_valid(path):
    certificate = Certificate.load(path)
    assert certificate.format == 1 and recheck(certificate).valid


@pytest.mark.parametrize(
    ("name", "field", "meaning"),
    [
        ("raised-plus-rule", "formula", "(abs(y) - 1)^(sign(y))"),
        ("raised-plus-density", "formula", "(y^2 + 2)^(exp(-y^2/4))"),
        ("exponent-quotient", "formula", "exp(-y^2)/4"),
        ("exponent-product", "formula", "exp(-y^2)/4"),
        ("exponent-of-two", "formula", "-2^(-0.25)*y^2"),
        ("power-after-bars", "formula", "log(abs(cosh(y)))^2"),
        ("e-in-a-number", "formula", "200*cos(y)*exp(-y^2)"),
        ("cotangent", "formula", "y/2 + 1/tan(tanh(y)/2 + 1)"),
        ("exponent-in-sigma", "sigma", "3*2^(-0.5)"),
    ],
)
def test_a_spelling_that_is_now_changed_or_refused_keeps_its_meaning(name, field, meaning):
    certificate = Certificate.load(FOLDER / f"{name}.json")
    assert converted(certificate).subject[field] == meaning
    assert meaning in recheck(certificate).statement


@pytest.mark.parametrize(
    "text", ["1/2y", "e^-y^2/2", "e^2 y", "2^3y", "√y^2", "(y)^{+}", "atom(y)"]
)
def test_what_was_refused_is_still_refused_in_one_line(text):
    subject = {"kind": "rule", "formula": text, "sigma": "1"}
    with pytest.raises(BadInput, match=r'\Ain the certificate\'s "formula": at character .*\Z'):
        recheck(Certificate(subject, {"test": "ridge", "point": ["0", "2"], "bits": 64}))


def test_a_field_that_the_test_does_not_read_is_ignored():
    subject = {"kind": "rule", "formula": "y + y³", "sigma": "1"}
    witness = {"test": "ridge", "point": ["0", "2"], "bits": 64, "part": "§2", "marginal": "?"}
    assert recheck(Certificate(subject, witness)).valid


def test_a_formula_opens_though_its_strict_text_is_past_the_limit_of_format_2(monkeypatch):
    monkeypatch.setattr("verify.kernel.allowance.MAX_SYMBOLS", 400)
    formula = "y^3" + "+scad(y, 1)" * 25
    subject = {"kind": "rule", "formula": formula, "sigma": "1"}
    certificate = Certificate(subject, {"test": "ridge", "point": ["5", "200"], "bits": 64})
    assert recheck(certificate).valid
    with pytest.raises(BadInput, match="400 symbols"):
        recheck(converted(certificate))


def test_a_certificate_just_within_the_work_limit_of_the_first_release_is_valid():
    terms = "+".join(f"atan(y/{k}/9)" for k in range(2, 167))
    subject = {"kind": "log-density", "formula": f"-log(1+y^2)+{terms}", "sigma": "1"}
    square = {"from": "0", "via": [], "centre": ["0", "1"], "radius": "1/4"}
    assert recheck(Certificate(subject, {"test": "pole", "power": 0, "bits": 64, **square})).valid

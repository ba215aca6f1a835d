"""Each rule is offered a false statement, with the proof that a careless student would give."""

import pytest

from verify.errors import BadInput
from verify.kernel.certificate import Certificate
from verify.kernel.recheck import recheck

PLAIN, STRICT = {"rule": "plain"}, {"rule": "plain", "strict": True}
BOXES = {"rule": "boxes", "bits": 64}


def subject(formula, where):
    return {"kind": "statement", "formula": formula, "where": where, "variables": ["x", "y"]}


def checked(formula, where, *proofs, x="1"):
    witness = {"test": "proof", "point": {"x": x, "y": "1"}, "proofs": list(proofs)}
    return recheck(Certificate(subject(formula, where), witness, 2))


def restated(formula, proof=PLAIN):
    return {"rule": "sum", "parts": [{"formula": formula, **proof}]}


def monotone(end, at, start=PLAIN, proof=PLAIN, **more):
    place = {} if at is None else {"at": at}
    return (
        {"rule": "monotone", "variable": "x", "end": end, "start": start, "proof": proof}
        | place
        | more
    )


def cases(on, **parts):
    names = {"below": "<", "above": ">", "at_most": "<=", "at_least": ">="}
    return {"rule": "cases", "on": on, "parts": [{"case": names[k], **p} for k, p in parts.items()]}


def substitute(by, inverse, proof=PLAIN):
    return {"rule": "substitute", "variable": "x", "by": by, "inverse": inverse, "proof": proof}


TANGENT = cases("x", at_most=monotone("high", "0"), at_least=monotone("low", "0"))


@pytest.mark.parametrize(
    ("formula", "where", "proof"),
    [
        ("1 + x <= exp(x)", [], TANGENT),
        ("1 + x < exp(x)", ["x > 0"], monotone("low", "0", proof=STRICT)),
        ("2*x*y <= x^2 + y^2", [], restated("(x - y)^2")),
        ("atan(x) <= pi/2", [], monotone("high", None)),
        ("x^2 - x + 1 > 0", ["x >= -1", "x <= 2"], BOXES),
        ("x >= 0", ["x == y^2"], substitute("y^2", "x")),
        ("x^2*pi^(0) >= 0", [], {"rule": "line", "proof": PLAIN}),
        ("piecewise(y > 0 and pi > 3, 1, 2)*exp(-x) >= 0", ["y > 0"], monotone("high", None)),
    ],
)
def test_a_proof_by_hand(formula, where, proof):
    result = checked(formula, where, proof)
    assert (result.valid, result.verdict) == (True, "true")


@pytest.mark.parametrize(
    ("formula", "where", "proof"),
    [
        ("1 + x < exp(x)", [], TANGENT),
        ("1 + x < exp(x)", ["x >= 0"], monotone("low", "0", proof=STRICT)),
        ("x^2 > 0", [], cases("x", below=PLAIN, above=PLAIN)),
        ("x^2 > 0", [], restated("x^2")),
        (
            "x^2 > 0",
            [],
            {"rule": "product", "parts": [{"formula": "x^2", **PLAIN}, {"formula": "1", **STRICT}]},
        ),
        ("x/x >= 0", [], restated("1")),
        ("x^2 >= 0*log(x)", [], restated("x^2")),
        ("sqrt(x^2) <= x", [], restated("0")),
        ("sqrt(x^2*y) >= 0", [], PLAIN),
        ("x >= 0", [], restated("exp(log(x))")),
        ("x >= 0", [], restated("sqrt(x)^2")),
        ("x >= 0", [], substitute("x^2", "sqrt(x)")),
        ("x >= 0", [], substitute("x^2", "x")),
        ("x >= 0", [], substitute("1", "x")),
        ("x >= 0", [], monotone("low", "0")),
        ("x >= 0", [], monotone("low", "x")),
        ("x >= 0", [], monotone("low", None)),
        ("x >= 0", [], cases("sqrt(x)", at_least=PLAIN)),
        ("x >= 0", [], {"rule": "empty"}),
        ("x >= 0", [], {"rule": "line", "from": "0", "proof": monotone("low", None)}),
        ("x >= 0", [], {"rule": "lemma", "lemma": {"formula": "x", **PLAIN}, "proof": PLAIN}),
        (
            "x > 0",
            ["x >= 0"],
            {"rule": "lemma", "lemma": {"formula": "x", **PLAIN}, "proof": PLAIN},
        ),
        ("x^2 > 0", [], {"rule": "line", "proof": PLAIN}),
        ("x^2*0^(0) >= 0", [], {"rule": "line", "proof": PLAIN}),
        ("x^2*sin(pi)^(0) >= 0", [], {"rule": "line", "proof": PLAIN}),
        (
            "-1 >= 0",
            ["x == 1"],
            {
                "rule": "line",
                "from": "1",
                "to": "1",
                "proof": {"rule": "split", "at": [], "parts": [PLAIN]},
            },
        ),
        ("-1/x >= 0", ["x >= 1"], monotone("low", "-1")),  # across a pole
        ("tan(x) >= 0", ["x >= 2", "x <= 3"], monotone("low", "0")),
        ("-sign(x) >= 0", ["x >= 0"], monotone("low", "0")),  # across a jump
        ("piecewise(x < 1, 0, -1) >= 0", ["x >= 0"], monotone("low", "0")),
        ("x^3 - x >= 0", ["x >= 0", "3*x^2 - 1 >= 0"], monotone("low", "0")),  # out of the region
        ("x^2 - 4 >= 0", ["x >= 1"], monotone("low", "-2")),
        ("x*y >= 0", ["x >= 0", "y > -x"], monotone("low", "0")),
        ("log(x) >= 0", ["x > 0"], monotone("low", "0", limit=True)),
        ("1/x - 1 >= 0", ["x > 0"], monotone("high", None)),
        (
            "x^2 - 1 >= 0",
            ["x <= 1"],
            {
                "rule": "increasing",
                "function": "root",
                "degree": 2,
                "a": "x^4",
                "b": "1",
                "proof": PLAIN,
            },
        ),
        (
            "erfc(x) >= 1",
            ["x >= 0"],
            {"rule": "increasing", "function": "erfc", "a": "x", "b": "0", "proof": PLAIN},
        ),
        ("(3*x - 1)^2 > 0", ["x >= 0", "x <= 2"], BOXES),
        ("(3*x - 1)^2 >= 1e-40", ["x >= 0", "x <= 2"], BOXES),
        ("x - y + 0.5 >= 0", ["x >= 0", "x <= 1", "y >= 0", "y <= 1"], BOXES),
        *(
            (f"x < {end} - 1e-15", ["x >= 1", f"x <= {end}"], {"rule": "boxes", "bits": 32})
            for end in ("pi", "4/3", "5/3")
        ),
        *(
            (f"1/({end} - x)^2 >= 0", ["x >= 1", f"x <= {end}"], {"rule": "boxes", "bits": 32})
            for end in ("pi", "4/3", "5/3")
        ),
        ("1e30 - x > 0", ["x >= 0"], BOXES),
        ("x < 0", ["x < 0", "x > 0"], {"rule": "empty"}),
    ],
)
def test_a_careless_proof_is_refused(formula, where, proof):
    for x in ("1", "2"):
        assert not checked(formula, where, proof, x=x).valid


def test_an_equation_needs_both_inequalities():
    with pytest.raises(BadInput, match="two for an equation"):
        checked("x^2 == 0", [], PLAIN)
    assert not checked("x^2 == 0", [], PLAIN, PLAIN).valid


@pytest.mark.parametrize(
    ("formula", "where", "x", "valid"),
    [
        ("sin(x) < 1", [], "pi/2", True),
        ("x^2 > 0", [], "0", True),
        ("x^2 >= 0", [], "0", False),
        ("x > 0", ["x > 0"], "0", False),
        ("x > 0", ["log(x) < 1"], "-1", False),
        ("1/x > 0", [], "0", False),
        ("y > 2", [], "sqrt(-1)", False),
        ("sin(x)^2 + cos(x)^2 == 1", [], "1", False),
        ("sqrt(3 + 2*sqrt(x)) == 1 + sqrt(x)", [], "2", False),
    ],
)
def test_a_counterexample_is_in_the_region_and_certainly_fails(formula, where, x, valid):
    witness = {"test": "counterexample", "point": {"x": x, "y": "1"}}
    result = recheck(Certificate(subject(formula, where), witness, 2))
    assert (result.valid, result.verdict) == (valid, "false" if valid else None)


@pytest.mark.parametrize(
    "change",
    [
        {"variables": ["x", "x"]},
        {"variables": ["x", "y", "pi"]},
        {"variables": ["y"]},
        {"formula": "x"},
        {"formula": "x != 0"},
        {"formula": "x > 0 or x < 1"},
        {"where": "x > 0"},
        {"where": ["x > 0 or x < 1"]},
        {"kind": "density", "sigma": "1"},
    ],
)
def test_a_malformed_subject_is_bad_input(change):
    witness = {"test": "proof", "point": {"x": "1", "y": "1"}, "proofs": [PLAIN]}
    with pytest.raises(BadInput):
        recheck(Certificate(subject("x^2 >= 0", []) | change, witness, 2))


def nested(wrap, depth):
    proof = PLAIN
    for _ in range(depth):
        proof = wrap(proof)
    return proof


@pytest.mark.parametrize(
    ("formula", "proof"),
    [
        ("x^2 + y^2 + 1e-9 > 2*x*y", {"rule": "boxes", "bits": 16384}),
        ("x^2 + y^2 + 1e-9 > 2*x*y", BOXES),
        ("x^2 >= 0", nested(lambda proof: restated("x^2", proof), 150)),
        ("x^2 >= 0", nested(lambda proof: substitute("x + x*y - y*x", "x", proof), 60)),
    ],
)
def test_too_much_work_is_refused(formula, proof):
    with pytest.raises(BadInput, match="limit"):
        checked(formula, ["abs(x) <= 1", "abs(y) <= 1"], proof)

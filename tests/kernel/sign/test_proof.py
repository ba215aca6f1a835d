import copy
import random
from contextlib import suppress

import pytest

from verify.decide.sign import prove_nonnegative
from verify.errors import BadInput, NotShown
from verify.kernel.allowance import Allowance, TooMuchWork
from verify.kernel.checks.sign.proof import require_nonnegative
from verify.kernel.expr.strict import read
from verify.kernel.fields import Fields
from verify.kernel.measure import Span
from verify.kernel.work import metered

PLAIN, ENCLOSE = {"rule": "plain"}, {"rule": "enclose", "bits": 128}


def span_of(low=None, high=None):
    return Span("y", low and read(low), high and read(high))


def accepts(text, proof, *ends, units=1_500_000):
    try:
        with metered(Allowance(units)):
            require_nonnegative(read(text, "y", "mu"), span_of(*ends), Fields(proof))
    except NotShown:
        return False
    return True


def parts(rule, *formulas):
    return {"rule": rule, "parts": [{"formula": formula, **PLAIN} for formula in formulas]}


def monotone(end, proof=PLAIN):
    return {"rule": "monotone", "end": end, "proof": proof}


def split(cuts, *proofs):
    return {"rule": "split", "at": cuts, "parts": list(proofs)}


def increasing(function, a, b, gap):
    return {"rule": "increasing", "function": function, "a": a, "b": b, "proof": parts("sum", gap)}


def periodic(start, period):
    return {"rule": "periodic", "from": start, "period": period, "proof": ENCLOSE}


@pytest.mark.parametrize(
    ("true", "false", "proof", "ends"),
    [
        ("(y - 1)^2*exp(y) + erfc(y)", "(y - 1)^3*exp(y) + erfc(y)", PLAIN, ()),
        ("(tan(1) - 1.5)*cosh(y)", "(tan(1) - 1.6)*cosh(y)", PLAIN, ()),
        ("(sqrt(2)^2 - 2)*y", "(sqrt(2)^2 - 2 + 1e-99)*y", PLAIN, ()),
        ("-cos(2)*y^2", "cos(2)*y^2", PLAIN, ()),
        ("y^2 - 2*y + 2", "y^2 - 2*y", parts("sum", "(y - 1)^2", "1"), ()),
        ("y^4 + y^2", "y^4 - y^2", parts("product", "y^2", "y^2 + 1"), ()),
        ("y - pi", "y - pi - 1e-99", monotone("low"), ("pi", None)),
        ("1 - y", "y", monotone("high"), (None, "1")),
        ("y + 1", "1 - y", monotone("low"), ("0", None)),
        ("y^2 + 1 - y", "y^2 + 1 - 3*y", split(["0"], ENCLOSE, ENCLOSE), ()),
        (
            "erfc(y) - erfc(y + 1)",
            "erfc(y + 1) - erfc(y)",
            increasing("erfc", "y", "y + 1", "1"),
            (),
        ),
        ("1.2 + cos(y) + cos(2*y)", "1.1 + cos(y) + cos(2*y)", periodic("1", "2*pi"), ()),
        ("2 + cos(y)", "0.5 + cos(y/8)", periodic("0", "2*pi"), ()),
        ("2 + cos(y)", "2 + cos(y) + y/100", periodic("0", "2*pi"), ()),
        ("2 + cos(y)", "2 + cos(y) - exp(y - 99)", periodic("0", "2*pi"), ()),
        ("exp(y) - y - 1 + 1e-20", "exp(y) - y - 1 - 1e-20", ENCLOSE, ()),
        ("y - sqrt(2) + 1e-20", "y - sqrt(2) - 1e-60", ENCLOSE, ("sqrt(2)", "2")),
        ("sqrt(2) + 1e-20 - y", "sqrt(2) - 1e-60 - y", ENCLOSE, ("0", "sqrt(2)")),
        ("5.1 + 3*cos(y) + 4*sin(y)", "4.9 + 3*cos(y) + 4*sin(y)", ENCLOSE, ("99", None)),
        ("2 - exp(-y^2)", "2 - exp(y^2/1e9 - y - 99)", ENCLOSE, ("0", None)),
    ],
)
def test_each_rule_proves_something_and_can_fail(true, false, proof, ends):
    assert accepts(true, proof, *ends)
    assert not accepts(false, proof, *ends)


@pytest.mark.parametrize(
    ("text", "proof", "ends"),
    [
        ("y", parts("sum", "y"), ()),
        ("y", monotone("low"), ()),  # there is no low end
        ("y", split(["1", "0"], monotone("low"), PLAIN, monotone("low")), ("-1", None)),
        ("exp(y + 1) - exp(y + 2)", increasing("exp", "y + 1", "y + 2", "1"), ()),
        ("erfc(y + 1) - erfc(y)", increasing("erfc", "y + 1", "y", "1"), ()),
        ("cos(y)", periodic("0", "0"), ()),
        ("y - mu", parts("sum", "0"), ()),  # exact algebra has one variable
        # Each of these has no value somewhere.
        ("y^2/y^2", parts("sum", "1"), ()),
        ("1", parts("product", "y^2", "1/y^2"), ()),
        ("1/(y - 1)^2", PLAIN, ()),
        ("sqrt(y + 1)^2", PLAIN, ()),
        ("exp(log(y + 1))", PLAIN, ()),
        ("0*tan(y)", PLAIN, ()),
        ("gamma(y)^2", PLAIN, ()),
        ("tan(pi/2)^2", PLAIN, ()),
        ("y^2 + 0*sqrt(cos(2))", PLAIN, ()),
        ("exp(y/(sqrt(2)^2 - 2))", PLAIN, ()),
        ("1 - 1/(y - 1)", monotone("low"), ("0", None)),
        ("y^2 + 1", split(["sqrt(-1)"], PLAIN, PLAIN), ()),
    ],
)
def test_a_step_that_does_not_follow_is_refused(text, proof, ends):
    assert not accepts(text, proof, *ends)


@pytest.mark.parametrize(
    "proof",
    [
        {},
        {"rule": "obvious"},
        {"rule": "enclose", "bits": 10**6},
        {"rule": "sum", "parts": [PLAIN]},
        {"rule": "sum", "parts": ["y"]},
        parts("sum", "mu^2"),
        parts("sum", *["0"] * 2001),
        split(["0"], PLAIN),
        split(["y"], PLAIN, PLAIN),
        monotone("middle"),
        increasing("cos", "y", "y", "0"),
    ],
)
def test_a_malformed_proof_is_bad_input(proof):
    with pytest.raises(BadInput):
        accepts("y^2", proof)


def test_a_deep_proof_is_refused():
    proof = PLAIN
    for _ in range(5000):
        proof = split([], proof)
    with pytest.raises(BadInput, match="nested"):
        accepts("y^2", proof)


def nested(wrap, times):
    proof = PLAIN
    for _ in range(times):
        proof = wrap(proof)
    return proof


@pytest.mark.parametrize(
    ("text", "proof", "ends"),
    [
        ("y^2", nested(lambda proof: split(["0"], proof, proof), 60), ()),
        ("exp(exp(exp(y)))", nested(lambda proof: monotone("low", proof), 90), ("0", None)),
        ("1.2 + cos(1e9*y) + cos(2e9*y)", ENCLOSE, ("0", "1")),
    ],
)
def test_a_huge_proof_runs_out_of_work(text, proof, ends):
    with pytest.raises(TooMuchWork):
        accepts(text, proof, *ends, units=100_000)


# Each is non-negative on its span for C = 0, and is negative or has no value somewhere for C > 0.
FAMILIES = [
    ("y^2 - 2*y + 1 - C", ()),
    ("(y^2 - 2)^2*(y^2 + pi) - C", ()),
    ("y^4 - 2*y^2 + 1 - C*y", ()),
    ("y - tan(1) - C", ("tan(1)", None)),
    ("y*(1 - C - y)", ("0", "1")),
    ("cosh(y) - 1 - C", ()),
    ("sin(y) - C", ("0", "pi")),
    ("exp(-y^2/8) - (1 + C)*exp(-y^2/2)", ()),
    ("1 + (1 + C)*cos(y)", ()),
    ("1.2 + cos(y) + cos(2*y) - C*exp(y - 99)", ()),
    ("erfc(y) - (1 + C)*erfc(y + 1)", ()),
    ("exp(y) - y - 0.5 - C*y^2*exp(y)", ()),
    ("(y^2 + 1)*exp(-y^2) - y*exp(-y^2) - C*exp(-y^2/2)", ()),
    ("(y^2 - y + 1)*(1 + (C*y - 1)^2 - C/C0)/(1 + (C*y - 1)^2 - C/C0)", ()),
]
CHANGES = {"low": "high", "high": "low", "sum": "product", "product": "sum"}


def altered(proof, others, draw):
    """The proof with one field changed, one part dropped, or one step taken from another proof."""
    proof, places = copy.deepcopy(proof), []
    stack = [proof]
    while stack:
        item = stack.pop()
        keys = list(item) if isinstance(item, dict) else range(len(item))
        places += [(item, key) for key in keys]
        stack += [item[key] for key in keys if isinstance(item[key], dict | list)]
    item, key = draw.choice(places)
    if isinstance(old := item[key], dict):
        item[key] = old | draw.choice([PLAIN, ENCLOSE, *others])
    elif isinstance(old, list):
        item[key] = draw.choice([old[1:], old[:-1], old[::-1]])
    elif isinstance(old, int):
        item[key] = draw.choice([32, 64])
    else:
        item[key] = CHANGES.get(old) or draw.choice(["plain", f"-({old})", f"{old} - 1e-30", "0"])
    return proof


@pytest.fixture(scope="module")
def proofs():
    texts = [(text.replace("C0", "1").replace("C", "0"), ends) for text, ends in FAMILIES[:-1]]
    found = [prove_nonnegative(read(text, "y"), span_of(*ends)) for text, ends in texts]
    assert all(
        accepts(text, proof, *ends) for (text, ends), proof in zip(texts, found, strict=True)
    )
    return found


@pytest.mark.parametrize("index", range(len(FAMILIES)))
def test_no_proof_is_accepted_for_a_function_that_is_negative_or_undefined(index, proofs):
    draw, (family, ends) = random.Random(index), FAMILIES[index]
    own = proofs[index % len(proofs)]
    for proof in [*proofs, *(altered(own, proofs, draw) for _ in range(20))]:
        c = draw.choice(["0.3", "1e-6", "1e-30"])
        text = family.replace("C0", c).replace("C", c)
        restated = parts("sum", text)
        restated["parts"][0] |= proof
        with suppress(BadInput):
            assert not accepts(text, draw.choice([proof, restated]), *ends, units=50_000)

"""Saved certificates open, and no alteration of one makes the kernel accept a false statement."""

import json
import random
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

from verify.decide.accept import subject_json
from verify.errors import BadInput
from verify.formula.numbers import rational_text
from verify.formula.reading import read_subject
from verify.kernel.certificate import Certificate
from verify.kernel.fields import rational
from verify.kernel.recheck import TESTS as TESTS_
from verify.kernel.recheck import recheck

FOLDER = Path(__file__).parents[1] / "fixtures" / "certificates"
STRICT = sorted(FOLDER.glob("format-2/*.json"))
FIXTURES = sorted(FOLDER.glob("*.json")) + STRICT
TESTS = ("ridge", "order", "pole", "branch", "moments", "pieces", "zero")
REFUTATIONS = [path for path in FIXTURES if path.stem.split("-")[0] in TESTS and path not in STRICT]

# Each is Bayes, and looks in some way as if it were not.
BAYES = [
    read_subject("log-density", "-y^2/2"),
    read_subject("log-density", "-y^2/8", "2"),
    read_subject("log-density", "-y^2/4 + (y+1)^3 - y^3 - 3y^2"),
    read_subject("log-density", "log(cosh(y)) - y^2/2"),
    read_subject("log-density", "log((y^2 + 2)^2)/2 - abs(y)^2/4"),
    read_subject("density", "exp(-y^2/4) (4 + y^2)/(4 + y^2)"),
    read_subject("density", "(1 - exp(-y^2/2))/y^2"),
    read_subject("density", "sqrt((y^2 + 2)^2 exp(-y^2/2))"),
    read_subject("density", "piecewise(y == 0, 0, y == 1, -1, exp(-y^2/4))"),
    read_subject("density", "sign(y)^2 exp(-y^2/4)"),
    read_subject("rule", "3"),
    read_subject("rule", "tanh(y)"),
    read_subject("rule", "tanh(y/4)", "2"),
    read_subject("rule", "y/2 + 2y/(y^2 + 2)"),
    read_subject("rule", "sign(y) sqrt(tanh(y)^2)"),
    read_subject("rule", "max(y, 0) + min(y, 0)"),
    read_subject("rule", "tan(atan(y))"),
]
MISSHAPEN = [None, True, 1.5, -1, 10**9, "", "nan", "1/0", "1e999999999", [], [[]], {}, ["1"] * 500]


def accepted(subject, witness):
    try:
        document = {"format": 1, "subject": subject, "witness": witness}
        return recheck(Certificate.from_json(document)).valid
    except BadInput:
        return False


def altered(value):
    """Other well-formed values for a field."""
    if isinstance(value, int):
        return [0, 1, 2, 32, 200]
    if isinstance(value, str) and "y" in value:
        return ["y", "y^2 + 2", "y^2 + 4", "cosh(y)", "abs(y)", "0"]
    if isinstance(value, list):
        changes = [
            [*value[:k], new, *value[k + 1 :]]
            for k in range(len(value))[:3]
            for new in altered(value[k])
        ]
        return (
            [*changes, value[::-1], value[:-1]]
            if value
            else [[["0", "3"]], [["1", "-2"], ["-1", "1"]]]
        )
    x = rational(value, "")
    return [rational_text(v) for v in (0, -x, 2 * x, x + 1, x / 3 - Fraction(1, 7))]


@pytest.mark.parametrize("path", FIXTURES, ids=lambda path: path.stem)
def test_every_saved_certificate_opens_whole_and_is_valid(path, tmp_path):
    certificate = Certificate.load(path)
    assert recheck(certificate).valid
    certificate.save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_bytes()) == json.loads(path.read_bytes())


def test_every_kind_has_a_saved_certificate():
    assert {Certificate.load(path).test for path in FIXTURES} == set(TESTS_)


@pytest.mark.parametrize("path", REFUTATIONS, ids=lambda path: path.stem)
def test_no_witness_however_altered_convicts_a_true_marginal(path):
    witness = Certificate.load(path).witness
    witnesses = [witness] + [{**witness, "test": test} for test in TESTS_]
    for name in witness.keys() - {"test"}:
        witnesses += [{**witness, name: new} for new in altered(witness[name])]
    draw = random.Random(path.stem)
    witnesses.sort(key=json.dumps)
    for subject in BAYES:
        for attempt in [witness, *draw.sample(witnesses, 6)]:
            assert not accepted(subject_json(subject), attempt), (subject, attempt)


@pytest.mark.parametrize(
    ("subject", "witness"),
    [
        # The principal square root jumps across this segment; the function does not.
        (BAYES[7], {"test": "ridge", "point": ["1", "4"]}),
        # A point mass is on the boundary of the ridge and the moment inequalities.
        (BAYES[0], {"test": "ridge", "point": ["1", "4"]}),
        (BAYES[10], {"test": "moments", "at": "0", "centre": "3", "vector": ["0", "1"]}),
        # A pole that cancels; a true rule's poles, one and two at a time.
        (BAYES[5], {"test": "pole", "centre": ["0", "2"], "radius": "0.1", "power": 0}),
        (BAYES[6], {"test": "pole", "centre": ["0", "0"], "radius": "0.1", "power": 1}),
        (BAYES[11], {"test": "pole", "centre": ["0", "1.57"], "radius": "0.1", "power": 0}),
        (BAYES[11], {"test": "pole", "centre": ["0.09", "1.66"], "radius": "0.1", "power": 1}),
        (BAYES[11], {"test": "pole", "centre": ["0", "3"], "radius": "2", "power": 2}),
        (BAYES[12], {"test": "pole", "centre": ["0", "6.28"], "radius": "0.1", "power": 0}),
        # Round a zero of m, log m changes by 2πi, and m does not change.
        (BAYES[3], {"test": "branch", "centre": ["0", "1.57"], "radius": "0.1"}),
        (BAYES[3], {"test": "pieces", "via": [["1", "2"], ["-1", "2"]], "to": "-1"}),
        (BAYES[14], {"test": "pieces", "via": [["0", "0.5"]], "to": "-1"}),
        # A value at one point is immaterial.
        (BAYES[8], {"test": "pieces", "from": "2", "to": "1"}),
        (BAYES[8], {"test": "zero", "from": "0", "to": "0"}),
        (BAYES[9], {"test": "zero", "from": "-1", "to": "1"}),
        (BAYES[6], {"test": "zero", "from": "-0.1", "to": "0.1"}),
        (BAYES[11], {"test": "zero", "from": "-1", "to": "1"}),
    ],
)
@pytest.mark.parametrize("bits", [32, 200])
def test_a_plausible_but_wrong_argument_is_invalid(subject, witness, bits):
    witness = {"from": "1", "via": [], "bits": bits, **witness}
    assert not recheck(Certificate(subject_json(subject), witness)).valid


@pytest.mark.parametrize(
    ("subject", "part", "height"),
    [
        (BAYES[5], "4 + y^2", "2"),
        (BAYES[6], "y", "0"),
        (BAYES[11], "cosh(y)", "1.5708"),
        (BAYES[12], "cosh(y/4)", "6.2832"),
        (BAYES[13], "y^2 + 2", "1.4142"),
        (BAYES[13], "3y^2 + 6", "1.4142"),
        (BAYES[3], "cosh(y)", "1.5708"),
        (BAYES[4], "y^2 + 2", "1.4142"),
        (read_subject("density", "(y^4 + 2y^2 + 1)/(y^2 + 1)^2"), "y^2 + 1", "1"),
        (read_subject("density", "1 + 1/(y^2 + 1) - 2/(2y^2 + 2)"), "y^2 + 1", "1"),
        (read_subject("density", "sqrt(y^2 + 1) (y^2 + 1)^1.5/(y^2 + 1)^2"), "y^2 + 1", "1"),
        (read_subject("density", "exp(1/y) exp(-1/y)"), "y", "0"),
        (read_subject("log-density", "log(exp(1/y)) - 1/y"), "y", "0"),
        (read_subject("log-density", "log(2y^2 + 2) - log(y^2 + 1)"), "y^2 + 1", "1"),
        (read_subject("rule", "coth(y) - 1/y"), "y", "0"),
        (read_subject("rule", "y/2 + (4y^3 + 400y)/(y^4 + 200y^2 + 10000)"), "y^2 + 100", "10"),
    ],
    ids=str,
)
@pytest.mark.parametrize("radius", ["0.001", "0.3", "-0.001"])
def test_a_pole_that_cancels_or_is_allowed_has_no_order_to_convict_it(
    subject, part, height, radius
):
    witness = {"test": "order", "from": "1", "part": part, "centre": ["0", height], "bits": 64}
    assert not recheck(Certificate(subject_json(subject), {**witness, "radius": radius})).valid


def test_the_order_test_needs_the_zero_to_be_in_the_square():
    subject = subject_json(read_subject("density", "1/(y^2 + 1)"))
    witness = {"test": "order", "from": "0", "part": "y^2 + 1", "radius": "0.01", "bits": 64}
    found = [accepted(subject, {**witness, "centre": ["0", t]}) for t in ("1.005", "1.02")]
    assert found == [True, False]
    with pytest.raises(BadInput, match='certificate\'s "part"'):
        recheck(Certificate(subject, {**witness, "part": "y +"}))


def test_a_sigma_that_the_precision_cannot_resolve_proves_nothing():
    subject = subject_json(read_subject("rule", "tanh(y)", "1 + 1e20 pi - 1e20 pi"))
    witness = {"test": "moments", "at": "1", "centre": "0", "vector": ["1", "1"], "bits": 32}
    assert not recheck(Certificate(subject, witness)).valid


@pytest.mark.parametrize("path", REFUTATIONS, ids=lambda path: path.stem)
def test_a_missing_or_misshapen_field_is_bad_input(path):
    document = json.loads(path.read_bytes())
    for part in ("subject", "witness"):
        for name, old in document[part].items():
            for new in MISSHAPEN:
                if new == [] and isinstance(old, list) and name in ("via", "vector"):
                    continue
                with pytest.raises(BadInput):
                    recheck(
                        Certificate.from_json({**document, part: {**document[part], name: new}})
                    )


def test_a_damaged_file_is_judged_or_refused_and_never_crashes(tmp_path):
    draw, outcomes, damaged = random.Random(0), set(), tmp_path / "damaged.json"
    for _ in range(600):
        data = bytearray(draw.choice(REFUTATIONS).read_bytes())
        place = draw.randrange(len(data))
        data[place : place + draw.choice([0, 1, 1, 5])] = draw.choice(
            b'0 9 - e / " [ } , \xff y .'.split()
        )
        damaged.write_bytes(data)
        try:
            outcomes.add(recheck(Certificate.load(damaged)).valid)
        except BadInput:
            outcomes.add(None)
    assert outcomes == {True, False, None}


@pytest.mark.parametrize(
    ("formula", "witness"),
    [
        ("+".join(["erf(y)"] * 5000), {"test": "ridge", "point": ["1", "1"]}),
        (
            "exp(sin(y))" + "*cos(y)" * 50,
            {"test": "moments", "at": "1", "centre": "0", "vector": ["1"] * 401},
        ),
        ("sqrt(3exp(y))", {"test": "ridge", "point": ["0", "1e100"]}),
    ],
    ids=["functions", "series", "path"],
)
def test_a_certificate_that_asks_for_too_much_is_refused(formula, witness):
    certificate = Certificate(
        subject_json(read_subject("density", formula)), {**witness, "bits": 16384}
    )
    with pytest.raises(BadInput, match="limit"):
        recheck(certificate)


LONG = "y-" * 150_000 + "y"


@pytest.mark.parametrize(
    ("format", "formula", "point", "cause"),
    [
        (2, LONG + "*", ["0", "1"], "out of place"),
        (2, LONG, None, '"point"'),
        (1, LONG[-90_001:], None, '"point"'),
        (2, LONG + "+" + LONG, ["0", "1"], "400,000 symbols"),
        (2, "(" * 5000 + "y" + ")" * 5000, ["0", "1"], "nested past the limit"),
        (2, "y < 1", ["0", "1"], '"formula"'),
        (2, "2y", ["0", "1"], "strict form"),
    ],
    ids=["last", "witness", "old", "length", "depth", "condition", "friendly"],
)
def test_a_malformed_certificate_is_refused_before_its_formula_is_built(
    format, formula, point, cause, monkeypatch
):
    monkeypatch.delattr("verify.kernel.expr.tree.add")
    subject = {"kind": "rule", "formula": formula, "sigma": "1"}
    with pytest.raises(BadInput, match=cause):
        recheck(Certificate(subject, {"test": "ridge", "point": point, "bits": 64}, format))


@pytest.mark.parametrize(
    ("sigma", "part"), [(LONG.replace("y", "1"), "y"), ("1", LONG)], ids=["σ", "u"]
)
def test_the_reading_of_sigma_and_of_a_witness_is_paid_for_in_advance(sigma, part, monkeypatch):
    monkeypatch.delattr("verify.kernel.expr.tree.add")
    witness = {"test": "order", "from": "0", "part": part, "centre": ["0", "1"], "radius": "1"}
    with pytest.raises(BadInput, match="more arithmetic"):
        recheck(Certificate({"kind": "rule", "formula": "y", "sigma": sigma}, witness, 2))


def test_arithmetic_on_long_numbers_in_a_formula_is_counted():
    subject = {"kind": "rule", "formula": "+".join(["y*9^4000"] * 20_000), "sigma": "1"}
    with pytest.raises(BadInput, match="more arithmetic"):
        recheck(Certificate(subject, {"test": "ridge", "point": ["0", "1"], "bits": 64}, 2))


def test_a_long_exponent_and_a_table_of_long_numbers_are_counted():
    subject = {"kind": "rule", "formula": "y^1" + "0" * 3000, "sigma": "1"}
    with pytest.raises(BadInput, match="more arithmetic"):
        recheck(Certificate(subject, {"test": "ridge", "point": ["0", "1"]}, 2))
    rows = [[f"{k}e-3990", "1e3999", "1e-3999", "1e-3999"] for k in range(1, 5000)]
    table = {"kind": "table", "of": "rule", "sigma": "1", "rows": rows}
    with pytest.raises(BadInput, match="more arithmetic"):
        recheck(Certificate(table, {"test": "table", "weights": []}, 2))


@pytest.mark.parametrize("sigma", ["exp(1e30)", "exp(-1e30)"])
def test_a_ball_that_is_too_long_for_a_rational_does_not_abort_the_process(sigma):
    rows = [[y, value, "0.01", "0"] for y, value in (("-1", "1"), ("0", "9"), ("1", "1"))]
    weights = [{"row": k, "sign": (-1) ** k, "log_weight": "0"} for k in range(3)]
    table = {"kind": "table", "of": "density", "sigma": sigma, "rows": rows}
    checked = recheck(Certificate(table, {"test": "table", "weights": weights, "bits": 256}, 2))
    assert not checked.valid and "past the limit" in checked.statement


def test_gamma_of_y_is_read_as_it_is_in_the_grammar():
    subject = {"kind": "density", "formula": "gamma(y + 3)", "sigma": "1"}
    assert not recheck(Certificate(subject, {"test": "ridge", "point": ["0", "1"]}, 2)).valid
    witness = {"test": "pole", "from": "0", "via": [], "centre": ["-3", "0"], "radius": "1/4"}
    assert recheck(Certificate(subject, {**witness, "power": 0}, 2)).valid


def test_the_command_tells_valid_from_invalid_from_malformed(cli, tmp_path):
    text = (FOLDER / "ridge-quartic.json").read_text()
    files = {
        "valid": "\ufeff" + text.replace("\n", "\r\n"),
        "invalid": text.replace("y^4", "y^2"),
        "truncated": text[:-20],
        "digits": text.replace("128", "3000000000"),
        "later": text.replace('"format": 1', '"format": 3'),
        "twice": text.replace('"kind"', '"formula": "0", "kind"'),
        "nested": "[" * 100_000,
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content.encode())
    for name in [*files, "absent"]:
        result = cli("recheck", name, "--json")
        assert result.returncode == {"valid": 0, "invalid": 1}.get(name, 2), name
        if result.returncode < 2:
            assert json.loads(result.stdout)["valid"] == (name == "valid")
        else:
            assert not result.stdout and result.stderr.count("\n") == 1


@pytest.mark.parametrize("paths", [FIXTURES, STRICT], ids=["all", "strict"])
def test_the_command_imports_no_search_and_no_algebra_system(paths):
    script = (
        "import sys; from verify.cli import verify\n"
        "for path in sys.argv[1:]:\n"
        "    try: verify(['recheck', path])\n"
        "    except SystemExit as exit: assert exit.code == 0\n"
        "print(*sys.modules, file=sys.stderr)"
    )
    run = subprocess.run([sys.executable, "-c", script, *paths], capture_output=True, check=True)
    loaded = set(run.stderr.decode().split())
    assert ("verify.formula.grammar" in loaded) == (paths != STRICT)
    assert "verify.kernel.checks.ridge" in loaded
    assert not loaded & {"sympy", "scipy", "numpy", "mpmath", "verify.decide"}

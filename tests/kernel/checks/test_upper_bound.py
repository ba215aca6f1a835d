import pytest

from verify.errors import BadInput
from verify.formula.reading import read_subject
from verify.kernel.allowance import TooMuchWork
from verify.kernel.certificate import Certificate
from verify.kernel.recheck import recheck


def atom(at, weight="1"):
    return {"family": "atom", "at": at, "weight": weight}


TANH = [atom("-1"), atom("1")]  # the prior whose rule is tanh y


def check(formula, upper, kind="rule", prior=TANH, **more):
    subject = {"kind": kind, "formula": read_subject(kind, formula).formula, "sigma": "1"}
    witness = {"test": "distance", "from": "-1", "to": "2", "upper": upper, "prior": prior, **more}
    return recheck(Certificate(subject, witness, 2))


def test_an_upper_bound_alone_is_a_statement_and_no_verdict():
    found = check("tanh(y)", "1e-12")
    assert found.valid and found.verdict is None
    assert "2 atoms is within 1e-12 of" in found.statement and "No prior" not in found.statement


@pytest.mark.parametrize(
    ("kind", "formula", "knots"),
    [
        ("rule", "tanh(y) + cos(y - 1/3)/10", []),
        ("rule", "tanh(y) + (y - 2)/30", []),  # at an end
        ("rule", "tanh(y) + exp(-1e20 (y - 0.123456)^2)/10", []),  # between any grid's points
        ("rule", "tanh(y) + (abs(y - 1/pi) < 1e-12)/10", []),
        ("rule", "tanh(y) + sign(y)/10", []),
        ("rule", "tanh(y) + sin(y)/y/10", ["0"]),
        ("rule", "tanh(y) + sqrt((y + 1)/3)/10", []),
        ("log-density", "log(cosh(y)) - y^2/2 - abs(y - 1/pi)/10", []),
        ("log-density", "log(cosh(y)) - y^2/2 + piecewise(y < 1/pi, 1/pi, y)/10", ["1/pi"]),
        ("density", "exp(-(y - 1.1)^2/2) + exp(-(y + 0.9)^2/2 - 0.2)", []),
    ],
)
def test_the_bound_is_valid_just_above_the_truth_and_not_just_below(kind, formula, knots):
    assert check(formula, "0.10001", kind, knots=knots).valid
    assert not check(formula, "0.09999", kind, knots=knots).valid


@pytest.mark.parametrize("knots", [[], ["0"], ["1/2"], ["1/pi"], ["0", "1/pi", "1/2"], ["0.3183"]])
@pytest.mark.parametrize(
    "jump",
    [
        "1e-9 sign(y)",
        "1e-300 sign(y - 1/2)",  # the checker's first cell is halved here
        "1e-300 (y > 1/pi)",
        "(abs(y - 1/pi) < 1e-100)",
        "(0 < y < 1e-100)",
        "1e-9 atan(1/y)",
        "1e-9 y/sqrt(y^2)",
        "1e-9 (y > 0) sin(y)/y",
        "1e-9 (y^2 - 1e-10)^1.5",  # it has a hole
    ],
)
def test_no_knots_carry_a_bound_across_a_jump_of_a_log_density(jump, knots):
    assert check("-y^2/2 + abs(y)", "1000", "log-density", knots=knots).valid
    assert not check(f"-y^2/2 + {jump}", "1000", "log-density", knots=knots).valid


@pytest.mark.parametrize("knots", [["1", "0"], ["0", "0"], ["3"], ["2"], ["log(-1)"]])
def test_knots_must_increase_within_the_interval(knots):
    assert not check("tanh(y)", "1", knots=knots).valid


@pytest.mark.parametrize("formula", ["1/y", "sqrt(y)", "piecewise(y > 0, 1)", "tan(y)"])
def test_a_pole_or_a_hole_has_no_bound(formula):
    assert not any(check(formula, "1e6", knots=knots).valid for knots in ([], ["0"], ["pi/2"]))


@pytest.mark.parametrize(
    "prior",
    [
        [],
        [*TANH, atom("0", "-1e-30")],
        [atom("-1", "-1"), atom("1", "-1")],
        [*TANH, atom("0", "0")],
        [*TANH, atom("log(0)")],
        [*TANH, atom("1000", "exp(497000)")],  # it takes over at y = 3
        [*TANH, {"family": "normal", "mean": "0", "variance": "1", "weight": "1e-30"}],
    ],
)
def test_a_wrong_prior_is_invalid(prior):
    assert check("tanh(y)", "0.1", to="3.1").valid
    assert not check("tanh(y)", "0.1", prior=prior, to="3.1").valid


def test_a_single_value_cannot_serve_a_lower_bound_beside_an_upper_one():
    places = {"side": 0, "sign": -1}, {"side": 1, "sign": 1}
    lower = {"lower": "2", "weights": [{"y": "0", "log_weight": "0", **p} for p in places]}
    assert check("piecewise(y == 0, 5, tanh(y))", "0.1").valid
    assert not check("piecewise(y == 0, 5, tanh(y))", "0.1", **lower).valid


@pytest.mark.parametrize(
    "changes",
    [{"upper": 1}, {"prior": None}, {"prior": TANH * 1001}, {"knots": ["y"]}, {"lower": "0.1"}],
)
def test_a_malformed_witness_is_bad_input(changes):
    with pytest.raises(BadInput):
        check("tanh(y)", **{"upper": "1", **changes})


@pytest.mark.parametrize(
    ("formula", "changes"),
    [
        ("tanh(y) + sin(1e9 y) - sin(1e9 y + 1e-9)", {}),
        ("tanh(y)", {"prior": [atom("+".join(["pi"] * 100_000), str(k)) for k in range(9)]}),
    ],
    ids=["cells", "constants"],
)
def test_a_witness_cannot_keep_the_checker_busy(formula, changes):
    with pytest.raises(TooMuchWork):
        check(formula, "0.1", **changes)

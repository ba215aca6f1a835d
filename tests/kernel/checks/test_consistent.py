from math import cosh, exp, log, tanh

import pytest

from verify.errors import BadInput
from verify.kernel.certificate import Certificate
from verify.kernel.recheck import recheck

FUNCTIONS = {
    "rule": tanh,
    "density": lambda y: 7 * cosh(y) * exp(-y * y / 2),
    "log-density": lambda y: 7 + log(cosh(y)) - y * y / 2,
}
ATOMS = ("-1", "1"), ("1", "1")  # places and weights

each_kind = pytest.mark.parametrize("kind", FUNCTIONS)


def check(kind, atoms=ATOMS, off=0.0, moved=0.0, y_tolerance="0", **more):
    """The last row's value is `off`, and is that of a y which has `moved`."""
    rows = [[str(y), repr(FUNCTIONS[kind](y)), "0", "1e-9"] for y in range(-2, 2)]
    rows.append(["2", repr(FUNCTIONS[kind](2 + moved) + off), y_tolerance, "1e-9"])
    prior = [{"family": "atom", "at": at, "weight": weight} for at, weight in atoms]
    subject = {"kind": "table", "of": kind, "sigma": "1", "rows": rows}
    return recheck(Certificate(subject, {"test": "consistent", "prior": prior, **more}, 2))


@each_kind
def test_a_prior_that_reproduces_the_table_is_the_finding(kind):
    found = check(kind, off=9e-10)
    assert (found.valid, found.verdict, len(found.finding.prior)) == (True, "consistent", 2)


@each_kind
@pytest.mark.parametrize("off", [3e-9, -3e-9, -100])
def test_one_row_beyond_its_tolerance_is_enough(kind, off):
    assert not check(kind, off=off).valid


@each_kind
@pytest.mark.parametrize(
    "atoms",
    [(), (*ATOMS, ("0", "-1e-30")), (("-1", "-1"), ("1", "-1")), (("-1", "1"), ("1", "1.000001"))],
)
def test_a_wrong_or_negative_weight_is_invalid(kind, atoms):
    assert not check(kind, atoms).valid


@each_kind
def test_a_shift_may_use_the_tolerance_of_y_and_no_more(kind):
    shifts = [["0", "0"]] * 4
    assert check(kind, moved=0.05, y_tolerance="0.1", shifts=[*shifts, ["0.5", "0.5"]]).valid
    assert not check(kind, moved=0.05, y_tolerance="0.1", shifts=[*shifts, ["0", "0"]]).valid
    for wrong in [*shifts, ["5", "5"]], shifts, [*shifts, "0"]:
        with pytest.raises(BadInput, match="shifts"):
            check(kind, moved=0.05, y_tolerance="0.01", shifts=wrong)

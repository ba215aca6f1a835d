import json
import subprocess
import sys
from pathlib import Path

import pytest

from verify.errors import BadInput
from verify.kernel.allowance import TooMuchWork
from verify.kernel.certificate import Certificate
from verify.kernel.recheck import recheck

FIXTURES = Path(__file__).parents[2] / "fixtures" / "certificates"
DISTANCES = ["distance-formula", "distance-jump", "distance-rule-table", "distance-density-table"]
TABLES = ["table-density", "table-log-density", "table-rule"]


def valid(name, part=None, **changes):
    document = json.loads((FIXTURES / f"{name}.json").read_text(encoding="utf-8"))
    for field, change in changes.items():
        document[part][field] = change(document[part][field]) if callable(change) else change
    return recheck(Certificate.from_json(document)).valid


def each(**changes):
    return lambda weights: [{**weight, **changes} for weight in weights]


@pytest.mark.parametrize("name", DISTANCES + TABLES)
def test_a_saved_certificate_is_valid_until_its_weights_are_touched(name):
    assert valid(name)
    assert not valid(name, "witness", weights=lambda ws: [{**w, "sign": -w["sign"]} for w in ws])
    assert not valid(name, "witness", weights=lambda ws: [w for w in ws if w["sign"] > 0])
    assert not valid(name, "witness", weights=[])


@pytest.mark.parametrize("name", DISTANCES)
def test_a_bound_cannot_be_raised(name):
    assert not valid(name, "witness", lower=lambda text: f"{1.05 * float(text):.6f}")
    assert not valid(name, "witness", lower="0")


@pytest.mark.parametrize(
    ("name", "part", "changes"),
    [
        ("distance-formula", "subject", {"formula": "y/2"}),
        ("distance-formula", "subject", {"formula": "log(y)"}),
        ("distance-formula", "subject", {"sigma": "1/10"}),
        ("distance-formula", "witness", {"to": "2"}),
        ("distance-jump", "witness", {"weights": each(side=1)}),
        ("distance-jump", "witness", {"from": "-1", "to": "1"}),
        ("table-density", "subject", {"sigma": "1/2"}),
        ("table-density", "subject", {"rows": lambda rows: [[*r[:3], "0.2"] for r in rows]}),
        ("table-density", "subject", {"rows": lambda rows: [[*r[:2], "1", r[3]] for r in rows]}),
        (
            "table-log-density",
            "subject",
            {"rows": lambda rows: [[r[0], "0", *r[2:]] for r in rows]},
        ),
        ("table-rule", "subject", {"rows": lambda rows: [[r[0], r[0], *r[2:]] for r in rows]}),
    ],
)
def test_a_certificate_does_not_carry_over(name, part, changes):
    assert not valid(name, part, **changes)


@pytest.mark.parametrize(
    ("name", "part", "changes"),
    [
        ("distance-formula", "witness", {"weights": each(sign=0)}),
        ("distance-formula", "witness", {"weights": each(log_weight=0.5)}),
        ("distance-formula", "witness", {"weights": [7]}),
        ("distance-formula", "witness", {"test": "table"}),
        ("distance-density-table", "witness", {"weights": each(row=-1)}),
        ("table-rule", "witness", {"weights": each(row=999)}),
        ("table-rule", "subject", {"rows": lambda rows: rows[::-1]}),
        ("table-rule", "subject", {"rows": lambda rows: [[*r[:3], "-1"] for r in rows]}),
        ("table-rule", "subject", {"rows": [["1", "2"]]}),
        ("table-rule", "subject", {"of": "mass"}),
    ],
)
def test_a_malformed_certificate_is_bad_input(name, part, changes):
    with pytest.raises(BadInput):
        valid(name, part, **changes)


def test_the_checkers_load_no_search():
    code = (
        "import sys, verify.kernel.checks.distance;"
        "print(*sorted({'numpy', 'sympy', 'verify.decide', 'verify.explain'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def about_a_rule(formula, places, lower="1"):
    weights = [{"y": y, "side": side, "sign": sign, "log_weight": "0"} for y, side, sign in places]
    witness = {"test": "distance", "from": "-1", "to": "3000", "lower": lower, "bits": 256}
    subject = {"kind": "rule", "formula": formula, "sigma": "1"}
    return Certificate(subject, {**witness, "weights": weights})


@pytest.mark.parametrize(("test", "defined"), [("y", True), ("y^2/y", False)])
def test_a_rule_has_no_value_of_its_own_where_it_is_undefined(test, defined):
    formula = f"piecewise({test} <= 0 and {test} >= 0, 7, y/2)"
    assert recheck(about_a_rule(formula, [("0", 0, -1), ("0", 1, 1)])).valid is defined


def long_table(digits):
    rows = [[f"{k}.{'7' * digits}", "-1", f"1/{3**digits + k}", "0"] for k in range(2000)]
    weights = [{"row": k, "sign": 1, "log_weight": "0"} for k in range(2000)]
    subject = {"kind": "table", "of": "density", "sigma": "1", "rows": rows}
    return Certificate(subject, {"test": "table", "bits": 256, "weights": weights})


@pytest.mark.parametrize(
    "make",
    [
        lambda: about_a_rule("+".join(f"sin({k}y)/y" for k in range(1, 300)), [("0", 1, 1)] * 2000),
        lambda: about_a_rule("abs((y + 1)^900 - (1 - y)^900)", [("0", 1, 1)] * 2000),
        lambda: long_table(3),
        lambda: long_table(500),
    ],
)
def test_a_certificate_cannot_keep_the_checker_busy(make):
    with pytest.raises(TooMuchWork):
        recheck(make())

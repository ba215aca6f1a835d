import json
import subprocess
import sys
from pathlib import Path

import pytest

from verify.errors import BadInput
from verify.kernel.certificate import Certificate
from verify.kernel.recheck import recheck

FIXTURES = Path(__file__).parents[1] / "fixtures" / "certificates"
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
        "import sys, verify.kernel.distance, verify.kernel.table;"
        "print(*sorted({'numpy', 'scipy', 'sympy', 'verify.decide'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""

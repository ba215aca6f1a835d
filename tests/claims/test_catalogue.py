import pytest

from verify import BadInput, select
from verify.claims import Status


def declare(id, options=""):
    return f'\n@claim("{id}", {options})\ndef check():\n    "True."\n    return identity(x, x)\n'


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (declare("a.b") + declare("a.b", "source='s'"), "duplicate id a.b"),
        (declare("a.b") + declare("a.b"), "duplicate id a.b"),
        (declare("tweedie.mean"), "duplicate id tweedie.mean"),
        (
            declare("a.b", "uses=['tweedie.meen']"),
            "unknown claim, tweedie.meen. Did you mean tweedie.mean?",
        ),
        (declare("a.b", "uses=['a.c']") + declare("a.c", "uses='a.b'"), "cycle: a.. → a.. → a"),
        (declare("a.b", "uses=['a.b']"), "cycle"),
        (declare("a.b", "uses=['risk.admissible']"), "false as written"),
        (declare("a b"), "no claim id"),
        ("@claim\ndef check(): pass", "needs an id"),
        ("@claim('a.b')\ndef check(): pass", "no statement"),
        ("@claim('a.b')\n@mutant(z=1)\ndef check(y=0): 'True.'", "no parameter"),
        ("@mutant(y=1)\n@claim('a.b')\ndef check(y=0): 'True.'", "below @claim"),
        ("", "declares no claims"),
        ("def broken(:", "SyntaxError"),
        ("1 / 0", "line 4: ZeroDivisionError"),
        ("raise SystemExit(0)", "SystemExit"),
    ],
)
def test_a_faulty_file_is_a_clear_error(claims_file, body, message):
    with pytest.raises(BadInput, match=message):
        select([claims_file(body)])


def test_two_claims_whose_functions_share_a_name_are_both_found(claims_file):
    _, chosen = select([claims_file(declare("a.b") + declare("a.c"))])
    assert [claim.id for claim in chosen] == ["a.b", "a.c"]


def test_a_claim_may_rest_on_another_file(claims_file):
    first = claims_file(declare("a.b"), "first_claims.py")
    second = claims_file(declare("a.c", "uses=['a.b', 'west.variance']"), "second.py")
    catalogue, chosen = select([second, first])
    assert [claim.id for claim in chosen] == ["a.c", "a.b"]
    assert catalogue.foundations("a.c") == ["a.b", "west.variance", "west.mean"]


def test_selection_by_topic_and_id_has_no_repeats():
    _, chosen = select(["west", "west.mean", "risk.admissible"])
    assert [claim.id for claim in chosen] == ["west.mean", "west.variance", "risk.admissible"]


def test_every_built_in_claim_has_a_source_and_every_erratum_a_repair():
    catalogue, claims = select()
    assert all(claim.source for claim in claims)
    for claim in claims:
        if claim.status is Status.REFUTED:
            assert claim.commentary
            assert catalogue[f"{claim.id}.repair"].status is Status.HOLDS


def test_the_reference_inventory_is_covered(shared):
    catalogue, _ = select()
    rows = [line for line in (shared / "claims.md").read_text().splitlines() if line[:3] == "| `"]
    assert len(rows) > 50
    for row in rows:
        expected = Status.REFUTED if "**refuted**" in row else Status.HOLDS
        claim = catalogue[row.split("`")[1]]
        assert claim.status is expected
        assert claim.needs or "*needs*" not in row

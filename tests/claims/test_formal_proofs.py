"""The suite's own proofs in Coq: each is named by a claim, and a fault in one turns a run red."""

import re
import shutil
from pathlib import Path

import pytest

import proofs_checks
from verify.claims import select

FORMAL = Path(proofs_checks.__file__).with_name("formal")
# Robbins's formula alone, so that only a few short files are compiled.
THEOREMS = """From Tweedie Require Import Statements Robbins.
Theorem robbins : robbins_statement. Proof. exact Robbins.robbins. Qed.
"""
CLAIM = '''from verify.claims import claim, prove
@claim("mine.robbins", formal="formal/Theorems.v:robbins")
def robbins():
    """Robbins's formula holds."""
    return prove("x^2 >= 0")
'''


def test_each_theorem_belongs_to_a_claim_so_that_its_axioms_are_checked():
    named = {x for claim in select([])[1] for x in claim.theorems}
    assert all(x.statement.startswith(f"Definition {x.name}_statement") for x in named)
    stated = re.findall(r"Definition (\w+)_statement", (FORMAL / "Statements.v").read_text())
    assert {x.name for x in named} == {*stated, "every_measure"}


@pytest.mark.parametrize(
    ("file", "old", "new", "outcome"),
    [
        ("Robbins.v", "Qed.", "Qed.", "1 formal"),
        ("Robbins.v", "field;", "", "Coq rejects Robbins.v"),
        ("Robbins.v", "Qed.", "Admitted.", "rests on Robbins.poisson_step"),
        ("Statements.v", "(INR y + 1) * m", "(INR y - 1) * m", "Coq rejects Robbins.v"),
    ],
    ids=["unchanged", "broken", "admitted", "a sign changed"],
)
def test_a_fault_turns_the_run_red(cli, tmp_path, coq, file, old, new, outcome):
    folder = shutil.copytree(FORMAL, tmp_path / "formal")
    (folder / "Theorems.v").write_text(THEOREMS)
    text = (folder / file).read_text(encoding="utf-8")
    assert old in text
    (folder / file).write_text(text.replace(old, new, 1), encoding="utf-8")
    (tmp_path / "mine.py").write_text(CLAIM)
    done = cli("run", "mine.py", "--formal")
    assert done.returncode == (old != new)
    assert outcome in " ".join(done.stdout.split())

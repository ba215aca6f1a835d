"""Formal evidence is given only for a theorem that Coq has accepted in this run."""

import json

import pytest

from verify.claims import claim
from verify.claims.formal.axioms import foreign_assumptions
from verify.claims.formal.steps import formal_steps
from verify.claims.formal.theorem import Theorem
from verify.errors import BadInput

BASE = "Lemma twice : forall n, n + n = 2 * n.\nProof. intro. simpl. now rewrite <- plus_n_O. Qed."
MINE = """Require Import Base.
(* Theorem double : False. (* It was wrong. *) *)
Definition double_statement : Prop := forall n, n + n = 2 * n.
Theorem double : double_statement. Proof. exact twice. Qed.
Lemma later : 1 = 0. Admitted.
Theorem admitted : 1 = 0. Proof. exact later. Qed.
Module Classical_Prop. Axiom classic : 1 = 0. End Classical_Prop.
Import Classical_Prop.
Theorem assumed : 1 = 0. Proof. exact classic. Qed.
Unset Guard Checking. Fixpoint loop (n : nat) : 1 = 0 := loop n. Set Guard Checking.
Theorem unguarded : 1 = 0. Proof. exact (loop 0). Qed.
Section S. Hypothesis absurd : 0 = 1. Theorem hidden : 1 = 0. Proof. now symmetry. Qed. End S.
"""
STATED = "Definition double_statement : Prop := forall n, n + n = 2 * n."
CLAIM = '''
@claim("mine.{name}", formal="coq/Mine.v:{name}", outline=True, cites="the converse")
def check():
    """Twice a number is <b>its sum</b> with itself."""
    return prove("x + x {relation} 2x")
'''


def write(folder, *names, base=BASE, relation="=="):
    (folder / "coq").mkdir()
    (folder / "coq/Base.v").write_text(base)
    (folder / "coq/Mine.v").write_text(MINE)
    (folder / "coq/Unrelated.v").write_text("This is no Coq.")
    claims = "".join(CLAIM.format(name=name, relation=relation) for name in names)
    (folder / "mine.py").write_text(f"from verify.claims import claim, prove\n{claims}")


def results(done):
    return {r["id"].removeprefix("mine."): r for r in json.loads(done.stdout)["claims"]}


def test_only_a_proof_without_assumptions_of_its_own_is_formal(cli, tmp_path, coq):
    write(tmp_path, "double", "admitted", "assumed", "unguarded", "hidden", "missing")
    done = cli("run", "mine.py", "--formal", "--json")
    found = results(done)
    assert done.returncode == 1
    assert (found["double"]["evidence"], found["double"]["scope"]) == ("formal", "general")
    assert found["double"]["coq"] == {"double": STATED}
    assert found["hidden"]["coq"] == {"hidden": "0 = 1 -> 1 = 0"}
    causes = {"admitted": "later", "assumed": "classic", "unguarded": "loop", "missing": "no such"}
    for name, cause in causes.items():
        assert (found[name]["status"], found[name]["evidence"]) == ("failed", "symbolic")
        assert cause in found[name]["problem"]
    assert {file.suffix for file in (tmp_path / "coq").iterdir()} == {".v"}


def test_a_project_may_have_folders_and_a_lost_theorem_fails_alone(tmp_path, coq):
    total = " + ".join("1" * 60)
    files = {
        "_CoqProject": "# -Q . Old\n-R theories My.Own\n-arg -w -arg -all",
        "theories/Lib/Base.v": BASE,
        "theories/Main.v": f"""From My.Own Require Import Lib.Base. Require RelationalChoice.
            Theorem choice : True. pose proof RelationalChoice.relational_choice. exact I. Qed.
            Theorem long : {total} = 60. reflexivity. Qed.
            Theorem twice : 1 = 0. Abort.
            Module M. Theorem inner : True. exact I. Qed. End M. Import M.""",
    }
    (tmp_path / "theories/Lib").mkdir(parents=True)
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    names = "Lib/Base.v:twice", "Main.v:choice", "Main.v:long", "Main.v:twice", "Main.v:inner"
    theorems = [Theorem.named(name, tmp_path / "theories") for name in names]
    steps = list(map(formal_steps(theorems, 1, None).get, theorems))
    assert [step.shown for step in steps] == [True, True, True, False, False]
    assert " ".join(steps[2].found.split()) == f"{total} = 60"
    assert "aborted, or it stands inside a module" in steps[3].found


def test_a_broken_file_fails_the_claims_that_import_it(cli, tmp_path, coq):
    write(tmp_path, "double", base=BASE.replace("2 * n", "3 * n"))
    done = cli("run", "mine.py", "--formal")
    assert done.returncode == 1
    assert "Coq rejects Base.v" in done.stdout


def test_a_theorem_does_not_rescue_a_check_that_fails(cli, tmp_path, coq):
    write(tmp_path, "double", relation="<")
    found = results(cli("run", "mine.py", "--formal", "--json"))["double"]
    assert found["status"] == "failed"
    assert found["evidence"] != "formal"


def test_without_the_option_nothing_is_formal_and_the_statement_is_shown(cli, tmp_path):
    write(tmp_path, "double")
    shown = cli("explain", "mine.double", "mine.py").stdout
    assert "(symbolic, outline)" in shown
    assert "has not confirmed:\n  Definition double_statement : Prop := forall n, n + n" in shown


def test_the_report_and_its_graph_show_the_statement(cli, tmp_path, coq):
    write(tmp_path, "double")
    assert cli("report", "site", "mine.py", "--formal").returncode == 0
    for page in "claims/mine.double.html", "graph.html":
        text = (tmp_path / "site" / page).read_text()
        assert STATED in text
        assert "not confirmed" not in text
    assert "Coq </tspan>" in text


def test_without_coq_the_option_names_the_packages(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    done = cli("run", "tweedie.mean", "--formal")
    assert done.returncode == 2
    assert "apt-get install coq libcoq-coquelicot libcoq-interval" in done.stderr


def test_a_missing_library_names_the_packages_too(cli, tmp_path, coq):
    write(tmp_path, "double", base="From mathcomp Require Import no_such_part.")
    done = cli("run", "mine.py", "--formal")
    assert done.returncode == 2
    assert "libcoq-mathcomp-analysis" in done.stderr


def test_a_file_of_ones_own_cannot_pose_as_a_library():
    printed = "Axioms:\nClassical_Prop.classic\n  : forall P : Prop, P \\/ ~ P\n"
    assert foreign_assumptions(printed, ["Mine"]) == []
    assert foreign_assumptions(printed, ["Classical_Prop"]) == ["Classical_Prop.classic"]


@pytest.mark.parametrize("reference", ["Mine.v", "double", "Mine.v:a b", "Mine.v:x. Axiom y", 3.0])
def test_a_malformed_reference_is_refused(reference):
    with pytest.raises(BadInput, match=r"FILE\.v:THEOREM"):
        claim("mine.x", formal=[reference])


def test_a_comment_is_no_statement(tmp_path):
    (file := tmp_path / "A.v").write_text("(* (* *) Theorem a : False. *) Theorem a' : True.")
    assert Theorem(file, "a").statement == ""
    assert Theorem(file, "a'").statement == "Theorem a' : True."

"""A verdict of `verify prove` as a Coq file."""

from verify.decide.prove.result import Proved
from verify.errors import NotShown
from verify.export import linear
from verify.export.library import assemble
from verify.export.regions import bounded, evaluation, throughout
from verify.export.script import Script
from verify.export.terms import (
    argument,
    conjunction,
    is_positive,
    proposition,
    requirements,
    variable,
    without_gamma,
)
from verify.kernel.expr import tree as t
from verify.kernel.expr.strict import read
from verify.kernel.statement import Statement

MEANING = "(* Coq gives 1/0 and ln 0 a value. This says that the formulas need no such value. *)"


def inequality_file(proved: Proved) -> str:
    """The text of the file; or NotShown, with the reason that there is none."""
    tree, conditions, names = proved.subject
    subject = Statement(without_gamma(tree), tuple(map(without_gamma, conditions)), names)
    if proved.verdict == "undecided":
        raise NotShown("an undecided statement has no proof")
    if proved.counterexample is None:
        return _proof(subject)
    point = {name: read(text) for name, text in proved.counterexample.items()}
    return _counterexample(subject, point)


def _proof(subject: Statement) -> str:
    if subject.tree.relation == "==":
        raise NotShown("identities are not exported")
    _require_exact_domains(subject)
    conditions, needed, script = _region(subject), requirements(subject.tree), Script()
    names = " ".join(map(variable, subject.variables))
    if names or conditions:
        script.add(f"intros {names}{' region. hide region' * bool(conditions)}.")
    region = bounded(subject.variables, tuple(conditions), script)
    for goal in needed:
        script.add("split.")
        script.goal(throughout(goal, region))
    goal = subject.tree
    script.goal(throughout(goal, region))
    lines = [f"forall {names} : R,"] * bool(names)
    lines += [f"{conjunction(conditions)} ->"] * bool(conditions)
    return _file("is true", [*lines, *_conclusion(needed, goal)], script)


def _counterexample(subject: Statement, point: dict[str, t.Node]) -> str:
    conditions, needed, script = _region(subject), requirements(subject.tree), Script()
    failure, names = linear.negation(subject.tree), " ".join(map(variable, subject.variables))
    if names:
        script.add(f"exists {', '.join(argument(point[name]) for name in subject.variables)}.")
    for goal in *conditions, *needed:
        script.add("split.")
        script.goal(evaluation(goal, point))
    script.goal(evaluation(failure, point))
    lines = [f"exists {names} : R,"] * bool(names)
    lines += [f"{conjunction(conditions)} /\\"] * bool(conditions)
    claimed = f"(* This is the contrary of {proposition(subject.tree)}. *)"
    *meaning, last = _conclusion(needed, failure)
    return _file("is false", [*lines, *meaning, claimed, last], script)


def _region(subject: Statement) -> list[t.Comparison]:
    """A condition holds only where it has a value."""
    return [*dict.fromkeys(c for own in subject.conditions for c in (*requirements(own), own))]


def _require_exact_domains(subject: Statement) -> None:
    """A hypothesis that left out some points of the region would weaken the theorem."""
    for node in t.nodes(t.Logic("and", subject.conditions)):
        if isinstance(node, t.Power) and node.exponent.varies and not is_positive(node.base):
            raise NotShown("a condition has a varying power of what may not be positive")


def _conclusion(needed: list[t.Comparison], goal: t.Comparison) -> list[str]:
    return [MEANING, f"{conjunction(needed)} /\\"] * bool(needed) + [proposition(goal)]


def _file(verdict: str, lines: list[str], script: Script) -> str:
    claim = "\n  ".join(["Definition claim : Prop :=", *lines]) + "."
    return assemble(f"A statement about real numbers {verdict}.", claim, script)

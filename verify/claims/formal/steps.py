"""Formal evidence: a step for each theorem that Coq accepts, with no assumption of its own."""

import tempfile
from collections.abc import Collection, Iterator
from pathlib import Path

from verify.claims.evidence import Evidence, Level, Outcome, Role
from verify.claims.formal.axioms import foreign_assumptions
from verify.claims.formal.project import Project, Rejected, require_coq
from verify.claims.formal.theorem import Theorem

DEFAULT_TIMEOUT = 600  # for each file

PRINT_STATEMENT = 'Redirect "{name}.{module}" Check @{name}.'
PRINT_ASSUMPTIONS = 'Definition {name} := {uses} I. Redirect "{name}" Print Assumptions {name}.'


def formal_steps(
    theorems: Collection[Theorem], processes: int, timeout: float | None
) -> dict[Theorem, Evidence]:
    """Compile each folder that holds one of the theorems. Nothing compiled earlier is used."""
    require_coq()
    steps = {x: _failed(x, "there is no such theorem") for x in theorems if not x.statement}
    for folder in {x.file.parent for x in theorems if x not in steps}:
        inside = [x for x in theorems if x.file.parent == folder and x not in steps]
        with tempfile.TemporaryDirectory() as scratch:
            project = Project(folder, Path(scratch), timeout or DEFAULT_TIMEOUT)
            try:
                steps |= dict(_steps(project, inside, processes))
            except Rejected as rejection:
                steps |= {x: _failed(x, rejection) for x in inside}
    return steps


def _steps(
    project: Project, theorems: list[Theorem], processes: int
) -> Iterator[tuple[Theorem, Evidence]]:
    for x in theorems:
        project.append(x.file.stem, PRINT_STATEMENT.format(name=x.name, module=x.file.stem))
    project.build({x.file.stem for x in theorems}, processes)
    compiled = [x for x in theorems if x.file.stem not in project.rejections]
    foreign = {}
    if compiled and any(_foreign(project, [compiled])):  # one question is much quicker than many
        foreign = dict(zip(compiled, _foreign(project, [[x] for x in compiled]), strict=True))
    for x in theorems:
        if x not in compiled:
            yield x, _failed(x, project.rejections[x.file.stem])
        elif foreign.get(x):
            yield x, _failed(x, f"it rests on {', '.join(foreign[x])}: admitted, or an added axiom")
        else:
            yield x, _step(x, Outcome.TRUE, _statement(project, x))


def _statement(project: Project, theorem: Theorem) -> str:
    """As Coq prints it, with the hypotheses of any section. A mere name is looked up."""
    printed = project.output(f"{theorem.name}.{theorem.file.stem}").partition(":")[2].strip()
    return theorem.statement if printed.isidentifier() and printed in theorem.statement else printed


def _foreign(project: Project, groups: list[list[Theorem]]) -> list[list[str]]:
    """The foreign assumptions of each group, from a new file that imports nothing."""
    project.modules.append(module := f"Assumptions_{len(project.modules)}_")
    files = " ".join({x.file.stem for group in groups for x in group})
    project.append(module, f"From {project.prefix} Require {files}.")
    for k, group in enumerate(groups):
        uses = " ".join(f"let _ := @{x.file.stem}.{x.name} in" for x in group)
        project.append(module, PRINT_ASSUMPTIONS.format(name=f"group{k}", uses=uses))
    project.compile(module)
    printed = (project.output(f"group{k}") for k in range(len(groups)))
    return [foreign_assumptions(text, project.modules) for text in printed]


def _failed(theorem: Theorem, why: object) -> Evidence:
    return _step(theorem, Outcome.NOT_SHOWN, f"{theorem}: {why}")


def _step(theorem: Theorem, outcome: Outcome, found: str) -> Evidence:
    says = f"Coq checks the proof of {theorem}, and lists its axioms"
    return Evidence(outcome, Level.FORMAL, found, says, instance=False, role=Role.FORMAL)

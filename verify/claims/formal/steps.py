"""Formal evidence: a step for each theorem that Coq accepts, with no assumption of its own."""

import tempfile
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path

from verify.claims.evidence import Evidence, Level, Outcome, Role
from verify.claims.formal.axioms import foreign_assumptions
from verify.claims.formal.project import Project, Rejected, libraries, require_coq
from verify.claims.formal.theorem import Theorem

DEFAULT_TIMEOUT = 600  # for each file
_ABSENT = "there is no such file", "there is no such Theorem, Lemma or Corollary"

# `About` does not fail on a name that is not defined, so the file's other theorems still count.
PRINT_STATEMENT = 'Set Printing Depth 100000. Redirect "{name}" About {name}.'
PRINT_ASSUMPTIONS = 'Definition {name} := {uses} I. Redirect "{name}" Print Assumptions {name}.'


def formal_steps(
    theorems: Collection[Theorem], processes: int, timeout: float | None
) -> dict[Theorem, Evidence]:
    """Compile each project that holds one of the theorems. Nothing compiled earlier is used."""
    require_coq()
    steps = {x: _failed(x, _ABSENT[x.file.is_file()]) for x in theorems if not x.statement}
    projects = defaultdict[object, list[Theorem]](list)
    for x in (x for x in theorems if x not in steps):
        projects[frozenset(libraries(x.file.parent).items()) or x.file.parent].append(x)
    for inside in projects.values():
        with tempfile.TemporaryDirectory() as scratch:
            project = Project(inside[0].file.parent, Path(scratch), timeout or DEFAULT_TIMEOUT)
            steps |= {x: _failed(x, "its file is hidden, or is in a build folder") for x in inside}
            inside = [x for x in inside if x.file in project.modules]
            try:
                steps |= dict(_steps(project, inside, processes))
            except Rejected as rejection:
                steps |= {x: _failed(x, rejection) for x in inside}
    return steps


def _steps(
    project: Project, theorems: list[Theorem], processes: int
) -> Iterator[tuple[Theorem, Evidence]]:
    module = {x: project.modules[x.file] for x in theorems}
    for x in theorems:
        project.append(module[x], PRINT_STATEMENT.format(name=f"{module[x]}.{x.name}"))
    project.build(set(module.values()), processes)
    compiled = [x for x in theorems if module[x] not in project.rejections]
    stated = {x: statement for x in compiled if (statement := _statement(project, x))}
    foreign = {}
    if stated and any(_foreign(project, [[*stated]])):  # one question is much quicker than many
        foreign = dict(zip(stated, _foreign(project, [[x] for x in stated]), strict=True))
    for x in theorems:
        if x not in compiled:
            yield x, _failed(x, project.rejections[module[x]])
        elif x not in stated:
            yield x, _failed(x, "its proof is aborted, or it stands inside a module")
        elif foreign.get(x):
            yield x, _failed(x, f"it rests on {', '.join(foreign[x])}: admitted, or an added axiom")
        else:
            yield x, _step(x, Outcome.TRUE, stated[x])


def _statement(project: Project, theorem: Theorem) -> str:
    """As Coq prints it, with the hypotheses of any section. A mere name is looked up."""
    about = project.output(f"{project.modules[theorem.file]}.{theorem.name}")
    printed = about.partition("\n\n")[0].partition(":")[2].strip()
    return theorem.statement if theorem.statement.split()[1] == printed else printed


def _foreign(project: Project, groups: list[list[Theorem]]) -> list[list[str]]:
    """The foreign assumptions of each group, from a new file that imports nothing."""
    module, needed = "Assumptions_", project.modules
    (project.folder / f"{module}.v").unlink(missing_ok=True)
    project.append(module, f"Require {' '.join({needed[x.file] for g in groups for x in g})}.")
    for k, group in enumerate(groups):
        uses = " ".join(f"let _ := @{needed[x.file]}.{x.name} in" for x in group)
        project.append(module, PRINT_ASSUMPTIONS.format(name=f"group{k}", uses=uses))
    project.compile(module)
    own = {module}.union(*(name.split(".") for name in project.modules.values()))
    return [foreign_assumptions(project.output(f"group{k}"), own) for k in range(len(groups))]


def _failed(theorem: Theorem, why: object) -> Evidence:
    return _step(theorem, Outcome.NOT_SHOWN, f"{theorem}: {why}")


def _step(theorem: Theorem, outcome: Outcome, found: str) -> Evidence:
    says = f"Coq checks the proof of {theorem}, and lists its axioms"
    return Evidence(outcome, Level.FORMAL, found, says, instance=False, role=Role.FORMAL)

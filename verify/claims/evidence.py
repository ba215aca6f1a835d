"""What a check found: shown true, shown false or not shown, and by what means."""

import sys
import traceback
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import wraps
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Step = TypeVar("Step", bound="Evidence")


class Outcome(StrEnum):
    TRUE = "shown true"
    FALSE = "shown false"
    NOT_SHOWN = "not shown"


class Level(StrEnum):
    """Kinds of evidence, strongest first."""

    FORMAL = "formal"
    SYMBOLIC = "symbolic"
    CERTIFIED = "certified"
    NUMERICAL = "numerical"
    STATISTICAL = "statistical"


class Role(StrEnum):
    """A claim's level comes from its main steps, or from Coq. Every step must succeed."""

    MAIN = "main"
    ASIDE = "aside"
    NECESSITY = "necessity"
    FORMAL = "formal"


@dataclass(frozen=True)
class Evidence:
    """One step of a check. The helpers make these, so that a level is always earned."""

    outcome: Outcome
    level: Level
    found: str
    """The computed values, as plain text."""
    says: str = ""
    """What the step is for, in the author's words, with mathematics between dollar signs."""
    latex: str = ""
    instance: bool = True
    """Whether only particular cases were checked."""
    role: Role = Role.MAIN
    mutants: Callable[[], Iterable[tuple[str, "Evidence"]]] = field(
        default=tuple, compare=False, repr=False
    )
    """The same step, on wrong versions of its input."""
    relation: str = ""
    """The statement that was checked, as plain text, if `found` does not give it."""
    region: str = ""
    """What its symbols range over."""
    at_point: bool = False
    """It is an instance only in that `at` gives a number, as for a boundary condition."""
    origin: object = field(default_factory=object, compare=False, repr=False)
    """What a step has in common with its marked copies."""

    def __post_init__(self) -> None:
        if not isinstance(self.says, str):
            raise TypeError(f"`says` must be text. Pass {self.says!r} by name: at= or within=")

    @property
    def shown(self) -> bool:
        return self.outcome is Outcome.TRUE

    @property
    def checked(self) -> str:
        """The statement that was checked, with its region."""
        return ", ".join(filter(None, [self.relation or self.found, self.region]))

    def __bool__(self) -> bool:
        raise TypeError("evidence has three outcomes: yield each step, or test `.shown`")

    def _repr_latex_(self) -> str | None:
        """In a notebook, a relation that is shown displays as mathematics."""
        if self.shown and self.latex:
            return rf"$\displaystyle {self.latex} \qquad \text{{({self.level})}}$"
        return None

    def __repr__(self) -> str:
        return f"<{self.outcome}, {self.level}: {_labelled(self)}>"

    def on(self, case: object) -> "Evidence":
        """Say which particular case this step is about."""
        says = f"{self.says} ({case})" if self.says else str(case)
        return replace(self, says=says, instance=True, at_point=False)

    def aside(self) -> "Evidence":
        """An illustration or a cross-check, beside the main argument."""
        return replace(self, role=Role.ASIDE)

    def necessity(self) -> "Evidence":
        """An example showing that a hypothesis cannot be dropped."""
        return replace(self, role=Role.NECESSITY)


# While a check runs, this holds each step that nothing has used yet, with the lines that led to it.
_unused: dict[object, list[tuple[str, int]]] | None = None


@contextmanager
def counting() -> Iterator[dict[object, list[tuple[str, int]]]]:
    """Keep account of the steps that are computed, in any thread."""
    global _unused
    _unused = {}
    try:
        yield _unused
    finally:
        _unused = None


def counted(helper: Callable[Arguments, Step]) -> Callable[Arguments, Step]:
    """Each step that this helper gives must be used."""

    @wraps(helper)
    def count(*arguments: Arguments.args, **named: Arguments.kwargs) -> Step:
        step = helper(*arguments, **named)
        if _unused is not None:
            frames = traceback.walk_stack(sys._getframe())
            _unused[step.origin] = [(frame.f_code.co_filename, line) for frame, line in frames]
        return step

    return count


def use(step: object, user: str) -> Evidence:
    """Note that the step has a part in the outcome."""
    if not isinstance(step, Evidence):
        raise TypeError(f"{user} was given {step!r}, which is not evidence")
    if _unused is not None:
        _unused.pop(step.origin, None)
    return step


def weakest(levels: Iterable[Level]) -> Level:
    return max(levels, key=list(Level).index)


@counted
def all_of(steps: Iterable[Evidence], says: str = "") -> Evidence:
    """Many steps as one. It stops at the first that is not shown true, and reports that one."""
    seen = []
    for step in steps if isinstance(steps, Collection) else ():
        use(step, "all_of()")  # these are computed already, whichever is reported
    for step in steps:
        if not use(step, "all_of()").shown:
            return replace(step, says=says, found=_labelled(step), mutants=tuple)
        seen.append(step)
    if not seen:
        return Evidence(Outcome.NOT_SHOWN, Level.NUMERICAL, "there was nothing to check", says)
    return Evidence(
        Outcome.TRUE,
        weakest(step.level for step in seen),
        f"{len(seen)} of {len(seen)} shown; the last, {_labelled(seen[-1])}",
        says,
        instance=any(step.instance for step in seen),
        role=Role.MAIN if any(step.role is Role.MAIN for step in seen) else seen[-1].role,
        mutants=seen[-1].mutants,
        relation=f"{len(seen)} steps, of which the last is {seen[-1].checked}",
        at_point=all(step.at_point or not step.instance for step in seen),
    )


@counted
def fails(step: Evidence, says: str = "") -> Evidence:
    """Shown true when the step is shown false. What is not shown stays not shown."""
    opposite = {Outcome.TRUE: Outcome.FALSE, Outcome.FALSE: Outcome.TRUE}
    outcome = opposite.get(use(step, "fails()").outcome, Outcome.NOT_SHOWN)
    relation = f"it is false that {step.checked}" if step.relation else ""
    return Evidence(outcome, step.level, step.found, says or step.says, relation=relation)


def _labelled(step: Evidence) -> str:
    return f"{step.says}: {step.found}" if step.says else step.found

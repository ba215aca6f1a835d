"""What a check found: shown true, shown false or not shown, and by what means."""

import dis
import inspect
import sys
import traceback
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import partial, wraps
from types import FrameType
from typing import ParamSpec, TypeVar

from verify.explain.prose import authored
from verify.formula.wording import Text, as_notebook, joined, say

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


_OPENINGS = {
    Outcome.TRUE: "{}",
    Outcome.FALSE: "false: {}",
    Outcome.NOT_SHOWN: "neither proved nor refuted: {}",
}


@dataclass(frozen=True)
class Evidence:
    """One step of a check. The helpers make these, so that a level is always earned."""

    outcome: Outcome
    level: Level
    remark: str = ""
    """What was found beyond the relation: values, a counterexample, or why nothing was shown."""
    says: str = ""
    """What the step is for, in the author's words, with mathematics between dollar signs."""
    instance: bool = True
    """Whether only particular cases were checked."""
    role: Role = Role.MAIN
    mutants: Callable[[], Iterable[tuple[str, "Evidence"]]] = field(
        default=tuple, compare=False, repr=False
    )
    """The same step, on wrong versions of its input."""
    relation: str = ""
    """What was compared."""
    region: str = ""
    """What its symbols range over."""
    notation: Callable[[], Iterable[str]] = field(default=tuple, compare=False, repr=False)
    """A sentence that defines each name in it."""
    parts: tuple["Evidence", ...] = field(default=(), compare=False, repr=False)
    """The steps that it sums up."""
    example: str = ""
    """Python that rebuilds a drawn counterexample."""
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
    def checked(self) -> Text:
        """The statement that was checked, with its region."""
        return joined(", ", [self.relation or self.remark, self.region])

    @property
    def found(self) -> Text:
        """The relation, its outcome and the remark, in one line."""
        if not self.relation:
            return say("{}", self.remark)
        return joined("; ", [say(_OPENINGS[self.outcome], self.relation), self.remark])

    @property
    def labelled(self) -> Text:
        return joined(": ", [authored(self.says), self.found])

    def settled(self, typeset: bool) -> "Evidence":
        """The step as data that a worker can send. Only a page or `explain` needs it typeset."""
        if typeset:
            parts = tuple(part.settled(typeset) for part in self.parts)
            notation = partial(tuple, dict.fromkeys(self.notation()))
            return replace(self, mutants=tuple, notation=notation, parts=parts)
        texts = {
            name: str(getattr(self, name)) for name in ("remark", "says", "relation", "region")
        }
        return replace(self, mutants=tuple, notation=tuple, parts=(), **texts)  # type: ignore[arg-type]

    def __bool__(self) -> bool:
        raise TypeError("evidence has three outcomes: yield each step, or test `.shown`")

    def _repr_markdown_(self) -> str:
        """In a notebook, a step displays as mathematics."""
        return f"**{self.outcome}** ({self.level}): {as_notebook(self.labelled)}"

    def __repr__(self) -> str:
        return f"<{self.outcome}, {self.level}: {self.labelled}>"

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
# These generators have given steps that were all shown true, so nothing excuses leaving them.
_generators: set[FrameType] = set()


@contextmanager
def counting() -> Iterator[dict[object, list[tuple[str, int]]]]:
    """Keep account of the steps that are computed, in any thread."""
    global _unused
    _unused = {}
    _generators.clear()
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
            frames = dict(traceback.walk_stack(sys._getframe()))
            _unused[step.origin] = [(f.f_code.co_filename, line) for f, line in frames.items()]
            lazy = (f for f in frames if f.f_code.co_flags & inspect.CO_GENERATOR)
            (_generators.update if step.shown else _generators.difference_update)(lazy)
        return step

    return count


def unfinished() -> list[tuple[str, int]]:
    """Where each generator of steps stands that the check began, and did not run to its end."""
    return sorted(
        (frame.f_code.co_filename, frame.f_lineno)
        for frame in _generators
        if dis.opname[frame.f_code.co_code[frame.f_lasti]] in ("YIELD_VALUE", "RESUME")
    )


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
            return replace(step, says=": ".join(filter(None, [says, step.says])), mutants=tuple)
        seen.append(step)
    if not seen:
        return Evidence(Outcome.NOT_SHOWN, Level.NUMERICAL, "there was nothing to check", says)
    return Evidence(
        Outcome.TRUE,
        weakest(step.level for step in seen),
        says=says,
        instance=any(step.instance for step in seen),
        role=Role.MAIN if any(step.role is Role.MAIN for step in seen) else seen[-1].role,
        mutants=seen[-1].mutants,
        relation=say("{} steps, of which the last is: {}", len(seen), seen[-1].checked),
        parts=tuple(seen),
        notation=lambda: (line for step in seen for line in step.notation()),
        at_point=all(step.at_point or not step.instance for step in seen),
    )


@counted
def fails(step: Evidence, says: str = "") -> Evidence:
    """Shown true when the step is shown false. What is not shown stays not shown."""
    opposite = {Outcome.TRUE: Outcome.FALSE, Outcome.FALSE: Outcome.TRUE}
    outcome = opposite.get(use(step, "fails()").outcome, Outcome.NOT_SHOWN)
    return Evidence(
        outcome,
        step.level,
        step.remark,
        says or step.says,
        relation=step.relation and say("it is false that {}", step.checked),
        notation=step.notation,
    )

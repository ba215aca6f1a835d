"""What a run found, claim by claim."""

import html
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from verify.claims.catalogue import Catalogue
from verify.claims.evidence import Evidence, Level, Outcome, Role, weakest
from verify.claims.formal.theorem import Theorem
from verify.claims.model import Claim, Status
from verify.claims.sampling import Draws
from verify.explain.prose import authored
from verify.formula.wording import joined, say

_NO_PROOF = {
    Level.NUMERICAL: "This rests on floating point: it is evidence, and no proof.",
    Level.STATISTICAL: "This rests on a simulation: it is evidence, and no proof.",
}
_HOW_TO_REFUTE = (
    "Each step of a refutation must be true. If the statement is false, check fails(statement); "
    "if it is true, declare it with @claim."
)


class Failure(StrEnum):
    """The ways in which a claim fails."""

    DISPROVED = "disproved"
    NOT_SHOWN = "not shown"
    CRASHED = "crashed"


class MutantResult(NamedTuple):
    description: str
    caught: bool
    found: str


class Attempt(NamedTuple):
    """One execution of a check: the steps that it gave, and why it stopped if it did not end."""

    steps: tuple[Evidence, ...] = ()
    error: str = ""
    seconds: float = 0
    mutants: tuple[MutantResult, ...] = ()

    @property
    def unproved(self) -> Evidence | None:
        """A main step that is shown false, or else the first step that is not shown true."""
        unproved = [step for step in self.steps if not step.shown]
        return next(filter(_refutes, unproved), unproved[0] if unproved else None)


def _refutes(step: Evidence) -> bool:
    return step.outcome is Outcome.FALSE and step.role is Role.MAIN


class Result:
    """How a claim fared. `mutants` is None if they were not asked for."""

    def __init__(
        self, claim: Claim, attempt: Attempt, mutants: tuple[MutantResult, ...] | None = None
    ) -> None:
        self.claim, self.attempt, self.mutants = claim, attempt, mutants
        self.steps, self.seconds = attempt.steps, attempt.seconds
        self.status = Status.FAILED if self.failure else claim.status
        self.survivors = [mutant for mutant in mutants or () if not mutant.caught]
        self.problem = self.failure or self.mutant_failure
        self.main = [step for step in self.steps if step.role is Role.MAIN]
        self.compiled = [step for step in self.steps if step.role is Role.FORMAL]
        self.is_formal = bool(self.compiled) and self.status is Status.HOLDS
        self.cites = "" if self.is_formal else claim.cites

    @property
    def failed_as(self) -> Failure | None:
        """A false step of a counterexample, or one beside the argument, disproves nothing."""
        step = self.attempt.unproved
        if step is not None and _refutes(step) and self.claim.status is Status.HOLDS:
            return Failure.DISPROVED
        if step is not None:
            return Failure.NOT_SHOWN
        return Failure.CRASHED if self.attempt.error else None

    @property
    def fate(self) -> str:
        """The status, or the way in which it failed."""
        return self.failed_as or self.status

    @property
    def failure(self) -> str:
        """Why the check did not come out as catalogued; empty if it did."""
        step = self.attempt.unproved
        if step is None:
            return self.attempt.error
        told = joined("; ", [step.checked if step.relation else "", step.remark])
        about = step.says and say("That step is: {}", authored(step.says))
        failure = say("step {}, {}: {}", self.steps.index(step) + 1, step.outcome, told)
        failure = joined("\n", [failure, about, self.caution, self.attempt.error])
        if self.claim.status is Status.REFUTED and step.outcome is Outcome.FALSE:
            return joined("\n", [failure, _HOW_TO_REFUTE])
        return failure

    @property
    def caution(self) -> str:
        """What a disproof is worth, if it is no proof."""
        step = self.attempt.unproved
        if step is None or self.failed_as is not Failure.DISPROVED:
            return ""
        return _NO_PROOF.get(step.level, "")

    @property
    def notation(self) -> list[str]:
        """The definitions of the names in the main steps."""
        return list(dict.fromkeys(line for step in self.main for line in step.notation()))

    def new_in(self, step: Evidence) -> list[str]:
        """The definitions that this step needs besides, unless the step before has given them."""
        at = next(k for k, other in enumerate(self.steps) if other is step)
        known = {*self.notation, *(self.steps[at - 1].notation() if at else ())}
        return [line for line in step.notation() if line not in known]

    @property
    def evidence(self) -> str | None:
        """The level of the weakest main step, or formal. It is None if there is no main step."""
        if self.claim.status is Status.CITED:
            return "cited"
        if self.is_formal:
            return Level.FORMAL
        return weakest(step.level for step in self.main) if self.main else None

    @property
    def in_coq(self) -> dict[Theorem, str]:
        """Each theorem's statement: as Coq has confirmed it, or else as it is written."""
        if not self.is_formal:
            return {x: x.statement or "It was not found." for x in self.claim.theorems}
        return {x: step.found for x, step in zip(self.claim.theorems, self.compiled, strict=True)}

    @property
    def scope(self) -> str:
        """What was checked: the general statement, an outline, instances or one example."""
        if self.status is Status.REFUTED:
            return "counterexample"
        if self.status is not Status.HOLDS:
            return ""
        if self.claim.by_example:
            return "example"
        if self.is_formal:
            return "general"
        # A step at a point is a boundary condition if it stands beside a general step.
        particular = [step for step in self.main if step.instance]
        if particular == self.main or not all(step.at_point for step in particular):
            return "instances"
        return "outline" if self.claim.outline else "general"

    @property
    def mutant_failure(self) -> str:
        """Why the mutants do not show that this check can fail; empty if they do."""
        if self.mutants is None or self.status in (Status.CITED, Status.FAILED):
            return ""
        if not self.mutants:
            return "no mutant: nothing shows that this check can fail. Give it a @mutant"
        return "\n".join(f"mutant not caught, {m.description}: {m.found}" for m in self.survivors)

    def __repr__(self) -> str:
        return f"<{self.claim.id}: {self.status}>"

    def _repr_markdown_(self) -> str:
        """In a notebook, the statement displays as mathematics, and markup in it as text."""
        fate = self.failure or ", ".join(filter(None, [self.evidence, self.scope]))
        text = f"**{self.claim.id}** {self.fate} ({fate}). {self.claim.statement}"
        return html.escape(text, quote=False).replace("](", "] (")


@dataclass(frozen=True)
class Run:
    catalogue: Catalogue
    results: dict[str, Result]
    draws: Draws
    seconds: float

    @property
    def passed(self) -> bool:
        return not any(result.problem for result in self.results.values())

    @property
    def mutants(self) -> list[MutantResult]:
        return [mutant for result in self.results.values() for mutant in result.mutants or ()]

    def having(self, status: Status) -> list[Result]:
        return [result for result in self.results.values() if result.status is status]

    def failed_foundations(self, id: str) -> list[str]:
        """The claims that failed in this run, of all those that this one rests on."""
        failed = {result.claim.id for result in self.having(Status.FAILED)}
        return [used for used in self.catalogue.foundations(id) if used in failed]

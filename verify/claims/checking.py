"""Executing one check, in a worker's own process."""

import time
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import cast

from flint import ctx

from verify.claims.catalogue import last_line
from verify.claims.dropped import dropped_step
from verify.claims.evidence import Evidence, Role, counting, use
from verify.claims.model import Claim, Mutant
from verify.claims.results import Attempt, MutantResult
from verify.claims.sampling import Draws, draw_for, isolate_hypothesis

BALL_BITS = 256  # the precision of the arithmetic that a check does on flint balls


class NoEvidence(Exception):
    """A check gave something other than evidence."""


def attempt(
    claim: Claim, draws: Draws, mutant: Mutant | None, mutate_steps: bool, typeset: bool
) -> Attempt:
    """Run the check, or a mutant of it, which stops at its first step that is not shown true."""
    assert claim.check is not None
    steps: list[Evidence] = []
    mutants: list[MutantResult] = []
    error, start = "", time.perf_counter()
    isolate_hypothesis()
    draw_for(claim.id, draws)
    ctx.prec = BALL_BITS  # `precision` would hold the lock that the check's own threads wait for
    try:
        if line := dropped_step(claim):
            raise NoEvidence(f"line {line} gives no evidence: return or yield its step")
        with counting() as unused:
            for step in _steps(claim.check(**(mutant.arguments if mutant else {}))):
                steps.append(
                    use(step, "the check").settled(typeset and not (mutant and step.shown))
                )
                if mutant and not step.shown:
                    break
                if mutate_steps and step.shown:
                    mutants += _step_mutants(step, len(steps), typeset)
        for stack in unused.values():
            lines = (line for file, line in stack if Path(file).resolve() == claim.file)
            raise NoEvidence(
                f"line {next(lines, claim.line)} computes a step that is dropped: "
                "yield every step, or join them with all_of"
            )
    except NoEvidence as fault:
        error = str(fault)
    except (Exception, SystemExit) as crash:
        place = f" at {claim.file.name}:{line}" if (line := last_line(crash, claim.file)) else ""
        error = f"crashed{place} with {type(crash).__name__}: {crash}"
    if error or not all(step.shown for step in steps):
        mutants.clear()  # they mean something only where the claim itself has passed
    return Attempt(tuple(steps), error, time.perf_counter() - start, tuple(mutants))


def _steps(returned: object) -> Iterator[Evidence]:
    advice = "return or yield what a helper such as identity(...) gives"
    has_main = False
    for step in _flatten(returned):
        if not isinstance(step, Evidence):
            raise NoEvidence(f"the check returned no evidence but {step!r}: {advice}")
        has_main |= step.role is Role.MAIN
        yield step
    if not has_main:
        raise NoEvidence(f"the check returned no evidence for its main statement: {advice}")


def _flatten(returned: object) -> Iterator[object]:
    if isinstance(returned, list | tuple | Iterator):
        last = yield from cast(Generator[object, None, object], returned)
        if last is not None:  # a generator may end with `return step`
            yield last
    else:
        yield returned


def _step_mutants(step: Evidence, number: int, typeset: bool) -> Iterator[MutantResult]:
    try:
        for name, mutated in step.mutants():
            found = mutated.found or ("it passed" if mutated.shown else "it is not shown")
            found = found if typeset else str(found)
            yield MutantResult(f"step {number}, {name}", not mutated.shown, found)
    except Exception as crash:
        yield MutantResult(f"step {number}", False, f"crashed with {crash!r}")

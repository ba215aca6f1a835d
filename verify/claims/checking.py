"""Executing one check, in a worker's own process."""

import inspect
import time
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import cast

from flint import ctx

from verify.claims.catalogue import last_line
from verify.claims.dropped import dropped_step, loop_cut_short, unreached_step
from verify.claims.evidence import Evidence, Role, counting, unfinished, use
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
        if line := loop_cut_short(claim):
            raise NoEvidence(f"line {line} ends its loop in the first round: yield each step")
        with counting() as unused:
            returned, reached = claim.check(**(mutant.arguments if mutant else {})), set[int]()
            for step in _steps(returned):
                if frame := getattr(returned, "gi_frame", None):
                    reached.add(frame.f_lineno)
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
        if not mutant:
            _require_every_step(claim, returned, reached)
    except NoEvidence as fault:
        error = str(fault)
    except (Exception, SystemExit) as crash:
        place = f" at {claim.file.name}:{line}" if (line := last_line(crash, claim.file)) else ""
        error = f"crashed{place} with {type(crash).__name__}: {crash}"
    if error or not all(step.shown for step in steps):
        mutants.clear()  # they mean something only where the claim itself has passed
    return Attempt(tuple(steps), error, time.perf_counter() - start, tuple(mutants))


def _require_every_step(claim: Claim, returned: object, reached: set[int]) -> None:
    assert claim.check is not None
    for file, line in unfinished():
        if Path(file).resolve() == claim.file:
            raise NoEvidence(
                f"the generator of steps at line {line} is not run to its end: "
                "use every step, and give zip strict=True"
            )
    is_own = getattr(returned, "gi_code", None) is inspect.unwrap(claim.check).__code__
    if is_own and (missed := unreached_step(claim, reached)):
        raise NoEvidence(
            f"line {missed} yields no step: a loop is empty, a generator is used up, "
            "or an error or a return skips it"
        )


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

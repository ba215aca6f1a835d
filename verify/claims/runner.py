"""Running claims and their mutants, each under a time limit."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from verify.claims.catalogue import Catalogue, installed, load_file
from verify.claims.checking import attempt
from verify.claims.formal.steps import formal_steps
from verify.claims.model import Claim, Mutant, Status
from verify.claims.results import Attempt, MutantResult, Result, Run
from verify.claims.sampling import DEFAULT_EXAMPLES, Draws
from verify.claims.workers import DEFAULT_PROCESSES, Lost, in_workers

DEFAULT_TIMEOUT = 60


class _Job(NamedTuple):
    id: str
    mutant: int | None = None


@dataclass(frozen=True)
class _Work:
    claims: dict[str, Claim]
    draws: Draws
    mutants: bool
    typeset: bool

    def __call__(self, job: _Job) -> Attempt:
        claim = self.claims[job.id]
        mutant = None if job.mutant is None else claim.mutants[job.mutant]
        return attempt(claim, self.draws, mutant, self.mutants and not mutant, self.typeset)

    def __reduce__(self) -> tuple[Any, ...]:
        """A spawned worker cannot be sent functions, so it loads the claims again."""
        files = {c.id: c.file for c in self.claims.values()}
        return _reload, (files, self.draws, self.mutants, self.typeset)


def _reload(files: dict[str, Path], draws: Draws, mutants: bool, typeset: bool) -> _Work:
    claims = {claim.id: claim for claim in installed()}
    for id, file in files.items():
        if id not in claims:
            claims |= {claim.id: claim for claim in load_file(file)}
    return _Work(claims, draws, mutants, typeset)


def run(
    catalogue: Catalogue,
    claims: Sequence[Claim],
    *,
    seed: int = 0,
    examples: int = DEFAULT_EXAMPLES,
    mutants: bool = False,
    formal: bool = False,
    typeset: bool = False,
    timeout: float | None = None,
    processes: int | None = None,
    finished: Callable[[str], None] = lambda id: None,
) -> Run:
    """Check the claims. `finished` is called with each id, once that claim is done.

    With `formal`, the Coq theorems that they name are compiled too. With `typeset`, each step keeps
    what a page shows: its LaTeX, its notation and its parts.
    """
    start, draws = time.perf_counter(), Draws(seed, examples)
    theorems = list(dict.fromkeys(theorem for claim in claims for theorem in claim.theorems))
    proofs = formal_steps(theorems, processes or DEFAULT_PROCESSES, timeout) if formal else {}
    work = _Work({c.id: c for c in claims if c.status is not Status.CITED}, draws, mutants, typeset)
    default = DEFAULT_TIMEOUT * max(1, examples / DEFAULT_EXAMPLES)

    def limit(job: _Job) -> float:
        return timeout or work.claims[job.id].timeout or default

    def mutant_jobs(claim: Claim) -> list[_Job]:
        """Mutants mean something only where the claim itself has passed."""
        wanted = mutants and not Result(claim, attempts[_Job(claim.id)]).failure
        return [_Job(claim.id, index) for index in range(len(claim.mutants)) if wanted]

    jobs = deque(map(_Job, work.claims))
    attempts = {_Job(claim.id): Attempt() for claim in claims}  # a cited claim keeps this one
    for job, reply in in_workers(work, jobs, limit, processes):
        attempts[job] = Attempt((), *reply) if isinstance(reply, Lost) else reply
        waiting = [each for each in mutant_jobs(work.claims[job.id]) if each not in attempts]
        if not waiting:
            finished(job.id)
        elif job.mutant is None:
            jobs.extendleft(waiting)
    results = {}
    for claim in claims:
        own, mutated = attempts[_Job(claim.id)], [attempts[job] for job in mutant_jobs(claim)]
        fates = (*map(_fate, claim.mutants, mutated), *own.mutants)
        own = own._replace(steps=(*own.steps, *(proofs[x] for x in claim.theorems if formal)))
        results[claim.id] = Result(claim, own, fates if mutants else None)
    return Run(catalogue, results, draws, time.perf_counter() - start)


def _fate(mutant: Mutant, mutated: Attempt) -> MutantResult:
    """A mutant is caught by a step that is not shown true. A crash is not a catch."""
    if (step := mutated.unproved) is not None:
        return MutantResult(mutant.description, True, step.found)
    return MutantResult(mutant.description, False, mutated.error or "it passed")

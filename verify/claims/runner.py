"""Running claims and their mutants, each under a time limit."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from verify.claims.catalogue import Catalogue, installed, load_file
from verify.claims.checking import attempt
from verify.claims.model import Claim, Status
from verify.claims.results import Attempt, MutantResult, Result, Run
from verify.claims.sampling import DEFAULT_EXAMPLES, Draws
from verify.claims.workers import Lost, in_workers

DEFAULT_TIMEOUT = 60


class _Job(NamedTuple):
    id: str
    mutant: int | None = None


@dataclass(frozen=True)
class _Work:
    claims: dict[str, Claim]
    draws: Draws
    mutants: bool

    def __call__(self, job: _Job) -> Attempt:
        claim = self.claims[job.id]
        if job.mutant is None:
            return attempt(claim, self.draws, None, mutate_steps=self.mutants)
        return attempt(claim, self.draws, claim.mutants[job.mutant], mutate_steps=False)

    def __reduce__(self) -> tuple[Any, ...]:
        """A spawned worker cannot be sent functions, so it loads the claims again."""
        return _reload, ({c.id: c.file for c in self.claims.values()}, self.draws, self.mutants)


def _reload(files: dict[str, Path], draws: Draws, mutants: bool) -> _Work:
    claims = {claim.id: claim for claim in installed()}
    for id, file in files.items():
        if id not in claims:
            claims |= {claim.id: claim for claim in load_file(file)}
    return _Work(claims, draws, mutants)


def run(
    catalogue: Catalogue,
    claims: Sequence[Claim],
    *,
    seed: int = 0,
    examples: int = DEFAULT_EXAMPLES,
    mutants: bool = False,
    timeout: float | None = None,
    processes: int | None = None,
    finished: Callable[[str], None] = lambda id: None,
) -> Run:
    """Check the claims. `finished` is called with each id, once that claim is done."""
    start, draws = time.perf_counter(), Draws(seed, examples)
    work = _Work({c.id: c for c in claims if c.status is not Status.CITED}, draws, mutants)
    default = DEFAULT_TIMEOUT * max(1, examples / DEFAULT_EXAMPLES)

    def limit(job: _Job) -> float:
        return timeout or work.claims[job.id].timeout or default

    jobs = deque(map(_Job, work.claims))
    outstanding = dict.fromkeys(work.claims, 1)
    attempts: dict[_Job, Attempt] = {}
    for job, reply in in_workers(work, jobs, limit, processes):
        done = Attempt((), reply.reason, reply.seconds) if isinstance(reply, Lost) else reply
        attempts[job] = done
        # Mutants mean something only where the claim itself has passed.
        if mutants and job.mutant is None and not Result(work.claims[job.id], done).failure:
            count = len(work.claims[job.id].mutants)
            jobs.extendleft(_Job(job.id, index) for index in range(count))
            outstanding[job.id] += count
        outstanding[job.id] -= 1
        if not outstanding[job.id]:
            finished(job.id)
    results = {claim.id: _result(claim, attempts, mutants) for claim in claims}
    return Run(catalogue, results, draws, time.perf_counter() - start)


def _result(claim: Claim, attempts: dict[_Job, Attempt], mutants: bool) -> Result:
    own = attempts.get(_Job(claim.id), Attempt())
    if not mutants or Result(claim, own).failure:
        return Result(claim, own, () if mutants else None)
    written = []
    for index, mutant in enumerate(claim.mutants):
        mutated = attempts[_Job(claim.id, index)]
        if (step := mutated.unproved) is not None:
            written.append(MutantResult(mutant.description, True, step.found))
        else:  # a crash is not a catch
            written.append(MutantResult(mutant.description, False, mutated.error or "it passed"))
    return Result(claim, own, (*written, *own.mutants))

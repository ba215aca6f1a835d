"""Randomness in a check: always from the run's seed."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any

import hypothesis
import numpy as np
from hypothesis import strategies

from verify.claims.evidence import Evidence, Outcome, weakest

DEFAULT_EXAMPLES = 100


@dataclass(frozen=True)
class Draws:
    """The seed of a run, and how many examples a property test draws."""

    seed: int = 0
    examples: int = DEFAULT_EXAMPLES


_draws: ContextVar[Draws] = ContextVar("draws")


@contextmanager
def drawing(draws: Draws, claim_id: str) -> Iterator[None]:
    """Give a claim a seed of its own, which does not depend on what else is run."""
    token = _draws.set(replace(draws, seed=draws.seed << 32 | zlib.crc32(claim_id.encode())))
    try:
        yield
    finally:
        _draws.reset(token)


def seed() -> int:
    """The seed of the claim that is being checked."""
    return _draws.get(Draws()).seed


def generator() -> np.random.Generator:
    """A new numpy generator, started from the claim's seed."""
    return np.random.default_rng(seed())


class _Unproved(Exception):
    def __init__(self, example: tuple[Any, ...], step: Evidence) -> None:
        self.example, self.step = example, step


def for_all(
    *drawn: strategies.SearchStrategy[Any], check: Callable[..., Evidence], says: str = ""
) -> Evidence:
    """A property test: `check` is shown true on every example that Hypothesis draws.

    A failure is shrunk to a simple counterexample. Success is evidence on those examples only.
    """
    passed: list[Evidence] = []

    @hypothesis.seed(seed())
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=_draws.get(Draws()).examples,
        database=None,
        deadline=None,
        phases=(hypothesis.Phase.generate, hypothesis.Phase.shrink),
        report_multiple_bugs=False,
        suppress_health_check=[hypothesis.HealthCheck.too_slow],
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(strategies.tuples(*drawn))
    def test(example: tuple[Any, ...]) -> None:
        step = check(*example)
        if not isinstance(step, Evidence):
            raise TypeError(f"for_all's check returned {step!r}, which is not evidence")
        if not step.shown:
            raise _Unproved(example, step)
        passed.append(step)

    try:
        test()
    except _Unproved as failure:
        example, step = ", ".join(map(repr, failure.example)), failure.step
        word = "counterexample" if step.outcome is Outcome.FALSE else "example"
        return Evidence(step.outcome, step.level, f"shrunk {word} {example}: {step.found}", says)
    level = weakest(step.level for step in passed)
    found = f"shown on each of {len(passed)} drawn examples"
    return Evidence(Outcome.TRUE, level, found, says, mutants=passed[-1].mutants)

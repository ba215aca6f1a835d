"""Randomness in a check: always from the run's seed."""

import os
import zlib
from collections.abc import Callable
from typing import Any, NamedTuple

import hypothesis
import numpy as np
from hypothesis import strategies
from hypothesis.internal.conjecture import providers

from verify.claims.evidence import Evidence, Outcome, Role, counted, use, weakest

DEFAULT_EXAMPLES = 100


class Draws(NamedTuple):
    """The seed of a run, and how many examples a property test draws."""

    seed: int = 0
    examples: int = DEFAULT_EXAMPLES


_draws = Draws()  # a worker checks one claim at a time, and the check's threads share these
_starts = 0


def draw_for(claim_id: str, draws: Draws) -> None:
    """Give a claim a seed of its own, which does not depend on what else is run."""
    global _draws, _starts
    _starts = 0
    _draws = Draws(draws.seed << 32 | zlib.crc32(claim_id.encode()), draws.examples)


def seed() -> int:
    """The seed of the claim that is being checked."""
    global _starts
    _starts += 1
    return _draws.seed


def starts() -> int:
    """How many times this check has started from its seed, and so may have drawn the same."""
    return _starts


def generator() -> np.random.Generator:
    """A new numpy generator, started from the claim's seed."""
    return np.random.default_rng(seed())


def isolate_hypothesis() -> None:
    """In a worker, keep Hypothesis from writing a folder, and from reading the loaded modules.

    It would draw numbers from their source, so that one file would change another's draws.
    """
    hypothesis.configuration.set_hypothesis_home_dir(os.devnull)
    if hasattr(providers, "_get_local_constants"):
        none = type(providers._local_constants)()
        providers._get_local_constants = lambda: none
        providers.CONSTANTS_CACHE.cache.clear()


class _Refuted(Exception):
    """Its arguments are an example, and the step that is shown false on it."""


@counted
def for_all(
    *drawn: strategies.SearchStrategy[Any], check: Callable[..., Evidence], says: str = ""
) -> Evidence:
    """A property test: `check` is shown true on every example that Hypothesis draws.

    A failure is shrunk to a simple counterexample. Success is evidence on those examples only.
    """
    passed: list[Evidence] = []
    undecided: list[tuple[str, Evidence]] = []

    @hypothesis.seed(_draws.seed)
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=_draws.examples,
        database=None,
        deadline=None,
        phases=(hypothesis.Phase.generate, hypothesis.Phase.shrink),
        report_multiple_bugs=False,
        suppress_health_check=[hypothesis.HealthCheck.too_slow],
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(strategies.tuples(*drawn))
    def test(example: tuple[Any, ...]) -> None:
        step = use(check(*example), "for_all")
        if step.outcome is Outcome.FALSE:
            raise _Refuted(", ".join(map(repr, example)), step)
        if step.shown:
            passed.append(step)
        else:  # the search goes on, since a counterexample would say more
            undecided.append((", ".join(map(repr, example)), step))

    try:
        test()
    except _Refuted as failure:
        example, step = failure.args
        found = f"shrunk counterexample {example}: {step.found}"
        return Evidence(step.outcome, step.level, found, says)
    for example, step in undecided:
        return Evidence(step.outcome, step.level, f"example {example}: {step.found}", says)
    level = weakest(step.level for step in passed)
    found = f"shown on each of {len(passed)} drawn examples"
    role = Role.MAIN if any(step.role is Role.MAIN for step in passed) else passed[-1].role
    return Evidence(Outcome.TRUE, level, found, says, role=role, mutants=passed[-1].mutants)

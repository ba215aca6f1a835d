"""Randomness in a check: always from the run's seed."""

import inspect
import os
import zlib
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

import hypothesis
import numpy as np
from hypothesis import strategies
from hypothesis.internal.conjecture import providers

from verify.claims.evidence import Evidence, Outcome, Role, counted, use, weakest
from verify.formula.wording import Text, joined, say
from verify.priors.candidate import Candidate
from verify.priors.names import in_words

DEFAULT_EXAMPLES = 100

Example = tuple[Any, ...]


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
    passed: list[tuple[Example, Evidence]] = []
    undecided: list[tuple[Example, Evidence]] = []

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
    def test(example: Example) -> None:
        step = use(check(*example), "for_all")
        if step.outcome is Outcome.FALSE:
            raise _Refuted(example, step)
        # After a step that is not shown the search goes on, since a counterexample would say more.
        (passed if step.shown else undecided).append((example, step))

    def about(kind: str, example: Example, step: Evidence) -> Evidence:
        remark = say("{} {}: {}", kind, _drawn(example, check), step.found)
        code = ", ".join(map(repr, example))
        return Evidence(
            step.outcome, step.level, remark, says, example=code, notation=step.notation
        )

    try:
        test()
    except _Refuted as failure:
        return about("shrunk counterexample", *failure.args)
    if undecided:
        return about("example", *undecided[0])
    example, last = passed[-1]
    template = "shown on each of {} drawn examples, of which the last is {}"
    return Evidence(
        Outcome.TRUE,
        weakest(step.level for _, step in passed),
        say(template, len(passed), _drawn(example, check)),
        says,
        role=Role.MAIN if any(step.role is Role.MAIN for _, step in passed) else last.role,
        mutants=last.mutants,
        notation=last.notation,
        parts=last.parts or (last,),
    )


def _drawn(example: Example, check: Callable[..., Evidence]) -> Text:
    """The example in words. If there are several numbers, each has its parameter's name."""
    names = list(inspect.signature(check).parameters)
    parts = []
    for k, drawn in enumerate(example):
        if isinstance(drawn, Candidate):
            parts.append(in_words(drawn))
        elif not isinstance(drawn, int | float | Fraction):
            parts.append(say("{}", repr(drawn)))
        elif 1 < len(example) == len(names):
            parts.append(say("${} = {}$", names[k], drawn))
        else:
            parts.append(say("${}$", drawn))
    return joined(", ", parts)

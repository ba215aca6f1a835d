"""What the commands that check claims share."""

import math
import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import click

from verify.cli.output import progress
from verify.errors import BadInput

if TYPE_CHECKING:
    from verify.claims import Catalogue, Claim, Run

Command = TypeVar("Command", bound=Callable[..., Any])

MOST_EXAMPLES = 1_000_000
COLOURS = {"holds": "green", "refuted": "yellow", "cited": "bright_black"}
FAILURES = {"disproved": "red", "not shown": "magenta", "crashed": "cyan"}


def run_options(command: Command) -> Command:
    """--formal, --seed, --examples, --timeout and --processes, which `check` takes."""
    count = partial(click.option, metavar="N")
    seconds = click.FloatRange(0, min_open=True)
    limit = "Time limit of each claim.  [default: 60 for each 100 examples]"
    draws = "How many priors a property test draws.  [default: 100]"
    for option in (
        count("--processes", type=click.IntRange(1, 64), help="Worker processes."),
        click.option("--timeout", type=seconds, metavar="SECONDS", help=limit),
        count("--examples", type=click.IntRange(1, MOST_EXAMPLES), default=100, help=draws),
        count("--seed", type=click.IntRange(0), default=0, help="Seed.  [default: 0]"),
        click.option("--formal", is_flag=True, help="Also compile the proofs in Coq."),
    ):
        command = option(command)
    return command


def load(names: Sequence[str]) -> tuple["Catalogue", list["Claim"]]:
    # The workers use the cores; threads inside numpy would only compete with them.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    from verify.claims import select

    return select(names)


def check(catalogue: "Catalogue", claims: Sequence["Claim"], **options: Any) -> "Run":
    from verify.claims import run

    if math.isnan(options.get("timeout") or 0):
        raise BadInput("--timeout must be a number of seconds")
    with progress(sum(claim.check is not None for claim in claims)) as finished:
        return run(catalogue, claims, finished=finished, **options)


def coloured(status: str) -> str:
    return click.style(status, fg=(COLOURS | FAILURES)[status], bold=status in FAILURES)

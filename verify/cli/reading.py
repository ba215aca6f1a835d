"""The options that settle a file with two readings. They are keywords of `read_table`."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options to a command, which receives those that were given as `reading`."""

    @click.option(
        "--header", type=click.IntRange(0), metavar="LINE", help="The header's line; 0 for none."
    )
    @click.option("--decimal", type=click.Choice(["point", "comma"]), help="The decimal mark.")
    @click.option(
        "--summaries", type=click.Choice(["skip", "keep"]), help="For rows such as Total and Mean."
    )
    @wraps(command)
    def gather(**rest: Any) -> None:
        values = {name: rest.pop(name) for name in ("header", "decimal", "summaries")}
        command(reading={name: v for name, v in values.items() if v is not None}, **rest)

    return gather

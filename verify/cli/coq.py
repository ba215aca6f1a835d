"""The option `--coq`, which `verify bayes` and `verify prove` share."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

import click

from verify.errors import BadInput, NotShown
from verify.files import write_whole

if TYPE_CHECKING:
    from verify.decide import Answer
    from verify.decide.prove.result import Proved


def _check_name(_context: click.Context, _option: click.Parameter, path: str | None) -> str | None:
    """coqc takes a file's name for that of a module."""
    if path is not None and not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_']*\.v", Path(path).name):
        raise BadInput(
            f"coqc would refuse the name {path}: use a letter, then letters, digits or _, then .v"
        )
    return path


coq_option = click.option(
    "--coq", metavar="OUT.v", callback=_check_name, help="Save a proof for Coq to check."
)


def save_coq(result: "Answer | Proved", path: str | None, budget: float) -> None:
    """Write it if a path was given, or say why there is none to write."""
    if path is None:
        return
    from verify.export import to_coq

    try:
        write_whole(path, to_coq(result, budget))
    except NotShown as reason:
        earlier = " The file that was there is unchanged." * Path(path).exists()
        click.echo(f"{path} is not written: {reason}.{earlier}", err=True)

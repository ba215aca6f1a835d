"""What every command prints with: strict JSON, plain tables, and a progress bar."""

import json
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import click

VERDICT_COLOURS = {
    "bayes": "green",
    "generalized-bayes": "green",
    "not-bayes": "red",
    "consistent": "green",
    "undecided": "yellow",
}

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def print_json(document: Mapping[str, object]) -> None:
    """Print strict JSON. The caller turns a value that is not finite into None."""
    click.echo(json.dumps(document, indent=2, allow_nan=False))


def print_paragraph(text: str, indent: str = "") -> None:
    """Print prose, wrapped to the terminal. Formulas are never broken inside a word."""
    width = min(shutil.get_terminal_size((100, 24)).columns, 100)
    wrapper = textwrap.TextWrapper(width, indent, break_long_words=False, break_on_hyphens=False)
    wrapper.subsequent_indent = " " * len(indent)
    for line in text.split("\n"):
        click.echo(wrapper.fill(line))
        wrapper.initial_indent = wrapper.subsequent_indent


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]], right: int = 0) -> None:
    """Print aligned columns, the last `right` of them flush right. Cells may be `click.style`d."""
    lines = [[click.style(name, bold=True) for name in header], *rows]
    widths = [max(map(len, map(click.unstyle, column))) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = []
        for index, (cell, width) in enumerate(zip(line, widths, strict=True)):
            padding = " " * (width - len(click.unstyle(cell)))
            cells.append(padding + cell if index >= len(header) - right else cell + padding)
        click.echo("  ".join(cells).rstrip())


def exit_unless_expected(verdict: str, expect: str | None) -> None:
    if expect not in (None, verdict):
        click.echo(f"Expected {expect}, but the verdict is {verdict}.", err=True)
        sys.exit(1)


@contextmanager
def progress(total: int) -> Iterator[Callable[[str], None]]:
    """A bar on stderr if that is a terminal. Call the yielded function with each finished step."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    label = TextColumn("{task.description}", markup=False)
    columns = BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), label
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=total)
        yield lambda step: bar.update(task, advance=1, description=step)

"""The files that a command is asked to write. They are checked before any long work."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from verify.errors import BadInput
from verify.files import check_destination

if TYPE_CHECKING:
    from verify.kernel.certificate import Certificate


def check_destinations(source: str | None, **options: str | None) -> None:
    """Each option names a file of its own that can be written, and that is not the source."""
    paths = [path for path in options.values() if path is not None]
    for path in paths:
        check_destination(path, [source])
    if len({Path(path).resolve() for path in paths}) < len(paths):
        *others, last = (f"--{name}" for name in options)
        raise BadInput(f"{', '.join(others)} and {last} must name different files")
    if (plot := options.get("plot")) is not None:
        from verify.report.figures.style import check_plot

        check_plot(plot)


def save_certificate(certificate: "Certificate | None", path: str | None, why_none: str) -> None:
    """Write it if a path was given, or say why there is none to write."""
    if path is None:
        return
    if certificate is None:
        click.echo(f"{path} is not written: {why_none}.", err=True)
    else:
        certificate.save(path)

"""The files that a command is asked to write. They are checked before any long work."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from verify.errors import BadInput
from verify.files import check_destination, open_descriptor

if TYPE_CHECKING:
    from verify.estimators import Comparison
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
    """Write it if a path was given. If there is none, an earlier one must not pass for it."""
    if path is None:
        return
    if certificate is not None:
        certificate.save(path)
        return
    stale = " The earlier certificate there is removed." if _remove_certificate(Path(path)) else ""
    click.echo(f"{path} is not written: {why_none}.{stale}", err=True)


def save_certificates(folder: Path, comparison: "Comparison", spared: list[str | None]) -> None:
    """METHOD.json proves the verdict, and METHOD-distance.json the distance's bounds.

    Afterwards every certificate under such a name is of this run. No other file is touched.
    """
    from verify.estimators.catalogue import METHODS

    paths = [folder / f"{method}{end}.json" for method in METHODS for end in ("", "-distance")]
    fresh = {
        folder / f"{fit.method}{end}.json": result.certificate
        for fit in comparison.fits
        for end, result in (("", fit.answer), ("-distance", fit.distance))
        if result is not None and result.certificate is not None
    }
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise BadInput(f"cannot make the folder {folder}: {error.strerror}") from error
    for path in fresh:
        check_destination(path, spared)
        if path.exists() and not _is_certificate(path):
            raise BadInput(f"cannot write {path}: a file is there that is not a certificate")
    if stale := [path.name for path in paths if path not in fresh and _remove_certificate(path)]:
        click.echo(f"Removed from {folder}, as of an earlier fit: {', '.join(stale)}.", err=True)
    for path, certificate in fresh.items():
        certificate.save(path)


def _is_certificate(path: Path) -> bool:
    from verify.kernel.certificate import Certificate

    with suppress(BadInput):
        return path.is_file() and open_descriptor(path) is None and bool(Certificate.load(path))
    return False


def _remove_certificate(path: Path) -> bool:
    """Whether there was one. Of a link, only the link goes."""
    if not _is_certificate(path):
        return False
    try:
        path.unlink()
    except OSError as error:
        raise BadInput(f"cannot remove the earlier certificate {path}: {error.strerror}") from error
    return True

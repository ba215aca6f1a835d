"""Writing results without losing or exposing anything."""

import os
import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from verify.errors import BadInput

StrPath = str | os.PathLike[str]


def file_and_sheet(source: StrPath) -> tuple[str, str | None]:
    """`book.xlsx:name` stands for a sheet of a workbook, unless a file has that very name."""
    name = os.fspath(source)
    parts = re.fullmatch(r"(?i)(.*\.xls[xm]):(.+)", name)
    return (parts[1], parts[2]) if parts and not Path(name).exists() else (name, None)


def check_destination(path: StrPath | None, inputs: Iterable[StrPath | None] = ()) -> None:
    """Refuse, before any long work, a destination that cannot be written or that is an input."""
    if path is None:
        return
    target = Path(path)
    try:
        if target.is_dir():
            raise BadInput(f"cannot write {path}: it is a folder")
        if not target.parent.is_dir():
            raise BadInput(f"cannot write {path}: the folder {target.parent} does not exist")
        if not target.is_file():
            return
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}") from error
    for source in filter(None, inputs):
        if _is_same(target, 0 if source == "-" else file_and_sheet(source)[0]):
            raise BadInput(f"cannot write {path}: it is an input file. Choose another name")
    if open_descriptor(target) is None and not os.access(target, os.W_OK):
        raise BadInput(f"cannot write {path}: it is read-only")


def open_descriptor(path: Path) -> int | None:
    """The descriptor that the shell has opened on this file, as for /dev/stdout or /dev/fd/3."""
    if path.name.isdecimal() and _is_same(path.parent, "/dev/fd"):
        return int(path.name)
    return next((descriptor for descriptor in (1, 2) if _is_same(path, descriptor)), None)


def _is_same(path: Path, other: str | int) -> bool:
    with suppress(OSError):
        return os.path.samestat(path.stat(), os.stat(other))  # noqa: PTH116
    return False


def write_whole(path: StrPath, content: str | bytes | Iterable[bytes]) -> None:
    """Write a file in one step, so that an interruption leaves the old one or the new one.

    A link is followed. A stream, a pipe or a device is written to, and never replaced.
    """
    check_destination(path)
    data = content.encode() if isinstance(content, str) else content
    pieces, target = [data] if isinstance(data, bytes) else data, Path(path)
    try:
        descriptor = open_descriptor(target)
        if descriptor is None and (target.is_file() or not target.exists()):
            _replace(Path(os.path.realpath(target)), pieces)
            return
        opened = os.open(target, os.O_WRONLY) if descriptor is None else os.dup(descriptor)
        with os.fdopen(opened, "wb") as stream:
            stream.writelines(pieces)
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}") from error


def _replace(target: Path, pieces: Iterable[bytes]) -> None:
    """The draft has the old file's owner and permissions before it has any content."""
    draft, replacing = target.with_name(f".verify-{os.urandom(8).hex()}.part"), target.exists()
    created = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if replacing else 0o666)
    try:
        with os.fdopen(created, "wb") as stream:
            if replacing:
                _copy_access(target, draft)
            stream.writelines(pieces)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _copy_access(old: Path, new: Path) -> None:
    status = old.stat()
    for owner in ((-1, status.st_gid), (status.st_uid, -1)) if os.name == "posix" else ():
        with suppress(OSError):  # only root may give a file away
            os.chown(new, *owner)
    shutil.copystat(old, new)
    os.utime(new)
    if new.stat().st_gid != status.st_gid:  # another group must not gain the old one's rights
        new.chmod(status.st_mode & 0o707)

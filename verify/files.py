"""Writing results without losing anything."""

import os
from collections.abc import Iterable
from pathlib import Path

from verify.errors import BadInput

StrPath = str | os.PathLike[str]


def check_destination(path: StrPath | None, inputs: Iterable[StrPath | None] = ()) -> None:
    """Refuse, before any long work, a destination that cannot be written or that is an input."""
    if path is None:
        return
    target = Path(path)
    if target.is_dir():
        raise BadInput(f"cannot write {path}: it is a folder")
    if not target.parent.is_dir():
        raise BadInput(f"cannot write {path}: the folder {target.parent} does not exist")
    for source in inputs:
        if source and target.exists() and Path(source).exists() and target.samefile(source):
            raise BadInput(f"cannot write {path}: it is an input file. Choose another name")


def write_whole(path: StrPath, content: str | bytes) -> None:
    """Write a file in one step, so that an interruption leaves the old one or the new one."""
    check_destination(path)
    data = content.encode() if isinstance(content, str) else content
    try:
        if Path(path).exists() and not Path(path).is_file():  # a pipe or a device is not replaced
            Path(path).write_bytes(data)
            return
        target = Path(path).resolve()
        draft = target.with_name(f".{target.name}.{os.getpid()}.part")
        try:
            draft.write_bytes(data)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}") from error

"""Writing a site into a folder that may hold other people's files.

A manifest lists each file written, with its hash. Only a file that still has that hash is ever
replaced or removed.
"""

import hashlib
import json
import os
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from verify.errors import BadInput
from verify.files import write_whole

MANIFEST = ".verify-report.json"
_NAME = re.compile(r"([a-z]+/)?\w[\w.-]*", re.ASCII)

Hashes = dict[str, list[str]]


def check_folder(folder: Path, names: Collection[str]) -> None:
    """Refuse unless files of these names can be written with nothing lost."""
    advice = "Move it, or choose another folder"
    with _refusals(folder):
        for parent in sorted({folder, *((folder / name).parent for name in names)}):
            nearest = next(path for path in (parent, *parent.parents) if os.path.lexists(path))
            if nearest.is_symlink() and nearest.parent == folder != nearest:
                raise OSError(f"{nearest} is a link. {advice}")
            if not nearest.is_dir():
                raise OSError(f"{nearest} is not a folder")
            if not os.access(nearest, os.W_OK | os.X_OK):
                raise OSError(f"no permission to write in {nearest}")
        known = _read_manifest(folder)
        for name in names:
            if os.path.lexists(folder / name) and not _is_ours(folder, name, known):
                why = "has been changed since" if name in known else "is not a file that"
                wrote = "a report wrote it" if name in known else "a report wrote"
                raise OSError(f"{folder / name} {why} {wrote}, and would be lost. {advice}")


def publish(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write the files, and remove those of an earlier report that this one does not have."""
    check_folder(folder, files)
    new = {name: [_hash(content)] for name, content in files.items()}
    with _refusals(folder):
        old = _read_manifest(folder)
        for parent in {(folder / name).parent for name in files}:
            parent.mkdir(parents=True, exist_ok=True)
        # If the writing is interrupted, the old and the new version of each file are both known.
        _write_manifest(folder, {n: [*old.get(n, []), *new.get(n, [])] for n in old | new})
        for name, content in files.items():
            write_whole(folder / name, content)
        for name in old.keys() - new.keys():
            if _is_ours(folder, name, old):
                (folder / name).unlink()
    _write_manifest(folder, new)


@contextmanager
def _refusals(folder: Path) -> Iterator[None]:
    """The system's reason for not writing, or ours, as bad input."""
    try:
        yield
    except OSError as error:
        raise BadInput(f"cannot write the report to {folder}: {error.strerror or error}") from error


def _is_ours(folder: Path, name: str, known: Hashes) -> bool:
    path = folder / name
    linked = path.is_symlink() or ("/" in name and path.parent.is_symlink())
    listed = name in known and not linked and path.is_file()
    return listed and _hash(path.read_bytes()) in known[name]


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _read_manifest(folder: Path) -> Hashes:
    path = folder / MANIFEST
    if not os.path.lexists(path):
        return {}
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        if path.is_file() and not path.is_symlink():
            hashes = json.loads(path.read_bytes())["sha256"]
            if all(_NAME.fullmatch(name) and isinstance(h, list) for name, h in hashes.items()):
                return hashes
    raise OSError(f"{path} is not a report's list of its files. Choose another folder")


def _write_manifest(folder: Path, hashes: Hashes) -> None:
    write_whole(folder / MANIFEST, json.dumps({"format": 1, "sha256": hashes}, indent=1) + "\n")

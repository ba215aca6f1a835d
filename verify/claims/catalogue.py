"""Finding claims in installed packages and users' files, and checking that they fit together."""

import difflib
import graphlib
import pkgutil
import re
import sys
import traceback
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import redirect_stdout
from importlib import import_module
from importlib.metadata import entry_points
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from itertools import takewhile
from pathlib import Path
from types import ModuleType

from verify.claims.model import Claim, Status
from verify.errors import BadInput


class Catalogue:
    """Claims by id. No id is used twice, and what each rests on exists and forms no cycle."""

    def __init__(self, claims: Iterable[Claim]) -> None:
        self.claims = _by_id(dict.fromkeys(claims))
        for claim in self.claims.values():
            for used in claim.uses:
                self._check_use(claim, used)
        try:
            graphlib.TopologicalSorter({c.id: c.uses for c in self.claims.values()}).prepare()
        except graphlib.CycleError as error:
            cycle = " → ".join(reversed(error.args[1]))
            raise BadInput(f"these claims rest on each other in a cycle: {cycle}") from None

    def _check_use(self, claim: Claim, used: str) -> None:
        if used not in self.claims:
            advice = _suggest(str(used), self.claims)
            raise BadInput(f"{claim.id} rests on an unknown claim, {used}. {advice}")
        if self.claims[used].status is Status.REFUTED and claim.id != f"{used}.repair":
            raise BadInput(f"{claim.id} cannot rest on {used}, which is false as written")

    def __getitem__(self, id: str) -> Claim:
        if id not in self.claims:
            raise BadInput(f"unknown claim {id}. {_suggest(id, self.claims)}")
        return self.claims[id]

    def named(self, name: str) -> list[Claim]:
        """The claim with this id, or all the claims of this topic."""
        found = [c for c in self.claims.values() if name in (c.id, c.topic)]
        if not found:
            names = [*self.claims, *{claim.topic for claim in self.claims.values()}]
            raise BadInput(f"unknown claim or topic {name}. {_suggest(name, names)}")
        return found

    def foundations(self, id: str) -> list[str]:
        """Everything that a claim rests on, directly or not."""
        found = dict.fromkeys(self[id].uses)
        waiting = list(found)
        while waiting:
            new = [used for used in self[waiting.pop()].uses if used not in found]
            found.update(dict.fromkeys(new))
            waiting += new
        return list(found)


def select(names: Sequence[str] = ()) -> tuple[Catalogue, list[Claim]]:
    """The whole catalogue, and the claims that these ids, topics and files name (default: all)."""
    files = {name: Path(name).resolve() for name in names if name.lower().endswith(".py")}
    visible = {file: load_file(file) for file in files.values()}
    catalogue = Catalogue([*installed(), *(c for claims in visible.values() for c in claims)])
    chosen: list[Claim] = [] if names else list(catalogue.claims.values())
    for name in names:
        if name not in files:
            chosen += catalogue.named(name)
        elif own := belonging(files[name], visible[files[name]]):
            chosen += own
        else:
            raise BadInput(f"{name} declares no claims: put @claim(...) on a function")
    return catalogue, list({claim.id: claim for claim in chosen}.values())


def installed() -> list[Claim]:
    """The claims of every package that has a `verify.claims` entry point, cited results last."""
    packages = [entry.load() for entry in entry_points(group="verify.claims")]
    claims = [c for package in packages for module in _modules(package) for c in declared(module)]
    return sorted(claims, key=lambda claim: claim.status is Status.CITED)


def _modules(module: ModuleType) -> Iterator[ModuleType]:
    """A module and those below it: first in the order of its `__all__`, then by name."""
    yield module
    names = [found.name for found in pkgutil.iter_modules(getattr(module, "__path__", []))]
    order = [name for name in getattr(module, "__all__", []) if name in names]
    for name in dict.fromkeys([*order, *names]):
        if not name.startswith("_"):
            yield from _modules(import_module(f"{module.__name__}.{name}"))


def declared(module: ModuleType) -> list[Claim]:
    """The claims that a module declares, in order, and then those that it imports."""
    own = _by_id(vars(module).get("__claims__", []))
    named = [value for value in vars(module).values() if isinstance(value, Claim)]
    return list(dict.fromkeys([*own.values(), *named]))


def belonging(file: Path, claims: Iterable[Claim]) -> list[Claim]:
    """Of the claims that a file holds, those to check for it: all but installed ones it imports."""
    elsewhere = {claim for claim in installed() if claim.file != file}
    return [claim for claim in claims if claim not in elsewhere]


def _by_id(claims: Iterable[Claim]) -> dict[str, Claim]:
    found: dict[str, Claim] = {}
    for claim in claims:
        if (first := found.setdefault(claim.id, claim)) is not claim:
            raise BadInput(f"duplicate id {claim.id}: at {first.location} and {claim.location}")
    return found


def load_file(file: Path) -> list[Claim]:
    """Run a user's Python file, as pytest would, and return the claims that it holds."""
    if not file.is_file():
        raise BadInput(f"no such file: {file}")
    name = ".".join([*_package(file), f"claims_{zlib.crc32(bytes(file)):08x}"])
    spec = spec_from_file_location(name, file)
    if spec is None:
        raise BadInput(f"{file} is not a Python file")
    module = sys.modules[name] = module_from_spec(spec)
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))
    try:
        with redirect_stdout(sys.stderr):
            # Compiled afresh: a cached copy can outlive an edit made within the same second.
            exec(compile(file.read_bytes(), file, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        place = f"{file}, line {line}" if (line := last_line(error, file)) else file
        cause = error if isinstance(error, BadInput) else f"{type(error).__name__}: {error}"
        raise BadInput(f"cannot load {place}: {cause}") from error
    return declared(module)


def _package(file: Path) -> list[str]:
    """The packages that hold a file, made importable so that its relative imports work."""
    folders = list(takewhile(lambda folder: (folder / "__init__.py").is_file(), file.parents))
    if not re.search(rb"^[ \t]*from \.", file.read_bytes(), re.MULTILINE):
        if folders and str(folders[-1].parent) not in sys.path:
            sys.path.append(str(folders[-1].parent))
        return []
    top = (folders := folders or [file.parent])[-1]
    sys.path.insert(0, str(top.parent))
    found = find_spec(top.name) if top.name.isidentifier() else None
    if not found or top not in [Path(p).resolve() for p in found.submodule_search_locations or ()]:
        raise BadInput(f"cannot load {file}: its package cannot be imported as {top.name}")
    return [folder.name for folder in reversed(folders)]


def last_line(error: BaseException, file: Path) -> int | None:
    """The last line of this file that an exception passed through."""
    frames = reversed(traceback.extract_tb(error.__traceback__))
    return next((frame.lineno for frame in frames if Path(frame.filename).resolve() == file), None)


def _suggest(name: str, known: Iterable[str]) -> str:
    known = sorted(known)
    nearest = [k for k in known if k.endswith(f".{name}")]
    nearest += difflib.get_close_matches(name.lower(), known, n=1, cutoff=0)
    return f"Did you mean {nearest[0]}?" if nearest else "No claims are installed."

"""Each claim as the site tells it: how it fared, its page, and its neighbours."""

import hashlib
import inspect
import re
import sys
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import CodeType, FunctionType

from verify.claims import Catalogue, Claim, Result, Run, Status
from verify.claims.model import Check

# Each state has a sign as well as a colour.
STATES = {
    "holds": ("✓", "holds"),
    "refuted": ("✗", "false as written"),
    "cited": ("§", "cited, not checked"),
    "doubt": ("?", "in doubt"),
    "failed": ("!", "check failed"),
}
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)")  # no file on Windows has such a name


def with_foundations(catalogue: Catalogue, chosen: Sequence[Claim]) -> list[Claim]:
    """The chosen claims, then all that they rest on. A refuted claim brings its repair."""
    ids = [claim.id for claim in chosen]
    repairs = [f"{claim.id}.repair" for claim in chosen if claim.status is Status.REFUTED]
    ids += [id for id in repairs if id in catalogue.claims]
    ids += [used for id in ids for used in catalogue.foundations(id)]
    return [catalogue[id] for id in dict.fromkeys(ids)]


def slug(id: str) -> str:
    """A name for a file or an anchor that no other id has, even where letter case is ignored."""
    if re.fullmatch(r"[a-z0-9.-]{1,80}", id) and not _DEVICE.match(id):
        return id
    readable = re.sub("[^a-z0-9]+", "-", id.lower())[:60].strip("-")
    return f"{readable}_{hashlib.sha256(id.encode()).hexdigest()[:16]}"


def page(id: str) -> str:
    return f"claims/{slug(id)}.html"


@dataclass(frozen=True)
class Entry:
    run: Run
    result: Result

    @property
    def claim(self) -> Claim:
        return self.result.claim

    @property
    def id(self) -> str:
        return self.claim.id

    @property
    def page(self) -> str:
        return page(self.id)

    @cached_property
    def failed_foundations(self) -> list[str]:
        return self.run.failed_foundations(self.id)

    @property
    def state(self) -> str:
        """One of STATES: the status, unless the claim passed and rests on one that did not."""
        passed = self.result.status is not Status.FAILED
        return "doubt" if passed and self.failed_foundations else str(self.result.status)

    @property
    def sign(self) -> str:
        return STATES[self.state][0]

    @property
    def label(self) -> str:
        return STATES[self.state][1]

    @property
    def survivors(self) -> int:
        return sum(not mutant.caught for mutant in self.result.mutants or ())

    @property
    def used_by(self) -> list[str]:
        return [id for id, result in self.run.results.items() if self.id in result.claim.uses]

    @property
    def repair(self) -> str | None:
        id = f"{self.id}.repair"
        return id if self.claim.status is Status.REFUTED and id in self.run.results else None

    @property
    def repairs(self) -> str | None:
        """The refuted claim that this one repairs."""
        original = self.run.results.get(self.id.removesuffix(".repair"))
        return (
            original.claim.id if original and Entry(self.run, original).repair == self.id else None
        )

    @property
    def code(self) -> str:
        return _source(self.claim.check) if self.claim.check else ""

    @property
    def helpers(self) -> str:
        """The source of the functions of the check's own file that it calls, directly or not."""
        found = [inspect.unwrap(self.claim.check)] if self.claim.check else []
        for function in found:
            for name in _names(function.__code__):
                value = function.__globals__.get(name)
                near = isinstance(value, FunctionType) and value.__globals__ is found[0].__globals__
                if near and value not in found:
                    found.append(value)
        return "\n\n".join(map(_source, found[1:]))

    def without_paths(self, text: str) -> str:
        """What a check reported, less the folders of this machine, as a crash may name them."""
        folders = {self.claim.file.parent, Path.cwd(), Path.home(), Path(sys.prefix)}
        folders |= {Path(sys.base_prefix), Path(__file__).parents[3]}
        for folder in sorted(folders, key=lambda folder: -len(folder.parts)):
            if folder != folder.parent:
                text = re.sub(rf"(?<![\w)]){re.escape(str(folder))}(?![\w-])", "…", str(text))
        return text


def _source(function: Check) -> str:
    try:
        return textwrap.dedent(inspect.getsource(function))
    except OSError:
        return f"# {function.__name__} was made at run time, and has no source."


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)

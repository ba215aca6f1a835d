"""Each claim as the site tells it: how it fared, its page, and its neighbours."""

import hashlib
import inspect
import re
import sys
import textwrap
from collections.abc import Collection, Iterator, Sequence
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
    "disproved": ("≠", "disproved"),
    "unshown": ("…", "not shown"),
    "crashed": ("!", "crashed"),
}
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)")  # no file on Windows has such a name


def with_foundations(catalogue: Catalogue, chosen: Sequence[Claim]) -> list[Claim]:
    """The chosen claims, then all that they rest on. A refuted claim brings its repair."""
    ids = [claim.id for claim in chosen]
    repairs = _repairs(catalogue.claims.values())
    ids += [repairs[id] for id in ids if id in repairs]
    ids += [used for id in ids for used in catalogue.foundations(id)]
    return [catalogue[id] for id in dict.fromkeys(ids)]


def _repairs(claims: Collection[Claim]) -> dict[str, str]:
    """The id of each refuted claim's repair, where both are among these claims."""
    ids = {claim.id for claim in claims}
    pairs = {c.id: f"{c.id}.repair" for c in claims if c.status is Status.REFUTED}
    return {id: repair for id, repair in pairs.items() if repair in ids}


def slug(id: str) -> str:
    """A name for a file or an anchor that no other id has, even where letter case is ignored."""
    if re.fullmatch(r"[a-z0-9.-]{1,80}", id) and not _DEVICE.match(id):
        return id
    readable = re.sub("[^a-z0-9]+", "-", id.lower())[:60].strip("-")
    return f"{readable}_{hashlib.sha256(id.encode()).hexdigest()[:16]}"


def page(id: str) -> str:
    return f"claims/{slug(id)}.html"


class Entry:
    """Its `state` is one of STATES: its fate, unless it passed and rests on one that did not."""

    def __init__(self, run: Run, result: Result) -> None:
        self.result, self.claim, self.id = result, result.claim, result.claim.id
        self.page, self.survivors = page(self.id), len(result.survivors)
        self.failed_foundations = run.failed_foundations(self.id)
        self.failed = result.status is Status.FAILED
        in_doubt = self.failed_foundations and not self.failed
        self.state = "doubt" if in_doubt else result.fate.replace("not shown", "unshown")
        self.sign, self.label = STATES[self.state]
        self.used_by = [id for id, other in run.results.items() if self.id in other.claim.uses]
        repairs = _repairs([other.claim for other in run.results.values()])
        self.repair = repairs.get(self.id)
        self.repairs = next((id for id, repair in repairs.items() if repair == self.id), None)
        self.code = _source(self.claim.check) if self.claim.check else ""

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
        hidden = str(text)
        for folder in sorted(folders, key=lambda folder: -len(folder.parts)):
            if folder != folder.parent:
                hidden = re.sub(rf"(?<![\w)]){re.escape(str(folder))}(?![\w-])", "…", hidden)
        return text if hidden == text else hidden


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

"""One file that stands alone: the claim, the Coq files that its proof needs, and the proof."""

import re
from functools import cache
from graphlib import TopologicalSorter
from importlib.metadata import distribution
from importlib.util import find_spec
from pathlib import Path

from verify.export.script import Script

DEFINING = ("Functions", "Statements")  # a claim may use their definitions; Coquelicot opens last
REQUIRE = re.compile(r"^From (\w+) Require (Import |Export |)([\w ]+)\.$", re.MULTILINE)
OURS = "Tweedie"
COMMENT = re.compile(r"\(\*.*?\*\)", re.DOTALL)
DEFINED = re.compile(r"\b(?:Definition|Fixpoint|Record) (\w+)")

FILE = """\
(* {title}
   Read as far as `claim`. The rest proves it, as `coqc` will confirm, given the libraries
   Coquelicot and Interval. This file was written by tweedie-verify, and does not rely on it. *)

Set Warnings "-ambiguous-paths,-undeclared-scope".
{libraries}

Module Definitions.
{definitions}
End Definitions.
Import Definitions.

{claim}

(* The proof. *)

{modules}

Import {imports}.

Theorem verdict : claim.
Proof.
  unfold claim.
  {script}
Qed.
"""


@cache
def sources() -> dict[str, str]:
    """The export's own Coq files, and those in `formal/` of this distribution's claims."""
    folders = [Path(__file__).parent]
    for entry in distribution("tweedie-verify").entry_points.select(group="verify.claims"):
        package = find_spec(entry.module)
        assert package is not None and package.origin is not None
        folders.append(Path(package.origin).parent / "formal")
    return {path.stem: path.read_text("utf-8") for f in folders for path in f.glob("*.v")}


def assemble(title: str, claim: str, script: Script, *lemmas: str) -> str:
    """Each file becomes a module, but for the definitions in the claim, which go before it."""
    imports = [*lemmas, "Tactics", *["Touching"] * ("touching" in script.text)]
    texts = {name: sources()[name] for name in _in_order(imports)}
    libraries = sorted(_required("\n".join(texts.values())).items())
    preamble, definitions = list[str](), list[str]()
    for name in filter(texts.__contains__, DEFINING):
        paragraphs = texts[name].strip().split("\n\n")
        loading = [p for p in paragraphs if "Require" in COMMENT.sub("", p)]
        used = _used_by(claim, paragraphs)
        preamble += [line for p in loading for line in COMMENT.sub("", p).strip().split("\n")]
        definitions += used
        rest = (p for p in paragraphs if p not in loading + used)
        texts[name] = "\n\n".join(["Export Definitions.", *rest])
    modules = (f"Module {name}.\n{_inline(text)}\nEnd {name}." for name, text in texts.items())
    return FILE.format(
        title=title,
        libraries="\n".join(f"From {k} Require {' '.join(v)}." for k, v in libraries if k != OURS),
        definitions=_inline("\n\n".join(["\n".join(dict.fromkeys(preamble)), *definitions])),
        claim=claim,
        modules="\n\n".join(modules),
        imports=" ".join(imports),
        script=script.text,
    )


def _in_order(names: list[str]) -> list[str]:
    """These files and all that they require, each after what it requires."""
    graph: dict[str, list[str]] = {}
    for name in (waiting := list(names)):
        if name not in graph:
            graph[name] = _required(sources()[name]).get(OURS, [])
            waiting += graph[name]
    return list(TopologicalSorter(graph).static_order())


def _required(text: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for library, _, names in REQUIRE.findall(text):
        found[library] = [*dict.fromkeys([*found.get(library, []), *names.split()])]
    return found


def _used_by(claim: str, paragraphs: list[str]) -> list[str]:
    """The paragraphs that define a word of the claim, or a word of such a paragraph."""
    used: list[str] = []
    for paragraph in reversed(paragraphs):
        words = re.findall(r"\w+", COMMENT.sub("", " ".join([claim, *used])))
        if any(len(name) > 1 and name in words for name in DEFINED.findall(paragraph)):
            used.insert(0, paragraph)
    return used


def _inline(text: str) -> str:
    """Every library is loaded at the top, and every sibling is a module above."""

    def opened(line: re.Match[str]) -> str:
        library, verb, names = line.groups()
        prefix = "" if library in (OURS, "Coq") else f"{library}."  # Interval has a Coquelicot too
        return verb and f"{verb}{' '.join(prefix + name for name in names.split())}."

    return REQUIRE.sub(opened, text).strip()

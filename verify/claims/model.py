"""What a claim is: a statement, its place in a source, what it rests on, and a check."""

import ast
import inspect
import linecache
import re
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

from verify.claims.evidence import Evidence
from verify.claims.formal.theorem import Theorem
from verify.errors import BadInput
from verify.explain.prose import restored

Steps = Iterable[Evidence]
Check = Callable[..., Evidence | Steps]


class Status(StrEnum):
    HOLDS = "holds"
    REFUTED = "refuted"
    CITED = "cited"
    FAILED = "failed"


class Mutant(NamedTuple):
    """A plausible wrong version of a claim: other values for its check's parameters."""

    description: str
    arguments: Mapping[str, Any]


@dataclass(frozen=True)
class Claim:
    id: str
    status: Status
    """As catalogued. A run that does not bear it out reports `failed`."""
    source: str
    uses: Sequence[str] = ()
    hypotheses: Sequence[str] = ()
    needs: str = ""
    """A hypothesis that the source leaves out."""
    headline: str = ""
    """A name such as "The main theorem", for a claim whose fate a summary should state."""
    by_example: bool = False
    """The statement says that something exists, so one example settles it."""
    outline: bool = False
    """The steps check the calculations, and the argument that joins them is prose."""
    cites: str = ""
    """The part of the statement that is only cited, such as "the converse"."""
    formal: Sequence[str] = ()
    """Coq theorems that together say all that the statement does, each as "FILE.v:NAME"."""
    slip: str = ""
    """For a refuted claim, whether the fault is one of wording or of formula."""
    title: str = ""
    """For a refuted claim, its gist in one line, for the report's front page."""
    timeout: float | None = None
    statement: str = ""
    commentary: str = ""
    file: Path = Path()
    line: int = 0
    check: Check | None = field(default=None, compare=False, repr=False)
    mutants: tuple[Mutant, ...] = field(default=(), compare=False, repr=False)
    theorems: tuple[Theorem, ...] = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        if not isinstance(id := self.id, str):
            raise BadInput('a claim needs an id, as in @claim("topic.name")')
        if not re.fullmatch(r"\w[\w-]*(\.[\w-]+)*", id):
            advice = "use letters, digits and hyphens, as in topic.name"
            raise BadInput(f"{id!r} is no claim id: {advice}")
        for name in "uses", "hypotheses", "formal":
            texts = getattr(self, name)
            vars(self)[name] = (texts,) if isinstance(texts, str) else tuple(texts)
        vars(self)["theorems"] = tuple(Theorem.named(x, self.file.parent) for x in self.formal)

    @property
    def topic(self) -> str:
        return self.id.partition(".")[0]

    @property
    def in_full(self) -> str:
        """The statement with its hypotheses, without which it may be false."""
        assumed = ["Assumes:", *self.hypotheses] if self.hypotheses else []
        return " ".join([self.statement, *assumed])

    @property
    def code(self) -> str:
        return inspect.getsource(self.check) if self.check else ""

    @property
    def location(self) -> str:
        return f"{self.file}:{self.line}"


def paper(place: str) -> str:
    return f"Datta & Polson (2025), {place}"


def notes(place: str) -> str:
    return f"Notes on adaptive Bayes, “{place}”"


def claim(
    id: str,
    *,
    source: str = "",
    uses: Sequence[str] = (),
    hypotheses: Sequence[str] = (),
    needs: str = "",
    headline: str = "",
    by_example: bool = False,
    outline: bool = False,
    cites: str = "",
    formal: Sequence[str] = (),
    timeout: float | None = None,
) -> Callable[[Check], Claim]:
    """Declare that the first paragraph of the check's docstring is true.

    The check returns evidence, or yields it step by step.
    """
    draft = Claim(id, Status.HOLDS, source, uses, hypotheses, needs, headline, by_example)
    draft = replace(draft, outline=outline, cites=cites, formal=formal, timeout=timeout)
    return partial(_declare, draft)


def refuted(
    id: str,
    *,
    source: str = "",
    uses: Sequence[str] = (),
    slip: Literal["wording", "formula"] = "formula",
    title: str = "",
    timeout: float | None = None,
) -> Callable[[Check], Claim]:
    """Declare that the statement is false. The check shows that a counterexample is one."""
    draft = Claim(id, Status.REFUTED, source, uses, slip=slip, title=title, timeout=timeout)
    return partial(_declare, draft)


def cited(id: str, statement: str, *, source: str) -> Claim:
    """Someone else's theorem: claims may rest on it, but nothing checks it."""
    caller, statement = inspect.stack(context=0)[1], " ".join(restored(statement).split())
    file = Path(caller.filename).resolve()
    made = Claim(id, Status.CITED, source, statement=statement, file=file, line=caller.lineno)
    return _noted(made, caller.frame.f_globals)


Decorated = TypeVar("Decorated", bound=Check)


def mutant(description: str = "", /, **arguments: Any) -> Callable[[Decorated], Decorated]:
    """With these arguments, the check must no longer show what is catalogued."""

    def attach(check: Decorated) -> Decorated:
        if isinstance(check, Claim):
            raise BadInput(f"claim {check.id}: @mutant goes below @claim, not above it")
        parameters = inspect.signature(check).parameters
        if unknown := [name for name in arguments if name not in parameters]:
            raise BadInput(f"@mutant sets {unknown[0]}, which is no parameter of {check.__name__}")
        if not arguments:
            raise BadInput(f"a mutant of {check.__name__} must change one of its parameters")
        text = description or ", ".join(f"{name} = {x}" for name, x in arguments.items())
        vars(check)["mutants"] = (Mutant(text, arguments), *getattr(check, "mutants", ()))
        return check

    return attach


def _declare(draft: Claim, check: Check) -> Claim:
    """Complete a claim from the function that it decorates."""
    if not inspect.isfunction(check):
        raise BadInput(f"claim {draft.id}: @claim goes on a function, once, above any @mutant")
    paragraphs = [" ".join(text.split()) for text in re.split(r"\n\s*\n", _docstring(check))]
    if not paragraphs[0]:
        raise BadInput(f"claim {draft.id} has no statement: give its function a docstring")
    written = inspect.unwrap(check)
    made = replace(
        draft,
        statement=paragraphs[0],
        commentary="\n\n".join(paragraphs[1:]).strip(),
        file=Path(written.__code__.co_filename).resolve(),
        line=written.__code__.co_firstlineno,
        check=check,
        mutants=getattr(check, "mutants", ()),
    )
    return _noted(made, written.__globals__)


def _docstring(check: Check) -> str:
    """The docstring, with the formulas as they were typed even if it has no r before its quotes."""
    text, written = check.__doc__ or "", inspect.unwrap(check)
    lines = linecache.getlines(written.__code__.co_filename)[written.__code__.co_firstlineno :]
    if "$" not in text or "".join(text.split()) in "".join("".join(lines[:200]).split()):
        return text
    with suppress(OSError, SyntaxError):  # a check typed at a prompt has no source
        source = textwrap.dedent(inspect.getsource(written))
        match ast.parse(source).body:
            case [ast.FunctionDef(body=[ast.Expr(ast.Constant(str()) as docstring), *_])]:
                typed = ast.get_source_segment(source, docstring) or ""
                if typed[0] not in "rR":
                    return str(ast.literal_eval(re.sub(r"\$[^$]+\$", _doubled, typed)))
    return restored(text)


def _doubled(formula: re.Match[str]) -> str:
    return re.sub(r"\\\\?(?!\n)", r"\\\\", formula[0])


def _noted(made: Claim, module: dict[str, Any]) -> Claim:
    """List a claim in its own module, so that it is not lost if its function's name is reused."""
    module.setdefault("__claims__", []).append(made)
    return made

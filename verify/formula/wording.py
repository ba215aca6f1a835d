"""Text that knows which of its parts are mathematics, because a template has marked them."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from itertools import groupby
from typing import Any

from verify.formula.typesetting import plain_to_latex, words_to_latex


class Latex(str):
    """A piece of a text that is a formula. Every other piece is words."""


class Text(str):
    """Plain text for a terminal. Its pieces, for a page or a paper, are made when first needed."""

    _make: Callable[[], Iterable[str]]

    def __new__(cls, plain: str, make: Callable[[], Iterable[str]]) -> "Text":
        text = super().__new__(cls, plain)
        text._make = make
        return text

    @cached_property
    def pieces(self) -> tuple[str, ...]:
        runs = [kind("".join(run)) for kind, run in groupby(filter(None, self._make()), type)]
        return tuple(Latex(re.sub(" +", " ", r)) if isinstance(r, Latex) else r for r in runs)

    def __reduce__(self) -> tuple[Any, ...]:
        return Text, (str(self), partial(tuple, self.pieces))


def pieces(text: object) -> tuple[str, ...]:
    return text.pieces if isinstance(text, Text) else (str(text),)


def maths(plain: str, latex: Callable[[], str] | None = None) -> Text:
    """One formula. By default it is typeset character by character."""
    return Text(plain, lambda: [Latex(latex() if latex else plain_to_latex(plain))])


def say(template: str, *parts: object) -> Text:
    """The template with a part in each {}. What it has between dollar signs is mathematics.

    A part is never read as a template, so it may be anyone's text.
    """

    def fill() -> Iterator[str]:
        waiting, inside = iter(parts), False
        for token in re.split(r"(\$|\{\})", template):
            inside ^= token == "$"
            for piece in pieces(next(waiting) if token == "{}" else token.strip("$")):
                spelt = inside and not isinstance(piece, Latex)
                yield Latex(_spaced(piece)) if spelt else piece

    given = iter(parts)
    return Text(re.sub(r"\{\}", lambda _: str(next(given)), template.replace("$", "")), fill)


def _spaced(mathematics: str) -> str:
    """LaTeX that stays apart from the piece before it and the piece after it."""
    return mathematics and f"{' ' * (mathematics[0] == ' ')}{plain_to_latex(mathematics)} "


def joined(template: str, parts: Iterable[object]) -> Text:
    """The parts that are not empty, with the template between them."""
    kept = [part for part in parts if part != ""]
    return say(template.join(["{}"] * len(kept)), *kept)


def without(text: str, words: str) -> Text:
    """The text, less some words that have no mathematics marked in them."""
    return Text(
        text.replace(words, ""), lambda: (type(p)(p.replace(words, "")) for p in pieces(text))
    )


def as_paper(text: str, words: Callable[[str], str] = words_to_latex) -> str:
    """LaTeX for a paragraph."""
    return "".join(f"${p.strip()}$" if isinstance(p, Latex) else words(p) for p in pieces(text))


def as_notebook(text: str) -> str:
    """Markdown, in which the words stay text."""
    return as_paper(text, partial(re.sub, r"[\\$*_<>`\[\]]", r"\\\g<0>"))

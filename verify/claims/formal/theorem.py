"""A theorem in a Coq file, and its statement as it is written there."""

import re
from pathlib import Path
from typing import NamedTuple

from verify.claims.formal.project import sources
from verify.errors import BadInput

NAME = r"[^\W\d][\w']*"
_THEOREM = "Theorem|Lemma|Corollary|Proposition|Fact|Remark|Example"
_INNERMOST_COMMENT = re.compile(r"\(\*(?:(?!\(\*).)*?\*\)", re.DOTALL)


class Theorem(NamedTuple):
    file: Path
    name: str

    @classmethod
    def named(cls, reference: object, folder: Path) -> "Theorem":
        """From "FILE.v:NAME", where the file is relative to the folder."""
        if not (match := re.fullmatch(rf"(.+\.v):({NAME})", str(reference))):
            raise BadInput(f'formal= takes "FILE.v:THEOREM", not {reference!r:.80}')
        return cls((folder / match[1]).resolve(), match[2])

    def __str__(self) -> str:
        return f"{self.name} in {self.file.name}"

    @property
    def statement(self) -> str:
        """Its sentence, or that of the definition which it only names. It is empty if not found."""
        if not self.file.is_file():
            return ""
        sentence = _sentence(self.file, _THEOREM, self.name)
        if only := re.fullmatch(rf"\w+\s+{NAME}\s*:\s*({NAME})\.", sentence):
            files = sources(self.file.parent)
            found = [text for file in files if (text := _sentence(file, "Definition", only[1]))]
            return found[0] if len(found) == 1 else sentence
        return sentence


def _sentence(file: Path, keywords: str, name: str) -> str:
    text, comments = file.read_text(encoding="utf-8", errors="replace"), 1
    while comments:
        text, comments = _INNERMOST_COMMENT.subn("", text)
    found = re.search(rf"\b(?:{keywords})\s+{name}(?![\w']).*?\.(?!\S)", text, re.DOTALL)
    return found[0] if found else ""

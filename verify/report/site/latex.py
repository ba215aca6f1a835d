"""Statements as LaTeX that pdflatex compiles, with amsmath and amssymb alone."""

import re
import unicodedata

from verify.explain.prose import split
from verify.formula.typesetting import IN_WORDS
from verify.report.site.entries import Entry
from verify.report.site.formula import spelt, well_formed

# The accents and letters of TeX's own fonts.
_ACCENTS = set("\u0300\u0301\u0302\u0303\u0306\u0307\u0308\u030b\u030c\u0327")
_LETTERS = "ßæÆøØłŁåÅ§"


def statement(entry: Entry) -> str:
    """A paragraph to paste. It says how the claim fared, lest a false one be taken as true."""
    claim = entry.claim
    sentences = [claim.statement]
    if claim.hypotheses:
        sentences += ["Assumes:", *claim.hypotheses]
    if claim.needs:
        sentences += ["Needs:", claim.needs]
    if claim.cites:
        sentences.append(f"Only cited: {claim.cites}.")
    if claim.source:
        sentences.append(f"({claim.source})")
    heading = rf"\paragraph{{{_words(claim.id)} ({entry.label}).}}"
    return "\n".join([heading, *map(prose, sentences)])


def prose(text: str) -> str:
    return split(" ".join(str(text).split()), _words, _formula)


def _formula(latex: str) -> str:
    formula = well_formed(latex)
    return f"${formula}$" if formula else _words(f"${latex}$")


def _words(text: str) -> str:
    text = unicodedata.normalize("NFC", text.replace(r"\$", "$"))
    return re.sub("`([^`]+)`", r"\\texttt{\1}", "".join(map(_character, text)))


def _character(character: str) -> str:
    if character in IN_WORDS:
        return IN_WORDS[character]
    parts = unicodedata.normalize("NFD", character)
    accented = character < "\u0180" and parts[0].isascii() and set(parts[1:]) <= _ACCENTS
    if character.isprintable() and (accented or character in _LETTERS):
        return character
    return f"${latex}$" if (latex := spelt(character)) else f"[U+{ord(character):04X}]"

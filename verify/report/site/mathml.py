"""A claim's prose as HTML, with its formulas as MathML. Nothing in the prose acts as markup."""

import math
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

from verify.explain.prose import split
from verify.formula.wording import Latex, Text, pieces
from verify.report.site.formula import well_formed

CHARACTERS = {
    "relation": "=<>:≤≥⩽⩾≠≪≫≈~∼≃≅≡≍∝≲≳≺≻⪯⪰∈∉∋⊂⊆⊃⊇∣∤∥⟂→←↔⇒⇐⇔⟶⟹⟺↦↑↓↗↘⇝",
    "binary": "+−±∓×÷·⋅∗⋆∘∙∩∪⧵∖∧∨⊕⊗⊙",
    "large": "∑∏∫∬∮⋃⋂",
    "opening": "([{⟨⌊⌈",
    "closing": ")]}⟩⌋⌉",
    "punctuation": ",;",
}
KINDS = {character: kind for kind, members in CHARACTERS.items() for character in members}
WIDEST = 14  # characters between brackets that are kept on one line
THIN, MEDIUM, THICK = "0.167em", "0.222em", "0.278em"

_SCRIPTED = ("msub", "msup", "msubsup", "munder", "mover", "munderover")
_ROWS = ("mrow", "msqrt", "mstyle", "mtd")
_CLOSE = ("punctuation", "opening", "closing", "relation", "binary")  # no line starts with one
_TALL = ("mfrac", "mtable")
_PRIMES = "[′″‴]+"
_GLYPHS = {"*": "∗", "·": "⋅", "~": "∼"}
_ACCENTS = {"^": "ˆ", "∼": "˜"}
# A piece of mathematics with the bracket before it and the punctuation or suffix after it.
_CLINGING = re.compile(r"(\(?)(<math>.*?</math>)([.,;:)]+|-\w{1,12}|)")


def prose(text: str) -> Markup:
    """Words stay text, `backticks` give code, and dollar signs give mathematics."""
    if isinstance(text, Text):
        return worded(text)
    html = split(str(text), _words, lambda latex: typeset(latex) or _code(f"${latex}$"))
    return Markup(_CLINGING.sub(_unbroken, html))


def worded(text: str, display: bool = False) -> Markup:
    """What a step has found. If a formula in it cannot be typeset, all of it is plain text."""
    parts = [typeset(p, display) if isinstance(p, Latex) else escape(p) for p in pieces(text)]
    if None in parts:
        return Markup(_code(text))
    return Markup(_CLINGING.sub(_unbroken, "".join(map(str, parts))))


def paragraphs(text: str) -> Markup:
    """Prose with blank lines in it. A paragraph between double dollar signs is displayed."""
    html = []
    for part in filter(None, (" ".join(part.split()) for part in str(text).split("\n\n"))):
        alone = re.fullmatch(r"\$\$([^$]+)\$\$", part)
        formula = alone and typeset(alone[1], display=True)
        html.append(f'<p class="display">{formula}</p>' if formula else f"<p>{prose(part)}</p>")
    return Markup("\n".join(html))


@cache
def typeset(latex: str, display: bool = False) -> Markup | None:
    """MathML, or None if this is no formula.

    A browser does not break a line inside a formula, so it comes in pieces, which end where TeX
    might break one.
    """
    formula = well_formed(latex)
    if formula is None:
        return None
    # latex2mathml slants a lone \mathrm letter, and does not know \arg.
    formula = re.sub(r"\\mathrm(?={[A-Za-z]+})", r"\\text", formula)
    try:
        (row,) = convert_to_element(formula.replace(r"\arg", r"\operatorname{arg}"))
    except Exception:  # latex2mathml's errors have no common base
        return None
    _tidy(row)
    if not all(_whole(element) for element in row.iter()):
        return None
    start = '<math displaystyle="true">' if display else "<math>"
    return Markup("<wbr>".join(f"{start}{piece}</math>" for piece in _pieces(row)))


def _words(text: str) -> str:
    parts = re.split(r"`([^`]+)`", text.replace(r"\$", "$"))
    return "".join(_code(part) if k % 2 else escape(part) for k, part in enumerate(parts))


def _code(text: str) -> str:
    return f"<code>{escape(text)}</code>"


def _unbroken(found: re.Match[str]) -> str:
    return f'<span class="unbroken">{found[0]}</span>' if found[1] or found[3] else found[0]


def _whole(element: Element) -> bool:
    """Whether the converter knew the command, and gave each script and fraction its parts."""
    parts = {"mfrac": 2, "mroot": 2, **dict.fromkeys(_SCRIPTED, 2), "msubsup": 3, "munderover": 3}
    unknown = re.match(r"\\[A-Za-z]", element.text or "")
    return not unknown and len(element) == parts.get(element.tag, len(element))


def _tidy(element: Element, in_script: bool = False) -> None:
    text = re.sub("&#x([0-9A-Fa-f]+);", lambda code: chr(int(code[1], 16)), element.text or "")
    element.text = text if element.tag == "mtext" else _GLYPHS.get(text, text)
    for index, child in enumerate(element):
        _tidy(child, in_script or (index > 0 and element.tag in _SCRIPTED))
    if element.tag == "mover" and (accent := _ACCENTS.get(element[-1].text or "")):
        element.set("accent", "true")
        element[-1].text = accent
    if element.tag in ("mi", "mn") and element.get("mathvariant", "normal") != "normal":
        style = element.attrib.pop("mathvariant")
        element.text = "".join(_styled(character, style) for character in text)
    if element.tag != "mtext" and re.fullmatch(_PRIMES, text):
        element.set("class", "prime")
    if element.tag == "mi" and re.fullmatch("[Α-Ω∂∇]", element.text):
        element.set("mathvariant", "normal")
    if element.tag in _ROWS:
        element[:] = [part for child in element for part in _unprimed(child)]
        _space(list(element), in_script)
        # A bracket that may stretch is given the width of its largest form.
        if not any(e.tag in _TALL or KINDS.get(e.text or "") == "large" for e in element.iter()):
            for bracket in element.iterfind("mo[@fence='true']"):
                bracket.set("stretchy", "false")


def _styled(character: str, style: str) -> str:
    """Unicode's bold, script or other form of it, if there is one. Chromium ignores mathvariant."""
    letter = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(character, ""))
    face = style.replace("bold-", "bold ")
    for name in f"mathematical {face} {letter}", f"{face} {letter}":
        with suppress(KeyError):
            return unicodedata.lookup(name)
    return character


def _unprimed(element: Element) -> list[Element]:
    """A font's prime is raised already, so it goes beside its letter and not in a superscript."""
    primed = element.tag == "msup" and re.fullmatch(_PRIMES, element[-1].text or "")
    return list(element) if primed else [element]


def _space(row: list[Element], in_script: bool) -> None:
    """Space a row as TeX does. A browser would treat |, / and a leading minus as infix."""
    kinds = ["opening", *map(_kind, row), "closing"]
    for index, element in enumerate(row, 1):
        before, kind, after = kinds[index - 1 : index + 2]
        if kind == "binary" and before not in ("ordinary", "closing", "bracketed", "function"):
            kind = kinds[index] = "opening"
        left = right = "0"
        if kind in ("function", "large"):
            left = THIN if before in ("ordinary", "closing", "bracketed") else "0"
            spaced = after in ("ordinary", "function", "large") or kind == "large"
            right = THIN if spaced else "0"
        elif kind == "punctuation" and not in_script:
            right = THIN
        elif kind in ("relation", "binary") and not in_script:
            left = right = THICK if kind == "relation" else MEDIUM
        core = _core(element)
        if core.tag == "mo" or (core.tag == "mi" and kind != "ordinary"):
            core.tag = "mo"
            core.attrib |= {"lspace": left, "rspace": right}
            if core.text in ("|", "‖", "∣") and "minsize" not in core.attrib:
                core.attrib.setdefault("stretchy", "false")


def _core(element: Element) -> Element:
    return _core(element[0]) if element.tag in _SCRIPTED and len(element) else element


def _kind(element: Element) -> str:
    core = _core(element)
    text = (core.text or "") if core.tag in ("mi", "mo") else ""
    if core.find("mo[@fence='true']") is not None:
        return "bracketed"
    if core.tag == "mrow" and len(core) == 1 and _kind(core[0]) == "bracketed":
        return "bracketed"
    return KINDS.get(text, "function" if re.match("[A-Za-z]{2}", text) else "ordinary")


def _width(element: Element) -> int:
    """About how many characters wide it is."""
    widths = list(map(_width, element))
    return len(element.text or "") + (max(widths) if element.tag == "mfrac" else sum(widths))


def _opened(row: Element) -> Iterator[Element]:
    """The row's elements, with each wide group replaced by its own. Its brackets keep one size."""
    for element in row:
        if element.tag != "mrow" or _width(element) <= WIDEST:
            yield element
            continue
        tall = any(part.tag in _TALL for part in element.iter())
        if any(part.tag == "mtable" for part in element):
            yield element
            continue
        for bracket in element.iterfind("mo[@fence='true']"):
            bracket.attrib |= dict.fromkeys(("minsize", "maxsize"), "2em" if tall else "1em")
        yield from _opened(element)


def _pieces(row: Element) -> Iterator[str]:
    """Cut a long enough piece after an operator: soonest at a relation outside brackets."""
    piece, depth, length = "", 0, 0
    for element in _opened(row):
        core = _core(element)
        size = _width(element)
        if (
            length > 3
            and length + size > 22
            and size > 1
            and depth == 0
            and _kind(element) not in _CLOSE
        ):
            yield piece
            piece, length = "", 0
        piece += tostring(element, "unicode", short_empty_elements=False)
        length += size
        depth += {"opening": 1, "closing": -1}.get(KINDS.get(core.text or "", ""), 0)
        enough = {THICK: 5, MEDIUM: 9, THIN: 18}.get(core.get("rspace", ""), math.inf)
        if length >= enough + min(8, 4 * depth):
            yield piece
            piece, length = "", 0
    if piece:
        yield piece

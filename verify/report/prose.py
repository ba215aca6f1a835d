"""A claim's prose, with LaTeX between dollar signs, as plain text for a terminal."""

import re
import unicodedata
from collections.abc import Callable

from verify.explain.typesetting import CHARACTERS

_SYMBOLS = CHARACTERS | {
    "leq": "≤", "geq": "≥", "neq": "≠", "sim": "~", "mid": "|", "dots": "…", "top": "T",
    "sqrt": "√", "|": "‖", "lVert": "‖", "rVert": "‖", "lvert": "|", "rvert": "|", "{": "❴",
    "}": "❵", ",": " ", ";": " ", " ": " ", "quad": " ", "!": "", "left": "", "right": "",
    "big": "",
}  # fmt: skip
_OPERATORS = {"log", "exp", "cos", "sin", "cosh", "tanh", "min", "max", "sup", "inf"}
_ACCENTS = {"hat": "\u0302", "widehat": "\u0302", "bar": "\u0304", "tilde": "\u0303"}
_RAISED = dict(zip("0123456789+-nKkjT", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿᴷᵏʲᵀ", strict=True))
_LOWERED = dict(zip("0123456789", "₀₁₂₃₄₅₆₇₈₉", strict=True))
_ARGUMENT = r"\s*(?:\{([^{}]*)\}|([^\s{}\\]))"
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def split(prose: str, text: Callable[[str], str], mathematics: Callable[[str], str]) -> str:
    """Apply one function to the words and another to each formula. `$5 or $6` is words."""
    parts = re.split(r"(?<!\\)\$(?!\s)([^$]+?)(?<![\s\\])\$(?!\d)", prose)
    return "".join((mathematics if k % 2 else text)(part) for k, part in enumerate(parts))


def writable(text: str) -> str:
    """Without the characters that neither HTML nor XML has a way to write, even escaped."""
    return _ILLEGAL.sub("\ufffd", text)


def plain(prose: str) -> str:
    return split(prose, str, _formula)


def _formula(latex: str) -> str:
    text = re.sub(r"\\([A-Za-z]+|.)", _symbol, latex.replace(r"\mathbb{R}", "ℝ"))
    # Each pass rewrites the innermost groups.
    for _ in range(text.count("{") + 1):
        text = re.sub(rf"\\[td]?frac{_ARGUMENT}{_ARGUMENT}", _fraction, text)
        text = re.sub(rf"\\({'|'.join(_ACCENTS)}){_ARGUMENT}", _accent, text)
        text = re.sub(r"\\(?:operatorname|math[a-z]+|text)\{([^{}]*)\}", r"\1", text)
        text = re.sub(r"([_^])(?:\{([^{}]*)\}|(\w))", _script, text)
        text = re.sub(r"√\{([^{}]*)\}", lambda found: "√" + _grouped(found[1]), text)
    text = re.sub(r"[{}\\]", "", text).translate(str.maketrans("❴❵-", "{}−"))
    text = " ".join(text.replace("'''", "‴").replace("''", "″").replace("'", "′").split())
    return re.sub(r"(?:(?<=[(/])|(?<=^\|)) (?=[a-z]{3})|(?<=[a-z]{3}) (?=[(_²])", "", text)


def _symbol(found: re.Match[str]) -> str:
    if (name := found[1]) in _SYMBOLS:
        return _SYMBOLS[name]
    try:
        case = "CAPITAL" if name[0].isupper() else "SMALL"
        return unicodedata.lookup(f"GREEK {case} LETTER {name}")
    except KeyError:
        return f" {name} " if name in _OPERATORS else found[0]


def _grouped(text: str) -> str:
    return text if len(text) == 1 or text.isdigit() else f"({text})"


def _fraction(found: re.Match[str]) -> str:
    text = f"{_grouped(found[1] or found[2] or '')}/{_grouped(found[3] or found[4] or '')}"
    return "½" if text == "1/2" else text


def _accent(found: re.Match[str]) -> str:
    return (found[2] or found[3] or "") + _ACCENTS[found[1]]


def _script(found: re.Match[str]) -> str:
    letters, text = _RAISED if found[1] == "^" else _LOWERED, found[2] or found[3] or ""
    if all(letter in letters for letter in text):
        return "".join(letters[letter] for letter in text)
    return found[1] + _grouped(text)

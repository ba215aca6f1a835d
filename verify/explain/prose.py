"""An author's prose, with LaTeX between dollar signs, and its plain text for a terminal."""

import re
import unicodedata
from collections.abc import Callable, Iterator

from verify.formula.typesetting import CHARACTERS, OPERATORS
from verify.formula.wording import Latex, Text

_SYMBOLS = CHARACTERS | {
    "leq": "≤", "geq": "≥", "neq": "≠", "sim": "~", "mid": "|", "dots": "…", "top": "T",
    "sqrt": "√", "|": "‖", "lVert": "‖", "rVert": "‖", "lvert": "|", "rvert": "|", "{": "❴",
    "}": "❵", ",": " ", ";": " ", " ": " ", "quad": " ", "!": "", "left": "", "right": "",
    "big": "", "qquad": " ", "displaystyle": "",
}  # fmt: skip
_ACCENTS = {"hat": "\u0302", "widehat": "\u0302", "bar": "\u0304", "tilde": "\u0303"}
_RAISED = dict(zip("0123456789+-nKkjT", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿᴷᵏʲᵀ", strict=True))
_LOWERED = dict(zip("0123456789", "₀₁₂₃₄₅₆₇₈₉", strict=True))
_ARGUMENT = r"\s*(?:\{([^{}]*)\}|([^\s{}\\]))"
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


# As in pandoc, `$5 or $6` is words: a formula has a space inside both of its signs, or neither.
_FORMULA = re.compile(
    r"(?<!\\)(?:\$\$([^$]+)\$\$|\$(?!\s)([^$]+?)(?<![\s\\])\$(?!\d)|(?<!\d)\$( [^$]+ )\$(?! ?\d))"
)
# Without r before its quotes, Python reads the \t of \theta as a tab.
_SWALLOWED = re.compile(r"[\a\b\f\r\t\v](?=[a-z])|\n(?=(?:u|e|eq|abla|ot|otin)(?![a-z]))")
_ESCAPES = dict(zip("\a\b\f\n\r\t\v", "abfnrtv", strict=True))


def parts(prose: str) -> Iterator[str]:
    """The words and the formulas, in turn."""
    for k, part in enumerate(_FORMULA.split(restored(prose))):
        if part is not None:
            yield Latex(part.strip()) if k % 4 else part


def restored(prose: str) -> str:
    """With the backslashes that Python took for escapes put back into the formulas."""

    def mend(formula: re.Match[str]) -> str:
        return _SWALLOWED.sub(lambda lost: f"\\{_ESCAPES[lost[0]]}", formula[0])

    return re.sub(r"\$[^$]+\$", mend, prose)


def split(prose: str, text: Callable[[str], str], mathematics: Callable[[str], str]) -> str:
    """Apply one function to the words and another to each formula."""
    return "".join((mathematics if isinstance(p, Latex) else text)(p) for p in parts(prose))


def authored(prose: str) -> Text:
    return prose if isinstance(prose, Text) else Text(plain(prose), lambda: parts(prose))


def writable(text: str) -> str:
    """Without the characters that neither HTML nor XML has a way to write, even escaped."""
    return _ILLEGAL.sub("\ufffd", text)


def plain(prose: str) -> str:
    return str(prose) if isinstance(prose, Text) else split(prose, str, _formula)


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
        return f" {name} " if name in OPERATORS else found[0]


def _grouped(text: str) -> str:
    return text if len(text) == 1 or text.isdigit() else f"({text})"


def _fraction(found: re.Match[str]) -> str:
    text = f"{_grouped(found[1] or found[2] or '')}/{_grouped(found[3] or found[4] or '')}"
    return "½" if text == "1/2" else text


def _accent(found: re.Match[str]) -> str:
    return (found[2] or found[3] or "") + _ACCENTS[found[1]]


def _script(found: re.Match[str]) -> str:
    return scripted(found[1], found[2] or found[3] or "")


def scripted(mark: str, text: str) -> str:
    """The text raised (^) or lowered (_), where Unicode has the characters for that."""
    letters = _RAISED if mark == "^" else _LOWERED
    if all(letter in letters for letter in text):
        return "".join(letters[letter] for letter in text)
    return mark + (text if mark == "_" and text.isalnum() else _grouped(text))

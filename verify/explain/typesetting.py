"""Sentences with plain-text mathematics in them, typeset. Nothing in the text acts as markup."""

import re
from collections.abc import Callable
from itertools import groupby

from verify.formula.numbers import RAISED

WORD = re.compile(r"\(?([A-Za-z][a-z]+|[aA]|[A-Z]{2,})([-'’–][A-Za-z]+)*\)?[.,;:]?")
OPERATORS = ("exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh", "min", "max")
LETTERS = {"mu": r"\mu ", "pi": r"\pi ", "sigma": r"\sigma ", "it": "it", "dF": "dF"}
CHARACTERS = {  # by their LaTeX commands
    "mu": "μ", "sigma": "σ", "delta": "δ", "pi": "π", "lambda": "λ", "varepsilon": "ε",
    "varphi": "φ", "Phi": "Φ", "Lambda": "Λ", "ell": "ℓ", "le": "≤", "ge": "≥", "ne": "≠",
    "approx": "≈", "equiv": "≡", "asymp": "≍", "lesssim": "≲", "propto": "∝", "to": "→",
    "mapsto": "↦", "in": "∈", "pm": "±", "times": "×", "cdot": "·", "ast": "∗", "star": "⋆",
    "infty": "∞", "int": "∫", "sum": "Σ", "prod": "Π", "partial": "∂", "nabla": "∇", "surd": "√",
    "ldots": "…",
}  # fmt: skip
SYMBOLS = {
    **{c: rf"\{c}" for c in "#$%&_{}"},
    **dict.fromkeys('\\~^`"', "?"),
    **dict.fromkeys("−–", "-"),
    **{character: rf"\{command} " for command, character in CHARACTERS.items()},
    "*": r"\cdot ",
    "′": "'",
    "″": "''",
    "<": r"<{}",
    ">": r">{}",
    "ᵀ": r"{}^\top ",
    "ⱼ": "{}_j ",
}
PIECE = re.compile(
    r"(?P<digits>[0-9.]+)e(?P<magnitude>[-+]?[0-9]+)|\^(?P<power>[0-9]+|\([-0-9./]+\))"
    r"|(?P<raised>[⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)|(?P<name>[A-Za-z]{2,})|[0-9],[0-9]{3}|."
)


def prose_to_latex(text: str) -> str:
    return _typeset(text, lambda words: words.replace("–", "--").replace("’", "'"))


def prose_to_markdown(text: str) -> str:
    return _typeset(text, str)


def plain_to_latex(mathematics: str) -> str:
    """Plain-text mathematics, such as 1.5e-7 or σ²·δ′(y), for use in LaTeX's math mode."""
    return PIECE.sub(_piece, mathematics).strip()


def _typeset(text: str, plain: Callable[[str], str]) -> str:
    """Runs of ordinary words stay as they are; whatever lies between them is mathematics."""
    runs = []
    for is_word, words in groupby(text.split(), key=_is_word):
        run = " ".join(words)
        if is_word:
            runs.append(plain(run))
            continue
        for formula in re.split(r"(?<=[^.][.;:]) ", run):
            body = formula.rstrip(".,;:") or formula
            runs.append(f"${plain_to_latex(body)}${formula[len(body) :]}")
    return " ".join(runs)


def _is_word(token: str) -> bool:
    is_symbol = token.strip(".,;:") in ("mu", "pi", "it)")
    return WORD.fullmatch(token) is not None and not is_symbol


def _piece(match: re.Match[str]) -> str:
    if match["digits"]:
        return rf"{match['digits']} \times 10^{{{int(match['magnitude'])}}}{{}}"
    if exponent := match["power"] or match["raised"]:
        return f"^{{{exponent.strip('()').translate(RAISED)}}}{{}}"
    if name := match["name"]:
        return LETTERS.get(name, rf"\{name} " if name in OPERATORS else rf"\mathrm{{{name}}}")
    if len(match[0]) > 1:
        return match[0].replace(",", "{,}")
    if match[0] == "^":
        return r"\wedge "
    return SYMBOLS.get(match[0], match[0] if match[0].isascii() else "?")

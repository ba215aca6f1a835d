"""Characters as LaTeX, by table. The caller says what is mathematics and what is words."""

import re

from verify.formula.numbers import RAISED

OPERATORS = ("exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh", "min", "max", "sup", "inf")
CHARACTERS = {  # by their LaTeX commands
    "alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "varepsilon": "ε", "zeta": "ζ",
    "eta": "η", "theta": "θ", "kappa": "κ", "lambda": "λ", "mu": "μ", "nu": "ν", "xi": "ξ",
    "pi": "π", "rho": "ρ", "sigma": "σ", "tau": "τ", "varphi": "φ", "chi": "χ", "psi": "ψ",
    "omega": "ω", "Gamma": "Γ", "Delta": "Δ", "Theta": "Θ", "Lambda": "Λ", "Pi": "Π",
    "Sigma": "Σ", "Phi": "Φ", "Psi": "Ψ", "Omega": "Ω", "ell": "ℓ", "le": "≤", "ge": "≥",
    "ne": "≠", "approx": "≈", "equiv": "≡", "asymp": "≍", "lesssim": "≲", "propto": "∝", "to": "→",
    "mapsto": "↦", "in": "∈", "notin": "∉", "pm": "±", "times": "×", "cdot": "·", "ast": "∗",
    "star": "⋆", "infty": "∞", "int": "∫", "iint": "∬",
    "oint": "∮", "sim": "∼", "sum": "∑", "prod": "∏", "partial": "∂",
    "nabla": "∇", "surd": "√", "ldots": "…",
}  # fmt: skip
IN_MATHEMATICS = {
    **{character: rf"\{character}" for character in "#$%&"},
    **{character: rf"\{command} " for command, character in CHARACTERS.items()},
    **dict.fromkeys('\\~`"', "?"),
    "−": "-", "–": "-", "′": "'", "″": "''", "‴": "'''", " | ": r" \mid ", "*": r"^\ast ",
    "ᵀ": r"^\top ", "ᵢ": "_i ", "ⱼ": "_j ",
}  # fmt: skip
IN_WORDS = {
    **{character: rf"\{character}" for character in "#$%&_{}"},
    **{character: f"${character}$" for character in "<>|"},
    "\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", '"': "''", "–": "--", "—": "---",
    "‘": "`", "’": "'", "“": "``", "”": "''", "…": r"\dots{}",
}  # fmt: skip
_PIECE = re.compile(
    r"(?P<digits>[0-9.]+)e(?P<magnitude>[-+]?[0-9]+)|(?P<raised>[⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)"
    r"|(?P<script>_\{[a-z]+\})|(?P<name>[A-Za-z]{3,}(?:[ -][A-Za-z]{2,})*|Re|Im)"
    r"|\^(?P<power>[0-9][0-9./]*)|√(?P<root>\w)"
    r"|(?P<accented>.)\u0302|(?P<thousands>[0-9],[0-9]{3})| \| |."
)


def plain_to_latex(mathematics: str) -> str:
    """Mathematics such as 1.5e-7, σ²·δ′(y) or u_{xx}. Three letters in a row make a name."""
    latex = _PIECE.sub(_piece, mathematics)
    return re.sub(r" (?=[ ^_'(),/])", "", latex).strip()


def words_to_latex(words: str) -> str:
    """Text in which nothing acts as markup."""
    return "".join(
        IN_WORDS.get(c, c if c.isascii() else f"${plain_to_latex(c)}$") for c in words
    ).replace("$$", " ")


def _piece(match: re.Match[str]) -> str:
    if match["digits"]:
        power = f"10^{{{int(match['magnitude'])}}}"
        return power if match["digits"] == "1" else rf"{match['digits']} \times {power}"
    if match["raised"]:
        return f"^{{{match['raised'].translate(RAISED)}}}"
    if match["power"]:
        return f"^{{{match['power']}}}"
    if match["root"]:
        return rf"\sqrt{{{plain_to_latex(match['root'])}}}"
    if name := match["name"]:
        command = "operatorname" if name.isalpha() else "text"
        return rf"\{name} " if name in OPERATORS else rf"\{command}{{{name}}}"
    if match["accented"]:
        return rf"\hat{{{plain_to_latex(match['accented'])}}}"
    if match["thousands"]:
        return match[0].replace(",", "{,}")
    return IN_MATHEMATICS.get(match[0], match[0] if match[0].isascii() else "?")

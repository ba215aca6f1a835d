"""Which LaTeX is a formula: the commands that are known, and the grammar that joins them.

A statement is anyone's text. What passes here is mathematics and nothing else: it has no link, no
style and no macro, and it compiles with amsmath and amssymb. What does not pass is shown as text.
"""

import re
import unicodedata
from collections import deque
from itertools import pairwise

from latex2mathml.symbols_parser import convert_symbol

LONGEST, DEEPEST = 5000, 40


def _commands(names: str) -> list[str]:
    return [f"\\{name}" for name in names.split()]


SYMBOLS = _commands("""
    alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi
    varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi
    Pi Sigma Upsilon Phi Psi Omega ell hbar infty partial nabla emptyset varnothing aleph Re Im top
    bot prime forall exists neg angle triangle square dagger surd ldots cdots dots vdots ddots
    pm mp times div cdot ast star circ bullet cap cup setminus wedge vee land lor oplus otimes odot
    le leq ge geq leqslant geqslant ne neq ll gg approx sim simeq cong equiv asymp propto lesssim
    gtrsim prec succ preceq succeq in notin ni subset subseteq supset supseteq mid nmid parallel
    perp to rightarrow leftarrow gets leftrightarrow Rightarrow Leftarrow Leftrightarrow
    longrightarrow mapsto implies iff uparrow downarrow nearrow searrow rightsquigarrow colon
""")
OPERATORS = _commands("""
    sum prod int iint oint bigcup bigcap exp log ln sin cos tan cot sec csc sinh cosh tanh coth
    arcsin arccos arctan arg deg det dim ker gcd min max inf sup lim liminf limsup Pr
""")
DELIMITERS = [*"()[]|/.", *_commands("{ } | langle rangle lfloor rfloor lceil rceil lvert rvert")]
DELIMITERS += _commands("lVert rVert vert Vert")
SPACES = ["\\ ", "~", *_commands(", ; : ! quad qquad displaystyle textstyle bmod")]
SIZES = _commands("big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr")
ARGUMENTS = {
    **dict.fromkeys(
        _commands("hat widehat bar overline underline tilde widetilde vec dot ddot"), 1
    ),
    **dict.fromkeys(_commands("mathbb mathbf mathcal mathfrak mathit mathrm mathsf mathtt"), 1),
    **dict.fromkeys(_commands("boldsymbol sqrt pmod underbrace overbrace"), 1),
    **dict.fromkeys(_commands("frac tfrac dfrac binom overset underset stackrel"), 2),
}
WORDS = _commands("text textrm textit textbf operatorname")
ENVIRONMENTS = ("matrix", "pmatrix", "bmatrix", "vmatrix", "cases")
ESCAPED = _commands("% & # _ $")

_ATOMS = {*SYMBOLS, *DELIMITERS, *ESCAPED, *"+-*=<>,;:!?@"}
_TOKEN = re.compile(
    rf"\\(?:{'|'.join(word[1:] for word in WORDS)})\{{[^{{}}\\$%#&^_~]*\}}"
    r"|\\(?:begin|end)\{[a-z]+\}|\\[A-Za-z]+|\\.|\S"
)
_BY_CHARACTER = {
    chr(int(code, 16)): command
    for command in reversed([*SYMBOLS, *OPERATORS, *DELIMITERS])
    if command[0] == "\\" and (code := convert_symbol(command)) and int(code, 16) > 127
} | {"−": "-", "′": "'", "″": "''", "‴": "'''", "∗": r"\ast", "√": r"\surd", "ℝ": r"\mathbb{R}"}


def spelt(character: str) -> str | None:
    """LaTeX for a mathematical character that is not ASCII, such as μ, ≤, ² or ½."""
    form, *codes = unicodedata.decomposition(character).split() or [""]
    parts = [_BY_CHARACTER.get(part, part) for part in (chr(int(code, 16)) for code in codes)]
    if form in ("<super>", "<sub>") and parts[0].isascii():
        return f"{{}}{'^' if form == '<super>' else '_'}{{{parts[0]}}}"
    if form == "<fraction>" and len(parts) == 3:
        return rf"\tfrac{{{parts[0]}}}{{{parts[2]}}}"
    return _BY_CHARACTER.get(character)


def well_formed(latex: str) -> str | None:
    """The formula in ASCII with every argument in braces, or None if it is not one."""
    latex = re.sub(r"[^\x00-\x7f]", lambda found: f"{spelt(found[0]) or found[0]} ", latex)
    if len(latex) > LONGEST or not (latex.isascii() and " ".join(latex.split()).isprintable()):
        return None
    try:
        return _row(deque([*_TOKEN.findall(latex), ""]), "", 0) or None
    except (SyntaxError, IndexError):
        return None


def _row(tokens: deque[str], end: str, depth: int) -> str:
    """Atoms and their scripts, up to the token `end`, which is consumed."""
    parts: list[str] = []
    scripts = ""  # those that the last atom has already
    while (token := tokens.popleft()) != end:
        if token in ("^", "_", "'"):
            # Primes are a superscript, which more primes or one ^ may continue.
            raised = "^" in scripts or ("'" in scripts and parts[-1] != "'")
            if "_" in scripts if token == "_" else raised:
                raise SyntaxError
            scripts += token
            parts.append(token if token == "'" else token + _argument(tokens, depth))
        elif token in ("&", "\\\\") and end.startswith(r"\end"):
            if tokens[0] in ("[", "*") or (token == "&" and _row_is_full(parts, end)):
                raise SyntaxError
            parts.append(token)
            scripts = ""
        elif token == r"\limits" and parts and parts[-1] in OPERATORS:
            parts.append(token)
        else:
            parts.append(_atom(token, tokens, depth))
            scripts = ""
    return "".join(part + _gap(part, following) for part, following in pairwise([*parts, ""]))


def _gap(part: str, following: str) -> str:
    """A space where a command's name would run on, and where a reader expects one."""
    runs_on = re.search(r"\\[A-Za-z]+$", part) and following[:1].isalnum()
    return " " if runs_on or (following and {part, following} & {"=", "+", "&"}) else ""


def _row_is_full(parts: list[str], end: str) -> bool:
    """amsmath gives a matrix ten columns, and cases two."""
    marks = "".join(part[0] for part in parts if part in ("&", "\\\\"))
    return len(marks.rpartition("\\")[2]) >= (1 if "cases" in end else 9)


def _atom(token: str, tokens: deque[str], depth: int) -> str:
    if depth > DEEPEST:
        raise SyntaxError
    if token.isalnum() or token in _ATOMS or token in OPERATORS or token in SPACES:
        return token
    if token.partition("{")[0] in WORDS and token.endswith("}"):
        return token
    if token == "{":
        return f"{{{_row(tokens, '}', depth + 1)}}}"
    if token in SIZES:
        return token + _delimiter(tokens)
    if token == r"\left":
        opened, inside = _delimiter(tokens), _row(tokens, r"\right", depth + 1)
        return rf"\left{opened} {inside}\right{_delimiter(tokens)}"
    if token == r"\sqrt" and tokens[0] == "[":
        index = tokens.popleft() + _row(tokens, "]", depth + 1)
        return f"{token}{index}]{_argument(tokens, depth)}"
    if token in ARGUMENTS:
        return token + "".join(_argument(tokens, depth) for _ in range(ARGUMENTS[token]))
    if token in (rf"\begin{{{name}}}" for name in ENVIRONMENTS):
        end = token.replace("begin", "end")
        return token + _row(tokens, end, depth + 1) + end
    raise SyntaxError


def _argument(tokens: deque[str], depth: int) -> str:
    atom = _atom(tokens.popleft(), tokens, depth + 1)
    return atom if atom[0] == "{" else f"{{{atom}}}"


def _delimiter(tokens: deque[str]) -> str:
    if tokens[0] not in DELIMITERS:
        raise SyntaxError
    return tokens.popleft()

r"""From LaTeX that is pasted out of a paper to the grammar's plain text.

Whatever has two readings in print, as \tanh y/2 has, is refused here or by the grammar.
"""

import re
from collections.abc import Callable
from copy import deepcopy

from verify.errors import BadInput
from verify.formula.latex import GREEK
from verify.formula.names import MEANINGS, NAMES, PIECEWISE, WORDS
from verify.kernel.expr.tree import MAX_NESTING

MAX_CHARACTERS, MAX_DEPTH = 5_000, 40
SIGNS_OF_LATEX = re.compile(r"[\\$]|(?<![A-Za-z])[a-z]e\^\{|(?<![I1])_\{(?!\+\})|\dF_1")
BESSEL = re.compile(r"\b[IJK]_\d\(")  # in a statement, this is a variable

END = r"((?:[^,()\[\]{}]|\{[^{}]*\})+)"  # of an interval
INTERVAL = rf"([(\[]){END},{END}([)\]])"
# These are made in turn, before anything is read.
SUBSTITUTIONS: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"\\\\(\[\w*\.?\w*\])?", r"\\cr "),
    (r"\\(begin|end)\{(equation|align|displaymath|math)\*?\}|\\(label|tag)\{[^{}]*\}", ""),
    (r"\$|\\[()\[\]!]|\\(displaystyle|textstyle|limits|nolimits|nonumber|rm)(?![a-zA-Z])", ""),
    (r"\\[,;: ]|~|\\q?quad", " "),
    (r"\\begin\{d?cases\*?\}|\\left\\\{\s*\\begin\{array\}\{\w*\}", r"\\cases "),
    (r"\\end\{d?cases\*?\}|\\end\{array\}\s*\\right\.", r"\\endcases "),
    (r"\\(left|[bB]igg?l)\s*(\||\\l?vert)|\\lvert", r"\\abs("),
    (r"\\(right|[bB]igg?r)\s*(\||\\r?vert)|\\rvert", ")"),
    (r"\\(left|right|[bB]igg?[lr]?)(?![a-zA-Z])", ""),
    (r"\\(mathbb|mathbbm|mathbf|mathds|boldsymbol|bm|mathrm)\s*(\{\s*[1I]\s*\}|[1I])", r"\\one "),
    (r"\{\\bf\s*[1I]\}|\\chi(?=_)", r"\\one "),
    (r"\\mathbb\s*(?:\{([RZ])\}|([RZ]))", r"\\all "),
    (
        r"\\(?:operatorname\*?|mathrm|mathit|mathcal|text|textrm|mbox)\s*\{([^{}]*)\}",
        r" \\word{\1}",
    ),
    (r" \\word\{\s*([A-Za-z])\s*\}", r"\1"),
    (r"(?:\{\s*\})?\s*_\{?([012])\}?\s*F_(?:1|\{1\})", r" \\word{hyp\1f1}"),
    (rf"_\{{\s*{INTERVAL}\s*\}}\s*\(([^()]*)\)", r"(\5\\in\1\2,\3\4)"),
    (rf"\\in\s*{INTERVAL}", lambda match: _within(*match.groups())),
    (r"[_^]\s*\{\s*\+\s*\}", r"₊"),
    (r"(?<![\\{\w])[a-z]+[\d_]\w*(?=\()", lambda m: rf"\word{{{m[0]}}}" if m[0] in NAMES else m[0]),
    (r"[\s.,;]+\Z", ""),
]
TOKEN = re.compile(r"\\word\{[^{}]*\}|\\[a-zA-Z]+|\\.|[a-zA-Z]+|\s+|.", re.DOTALL)
SYMBOLS = {
    **dict.fromkeys(("cdot", "times", "ast"), "*"),
    **dict.fromkeys(("le", "leq", "leqslant"), "<="),
    **dict.fromkeys(("ge", "geq", "geqslant"), ">="),
    **dict.fromkeys(("ne", "neq"), "!="),
    "lt": "<",
    "gt": ">",
    "div": "/",
    "vert": "|",
    "infty": "inf",
    "pi": "pi",
    "propto": "=",
    "land": " and ",
    "lor": " or ",
    "else": "otherwise",
    "varepsilon": "epsilon",
}
FUNCTIONS = {"varphi": "phi", "Gamma": "gamma", "one": "indicator"}
INDEXED = {"I": "besseli", "J": "besselj", "K": "besselk", "E": "expint"}
BRACKETS = {"(": ")", "[": "]", r"\{": r"\}", "{": "}"}
FRACTIONS = (r"\frac", r"\dfrac", r"\tfrac", r"\cfrac")
CLOSERS = {"", *BRACKETS.values(), "&", r"\cr", r"\endcases"}
RELATIONS = {*"<>=≤≥≠", *(f"\\{name}" for name, sign in SYMBOLS.items() if sign[-1] in "<>=")}
JOINTS = {*",;", r"\and", r"\or", r"\land", r"\lor"}  # of conditions
ENDS_A_TERM = {*CLOSERS, *RELATIONS, *JOINTS, *"+-−", r"\within"}
# TeX ignores spaces, so 1/\pi y is printed as 1/πy.
LETTER_BELOW = re.compile(r"/\s?[\w.^]*[A-Za-z](_\w+)?\Z")
LETTER_NEXT = re.compile(r"\s*(?!(and|or|indicator)\b)[A-Za-z]")


def is_latex(text: str, variable: str | None) -> bool:
    return bool(SIGNS_OF_LATEX.search(text) or (variable and BESSEL.search(text)))


def from_latex(text: str, variable: str | None) -> str:
    if len(text) > MAX_CHARACTERS:
        raise BadInput(f"a formula in LaTeX may have {MAX_CHARACTERS:,} characters")
    text = " ".join(text.split())
    for pattern, replacement in SUBSTITUTIONS:
        text = re.sub(pattern, replacement, text)
    if match := re.search(r"\^\s*(\d)(\d+)|(\d+)e([-+]\d+)", text):
        a, b, c, d = match.groups()
        readings = f"^{{{a}{b}}} or ^{{{a}}}*{b}" if a else f"{c}*10^{{{d}}} or {c}*e {d}"
        raise BadInput(f"in LaTeX, {match.group()} may mean {readings}: write one of these")
    if r"\varepsilon" in text and r"\epsilon" in text:
        raise BadInput(
            r"\epsilon and \varepsilon would be one variable: use one, or another letter"
        )
    if variable and re.match(r"[^{}&<>!]*(=|\\propto)", re.sub(r"\{[^{}=]*\}", "", text)):
        raise BadInput("unexpected '=': give only the right-hand side")
    reader = _Reader([part for word in TOKEN.findall(text) for part in _parts(word)], variable)
    plain = reader.run()
    if reader.next:
        raise BadInput(f"in the LaTeX, {reader.next} closes nothing")
    return plain


def _within(opening: str, low: str, high: str, closing: str) -> str:
    r"""\within{a <=}{< b}, whose brackets match. Its two parts go round what stands before it."""
    above = f"{low} <{'=' * (opening == '[')}" * ("infty" not in low)
    below = f"<{'=' * (closing == ']')} {high}" * ("infty" not in high)
    return rf"\within{{{above}}}{{{below}}}"


def _parts(word: str) -> list[str]:
    """A name becomes a macro. Other letters stand each for itself, as they do in TeX."""
    if word.startswith(r"\word{"):
        names = word[6:-1].replace(r"\_", "_").strip(" ,.").split()
        return [part for name in names for part in (f"\\{name}", " ")]
    known = word != "dt" and word in {*NAMES, *WORDS, *PIECEWISE, *GREEK, "inf"}
    return [word] if word[0] == "\\" else [f"\\{word}"] if known and word[1:] else list(word)


def _joined(left: str, right: str) -> str:
    """Side by side, but for a space that keeps a name from running on."""
    run_on = re.search(r"[A-Za-z_][0-9]*\Z", left[-30:]) and right[:1].isalnum()
    return left + " " * bool(run_on) + right


class _Reader:
    def __init__(self, tokens: list[str], variable: str | None) -> None:
        self.rest, self.variable = tokens[::-1], variable
        self.depth = self.integrals = 0  # how many items, and how many integrals, are open

    @property
    def next(self) -> str:
        """The next token that is not a space, or "" at the end."""
        return next((token for token in reversed(self.rest) if token != " "), "")

    def take(self, expected: str | None = None) -> str:
        if not (token := self.next) or expected not in (None, token):
            raise BadInput(f"in the LaTeX, {expected or 'something'} is missing {_at(token)}")
        while self.rest.pop() == " ":
            pass
        return token

    def run(self, ends: Callable[[], bool] = lambda: False) -> str:
        """All up to a closing bracket, or to where `ends` holds."""
        text, clause = "", 0  # where the last condition starts
        while self.next not in CLOSERS and not (text and ends()):
            if self.next == r"\over":
                self.take()
                return f"({text})/({self.run()})"
            if self.next == r"\within":
                text = text[:clause] + self.within(text[clause:])
                continue
            is_joint = self.next in JOINTS
            if self.next in FRACTIONS and re.search(r"(?<![\^.\d])\d+\Z", text[-30:]):
                if re.fullmatch(r"\(\(\d+\)/\(\d+\)\)", part := self.item()):
                    raise BadInput(r"a number before a fraction of numbers needs + or \cdot")
            else:
                part = " " * (self.rest[-1] == " ") + self.item()
            if LETTER_BELOW.search(text[-30:]) and LETTER_NEXT.match(part):
                raise BadInput(r"a/bc may mean (a/b)c or a/(bc): add brackets, or use \frac")
            text = _joined(text, part)
            clause = len(text) if is_joint else clause
        return text.strip()

    def within(self, x: str) -> str:
        self.take()
        above, below = self.item()[1:-1], self.item()[1:-1]
        if self.next not in {*CLOSERS, *JOINTS, "."}:
            raise BadInput(f"in the LaTeX, {self.next[:30]} after an interval is not understood")
        return f" {above} {x} {below}"

    def item(self) -> str:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise BadInput(f"the LaTeX is nested more than {MAX_DEPTH} deep")
        text = self._item(self.take())
        self.depth -= 1
        return text

    def _item(self, token: str) -> str:
        name = token.removeprefix("\\")
        if token in BRACKETS:
            inside = self.run()
            self.take(BRACKETS[token])
            return f"({inside})"
        if token in FRACTIONS:
            return f"({self.argument()}/{self.argument()})"
        if token in ("^", "_"):
            return token + (self.item() if self.next in ("{", *FRACTIONS) else "")
        if token[0] == "\\" and (method := MACROS.get(name)) and (name, self.next) != ("sum", "("):
            return method(self)
        if token[0] == "\\" and name in SYMBOLS:
            return SYMBOLS[name]
        if token == r"\delta" and self.variable == "mu" and self.next in ("_", "("):
            place = self.scripts().get("_")
            at = self.item() if self.next == "(" else "mu"
            return f"atom({at} - {place})" if place else f"atom{at}"
        if (name in GREEK and name not in ("phi", "Phi", *FUNCTIONS)) or re.fullmatch(r"\w", token):
            return self.letter(name)
        if token[0] != "\\":
            return "," if token == ";" else token
        name = FUNCTIONS.get(name, name if name in NAMES else name.lower())
        if name in NAMES or name in PIECEWISE or name == "indicator":
            return self.call(name)
        if name in WORDS or name == "inf":
            return f" {name} " if name in ("and", "or") else name
        raise BadInput(f"the LaTeX {token[:30]} is not understood")

    def letter(self, name: str) -> str:
        """A letter or a digit, with its subscript."""
        if name == "I" and self.next in BRACKETS:
            return f"I{self.item()}"
        if self.next != "_":  # \gamma(1 + x) is a product
            return name + "*" * (name in NAMES and self.next in BRACKETS)
        self.take()
        index = self.argument()
        if name in "1I" and re.search("[<>=≤≥≠]", index):
            return f" indicator{index}"
        if name in INDEXED and self.next == "(":
            return f"{INDEXED[name]}({index}, {self.item()})"
        if not re.fullmatch(r"\w+|\+", subscript := index[1:-1].replace(" ", "")):
            raise BadInput(f"the subscript {subscript[:30]} of {name} must be letters or digits")
        return f"{name}_{subscript}"

    def argument(self) -> str:
        """A group or one token, in brackets."""
        if self.next == "{":
            return self.item()
        return f"({self.take() if self.next.isalnum() else self.item()})"

    def scripts(self) -> dict[str, str]:
        found: dict[str, str] = {}
        while self.next in ("_", "^") and self.next not in found:
            mark = self.take()
            found[mark] = self.argument()
        return found

    def call(self, name: str) -> str:
        scripts = self.scripts()
        if name == "indicator" and "_" in scripts:
            return f" indicator{scripts['_']}"
        if "_" in scripts and name != "log":
            raise BadInput(f"in the LaTeX, the subscript of {name} is not understood")
        if scripts.get("^", "").startswith("(-"):
            raise BadInput(f"a negative power of {name} may mean its inverse or its reciprocal")
        if re.fullmatch(r"\(\(\w+\)\)", scripts.get("^", "")):
            raise BadInput(f"this may be a derivative of {name} or a power of it: write it out")
        ahead = self.rest[:]
        loose = self.rest[-1:] == [" "] or (self.next == "{" and self.rest[-2:-1] != ["("])
        inside = self.item() if self.next in BRACKETS else f"({self.bare_argument(name)})"
        if MEANINGS.get(name, name) in ("phi", "Phi") and ";" in ahead[len(self.rest) :]:
            raise BadInput(f"after ';' may come a variance or an sd: write {name}(x, mean, sd)")
        if loose and self.next == "^":
            raise BadInput(f"this may be a power of {name} or of its argument: add brackets")
        text = f"(log{inside}/log{scripts['_']})" if "_" in scripts else name + inside
        return f"({text}^{scripts['^']})" if "^" in scripts else text

    def bare_argument(self, name: str) -> str:
        r"""As in \tanh 2y or \log\cosh y: a number and one more factor, and then no other."""
        text = ""
        while re.fullmatch(r"[\d.]", self.next):
            text += self.take()
        bars = self.next in ("|", r"\abs") and not text
        if bars and self.next == "|":
            self.take()
            text = f"abs({self.run(lambda: self.next == '|')})"
            self.take("|")
        elif text and (self.next in BRACKETS or self.at_function()):  # \log 2 \cosh y
            raise _unclear(name, text, self.next)
        elif not (text and self.next in {*ENDS_A_TERM, *"|*/^"}):
            text += self.item()
        if self.next == "^" and not text.endswith(")"):
            text += self.take() + self.argument()
        ends = self.next in {*ENDS_A_TERM, "|"} or self.at_function() or self.at_differential()
        if not (ends or (bars and self.next != "^")):
            raise _unclear(name, text, self.next)
        return text

    def at_function(self) -> bool:
        return self.next[1:] in NAMES and self.next[1:] not in ("sqrt", *GREEK)

    def at_differential(self) -> bool:
        first, second, *_ = [*(token for token in self.rest[:-6:-1] if token != " "), "", ""]
        return first == "d" and (second.isalpha() or second[1:] in GREEK)

    def root(self) -> str:
        degree = self.item() if self.next == "[" else "(2)"
        x = self.argument()
        if re.fullmatch(r"\(\d*[13579]\)", degree):
            return f"(sign{x}*abs{x}^(1/{degree}))"
        return f"sqrt{x}" if degree == "(2)" else f"({x}^(1/{degree}))"

    def integral(self) -> str:
        ends = self.scripts()
        if ends == {"_": "(all)"}:
            ends = {"_": "-inf", "^": "inf"}
        if len(ends) < 2:
            raise BadInput(r"an integral needs both its ends, as in \int_0^1 t \,dt")
        self.integrals += 1
        if self.integrals > MAX_NESTING:
            raise BadInput(f"integrals and sums are nested more than {MAX_NESTING} deep")
        self._move_differential()
        body = "1" if self.at_differential() else self.run(self.at_differential)
        if not self.at_differential():
            raise BadInput("an integral must end with its differential, such as dt")
        self.take()
        self.integrals -= 1
        name = self.item().rstrip("*")
        if body == "1" and not (self.next in ENDS_A_TERM or self.at_differential()):
            raise BadInput(f"write the integrand before its differential, d{name}")
        return f"integral({body}, {name}, {ends['_']}, {ends['^']})"

    def _move_differential(self) -> None:
        r"""Rewrite \frac{a dt}{b} as \frac{a}{b} dt."""
        if self.next not in FRACTIONS:
            return
        ahead = deepcopy(self)
        ahead.take()
        if ahead.take() != "{":
            return
        start, bare = len(ahead.rest), ahead.at_differential()
        if not bare:
            ahead.run(ahead.at_differential)
        if ahead.at_differential():
            above = self.rest[len(ahead.rest) : start][::-1] or ["1"]
            differential = [ahead.take(), ahead.take()]
            ahead.take("}")
            start = len(ahead.rest)
            ahead.argument()
            below = self.rest[len(ahead.rest) : start][::-1]
            self.rest = ahead.rest + [r"\frac", "{", *above, "}", *below, *differential][::-1]

    def sum(self) -> str:
        ends = self.scripts()
        match = re.fullmatch(r"\((\w+)\s*(>?=|in(?= all))\s*(.+)\)", ends.get("_", ""))
        if not match or (match[2] == "=") != ("^" in ends):
            raise BadInput(r"a sum needs both its ends, as in \sum_{k=0}^{\infty}")
        body = self.run(lambda: self.next in ENDS_A_TERM or self.at_differential())
        low = "-inf" if match[2] == "in" else match[3]
        return f"sum({body}, {match[1]}, {low}, {ends.get('^', 'inf')})"

    def cases(self) -> str:
        parts: list[str] = []
        while self.next != r"\endcases":
            value = self.run().rstrip(",")
            self.take("&")
            while self.next in (r"\if", r"\for", r"\when", "&"):
                self.take()
            clauses = [self.run(lambda: self.next == ",")]
            while self.next == ",":
                self.take()
                clauses.append(self.run(lambda: self.next == ","))
            parts += " and ".join(filter(None, (c.rstrip(".") for c in clauses))), value
            if self.next != r"\endcases":
                self.take(r"\cr")
        self.take()
        return f"piecewise({', '.join(parts)})"


def _unclear(name: str, text: str, token: str) -> BadInput:
    readings = f"{name}({text} {token} ...) or {name}({text}) {token} ..."
    return BadInput(f"this may mean {readings}: add brackets")


def _at(token: str) -> str:
    return f"before {token[:30]}" if token else "at the end"


MACROS: dict[str, Callable[[_Reader], str]] = {
    "sqrt": _Reader.root,
    "int": _Reader.integral,
    "sum": _Reader.sum,
    "cases": _Reader.cases,
    "binom": lambda reader: f"binomial({reader.argument()}, {reader.argument()})",
    "in": lambda _: "in",
    "all": lambda _: "all",
}

"""A formula's text as tokens, and errors that point at a place in it."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from verify.errors import BadInput
from verify.formula.latex import GREEK
from verify.formula.limits import MAX_CHARACTERS, MAX_DEPTH, MAX_SYMBOLS
from verify.formula.names import IN_FORMAT_1, NAMES, NO_ATOMS, PIECEWISE, WORDS
from verify.formula.spelling import meant
from verify.kernel.expr.tree import BINDERS

# One character for one, so that places are kept. (NFKC would turn 10² into 102.)
PLAIN = str.maketrans("−–‐‑×·⋅∙∗÷∕⁄µ", "----*****///μ")
FRACTIONS = {"½": "1/2", "⅓": "1/3", "⅔": "2/3", "¼": "1/4", "¾": "3/4", "⅛": "1/8"}
BRACKETS = {"(": ")", "[": "]", "{": "}"}
ATOM = ("atom", "delta", "dirac", "diracdelta", "δ")  # a point mass, in a prior
INDICATORS = {"indicator", "ind", *(mark + end for mark in "1I𝟙𝟏𝕀" for end in ("", "_"))}
# These letters have other meanings in a formula of that variable. A sequence is always in j.
RESERVED = {"y": ("mu", "μ", "sigma", "σ", "I", "N"), "mu": ("y", "sigma", "σ", "I", "N")}
LETTERS = "|".join(["[A-Za-zα-ωΑ-Ωϕ]", *GREEK, "eps", "lam", "inf"])
VARIABLE = re.compile(rf"({LETTERS})([0-9]{{1,9}}|_[A-Za-z0-9]{{1,20}})?")
LETTER = re.compile(rf"({LETTERS})(_[A-Za-z0-9])?")
LIKE_FUNCTIONS = re.compile("[fghFGHQWBΓβζψδ]|beta|zeta|psi|delta")  # f(x) is hardly f·x
OPERATORS = {"E": "an expectation", "P": "a probability"}  # if a bracket always follows
BINDER = re.compile("|".join(BINDERS), re.IGNORECASE)
DECIMAL_COMMA = re.compile(r"\d,\d+(?!\s*[\w<>≤≥=(.*/^+-])")
SYMBOLS = {"FRACTION", "VARIABLE", "BOUND", "PI", "E", "INFINITY"}
ENDS_A_VALUE = SYMBOLS | {"NUMBER", "RAISED", "POSITIVE", "FACTORIAL", "CLOSE", "CLOSE_BAR"}
STARTS_A_VALUE = SYMBOLS | {"FUNCTION", "OPEN", "ROOT"}
UNCLEAR_E = "this e may be a power of ten or the constant: write 2*10^(-3), 2e - 3 or 2e^(-3)"
INTERVAL = "write an interval as 0 <= x < 1"
HINTS = {"in": INTERVAL, "oo": "write inf"}

TOKEN = re.compile(
    r"""(?P<MARK>[1𝟙𝟏𝕀]_(?=[(\[{](?!\+\})))
      | (?P<NUMBER>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
      | (?P<POSITIVE>_\+|_\{\+\}|₊) | (?P<NAME>[A-Za-z_][A-Za-z_0-9]*|[α-ωΑ-Ωϕ](?:_[A-Za-z0-9]+)?)
      | (?P<RAISED>[⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+) | (?P<FRACTION>[½⅓⅔¼¾⅛])
      | (?P<POWER>\^|\*\*) | (?P<SIGN>[-+]) | (?P<TIMES>\*) | (?P<OVER>/) | (?P<ROOT>√)
      | (?P<RELATION>[<>!=]=|[<>≤≥≠]) | (?P<AND>&&?) | (?P<COMMA>,) | (?P<FACTORIAL>!)
      | (?P<OPEN>[(\[{]) | (?P<CLOSE>[)\]}]) | (?P<BAR>\|) | (?P<OTHER>\S)""",
    re.VERBOSE,
)
RAISED_PLUS = r"\^\s*(?:\+(?![0-9.])|\{\+\}|\(\+\))|⁺(?![⁰¹²³⁴⁵⁶⁷⁸⁹])|_\+|_\{\+\}"


class Token(str):
    """A word of the text, with its kind and its place."""

    type: str
    start_pos: int
    end_pos: int

    def __new__(cls, kind: str, word: str, start: int, end: int) -> "Token":
        token = super().__new__(cls, word)
        token.type, token.start_pos, token.end_pos = kind, start, end
        return token


class Misplaced(Exception):
    """What is wrong, and where in the text."""

    def __init__(self, problem: str, place: int) -> None:
        self.problem, self.place = problem, place

    def within(self, text: str) -> BadInput:
        start, end = max(0, self.place - 40), self.place + 30
        before, after = "..." * (start > 0), "..." * (end < len(text))
        line = "".join(c if c.isprintable() else " " for c in text[start:end])
        caret = " " * (len(before) + self.place - start) + "^"
        where = f"at character {self.place + 1} of the formula"
        return BadInput(f"{where}: {self.problem}\n  {before}{line}{after}\n  {caret}")


@dataclass
class _Level:
    """One open bracket, with the bars |...| that are open inside it."""

    bracket: Token | None
    bars: list[int] = field(default_factory=list)
    bar_before_value: bool = False  # a bar was taken to close, and could have opened


def tokenize(text: str, variable: str | None, format1: bool) -> list[Token]:
    """With no `variable`, the text is a statement or a region, which may have any variables."""
    if len(text) > MAX_CHARACTERS:
        raise Misplaced(f"it is longer than {MAX_CHARACTERS:,} characters", MAX_CHARACTERS)
    tokens: list[Token] = []
    levels = [_Level(None)]
    text = text.translate(PLAIN)
    bound = _bound_names(text)
    usual = variable
    variable = variable and _as_written(variable, text, bound, format1)
    letters = variable or "[A-Za-zα-ω]"
    if not format1:
        if match := re.search(rf"(?<=[0-9])[eE][-+](?={letters}|μ)", text):
            raise Misplaced(UNCLEAR_E, match.start())
        positive_part = rf"((?:[)\]}}|μ]|{letters})\s*)({RAISED_PLUS})"
        text = re.sub(positive_part, lambda match: match[1] + "₊".rjust(len(match[2])), text)
    for match in TOKEN.finditer(text):
        kind, word, place = str(match.lastgroup), match.group(), match.start()
        previous = tokens[-1].type if tokens else ""
        if word in INDICATORS and not format1 and _is_indicator(match, previous, variable):
            kind, word = "FUNCTION", "indicator"
        elif bound and word in ("inf", "Inf", "infinity", "oo", "∞"):
            kind = "INFINITY"
        elif word in bound and word != variable and not _is_called(match):
            kind = "BOUND"
        elif kind == "NAME":
            kind, word = _name(word, variable, place) if variable else _any_name(match)
            if word == "atom" and usual != "mu":
                raise Misplaced(NO_ATOMS, place)
            if format1 and f"{word} in format 1" in IN_FORMAT_1:
                word += " in format 1"
        elif word == "=" and not variable:
            kind, word = "RELATION", "=="
        elif kind == "COMMA" and not variable and not levels[1:]:
            kind = "COMMA" if DECIMAL_COMMA.match(text, place - 1) else "AND"
        elif kind == "BAR":
            kind = _bar(levels[-1], previous in ENDS_A_VALUE, place)
        elif kind in ("OTHER", "MARK"):
            hints = {"=": ": give only the right-hand side", "∈": f" ({INTERVAL})"}
            raise Misplaced(f"unexpected {word!r}{hints.get(word, '')}", place)
        if variable and kind == "VARIABLE" and (index := word.partition("_")[2]) in bound:
            problem = f"{word} is one variable, and does not change with {index}"
            raise Misplaced(f"{problem}: give the formula for one coordinate", place)
        if previous == "CLOSE_BAR" and kind in STARTS_A_VALUE:
            levels[-1].bar_before_value = True
        token = Token(kind, word, place, match.end())
        if kind == "OPEN":
            levels.append(_Level(token))
        elif kind == "CLOSE":
            _close(levels.pop(), token)
        if len(levels) - 1 > MAX_DEPTH:
            raise Misplaced(f"brackets are nested more than {MAX_DEPTH} deep", place)
        if len(tokens) == MAX_SYMBOLS:
            raise Misplaced(f"it has more than {MAX_SYMBOLS:,} symbols", place)
        tokens.append(token)
    _close(levels[-1], None)
    if not variable:
        _check_commas(tokens)
    return tokens if variable else _with_shared_bounds(tokens)


def _bound_names(text: str) -> set[str]:
    """The second argument of each integral or sum."""
    words = [match.group() for match in TOKEN.finditer(text)] if BINDER.search(text) else []
    names, commas = set(), []  # for each open bracket, the commas to come before a bound name
    for before, word, after in zip(["", *words], words, words[1:], strict=False):
        if word in BRACKETS:
            commas.append(1 if before.lower() in BINDERS else 0)
        elif word in BRACKETS.values():
            del commas[-1:]
        elif word == "," and commas and commas[-1]:
            commas[-1] = 0
            names.add(after)
    return {name for name in names if name.isidentifier() and name not in WORDS}


def _is_called(match: re.Match[str]) -> bool:
    return match.group() in NAMES and match.string.startswith("(", match.end())


def _check_commas(tokens: list[Token]) -> None:
    """0 < x, y < 1 may bound each of x and y on one side, or on both."""
    joints = [-1, *(k for k, token in enumerate(tokens) if token.type == "AND"), len(tokens)]
    for start, joint, end in zip(joints, joints[1:], joints[2:], strict=False):
        before, after = tokens[start + 1 : joint][::-1], tokens[joint + 1 : end]
        way = _direction(before)
        if tokens[joint] == "," and way and way == _direction(after) and before[0] != after[0]:
            x, y = before[0], after[0]
            problem = f"these bounds may be on both {x} and {y}: write each out, joined by and"
            raise Misplaced(problem, tokens[joint].start_pos)


def _with_shared_bounds(tokens: list[Token]) -> list[Token]:
    """a, b > 0 as a > 0, b > 0. In 0 < a, b, c < 1 it is left for the grammar to refuse."""
    joints = [-1, *(k for k, token in enumerate(tokens) if token.type == "AND"), len(tokens)]
    done: list[Token] = []
    names: list[tuple[Token, Token]] = []  # each with its comma
    for start, end in pairwise(joints):
        clause, joint = tokens[start + 1 : end], tokens[end : end + 1]
        runs_on = done[-1:] == [","] and done[1:] and done[-2].type == "VARIABLE"
        if [token.type for token in clause] == ["VARIABLE"] and joint == [","] and not runs_on:
            names.append((clause[0], joint[0]))
            continue
        is_shared = _direction(clause) and sum(token.type == "RELATION" for token in clause) == 1
        for name, comma in names:
            if len(done) > MAX_SYMBOLS:
                raise Misplaced(f"it has more than {MAX_SYMBOLS:,} symbols", name.start_pos)
            done += [name, *(clause[1:] if is_shared else []), comma]
        done += clause + joint
        names = []
    return done


def _direction(clause: list[Token]) -> str:
    """< or >, if the clause is a variable, an inequality and then a constant."""
    kinds = [token.type for token in clause]
    if kinds[:2] != ["VARIABLE", "RELATION"] or "VARIABLE" in kinds[2:]:
        return ""
    return {"<": "<", "≤": "<", ">": ">", "≥": ">"}.get(clause[1][0], "")


def _is_indicator(match: re.Match[str], previous: str, variable: str | None) -> bool:
    """Whether a mark such as I or 1 stands before a bracket that holds a condition."""
    if match.group() == "1" and previous not in ENDS_A_VALUE:
        return False  # 1(y > 0) is a product with the same value, and y^1(y > 0) needs its 1
    after = match.string[match.end() : match.end() + 2000].lstrip()
    depth = 0
    for character in after if after[:1] in BRACKETS else "":
        depth += (character in BRACKETS) - (character in BRACKETS.values())
        if depth == 0 or (depth == 1 and character in "<>≤≥≠="):
            break
    return depth > 0 or (variable is not None and match.group().isalpha() and after[:1] == "(")


def _as_written(variable: str, text: str, bound: set[str], format1: bool) -> str:
    """The variable in the letter case of its first use; or else the one letter that is used."""
    first = re.search(f"(?<![a-z_]){variable}(?![a-z_])", text, re.IGNORECASE)
    if format1 or variable not in RESERVED or (first and first.group() not in bound):
        return first.group() if first else variable
    names = (match.group() for match in TOKEN.finditer(text) if match.lastgroup == "NAME")
    taken = {*bound, *WORDS, *NAMES, *ATOM, *INDICATORS, *RESERVED[variable], "inf"}
    taken |= set(re.findall(rf"(?<![A-Za-z])({LIKE_FUNCTIONS.pattern})\(", text))
    letters = [name for name in names if name not in taken and LETTER.fullmatch(name)]
    return letters[0] if letters and (variable != "mu" or "μ" not in text) else variable


def _name(word: str, variable: str, place: int) -> tuple[str, str]:
    if word == variable or (word, variable) == ("μ", "mu"):
        return "VARIABLE", word
    if word in WORDS:
        return WORDS[word], word
    if word.lower() in ATOM and word != "Δ":
        return "FUNCTION", "atom"
    for spelling in (word, word.lower()):
        if word != "PHI" and (spelling in NAMES or spelling in PIECEWISE):
            return "FUNCTION", spelling
    hint = f"the only variable is {variable}"
    rest = word.removeprefix(variable)
    if word in ("sigma", "σ"):
        hint = "write its value"
    elif rest in NAMES or rest in WORDS or (rest, word) == ("I", f"{variable}I"):
        hint = f"did you mean {variable}*{rest}?"
    elif word == "gammainc":
        hint = "scipy and mpmath differ on it: write lowergamma(a, x) or uppergamma(a, x)"
    elif word == "N":
        hint = "N(a, b) may have the variance b or the sd b: write phi(x, mean, sd)"
    elif name := meant(word):
        hint = f"did you mean {name}?"
    raise Misplaced(f"unknown name {word[:30]!r} ({hint})", place)


def _any_name(match: re.Match[str]) -> tuple[str, str]:
    word, place = match.group(), match.start()
    called = match.string.startswith("(", match.end())
    if word in OPERATORS and not re.search(rf"\b{word}\b(?!\s*[(\[{{])", match.string):
        problem = f"{word} is not read as {OPERATORS[word]} (for a product, write {word}*(...))"
        raise Misplaced(problem, place)
    if word in WORDS:
        return WORDS[word], word
    if word in NAMES and (
        word not in (*GREEK, "φ", "ϕ", "E1") or match.string[match.end() :].lstrip()[:1] == "("
    ):
        return "FUNCTION", word
    if called and LIKE_FUNCTIONS.fullmatch(word):
        raise Misplaced(f"{word} is no known function (for a product, write {word}*(...))", place)
    if VARIABLE.fullmatch(word):
        return "VARIABLE", word
    try:
        return _name(word, "", place)
    except Misplaced as error:
        hint = HINTS.get(word) or (
            f"for a product, write {' '.join(word)}" if len(word) < 4 else "variables are letters"
        )
        raise Misplaced(error.problem.replace("the only variable is ", hint), place) from None


def _bar(level: _Level, after_value: bool, place: int) -> str:
    if after_value and level.bars:
        level.bars.pop()
        return "CLOSE_BAR"
    if after_value and level.bar_before_value:  # |2|y|-1| is abs(2)·y·abs(-1), or it is nested
        raise Misplaced("these bars can be paired in two ways: write abs(...)", place)
    level.bars.append(place)
    return "OPEN_BAR"


def _close(level: _Level, token: Token | None) -> None:
    if level.bars:
        raise Misplaced("this bar is never closed", level.bars[-1])
    if token is not None and BRACKETS.get(level.bracket or "") != token:
        raise Misplaced("unbalanced brackets: this one closes nothing", token.start_pos)
    if token is None and level.bracket is not None:
        raise Misplaced("unbalanced brackets: this is never closed", level.bracket.start_pos)

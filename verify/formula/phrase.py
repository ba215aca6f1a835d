"""A phrase of a formula as it was written, and the ways of writing that have two readings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from verify.formula.names import DENSITIES, MEANINGS
from verify.formula.tokens import UNCLEAR_E, Misplaced
from verify.kernel.expr import tree as t

UNCLEAR_EXPONENT = "it is unclear where the exponent ends: put it in brackets"
UNCLEAR_ROOT = "it is unclear how far the root reaches: add brackets"
UNCLEAR_MINUS = "this may be a power or a negative part: write x^(-a) or max(-x, 0)"
UNCLEAR_PLUS = "this may be the positive part of the base or of the exponent: write max(..., 0)"
UNCLEAR_ARGUMENT = "this may be the indicator's argument or a factor: leave it out, or write *"
UNCLEAR_DIVISOR = "a/bc may mean (a/b)*c or a/(b*c): write one of these"
# A number that may be a sum with e, before a factor: 2e-2cos(y) and 2e+2*y, not 1e-2y or 2e-2*y.
E_TOUCHING, E_SET_OFF = re.compile(r"(?!1e)\d+e-\d|.*e\+\d"), re.compile(r"(?!1e).*e\+\d")


@dataclass(slots=True)
class Phrase:
    """A token or a phrase: what it means, where it is, and how it was written."""

    kind: str
    start: int
    end: int
    word: str = ""
    node: t.Node | None = None
    inner: tuple["Phrase", ...] = ()

    @property
    def value(self) -> t.Node:
        """The phrase as a number. A condition in brackets is 1 where it holds and 0 elsewhere."""
        if self.node is None:
            raise Misplaced("unexpected ',' (decimals take a point)", self.inner[2].start)
        if not self.is_condition:
            return self.node
        if self.kind != "group":
            raise Misplaced("a condition stands where a value should", self.start)
        return t.Piecewise((self.node,), (t.ONE, t.ZERO))

    @property
    def is_condition(self) -> bool:
        return isinstance(self.node, t.Comparison | t.Logic)

    @property
    def condition(self) -> t.Node:
        if self.node is None or not self.is_condition:
            raise Misplaced("a condition such as y < 1 is needed here", self.start)
        return self.node

    @property
    def is_bare_root(self) -> bool:
        return self.kind == "root" and self.inner[1].kind != "group"

    @property
    def is_bracketed_letter(self) -> bool:
        kinds = [part.kind for part in self.inner[1:-1]]
        return self.kind == "group" and kinds in (["VARIABLE"], ["BOUND"])

    @property
    def function(self) -> str:
        """The name that the phrase calls, if it is a call."""
        return self.inner[0].word if self.kind == "call" else ""

    def parts_of(self, kind: str) -> tuple["Phrase", ...]:
        """Its terms or its factors, with the signs between them. It may be the only one."""
        return self.inner if self.kind == kind else (self,)

    @property
    def unsigned(self) -> "Phrase":
        part = self
        while part.kind == "signed":
            part = part.inner[1]
        return part


def check_one_reading(phrase: Phrase) -> None:
    """Refuse a power or a product that mathematicians would read in different ways."""
    check_format1(phrase)
    if phrase.kind == "power":
        base, caret, exponent = phrase.inner[0], phrase.inner[1], phrase.inner[-1]
        if base.kind == "call" and (base.inner[-1].kind == "bars" or _spaced(*base.inner[-2:])):
            raise Misplaced("this may be a power of the function or of its argument", caret.start)
        if exponent.unsigned.kind == "positive":
            raise Misplaced(UNCLEAR_PLUS, exponent.start)
        if caret.word == "^" and exponent.kind == "signed" and base.value.varies:
            sign, rest = exponent.inner
            factor = base.kind == "group" and rest.value.varies
            if sign.word == "-" and (factor or rest.kind == "signed" or _spaced(sign, rest)):
                raise Misplaced(UNCLEAR_MINUS, sign.start)
    for left, joint, right, before in _neighbours(phrase):
        if not joint and left.function == "indicator" and right.is_bracketed_letter:
            raise Misplaced(UNCLEAR_ARGUMENT, right.start)
        if right.kind == "factorial" and before[1:] and before[-2].kind == "OVER":  # y^k/2^k k!
            raise Misplaced(UNCLEAR_DIVISOR, right.start)
        if left.kind == "power" and _may_join_exponent(left, joint, right):
            raise Misplaced(UNCLEAR_EXPONENT, left.inner[-1].start)
        if left.is_bare_root and joint == "/" and not right.value.varies:  # √y/2, but not √3/2
            plain = left.inner[1].kind == right.kind == "NUMBER" and left.inner[1].word != "1"
            if not plain and left.end + 1 == right.start:
                raise Misplaced(UNCLEAR_ROOT, left.start)
        if (E_SET_OFF if _spaced(left, right) else E_TOUCHING).fullmatch(left.word):
            raise Misplaced(UNCLEAR_E, left.start)


def check_families(whole: Phrase, variable: str) -> None:
    """Refuse a term such as 0.1 normal(0, 2), which names a law and would be read as a constant."""
    for term in whole.parts_of("sum")[::2]:
        parts = () if term.value.varies else term.parts_of("product")
        for before, part in zip((None, *parts), parts, strict=False):
            name, count = part.function, len(part.inner[-1].inner) // 2 if part.function else 0
            family = MEANINGS.get(name, name)
            if variable == "mu" and name == "beta":
                name = family = "beta_pdf"
            is_law = count == 2 or (count == 1 and variable == "mu" and family != "phi")
            if family in DENSITIES and is_law and not (before and before.kind == "OVER"):
                usage = f"{name}({variable}, ...)"
                raise Misplaced(f"a density takes its variable first: write {usage}", part.start)


def _may_join_exponent(power: Phrase, joint: str, right: Phrase) -> bool:
    """Whether a bare exponent would be as natural with the next factor or divisor in it."""
    base, exponent = power.inner[0], power.inner[-1]
    if exponent.kind in ("group", "RAISED"):
        return False
    signed, varies = exponent.kind == "signed", exponent.value.varies
    set_off = power.end + len(joint) < right.start and not _spaced(*power.inner[:2])
    if set_off and (joint or varies):  # e^-y^2 / 4
        return False
    if joint == "/" and exponent.word == "1":  # e^1/y
        return True
    if not right.value.varies:  # e^-y^2*0.25 and y^-(3)/2, but not (-1)^j*2
        return (varies and base.value != t.MINUS_ONE) or (signed and joint == "/")
    head = right.inner[0] if right.kind == "power" else right
    function = head.function not in ("", "abs", "sqrt")
    if function or not head.value.varies:  # e^-y*cosh(y), 2^-j*3^j
        return False
    if varies:  # e^-y*y, but not e^-y/(1 + y) or 2^j*j^2
        return joint != "/" and (signed or right.value == exponent.value)
    scientific = base.word == "10" and exponent.unsigned.word.isdigit()
    return signed and not base.value.varies and not scientific  # 2^-0.25*y^2, but not 10^-3*y


def check_format1(phrase: Phrase) -> None:
    """Refuse what a certificate of format 1 may not hold. These rules never change."""
    if phrase.kind == "power" and phrase.inner[0].is_bare_root:
        raise Misplaced(UNCLEAR_ROOT, phrase.start)
    for left, joint, right, before in _neighbours(phrase):
        if not joint:
            _check_juxtaposition(before, right)
        if left.kind != "power" or left.inner[-1].kind in ("group", "RAISED"):
            continue
        base, exponent = left.inner[0], left.inner[-1]
        signed, varies = exponent.kind == "signed", exponent.value.varies
        tight = not _spaced(left, before[-1] if joint else right)
        bare = exponent.unsigned.kind != "group"
        if joint == "/":  # e^-y^2/2, e^y/2, y^1/2
            open_ended = signed or varies or exponent.word == "1"
            unclear = bare and tight and open_ended and not right.value.varies
        elif base.kind == "E" and not varies:  # e^2 y, e^-0.25*y^2
            unclear = not joint or (tight and signed and right.value.varies)
        else:  # 2^3y, y^-2y
            unclear = not joint and bare and tight and (signed or not base.value.varies)
        if unclear:
            raise Misplaced(UNCLEAR_EXPONENT, exponent.start)


def _check_juxtaposition(before: tuple[Phrase, ...], right: Phrase) -> None:
    """Refuse a product without a sign where it has two readings: 2 3, 1/2y, √2y."""
    left, first = before[-1].unsigned, right.inner[0] if right.kind == "power" else right
    if first.kind == "NUMBER" or (first.kind, left.kind) == ("FRACTION", "NUMBER"):
        raise Misplaced("an operator is missing before this number", right.start)
    if len(before) == 3 and before[1].kind == "OVER":
        # A fraction that is set off by a space, as in 1/2 y, is a coefficient; 1/2 pi may not be.
        tight = not _spaced(*before[:2]) and not _spaced(*before[1:])
        if not (tight and _spaced(left, right) and right.value.varies):
            raise Misplaced(UNCLEAR_DIVISOR, right.start)
    if left.is_bare_root and not _spaced(left, right):
        raise Misplaced(UNCLEAR_ROOT, left.start)


def _neighbours(phrase: Phrase) -> Iterator[tuple[Phrase, str, Phrase, tuple[Phrase, ...]]]:
    """In a product: a factor, its sign (*, / or none), the next, and three parts before that."""
    parts = phrase.parts_of("product")
    for k, right in enumerate(parts[1:], 1):
        if right.kind not in ("TIMES", "OVER"):
            joint = parts[k - 1].word if parts[k - 1].kind in ("TIMES", "OVER") else ""
            yield parts[k - 1 - len(joint)].unsigned, joint, right, parts[max(0, k - 3) : k]


def _spaced(left: Phrase, right: Phrase) -> bool:
    return left.end < right.start

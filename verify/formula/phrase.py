"""A phrase of a formula as it was written, and the ways of writing that have two readings."""

from dataclasses import dataclass

from verify.formula.tokens import Misplaced
from verify.kernel.expr import tree as t

UNCLEAR_EXPONENT = "it is unclear where the exponent ends: put it in brackets"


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
    def unsigned(self) -> "Phrase":
        part = self
        while part.kind == "signed":
            part = part.inner[1]
        return part


def check_quotient(above: Phrase, slash: Phrase, below: Phrase) -> None:
    """Refuse e^-y^2/2, e^y/2 and y^1/2, where the divisor may be meant for the exponent."""
    if above.kind != "power" or below.value.varies:
        return
    exponent = above.inner[-1]
    if exponent.unsigned.kind in ("group", "RAISED") or above.end < slash.start:
        return
    if exponent.kind == "signed" or exponent.value.varies or exponent.word == "1":
        raise Misplaced(UNCLEAR_EXPONENT, exponent.start)


def check_factor(left: Phrase, before: Phrase, right: Phrase) -> None:
    """Refuse e^2y, e^-0.25*y^2 and e^-(1/4)y^2, where the factor may be meant for the exponent."""
    if left.kind != "power" or left.inner[0].kind != "E":
        return
    exponent = left.inner[-1]
    if exponent.kind in ("group", "RAISED") or exponent.value.varies:
        return
    tight = left.end == before.start and exponent.kind == "signed" and right.value.varies
    if before.kind != "TIMES" or tight:
        raise Misplaced(UNCLEAR_EXPONENT, exponent.start)


def check_juxtaposition(before: tuple[Phrase, ...], right: Phrase) -> None:
    """Refuse a product without a sign where it has two readings: 2 3, 1/2y, e^2y, √2y."""
    left, first = before[-1].unsigned, right.inner[0] if right.kind == "power" else right
    touching = left.end == right.start
    if first.kind == "NUMBER" or (first.kind, left.kind) == ("FRACTION", "NUMBER"):
        raise Misplaced("an operator is missing before this number", right.start)
    if len(before) == 3 and before[1].kind == "OVER":
        # A fraction that is set off by a space, as in 1/2 y, is a coefficient; 1/2 pi may not be.
        tight = before[0].end == before[1].start and before[1].end == before[2].start
        if touching or not tight or not right.value.varies:
            problem = "a/bc may mean (a/b)*c or a/(b*c): write one of these"
            raise Misplaced(problem, right.start)
    if left.kind == "root" and left.inner[1].kind != "group" and touching:
        raise Misplaced("it is unclear how far the root reaches: add brackets", left.start)
    if left.kind == "power" and left.inner[-1].unsigned.kind not in ("group", "RAISED"):
        base, exponent = left.inner[0], left.inner[-1]
        if touching and (not base.value.varies or exponent.kind == "signed"):
            raise Misplaced(UNCLEAR_EXPONENT, exponent.start)

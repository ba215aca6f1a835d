"""Bad input that only evaluation shows: no value on an interval, or a density that is 0."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from typing import Any

from flint import arb

from verify.decide.deadline import Deadline
from verify.decide.landmarks import Stretch, bits_for, landmarks, singular_arguments, stretches
from verify.decide.roots import anchors, fineness, is_positive
from verify.errors import BadInput, NotShown
from verify.formula.numbers import rational_text
from verify.formula.text import shorten, to_text
from verify.kernel.balls import precision
from verify.kernel.expr import tree as t
from verify.kernel.expr.calculus import applied
from verify.kernel.expr.evaluate import evaluate
from verify.kernel.expr.functions import FUNCTIONS
from verify.kernel.expr.pieces import Piece, Pieces, around
from verify.kernel.expr.polynomial import polynomial
from verify.kernel.expr.real import Real, enclose
from verify.kernel.expr.strict import read
from verify.kernel.subject import Subject

SECONDS = 1.0
IRREGULAR = Fraction(3_819_661, 10**7)  # no formula has an isolated zero here by accident


def check_domain(subject: Subject) -> None:
    """Raise BadInput for a formula shown undefined on an interval, or a density that is zero."""
    tree, deadline = subject.tree, Deadline.after(SECONDS)
    partial = _may_be_undefined(tree)
    suspect = subject.kind == "density" and _vanishes(tree, IRREGULAR)
    if not partial and not suspect:
        return
    parts = stretches(landmarks(tree, deadline.share(0.6)))
    ends = [parts[0], *parts[1:][-1:]]  # a missing last piece is the commonest slip
    inner = sorted(parts[1:-1], key=lambda stretch: abs(stretch.point))
    for stretch in chain(ends, deadline.during(inner)) if partial else ():
        for x in (stretch.point, _inside(stretch)) if len(parts) < 20 else (stretch.point,):
            if cause := _cause(tree, x, _inside(stretch)):
                where = shorten(rational_text(x), 40)
                raise BadInput(
                    f"the formula is undefined on an interval about y = {where}: {cause}"
                )
    checked = deadline.during(parts)
    if suspect and all(_vanishes(tree, _inside(s)) for s in checked) and not deadline.expired:
        raise BadInput("the density is identically zero, or too close to it to tell")


def _may_be_undefined(tree: t.Node) -> bool:
    """Whether any operation has a restricted domain, or any constant has no value."""
    operations = [node for node in t.nodes(tree) if isinstance(node, t.Power | t.Call)]
    constants = t.Sum((t.ZERO, *(node for node in operations if not node.varies)))
    return not enclose(constants, 0, 64).is_finite() or any(
        singular_arguments(node) or (isinstance(node, t.Power) and node.exponent.varies)
        for node in operations
    )


def _inside(stretch: Stretch) -> Fraction:
    return stretch.point + IRREGULAR * stretch.margin


def _vanishes(tree: t.Node, x: Fraction) -> bool:
    """Whether the formula is 0 at x, and wherever else its parts would place a bump."""
    if is_positive(tree) or not _is_zero_at(tree, x):
        return False
    return all(_is_zero_at(tree, centre + IRREGULAR * scale) for centre, scale in anchors(tree))


def _is_zero_at(tree: t.Node, x: Fraction) -> bool:
    """Exactly, or to as many digits as are cheap."""
    value = enclose(tree, x, bits_for(x))
    if value != 0 or value.is_zero():
        return bool(value.is_zero())
    if (p := polynomial(tree)) is not None:
        return bool(p.is_zero())
    # Where terms cancel, each further bit halves the ball. A value that underflows is not so.
    more = max(64, min(4096, 1_000_000 // tree.size))
    finer = enclose(tree, x, bits_for(x) + more)
    gain = (value.rad() / finer.rad()).log() / arb(2).log()
    return bool(finer.is_zero() or (finer.contains(0) and abs(gain - more) < 32))


class _NoValue(NotShown):
    """A part of the formula is shown to have no value."""


def _cause(tree: t.Node, point: Fraction, irregular: Fraction) -> str | None:
    """Why the formula has no value near the point, if that is shown."""
    with precision(bits_for(point, fineness(tree))):
        try:
            evaluate(tree, _Defined(around(point), irregular))
        except NotShown as error:
            return str(error) if isinstance(error, _NoValue) else None
    return None


@dataclass
class _Defined(Pieces):
    """Pieces, in which a part with no value is a failure. So is a condition that is left open."""

    irregular: Fraction

    def operate(self, node: t.Node, parts: list[Any]) -> Piece:
        if node == t.UNDEFINED:
            raise _NoValue(
                "no condition of piecewise(...) holds, and it has no last value for otherwise"
            )
        if isinstance(node, t.Comparison):
            raise NotShown
        piece, value = super().operate(node, parts)
        if not value.is_finite() and (problem := self._problem(node, parts)):
            raise _NoValue(f"{shorten(to_text(node), 60)} {problem}")
        return piece, value

    def _problem(self, node: t.Node, parts: list[Piece]) -> str | None:
        (piece, u), x = parts[0], self.irregular
        match node:
            case t.Power() if parts[1][1] < 0 and u.contains(0) and _vanishes(piece, x):
                return "divides by zero"
            case t.Power() if u < 0 and not parts[1][1].contains_integer():
                return "is a root or a fractional power of a negative number"
            case t.Call("log") if u < 0 or (not u > 0 and _vanishes(piece, x)):
                return "is the logarithm of a number that is not positive"
            case t.Call(name) if name in FUNCTIONS and (needed := FUNCTIONS[name].defined):
                if evaluate(read(needed, "u"), Real({"u": u})) is False:
                    return f"has an argument outside its domain: {name}(u) needs {needed}"
            case t.Call(name) if name in FUNCTIONS:
                if any(_vanishes(applied(text, piece), x) for text in FUNCTIONS[name].singular):
                    return "is infinite"
        return None

"""Bad input that only evaluation shows: no value on an interval, or a density that is 0."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from typing import Any

from flint import arb

from verify.decide.deadline import Deadline, OutOfTime
from verify.decide.landmarks import Stretch, bits_for, landmarks, singular_arguments, stretches
from verify.decide.roots import anchors, fineness, is_positive
from verify.errors import BadInput, NotShown
from verify.formula.names import checked, term_at
from verify.formula.numbers import rational_text
from verify.formula.text import shorten, to_text
from verify.kernel.balls import precision
from verify.kernel.expr import tree as t
from verify.kernel.expr.calculus import applied
from verify.kernel.expr.evaluate import evaluate
from verify.kernel.expr.functions import FUNCTIONS, has_bound, is_special
from verify.kernel.expr.pieces import Piece, Pieces, around
from verify.kernel.expr.polynomial import polynomial
from verify.kernel.expr.real import NAN, Real, enclose
from verify.kernel.expr.strict import read
from verify.kernel.subject import Subject
from verify.kernel.work import metered

SECONDS = 1.0
IRREGULAR = Fraction(3_819_661, 10**7)  # no formula has an isolated zero here by accident
SPREAD = [side * Fraction(x) for x in ("0.4", "3.8", "38.2", "3819.7") for side in (1, -1)]


def check_domain(subject: Subject) -> None:
    """Raise BadInput for a formula shown undefined on an interval, or a density that is zero."""
    tree, deadline = subject.tree, Deadline.after(SECONDS)
    check_convergence(tree, SPREAD)
    partial = _may_be_undefined(tree)
    suspect = subject.kind == "density" and not has_bound(tree) and _vanishes(tree, IRREGULAR)
    if not partial and not suspect:
        return
    parts = stretches(landmarks(tree, deadline.share(0.6)))
    ends = [parts[0], *parts[1:][-1:]]  # a missing last piece is the commonest slip
    inner = sorted(parts[1:-1], key=lambda stretch: abs(stretch.point))
    for stretch in chain(ends, deadline.during(inner)) if partial else ():
        for x in (stretch.point, _inside(stretch)) if len(parts) < 20 else (stretch.point,):
            _require_value(tree, x, _inside(stretch))
    examined = deadline.during(parts)
    if suspect and all(_vanishes(tree, _inside(s)) for s in examined) and not deadline.expired:
        raise BadInput("the density is identically zero, or too close to it to tell")


def check_convergence(tree: t.Node, points: Iterable[Fraction]) -> None:
    """Raise BadInput for an integral or a sum that is shown to have no value near some point."""
    with suppress(OutOfTime), metered(Deadline.after(SECONDS)):
        for x in points if has_bound(tree) else ():
            _require_value(tree, x, x + IRREGULAR / 1000)


def is_beyond_enclosure(tree: t.Node) -> bool:
    """Whether the formula has an integral or a sum, and no value is found at an ordinary point."""
    with suppress(OutOfTime), metered(Deadline.after(SECONDS)):
        return has_bound(tree) and not enclose(tree, IRREGULAR, 32).is_finite()
    return False


def _require_value(tree: t.Node, x: Fraction, irregular: Fraction) -> None:
    if cause := _cause(tree, x, irregular):
        where = shorten(rational_text(x), 40)
        raise BadInput(f"the formula is undefined on an interval about y = {where}: {cause}")


def _may_be_undefined(tree: t.Node) -> bool:
    """Whether any operation has a restricted domain, or any constant has no value."""
    operations = [node for node in t.nodes(tree) if isinstance(node, t.Power | t.Call)]
    constants = t.Sum((t.ZERO, *(n for n in operations if not (n.varies or has_bound(n)))))
    return not enclose(constants, 0, 64).is_finite() or any(
        singular_arguments(node)
        or is_special(node)
        or (isinstance(node, t.Power) and node.exponent.varies)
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
        if isinstance(node, t.Bound):  # its value is dear, and is seldom the cause
            self._look_inside(node)
            return node, NAN
        piece, value = super().operate(node, parts)
        if not (value.is_finite() or has_bound(node)) and (problem := self._problem(node, parts)):
            raise _NoValue(f"{shorten(to_text(node), 60)} {problem}")
        return piece, value

    def _look_inside(self, node: t.Bound) -> None:
        from verify.kernel.expr.ends import divergence, standard  # few formulas need it

        text, name = shorten(to_text(node), 60), node.variable
        for x in _samples(node):
            try:
                evaluate(term_at(node, x), self)
            except _NoValue as error:
                raise _NoValue(f"in {text}, at {name} = {rational_text(x)}: {error}") from None
            except BadInput as error:
                if str(error) != t.TOO_LONG:
                    raise _NoValue(f"in {text}, {error}") from None
            except NotShown:
                pass
        if end := divergence(node, dict.fromkeys(t.free_names(node), self.x)):
            place = f"{'-' * (end.side < 0)}inf" if end.infinite else rational_text(end.origin)
            is_plain = standard(node) is node  # or else the variable has been changed
            raise _NoValue(f"{text} diverges" + f" as {name} tends to {place}" * is_plain)

    def _problem(self, node: t.Node, parts: list[Piece]) -> str | None:
        letters = FUNCTIONS[node.name].arguments if is_special(node) else "u"  # type: ignore[attr-defined]
        (piece, u), x = parts[letters.index("u")], self.irregular
        try:
            checked(t.rebuild(node, [part for part, _ in parts]))
        except BadInput as error:
            return f"has a parameter outside its domain: {error}"
        match node:
            case t.Power() if parts[1][1] < 0 and u.contains(0) and _vanishes(piece, x):
                return "divides by zero"
            case t.Power() if u < 0 and not parts[1][1].contains_integer():
                return "is a root or a fractional power of a negative number"
            case t.Call("log") if u < 0 or (not u > 0 and _vanishes(piece, x)):
                return "is the logarithm of a number that is not positive"
            case t.Call("besseli" | "besselj") if u < 0 and not parts[0][1].contains_integer():
                return "has a negative argument, and an order that is not a whole number"
            case t.Call("gamma" | "polygamma") if not node.varies and u.is_integer() and u <= 0:
                return "is infinite"
            case t.Call(name) if name in FUNCTIONS and (needed := FUNCTIONS[name].defined):
                if evaluate(read(needed, "u"), Real({"u": u})) is False:
                    usage = f"{name}({', '.join(letters)})"
                    return f"has an argument outside its domain: {usage} needs {needed}"
            case t.Call(name) if name in FUNCTIONS:
                if any(_vanishes(applied(text, piece), x) for text in FUNCTIONS[name].singular):
                    return "is infinite"
        return None


def _samples(node: t.Bound) -> list[Fraction]:
    """Points of the range at which the body must have a value: beside each end, and between."""
    low, high = node.ends
    if any(not isinstance(e, t.Number) and e not in t.INFINITE for e in (node.low, node.high)):
        return []
    is_sum = isinstance(node, t.Summation)
    steps = [Fraction(k) for k in (0, 1, 2, 10)] if is_sum else [IRREGULAR / 100, IRREGULAR * 100]
    if low is not None and high is not None:
        shares = () if is_sum else (IRREGULAR / 100, IRREGULAR, 1 - IRREGULAR / 100)
        return [low + (high - low) * share for share in shares if low != high]
    ends = t.INFINITE.get(node.low), t.INFINITE.get(node.high)
    return [(low or high or 0) + side * step for step in steps for side in ends if side]

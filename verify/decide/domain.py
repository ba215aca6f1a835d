"""Bad input that only evaluation shows: no value on an interval, or a density that is 0."""

from fractions import Fraction
from itertools import chain

from flint import arb

from verify.decide.deadline import Deadline
from verify.decide.landmarks import Stretch, bits_for, landmarks, singular_arguments, stretches
from verify.decide.roots import anchors, fineness, is_positive
from verify.errors import BadInput
from verify.kernel import tree as t
from verify.kernel.balls import precision
from verify.kernel.certificate import rational_text
from verify.kernel.enclosure import enclose
from verify.kernel.polynomial import polynomial
from verify.kernel.subject import Subject
from verify.kernel.switches import Resolved, around, resolve
from verify.kernel.text import shorten, to_text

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


def _cause(tree: t.Node, point: Fraction, irregular: Fraction) -> str | None:
    """Why the formula has no value near the point, if that is shown."""
    bits = bits_for(point, fineness(tree))
    x = around(point, bits)

    def combine(
        node: t.Node, parts: list[tuple[Resolved, str | None]]
    ) -> tuple[Resolved, str | None]:
        resolved = [part for part, _ in parts]
        causes = [cause for _, cause in parts]
        if isinstance(node, t.Piecewise | t.Logic):
            causes = [causes[index] for index in _consulted(node, resolved)]
        cause = next(filter(None, causes), None) or _own_cause(node, resolved, irregular)
        return resolve(node, resolved, x), cause

    with precision(bits):
        return t.fold(tree, combine)[1]


def _consulted(node: t.Piecewise | t.Logic, parts: list[Resolved]) -> list[int]:
    """The first condition that settles the matter or is in doubt, and the value that it picks."""
    usual = isinstance(node, t.Logic) and node.connective == "and"
    count = len(node.conditions)
    first = next((k for k in range(count) if parts[k][1] is not usual), count)
    if first < count and parts[first][1] is None:
        return [first]
    return [count + first] if isinstance(node, t.Piecewise) else []


def _own_cause(node: t.Node, parts: list[Resolved], x: Fraction) -> str | None:
    if node is t.UNDEFINED:
        return "no condition of piecewise(...) holds, and it has no last value for otherwise"
    if not isinstance(node, t.Power | t.Call) or (piece := parts[0][0]) is None:
        return None
    u = parts[0][1]
    match node:
        case t.Power() if parts[1][1] < 0 and u.contains(0) and _vanishes(piece, x):
            problem = "divides by zero"
        case t.Call("tan") if u.cos().contains(0) and _vanishes(t.call("cos", piece), x):
            problem = "is infinite"
        case t.Power() if u < 0 and not parts[1][1].contains_integer():
            problem = "is a root or a fractional power of a negative number"
        case t.Call("log") if u < 0 or (not u > 0 and _vanishes(piece, x)):
            problem = "is the logarithm of a number that is not positive"
        case t.Call("asin" | "acos") if abs(u) > 1:
            problem = "has an argument outside [-1, 1]"
        case t.Call("atanh") if abs(u) >= 1:
            problem = "has an argument outside (-1, 1)"
        case t.Call("acosh") if u < 1:
            problem = "has an argument below 1"
        case _:
            return None
    return f"{shorten(to_text(node), 60)} {problem}"

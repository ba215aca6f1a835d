"""The search for a knot that matters: two stretches whose formulas do not continue each other."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from heapq import heappop, heappush

from flint import acb, arb

from verify.decide.accept import PRECISIONS, accept
from verify.decide.deadline import Deadline
from verify.decide.decimals import decade
from verify.decide.landmarks import Stretch, bits_for, landmarks, stretches
from verify.kernel import tree as t
from verify.kernel.analytic import Singular, evaluate, is_many_valued
from verify.kernel.balls import Point, ball, precision
from verify.kernel.certificate import Certificate
from verify.kernel.subject import Subject
from verify.kernel.switches import is_switch, piece_near
from verify.kernel.text import to_text

Side = tuple[Stretch, t.Node]


def search(subject: Subject, deadline: Deadline) -> Certificate | None:
    tree = subject.tree
    if not any(is_switch(node) or is_many_valued(node) for node in t.nodes(tree)):
        return None
    parts = stretches(landmarks(tree, deadline.share(0.5)))
    for left, right in _neighbours(tree, parts, deadline):
        same = to_text(left[1]) == to_text(right[1])
        for (start, piece), (end, _) in ((left, right), (right, left)):
            a, b = start.point, end.point
            least = max(bits_for(a), bits_for(b))
            ladder = [least, *(bits for bits in PRECISIONS[1:] if bits > least)]
            for via in _routes(piece, start, end):
                if same and not via:  # but sqrt(y²) has a kink with one formula on both sides
                    continue
                witness = {"test": "pieces", "from": a, "via": via, "to": b}
                if certificate := accept(subject, witness, deadline, ladder[: 2 if via else None]):
                    return certificate
    return None


def _routes(piece: t.Node, start: Stretch, end: Stretch) -> list[list[Point]]:
    """Straight on; or over the knot, if a many-valued piece is singular there."""
    a, b = start.point, end.point
    knot = (start.high if a < b else start.low) or Fraction(0)
    height = decade(min(start.margin, end.margin)) * 5
    if any(map(is_many_valued, t.nodes(piece))):
        with precision(bits_for(height) + bits_for(a)):
            try:
                evaluate(piece, acb(ball(knot) + arb(0, 1e-6) * ball(height)))
            except Singular:
                return [[(a, h), (b, h)] for h in (height, height / 20)]
    return [[]]


def _neighbours(
    tree: t.Node, parts: list[Stretch], deadline: Deadline
) -> Iterator[tuple[Side, Side]]:
    """Adjacent stretches, by bisection: first those with pieces that differ, and near 0."""

    @cache
    def piece(index: int) -> t.Node | None:
        return piece_near(tree, parts[index].point, bits_for(parts[index].point))

    @cache
    def text(index: int) -> str:
        return to_text(piece(index) or t.UNDEFINED)

    spans = [(False, Fraction(0), 0, len(parts) - 1)] if len(parts) > 1 else []
    while spans and not deadline.expired:
        *_, low, high = heappop(spans)
        if high - low > 1:
            middle = (low + high) // 2
            for i, j in ((low, middle), (middle, high)):
                distance = max(parts[i].point, -parts[j].point, Fraction(0))
                heappush(spans, (text(i) == text(j), distance, i, j))
            continue
        # A sliver between two approximations of one knot may show no piece: step over it.
        while piece(high) is None and high < len(parts) - 1 and not deadline.expired:
            high += 1
        if (left := piece(low)) and (right := piece(high)):
            yield (parts[low], left), (parts[high], right)

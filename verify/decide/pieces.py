"""The search for a knot that matters: two stretches whose formulas do not continue each other."""

from collections.abc import Iterator
from fractions import Fraction
from heapq import heappop, heappush

from flint import acb, arb

from verify.decide.accept import PRECISIONS, Witness, at_precisions
from verify.decide.deadline import Deadline
from verify.decide.decimals import decade
from verify.decide.landmarks import Stretch, bits_for, landmarks, piece_at, stretches
from verify.decide.roots import fineness
from verify.errors import NotShown
from verify.kernel.balls import Point, ball, precision
from verify.kernel.expr import tree as t
from verify.kernel.expr.analytic import continued, is_many_valued
from verify.kernel.expr.evaluate import evaluate, is_switch
from verify.kernel.expr.pieces import Pieces
from verify.kernel.expr.polynomial import SMALL, polynomial
from verify.kernel.subject import Subject

Side = tuple[Stretch, t.Node]


def search(subject: Subject, deadline: Deadline) -> Iterator[Witness]:
    tree = subject.tree
    if not any(is_switch(node) or is_many_valued(node) for node in t.nodes(tree)):
        return
    parts = stretches(landmarks(tree, deadline.share(0.5)))
    for left, right in _neighbours(tree, parts, deadline):
        same = left[1] == right[1] or polynomial(t.subtract(left[1], right[1]), SMALL) == 0
        for (start, piece), (end, _) in ((left, right), (right, left)):
            a, b = start.point, end.point
            least = max(bits_for(a), bits_for(b))
            ladder = [least, *(bits for bits in PRECISIONS[1:] if bits > least)]
            for via in _routes(piece, start, end):
                if same and not via:  # but sqrt(y²) has a kink with one formula on both sides
                    continue
                witness: Witness = {"test": "pieces", "from": a, "via": via, "to": b}
                yield from at_precisions(witness, ladder[: 2 if via else None])


def _routes(piece: t.Node, start: Stretch, end: Stretch) -> list[list[Point]]:
    """Straight on; or over the knot, if a many-valued piece is singular there."""
    a, b = start.point, end.point
    knot = (start.high if a < b else start.low) or Fraction(0)
    height = decade(min(start.margin, end.margin)) * 5
    if any(map(is_many_valued, t.nodes(piece))):
        with precision(bits_for(height) + bits_for(a)):
            try:
                continued(piece, acb(ball(knot) + arb(0, 1e-6) * ball(height)))
            except NotShown:
                return [[(a, h), (b, h)] for h in (height, height / 20)]
    return [[]]


def _neighbours(
    tree: t.Node, parts: list[Stretch], deadline: Deadline
) -> Iterator[tuple[Side, Side]]:
    """Adjacent stretches, by bisection: first those with pieces that differ, and near 0."""
    found: dict[int, t.Node | None] = {}

    def piece(index: int, local: t.Node) -> t.Node | None:
        if index not in found:
            x = parts[index].point
            found[index] = piece_at(local, x, bits_for(x, fineness(local)))
        return found[index]

    spans = [(False, Fraction(0), 0, len(parts) - 1, tree)] if len(parts) > 1 else []
    while spans and not deadline.expired:
        *_, low, high, local = heappop(spans)
        if high - low > 1:
            middle, local = (low + high) // 2, _restricted(local, parts[low], parts[high])
            for i, j in ((low, middle), (middle, high)):
                distance = max(parts[i].point, -parts[j].point, Fraction(0))
                heappush(spans, (piece(i, local) == piece(j, local), distance, i, j, local))
            continue
        # A sliver between two approximations of one knot may show no piece: step over it.
        while piece(high, local) is None and high < len(parts) - 1 and not deadline.expired:
            high, local = high + 1, tree
        if (left := piece(low, local)) and (right := piece(high, local)):
            yield (parts[low], left), (parts[high], right)


def _restricted(tree: t.Node, first: Stretch, last: Stretch) -> t.Node:
    """The formula from one stretch to another, less the switches that do not turn there."""
    with precision(max(bits_for(first.point), bits_for(last.point))):
        x = ball(first.point - first.margin / 2).union(ball(last.point + last.margin / 2))
        return evaluate(tree, Pieces(x))[0]

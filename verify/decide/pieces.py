"""The search for a knot that matters: two stretches whose formulas do not continue each other."""

from collections.abc import Iterator
from fractions import Fraction
from heapq import heappop, heappush

from flint import acb, arb

from verify.decide.accept import PRECISIONS, accept
from verify.decide.deadline import Deadline
from verify.decide.decimals import decade
from verify.decide.landmarks import Stretch, bits_for, landmarks, stretches
from verify.decide.roots import fineness
from verify.kernel import tree as t
from verify.kernel.analytic import Singular, evaluate, is_many_valued
from verify.kernel.balls import Point, ball, precision
from verify.kernel.certificate import Certificate
from verify.kernel.subject import Subject
from verify.kernel.switches import Resolved, is_switch, piece_near, plainly_equal, resolve
from verify.kernel.text import to_text

Side = tuple[Stretch, t.Node]


def search(subject: Subject, deadline: Deadline) -> Certificate | None:
    tree = subject.tree
    if not any(is_switch(node) or is_many_valued(node) for node in t.nodes(tree)):
        return None
    parts = stretches(landmarks(tree, deadline.share(0.5)))
    for left, right in _neighbours(tree, parts, deadline):
        same = plainly_equal(left[1], right[1])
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
    found: dict[int, t.Node | None] = {}

    def piece(index: int, local: t.Node) -> t.Node | None:
        if index not in found:
            x = parts[index].point
            found[index] = piece_near(local, x, bits_for(x, fineness(local)))
        return found[index]

    def text(index: int, local: t.Node) -> str:
        return to_text(piece(index, local) or t.UNDEFINED)

    spans = [(False, Fraction(0), 0, len(parts) - 1, tree)] if len(parts) > 1 else []
    while spans and not deadline.expired:
        *_, low, high, local = heappop(spans)
        if high - low > 1:
            middle, local = (low + high) // 2, _restricted(local, parts[low], parts[high])
            for i, j in ((low, middle), (middle, high)):
                distance = max(parts[i].point, -parts[j].point, Fraction(0))
                heappush(spans, (text(i, local) == text(j, local), distance, i, j, local))
            continue
        # A sliver between two approximations of one knot may show no piece: step over it.
        while piece(high, local) is None and high < len(parts) - 1 and not deadline.expired:
            high, local = high + 1, tree
        if (left := piece(low, local)) and (right := piece(high, local)):
            yield (parts[low], left), (parts[high], right)


def _restricted(tree: t.Node, first: Stretch, last: Stretch) -> t.Node:
    """The formula from one stretch to another, less the switches that do not turn there."""

    def combine(node: t.Node, parts: list[tuple[Resolved, t.Node]]) -> tuple[Resolved, t.Node]:
        resolved, kept = resolve(node, [part for part, _ in parts], x), [part for _, part in parts]
        if isinstance(node, t.Piecewise):
            count = len(node.conditions)
            truths = [truth for (_, truth), _ in parts[:count]] + [True]
            end = truths.index(True)
            live = [k for k in range(end) if truths[k] is None]
            kept = [kept[k] for k in (*live, *(count + k for k in (*live, end)))]
            rest = t.Piecewise(tuple(kept[: len(live)]), tuple(kept[len(live) :]))
            return resolved, rest if live else kept[0]
        return resolved, resolved[0] or t.rebuild(node, kept)

    with precision(max(bits_for(first.point), bits_for(last.point))):
        x = ball(first.point - first.margin / 2).union(ball(last.point + last.margin / 2))
        return t.fold(tree, combine)[1]

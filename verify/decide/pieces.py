"""The search for a knot that matters: two stretches whose formulas do not continue each other."""

from collections import deque
from collections.abc import Iterator
from fractions import Fraction
from functools import cache

from verify.decide.accept import PRECISIONS, accept
from verify.decide.deadline import Deadline
from verify.decide.decimals import to_digits
from verify.decide.landmarks import Stretch, bits_for, landmarks, stretches
from verify.kernel import tree as t
from verify.kernel.analytic import is_many_valued
from verify.kernel.certificate import Certificate
from verify.kernel.subject import Subject
from verify.kernel.switches import is_switch, piece_near
from verify.kernel.text import to_text


def search(subject: Subject, deadline: Deadline) -> Certificate | None:
    tree = subject.tree
    many_valued = any(map(is_many_valued, t.nodes(tree)))  # sqrt(y²) has a kink and no switch
    if not many_valued and not any(map(is_switch, t.nodes(tree))):
        return None
    parts = stretches(landmarks(tree, deadline.share(0.5)))
    for left, right in _neighbours(tree, parts, many_valued, deadline):
        a, b = left.point, right.point
        least = max(bits_for(a), bits_for(b))
        precisions = [least, *(bits for bits in PRECISIONS[1:] if bits > least)]
        # The knot may be a singular point, which a many-valued formula must go round.
        height = to_digits(min(left.margin, right.margin), 1)
        detours = [[(a, h), (b, h)] for h in (height, height / 1000)] if many_valued else []
        routes: list[tuple[list[tuple[Fraction, Fraction]], list[int]]] = [
            ([], precisions[:1] if many_valued else precisions),
            *((via, precisions[:3]) for via in detours),
        ]
        for via, ladder in routes:
            for start, end, way in ((a, b, via), (b, a, via[::-1])):
                witness = {"test": "pieces", "from": start, "via": way, "to": end}
                if certificate := accept(subject, witness, deadline, ladder):
                    return certificate
    return None


def _neighbours(
    tree: t.Node, parts: list[Stretch], every: bool, deadline: Deadline
) -> Iterator[tuple[Stretch, Stretch]]:
    """Adjacent stretches, by bisection: first those whose pieces are written differently."""

    @cache
    def piece(index: int) -> str | None:
        found = piece_near(tree, parts[index].point, bits_for(parts[index].point))
        return found and to_text(found)

    spans = deque([(0, len(parts) - 1)] if len(parts) > 1 else [])
    while spans and not deadline.expired:
        low, high = spans.popleft()
        if high - low == 1:
            # A sliver between two approximations of one knot may show no piece: step over it.
            while piece(high) is None and high < len(parts) - 1:
                high += 1
            if piece(low) and piece(high) and (every or piece(low) != piece(high)):
                yield parts[low], parts[high]
            continue
        middle = (low + high) // 2
        for span in ((low, middle), (middle, high)):
            (spans.appendleft if piece(span[0]) != piece(span[1]) else spans.append)(span)

"""The pieces test: the formula in force at one real point must hold at every other.

The piece at "from" is continued to "to", where the formula has another value. This convicts every
kink and jump, rational or not, and never a knot that changes nothing.
"""

from fractions import Fraction

from verify.kernel import tree as t
from verify.kernel.balls import precision, show, show_complex
from verify.kernel.certificate import Certificate, Fields, Invalid
from verify.kernel.continuation import MAX_VERTICES, Sheet
from verify.kernel.premises import NOUNS, conclusion, differ, piece_at
from verify.kernel.subject import Subject
from verify.kernel.text import shorten, to_text
from verify.kernel.work import Work


def check(certificate: Certificate) -> str:
    subject, fields = Subject.from_json(certificate.subject), Fields(certificate.witness)
    a, b = fields.rational("from"), fields.rational("to")
    via, work = fields.points("via", MAX_VERTICES), Work(fields.bits())
    with precision(work.bits):
        piece = piece_at(subject, a, work)
        path = [(a, Fraction(0)), *via, (b, Fraction(0))]
        continued = Sheet.at(piece, a, work).along(path).value
        actual = Sheet.at(piece_at(subject, b, work), b, work).value
        if not differ(subject.kind, continued, actual):
            raise Invalid(f"the piece at y = {show(a)} may hold at y = {show(b)} as well")
        gap = show_complex(continued - actual)
    noun = NOUNS[subject.kind]
    fault, route = "a kink or a jump, in itself or in a derivative", ""
    if via:
        fault, route = "a kink, a jump or a branch point", ", continued through complex y,"
    return (
        f"The {noun} has {fault}. Under any prior it is analytic, so the formula that it has near "
        f"y = {show(a, 20)}, namely {shorten(_written(piece), 60)}, would hold everywhere. At "
        f"y = {show(b, 20)} that formula{route} gives {show_complex(continued)}, but the {noun} "
        f"is {show(actual.real)}: a difference of {gap}. {conclusion(subject)}"
    )


def _written(piece: t.Node) -> str:
    """A threshold's piece as y + 1, and not as sign(y)·(|y| − 1) leaves it, which is -(-y - 1)."""
    match piece:
        case t.Product((t.Number(k), t.Sum(terms))) if k == -1:
            piece = t.add(*map(t.negate, terms))
    return to_text(piece)

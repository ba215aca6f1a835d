"""The branch test: a marginal or a rule has one value at each point of the complex plane."""

from verify.kernel.balls import precision, show_complex
from verify.kernel.certificate import Certificate, Fields, Invalid
from verify.kernel.continuation import Loop, Sheet
from verify.kernel.premises import NOUNS, conclusion, differ, piece_at
from verify.kernel.subject import Subject
from verify.kernel.work import Work


def check(certificate: Certificate) -> str:
    subject, fields = Subject.from_json(certificate.subject), Fields(certificate.witness)
    work, loop = Work(fields.bits()), Loop.read(fields)
    with precision(work.bits):
        piece = piece_at(subject, loop.start, work)
        before = Sheet.at(piece, loop.start, work).along(loop.approach)
        after = before.along(loop.square)
        if not differ(subject.kind, before.value, after.value):
            raise Invalid(f"the formula may come back to its value after a turn round {loop}")
        change = show_complex(after.value - before.value)
    if subject.kind == "log-density":
        change += ", which is no multiple of 2πi"
    single = "rule" if subject.kind == "rule" else "marginal"
    return (
        f"The {NOUNS[subject.kind]} has a branch point in {loop}: continued once round it, its "
        f"value changes by {change}. Under any prior the {single} extends to complex y with one "
        f"value at each point. {conclusion(subject)}"
    )

"""From a search's proposal to a certificate that the kernel has accepted."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from verify.decide.deadline import Deadline
from verify.errors import BadInput
from verify.formula.numbers import rational_text
from verify.kernel.certificate import FORMAT, Certificate
from verify.kernel.recheck import recheck
from verify.kernel.subject import Subject

PRECISIONS = (128, 512, 2048, 16384)


def accept(
    subject: Subject,
    witness: Mapping[str, object],
    deadline: Deadline,
    precisions: Sequence[int] = PRECISIONS,
) -> Certificate | None:
    """The certificate, at the first precision at which the kernel finds it valid."""
    for bits in deadline.during(precisions):
        try:
            fields = {name: _as_json(value) for name, value in witness.items()}
            certificate = Certificate(subject.to_json(), {**fields, "bits": bits}, FORMAT)
            if recheck(certificate).valid:
                return certificate
        except BadInput:  # the subject is sound, so the witness is past a limit
            return None
    return None


def _as_json(value: object) -> object:
    if isinstance(value, tuple | list):
        return [_as_json(item) for item in value]
    return rational_text(value) if isinstance(value, Fraction) else value

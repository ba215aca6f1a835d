"""The one way from a search's proposal to a verdict: the kernel accepts it."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from fractions import Fraction
from typing import Any, NamedTuple

from verify.errors import BadInput
from verify.formula.numbers import rational_text
from verify.formula.text import to_text
from verify.kernel.certificate import FORMAT, Certificate
from verify.kernel.counts.subject import CountSubject
from verify.kernel.expr.tree import Node
from verify.kernel.noise import Normal
from verify.kernel.recheck import About, Recheck, recheck
from verify.kernel.statement import Statement
from verify.kernel.subject import Subject

PRECISIONS = (128, 512, 2048, 16384)

Witness = dict[str, object]  # as in a certificate, but rationals and trees need not be text


class Accepted(NamedTuple):
    certificate: Certificate
    checked: Recheck


def accept(subject: About, witness: Witness) -> Accepted | None:
    try:
        certificate = Certificate(subject_json(subject), as_json(witness), FORMAT)
        checked = recheck(certificate)
    except BadInput:  # the subject is sound, so the witness is past a limit
        return None
    return Accepted(certificate, checked) if checked.valid else None


def at_precisions(witness: Witness, precisions: Iterable[int] = PRECISIONS) -> Iterator[Witness]:
    return ({**witness, "bits": bits} for bits in precisions)


def subject_json(subject: About) -> dict[str, object]:
    if isinstance(subject, Statement):
        formula, where = as_json(subject.tree), as_json(subject.conditions)
        names = list(subject.variables)
        return {"kind": "statement", "formula": formula, "where": where, "variables": names}
    noise = asdict(subject.noise)
    if not isinstance(subject.noise, Normal):
        noise = {"noise": subject.noise.name, **noise}
    if isinstance(subject, Subject | CountSubject):
        return {"kind": subject.kind, "formula": subject.formula, **noise}
    rows = [list(map(rational_text, row)) for row in subject.rows]
    return {"kind": "table", "of": subject.kind, **noise, "rows": rows}


def as_json(value: object) -> Any:
    """Rationals and trees become text, at any depth."""
    match value:
        case tuple() | list():
            return list(map(as_json, value))
        case dict():
            return {name: as_json(item) for name, item in value.items()}
        case Fraction():
            return rational_text(value)
    return to_text(value) if isinstance(value, Node) else value

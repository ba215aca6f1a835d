"""A certificate of format 1 as one of format 2 with the same meaning.

Format 1 holds its formulas as people type them, so each is read here and written in strict form.
"""

from collections.abc import Mapping
from typing import Any

from verify.errors import BadInput
from verify.formula.grammar import parse
from verify.formula.text import to_text
from verify.kernel.certificate import Certificate
from verify.kernel.recheck import recheck

SLOW_TO_READ = 10_000  # characters


def converted(certificate: Certificate) -> Certificate:
    """A field that the test does not read is left as it is."""
    kind, test = certificate.subject.get("kind"), certificate.test
    subject = _strict(certificate.subject, "sigma")
    witness = _strict(certificate.witness, "part", test == "order")
    witness = _strict(witness, "marginal", (test, kind) == ("deconvolution", "rule"))
    if kind != "table" and len(str(subject.get("formula"))) > SLOW_TO_READ:
        try:  # without the formula, a check gets as far as to read its witness
            recheck(Certificate({**subject, "formula": None}, witness, format=2))
        except BadInput as error:
            if '"formula"' not in str(error):
                raise
    return Certificate(_strict(subject, "formula", kind != "table"), witness, format=2)


def _strict(fields: Mapping[str, Any], name: str, needed: bool = True) -> Mapping[str, Any]:
    if not (needed and isinstance(fields.get(name), str)):
        return fields
    try:
        return {**fields, name: to_text(parse(fields[name], format1=True))}
    except BadInput as error:
        cause = str(error).partition("\n")[0]
        raise BadInput(f'in the certificate\'s "{name}": {cause}') from None

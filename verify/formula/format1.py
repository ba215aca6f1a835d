"""A certificate of format 1 as one of format 2 with the same meaning.

Format 1 holds its formulas as people type them, so each is read here and written in strict form.
"""

from collections.abc import Mapping
from typing import Any

from verify.errors import BadInput
from verify.formula.grammar import parse
from verify.formula.text import to_text
from verify.kernel.certificate import Certificate


def converted(certificate: Certificate) -> Certificate:
    subject = _strict(certificate.subject, "formula", "sigma")
    return Certificate(subject, _strict(certificate.witness, "part", "marginal"), format=2)


def _strict(fields: Mapping[str, Any], *names: str) -> dict[str, Any]:
    found = dict(fields)
    for name in names:
        if isinstance(fields.get(name), str):
            try:
                found[name] = to_text(parse(fields[name], format1=True))
            except BadInput as error:
                raise BadInput(f'in the certificate\'s "{name}": {error}') from None
    return found

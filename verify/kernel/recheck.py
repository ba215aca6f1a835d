"""The one call by which a certificate is accepted."""

from dataclasses import dataclass
from importlib import import_module

from verify.errors import BadInput
from verify.kernel.certificate import Certificate, Invalid

# Each module has `check(certificate) -> str`, which returns the statement that it has proved,
# and raises Invalid if the witness proves nothing or BadInput if it is malformed.
CHECKERS = {
    "ridge": "verify.kernel.ridge",
    "order": "verify.kernel.order",
    "pole": "verify.kernel.pole",
    "branch": "verify.kernel.branch",
    "moments": "verify.kernel.moments",
    "pieces": "verify.kernel.pieces",
    "zero": "verify.kernel.zero",
    "deconvolution": "verify.kernel.deconvolution",
    "distance": "verify.kernel.distance",
    "table": "verify.kernel.table",
}


@dataclass(frozen=True)
class Recheck:
    """If valid, `statement` is what has been proved; if not, why the witness proves nothing."""

    valid: bool
    statement: str


def recheck(certificate: Certificate) -> Recheck:
    """Check a certificate from its text alone. A malformed one raises BadInput."""
    if certificate.test not in CHECKERS:
        known = ", ".join(CHECKERS)
        raise BadInput(f"the certificate's test {certificate.test[:30]!r} is not one of {known}")
    try:
        return Recheck(True, import_module(CHECKERS[certificate.test]).check(certificate))
    except Invalid as error:
        return Recheck(False, f"The certificate proves nothing: {error}.")

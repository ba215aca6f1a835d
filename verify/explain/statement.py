"""What a check has found, as a paragraph."""

from pkgutil import resolve_name
from typing import Any

from verify.explain.subjects import conclusion

# For each kind of finding, the function here that words it.
REFUTATIONS = {
    "Rise": "singularities:ridge",
    "Unbounded": "singularities:order",
    "Singularity": "singularities:pole",
    "BranchPoint": "singularities:branch",
    "TwoPieces": "singularities:pieces",
    "NegativeSquare": "negatives:moments",
    "NotPositive": "negatives:zero",
    "NoDeconvolution": "negatives:deconvolution",
}
OTHERS = {
    "ThePrior": "prior:statement",
    "Bounds": "separation:bounds",
    "Separation": "separation:separation",
    "Reproduction": "separation:reproduction",
    "Proof": "inequality:proof",
    "Counterexample": "inequality:counterexample",
}


def statement(subject: Any, finding: Any) -> str:
    kind = type(finding).__name__
    words = resolve_name(f"verify.explain.{(REFUTATIONS | OTHERS)[kind]}")(subject, finding)
    return f"{words} {conclusion(subject)}" if kind in REFUTATIONS else words

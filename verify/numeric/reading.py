"""A polynomial from a user's text, by the kernel's grammar.

A density counts up to a factor, so the constant term is dropped and m(0) = 1.
"""

from fractions import Fraction

from verify.errors import BadInput
from verify.formula.grammar import parse
from verify.formula.text import shorten
from verify.kernel.balls import fraction
from verify.kernel.expr import tree
from verify.kernel.expr.polynomial import polynomial
from verify.kernel.expr.real import enclose
from verify.numeric.polynomial import MAX_DEGREE, Polynomial


def from_formula(text: str) -> Polynomial:
    """Read a formula in y. Its constant term may be irrational, as −log(2π)/2 is."""
    formula = parse(text)
    terms = formula.terms if isinstance(formula, tree.Sum) else (formula,)
    kept = [term for term in terms if term.varies or not enclose(term, 0, 256).is_finite()]
    expanded = polynomial(tree.add(tree.ZERO, *kept))
    if expanded is None:
        raise BadInput(
            f"{shorten(text)} is not a polynomial in y with rational coefficients, of degree up to "
            f"{MAX_DEGREE}. For any other formula use: verify bayes --log-density FORMULA"
        )
    return Polynomial([0, *map(fraction, expanded.coeffs()[1:])])


def from_coefficients(text: str) -> Polynomial:
    """Read a list of numbers, the constant first, set apart by semicolons, commas or spaces."""
    inside = text.strip()
    if inside[:1] + inside[-1:] in ("[]", "()", "{}"):
        inside = inside[1:-1].strip()
    separator = next((mark for mark in ";," if mark in inside), None)
    entries = [entry.strip() for entry in inside.removesuffix(separator or "").split(separator)]
    if not entries:
        raise BadInput("the list of coefficients is empty")
    if len(entries) > MAX_DEGREE + 1:
        raise BadInput(f"there are {len(entries)} coefficients; the degree goes up to {MAX_DEGREE}")
    values = [read_rational(entry, f"the coefficient of y^{k}") for k, entry in enumerate(entries)]
    return Polynomial([0, *values[1:]])


def read_rational(text: str, name: str) -> Fraction:
    """Read one rational number, such as −0.25, 1/3, 1e-30 or 10^100."""
    refusal = f"{name} must be one rational number, not {shorten(text, 40)!r}"
    try:
        formula = parse(text)
    except BadInput as error:
        raise BadInput(f"{refusal}: {error}") from None
    value = None if formula.varies or len(text.split()) > 1 else polynomial(formula)
    if value is None:
        raise BadInput(refusal)
    return fraction(value[0])

"""Whatever a caller passes for a formula, as text for the grammar."""

from numbers import Real

from verify.errors import BadInput
from verify.kernel.text import to_text


def as_text(formula: object, variable: str = "y") -> str:
    """Text, a number or a sympy expression. A float stands for the decimal that it prints as."""
    if isinstance(formula, str):
        return formula
    if hasattr(formula, "free_symbols"):
        from verify.formula.symbolic import from_sympy  # the caller has loaded sympy already

        return to_text(from_sympy(formula, variable), variable)
    if isinstance(formula, Real) and not isinstance(formula, bool):
        return str(formula)
    kind = type(formula).__name__
    raise BadInput(f"a formula is text, a number or a sympy expression, not a {kind}")

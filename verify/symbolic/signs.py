"""Signs throughout a region. False means only "not shown"."""

from functools import lru_cache

import sympy
from sympy import Dummy, Expr, S, Symbol
from sympy.core.function import AppliedUndef

from verify.errors import NotShown
from verify.symbolic.approximation import value
from verify.symbolic.measure import Against
from verify.symbolic.points import Region, cases
from verify.symbolic.printing import one_line
from verify.symbolic.prover import put_to_prover
from verify.symbolic.values import broken_assumptions

BUDGET = 3.0  # the seconds for a sign that a step needs on the way


def is_real(expression: Expr) -> bool:
    """Whether the expression is real wherever it has a value."""

    def reciprocal(node: Expr) -> bool:
        return bool(node.is_Pow and node.exp.is_integer and node.base.is_real and not node.is_real)

    return bool(
        expression.is_real or expression.replace(reciprocal, lambda _: Dummy(real=True)).is_real
    )


@lru_cache(maxsize=4096)
def shows_sign(expression: Expr, region: Region, strict: bool = True) -> bool:
    """Whether it is positive, or if not strict non-negative, throughout the region."""
    if evident_sign(expression, strict):
        return True
    if not expression.free_symbols:
        return False
    for case in cases(expression, count=6, region=region):
        if (there := case.apply(expression)).is_negative or (strict and there == 0):
            return False
    try:
        decision = put_to_prover(S.Zero, "<" if strict else "<=", expression, region, BUDGET)
    except NotShown:
        return False
    return decision.proved.verdict == "true"


def evident_sign(expression: Expr, strict: bool) -> bool:
    """Whether the signs of its terms and factors settle the matter, with no search."""
    sign = "is_positive" if strict else "is_nonnegative"
    forms = (form(expression) for form in (S, sympy.factor_terms, sympy.together))
    return any(getattr(_without_constants(form), sign) for form in forms)


def with_sign(part: Expr) -> Expr:
    """An integral against a measure has the sign of its integrand, as a symbol may."""
    if isinstance(part, Against) and not (part.is_nonnegative or part.args[0].has(Against)):
        for fact, sign in ("nonnegative", 1), ("nonpositive", -1):
            if shows_sign(sign * part.args[0], (), strict=False):
                return Dummy(**{fact: True})
    return part


def is_nonzero(expression: Expr, region: Region) -> bool:
    if not is_real(expression):
        return expression.is_zero is False and bool(expression.is_finite)
    return (
        shows_sign(expression, region)
        or shows_sign(-expression, region)
        or (not expression.is_number and bool(_without_constants(expression).is_nonzero))
    )


def require_assumptions(symbol: Symbol | AppliedUndef, given: Expr, region: Region) -> None:
    """Raise NotShown unless what is given to a symbol is all that the symbol is declared to be."""
    broken = broken_assumptions(symbol, given)
    if broken and is_real(given):
        facts = {"real": True}
        for fact, sign in (
            ("positive", 1),
            ("nonnegative", 1),
            ("negative", -1),
            ("nonpositive", -1),
        ):
            if fact in broken and shows_sign(sign * given, region, strict="non" not in fact):
                facts[fact] = True
        broken &= broken_assumptions(symbol, Dummy(**facts))
    if broken:
        facts_first = ("positive", "negative", "nonnegative", "nonpositive", "integer", "real")
        fact = next((fact for fact in facts_first if fact in broken), min(broken))
        raise NotShown(
            f"{one_line(symbol)} is declared {fact}, and is given values that are not shown to be. "
            "sympy has already used that assumption, so declare less"
        )


def _without_constants(node: Expr) -> Expr:
    """Replace each irrational constant by a symbol of the sign that its ball shows.

    sympy would settle the sign of a constant in floating point, which is no proof.
    """
    if node.is_Rational or node.is_Symbol or not isinstance(node, Expr):
        return node
    if isinstance(node, sympy.atan) and node.args[0].is_real and not node.is_number:
        # To sympy, the arctangent of any integer is irrational, and so is not 0.
        return Dummy(positive=True) * _without_constants(node.args[0])
    if not node.is_number:
        return node.func(*map(_without_constants, node.args))
    found = value(node)
    if found and found.rigorous and found.ball.imag.is_zero():
        if found.ball.real > 0:
            return Dummy(positive=True)
        return Dummy(negative=True) if found.ball.real < 0 else Dummy(real=True)
    return Dummy()

"""Signs throughout a region. False means only "not shown"."""

from collections.abc import Iterator

import sympy
from sympy import Dummy, Expr, Poly, Symbol
from sympy.core.function import AppliedUndef

from verify.errors import NotShown
from verify.symbolic.approximation import value
from verify.symbolic.measure import Against
from verify.symbolic.points import Region
from verify.symbolic.printing import one_line
from verify.symbolic.values import broken_assumptions

__all__ = ["Region", "has_sign", "is_nonzero", "is_real", "require_assumptions", "shows_sign"]


def is_real(expression: Expr) -> bool:
    """Whether the expression is real wherever it has a value."""

    def reciprocal(node: Expr) -> bool:
        return bool(node.is_Pow and node.exp.is_integer and node.base.is_real and not node.is_real)

    return bool(
        expression.is_real or expression.replace(reciprocal, lambda _: Dummy(real=True)).is_real
    )


def shows_sign(expression: Expr, region: Region, strict: bool = True) -> bool:
    """Whether it is positive, or if not strict non-negative, throughout the region."""
    sign = "is_positive" if strict else "is_nonnegative"
    if expression.is_Rational or expression.is_Symbol:
        return bool(getattr(expression, sign))
    return has_sign(expression, strict)


def is_nonzero(expression: Expr, region: Region) -> bool:
    if not is_real(expression):
        return expression.is_zero is False and bool(expression.is_finite)
    return (
        shows_sign(expression, region)
        or shows_sign(-expression, region)
        or (not expression.is_number and bool(expression.is_nonzero))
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


def has_sign(expression: Expr, strict: bool) -> bool:
    """Whether it is positive (or, if not strict, non-negative) for all values of its symbols."""
    forms = map(_without_constants, _forms(expression))
    sign = "is_positive" if strict else "is_nonnegative"
    return any(getattr(f, sign) or _by_roots(f, strict) for f in forms)


def _forms(expression: Expr) -> Iterator[Expr]:
    yield expression
    if not expression.has(Against):
        yield sympy.factor(expression)
        yield sympy.factor(sympy.simplify(expression))
        yield sympy.expand(expression)


def _without_constants(node: Expr) -> Expr:
    """Replace each irrational constant by a symbol of the sign that its ball shows.

    sympy would settle the sign of a constant in floating point, which is no proof.
    """
    if node.is_Rational or node.is_Symbol or not isinstance(node, Expr):
        return node
    if not node.is_number:
        return node.func(*map(_without_constants, node.args))
    found = value(node)
    if found and found.rigorous and found.ball.imag.is_zero():
        if found.ball.real > 0:
            return Dummy(positive=True)
        return Dummy(negative=True) if found.ball.real < 0 else Dummy(real=True)
    return Dummy()


def _by_roots(expression: Expr, strict: bool) -> bool:
    """A rational function of one real symbol, by counting real roots exactly (Sturm)."""
    if len(expression.free_symbols) != 1:
        return False
    (x,) = expression.free_symbols
    if not (x.is_real and expression.is_rational_function(x)):
        return False
    top, bottom = (Poly(part, x) for part in sympy.together(expression).as_numer_denom())
    if top.is_zero or not all(c.is_Rational for c in top.coeffs() + bottom.coeffs()):
        return False
    # A root of even order is no change of sign.
    crossings = [f for f, order in top.sqf_list()[1] if strict or order % 2]
    if any(_has_root(f, x) for f in [bottom, *crossings]):
        return False
    product = top * bottom
    far_left = x.is_nonpositive and product.degree() % 2
    return bool((-product.LC() if far_left else product.LC()) > 0)


def _has_root(polynomial: Poly, x: Symbol) -> bool:
    low, high = (0 if x.is_nonnegative else None), (0 if x.is_nonpositive else None)
    excluded = (x.is_positive or x.is_negative) and polynomial.eval(0) == 0
    return polynomial.count_roots(low, high) > int(bool(excluded))

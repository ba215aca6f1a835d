"""Proofs by algebra that an expression is zero, or has a sign. False means only "not shown"."""

from collections import defaultdict
from collections.abc import Callable, Iterator

import sympy
from sympy import Dummy, Expr, Poly, Symbol

from verify.symbolic.approximation import value
from verify.symbolic.calculus import CALCULUS, closed_form
from verify.symbolic.measure import Against, linearise


def is_zero(expression: Expr) -> bool:
    """Whether the expression reduces to 0, wherever it is defined."""
    if expression.has(*CALCULUS):
        if _numerator(expression) == 0:
            return True
        if (worked := closed_form(expression)) is None:
            return False
        expression = worked
    expression = linearise(expression).doit()
    rewritings: list[Callable[[Expr], Expr]] = [
        lambda e: e,
        _numerator,
        _by_exponent,
        sympy.simplify,
        lambda e: _numerator(sympy.expand_func(e).rewrite(sympy.exp)),
        lambda e: sympy.simplify(sympy.expand_complex(sympy.expand(e, trig=True, func=True))),
        lambda e: sympy.simplify(e.rewrite(sympy.erf)),
        lambda e: sympy.simplify(sympy.piecewise_fold(e.rewrite(sympy.Piecewise))),
    ]
    return any(rewrite(expression) == 0 for rewrite in rewritings)


def _numerator(expression: Expr) -> Expr:
    return sympy.expand(sympy.together(expression).as_numer_denom()[0])


def _by_exponent(expression: Expr) -> Expr:
    """Collect the terms whose exponentials agree, once each exponent is in lowest terms."""
    collected: dict[Expr, Expr] = defaultdict(int)
    for term in sympy.Add.make_args(expression):
        factors = sympy.Mul.make_args(term)
        exponent = sympy.cancel(sum(f.exp for f in factors if isinstance(f, sympy.exp)))
        collected[exponent] += sympy.Mul(*(f for f in factors if not isinstance(f, sympy.exp)))
    return sympy.Add(*(sympy.factor_terms(c) * sympy.exp(e) for e, c in collected.items()))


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

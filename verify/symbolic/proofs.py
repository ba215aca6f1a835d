"""Proofs by algebra that an expression is zero. False means only "not shown"."""

from collections import defaultdict
from collections.abc import Callable

import sympy
from sympy import Expr

from verify.symbolic.kinds import CALCULUS
from verify.symbolic.measure import linearise


def is_zero(expression: Expr) -> bool:
    """Whether the expression reduces to 0, wherever it is defined."""
    # What has no closed form is an unknown function, lest `simplify` find one that is unchecked.
    parts = sorted(expression.atoms(*CALCULUS), key=sympy.default_sort_key)
    unknowns = {
        part: sympy.Function(f"calculus{k}")(*sorted(part.free_symbols, key=str))
        for k, part in enumerate(parts)
    }
    expression = linearise(expression.xreplace(unknowns)).doit()
    rewritings: list[Callable[[Expr], Expr]] = [
        lambda e: e,
        _numerator,
        _by_exponent,
        lambda e: _numerator(sympy.expand_func(e).rewrite(sympy.exp)),
        sympy.simplify,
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

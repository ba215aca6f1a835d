"""Certified expectations of a formula under the standard normal law."""

from math import inf

import sympy
from flint import arb
from sympy import Expr, Symbol

from verify.priors import integral
from verify.symbolic.models import normal_density
from verify.symbolic.values import enclosure, to_exact

_MEROMORPHIC = (sympy.exp, sympy.sin, sympy.cos, sympy.sinh, sympy.cosh, sympy.tanh)


def normal_expectation(
    formula: Expr, z: Symbol, *, growth: tuple[int, int], lower: float = -inf, bits: int = 128
) -> arb:
    """A ball around ∫ formula(z) φ(z) dz from `lower` on.

    `growth` = (A, d) is the caller's bound |formula| ≤ A(1 + |z|)^d, which covers the tails.
    """
    integrand = to_exact(formula) * normal_density(z)
    cuts = [f for f in integrand.atoms(sympy.Function) if not isinstance(f, _MEROMORPHIC)]
    cuts += [p for p in integrand.atoms(sympy.Pow) if not p.exp.is_Integer]
    # flint's quadrature is a proof only if it can see every singularity.
    if cut := next((part for part in cuts if part.has(z)), None):
        raise ValueError(f"cannot certify an integral of {cut}, which is not meromorphic")
    size, degree = growth

    def tail(reach: arb) -> arb:  # (1 + |z|)^d ≤ e^(d|z|)
        return size * (arb(degree**2) / 2).exp() * ((reach - degree) / arb(2).sqrt()).erfc()

    return integral(lambda w, _: enclosure(integrand, {z: w}), lower, tail=tail, prec=bits).real

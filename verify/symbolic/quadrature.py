"""Certified expectations of a formula under the standard normal law."""

from math import inf

import sympy
from flint import arb
from sympy import Expr, Rational, S, Symbol

from verify.kernel.balls import precision
from verify.priors import integral
from verify.symbolic.models import normal_density
from verify.symbolic.printing import one_line
from verify.symbolic.signs import is_real, shows_sign
from verify.symbolic.values import broken_assumptions, enclosure, refuse_namesakes, to_exact

Envelope = tuple[Expr, Expr]

_Z = sympy.Dummy("z", real=True)
_MEROMORPHIC = (sympy.exp, sympy.sin, sympy.cos, sympy.sinh, sympy.cosh, sympy.tanh)


def normal_expectation(
    formula: Expr,
    z: Symbol,
    *,
    growth: tuple[int, int] | None = None,
    lower: float = -inf,
    bits: int = 128,
) -> arb:
    """A ball around ∫ formula(z) φ(z) dz from `lower` on.

    The tails need a bound on the formula, which is read off its parts. Where that fails,
    `growth` = (A, d) proposes |formula| ≤ A(1 + |z|)^d, which is used once it is proved.
    """
    formula = to_exact(formula)
    refuse_namesakes([z], formula)
    if broken_assumptions(z, sympy.Dummy(positive=True) if lower >= 0 else _Z):
        raise ValueError(f"{z} is declared to be more than a real number from {lower} on")
    integrand = to_exact(formula) * normal_density(z)
    cuts = [f for f in integrand.atoms(sympy.Function) if not isinstance(f, _MEROMORPHIC)]
    cuts += [p for p in integrand.atoms(sympy.Pow) if not p.exp.is_Integer]
    # flint's quadrature is a proof only if it can see every singularity.
    if cut := next((part for part in cuts if part.has(z)), None):
        raise ValueError(f"cannot certify an integral of {cut}, which is not meromorphic")
    if strangers := formula.free_symbols - {z}:
        raise ValueError(f"the formula must be in {z} alone, but it has {strangers.pop()}")
    on_reals = formula.xreplace({z: _Z})
    if not is_real(on_reals):
        raise ValueError(f"{formula} is not real: take its real and imaginary parts")
    size, rate = _envelope(on_reals) or _proved(on_reals, growth, lower)

    def tail(reach: arb) -> arb:
        a, d = (enclosure(constant, {}).real for constant in (size, rate))
        return a * (d**2 / 2).exp() * ((reach - d) / arb(2).sqrt()).erfc()

    with precision(2 * bits):
        known = {x: enclosure(x, {}) for x in integrand.atoms(sympy.Pow) if not x.has(z)}
    return integral(
        lambda w, _: enclosure(integrand, known | {z: w}), lower, tail=tail, prec=bits
    ).real


def _proved(formula: Expr, growth: tuple[int, int] | None, lower: float) -> Envelope:
    if growth is None:
        raise ValueError(f"cannot bound the tails of {one_line(formula)}: give growth=(A, d)")
    size, degree = map(to_exact, growth)
    bound = size * (1 + abs(_Z)) ** degree
    region = () if lower == -inf else (to_exact(lower) <= _Z,)
    if not all(shows_sign(bound + sign * formula, region, strict=False) for sign in (1, -1)):
        raise ValueError(f"|{one_line(formula)}| is not shown to be at most {one_line(bound)}")
    return size, max(degree, S.Zero)  # since 1 + |z| ≤ e^|z|


def _envelope(node: Expr, upper: bool = True) -> Envelope | None:
    """(A, d) with |node| ≤ A e^(d|z|) on the reals. If not `upper`, the same for 1/node."""
    if not node.has(_Z):
        return (abs(node) if upper else 1 / abs(node)), S.Zero
    if node == _Z:
        return (S(3), Rational(1, 8)) if upper else None
    if node.is_Pow and node.exp.is_Integer:
        found = _envelope(node.base, upper == bool(node.exp > 0))
        return found and (found[0] ** abs(node.exp), found[1] * abs(node.exp))
    if node.is_Add and not upper:  # a sum of non-negative terms is at least any one of them
        bounds = (_envelope(term, upper) for term in node.args)
        return (
            next(filter(None, bounds), None) if all(t.is_nonnegative for t in node.args) else None
        )
    if node.is_Add or node.is_Mul:
        parts = [found for part in node.args if (found := _envelope(part, upper))]
        if len(parts) < len(node.args):
            return None
        sizes, rates = zip(*parts, strict=True)
        return node.func(*sizes), sympy.Max(*rates) if node.is_Add else sum(rates)
    u = node.args[0]
    if not u.is_real:
        return None
    if isinstance(node, sympy.sin | sympy.cos | sympy.tanh):
        return (S.One, S.Zero) if upper else None
    if (isinstance(node, sympy.cosh) and not upper) or (
        isinstance(node, sympy.exp) and (u if upper else -u).is_nonpositive
    ):
        return S.One, S.Zero
    if (upper or isinstance(node, sympy.exp)) and u.is_polynomial(_Z) and not u.diff(_Z).has(_Z):
        return sympy.exp(abs(u.subs(_Z, 0))), abs(u.diff(_Z))
    return None

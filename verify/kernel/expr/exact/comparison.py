"""Sums in lowest terms, the test for zero, and the sign of a constant."""

from flint import fmpq

from verify.errors import NotShown
from verify.kernel.expr.exact.division import reduced, together
from verify.kernel.expr.exact.ring import Monomial, Sum, Symbol, by_shape, term, total
from verify.kernel.expr.exact.values import PRECISIONS, ball


def lowest_terms(f: Sum) -> Sum:
    """f with each constant coefficient as one reduced fraction, in exponents too.

    Only so is exp(πy/(π + 1))·exp(y/(π + 1)) plainly exp(y).
    """
    if not any(map(_has_fraction, f.terms)):
        return f
    f = total(_with_lowest_exponent(monomial, c) for monomial, c in f.terms.items())
    return total(reduced(c) * shape for shape, c in by_shape(f).items() if c.terms)


def _with_lowest_exponent(monomial: Monomial, c: fmpq) -> Sum:
    powers = monomial.powers.items()
    exponent = lowest_terms(Sum({s.of: k for s, k in powers if s.kind == "exp"}))
    rest = {s: k for s, k in powers if s.kind != "exp"}
    return term(c, rest | {Symbol("exp", m): k for m, k in exponent.terms.items()})


def _has_fraction(monomial: Monomial) -> bool:
    return any(
        _has_fraction(s.of) if s.kind == "exp" else s.kind == "base" and k < 0 and not s.varies
        for s, k in monomial.powers.items()
    )


def is_zero(f: Sum) -> bool:
    """True only if f is zero. False proves nothing."""
    return not lowest_terms(together(f)[0]).terms


def sign(constant: Sum) -> int:
    """The sign of a real constant: 0 by algebra, and ±1 by a ball."""
    if (value := constant.rational) is not None:
        return (value > 0) - (value < 0)
    for precision in PRECISIONS:
        enclosure = ball(constant, precision).real
        if enclosure > 0 or enclosure < 0:
            return 1 if enclosure > 0 else -1
        if is_zero(constant):
            return 0
    raise NotShown("a constant is too close to zero for its sign to be told")

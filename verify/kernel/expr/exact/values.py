"""Balls around the values of sums."""

from flint import acb, arb, ctx

from verify.errors import NotShown
from verify.kernel.balls import precision
from verify.kernel.expr.exact.ring import Monomial, Sum, Symbol
from verify.kernel.expr.functions import FUNCTIONS
from verify.kernel.work import product_cost, spend

PRECISIONS = (64, 256, 1024, 4096, 16384)


def ball(f: Sum, bits: int, known: dict[Symbol, acb] | None = None) -> acb:
    """Enclose f. `known` gives y its value if f varies; for an exp it holds the exponent."""
    spend(10)
    with precision(bits):
        return _sum(f, dict(known or {}))


def is_nonzero(constant: Sum, precisions: tuple[int, ...] = PRECISIONS) -> bool:
    """True only if a ball shows it. The constant may be complex."""
    return bool(constant.terms) and any(
        (value := ball(constant, bits)).is_finite() and not value.contains(0) for bits in precisions
    )


def approximately(constant: Sum, bits: int = 53) -> arb:
    """A real constant to that many bits, if the largest precision gives as many."""
    for more in PRECISIONS:
        value = ball(constant, more + bits).real
        if value.rel_accuracy_bits() >= bits:
            break
    return value


def _sum(f: Sum, known: dict[Symbol, acb]) -> acb:
    return sum((_monomial(m, known) * c for m, c in f.terms.items()), acb(0))


def _monomial(monomial: Monomial, known: dict[Symbol, acb]) -> acb:
    spend((1 + len(monomial.powers)) * (5 + 30 * product_cost(ctx.prec)))
    product, exponent = acb(1), acb(0)
    for symbol, k in monomial.powers.items():
        if symbol not in known:
            known[symbol] = _symbol(symbol, known)
        if symbol.kind == "exp":
            exponent += known[symbol] * k
        else:
            product *= known[symbol] ** (int(k) if k.q == 1 else acb(k))
    return product * exponent.exp()


def _symbol(symbol: Symbol, known: dict[Symbol, acb]) -> acb:
    match symbol.kind:
        case "pi":
            return acb.pi()
        case "root":
            return acb(symbol.of)
        case "exp":
            return _monomial(symbol.of, known)
        case "base":
            return _sum(symbol.of, known)
        case "y":
            raise NotShown("y appears where a constant is needed")
    if symbol.kind not in FUNCTIONS:  # an unknown real function of y
        return acb("nan", "nan")
    spend(FUNCTIONS[symbol.kind].cost * product_cost(ctx.prec))
    return acb(getattr(_sum(symbol.of, known).real, symbol.kind)())

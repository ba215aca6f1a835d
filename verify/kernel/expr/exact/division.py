"""Reciprocals, common denominators, and quotients and roots that come out exactly."""

from collections.abc import Callable
from functools import reduce
from operator import mul

from flint import fmpq

from verify.errors import NotShown
from verify.kernel.expr.exact import ring
from verify.kernel.expr.exact.factors import constant_factors, rational_power
from verify.kernel.expr.exact.ring import HALF, ONE, ZERO, Monomial, Sum, Symbol, term, total
from verify.kernel.work import spend

SPARE_STEPS = 300  # a long division is given up after this many steps more than it has terms
Degree = tuple[fmpq, ...]


def denominators(f: Sum) -> dict[Sum, int]:
    """The sums that divide a term of f, each with the highest power to which it does."""
    below: dict[Sum, int] = {}
    for monomial in f.terms:
        for s, k in monomial.powers.items():
            if s.kind == "base" and k < 0:
                below[s.of] = max(below.get(s.of, 0), -int(k.floor()))
    return below


def together(f: Sum) -> tuple[Sum, dict[Sum, int]]:
    """f as a numerator over Π denominator^k."""
    return times(f, below := denominators(f)), below


def times(f: Sum, factors: dict[Sum, int]) -> Sum:
    """f·Π g^k, where each g cancels the denominator g in the terms that have it."""
    if not factors:
        return f
    bases = {Symbol("base", g): k for g, k in factors.items()}
    return total(
        term(c, m.powers | {base: m.powers.get(base, fmpq(0)) + k for base, k in bases.items()})
        for m, c in f.terms.items()
    )


def reduced(f: Sum) -> Sum:
    """f as one fraction, without the denominators that divide its numerator."""
    if len(f.terms) == 1:
        return f
    numerator, below = together(f)
    for g in below:
        while below[g] and (exact := quotient(numerator, g)) is not None:
            numerator, below[g] = exact, below[g] - 1
    return times(numerator, {g: -k for g, k in below.items() if k})


def cancel(f: Sum) -> Sum:
    """f reduced, if it has a denominator in y and that removes any."""
    if not (f.traits & ring.DISGUISED and any(g.varies for g in denominators(f))):
        return f
    fraction = reduced(f)
    return f if denominators(fraction) == denominators(f) else fraction


def cancel_each(f: Sum) -> Sum:
    """f cancelled fraction by fraction: a common denominator of n of them would have 2ⁿ terms."""
    fractions: dict[frozenset[Symbol], dict[Monomial, fmpq]] = {}
    for monomial, c in f.terms.items():
        below = frozenset(s for s in monomial.powers if s.kind == "base" and s.varies)
        fractions.setdefault(below, {})[monomial] = c
    return total(cancel(Sum(terms)) for terms in fractions.values())


def reciprocal(f: Sum) -> Sum:
    """1/f, for an f that the caller knows is not zero. A constant denominator is made real."""
    numerator, below = together(f)
    result = ONE
    mirror = numerator if f.varies or len(numerator.terms) < 2 else ring.conjugate(numerator)
    if mirror != numerator:
        numerator, result = numerator * mirror, mirror
    if not numerator.terms:
        raise NotShown("a denominator vanishes")
    parts = [_inverse(g) ** k for g, k in constant_factors(numerator)]
    return reduce(mul, [*parts, *(g**k for g, k in below.items())], result)


def _inverse(f: Sum) -> Sum:
    if len(f.terms) == 1:
        ((monomial, c),) = f.terms.items()
        return term(1 / c, {s: -k for s, k in monomial.powers.items()})
    if (multiplier := _rationalising(f)) is not None:
        return multiplier * _inverse(f * multiplier)
    scale = 1 / content(f)
    return ring.symbol("base", f * scale, -1) * scale


def content(f: Sum) -> fmpq:
    """The greatest rational that divides each coefficient, with e^(ix) + e^(−ix) as 2·cos x."""
    sizes = (c * 2 if monomial.traits & ring.COMPLEX else c for monomial, c in f.terms.items())
    return abs(reduce(fmpq.gcd, sizes))


def _rationalising(f: Sum) -> Sum | None:
    """A g that makes f·g one term, by (a + b√n)(a − b√n) = a² − nb², if f's terms allow it."""
    roots = [s for s in f.symbols() if s.kind == "root"]
    if not 0 < len(roots) <= 4 or len(set(map(_ordering(f), f.terms))) > 1:
        return None
    multiplier = ONE
    for root_of_n in roots:
        flipped = Sum({m: -c if m.powers.get(root_of_n) == HALF else c for m, c in f.terms.items()})
        f, multiplier = f * flipped, multiplier * flipped
    return multiplier if len(f.terms) == 1 else None


def quotient(f: Sum, g: Sum) -> Sum | None:
    """The q with f = q·g, if long division finds one."""
    if not f.terms:
        return ZERO
    degree = _ordering(f, g)
    lead = _leading(g, degree)
    if lead * (over_lead := reciprocal(lead)) != ONE:  # then no step would cancel anything
        return None
    # In each symbol, the least power in a product is the sum of the least powers.
    lowest = [a - b for a, b in zip(_lowest(f, degree), _lowest(g, degree), strict=True)]
    steps = []
    for _ in range(len(f.terms) + SPARE_STEPS):
        step = _leading(f, degree) * over_lead
        if any(a < b for a, b in zip(_lowest(step, degree), lowest, strict=True)):
            return None
        steps.append(step)
        f -= step * g
        if not f.terms:
            return total(steps)
    return None


def root(f: Sum, n: int) -> Sum | None:
    """An r with rⁿ = f, if one is found term by term from the leading one."""
    if not f.terms:
        return ZERO
    degree = _ordering(f)
    lead = _leading(f, degree)
    (monomial, c), *others = lead.terms.items()
    powers = {s: k / n for s, k in monomial.powers.items()}
    if others or not all(k.q == 1 or _has_roots(s, k * n) for s, k in powers.items()):
        return None
    r = term(1, powers) * rational_power(abs(c), fmpq(1, n))
    if c < 0:
        r *= ring.number(-1) if n % 2 else term(1, {ring.MINUS_ONE: fmpq(1, n)})
    over_slope = reciprocal(r ** (n - 1) * n)
    lowest = [k / n for k in _lowest(f, degree)]
    for _ in range(min(len(f.terms) + 1, SPARE_STEPS)):
        rest = f - r**n
        if not rest.terms:
            return r
        step = _leading(rest, degree) * over_slope
        if any(a < b for a, b in zip(_lowest(step, degree), lowest, strict=True)):
            return None
        r += step
    return None


def _has_roots(s: Symbol, k: fmpq) -> bool:
    """Whether s may take any rational power, given that it appears to the power k."""
    return s.kind in ("exp", "pi", "root") or (s.kind == "base" and k.q != 1)


def _ordering(*sums: Sum) -> Callable[[Monomial], Degree]:
    """Monomials as vectors of powers, to be compared. Roots of integers count as coefficients."""
    symbols = list({s: None for f in sums for s in f.symbols() if s.kind != "root"})
    absent = fmpq(0)

    def degree(monomial: Monomial) -> Degree:
        spend(1 + len(symbols) / 3)
        return tuple(monomial.powers.get(s, absent) for s in symbols)

    return degree


def _leading(f: Sum, degree: Callable[[Monomial], Degree]) -> Sum:
    top = max(map(degree, f.terms))
    return Sum({m: c for m, c in f.terms.items() if degree(m) == top})


def _lowest(f: Sum, degree: Callable[[Monomial], Degree]) -> Degree:
    return tuple(map(min, zip(*map(degree, f.terms), strict=True)))

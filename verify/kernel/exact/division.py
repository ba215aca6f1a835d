"""Reciprocals, common denominators, and quotients and roots that come out exactly."""

from collections.abc import Callable
from functools import reduce

from flint import fmpq, fmpz

from verify.kernel.exact.budget import product_cost, remembered, spend
from verify.kernel.exact.ring import (
    HALF,
    MINUS_ONE,
    ONE,
    ZERO,
    Monomial,
    Sum,
    Symbol,
    number,
    symbol,
    term,
    total,
)

SPARE_STEPS = 300  # a long division is given up after this many steps more than it has terms
WHOLE_POWERS = ("y", "log", "erfc", "constant")
Degree = tuple[fmpq, ...]


def together(f: Sum) -> tuple[Sum, dict[Sum, int]]:
    """f as a numerator over Π denominator^k."""
    below: dict[Symbol, int] = {}
    for monomial in f.terms:
        for base, k in monomial.powers.items():
            if base.kind == "base" and k < 0:
                below[base] = max(below.get(base, 0), -int(k.floor()))
    if not below:
        return f, {}
    numerator = total(
        term(c, m.powers | {base: m.powers.get(base, fmpq(0)) + k for base, k in below.items()})
        for m, c in f.terms.items()
    )
    return numerator, {base.of: k for base, k in below.items()}


def is_zero(f: Sum) -> bool:
    """True only if f is zero. False proves nothing."""
    return not together(f)[0].terms


def cancel(f: Sum) -> Sum:
    """f without the denominators in y that divide its numerator."""
    if not any(s.kind == "base" and s.varies for s in f.symbols()):
        return f
    numerator, denominators = together(f)
    left = dict(denominators)
    for g in denominators:
        while left[g] and (exact := quotient(numerator, g)) is not None:
            numerator, left[g] = exact, left[g] - 1
    if left == denominators:
        return f
    return numerator * term(1, {Symbol("base", g): fmpq(-k) for g, k in left.items()})


def reciprocal(f: Sum) -> Sum:
    """1/f, for an f that the caller knows is not zero."""
    numerator, denominators = together(f)
    result = ONE
    for g, k in denominators.items():
        result *= g**k
    if len(numerator.terms) > 1 and (multiplier := _rationalising(numerator)) is not None:
        numerator, result = numerator * multiplier, result * multiplier
    if len(numerator.terms) == 1:
        ((monomial, c),) = numerator.terms.items()
        return result * term(1 / c, {s: -k for s, k in monomial.powers.items()})
    scale = 1 / content(numerator)
    return result * symbol("base", numerator * scale, -1) * scale


def content(f: Sum) -> fmpq:
    """The positive rational that leaves f with whole coefficients, with no common factor."""
    return abs(reduce(fmpq.gcd, f.terms.values()))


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
    over_lead = reciprocal(_leading(g, degree))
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
    degree = _ordering(f)
    lead = _leading(f, degree)
    (monomial, c), *others = lead.terms.items()
    powers = {s: k / n for s, k in monomial.powers.items()}
    if others or any(k.q != 1 and s.kind in WHOLE_POWERS for s, k in powers.items()):
        return None
    r = term(1, powers) * rational_power(abs(c), fmpq(1, n))
    if c < 0:
        r *= number(-1) if n % 2 else term(1, {MINUS_ONE: fmpq(1, n)})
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


@remembered
def rational_power(value: fmpq, k: fmpq) -> Sum:
    """value^k for a positive rational value."""
    return term(1, {Symbol("root", n): k * times for n, times in factors(value).items()})


def factors(value: fmpq) -> dict[int, int]:
    """A positive rational as a product of powers. A factor too hard to split is left whole."""
    found: dict[int, int] = {}
    for whole, side in ((value.p, 1), (value.q, -1)):
        for rough, times in _rough_factors(whole):
            for n, more in rough.factor() if rough.bit_length() <= 64 else [(rough, 1)]:
                found[int(n)] = found.get(int(n), 0) + side * int(times) * int(more)
    return found


def _rough_factors(n: fmpz) -> list[tuple[fmpz, int]]:
    spend(20 + 3 * min(n.bit_length(), 1024) + 10 * product_cost(n.bit_length()))
    if n.bit_length() <= 1024:
        return n.factor_smooth(12)
    parts = n.factor(trial_limit=50)  # even to test so long a number for primality is slow
    return [(m.isqrt(), 2 * k) if m.is_square() else (m, k) for m, k in parts]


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

"""Rationals and sums as products, so that equal constants come to be written alike."""

from collections.abc import Sequence
from functools import reduce
from math import lcm
from operator import mul, sub, truediv

from flint import fmpq, fmpq_mpoly_ctx, fmpz

from verify.kernel.expr.exact.ring import ONE, Sum, Symbol, remembered, term, total
from verify.kernel.expr.exact.values import ball
from verify.kernel.work import product_cost, spend

# flint's factorisation cannot be interrupted.
MAX_SYMBOLS = 8
MAX_CONSTANT_DEGREE, MAX_CONSTANT_TERMS, MAX_CONSTANT_BITS = 24, 50, 4096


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


@remembered
def constant_factors(f: Sum) -> tuple[tuple[Sum, int], ...]:
    """f as Π g^k: one term, times irreducible sums. Only a short real constant is split."""
    bits = max(c.height_bits() for c in f.terms.values())
    short = 1 < len(f.terms) <= MAX_CONSTANT_TERMS and bits <= MAX_CONSTANT_BITS
    if f.varies or not (short and f.plainly_real):
        return ((f, 1),)
    spend(len(f.terms) ** 2 * (20 + bits / 8))
    unit, found = factorise(f, MAX_CONSTANT_DEGREE)
    sides = {g: -1 if ball(g, 256).real < 0 else 1 for g in found}
    unit *= reduce(mul, (sides[g] ** k for g, k in found.items()), 1)
    return ((unit, 1), *((g * sides[g], k) for g, k in found.items()))


def factorise(f: Sum, max_degree: int, others: Sequence[Sum] = ()) -> tuple[Sum, dict[Sum, int]]:
    """f = unit·Π g^k, with each g irreducible as a polynomial in a power of each symbol.

    The powers are ones that suit the `others` too, which may share a factor with f.
    """
    symbols = f.symbols()
    if not 0 < len(symbols) <= MAX_SYMBOLS:
        return ONE, {f: 1}
    lowest, rows = _powers(f, symbols)
    columns = zip(*rows, *(row for g in others for row in _powers(g, symbols)[1]), strict=True)
    steps = list(map(_step, symbols, columns))
    degrees = [tuple(map(int, map(truediv, row, steps))) for row in rows]
    if max(map(sum, degrees)) > max_degree:
        return ONE, {f: 1}
    ring = fmpq_mpoly_ctx.get(("x", len(symbols)))
    scale, found = ring.from_dict(dict(zip(degrees, f.terms.values(), strict=True))).factor()

    def part(row: Sequence[int], c: fmpq) -> Sum:
        return term(c, dict(zip(symbols, map(mul, steps, row), strict=True)))

    unit = term(scale, dict(zip(symbols, lowest, strict=True)))
    sums = [(total(part(*item) for item in g.to_dict().items()), int(k)) for g, k in found]
    return unit, dict(sums)


def _powers(f: Sum, symbols: list[Symbol]) -> tuple[list[fmpq], list[list[fmpq]]]:
    """The least power of each symbol in f, and each term's powers above those."""
    rows = [[m.powers.get(s, fmpq(0)) for s in symbols] for m in f.terms]
    lowest = [min(column) for column in zip(*rows, strict=True)]
    return lowest, [list(map(sub, row, lowest)) for row in rows]


def _step(s: Symbol, powers: tuple[fmpq, ...]) -> fmpq:
    if s.kind == "exp" and any(powers):
        return reduce(fmpq.gcd, powers)
    return fmpq(1, lcm(*(int(k.q) for k in powers)))

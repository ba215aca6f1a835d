"""From a rule back to its marginal, when that is exp(quadratic) × Π gⱼ^nⱼ for whole numbers nⱼ.

The gⱼ are among the factors of the rule's denominators. The nⱼ are guessed with balls, and the
guess counts only if what is left of the rule is, exactly, linear.
"""

import random
from math import prod

from flint import acb, acb_mat

from verify.errors import NotShown
from verify.kernel.balls import precision
from verify.kernel.expr.exact.comparison import is_zero, lowest_terms
from verify.kernel.expr.exact.division import cancel, cancel_each, quotient, reciprocal, together
from verify.kernel.expr.exact.factors import factorise
from verify.kernel.expr.exact.functions import derivative, exp, power
from verify.kernel.expr.exact.heat import Y2, coefficients, collect
from verify.kernel.expr.exact.ring import HALF, ONE, VARIABLE, ZERO, Sum, Symbol, Y, symbol, total
from verify.kernel.expr.exact.values import PRECISIONS, ball

MAX_FACTORS, MAX_POWER = 40, 10_000
# flint's factorisation cannot be interrupted.
MAX_DEGREE, MAX_TERMS = 240, 400
NO_MARGINAL = "the rule is not that of a sum of polynomial × exp(quadratic)"


def factors_of(rule: Sum, s: Sum) -> list[tuple[Sum, int]]:
    """The pairs (g, n) of an m = Π gⁿ with rule = y + s·m′/m. The first is (exp(ay² + by), 1).

    m may be negative, or a complex multiple of a real function.
    """
    score = cancel_each(rule - Y) * reciprocal(s)
    if (pairs := _powers(score, _denominators(score))) is None:
        score = cancel(score)
        pairs = _powers(score, _factorise(_denominators(score), together(score)[0]))
    if pairs is None:
        raise NotShown(NO_MARGINAL)
    rest = cancel(cancel_each(score - total(derivative(g) * reciprocal(g) * n for g, n in pairs)))
    constant, slope, *_ = (*coefficients(_without_fraction(rest)), ZERO, ZERO)
    if not is_zero(rest - constant - Y * slope):
        raise NotShown(NO_MARGINAL)
    return [(exp(Y2 * slope * HALF + Y * constant), 1), *pairs]


def marginal_of(factors: list[tuple[Sum, int]]) -> Sum:
    """Π gⁿ multiplied out, unless that is far longer than its factors: Π(1 + cⱼeʸ) has 2ⁿ terms."""
    marginal, most = ONE, MAX_TERMS + sum(len(g.terms) * abs(n) for g, n in factors)
    for g, n in factors:
        marginal *= power(g, n)
        if len(marginal.terms) > most:
            raise NotShown("the marginal is too long to multiply out")
    return cancel(marginal)


def _without_fraction(f: Sum) -> Sum:
    """The line that f equals, if it is one and only an identity among constants hides that."""
    fraction = Sum({m: c for m, c in f.terms.items() if _denominators(Sum({m: c}))})
    numerator, below = together(fraction)
    first = collect(prod((g**k for g, k in below.items()), start=ONE))[0]
    for term in collect(numerator):  # the line is the ratio of any two like terms
        if term.edge == first.edge and is_zero((term.a - first.a) * Y + term.b - first.b):
            *_, lower, leading = ZERO, *first.polynomial
            low, high, *_ = (*term.polynomial[len(first.polynomial) - 1 :], ZERO, ZERO)
            slope = high * reciprocal(leading)
            f += lowest_terms(Y * slope + (low - slope * lower) * reciprocal(leading))
    return f - fraction


def _denominators(f: Sum) -> list[Sum]:
    below = {s: None for m in f.terms for s, k in m.powers.items() if k < 0 and s.varies}
    return [s.of if s.kind == "base" else symbol(s.kind, s.of) for s in below if s.kind != "exp"]


def _powers(score: Sum, candidates: list[Sum]) -> list[tuple[Sum, int]] | None:
    """The pairs (g, n) with  score = p + qy + Σ n·g′/g,  if balls suggest whole numbers n."""
    if len(candidates) > MAX_FACTORS:
        raise NotShown("the rule has too many denominators")
    factors: list[Sum] = []
    for g in candidates:
        if not any(_differ_by_unit(g, other) for other in (ONE, *factors)):
            factors.append(g)
    # Random values of modest size serve as well for tanh(y − 10⁶) as for tanh y. The true values
    # serve where the symbols are related, as e^i is to cos 1.
    for free in (_free_symbols([score, *factors, *map(derivative, factors)]), []):
        if (whole := _solve(score, factors, free) if factors else []) is not None:
            return [(g, n) for g, n in zip(factors, whole, strict=True) if n]
    return None


def _differ_by_unit(f: Sum, g: Sum) -> bool:
    """Whether f is g times a constant and an exponential."""
    if len(f.terms) != len(g.terms) or (q := quotient(f, g)) is None:
        return False
    return len(q.terms) == 1 and all(s.kind == "exp" or not s.varies for s in q.symbols())


def _solve(score: Sum, factors: list[Sum], free: list[Symbol]) -> list[int] | None:
    """The n, from the identity at a few points, where the `free` symbols take random values."""
    draw = random.Random(0).uniform
    fixed = {s: acb(0, draw(0, 3)) for s in free if not s.varies}
    points = [
        fixed | {s: acb(0, draw(-3, 3)) for s in free if s.varies} | {VARIABLE: acb(draw(-3, 3))}
        for _ in range(len(factors) + 2)
    ]
    slopes = [(derivative(g), g) for g in factors]
    for bits in PRECISIONS[1:]:
        with precision(bits):
            rows = [
                [1, at[VARIABLE], *(ball(d, bits, at) / ball(g, bits, at) for d, g in slopes)]
                for at in points
            ]
            values = acb_mat([[ball(score, bits, at)] for at in points])
            solution = acb_mat(rows).solve(values, nonstop=True).entries()[2:]
            if all(n.is_finite() and n.rad() < 2**-30 for n in solution):
                whole = [n.unique_fmpz() for n in solution]
                small = all(n is not None and abs(n) <= MAX_POWER for n in whole)
                return list(map(int, whole)) if small else None
    return None


def _free_symbols(sums: list[Sum]) -> list[Symbol]:
    """The exponentials, logarithms and error functions in the sums and in their denominators."""
    found: dict[Symbol, None] = {}
    for s in {s: None for f in sums for s in f.symbols()}:
        if s.kind == "base":
            found |= dict.fromkeys(_free_symbols([s.of]))
        elif s.kind in ("exp", "erfc", "log"):
            found[s] = None
    return list(found)


def _factorise(sums: list[Sum], numerator: Sum) -> list[Sum]:
    """The irreducible factors of the sums, in a form that suits the numerator too."""
    if sum(len(f.terms) for f in sums) > MAX_TERMS:
        return sums
    found = [Y] if any(VARIABLE in f.symbols() for f in sums) else []
    for f in sums:
        found += [f] if len(f.terms) == 1 else factorise(f, MAX_DEGREE, [*sums, numerator])[1]
    return [g for g in found if g.varies]

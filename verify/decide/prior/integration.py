"""From a rule back to its marginal, when that is exp(quadratic) × Π gⱼ^nⱼ for whole numbers nⱼ.

The gⱼ are among the factors of the rule's denominators. The nⱼ are guessed with balls, and the
guess counts only if what is left of the rule is, exactly, linear.
"""

import random

from flint import acb, acb_mat, fmpq

from verify.errors import NotShown
from verify.kernel.balls import precision
from verify.kernel.expr.exact.division import cancel, cancel_each, quotient, reciprocal, together
from verify.kernel.expr.exact.factors import factorise
from verify.kernel.expr.exact.functions import derivative, exp, power
from verify.kernel.expr.exact.heat import Y2, coefficients
from verify.kernel.expr.exact.ring import (
    HALF,
    ONE,
    VARIABLE,
    ZERO,
    Sum,
    Symbol,
    Y,
    term,
    total,
)
from verify.kernel.expr.exact.values import PRECISIONS, ball

MAX_FACTORS = 40
MAX_RESIDUE = 10_000
# flint's factorisation cannot be interrupted.
MAX_DEGREE, MAX_TERMS = 240, 400
NO_MARGINAL = "the rule is not that of a sum of polynomial × exp(quadratic)"


def factors_of(rule: Sum, s: Sum) -> list[tuple[Sum, int]]:
    """The pairs (g, n) of an m = Π gⁿ with rule = y + s·m′/m. The first is (exp(ay² + by), 1).

    m may be negative, or a complex multiple of a real function.
    """
    score = cancel_each(rule - Y) * reciprocal(s)
    candidates = _distinct(_denominators(score))
    residues = _residues(score, candidates)
    if residues is None:
        score = cancel(score)
        candidates = _distinct(_factorise(_denominators(score), together(score)[0]))
        residues = _residues(score, candidates)
    if residues is None:
        raise NotShown(NO_MARGINAL)
    pairs = [(g, n) for g, n in zip(candidates, residues, strict=True) if n]
    parts = total(derivative(g) * reciprocal(g) * n for g, n in pairs)
    rest = cancel(cancel_each(score - parts))
    constant, slope, *higher = (*coefficients(rest), ZERO, ZERO)
    if any(c.terms for c in higher):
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


def _denominators(f: Sum) -> list[Sum]:
    below = {s: None for m in f.terms for s, k in m.powers.items() if k < 0 and s.varies}
    return [s.of if s.kind == "base" else term(1, {s: fmpq(1)}) for s in below if s.kind != "exp"]


def _distinct(sums: list[Sum]) -> list[Sum]:
    """The sums that have zeros, without any that is another times an exponential."""
    if len(sums) > MAX_FACTORS:
        raise NotShown("the rule has too many denominators")
    kept: list[Sum] = []
    for g in sums:
        if not any(_is_unit(quotient(g, other)) for other in (ONE, *kept) if _alike(g, other)):
            kept.append(g)
    return kept


def _alike(f: Sum, g: Sum) -> bool:
    return len(f.terms) == len(g.terms)


def _is_unit(f: Sum | None) -> bool:
    return (
        f is not None
        and len(f.terms) == 1
        and all(s.kind == "exp" or not s.varies for s in f.symbols())
    )


def _residues(score: Sum, factors: list[Sum]) -> list[int] | None:
    """Solve  score = p + q·y + Σ nⱼ·gⱼ′/gⱼ  for the nⱼ, if they are whole numbers.

    An identity among sums holds whatever values its symbols take. Random ones of modest size
    serve as well for tanh(y − 10⁶) as for tanh y.
    """
    if not factors:
        return []
    slopes = [derivative(g) for g in factors]
    draw = random.Random(0).uniform
    free = _free_symbols([score, *factors, *slopes])
    fixed = {s: acb(0, draw(0, 3)) for s in free if not s.varies}
    points = [
        fixed | {s: acb(0, draw(-3, 3)) for s in (VARIABLE, *free) if s.varies}
        for _ in range(len(factors) + 2)
    ]
    for bits in PRECISIONS[1:]:
        with precision(bits):
            rows = [
                [1, at[VARIABLE]]
                + [
                    ball(d, bits, at) / ball(g, bits, at)
                    for g, d in zip(factors, slopes, strict=True)
                ]
                for at in points
            ]
            values = acb_mat([[ball(score, bits, at)] for at in points])
            solution = acb_mat(rows).solve(values, nonstop=True).entries()[2:]
            if all(n.is_finite() and n.rad() < 2**-30 for n in solution):
                whole = [n.unique_fmpz() for n in solution]
                if any(n is None or abs(n) > MAX_RESIDUE for n in whole):
                    return None
                return [int(n) for n in whole]
    return None


def _free_symbols(sums: list[Sum]) -> list[Symbol]:
    """The exponentials and error functions, which obey no relation that the algebra knows."""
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

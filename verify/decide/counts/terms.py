"""A sequence in closed form, read term by term as the moments of a prior for Poisson noise."""

from collections import defaultdict
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from flint import fmpq

from verify.decide.prior.spelling import spell
from verify.errors import NotShown
from verify.kernel.balls import fraction
from verify.kernel.counts.algebraic import exact_sign, inverse
from verify.kernel.counts.exact import Counts
from verify.kernel.counts.priors import Atom, Factor, Gamma, Mixture, Part, Product
from verify.kernel.expr import tree as t
from verify.kernel.expr.exact import ring
from verify.kernel.expr.exact.comparison import lowest_terms
from verify.kernel.expr.exact.division import reduced, together
from verify.kernel.expr.exact.factors import factorise
from verify.kernel.expr.exact.functions import exp, power
from verify.kernel.expr.exact.heat import coefficients
from verify.kernel.expr.exact.ring import ONE, ZERO, Monomial, Sum, Y
from verify.kernel.expr.exact.values import approximately

MAX_DEGREE = 100
Powers = dict[Sum, Sum]  # for each a, the power of y + a or of Γ(y + a)


class Term(NamedTuple):
    """algebraic(y)·scale^y·spread^(y²)·ΠΓ(y + a)^power, perhaps times a mixing's moment."""

    algebraic: Sum
    scale: Sum
    spread: Sum
    gammas: Powers
    mixing: int | None


def terms(f: Sum, counts: Counts) -> list[Term]:
    groups: dict[Sum, list[Sum]] = defaultdict(list)
    for monomial, c in f.terms.items():
        growing = {s: k for s, k in monomial.powers.items() if s.kind == "exp" and s.varies}
        rest = {s: k for s, k in monomial.powers.items() if s not in growing}
        groups[lowest_terms(ring.exponent(Monomial(growing)))].append(ring.term(c, rest))
    sums = ((reduced(ring.total(parts)), exponent) for exponent, parts in groups.items())
    return [_term(algebraic, exponent, counts) for algebraic, exponent in sums if algebraic.terms]


def _term(algebraic: Sum, exponent: Sum, counts: Counts) -> Term:
    shapes = ring.by_shape(exponent)
    scale, spread = (exp(shapes.pop(shape, ZERO)) for shape in (Y, Y * Y))
    gammas = {
        u - Y: p
        for index, u in enumerate(counts.gammas)
        if (p := shapes.pop(ring.symbol(f"gamma {index}", Y), None))
    }
    names = [ring.symbol(f"moment y + 0 of {index}", Y) for index in range(len(counts.mixings))]
    mixing = next((index for index, name in enumerate(names) if shapes == {name: ONE}), None)
    if shapes and mixing is None:
        raise NotShown("a term is no product of powers, gamma functions and one integral")
    return Term(algebraic, scale, spread, gammas, mixing)


def linear_factors(f: Sum) -> tuple[Sum, Powers, Powers]:
    """f as a constant, the powers of y + a, and the powers of other factors."""
    numerator, below = together(f)
    constant, others = ONE, dict[Sum, Sum]()
    lines: Powers = defaultdict(lambda: ZERO)
    pending = [(numerator, fmpq(1)), *((g, fmpq(-k)) for g, k in below.items())]
    for g, k in pending:
        unit, factors = factorise(g, MAX_DEGREE) if g.varies else (g, {})
        if unit.varies:
            ((monomial, c),) = unit.terms.items()
            unit = ring.term(c, {s: j for s, j in monomial.powers.items() if not s.varies})
            for s, j in monomial.powers.items():
                if s == ring.VARIABLE:
                    lines[ZERO] += j * k
                elif s.varies and s.kind == "base":
                    pending.append((s.of, j * k))
                elif s.varies:
                    others[ring.term(1, {s: j})] = ring.number(k)
        constant *= power(unit, k)
        for factor, j in factors.items():
            line: tuple[Sum, ...] = ()
            with suppress(NotShown):
                line = coefficients(factor)
            if len(line) == 2:
                lines[lowest_terms(line[0] * inverse(line[1]))] += j * k
            if len(line) in (1, 2):
                constant *= power(line[-1], j * k)
            else:
                others[factor] = ring.number(j * k)
    return constant, lines, others


def parts_of(term: Term, counts: Counts) -> list[Part]:
    """The parts whose moments add up to the term; or NotShown."""
    if list(term.gammas.values()) == [ONE] and term.spread == ONE and term.mixing is None:
        with suppress(NotShown):
            return _gamma_mixture(term)
    constant, lines, others = linear_factors(term.algebraic)
    if others or exact_sign(constant) <= 0:
        raise NotShown("a term is negative, or is no product of gamma functions")
    gammas = defaultdict(lambda: ZERO, term.gammas)
    for a, p in lines.items():
        gammas[a + 1] += p
        gammas[a] -= p
    factors, weight, scale = _paired(gammas), spell(constant), spell(term.scale)
    if term.mixing is not None:
        if term.spread != ONE or [(b, p) for _, b, p in factors] not in ([], [(None, t.ONE)]):
            raise NotShown("an integral is multiplied by more than one gamma function")
        shape = factors[0].a if factors else None
        return [Mixture(weight, scale, counts.mixings[term.mixing], shape)]
    if factors or term.spread != ONE:
        return [Product(weight, scale, spell(term.spread), factors)]
    return [Atom(spell(constant * exp(term.scale)), scale)]


def _paired(gammas: Powers) -> tuple[Factor, ...]:
    """Each Γ(y + b) below the line takes a Γ(y + a) with a < b, and makes a beta variable."""
    spare: Powers = {}
    factors = []
    for b in sorted(gammas, key=lambda a: approximately(a).mid()):
        if exact_sign(needed := -gammas[b]) < 0:
            spare[b] = gammas[b]
        while exact_sign(needed) > 0:
            if not spare:
                raise NotShown("a gamma function below the line has no smaller one above it")
            a, available = spare.popitem()
            used = needed if exact_sign(available - needed) >= 0 else available
            if exact_sign(available - used):
                spare[a] = available - used
            factors.append(Factor(spell(a), spell(b), spell(used)))
            needed -= used
    return (*(Factor(spell(a), None, spell(p)) for a, p in spare.items()), *factors)


def _gamma_mixture(term: Term) -> list[Part]:
    """A polynomial times Γ(y + a) is Σ c_j·Γ(y + a + j), by repeated division."""
    (a,), polynomial = term.gammas, term.algebraic
    for _ in range(MAX_DEGREE):
        if not any(g.varies for g in together(polynomial)[1]) or exact_sign(a - 1) <= 0:
            break
        a -= 1
        polynomial = reduced(polynomial * (Y + a))
    rest, weights = list(coefficients(polynomial)), list[Sum]()
    while rest:
        for k in range(len(rest) - 2, -1, -1):
            rest[k] -= rest[k + 1] * (a + len(weights))
        weights.append(rest.pop(0))
    while not exact_sign(weights[0]):
        a, weights = a + 1, weights[1:]
    scale = t.divide(t.ONE, spell(inverse(term.scale)))  # so that the rate is short
    signs = list(map(exact_sign, weights))
    if min(signs) >= 0:
        shaped = ((w, a + j) for j, w in enumerate(weights) if signs[j])
        return [Gamma(spell(w), spell(shape), scale, (Fraction(1),)) for w, shape in shaped]
    ratios = [lowest_terms(w * inverse(weights[-1])).rational for w in weights]
    if None in ratios or min(signs[0], signs[-1]) < 0:
        raise NotShown("a polynomial in the prior is negative, or is not rational")
    return [Gamma(spell(weights[-1]), spell(a), scale, tuple(map(fraction, ratios)))]

"""A table of counts, within its tolerances: a prior that reproduces it, or weights against all."""

from fractions import Fraction
from typing import NamedTuple

from flint import arb, ctx, fmpq, fmpq_poly

from verify.errors import NotShown
from verify.kernel.balls import ball, exact
from verify.kernel.counts.positive import is_nonnegative, is_positive
from verify.kernel.counts.priors import Atom, read_prior
from verify.kernel.counts.subject import CountTable
from verify.kernel.expr import tree as t
from verify.kernel.expr.real import enclose
from verify.kernel.fields import Fields, misshapen
from verify.kernel.tabulated import Row
from verify.kernel.work import product_cost, spend

MAX_WEIGHTS = MAX_SPAN = 2_000


class Reproduction(NamedTuple):
    prior: list[Atom]
    verdict: str = "consistent"


class Separation(NamedTuple):
    weighted: list[tuple[Fraction, Row]]


def consistent(table: CountTable, witness: Fields) -> Reproduction:
    noise, prior = table.noise, read_prior(witness, table.noise)
    if len(atoms := [part for part in prior if isinstance(part, Atom)]) < len(prior):
        raise misshapen("prior", "a list of atoms")
    for atom in atoms:
        atom.facts(noise)
    balls = [(enclose(atom.weight), enclose(atom.at)) for atom in atoms]
    for row in table.rows:
        spend(len(atoms) * (5 + 60 * product_cost(ctx.prec)))
        terms = [(weight * noise.kernel_at(int(row.y), at), at) for weight, at in balls]
        value = mass = sum(term for term, _ in terms)
        if table.kind == "rule":
            value = sum(term * at for term, at in terms) / mass
        else:
            value = mass * enclose(noise.carrier(t.number(row.y)))
        if not _bound(table, row, -1) <= value <= _bound(table, row, 1):
            raise NotShown("its prior is not shown to reproduce every row")
    return Reproduction(atoms)


def check(table: CountTable, witness: Fields) -> Separation:
    """A positive weight takes a row's upper bound, and a negative weight its lower bound.

    For a density, Σ weight·p(y | μ) ≥ 0 for every μ, while Σ weight·bound < 0. For a rule,
    Σ weight·p(y | μ)·(μ − bound) has an integral ≤ 0, yet is positive inside the range of μ.
    Both are polynomials in the odds x, up to a positive factor.
    """
    listed = map(Fields, witness.items("weights", MAX_WEIGHTS, dict))
    rows, noise = table.rows, table.noise
    used = [(w.rational("weight"), rows[w.integer("row", 0, len(rows) - 1)]) for w in listed]
    counts = [int(row.y) for _, row in used]
    if not used or max(counts) - (first := min(counts)) > MAX_SPAN:
        raise misshapen("weights", f"on some rows whose counts are within {MAX_SPAN:,}")
    carriers, p = [fmpq(1)], fmpq_poly()
    for y in range(first, max(counts)):
        carriers.append(carriers[-1] * exact(noise.step(y)))
    for weight, row in used:
        bound = exact(row.value + (row.tolerance if weight > 0 else -row.tolerance))
        factor = fmpq_poly([-bound, 1 - noise.bend * bound] if table.kind == "rule" else [1])
        k = int(row.y) - first
        p += factor.left_shift(k) * (exact(weight) * carriers[k])
        spend(10 + p.length() * (1 + product_cost(p.numer().height_bits())) / 4)
    if table.kind != "rule":
        if not sum(ball(w) * _bound(table, row, 1 if w > 0 else -1) for w, row in used) < 0:
            raise NotShown("the weighted sum of the table's values is not negative")
        if not is_nonnegative(p):
            raise NotShown("the weighted sum of the likelihoods is not shown to be non-negative")
    elif not is_positive(p) or _ends_may_do(table, p, first):
        raise NotShown("the weighted sum of the rule's bounds is not shown to be impossible")
    return Separation(used)


def _ends_may_do(table: CountTable, p: fmpq_poly, first: int) -> bool:
    """Whether atoms at the ends where the polynomial vanishes make every row's count possible."""
    trials, possible = table.noise.trials, set()
    if first > 0 or p[0] == 0:
        possible.add(0)
    if trials and first + p.degree() <= trials:
        possible.add(trials)
    return all(row.y in possible for row in table.rows)


def _bound(table: CountTable, row: Row, side: int) -> arb:
    bound = ball(row.value + side * row.tolerance)
    return bound.exp() if table.kind == "log-density" else bound

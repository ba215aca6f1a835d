"""Poisson noise: a prior whose moments are the formula's closed form at large counts."""

from collections.abc import Iterator
from contextlib import suppress

from verify.decide.accept import Witness
from verify.decide.counts.parts import listed
from verify.decide.counts.terms import linear_factors, parts_of, terms
from verify.decide.prior.spelling import spell
from verify.errors import NotShown
from verify.kernel.checks.counts.prior import MAX_START, difference
from verify.kernel.counts.algebraic import exact_sign, inverse, vanishes
from verify.kernel.counts.exact import Counts
from verify.kernel.counts.mixing import Mixing, as_integral, factors, split
from verify.kernel.counts.priors import Atom, Part, moment_of
from verify.kernel.counts.subject import CountSubject
from verify.kernel.expr import tree as t
from verify.kernel.expr.exact.division import cancel, reciprocal, together
from verify.kernel.expr.exact.functions import power
from verify.kernel.expr.exact.ring import HALF, Sum

STARTS = (*(2**k for k in range(11)), MAX_START)


def search(subject: CountSubject) -> Iterator[Witness]:
    """Raises NotShown with the obstacle, if the calculus does not reach the formula."""
    counts, is_rule = Counts(mixings_in(subject.tree)), subject.kind == "rule"
    formula = subject.tree if is_rule else t.divide(subject.function, subject.noise.carrier(t.Y))
    start, form = _settled(formula, counts)
    if not form.terms:
        weight = t.ONE if is_rule else spell(counts.at(formula, 0))
        yield {"test": "count-prior", "prior": listed([Atom(weight, t.ZERO)]), "from": start}
        return
    failure = NotShown("the rule was not written as a ratio M(y + 1)/M(y)")
    for moments in _moments_of_rule(formula, form, counts, start) if is_rule else [formula]:
        try:
            yield from _witnesses(subject, prior_of(moments, counts), counts, start)
            failure = NotShown("algebra did not confirm the one that its terms suggest")
        except NotShown as obstacle:
            failure = obstacle
    raise failure


def mixings_in(tree: t.Node) -> list[Mixing]:
    """Each integral or sum gives a mixing. One that only shifts another's moments is left out."""
    found: list[Mixing] = []
    for outer in t.nodes(tree):
        for node in t.nodes(integral[0]) if (integral := as_integral(outer)) else [outer]:
            if isinstance(node, t.Bound):
                new = split(node)[1]
                if all(known.shift_to(new) is None for known in found):
                    found = [*(known for known in found if new.shift_to(known) is None), new]
    return found


def prior_of(moments: t.Node, counts: Counts) -> list[Part]:
    """Like terms are collected; or, if that hides their form, each is read as it was written."""

    def read(tree: t.Node) -> list[Part]:
        found = terms(_settled(tree, counts)[1], counts)
        return [part for term in found for part in parts_of(term, counts)]

    try:
        return read(moments)
    except NotShown:
        parts = factors(moments)
        for k, part in enumerate(parts):
            if isinstance(part, t.Sum) and part.varies:
                with suppress(NotShown):
                    each = (t.multiply(*parts[:k], term, *parts[k + 1 :]) for term in part.terms)
                    return [found for tree in each for found in read(tree)]
        raise


def _settled(tree: t.Node, counts: Counts) -> tuple[int, Sum]:
    """A count from which the formula keeps to one piece, and its form from there on."""
    for start in STARTS[:-1]:
        with suppress(NotShown):
            return start, counts.beyond(tree, start)
    return STARTS[-1], counts.beyond(tree, STARTS[-1])


def _moments_of_rule(rule: t.Node, form: Sum, counts: Counts, start: int) -> Iterator[t.Node]:
    """M is a divisor D of the rule, times a product of powers and gamma functions."""
    written = [f.base for f in factors(rule) if isinstance(f, t.Power) and t.is_reciprocal(f)]
    divisors = [t.ONE, t.multiply(*(f for f in written if f.varies)), *written]
    with suppress(NotShown):
        below = together(cancel(form))[1]
        plain = [h for g in below for h in linear_factors(g)[2] if not _has_unknown(h)]
        divisors.insert(1, t.multiply(*map(spell, plain)))
    for divisor in dict.fromkeys(divisors):
        after = t.substitute(divisor, {"y": t.add(t.Y, t.ONE)})
        with suppress(NotShown):
            ratio = counts.beyond(t.divide(t.multiply(rule, divisor), after), start)
            yield t.multiply(divisor, _product_up_to(cancel(ratio), counts))


def _has_unknown(f: Sum) -> bool:
    inner = (s.of for s in f.symbols() if isinstance(s.of, Sum))
    exponents = (x for s in f.symbols() if s.kind == "exp" for x in s.of.powers)
    return any(" " in x.kind for x in exponents) or any(map(_has_unknown, inner))


def _product_up_to(ratio: Sum, counts: Counts) -> t.Node:
    """The M with M(y + 1)/M(y) = c·q^(2y)·Π(y + a)^power; or NotShown."""
    match terms(ratio, counts):
        case [term] if term.spread.rational == 1 and not term.gammas and term.mixing is None:
            constant, lines, others = linear_factors(term.algebraic)
            if not others:
                spread = power(term.scale, HALF)
                return t.multiply(
                    t.power(spell(constant * inverse(spread)), t.Y),
                    t.power(spell(spread), t.multiply(t.Y, t.Y)),
                    *(
                        t.power(t.call("gamma", t.add(t.Y, spell(a))), spell(p))
                        for a, p in lines.items()
                    ),
                )
    raise NotShown("the ratio is no product of linear factors")


def _witnesses(
    subject: CountSubject, prior: list[Part], counts: Counts, start: int
) -> list[Witness]:
    """The prior, with an atom at 0 if that makes up the difference; or a count where it fails."""
    gap, is_rule = difference(subject, prior), subject.kind == "rule"
    start = max(start, _settled(gap, counts)[0])
    witness: Witness = {"test": "count-prior", "prior": listed(prior), "from": start}
    for count in range(1, start):
        if not vanishes(counts.at(gap, count)):
            return [{**witness, "test": "count-tail", "count": count}]
    if vanishes(extra := counts.at(gap, 0)):
        return [witness]
    if is_rule:  # δ(0) = M(1)/(M(0) + extra)
        mass, mean = (moment_of(prior, subject.noise, j) for j in (0, 1))
        extra = counts.at(mean, 0) * reciprocal(counts.at(subject.tree, 0)) - counts.at(mass, 0)
    if (extra := cancel(extra)).varies:
        raise NotShown("the weight of an atom at 0 has no closed form")
    if exact_sign(extra) < 0:
        return [{**witness, "test": "count-tail", "count": 0}]
    return [{**witness, "prior": listed([Atom(spell(extra), t.ZERO), *prior])}]

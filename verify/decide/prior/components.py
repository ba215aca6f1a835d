"""A measure as the components that a certificate states: named where they can be, and scaled."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from verify.decide.prior.spelling import common_factor, spell, spell_over, spell_span, spell_terms
from verify.errors import NotShown
from verify.kernel.checks.prior.branches import is_positive
from verify.kernel.checks.prior.marginal import Cell, growth, is_finite, mass_of
from verify.kernel.checks.sign.interval import Interval, by_value
from verify.kernel.expr import tree as t
from verify.kernel.expr.exact.comparison import is_zero, lowest_terms, sign
from verify.kernel.expr.exact.division import denominators, quotient, reciprocal
from verify.kernel.expr.exact.functions import exp, power, substitute
from verify.kernel.expr.exact.heat import Measure, Term, collect
from verify.kernel.expr.exact.ring import HALF, ONE, PI, ZERO, Sum, total
from verify.kernel.fields import Fields
from verify.kernel.measure import FAMILIES, Component, Density, Named

SHORT = 8  # terms of a constant by which to divide
FEW = 4  # steps of a density, to name one by one


class Part(NamedTuple):
    weight: Sum
    family: str
    parameters: tuple[Sum, ...]


class Decomposition(NamedTuple):
    """A measure as named parts with their weights, and densities on cells."""

    named: list[Part]
    cells: list[Cell]

    def components(self, s: Sum) -> tuple[list[Component], Sum, t.Node | None]:
        """The components without their proofs; what they were divided by; and their mass."""
        height, mass = self._height(), self._mass(s)
        rest = ONE if mass is None else _tidy(mass * reciprocal(height))
        weights = [_tidy(part.weight * reciprocal(height)) for part in self.named]
        stated: t.Node | None = t.ONE if mass else None
        divisor = rest
        if self.cells and len(rest.terms) > 1:  # a sum is written once, below the whole density
            shared, scale, others = common_factor(rest)
            side = sign(others)
            divisor, stated = Sum({shared: scale * side}), spell(others * side)
        shares = [quotient(w, divisor) if len(divisor.terms) <= SHORT else None for w in weights]
        if None in shares:  # the weights are shorter as they are
            divisor, stated = ONE, spell(rest) if mass and self.cells else None
        else:
            weights = [share for share in shares if share]
        found: list[Component] = [
            Named(spell(weight), FAMILIES[family], tuple(spell(_tidy(p)) for p in parameters))
            for weight, (_, family, parameters) in zip(weights, self.named, strict=True)
        ]
        for interval, f in self.cells:
            formula = spell_over(spell_terms(f * reciprocal(height), t.MU), divisor)
            found.append(Density(formula, spell_span(interval, "mu"), Fields({})))
        return found, height * divisor, stated

    def _mass(self, s: Sum) -> Sum | None:
        with suppress(NotShown):
            if all(map(is_finite, self.cells)):
                mass = mass_of((part.weight for part in self.named), self.cells, s)
                return mass if sign(mass) > 0 else None
        return None

    def _height(self) -> Sum:
        """A positive factor to take out: the size of the largest of the first few terms."""
        terms = [term for _, f in self.cells for term in collect(f) if not term.is_wave]
        sizes = [*map(_peak, terms[:SHORT])] or [part.weight for part in self.named[:SHORT]]
        return max((h * sign(h) for h in sizes if len(h.terms) == 1), key=by_value, default=ONE)


def _tidy(constant: Sum) -> Sum:
    """In lowest terms, unless its common denominator would be long."""
    return lowest_terms(constant) if len(denominators(constant)) <= 3 else constant


def _peak(term: Term) -> Sum:
    if not term.a.terms:
        return term.polynomial[-1]
    return term.polynomial[-1] * exp(-term.b * term.b * reciprocal(term.a) * HALF * HALF)


def cells(measure: Measure) -> list[Cell]:
    """The measure's density between its steps, from left to right, where it is not 0."""
    found: list[Cell] = []
    high, density = None, measure.smooth
    for place, f in sorted(measure.steps, key=lambda step: by_value(step[0]), reverse=True):
        if high is None or sign(high - place):
            found.append((Interval(place, high), density))
        high, density = place, density + f
    found.append((Interval(None, high), density))
    return [(interval, f) for interval, f in reversed(found) if not is_zero(f)]


def plain(measure: Measure) -> Decomposition:
    """Only the atoms are named. The measure is non-negative just when every part is."""
    return Decomposition(_atoms(measure), cells(measure))


def named(measure: Measure) -> Decomposition:
    """Normal, Laplace and uniform parts are named too. What they leave may be negative."""
    found, shared, cut = _atoms(measure), [], []
    terms = collect(measure.smooth)
    stepped = {growth(term) for _, f in measure.steps for term in collect(f)}
    counts = Counter(map(growth, terms))
    alone = {term for term in terms if counts[growth(term)] == 1 and growth(term) not in stepped}
    # A negative Gaussian needs the others beside it, and steps that only add need no constant.
    if any(sign(term.polynomial[-1]) < 0 for term in alone if not term.edge):
        alone = set()
    if (ZERO, ZERO) in stepped and all(
        f.varies or sign(f) > 0 for _, f in cells(Measure(steps=measure.steps))
    ):
        stepped.remove((ZERO, ZERO))
    for term in terms:
        if growth(term) in stepped:
            cut.append(term.whole())
        elif term in alone and is_positive(term) and sign(term.a) < 0:
            variance = reciprocal(term.a) * -HALF
            mean = term.b * variance
            size = exp(term.b * mean * HALF) * power(PI * variance * 2, HALF)
            found.append(Part(term.polynomial[0] * size, "normal", (mean, variance)))
        else:
            shared.append(term.whole())
    laplaces, left = _without_laplaces(replace(measure, smooth=total(cut)))
    others = cells(Measure(smooth=total(shared)))
    stairs = cells(left)
    joined = bool(others) and len(stairs) > FEW  # they read best as part of the other density
    for (low, high), f in stairs:
        if low and high and not f.varies and sign(f) > 0 and not joined:
            found.append(Part(f * (high - low), "uniform", (low, high)))
        else:
            others.append((Interval(low, high), f))
    return Decomposition(found + laplaces, others)


def _atoms(measure: Measure) -> list[Part]:
    return [Part(weight, "atom", (place,)) for place, weight in measure.atoms if sign(weight)]


def _without_laplaces(measure: Measure) -> tuple[list[Part], Measure]:
    """A Laplace part is a falling exponential that a step replaces by its mirror image."""
    found, smooth, steps = [], measure.smooth, dict(measure.steps)
    for tail in collect(smooth):
        if not is_positive(tail) or tail.a.terms or sign(tail.b) >= 0:
            continue
        left = tail.whole()
        for centre, step in steps.items():
            for mirror in filter(is_positive, collect(step)):
                height = substitute(mirror.whole(), centre)
                fall = height * exp(-tail.b * centre) * replace(tail, polynomial=(ONE,)).whole()
                if mirror.a.terms or not is_zero(mirror.b + tail.b) or is_zero(left):
                    continue
                if all(term.b != tail.b for term in collect(step + fall)):
                    width = reciprocal(mirror.b)
                    found.append(Part(height * width * 2, "laplace", (centre, width)))
                    steps[centre] += fall - mirror.whole()
                    smooth, left = smooth - fall, left - fall
    return found, Measure((), smooth, tuple(item for item in steps.items() if not is_zero(item[1])))

"""That a mixture is a prior with a finite marginal, and whether its mass is finite.

Under noise of variance s, exp(ay² + by) is the marginal of a prior just when a ≥ −1/2s. That prior
is an atom at the boundary, a normal while a < 0, and improper from a = 0 on.
"""

from collections.abc import Mapping
from contextlib import suppress

from verify.errors import NotShown
from verify.kernel.checks.mixture.cells import NAMES, Cell, Hints, facts_of, is_whole
from verify.kernel.checks.mixture.convergence import Convergence, Term
from verify.kernel.checks.sign.region import Region
from verify.kernel.expr import tree as t
from verify.kernel.expr.evaluate import is_switch
from verify.kernel.expr.ranges import NEGATIVE, NONNEGATIVE, POSITIVE
from verify.kernel.fields import Fields
from verify.kernel.measure import Mixture

Point = Mapping[str, t.Node]


def read_point(witness: Fields, name: str) -> Point:
    fields = witness.part(name)
    return {x: fields.formula(x) for x in NAMES if x in fields.document}


def require_prior(mixture: Mixture, s: t.Node, hints: Hints) -> None:
    room = mixture.room(s)
    for cell in hints.cells(mixture.ranges):
        hints.require(mixture.b, cell)
        hints.require(mixture.weight, cell, NONNEGATIVE, "a weight is not shown to be positive")
        hints.require(room, cell, NONNEGATIVE, "a component may be narrower than the noise")


def require_finite_mass(mixture: Mixture, convergence: Convergence) -> None:
    """Its marginal is then finite too."""
    for cell in convergence.hints.cells(mixture.ranges):
        convergence.hints.require(mixture.a, cell, NEGATIVE, "a component may be improper")
    convergence.require(Term(mixture.ranges, mixture.mass))


def require_finite_marginal(mixture: Mixture, convergence: Convergence) -> None:
    with suppress(NotShown):
        return require_finite_mass(mixture, convergence)
    return convergence.require(Term(mixture.ranges, mixture.marginal))


def moments(mixture: Mixture, s: t.Node) -> list[Term]:
    """These converge if the marginal does, since a posterior has a mean and a variance."""
    a, b = t.multiply(t.number(2), mixture.a), mixture.b
    factors = t.ONE, b, mixture.room(s), t.add(t.multiply(a, t.Y), b)
    return [Term(mixture.ranges, t.multiply(g, mixture.marginal)) for g in factors]


def has_weight(mixture: Mixture, point: Point, hints: Hints, also: t.Node = t.ONE) -> bool:
    """Whether the weight and `also` are positive on a set of positive measure about the point."""
    if point.keys() != {over.variable for over in mixture.ranges}:
        return False
    for cell in hints.cells(mixture.ranges):
        if _holds(cell, point):
            region = hints.region(cell)
            integrals = {o.variable for o in cell if o.kind is t.Integral}
            trees = [region.form(f).tree for f in (mixture.weight, also)]
            jumps = (n for f in trees for n in t.nodes(f) if is_switch(n))
            positive = all(Region().possible(t.substitute(f, point)) == POSITIVE for f in trees)
            return positive and not t.free_names(*jumps) & integrals
    return False


def has_infinite_mass(mixture: Mixture, point: Point, convergence: Convergence) -> bool:
    """By improper components about the point; or by divergence, with some of its indices fixed."""
    hints = convergence.hints
    fixed = tuple(over for over in mixture.ranges if over.variable in point)
    if all(over.kind is t.Summation for over in fixed) and _holds(fixed, point):
        free = tuple(over for over in mixture.ranges if over not in fixed)
        rest = Mixture(free, *(t.substitute(f, point) for f in mixture[1:]))
        for cell in hints.cells(free) if free else ():
            with suppress(NotShown):
                hints.require(rest.a, cell, NEGATIVE)
                if not convergence.on_cell(rest.mass, cell):
                    return True
    is_flat = Region().is_zero(mixture.a)
    return has_weight(mixture, point, hints, t.ONE if is_flat else mixture.a)


def _holds(cell: Cell, point: Point) -> bool:
    facts = (fact for over in cell for fact in facts_of(over))
    indices = (point[over.variable] for over in cell if over.kind is t.Summation)
    return all(map(is_whole, indices)) and all(
        Region().signs(t.substitute(g, point)) <= signs for g, signs in facts
    )

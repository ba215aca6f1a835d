"""Whether a proposed prior is one that was found, when either is an integral or a sum.

Both are put in the forms of `explain/laws.py`, and compared by exact algebra.
"""

from collections.abc import Iterator
from contextlib import suppress

from verify.decide.deadline import Deadline, OutOfTime
from verify.decide.prior.proposal import split_atoms
from verify.errors import BadInput, NotShown
from verify.explain.laws import LINE, Law, laws_of, laws_of_density, totalled
from verify.explain.named_priors import name_of
from verify.explain.prior import Prior
from verify.formula.gaussians import polynomial, turning_points
from verify.formula.grammar import parse
from verify.formula.text import to_text
from verify.formula.tidying import readable
from verify.kernel.balls import precision
from verify.kernel.checks.mixture.cells import pieces, region_on
from verify.kernel.checks.mixture.convergence import terms_of
from verify.kernel.checks.mixture.identity import linear_forms
from verify.kernel.checks.mixture.values import Values
from verify.kernel.checks.sign.region import Region
from verify.kernel.expr import forms
from verify.kernel.expr import tree as t
from verify.kernel.expr.ranges import POSITIVE
from verify.kernel.measure import Mixture
from verify.kernel.work import metered

ELEMENTARY = ("laplace", "cauchy", "student_t")  # scale mixtures with a density in closed form


@precision(128)
def is_same(proposal: t.Node, prior: Prior, deadline: Deadline) -> bool:
    """True only if the proposal is shown to be a positive multiple of the prior."""
    with suppress(NotShown, BadInput, OutOfTime, RecursionError), metered(deadline):
        found = parse(prior.formula or "", "mu")
        return proposal == found or _proportional(*map(_gathered, (proposal, found)))
    return False


def _laws(prior: t.Node) -> Iterator[Law]:
    densities = []
    for ranges, integrand in terms_of(prior):
        atoms, density = split_atoms(integrand)
        for weight, line in atoms:
            start, slope = (c.tree for c in polynomial(Region().form(line), 1, "mu"))
            place, mass = t.negate(t.divide(start, slope)), t.divide(weight, t.call("abs", slope))
            height = t.multiply(mass, t.substitute(parse("phi(mu)", "mu"), {"mu": place}))
            yield from laws_of(Mixture(ranges, height, t.negate(t.HALF), place), t.ONE)
        densities.append(density if density == t.ZERO else totalled(ranges, density))
    for density in densities:
        for law in laws_of_density(density):
            name = name_of(law) if law.is_scale_mixture else None
            if name and name.formula and name.kind.function in ELEMENTARY:
                law = Law((LINE,), t.multiply(name.mass, parse(to_text(name.formula), "mu")))
            yield law


def _gathered(prior: t.Node) -> dict[Law, t.Node]:
    """The weight of each shape. All densities have the same shape."""
    weights: dict[Law, t.Node] = {}
    for law in _laws(prior):
        law = Law((LINE,), law.formula) if law.is_density else law
        shape = law._replace(weight=t.ONE)
        weights[shape] = t.add(weights.get(shape, t.ZERO), law.weight)
    return {shape: weight for shape, weight in weights.items() if weight != t.ZERO}


def _proportional(mine: dict[Law, t.Node], its: dict[Law, t.Node]) -> bool:
    ratios = []
    for shape in mine.keys() | its.keys():
        pair = [weights.get(shape, t.ZERO) for weights in (mine, its)]
        cells = [shape.ranges]
        if shape.is_density:
            pair = [t.substitute(f, {"mu": t.Y}) for f in pair]
            cells = [(p,) for p in pieces(LINE._replace(variable="y"), turning_points(pair, "y"))]
        for region in map(region_on, cells):
            Values(region).require(pair[0])
            f, g = linear_forms(pair, region)
            if forms.is_zero(f) != forms.is_zero(g):
                return False
            ratios += [] if forms.is_zero(g) else [readable((f * g**-1).tree, region)]
    if not ratios or any(ratio.varies for ratio in ratios):
        return False
    alike = all(Region().is_zero(t.subtract(ratio, ratios[0])) for ratio in ratios)
    return alike and Region().signs(ratios[0]) == POSITIVE

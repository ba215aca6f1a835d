"""A prior that a user proposes, as an exact measure, and why it fails if it does."""

from fractions import Fraction
from itertools import combinations, pairwise

from verify.decide.accept import Witness, as_json
from verify.decide.prior.components import cells
from verify.decide.prior.search import NegativeAtom, prior_witness
from verify.decide.prior.stretches import followed
from verify.decide.rounding import Floats
from verify.decide.sign import Negative
from verify.errors import BadInput, NotShown
from verify.explain.prior import Prior
from verify.formula.grammar import parse
from verify.formula.numbers import show
from verify.formula.reading import as_tree
from verify.kernel.balls import precision
from verify.kernel.checks.prior.branches import Case, forms, read_stretches
from verify.kernel.checks.prior.check import exact_form
from verify.kernel.checks.prior.marginal import of_cells
from verify.kernel.expr import tree as t
from verify.kernel.expr.exact.comparison import is_zero, lowest_terms, sign
from verify.kernel.expr.exact.division import reciprocal
from verify.kernel.expr.exact.functions import derivative, substitute
from verify.kernel.expr.exact.germ import Near, germ, tweedie_gap
from verify.kernel.expr.exact.heat import Measure, coefficients, convolve
from verify.kernel.expr.exact.ring import ONE, ZERO, Sum, by_shape
from verify.kernel.expr.real import enclose
from verify.kernel.fields import Fields
from verify.kernel.subject import Subject


class Mismatch(Exception):
    """The proposal is shown to be no prior, or not the formula's. The message says which."""


Split = tuple[list[tuple[t.Node, t.Node]], t.Node]


def read_prior(prior: object) -> t.Node:
    try:
        split_atoms(tree := as_tree(prior, "mu", Floats().simplest))
    except BadInput as error:
        raise BadInput(f"in the prior: {error}") from None
    return tree


def split_atoms(prior: t.Node) -> Split:
    """The terms weight·atom(line), as pairs; and the density, which is 0 where it has no case."""

    def combine(node: t.Node, parts: list[Split]) -> Split:
        atomic = [k for k, (atoms, _) in enumerate(parts) if atoms]
        rest = [density for _, density in parts]
        if isinstance(node, t.Call) and node.name == "atom" and not atomic:
            return [(t.ONE, rest[0])], t.ZERO
        if not atomic or isinstance(node, t.Sum):
            density = t.ZERO if node == t.UNDEFINED else t.rebuild(node, rest)
            return [atom for atoms, _ in parts for atom in atoms], density
        factor = t.multiply(*(part for k, part in enumerate(rest) if k not in atomic))
        if len(atomic) > 1 or not isinstance(node, t.Product) or factor.varies:
            raise BadInput("atom(...) may only be added, and multiplied by a constant")
        atoms, density = parts[atomic[0]]
        scaled = density if density == t.ZERO else t.multiply(factor, density)
        return [(t.multiply(factor, weight), line) for weight, line in atoms], scaled

    return t.fold(prior, combine)


def measure_of(prior: t.Node) -> Measure:
    """The search only finds the density's knots: the kernel's code follows its branches."""
    if isinstance(prior, t.Product):  # a positive factor does not count, and may be long
        prior = t.multiply(*(part for part in prior.factors if not _is_positive_constant(part)))
    terms, density = split_atoms(prior)
    atoms: dict[Sum, Sum] = {}
    for weight, line in terms:
        if len(c := coefficients(germ(line, Case.whole_line()))) != 2 or not sign(c[1]):
            raise NotShown("an atom must be written as atom(mu - place)")
        place = lowest_terms(-c[0] * reciprocal(c[1]))
        atoms[place] = atoms.get(place, ZERO) + germ(weight) * reciprocal(c[1] * sign(c[1]))
    hints = as_json([each.hint for each in followed(lambda near: germ(density, near))])
    pieces = []
    for stretch in read_stretches(Fields({"stretches": hints})):
        first, *others = forms(lambda near: germ(density, near), stretch)
        if not all(is_zero(other - first) for other in others):
            raise NotShown("its knots were not found exactly")
        pieces.append((stretch.high, first))
    steps = ((knot, left - right) for (knot, left), (_, right) in pairwise(pieces))
    return Measure(
        tuple(atoms.items()), pieces[-1][1], tuple((x, f) for x, f in steps if x and not is_zero(f))
    )


def _is_positive_constant(part: t.Node) -> bool:
    return not (part.varies or split_atoms(part)[0]) and bool(enclose(part, bits=256) > 0)


def marginal_of(measure: Measure, s: Sum) -> Sum:
    return convolve(Measure(measure.atoms), s) + of_cells(cells(measure), s)


def proposed_witness(subject: Subject, measure: Measure, marginal: Sum) -> Witness:
    """Raises Mismatch, or NotShown if the identity is neither likely nor refuted."""
    if is_zero(marginal):
        raise Mismatch("it is zero everywhere, so it is no prior")
    near, s = Near(Case.ORDINARY), germ(subject.noise.tree) ** 2
    form = exact_form(subject, near)
    multiple = ONE if subject.kind == "rule" else ratio(form, marginal)
    gap = tweedie_gap(form, marginal, s) if subject.kind == "rule" else form - marginal * multiple
    try:
        witness = prior_witness(subject, measure, marginal, multiple=multiple)
    except NegativeAtom:
        raise Mismatch("it has an atom of negative weight, so it is no prior") from None
    except Negative as negative:
        raise Mismatch(
            f"it is negative at mu = {show(negative.point)}, so it is no prior"
        ) from None
    if subject.kind != "rule" and sign(substitute(form, near.point)) <= 0:
        raise Mismatch("its marginal is positive, and the formula is not")
    if not is_zero(gap):
        if subject.kind != "rule":  # whatever the multiple
            f, m, df, dm = (
                substitute(g, near.point)
                for g in (form, marginal, derivative(form), derivative(marginal))
            )
            gap = df * m - f * dm
        if sign(substitute(gap, near.point)):
            raise Mismatch(f"it gives another {'rule' if subject.kind == 'rule' else 'marginal'}")
        raise NotShown("algebra did not show the identity")
    return witness


def ratio(f: Sum, g: Sum) -> Sum:
    """The constant c with f = c·g, if there is one: by a term that they share, or by a value."""
    above, below = by_shape(lowest_terms(f)), by_shape(lowest_terms(g))
    shared = (
        shape
        for shape in below
        if shape in above and not any(s.kind == "base" for s in shape.symbols())
    )
    for shape in sorted(shared, key=lambda shape: len(below[shape].terms))[:1]:
        if not is_zero(below[shape]):
            return lowest_terms(above[shape] * reciprocal(below[shape]))
    return substitute(f, Case.ORDINARY) * reciprocal(substitute(g, Case.ORDINARY))


def differs(proposal: t.Node, prior: Prior) -> bool:
    """Whether balls show that the proposal's density is not the prior's, up to a factor."""
    atoms, density = split_atoms(proposal)
    if atoms or prior.atoms or prior.density is None:
        return bool(prior.atoms and not atoms)
    try:
        other = parse(prior.density, "mu")
    except BadInput:  # it is past the grammar's limits
        return False
    points = [Fraction(k, 1009) for k in (313, -1117, 1721, -4099, 9001)]
    with precision(256):
        values = [(enclose(density, x), enclose(other, x)) for x in points]
        return any(f * v != g * u for (f, g), (u, v) in combinations(values, 2))

"""A prior that a user proposes, as an exact measure, and why it fails if it does."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import pairwise

from flint import arb

from verify.decide.accept import Accepted, Witness, accept, as_json
from verify.decide.prior.components import cells
from verify.decide.prior.search import has_negative_atom, prior_witness, search, variants
from verify.decide.prior.stretches import followed
from verify.decide.sign import Negative
from verify.errors import BadInput, NotShown
from verify.explain.prior import Prior
from verify.formula.grammar import parse
from verify.formula.numbers import show
from verify.formula.reading import as_tree
from verify.formula.text import to_text
from verify.kernel.allowance import Allowance, TooMuchWork
from verify.kernel.balls import precision
from verify.kernel.checks.deconvolution import negative_atom
from verify.kernel.checks.prior.branches import read_stretches, unbranched
from verify.kernel.checks.prior.check import exact_form, noise_variance
from verify.kernel.checks.prior.marginal import of_cells
from verify.kernel.checks.sign.interval import ORDINARY
from verify.kernel.expr import tree as t
from verify.kernel.expr.exact.comparison import is_zero, lowest_terms, representatives, sign
from verify.kernel.expr.exact.division import reciprocal
from verify.kernel.expr.exact.functions import derivative, substitute
from verify.kernel.expr.exact.germ import Near, germ, tweedie_gap
from verify.kernel.expr.exact.heat import Measure, coefficients, convolve
from verify.kernel.expr.exact.ring import ONE, ZERO, Sum, by_shape
from verify.kernel.expr.functions import has_bound
from verify.kernel.expr.real import enclose
from verify.kernel.fields import Fields
from verify.kernel.subject import Subject
from verify.kernel.work import metered


class Mismatch(Exception):
    """The proposal is shown to be no prior, or not the formula's. The message says which."""


Split = tuple[list[tuple[t.Node, t.Node]], t.Node]


def read_prior(prior: object, floats: Callable[[str, int], t.Node]) -> t.Node:
    try:
        split_atoms(tree := as_tree(prior, "mu", floats))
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
        if len(atomic) > 1 or not isinstance(node, t.Product) or "mu" in t.free_names(factor):
            raise BadInput("atom(...) may only be added, and multiplied by a constant")
        atoms, density = parts[atomic[0]]
        scaled = density if density == t.ZERO else t.multiply(factor, density)
        return [(t.multiply(factor, weight), line) for weight, line in atoms], scaled

    return t.fold(prior, combine)


def measure_of(prior: t.Node) -> Measure:
    """The search only finds the density's knots: the kernel's code follows its branches."""
    terms, density = split_atoms(without_factor(prior))
    listed = []
    for weight, line in terms:
        if len(c := coefficients(unbranched(line))) != 2 or not sign(c[1]):
            raise NotShown("an atom must be written as atom(mu - place)")
        place = lowest_terms(-c[0] * reciprocal(c[1]))
        listed.append((place, germ(weight) * reciprocal(c[1] * sign(c[1]))))
    same, atoms = representatives(place for place, _ in listed), dict[Sum, Sum]()
    for place, mass in listed:
        atoms[same[place]] = atoms.get(same[place], ZERO) + mass
    form, pieces = partial(germ, density), []
    for case in read_stretches(Fields({"stretches": as_json(followed(form))})):
        first, *others = case.forms(form)
        if not all(is_zero(other - first) for other in others):
            raise NotShown("its knots were not found exactly")
        pieces.append((case.stretch.high, first))
    steps = ((knot, left - right) for (knot, left), (_, right) in pairwise(pieces))
    jumps = tuple((knot, f) for knot, f in steps if knot and not is_zero(f))
    return Measure(tuple(atoms.items()), pieces[-1][1], jumps)


def without_factor(prior: t.Node) -> t.Node:
    """A positive factor does not count, and may be long."""
    parts = t.factors_of(prior)
    return t.multiply(*(part for part in parts if not _is_positive_constant(part)))


def _is_positive_constant(part: t.Node) -> bool:
    return not (part.varies or split_atoms(part)[0]) and bool(enclose(part, bits=256) > 0)


def confirmed(subject: Subject, proposal: t.Node) -> Accepted:
    """The subject's prior, if it is the proposal. Measures are proportional if marginals are."""
    measure, s = measure_of(proposal), noise_variance(subject)
    marginal = convolve(Measure(measure.atoms), s) + of_cells(cells(measure), s)
    for witness in _witnesses(subject, measure, marginal):
        accepted = accept(subject, witness)
        if not (accepted and (found := getattr(accepted.checked.finding, "marginal", None))):
            continue
        if is_zero(marginal - found * (ratio := _ratio(marginal, found))) and sign(ratio) > 0:
            return accepted
    raise NotShown("it was not shown to give the formula on every branch")


def _witnesses(subject: Subject, measure: Measure, marginal: Sum) -> Iterator[Witness]:
    """For a rule the search's own come first, as factors make a long one quick to check."""
    with suppress(NotShown):
        yield from search(subject) if subject.kind == "rule" else ()
    yield from variants(proposed_witness(subject, measure, marginal))


def proposed_witness(subject: Subject, measure: Measure, marginal: Sum) -> Witness:
    """Raises Mismatch, or NotShown if the identity is neither likely nor refuted."""
    if is_zero(marginal):
        raise Mismatch("it is zero everywhere, so it is no prior")
    if has_negative_atom(measure) and negative_atom(measure):  # no other atom may share its place
        raise Mismatch("it has an atom of negative weight, so it is no prior")
    form, is_rule = exact_form(subject, Near(ORDINARY)), subject.kind == "rule"
    multiple = ONE if is_rule else _ratio(form, marginal)
    try:
        witness = prior_witness(subject, measure, marginal, [], multiple)
    except Negative as found:
        raise Mismatch(f"it is negative at mu = {show(found.point)}, so it is no prior") from None
    if not is_rule and sign(_at(form)) <= 0:
        raise Mismatch("its marginal is positive, and the formula is not")
    s = noise_variance(subject)
    if is_zero(gap := tweedie_gap(form, marginal, s) if is_rule else form - marginal * multiple):
        return witness
    if not is_rule:  # the Wronskian, which is 0 for every multiple of the marginal
        gap = _at(derivative(form)) * _at(marginal) - _at(form) * _at(derivative(marginal))
    if sign(_at(gap)):
        raise Mismatch(f"it gives another {'rule' if is_rule else 'marginal'}")
    raise NotShown("algebra did not show the identity")


def _at(f: Sum) -> Sum:
    return substitute(f, ORDINARY)


def _ratio(f: Sum, g: Sum) -> Sum:
    """The constant c with f = c·g, if there is one: by a term that they share, or by a value."""
    above, below = by_shape(lowest_terms(f)), by_shape(lowest_terms(g))
    shared = (g for g in below if g in above and not any(s.kind == "base" for s in g.symbols()))
    for shape in sorted(shared, key=lambda shape: len(below[shape].terms))[:1]:
        if not is_zero(below[shape]):
            return lowest_terms(above[shape] * reciprocal(below[shape]))
    return _at(f) * reciprocal(_at(g))


def differs(proposal: t.Node, prior: Prior) -> bool:
    """Whether balls show that the proposal's density is not the prior's, up to a factor."""
    if "atom(" in to_text(proposal):  # perhaps inside a sum
        return False
    if prior.atoms or prior.more_atoms or prior.density is None or prior.formula is None:
        return bool(prior.atoms) or prior.more_atoms  # otherwise it is rounded, or has no density
    try:
        other = parse(prior.density, "mu")
    except BadInput:  # it is past the grammar's limits
        return False
    points = [Fraction(k, 1009) for k in (313, -1117, 1721, -4099, 9001)]
    density, values = split_atoms(proposal)[1], list[tuple[arb, arb]]()
    bits = 32 if has_bound(density) or has_bound(other) else 256
    with precision(bits), suppress(TooMuchWork), metered(Allowance()):
        for x in points:
            f, g = enclose(density, x), enclose(other, x)
            if any(f * v != g * u for u, v in values):
                return True
            values.append((f, g))
    return False

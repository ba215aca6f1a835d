"""The witness derives the subject's marginal from Gaussians that make no prior.

If none is narrower than the noise, they make a signed measure, and no other gives the subject.
If some are, and share a centre c, then m(c + it)·exp(−t²/2s) is unbounded, unlike a prior's.
"""

from contextlib import suppress
from typing import NamedTuple

from verify.errors import NotShown
from verify.kernel.checks.mixture.cells import Hints
from verify.kernel.checks.mixture.convergence import Convergence, Term
from verify.kernel.checks.mixture.derivation import derive
from verify.kernel.checks.mixture.giving import require_gives, variance_of
from verify.kernel.checks.mixture.mass import Point, has_weight, read_point
from verify.kernel.checks.sign.region import Region
from verify.kernel.expr import tree as t
from verify.kernel.expr.forms import Form
from verify.kernel.expr.ranges import NONNEGATIVE, POSITIVE, Signs
from verify.kernel.fields import Fields
from verify.kernel.measure import Mixture
from verify.kernel.subject import Subject


class NoPrior(NamedTuple):
    finding: str
    mixture: Mixture  # the one with the flaw
    point: Point


def check(subject: Subject, witness: Fields) -> NoPrior:
    finding, point = witness.choice("finding", "negative", "narrow"), read_point(witness, "flaw at")
    derived, convergence = derive(witness.part("derivation")), Convergence.read(witness)
    mixtures, s, hints = derived.mixtures, variance_of(subject), convergence.hints
    for mixture in mixtures:
        convergence.require(Term(mixture.ranges, mixture.marginal))
    if finding == "narrow":
        flawed = narrow_part(mixtures, witness.formula("centre"), point, s, hints)
    else:
        flawed = part_of_sign(mixtures, -1, point, s, hints)
        if subject.kind == "rule":  # the opposite measure has the same rule
            part_of_sign(mixtures, 1, read_point(witness, "positive at"), s, hints)
    require_gives(subject, derived, witness, convergence)
    return NoPrior(finding, flawed, point)


def narrow_part(
    mixtures: list[Mixture], centre: t.Node, point: Point, s: t.Node, hints: Hints
) -> Mixture:
    """At c + it, the mixtures about c are positive, and the others are no larger than a prior's."""
    Region().signs(centre)
    others = [m for m in mixtures if not _has_sign(m.room(s), m, NONNEGATIVE, hints)]
    for m in others:
        for cell in hints.cells(m.ranges):
            region = hints.require(m.weight, cell, NONNEGATIVE, "a weight may be negative")
            slope = t.add(m.b, t.multiply(t.number(2), m.a, centre))
            if not (region.is_zero(slope) and region.range(m.a).low.value.is_finite()):
                raise NotShown("narrow components may have no common centre, or no least width")
    for m in others:
        if has_weight(m, point, hints, t.negate(m.room(s))):
            return m
    raise NotShown("no component is shown to be narrower than the noise")


def part_of_sign(
    mixtures: list[Mixture], sign: int, point: Point, s: t.Node, hints: Hints
) -> Mixture:
    """A mixture with mass of this sign that no other cancels. Atoms cannot cancel a density."""
    signed = [m._replace(weight=t.multiply(t.number(sign), m.weight)) for m in mixtures]
    atomic = [_is_atomic(m, s, hints) for m in mixtures]
    for kind in True, False:
        group = [k for k, is_atomic in enumerate(atomic) if is_atomic == kind]
        alone = len(group) == 1 and _is_located(mixtures[group[0]], s)
        if alone or all(_has_sign(signed[k].weight, signed[k], NONNEGATIVE, hints) for k in group):
            for k in group:
                if has_weight(signed[k], point, hints):
                    return mixtures[k]
    raise NotShown("the measure is not shown to take that sign")


def _is_atomic(m: Mixture, s: t.Node, hints: Hints) -> bool:
    """True if its measure is all atoms, and False if it has a density; or NotShown."""
    if Region().is_zero(m.room(s)) and all(over.kind is t.Summation for over in m.ranges):
        return True
    if _is_located(m, s) or _has_sign(m.room(s), m, POSITIVE, hints):
        return False
    raise NotShown("a component may be narrower than the noise")


def _is_located(m: Mixture, s: t.Node) -> bool:
    """Whether it puts one atom at each of some evenly moving places."""
    if m.ranges[1:] or not Region().is_zero(m.room(s)):
        return False
    return all(_is_line(Region().form(m.b), over.variable) for over in m.ranges)


def _is_line(f: Form, name: str) -> bool:
    """A constant derivative is not enough: x − atan x − atan(1/x) takes some values twice."""
    parts = {k: c.tree for k, c in f.in_powers_of(t.Variable(name)).items()}
    if parts.keys() - {0} != {1} or any(c.varies for c in parts.values()):
        return False
    return 0 not in Region().signs(parts[1])


def _has_sign(f: t.Node, m: Mixture, signs: Signs, hints: Hints) -> bool:
    with suppress(NotShown):
        for cell in hints.cells(m.ranges):
            hints.require(f, cell, signs)
        return True
    return False

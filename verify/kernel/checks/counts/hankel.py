"""Binomial noise: a prior exists, by the solution of the finite moment problem.

If the pivots before stage d are positive, that stage has the nodes of a quadrature, with positive
weights, that gives s₀ to s_(d−1). If d is past the last moment, that is a prior, and one of
many. If not, the later moments must follow the recurrence of the nodes' polynomial, except that the
last may exceed it by a mass at μ = 1.
"""

from typing import NamedTuple

from flint import arb, arb_poly

from verify.errors import NotShown
from verify.kernel.counts.algebraic import exact_sign, vanishes
from verify.kernel.counts.exact import Counts
from verify.kernel.counts.moments import exact_moments, first_doubt, moments
from verify.kernel.counts.subject import CountSubject
from verify.kernel.expr.exact.ring import ONE, ZERO, total
from verify.kernel.expr.exact.values import approximately
from verify.kernel.fields import Fields, formula


class Quadrature(NamedTuple):
    moments: list[arb]
    nodes: arb_poly
    at_one: arb
    unique: bool
    verdict: str = "bayes"


def check(subject: CountSubject, witness: Fields) -> Quadrature:
    """On the boundary, the witness gives the stage, and the lower coefficients of its q."""
    if subject.noise.trials is None:
        raise NotShown("finitely many moments do not confirm a prior for Poisson noise")
    last = subject.last
    d = witness.integer("stage", 0, last + 1)
    s = list(moments(subject, 0, last))
    if d and (stage := first_doubt(s[:d])).d < d:
        raise NotShown("a leading minor of a Hankel matrix is not shown to be positive")
    nodes = stage.nodes if d else arb_poly([1])
    if d > last:
        return Quadrature(s, nodes, arb(0), False)
    q = [Counts().at(formula(c, "polynomial"), 0) for c in witness.items("polynomial", d // 2)]
    if len(q) < d // 2 or (subject.kind == "rule" and not all(moment > 0 for moment in s)):
        raise NotShown("its polynomial is too short, or the rule is not inside (0, 1)")
    exact, recurrence = exact_moments(subject, last), [ZERO] * (d % 2) + [*q, ONE]
    *misses, excess = (
        total(c * moment for c, moment in zip(recurrence, exact[k:], strict=False))
        for k in range(last + 2 - len(recurrence))
    )
    if not all(map(vanishes, misses)) or (side := exact_sign(excess)) < (d == 0):
        raise NotShown("the moments are not shown to follow its recurrence")
    at_one = approximately(excess, 128) if side else arb(0)
    return Quadrature(s, nodes, at_one, d < last or not side)

"""A prior in closed form gives the formula: by algebra at the first counts, and then at all others.

Or, for Poisson noise, it gives the formula only from some count on. If Carleman's condition holds,
those moments fix the prior but for an atom at 0, and then no prior gives the formula.
"""

from itertools import combinations
from typing import NamedTuple

from verify.errors import NotShown
from verify.kernel.counts.algebraic import exact_sign, vanishes
from verify.kernel.counts.exact import Counts, vanishes_at_counts
from verify.kernel.counts.priors import Atom, Facts, Mixture, Part, compare, moment_of, read_prior
from verify.kernel.counts.subject import CountSubject
from verify.kernel.expr import tree as t
from verify.kernel.fields import Fields

MAX_START = 2_000


class ThePrior(NamedTuple):
    prior: list[Part]
    unique: bool | None  # None if that is not known
    verdict: str


class Departure(NamedTuple):
    prior: list[Part]
    start: int
    y: int


def check(subject: CountSubject, witness: Fields) -> ThePrior:
    prior, facts, counts, gap = _stated(subject, witness)
    if (trials := subject.noise.trials) is None:
        start = _from(witness, counts, gap)
    if not all(vanishes(counts.at(gap, y)) for y in range(trials + 1 if trials else start)):
        raise NotShown("its prior is not shown to give the formula at every count")
    verdict = "bayes" if all(fact.proper for fact in facts) else "generalized-bayes"
    known = {fact.unique for fact in facts}
    unique = False if False in known else None if None in known else True
    return ThePrior(prior, _is_unique(subject, prior) if trials and unique else unique, verdict)


def tail(subject: CountSubject, witness: Fields) -> Departure:
    prior, facts, counts, gap = _stated(subject, witness)
    if subject.noise.trials or any(isinstance(p, Mixture) or _is_end(p, subject) for p in prior):
        raise NotShown("it needs Poisson noise, and a prior that plainly has no atom at 0")
    if not all(fact.unique for fact in facts):
        raise NotShown("its prior is not shown to be fixed by its moments")
    start, count = _from(witness, counts, gap), witness.integer("count", 0, MAX_START)
    side = exact_sign(counts.at(gap, count))  # an atom at 0 raises m(0), and lowers δ(0)
    if not side or (count == 0 and (side < 0) == (subject.kind == "rule")):
        raise NotShown("an atom at 0 may account for its count")
    return Departure(prior, start, count)


def difference(subject: CountSubject, prior: list[Part]) -> t.Node:
    """A formula in y that has the sign of the subject less what the prior gives."""
    mass, mean = (moment_of(prior, subject.noise, j) for j in (0, 1))
    if subject.kind != "rule":
        return t.subtract(t.divide(subject.function, subject.noise.carrier(t.Y)), mass)
    if len(prior) == 1 and isinstance(prior[0], Atom):
        return t.subtract(subject.tree, prior[0].at)
    if all(_is_end(part, subject) for part in prior) and not _is_a_toss(subject, prior):
        raise NotShown("its prior makes a count impossible")
    return t.subtract(t.multiply(subject.tree, mass), mean)


def _stated(
    subject: CountSubject, witness: Fields
) -> tuple[list[Part], list[Facts], Counts, t.Node]:
    prior = read_prior(witness, subject.noise)
    facts = [part.facts(subject.noise) for part in prior]
    counts = Counts([part.mixing for part in prior if isinstance(part, Mixture)])
    return prior, facts, counts, difference(subject, prior)


def _from(witness: Fields, counts: Counts, gap: t.Node) -> int:
    start = witness.integer("from", 1, MAX_START)
    if not vanishes_at_counts(counts.beyond(gap, start)):
        raise NotShown("algebra does not show that its prior gives the formula at large counts")
    return start


def _is_end(part: Part, subject: CountSubject) -> bool:
    return isinstance(part, Atom) and part.is_at_an_end(subject.noise)


def _is_a_toss(subject: CountSubject, ends: list[Part]) -> bool:
    """Whether there is one trial, and these are atoms at both 0 and 1."""
    return (
        subject.noise.trials == 1
        and len({compare(part.at) for part in ends if isinstance(part, Atom)}) == 2
    )


def _is_unique(subject: CountSubject, prior: list[Part]) -> bool | None:
    """Counting an end once and any other atom twice, they must number at most the last index."""
    atoms = [part for part in prior if isinstance(part, Atom)]
    index = sum(2 - atom.is_at_an_end(subject.noise) for atom in atoms)
    if subject.kind == "rule" and index == len(atoms) > 1:
        return False  # the rule 0, 1 says nothing of the weights at the two ends
    if index <= subject.last:
        return True
    return False if all(compare(a.at, b.at) for a, b in combinations(atoms, 2)) else None

"""Binomial noise is decided by the signs of finitely many pivots. Balls give all but those of 0."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial, reduce
from math import inf
from operator import mul

from flint import arb, fmpq_mat, fmpq_poly

from verify.decide.accept import Witness
from verify.decide.counts.parts import listed
from verify.decide.counts.squares import nearby, negative_square
from verify.decide.counts.terms import terms
from verify.decide.prior.spelling import spell
from verify.errors import BadInput, NotShown
from verify.formula.text import to_text
from verify.kernel.allowance import Allowance
from verify.kernel.balls import precision
from verify.kernel.counts.algebraic import exact_sign, inverse
from verify.kernel.counts.exact import Counts
from verify.kernel.counts.moments import Stage, exact_moments, first_doubt, moments, value_at
from verify.kernel.counts.priors import Atom, Beta, Part
from verify.kernel.counts.subject import CountSubject
from verify.kernel.expr import tree as t
from verify.kernel.expr.exact.division import reduced
from verify.kernel.expr.exact.functions import power
from verify.kernel.expr.exact.ring import HALF, ONE, ZERO, Sum, number, total
from verify.kernel.expr.polynomial import polynomial
from verify.kernel.work import metered

PRECISIONS = (128, 512, 1024, 2048, 4096, 8192, 16384)
FEW = 40  # stages; the nodes of a longer quadrature are not sought in closed form
WORK, LONGEST = 150_000, 100  # for a closed form, and the characters of an irrational in it


def search(subject: CountSubject) -> Iterator[Witness]:
    """A prior in closed form comes first, since it says more than a quadrature does."""
    yield from nearby(subject, 0, subject.last, 128)
    for guess in _at_the_ends, _beta:
        yield from _if_short(partial(guess, subject))
    tried = set()
    for bits in PRECISIONS:
        with precision(bits):
            try:
                s = list(moments(subject, 0, subject.last))
            except NotShown:
                continue
            squares = negative_square(s, stage := first_doubt(s))
            settled = stage.d == len(s) or (not squares and _may_be_zero(s, stage))
        yield from squares
        if settled and stage.d not in tried:
            tried.add(stage.d)
            yield from _confirmations(subject, stage.d, bits)


def _may_be_zero(s: list[arb], stage: Stage) -> bool:
    """Whether the doubt about a pivot is not just for want of precision."""
    accurate = all(c.is_zero() or c.rel_accuracy_bits() > 40 for c in stage.nodes.coeffs())
    return accurate and all(stage.row[i].contains(0) for i in range(len(s) - stage.d - 1))


def _confirmations(subject: CountSubject, d: int, bits: int) -> Iterator[Witness]:
    """The check has more bits than the signs need, so that the atoms can be placed."""
    witness: Witness = {"test": "count-hankel", "stage": d}
    if d > subject.last:
        if d <= FEW:
            yield from _if_short(
                lambda: _atoms(s := exact_moments(subject, d - 1), _orthogonal(s), d % 2)
            )
        yield from ({**witness, "bits": more} for more in (bits + 256, bits))
        return
    if (found := _recurrence(subject, d, 2 * WORK)) is None:  # its numbers may be of high degree
        yield from _if_short(partial(_exponentials, subject))
    if found := found or _recurrence(subject, d, inf):
        s, q, witness["polynomial"] = found
        yield from _if_short(lambda: _atoms(s, q, d % 2))
        yield from ({**witness, "bits": more} for more in (bits + 256, bits))


def _recurrence(
    subject: CountSubject, d: int, work: float
) -> tuple[list[Sum], list[Sum], list[t.Node]] | None:
    """The exact moments, the q of stage d, and its lower coefficients as formulas."""
    with suppress(NotShown, BadInput):
        s = exact_moments(subject, subject.last)
        with metered(Allowance(work)):
            q = _orthogonal(s[:d])
        return s, q, [spell(c) for c in q[:-1]]
    return None


def _if_short(guess: Callable[[], list[Part]]) -> list[Witness]:
    """A closed form is only for the reader's sake, so it is not worth much work or much text."""
    with suppress(NotShown, BadInput), metered(Allowance(WORK)):
        prior = guess()
        numbers = (x for part in prior for x in part if isinstance(x, t.Node))
        if prior and all(isinstance(x, t.Number) or len(to_text(x)) <= LONGEST for x in numbers):
            return [{"test": "count-prior", "prior": listed(prior)}]
    return []


def _at_the_ends(subject: CountSubject) -> list[Part]:
    """A constant rule, and the rule 0, 1."""
    if subject.kind != "rule":
        return []
    first, last = (value_at(subject.tree, y) for y in (0, subject.last - 1))
    if first.overlaps(last):
        return [Atom(t.ONE, spell(Counts().at(subject.tree, 0)))]
    return [Atom(t.ONE, t.ZERO), Atom(t.ONE, t.ONE)] if first == 0 else []


def _exponentials(subject: CountSubject) -> list[Part]:
    """The atoms of a density that is written as the carrier times a sum of terms c·x^y."""
    n, counts = subject.last, Counts()
    if subject.kind == "rule":
        return []

    def without_factorial(node: t.Node, parts: list[t.Node]) -> t.Node:
        is_gamma = isinstance(node, t.Call) and node.name == "gamma"
        falling = is_gamma and polynomial(parts[0]) == fmpq_poly([n + 1, -1])
        return t.ONE if falling else t.rebuild(node, parts)

    whole = t.divide(subject.function, subject.noise.carrier(t.Y))
    found = terms(counts.beyond(t.fold(whole, without_factorial), n + 1), counts)
    prior: list[Part] = []
    for c, x in ((term.algebraic, term.scale) for term in found if not term.algebraic.varies):
        weight = t.multiply(spell(c), t.power(spell(x + 1), t.number(n)))
        prior.append(Atom(weight, t.divide(spell(x), spell(x + 1))))
    for y, end in (0, t.ZERO), (n, t.ONE):
        extra = counts.at(whole, y) - total(term.algebraic * term.scale**y for term in found)
        prior += [Atom(spell(extra), end)] * bool(exact_sign(extra))
    return prior


def _beta(subject: CountSubject) -> list[Part]:
    """Under Beta(a, b), s_(k+1)/s_k is (k + a)/(last − 1 − k + b)."""
    n, counts = subject.last, Counts()
    if n < 2:
        return []
    if n > 2:  # the ratios must be a Möbius function of k
        u = list(moments(subject, 0, 3))
        r = [u[k + 1] / u[k] for k in range(3)]
        means = [x / (1 + x) for x in r]
        if means[0] + means[2] != 2 * means[1]:
            return []
    s = exact_moments(subject, 2)
    first, second = (s[k + 1] * inverse(s[k] + s[k + 1]) for k in (0, 1))
    size = inverse(second - first)  # the posterior mean is (k + a)/(n − 1 + a + b)
    shape = Beta(t.ONE, spell(first * size), spell(size - first * size - (n - 1)))
    if subject.kind == "rule":
        return [shape]
    unit = counts.at(shape.moment(subject.noise, 0), 0)
    return [shape._replace(weight=spell(s[0] * inverse(unit)))]


def _orthogonal(s: list[Sum]) -> list[Sum]:
    """The coefficients of the q of the stage that follows these moments."""
    odd, size = len(s) % 2, len(s) // 2
    values = [moment.rational for moment in s[odd:]]
    if None not in values and size:
        hankel = fmpq_mat([values[i : i + size] for i in range(size)])
        lower = hankel.solve(fmpq_mat([[v] for v in values[size:]]))
        return [*(number(-c) for c in lower.entries()), ONE]
    before, nodes, above, row = [ONE], [ZERO, ONE], s, s[1:]
    for d in range(1, len(s)):  # as in `first_doubt`
        c, raised = reduced(row[0] * inverse(above[0])), [ZERO] * (1 - d % 2) + nodes
        following = [reduced(x - c * y) for x, y in zip(raised, [*before, ZERO], strict=True)]
        before, nodes = nodes, following
        above, row = row, [reduced(x - c * y) for x, y in zip(row[1:], above[1:], strict=False)]
    return nodes[odd:] if s else [ONE]


def _atoms(s: list[Sum], q: list[Sum], odd: int) -> list[Part]:
    """The quadrature's atoms, if q splits into factors of degree 1 and 2; or NotShown."""
    factors = [q] if q[1:] else []
    if None not in (rational := [c.rational for c in q]):
        found = fmpq_poly(rational).factor()[1]
        factors = [[number(c / f[f.degree()]) for c in f.coeffs()] for f, _ in found]
    odds = [ZERO] * odd + [x for f in factors for x in _roots(f)]
    nodes, n = [ZERO] * odd + q, len(s)
    prior: list[Part] = []
    left = s[-1]
    for x in odds:
        quotient = [ONE]
        for c in nodes[-2:0:-1]:
            quotient.insert(0, c + x * quotient[0])
        slope = reduce(mul, (x - other for other in odds if other is not x), ONE)
        weight = reduced(total(map(mul, quotient, s)) * inverse(slope))
        left -= weight * x ** (n - 1)
        prior.append(Atom(spell(weight * (x + 1) ** (n - 1)), spell(x * inverse(x + 1))))
    return prior + [Atom(spell(left), t.ONE)] * bool(exact_sign(left))


def _roots(monic: list[Sum]) -> list[Sum]:
    if len(monic) == 2:
        return [-monic[0]]
    if len(monic) > 3:
        raise NotShown("the nodes have no closed form")
    middle = monic[1] * -HALF
    return [middle + power(middle * middle - monic[0], HALF) * side for side in (-1, 1)]

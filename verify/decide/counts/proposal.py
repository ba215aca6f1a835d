"""A prior for counts that a user proposes. Its density counts only where μ is a possible mean."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, pairwise

from verify.decide.accept import Witness
from verify.decide.counts.parts import listed
from verify.decide.counts.poisson import STARTS, prior_of
from verify.decide.prior.proposal import Mismatch, split_atoms, without_factor
from verify.decide.prior.spelling import spell
from verify.errors import NotShown
from verify.formula.numbers import show
from verify.kernel.balls import precision
from verify.kernel.checks.sign.region import Region
from verify.kernel.counts.exact import Counts
from verify.kernel.counts.mixing import Mixing, T, factors
from verify.kernel.counts.moments import value_at
from verify.kernel.counts.priors import Atom, Beta, Gamma, Mixture, Part, compare, moment_of
from verify.kernel.counts.subject import CountSubject
from verify.kernel.expr import tree as t
from verify.kernel.expr.evaluate import is_switch
from verify.kernel.expr.exact.division import cancel, reciprocal
from verify.kernel.expr.exact.germ import germ
from verify.kernel.expr.exact.heat import coefficients
from verify.kernel.expr.real import enclose
from verify.kernel.noise import CountNoise

COMPARED = 5  # counts, at which balls look for a mismatch


def atoms_of(proposal: t.Node, noise: CountNoise) -> tuple[list[Atom], t.Node]:
    """The atoms and the density; or Mismatch if an atom shows that it is no prior."""
    terms, density = split_atoms(without_factor(proposal))
    weights: dict[t.Node, t.Node] = {}
    for weight, line in terms:
        if len(c := coefficients(germ(line))) != 2:
            raise NotShown("an atom must be written as atom(mu - place)")
        at = spell(-c[0] * reciprocal(c[1]))
        at = next((known for known in weights if not compare(known, at)), at)
        slope = t.multiply(t.number(compare(spell(c[1]))), spell(c[1]))
        weights[at] = t.add(weights.get(at, t.ZERO), t.divide(weight, slope))
    atoms = [Atom(weight, at) for at, weight in weights.items() if compare(weight)]
    for weight, at in atoms:
        if compare(weight) < 0:
            raise Mismatch("it has an atom of negative weight, so it is no prior")
        if compare(at) < 0 or (noise.trials and compare(at, t.ONE) > 0):
            raise Mismatch(f"it has an atom at {show(enclose(at))}, which is not a possible mean")
    return atoms, density


@precision(80)
def witnesses(subject: CountSubject, proposal: t.Node) -> list[Witness]:
    """Raises Mismatch if the proposal is shown to be wrong, and NotShown if it cannot be read."""
    noise = subject.noise
    atoms, density = atoms_of(proposal, noise)
    for k in range(1, 200):
        if enclose(density, mu := Fraction(k, 200) if noise.trials else Fraction(k * k, 400)) < 0:
            raise Mismatch(f"it is negative at mu = {show(mu)}, so it is no prior")
    cells = list(_cells(density, noise))
    if not (atoms or cells):
        raise Mismatch("it is zero at every possible mean, so it is no prior")
    try:
        prior: list[Part] = [*atoms, *(part for cell in cells for part in _parts(cell, noise))]
        moments = [moment_of(prior, noise, j) for j in (0, 1)]
    except NotShown:
        _compare(subject, [_integrated(atoms, cells, noise, j) for j in (0, 1)])
        raise
    _compare(subject, moments)
    counts = Counts([part.mixing for part in prior if isinstance(part, Mixture)])
    if not noise.trials and any(compare(part.weight) < 0 for part in prior):
        prior = [*atoms, *prior_of(moment_of(prior[len(atoms) :], noise, 0), counts)]
    if subject.kind != "rule":
        y = noise.trials or 0 if value_at(subject.function, 0).is_zero() else 0
        ratio = cancel(counts.at(t.divide(subject.function, moments[0]), y))
        if ratio.varies:
            raise NotShown("algebra did not show the identity")
        prior = [p._replace(weight=t.multiply(spell(ratio), p.weight)) for p in prior]
    witness: Witness = {"test": "count-prior", "prior": listed(prior)}
    return [witness] if noise.trials else [{**witness, "from": start} for start in STARTS[:8]]


def _cells(density: t.Node, noise: CountNoise) -> Iterator[Mixing]:
    """The density between its knots, in t, wherever it is not 0."""
    knots, (low, high) = set(), noise.means
    for node in t.nodes(density):
        if isinstance(node, t.Comparison) or (isinstance(node, t.Call) and is_switch(node)):
            for left, right in combinations((*node.children, t.ZERO)[:2], 2):
                with suppress(NotShown):
                    if len(c := coefficients(germ(t.subtract(left, right)))) == 2:
                        knots.add(spell(-c[0] * reciprocal(c[1])))
    inside = [x for x in knots if compare(x, low) > 0 and not (high and compare(x, high) >= 0)]
    inside.sort(key=lambda x: enclose(x).mid())
    for start, end in pairwise([low, *inside, high or t.INFINITY]):
        cell = Mixing(t.Integral, t.substitute(density, {"mu": T}), T, start, end)
        if (piece := _piece(cell.weight, cell.region)) != t.ZERO:
            yield cell._replace(weight=piece)


def _piece(f: t.Node, region: Region) -> t.Node:
    def combine(node: t.Node, parts: list[t.Node]) -> t.Node:
        if is_switch(node) and not isinstance(node, t.Logic):
            return region.form(node).tree
        return t.ZERO if isinstance(node, t.Product) and t.ZERO in parts else t.rebuild(node, parts)

    return t.fold(f, combine)


def _parts(cell: Mixing, noise: CountNoise) -> list[Part]:
    """Beta or gamma densities, whose weights may have either sign; or else an integral."""
    if (cell.low, cell.high) == (t.ZERO, noise.means[1] or t.INFINITY):
        with suppress(NotShown):
            return _distributed(cell.weight, cell.region, noise)
    if noise.trials:
        raise NotShown("for binomial noise, only atoms and beta densities are confirmed")
    tilted = cell.merged(t.call("exp", t.negate(T))).body
    return [Mixture(t.ONE, t.ONE, cell._replace(weight=tilted), None)]


def _distributed(f: t.Node, region: Region, noise: CountNoise) -> list[Part]:
    """f as a sum of terms c·t^a·(1 − t)^b·e^(−rt)."""
    constants, (a, b, rate) = list[t.Node](), list[t.Node]([t.ONE] * 3)
    for k, factor in enumerate(parts := factors(f)):
        base, p = _as_power(factor)
        if not factor.varies:
            constants.append(factor)
        elif p.varies or isinstance(base, t.Product):
            break
        elif base == T:
            a = t.add(a, p)
        elif noise.trials and region.is_zero(t.add(base, T, t.MINUS_ONE)):
            b = t.add(b, p)
        elif isinstance(base, t.Call) and base.name == "exp" and not noise.trials:
            if len(c := coefficients(germ(t.substitute(base.arguments[0], {"t": t.Y})))) != 2:
                break
            constants.append(t.call("exp", t.multiply(p, spell(c[0]))))
            rate = t.subtract(rate, t.multiply(p, spell(c[1])))
        elif isinstance(expanded := region.form(factor).tree if base != factor else base, t.Sum):
            each = (t.multiply(*parts[:k], term, *parts[k + 1 :]) for term in expanded.terms)
            return [part for term in each for part in _distributed(term, region, noise)]
        else:
            break
    else:
        if min(map(compare, (a, b, rate))) <= 0:
            raise NotShown("its marginal may be infinite")
        if noise.trials:
            return [Beta(t.multiply(*constants), a, b)]
        scale = t.divide(t.ONE, rate)
        return [Gamma(t.multiply(*constants, t.power(scale, a)), a, scale, (Fraction(1),))]
    raise NotShown("it is no sum of beta or gamma densities")


def _as_power(f: t.Node) -> tuple[t.Node, t.Node]:
    if not isinstance(f, t.Power):
        return f, t.ONE
    base, exponent = _as_power(f.base)
    return base, t.multiply(exponent, f.exponent)


def _integrated(atoms: list[Atom], cells: list[Mixing], noise: CountNoise, j: int) -> t.Node:
    integrals = (cell.of(t.multiply(*[T] * j, noise.kernel(t.Y, T))) for cell in cells)
    return t.add(*(atom.moment(noise, j) for atom in atoms), *integrals)


def _compare(subject: CountSubject, moments: list[t.Node]) -> None:
    """Raise Mismatch if balls tell the proposal's marginal or rule from the subject."""
    last, pairs = subject.noise.trials or COMPARED, []
    for y in sorted({*range(min(last, COMPARED)), last}):
        with suppress(NotShown):
            given, mass = value_at(subject.function, y), value_at(moments[0], y)
            if subject.kind == "rule" and given * mass != value_at(moments[1], y):
                raise Mismatch("it gives another rule")
            pairs.append((given, mass * value_at(subject.noise.carrier(t.Y), y)))
    if subject.kind != "rule" and any(f * v != g * u for (f, g), (u, v) in combinations(pairs, 2)):
        raise Mismatch("it gives another marginal")

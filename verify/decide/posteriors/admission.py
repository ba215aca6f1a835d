"""Whether a formula is a prior: it has a value, is not negative, and keeps to the range of μ."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from flint import arb

from verify.decide.deadline import Deadline, OutOfTime
from verify.decide.landmarks import landmarks, stretches
from verify.decide.roots import grid
from verify.errors import BadInput
from verify.formula.numbers import show
from verify.formula.reading import as_tree
from verify.formula.text import to_text
from verify.kernel.balls import ball, precision
from verify.kernel.expr import tree as t
from verify.kernel.expr.functions import FUNCTIONS, has_special
from verify.kernel.expr.pieces import around
from verify.kernel.expr.real import enclose
from verify.kernel.noise import Noise
from verify.kernel.work import metered
from verify.priors.convolution import density_of
from verify.priors.typed import Part, finite_ends, has_atom, has_mu, parts_of

SECONDS = 0.5  # to look for knots
ASIDE = Fraction(381_966, 10**15)  # a step this irregular leaves an isolated point
SPREAD = [Fraction(side * k**3, 67) for k in range(1, 13) for side in (1, -1)]
# None of these is negative if its first argument is not.
KEEP_SIGN = "hyperu", "gamma", "sinh", "tanh", "atan", "erf"


class Range(NamedTuple):
    """The range of a variable. An end that is None is infinite."""

    low: t.Node | None
    high: t.Node | None
    is_whole: bool = False

    @classmethod
    def of(cls, node: t.Bound) -> "Range":
        return cls(*finite_ends(node), isinstance(node, t.Summation))


Ranges = dict[str, Range]


class TypedPrior(NamedTuple):
    typed: str | None  # as it was given, if that was as text
    tree: t.Node
    parts: list[Part]
    is_shown: bool  # to be nowhere negative

    @property
    def formula(self) -> str:
        return to_text(self.tree)


@precision(128)
def admitted(prior: object, noise: Noise, seconds: float) -> TypedPrior:
    """Raises BadInput for what is shown to be no prior."""
    deadline = Deadline.after(seconds)
    try:
        tree = as_tree(prior, "mu")
        parts = _merged(list(parts_of(t.fold(tree, _zero_elsewhere))))
    except BadInput as error:
        raise BadInput(f"in the prior: {error}") from None
    signs = _Signs(deadline.share(0.25))
    atoms, others = ([p for p in parts if (p.place is None) == kind] for kind in (False, True))
    for part in atoms:
        _check_atom(part, noise, signs)
    density = density_of(others)
    if not has_special(density):
        _check_density(density, _points(density), noise)
    if not (is_shown := signs.proves(density, {"mu": Range(*noise.means)})):
        with suppress(OutOfTime), metered(deadline.share(0.2)):
            _check_density(density, signs.suspects + SPREAD, noise)
    is_shown = is_shown and all(signs.proves(part.mixed(part.weight), {}) for part in atoms)
    return TypedPrior(prior if isinstance(prior, str) else None, tree, parts, is_shown)


def _zero_elsewhere(node: t.Node, children: list[t.Node]) -> t.Node:
    """Where no condition of piecewise(...) holds, a prior is 0. So it is where an indicator is 0,
    whether or not the other factors have a value."""
    if isinstance(node, t.Bound):
        return type(node)(t.fold(node.body, _zero_elsewhere), node.variable, node.low, node.high)
    node = t.ZERO if node == t.UNDEFINED else t.rebuild(node, children)
    for k, factor in enumerate(factors := t.factors_of(node)):
        is_indicator = isinstance(factor, t.Piecewise) and factor.values == (t.ONE, t.ZERO)
        if is_indicator and has_mu(factor) and not has_atom(node):
            rest = t.multiply(*factors[:k], *factors[k + 1 :])
            return t.Piecewise(factor.children[:1], (rest, t.ZERO))
    return node


def _merged(parts: list[Part]) -> list[Part]:
    """With one part for the atoms that are written at one place."""
    masses: dict[tuple[t.Node, tuple[t.Bound, ...]], list[t.Node]] = {}
    for weight, place, over in parts:
        if place is not None:
            masses.setdefault((place, over), []).append(weight)
    atoms = [Part(t.add(*weights), *where) for where, weights in masses.items()]
    return [part for part in parts if part.place is None] + atoms


def _ranges(part: Part) -> Ranges:
    return {node.variable: Range.of(node) for node in part.over}


def _check_atom(part: Part, noise: Noise, signs: "_Signs") -> None:
    assert part.place is not None
    for weight, place in part.instances(20):
        if not (at := enclose(place)).is_finite():
            raise BadInput("the place of one of the prior's atoms has no value")
        if (mass := enclose(weight)) < 0:
            raise BadInput(f"the prior has an atom of negative weight at mu = {show(at)}")
        if not (mass.is_finite() or part.over):
            raise BadInput(f"the weight of the prior's atom at mu = {show(at)} has no value")
    for end, side in zip(noise.means, (1, -1), strict=True):
        if end is None:
            continue
        room = t.multiply(t.number(side), t.subtract(part.place, end))
        if not signs.proves(room, _ranges(part)):
            bound = f"{'at least' if side > 0 else 'at most'} {to_text(end)}"
            raise BadInput(f"under {noise.name} noise, the place of every atom must be {bound}")


def _points(density: t.Node) -> list[Fraction]:
    """Where a density may show itself to be negative or undefined."""
    in_y = t.substitute(density, {"mu": t.Y})
    marks = landmarks(in_y, Deadline.after(SECONDS))
    return [*(stretch.point for stretch in stretches(marks)[:200]), *grid(in_y)]


def _check_density(density: t.Node, points: list[Fraction], noise: Noise) -> None:
    low, high = (end and enclose(end) for end in noise.means)

    def values(x: Fraction) -> Iterator[arb]:
        yield enclose(density, around(x + ASIDE))
        yield enclose(density, x + 2 * ASIDE, 1024)

    for x in points:
        if (low is None or ball(x) >= low) and (high is None or ball(x + 2 * ASIDE) < high):
            if next(values(x)) < 0:
                raise BadInput(f"the prior is negative around mu = {show(x)}")
            if abs(x) < 100 and not has_special(density) and not any(map(arb.is_finite, values(x))):
                hint = "multiply it by a condition such as (mu > 0)"
                raise BadInput(f"the prior has no value around mu = {show(x)}: {hint}")


def _is_plain(tree: t.Node, ranges: Ranges) -> bool:
    """Whether the formula's shape shows that it is not negative, wherever it has a value."""

    def combine(node: t.Node, parts: list[bool]) -> bool:
        match node:
            case t.Number(value):
                return value >= 0
            case t.Variable(name):
                low = ranges[name].low
                return low is not None and not low.varies and bool(enclose(low) >= 0)
            case t.Bound(body, name):
                return _runs_upwards(node) and _is_plain(body, ranges | {name: Range.of(node)})
            case t.Sum() | t.Product() | t.Call("min") if all(parts):
                return True
            case t.Power(_, t.Number(n)) if n.denominator > 1 or n % 2 == 0:
                return True
            case t.Power(_, exponent) if exponent.varies and not any(
                r.is_whole for r in ranges.values()
            ):
                return True  # only in a sum can such a power have a negative base, as (−1)ᵏ has
            case t.Power() if parts[0]:
                return True
            case t.Call(name) if name in KEEP_SIGN and parts[0]:
                return True
            case t.Piecewise(conditions):
                return all(parts[len(conditions) :])
            case t.Call("max"):
                return any(parts)
            case t.Call("log", (t.Sum((*terms, t.Number(least))),)) if parts[0] and least >= 1:
                return all(_is_plain(term, ranges) for term in terms)
            case t.Call("abs") | t.Pi():
                return True
            case t.Call(name) if name in FUNCTIONS and FUNCTIONS[name].positive:
                return True
            case t.Comparison() | t.Logic():
                return False
        return not node.varies and bool(enclose(node) >= 0)

    return t.fold(tree, combine)


def _runs_upwards(node: t.Bound) -> bool:
    if isinstance(node, t.Summation) or node.low == t.MINUS_INFINITY or node.high == t.INFINITY:
        return True
    if node.low in t.INFINITE or node.high in t.INFINITE:
        return False
    width = t.subtract(node.high, node.low)
    return not width.varies and bool(enclose(width) >= 0)


class _Signs:
    """Proofs that a formula is not negative: by its shape, and then by the prover."""

    def __init__(self, deadline: Deadline) -> None:
        self.deadline, self.suspects = deadline, list[Fraction]()

    def proves(self, tree: t.Node, ranges: Ranges) -> bool:
        if _is_plain(tree, ranges):
            return True
        if isinstance(tree, t.Bound):
            inner = ranges | {tree.variable: Range.of(tree)}
            return _runs_upwards(tree) and self.proves(tree.body, inner)
        if isinstance(tree, t.Sum) and has_special(tree):
            return all(self.proves(term, ranges) for term in tree.terms)
        kept = [
            factor.base if isinstance(factor, t.Power) and t.is_reciprocal(factor) else factor
            for factor in t.factors_of(tree)
            if isinstance(factor, t.Piecewise) or not _is_plain(factor, ranges)
        ]
        if len(kept) == 1 and has_special(kept[0]) and kept[0] != tree:
            return self.proves(kept[0], ranges)
        return self._by_the_prover(t.multiply(*kept), ranges)

    def _by_the_prover(self, tree: t.Node, ranges: Ranges) -> bool:
        from verify.decide.prove import prove_statement

        if self.deadline.expired or not tree.varies:
            return False
        letters = {name: t.Variable(f"x{k}") for k, name in enumerate(ranges)}
        region = [
            t.Comparison(t.Variable(name), relation, end)
            for name in sorted(t.free_names(tree))
            for relation, end in zip(
                (">=", "<=") if ranges[name].is_whole else "><", ranges[name][:2], strict=True
            )
            if end is not None
        ]
        sides: list[list[t.Node]] = [[]]
        if has_mu(tree) and ranges["mu"] == Range(None, None) and not enclose(tree).is_finite():
            # It may have no value at 0, and one point of a density does not matter.
            sides = [[t.Comparison(t.MU, relation, t.ZERO)] for relation in "<>"]
        claim = t.substitute(t.Comparison(tree, ">=", t.ZERO), letters)
        for conditions in ((*region, *side) for side in sides):
            where = t.substitute(t.Logic("and", conditions), letters) if conditions else None
            try:
                proved = prove_statement(claim, where, self.deadline.remaining)
            except BadInput:  # it is past the prover's limits, or has no value somewhere
                return False
            if "mu" in ranges and (point := (proved.counterexample or {}).get("x0")):
                self.suspects.append(Fraction(show(enclose(as_tree(point)), 30)))
            if proved.verdict != "true":
                return False
        return True

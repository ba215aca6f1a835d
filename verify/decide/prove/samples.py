"""Values at sample points of a region. They steer the searches, and prove nothing."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import reduce
from operator import add, mul
from random import Random

from flint import arb

from verify.errors import NotShown
from verify.kernel.balls import ball, sign
from verify.kernel.checks.sign.region import Bound, Fact, Region, variables
from verify.kernel.expr import tree as t
from verify.kernel.expr.evaluate import evaluate, is_switch
from verify.kernel.expr.ranges import Range
from verify.kernel.expr.real import NAN, Real
from verify.kernel.work import spend

Sample = dict[str, arb]

# Where to look: at these shares of a bounded interval, and at these distances from a lone end.
SMALL = [2.0**-k for k in (40, 24, 14, 9, 7, 6)]
SHARES = [0.0, *SMALL, *(k / 32 for k in range(1, 32)), *(1 - x for x in SMALL[::-1]), 1.0]
DISTANCES = [0.0, *SMALL, 1 / 32, 1 / 16, *(k / 8 for k in range(1, 16))]
DISTANCES += [2, 2.5, 3, 3.5, 4, 5, 6, 8, 11, 16, 23, 32, 64, 256, 2**12, 2**20]


class Samples(list[Sample]):
    """Points at which formulas are evaluated all at once. Each part's values are remembered."""

    def __init__(self, points: Iterable[Sample]) -> None:
        super().__init__(points)
        self._known: dict[t.Node, list[arb]] = {}

    def values(self, f: t.Node) -> list[arb]:
        """One is not finite where f has no value."""
        if (known := self._known.get(f)) is not None:
            return known
        found: list[list[arb]] = []
        for node, places in f.steps:
            if (known := self._known.get(node)) is None:
                spend(6 + len(self) * len(places) / 2)
                self._known[node] = known = self._of(node, [found[k] for k in places])
            found.append(known)
        return found[-1]

    def signs(self, f: t.Node) -> set[int | None]:
        """0 stands for too small to tell, and None for no value."""
        return set(map(rough_sign, self.values(f)))

    def where(self, facts: Iterable[Fact]) -> "Samples":
        checks = [[rough_sign(x) in signs for x in self.values(g)] for g, signs in facts]
        return Samples(sample for sample, *passed in zip(self, *checks, strict=True) if all(passed))

    def _of(self, node: t.Node, parts: list[list[arb]]) -> list[arb]:
        match node:
            case t.Variable(name):
                return [sample[name] for sample in self]
            case t.Number(c):
                return [ball(c)] * len(self)
            case t.Sum() | t.Product():
                join = add if isinstance(node, t.Sum) else mul
                return reduce(lambda left, right: list(map(join, left, right)), parts)
            case t.Power() if (n := t.integer_exponent(node)) and 0 < n < 9:
                return self._of(t.Product(()), parts[:1] * n)
            case t.Power():
                return [NAN if u == 0 == v else u**v for u, v in zip(*parts, strict=True)]
            case t.Call("erfc"):  # far out, flint's bound for a ball is too loose
                return [
                    u.lower().erfc().union(u.upper().erfc()) if u > 8 else u.erfc()
                    for u in parts[0]
                ]
            case t.Call(name) if not is_switch(node):
                return list(map(getattr(arb, name), parts[0]))
        return [_slowly(node, sample) for sample in self]


def _slowly(f: t.Node, sample: Sample) -> arb:
    with suppress(NotShown):
        return arb(evaluate(f, Real(sample)))
    return NAN


def value(f: t.Node, sample: Sample) -> arb:
    return ball(f.value) if isinstance(f, t.Number) else Samples([sample]).values(f)[0]


def total(values: Iterable[arb]) -> arb:
    """A key to sort by."""
    return sum(values, arb(0)).mid()


def rough_sign(x: arb) -> int | None:
    return sign(x) or 0 if x.is_finite() else None


def linked(facts: Iterable[Fact], names: frozenset[str]) -> tuple[Fact, ...]:
    """The facts that bear on these variables, even by way of others."""
    near = tuple(fact for fact in facts if variables(fact.formula) & names)
    wider = names.union(*(variables(g) for g, _ in near))
    return near if wider == names else linked(facts, wider)


def interval(region: Region, x: str, sample: Sample) -> list[arb | None]:
    """The ends for x, as far as the variables that have values settle them."""
    ends = [e.value if e.value.is_finite() else None for e in region.box.get(x, Range()).ends]
    for bound in region.bounds:
        if bound.variable == x and variables(bound.end) <= sample.keys():
            end, old = value(bound.end, sample), ends[bound.side < 0]
            if end.is_finite() and (old is None or not (end - old) * bound.side < 0):
                ends[bound.side < 0] = end
    return ends


def along(low: arb | None, high: arb | None) -> list[arb]:
    """Points in increasing order, which crowd towards the ends, and on a long interval at 0."""
    points = []
    if low is not None and high is not None:
        points += [low + (high - low) * share for share in SHARES[1:-1]]
    if not points or high - low > 100:  # type: ignore[operator]
        for end, side in ((low, 1), (high, -1)):
            points += [] if end is None else [end + side * d for d in (*DISTANCES, 16 * abs(end))]
        if (low is None or low < -4) and (high is None or high > 4):
            points += [arb(side * d) for d in DISTANCES[1:] for side in (1, -1)] + [arb(0)]
    inside = [x for x in points if (low is None or x > low) and (high is None or x < high)]
    return [x for x in (low, *sorted(inside, key=arb.mid), high) if x is not None]


def _scattered(region: Region, names: Sequence[str], random: Random) -> Sample:
    sample: Sample = {}
    for x in random.sample(names, len(names)):
        low, high = interval(region, x, sample)
        if low is not None and high is not None and not high - low > 100:
            share = random.choice(SHARES[:3] + SHARES[-3:] + SHARES)
            sample[x] = high if share == 1 else low + (high - low) * share
        else:
            starts = [(s, end) for s, end in ((1, low), (-1, high)) if end is not None]
            side, start = random.choice(starts or [(1, arb(0)), (-1, arb(0))])
            sample[x] = start + side * random.choice(DISTANCES)
    return sample


def samples_of(region: Region, names: Sequence[str], count: int = 72, seed: int = 0) -> Samples:
    """Points that satisfy the facts about these variables: in one variable, in increasing order."""
    facts = [fact for fact in region.facts if variables(fact.formula) <= set(names)]
    if len(names) < 2:
        points = [{x: c} for x in names for c in along(*interval(region, x, {}))]
        return Samples(points if names else [{}]).where(facts)
    random, found = Random(seed), list[Sample]()
    for _ in range(8):
        if len(found) < count * 2 // 3:
            found += Samples(_scattered(region, names, random) for _ in range(count)).where(facts)
    return Samples(found)


def tightest(bounds: list[Bound], samples: Samples) -> Bound | None:
    """Of bounds on one side of one variable, one that implies the others."""
    for bound in reversed(bounds):
        gaps = (t.subtract(bound.end, other.end) for other in bounds if other.end != bound.end)
        if all(-bound.side not in samples.signs(gap) for gap in gaps):
            return bound
    return None

"""The search for an exact point: of a region, or at which a statement fails or has no value."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, islice, pairwise, product, repeat
from random import Random

from flint import arb, arb_mat, ctx

from verify.decide.prove.samples import (
    Sample,
    Samples,
    interval,
    rough_sign,
    samples_of,
    total,
    value,
)
from verify.decide.prove.solving import crossing, guesses, solutions
from verify.errors import BadInput, NotShown
from verify.kernel.balls import precision
from verify.kernel.checks.sign.region import Fact, Region
from verify.kernel.checks.statement import Point, holds
from verify.kernel.expr import tree as t
from verify.kernel.expr.calculus import substitute

SIMPLE = [Fraction(x) for x in (0, 1, -1, 2, "1/2", -2, "-1/2", 3, "1/3", 10, -10, "1/10")]
SATURATING = ("erf", "erfc", "tanh")  # far out, their digits cancel unless they are rewritten
FAR = [arb(10) ** k for k in (2, 3, 4, 5, 6, 9, 12, 20, 40, 70, 100, 300, 1000, 3000)]


class Points:
    """It looks in a region for a point at which a formula has one of some signs."""

    def __init__(self, region: Region, names: tuple[str, ...], target: Fact) -> None:
        self.region, self.names, self.facts = region, names, (*region.facts, target)
        if any(getattr(node, "name", "") in SATURATING for node in t.nodes(target.formula)):
            with suppress(NotShown):
                target = Fact(region.form(target.formula).tree, target.signs)
        self.target, self.doubts = target, 0
        self.f = target.formula if -1 in target.signs else t.negate(target.formula)  # to minimise
        self.touching: list[Sample] = []  # where only an exact zero would serve
        self.tried: set[tuple[t.Node, ...]] = set()

    def quickly(self) -> Point | None:
        """Among simple points and samples."""
        return self._first(chain(self._simple(), self._near(samples_of(self.region, self.names))))

    def thoroughly(self, suspects: list[Sample], seed: int) -> Point | None:
        """Also at zeros of the formulas' parts, far out, and downhill from the lowest points."""
        with precision(max(ctx.prec, 400)):
            landmarks = list(self._landmarks())
            starts = [{x: value(c, {}) for x, c in point.items()} for point in landmarks]
            starts += [sample for sample in suspects if sample.keys() == set(self.names)]
            starts += samples_of(self.region, self.names, 200, seed + 1)
            random = Random(seed)
            searches = (
                chain(starts, self._far(starts, random), self._along_a_line(random)),
                self._beside(starts, random),
                chain.from_iterable(map(self._descent, self._lowest(starts, random))),
            )
            rational = [p for p in landmarks if all(isinstance(c, t.Number) for c in p.values())]
            touching = chain.from_iterable(map(self._exact, self._touching()))
            return self._first(chain(rational, *map(self._near, searches), landmarks, touching))

    def _first(self, points: Iterable[Point]) -> Point | None:
        for point in points:
            if (key := tuple(point[x] for x in self.names)) not in self.tried:
                self.tried.add(key)
                with suppress(NotShown, BadInput):
                    sample = {x: value(c, {}) for x, c in point.items()}
                    if self._may_serve(sample) and all(holds(fact, point) for fact in self.facts):
                        return point
        return None

    def _may_serve(self, sample: Sample) -> bool:
        """Exact algebra is slow, so only a few points get the benefit of the doubt."""
        if not all(c.is_finite() for c in sample.values()):
            return False
        for g, signs in (*self.region.facts, self.target):
            if (sign := rough_sign(value(g, sample))) and sign not in signs:
                return False
        self.doubts += sign not in self.target.signs
        return sign in self.target.signs or self.doubts < 12

    def _near(self, samples: Iterable[Sample]) -> Iterator[Point]:
        """Exact points beside the samples that seem to serve."""
        hopeful = chain.from_iterable(map(self._hopeful, _batches(samples)))
        return chain.from_iterable(map(self._exact, islice(hopeful, 12)))

    def _hopeful(self, samples: Samples) -> Iterator[Sample]:
        samples = samples.where(self.region.facts)
        for sample, x in zip(samples, samples.values(self.target.formula), strict=True):
            if (sign := rough_sign(x)) and sign in self.target.signs:
                yield sample
            elif (
                0 in self.target.signs
                and abs(x) < 1e-30
                and all(abs(c) < 1e4 for c in sample.values())
            ):
                self.touching.append(sample)

    def _touching(self) -> Iterator[Sample]:
        """Those with coordinates of a moderate size first."""
        unique = {str([c.str(8, radius=False) for c in s.values()]): s for s in self.touching}
        yield from sorted(
            unique.values(), key=lambda s: total(abs(c) + 1 / (abs(c) + 1e-3) for c in s.values())
        )[:16]

    def _is_inside(self, sample: Sample) -> bool:
        return bool(Samples([sample]).where(self.region.facts))

    def _exact(self, sample: Sample) -> Iterator[Point]:
        """Ever longer roundings; each also with its coordinates moved onto the ends beside them."""
        with suppress(BadInput):
            for digits in (1, 2, 3, 4, 6, 9, 13, 20, 30, 50, 80, 120, ctx.prec // 3):
                point = {x: _rounded(c, digits) for x, c in sample.items()}
                yield point
                for bound in self.region.bounds:
                    if not bound.strict and abs(value(bound.fact.formula, sample)) < 1e-20:
                        point = point | {bound.variable: substitute(bound.end, point)}
                yield point
                if digits == 3:
                    yield {x: next(guesses(c), point[x]) for x, c in sample.items()}

    def _simple(self) -> Iterator[Point]:
        """Small rationals; with one variable solved for, if a condition is an equation."""
        count = len(self.names)
        values: list[t.Node] = list(
            map(t.number, SIMPLE[: 12 if count < 3 else 5 if count < 4 else 3])
        )
        grid = chain(([c] * count for c in values), islice(product(values, repeat=count), 250))
        equations = [g for g, signs in self.region.facts if signs == {0}]
        solved = [(x, r) for g in equations for x in self.names for r in solutions(g, x, Region())]
        for coordinates in grid:
            yield (point := dict(zip(self.names, coordinates, strict=True)))
            yield from (point | {x: substitute(root, point)} for x, root in solved)

    def _landmarks(self) -> Iterator[Point]:
        """Where a sum or an argument in a formula is 0, as at the centre of a narrow bump."""
        nodes = [node for g, _ in self.facts for node in t.nodes(g) if node.varies]
        parts = [node for node in nodes if isinstance(node, t.Sum | t.Call) and node.size < 200][
            :40
        ]
        roots = {x: [r for g in parts for r in solutions(g, x, self.region)] for x in self.names}
        fixed = {x: list(dict.fromkeys(r for r in rs if not r.varies)) for x, rs in roots.items()}
        choices = ([*fixed[x], *map(t.number, SIMPLE[:5])] for x in self.names)
        for coordinates in islice(product(*choices), 100):
            yield (point := dict(zip(self.names, coordinates, strict=True)))
            moving = ((x, root) for x in self.names for root in roots[x] if root.varies)
            with suppress(BadInput):
                yield from (point | {x: substitute(root, point)} for x, root in islice(moving, 8))

    def _far(self, starts: list[Sample], random: Random) -> Iterator[Sample]:
        """One coordinate, or all, very large or very near to an end."""
        for size in FAR:
            for start in random.sample(starts, min(len(starts), len(self.names) ** 2)) or [{}]:
                start = dict.fromkeys(self.names, arb(1)) | start
                yield from ({x: c * k for x, c in start.items()} for k in (size, 1 / size))
                for x in self.names:
                    ends = [end for end in interval(self.region, x, start) if end is not None]
                    places = [
                        size,
                        -size,
                        *(e + s / size for e in [arb(0), *ends] for s in (1, -1)),
                    ]
                    yield from (start | {x: c} for c in places)

    def _along_a_line(self, random: Random) -> Iterator[Sample]:
        """In one variable: a fine grid, and each place where one of the formulas changes sign."""
        for x in self.names if len(self.names) == 1 else ():
            coarse = [sample[x] for sample in samples_of(self.region, self.names)]
            fine = [
                a + (b - a) * (k + random.random()) / 8
                for a, b in pairwise(coarse)
                for k in range(8)
            ]
            values = [y.mid() for y in Samples({x: c} for c in fine).values(self.f)]
            yield from ({x: c} for c, y in zip(fine, values, strict=True) if y < 0)
            dips = [k for k in range(1, len(fine) - 1) if values[k - 1] > values[k] < values[k + 1]]
            for k in sorted(dips, key=values.__getitem__)[:24]:
                yield from self._descent({x: fine[k]})
            for g, _ in self.facts:
                grid = fine or [arb(k) / 4 for k in range(-200, 200)]
                heights = Samples({x: c} for c in grid).values(g)
                for (a, u), (b, v) in pairwise(zip(grid, heights, strict=True)):
                    if u * v < 0:
                        middle = crossing(g, x, a, b, 120)
                        yield from ({x: middle + d} for d in (0, 1e-9, -1e-9, 1e-25, -1e-25))

    def _lowest(self, starts: list[Sample], random: Random) -> list[Sample]:
        within = Samples(starts).where(self.region.facts)
        heights = [(y.mid(), k) for k, y in enumerate(within.values(self.f)) if y.is_finite()]
        inside = [within[k] for _, k in sorted(heights)]
        moderate = [s for s in inside if all(abs(c) < 20 for c in s.values())]
        return inside[:3] + moderate[:3] + random.sample(moderate, min(len(moderate), 6))

    def _beside(self, starts: list[Sample], random: Random) -> Iterator[Sample]:
        """A statement that is barely false fails close to where its sides touch."""
        touching = [
            s for s, y in zip(starts, Samples(starts).values(self.f), strict=True) if abs(y) < 1e-40
        ]
        for start in touching[:12] + random.sample(touching, min(len(touching), 12)):
            for k in (1, 2, 3, 4, 6, 8, 11, 15, 20, 30, 45, 70):
                for _ in range(2 * len(self.names)):
                    steps = {x: arb(2) ** -k * random.randint(-4, 4) / 4 for x in start}
                    yield {x: c + steps[x] for x, c in start.items()}

    def _descent(self, start: Sample) -> Iterator[Sample]:
        """Newton's method, damped, with derivatives from differences of long numbers."""
        here, damping = {x: c.mid() for x, c in start.items()}, arb(0)
        height = value(self.f, here).mid()
        for _ in range(30 if self.names else 0):
            gradient, hessian = self._derivatives(here)
            for _ in range(10):
                matrix = hessian + damping * arb_mat([[int(x == y) for x in here] for y in here])
                with suppress(ZeroDivisionError):
                    step = matrix.solve(gradient, algorithm="approx").entries()
                    there = self._clipped(
                        {x: (here[x] - d).mid() for x, d in zip(here, step, strict=True)}
                    )
                    if value(self.f, there) < height and self._is_inside(there):
                        break
                size = sum(map(abs, hessian.entries() + gradient.entries()))
                damping = (damping * 8 + size / 10**4).mid()
            else:
                break
            here, height, damping = there, value(self.f, there).mid(), damping / 64
            if height < 1e-90:
                break
        yield here

    def _clipped(self, sample: Sample) -> Sample:
        for bound in self.region.bounds:
            if not bound.strict and value(bound.fact.formula, sample) < 0:
                sample = sample | {bound.variable: value(bound.end, sample)}
        return sample

    def _derivatives(self, at: Sample) -> tuple[arb_mat, arb_mat]:
        h = arb(2) ** (-ctx.prec // 3)

        def moved(*names: str) -> arb:
            return value(self.f, {x: c + h * names.count(x) for x, c in at.items()}).mid()

        base, once = moved(), {x: moved(x) for x in at}
        bends = [[(moved(x, y) - once[x] - once[y] + base) / h / h for x in at] for y in at]
        slopes = [[(once[x] - base) / h - bends[k][k] * h / 2] for k, x in enumerate(at)]
        return arb_mat(slopes).mid(), arb_mat(bends).mid()


def _batches(samples: Iterable[Sample]) -> Iterator[Samples]:
    rest = iter(samples)
    for size in chain((1, 2, 4, 8, 16), repeat(64)):
        if not (batch := Samples(islice(rest, size))):
            return
        yield batch


def _rounded(x: arb, digits: int) -> t.Node:
    if not abs(x) < arb(10) ** 3500 or not abs(x) > arb(10) ** -3500:
        return t.ZERO
    return t.number(Fraction(x.mid().str(digits, radius=False, more=True)))

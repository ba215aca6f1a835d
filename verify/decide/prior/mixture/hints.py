"""The cuts, lemmas, scalings and points with which the kernel settles signs and convergence."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import permutations, product

from verify.decide.accept import Witness
from verify.decide.deadline import OutOfTime
from verify.errors import NotShown
from verify.formula.gaussians import in_order, turning_points, zeros
from verify.kernel.checks.mixture.cells import NAMES, Cell, Hints, Lemma, Unproved
from verify.kernel.checks.mixture.convergence import Convergence, Scaling, Term
from verify.kernel.checks.mixture.mass import Point
from verify.kernel.checks.mixture.tails import UNSETTLED
from verify.kernel.checks.sign.region import Fact, Region, variables
from verify.kernel.expr import forms
from verify.kernel.expr import tree as t
from verify.kernel.expr.ranges import NONNEGATIVE, POSITIVE
from verify.kernel.expr.real import enclose
from verify.kernel.measure import Mixture, Over
from verify.kernel.work import metered

MAX_LEMMAS, LEMMA_WORK = 12, 1e6
DEGREES = [Fraction(k, 2) for k in (2, -2, 1, -1, 4, -4)]  # of a scale, in another variable


class Prompter:
    """It runs the kernel's own routines, and gives them each hint that they turn out to need."""

    def __init__(
        self, mixtures: Sequence[Mixture], terms: Sequence[Term], knots: list[t.Node]
    ) -> None:
        formulas = [*(f for m in mixtures for f in m[1:]), *(term.integrand for term in terms)]
        ranges = [o for m in mixtures for o in m.ranges] + [o for x in terms for o in x.ranges]
        cuts = {}
        for name in NAMES:
            flat = (x for mixture in mixtures for x in zeros(mixture.a, name, Region()))
            origin = [t.ZERO] * any(o.kind is t.Summation for m in mixtures for o in m.ranges)
            points = in_order([*turning_points(formulas, name), *flat, *origin])
            own = [over for over in ranges if (over.kind, over.variable) == (t.Integral, name)]
            cuts[name] = [x for x in points if any(_is_inside(x, over) for over in own)]
        self.convergence = Convergence(Hints(cuts | {"y": knots}))
        self.lemmas: list[Witness] = []
        self.names = sorted({over.variable for over in ranges})

    @property
    def hints(self) -> Hints:
        return self.convergence.hints

    @property
    def fields(self) -> Witness:
        cuts = {name: points for name, points in self.hints.cuts.items() if points}
        scalings = [scaling._asdict() for scaling in self.convergence.scalings]
        fields = {"cuts": cuts, "lemmas": self.lemmas, "scalings": scalings}
        return {name: value for name, value in fields.items() if value}

    def settle(self, task: Callable[[Convergence], object]) -> None:
        while True:
            try:
                task(self.convergence)
            except Unproved as failure:
                if len(self.lemmas) >= MAX_LEMMAS or not self._prove(failure):
                    raise
            except NotShown as failure:
                if str(failure) != UNSETTLED or not self._rescale(task):
                    raise
            else:
                return

    def _rescale(self, task: Callable[[Convergence], object]) -> bool:
        for (x, other), k in product(permutations(self.names, 2), DEGREES):
            scaling = Scaling(x, t.power(t.Variable(other), t.number(k)))
            scaled = self.convergence._replace(scalings=[*self.convergence.scalings, scaling])
            with suppress(NotShown):
                task(scaled)
                self.convergence = scaled
                return True
        return False

    def _prove(self, failure: Unproved) -> bool:
        """The sign of the formula if it has one variable, or else of a factor that has."""
        cell, (f, signs) = failure.cell, failure.needed
        region = self.hints.region(cell)
        values = [enclose(t.substitute(f, point)) for point in _samples(cell)]
        if any(x < 0 for x in values) and -1 not in signs:
            return False
        if any(x >= 0 for x in values) and signs == {-1}:
            return False
        factors = [
            forms.tree_of(atom) for atom, _ in forms.in_order(forms.factored(region.form(f))[1])
        ]
        for g, over in product([*factors, f], cell):
            if variables(g) == {over.variable} and len(region.possible(g)) > 1:
                for strict in (True, False) if 0 in signs else (True,):
                    if self._add_lemma(g, over, strict):
                        return True
        return False

    def _add_lemma(self, g: t.Node, over: Over, strict: bool) -> bool:
        from verify.decide.prove import search
        from verify.decide.prove.task import Quota, Search, Task

        where = Over(t.Integral, "t", *over[2:])
        if over.kind is t.Summation:  # the lemma's interval is open
            half = t.HALF
            low, high = (
                e if e in t.INFINITE else t.add(e, d)
                for e, d in zip(over[2:], (t.negate(half), half), strict=True)
            )
            where = where._replace(low=low, high=high)
        g = t.substitute(g, {over.variable: t.Variable("t")})
        if any(enclose(t.substitute(g, point)) < 0 for point in _samples((where,))):
            g = t.negate(g)
        lemma = Lemma(Fact(g, POSITIVE if strict else NONNEGATIVE), where)
        if lemma in self.hints.lemmas:
            return False
        try:
            with metered(quota := Quota(LEMMA_WORK)):
                region = self.hints.region([where])
                proof = Task(g, region, strict, Search(search.prove), 1, quota).prove()
        except (NotShown, OutOfTime):
            return False
        self.lemmas.append({"formula": g, **ends_of(where), "strict": strict, **proof})
        hints = self.hints._replace(lemmas=[*self.hints.lemmas, lemma])
        self.convergence = self.convergence._replace(hints=hints)
        return True

    def points(self, mixture: Mixture, closely: bool = False) -> Iterator[Point]:
        """A few in each cell. To look `closely` is to take many along a single range."""
        for cell in self.hints.cells(mixture.ranges):
            yield from _samples(cell)
            if closely and len(cell) == 1:
                yield from ({cell[0].variable: x} for x in _along(cell[0]))


def ends_of(over: Over) -> Witness:
    pairs = ("from", over.low), ("to", over.high)
    return {name: end for name, end in pairs if end not in t.INFINITE}


def _is_inside(x: t.Node, over: Over) -> bool:
    gaps = (pair for pair in ((x, over.low), (over.high, x)) if not t.INFINITE.keys() & pair)
    return all(enclose(t.subtract(*pair), bits=256) > 0 for pair in gaps)


def _samples(cell: Cell) -> Iterator[Point]:
    for values in product(*map(_on_range, cell)):
        yield {over.variable: x for over, x in zip(cell, values, strict=True)}


def _on_range(over: Over) -> list[t.Node]:
    _, _, low, high = over
    if low not in t.INFINITE and high not in t.INFINITE and over.kind is t.Integral:
        shares = (t.number(Fraction(k, 1000)) for k in (500, 1, 999))
        return [t.add(low, t.multiply(share, t.subtract(high, low))) for share in shares]
    steps = (0, 1, 2, 100) if over.kind is t.Summation else (2, Fraction(1, 100), 100)
    if low in t.INFINITE and high in t.INFINITE:
        return [t.number(k) for k in (*steps, -100)]
    start, side = (high, -1) if low in t.INFINITE else (low, 1)
    return [t.add(start, t.number(side * k)) for k in steps]


def _along(over: Over) -> Iterator[t.Node]:
    """Even steps from each finite end, or from 0; and for an integral, some very short ones."""
    kind, _, low, high = over
    starts = [(end, side) for end, side in ((low, 1), (high, -1)) if end not in t.INFINITE]
    steps = [Fraction(k) for k in range(40)]
    if kind is t.Integral:
        steps = [*(k / 4 for k in steps[1:]), *(Fraction(1, 10**k) for k in (4, 9, 20, 40))]
    is_bounded = kind is t.Integral and len(starts) == 2
    unit = t.divide(t.subtract(high, low), t.number(10)) if is_bounded else t.ONE
    for step, (start, side) in product(steps, starts or [(t.ZERO, 1), (t.ZERO, -1)]):
        yield t.add(start, t.multiply(t.number(side * step), unit))

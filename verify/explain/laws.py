"""A mixture of Gaussians as the law of μ: a density, a series of atoms, or a mixture of normals.

A scale mixture is put in terms of its variance, so that it has one form however it was written.
"""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from verify.errors import NotShown
from verify.formula.gaussians import (
    NoMixture,
    gaussians,
    polynomial,
    solved,
    zeros,
)
from verify.formula.tidying import readable
from verify.kernel.checks.mixture.cells import is_below, is_whole, region_on, signs_of_factors
from verify.kernel.checks.mixture.identity import written_out
from verify.kernel.checks.sign.limits import limit
from verify.kernel.checks.sign.region import Fact, Region, variables
from verify.kernel.expr import forms
from verify.kernel.expr import tree as t
from verify.kernel.expr.calculus import derivative, entry_at
from verify.kernel.expr.functions import FUNCTIONS
from verify.kernel.expr.ranges import NEGATIVE, NONPOSITIVE, POSITIVE
from verify.kernel.expr.strict import filled
from verify.kernel.measure import Mixture, Over

V = t.Variable("v")
LINE = Over(t.Integral, "mu", t.MINUS_INFINITY, t.INFINITY)
# The prior whose marginal is weight·exp(ay² + by), where r = 1 + 2as is positive.
DENSITY = "weight*exp((a*mu^2 + b*mu - s*b^2/2)/r)/sqrt(r)"


class Law(NamedTuple):
    """The total over some ranges of weight × N(place, variance), which is an atom at variance 0.

    A density is the case of one range in mu, with an atom at each mu.
    """

    ranges: tuple[Over, ...]
    weight: t.Node
    place: t.Node = t.MU
    variance: t.Node = t.ZERO

    @property
    def is_density(self) -> bool:
        return self.place == t.MU

    @property
    def is_atomic(self) -> bool:
        return self.variance == t.ZERO and not self.is_density

    @property
    def is_scale_mixture(self) -> bool:
        return self.variance == V

    @property
    def mass(self) -> t.Node:
        return totalled(self.ranges, self.weight)

    @property
    def formula(self) -> t.Node:
        """As `--prior` reads it."""
        if self.is_density:
            ((_, _, low, high),) = self.ranges
            pairs = (pair for pair in ((low, t.MU), (t.MU, high)) if not t.INFINITE.keys() & pair)
            tests = tuple(t.Comparison(left, "<", right) for left, right in pairs)
            inside = (t.Logic("and", tests),) if tests[1:] else tests
            return t.Piecewise(inside, (self.weight, t.ZERO)) if tests else self.weight
        part = t.call("phi", t.MU, self.place, t.power(self.variance, t.HALF))
        if self.variance == t.ZERO:
            part = t.call("atom", t.subtract(t.MU, self.place))
        return totalled(self.ranges, t.multiply(self.weight, part))


def totalled(ranges: tuple[Over, ...], f: t.Node) -> t.Node:
    for over in reversed(ranges):
        f = over.total(f)
    return f


def laws_of(mixture: Mixture, s: t.Node, proper: bool = False) -> Iterator[Law]:
    """The prior that gives this marginal under noise of variance s, which may be 0."""
    ranges, region = mixture.ranges, region_on(mixture.ranges)
    region = region.given(Fact(mixture.a, NEGATIVE)) if proper else region
    room = mixture.room(s)
    if region.is_zero(room):
        yield from of_atoms(Law(ranges, mixture.mass, t.multiply(s, mixture.b)), region)
        return
    if parts := _about_an_atom(mixture, room, region):
        yield from (law for part in parts for law in laws_of(part, s, proper))
        return
    signs = region.possible(mixture.a) & signs_of_factors(mixture.a, region)
    if not (proper or signs <= NEGATIVE):
        density = filled(
            DENSITY, "mu", weight=mixture.weight, a=mixture.a, b=mixture.b, s=s, r=room
        )
        yield Law((LINE,), totalled(*_lettered(ranges, readable(density, region))))
        return
    spread = t.divide(t.MINUS_ONE, t.multiply(t.number(2), mixture.a))
    normal = mixture.mass, t.multiply(mixture.b, spread), t.subtract(spread, s)
    law = Law(ranges, *(readable(f, region) for f in normal))
    with suppress(NotShown):
        law = _over_variance(law, region)
    yield law if law.is_scale_mixture else Law(*_lettered(*law))


def _about_an_atom(mixture: Mixture, room: t.Node, region: Region) -> list[Mixture]:
    """If a term of a series has no variance: that term, and those before and after it."""
    for k, over in enumerate(ranges := mixture.ranges):
        if over.kind is not t.Summation:
            continue
        for n in filter(is_whole, (over.low, over.high, *zeros(room, over.variable, Region()))):
            at = {over.variable: n}
            if is_below(n, over.low) or is_below(over.high, n):
                continue
            if region.is_zero(t.substitute(room, at)):
                term = (t.substitute(f, at) for f in mixture[1:])
                sides = (over.low, t.subtract(n, t.ONE)), (t.add(n, t.ONE), over.high)
                rest = (over._replace(low=a, high=b) for a, b in sides if not is_below(b, a))
                return [
                    Mixture(ranges[:k] + ranges[k + 1 :], *term),
                    *(mixture._replace(ranges=(*ranges[:k], r, *ranges[k + 1 :])) for r in rest),
                ]
    return []


def _lettered(ranges: tuple[Over, ...], *formulas: t.Node) -> tuple:  # type: ignore[type-arg]
    """With the letters that a reader expects."""
    letters = {t.Integral: iter("tuw"), t.Summation: iter("nkj")}
    names = {over.variable: t.Variable(next(letters[over.kind])) for over in ranges}
    renamed = tuple(over._replace(variable=names[over.variable].name) for over in ranges)
    return renamed, *(t.substitute(f, names) for f in formulas)


def of_atoms(law: Law, region: Region) -> Iterator[Law]:
    """Atoms whose place moves evenly with the variable of an integral make a density."""
    if law.ranges and not (place := readable(law.place, region)).varies:
        yield Law((), totalled(*_lettered(law.ranges, readable(law.weight, region))), place)
        return
    for over in law.ranges:
        try:
            start, slope = polynomial(region.form(law.place), 1, over.variable)
        except NoMixture:
            continue
        if over.kind is t.Integral and slope.terms and not (start + slope).tree.varies:
            side = t.number(*Region().signs(slope.tree))
            ends = [_image(end, start.tree, slope.tree, side) for end in over[2:]]
            span = Over(t.Integral, "mu", *ends[:: int(side.value)])
            others = tuple(other for other in law.ranges if other != over)
            x = t.divide(t.subtract(t.MU, start.tree), slope.tree)
            weight = t.multiply(
                side, t.divide(t.substitute(law.weight, {over.variable: x}), slope.tree)
            )
            density = totalled(*_lettered(others, readable(weight, region_on([span, *others]))))
            yield from laws_of_density(density) if span == LINE else [Law((span,), density)]
            return
    with suppress(NotShown):
        law = _on_lattice(law, region)
    yield Law(*_lettered(law.ranges, *(readable(f, region_on(law.ranges)) for f in law[1:])))


def _on_lattice(law: Law, region: Region) -> Law:
    """Two Poisson series in opposite directions as one: Σₖ qᵏ/(k!(k + n)!) = q^(−n/2)·Iₙ(2√q)."""
    if [over[::2] + over[3:] for over in law.ranges] != [(t.Summation, t.ZERO, t.INFINITY)] * 2:
        raise NoMixture
    n, k = (t.Variable(over.variable) for over in law.ranges)
    both = {x.name: t.add(x, t.ONE) for x in (n, k)}
    factorials = (t.call("gamma", x) for x in both.values())
    g = readable(t.multiply(law.weight, *factorials), region)
    q = readable(t.divide(t.substitute(g, both), g), region)
    still = region.is_zero(t.subtract(t.substitute(law.place, both), law.place))
    if q.varies or not still or any(getattr(node, "name", "") == "gamma" for node in t.nodes(g)):
        raise NoMixture
    bessel = filled("q^(-n/2)*besseli(abs(n), 2*sqrt(q))", q=q, n=n)
    weight, place = (t.substitute(f, {k.name: t.ZERO}) for f in (g, law.place))
    return Law((law.ranges[0]._replace(low=t.MINUS_INFINITY),), t.multiply(weight, bessel), place)


def _image(end: t.Node, start: t.Node, slope: t.Node, side: t.Node) -> t.Node:
    if end in t.INFINITE:
        return t.multiply(side, end)
    return readable(t.add(start, t.multiply(slope, end)), Region())


def laws_of_density(density: t.Node) -> list[Law]:
    """A density on the line. Where it is written as a mixture of normals, it is taken apart."""

    def as_integral(node: t.Node, parts: list[t.Node]) -> t.Node:
        match node := t.rebuild(node, parts):
            case t.Call("hyperu" | "expint" as name) if node.varies:
                return entry_at(str(FUNCTIONS[name].integral), node)
        return node

    with suppress(NotShown):
        written = written_out(t.fold(t.substitute(density, {"mu": t.Y}), as_integral), False)
        found, left = gaussians(written, Region())
        if found and not any(others for _, others in found):
            rest = [Law((LINE,), t.substitute(left.tree, {"y": t.MU}))] if left.terms else []
            return [*(law for mixture, _ in found for law in laws_of(mixture, t.ZERO)), *rest]
    return [Law((LINE,), density)]


def _over_variance(law: Law, region: Region) -> Law:
    """For one integral, where the variance v can be solved for a power of the variable."""
    over, *others = law.ranges or [None]
    if over is None or others or over.kind is not t.Integral or law.place.varies:
        raise NoMixture
    x = t.Variable(over.variable)
    root, k = solved(forms.cleared(region.form(t.subtract(law.variance, V)))[1], x.name)
    slope = signs_of_factors(derivative(law.variance, x.name), region)
    if slope not in (POSITIVE, NEGATIVE) or (k != 1 and region.signs(x) != POSITIVE):
        raise NoMixture
    ends = [_variance_at(law, end, side) for end, side in ((over.low, 1), (over.high, -1))]
    span = Over(t.Integral, V.name, *ends[:: min(slope)])
    if not is_below(span.low, span.high) or Region().possible(t.negate(span.low)) - NONPOSITIVE:
        raise NoMixture
    inverse = t.power(forms.cancelled(root).tree, t.number(1 / Fraction(k)))
    rate = t.multiply(t.number(min(slope)), derivative(law.variance, x.name))
    weight = t.substitute(readable(t.divide(law.weight, rate), region), {x.name: inverse})
    return Law((span,), readable(weight, region_on([span])), law.place, V)


def _variance_at(law: Law, end: t.Node, side: int) -> t.Node:
    name, at = law.ranges[0].variable, None if end in t.INFINITE else end
    with suppress(NotShown):
        return readable(limit(law.variance, name, at, side, Region()), Region())
    if limit(t.divide(t.ONE, law.variance), name, at, side, Region()) != t.ZERO:
        raise NoMixture
    return t.INFINITY


def apart(law: Law) -> tuple[t.Node, Law]:
    """A positive constant, and the law without it."""
    with suppress(NotShown):
        c, powers = forms.factored((region := region_on(law.ranges)).form(law.weight))
        fixed = {atom: k for atom, k in powers.items() if not variables(forms.tree_of(atom))}
        constant = forms.product_tree(c, fixed)
        constant = t.negate(constant) if Region().signs(constant) == NEGATIVE else constant
        if Region().signs(constant) == POSITIVE:
            return constant, law._replace(weight=readable(t.divide(law.weight, constant), region))
    return t.ONE, law

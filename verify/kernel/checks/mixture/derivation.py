"""A marginal that is built step by step, with what each step does to the prior.

gaussian    weight·exp(ay² + by), the marginal of an atom or of a normal prior
add         the priors are added
integrate   the priors are integrated over a variable
sum         the priors are summed over a whole number
multiply    the coefficients a and b are added, and the weights multiplied
exp         exp(g) is the sum of gⁿ/n!, so the coefficients of g are taken n times

Signs and convergence are not asked here, but of the mixtures that come out.
"""

from collections.abc import Callable
from functools import reduce
from itertools import product
from typing import NamedTuple

from verify.errors import BadInput, NotShown
from verify.kernel.checks.mixture.cells import NAMES, read_range
from verify.kernel.checks.sign.on_region import slope
from verify.kernel.checks.sign.region import Fact, Region
from verify.kernel.expr import tree as t
from verify.kernel.expr.calculus import derivative
from verify.kernel.expr.ranges import NONNEGATIVE, POSITIVE
from verify.kernel.fields import Fields
from verify.kernel.measure import Mixture, Over
from verify.kernel.work import spend

MAX_PARTS, MAX_DEPTH = 200, 20

Scope = tuple[str, ...]  # the variables of the integrals and sums that a step is inside


class Derived(NamedTuple):
    marginal: t.Node
    slope: t.Node  # a Laplace transform may be differentiated under its integral
    mixtures: list[Mixture]


def derive(step: Fields, scope: Scope = (), depth: int = 0) -> Derived:
    if depth > MAX_DEPTH:
        raise BadInput(f"a derivation is nested more than {MAX_DEPTH} deep, the limit")
    found = STEPS[step.choice("step", *STEPS)](step, scope, depth + 1)
    spend(100 + 10 * (found.marginal.size + found.slope.size))
    if len(found.mixtures) > MAX_PARTS:
        raise BadInput(f"a derivation gives more than {MAX_PARTS} mixtures, the limit")
    return found


def closed(marginal: t.Node, mixtures: list[Mixture]) -> Derived:
    return Derived(marginal, derivative(marginal, "y"), mixtures)


def added(parts: list[Derived]) -> Derived:
    marginal, rise = t.add(*(p.marginal for p in parts)), t.add(*(p.slope for p in parts))
    return Derived(marginal, rise, [mixture for p in parts for mixture in p.mixtures])


def _gaussian(step: Fields, scope: Scope, depth: int) -> Derived:
    mixture = Mixture((), *(step.formula(name, *scope) for name in ("weight", "a", "b")))
    return closed(mixture.marginal, [mixture])


def _parts(step: Fields, scope: Scope, depth: int) -> list[Derived]:
    return [derive(Fields(part), scope, depth) for part in step.items("parts", MAX_PARTS, dict)]


def _add(step: Fields, scope: Scope, depth: int) -> Derived:
    return added(_parts(step, scope, depth))


def _multiply(step: Fields, scope: Scope, depth: int) -> Derived:
    unit = closed(t.ONE, [Mixture((), t.ONE, t.ZERO, t.ZERO)])
    return reduce(_times, _parts(step, scope, depth), unit)


def _times(f: Derived, g: Derived) -> Derived:
    mixtures = []
    for m, n in product(f.mixtures, g.mixtures):
        spend(1000)
        if {over.variable for over in m.ranges} & {over.variable for over in n.ranges}:
            raise NotShown("two factors have the same variable")
        weight = t.multiply(m.weight, n.weight)
        mixtures.append(Mixture(m.ranges + n.ranges, weight, t.add(m.a, n.a), t.add(m.b, n.b)))
    rise = t.add(t.multiply(f.slope, g.marginal), t.multiply(f.marginal, g.slope))
    spend(rise.size)
    return Derived(t.multiply(f.marginal, g.marginal), rise, mixtures)


def _variable(step: Fields, scope: Scope) -> str:
    return step.choice("variable", *(name for name in NAMES if name not in scope))


def _exp(step: Fields, scope: Scope, depth: int) -> Derived:
    n, inner = t.Variable(_variable(step, scope)), derive(step.part("of"), scope, depth)
    if len(inner.mixtures) != 1 or (g := inner.mixtures[0]).ranges:
        raise NotShown("the exponential is not that of one Gaussian")
    if Region().signs(g.weight) != POSITIVE:
        raise NotShown("a weight under an exponential is not plainly positive")
    weight = t.divide(t.power(g.weight, n), t.call("gamma", t.add(n, t.ONE)))
    over = Over(t.Summation, n.name, t.ZERO, t.INFINITY)
    series = Mixture((over,), weight, t.multiply(g.a, n), t.multiply(g.b, n))
    return closed(t.call("exp", inner.marginal), [series])


def _total(kind: type[t.Bound]) -> Callable[[Fields, Scope, int], Derived]:
    def rule(step: Fields, scope: Scope, depth: int) -> Derived:
        over = read_range(step, kind, _variable(step, scope))
        inner = derive(step.part("of"), (*scope, over.variable), depth)
        mixtures = [m._replace(ranges=(over, *m.ranges)) for m in inner.mixtures]
        if "antiderivative" not in step.document:
            return Derived(over.total(inner.marginal), over.total(inner.slope), mixtures)
        if scope or kind is not t.Integral or t.INFINITE.keys() & {over.low, over.high}:
            raise NotShown("only an outermost integral between finite ends has a closed form")
        return closed(_by_antiderivative(inner.marginal, over, step), mixtures)

    return rule


def _by_antiderivative(f: t.Node, over: Over, step: Fields) -> t.Node:
    """G is smooth on the closed interval, and G′ = divisor·f."""
    name, x = over.variable, t.Variable(over.variable)
    g, divisor = step.formula("antiderivative", name, "y"), step.formula("divisor", "y")
    gaps = t.subtract(x, over.low), t.subtract(over.high, x)
    region = Region().given(*(Fact(gap, NONNEGATIVE) for gap in gaps))
    region.signs(gap := t.subtract(slope(g, name, 1), t.multiply(divisor, f)))
    if not region.is_zero(gap):
        raise NotShown("an antiderivative is not shown to be one")
    low, high = (t.substitute(g, {name: end}) for end in (over.low, over.high))
    return t.divide(t.subtract(high, low), divisor)


STEPS = {
    "gaussian": _gaussian,
    "add": _add,
    "multiply": _multiply,
    "exp": _exp,
    "integrate": _total(t.Integral),
    "sum": _total(t.Summation),
}

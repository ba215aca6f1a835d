"""The marginal of a typed prior, as a formula whose integrals and sums the kernel can enclose.

Atoms and normal densities have marginals in closed form, so a mixture of them keeps its own
integral or sum and gains none. That exchange of order is sound, by Tonelli's theorem, as the kernel
gives a value only to what converges absolutely. All else goes under one integral over mu.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from flint import fmpz

from verify.kernel.balls import precision
from verify.kernel.expr import tree as t
from verify.kernel.expr.calculus import entry_at
from verify.kernel.expr.evaluate import evaluate
from verify.kernel.expr.functions import FUNCTIONS
from verify.kernel.expr.real import Real, enclose
from verify.kernel.expr.strict import read
from verify.kernel.noise import CountNoise, Noise, Normal
from verify.priors.typed import Part, factors_of, has_mu, line, parts_of

# The marginal of exp(−p(μ − c)²/2) under noise of variance s, where r = 1 + ps.
OF_NORMAL = "exp((y - c)^2*(1/r - 1)/s/2)/sqrt(r)"
# That of U(a, b, (μ − c)²/2s), which is a scale mixture (DLMF 13.4.4) with a beta law for the
# shrinkage 1 − 1/r (DLMF 13.4.1). The horseshoe has a = b = 1.
OF_TRICOMI = "gamma(3/2 - b)*hyp1f1(a, a + 3/2 - b, -(y - c)^2/s/2)/gamma(a + 3/2 - b)"
# That of exp(−r|μ − c|).
OF_LAPLACE = (
    "(exp(r^2*s/2 - r*(y - c))*erfc((r*s - (y - c))/sqrt(2*s))"
    " + exp(r^2*s/2 + r*(y - c))*erfc((r*s + (y - c))/sqrt(2*s)))/2"
)


class Square(NamedTuple):
    """curvature·(μ − centre)²"""

    curvature: t.Node
    centre: t.Node


def marginal(parts: list[Part], noise: Normal) -> t.Node:
    """m, as a formula in y."""
    terms, rest = [], []
    for part in parts:
        if (closed := _in_closed_form(part, noise)) is None:
            rest.append(part)
        else:
            terms.append(closed)
    return t.add(*terms, *_integral(rest, noise.likelihood(t.Y, t.MU), noise))


def joint_moment(parts: list[Part], noise: CountNoise, count: int, order: int) -> t.Node:
    """∫ μ^order·p(count | μ) dF, as a constant."""
    kernel = noise.likelihood(t.number(count), t.MU)
    kernel = t.multiply(kernel, t.power(t.MU, t.number(order))) if order else kernel
    atoms = [
        part.mixed(t.multiply(part.weight, t.substitute(kernel, {"mu": part.place})))
        for part in parts
        if part.place is not None
    ]
    return t.add(*atoms, *_integral(parts, kernel, noise))


def density_of(parts: list[Part]) -> t.Node:
    return t.add(*(part.mixed(part.weight) for part in parts if part.place is None))


def _integral(parts: list[Part], kernel: t.Node, noise: Noise) -> Iterator[t.Node]:
    """The densities against the kernel. In a mixture, the integral over mu is the inner one."""
    plain = Part(density_of([part for part in parts if not part.over]))
    low, high = noise.means
    for part in plain, *(part for part in parts if part.over and part.place is None):
        if part.weight != t.ZERO:
            body, knots = t.multiply(part.weight, kernel), _irrational_knots(part.weight, noise)
            ends = pairwise([low or t.MINUS_INFINITY, *knots, high or t.INFINITY])
            yield from (part.mixed(t.Integral(body, "mu", a, b)) for a, b in ends)


def _irrational_knots(density: t.Node, noise: Noise) -> list[t.Node]:
    """Increasing points where the density may be infinite. The kernel finds rational ones."""
    found: list[t.Node] = []
    for node in t.nodes(density):
        is_root = isinstance(node, t.Power) and t.integer_exponent(node) is None
        if is_root or getattr(node, "name", "") == "log":
            found += (root for part in t.nodes(node.children[0]) for root in _roots(part))
    low, high = (end and enclose(end) for end in noise.means)
    knots: list[t.Node] = []
    with precision(128):
        places = {x: enclose(x) for x in found if not (x.varies or isinstance(x, t.Number))}
        for knot in sorted(
            filter(lambda x: places[x].is_finite(), places), key=lambda x: places[x].mid()
        ):
            if (low is None or places[knot] > low) and (high is None or places[knot] < high):
                knots.append(knot)
                low = places[knot]
    return knots


def _roots(tree: t.Node) -> list[t.Node]:
    """Those of a line, or of a constant plus a square."""
    if not isinstance(tree, t.Sum) or len(moving := list(filter(has_mu, tree.terms))) != 1:
        return []
    if square := _square(moving[0]):
        level = t.add(*(term for term in tree.terms if not has_mu(term)))
        ratio = t.negate(t.divide(level, square.curvature))
        if isinstance(ratio, t.Number) and all(
            map(fmpz.is_square, map(fmpz, ratio.value.as_integer_ratio()))
        ):
            return []
        reach = t.power(ratio, t.HALF)
        return [t.subtract(square.centre, reach), t.add(square.centre, reach)]
    return [found[1]] if (found := line(tree)) else []


def _in_closed_form(part: Part, noise: Normal) -> t.Node | None:
    """The part's marginal, if that needs no integral over mu."""
    if part.place is not None:
        return part.mixed(t.multiply(part.weight, noise.likelihood(t.Y, part.place)))
    variance = t.power(noise.tree, t.number(2))
    if (
        body := _of_normal(part, noise, variance)
        or _of_tricomi(part.weight, variance)
        or _of_laplace(part, noise, variance)
    ):
        return part.mixed(body)
    if (mixture := _as_mixture(part.weight)) is None:
        return None
    inner = [(p, _of_normal(p, noise, variance)) for p in parts_of(mixture, part.over)]
    if not all(body for _, body in inner):
        return None
    return t.add(*(p.mixed(body) for p, body in inner if body))


def _of_normal(part: Part, noise: Normal, variance: t.Node) -> t.Node | None:
    factor, exponent, _ = noise.transform("density", part.weight)
    terms = exponent.terms if isinstance(exponent, t.Sum) else (exponent,)
    squares = [_square(term) for term in terms if has_mu(term)]
    known = [square for square in squares if square]
    if has_mu(factor) or len(known) < len(squares) or len({s.centre for s in known}) > 1:
        return None
    if not known:
        return part.weight
    curvature = t.add(*(square.curvature for square in known))
    r = t.add(t.ONE, t.multiply(t.number(-2), variance, curvature))
    if not (r.varies or enclose(r, bits=256) > 0):
        return None
    constant = t.call("exp", t.add(*(term for term in terms if not has_mu(term))))
    return t.multiply(factor, constant, _written(OF_NORMAL, c=known[0].centre, r=r, s=variance))


def _of_laplace(part: Part, noise: Normal, variance: t.Node) -> t.Node | None:
    factor, exponent, _ = noise.transform("density", part.weight)
    match [x for x in factors_of(exponent) if has_mu(x)]:
        case [t.Call("abs", (u,))] if not has_mu(factor) and (found := line(u)):
            constants = (x for x in factors_of(exponent) if not has_mu(x))
            rate = t.multiply(t.MINUS_ONE, *constants, t.call("abs", found[0]))
            return t.multiply(factor, _written(OF_LAPLACE, r=rate, c=found[1], s=variance))
    return None


def _of_tricomi(weight: t.Node, variance: t.Node) -> t.Node | None:
    match [factor for factor in factors_of(weight) if has_mu(factor)]:
        case [t.Call("hyperu", (t.Number(above) as a, t.Number(below) as b, u))]:
            square = _square(u)
            fits = square and t.multiply(square.curvature, variance) == t.HALF
            if square and fits and above > 0 and below < Fraction(3, 2):
                constants = (factor for factor in factors_of(weight) if not has_mu(factor))
                shape = _written(OF_TRICOMI, a=a, b=b, c=square.centre, s=variance)
                return t.multiply(*constants, shape)
    return None


def _as_mixture(weight: t.Node) -> t.Node | None:
    """The product, with its first special function of mu written as the table's integral."""
    factors = factors_of(weight)
    for k, node in enumerate(factors):
        if isinstance(node, t.Call) and has_mu(node) and (entry := FUNCTIONS.get(node.name)):
            needed = entry_at(entry.integral_if or "0 < 1", node)
            if entry.integral and not needed.varies and evaluate(needed, Real({})) is True:
                return t.multiply(*factors[:k], entry_at(entry.integral, node), *factors[k + 1 :])
    return None


def _square(tree: t.Node) -> Square | None:
    constants = [factor for factor in factors_of(tree) if not has_mu(factor)]
    match [factor for factor in factors_of(tree) if has_mu(factor)]:
        case [t.Power(base, t.Number(2))] if found := line(base):
            return Square(t.multiply(*constants, t.power(found[0], t.number(2))), found[1])
    return None


def _written(text: str, **values: t.Node) -> t.Node:
    return t.substitute(read(text, "y", *values), values)

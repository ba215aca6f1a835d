"""The marginal of a typed prior, as a formula whose integrals and sums the kernel can enclose.

Atoms and some densities have marginals in closed form, so a mixture of them keeps its own
integral or sum and gains none. That exchange of order is sound, by Tonelli's theorem, as the kernel
gives a value only to what converges absolutely. All else goes under one integral over mu.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from flint import arb

from verify.errors import NotShown
from verify.kernel.balls import midpoint, precision
from verify.kernel.expr import tree as t
from verify.kernel.expr.between import settle
from verify.kernel.expr.real import enclose
from verify.kernel.noise import CountNoise, Noise, Normal
from verify.priors.closed_forms import square_of, under_count_noise, under_normal_noise
from verify.priors.typed import Part, has_mu, line


def marginal(parts: list[Part], noise: Normal) -> t.Node:
    """m, as a formula in y."""
    terms, rest = [], []
    for part in parts:
        if (closed := under_normal_noise(part, noise)) is None:
            rest.append(part)
        else:
            terms.append(closed)
    return t.add(*terms, *(_integral(rest, noise.likelihood(t.Y, t.MU), noise) if rest else ()))


def joint_moment(parts: list[Part], noise: CountNoise, count: int, order: int) -> t.Node:
    """∫ μ^order·p(count | μ) dF, as a constant."""
    kernel = noise.likelihood(t.number(count), t.MU)
    kernel = t.multiply(kernel, t.power(t.MU, t.number(order))) if order else kernel
    terms, rest = [], []
    for part in parts:
        if part.place is not None:  # a sum is not folded, where a high power would be too long
            at_place = t.substitute(kernel, {"mu": t.Sum((part.place, t.ZERO))})
            terms.append(part.mixed(t.multiply(part.weight, at_place)))
            continue
        closed = under_count_noise(t.multiply(part.weight, kernel), noise)
        if closed and (part.over or enclose(closed, bits=128).is_finite()):
            terms.append(part.mixed(closed))
        else:
            rest.append(part)
    return t.add(*terms, *_integral(rest, kernel, noise))


def density_of(parts: list[Part]) -> t.Node:
    return t.add(*(part.mixed(part.weight) for part in parts if part.place is None))


def _integral(parts: list[Part], kernel: t.Node, noise: Noise) -> Iterator[t.Node]:
    """The densities against the kernel. In a mixture, the integral over mu is the inner one."""
    plain = Part(density_of([part for part in parts if not part.over]))
    for part in plain, *(part for part in parts if part.over and part.place is None):
        for low, high, piece in _pieces(part.weight, noise):
            if piece != t.ZERO:
                yield part.mixed(t.Integral(t.multiply(piece, kernel), "mu", low, high))


@precision(128)
def _pieces(density: t.Node, noise: Noise) -> list[tuple[t.Node, t.Node, t.Node]]:
    """The range in parts, with the formula on each. It is cut only if the density may be infinite
    at an irrational point, since the kernel finds the rational ones."""
    low, high = noise.means
    ends: list[t.Node] = [low or t.MINUS_INFINITY, high or t.INFINITY]
    roots = {x for u in _singular_parts(density) for x in _roots(u) if not x.varies}
    if t.free_names(density) != {"mu"} or all(isinstance(x, t.Number) for x in roots):
        return [(ends[0], ends[1], density)]
    bends = (node.children[0] for node in t.nodes(density) if getattr(node, "name", "") == "abs")
    roots |= {x for u in bends for x in _roots(u)}
    places = {x: at for x in roots if (at := enclose(x)).is_finite()}
    far = 2 + max((int(at.abs_upper().ceil().unique_fmpz()) for at in places.values()), default=0)
    places |= {t.number(x): arb(x) for x in (-far, far)}  # a switch is settled on a bounded part
    last = low and enclose(low)
    for x in sorted(places, key=lambda x: places[x].mid()):
        if (last is None or places[x] > last) and (high is None or places[x] < enclose(high)):
            ends.insert(-1, x)
            last = places[x]
    return [(a, b, _settled(density, a, b)) for a, b in pairwise(ends)]


def _settled(density: t.Node, low: t.Node, high: t.Node) -> t.Node:
    if low not in t.INFINITE and high not in t.INFINITE:
        with suppress(NotShown):
            between = enclose(low).union(enclose(high))
            piece, _ = settle(t.substitute(density, {"mu": t.Y}), low, high, between)
            return t.substitute(piece, {"y": t.MU})
    return density


def _singular_parts(density: t.Node) -> Iterator[t.Node]:
    """All that stands under a root, a logarithm or a fraction bar."""
    for node in t.nodes(density):
        is_root = isinstance(node, t.Power) and (t.integer_exponent(node) or -1) < 0
        if is_root or getattr(node, "name", "") == "log":
            yield from t.nodes(node.children[0])


def _roots(tree: t.Node) -> list[t.Node]:
    """The roots of a line, or of a constant plus a square."""
    if found := line(tree):
        return [found[1]]
    moving = [term for term in tree.children if has_mu(term)]
    if not (isinstance(tree, t.Sum) and len(moving) == 1 and (square := square_of(moving[0]))):
        return []
    level = t.add(*(term for term in tree.terms if not has_mu(term)))
    reach: t.Node = t.power(t.negate(t.divide(level, square.curvature)), t.HALF)
    if reach.varies or not (size := enclose(reach)).is_finite():
        return []
    if size.is_exact():
        reach = t.number(midpoint(size))
    return [t.subtract(square.centre, reach), t.add(square.centre, reach)]

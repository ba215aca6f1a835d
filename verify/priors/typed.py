"""A prior that is typed as a formula in mu, taken apart into atoms, densities and mixtures."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from verify.errors import BadInput
from verify.kernel.expr import tree as t


class Part(NamedTuple):
    """A density in mu, or a mass at `place`, which is then summed or integrated `over` others."""

    weight: t.Node
    place: t.Node | None = None
    over: tuple[t.Bound, ...] = ()  # the outermost first; only their variables and ends count

    def mixed(self, body: t.Node) -> t.Node:
        for node in reversed(self.over):
            body = type(node)(body, node.variable, node.low, node.high)
        return body

    def instances(self, most: int) -> Iterator[tuple[t.Node, t.Node]]:
        """The mass and the place of the atom, or of the first few in a sum of atoms."""
        if self.place is not None and not self.over:
            yield self.weight, self.place
        elif self.place is not None and [type(node) for node in self.over] == [t.Summation]:
            low, high = finite_ends(node := self.over[0])
            first = 0 if low else 1 - most if high else -most // 2
            for step in range(first, first + most):
                index = {node.variable: t.add(low or high or t.ZERO, t.number(step))}
                with suppress(BadInput):  # a number would be too long
                    yield t.substitute(self.weight, index), t.substitute(self.place, index)


def finite_ends(node: t.Bound) -> tuple[t.Node | None, t.Node | None]:
    low, high = (None if end in t.INFINITE else end for end in (node.low, node.high))
    return low, high


def has_mu(tree: t.Node) -> bool:
    return tree.varies and "mu" in t.free_names(tree)


def has_atom(tree: t.Node) -> bool:
    return any(
        has_atom(node.body) if isinstance(node, t.Bound) else getattr(node, "name", "") == "atom"
        for node in t.nodes(tree)
    )


def parts_of(prior: t.Node, over: tuple[t.Bound, ...] = ()) -> Iterator[Part]:
    """Parts that add up to the prior. A product is multiplied out only to reach such parts."""
    if isinstance(prior, t.Sum):
        for term in prior.terms:
            yield from parts_of(term, over)
        return
    factors = t.factors_of(prior)
    moving = [k for k, factor in enumerate(factors) if has_mu(factor)]
    chosen = [k for k, factor in enumerate(factors) if has_atom(factor)] or [
        k for k in moving if _is_mixture(factors[k]) or len(moving) == 1
    ]
    if not chosen:
        yield Part(prior, None, over)
        return
    node, others = factors[chosen[0]], t.multiply(*factors[: chosen[0]], *factors[chosen[0] + 1 :])
    if isinstance(node, t.Sum):
        for term in node.terms:
            yield from parts_of(t.multiply(others, term), over)
    elif isinstance(node, t.Bound) and _is_mixture(node):
        name = f"index {len(over)}"  # no formula has this name, so it captures nothing
        body = t.substitute(node.body, {node.variable: t.Variable(name)})
        header = type(node)(t.ONE, name, node.low, node.high)
        yield from parts_of(t.multiply(others, body), (*over, header))
    elif has_atom(node):
        yield _atom(node, others, over)
    else:
        yield Part(prior, None, over)


def _is_mixture(node: t.Node) -> bool:
    return isinstance(node, t.Bound) and has_mu(node) and not has_mu(t.Sum((node.low, node.high)))


def _atom(node: t.Node, weight: t.Node, over: tuple[t.Bound, ...]) -> Part:
    if not (isinstance(node, t.Call) and node.name == "atom") or has_atom(weight):
        raise BadInput("atom(...) may only be added, summed, and multiplied by a weight")
    if has_atom(node.arguments[0]) or (found := line(node.arguments[0])) is None:
        raise BadInput("an atom must be written as atom(mu - place)")
    slope, place = found
    mass = t.substitute(weight, {"mu": place})
    return Part(mass if slope == t.ONE else t.divide(mass, t.call("abs", slope)), place, over)


def line(tree: t.Node) -> tuple[t.Node, t.Node] | None:
    """The slope and the root, if the formula is written as a linear function of mu."""
    if tree == t.MU:
        return t.ONE, t.ZERO
    moving = [child for child in tree.children if has_mu(child)]
    if not isinstance(tree, t.Sum | t.Product) or len(moving) != 1:
        return None
    if (inner := line(moving[0])) is None:
        return None
    (slope, root), rest = inner, [child for child in tree.children if not has_mu(child)]
    if isinstance(tree, t.Sum):
        return slope, t.subtract(root, t.divide(t.add(*rest), slope))
    slope = t.multiply(slope, *rest)
    return None if slope == t.ZERO else (slope, root)

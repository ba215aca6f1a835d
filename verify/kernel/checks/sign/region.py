"""A region: the real points at which some facts hold. It knows the signs that follow plainly.

A fact says that a formula has a value, with one of certain signs. What is not plain here, a proof
must add as a fact of its own.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import copy
from typing import Any, NamedTuple

from verify.errors import NotShown
from verify.kernel.expr import forms
from verify.kernel.expr import ranges as r
from verify.kernel.expr import tree as t
from verify.kernel.expr.calculus import applied
from verify.kernel.expr.evaluate import Domain, step
from verify.kernel.expr.forms import Form
from verify.kernel.expr.functions import FUNCTIONS
from verify.kernel.expr.identities import Identities
from verify.kernel.expr.ranges import Range, Signs
from verify.kernel.work import spend

# The sine and the cosine are positive where these two formulas are, and 0 at most at their zeros.
ARCHES = {"sin": ("u", "pi - u"), "cos": ("pi/2 + u", "pi/2 - u")}


class Fact(NamedTuple):
    formula: t.Node
    signs: Signs

    @classmethod
    def of(cls, comparison: t.Comparison) -> "Fact":
        left, right, signs = comparison.left, comparison.right, t.RELATIONS[comparison.relation]
        if 1 in signs or -1 not in signs:
            return cls(t.subtract(left, right), frozenset(signs))
        return cls(t.subtract(right, left), frozenset(-s for s in signs))


class Bound(NamedTuple):
    """side·(variable − end) ≥ 0, or > 0 if it is strict. The end does not mention the variable."""

    variable: str
    side: int
    end: t.Node
    strict: bool

    @property
    def fact(self) -> Fact:
        x = t.Variable(self.variable)
        gap = t.subtract(x, self.end) if self.side > 0 else t.subtract(self.end, x)
        return Fact(gap, r.POSITIVE if self.strict else r.NONNEGATIVE)


class MayHaveNoValue(NotShown):
    def __init__(self, needed: Fact) -> None:
        super().__init__("a formula is not shown to have a value throughout its region")
        self.needed = needed


def variables(tree: t.Node) -> frozenset[str]:
    """Each part remembers its own, since they are asked for at every level."""
    if "names" not in vars(tree):
        own = frozenset([tree.name] if isinstance(tree, t.Variable) else [])
        vars(tree)["names"] = own.union(*map(variables, tree.children))
    names: frozenset[str] = vars(tree)["names"]
    return names


def domain(node: t.Node, signs: Callable[[t.Node], Signs]) -> list[Fact]:
    """Facts that give an operation a value, if its operands have one. 0⁰ has none."""
    match node:
        case t.Power(base, exponent):
            if (n := t.integer_exponent(node)) is not None:
                return [] if n > 0 else [Fact(base, r.NONZERO)]
            return [Fact(base, r.NONNEGATIVE if signs(exponent) <= r.POSITIVE else r.POSITIVE)]
        case t.Call("log" | "gamma", (u,)):
            return [Fact(u, r.POSITIVE)]
        case t.Call("tan", (u,)):
            return [Fact(t.call("cos", u), r.NONZERO)]
        case t.Call(name, (u,)) if name in FUNCTIONS and (text := FUNCTIONS[name].defined):
            sides = [text.replace("abs(u)", side) for side in ("u", "-u")]
            return [Fact.of(applied(side, u)) for side in dict.fromkeys(sides)]  # type: ignore[arg-type]
    return []


class Region:
    def __init__(self) -> None:
        """All of space."""
        self.facts: tuple[Fact, ...] = ()
        self.bounds: tuple[Bound, ...] = ()
        self.box: dict[str, Range] = {}
        self._known: dict[t.Node | Form, Signs] = {}
        self._whole = self  # the region that this is a cell of, whose algebra it shares
        self._forms: dict[t.Node, Any] = {}
        self._ranges: dict[t.Node, Any] = {}
        self._recalled: dict[t.Node, Signs] = {}

    def given(self, *facts: Fact) -> "Region":
        region = self
        for fact in facts:
            region = region if fact in region.facts else region._given(fact)
        return region

    def _given(self, fact: Fact) -> "Region":
        spend(20 + len(self.facts))
        region, entries = Region(), list[tuple[t.Node | Form, Signs]]([fact])
        region.facts, region.bounds, region.box = (*self.facts, fact), self.bounds, dict(self.box)
        with suppress(NotShown):
            c, form = self.form(fact.formula).primitive
            signs = _times(fact.signs, 1 if c > 0 else -1)
            entries.append((form, signs))
            region.bounds += tuple(b for b in self._solved(form, signs) if b not in self.bounds)
        region._known = dict(self._known)
        for key, signs in entries:
            region._known[key] = signs & region._known.get(key, r.ANY)
        if new := region.bounds[len(self.bounds) :]:
            for bound in (*new, *[bound for bound in region.bounds if bound.end.varies] * 2):
                region._narrow(bound)
        return region

    def _solved(self, form: Form, signs: Signs) -> Iterator[Bound]:
        """The bound that a fact puts on each variable in which it is linear."""
        for name in sorted(variables(form.tree)):
            parts = form.in_powers_of(t.Variable(name))
            if set(parts) - {0} != {1} or any(name in variables(p.tree) for p in parts.values()):
                continue
            if (slope := self.possible(parts[1].tree)) in (r.POSITIVE, r.NEGATIVE):
                end = (-parts.get(0, forms.ZERO) * parts[1] ** -1).tree
                for side in {1, -1} - {-s for s in _times(signs, *slope)}:
                    yield Bound(name, side, end, 0 not in signs)

    def _narrow(self, bound: Bound) -> None:
        with suppress(NotShown):
            gap = Range().having(_times(bound.fact.signs, bound.side))
            beyond = self.range(bound.end).plus(gap)
            self.box[bound.variable] = self.box.get(bound.variable, Range()).meet(beyond)
            self._ranges, self._forms, self._recalled = {}, {}, {}

    def within(self, box: dict[str, Range]) -> "Region":
        """The part of the region that is in a box."""
        cell = copy(self)
        cell.box = self.box | {x: side.meet(self.box.get(x, Range())) for x, side in box.items()}
        cell._ranges = {}
        return cell

    @property
    def is_empty(self) -> bool:
        return any(not self.possible(g) & signs for g, signs in self.facts)

    def signs(self, f: t.Node) -> Signs:
        """The signs that f can take. This raises NotShown unless f plainly has a value."""
        return self.range(f).signs

    def is_zero(self, f: t.Node) -> bool:
        return forms.is_zero(self.form(f))

    def possible(self, f: t.Node) -> Signs:
        """The signs that f can take where it has a value."""
        try:
            return self.signs(f)
        except NotShown:
            return r.ANY

    def range(self, f: t.Node) -> Range:
        return self._evaluate(f, r.Ranges(self.box), self._ranges)

    def form(self, f: t.Node) -> Form:
        """A form that equals f wherever f has a value."""
        return self._evaluate(f, self.identities, self._forms)

    @property
    def identities(self) -> Identities:
        return Identities(self._whole.form, self._whole.possible)

    def _evaluate(self, f: t.Node, values: Domain, memory: dict[t.Node, Any]) -> Any:
        """As `evaluate`, but it remembers each part, and the facts help to choose branches."""
        found = [memory.get(f)]
        if found[0] is None:
            found = []
            for node, places in f.steps:
                spend(2 if (value := memory.get(node)) is not None else 14 + 7 * len(places))
                try:
                    if value is None:
                        value = step(node, [found[k] for k in places], values)
                        memory[node] = value = self._informed(node, value)
                except NotShown as failure:  # it does no harm in a branch that is not taken
                    memory[node] = value = failure.with_traceback(None)
                found.append(value)
        if isinstance(found[-1], NotShown):
            raise found[-1].with_traceback(None)
        return found[-1]

    def _informed(self, node: t.Node, value: Any) -> Any:
        if isinstance(node, t.Comparison) and not isinstance(value, NotShown):
            gap, wanted = Fact.of(node)
            signs = (self if isinstance(value, Range) else self._whole).possible(gap)
            return signs <= wanted if signs <= wanted or not signs & wanted else value
        if not isinstance(value, Range) or isinstance(node, t.Logic | t.Number):
            return value
        for needed in domain(node, self.signs):
            if not self.signs(needed.formula) <= needed.signs:
                raise MayHaveNoValue(needed)
        if len(value.signs) > 1:
            value = value.having(self._whole._recall(node))
        return value.having(self._known[node]) if node in self._known else value

    def _recall(self, node: t.Node) -> Signs:
        """What the facts say of a formula's sign, however they spell it."""
        if node not in self._recalled:
            self._recalled[node] = signs = r.ANY
            with suppress(NotShown):
                c, form = self.form(node).primitive
                if form.rational is not None or (not node.varies and forms.is_zero(form)):
                    signs = r.POSITIVE if form == forms.ONE else frozenset({0})
                signs = _times(signs & self._known.get(form, r.ANY), 1 if c > 0 else -1)
            if isinstance(node, t.Call) and node.name in ARCHES:
                sides = (applied(text, *node.arguments) for text in ARCHES[node.name])
                if -1 not in (inside := frozenset[int]().union(*map(self.possible, sides))):
                    signs &= inside | r.POSITIVE
            self._recalled[node] = signs
        return self._recalled[node]


def _times(signs: Signs, sign: int) -> Signs:
    return frozenset(sign * s for s in signs)

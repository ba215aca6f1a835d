"""The ranges of integrals and sums, cut into cells on which signs are plain."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise, product
from typing import NamedTuple

from verify.errors import NotShown
from verify.kernel.checks.prior.branches import optional
from verify.kernel.checks.sign.goal import Goal
from verify.kernel.checks.sign.proof import follow
from verify.kernel.checks.sign.region import Fact, MayHaveNoValue, Region
from verify.kernel.expr import forms
from verify.kernel.expr import tree as t
from verify.kernel.expr.ranges import ANY, NONNEGATIVE, POSITIVE, Signs
from verify.kernel.fields import Fields, formula
from verify.kernel.measure import Over
from verify.kernel.work import spend

MAX_HINTS = 64
NAMES = ("t1", "t2", "t3")  # of the variables of a multiple integral, from the outside in

Cell = tuple[Over, ...]


class Unproved(NotShown):
    """A formula does not plainly have these signs on a cell. A cut or a lemma may help."""

    def __init__(self, problem: str, cell: Cell, needed: Fact) -> None:
        super().__init__(problem)
        self.cell, self.needed = cell, needed


class Lemma(NamedTuple):
    """A fact about t on an open interval. It serves for every variable that stays in there."""

    fact: Fact
    where: Over


class Hints(NamedTuple):
    cuts: Mapping[str, Sequence[t.Node]]  # for each variable
    lemmas: Sequence[Lemma] = ()

    @classmethod
    def read(cls, witness: Fields) -> "Hints":
        cuts = witness.part("cuts") if "cuts" in witness.document else Fields({})
        hints = cls({name: constants(cuts, name) for name in (*NAMES, "y")})
        for fields in optional(witness, "lemmas", MAX_HINTS):
            where, strict = read_range(fields, t.Integral, "t"), fields.document.get("strict")
            f = fields.formula("formula", "t")
            follow(Goal(f, hints.region([where]), strict is True, fields, ("t",)))
            lemma = Lemma(Fact(f, POSITIVE if strict is True else NONNEGATIVE), where)
            hints = hints._replace(lemmas=[*hints.lemmas, lemma])
        return hints

    def cells(self, ranges: Iterable[Over]) -> Iterator[Cell]:
        """They cover the ranges, but for a null set."""
        return product(*(pieces(over, self.cuts.get(over.variable, ())) for over in ranges))

    def region(self, cell: Sequence[Over]) -> Region:
        spend(800 * len(cell))
        region = region_on(cell)
        for over, ((f, signs), where) in product(cell, self.lemmas):
            needed = facts_of(where._replace(variable=over.variable))
            if all(region.possible(g) <= POSITIVE for g, _ in needed):
                x = t.Variable(over.variable)
                region = region.given(Fact(t.substitute(f, {"t": x}), signs))
        return region

    def require(self, f: t.Node, cell: Cell, wanted: Signs = ANY, problem: str = "") -> Region:
        """Show that f has a value throughout the cell, with one of these signs."""
        region = self.region(cell)
        try:
            found = region.signs(f)
        except MayHaveNoValue as failure:
            raise Unproved("an integrand may have no value", cell, failure.needed) from None
        if not (found <= wanted or found & signs_of_factors(f, region) <= wanted):
            raise Unproved(problem, cell, Fact(f, wanted))
        return region


def signs_of_factors(f: t.Node, region: Region) -> Signs:
    """The signs that f can take where it has a value."""
    with suppress(NotShown):
        return region.possible(forms.factored_tree(region.form(f)))
    return ANY


def constants(witness: Fields, name: str) -> list[t.Node]:
    texts = witness.items(name, MAX_HINTS) if name in witness.document else []
    return [formula(text, name) for text in texts]


def read_range(fields: Fields, kind: type[t.Bound], variable: str) -> Over:
    """An end that is left out is infinite."""
    low = fields.formula("from") if "from" in fields.document else t.MINUS_INFINITY
    high = fields.formula("to") if "to" in fields.document else t.INFINITY
    return Over(kind, variable, low, high)


def facts_of(over: Over) -> list[Fact]:
    """The interval is open for an integral, and closed for a sum."""
    x, signs = t.Variable(over.variable), POSITIVE if over.kind is t.Integral else NONNEGATIVE
    pairs = (x, over.low), (over.high, x)
    return [Fact(t.subtract(*pair), signs) for pair in pairs if not t.INFINITE.keys() & pair]


def region_on(ranges: Iterable[Over], outside: Region | None = None) -> Region:
    """Where each variable is within its range."""
    return (outside or Region()).given(*(fact for over in ranges for fact in facts_of(over)))


def is_below(low: t.Node, high: t.Node) -> bool:
    if low in t.INFINITE or high in t.INFINITE:
        return t.INFINITE.get(low, 0) < t.INFINITE.get(high, 0)
    return Region().signs(t.subtract(high, low)) == POSITIVE


def pieces(over: Over, cuts: Iterable[t.Node]) -> list[Over]:
    """The range of an integral, cut at those of the increasing points that are inside it."""
    finite = [end for end in (over.low, over.high) if end not in t.INFINITE]
    if any(end.varies or not Region().signs(end) for end in finite):
        raise NotShown("an end of an integral or a sum is no constant")
    if not is_below(over.low, over.high):
        raise NotShown("the ends of an integral or a sum are out of order")
    if over.kind is t.Summation:
        if not all(map(is_whole, finite)):
            raise NotShown("an end of a sum is no whole number")
        return [over]
    ends = [over.low]
    for cut in cuts:
        ends += [cut] * (is_below(ends[-1], cut) and is_below(cut, over.high))
    return [over._replace(low=low, high=high) for low, high in pairwise([*ends, over.high])]


def is_whole(node: t.Node) -> bool:
    return isinstance(node, t.Number) and node.value.denominator == 1

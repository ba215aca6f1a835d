"""That a formula in y has a value throughout an interval, but for isolated points."""

from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from verify.errors import NotShown
from verify.kernel.checks.mixture.cells import is_whole, signs_of_factors
from verify.kernel.checks.mixture.identity import has_integral, linear_forms, written_out
from verify.kernel.checks.sign.region import Fact, Region, domain
from verify.kernel.expr import forms
from verify.kernel.expr import tree as t
from verify.kernel.expr.functions import FUNCTIONS
from verify.kernel.expr.ranges import NONZERO
from verify.kernel.expr.real import enclose

SAMPLE = Fraction(3719, 10007)


class Values(NamedTuple):
    """The caller sees to it that each integral and each sum in y converges."""

    region: Region
    marginals: tuple[t.Node, ...] = ()  # formulas that are known to be positive

    def require(self, f: t.Node) -> None:
        with suppress(NotShown):
            self.region.signs(f)
            return None
        if isinstance(f, t.Piecewise):
            return self.require(self._branch(f))
        is_special = isinstance(f, t.Call) and f.name in FUNCTIONS and FUNCTIONS[f.name].special
        if not f.varies or (is_special and not _is_entire(f)):
            raise NotShown("a part of the formula is not shown to have a value")
        for part in f.children:
            self.require(part)
        if not all(map(self._holds, domain(f, self.region.possible))):
            raise NotShown("the formula is not shown to have a value")
        return None

    def _branch(self, f: t.Piecewise) -> t.Node:
        for condition, value in zip(f.conditions, f.values, strict=False):
            if not isinstance(holds := self.region.range(condition), bool):
                raise NotShown("the formula may change its branch")
            if holds:
                return value
        return f.values[-1]

    def _holds(self, fact: Fact) -> bool:
        g, signs = fact
        if signs_of_factors(g, self.region) <= signs or (signs == NONZERO and _rarely_zero(g)):
            return True
        for m in self.marginals:
            for wholly in False, True:
                pair = linear_forms([written_out(h, wholly) for h in (g, m)], self.region)
                (c, mine), (d, its) = map(forms.factored, pair)
                ratio = forms.merged([*mine.items(), *((atom, -k) for atom, k in its.items())])
                if c and d and self.region.possible(forms.product_tree(c / d, ratio)) <= signs:
                    return True
                unknown = [atom for atom, k in mine.items() if k > 0 >= its.get(atom, 0)]
                if c and signs == NONZERO and all(_rarely_zero(forms.tree_of(a)) for a in unknown):
                    return True
        return False


def _rarely_zero(f: t.Node) -> bool:
    """Whether f is meromorphic, with a value other than 0 at some point."""
    return all(map(_is_meromorphic, t.nodes(f))) and bool(abs(enclose(f, SAMPLE, 256)) > 0)


def _is_meromorphic(node: t.Node) -> bool:
    if isinstance(node, t.Power):
        return not node.varies or t.integer_exponent(node) is not None
    if isinstance(node, t.Call) and node.name == "tanh":
        return True
    return not node.varies or isinstance(node, t.Variable | t.Sum | t.Product) or _is_entire(node)


def _is_entire(node: t.Node) -> bool:
    if not isinstance(node, t.Call) or not (h := FUNCTIONS.get(node.name)):
        return False
    if node.name == "hyp0f1":
        return not node.arguments[0].varies and bool(enclose(node.arguments[0]) > 0)
    if node.name == "besseli" and not is_whole(node.arguments[0]):
        return False
    return has_integral(node) if h.special else not (h.defined or h.singular)

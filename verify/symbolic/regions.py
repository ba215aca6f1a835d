"""A region: the comparisons that a statement assumes, beside its symbols' own assumptions."""

import re
from collections import defaultdict
from collections.abc import Collection
from typing import Any

import sympy
from sympy import Basic, Expr, Symbol
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational

from verify.formula.grammar import parse
from verify.formula.latex import spelt_out
from verify.formula.names import WORDS
from verify.formula.symbolic import to_sympy
from verify.formula.wording import Text, joined, say
from verify.kernel.expr import tree as t
from verify.symbolic.points import Region
from verify.symbolic.printing import shown
from verify.symbolic.values import refuse_namesakes, to_exact

_SIGNS = {"positive": "> 0", "negative": "< 0", "nonnegative": "≥ 0", "nonpositive": "≤ 0"}
_SIGNS |= {"nonzero": "≠ 0"}


def read_region(where: Any, sides: Basic, others: list[Expr]) -> tuple[Basic, Region]:
    """The sides, and the comparisons of `where`. A name in text is one of the symbols."""
    if where is None:
        return sides, ()
    symbols = sympy.Tuple(sides, *others).free_symbols
    region = sympy.Tuple(*_comparisons(where, {spelt_out(s.name): s for s in symbols}))
    refuse_namesakes(symbols, region)
    # What is compared by order is real, though it was not declared so.
    compared = {side for c in region if c.rel_op not in ("==", "!=") for side in c.args}
    loose = (s for s in compared - set(others) if s.is_Symbol and s.is_real is None)
    real = {s: Symbol(s.name, **s.assumptions0 | {"real": True}) for s in loose}
    return sides.xreplace(real), tuple(_comparisons(list(region.xreplace(real)), {}))


def _comparisons(where: Any, symbols: dict[str, Symbol]) -> list[Relational]:
    if isinstance(where, str):
        words = {spelt_out(word) for word in re.findall(r"[^\W\d]\w*", where) if word in WORDS}
        for constant in words & set(symbols):
            raise ValueError(f"in text, {constant} is the constant: give where= a sympy relation")
        tree = parse(where, None)
        names = {node.name for node in t.nodes(tree) if isinstance(node, t.Variable)}
        where = to_sympy(tree, {n: symbols.get(spelt_out(n), Symbol(n, real=True)) for n in names})
    if isinstance(where, list | tuple | sympy.And):
        return [c for part in getattr(where, "args", where) for c in _comparisons(part, symbols)]
    if where is sympy.false:
        raise ValueError("where= contradicts the symbols' assumptions, so the region is empty")
    if not (where is sympy.true or isinstance(where, Relational)):
        raise TypeError(f"where= takes comparisons joined by `and`, not {where!r:.80}")
    return [] if where is sympy.true else [where.func(to_exact(where.lhs), to_exact(where.rhs))]


def stray_symbol(sides: Basic, region: Region, point: dict[Expr, Expr]) -> Expr | None:
    """A symbol that is confined to no effect, while the sides have one that may have been meant."""
    free = sides.free_symbols
    linked = free.union(*(given.free_symbols for given in point.values()))
    for _ in region:
        linked = linked.union(*(c.free_symbols for c in region if c.free_symbols & linked))
    confined = sympy.Tuple(*region, *point).free_symbols
    bound = {symbol.name for symbol in sides.atoms(Symbol) - free}
    strays = (s for s in confined - linked if free - confined or s.name in bound)
    return min(strays, key=str, default=None)


def sharpened(region: Region) -> dict[Symbol, Symbol]:
    """For each symbol whose sign the region gives, one that is declared so, for sympy's algebra."""
    found = {}
    for c in (c for c in region if c.rel_op not in ("==", "!=")):
        for x, room, fact in (c.gts, c.lts, "positive"), (c.lts, -c.gts, "negative"):
            if x.is_Symbol and x.is_real and room.is_nonnegative:
                if "=" in c.rel_op and not room.is_positive:
                    fact = "nonnegative" if fact == "positive" else "nonpositive"
                found[x] = sympy.Dummy(x.name, integer=x.is_integer, **{fact: True})
    return found


def describe(region: Region, *sides: Expr, bound: Collection[Expr] = ()) -> Text:
    """What the symbols range over, as in "for real x; σ > 0; where x < σ"."""
    whole = sympy.Tuple(*sides, *region)
    groups: dict[tuple[str, str], list[Text]] = defaultdict(list)
    for unknown in sorted((whole.free_symbols - set(bound)) | whole.atoms(AppliedUndef), key=str):
        sign = next((text for fact, text in _SIGNS.items() if getattr(unknown, f"is_{fact}")), "")
        kinds = ("even", "odd", "prime", "integer", "rational", "real")
        kind = next((kind for kind in kinds if getattr(unknown, f"is_{kind}")), "complex")
        is_function = not isinstance(unknown, Symbol)
        name = shown(unknown.func(Symbol("·")) if is_function else unknown)
        if name not in (group := groups["" if sign and kind == "real" else kind, sign]):
            group.append(name)
    parts = [
        joined(" ", [kind, say(f"${{}} {sign}$" if sign else "{}", joined(", ", names))])
        for (kind, sign), names in groups.items()
    ]
    conditions = joined(" and ", map(shown, region))
    return joined(", where ", [say("for {}", joined("; ", parts)), conditions] if parts else [])

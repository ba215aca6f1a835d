"""A region: the comparisons that a statement assumes, beside its symbols' own assumptions."""

from collections import defaultdict
from typing import Any

import sympy
from sympy import Basic, Expr, Symbol
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational

from verify.symbolic.points import Region
from verify.symbolic.printing import one_line
from verify.symbolic.values import to_exact

_SIGNS = {"positive": "> 0", "negative": "< 0", "nonnegative": "≥ 0", "nonpositive": "≤ 0"}
_SIGNS |= {"nonzero": "≠ 0"}


def read_region(where: Any, sides: Basic, others: list[Expr]) -> tuple[Basic, Region]:
    """The sides and the comparisons of `where`, in which a name is one of their symbols."""
    return sides, tuple(_comparisons(where))


def _comparisons(where: Any) -> list[Relational]:
    if where is None or where is sympy.true:
        return []
    if isinstance(where, list | tuple | sympy.And):
        return [c for part in getattr(where, "args", where) for c in _comparisons(part)]
    if where is sympy.false:
        raise ValueError("where= contradicts the symbols' assumptions, so the region is empty")
    if not isinstance(where, Relational):
        raise TypeError(f"where= takes comparisons, as text or from sympy, not {where!r:.80}")
    return [where.func(to_exact(where.lhs), to_exact(where.rhs))]


def describe(region: Region, *sides: Expr) -> str:
    """What the symbols range over, as in "for real x; σ > 0; where x < σ"."""
    whole = sympy.Tuple(*sides, *region)
    groups: dict[tuple[str, str], list[str]] = defaultdict(list)
    for unknown in sorted(whole.free_symbols | whole.atoms(AppliedUndef), key=str):
        sign = next((text for fact, text in _SIGNS.items() if getattr(unknown, f"is_{fact}")), "")
        kinds = ("even", "odd", "prime", "integer", "rational", "real")
        kind = next((kind for kind in kinds if getattr(unknown, f"is_{kind}")), "complex")
        name = one_line(unknown) if isinstance(unknown, Symbol) else f"{unknown.func}(·)"
        if name not in (group := groups["" if sign and kind == "real" else kind, sign]):
            group.append(name)
    parts = [f"{kind} {', '.join(names)} {sign}".strip() for (kind, sign), names in groups.items()]
    conditions = " and ".join(map(one_line, region))
    return f"for {'; '.join(parts)}{conditions and f', where {conditions}'}" if parts else ""

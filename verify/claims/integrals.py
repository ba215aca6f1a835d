"""An inequality between integrals, from one between their integrands."""

from dataclasses import replace
from functools import partial
from typing import Any

import sympy

from verify.claims.comparisons import at_most
from verify.claims.evidence import Evidence, Outcome, all_of, counted
from verify.claims.identities import identity
from verify.claims.relations import Relation, Values
from verify.formula.wording import joined, say
from verify.symbolic.measure import AnyMeasure
from verify.symbolic.names import notation, unfold
from verify.symbolic.regions import describe, read_region
from verify.symbolic.values import to_exact


@counted
def integrated(
    left: Any,
    right: Any,
    says: str = "",
    at: Values = None,
    *,
    pointwise: tuple[Any, Any],
    against: AnyMeasure,
    where: Any = None,
) -> Evidence:
    """left ≤ right, because these are the integrals of two functions that are in that order.

    `at` gives values, which may be integrals, to constants of the pointwise inequality. A condition
    in `where` on the variable of integration says where the measure lives.
    """
    low, high = map(to_exact, pointwise)
    point = {symbol: unfold(to_exact(given)) for symbol, given in (at or {}).items()}
    if point and where is not None:
        raise TypeError("integrated() takes at= or where=, and not both")
    if where is not None and not isinstance(against, AnyMeasure):
        raise TypeError("where= cannot say where point masses live: compare the sides with at_most")
    if not sympy.Tuple(*point, *point.values()).free_symbols.isdisjoint(against.variables):
        raise ValueError("at= is for constants, and may not hold the variable of integration")

    def integral(f: sympy.Expr) -> sympy.Expr:
        constant = f.free_symbols.isdisjoint(against.variables)
        return f * against.integral(1) if constant else against.integral(f)

    # A positive factor of both sides, such as a density, only lengthens the search for a proof.
    shared = set.intersection(*(set(sympy.Mul.make_args(unfold(f))) for f in (low, high)))
    density = sympy.Mul(*(factor for factor in shared if factor.is_positive))
    ordered = at_most(unfold(low) / density, unfold(high) / density, where=where)
    ends = [identity(left, integral(low), at=point), identity(right, integral(high), at=point)]
    step = all_of([*ends, ordered], says)
    whole, reason = Relation(to_exact(left), "≤", to_exact(right)), Relation(low, "≤", high)
    given = [Relation(symbol, "=", to_exact(x)) for symbol, x in (at or {}).items()]
    sides, conditions = read_region(where, sympy.Tuple(unfold(low), unfold(high)), [])
    remark = joined(", with ", [say("by integrating {}", reason.text), *(x.text for x in given)])
    written = [side for part in (whole, reason, *given) for side in part.written]
    # A variable of integration is mentioned only to say where the measure lives.
    anywhere = [x for x in against.variables if x == sympy.Symbol(x.name, real=True)]
    bound = {*point, *anywhere} - sympy.Tuple(*conditions).free_symbols
    if not step.shown:  # an argument that fails does not refute its conclusion
        remark = say("{}. A part of that argument fails: {}", remark, step.found)
    return replace(
        step,
        outcome=Outcome.TRUE if step.shown else Outcome.NOT_SHOWN,
        remark=remark,
        relation=whole.text,
        region=describe(conditions, *sides, bound=bound),
        notation=partial(notation, *written),
        parts=(),
    )

"""A step on named quantities is judged by their meanings, and reported in their names."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any, TypeVar, cast

from verify.claims.evidence import Evidence
from verify.claims.relations import Relation
from verify.symbolic.names import has_names, unfold
from verify.symbolic.values import to_exact

Helper = TypeVar("Helper", bound=Callable[..., Evidence])


def keeping_names(sign: str) -> Callable[[Helper], Helper]:
    """Let a helper that judges `left sign right` take named quantities."""

    def decorate(helper: Helper) -> Helper:
        @wraps(helper)
        def judge(left: Any, right: Any, says: str = "", at: Any = None, **where: Any) -> Evidence:
            meant = at and {symbol: unfold(given) for symbol, given in at.items()}
            step = helper(unfold(left), unfold(right), says, meant, **where)
            if not (step.relation and (has_names(left) or has_names(right))):
                return step
            point = {to_exact(symbol): to_exact(given) for symbol, given in (at or {}).items()}
            sides = [to_exact(side).subs(point, simultaneous=True) for side in (left, right)]
            written = Relation(sides[0], sign, sides[1])
            same = step.shown and not step.found.startswith(step.relation)
            found = str(written) if same else step.found.replace(step.relation, str(written))
            return replace(step, found=found, relation=str(written), latex=written.latex)

        return cast(Helper, judge)

    return decorate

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
            if not (has_names(left) or has_names(right)) or getattr(left, "is_Matrix", False):
                return step
            # The step's region gives the point, so the names are shown as they were written.
            written = Relation(to_exact(left), sign, to_exact(right))
            found = str(written) if step.shown else step.found
            return replace(step, found=found, relation=str(written), latex=written.latex)

        return cast(Helper, judge)

    return decorate

"""The one evaluator. It chooses among branches, and a domain of numbers does the rest."""

from typing import Any, Protocol

from verify.errors import NotShown
from verify.kernel.expr import tree as t
from verify.kernel.expr.functions import SWITCHES
from verify.kernel.work import spend

CONDITIONS = {True: t.Comparison(t.ZERO, "==", t.ZERO), False: t.Comparison(t.ZERO, "!=", t.ZERO)}


class Domain(Protocol):
    def operate(self, node: t.Node, parts: list[Any]) -> Any:
        """The node's operation on the values of its children; or NotShown.

        A switch or a condition comes here only if `order` has left it open.
        """

    def order(self, left: Any, right: Any) -> int | None:
        """The sign of left − right throughout, if it is shown to have one."""


def evaluate(tree: t.Node, domain: Domain, length: int = 1) -> Any:
    """The formula's value, or NotShown. `length` is that of the series, if values are series."""

    def combine(node: t.Node, parts: list[Any]) -> Any:
        try:
            return step(node, parts, domain)
        except NotShown as failure:  # it does no harm in a branch that is not taken
            return failure.with_traceback(None)

    spend((tree, length))
    if isinstance(value := t.fold(tree, combine), NotShown):
        raise value
    return value


def step(node: t.Node, parts: list[Any], domain: Domain) -> Any:
    """A condition that is settled has the value True or False."""
    if isinstance(node, t.Piecewise):
        count = len(node.conditions)
        last = next((k for k in range(count) if parts[k] is True), count)
        kept = [k for k in range(last) if parts[k] is not False]
        parts = [parts[k] for k in kept] + [parts[count + k] for k in (*kept, last)]
    elif isinstance(node, t.Logic):  # "and" stops at the first False, and "or" at the first True
        decisive = node.connective == "or"
        parts = [part for part in parts if part is not (not decisive)] or [not decisive]
        last = next((k for k, part in enumerate(parts) if part is decisive), len(parts))
        if last < len(parts) and not any(isinstance(part, NotShown) for part in parts[:last]):
            # Some domains carry a condition on that may have no value, and so spoil the whole.
            if not any(map(getattr(domain, "may_lack_value", lambda _: False), parts[:last])):
                return decisive
            parts = [*parts[:last], domain.operate(CONDITIONS[decisive], [_zero(domain)] * 2)]
    for part in parts:
        if isinstance(part, NotShown):
            return part
    if isinstance(node, t.Comparison) and (order := domain.order(*parts)) is not None:
        return order in t.RELATIONS[node.relation]
    if isinstance(node, t.Call) and node.name in SWITCHES:
        if len(parts) > 1:
            parts = _contenders(parts, 1 if node.name == "max" else -1, domain)
        elif (order := domain.order(parts[0], _zero(domain))) is not None:
            sign = domain.operate(t.number(order), [])
            return sign if node.name == "sign" else domain.operate(t.Product(()), [sign, *parts])
        else:
            return domain.operate(node, parts)
    return parts[0] if len(parts) == 1 and is_switch(node) else domain.operate(node, parts)


def _zero(domain: Domain) -> Any:
    return domain.operate(t.ZERO, [])


def _contenders(parts: list[Any], direction: int, domain: Domain) -> list[Any]:
    """The arguments of a max (direction 1) or of a min (−1), less some that are beaten."""
    best, others = parts[0], []
    for part in parts[1:]:
        if (order := domain.order(part, best)) is None:
            others.append(part)
        elif order == direction:
            best = part
    return [best, *(part for part in others if domain.order(best, part) not in (0, direction))]


def is_switch(node: t.Node) -> bool:
    return isinstance(node, t.Piecewise | t.Logic) or getattr(node, "name", "") in SWITCHES

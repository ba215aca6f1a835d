"""The body of an integral or a sum, as a function of its bound variable."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from flint import acb, acb_series, arb, ctx

from verify.errors import NotShown
from verify.kernel.balls import disc, sign, whole_number
from verify.kernel.expr import tree as t
from verify.kernel.expr.analytic import Analytic, constant_term, finite, principal_logarithm
from verify.kernel.expr.evaluate import Domain, step
from verify.kernel.expr.real import Real
from verify.kernel.work import spend

REAL, ANALYTIC = Real({}), Analytic({}, principal_logarithm)


class Principal(NamedTuple):
    """Real balls where all is real, and elsewhere the principal branch of every function.

    A switch goes by real parts. So a value proves that the formula is analytic in each variable
    that is a complex ball or a series.
    """

    variables: Mapping[str, Any]
    in_sum: bool = False  # then (−1)ᵏ and yᵏ are whole powers

    def order(self, left: Any, right: Any) -> int | None:
        if type(left) is type(right) is arb:
            return sign(left - right)
        return sign((constant_term(left) - constant_term(right)).real) or None

    def operate(self, node: t.Node, parts: list[Any]) -> Any:
        if isinstance(node, t.Variable):
            return self.variables[node.name]
        if self.in_sum and isinstance(node, t.Power) and (n := whole_number(parts[1])) is not None:
            node = t.Power(node.base, t.number(n))
        if all(type(part) is arb for part in parts):
            return REAL.operate(node, parts)
        if isinstance(node, t.Power) and type(parts[0]) is arb and node.base.varies:
            parts = [acb(parts[0]), parts[1]]
        return finite(ANALYTIC.operation(node, parts))


@dataclass
class Integrand:
    """The parts that are free of the bound variable are evaluated once at each precision."""

    node: t.Bound
    values: Mapping[str, Any]
    _fixed: dict[int, list[Any]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        series = [value.prec for value in self.values.values() if isinstance(value, acb_series)]
        self.length = min([*series, ctx.cap]) if series else 1
        self.is_series, self.in_sum = bool(series), isinstance(self.node, t.Summation)
        self.moves: list[bool] = []
        for part, places in self.node.body.steps:
            own = isinstance(part, t.Variable) and part.name == self.node.variable
            self.moves.append(own or any(self.moves[place] for place in places))

    def fixed(self) -> list[Any]:
        """The value of each step of the body, or None if it moves."""
        if ctx.prec not in self._fixed:
            found = [0 if moves else None for moves in self.moves]
            self._fill(found, Principal(self.values, self.in_sum))
            self._fixed[ctx.prec] = [
                None if m else v for m, v in zip(self.moves, found, strict=True)
            ]
        return self._fixed[ctx.prec]

    def over(self, domain: Domain, fixed: list[Any]) -> Any:
        """The body in a domain that knows the bound variable; or NotShown."""
        if isinstance(value := self._fill(list(fixed), domain), NotShown):
            raise value.with_traceback(None)
        return value

    def _fill(self, found: list[Any], domain: Domain) -> Any:
        for k, (part, places) in enumerate(self.node.body.steps):
            if found[k] is None:
                try:
                    found[k] = step(part, [found[place] for place in places], domain)
                except NotShown as failure:  # it does no harm in a branch that is not taken
                    found[k] = failure.with_traceback(None)
        return found[-1]

    def __call__(self, x: Any) -> Any:
        """The body's value, or None if none is shown."""
        series = (self.length - 1) * (1 + self.length / 20) * (1 + ctx.prec / 256) / 3
        spend((self.node.body, 1))
        spend(sum(self.moves) * (2 + series))
        try:
            return self.over(Principal({self.node.variable: x}, self.in_sum), self.fixed())
        except NotShown:
            return None

    def coefficients(self, value: Any) -> list[Any]:
        if isinstance(value, acb_series):
            return [value[k] for k in range(self.length)]
        return [value, *[arb(0)] * (self.length - 1)]

    def widened(self, reach: arb) -> "Integrand":
        """On a disc about each complex value. A series is summed for all |ε| ≤ reach."""

        def about(value: Any) -> Any:
            if type(value) is arb:
                return value
            centre, *rest = self.coefficients(value)
            spread = sum((abs(c) * reach ** (k + 1) for k, c in enumerate(rest)), arb(0))
            return centre + disc(spread + (abs(centre) + 1) / 2**ctx.prec)

        return Integrand(self.node, {name: about(value) for name, value in self.values.items()})

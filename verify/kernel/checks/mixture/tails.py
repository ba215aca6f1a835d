"""Whether an integral or a sum converges at one end, for each value of the other variables.

Put x = end ± 1/s, or ±s, and let s → ∞. The answer is by comparison with 1/(s·log s).
"""

from contextlib import suppress
from functools import reduce
from typing import NamedTuple

from verify.errors import NotShown
from verify.kernel.checks.sign.limits import FLAT, LINEAR, LOG, SQUARE, Growth, Orders
from verify.kernel.checks.sign.region import Region, variables
from verify.kernel.expr import forms
from verify.kernel.expr import tree as t
from verify.kernel.expr.calculus import entry_at
from verify.kernel.expr.evaluate import evaluate
from verify.kernel.expr.forms import ONE, ZERO, Form, constant
from verify.kernel.expr.ranges import POSITIVE

UNSETTLED = "it was not settled whether an integral or a sum converges"
S, HALF = t.Variable("s"), constant(t.HALF.value)
MILLS = "u^(-1)", "(-1/2)*u^(-3)"  # the series for erfc, DLMF 7.12.1

# Each function, up to a constant factor, as its argument tends to ∞.
AT_INFINITY = {
    "erfc": "exp(-u^2)/u",
    "expint": "exp(-u)/u",
    "besselk": "exp(-u)/sqrt(u)",
    "hyperu": "u^(-a)",
}
# And as it falls to 0, when the first formula is negative, 0 or positive. Ranges demand a > 0.
AT_ZERO = {
    "hyperu": ("b - 1", "1", "log(u)", "u^(1 - b)"),
    "expint": ("n - 1", "u^(n - 1)", "log(u)", "1"),
    "besselk": ("n", "u^(n)", "log(u)", "u^(-n)"),
}


class Size(NamedTuple):
    """|f| is at most a multiple of exp(log)·(log s)^power; and at least one too, if it is sharp."""

    log: Growth = Growth({})
    power: Form = ZERO
    sharp: bool = True

    def times(self, other: "Size") -> "Size":
        return Size(self.log.plus(other.log), self.power + other.power, self.sharp and other.sharp)

    def to(self, k: Form) -> "Size":
        return Size(self.log.times(Growth({FLAT: k})), self.power * k, self.sharp)

    @property
    def trend(self) -> int:
        """1 if the bound tends to ∞, −1 if it tends to 0, and 0 if it does neither."""
        if (order := self.log.size or FLAT) <= FLAT:
            return _sign(self.power)
        if order not in self.log.terms or not (sign := _sign(self.log.terms[order])):
            raise NotShown(UNSETTLED)
        return sign


def converges(f: t.Node, variable: str, end: t.Node, side: int) -> bool:
    """For ∫|f| or Σ|f| as the variable nears an end from above (side 1) or from below (−1)."""
    if end in t.INFINITE:
        x, slope = t.multiply(t.number(-side), S), 0
    else:
        x, slope = t.add(end, t.divide(t.number(side), S)), -2
    size = _size(t.substitute(f, {variable: x}))
    if size.times(Size(Growth({LOG: constant(slope + 1)}), ONE)).trend < 0:
        return True
    if not size.sharp:
        raise NotShown(UNSETTLED)
    return False


def _size(f: t.Node) -> Size:
    if S.name not in variables(f):
        return Size(sharp=0 not in Region().possible(f))
    match f:
        case t.Product(factors):
            return reduce(Size.times, map(_size, factors))
        case t.Power(base, k) if S.name not in variables(k):
            if not (size := _size(base)).sharp and Region().signs(k) != POSITIVE:
                raise NotShown(UNSETTLED)
            return size.to(Region().form(k))
        case t.Call("exp", (u,)):
            return Size(_growth(u))
        case t.Call("sin" | "cos"):
            with suppress(NotShown):
                if (size := _by_order(f)).sharp:
                    return size
            return Size(sharp=False)
        case t.Call("gamma", (u,)):
            return _of_gamma(_growth(u))
        case t.Call(name) if name in AT_INFINITY and (equivalent := _equivalent(f)):
            return _size(equivalent)
        case t.Sum(terms):
            with suppress(NotShown):
                if (size := _by_order(f)).sharp:
                    return size
            with suppress(NotShown):  # as 2 + sin s is
                if all(
                    end.value.is_finite() and end.value > 0 for end in Region().range(f).size().ends
                ):
                    return Size()
            return reduce(_larger, map(_size, terms))
    return _by_order(f)


class _Finer(Orders):
    """One more term of some expansions, as log(t² + 2) − log t² and 1 − cos t need."""

    def _log(self, u: Growth) -> Growth:
        order, c, _ = self._lead(u, 1)
        v = u.times(Growth({tuple(-k for k in order): c**-1})).plus(Growth({FLAT: -ONE}))
        if order[3] or FLAT in v.terms:
            return super()._log(u)
        second = v.times(v).times(Growth({FLAT: -HALF}))  # log(1 + v) = v − v²/2 + o(v²)
        return super()._log(Growth({order: c})).plus(v).plus(second).plus(Growth({}, second.size))

    def _call(self, name: str, u: Growth) -> Growth:
        if name != "erfc" or (u.size or FLAT) <= FLAT:
            return super()._call(name, u)
        if self._lead(u, 1, -1)[2] < 0:
            minus = Growth({FLAT: -ONE})
            return self._call(name, u.times(minus)).times(minus).plus(Growth({FLAT: constant(2)}))
        lead, second = (self._formula(f"exp(-u^2)*{text}/sqrt(pi)", u) for text in MILLS)
        return lead.plus(second).plus(Growth({}, second.size))

    def _smooth(self, name: str, u: Growth) -> Growth:
        if name != "cos" or (u.size or FLAT) >= FLAT:
            return super()._smooth(name, u)
        fall = u.times(u).times(Growth({FLAT: -HALF}))
        return Growth({FLAT: ONE}, fall.size).plus(fall)


def _growth(f: t.Node) -> Growth:
    return evaluate(f, _Finer({S.name: Growth({LINEAR: ONE})}, Region()))


def _by_order(f: t.Node) -> Size:
    if (order := (growth := _growth(f)).size) is None:
        return Size(sharp=False)
    rates = {m: constant(k) for m, k in zip((SQUARE, LINEAR, LOG), order, strict=False) if k}
    sharp = 0 not in Region().possible(growth.terms.get(order, ZERO).tree)
    return Size(Growth(rates), constant(order[3]), sharp)


def _larger(f: Size, g: Size) -> Size:
    """The size of a sum. Terms of one size may cancel."""
    trend = f.times(g.to(-ONE)).trend
    return g if trend < 0 else f if trend else f._replace(sharp=False)


def _of_gamma(u: Growth) -> Size:
    """By Stirling, log Γ(as + b) = (as + b − 1/2)·log s + (a·log a − a)·s + O(1)."""
    a = u.terms.get(LINEAR, ZERO)
    if u.error or u.terms.keys() - {LINEAR, FLAT} or _sign(a) <= 0:
        raise NotShown(UNSETTLED)
    logarithmic = u.plus(Growth({FLAT: -HALF})).times(Growth({LOG: ONE}))
    return Size(logarithmic.plus(Growth({LINEAR: a * Region().identities.log(a) - a})))


def _equivalent(f: t.Call) -> t.Node | None:
    """An elementary function that is within constant factors of a special one."""
    *parameters, u = f.arguments
    growth = _growth(u)
    if any(p.varies for p in parameters) or not growth.terms:
        return None
    if _sign(growth.terms[order := max(growth.terms)]) <= 0:
        return None
    if order >= FLAT or f.name not in AT_ZERO:
        return entry_at(AT_INFINITY[f.name], f) if order > FLAT else t.ONE
    parameter, *cases = AT_ZERO[f.name]
    return entry_at(cases[1 + _sign(Region().form(entry_at(parameter, f)))], f)


def _sign(c: Form) -> int:
    if len(signs := {0} if forms.is_zero(c) else Region().signs(c.tree)) != 1:
        raise NotShown(UNSETTLED)
    return min(signs)

"""The limit of a formula as one variable tends to an end, by orders of growth.

Put x = end ± 1/s, or ±s, and let s → ∞ with the other variables fixed. Each part of the formula is
a sum of terms c·exp(ps² + qs)·sᵃ·(log s)ᵇ, plus an error that is o(one such order).
"""

from contextlib import suppress
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

from verify.errors import NotShown
from verify.kernel.balls import fraction
from verify.kernel.checks.sign.region import Region, variables
from verify.kernel.expr import forms
from verify.kernel.expr import tree as t
from verify.kernel.expr.calculus import applied, substitute
from verify.kernel.expr.evaluate import evaluate
from verify.kernel.expr.forms import ONE, ZERO, Form, constant
from verify.kernel.expr.functions import FUNCTIONS, is_special
from verify.kernel.expr.identities import BY_DEFINITION
from verify.kernel.expr.strict import read
from verify.kernel.work import spend

Order = tuple[Any, ...]  # the rationals p, q, a, b. The greater order grows faster.
FLAT, LOG, LINEAR, SQUARE = (0, 0, 0, 0), (0, 0, 0, 1), (0, 0, 1, 0), (0, 0, 2, 0)
UNKNOWN = "a limit is not found"


class Growth(NamedTuple):
    terms: dict[Order, Form]  # none is of a lower order than the error
    error: Order | None = None

    @property
    def size(self) -> Order | None:
        """The whole is O(this order), or is 0."""
        return max(self.terms, default=self.error)

    def plus(self, other: "Growth") -> "Growth":
        return _tidy([*self.terms.items(), *other.terms.items()], [self.error, other.error])

    def times(self, other: "Growth") -> "Growth":
        terms = [(_sum(m, n), c * d) for m, c in self.terms.items() for n, d in other.terms.items()]
        pairs = (self.error, other.size), (other.error, self.size)
        return _tidy(terms, [_sum(m, n) for m, n in pairs if m and n])


def _sum(m: Order, n: Order) -> Order:
    spend(10)
    return tuple(a + b for a, b in zip(m, n, strict=True))


def _tidy(terms: list[tuple[Order, Form]], errors: list[Order | None]) -> Growth:
    error, gathered = max(filter(None, errors), default=None), dict[Order, Form]()
    for order, c in terms:
        if error is None or order >= error:
            gathered[order] = gathered.get(order, ZERO) + c
    return Growth({order: c for order, c in gathered.items() if not forms.is_zero(c)}, error)


def limit(f: t.Node, name: str, end: t.Node | None, side: int, region: Region) -> t.Node:
    """The finite limit from above (side 1) or from below (−1), where f has a value on the way."""
    s = t.Variable(name)
    x = t.multiply(t.number(-side), s) if end is None else t.add(end, t.divide(t.number(side), s))
    return _finite(
        evaluate(substitute(f, {name: x}), Orders({name: Growth({LINEAR: ONE})}, region))
    ).tree


def _finite(u: Growth) -> Form:
    if (u.size or FLAT) > FLAT:
        raise NotShown(UNKNOWN)
    return u.terms.get(FLAT, ZERO)


class Orders(NamedTuple):
    moving: dict[str, Growth]
    region: Region

    def order(self, left: Growth, right: Growth) -> None:
        return None

    def operate(self, node: t.Node, parts: list[Any]) -> Growth:
        if not variables(node) & self.moving.keys():
            if isinstance(node, t.Comparison | t.Logic):  # the choice that it makes is taken whole
                return Growth({})
            return _tidy([(FLAT, self.region.form(node))], [])
        match node:
            case t.Variable(name):
                return self.moving[name]
            case t.Sum() | t.Product():
                return reduce(Growth.plus if isinstance(node, t.Sum) else Growth.times, parts)
            case t.Power(_, t.Number(k)):
                return self._power(parts[0], k)
            case t.Power():
                return self._exp(parts[1].times(self._log(parts[0])))
            case t.Call(name) if name in FUNCTIONS and not is_special(node):
                return self._call(name, parts[0])
        raise NotShown(UNKNOWN)

    def _lead(self, u: Growth, *signs: int) -> tuple[Order, Form, int]:
        """u ~ c·order, where c has one of these signs throughout."""
        if u.terms:
            found = self.region.signs((c := u.terms[order := max(u.terms)]).tree)
            if len(found) == 1 and found <= set(signs):
                return order, c, min(found)
        raise NotShown(UNKNOWN)

    def _power(self, u: Growth, k: Fraction) -> Growth:
        if k.denominator == 1 and 0 < k <= 16:
            return reduce(Growth.times, [u] * k.numerator)
        if k > 0 and not u.terms:
            return Growth({}, u.error and tuple(k * a for a in u.error))
        order, c, _ = self._lead(u, *((1, -1) if k.denominator == 1 else (1,)))
        order, is_exact = tuple(k * a for a in order), u.error is None and len(u.terms) == 1
        return Growth({order: self.region.identities.power(c, k)}, None if is_exact else order)

    def _log(self, u: Growth) -> Growth:
        (p, q, a, b), c, _ = self._lead(u, 1)
        terms = [(SQUARE, constant(p)), (LINEAR, constant(q)), (LOG, constant(a))]
        terms.append((FLAT, self.region.identities.log(c)))
        if (p, q, a, b) == FLAT and c == ONE:  # log(1 + v) = v + o(v)
            v = u.plus(Growth({FLAT: -ONE}))
            return _tidy([*v.terms.items()], [v.size])
        is_exact = u.error is None and len(u.terms) == 1
        return _tidy(terms, [LOG if b else None if is_exact else FLAT])

    def _exp(self, u: Growth) -> Growth:
        rates = [u.terms.get(order, ZERO).rational for order in (SQUARE, LINEAR, LOG)]
        rest = Growth({m: c for m, c in u.terms.items() if m not in (SQUARE, LINEAR, LOG)}, u.error)
        if any(rate is None for rate in rates) or (rest.size or FLAT) > FLAT:
            if self._lead(u, -1)[0] <= FLAT:
                raise NotShown(UNKNOWN)
            return Growth({}, (0, 0, -100, 0) if max(u.terms) > LOG else FLAT)  # as u → −∞
        order = (*(fraction(rate) for rate in rates if rate is not None), 0)
        scale = Growth({order: ONE})
        return scale.times(self._smooth("exp", rest))

    def _smooth(self, name: str, u: Growth) -> Growth:
        """h(c + v) = h(c) + h′(c)·v + o(v), as v → 0; or just h(c) + o(1), by continuity."""
        v = u.plus(Growth({FLAT: -(c := _finite(u))}))
        self.region.signs(value := t.call(name, c.tree))
        flat = (FLAT, self.region.form(value))
        with suppress(NotShown):
            self.region.signs(slope := applied(FUNCTIONS[name].slope or "1/0", c.tree))
            rise = v.times(Growth({FLAT: self.region.form(slope)}))
            return _tidy([flat, *rise.terms.items()], [v.size])
        return _tidy([flat], [FLAT])

    def _call(self, name: str, u: Growth) -> Growth:
        if name in ("exp", "log"):
            return self._exp(u) if name == "exp" else self._log(u)
        if name in BY_DEFINITION:
            return self._formula(str(FUNCTIONS[name].definition), u)
        if (u.size or FLAT) <= FLAT:
            return self._smooth(name, u)
        if name in ("sin", "cos"):
            return Growth({}, LOG)
        direction = self._lead(u, 1, -1)[2]
        if name == "erfc" and direction > 0:
            tail = self._formula("exp(-u^2)/u/sqrt(pi)", u)
            return _tidy([*tail.terms.items()], [tail.size])
        if not (bound := FUNCTIONS[name].bounds[direction == FUNCTIONS[name].direction]):
            raise NotShown(UNKNOWN)
        return _tidy([(FLAT, self.region.form(read(bound)))], [FLAT])

    def _formula(self, text: str, u: Growth) -> Growth:
        return evaluate(read(text, "u"), Orders({"u": u}, self.region))

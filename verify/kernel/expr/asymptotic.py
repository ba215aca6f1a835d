"""A formula for all X ≥ R at once, as a domain. It bounds an integrand near an end of its range.

A value is a sum of terms c·Xᵖ·(log X)ˡ·exp(Σ eₘ·m(X)), where each m is an unbounded Xᵖ·(log X)ˡ.
The numbers c and eₘ may change with X, within their balls. Every logarithm is the principal one.

On the `wedge`, s = log X is complex, with Re s ≥ log R and |s| ≤ 2 Re s. There a value also proves
that the formula continues analytically from the real axis, and no term has an exponential.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

from flint import acb, acb_series, arb, ctx

from verify.errors import NotShown
from verify.kernel.balls import ball, disc, precision, sign
from verify.kernel.expr import tree as t
from verify.kernel.expr.analytic import definition
from verify.kernel.expr.evaluate import evaluate
from verify.kernel.expr.functions import FUNCTIONS
from verify.kernel.expr.integrand import Principal
from verify.kernel.expr.polynomial import SMALL, polynomial
from verify.kernel.expr.strict import read
from verify.kernel.work import product_cost, spend

Scale = tuple[Fraction | int, Fraction | int]  # p and l
FLAT, LOG, LINEAR, SQUARE = (0, 0), (0, 1), (1, 0), (2, 0)
INFINITY, UNIT = arb("inf"), arb(0, 1)
MOST_TERMS = 6  # that are kept apart, of those with no exponential
UNKNOWN = "no bound on it is known near an end of its range"


class Term(NamedTuple):
    c: acb
    scale: Scale = FLAT
    exponent: Mapping[Scale, acb] = {}

    def times(self, other: "Term") -> "Term":
        exponent = dict(self.exponent)
        for m, e in other.exponent.items():
            exponent[m] = exponent.get(m, 0) + e
        scale = self.scale[0] + other.scale[0], self.scale[1] + other.scale[1]
        return Term(self.c * other.c, scale, {m: e for m, e in exponent.items() if not e.is_zero()})

    def shape(self, k: Fraction | int = 1) -> "Term":
        """The term without its c, to the power k."""
        exponent = {m: e * ball(k) for m, e in self.exponent.items()}
        return Term(acb(1), (k * self.scale[0], k * self.scale[1]), exponent)

    @property
    def turns(self) -> bool:
        """Whether its exponential may be other than positive."""
        return not all(e.imag.is_zero() for e in self.exponent.values())


Terms = list[Term]


def constant(c: Any) -> Terms:
    return [] if (c := acb(c)).is_zero() else [Term(c)]


def _up_to(most: arb) -> acb:
    return acb(arb(0).union(most.upper()).nonnegative_part())


def _over(m: Scale, n: Scale) -> Scale:
    return m[0] - n[0], m[1] - n[1]


@dataclass(frozen=True)
class Far:
    """Bounds on terms, for log X ≥ `start` ≥ 1."""

    start: arb
    wedge: bool = False

    def _most(self, p: Any, logs: Fraction | int) -> arb:
        """An upper bound on |Xᵖ·(log X)ˡ|."""
        spend(100 * product_cost(ctx.prec))
        p, power = ball(p), ball(logs)
        if not (p < 0 or (p <= 0 and logs <= 0)):
            return INFINITY
        peak = self.start.max(-power / p) if logs > 0 else self.start
        return (p * peak).exp() * (peak * (2 if self.wedge and logs > 0 else 1)) ** power

    def _rate(self, term: Term) -> arb:
        """A number p with |term| ≤ |c|·Xᵖ·(log X)ˡ."""
        rates = {m: e.real for m, e in term.exponent.items() if not e.real.is_zero()}
        if not rates:
            return ball(term.scale[0])
        rate = rates.pop(lead := max([*rates, LOG]), arb(0))
        for m, e in rates.items():
            rate += e * _up_to(self._most(*_over(m, lead))).real
        if lead != LOG and not rate < 0:
            return INFINITY
        return (ball(term.scale[0]) + rate.upper() / self._most(*_over(LOG, lead))).upper()

    def most(self, term: Term) -> arb:
        """An upper bound on |term|."""
        return abs(term.c) * self._most(self._rate(term), term.scale[1])

    def values(self, term: Term) -> acb:
        if term.scale == FLAT and not term.exponent:
            return term.c
        most = self.most(term._replace(c=acb(1)))
        return term.c * (disc(most) if self.wedge or term.turns else _up_to(most))

    def area(self, term: Term) -> arb:
        """An upper bound on the integral of |term| from R on, and on its sum beyond R."""
        decay, logs = -1 - self._rate(term), ball(term.scale[1])
        height = abs(term.c) * (-decay * self.start).exp() * self.start**logs
        if decay.is_zero() and logs < -1:
            return height * self.start / (-1 - logs)
        decay -= logs.max(0) / self.start
        return height / decay if decay > 0 else INFINITY

    def single(self, terms: Terms) -> Term:
        """The sum as one term, of the shape of one that dominates the rest."""
        if len(terms) < 2:
            return terms[0] if terms else Term(acb(0))
        for lead in sorted(terms, key=lambda term: term.scale, reverse=True):
            spend(20 * len(terms))
            inverse = lead.shape(-1)
            c = sum((self.values(x.times(inverse)) for x in terms if x is not lead), lead.c)
            if c.is_finite():
                return lead._replace(c=c)
        raise NotShown(UNKNOWN)


@dataclass(frozen=True)
class Asymptotic(Far):
    """The domain. `index` is the variable of a sum, whose values are integers."""

    variables: Mapping[str, Terms] = field(default_factory=dict)
    index: str | None = None

    def order(self, left: Terms, right: Terms) -> int | None:
        with suppress(NotShown):
            gap = self.single(self.add(left, self.multiply(constant(-1), right)))
            return None if gap.turns else sign(gap.c.real) or None
        return None

    def operate(self, node: t.Node, parts: list[Any]) -> Terms:
        spend(15 + 10 * sum(map(len, parts)))
        match node:
            case t.Variable(name):
                return self.variables[name]
            case t.Sum():
                return self.add(*parts)
            case t.Product():
                return reduce(self.multiply, parts)
            case t.Power(_, t.Number(k)):
                return self.power(parts[0], k)
            case t.Power(_, exponent):
                return self._general_power(parts[0], parts[1], exponent)
            case t.Call("exp" | "log" as name):
                return self.exp(*parts) if name == "exp" else self.log(*parts)
            case t.Call("abs") if self._is_real(parts[0]):
                u = self.single(parts[0])
                return [u._replace(c=self._at(node, [u.c]))]
        try:
            if isinstance(node, t.Call) and len(parts) == 1:
                return self._smooth(t.call(node.name, t.Y), parts[0])
            return constant(self._at(node, list(map(self._bounded, parts))))
        except NotShown:
            if isinstance(node, t.Call) and node.name in FUNCTIONS:
                return self._unbounded(node, parts)
            raise

    def add(self, *sums: Terms) -> Terms:
        plain: dict[Scale, acb] = {}
        for term in (term for terms in sums for term in terms if not term.exponent):
            plain[term.scale] = plain.get(term.scale, 0) + term.c
        terms = [Term(plain[m], m) for m in sorted(plain, reverse=True) if not plain[m].is_zero()]
        if len(terms) > MOST_TERMS:
            terms[MOST_TERMS - 1 :] = [self.single(terms[MOST_TERMS - 1 :])]
        return terms + [term for terms in sums for term in terms if term.exponent]

    def multiply(self, left: Terms, right: Terms) -> Terms:
        with suppress(NotShown):  # copies of one exponential could no longer be compared
            if any(term.exponent for term in left) and right[1:]:
                right = [self.single(right)]
            if any(term.exponent for term in right) and left[1:]:
                left = [self.single(left)]
        spend(8 * len(left) * len(right))
        return self.add([a.times(b) for a in left for b in right])

    def power(self, u: Terms, k: Fraction | int) -> Terms:
        if k.denominator == 1 and 0 < k <= 4:
            return reduce(self.multiply, [u] * k.numerator)
        function = t.Power(t.Y, t.number(k))
        if self._limit(u):
            return self._smooth(function, u)
        if (term := self.single(u)).turns and k.denominator > 1:
            raise NotShown(UNKNOWN)
        return [term.shape(k)._replace(c=self._at(function, [term.c, acb(ball(k))]))]

    def _general_power(self, base: Terms, times: Terms, exponent: t.Node) -> Terms:
        """In a sum, as in (−1)ᵏ and yᵏ, the base of a whole power may be any number."""
        try:
            return self.exp(self.multiply(times, self.log(base)))
        except NotShown:
            p = polynomial(exponent, SMALL) if t.free_names(exponent) == {self.index} else None
            if p is None or p.denom() != 1 or self.order(times, []) != 1:
                raise
        if (term := self.single(base)).turns:
            raise NotShown(UNKNOWN)
        size = [term._replace(c=acb(abs(term.c).upper().max(arb(2) ** -64)))]
        return self.multiply(constant(disc(1)), self.exp(self.multiply(times, self.log(size))))

    def log(self, u: Terms) -> Terms:
        if self._limit(u):
            return self._smooth(t.call("log", t.Y), u)
        c, (p, logs), exponent = term = self.single(u)
        if term.turns or (logs and self.wedge):
            raise NotShown(UNKNOWN)
        slope = ball(p) + ball(logs) * _up_to(arb(1))  # 0 ≤ log log X ≤ log X
        growth = [Term(slope, LOG), *(Term(e, m) for m, e in exponent.items())]
        return self.add(growth, constant(self._at(t.call("log", t.Y), [c])))

    def exp(self, u: Terms) -> Terms:
        bounded, growth = [], Term(acb(1))
        for term in u:
            if self.most(term).is_finite():
                bounded.append(term)
            elif self.wedge:
                raise NotShown(UNKNOWN)
            elif not term.exponent:
                growth = growth.times(Term(acb(1), FLAT, {term.scale: term.c}))
            else:  # it must fall faster than a multiple of −X²
                ratio = self.most(term.shape(-1).times(Term(acb(1), SQUARE)))
                if term.turns or not (term.c.real < 0 and ratio.is_finite()):
                    raise NotShown(UNKNOWN)
                c = _up_to(arb(1)) if term.c.imag.is_zero() else disc(1)
                growth = growth.times(Term(c, FLAT, {SQUARE: acb(term.c.real.upper() / ratio)}))
        return self.multiply([growth], self._smooth(t.call("exp", t.Y), bounded))

    def _at(self, node: t.Node, parts: list[acb]) -> acb:
        return acb(Principal({}).operate(node, [c.real if c.imag.is_zero() else c for c in parts]))

    def _bounded(self, u: Terms) -> acb:
        if not (values := sum(map(self.values, u), acb(0))).is_finite():
            raise NotShown(UNKNOWN)
        return values

    def _is_real(self, u: Terms) -> bool:
        return not self.wedge and all(x.c.imag.is_zero() and not x.turns for x in u)

    def _limit(self, u: Terms) -> bool:
        """Whether u is an exact number other than 0, and bounded terms."""
        leads = bool(u) and u[0].scale == FLAT and not u[0].exponent and u[0].c.is_exact()
        return leads and all(self.most(term).is_finite() for term in u[1:])

    def _smooth(self, function: t.Node, u: Terms) -> Terms:
        """f(c + v) = f(c) + f′(ξ)·v, where f is a formula in y, and v is bounded."""

        def f(y: Any) -> Any:
            is_real = isinstance(y, acb) and y.imag.is_zero()
            return evaluate(function, Principal({"y": y.real if is_real else y}))

        values = self._bounded(u)
        c, v = (u[0].c, u[1:]) if self._limit(u) else (acb(0), u)
        if v and all(term.scale != FLAT or term.exponent for term in v):
            with suppress(NotShown), precision(length=2):
                slope = f(acb_series([values.union(c), 1]))[1]
                slope = slope.real if self._is_real(u) else slope
                if slope.is_finite():
                    return self.add(constant(f(c)), self.multiply(constant(slope), v))
        return constant(f(values))

    def _formula(self, formula: t.Node | str, **values: Terms) -> Terms:
        """In the formula, i is √−1, and s is some number between 0 and 1."""
        values = {"i": constant(acb(0, 1)), "s": constant(_up_to(arb(1)))} | values
        tree = read(formula, *sorted(values)) if isinstance(formula, str) else formula
        return evaluate(tree, Asymptotic(self.start, self.wedge, values))

    def _unbounded(self, node: t.Call, parts: list[Terms]) -> Terms:
        """A function whose argument is unbounded, or comes near a point where it is singular."""
        given = dict(zip(FUNCTIONS[node.name].arguments, parts, strict=True))
        name, u = node.name, given.pop("u")
        fixed = [c.real if c.imag.is_zero() else c for c in map(self._bounded, given.values())]
        if name in ("sin", "cos") and self._is_real(u):
            return constant(UNIT)
        if FUNCTIONS[name].definition:
            side = self.order(u, []) or 1 if FUNCTIONS[name].odd else 1
            u = self.multiply(constant(side), u)
            return self.multiply(
                constant(side), self._formula(definition(name, fixed), u=u, **given)
            )
        if name == "gamma" and self.most(self.single(u)) < 1:
            return self._formula("gamma(1 + u)/u", u=u)
        if self.wedge or not (way := self.order(u, [])):
            raise NotShown(UNKNOWN)
        if name in ("gamma", "loggamma") and way > 0:  # Stirling's formula, DLMF 5.11(ii)
            rest = constant(UNIT if self._is_real(u) else disc(1))
            value = self._formula("(u - 1/2)*log(u) - u + log(2*pi)/2 + r/u/6", u=u, r=rest)
            return self.exp(value) if name == "gamma" else value
        if name == "erfc" and way < 0:
            return self._formula("2 - erfc(-u)", u=u)
        if name == "erfc" and self.order(self.power(u, 2), []) == 1:  # DLMF 7.12(i)
            rest = constant(_up_to(arb(1)) if self._is_real(u) else disc(1))
            return self._formula("exp(-u^2)*(1 - r/u^2/2)/u/sqrt(pi)", u=u, r=rest)
        if name not in BOUNDS or not all(map(self._is_real, parts)):
            raise NotShown(UNKNOWN)
        return BOUNDS[name](self, u, way, *(p.real for p in fixed))

    def _hyperu(self, u: Terms, _: int, a: arb, b: arb) -> Terms:
        """By the integral, U is monotone, and so are uᵃ·U and uᵇ⁻¹·U."""
        if not (a > 0 and (term := self.single(u)).c.real > 0):
            raise NotShown(UNKNOWN)
        if (least := 1 / self.most(term.shape(-1)._replace(c=1 / term.c)).upper()) > 0:
            edge, k, limit = least.lower(), a, arb(1)
        elif not (edge := self.most(term).upper()) < 1:
            raise NotShown(UNKNOWN)
        elif b > 1 or b < 1:
            k = (b - 1).max(0)
            limit = abs(b - 1).gamma() * (a if b > 1 else a - b + 1).rgamma()
        elif b == 1:
            return self._formula("s*(1/a + 1 - log(u))/gamma(a)", u=u, a=constant(a))
        else:
            raise NotShown(UNKNOWN)
        value = self._at(t.call("hyperu", t.Y, t.Y, t.Y), [acb(a), acb(b), acb(edge)]).real
        return self._formula(
            "c*u^(-k)", u=u, k=constant(k), c=constant(limit.union(value * edge**k))
        )

    def _hyp1f1(self, u: Terms, way: int, a: arb, b: arb) -> Terms:
        """By the two halves of its integral, and by Kummer's transformation."""
        if not b > a > 0:
            raise NotShown(UNKNOWN)
        bound = "s*(max(1, 2^(a + 1 - b))*gamma(b)*(-u)^(-a)/gamma(b - a) + exp(u/2))"
        text = bound if way < 0 else "exp(u)*hyp1f1(b - a, b, -u)"
        return self._formula(text, u=u, a=constant(a), b=constant(b))

    def _hyp0f1(self, u: Terms, way: int, b: arb) -> Terms:
        """By Poisson's integral for Bessel's functions."""
        if not b >= 0.5:
            raise NotShown(UNKNOWN)
        return self._formula("s*exp(2*sqrt(u))", u=u) if way > 0 else constant(UNIT)


BOUNDS: dict[str, Callable[..., Terms]] = {
    "hyperu": Asymptotic._hyperu,
    "hyp1f1": Asymptotic._hyp1f1,
    "hyp0f1": Asymptotic._hyp0f1,
}

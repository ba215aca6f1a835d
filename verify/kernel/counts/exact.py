"""The exact form of a formula at one count, or at all the counts from one on.

Γ(y + a) and the moments of a mixing are exponentials of unknown functions of y. Algebra knows that
they are positive, that Γ(u + 1) = uΓ(u), and Gauss's formula for Γ(nu). Here 0⁰ is 1, and 1/Γ is 0
at a pole, so that a binomial coefficient is 0 past its end.
"""

from collections.abc import Sequence
from functools import lru_cache, reduce
from operator import mul
from typing import Any

from flint import fmpq, fmpz

from verify.errors import NotShown
from verify.kernel.counts.algebraic import exact_sign, vanishes
from verify.kernel.counts.mixing import Mixing, as_integral, factors, split
from verify.kernel.expr import tree as t
from verify.kernel.expr.evaluate import evaluate
from verify.kernel.expr.exact import ring
from verify.kernel.expr.exact.comparison import sign
from verify.kernel.expr.exact.division import reciprocal, reduced, together
from verify.kernel.expr.exact.functions import exp, log, power
from verify.kernel.expr.exact.germ import Exact, Near
from verify.kernel.expr.exact.ring import HALF, ONE, PI, ZERO, Sum, Y, number, symbol, term, total
from verify.kernel.work import spend

MAX_FACTORIAL, MAX_TERMS, MAX_SLOPE = 10_000, 2_000, 8
NEARBY = 40  # two gamma functions whose arguments are further apart are left unrelated
GAMMA = "Γ^"  # a call of this, with arguments u and p, is Γ(u)^p


class Beyond(Near):
    """The real numbers from a positive point on."""

    def sign(self, f: Sum) -> int:
        return super().sign(f) if f.varies else exact_sign(f)

    def sign_of_varying(self, f: Sum) -> int:
        """In powers of y − point, the terms must all have one sign, and not all vanish there."""
        numerator, below = together(f)
        plain = all(s.kind in ("y", "exp", "base") for s in numerator.symbols() if s.varies)
        if not (plain and numerator.plainly_real):
            raise NotShown("a sign at large counts is not plain")
        lowest = min([0, *(m.powers.get(ring.VARIABLE, 0) for m in numerator.terms)])
        shifted = total(
            term(c, m.powers | {ring.VARIABLE: fmpq(0)})
            * (Y + self.point) ** int(m.powers.get(ring.VARIABLE, 0) - lowest)
            for m, c in numerator.terms.items()
        )
        signs = {shape: sign(c) for shape, c in ring.by_shape(shifted).items()}
        at_point = {s for shape, s in signs.items() if ring.VARIABLE not in shape.symbols()} - {0}
        if len(at_point) != 1 or set(signs.values()) - {0} != at_point:
            raise NotShown("a sign at large counts is not plain")
        return reduce(mul, (self.sign(g) ** k for g, k in below.items()), *at_point)

    def divisor(self, f: Sum) -> Sum:
        if not self.sign(f):
            raise NotShown("a denominator vanishes")
        return f


class Counts:
    """The domain. The caller has shown that all the moments of the mixings are positive numbers."""

    def __init__(self, mixings: Sequence[Mixing] = ()) -> None:
        self.mixings = mixings
        self.gammas = [Y + 1]  # the arguments of the unknowns "gamma 0", "gamma 1", ...
        self._rising: dict[Sum, list[Sum]] = {}
        self._constants: dict[t.Node, Sum] = {}
        self._exact = Exact({}, Near())

    def at(self, tree: t.Node, count: int) -> Sum:
        return self._value(tree, Exact({"y": number(count)}, Beyond(ONE)))

    def beyond(self, tree: t.Node, start: int) -> Sum:
        assert start > 0
        return self._value(tree, Exact({"y": Y}, Beyond(number(start))))

    def _value(self, tree: t.Node, exact: Exact) -> Sum:
        outer, self._exact = self._exact, exact
        try:
            return evaluate(_prepared(tree), self)
        finally:
            self._exact = outer

    def order(self, left: Sum, right: Sum) -> int:
        return self._exact.order(left, right)

    def operate(self, node: t.Node, parts: list[Any]) -> Sum:
        """A constant is worked out once for all the counts, and as one fraction."""
        if node.varies:
            return self._operation(node, parts)
        if node not in self._constants:
            self._constants[node] = reduced(self._operation(node, parts))
        return self._constants[node]

    def _operation(self, node: t.Node, parts: list[Any]) -> Sum:
        match node:
            case t.Call(name) if name == GAMMA:
                return self._gamma(*parts)
            case t.Power() if not parts[0].terms and (side := self.order(parts[1], ZERO)) >= 0:
                return ZERO if side else ONE
            case t.Summation() if node.high not in t.INFINITE and node.low not in t.INFINITE:
                return self._written_out(node)
            case t.Bound():
                return self._moment(node)
            case t.Call() if self.mixings and (integral := as_integral(node)):
                whole = t.Piecewise((integral[1],), (integral[0], t.UNDEFINED))
                return self._value(whole, self._exact)
        return self._exact.operate(node, parts)

    def _written_out(self, node: t.Summation) -> Sum:
        low, high = (self._value(end, self._exact).rational for end in (node.low, node.high))
        if low is None or high is None or high - low > MAX_TERMS:
            raise NotShown("a sum cannot be written out")
        variables, near = self._exact
        return total(
            self._value(node.body, Exact({**variables, node.variable: number(k)}, near))
            for k in range(int(low.ceil()), int(high.floor()) + 1)
        )

    def _moment(self, node: t.Bound) -> Sum:
        outer, mixing = split(node)
        for index, known in enumerate(self.mixings):
            if (shift := known.shift_to(mixing)) is not None:
                count = self._exact.variables["y"].rational
                which = f"y + {shift}" if count is None else count + shift
                return self._value(outer, self._exact) * _unknown(f"moment {which} of {index}")
        raise NotShown("an integral or a sum has no exact form here")

    def _gamma(self, u: Sum, p: Sum) -> Sum:
        """Γ(u)^p."""
        if self.order(u, ZERO) <= 0:
            if u.rational is not None and u.rational.q == 1 and self.order(p, ZERO) < 0:
                return ZERO
            raise NotShown("the gamma function is taken of a number that is not positive")
        if not u.varies:
            return self._raised(self._gamma_of_constant(u), p)
        (unit,) = Y.terms
        n = u.terms.get(unit, fmpq(0))
        if (u - Y * n).varies or n.q != 1 or not 0 < n <= MAX_SLOPE:
            raise NotShown("the gamma function has no exact form here")
        parts = [self._gamma_of_shift((u + j) * (1 / n), p) for j in range(int(n))]
        if n > 1:
            parts.append(exp((log(number(n)) * (u - HALF) + log(PI * 2) * ((1 - n) / 2)) * p))
        return reduce(mul, parts)

    def _gamma_of_shift(self, u: Sum, p: Sum) -> Sum:
        index, gap = len(self.gammas), 0
        for k, known in enumerate(self.gammas):
            if (n := (u - known).rational) is not None and n.q == 1 and abs(n) <= NEARBY:
                index, gap = k, int(n)
                break
        else:
            self.gammas.append(u)
        base = self.gammas[index]
        steps = [self._raised(base + j, p) for j in range(gap)]
        steps += [self._raised(base + j, -p) for j in range(gap, 0)]
        return reduce(mul, steps, _unknown(f"gamma {index}", p))

    def _gamma_of_constant(self, u: Sum) -> Sum:
        """It is built up by steps, which are remembered, from a number in (0, 1] or one nearby."""
        if (n := u.rational) is not None and n.q == 1 and n <= MAX_FACTORIAL:
            spend(int(n) / 10)
            return number(fmpz.fac_ui(int(n) - 1))
        for base in self._rising:
            if (gap := (u - base).rational) is not None and gap.q == 1 and 0 <= gap <= MAX_TERMS:
                steps = int(gap)
                break
        else:
            steps = next((k for k in range(NEARBY) if self.order(u, number(k + 1)) <= 0), NEARBY)
            root = (base := u - steps).rational == HALF
            self._rising[base] = [power(PI, HALF) if root else symbol("gamma", base)]
        values = self._rising[base]
        while len(values) <= steps:
            values.append(values[-1] * (base + (len(values) - 1)))
        return values[steps]

    def _raised(self, f: Sum, p: Sum) -> Sum:
        signs = self._exact.near.sign
        if p.rational == -1:
            return reciprocal(self._exact.near.divisor(f))
        if p.rational is not None and (p.rational > 0 or signs(f)):
            return power(f, p.rational, signs)
        return exp(p * log(f, signs), signs)


def vanishes_at_counts(f: Sum) -> bool:
    """True only if f is 0 at whole y, where exp(ry) depends on r only through exp(r)."""
    if vanishes(f):
        return True
    rates: dict[Sum, Sum] = {}  # one r for each value of exp(r)
    parts = []
    for monomial, c in together(f)[0].terms.items():
        spend(100 * (1 + len(rates)))
        base = exp(rate := ring.by_shape(ring.exponent(monomial)).get(Y, ZERO))
        known = rates.setdefault(next((b for b in rates if vanishes(b - base)), base), rate)
        parts.append(Sum({monomial: c}) * term(1, ring.exponentials((known - rate) * Y)))
    return vanishes(total(parts))


def _unknown(name: str, p: Sum = ONE) -> Sum:
    return term(1, ring.exponentials(symbol(name, Y) * p))


@lru_cache(maxsize=64)
def _prepared(tree: t.Node) -> t.Node:
    """The formula with its divisors apart, and each power of a gamma function as one call."""

    def raised(base: t.Node, p: t.Node) -> t.Node:
        if isinstance(base, t.Call) and base.name == GAMMA and not p.varies:
            return t.call(GAMMA, base.arguments[0], t.multiply(base.arguments[1], p))
        return t.Power(base, p)

    def combine(node: t.Node, parts: list[t.Node]) -> t.Node:
        match node:
            case t.Call("gamma"):
                return t.call(GAMMA, *parts, t.ONE)
            case t.Call("loggamma"):
                return t.call("log", t.call(GAMMA, *parts, t.ONE))
            case t.Power(t.Product(), t.MINUS_ONE):
                return t.Product(tuple(raised(f, t.MINUS_ONE) for f in factors(parts[0])))
            case t.Power():
                return raised(*parts)
        return node if as_integral(node) else t.rebuild(node, parts)

    return t.fold(tree, combine)

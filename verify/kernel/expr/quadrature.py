"""Enclosures of integrals and sums. No tail is cut off, and a value proves absolute convergence.

If a free variable is a complex ball or a series, a value also proves that the convergence is
uniform about it, and so that the result is analytic there.

On a panel, Gauss's rule with n nodes errs by at most 64·M·ρ^(1−2n)/15(ρ − 1) times the half width,
if |f| ≤ M on Bernstein's ellipse of parameter ρ (Petras 2002; Johansson 2018).
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial
from heapq import heappop, heappush
from itertools import count
from math import ceil, inf, log2
from typing import Any

from flint import acb, acb_series, arb, ctx

from verify.errors import NotShown
from verify.kernel.balls import ball, disc, precision, whole_number
from verify.kernel.expr import tree as t
from verify.kernel.expr.asymptotic import LINEAR, Term, Terms
from verify.kernel.expr.ends import End, far_from, halves, near, standard, zero_orders
from verify.kernel.expr.evaluate import evaluate
from verify.kernel.expr.integrand import Integrand, Principal
from verify.kernel.work import METERS, Work, metered, product_cost, spend

STEPS, MAX_STEPS = 300_000, 8_000_000  # of work for a value at low precision, and at any
MAX_TERMS = 4_096  # that are added up, before the rest of a sum is bounded
MAX_DEPTH = 150  # a tail must have some bound beyond 2^150
REACHES = (1, 5, 14)  # the discs for Cauchy's estimate, as −log₂ of their radii
ELLIPSES = (6.0, 2.5)
UNBOUNDED = "an integral or a sum is not shown to converge"

Bounds = list[arb]  # on the modulus of each Taylor coefficient


def total(node: t.Bound, values: Mapping[str, Any]) -> Any:
    """The value, to about three quarters of the precision in force if it can be; or NotShown."""
    spend(500)
    if "standard" not in vars(node):
        vars(node)["standard"] = standard(node)
    f = Integrand(vars(node)["standard"], values)
    method = _Sum if f.in_sum else _Integral
    if outer := [meter for meter in METERS.get() if isinstance(meter, _Limit)]:
        return method(f, outer[0]).result()
    limit = _Limit(min(STEPS * (1 + ctx.prec / 128) ** 2 * f.length**0.5, MAX_STEPS))
    with metered(limit), suppress(_Spent):
        return method(f, limit).result()
    raise NotShown("an integral or a sum needs more arithmetic than the limit allows")


class _Spent(Exception):
    """It passes through the inner integrals, which would take a NotShown for a singular point."""


@dataclass(eq=False)
class _Limit:
    """The work for one value, with all that is nested in it. Past half, a wide ball will do."""

    most: float
    spent: float = 0

    def __call__(self, work: Work) -> None:
        self.spent += work[0].size * work[1] if isinstance(work, tuple) else float(work)
        if self.spent > self.most:
            raise _Spent


@lru_cache(maxsize=256)
def _nodes(n: int, bits: int) -> list[tuple[arb, arb]]:
    with precision(bits):
        half = [arb.legendre_p_root(n, k, weight=True) for k in range(n // 2)]
        return half + [(-x, weight) for x, weight in half]


def _log2(x: arb) -> float:
    """Of an upper bound. It only steers."""
    if not x.is_finite():
        return inf
    mantissa, exponent = x.abs_upper().man_exp()
    return log2(int(mantissa)) + max(-(10**300), min(int(exponent), 10**300)) if mantissa else -inf


class _Total:
    """A sum of enclosures, and the error that one more may add."""

    def __init__(self, f: Integrand, limit: _Limit) -> None:
        self.limit = limit
        self.f, self.goal, self.tolerance = f, 3 * ctx.prec // 4, -inf
        self.value: Any = arb(0)
        self.errors = [arb(0)] * f.length
        self.weights = [_log2(arb.fac_ui(k)) / 2 for k in range(f.length)]  # as for a normal curve
        reaches = [arb(2) ** -k for k in (REACHES if f.length > 1 else REACHES[:1])]
        self.discs = [(reach, f.widened(reach)) for reach in reaches]

    def size(self, bounds: Bounds) -> float:
        return max(_log2(b) + weight for b, weight in zip(bounds, self.weights, strict=True))

    def will_do(self, errors: Bounds) -> bool:
        return self.size(errors) <= self.tolerance or 2 * self.limit.spent > self.limit.most

    def heed(self, value: Any) -> None:
        """No error matters that is far below this value, or is within its own."""
        parts = self.f.coefficients(value)
        least = self.size([c.abs_lower() for c in parts]) - self.goal
        self.tolerance = max(self.tolerance, least, self.size([c.rad() for c in parts]) - 2)

    def add(self, value: Any, errors: Bounds | None = None) -> None:
        self.value += value
        if errors:
            self.errors = [a + b for a, b in zip(self.errors, errors, strict=True)]

    def tail(self, end: End, depth: int, wedge: bool = False) -> tuple[Terms, arb] | None:
        """Terms that enclose f·|dt/dX| for X ≥ 2^depth, on a disc, and the disc's radius."""
        far = far_from(depth, wedge)
        for reach, f in self.discs:
            with suppress(NotShown):
                terms = near(f, end, far)
                if all(far.area(term).is_finite() for term in terms):
                    return terms, reach
        return None

    def cauchy(self, bound: Callable[[Term], arb], terms: Terms, reach: arb) -> Bounds:
        most = sum(map(bound, terms), arb(0))
        return [most / reach**k for k in range(self.f.length)]

    def enclosure(self) -> Any:
        parts = zip(self.f.coefficients(self.value), self.errors, strict=True)
        found = [c + disc(error) for c, error in parts]
        if self.f.is_series:
            return acb_series(found, prec=self.f.length)
        return found[0].real if all(type(v) is arb for v in self.f.values.values()) else found[0]


class _Sum(_Total):
    def result(self) -> Any:
        low, high = self._end(self.f.node.low, -1), self._end(self.f.node.high, 1)
        if low is not None and high is not None:
            if high - low >= MAX_TERMS:
                raise NotShown(f"a sum has more than {MAX_TERMS:,} terms")
            self._terms(range(low, high + 1))
            return self.enclosure()
        if high is None:
            self._series(low or 0, 1)
        if low is None:
            self._series(-1 if high is None else high, -1)
        return self.enclosure()

    def _end(self, end: t.Node, side: int) -> int | None:
        if t.INFINITE.get(end) == side:
            return None
        value = None if end in t.INFINITE else evaluate(end, Principal(self.f.values))
        if (n := whole_number(value)) is None:
            raise NotShown("an end of a sum is not shown to be a whole number")
        return n

    def _terms(self, indices: range) -> None:
        for k in indices:
            if (value := self.f(arb(k))) is None:
                raise NotShown("a term of a sum may have no value")
            self.add(value)
        self.heed(self.value)

    def _series(self, first: int, side: int) -> None:
        done = 0
        for depth in range(2, MAX_TERMS.bit_length()):
            if not (tail := self.tail(End(Fraction(first), side, True), depth)):
                continue
            self._terms(range(first + side * done, first + side * (2**depth + 1), side))
            done, errors = 2**depth + 1, self.cauchy(far_from(depth).area, *tail)
            if self.will_do(errors) or 2**depth == MAX_TERMS:
                return self.add(0, errors)
        raise NotShown(UNBOUNDED)


class _Integral(_Total):
    """The part whose enclosure is widest is always refined first, so no peak is missed."""

    def result(self) -> Any:
        self.waiting: list[tuple[float, int, Callable[[], None]]] = []
        self.tickets, self.bits = count(), ctx.prec
        self.most_nodes = 12 + self.goal * 2 // 5 + self.f.length
        for end, reach, singular in halves(self.f):
            if not singular:
                self._panel(end, Fraction(0), reach)
                continue
            depth = max(2, ceil(1 / reach).bit_length())
            if not end.infinite:
                self._panel(end, Fraction(1, 2**depth), reach)
            self._tail(end, depth, depth + MAX_DEPTH)
        while self.waiting:
            heappop(self.waiting)[2]()
        return self.enclosure()

    def _wait(self, errors: Bounds | None, task: Callable[[], None]) -> None:
        heappush(self.waiting, (-self.size(errors) if errors else -inf, -next(self.tickets), task))

    def _cancellation(self, end: End) -> int:
        return 0 if end.infinite else zero_orders(self.f.node).get(end, int(end.origin != 0))

    def _precision(self, end: End, depth: int) -> Any:
        """Enough that origin + x keeps the digits of an x as small as 2^−depth."""
        lost = (depth - 8) * self._cancellation(end)
        return precision(self.bits + 64 * max(0, ceil(lost / 64)))

    def _panel(self, end: End, low: Fraction, high: Fraction) -> None:
        spend(100)
        if low < high:
            depth = (low or high).denominator.bit_length() - (low or high).numerator.bit_length()
            with self._precision(end, depth):
                centre, radius = ball((low + high) / 2), ball((high - low) / 2)
                if (sample := self.f(end.at(centre))) is not None:
                    self.heed(sample * radius.min(1))
                values = self.f(end.at(ball(low).union(ball(high))))
            crude = None if values is None else values * (2 * radius)
            errors = None if crude is None else [c.rad() for c in self.f.coefficients(crude)]
            self._wait(errors, partial(self._refine, end, low, high, depth, crude, errors))

    def _refine(
        self, end: End, low: Fraction, high: Fraction, depth: int, crude: Any, errors: Bounds | None
    ) -> None:
        tiny = (high - low) * 2 ** (self.goal + 8) < (high if low else Fraction(1, 2**MAX_DEPTH))
        if errors and (tiny or self.will_do(errors)):
            return self.add(crude)
        if tiny:
            raise NotShown("an integrand is not shown to have a value throughout its range")
        if low and high > 8 * low:
            middle = low * 2 ** (int(high / low).bit_length() // 2)
        else:
            with self._precision(end, depth):
                middle = (low + high) / 2
                if errors and self._by_ellipse(end, ball(middle), ball(high - middle)):
                    return None
        self._panel(end, low, middle)
        return self._panel(end, middle, high)

    def _by_ellipse(self, end: End, centre: arb, radius: arb) -> bool:
        options = []
        for rho in reversed(ELLIPSES):
            axes = (radius * (rho + sign / arb(rho)) / 2 * arb(0, 1) for sign in (1, -1))
            if (values := self.f(end.at(centre + acb(*axes)))) is None:
                break
            bounds = [abs(c) for c in self.f.coefficients(values)]
            options.append((self._degree(bounds, radius, rho), rho, bounds))
        n, rho, bounds = min(options, key=lambda option: option[0], default=(inf, 0, []))
        if n > self.most_nodes:
            return False
        return self._gauss(lambda x: self.f(end.at(x)), centre, radius, int(n), rho, bounds)

    def _degree(self, bounds: Bounds, radius: arb, rho: float) -> float:
        """How many nodes are needed: an even number, or infinity."""
        if (size := self.size(bounds)) == -inf:
            return 2
        n = (size + _log2(radius) + 3 - self.tolerance) / (2 * log2(rho))
        return 2 * max(1, ceil(n / 2)) if n < inf else inf

    def _gauss(
        self, f: Callable[[arb], Any], centre: arb, radius: arb, n: int, rho: float, bounds: Bounds
    ) -> bool:
        spend(n * (1 + n * product_cost(self.bits) / 4))  # for the nodes
        value = arb(0)
        for x, weight in _nodes(n, self.bits):
            if (height := f(centre + radius * x)) is None:
                return False
            value += height * weight
        factor = 64 * radius * arb(rho) ** (1 - 2 * n) / (15 * (arb(rho) - 1))
        self.add(value * radius, [factor * bound for bound in bounds])
        self.heed(value * radius)
        return True

    def _tail(self, end: End, depth: int, limit: int) -> None:
        tail = self.tail(end, depth)
        errors = tail and self.cauchy(far_from(depth).area, *tail)
        self._wait(errors, partial(self._advance, end, depth, limit, errors))

    def _advance(self, end: End, depth: int, limit: int, errors: Bounds | None) -> None:
        if errors and (self.will_do(errors) or depth > limit + 2 * self.goal):
            return self.add(0, errors)
        if not errors and depth > limit:
            raise NotShown(UNBOUNDED)
        if errors and self._by_wedge(end, depth):
            further = depth + 1
        else:
            self._tail(end, further := depth + min(depth // 2, 32), limit)
        x = [Fraction(2) ** (k if end.infinite else -k) for k in (depth, further)]
        return self._panel(end, min(x), max(x))

    def _by_wedge(self, end: End, depth: int) -> bool:
        """The tail beyond 2^(depth + 1), in s = log X, where a few long panels reach far.

        A panel runs from d to 3d beyond the wedge's start. Its ellipse with ρ = 3 lies in the
        wedge, and at least d/3 beyond the start.
        """
        if not (tail := self.tail(end, depth, wedge=True)):
            return False
        unit, plan, d = arb.const_log2(), [], 1
        farthest = 4 * self.bits if self._cancellation(end) else 200 * self.bits
        while self.size(rest := self.cauchy(far_from(depth + d).area, *tail)) > self.tolerance:
            if d > farthest:
                break
            far = far_from(depth + d // 3, wedge=True)
            bounds = self.cauchy(lambda term: far.most(term.times(Term(acb(1), LINEAR))), *tail)  # noqa: B023
            plan.append((d, self._degree(bounds, d * unit, 3), bounds))
            d *= 3
        if any(n > self.most_nodes for _, n, _ in plan):
            return False

        def in_logarithm(s: arb) -> Any:
            value = self.f(end.at(x := (s if end.infinite else -s).exp()))
            return None if value is None else value * x

        for d, n, bounds in plan:
            with self._precision(end, depth + 3 * d):
                if not self._gauss(
                    in_logarithm, (depth + 2 * d) * unit, d * unit, int(n), 3, bounds
                ):
                    raise NotShown("an integrand has lost its digits near an end of its range")
        self.add(0, rest)
        return True

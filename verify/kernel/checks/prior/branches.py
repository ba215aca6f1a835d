"""Every exact form that a formula takes on the line, through each abs, max, root and logarithm.

The witness cuts the line into stretches, and proves some signs on each. Where a sign is still not
known, each that it may have is followed. Isolated points are left out throughout.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from flint import fmpq

from verify.errors import NotShown
from verify.kernel.checks.sign.interval import ORDINARY, Interval
from verify.kernel.checks.sign.proof import require_nonnegative
from verify.kernel.expr.exact.comparison import is_real, is_zero, sign
from verify.kernel.expr.exact.division import denominators, quotient, times, together
from verify.kernel.expr.exact.functions import substitute
from verify.kernel.expr.exact.germ import Near, germ
from verify.kernel.expr.exact.heat import Term, coefficients, collect
from verify.kernel.expr.exact.ring import ONE, VARIABLE, Sum, Y, term
from verify.kernel.expr.exact.values import is_nonzero
from verify.kernel.expr.tree import Node
from verify.kernel.fields import Fields
from verify.kernel.measure import Span

MAX_STRETCHES, MAX_FACTS, MAX_CASES = 2000, 200, 2000


class Open(Exception):
    """A branch rests on the sign of this sum, which is not known."""


@dataclass(frozen=True)
class Case(Near):
    """The part of a stretch where some sums have given signs. The point is in the stretch."""

    stretch: Interval = Interval()  # noqa: RUF009
    signs: tuple[tuple[Sum, int], ...] = ()
    marginal: Sum | None = None  # a prior's, so it is positive everywhere

    def forms(self, form: Callable[[Near], Sum]) -> Iterator[Sum]:
        """Each form that may arise in this case, and perhaps some that do not."""
        cases = [self]
        for _ in range(MAX_CASES):
            case = cases.pop()
            try:
                yield form(case)
            except Open as question:
                cases += case.forks(*question.args)
            if not cases:
                return
        raise NotShown("the formula has too many branches")

    def forks(self, f: Sum) -> list["Case"]:
        sides = (1, -1) if self.has_isolated_zeros(f) else (1, 0, -1)
        return [self.given(f, side) for side in sides]

    def given(self, f: Sum, side: int) -> "Case":
        return replace(self, signs=(*self.signs, (f, side)))

    def divisor(self, f: Sum) -> Sum:
        """√(g²) − g, for one, is 0 on whole intervals, though not at every point."""
        if not self.has_isolated_zeros(together(f)[0]) and self.sign(f) == 0:
            raise NotShown("a denominator may vanish on an interval")
        return f

    def sign_of_varying(self, f: Sum) -> int:
        below = {g: k for g, k in denominators(f).items() if g.varies}
        if not all(map(is_real, below)):
            return self._of_factor(f)  # a complex factor has no sign
        result = self._of_product(times(f, below))
        for g, k in below.items():
            result *= self._of_product(g) ** k
        return result

    def _of_product(self, f: Sum) -> int:
        """Take out of f its common power of y, and of roots and error functions, which are > 0."""
        common = {
            s: min(m.powers.get(s, fmpq(0)) for m in f.terms)
            for s in f.symbols()
            if s == VARIABLE or (len(f.terms) == 1 and s.varies and s.kind in ("base", "erfc"))
        }
        rest = f * term(1, {s: -power for s, power in common.items()})
        side = self._of_factor(Y) if int(common.get(VARIABLE, 0)) % 2 else 1
        return side * self._of_factor(rest)

    def _of_factor(self, f: Sum) -> int:
        if not f.varies:
            return sign(f)
        for g, side in self.signs:
            if same := next((unit for unit in (1, -1) if is_zero(f - g * unit)), 0):
                return side * same
            if len(f.terms) == len(g.terms) and (ratio := quotient(f, g)) and not ratio.varies:
                return side * sign(ratio)
        with suppress(NotShown):
            positive = all(map(is_positive, collect(f)))
            if positive or self._is_signed_line(f) or self._divides_marginal(f):
                return super().sign_of_varying(f)
        raise Open(f)

    def _is_signed_line(self, f: Sum) -> bool:
        """Whether f is linear, and has no zero inside the stretch."""
        with suppress(NotShown):
            if len(c := coefficients(f)) == 2 and (slope := sign(c[1])):
                limits = zip(self.stretch, (-slope, slope), strict=True)
                left, right = (
                    far if end is None else sign(substitute(f, end)) for end, far in limits
                )
                return left * right >= 0
        return False

    def _divides_marginal(self, f: Sum) -> bool:
        """A marginal has no real zero, so neither has an entire factor of it."""
        if self.marginal is None:
            return False
        cofactor = ONE if is_zero(self.marginal - f) else quotient(self.marginal, f)
        return bool(cofactor and collect(f) and collect(cofactor))

    def has_isolated_zeros(self, f: Sum) -> bool:
        with suppress(NotShown):
            return _is_analytic(f) and is_nonzero(substitute(f, self.point))
        return False


def is_positive(part: Term) -> bool:
    """Whether it is a positive constant times a real exponential."""
    plain = len(part.polynomial) == 1 and part.edge is None and not part.is_wave
    return plain and sign(part.polynomial[0]) > 0


def _is_analytic(f: Sum) -> bool:
    """Whether f is one analytic function on the whole line, but for poles."""
    for monomial in f.terms:
        for s, k in monomial.powers.items():
            if not s.varies or s == VARIABLE:
                continue
            inner = Sum({s.of: k}) if s.kind == "exp" else s.of
            may_branch = s.kind == "log" or (s.kind == "base" and k.q != 1)
            if not _is_analytic(inner) or (may_branch and not _has_no_zero(inner)):
                return False
    return True


def _has_no_zero(f: Sum) -> bool:
    """Whether f is plainly positive: its polynomials are even, with no negative coefficient."""
    return bool(terms := collect(f)) and all(
        is_positive(replace(part, polynomial=part.polynomial[:1]))
        and all(sign(c) in (0, 1 - k % 2) for k, c in enumerate(part.polynomial))
        for part in terms
    )


def unbranched(formula: Node) -> Sum:
    """The one form that a formula has on the whole line."""
    try:
        return germ(formula, Case(ORDINARY))
    except Open:
        raise NotShown("a formula in it has several branches") from None


def read_stretches(witness: Fields) -> list[Case]:
    """Stretches that cover the line, with their facts proved. Each but the last has an end."""
    found, span, items = [], Span("y"), optional(witness, "stretches", MAX_STRETCHES)
    for count, fields in enumerate(items or [Fields({})], 1):
        span = Span("y", span.high, fields.formula("to") if count < len(items) else None)
        stretch = in_order(span)
        signs = tuple((_fact(fact, span), 1) for fact in optional(fields, "positive", MAX_FACTS))
        found.append(Case(stretch.ordinary_point(), stretch=stretch, signs=signs))
    return found


def optional(fields: Fields, name: str, most: int) -> list[Fields]:
    """A list of objects, which may be left out if it is empty."""
    return list(map(Fields, fields.items(name, most, dict))) if name in fields.document else []


def in_order(span: Span) -> Interval:
    low, high = interval = Interval.of(span)
    if low and high and sign(high - low) <= 0:
        raise NotShown("the ends of an interval are out of order")
    return interval


def _fact(fields: Fields, span: Span) -> Sum:
    """A sum that is not negative on the span, and is 0 at isolated points only."""
    require_nonnegative(formula := fields.formula("formula", "y"), span, fields.part("proof"))
    if not Case(ORDINARY).has_isolated_zeros(f := unbranched(formula)):
        raise NotShown("a formula said to be positive may be 0 on an interval")
    return f

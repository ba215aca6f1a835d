"""A formula's exact form on the whole line, through each branch of its abs, max, roots and logs."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from flint import fmpq

from verify.decide.prior.interval import Interval
from verify.decide.prior.polynomials import zeros
from verify.decide.prior.sign import as_polynomial, negative_point
from verify.errors import NotShown
from verify.kernel.expr.exact.division import quotient, together
from verify.kernel.expr.exact.functions import substitute
from verify.kernel.expr.exact.germ import Near
from verify.kernel.expr.exact.heat import collect
from verify.kernel.expr.exact.ring import VARIABLE, Sum, Y, term
from verify.kernel.expr.exact.values import is_nonzero

MAX_CASES = 2000


class _Split(Exception):
    """Something that a branch rests on is zero at this point of the interval."""


class _Fork(Exception):
    """The sign of this sum was not found, so each that it may have must be followed."""


@dataclass(frozen=True)
class _Case(Near):
    """The part of an interval where some sums have assumed signs. Isolated zeros are ignored."""

    interval: Interval = field(default_factory=Interval)
    assumed: tuple[tuple[Sum, int], ...] = ()
    marginal: Sum | None = None

    def sign_of_varying(self, f: Sum) -> int:
        numerator, denominators = together(f)
        result = self._of_product(numerator)
        for g, k in denominators.items():
            result *= self._of_product(g) ** k
        return result

    def _of_product(self, f: Sum) -> int:
        """Take out of f its common power of y, and of roots and error functions, which are > 0."""
        common = {
            s: min(m.powers.get(s, fmpq(0)) for m in f.terms)
            for s in f.symbols()
            if s == VARIABLE or (len(f.terms) == 1 and s.kind in ("base", "erfc"))
        }
        k = int(common.get(VARIABLE, 0))
        rest = f * term(1, {s: -power for s, power in common.items()})
        return (self._of_factor(Y) ** (k % 2) if k else 1) * self._of_factor(rest)

    def _of_factor(self, f: Sum) -> int:
        if not f.varies:
            return self.sign(f)
        for g, side in self.assumed:
            if f in (g, -g):
                return side if f == g else -side
        with suppress(NotShown):
            if self._divides_marginal(f):
                return super().sign_of_varying(f)
            p = as_polynomial(collect(f))
            for zero in [] if p is None else zeros(p):
                if zero in self.interval:
                    raise _Split(zero)
            side = super().sign_of_varying(f)
            if negative_point(f * side, self.interval) is None:
                return side
        raise _Fork(f)

    def _divides_marginal(self, f: Sum) -> bool:
        """A marginal has no real zero, so neither has an entire factor of it."""
        if self.marginal is None or (cofactor := quotient(self.marginal, f)) is None:
            return False
        return _has_isolated_zeros(f, self.point) and _has_isolated_zeros(cofactor, self.point)


def _has_isolated_zeros(f: Sum, point: Sum) -> bool:
    """Whether f is entire and not 0 at the point. √(g²) − g, for one, is 0 on whole intervals."""
    with suppress(NotShown):  # which `collect` raises unless its argument is entire
        return bool(collect(f)) and is_nonzero(substitute(f, point))
    return False


def branches(
    form: Callable[[Near], Sum], marginal: Sum | None = None
) -> Iterator[tuple[Interval, Sum]]:
    """Every form that a formula may take, from left to right, with the interval where it may.

    A form is included unless it is shown not to arise. `marginal` is a sum known to be positive.
    """
    cases = [_Case(Interval().ordinary_point(), marginal=marginal)]
    for _ in range(MAX_CASES):
        if not cases:
            return
        case = cases.pop()
        try:
            yield case.interval, form(case)
        except _Split as split:
            (knot,) = split.args
            for half in (Interval(knot, case.interval.high), Interval(case.interval.low, knot)):
                cases.append(replace(case, point=half.ordinary_point(), interval=half))
        except _Fork as fork:
            (f,) = fork.args
            sides = (1, -1) if _has_isolated_zeros(f, case.point) else (1, 0, -1)
            cases += [replace(case, assumed=(*case.assumed, (f, side))) for side in sides]
    raise NotShown("the formula has too many branches")

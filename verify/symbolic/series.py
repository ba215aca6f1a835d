"""The approximate value of a sum of numbers.

sympy's stops at the first small term, which for a Poisson or a binomial law is the first of all.
"""

from collections.abc import Callable, Iterable
from typing import Any

import mpmath

MOST_TERMS = 100_000
DIGITS = 40  # terms may cancel
_NEGLIGIBLE = 1e-25
_STEPS = sorted({0, *(int(1.08**power) for power in range(170))})

Term = Callable[[Any], Any]


def added(term: Term, start: int, stop: int) -> tuple[Any, Any]:
    """The sum from `start` to before `stop`, and its error."""
    if stop - start > MOST_TERMS:
        raise ValueError("too many terms")
    with mpmath.workdps(DIGITS):
        terms = [term(mpmath.mpf(k)) for k in range(start, stop)]
        return mpmath.fsum(terms), _NEGLIGIBLE * mpmath.fsum(terms, absolute=True)


def to_infinity(term: Term, start: int, landmarks: Iterable[Any]) -> tuple[Any, Any] | None:
    """The sum from `start` on, and its error. None if the terms fall slowly and from the start."""
    with mpmath.workdps(DIGITS):
        sizes = {step: abs(term(mpmath.mpf(start + step))) for step in _STEPS}
    peak = max(sizes, key=sizes.__getitem__)
    marked = 2 * int(max(landmarks, default=0)) - start
    last = max(step for step, size in sizes.items() if size >= _NEGLIGIBLE * sizes[peak])
    if 2 * last < MOST_TERMS:
        return added(term, start, start + max(2 * last + 20, marked))
    risen = (step for step in _STEPS[40:] if _stands_out(step, sizes))
    if (count := max(2 * peak, 2 * max(risen, default=0), marked)) < 20:
        return None
    head, error = added(term, start, start + count)
    with mpmath.workdps(15):
        return head + mpmath.nsum(term, [start + count, mpmath.inf], method="r+s+e"), error


def _stands_out(step: int, sizes: dict[int, Any]) -> bool:
    """Whether this term is well above all those that came a while before it."""
    return bool(sizes[step] > 2 * max(sizes[k] for k in sizes if step / 4 <= k <= step / 2))

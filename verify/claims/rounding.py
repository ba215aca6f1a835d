"""Floats that are the result of rounding, as 1/3 and 0.1 * 3 are. No step may turn on one."""

from collections.abc import Iterator, Mapping
from typing import Any

import sympy
from sympy import Basic, Float, Rational

from verify.symbolic.values import to_exact

WRITTEN_DIGITS = 14  # a float that needs more was computed, and not typed
MOST_APART = 4  # more floats than this are moved together
_SPARE_BITS = 6

Reading = dict[Float, Rational]


def readings(given: Any, moved: bool) -> Iterator[Reading]:
    """What else the rounded floats may stand for: fractions, and if `moved`, neighbours."""
    exact = {x: to_exact(x) for x in sorted(_floats(given)) if _is_rounded(x)}
    error = {x: abs(exact[x]) / 2 ** (x._prec - _SPARE_BITS) for x in exact}
    simple = {x: exact[x].limit_denominator(10**6) for x in exact}
    if near := {x: simple[x] for x in exact if abs(simple[x] - exact[x]) <= error[x]}:
        yield near
    floats = list(exact) if moved else []
    apart = len(floats) <= MOST_APART
    for group in [[x] for x in floats] if apart else [floats, floats[::2], floats[1::2]]:
        for side in 1, -1:
            yield {x: exact[x] + side * error[x] for x in group}


def read_as(given: Any, reading: Reading) -> Any:
    if isinstance(given, Mapping):
        return {key: read_as(part, reading) for key, part in given.items()}
    if isinstance(given, list | tuple):
        return [read_as(part, reading) for part in given]
    return sympy.S(given).xreplace(reading) if isinstance(given, Basic | float) else given


def _floats(given: Any) -> set[Float]:
    if isinstance(given, Mapping | list | tuple):
        return set().union(*map(_floats, given.values() if isinstance(given, Mapping) else given))
    return sympy.S(given).atoms(Float) if isinstance(given, Basic | float) else set()


def _is_rounded(number: Float) -> bool:
    text = repr(float(number)) if number._prec <= 53 else str(number)
    return len(text.partition("e")[0].replace(".", "").strip("-0")) > WRITTEN_DIGITS

"""A Python function as a table, with tolerances that cover the rounding in its arithmetic.

That rounding is measured. The function is also called between the rows, where its high differences
are all noise, as in Moré and Wild's estimate of computational noise.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from verify.errors import BadInput
from verify.kernel.counts.subject import CountTable
from verify.kernel.noise import CountNoise, Normal
from verify.kernel.tabulated import Row, Tabulated
from verify.tables import cancellation
from verify.tables.tolerance import RELATIVE, SMALLEST

Array = NDArray[np.float64]
Function = Callable[[Any], Any]

ROWS = 201
BETWEEN = 9  # steps from one row to the next
ORDER = 6  # of the differences
SAFETY = 10  # an error may be this many times the largest that is seen near it
HALF_PRECISIONS = 8, 11  # the bits of bfloat16 and of float16
LARGEST = 1e300
SMOOTH_COUNTS = 30  # below this, a rule's own high differences may be large


@np.errstate(all="ignore")
def sampled(
    kind: str, function: Function, start: Fraction, end: Fraction, noise: Normal
) -> Tabulated:
    """The function at evenly spaced points. Those where it has no finite value are left out."""
    steps, sigma = (ROWS - 1) * BETWEEN, float(noise.sd(64))
    y = np.array([float(start + (end - start) * k / steps) for k in range(steps + 1)])
    if np.diff(y).min() < 1e-12 * abs(y).max():
        raise BadInput("the interval is too short for floats to tell its points apart")
    values = _values(function, y)
    # Cancellation can leave a staircase, whose steps are some way apart.
    reach = int(np.clip(sigma / 8 / (y[1] - y[0]), 2 * BETWEEN, steps / 16))
    reach = max(reach, 2 * _tread(y, values))
    errors = np.maximum(SAFETY * _noise(values, reach), _floor(kind, values, sigma))
    y, values, errors = y[::BETWEEN], values[::BETWEEN], errors[::BETWEEN]
    errors = np.maximum(errors, _last_decimal(function, y, values))
    _require_each_alone(function, y, values, errors)
    usable = np.isfinite(errors)
    if not usable.any():
        raise BadInput("the function has no finite value on any stretch of the interval")
    rows = _rows(kind, y[usable], values[usable], errors[usable])
    return Tabulated(kind, rows, noise, ROWS - len(rows))


@np.errstate(all="ignore")
def at_counts(kind: str, function: Function, counts: range, noise: CountNoise) -> CountTable:
    """Nothing lies between two counts, so the tolerances are those of float32.

    If the function underflows, it may divide by numbers that have lost their digits. At large
    counts its high differences show that.
    """
    y = np.array(counts, dtype=float)
    underflows: list[str] = []
    with np.errstate(under="call", call=lambda cause, _: underflows.append(cause)):
        values = _values(function, y, int)
    if not (usable := np.isfinite(values)).any():
        raise BadInput("the function has no finite value at any count in the interval")
    errors = _floor(kind, values, 1.0)
    if underflows and kind != "density" and len(y) > ORDER:
        errors = np.fmax(errors, SAFETY * _noise(values, ORDER) * (y >= SMOOTH_COUNTS))
    _require_each_alone(function, y, values, errors, int)
    rows = _rows(kind, y[usable], values[usable], errors[usable])
    return CountTable(kind, rows, noise, len(y) - len(rows))


def _require_each_alone(
    function: Function, y: Array, values: Array, errors: Array, scalar: type = float
) -> None:
    count = len(y) // 3 + 1
    if (abs(_values(function, y[:count], scalar) - values[:count]) > errors[:count]).any():
        raise BadInput(
            "the function's value at one y depends on the others in the array, or on chance: "
            "it must be a function of each y alone"
        )


def _values(function: Function, y: Array, scalar: type = float) -> Array:
    """The function may take an array, one number, or a column. NaN stands for no value.

    A column comes last, since a sum over a prior's atoms would run over its rows as well.
    """
    with suppress(Exception):  # whatever is really wrong is raised again below
        return _real(function(y.copy()), len(y))
    try:
        return _one_by_one(function, list(map(scalar, y)))
    except Exception:
        with suppress(Exception):
            return _real(function(y.reshape(-1, 1).copy()), len(y))
        raise


def _one_by_one(function: Function, points: list[float]) -> Array:
    values, failure = np.full(len(points), np.nan), None
    for k, point in enumerate(points):
        try:
            values[k] = _real(function(point), 1)[0]
        except BadInput:
            raise
        except (ArithmeticError, ValueError) as error:  # as math.log(0) raises
            failure = error
    if failure and np.isnan(values).all():
        raise BadInput(f"the function fails throughout the interval: {failure}") from failure
    return values


def _real(result: object, count: int) -> Array:
    try:
        values = np.asarray(result).astype(complex).reshape(count)
    except (TypeError, ValueError):
        raise BadInput("the function must return one number for each y") from None
    return np.where((values.imag == 0) & (abs(values) < LARGEST), values.real, np.nan)


def _tread(y: Array, values: Array) -> int:
    """The most points that share one value, if the function first rounds y to a shorter float."""
    mantissas, exponents = np.frexp(y)
    for bits in *HALF_PRECISIONS, 24:
        rounded = np.ldexp(np.round(np.ldexp(mantissas, bits)), exponents - bits)
        if not (abs(np.diff(values)[np.diff(rounded) == 0]) > 0).any():
            return int(np.unique(rounded, return_counts=True)[1].max())
    return 1


def _last_decimal(function: Function, y: Array, values: Array) -> float:
    """The error of rounding to so many decimals, if the function does that at irregular y too."""
    for places in range(2, 12):
        if np.array_equal(values, values.round(places), equal_nan=True):
            aside = _values(function, y[:-1] + np.diff(y) / math.pi)
            is_rounded = np.array_equal(aside, aside.round(places), equal_nan=True)
            return 0.51 * 10.0**-places if is_rounded and len(np.unique(aside)) > 16 else 0.0
    return 0.0


def _noise(values: Array, reach: int) -> Array:
    """The largest difference within reach of each point, scaled to the size of one error."""
    sizes = abs(np.diff(values, ORDER)) / math.sqrt(math.comb(2 * ORDER, ORDER))
    padded = np.pad(sizes, reach + ORDER // 2, constant_values=np.nan)
    return np.asarray(np.fmax.reduce(sliding_window_view(padded, 2 * reach + 1), axis=1))


def _floor(kind: str, values: Array, sigma: float) -> Array:
    """The error that is allowed even where none is seen: float32's, or that of a shorter float."""
    finite = values[np.isfinite(values)]
    mantissas = np.frexp(np.unique(finite))[0]
    short = (bits for bits in HALF_PRECISIONS if len(mantissas) > 16)
    relative = next((4 / 2**b for b in short if not (mantissas * 2**b % 1).any()), float(RELATIVE))
    if kind != "density":
        return relative * np.maximum(abs(values), sigma if kind == "rule" else 1)
    if not (peak := finite.max(initial=0)) > 0:
        raise BadInput("the function is nowhere positive. Is it a log density?")
    least = max(float(SMALLEST) * (peak if peak < 1e-38 else 1), 1 / LARGEST)
    depths = np.log10(peak) - np.log10(np.maximum(abs(values), least))  # e^(−L) has the error of L
    return np.maximum(relative * abs(values) * np.maximum(depths, 1), least)


def _rows(kind: str, y: Array, values: Array, errors: Array) -> tuple[Row, ...]:
    at, cells = ([Decimal(repr(x)) for x in column.tolist()] for column in (y, values))
    seen = [Fraction(f"{error:.2g}") for error in errors]
    unseen = seen if kind == "rule" else cancellation.errors(at, cells, seen, kind != "density")
    return tuple(
        Row(Fraction(point), Fraction(cell), Fraction(0), max(error, other))
        for point, cell, error, other in zip(at, cells, seen, unseen, strict=True)
        if other is not None
    )

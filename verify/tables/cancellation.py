"""The error of a density that was computed as a difference, such as Φ(y + 1) − Φ(y − 1).

That error is a fixed share of the peak, so it swamps the tails however many digits they show.
"""

import math
from collections.abc import Sequence
from decimal import Context, Decimal
from fractions import Fraction

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Array = NDArray[np.float64]

# For each format: the error of a difference, and the least and the greatest jaggedness that
# counts as a sign of one. All are shares of the peak.
DOUBLE = 1e-15, 1e-24, 1e-12
SINGLE = 8e-7, 1e-10, 1e-6
UNSEEN = 1e-3  # a relative error this small may not show as jaggedness
SAFETY = 20  # the error may be this many times the jaggedness that it causes
WINDOW = 7  # rows, for a sixth difference

_SHORT = Context(prec=2)  # short numbers keep a certificate readable


def errors(
    y: Sequence[Decimal], cells: Sequence[Decimal], tolerances: Sequence[Fraction], logged: bool
) -> list[Fraction | None]:
    """How far cancellation may have moved each density, or each log density if `logged`.

    It is None for the logarithm of a density that may have been all error.
    """
    peak, relative = max(cells), np.array(tolerances, dtype=float)
    if logged:
        height, logs = float(peak), np.array([float(cell - peak) for cell in cells])
    else:
        height, logs = _log(peak), np.array([_log(cell / peak) for cell in cells])
        relative /= np.maximum(np.array(cells, dtype=float), relative + 1e-308)
    # A table of one tail alone may be a difference of numbers near 1, far above its own peak.
    scale = np.exp(-height) if peak in (cells[0], cells[-1]) and -32 < height < -4 else 1.0
    jags = _jaggedness(np.array(y, dtype=float), logs, relative)
    shares = np.maximum(
        _error(logs, jags, scale, DOUBLE, possible=True),
        _error(logs, jags, scale, SINGLE, possible=all(map(_fits_float32, cells))),
    )
    if not logged:
        return [Fraction(_SHORT.multiply(Decimal(share), peak)) for share in shares]
    parts = shares / np.maximum(np.exp(logs), 1e-300)
    return [Fraction(f"{-np.log1p(-part):.2g}") if part < 0.5 else None for part in parts]


def _error(logs: Array, jags: Array, scale: float, sizes: Sequence[float], possible: bool) -> Array:
    """Each row's error, as a share of the peak, from a difference in one floating-point format."""
    error, least, greatest = (size * scale for size in sizes)
    error, signs = min(error, 0.01), jags[(least < jags) & (jags < min(greatest, 1e-4))]
    seen = max(error, SAFETY * signs.max()) if len(signs) else 0.0
    noise = seen if len(signs) > 2 * WINDOW else 0.0  # a kink in each tail would give fewer signs
    if not possible:
        return np.full(len(logs), noise)
    # A value far below the error cannot be a difference, but a zero can.
    unseen = np.where(logs > -np.inf, UNSEEN * np.exp(logs) * (np.exp(logs) > least), error)
    return np.maximum(max(noise, min(seen, 5 * error)), np.minimum(unseen, error))


def _jaggedness(y: Array, logs: Array, relative: Array) -> Array:
    """For each run of rows whose logarithms are further from a quintic than their tolerances
    allow, about the least error in the density that would explain it.
    """
    rows = np.flatnonzero(logs > -700)
    if len(rows) < WINDOW:
        return np.zeros(0)
    y, logs, relative = (sliding_window_view(a[rows], WINDOW) for a in (y, logs, relative))
    with np.errstate(all="ignore"):  # rows that a double cannot tell apart give NaN, and no sign
        gaps = (y[:, :, None] - y[:, None, :]) / np.ptp(y, axis=1)[:, None, None]
        weights = 1 / (gaps + np.eye(WINDOW)).prod(axis=2)  # those of a divided difference
        difference = abs((weights * logs).sum(axis=1))
        least = difference / (abs(weights) * np.exp(-logs)).sum(axis=1)
        return np.asarray(least[difference > (abs(weights) * relative).sum(axis=1)])


def _log(value: Decimal) -> float:
    return math.log(max(float(value), 1e-308)) if value > 0 else -np.inf


def _fits_float32(cell: Decimal) -> bool:
    """Whether the cell may be a float32, printed to as many digits as it has."""
    digits = min(len(cell.normalize().as_tuple().digits), 14)
    stored = Decimal(float(np.float32(min(abs(float(cell)), 1e38))))
    return abs(stored - abs(cell)) <= Decimal(1).scaleb(cell.adjusted() - digits + 1)

"""The density, rule and curvature that a formula or a table implies, as floats to be drawn."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np
from flint import arb
from numpy.typing import NDArray

from verify.kernel.balls import ball, precision
from verify.kernel.expr.functions import has_bound
from verify.kernel.expr.real import enclose
from verify.kernel.subject import Subject
from verify.kernel.tabulated import Tabulated

Array = NDArray[np.float64]
BITS = 256


class Curves(NamedTuple):
    """The density is scaled to a largest value of 1. The curvature is c″: c = y²/2σ² + log m."""

    y: Array
    density: Array
    rule: Array
    curvature: Array


def of_formula(subject: Subject, low: float, high: float) -> Curves:
    count = int(np.clip(1_000_000 // subject.tree.size, 60, 600))
    count, bits = (100, 40) if has_bound(subject.tree) else (count, BITS)  # each value is dear
    y = np.unique(np.linspace(low, high, count))
    return _curves(subject, y, [enclose(subject.tree, Fraction(x), bits) for x in y])


def of_table(table: Tabulated) -> Curves:
    y = np.array([float(row.y) for row in table.rows])
    return _curves(table, y, [ball(row.value) for row in table.rows])


def _curves(subject: Subject | Tabulated, y: Array, values: list[arb]) -> Curves:
    s = float(subject.noise.sd(64)) ** 2
    with np.errstate(all="ignore"):
        if subject.kind == "rule":
            rule = np.array([float(value) for value in values])
            score = np.nan_to_num((rule - y) / s)
            logs = np.r_[0, np.cumsum((score[1:] + score[:-1]) / 2 * np.diff(y))]
            density = np.exp(logs - logs.max())
        else:
            logs, signs = _logarithms(subject.kind, values)
            density, rule = signs * np.exp(logs), y + s * _slope(logs, y)
        return Curves(y, density, rule, _slope(rule, y) / s)


def _logarithms(kind: str, values: list[arb]) -> tuple[Array, Array]:
    """log |m| less its largest value, taken in balls so that nothing underflows; and m's sign."""
    with precision(BITS):
        logs = values if kind == "log-density" else [abs(value).log() for value in values]
        top = max((log.mid() for log in logs if log.is_finite()), default=arb(0))
        signs = [-1.0 if kind == "density" and value < 0 else 1.0 for value in values]
        return np.array([float(log - top) for log in logs]), np.array(signs)


def _slope(values: Array, y: Array) -> Array:
    return np.gradient(values, y, edge_order=2) if len(y) > 2 else np.full(len(y), np.nan)

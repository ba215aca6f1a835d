"""A tree as a function on arrays of floats: for searches and figures, never for a proof."""

import math
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np
from flint import arb
from numpy.typing import ArrayLike, NDArray

from verify.kernel.balls import ball
from verify.kernel.expr import tree as t
from verify.kernel.expr.real import enclose

IN_SCIPY = {"besseli": "iv", "besselj": "jv", "besselk": "kv"}
IN_SCIPY |= {"dawson": "dawsn", "voigt": "voigt_profile"}


def to_numpy(tree: t.Node) -> Callable[[ArrayLike], NDArray[np.float64]]:
    """The formula at each element; NaN where it is undefined."""

    def function(y: ArrayLike) -> NDArray[np.float64]:
        points = np.asarray(y, dtype=float)
        with np.errstate(all="ignore"):
            return t.fold(tree, lambda n, parts: _combine(n, parts, points)) + np.zeros_like(points)

    return function


def _by_balls(node: t.Node, y: float) -> float:
    """An integral gets about ten digits. One that is not shown to converge gets NaN."""
    if not math.isfinite(y):
        return math.nan
    value = enclose(node, arb(y), 48 if isinstance(node, t.Bound) else 80)
    return float(value) if value.rad() < 1e-4 * abs(value.mid()) + 1e-9 else math.nan


def _combine(node: t.Node, parts: list[Any], y: NDArray[np.float64]) -> Any:
    match node:
        case t.Number(value):
            return np.float64(float(ball(value)))  # too large a number is infinite, not an error
        case t.Variable():
            return y
        case t.Pi():
            return np.float64(math.pi)
        case t.Sum():
            return reduce(np.add, parts)
        case t.Product():
            return reduce(np.multiply, parts)
        case t.Power():
            return np.where((parts[0] == 0) & (parts[1] < 0), np.nan, np.power(*parts))
        case t.Comparison(_, relation):
            return np.isin(np.sign(parts[0] - parts[1]), t.RELATIONS[relation])
        case t.Logic(connective):
            return reduce(np.logical_and if connective == "and" else np.logical_or, parts)
        case t.Piecewise(conditions):
            return np.select(parts[: len(conditions)], parts[len(conditions) : -1], parts[-1])
        case t.Call("min" | "max" as name):
            return reduce(np.minimum if name == "min" else np.maximum, parts)
        case t.Bound() | t.Call("expint" | "hyperu"):  # where scipy has none, or loses its digits
            return np.vectorize(partial(_by_balls, node), otypes=[float])(y if node.varies else 0)
        case t.Call(name) if not hasattr(np, name):
            from scipy import special  # slow to import, and seldom needed

            return getattr(special, IN_SCIPY.get(name, name))(*parts)
    assert isinstance(node, t.Call)
    return getattr(np, node.name)(parts[0])

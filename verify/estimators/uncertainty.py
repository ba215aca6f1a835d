"""The error of any estimate of an effect, allowing for the prior's being estimated.

The hierarchical model gives the effect a posterior. Under it an estimate δ has the mean squared
error Var(μ | data) + (δ − E(μ | data))², whichever method made δ.
"""

from numbers import Real
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from verify.errors import BadInput
from verify.estimators.dependence import Dependence, Rival
from verify.estimators.hierarchy.posterior import hierarchy
from verify.estimators.sample import Array, Counts, Sample

LEVEL = 0.95
VAGUE = 1e6  # noise of this many times the data's scale is as good as infinite


class Estimate(NamedTuple):
    """A method's estimate of each effect, its root mean squared error, and an interval."""

    mean: Array
    sd: Array
    lower: Array
    upper: Array


def checked_level(level: float) -> float:
    if not (isinstance(level, Real) and 0 < level <= 0.9999):
        raise BadInput(f"the level must be above 0 and at most 0.9999, such as 0.95, not {level!r}")
    return float(level)


def errors(
    data: Sample | Counts,
    dependence: Dependence | None,
    rival: Rival | None,
    y: Array,
    se: Array,
    estimate: Array,
    level: float | None,
) -> Array:
    """The sd of each estimate, and with a `level` the ends of an interval that contains it."""
    tails = () if level is None else ((1 - level) / 2, (1 + level) / 2)
    if isinstance(data, Sample):
        y = np.where(np.isinf(se), data.median, y)
        se = np.minimum(se, VAGUE * (data.high - data.low + data.se.max()))
    if dependence is None:
        mean, sd, *ends = hierarchy(data).summary(y, se, tails)
    else:
        mean, sd, *ends = _under_dependence(dependence, y, se, tails)
    if rival is not None:
        other = _under_dependence(rival.dependence, y, se, tails)
        mean, sd, *ends = _averaged(np.array([[mean, sd, *ends], other]), rival.chance)
    if ends:
        ends = [np.minimum(ends[0], estimate), np.maximum(ends[1], estimate)]
        if isinstance(data, Counts):  # a count of 0 never rules out a rate of 0
            ends[0] = np.where(y == 0, 0, np.maximum(ends[0], 0))
    return np.array([np.hypot(sd, estimate - mean), *ends])


def _averaged(models: Array, chance: float) -> list[Array]:
    """The mean and sd of two posteriors' mixture. Each end's reach is averaged as the sd is."""
    weights = np.array([1 - chance, chance])
    means, sds, *ends = models.swapaxes(0, 1)
    mean = weights @ means
    moved = [
        mean + side * np.sqrt(weights @ np.maximum(side * (end - mean), 0) ** 2)
        for side, end in zip((-1, 1), ends, strict=False)
    ]
    return [mean, np.sqrt(weights @ (sds**2 + (means - mean) ** 2)), *moved]


def _under_dependence(
    dependence: Dependence, y: Array, se: Array, tails: tuple[float, ...]
) -> list[Array]:
    """The standardised rows' posterior, moved back, and widened by the error in the trend."""
    location, scale = dependence.at(se)
    mean, sd, *ends = hierarchy(dependence.standard).summary(*dependence.standardise(y, se), tails)
    # A shift of the prior moves the posterior mean by the share 1 − δ′ of it, and δ′ = sd²/se².
    extra = dependence.location_sd(se) * np.maximum(1 - (scale * sd / se) ** 2, 0)
    middle = location + scale * (mean - dependence.centre)
    reaches = [
        np.sign(p - 0.5) * np.hypot(scale * (end - mean), ndtri(p) * extra)
        for p, end in zip(tails, ends, strict=True)
    ]
    return [middle, np.hypot(scale * sd, extra), *(middle + reach for reach in reaches)]

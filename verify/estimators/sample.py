"""The data as every method receives them. All checks on data are made here, once."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from verify.errors import BadInput

Array = NDArray[np.floating[Any]]
Indices = NDArray[np.intp]
RowName = Callable[[int], str]

# Past this many noise widths from zero, a double cannot place an atom to 1e-4 of a width.
LARGEST = 1e12
NOISE_LIMITS = (1e-100, 1e100)
MOST_REPEATED = 50_000_000
CHUNK = 1 << 15
WIDE = 50


@dataclass(frozen=True, eq=False)
class Sample:
    """Observations y ~ N(μ, se²) in increasing order, with σ their common or median noise."""

    y: Array
    se: Array
    sigma: float

    @property
    def n(self) -> int:
        return len(self.y)

    @property
    def low(self) -> float:
        return float(self.y[0])

    @property
    def high(self) -> float:
        return float(self.y[-1])

    @property
    def median(self) -> float:
        return float(self.y[self.n // 2])

    @cached_property
    def equal_noise(self) -> bool:
        return bool(self.se.min() == self.se.max())

    @property
    def dwarfs_its_noise(self) -> bool:
        """Whether the middle half of the values spans so many noise widths that σ is in doubt."""
        quarter = (self.n - 1) // 4
        return bool(self.y[-1 - quarter] - self.y[quarter] > WIDE * self.sigma)

    def chunks(self) -> Iterator[tuple[Array, Array]]:
        """The values and their noise, in runs that stay in the processor's cache."""
        for start in range(0, self.n, CHUNK):
            yield self.y[start : start + CHUNK], self.se[start : start + CHUNK]

    def bands(self, width: float) -> Iterator["Sample"]:
        """The sample split by noise: in each band, log se is within width/2 of its log σ."""
        if self.equal_noise:
            yield self
            return
        band = np.rint(np.log(self.se / self.sigma) / width).astype(np.int32)
        order = np.argsort(band, kind="stable")
        for rows in np.split(order, run_starts(band[order])[1:]):
            sigma = self.sigma * float(np.exp(width * band[rows[0]]))
            yield Sample(self.y[rows], self.se[rows], sigma)

    def moved(self, shift: Array) -> "Sample":
        """The sample with `shift` added to its values."""
        return in_order(self.y + shift, self.se)

    def noise_at(self, y: Array, se: ArrayLike | None) -> Array:
        """The noise of new values, once they are checked: `se`, or else σ."""
        return _checked_noise(y, self.sigma if se is None else se)

    def require_spread(self) -> None:
        if self.low == self.high:
            raise BadInput(f"this method needs values with some spread, and all are {self.low:g}")


@dataclass(frozen=True, eq=False)
class Counts:
    """Poisson counts: the distinct values in increasing order, and how often each occurs."""

    y: Array
    frequency: Array

    sigma = 1.0  # the unit of the values, as σ is under normal noise

    @property
    def n(self) -> int:
        return int(self.frequency.sum())

    def noise_at(self, y: Array, se: ArrayLike | None) -> Array:
        if se is not None:
            raise BadInput("counts have Poisson noise, so they take no standard errors")
        _check_counts(y)
        return np.ones(len(y))


def run_starts(keys: NDArray[np.generic]) -> Indices:
    """Where each run of equal keys begins."""
    return np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1]]))


def position(index: int) -> str:
    return f"row {index + 1}"


def as_numbers(values: ArrayLike, what: str, row_name: RowName = position) -> Array:
    """One column of floats; None and masked entries become NaN."""
    try:
        if np.iscomplexobj(values):
            raise TypeError("they are complex")
        numbers = np.atleast_1d(np.asarray(values, dtype=float))
    except (TypeError, ValueError, OverflowError) as error:
        for index, cell in enumerate(np.asarray(values, dtype=object).flat):
            try:
                float(cell if isinstance(cell, str) else 0)  # only a word is named
            except ValueError:
                raise BadInput(f"{row_name(index)}: {cell!r} is not a number") from error
        raise BadInput(f"the {what} must be real numbers: {error}") from error
    if isinstance(values, np.ma.MaskedArray):
        numbers = np.where(np.ma.getmaskarray(values), np.nan, numbers)
    if numbers.ndim > 1 and numbers.size != max(numbers.shape):
        raise BadInput(f"the {what} must be one column, not an array of shape {numbers.shape}")
    return numbers.reshape(-1)


def checked_sigma(sigma: float | None) -> float:
    if sigma is None:
        return 1.0
    if np.ndim(sigma):
        raise BadInput("σ is one number: a standard error for each value goes in se")
    value = float(as_numbers(sigma, "σ", lambda _: "σ")[0])
    if not NOISE_LIMITS[0] <= value <= NOISE_LIMITS[1]:
        raise BadInput(f"σ must be a positive number between 1e-100 and 1e100, not {value:g}")
    return value


def _checked_noise(y: Array, se: ArrayLike, row_name: RowName = position) -> Array:
    """One standard error for each value. NaN (missing) and infinity (no information) may stay."""
    noise = as_numbers(se, "standard errors", row_name)
    if len(noise) not in (1, len(y)):
        raise BadInput(f"there are {len(y)} values but {len(noise)} standard errors")
    _refuse(noise < 0, noise, "the standard error {:g} is negative", row_name)
    exact = "the standard error is {:g}: a value known exactly needs no estimate, so leave it out"
    _refuse(noise == 0, noise, exact, row_name)
    extreme = np.isfinite(noise) & ((noise < NOISE_LIMITS[0]) | (noise > NOISE_LIMITS[1]))
    _refuse(extreme, noise, "the standard error {:g} is not between 1e-100 and 1e100", row_name)
    far = "the value {:g} is more than 1e12 times its noise, which is past what floats resolve"
    _refuse(np.isinf(y), y, "the value {:g} is not finite", row_name)
    _refuse(np.abs(y) > LARGEST * noise, y, far, row_name)
    return np.broadcast_to(noise, y.shape)


def checked_data(
    given: ArrayLike,
    sigma: float | None,
    se: ArrayLike | None,
    counts: bool,
    times: ArrayLike | None,
    row_name: RowName,
) -> Sample | Counts:
    """The rows that carry information: those with a value and a finite standard error."""
    y = as_numbers(given, "values", row_name)
    frequency = None if times is None else as_numbers(times, "frequencies", row_name)
    if counts:
        if sigma is not None or se is not None:
            raise BadInput("counts have Poisson noise, so they take neither σ nor standard errors")
        return _counts(y, frequency, row_name)
    if se is not None and sigma is not None:
        raise BadInput("give the noise once: either one σ, or a standard error for each value")
    noise = _checked_noise(y, checked_sigma(sigma) if se is None else se, row_name)
    kept = ~np.isnan(y) & np.isfinite(noise)
    if frequency is not None:
        repeats = np.where(kept, _frequencies(frequency, y, row_name), 0).astype(np.intp)
        if repeats.sum() > MOST_REPEATED:
            raise BadInput(f"the frequencies add up to more than {MOST_REPEATED:,}")
        y, noise = y.repeat(repeats), noise.repeat(repeats)
    elif not kept.all():
        y, noise = y[kept], noise[kept]
    if not len(y):
        needs = "a value" if se is None else "both a value and a finite standard error"
        raise BadInput(f"there is nothing to fit: no row has {needs}")
    return in_order(y, noise)


def _check_counts(y: Array, row_name: RowName = position, what: str = "count") -> None:
    bad = ~np.isnan(y) & ((y < 0) | (y != np.floor(y)) | (y > LARGEST))
    _refuse(bad, y, f"{{:.15g}} is not a {what}: a whole number from 0 to 1e12", row_name)


def _counts(y: Array, frequency: Array | None, row_name: RowName) -> Counts:
    """Counts, given one by one or with their frequencies."""
    _check_counts(y, row_name)
    times = np.ones(len(y)) if frequency is None else _frequencies(frequency, y, row_name)
    kept = ~np.isnan(y) & (times > 0)
    if not kept.any():
        raise BadInput("there is nothing to fit: no row has a count")
    values = np.unique(y[kept])
    return Counts(values, np.bincount(np.searchsorted(values, y[kept]), times[kept]).astype(float))


def _frequencies(frequency: Array, y: Array, row_name: RowName) -> Array:
    if len(frequency) != len(y):
        raise BadInput(f"there are {len(y)} values but {len(frequency)} frequencies")
    _check_counts(frequency, row_name, "frequency")
    _refuse(np.isnan(frequency) & ~np.isnan(y), y, "the value {:g} has no frequency", row_name)
    return frequency


def in_order(y: Array, se: Array) -> Sample:
    if se.min() == se.max():
        return Sample(np.sort(y), np.broadcast_to(float(se[0]), y.shape), float(se[0]))
    order = np.argsort(y)
    return Sample(y[order], se[order], float(np.median(se)))


def _refuse(bad: NDArray[np.bool_], values: Array, message: str, row_name: RowName) -> None:
    if bad.any():
        index = int(bad.argmax())
        raise BadInput(f"{row_name(index)}: {message.format(values[index])}")

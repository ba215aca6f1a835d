"""A simulated quantity and its standard error."""

import math
import statistics
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from scipy.special import ndtr, stdtrit

from verify.claims.sampling import starts


@dataclass(frozen=True)
class Estimate:
    value: float
    standard_error: float
    samples: int | None = field(default=None, compare=False, repr=False)
    """How many samples the standard error was itself estimated from, if it was."""

    def __post_init__(self) -> None:
        if self.standard_error < 0:
            raise ValueError(f"a standard error cannot be negative, as {self.standard_error} is")

    def margin(self, errors: float) -> float:
        """That many standard errors, widened as Student's law asks if the samples are few."""
        if self.samples:
            errors = -stdtrit(self.samples - 1, ndtr(-errors))
        return errors * self.standard_error

    @classmethod
    def mean(cls, samples: Iterable[float]) -> "Estimate":
        """The mean of independent samples."""
        values = _independent(samples)
        mean, error = statistics.fmean(values), statistics.stdev(values) / math.sqrt(len(values))
        # Samples that all agree do not rule out a rare one that would not.
        unseen = _error_of_share(0, len(values)) * max(1, abs(mean))
        return cls(mean, error or unseen, len(values))

    @classmethod
    def proportion(cls, hits: Iterable[bool]) -> "Estimate":
        """The share of true values. Its error (Agresti and Coull's) is not 0 at 0% or 100%."""
        values = _independent(hits)
        if not set(values) <= {0, 1}:
            raise ValueError("a proportion is of true and false values: for numbers, use mean")
        return cls(sum(values) / len(values), _error_of_share(sum(values), len(values)))

    def __str__(self) -> str:
        return f"{self.value:.4g} (s.e. {self.standard_error:.2g})"


def _error_of_share(hits: float, count: int) -> float:
    shrunk = (hits + 2) / (count + 4)
    return math.sqrt(shrunk * (1 - shrunk) / (count + 4))


def _independent(samples: Iterable[float]) -> list[float]:
    """The samples, unless they are one batch over and over, from a generator started anew."""
    given = list(samples)
    if np.iscomplexobj(given):
        raise TypeError("an estimate is of real numbers: take real and imaginary parts")
    values = [float(x) for x in given]
    for times in range(2, min(starts(), len(values)) + 1):
        size, left_over = divmod(len(values), times)
        repeated = not left_over and values[:size] * times == values
        if repeated and (size == 1 or len(set(values)) > 2):
            raise ValueError(
                f"the samples are the same draw {times} times, since generator() starts from the "
                "seed at each call: call it once, outside the loop"
            )
    return values

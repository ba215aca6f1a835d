"""A simulated quantity and its standard error."""

import math
import statistics
from collections.abc import Iterable
from dataclasses import dataclass, field

from scipy.special import ndtr, stdtrit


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
        values = [float(x) for x in samples]
        mean, error = statistics.fmean(values), statistics.stdev(values) / math.sqrt(len(values))
        # Samples that all agree do not rule out a rare one that would not.
        unseen = cls.proportion([False] * len(values)).standard_error * max(1, abs(mean))
        return cls(mean, error or unseen, len(values))

    @classmethod
    def proportion(cls, hits: Iterable[bool]) -> "Estimate":
        """The share of true values. Its error (Agresti and Coull's) is not 0 at 0% or 100%."""
        values = [float(x) for x in hits]
        if not set(values) <= {0, 1}:
            raise ValueError("a proportion is of true and false values: for numbers, use mean")
        shrunk = (sum(values) + 2) / (len(values) + 4)
        return cls(sum(values) / len(values), math.sqrt(shrunk * (1 - shrunk) / (len(values) + 4)))

    def __str__(self) -> str:
        return f"{self.value:.4g} (s.e. {self.standard_error:.2g})"

"""A simulated quantity and its standard error."""

import math
import statistics
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Estimate:
    value: float
    standard_error: float

    @classmethod
    def mean(cls, samples: Iterable[float]) -> "Estimate":
        """The mean of independent samples."""
        values = [float(x) for x in samples]
        return cls(statistics.fmean(values), statistics.stdev(values) / math.sqrt(len(values)))

    @classmethod
    def proportion(cls, hits: Iterable[bool]) -> "Estimate":
        """The share of true values. Its error (Agresti and Coull's) is not 0 at 0% or 100%."""
        values = [bool(x) for x in hits]
        shrunk = (sum(values) + 2) / (len(values) + 4)
        return cls(sum(values) / len(values), math.sqrt(shrunk * (1 - shrunk) / (len(values) + 4)))

    def __str__(self) -> str:
        return f"{self.value:.4g} (s.e. {self.standard_error:.2g})"

"""Several methods on the same data."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from verify.estimators import display
from verify.estimators.dependence import Dependence
from verify.estimators.result import Fit
from verify.estimators.sample import Counts, Sample
from verify.estimators.uncertainty import LEVEL


@dataclass(frozen=True)
class Failure:
    """A method that could not be fitted to these data, and why."""

    method: str
    reason: str

    def __str__(self) -> str:
        return f"{self.method}: {self.reason}"

    def as_json(self, at: ArrayLike = (), level: float = LEVEL) -> dict[str, Any]:
        blank = [None] * np.size(at)
        return {
            "method": self.method,
            "verdict": None,
            "posterior_mean": blank,
            "error": self.reason,
        }


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """The result of each method, in the order asked for. `comparison["npmle"]` is that fit."""

    data: Sample | Counts
    results: tuple[Fit | Failure, ...]

    @property
    def fits(self) -> list[Fit]:
        return [result for result in self.results if isinstance(result, Fit)]

    @property
    def failures(self) -> list[Failure]:
        return [result for result in self.results if isinstance(result, Failure)]

    @property
    def dependence(self) -> Dependence | None:
        return self.fits[0].dependence

    def __getitem__(self, method: str) -> Fit:
        for fit in self.fits:
            if fit.method == method:
                return fit
        reasons = [str(failure) for failure in self.failures if failure.method == method]
        raise KeyError(reasons[0] if reasons else method)

    @property
    def notes(self) -> list[str]:
        """What to know about the data, then about each method."""
        failed = [f"{failure.method} failed: {failure.reason}." for failure in self.failures]
        said = {fit.method: " ".join(display.cautions(fit)) for fit in self.fits}
        fitted = [f"{method}: {text}" for method, text in said.items() if text]
        return display.warnings(self.data, self.dependence) + failed + fitted

    def as_json(self, at: ArrayLike = (), level: float = LEVEL) -> dict[str, Any]:
        """Strict JSON, with each method's posterior at the points `at`."""
        sigma = self.data.sigma if isinstance(self.data, Sample) else None
        return {
            "n": self.data.n,
            "noise": "poisson" if sigma is None else "normal",
            "sigma": sigma,
            "range": self.data.y[[0, -1]].tolist(),
            "at": np.atleast_1d(at).tolist(),
            "level": level,
            "dependence": self.dependence and self.dependence.as_json(),
            "fits": [result.as_json(at, level) for result in self.results],
            "notes": self.notes,
        }

    def __repr__(self) -> str:
        methods = ", ".join(fit.method for fit in self.fits)
        return f"<Comparison of {methods} on {display.describe(self.data)}>"

    def _repr_html_(self) -> str:
        return display.html(self.data, self.fits, self.notes)

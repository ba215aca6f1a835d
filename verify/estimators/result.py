"""What a fit gives, whichever method made it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from verify.errors import BadInput
from verify.estimators import display, judgement, risk
from verify.estimators.dependence import Dependence, DependentRule, Rival, find_rival
from verify.estimators.hierarchy.posterior import hierarchy
from verify.estimators.methods.npmle import OPTIMAL_GAP
from verify.estimators.rules.conjugate import NormalPrior
from verify.estimators.rules.mixture import AtomicPrior
from verify.estimators.rules.rule import NormalRule, Posterior, PriorRule, Rule
from verify.estimators.sample import CHUNK, Array, Counts, Sample, as_numbers
from verify.estimators.uncertainty import LEVEL, Estimate, checked_level, errors

if TYPE_CHECKING:
    from verify.decide.answer import Answer
    from verify.decide.nearest import Distance


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """A rule fitted to data. Whatever takes time is computed when first asked for, and kept.

    Where the prior depends on the standard error, `rule` and `prior` are those at the median one.
    """

    method: str
    data: Sample | Counts
    rule: Rule
    estimator: Callable[[Sample], Rule]
    budget: float
    dependence: Dependence | None = None
    independent: bool = False  # the user has ruled out any dependence

    @property
    def general_rule(self) -> Rule:
        """The rule at each row's own standard error."""
        return self.rule if self.dependence is None else DependentRule(self.rule, self.dependence)

    @cached_property
    def _rival(self) -> Rival | None:
        return None if self.independent else find_rival(self.data, self.dependence)

    def _refitted(self, sample: Sample) -> Rule:
        if self.dependence is None:
            return self.estimator(sample)
        dependence = self.dependence.refitted(sample)
        return DependentRule(self.estimator(dependence.standard), dependence)

    def posterior(self, y: ArrayLike, se: ArrayLike | None = None) -> Posterior:
        """The log marginal, mean and variance that the rule implies at each y; NaN where y is.

        The noise is the data's σ (their median standard error), unless `se` gives another.
        """
        values = as_numbers(y, "values")
        noise = self.data.noise_at(values, se)
        another_noise = np.any(np.isfinite(noise) & (noise != self.data.sigma))
        if another_noise and not isinstance(self.rule, PriorRule):
            raise BadInput(f"{self.method} gives a rule for noise {self.data.sigma:g} only")
        result = np.full((3, len(values)), np.nan)
        rows = np.flatnonzero(~np.isnan(values) & np.isfinite(noise))
        for run in np.split(rows, range(CHUNK, len(rows), CHUNK)):
            ordered = run[np.argsort(values[run])]
            result[:, ordered] = self.general_rule.posterior(values[ordered], noise[ordered])
        if isinstance(self.rule, PriorRule):  # infinite noise leaves the prior as it was
            mean, variance = self.rule.moments()
            if self.dependence is not None:
                (location,), (scale,) = self.dependence.at(np.array([np.inf]))
                mean += location - self.dependence.centre
                variance *= scale**2
            result[1:, ~np.isnan(values) & np.isinf(noise)] = [[mean], [variance]]
        return Posterior(*result.reshape(3, *(np.shape(y) and (-1,))))

    def posterior_mean(self, y: ArrayLike, se: ArrayLike | None = None) -> Array:
        return self.posterior(y, se).mean

    def implied_variance(self, y: ArrayLike, se: ArrayLike | None = None) -> Array:
        """σ² times the rule's slope. Only a rule that is not Bayes can make it negative."""
        return self.posterior(y, se).variance

    def posterior_sd(self, y: ArrayLike, se: ArrayLike | None = None) -> Array:
        """The root mean squared error of `posterior_mean`, with the prior's own uncertainty."""
        return self._with_errors(y, se, None)[1]

    def posterior_variance(self, y: ArrayLike, se: ArrayLike | None = None) -> Array:
        return self.posterior_sd(y, se) ** 2

    def estimate(self, y: ArrayLike, se: ArrayLike | None = None, level: float = LEVEL) -> Estimate:
        """The posterior `mean` and `sd`, and the `lower` and `upper` ends of an interval."""
        return Estimate(*self._with_errors(y, se, checked_level(level)))

    def _with_errors(self, y: ArrayLike, se: ArrayLike | None, level: float | None) -> Array:
        values = as_numbers(y, "values")
        noise = self.data.noise_at(values, se)
        result = np.full((2 if level is None else 4, len(values)), np.nan)
        result[0] = self.posterior_mean(values, se)
        if (known := ~np.isnan(result[0])).any():
            rows = values[known], noise[known], result[0, known]
            result[1:, known] = errors(self.data, self.dependence, self._rival, *rows, level)
        return result.reshape(len(result), *(np.shape(y) and (-1,)))

    @property
    def prior(self) -> AtomicPrior | None:
        """The `atoms` and `weights` of a fitted prior that has them, as the NPMLE's does."""
        return self.rule if isinstance(self.rule, AtomicPrior) else None

    @property
    def kkt_gap(self) -> float | None:
        """For the NPMLE: no prior's mean log-likelihood is higher by more than this."""
        return None if self.prior is None else self.prior.gap

    @property
    def optimal(self) -> bool | None:
        return None if self.kkt_gap is None else self.kkt_gap <= OPTIMAL_GAP

    @cached_property
    def mean_log_likelihood(self) -> float | None:
        """The mean of log m over the data, where m has mass 1. None if its mass is infinite."""
        if not self.rule.integrable:
            return None
        if isinstance(self.data, Counts):
            logs = self.posterior(self.data.y).log_marginal
            return float(self.data.frequency @ logs) / self.data.n
        runs = (self.general_rule.posterior(y, se).log_marginal for y, se in self.data.chunks())
        return sum(float(run.sum()) for run in runs) / self.data.n

    @cached_property
    def least_variance(self) -> tuple[float, float]:
        """Where in the data's range the implied variance is least, and its value there."""
        y = self.data.y[:: 1 + len(self.data.y) // 10_000]
        if isinstance(self.rule, NormalRule):
            ends = self.data.y[0], self.data.y[-1]
            turns = np.clip(self.rule.turning_points(), *ends)
            y = np.concatenate([y, np.linspace(*ends, 2001), turns])
        variance = self.implied_variance(y)
        least = np.argmin(variance)
        return float(y[least]), float(variance[least])

    @property
    def negative_variance(self) -> bool:
        return self.least_variance[1] < 0

    @cached_property
    def fixed_rule_sure(self) -> float | None:
        """Stein's estimate of the risk, as if the rule had not been fitted to these data."""
        if isinstance(self.data, Counts) or not self.rule.continuous:
            return None
        return risk.fixed_rule_sure(self.general_rule, self.data)

    @cached_property
    def sure(self) -> float | None:
        """Stein's estimate of the mean squared error on these data, the fitting included."""
        if isinstance(self.data, Counts) or self.fixed_rule_sure is None:
            return None
        if isinstance(self.rule, NormalPrior) and self.dependence is None:
            return self.fixed_rule_sure + hierarchy(self.data).optimism(self.data)
        try:
            return self.fixed_rule_sure + risk.optimism(self._refitted, self.data)
        except BadInput:
            return None

    @cached_property
    def answer(self) -> "Answer | None":
        """The verdict with its reason, prior and certificate."""
        if not isinstance(self.rule, NormalRule):
            return judgement.verdict_on_counts(self.rule)
        return judgement.verdict(self.rule, self.budget)

    @property
    def verdict(self) -> str | None:
        return None if self.answer is None else str(self.answer.verdict)

    @cached_property
    def distance(self) -> "Distance | None":
        """Bounds on the distance from Bayes over the data's range, with the nearest prior.

        None for a rule that is Bayes itself, for counts, and for a fit too long for a formula.
        """
        if isinstance(self.data, Counts) or not isinstance(self.rule, NormalRule) or self.is_bayes:
            return None
        return judgement.distance(self.rule, self.data, self.budget)

    @property
    def is_bayes(self) -> bool:
        return self.verdict in ("bayes", "generalized-bayes")

    @property
    def bounds(self) -> tuple[float, float] | None:
        """The distance from Bayes as two numbers, which are 0 for a Bayes rule."""
        if self.distance is not None:
            return self.distance.lower, self.distance.upper
        return (0.0, 0.0) if self.is_bayes else None

    @property
    def notes(self) -> list[str]:
        """What a user of this fit should know, in sentences."""
        return display.warnings(self.data, self.dependence) + display.cautions(self)

    def as_json(self, at: ArrayLike = (), level: float = LEVEL) -> dict[str, Any]:
        """The fit as strict JSON, with the posterior at the points `at`."""
        points = np.atleast_1d(at)
        mean, sd, lower, upper = self.estimate(points, level=level)
        columns = {
            "posterior_mean": mean,
            "posterior_variance": sd**2,
            "posterior_sd": sd,
            "lower": lower,
            "upper": upper,
            "implied_variance": self.implied_variance(points),
        }
        document: dict[str, Any] = {"method": self.method, "verdict": None}
        if self.answer is not None:
            document |= self.answer.as_json()
        document |= {name: list(map(finite, column)) for name, column in columns.items()}
        document |= {
            "negative_variance": self.negative_variance,
            "distance": None,
            "mean_log_likelihood": finite(self.mean_log_likelihood),
            "sure": finite(self.sure),
            "fixed_rule_sure": finite(self.fixed_rule_sure),
        }
        if self.distance is not None:
            document["distance"] = self.distance.as_json()
        elif self.is_bayes:
            document["distance"] = {"lower": 0.0, "upper": 0.0}
        if self.kkt_gap is not None:
            document |= {"kkt_gap": finite(self.kkt_gap), "optimal": self.optimal}
        return document | {"parameters": self.rule.parameters(), "notes": self.notes}

    def __repr__(self) -> str:
        return f"<Fit: {self.method} on {display.describe(self.data)}>"

    def _repr_html_(self) -> str:
        reason = [] if self.answer is None else [self.answer.reason]
        return display.html(self.data, [self], reason + self.notes)


def finite(value: float | None) -> float | None:
    """A number for strict JSON, which has neither NaN nor infinity."""
    return float(value) if value is not None and math.isfinite(value) else None

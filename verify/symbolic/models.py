"""Bayes' rule in symbols."""

from dataclasses import dataclass

from sympy import Expr, S, exp, log, pi, sqrt

from verify.symbolic.measure import Measure, require_variable
from verify.symbolic.values import to_exact


def normal_density(x: Expr, mean: Expr = S.Zero, variance: Expr = S.One) -> Expr:
    """The density of N(mean, variance) at x."""
    x, mean, variance = map(to_exact, (x, mean, variance))
    if variance.is_nonpositive:
        raise ValueError(f"a variance must be positive, and {variance} is not")
    return exp(-((x - mean) ** 2) / (2 * variance)) / sqrt(2 * pi * variance)


@dataclass(frozen=True)
class Posterior:
    """Likelihood × prior, normalised. Its moments are ratios of integrals: no derivative enters."""

    likelihood: Expr
    prior: Measure

    def __post_init__(self) -> None:
        require_variable(to_exact(self.likelihood), *self.prior.variables)

    @property
    def marginal(self) -> Expr:
        return self.prior.integral(self.likelihood)

    def mean(self, quantity: Expr) -> Expr:
        require_variable(to_exact(quantity), *self.prior.variables)
        return self.prior.integral(to_exact(quantity) * to_exact(self.likelihood)) / self.marginal

    def variance(self, quantity: Expr) -> Expr:
        return self.mean(to_exact(quantity) ** 2) - self.mean(quantity) ** 2


@dataclass(frozen=True)
class NormalMeans:
    """Y | μ ~ N(μ, σ²), with μ drawn from the prior."""

    prior: Measure
    sigma: Expr = S.One

    def posterior(self, y: Expr) -> Posterior:
        if to_exact(y).has(self.prior.variable):
            raise ValueError(f"{self.prior.variable} is the parameter, so it cannot be observed")
        variance = to_exact(self.sigma) ** 2
        return Posterior(normal_density(y, self.prior.variable, variance), self.prior)

    def marginal(self, y: Expr) -> Expr:
        return self.posterior(y).marginal

    def c(self, y: Expr) -> Expr:
        """y²/2 + σ² log m, whose derivative is Tweedie's rule."""
        return to_exact(y) ** 2 / 2 + to_exact(self.sigma) ** 2 * log(self.marginal(y))

    def posterior_mean(self, y: Expr) -> Expr:
        return self.posterior(y).mean(self.prior.variable)

    def posterior_variance(self, y: Expr) -> Expr:
        return self.posterior(y).variance(self.prior.variable)

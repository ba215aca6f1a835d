"""A prior: a candidate marginal that also has a posterior, by Bayes' rule.

The two sides share no formula. `closed_form` gives m and so c; `joint_moments` sums or integrates
μ^k φ(y − μ) against the prior itself. Tweedie's formula says that they agree.
"""

from abc import abstractmethod
from fractions import Fraction

from flint import arb, fmpq_poly

from verify.priors.candidate import Candidate
from verify.priors.exact import PREC, Number, noise_variance, rational, real, tighten

# An absolute error below the smallest double, 2^-1074, leaves even a tiny float right.
FLOAT_PREC = 1130


class Prior(Candidate):
    """A probability distribution F of μ, observed as y ~ N(μ, σ²)."""

    @abstractmethod
    def joint_moments(self, y: Fraction, noise: Fraction, order: int) -> list[arb]:
        """∫ μ^k φ(y − μ) dF for k = 0 … order, with noise of this variance."""

    def growth(self, x: Fraction) -> fmpq_poly:
        return fmpq_poly()  # |M(x + it)| ≤ M(x), by the triangle inequality

    def posterior_moments(
        self, y: Number, order: int = 2, sigma: Number = 1, prec: int = PREC
    ) -> tuple[arb, ...]:
        """E(μ^k | y) for k = 0 … order, by Bayes' rule."""
        return tighten(lambda: self._moments(y, order, sigma), prec, floor=1)

    def posterior(self, y: Number, sigma: Number = 1, prec: int = PREC) -> tuple[arb, ...]:
        """(E(μ|y), Var(μ|y)) by Bayes' rule, each within 2^-prec · max(1, |value|)."""

        def mean_and_variance() -> tuple[arb, arb]:
            _, mean, square = self._moments(y, 2, sigma)
            return mean, square - mean * mean

        return tighten(mean_and_variance, prec, floor=1)

    def _moments(self, y: Number, order: int, sigma: Number) -> list[arb]:
        joint = self.joint_moments(rational(y), noise_variance(sigma), order)
        return [moment / joint[0] for moment in joint]

    # Floats, for use and not for checks: they come from the closed form, by Tweedie's formula.

    def marginal(self, y: Number, sigma: Number = 1) -> float:
        """The marginal density at y."""
        return float(self.m(y, sigma).real)

    def posterior_mean(self, y: Number, sigma: Number = 1) -> float:
        """E(μ|y)."""
        return self._cumulant(y, 1, sigma)

    def posterior_variance(self, y: Number, sigma: Number = 1) -> float:
        """Var(μ|y)."""
        return self._cumulant(y, 2, sigma)

    def _cumulant(self, y: Number, order: int, sigma: Number) -> float:
        ball = self.c(y, order, sigma, FLOAT_PREC)
        scale = noise_variance(sigma) ** order
        return 0.0 if ball.contains(0) else float(tighten(lambda: [ball * real(scale)], 64)[0])

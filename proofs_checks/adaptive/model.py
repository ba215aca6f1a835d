"""The algebra of the model: one coordinate's marginal and posterior, and mixtures of priors."""

import numpy as np
from sympy import Expr, exp, limit, log, sqrt, symbols

from verify.claims import Steps, at_most, claim, close, identity, less, mutant, notes

y, theta = symbols("y theta", real=True)
n, v, t = symbols("n v t", positive=True)


def _bell(x: np.ndarray | float, variance: float) -> np.ndarray:
    return np.exp(-(x**2) / (2 * variance)) / np.sqrt(variance)


@claim(
    "adaptive.marginal-likelihood",
    source=notes("Gaussian sequence empirical Bayes"),
    needs=r"A constant that does not depend on $\alpha$ is taken out of each term, "
    "since the sum diverges as written.",
)
@mutant("the noise is left out of the marginal variance", variance=v)
@mutant("the noise has variance 1/n²", variance=v + n**-2)
def marginal_likelihood(variance: Expr = v + 1 / n) -> Steps:
    r"""Given $\alpha$, $Y_j \sim N(0, j^{-1-2\alpha} + 1/n)$, and up to a constant
    $\ell_n(\alpha) = -\frac12 \sum_j [\log(1 + n j^{-1-2\alpha}) - n^2 Y_j^2/(j^{1+2\alpha} + n)]$.

    Write $v = j^{-1-2\alpha}$ and $t = nv$. Both parts of a term are at most a multiple of $t$ in
    mean, and $\sum_j t$ is finite for $\alpha > 0$, so this form of the sum converges.
    """
    shrinkage = n * v / (1 + n * v)
    # A product of two normal densities is fixed by its exponent and the product of its variances.
    yield identity(
        n * (y - theta) ** 2 + theta**2 / v,
        y**2 / variance + (theta - shrinkage * y) ** 2 / (shrinkage / n),
        r"The joint density is this marginal times a normal posterior: the exponents agree",
    )
    yield identity(v / n, variance * shrinkage / n, "So do the constants")
    written = log(variance) + y**2 / variance
    yield identity(
        written - (n * y**2 - log(n)),
        log(1 + n * v) - n**2 * y**2 / (1 / v + n),
        r"Taking $nY_j^2 - \log n$ out of the notes' term leaves the stated one",
    )
    yield less(log(1 + t).diff(t), 1, r"$\log(1 + t)$ starts at 0 and grows more slowly than $t$")
    yield less(t / (1 + t), t, r"The factor on $nY_j^2$ is below $t$ too")
    yield identity(
        limit(written, v, 0),
        n * y**2 - log(n),
        r"As written, the terms tend to $\varepsilon_j^2 - \log n$ and not to 0",
    ).necessity()


@claim("adaptive.hyperposterior", source=notes("Hierarchical Bayes mixture"))
@mutant("the data do not update the hyperprior", update=0)
@mutant("the data are counted twice", update=2)
def hyperposterior_mixture(update: int = 1) -> Steps:
    r"""Under a mixture of priors $\Pi_\lambda$, the posterior is the mixture of their posteriors by
    the hyperposterior, which is proportional to $m_\lambda(X)\,\tilde\pi(d\lambda)$.

    The first step holds at each $\lambda$. Integrating it over $\lambda$ gives the statement, and
    integrating over $f$ as well shows that the hyperposterior has mass 1.
    """
    hyperprior, prior, likelihood, m_lambda, m = symbols("h pi_lambda p m_lambda m", positive=True)
    yield identity(
        likelihood * prior * hyperprior / m,
        (m_lambda**update * hyperprior / m) * (likelihood * prior / m_lambda),
        r"Bayes' rule for $(f, \lambda)$ is the hyperposterior times the posterior given $\lambda$",
    )
    weights = {1: 1 / 3, 4: 2 / 3}  # of each prior variance
    grid = np.linspace(-12, 14, 261)  # on a Gaussian, the trapezoid rule is exact to rounding
    joint = _bell(2 - grid, 1) * sum(w * _bell(grid, s) for s, w in weights.items())
    updated = {s: w * _bell(2, s + 1) ** update for s, w in weights.items()}
    yield (
        close(
            grid @ joint / joint.sum(),
            sum(w * 2 * s / (s + 1) for s, w in updated.items()) / sum(updated.values()),
            "The posterior mean by integration, and as the mixture of the two linear rules",
            within=1e-12,
        )
        .on(r"prior $\frac13 N(0,1) + \frac23 N(0,4)$, $y = 2$")
        .aside()
    )


@claim("adaptive.prior-mass", source=notes("Hierarchical adaptation"))
@mutant("the hyperprior costs nothing", cost=0)
def prior_mass(cost: int = 1) -> Steps:
    r"""If the hyperprior gives mass $e^{-Cn\varepsilon^2}$ to hyperparameters whose priors each
    give a ball mass $e^{-n\varepsilon^2}$, the mixture gives that ball at least
    $e^{-(C+1)n\varepsilon^2}$.

    So the hyperprior changes only the constant in the prior mass condition.
    """
    C, epsilon = symbols("C epsilon", positive=True)
    spare_weight, spare_mass, elsewhere = symbols("a b c", nonnegative=True)
    weight, mass = exp(-C * n * epsilon**2) + spare_weight, exp(-n * epsilon**2) + spare_mass
    yield at_most(
        exp(-(cost * C + 1) * n * epsilon**2),
        weight * mass + elsewhere,
        "The good hyperparameters suffice, with any mass to spare and whatever the others add",
    )


@claim("adaptive.bias-variance", source=notes("Adaptive credible balls"))
@mutant("the variance is taken to be the posterior's", variance=n * v / (1 + n * v) / n)
def bias_variance(variance: Expr = (n * v / (1 + n * v)) ** 2 / n) -> Steps:
    r"""At a fixed $\alpha$ the risk of the posterior mean is a squared bias plus a variance, and
    the variance is at most the posterior's. So only bias can make the posterior too narrow.

    This is shown for one coordinate with prior variance $v$, and the coordinates add up.
    """
    noise, shrinkage = symbols("varepsilon", real=True), n * v / (1 + n * v)
    loss = (shrinkage * (theta + noise / sqrt(n)) - theta) ** 2
    risk = loss.subs(noise, 0) + loss.diff(noise, 2) / 2  # E ε = 0 and E ε² = 1
    yield identity(risk, (theta / (1 + n * v)) ** 2 + variance, "The risk")
    yield less(variance, shrinkage / n, "The variance of the mean, against the posterior variance")
    yield identity(
        risk.subs(theta, sqrt(v)),
        shrinkage / n,
        "For a truth that is one prior standard deviation, the risk is the posterior variance",
    )

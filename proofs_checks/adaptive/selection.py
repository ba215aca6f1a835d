"""What the marginal likelihood chooses, and what the hyperposterior knows."""

import math

import numpy as np
from sympy import Expr, log, symbols

from proofs_checks.adaptive._simulation import mean, observe, truth
from verify.claims import (
    Estimate,
    Steps,
    claim,
    close,
    generator,
    identity,
    less,
    mutant,
    notes,
    quantity,
)
from verify.sequence import chosen_size, hyperposterior

y, n = symbols("y", real=True), symbols("n", positive=True)


def log_marginal(variance: Expr) -> Expr:
    return -(log(variance) + y**2 / variance) / 2


@claim("adaptive.truncation", source=notes("Marginal likelihood selection"))
@mutant("a coordinate costs nothing", penalty=0 * n)
@mutant("the size grows like √(n/log n)", power=1 / 2)
def truncation(penalty: Expr = log(1 + n) / 2, power: float = 1 / 3) -> Steps:  # noqa: B008
    r"""Under the prior $N(0, 1)$ on the first $k$ coordinates, the marginal likelihood trades fit
    against size. For $\theta_j = j^{-3/2}$ it keeps about $(n/\log n)^{1/3}$ of them.

    The two balance where $n\theta_k^2$ is about $\log n$.
    """
    yield identity(
        log_marginal(1 + 1 / n) - log_marginal(1 / n),
        n**2 * y**2 / (2 * (n + 1)) - penalty,
        "One more coordinate earns a reward for its fit and pays a fixed penalty",
    )
    rng = generator()
    for exponent in range(3, 9):
        size = 10.0**exponent
        kept = mean("k", chosen_size(observe("j^(-1.5)", size, rng)))
        balance = (size / math.log(size)) ** power
        says = "The number kept, to within 5% and half a coordinate"
        yield close(kept, quantity("(n/log n)^{1/3}", balance), says, within=balance / 20 + 0.5).on(
            f"$n = 10^{exponent}$"
        )


@claim(
    "adaptive.energy",
    source=notes("Gaussian sequence empirical Bayes"),
    uses=["adaptive.marginal-likelihood"],
    by_example=True,
)
@mutant("both truths have their energy at j = 1", rough="-10*(j == 1)")
def energy(rough: str = "(j == 100)/10") -> Steps:
    r"""$\hat\alpha$ follows how the energy is spread over frequencies, not the Sobolev norm.

    Both truths have $\sum j^2\theta_j^2 = 100$: one is 10 at $j = 1$, the other $1/10$ at
    $j = 100$. Here $n = 10^6$.
    """
    rng, gentle = generator(), "10*(j == 1)"
    norms = [
        np.sum((np.arange(1, len(x) + 1) * x) ** 2) for x in (truth(gentle).head, truth(rough).head)
    ]
    first, second = map(quantity, ("first norm", "second norm"), norms)
    yield close(first, second, "The squared Sobolev norms", within=1e-9)
    high, low = (mean("α̂", hyperposterior(observe(f, 1e6, rng)).maximiser) for f in (gentle, rough))
    yield less(4.9, high, r"With the energy at $j = 1$, $\hat\alpha$ is at its cap of 5")
    yield less(low, 1, "With the energy at $j = 100$, it is below 1")


@claim(
    "adaptive.hyperposterior-interval",
    source=notes("Empirical versus hierarchical uncertainty"),
    uses=["adaptive.hyperposterior"],
    by_example=True,
)
@mutant("the truth has the prior's own amplitude", formula="j^(-1.5)")
def hyperposterior_interval(formula: str = "0.1*j^(-1.5)") -> Steps:
    r"""A credible interval for $\alpha$ need not be calibrated for the true smoothness.

    The truth $0.1\,j^{-3/2}$ has $\beta = 1$. The prior has no scale of its own, so it explains the
    small amplitude by a larger $\alpha$. Here $n = 10^8$.
    """
    fit = hyperposterior(observe(formula, 1e8, generator()))
    below = fit.weights[:, fit.alphas <= 1].sum(axis=1)
    covered = quantity("coverage", Estimate.proportion((below > 0.025) & (below < 0.975)))
    yield less(covered, 0.1, r"How often the central 95% interval holds $\beta$")
    yield less(1.5, mean("E(α | Y)", fit.weights @ fit.alphas), "The hyperposterior's mean")

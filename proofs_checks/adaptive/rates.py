"""Rates: the oracle's, a fixed prior's, and those that the two adaptive methods attain."""

import math
from collections.abc import Callable

import numpy as np
from scipy.special import expit
from sympy import symbols

from proofs_checks.adaptive._simulation import (
    error_slope,
    mean,
    minimax,
    observe,
    smooth,
    truth,
)
from verify.claims import (
    Steps,
    claim,
    close,
    generator,
    integrated,
    less,
    mutant,
    notes,
    quantity,
)
from verify.claims.quantities import Quantity
from verify.sequence import (
    Balls,
    Data,
    Model,
    concentration_rate,
    empirical,
    hierarchical,
    hyperposterior,
    plug_in,
)
from verify.symbolic import AnyMeasure, named

BEST = "−β/(1 + 2β)"
FIRST, LAST = 1e8, 1e12  # slopes are taken between these n, where lower-order terms have faded


@claim("adaptive.oracle", source=notes("Oracle hyperparameters"), uses=["cited.minimax-rate"])
@mutant(r"the rate $n^{-\beta/(2+2\beta)}$", exponent=lambda beta: -beta / (2 + 2 * beta))
@mutant("the truth is one degree smoother than supposed", formula=lambda beta: smooth(beta + 1))
def oracle(
    exponent: Callable[[float], float] = minimax, formula: Callable[[float], str] = smooth
) -> Steps:
    r"""The concentration rate $\varepsilon_n(\alpha)$ is least near the true smoothness $\beta$,
    where it is of order $n^{-\beta/(1+2\beta)}$.

    The prior's log mass in a ball is computed to leading order, as Chernoff's exponent. Constants
    move the minimiser by a multiple of $1/\log n$, so it is near $\beta$ and not at it.
    """
    for beta in (0.5, 1, 2):
        alphas = beta * np.linspace(0.5, 2, 31)
        rates = concentration_rate(Model(truth(formula(beta)), LAST), alphas)
        yield close(
            quantity("α", alphas[rates.argmin()]),
            beta,
            r"The best $\alpha$ at $n = 10^{12}$",
            within=beta / 8,
        ).on(rf"$\beta = {beta}$")
        early = concentration_rate(Model(truth(formula(beta)), FIRST), alphas)
        slope = quantity("slope", math.log(rates.min() / early.min()) / math.log(LAST / FIRST))
        yield close(
            slope,
            quantity(BEST, exponent(beta)),
            r"The log-log slope of the least rate against $n$",
            within=0.005,
        ).on(rf"$\beta = {beta}$")


@claim(
    "adaptive.fixed-prior", source=notes("Hierarchical adaptation"), uses=["adaptive.bias-variance"]
)
@mutant("every α attains the rate", exponent=lambda alpha, beta: minimax(beta))
@mutant("the exponent is −α/(1+2α)", exponent=lambda alpha, beta: minimax(alpha))
def fixed_prior(
    exponent: Callable[[float, float], float] = lambda a, beta: -min(a, beta) / (1 + 2 * a),
) -> Steps:
    r"""At a fixed $\alpha$ the error is of order $n^{-\min(\alpha,\beta)/(1+2\alpha)}$, which is
    slower than $n^{-\beta/(1+2\beta)}$ unless $\alpha = \beta$.

    The risk has a closed form, so nothing is simulated. Its slope is measured for $\beta = 1$,
    from $n = 10^8$ to $10^{12}$.
    """
    for alpha in (0.5, 1, 2, 3):
        early, late = (Model(truth(smooth(1)), n).risk(np.array([alpha]))[0] for n in (FIRST, LAST))
        slope = quantity("slope", math.log(late / early) / (2 * math.log(LAST / FIRST)))
        yield close(
            slope,
            quantity("−min(α, β)/(1 + 2α)", exponent(alpha, 1)),
            "The log-log slope of the error",
            within=0.001,
        ).on(rf"$\alpha = {alpha}$")
    prior, true = symbols("alpha beta", positive=True)
    best = true / (1 + 2 * true)
    yield less(
        true / (1 + 2 * prior), best, "A prior that is too smooth is slower", where=prior > true
    )
    yield less(prior / (1 + 2 * prior), best, "So is one that is too rough", where=prior < true)


@claim(
    "adaptive.empirical-rate",
    source=notes("Empirical Bayes marginal likelihood"),
    uses=["adaptive.marginal-likelihood", "adaptive.uniformity", "cited.adaptive-rates"],
)
@mutant("α is fixed at 1 in place of the estimate", method=lambda data: plug_in(data, 1.0))
@mutant(r"the rate $n^{-\beta/(2+2\beta)}$", exponent=lambda beta: -beta / (2 + 2 * beta))
def empirical_rate(
    method: Callable[[Data], Balls] = lambda data: empirical(hyperposterior(data)),
    exponent: Callable[[float], float] = minimax,
) -> Steps:
    r"""The plug-in posterior attains the rate $n^{-\beta/(1+2\beta)}$ without knowing $\beta$.

    The slope of its mean's error is measured from $n = 10^8$ to $10^{12}$. The posterior lies
    within its radius of that mean, and the radius is checked to be of the same order.
    """
    rng = generator()
    for beta in (0.5, 1, 2):
        early, late = (method(observe(smooth(beta), n, rng)) for n in (FIRST, LAST))
        slope = error_slope(early, late, LAST / FIRST)
        yield close(
            slope, quantity(BEST, exponent(beta)), "The log-log slope of the error", within=0.01
        ).on(rf"$\beta = {beta}$")
        size = mean("radius/rate", late.radius / LAST ** exponent(beta))
        yield less(size, 2, r"The radius over the rate, at $n = 10^{12}$").on(rf"$\beta = {beta}$")


@claim(
    "adaptive.hierarchical-rate",
    source=notes("Hierarchical Bayes mixture"),
    uses=[
        "adaptive.hyperposterior",
        "adaptive.prior-mass",
        "adaptive.entropy-cost",
        "cited.contraction",
        "cited.adaptive-rates",
    ],
)
@mutant("the mass near β is only exp(−Cn)", budget=1.0)
def hierarchical_rate(budget: float = 1 / 3) -> Steps:
    r"""The hierarchical posterior attains that rate too, if the hyperprior gives mass
    $e^{-Cn\varepsilon_n^2}$ to a neighbourhood of $\beta$.

    Here $\beta = 1$, so $n\varepsilon_n^2 = n^{1/3}$. The hyperprior is flat above $\alpha = 4$,
    and $e^{-Cn^{1/3}}$ times as high below. A larger $C$ delays the rate, and does not lose it.
    """
    rng = generator()

    def balls(C: float, n: float) -> Balls:
        data = observe(smooth(1), n, rng)
        return hierarchical(hyperposterior(data, lambda alphas: -C * n**budget * (alphas < 4)))

    for C in (1, 30):
        late = balls(C, LAST)
        slope = error_slope(balls(C, FIRST), late, LAST / FIRST)
        yield close(
            slope, quantity(BEST, minimax(1)), "The log-log slope of the error", within=0.002
        ).on(f"$C = {C}$")
        size = mean("radius/rate", late.radius / LAST ** minimax(1))
        yield less(size, 2, r"The radius over the rate, at $n = 10^{12}$").on(f"$C = {C}$")
    kept, delayed = (mean("error/rate", balls(C, 1e4).error / 1e4 ** minimax(1)) for C in (10, 30))
    yield less(kept, 1.5, "At $n = 10^4$, the error over the rate is small for $C = 10$").aside()
    yield less(3, delayed, "For $C = 30$ the data do not yet outweigh the hyperprior").aside()


@claim(
    "adaptive.uniformity",
    source=notes("Empirical Bayes marginal likelihood"),
    needs=r"The notes ask for uniformity. It must be a bound on the expectation of the supremum "
    r"over $\lambda$, and not on the supremum of the expectations.",
    outline=True,
)
@mutant("the event that the estimate is bad is forgotten", bad_event=0)
@mutant("a λ from other data is plugged in, which does no harm", reuse=False)
def uniformity(bad_event: int = 1, reuse: bool = True) -> Steps:
    r"""A bound that is uniform over a good set $\Lambda$ carries over to a $\hat\lambda$ chosen
    from the data:
    $E\,g_{\hat\lambda} \le E \sup_\Lambda g_\lambda + P(\hat\lambda \notin \Lambda)$,
    where $g_\lambda$ is the posterior mass far from the truth.

    The data determine $S = \sup_\Lambda g_\lambda$, the indicator $b$ that $\hat\lambda$ is outside
    $\Lambda$, and $g_{\hat\lambda} = (1 - b)\,g + b\,h$, where $g \le S$ and $h \le 1$. The step
    holds for every joint law $P$ of these.

    A bound on each $E g_\lambda$ is not enough. Let $Y \sim N(0, I)$ in $\mathbb R^{100}$, with the
    prior $\frac12(\delta_0 + \delta_\lambda)$. The posterior mass at a far $\lambda$ is tiny for
    each fixed $\lambda$, and almost 1 for $\hat\lambda = Y$. That example is simulated.
    """
    good, bad, supremum, outside = symbols("g h S b", nonnegative=True)
    P = AnyMeasure("P", good, bad, supremum, outside)
    chosen_mass, bound = (1 - outside) * good + outside * bad, supremum + bad_event * outside
    yield integrated(
        named("E(#1)", P.integral(chosen_mass), chosen_mass, means=""),
        named("E(S)", P.integral(supremum), means="")
        + bad_event * named("P(b = 1)", P.integral(outside), means=""),
        r"The bound holds for every data set, so it holds in expectation at $\hat\lambda$",
        pointwise=(chosen_mass, bound),
        against=P,
        where=[good <= supremum, bad <= 1, outside <= 1],
    )

    data, other = generator().standard_normal((2, 200, 100))

    def mass_at(atom: np.ndarray) -> Quantity:
        return mean("mass", expit((atom * data - atom**2 / 2).sum(axis=1)))

    fixed, chosen = mass_at(np.ones(100)), mass_at(data if reuse else other)
    yield less(fixed, 0.05, r"The mass at a fixed $\lambda$ of length 10").necessity()
    yield less(0.95, chosen, r"The mass at $\hat\lambda = Y$, which is as far away").necessity()

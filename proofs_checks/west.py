"""West's formulas: Tweedie's, for an unknown scale.

The observation has density √λ·p(√λ·y) for any kernel p, and the precision λ is Gamma(α/2, β/2).
Substituting x = √λ·y moves the kernel into the measure: λ has the posterior of x²/y² when x has
the weight w(y) = y^(−α−1)·exp(−βx²/2y²) against dP = x^α·p(x)·dx. So p is never differentiated.
"""

from functools import cache
from typing import Any

from sympy import Expr, Function, cosh, exp, log, pi, sqrt, symbols

from proofs_checks._notation import E, Var, coq
from verify.claims import Steps, claim, close, identity, mutant, paper, quantity
from verify.symbolic import AnyMeasure, Posterior, named, normal_density, normal_expectation

y, x, alpha, beta, precision = symbols("y x alpha beta lambda", positive=True)
p = Function("p", positive=True)

SOURCE = paper("Section 1.1, Theorem 1, from West (1982)")
HYPOTHESES = [
    r"$y$ has density $\sqrt{\lambda}\, p(\sqrt{\lambda}\, y)$ for any kernel $p$, and "
    r"$\lambda \sim \operatorname{Gamma}(\alpha/2, \beta/2)$.",
    r"$g = -(\log m)'$ and $G = g'$, where $m$ is the marginal.",
    "The kernel is non-negative, and $m$ is finite and positive. "
    "The proof in Coq takes $m$ to be an improper Riemann integral.",
    "$y > 0$. For $y < 0$, reflect the kernel. At $y = 0$ the posterior is a Gamma law.",
]
KERNELS = {"Cauchy kernel": 1 / (pi * (1 + x**2)), "logistic kernel": 1 / (4 * cosh(x / 2) ** 2)}
CASE = {alpha: 3, beta: 4, y: 5}
AT_CASE = r"$\alpha = 3$, $\beta = 4$, $y = 5$"

lam = named("λ", x**2 / y**2)
w = named("w", y ** (-alpha - 1) * exp(-beta * lam / 2), y)
POSTERIOR = Posterior(w, AnyMeasure("P", x))
m = named("m", POSTERIOR.marginal, y)
MEAN, VARIANCE = E(lam, POSTERIOR, y), Var(lam, POSTERIOR, y)
SHAPE = (alpha + 1) / 2
STUDENT = (beta + y**2) ** -SHAPE
"""The marginal of the normal kernel, up to a constant."""


def west_mean(g: Any, alpha: Any = alpha, beta: Any = beta, y: Any = y) -> Any:
    return ((alpha + 1) - y * g) / beta


def west_variance(g: Any, G: Any, alpha: Any = alpha, beta: Any = beta, y: Any = y) -> Any:
    return (2 * (alpha + 1) - 3 * y * g - y**2 * G) / beta**2


def scores(marginal: Expr) -> tuple[Expr, Expr]:
    return named("g", -log(marginal).diff(y), y, means=""), named(
        "G", -log(marginal).diff(y, 2), y, means=""
    )


def joint(kernel: Expr, at: Expr = y) -> Expr:
    """Likelihood times prior, up to a constant."""
    likelihood = sqrt(precision) * kernel.subs(x, sqrt(precision) * at)
    density = likelihood * precision ** (alpha / 2 - 1) * exp(-beta * precision / 2)
    return named("f", density, precision, at, means=r"$f(\lambda, y)$ is likelihood times prior.")


def gamma_law(rate: Expr) -> Expr:
    """The density of Gamma(`SHAPE`, rate), up to a constant."""
    return precision ** (SHAPE - 1) * exp(-rate * precision)


@cache
def certified(kernel: Expr) -> tuple[Any, Any, Any, Any]:
    """The mean and variance of λ by Bayes' rule, and g and G from the marginal, at `CASE`."""
    # With λ = x²/β the prior is x^(α−1) against the half-normal law.
    weight = x**alpha * kernel.subs(x, x * y / sqrt(beta))
    m, first, second, m1, m2 = (
        normal_expectation(f.subs(CASE), x, growth=(1, CASE[alpha] + 4), lower=0)
        for f in (
            *(weight * (x**2 / beta) ** k for k in range(3)),
            *(weight.diff(y, k) for k in (1, 2)),
        )
    )
    return first / m, second / m - (first / m) ** 2, -m1 / m, (m1 / m) ** 2 - m2 / m


@claim(
    "west.mean",
    source=SOURCE,
    hypotheses=HYPOTHESES,
    formal=coq("west_mean", "west_well_defined", "west_instances"),
)
@mutant("the score in place of its negative", sign=-1)
def mean(sign: int = 1) -> Steps:
    r"""For every kernel, $E(\lambda \mid y) = ((\alpha + 1) - y\,g)/\beta$.

    Let $f(\lambda, y)$ be likelihood times prior. Substitute $\lambda = x^2/y^2$, and write
    $w(y) = y^{-\alpha-1} e^{-\beta\lambda/2}$ and $dP = x^\alpha p(x)\,dx$. Then $m = \int w\,dP$
    up to a constant, and $y$ has left the kernel.
    """
    g, _ = scores(m)
    yield identity(
        joint(p(x)).subs(precision, x**2 / y**2) * (x**2 / y**2).diff(x),
        2 * w * x**alpha * p(x),
        "The substitution, with its Jacobian",
    )
    yield identity(y * w.diff(y), (beta * lam - alpha - 1) * w, "Differentiate the weight")
    yield identity(y * m.diff(y) / m, beta * MEAN - alpha - 1, "Integrate, and divide by $m$")
    yield identity(MEAN, west_mean(sign * g), "The left side is $-y\\,g$. Solve for the mean")

    says = r"At $y = 0$, every kernel gives the posterior Gamma$((\alpha + 1)/2, \beta/2)$"
    yield identity(joint(p(x), at=0), p(0) * gamma_law(beta / 2), says)
    yield identity(named("E(λ | 0)", SHAPE / (beta / 2), means=""), west_mean(g, y=0), "Its mean")

    rate = (beta + y**2) / 2
    says = "The posterior is a Gamma law at every $y$"
    step = identity(joint(normal_density(x)), gamma_law(rate) / sqrt(2 * pi), says)
    yield step.on("normal kernel").aside()
    step = identity(
        named("E(λ | y)", SHAPE / rate),
        west_mean(scores(STUDENT)[0]),
        "Its mean, against Student's $m$",
    )
    yield step.on("normal kernel").aside()
    for name, kernel in KERNELS.items():
        expected, _, g, _ = certified(kernel)
        says = "The mean by quadrature, against the formula"
        formula = quantity("(α + 1 − y g)/β", west_mean(g, *CASE.values()))
        step = close(quantity("E(λ | y)", expected), formula, says, within=1e-30)
        yield step.on(f"{name}, {AT_CASE}").aside()


@claim(
    "west.variance",
    source=SOURCE,
    uses=["west.mean"],
    hypotheses=HYPOTHESES,
    formal=coq("west_variance"),
)
@mutant("G with the opposite sign", sign=-1)
def variance(sign: int = 1) -> Steps:
    r"""For every kernel,
    $\operatorname{Var}(\lambda \mid y) = (2(\alpha + 1) - 3y\,g - y^2 G)/\beta^2$.

    Differentiate the posterior mean in two ways, and compare. As in `west.mean`, the substitution
    $\lambda = x^2/y^2$ leaves $y$ only in the weight $w = y^{-\alpha-1} e^{-\beta\lambda/2}$.
    """
    g, G = scores(m)
    yield identity(
        y * MEAN.diff(y),
        beta * VARIANCE - 2 * MEAN,
        r"By Bayes' rule: the weight's change gives a variance, and $\lambda = x^2/y^2$ the rest",
    )
    yield identity(y * MEAN.diff(y), -(y * g + y**2 * G) / beta, "By West's formula for the mean")
    yield identity(
        VARIANCE, west_variance(g, sign * G), "Equate the two, and solve for the variance"
    )
    at_zero = named("Var(λ | 0)", SHAPE / (beta / 2) ** 2, means="")
    yield identity(at_zero, west_variance(g, G, y=0), "At $y = 0$, the Gamma posterior's variance")

    says = "The Gamma posterior's variance, against Student's $m$"
    step = identity(
        named("Var(λ | y)", SHAPE / ((beta + y**2) / 2) ** 2), west_variance(*scores(STUDENT)), says
    )
    yield step.on("normal kernel").aside()
    for name, kernel in KERNELS.items():
        _, expected, g, G = certified(kernel)
        says = "The variance by quadrature, against the formula"
        formula = quantity("(2(α + 1) − 3y g − y² G)/β²", west_variance(g, G, *CASE.values()))
        step = close(quantity("Var(λ | y)", expected), formula, says, within=1e-30)
        yield step.on(f"{name}, {AT_CASE}").aside()

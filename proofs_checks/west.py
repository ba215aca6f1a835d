"""West's formulas: Tweedie's, for an unknown scale.

The observation has density √λ·p(√λ·y) for any kernel p, and the precision λ is Gamma(α/2, β/2).
Substituting x = √λ·y moves the kernel into the measure: λ has the posterior of x²/y² when x has
the weight y^(−α−1)·exp(−βx²/2y²) against dP = x^α·p(x)·dx. So p is never differentiated.
"""

from typing import Any

from sympy import Expr, Function, Integral, cosh, exp, log, oo, pi, sqrt, symbols

from verify.claims import Steps, claim, close, identity, mutant, paper
from verify.symbolic import AnyMeasure, Posterior, normal_density, normal_expectation

y, x, alpha, beta, precision = symbols("y x alpha beta lambda", positive=True)

SOURCE = paper("Section 1.1, Theorem 1, from West (1982)")
HYPOTHESES = [
    r"$y$ has density $\sqrt{\lambda}\, p(\sqrt{\lambda}\, y)$ for any kernel $p$, and "
    r"$\lambda \sim \operatorname{Gamma}(\alpha/2, \beta/2)$.",
    r"$g = -(\log m)'$ and $G = g'$, where $m$ is the marginal.",
    r"$y > 0$. For $y < 0$, reflect the kernel. At $y = 0$ the posterior is a Gamma law.",
]
KERNELS = {"Cauchy kernel": 1 / (pi * (1 + x**2)), "logistic kernel": 1 / (4 * cosh(x / 2) ** 2)}
CASE = {alpha: 3, beta: 4, y: 5}

ANY_KERNEL = Posterior(y ** (-alpha - 1) * exp(-beta * x**2 / (2 * y**2)), AnyMeasure("P", x))
STUDENT = (beta + y**2) ** (-(alpha + 1) / 2)
"""The marginal of the normal kernel, up to a constant."""


def west_mean(g: Any, alpha: Any = alpha, beta: Any = beta, y: Any = y) -> Any:
    return ((alpha + 1) - y * g) / beta


def west_variance(g: Any, G: Any, alpha: Any = alpha, beta: Any = beta, y: Any = y) -> Any:
    return (2 * (alpha + 1) - 3 * y * g - y**2 * G) / beta**2


def scores(marginal: Expr) -> tuple[Expr, Expr]:
    return -log(marginal).diff(y), -log(marginal).diff(y, 2)


def joint(kernel: Expr, at: Expr = y) -> Expr:
    """Likelihood times prior, up to a constant."""
    likelihood = sqrt(precision) * kernel.subs(x, sqrt(precision) * at)
    return likelihood * precision ** (alpha / 2 - 1) * exp(-beta * precision / 2)


def closed_form(power: int, at: Expr = y) -> Expr:
    """The posterior moment of λ under the normal kernel, by Bayes' rule."""
    top, bottom = (
        Integral(
            (precision**k * joint(normal_density(x), at)).expand().powsimp(), (precision, 0, oo)
        )
        for k in (power, 0)
    )
    return top / bottom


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


@claim("west.mean", source=SOURCE, hypotheses=HYPOTHESES)
@mutant("the score in place of its negative", sign=-1)
def mean(sign: int = 1) -> Steps:
    r"""For every kernel, $E(\lambda \mid y) = ((\alpha + 1) - y\,g)/\beta$."""
    p = Function("p", positive=True)
    yield identity(
        joint(p(x)).subs(precision, x**2 / y**2) * (x**2 / y**2).diff(x),
        2 * ANY_KERNEL.likelihood * x**alpha * p(x),
        r"Substitute $\lambda = x^2/y^2$: the kernel goes into $dP = x^\alpha p(x)\,dx$",
    )
    g, _ = scores(ANY_KERNEL.marginal)
    yield identity(ANY_KERNEL.mean(x**2 / y**2), west_mean(sign * g), "Bayes' rule against West's")
    yield identity(closed_form(1, at=0), west_mean(g, y=0), "At $y = 0$ every kernel is alike")
    yield identity(closed_form(1), west_mean(scores(STUDENT)[0])).on("normal kernel").aside()
    for name, kernel in KERNELS.items():
        expected, _, g, _ = certified(kernel)
        yield close(expected, west_mean(g, *CASE.values()), within=1e-30).on(name).aside()


@claim("west.variance", source=SOURCE, uses=["west.mean"], hypotheses=HYPOTHESES)
@mutant("G with the opposite sign", sign=-1)
def variance(sign: int = 1) -> Steps:
    r"""For every kernel,
    $\operatorname{Var}(\lambda \mid y) = (2(\alpha + 1) - 3y\,g - y^2 G)/\beta^2$."""
    g, G = scores(ANY_KERNEL.marginal)
    yield identity(
        ANY_KERNEL.variance(x**2 / y**2), west_variance(g, sign * G), "Bayes' rule against West's"
    )
    at_zero, normal = (closed_form(2, at) - closed_form(1, at) ** 2 for at in (0, y))
    yield identity(at_zero, west_variance(g, G, y=0), "At $y = 0$ every kernel is alike")
    yield identity(normal, west_variance(*scores(STUDENT))).on("normal kernel").aside()
    for name, kernel in KERNELS.items():
        _, expected, g, G = certified(kernel)
        yield close(expected, west_variance(g, G, *CASE.values()), within=1e-30).on(name).aside()

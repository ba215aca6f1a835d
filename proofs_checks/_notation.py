"""The paper's symbols. A step shows each by its name, and checks it by the meaning given here."""

from sympy import Expr, S, Symbol, exp, log

from verify.priors import Cauchy, Laplace, Uniform, atoms
from verify.symbolic import AnyPrior, NormalMeans, Posterior, named, normal_density

mu, observed = Symbol("mu", real=True), Symbol("y", real=True)
F = AnyPrior()
PROBABILITY = r"The noise is $N(0, 1)$, and the prior $F$ is a probability."
MARGINAL = r"$m$ is the marginal density of $y$, when $\mu$ has the prior $F$."
CUMULANTS = r"$c(y) = y^2/2 + \log m(y)$, where $m$ is the marginal density."
TRANSFORM = r"$M(z) = \int e^{z\mu}\,dH$, where $dH = e^{-\mu^2/2}\,dF$ and $F$ is the prior."
MEAN = r"$E(\cdot \mid y)$ is the posterior mean, by Bayes' rule."
VARIANCE = r"$\operatorname{Var}(\cdot \mid y)$ is the posterior variance, by Bayes' rule."
PRIORS = {
    "atoms at −2, 0 and 3": atoms(-2, 0, 3),
    "a Laplace prior": Laplace(0, 1),
    "a uniform prior": Uniform(-1, 1),
    "a Cauchy prior": Cauchy(0, 1),
}


def coq(*names: str) -> list[str]:
    """Theorems whose statements are in formal/Statements.v."""
    return [f"formal/Theorems.v:{name}" for name in names]


def phi(x: Expr) -> Expr:
    return named("φ", normal_density(x), x, means=r"$\varphi$ is the standard normal density.")


def normal(x: Expr, mean: Expr, variance: Expr) -> Expr:
    means = "$N(x; a, v)$ is the normal density of mean $a$ and variance $v$, at $x$."
    return named("N(#1; #2, #3)", normal_density(x, mean, variance), x, mean, variance, means=means)


def m(y: Expr, sigma: Expr = S.One) -> Expr:
    """The marginal density under any prior."""
    return named("m", NormalMeans(F, sigma).marginal(y), y, means=MARGINAL)


def c(y: Expr) -> Expr:
    return named("c", y**2 / 2 + log(m(y)), y, means=CUMULANTS)


def M(z: Expr) -> Expr:
    """The Laplace transform of dH = e^(−μ²/2) dF."""
    return named("M", F.integral(exp(z * mu - mu**2 / 2)), z, means=TRANSFORM)


def E(quantity: Expr, posterior: Posterior | None = None, y: Expr = observed) -> Expr:
    """A posterior mean by Bayes' rule: a ratio of integrals, into which no derivative enters."""
    posterior = posterior or NormalMeans(F).posterior(y)
    return named("E(#1 | #2)", posterior.mean(quantity), quantity, y, means=MEAN)


def Var(quantity: Expr, posterior: Posterior | None = None, y: Expr = observed) -> Expr:
    posterior = posterior or NormalMeans(F).posterior(y)
    return named("Var(#1 | #2)", posterior.variance(quantity), quantity, y, means=VARIANCE)

"""Convexity of c = y²/2 + log m: necessary for a marginal to be Bayes, and not sufficient."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from flint import acb, arb
from sympy import Expr, Function, Integral, Rational, S, Symbol, exp, log, oo, symbols

from proofs_checks._notation import CUMULANTS, E, F, c, coq, m, normal, phi
from verify.claims import (
    Evidence,
    Steps,
    all_of,
    at_most,
    claim,
    close,
    fails,
    for_all,
    identity,
    less,
    mutant,
    negative,
    nonnegative,
    paper,
    quantity,
    refuted,
    verdict,
)
from verify.decide import is_bayes
from verify.priors import Candidate, Prior, integral
from verify.priors.strategies import impostors, observations, priors
from verify.symbolic import AnyPrior, NormalMeans, Posterior, named, normal_density

y, mu, eta = symbols("y mu eta", real=True)
w, rate, bandwidth = symbols("w lambda h", positive=True)

LINDSEY = paper("Section 2.2")
GAMMA_MARGINAL = 2 * y / (1 + y) ** 3
LOGISTIC = exp(y) / (1 + exp(y)) ** 2


def curvature(marginal: Expr) -> Expr:
    return named("c", y**2 / 2 + log(marginal), y, means=CUMULANTS).diff(y, 2)


def variance_is_a_square(posterior: Posterior, parameter: Symbol, cumulants: Expr) -> Steps:
    spread = E((parameter - E(parameter, posterior)) ** 2, posterior)
    yield identity(cumulants.diff(y, 2), spread, "The second derivative is the mean of a square")
    yield nonnegative(spread, "So it is never negative")


def convex_at(candidate: Candidate, y: Fraction) -> Evidence:
    # An atom has c″ = 0, and a ball around 0 has some width.
    return at_most(-Fraction(1, 10**30), quantity("c″(y)", candidate.c(y, order=2)))


def moments_at(prior: Prior, y: Fraction) -> Evidence:
    """Derivatives of the marginal's closed form, against quadrature of Bayes' rule."""
    derivatives = map(quantity, ("c′(y)", "c″(y)"), prior.c_derivatives(y, prec=80)[1:])
    moments = map(quantity, ("E(μ | y)", "Var(μ | y)"), prior.posterior(y, prec=80))
    pairs = zip(derivatives, moments, strict=True)
    return all_of(close(derivative, moment, within=1e-15) for derivative, moment in pairs)


@claim("convexity.gaussian", source=LINDSEY, uses=["tweedie.variance"], formal=coq("convexity"))
@mutant("densities that are no Gaussian convolution", family=impostors)
def convex(family: Any = priors) -> Steps:
    r"""For every prior, $c$ is convex, so the rule $\delta = c'$ never decreases."""
    yield from variance_is_a_square(NormalMeans(F).posterior(y), mu, c(y))
    anywhere = observations(1000)
    says = r"$c'' \ge 0$ on random priors, out to $|y| = 1000$"
    yield for_all(family(), anywhere, check=convex_at, says=says).aside()
    says = "$c'$ and $c''$ are the posterior mean and variance"
    yield for_all(priors(), anywhere, check=moments_at, says=says).aside()
    says = "The same test finds a counterexample among densities that are no Gaussian convolution"
    yield fails(for_all(impostors(), anywhere, check=convex_at), says).aside()


@refuted(
    "convexity.any-exponential-family",
    source=LINDSEY,
    title=r"$y^2/2 + \log m$ is convex in every family.",
)
@mutant("a normal marginal", marginal=normal_density(y, variance=2))
def gamma_marginal(marginal: Expr = GAMMA_MARGINAL) -> Steps:
    r"""$y^2/2 + \log m$ is convex in every exponential family.

    Let $y$ be Gamma with shape 2 and rate $\lambda$, and $\lambda$ standard exponential. Then
    $m = 2y/(1 + y)^3$, and the second derivative at $y = 1/2$ is $-5/3$. The term $y^2/2$ is
    $-\log m_0$ for normal noise, and must change with the family.
    """
    joint = rate**2 * w * exp(-rate * w) * exp(-rate)
    yield identity(
        Integral(joint, (rate, 0, oo)), GAMMA_MARGINAL.subs(y, w), "The marginal at $y = w$"
    )
    bend = Rational(-5, 3)
    yield identity(curvature(marginal).subs(y, S.Half), bend, "The second derivative at $y = 1/2$")
    yield negative(quantity("c″(1/2)", bend), "So it is not convex there")


@claim(
    "convexity.any-exponential-family.repair", source=LINDSEY, uses=["tweedie.exponential-family"]
)
@mutant("the normal carrier for every family", assumed=exp(-(y**2) / 2))
def cumulant_function(assumed: Expr | None = None) -> Steps:
    r"""In an exponential family with carrier $m_0$, $K = \log(m/m_0)$ is convex."""
    psi, m0 = Function("psi", real=True)(eta), Function("m_0", positive=True)(y)
    posterior = Posterior(exp(eta * y - psi) * m0, AnyPrior(eta))
    means = r"$m$ is the marginal of the density $e^{\eta y - \psi(\eta)} m_0(y)$."
    K = named("K", log(named("m", posterior.marginal, y, means=means) / (assumed or m0)), y)
    yield from variance_is_a_square(posterior, eta, K)


@claim(
    "convexity.not-sufficient",
    source=paper("Section 3"),
    uses=["convexity.gaussian"],
    by_example=True,
)
@mutant("a true marginal", marginal=exp(-(y**2) / 4))
def logistic(marginal: Expr = LOGISTIC) -> Steps:
    r"""A convex $c$ does not make $m$ Bayes: the logistic has $c'' \ge 1/2$, and no prior."""
    yield at_most(
        Rational(1, 2), curvature(marginal), "The logistic $m = e^y/(1 + e^y)^2$ has a convex $c$"
    )
    yield verdict(is_bayes(density=marginal), "not-bayes", "Yet it has no prior")

    transform = integral(
        lambda z, _: (5 * z).cos() / (2 * (z / 2).cosh()) ** 2,
        tail=lambda reach: 2 * (-reach).exp(),
        prec=64,
    )
    says = "Another way to see it: a prior's characteristic function $\\psi$ would exceed 1"
    yield less(1, quantity("ψ(5)", transform * acb(arb(25) / 2).exp()), says).aside()


@claim("convexity.kde", source=LINDSEY, uses=["convexity.gaussian"], by_example=True)
@mutant("a bandwidth of 2", narrow=2)
def kernel_estimate(narrow: Expr = Rational(1, 2)) -> Steps:
    r"""A kernel estimate need not have a convex $c$. With a Gaussian kernel at least as wide as the
    noise, though, it is Bayes."""
    one_point = normal_density(y, variance=bandwidth**2)
    yield negative(
        curvature(one_point),
        "The estimate from one point, with bandwidth $h = 1/2$",
        at={bandwidth: narrow},
    )
    yield identity(
        phi(y - mu) * normal(mu, S.Zero, w),
        normal(y, S.Zero, 1 + w) * normal(mu, w * y / (1 + w), w / (1 + w)),
        "For $h^2 = 1 + w$, each bump is the marginal of a prior of variance $w$",
    )


@claim(
    "convexity.separation",
    source="Not in the sources: the lemma behind this project's separation witnesses",
    formal=coq("separation", "refutation_instances"),
)
@mutant("a witness that is no square", middle=-3)
def separation(middle: int = -2) -> Steps:
    r"""If $\sum_j w_j\, p(y_j \mid \mu) \ge 0$ for every $\mu$, while $\sum_j w_j\, m(y_j) < 0$,
    then no prior has the marginal $m$. This holds for any noise $p$.

    An integral is linear and positive, and nothing more is needed. The steps follow one witness
    for normal noise, at three points. It is a square, and it convicts the Cauchy density.
    """
    witness = {-1: 1, 0: middle, 1: 1}

    def combination(f: Callable[[Expr], Expr]) -> Expr:
        return sum(weight * f(S(at)) * exp(S(at) ** 2 / 2) for at, weight in witness.items())

    square = phi(mu) * (exp(mu / 2) - exp(-mu / 2)) ** 2
    says = "The combination of the likelihoods is a square"
    yield identity(combination(lambda at: phi(at - mu)), square, says).on("$y = -1, 0, 1$")
    yield identity(combination(m), F.integral(square), "That of a marginal is its integral")
    yield nonnegative(F.integral(square), "So it is not negative")
    yield negative(
        combination(lambda at: 1 / (1 + at**2)),
        "For the Cauchy density the combination is negative",
    )

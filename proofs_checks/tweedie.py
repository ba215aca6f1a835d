"""Tweedie's formula and its relatives: a posterior mean from the marginal alone.

Throughout, one side of an identity comes from Bayes' rule and the other from derivatives of the
marginal. Of the prior, we use only that its integral is linear and may be differentiated.
"""

from typing import Any

from sympy import (
    Expr,
    Function,
    Integral,
    Matrix,
    Rational,
    S,
    Symbol,
    binomial,
    cosh,
    exp,
    eye,
    gamma,
    log,
    oo,
    pi,
    symbols,
)

from proofs_checks._notation import PRIORS, E, F, Var, c, coq, m, normal, phi
from verify.claims import (
    Steps,
    all_of,
    claim,
    close,
    identity,
    integrated,
    less,
    mutant,
    negative,
    nonnegative,
    paper,
    quantity,
)
from verify.symbolic import (
    AnyMeasure,
    AnyPrior,
    NormalMeans,
    PointMasses,
    Posterior,
    named,
    normal_density,
    normal_expectation,
)

y, z, s, mu, eta, centre, e = symbols("y z s mu eta a e", real=True)
sigma, tau, rate = symbols("sigma tau lambda", positive=True)
count = Symbol("y", integer=True, nonnegative=True)

SECTION = paper("Section 1.1")
DOMINATED = (
    r"$F$ is a probability. Each derivative of $\varphi$ is bounded, so dominated convergence "
    r"lets us differentiate under $\int dF$."
)
RATES = AnyPrior(rate)
NOISES = {"Cauchy noise": 1 / (pi * (1 + e**2)), "logistic noise": 1 / (4 * cosh(e / 2) ** 2)}


@claim(
    "tweedie.mean",
    source=paper("Section 1.1, equation (1)"),
    hypotheses=[DOMINATED],
    formal=coq("tweedie_mean", "well_defined", "proper_marginal", "prior_instances"),
)
@mutant("σ in place of σ²", scale=sigma)
def posterior_mean(scale: Expr = sigma**2) -> Steps:
    r"""For every prior, $E(\mu \mid y) = y + \sigma^2 (\log m)'(y)$.

    The paper takes $\sigma = 1$, as do the later claims. Then the rule is $\delta = c'$, where
    $c = y^2/2 + \log m$.
    """
    marginal, mean = m(y, sigma), E(mu, NormalMeans(F, sigma).posterior(y))
    likelihood = normal(y, mu, sigma**2)
    says = "Differentiate the likelihood"
    yield identity(sigma**2 * likelihood.diff(y), (mu - y) * likelihood, says)
    says = "Integrate against the prior"
    yield identity(sigma**2 * marginal.diff(y), (mean - y) * marginal, says)
    yield identity(mean, y + scale * log(marginal).diff(y), "Divide by $m$")
    for name, prior in PRIORS.items():
        steps = (
            close(
                quantity(f"E(μ | {at})", prior.posterior(at)[0]),
                quantity(f"c′({at})", prior.c(at, order=1)),
                within=1e-30,
            )
            for at in (-3, 0.5, 45)
        )
        yield all_of(steps, "The posterior mean by quadrature, against $c'$").on(name).aside()


@claim(
    "tweedie.variance",
    source=SECTION,
    uses=["tweedie.mean"],
    hypotheses=[DOMINATED],
    formal=coq("tweedie_variance"),
)
@mutant("log m in place of c", cumulants=lambda y: log(m(y)))
def posterior_variance(cumulants: Any = c) -> Steps:
    r"""For every prior, $\operatorname{Var}(\mu \mid y) = c''(y)$, and in general the $k$th
    derivative of $c$ is the posterior's $k$th cumulant."""
    yield identity(E(mu).diff(y), E(mu**2) - E(mu) ** 2, "Differentiate Bayes' rule")
    yield identity(Var(mu), cumulants(y).diff(y, 2), "The mean is $c'$, by Tweedie's formula")
    yield identity(
        E(exp(s * mu)),
        exp(cumulants(y + s) - cumulants(y)),
        "All cumulants at once: their generating function is $c(y + s) - c(y)$",
    )
    for name, prior in PRIORS.items():
        says = "The posterior variance by quadrature, against $c''$"
        sides = (
            quantity("Var(μ | 2)", prior.posterior(2)[1]),
            quantity("c″(2)", prior.c(2, order=2)),
        )
        yield close(*sides, says, within=1e-30).on(name).aside()


@claim(
    "tweedie.exponential-family",
    source=SECTION,
    hypotheses=[r"$m$ is finite near $y$, so that we may differentiate under the integral."],
)
@mutant("the carrier left in", keep_carrier=True)
def exponential_family(keep_carrier: bool = False) -> Steps:
    r"""If $y$ has density $e^{\eta y - \psi(\eta)} m_0(y)$, the posterior of $\eta$ is an
    exponential family in $y$ with cumulant generating function $K = \log(m/m_0)$.

    The text calls $m_0$ the density at $y = 0$. It is the density at $\eta = 0$.
    """
    psi, m0 = Function("psi", real=True), Function("m_0", positive=True)
    posterior = Posterior(exp(eta * y - psi(eta)) * m0(y), AnyPrior(eta))
    marginal = named(
        "m",
        posterior.marginal,
        y,
        means=r"$m$ is the marginal density, when $\eta$ has the prior $F$.",
    )
    K = named("K", log(marginal / (1 if keep_carrier else m0(y))), y)
    density = posterior.likelihood / marginal
    yield identity(density, exp(eta * y - K - psi(eta)), "The posterior's density against $F$")
    yield identity(E(eta, posterior), K.diff(y), "Its mean")
    yield identity(Var(eta, posterior), K.diff(y, 2), "Its variance")

    x = Symbol("y", positive=True)
    for name, likelihood, carrier, natural in (
        ("Poisson", rate**x * exp(-rate) / gamma(x + 1), 1 / gamma(x + 1), log(rate)),
        ("Gamma, shape 3", rate**3 * x**2 * exp(-rate * x) / 2, x**2, -rate),
        (
            "binomial, by its odds",
            binomial(5, x) * rate**x / (1 + rate) ** 5,
            binomial(5, x),
            log(rate),
        ),
    ):
        family = Posterior(likelihood, AnyPrior(rate))
        K = named("K", log(named("m", family.marginal, x, means="") / carrier), x)
        says = r"The mean of the natural parameter, where $\lambda$ is the usual one"
        yield identity(E(natural, family, x), K.diff(x), says).on(name).aside()


def poisson(observed: Expr) -> Posterior:
    return Posterior(rate**observed * exp(-rate) / gamma(observed + 1), RATES)


@claim("tweedie.robbins", source=SECTION, formal=coq("robbins"))
@mutant("y in place of y + 1", factor=count)
def robbins(factor: Expr = count + 1) -> Steps:
    r"""For Poisson counts and every prior, $E(\lambda \mid y) = (y + 1)\, m(y + 1)/m(y)$."""
    here, above = poisson(count), poisson(count + 1)
    p = named("p(#1 | λ)", here.likelihood, count)
    m = named("m", RATES.integral(p), count)
    says = r"A factor $\lambda$ moves the Poisson likelihood up by one count"
    yield identity(
        rate * p, factor * named("p(#1 | λ)", above.likelihood, count + 1, means=""), says
    )
    says = "Integrate against the prior, and divide by $m$"
    yield identity(E(rate, here, count), factor * m.subs(count, count + 1) / m, says)


@claim(
    "tweedie.robbins-approximation",
    source=SECTION,
    uses=["tweedie.exponential-family", "tweedie.robbins"],
)
@mutant("the two taken to be equal", error=Rational(1, 100))
def robbins_approximation(error: Expr = Rational(1, 4)) -> Steps:
    r"""For counts, Tweedie's formula has $e^{K'(y)}$ where Robbins's has $e^{K(y + 1) - K(y)}$: it
    approximates a difference by a derivative.

    The first is the geometric mean of the posterior, and the second its mean. They are close when
    the posterior is concentrated, as in the examples, and can be far apart when it is not.
    """
    x = Symbol("y", nonnegative=True)
    posterior = poisson(x)
    means = (
        r"$K(y) = \log(y!\,m(y))$, where $m$ is the marginal when the rate $\lambda$ has any prior."
    )
    K = named("K", log(posterior.marginal * gamma(x + 1)), x, means=means)
    yield identity(E(log(rate), posterior, x), K.diff(x), "Tweedie takes a derivative")
    yield identity(E(rate, posterior, x), exp(K.subs(x, x + 1) - K), "Robbins takes a difference")

    K = log(gamma(x + 2)) - (x + 2) * log(2)
    weighted = Integral(rate**x * exp(-rate) * rate * exp(-rate), (rate, 0, oo))
    yield identity(weighted, exp(K), "$e^K$ in closed form").on("prior Gamma(2, 1)").aside()
    for at in (0, 5, 50):
        tweedie = named("exp(K′(#1))", exp(K.diff(x).subs(x, at)), at, means="")
        exact = named("E(λ | #1)", exp(K.subs(x, at + 1) - K.subs(x, at)), at, means="")
        yield (
            less(tweedie, exact, "Tweedie's value falls short of Robbins's")
            .on(f"$y = {at}$")
            .aside()
        )
        yield less(exact - error, tweedie, "But by less than 1/4").on(f"$y = {at}$").aside()


def by_quadrature(noise: Expr, at: int, scale: int) -> tuple[Any, Any, Any]:
    """Under the prior N(0, scale²): the integrals of μ·p, p and p′, where p = noise(at − μ)."""
    p, slope = (f.subs(e, at - scale * z) for f in (noise, noise.diff(e)))
    moment, mass, derivative = (
        normal_expectation(f, z, growth=(scale, 1)) for f in (scale * z * p, p, slope)
    )
    return moment, mass, derivative


CONVOLVED = r"$p(y) = \int N(y - e; a, \tau^2)\,dP(e)$ is the marginal density."
LOCATION = r"$y$ is the estimate $\hat\mu$. Given the ancillary, $e = y - \mu$ has any law $P$."


@claim("tweedie.polson-location", source=paper("Section 1.1, equation (2)"), hypotheses=[LOCATION])
@mutant("Tweedie's own sign", sign=1)
def polson_location(sign: int = -1) -> Steps:
    r"""For the prior $N(a, \tau^2)$ and any location likelihood,
    $E(\mu \mid y) = a - \tau^2 (\log p)'(y)$, where $p$ is the marginal.

    Prior and noise change places: integrate over the error, and only the normal is differentiated.
    """
    error = Posterior(normal_density(y - e, centre, tau**2), AnyMeasure("P", e))
    p, mean = named("p", error.marginal, y, means=CONVOLVED), E(named("μ", y - e, means=""), error)
    says = r"Differentiate the prior's density at $\mu = y - e$, and integrate over $e$"
    yield identity(tau**2 * p.diff(y), (centre - mean) * p, says)
    yield identity(mean, centre + sign * tau**2 * log(p).diff(y), "Divide by $p$")
    for name, noise in NOISES.items():
        moment, mass, derivative = by_quadrature(noise, at=3, scale=2)
        says = "The posterior mean by quadrature, against the formula"
        formula = quantity("−τ² (log p)′(3)", sign * 2**2 * derivative / mass)
        step = close(quantity("E(μ | 3)", moment / mass), formula, says, within=1e-30)
        yield step.on(rf"{name}, $a = 0$, $\tau = 2$").aside()


@claim(
    "tweedie.polson-scale-mixture",
    source=SECTION,
    uses=["tweedie.polson-location"],
    hypotheses=[LOCATION, r"$\tau^2$ has the law $H$, with a finite mean."],
    needs=r"The text leaves open what replaces $\tau^2$. With $E(\tau^2 \mid y)$ there, the score "
    r"must be that of $q$, and not that of the marginal $p$.",
)
@mutant("E(τ² | y) times the score of the plain marginal", weight=S.One)
def polson_scale_mixture(weight: Expr = tau**2) -> Steps:
    r"""For the prior $N(a, \tau^2)$ mixed over $\tau^2 \sim H$,
    $E(\mu \mid y) = a - E(\tau^2 \mid y)\,(\log q)'(y)$, where $q$ is the marginal under
    $\tau^2\,dH$."""
    joint = Posterior(normal_density(y - e, centre, tau**2), AnyMeasure("(P×H)", e, tau))
    p, q = (
        named(
            "p",
            joint.marginal,
            y,
            means=r"$p(y) = \iint N(y - e; a, \tau^2)\,dP\,dH$ is the marginal.",
        ),
        named(
            "q",
            joint.prior.integral(weight * joint.likelihood),
            y,
            means=r"$q(y) = \iint \tau^2 N(y - e; a, \tau^2)\,dP\,dH$.",
        ),
    )
    mean, spread = E(named("μ", y - e, means=""), joint), E(tau**2, joint)
    yield identity(q.diff(y), (centre - mean) * p, r"The weight $\tau^2$ cancels in the derivative")
    yield identity(q, spread * p, r"And $q/p$ is the posterior mean of $\tau^2$")
    yield identity(mean, centre - spread * log(q).diff(y), "Divide the one by the other")

    case = r"Cauchy noise, $a = 0$, $\tau^2 = 1$ or $9$"
    (m1, p1, d1), (m9, p9, d9) = (by_quadrature(NOISES["Cauchy noise"], 3, t) for t in (1, 3))
    mean, variance = (m1 + m9) / (p1 + p9), (p1 + 9 * p9) / (p1 + p9)
    right, naive = -variance * (d1 + 9 * d9) / (p1 + 9 * p9), -variance * (d1 + d9) / (p1 + p9)
    mean = quantity("E(μ | 3)", mean)
    right, naive = (
        quantity("−E(τ² | 3) (log q)′(3)", right),
        quantity("−E(τ² | 3) (log p)′(3)", naive),
    )
    yield close(mean, right, "With the score of $q$", within=1e-30).on(case).aside()
    yield less(mean, naive, "With the score of $p$ it is too large").on(case).necessity()


def regression(X: Matrix, precision: Matrix, observed: Matrix, score: Matrix) -> Matrix:
    """The paper's formula for E(β | y)."""
    information = X.T * precision * X
    return information.adjugate() * X.T * (precision * observed + score) / information.det()


@claim(
    "tweedie.regression",
    source=paper("Section 1.1, equation (3)"),
    hypotheses=[DOMINATED, r"$X^\top \Sigma^{-1} X$ is invertible."],
)
@mutant("y in place of Σ⁻¹y", weighted=False)
def regression_formula(weighted: bool = True) -> Steps:
    r"""In normal linear regression, $E(\beta \mid y) =
    (X^\top \Sigma^{-1} X)^{-1} X^\top (\Sigma^{-1} y + \nabla \log m)$ for every prior."""
    Y, B = Matrix(symbols("y1:4", real=True)), Matrix(symbols("beta1:3", real=True))
    X = Matrix(3, 2, symbols("x1:4(1:3)", real=True))
    P = Matrix(3, 3, lambda i, j: Symbol(f"p{min(i, j) + 1}{max(i, j) + 1}", real=True))
    residual = Y - X * B
    posterior = Posterior(exp(-residual.dot(P * residual) / 2), AnyMeasure("F", *B))
    marginal = named(
        "m(y)",
        posterior.marginal,
        means=r"$m$ is the marginal density of $y$, for any prior on $\beta$.",
    )
    means, score = (
        B.applyfunc(lambda b: E(b, posterior)),
        Y.applyfunc(lambda y: named("∂_{#1} m(y)", posterior.marginal.diff(y), y, means=""))
        / marginal,
    )
    case = r"every $3 \times 2$ matrix $X$, and every $P = \Sigma^{-1}$"
    says = r"The score is $P(f - y)$, where $f = X\,E(\beta \mid y)$. Least squares gives the mean"
    fitted = Matrix([named(f"f_{{{k}}}", x) for k, x in enumerate(X * means, 1)])
    right = P * fitted - (P * Y if weighted else Y)
    yield all_of(map(identity, score, right), says).on(case)

    X, covariance = Matrix([[1, 0], [1, 1], [1, 2]]), Matrix([[2, 1, 0], [1, 2, 1], [0, 1, 2]])
    spread = X * X.T + covariance  # the marginal's covariance under the prior N(0, I)
    formula = regression(X, covariance.inv(), Y, score=-spread.inv() * Y)
    says = "The formula itself, against the normal posterior mean"
    exact = (
        named("E(#1 | y)", x, b, means="") for x, b in zip(X.T * spread.inv() * Y, B, strict=True)
    )
    yield identity(Matrix([*exact]), formula, says).on("a straight line").aside()


@claim(
    "tweedie.regression-reduces",
    source=SECTION,
    uses=["tweedie.regression"],
    needs=r"$\Sigma = I$. Otherwise the formula is $y + \Sigma \nabla \log m$.",
)
@mutant("Σ = 4I", noise=4)
def regression_reduces(noise: int = 1) -> Steps:
    r"""With $X = I$ the regression formula is Tweedie's."""
    Y, score = Matrix(symbols("y1:4", real=True)), Matrix(symbols("s1:4", real=True))
    says = "The formula with $X = I$, against $y$ plus the score $s$"
    formula = regression(eye(3), eye(3) / noise, Y, score)
    formula = Matrix(
        [named("E(#1 | y)", x, Symbol(f"beta{k}"), means="") for k, x in enumerate(formula, 1)]
    )
    yield identity(formula, Y + score, says).on("three coordinates")

    posterior = normal(S.One, mu, S(4)) * phi(mu) / normal(S.One, S.Zero, S(5))
    tweedie = (y + log(named("m", normal(y, S.Zero, S(5)), y)).diff(y)).subs(y, 1)
    case = r"$\Sigma = 4$, prior $N(0, 1)$, $y = 1$"
    yield (
        identity(posterior, normal(mu, S(1) / 5, S(4) / 5), "The posterior mean is 1/5")
        .on(case)
        .necessity()
    )
    yield less(Rational(1, 5), tweedie, r"That is not $y + (\log m)'$").on(case).necessity()


@claim(
    "tweedie.less-extreme",
    source=paper("Section 1"),
    uses=["tweedie.mean"],
    hypotheses=["The prior has a finite variance."],
    needs="“Typically” means on average. At a given $y$ the posterior mean can lie further out.",
)
@mutant("the noise adds nothing on average", noise=0)
@mutant("a prior that does shrink y = 1", atom=1)
def less_extreme(noise: int = 1, atom: int = 2) -> Steps:
    r"""Observations typically overstate their means, in that $E\mu^2 = EY^2 - 1$."""
    first, second = (Integral(z**k * phi(z), (z, -oo, oo)) for k in (1, 2))
    given = mu**2 + 2 * mu * first + second
    yield identity(given, mu**2 + noise, r"$E(Y^2 \mid \mu)$, where $Y = \mu + z$")
    says = "Average over the prior"
    yield identity(named("E(Y²)", F.integral(mu**2 + noise), means=""), F.integral(mu**2) + 1, says)
    rule = E(mu, NormalMeans(PointMasses({-atom: S.Half, atom: S.Half})).posterior(y))
    yield less(y, rule, r"Prior $\pm 2$ moves $y = 1$ outward", at={y: 1}).necessity()


@claim(
    "tweedie.exchangeable",
    source=paper("Section 1"),
    uses=["cited.de-finetti"],
    needs="The sequence is infinite, or part of an infinite exchangeable one.",
    cites="the general theorem",
)
@mutant("a finite sequence is exactly a mixture", allowance=0)
@mutant("a random order of (1, 1), which is independent", pair=(1, 1))
def exchangeable(allowance: int = 1, pair: tuple[int, int] = (1, -1)) -> Steps:
    r"""Exchangeable observations are independent and identically distributed, given a parameter.

    The theorem is de Finetti's. The steps show its mechanism on coins. Of $N$ exchangeable tosses,
    let the share $p$ of heads have any law $F$. Given $p$, the first two are drawn without
    replacement. So they are within $1/4(N - 1)$ of two independent tosses of a coin $p \sim F$, and
    in an infinite sequence $N$ is as large as we please.
    """
    p, N = symbols("p N", real=True)
    share, drawn, case = AnyPrior(p), p * (N * p - 1) / (N - 1), "two tosses of a coin"
    gap = share.integral(p**2) - named(
        "P(HH)", share.integral(drawn), means="$P(HH)$ is the chance of two heads."
    )
    region, bound = [p >= 0, p <= 1, N >= 2], allowance / (4 * (N - 1))
    says = "Two heads are no likelier than under the mixture"
    step = integrated(0, gap, says, pointwise=(0, p**2 - drawn), against=share, where=region)
    yield step.on(case)
    says = "And they are less likely by an amount that vanishes as $N$ grows"
    step = integrated(
        gap, bound, says, pointwise=(p**2 - drawn, bound), against=share, where=region
    )
    yield step.on(case)

    spread = F.integral((mu - F.integral(mu)) ** 2)
    says = r"Two draws with a common random mean $\mu$ have its variance as their covariance"
    yield identity(F.integral(mu**2) - F.integral(mu) ** 2, spread, says).necessity()
    yield nonnegative(spread, "That is never negative").necessity()
    covariance = pair[0] * pair[1] - Rational(sum(pair), 2) ** 2
    yield negative(
        quantity("covariance", covariance), "A random order of $(1, -1)$ has a negative one"
    ).necessity()

"""The algebra of the model: one coordinate's marginal and posterior, and mixtures of priors."""

from sympy import Expr, Function, Limit, S, exp, log, sqrt, symbols

from proofs_checks._notation import normal
from verify.claims import Steps, at_most, claim, identity, integrated, less, mutant, notes
from verify.symbolic import AnyMeasure, PointMasses, Posterior, named

y, theta = symbols("y theta", real=True)
n, v, t = symbols("n v t", positive=True)


@claim(
    "adaptive.marginal-likelihood",
    source=notes("Gaussian sequence empirical Bayes"),
    needs=r"A constant that does not depend on $\alpha$ is taken out of each term, "
    "since the sum diverges as written.",
    outline=True,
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
    yield identity(
        normal(y, theta, 1 / n) * normal(theta, S.Zero, v),
        normal(y, S.Zero, variance.factor()) * normal(theta, shrinkage * y, shrinkage / n),
        "The joint density is this marginal times a normal posterior",
    )
    written = log(variance) + y**2 / variance
    yield identity(
        written - (n * y**2 - log(n)),
        log(1 + n * v) - n**2 * y**2 / (1 / v + n),
        r"Taking $nY_j^2 - \log n$ out of the notes' term leaves the stated one",
    )
    yield less(log(1 + t), t, "The first part of a term is below $t$")
    yield less(t / (1 + t), t, r"The factor on $nY_j^2$ is below $t$ too")
    yield identity(
        Limit(written, v, 0),
        n * y**2 - log(n),
        r"As written, the terms tend to $\varepsilon_j^2 - \log n$ and not to 0",
    ).necessity()


@claim(
    "adaptive.hyperposterior",
    source=notes("Hierarchical Bayes mixture"),
    hypotheses=[r"The priors have densities $\pi(f, \lambda)$ against one measure $D$."],
    outline=True,
)
@mutant("the data do not update the hyperprior", update=0)
@mutant("the data are counted twice", update=2)
def hyperposterior_mixture(update: int = 1) -> Steps:
    r"""Under a mixture of priors $\Pi_\lambda$, the posterior is the mixture of their posteriors by
    the hyperposterior, which is proportional to $m_\lambda(X)\,\tilde\pi(d\lambda)$.

    The first step shows that the two densities are proportional, for any hyperprior $H$. Both have
    mass 1, by Fubini's theorem, so they are equal. For two hyperparameters no exchange of integrals
    is needed, and the second step checks the statement whole.
    """
    f, at, scale = symbols("f f_0 lambda", real=True)
    likelihood, prior = Function("p", positive=True), Function("pi", positive=True)
    D, H = AnyMeasure("D", f), AnyMeasure("H", scale)
    evidence = named(
        "m_{#1}",
        D.integral(likelihood(f) * prior(f, scale)),
        scale,
        means=r"$m_\lambda = \int p(f)\,\pi(f, \lambda)\,dD$ is the marginal likelihood, "
        "where $p(f)$ is the likelihood of the data $X$.",
    )
    given = named("π(#1 | X, #2)", likelihood(at) * prior(at, scale) / evidence, at, scale)
    yield identity(
        likelihood(at) * H.integral(prior(at, scale)),
        H.integral(given * evidence**update),
        r"Likelihood times mixture prior, against the posteriors mixed by $m_\lambda\,dH$",
    )
    g, (first, second) = Function("g", real=True)(f), symbols("h_1 h_2", positive=True)
    two = PointMasses({1: first, 2: second}, scale)
    whole = Posterior(likelihood(f) * two.integral(prior(f, scale)), D).mean(g)
    means = [Posterior(likelihood(f) * prior(f, k), D).mean(g) for k in (1, 2)]
    weights = [h * evidence.subs(scale, k) ** update for k, h in two.weights.items()]
    parts = (
        w
        * named(
            f"E_{{{k}}}(g | X)",
            x,
            means=r"$E_k$ is the posterior mean under $\Pi_k$, which has the weight $h_k$.",
        )
        for k, w, x in zip((1, 2), weights, means, strict=True)
    )
    says = "The posterior mean of any $g$, by Bayes' rule and as a mixture"
    step = identity(named("E(g | X)", whole, means=""), sum(parts) / sum(weights), says)
    yield step.on("two hyperparameters").aside()


@claim("adaptive.prior-mass", source=notes("Hierarchical adaptation"), outline=True)
@mutant("the hyperprior costs nothing", cost=0)
def prior_mass(cost: int = 1) -> Steps:
    r"""If the hyperprior gives mass $e^{-Cn\varepsilon^2}$ to hyperparameters whose priors each
    give a ball mass $e^{-n\varepsilon^2}$, the mixture gives that ball at least
    $e^{-(C+1)n\varepsilon^2}$.

    So the hyperprior changes only the constant in the prior mass condition. In the steps, $H$ is
    the hyperprior on the good hyperparameters alone, and $q$ is the mass that each gives the ball.
    """
    C, epsilon, q, weight = symbols("C epsilon q w", positive=True)
    H, least = AnyMeasure("H", q), exp(-n * epsilon**2)
    yield integrated(
        least * H.integral(1),
        H.integral(q),
        "The good hyperparameters alone give the ball this much",
        pointwise=(least, q),
        against=H,
        where=q >= least,
    )
    says = "Now use the bound on their mass $w$"
    bound = exp(-(cost * C + 1) * n * epsilon**2)
    yield at_most(bound, least * weight, says, where=weight >= exp(-C * n * epsilon**2))


@claim("adaptive.entropy-cost", source=notes("Hierarchical Bayes mixture"), outline=True)
@mutant("the search costs nothing", cost=0)
def entropy_cost(cost: int = 1) -> Steps:
    r"""Searching over $N$ hyperparameters adds at most $\log N$ to the sieve's entropy, and so at
    most $\sqrt{\log N/n}$ to the rate. For $N = n^a$ and the rate $n^{-\beta/(1+2\beta)}$, only the
    constant changes.

    Each of the $N$ sieves is covered by $e^{n\varepsilon^2}$ balls, so their union is covered by
    $N$ times as many. The contraction theorem wants the logarithm of that to be at most $n$ times
    the squared rate.
    """
    epsilon, d = symbols("epsilon d", positive=True)
    log_size = symbols("L", nonnegative=True)
    yield at_most(
        log_size + n * epsilon**2,
        n * (epsilon + cost * sqrt(log_size / n)) ** 2,
        r"With $L = \log N$, the larger rate meets the entropy condition",
    )
    says = r"With $x = \log n$ and $d = 1 + 2\beta$: $x$ is below $d\,n\varepsilon^2 = d\,e^{x/d}$"
    x = symbols("x", nonnegative=True)
    yield less(x, d * exp(x / d), says)


@claim("adaptive.bias-variance", source=notes("Adaptive credible balls"), outline=True)
@mutant("the variance is taken to be the posterior's", variance=n * v / (1 + n * v) / n)
def bias_variance(variance: Expr = (n * v / (1 + n * v)) ** 2 / n) -> Steps:
    r"""At a fixed $\alpha$ the risk of the posterior mean is a squared bias plus a variance, and
    the variance is at most the posterior's. So only bias can make the posterior too narrow.

    This is shown for one coordinate with prior variance $v$, and the coordinates add up.
    """
    noise, shrinkage = symbols("varepsilon", real=True), n * v / (1 + n * v)
    loss = (shrinkage * (theta + noise / sqrt(n)) - theta) ** 2
    # The loss is quadratic in the noise, which has mean 0 and variance 1.
    risk = named(
        "R",
        loss.subs(noise, 0) + loss.diff(noise, 2) / 2,
        theta,
        means=r"$R(\theta)$ is the mean squared error of the posterior mean at the truth $\theta$.",
    )
    yield identity(risk, (theta / (1 + n * v)) ** 2 + variance, "The risk")
    yield less(variance, shrinkage / n, "The variance of the mean, against the posterior variance")
    yield identity(
        risk.subs(theta, sqrt(v)),
        shrinkage / n,
        "For a truth that is one prior standard deviation, the risk is the posterior variance",
    )

"""The main theorem: no prior has a log marginal that is a polynomial of degree three or more.

For a probability, log m is trapped between a constant and a parabola, and that is the whole proof.

The paper's proof goes through M = m/φ, the Laplace transform of the positive measure
dH = e^(−μ²/2) dF. Its modulus is largest on the real axis: its graph has a ridge there. No exp of a
polynomial of degree K ≥ 3 has one. That argument is checked too, and it covers improper priors.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np
from flint import arb, arb_poly, fmpq
from sympy import (
    Abs,
    Expr,
    Function,
    I,
    Integral,
    Rational,
    S,
    Symbol,
    cos,
    cosh,
    degree,
    exp,
    gamma,
    log,
    oo,
    pi,
    re,
    sqrt,
    symbols,
)

from proofs_checks._lemmas import beyond_quadratic, ridge
from proofs_checks._notation import (
    MARGINAL,
    PROBABILITY,
    TRANSFORM,
    E,
    F,
    M,
    c,
    coq,
    m,
    normal,
    phi,
)
from verify.claims import (
    Evidence,
    Steps,
    all_of,
    at_most,
    claim,
    detected,
    for_all,
    identity,
    integrated,
    less,
    mutant,
    negative,
    paper,
    positive,
    quantity,
    refuted,
    silent,
    verdict,
)
from verify.decide import is_bayes
from verify.numeric import Polynomial, bochner, inverse_transform, modulus, negative_density
from verify.priors import Candidate, Gaussian, Laplace, atoms
from verify.priors.strategies import impostors, observations, priors
from verify.symbolic import AnyMeasure, NormalMeans, PointMasses, Posterior, named

y, x, t, mu, eta, a, b = symbols("y x t mu eta a b", real=True)
r, s, v = symbols("r s v", positive=True)

PROOF = paper("Section 3.1")
DEGREES = range(3, 13)
SIGNS = (1, -1)
CONTROLS = {
    r"$\log m = y - y^2/4$": Polynomial([0, 1, "-1/4"]),
    "Equal atoms at $-1$ and $2$": atoms(-1, 2),
    "The prior $N(0, 3)$": Gaussian(0, 3),
    "A Laplace prior": Laplace(0, 1),
}
ROUNDING = Fraction(1, 10**30)
"""An atom attains the bounds below, and balls can show an equality only to within their width."""


@claim(
    "polynomial.factorisation", source=PROOF, hypotheses=[PROBABILITY], formal=coq("factorisation")
)
@mutant("the Laplace transform of F itself", transform=F.integral(exp(y * mu)))
def factorisation(transform: Expr | None = None) -> Steps:
    r"""Every marginal is positive, and $m = \varphi M$, where $M(z) = \int e^{z\mu}\,dH$ and
    $dH = e^{-\mu^2/2}\,dF$."""
    yield positive(m(y), "Its integrand is positive")
    yield identity(m(y), phi(y) * (transform or M(y)), r"Expand the square in $\varphi(y - \mu)$")


def power(size: str) -> str:
    """LaTeX for a power of ten such as 1e-30."""
    return f"10^{{{size.removeprefix('1e')}}}"


def under_the_ridge(prior: Candidate, x: Fraction, t: Fraction) -> Evidence:
    crest = prior.M(x).real
    ceiling = (arb(fmpq(x.numerator, x.denominator)) ** 2 / 2).exp()
    ratios = abs(prior.M((x, t))) / crest, crest / ceiling
    names = "|M(x + it)|/M(x)", "M(x)/exp(x²/2)"
    return all_of(at_most(ratio, 1 + ROUNDING) for ratio in map(quantity, names, ratios))


@claim(
    "polynomial.growth", source=PROOF, uses=["polynomial.factorisation"], hypotheses=[PROBABILITY]
)
@mutant("densities that are no Gaussian convolution", family=impostors)
@mutant("growth like exp(x²/4)", rate=Rational(1, 4))
def growth(family: Any = priors, rate: Expr = S.Half) -> Steps:
    r"""$|M(x + it)| \le M(x) \le e^{x^2/2}$, and $0 < M(0) \le 1$."""
    yield from ridge(F, exp(-(mu**2) / 2))
    yield integrated(
        M(x),
        exp(rate * x**2),
        "Complete the square. At $x = 0$ the bound is 1",
        pointwise=(exp(x * mu - mu**2 / 2), exp(rate * x**2)),
        against=F,
    )
    yield positive(M(S.Zero), "$H$ has some mass")
    yield for_all(
        family(), observations(), observations(), check=under_the_ridge, says="On random priors"
    ).aside()


@claim(
    "polynomial.entire",
    source=PROOF,
    uses=["polynomial.factorisation"],
    hypotheses=[PROBABILITY],
    outline=True,
)
@mutant("the Laplace transform of F itself, which need not converge", damping=S.Zero)
def entire(damping: Expr = mu**2 / 2) -> Steps:
    r"""$M$ is entire, so $\log m$ is analytic on the real line.

    Expand $e^{z\mu}$ in powers of $z$. On $|z| \le r$ the terms' absolute values add up to at most
    $e^{r|\mu|} \le e^{r\mu} + e^{-r\mu}$, and that has a finite integral against $H$. By Fubini's
    theorem, $M$ is the sum of a power series that converges for every $z$.
    """
    for side in (r, -r):
        integrand = exp(side * mu - damping)
        yield integrated(
            named("M", F.integral(integrand), side, means=TRANSFORM),
            exp(r**2 / 2),
            "This half of the majorant has a finite integral, whatever the prior",
            pointwise=(integrand, exp(r**2 / 2)),
            against=F,
        )
    yield positive(M(x), "On the real line $M$ has a logarithm")


@claim(
    "polynomial.characteristic-function",
    source=PROOF,
    uses=["polynomial.growth"],
    hypotheses=[PROBABILITY],
)
@mutant("densities that are no Gaussian convolution", family=impostors)
def characteristic_function(family: Any = priors) -> Steps:
    r"""$\psi(t) = M(it)/M(0)$ is a characteristic function: that of $H$, normalised."""
    density = exp(-(mu**2) / 2) / M(S.Zero)
    yield positive(density, "This density against $F$ is positive")
    yield identity(F.integral(density), 1, "It has mass 1")
    yield identity(
        F.integral(exp(I * t * mu) * density),
        M(I * t) / M(S.Zero),
        r"Its characteristic function is $\psi$",
    )

    def positive_definite(prior: Candidate, h: Fraction) -> Evidence:
        """The Bochner matrix ψ((i − j)·h) of size 3 has no negative principal minor."""
        one, two = (prior.M((0, n * h)) / prior.M(0) for n in (1, 2))
        first, second = abs(one) * abs(one), abs(two) * abs(two)
        determinant = 1 - 2 * first - second + 2 * (one * one * two.conjugate()).real
        names = "1 − |ψ(h)|²", "1 − |ψ(2h)|²", "determinant"
        minors = map(quantity, names, (1 - first, 1 - second, determinant))
        return all_of(at_most(-ROUNDING, minor) for minor in minors)

    says = r"On random priors, Bochner's $3 \times 3$ matrix $\psi((j - k)h)$ has no negative minor"
    yield for_all(family(), observations(5), check=positive_definite, says=says).aside()


def no_ridge(least: int) -> Steps:
    """A real polynomial c of degree K ≥ least has a point z with Re c(z) > c(Re z)."""
    theta, K, u = symbols("theta K u", real=True)
    n = Symbol("K", integer=True, positive=True)
    yield identity(
        re(r**n * exp(I * n * theta), evaluate=False) - re(r * exp(I * theta), evaluate=False) ** n,
        r**n * (cos(n * theta) - cos(theta) ** n),
        r"At $z = re^{i\theta}$, the leading term $bz^K$ of $c$ adds $b$ times this to "
        r"$\operatorname{Re} c(z) - c(\operatorname{Re} z)$",
    )
    says = r"At $\theta = 2\pi/K$ the bracket is $1 - (\cos\theta)^K$. Here $K \ge 3$ is used"
    yield less(Abs(cos(2 * pi / K)), 1, says, where=K >= least)
    says = "The powers of such a cosine $u$ are below 1, so the bracket is positive there"
    yield less(u**K, 1, says, where=[u >= 0, u < 1, K >= least])
    says = r"At $\theta = \pi/K$ it is negative. So at one of the two, $b$ times it is some $g > 0$"
    yield negative(-1 - cos(pi / K) ** K, says, where=K >= least)
    g, lower = symbols("g S", positive=True)
    yield less(
        2 * lower * r ** (K - 1),
        g * r**K,
        r"For $r \ge 1$ the other terms cost at most $2Sr^{K-1}$, where $S$ sums their "
        "coefficients' sizes. Far out, the leading term wins",
        where=r > 2 * lower / g,
    )


@claim(
    "polynomial.marcinkiewicz",
    source=PROOF,
    uses=["cited.analytic-characteristic-function"],
    hypotheses=["$Q$ is a polynomial, of degree $K$."],
    outline=True,
)
@mutant("degree 2 as well", least=2)
def marcinkiewicz(least: int = 3) -> Steps:
    r"""$e^{Q(t)}$ is a characteristic function only if $Q$ has degree at most 2.

    If it is that of a law $H$, then $e^{c(z)}$ with $c(z) = Q(-iz)$ is the Laplace transform $M$ of
    $H$. So it has a ridge, $\operatorname{Re} c(z) \le c(\operatorname{Re} z)$, and a polynomial of
    degree $K \ge 3$ has none.

    The classical probes follow the proof. They ask whether $\psi(t) = M(it)/M(0)$ is a
    characteristic function, for $\log m = -y^2/4 + by^K$. Each is blind somewhere: the modulus
    of $\exp(-t^2/4 - \varepsilon t^4)$ never exceeds 1, and its inverse transform dips below zero
    by less than doubles can see.
    """
    yield from ridge(AnyMeasure("H", mu), S.One, r"$M(z) = \int e^{z\mu}\,dH$, for any law $H$.")
    yield from no_ridge(least)

    def sweep(probe: Any, cases: Sequence[tuple[int, int]], size: str, expect: Any) -> Steps:
        for K, sign in cases:
            finding = probe(Polynomial.perturbed(K, sign * Fraction(size)))
            yield expect(finding, f"$K = {K}$, $b = {'-' * (sign < 0)}{power(size)}$")

    every = list(product(DEGREES, SIGNS))
    growing = [(K, sign) for K, sign in every if sign * 1j**K == 1]
    bounded = [case for case in every if case not in growing]
    for probe, cases, size, expect, says in (
        (modulus, growing, "1e-30", detected, "The modulus exceeds 1 if $bi^K > 0$, for any size"),
        (modulus, bounded, "1e-2", silent, "Otherwise the modulus shows nothing"),
        (negative_density, bounded, "1e-2", detected, "But then the inverse transform is negative"),
        (bochner, every, "1e-2", detected, "Bochner's matrix fails at every degree and sign"),
        (bochner, bounded, "1e-30", silent, "For tiny $b$ it can be blind too"),
    ):
        yield all_of(sweep(probe, cases, size, expect), says).aside()
    for size, at in (("1e-2", "2.48"), ("1e-3", "3.25"), ("1e-4", "7.5")):
        dip = inverse_transform(Polynomial.perturbed(4, f"-{size}"), at)
        step = negative(quantity(f"h({at})", dip), "The inverse transform $h$ dips below zero")
        yield step.on(f"$K = 4$, $b = -{power(size)}$").aside()
    probes = product((modulus, bochner, negative_density), CONTROLS)
    says = "Controls: degree 2 and true mixtures pass the same probes"
    yield all_of((silent(probe(CONTROLS[name]), name) for probe, name in probes), says)


@claim(
    "polynomial.theorem",
    source=paper("Section 3, Theorem 2"),
    uses=["polynomial.factorisation"],
    hypotheses=[PROBABILITY, "Only the leading coefficient need be non-zero."],
    headline="The main theorem",
    formal=[*coq("no_polynomial"), "formal/Bridge.v:every_measure"],
)
@mutant("degree 2 as well", least=2)
@mutant("an improper prior, which needs the ridge", prior=AnyMeasure("F", mu))
@mutant("the tails of the noise itself for a lower bound", decay=S.Half)
@mutant("witnesses for degree 2", degrees=[2])
def theorem(
    least: int = 3, prior: AnyMeasure = F, decay: Expr = S.One, degrees: Sequence[int] = DEGREES
) -> Steps:
    r"""With normal noise, no prior has a marginal whose logarithm is a polynomial of degree
    $K \ge 3$.

    Write $k(y) = \sqrt{2\pi}\, m(y) = \int e^{-(y - \mu)^2/2}\,dF$. Three inequalities give
    $k(0)^2 e^{-y^2} \le k(y) \le 1$. So $|\log k(y)| \le y^2 + C$, with $C = -2 \log k(0)$, and
    $\log m(r)/r^K \to 0$. For a polynomial of degree $K$, that limit is its leading coefficient.

    This proof is shorter than the paper's, which is also right: its steps are the claims from
    `polynomial.growth` to `polynomial.marcinkiewicz`. Its route reaches improper priors too, in
    `polynomial.improper`.
    """
    bell, level = exp(-((y - mu) ** 2) / 2), Symbol("a", positive=True)
    k = named(
        "k",
        sqrt(2 * pi) * NormalMeans(prior).marginal(y),
        y,
        means=r"$k = \sqrt{2\pi}\, m$, where $m$ is the marginal.",
    )
    k0, narrow = k.subs(y, 0), exp(-(mu**2))
    yield integrated(k, 1, "The marginal is bounded", pointwise=(bell, 1), against=prior)
    yield integrated(
        exp(-decay * y**2) * prior.integral(narrow),
        k,
        r"Its tails are no lighter than a normal's, since $(y - \mu)^2 \le 2y^2 + 2\mu^2$",
        pointwise=(exp(-decay * y**2) * narrow, bell),
        against=prior,
    )
    yield integrated(
        k0**2,
        prior.integral(narrow),
        "Jensen's inequality: a square lies above its tangent",
        at={level: k0},
        pointwise=(2 * level * exp(-(mu**2) / 2) - level**2, narrow),
        against=prior,
    )
    height = Symbol("k", positive=True)
    yield at_most(
        Abs(log(height)),
        y**2 - 2 * log(level),
        "Chain the three, with $k = k(y)$ and $a = k(0)$, and take logarithms",
        where=[level**2 * exp(-(y**2)) <= height, height <= 1],
    )
    yield from beyond_quadratic(least)
    for size in ("1e-2", "1e-30"):
        formulas = [f"-y^2/4 {sign} {size} y^{K}" for K, sign in product(degrees, "+-")]
        yield all_of(
            (verdict(is_bayes(log_density=f), "not-bayes") for f in formulas),
            f"Witnesses for degrees 3 to 12, with leading coefficient $\\pm {power(size)}$",
        ).aside()


@claim(
    "polynomial.improper",
    source=paper("Section 3, Theorem 2, “all prior measures”"),
    uses=["cited.identity-theorem"],
    hypotheses=["The noise is $N(0, 1)$, and $F$ is any positive measure for which $m$ is finite."],
    outline=True,
    formal=coq("no_polynomial_improper"),
)
@mutant("degree 2 as well", least=2)
def improper(least: int = 3) -> Steps:
    r"""With normal noise, not even an improper prior has a marginal whose logarithm is a polynomial
    of degree $K \ge 3$.

    Now $m$ need not be bounded, so the argument leaves the real line. $M = m/\varphi$ is a Laplace
    transform that is finite at every real point, so it is entire. If $c = \log M$ were a polynomial
    on the line, then $M = e^c$ on the whole plane by the identity theorem. The ridge would say that
    $\operatorname{Re} c(z) \le c(\operatorname{Re} z)$, and the steps find a $z$ where that fails.
    """
    prior = AnyMeasure("F", mu)
    yield identity(
        named("m", NormalMeans(prior).marginal(y), y, means=MARGINAL),
        phi(y) * named("M", prior.integral(exp(y * mu - mu**2 / 2)), y, means=TRANSFORM),
        "The factorisation does not use the prior's mass",
    )
    yield from ridge(prior, exp(-(mu**2) / 2))
    yield from no_ridge(least)


@claim(
    "polynomial.quadratic",
    source=paper("Abstract and Theorem 2"),
    uses=["tweedie.variance", "cited.laplace-uniqueness"],
    hypotheses=[
        PROBABILITY,
        "The proof in Coq finds the prior by its integrals of compactly supported continuous "
        "functions. That these determine a measure is Riesz's theorem, which it does not prove.",
    ],
    needs=r"A quadratic has a prior only if $-1/2 \le \beta_2 < 0$. That is for the converse, "
    "which only the abstract states.",
    outline=True,
    formal=coq("quadratic", "gaussian_prior", "identifiability"),
)
@mutant("the noise's variance left in the prior", noise=0)
@mutant("every β₂ above −1, where the variance can be negative", lowest=-S.One)
def quadratic(noise: int = 1, lowest: Expr = -S.Half) -> Steps:
    r"""$\log m = \beta_0 + \beta_1 y + \beta_2 y^2$ exactly when the prior is Gaussian. It is
    $N(-\beta_1/2\beta_2, -1/2\beta_2 - 1)$, a point mass at $\beta_2 = -1/2$.

    The paper finds the prior by Cramér's theorem. Here the marginal gives the posterior at $y = 0$,
    and the posterior gives the prior. A density needs $\beta_2 < 0$, and $1 + 2\beta_2$ is a
    posterior variance, so $\beta_2 \ge -1/2$. If that variance is 0, the prior is a point mass.
    """
    beta1, beta2 = Symbol("beta_1", real=True), Symbol("beta_2", negative=True)
    yield identity(
        E(exp(t * mu), y=S.Zero),
        exp(t**2 / 2) * m(t) / m(S.Zero),
        "For any prior, the marginal gives the posterior's moment generating function",
    )
    given = named("m", exp(Symbol("beta_0", real=True) + beta1 * t + beta2 * t**2), t, means="")
    yield identity(
        exp(t**2 / 2) * given / given.subs(t, 0),
        exp(beta1 * t + (1 + 2 * beta2) * t**2 / 2),
        r"For a quadratic $\log m$ it is that of $N(\beta_1, 1 + 2\beta_2)$",
    )
    mean, variance = -beta1 / (2 * beta2), -1 / (2 * beta2) - noise
    prior = named("f", normal(mu, beta1, 1 + 2 * beta2) / phi(mu), mu)
    yield identity(
        log(prior).diff(mu),
        -(mu - mean) / variance,
        "The prior $f$ is that posterior over the likelihood. It has this Gaussian's score",
        where=beta2 > lowest,
    )
    yield positive(variance, "The Gaussian's variance is positive", where=beta2 > lowest)

    marginal = normal(y, a, 1 + v)
    yield identity(
        phi(y - mu) * normal(mu, a, v),
        marginal * normal(mu, (a + v * y) / (1 + v), v / (1 + v)),
        r"Conversely, $N(a, v)$ has the marginal $N(a, 1 + v)$: integrate this over $\mu$",
    )
    yield identity(
        log(named("m", marginal, y, means="")).diff(y),
        (a - y) / (1 + v),
        "Its logarithm is quadratic",
    )
    atom = named("m", NormalMeans(PointMasses({a: 1})).marginal(y), y, means="")
    yield identity(log(atom).diff(y), a - y, r"A point mass at $a$ gives $\beta_2 = -1/2$")
    for formula, expected in (("-0.51 y^2", "not-bayes"), ("y^2/4", "generalized-bayes")):
        yield (
            verdict(is_bayes(log_density=formula), expected)
            .on("A quadratic outside the range")
            .necessity()
        )


@claim(
    "polynomial.low-degree",
    source=paper("Section 1"),
    needs="The prior is improper.",
    formal=coq("low_degree"),
)
@mutant("the tilt reversed", tilt=-b)
def low_degree(tilt: Expr = b) -> Steps:
    r"""Degrees 0 and 1 are compatible with Bayes: $\log m = by + \text{const}$ comes from the
    prior $e^{b\mu}\,d\mu$."""
    yield identity(
        phi(y - mu) * exp(tilt * mu),
        exp(b * y + b**2 / 2) * normal(mu, y + b, S.One),
        r"Likelihood times prior. The normal density on the right integrates to 1 in $\mu$",
    )
    says = "$m(y) + m(-y)$ is at least $2m(0)$, so $m$, and with it the prior, has infinite mass"
    yield at_most(2, exp(b * y) + exp(-b * y), says).necessity()


@claim(
    "polynomial.quadratic-carrier",
    source=paper("Section 3.1, Remark"),
    uses=["polynomial.theorem"],
    outline=True,
)
@mutant("the natural parameter taken for the mean", mean=eta + b)
def quadratic_carrier(mean: Expr = v * (eta + b)) -> Steps:
    r"""The theorem holds in every exponential family whose carrier is
    $\exp(a + by - y^2/2v)$. Its members are the normal laws of variance $v$."""
    yield identity(
        exp(eta * y) * exp(a + b * y - y**2 / (2 * v)),
        exp(a + mean**2 / (2 * v)) * sqrt(2 * pi * v) * normal(y, mean, v),
        r"The density is proportional to $N(v(\eta + b), v)$",
    )
    yield identity(
        sqrt(v) * normal(sqrt(v) * x, mean, v),
        phi(x - mean / sqrt(v)),
        r"In $x = y/\sqrt{v}$ the noise is standard, and a polynomial keeps its degree",
    )


@refuted(
    "polynomial.any-exponential-family",
    source=paper("Abstract"),
    slip="wording",
    title="The theorem holds in every exponential family.",
)
@mutant("a carrier with a square in place of the fourth power", power=2)
def quartic_marginal(power: int = 4) -> Steps:
    r"""In exponential family models, no prior gives a $\log m$ that is a polynomial of degree 3 or
    more.

    Take the carrier $e^{-y^4}/\cosh y$ and equal atoms at $\eta = \pm 1$. The mixture cancels the
    $\cosh$ and leaves $\log m = -y^4 - \log 2\Gamma(5/4)$. The theorem itself is stated for normal
    noise. The abstract says more, and the remark after the proof hints at it.
    """
    carrier, total = exp(-(y**power)) / cosh(y), 2 * gamma(1 + S.One / power)
    up, down = (named("f_{#1}(#2)", exp(sign * y) * carrier, sign, y) for sign in SIGNS)
    says = "Before they are normalised, the members are mirror images, so their masses are equal"
    yield identity(up.subs(y, -y), down, says)
    yield identity((up + down) / 2, exp(-(y**power)), "Their average")
    yield identity(Integral(exp(-(y**power)), (y, -oo, oo)), total, "Its mass, and so theirs")
    yield less(
        2,
        quantity("degree", degree(log(exp(-(y**power)) / total).expand(), y)),
        r"The degree of $\log m$",
    )


@claim(
    "polynomial.any-exponential-family.repair",
    source=paper("Abstract"),
    uses=["polynomial.marcinkiewicz", "tweedie.exponential-family", "cited.identity-theorem"],
    hypotheses=["The equality is meant on an interval of $y$. A family of counts has none."],
    outline=True,
)
@mutant("log m in place of log(m/m₀)", divide=False)
def polynomial_cumulant_function(divide: bool = True) -> Steps:
    r"""In an exponential family with carrier $m_0$, $\log(m/m_0)$ is never a polynomial of degree
    3 or more."""
    psi, m0 = Function("psi", real=True), Function("m_0", positive=True)
    posterior = Posterior(exp(eta * y - psi(eta)) * m0(y), AnyMeasure("F", eta))
    divided = posterior.prior.integral(exp(eta * y - psi(eta)))
    ratio = named("L", divided if divide else posterior.marginal, y)
    yield identity(
        named(
            "m",
            posterior.marginal,
            y,
            means=r"$m$ is the marginal of the density $e^{\eta y - \psi(\eta)} m_0(y)$.",
        )
        / m0(y),
        ratio,
        "$m/m_0$ is a Laplace transform, $L$",
    )
    yield identity(
        ratio.subs(y, y + I * t) / ratio,
        E(exp(I * t * eta), posterior),
        r"It gives the posterior's characteristic function. If $\log L$ is a polynomial, then by "
        "Marcinkiewicz's theorem its degree is at most 2",
    )
    values = [log(1 + 2**n) for n in range(4)]
    third_difference = values[3] - 3 * values[2] + 3 * values[1] - values[0]
    says = (
        "In three coin tosses a prior gives $m/m_0 = 1 + 2^y$, whose four logarithms lie on a cubic"
    )
    yield negative(third_difference, says).necessity()


def a_knot_shows(jump: Expr) -> Steps:
    """Where two analytic pieces meet, some derivative jumps."""
    j, knot = Symbol("j", integer=True, positive=True), Symbol("kappa", real=True)
    q = named("q", Function("q", real=True)(y), y, means="")
    bracket = j * q + (y - knot) * q.diff(y)
    yield identity(
        named("∂_y (#1)", ((y - knot) ** j * q).diff(y), (y - knot) ** j * q, means=""),
        (y - knot) ** (j - 1) * bracket,
        r"Two analytic pieces that meet at $\kappa$ differ by $(y - \kappa)^j q(y)$, with "
        r"$q(\kappa) \ne 0$. A derivative lowers $j$ by one",
    )
    yield positive(
        Abs(bracket.subs(y - knot, 0).subs(q, jump)),
        r"There the new bracket is $j\,q(\kappa)$, not 0. So the $j$th derivative jumps",
    )


SIZE = Symbol("q", nonzero=True)


@claim(
    "polynomial.splines",
    source=paper("Section 3"),
    uses=["polynomial.entire", "tweedie.mean"],
    hypotheses=[PROBABILITY, "The polynomials on the two sides of some knot differ."],
    outline=True,
    formal=coq("no_spline"),
)
@mutant("a knot that changes nothing", jump=S.Zero)
@mutant("witnesses for a knot that changes nothing", size="0")
def splines(jump: Expr = SIZE, size: str = "0.001") -> Steps:
    r"""No prior has a $\log m$ that is a spline.

    A marginal's logarithm has derivatives of every order, and a spline's has not.
    """
    n = Symbol("n", integer=True, positive=True)
    yield identity(c(y).diff(y), E(mu), r"For any prior, $c = y^2/2 + \log m$ has a derivative")
    yield identity(
        E(mu**n).diff(y),
        E(mu ** (n + 1)) - E(mu**n) * E(mu),
        "So has each posterior moment. By induction, every derivative of $c$ is a polynomial in "
        "posterior moments, and is continuous",
    )
    yield from a_knot_shows(jump)
    for order in (1, 2, 3, 5):
        formula = f"-y^2/4 + {size} max(y - 1, 0)^{order}"
        yield (
            verdict(is_bayes(log_density=formula), "not-bayes")
            .on(f"A knot of order {order}")
            .aside()
        )


@refuted(
    "polynomial.other-bases",
    source=paper("Section 3"),
    slip="wording",
    title=r"No prior gives a $\log m$ that is not entire.",
)
@mutant("half of log cosh y, which no prior gives", weight=S.Half)
def log_cosh(weight: Expr = S.One) -> Steps:
    r"""No prior gives a $\log m$ that is expanded in another smooth basis, where the expansion does
    not define an entire function.

    The text extends the theorem to such bases, with splines as its example, since they do not
    define entire functions. It does not say whether $m$ or $\log m$ is meant. Read of $m$ it is
    right, and is the repair. We refute only the reading that $\log m$, which is what is expanded,
    must be entire. Equal atoms at $\pm 1$ give a $\log m$ in the span of $1$, $y^2$ and
    $\log\cosh y$, which is singular at $i\pi/2$.
    """
    marginal = named(
        "m",
        NormalMeans(PointMasses({-1: S.Half, 1: S.Half})).marginal(y),
        y,
        means=r"$m(y) = (\varphi(y - 1) + \varphi(y + 1))/2$.",
    )
    expansion = -(1 + log(2 * pi)) / 2 - y**2 / 2 + weight * log(cosh(y))
    yield identity(marginal, exp(expansion, evaluate=False), r"The marginal of atoms at $\pm 1$")
    says = r"It has a complex zero, so $\log m$ is not entire"
    yield identity(marginal.subs(y, I * pi / 2), 0, says)
    yield verdict(
        is_bayes(log_density=expansion), "bayes", "The search finds that prior again"
    ).aside()


@claim(
    "polynomial.other-bases.repair",
    source=paper("Section 3"),
    uses=["polynomial.entire", "polynomial.splines"],
    hypotheses=[PROBABILITY],
    outline=True,
)
@mutant("two pieces that are one function", jump=S.Zero)
@mutant("a witness for an analytic basis function", term="log(cosh(y))")
def pieces(jump: Expr = SIZE, term: str = "max(sin(y), 0)^3/100") -> Steps:
    r"""No prior gives an $m$ that does not extend to an entire function. In particular, none gives
    a $\log m$ that is made of two different analytic pieces, as a spline is."""
    z = x + I * t
    says = r"At complex points too, a marginal is $\varphi M$, and both factors are entire"
    yield identity(m(z), phi(z) * M(z), says)
    yield from a_knot_shows(jump)
    yield (
        verdict(is_bayes(log_density=f"-y^2/2 + {term}"), "not-bayes")
        .on("A function in pieces")
        .aside()
    )


@claim(
    "polynomial.approximation",
    source="Beyond the text",
    uses=["polynomial.theorem"],
    by_example=True,
)
@mutant("a quartic within 0.01", errors={4: "0.01"})
def approximation(errors: Any = None) -> Steps:
    r"""A polynomial of high degree is never a $\log m$, yet it can come close. For equal atoms at
    $\pm 1$, degrees 4, 8 and 12 come within 0.1, 0.01 and 0.001 of $\log m$ on $[-3, 3]$."""
    step = fmpq(1, 500)
    for K, error in (errors or {4: "0.1", 8: "0.01", 12: "0.001"}).items():
        # Up to a constant, c = log cosh y. Floats propose a polynomial; balls bound its error.
        fitted = np.polynomial.Chebyshev.interpolate(lambda y: np.log(np.cosh(y)), K, (-3, 3))
        coefficients = fitted.convert(kind=np.polynomial.Polynomial).coef.round(14).tolist()
        p = arb_poly([arb(repr(b)) for b in coefficients])
        on_grid = max(
            abs(p(j * step) - arb(j * step).cosh().log()).upper() for j in range(-1500, 1501)
        )
        # Between grid points it is at most step²/8 times the largest second derivative more.
        curvature = 1 + arb_poly([abs(b) for b in p.derivative().derivative().coeffs()])(3)
        bound = quantity("bound", on_grid + curvature * step**2 / 8)
        yield less(bound, Fraction(error), f"A bound on the error over $[-3, 3]$, at degree {K}")
        formula = " + ".join(f"({b!r}) y^{n}" for n, b in enumerate(coefficients)) + " - y^2/2"
        yield verdict(is_bayes(log_density=formula), "not-bayes", "Yet no prior gives it exactly")

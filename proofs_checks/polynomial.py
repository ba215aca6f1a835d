"""The main theorem: no prior has a log marginal that is a polynomial of degree three or more.

One fact drives it. M = m/φ = e^c is the Laplace transform of the positive measure
dH = e^(−μ²/2) dF, so |M| is largest on the real axis: its graph has a ridge there. No exp of a
polynomial of degree K ≥ 3 has one.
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
    atan,
    cos,
    cosh,
    degree,
    exp,
    gamma,
    log,
    oo,
    pi,
    re,
    sin,
    sqrt,
    symbols,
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
    less,
    mutant,
    negative,
    paper,
    positive,
    refuted,
    silent,
    verdict,
)
from verify.decide import is_bayes
from verify.numeric import Polynomial, bochner, inverse_transform, modulus, negative_density
from verify.priors import Candidate, Gaussian, Laplace, atoms
from verify.priors.strategies import impostors, observations, priors
from verify.symbolic import AnyMeasure, AnyPrior, NormalMeans, PointMasses, normal_density

y, x, t, mu, eta, a, b = symbols("y x t mu eta a b", real=True)
r, s, v = symbols("r s v", positive=True)
k = Symbol("k", integer=True, nonnegative=True)

PROOF = paper("Section 3.1")
PRIOR = AnyPrior()
PROBABILITY = "$F$ is a probability."
DEGREES = range(3, 13)
SIGNS = (1, -1)
CONTROLS = (Polynomial([0, 1, "-1/4"]), atoms(-1, 2), Gaussian(0, 3), Laplace(0, 1))
ROUNDING = Fraction(1, 10**30)
"""An atom attains the bounds below, and balls can show an equality only to within their width."""


def M(z: Expr) -> Expr:
    return PRIOR.integral(exp(z * mu - mu**2 / 2))


@claim("polynomial.factorisation", source=PROOF, hypotheses=[PROBABILITY])
def factorisation() -> Steps:
    r"""Every marginal is positive, and $m = \varphi M$, where $M(z) = \int e^{z\mu}\,dH$ and
    $dH = e^{-\mu^2/2}\,dF$."""
    m = NormalMeans(PRIOR).marginal(y)
    yield positive(m)
    yield identity(m, normal_density(y) * M(y))


def under_the_ridge(prior: Candidate, x: Fraction, t: Fraction) -> Evidence:
    ridge = prior.M(x).real
    ceiling = (arb(fmpq(x.numerator, x.denominator)) ** 2 / 2).exp()
    ratios = abs(prior.M((x, t))) / ridge, ridge / ceiling
    return all_of(at_most(ratio, 1 + ROUNDING) for ratio in ratios)


@claim(
    "polynomial.growth", source=PROOF, uses=["polynomial.factorisation"], hypotheses=[PROBABILITY]
)
@mutant("densities that are no Gaussian convolution", family=impostors)
def growth(family: Any = priors) -> Steps:
    r"""$|M(x + it)| \le M(x) \le e^{x^2/2}$, and $0 < M(0) \le 1$."""
    yield identity(
        Abs(exp((x + I * t) * mu)),
        exp(x * mu),
        "The integrand's modulus does not depend on $t$; the triangle inequality gives the ridge",
    )
    yield at_most(x * mu - mu**2 / 2, x**2 / 2, r"The integrand is at most $e^{x^2/2}$")
    yield positive(M(0), "At $x = 0$ that bound is 1, and")
    yield for_all(
        family(), observations(), observations(), check=under_the_ridge, says="On random priors"
    ).aside()


@claim("polynomial.entire", source=PROOF, uses=["polynomial.growth"], hypotheses=[PROBABILITY])
def entire() -> Steps:
    r"""$M$ is entire, so $\log m$ is analytic on the real line.

    The growth bound dominates the integrand on every vertical strip, so we may differentiate.
    """
    value = M(x + I * t)
    yield identity(value.diff(t), I * value.diff(x), "The Cauchy–Riemann equation")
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
    density = exp(-(mu**2) / 2) / M(0)
    yield positive(density, "This density against $F$ is positive")
    yield identity(PRIOR.integral(density), 1, "and has mass 1,")
    yield identity(PRIOR.integral(exp(I * t * mu) * density), M(I * t) / M(0), r"giving $\psi$")

    def positive_definite(prior: Candidate, step: Fraction) -> Evidence:
        """The Bochner matrix ψ((i − j)·step) of size 3 has no negative principal minor."""
        one, two = (prior.M((0, n * step)) / prior.M(0) for n in (1, 2))
        first, second = abs(one) * abs(one), abs(two) * abs(two)
        determinant = 1 - 2 * first - second + 2 * (one * one * two.conjugate()).real
        return all_of(at_most(-ROUNDING, minor) for minor in (1 - first, 1 - second, determinant))

    says = "Bochner's matrix is positive semidefinite on random priors"
    yield for_all(family(), observations(5), check=positive_definite, says=says).aside()


def no_ridge(K: Expr) -> Steps:
    """A real polynomial c of degree K has a point z with Re c(z) > c(Re z)."""
    theta = Symbol("theta", real=True)
    bracket = cos(K * theta) - cos(theta) ** K
    yield identity(
        re(r**K * exp(I * K * theta)) - re(r * exp(I * theta)) ** K,
        r**K * bracket,
        r"At $z = re^{i\theta}$, the leading term $bz^K$ adds $b$ times this to "
        r"$\operatorname{Re} c(z) - c(\operatorname{Re} z)$",
    )
    up, down = 2 * pi / K, pi / K
    for angle, name, sign in ((up, r"2\pi/K", 1), (down, r"\pi/K", -1)):
        there = cos(K * angle, evaluate=False) - cos(angle) ** K
        yield identity(there, sign - cos(angle) ** K, rf"The bracket at $\theta = {name}$")
    yield less(up, pi, r"Both angles lie in $(0, \pi)$. This is where $K \ge 3$ is used")
    yield positive(
        sin(2 * atan(s)).expand(trig=True),
        r"There $\theta = 2\arctan s$ with $s > 0$, and $\sin\theta > 0$",
    )
    cosine, slack = 1 - 1 / (1 + Symbol("u", nonnegative=True)), Symbol("p", nonnegative=True)
    yield less(
        cosine * (1 - slack),
        1,
        r"So $|\cos\theta| = 1 - 1/(1 + u)$ with $u \ge 0$, and one more factor takes a power "
        r"$1 - p \le 1$ below 1. By induction one bracket is positive and the other negative. "
        r"Take the one with the sign of $b$, and let $g > 0$ be $b$ times it",
    )
    g, lower = Symbol("g", positive=True), Symbol("S", nonnegative=True)
    yield positive(
        r ** (K - 1) * (g * r - 2 * lower),
        r"For $r \ge 1$ the other terms cost at most $2Sr^{K-1}$, where $S$ sums their "
        "coefficients' sizes. So the leading term wins",
        at={r: 1 + 2 * lower / g},
    )


@claim(
    "polynomial.marcinkiewicz",
    source=PROOF,
    uses=["cited.analytic-characteristic-function"],
    hypotheses=["$Q$ is a polynomial, of degree $K = 3 + k$ in the steps."],
)
@mutant("degree 2 as well", least=2)
def marcinkiewicz(least: int = 3) -> Steps:
    r"""$e^{Q(t)}$ is a characteristic function only if $Q$ has degree at most 2.

    If it is one, $e^{c(z)}$ with $c(z) = Q(-iz)$ is a Laplace transform, which has a ridge. The
    classical probes follow the proof. They are run on $\log m = -y^2/4 + by^K$, and each is blind
    somewhere: the modulus of $\exp(-t^2/4 - \varepsilon t^4)$ never exceeds 1, and its inverse
    transform dips below zero by less than doubles can see.
    """
    yield from no_ridge(least + k)

    def sweep(probe: Any, cases: Sequence[tuple[int, int]], size: str, expect: Any) -> Steps:
        for K, sign in cases:
            finding = probe(Polynomial.perturbed(K, sign * Fraction(size)))
            yield expect(finding, f"$K = {K}$, $b = {sign * float(size):g}$")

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
        yield (
            negative(dip, "The inverse transform").on(f"$K = 4$, $b$ = −{size}, $x = {at}$").aside()
        )
    probes = product((modulus, bochner, negative_density), CONTROLS)
    says = "Controls: degree 2 and true mixtures pass the same probes"
    yield all_of((silent(probe(control), repr(control)) for probe, control in probes), says)


@claim(
    "polynomial.theorem",
    source=paper("Section 3, Theorem 2"),
    uses=[
        "polynomial.growth",
        "polynomial.entire",
        "polynomial.characteristic-function",
        "polynomial.marcinkiewicz",
        "cited.identity-theorem",
    ],
    hypotheses=[r"Only the leading coefficient need be non-zero. The steps write $K = 3 + k$."],
    headline="The main theorem",
)
@mutant("degree 2 as well", least=2)
@mutant("witnesses for degree 2", degrees=[2])
def theorem(least: int = 3, degrees: Sequence[int] = DEGREES) -> Steps:
    r"""No prior has a marginal whose logarithm is a polynomial of degree $K \ge 3$.

    If one did, $c = y^2/2 + \log m$ would have the same degree, and by the identity theorem $M$
    would be a multiple of $e^c$ on the whole plane. The paper now turns to $M(it)$ and
    Marcinkiewicz's theorem. The steps below go straight to the ridge, which needs nothing more.
    """
    K = least + k
    yield less(2, K, "Adding $y^2/2$ leaves the leading term alone")
    p, q = symbols("p q", real=True)
    yield identity(
        log(Abs(exp(p + I * q))),
        p,
        r"With $c(z) = p + iq$, $\log |e^{c(z)}| = p$. "
        r"So the ridge says that $\operatorname{Re} c(z) \le c(\operatorname{Re} z)$",
    )
    yield from no_ridge(K)
    for size in ("1e-2", "1e-30"):
        formulas = [f"-y^2/4 {sign} {size} y^{K}" for K, sign in product(degrees, "+-")]
        yield all_of(
            (verdict(is_bayes(log_density=f), "not-bayes", f) for f in formulas),
            f"Exact witnesses for degrees 3 to 12 and both signs, with leading coefficient {size}",
        ).aside()


@claim(
    "polynomial.quadratic",
    source=paper("Abstract and Theorem 2"),
    uses=["cited.cramer"],
    needs=r"For the converse, which only the abstract states, $-1/2 \le \beta_2 < 0$.",
)
@mutant("the noise's variance left in the prior", noise=0)
def quadratic(noise: int = 1) -> Steps:
    r"""$\log m = \beta_0 + \beta_1 y + \beta_2 y^2$ exactly when the prior is Gaussian. It is
    $N(-\beta_1/2\beta_2, -1/2\beta_2 - 1)$, a point mass at $\beta_2 = -1/2$.

    That no other prior has this marginal is Cramér's theorem.
    """
    marginal = normal_density(y, a, 1 + v)
    yield identity(
        normal_density(y, mu) * normal_density(mu, a, v),
        marginal * normal_density(mu, (a + v * y) / (1 + v), v / (1 + v)),
        "The prior $N(a, v)$ has the marginal $N(a, 1 + v)$, as the last factor integrates to 1",
    )
    yield identity(log(marginal).diff(y, 3), 0, "Its logarithm is quadratic")
    beta1, beta2 = Symbol("beta_1", real=True), -1 / (2 + Symbol("s", positive=True))
    mean, variance = -beta1 / (2 * beta2), -1 / (2 * beta2) - noise
    yield identity(
        log(marginal).diff(y),
        beta1 + 2 * beta2 * y,
        "Conversely, this Gaussian gives any such quadratic",
        at={a: mean, v: variance},
    )
    atom = NormalMeans(PointMasses({beta1: 1})).marginal(y)
    yield identity(log(atom).diff(y), beta1 - y, "and a point mass gives the boundary")
    for formula, expected in (("-0.51 y^2", "not-bayes"), ("y^2/4", "generalized-bayes")):
        yield verdict(is_bayes(log_density=formula), expected).on(formula).necessity()


@claim("polynomial.low-degree", source=paper("Section 1"), needs="The prior is improper.")
@mutant("the tilt reversed", tilt=-b)
def low_degree(tilt: Expr = b) -> Steps:
    r"""Degrees 0 and 1 are compatible with Bayes: $\log m = by + \text{const}$ comes from the
    prior $e^{b\mu}\,d\mu$."""
    yield identity(
        normal_density(y, mu) * exp(tilt * mu),
        exp(b * y + b**2 / 2) * normal_density(mu, y + b),
        "The last factor integrates to 1",
    )
    says = (
        "$m(y) + m(-y)$ never falls below $2m(0)$, so $m$, and with it the prior, has infinite mass"
    )
    yield at_most(2, s + 1 / s, says).necessity()


@claim(
    "polynomial.quadratic-carrier", source=paper("Section 3.1, Remark"), uses=["polynomial.theorem"]
)
def quadratic_carrier() -> Steps:
    r"""The theorem holds in every exponential family whose carrier is
    $\exp(a + by - y^2/2v)$. Its members are the normal laws of variance $v$."""
    mean = v * (eta + b)
    yield identity(
        exp(eta * y) * exp(a + b * y - y**2 / (2 * v)),
        exp(a + mean**2 / (2 * v)) * sqrt(2 * pi * v) * normal_density(y, mean, v),
        r"The density is proportional to $N(v(\eta + b), v)$",
    )
    yield identity(
        sqrt(v) * normal_density(sqrt(v) * x, mean, v),
        normal_density(x, mean / sqrt(v)),
        r"In $x = y/\sqrt{v}$ the noise is standard, and a polynomial keeps its degree",
    )


@refuted("polynomial.any-exponential-family", source=paper("Abstract"), slip="wording")
@mutant("a carrier with a square in place of the fourth power", power=2)
def quartic_marginal(power: int = 4) -> Steps:
    r"""In exponential family models, no prior gives a $\log m$ that is a polynomial of degree 3 or
    more.

    Take the carrier $e^{-y^4}/\cosh y$ and equal atoms at $\eta = \pm 1$. The mixture cancels the
    $\cosh$ and leaves $\log m = -y^4 - \log 2\Gamma(5/4)$. The theorem itself is stated for normal
    noise. The abstract says more, and the remark after the proof hints at it.
    """
    carrier, total = exp(-(y**power)) / cosh(y), 2 * gamma(1 + S.One / power)
    yield identity(
        (exp(y) * carrier).subs(y, -y), exp(-y) * carrier, "The members are mirror images,"
    )
    mixture = (exp(y) * carrier + exp(-y) * carrier) / 2
    yield identity(mixture, exp(-(y**power)), "so each has the mass of their average,")
    yield identity(Integral(exp(-(y**power)), (y, -oo, oo)), total, "which is")
    yield less(2, degree(log(exp(-(y**power)) / total).expand(), y), r"The degree of $\log m$")


@claim(
    "polynomial.any-exponential-family.repair",
    source=paper("Abstract"),
    uses=["polynomial.marcinkiewicz", "tweedie.exponential-family", "cited.identity-theorem"],
    hypotheses=["The equality is meant on an interval of $y$. A family of counts has none."],
)
@mutant("log m in place of log(m/m₀)", divide=False)
def polynomial_cumulant_function(divide: bool = True) -> Steps:
    r"""In an exponential family with carrier $m_0$, $\log(m/m_0)$ is never a polynomial of degree
    3 or more."""
    psi, m0, F = Function("psi", real=True), Function("m_0", positive=True), AnyMeasure("F", eta)
    likelihood = exp(eta * y - psi(eta)) * m0(y)
    ratio = F.integral(likelihood) / (m0(y) if divide else 1)
    yield identity(
        ratio.subs(y, y + I * t) / ratio,
        F.integral(exp(I * t * eta) * likelihood) / F.integral(likelihood),
        "Continued to $y + it$, the ratio is the posterior's characteristic function, and "
        "Marcinkiewicz's theorem applies",
    )
    values = [log(1 + 2**n) for n in range(4)]
    third_difference = values[3] - 3 * values[2] + 3 * values[1] - values[0]
    says = (
        "In three coin tosses a prior gives $m/m_0 = 1 + 2^y$, whose four logarithms lie on a cubic"
    )
    yield negative(third_difference, says).necessity()


def pieces_differ() -> Evidence:
    """Two analytic pieces that are not one function differ just past their knot."""
    size, bound = symbols("a B", positive=True)
    return positive(
        s**k * (size - bound * s),
        r"An analytic $\log m$ keeps its left formula past a knot. But at a distance $s$ the two "
        "pieces differ by at least $as^k - Bs^{k+1}$, where $k$ is the first order that differs",
        at={s: size / (2 * bound + r)},
    )


@claim(
    "polynomial.splines",
    source=paper("Section 3"),
    uses=["polynomial.entire", "cited.identity-theorem"],
    hypotheses=["The polynomials on the two sides of some knot differ."],
)
@mutant("a knot that changes nothing", jump=0)
def splines(jump: Expr = Rational(1, 1000)) -> Steps:
    r"""No prior has a $\log m$ that is a spline."""
    yield pieces_differ()
    for order in (1, 2, 3, 5):
        formula = f"-y^2/4 + ({jump}) max(y - 1, 0)^{order}"
        yield verdict(is_bayes(log_density=formula), "not-bayes").on(formula).aside()


@refuted("polynomial.other-bases", source=paper("Section 3"), slip="wording")
@mutant("half of log cosh y, which no prior gives", weight=S.Half)
def log_cosh(weight: Expr = S.One) -> Steps:
    r"""Nor does any prior give a $\log m$ that is expanded in other smooth bases.

    Equal atoms at $\pm 1$ give a $\log m$ in the span of $1$, $y^2$ and $\log\cosh y$. The reason
    that the text gives, that the expansion is not analytic, is true of splines but not of every
    smooth basis.
    """
    m = NormalMeans(PointMasses({-1: S.Half, 1: S.Half})).marginal(y)
    expansion = -(1 + log(2 * pi)) / 2 - y**2 / 2 + weight * log(cosh(y))
    yield identity(m, exp(expansion))
    yield verdict(is_bayes(log_density=expansion), "bayes").aside()


@claim("polynomial.other-bases.repair", source=paper("Section 3"), uses=["polynomial.splines"])
@mutant("an analytic basis function", term="log(cosh(y))")
def pieces(term: str = "max(sin(y), 0)^3/100") -> Steps:
    r"""No prior gives a $\log m$ made of two different analytic pieces, as a spline is."""
    yield pieces_differ()
    yield verdict(is_bayes(log_density=f"-y^2/2 + {term}"), "not-bayes").on(term).aside()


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
        p = arb_poly([arb(repr(c)) for c in coefficients])
        on_grid = max(
            abs(p(j * step) - arb(j * step).cosh().log()).upper() for j in range(-1500, 1501)
        )
        # Between grid points it is at most step²/8 times the largest second derivative more.
        curvature = 1 + arb_poly([abs(c) for c in p.derivative().derivative().coeffs()])(3)
        yield less(on_grid + curvature * step**2 / 8, Fraction(error), f"The error at degree {K}")
        formula = " + ".join(f"({c!r}) y^{n}" for n, c in enumerate(coefficients)) + " - y^2/2"
        yield verdict(is_bayes(log_density=formula), "not-bayes", "Yet no prior gives it exactly")

"""The heat equation: a marginal is its prior after time ½, so it can be run backward.

G_t is the N(0, 2t) density, the kernel of u_t = u_xx.
"""

from fractions import Fraction
from itertools import product

from sympy import (
    Abs,
    Expr,
    I,
    Integral,
    Rational,
    S,
    Symbol,
    cos,
    exp,
    log,
    oo,
    pi,
    re,
    sqrt,
    symbols,
)

from verify.claims import (
    Steps,
    all_of,
    at_most,
    claim,
    close,
    detected,
    identity,
    less,
    mutant,
    negative,
    nonnegative,
    paper,
    positive,
    refuted,
    silent,
    verdict,
)
from verify.decide import is_bayes
from verify.numeric import Polynomial, backward_flow, blow_up, no_extension
from verify.priors import Gaussian, Laplace, atoms
from verify.symbolic import AnyPrior, NormalMeans, normal_density

x, y, w, mu = symbols("x y w mu", real=True)
t, s, r = symbols("t s r", positive=True)

F = AnyPrior()
THEOREM = paper("Section 3, Theorem 3")
INTRODUCTION = paper("Section 1")
CONTROLS = (atoms(-1, 1), Gaussian(0, 1), Laplace(0, 1))
SWEEP = list(product(range(3, 13), (1, -1)))


def G(time: Expr, place: Expr = x) -> Expr:
    return normal_density(place, variance=2 * time)


def heated(time: Expr) -> Expr:
    """G_t ∗ F."""
    return F.integral(G(time, x - mu))


def residual(u: Expr) -> Expr:
    return u.diff(t) - u.diff(x, 2)


def semigroup(first: Expr, then: Expr, total: Expr) -> Steps:
    """G_then ∗ G_first = G_total."""
    share = first / (first + then)
    yield identity(
        G(then, x - w) * G(first, w),
        G(total) * normal_density(w, share * x, 2 * share * then),
        "Heat for two spells is heat for their sum: the last factor integrates to 1 in $w$",
    )


def bounded_kernel() -> Steps:
    says = r"$G_t \le G_t(0)$, so $G_t \ast F$ is at most the mass of $F$ over $\sqrt{4\pi t}$"
    yield at_most(log(G(t) / G(t, 0)).expand(), 0, says)


@claim("heat.solution", source=THEOREM, hypotheses=["$F$ is a probability."])
@mutant("unit noise taken for t = 1", unit=1)
def solution(unit: Expr = S.Half) -> Steps:
    r"""$u = G_t \ast F$ solves $u_t = u_{xx}$, is bounded for each $t > 0$, and is $m$ at
    $t = 1/2$.

    The text's example $t_0 = 1$ is noise of variance 2.
    """
    yield identity(heated(t).diff(t), heated(t).diff(x, 2), "The equation")
    yield from bounded_kernel()
    yield identity(heated(unit), NormalMeans(F).marginal(x), "The marginal")


@claim("heat.necessary", source=paper("Abstract and Section 4"), uses=["heat.solution"])
@mutant("growth like exp(t²/4)", rate=Rational(1, 4))
def necessary(rate: Expr = S.Half) -> Steps:
    r"""A Bayes marginal extends backward to a bounded solution of the heat equation, and
    $|m(x + iw)| \le m(x)\, e^{w^2/2}$."""
    yield from semigroup(t, s, t + s)
    yield from bounded_kernel()
    yield identity(
        Abs(normal_density(x + I * w, mu)),
        normal_density(x, mu) * exp(rate * w**2),
        "The integrand off the axis; the triangle inequality does the rest",
    )
    for prior in CONTROLS:
        earlier = backward_flow(prior, 1, Fraction(3, 8))
        says = "Run back for time 3/8, the marginal is the prior with noise 1/2"
        yield close(earlier, prior.m(1, sigma="1/2"), says, within=1e-30).on(prior).aside()


@claim(
    "heat.polynomial-fails",
    source="Beyond the text: Theorems 2 and 3 of Datta & Polson (2025) together",
    uses=["heat.necessary", "cited.identity-theorem", "cited.hirschman-widder"],
    hypotheses=["The steps write the degree as $K = 3 + k$."],
)
@mutant("degree 2 as well", least=2)
@mutant("witnesses for a true marginal", size="0")
def polynomial_fails(least: int = 3, size: str = "1e-30") -> Steps:
    r"""If $\log m$ is a polynomial of degree $K \ge 3$, then $m$ extends to no bounded solution,
    for any backward time $s$, however short.

    If $m = G_s \ast u$ with $|u| \le B$, then $|m(x + iw)| \le B e^{w^2/4s}$. The polynomial
    outgrows that along one ray. For odd $K$ or a positive leading coefficient $b$, the real axis is
    such a ray, and $m$ itself is unbounded.
    """
    K = least + Symbol("k", integer=True, nonnegative=True)
    yield identity(Abs(G(s, x + I * w)), G(s) * exp(w**2 / (4 * s)), "The kernel off the axis")
    theta = Symbol("theta", real=True)
    yield identity(re(r**K * exp(I * K * theta)), r**K * cos(K * theta), r"At $z = re^{i\theta}$")
    says = r"So $\theta = 0$ or $\pi/K$ makes the leading term $|b| r^K$"
    yield identity(cos(K * (pi / K), evaluate=False), -1, says)
    yield at_most(
        2, K - 1, r"For $r \ge 1$, $w^2/4s$ and $\log B$ join the terms of order $r^{K-1}$"
    )
    b, others = Symbol("b", positive=True), Symbol("S", nonnegative=True)
    yield positive(r ** (K - 1) * (b * r - others), "and those lose", at={r: 1 + others / b})

    def impostors(size: str) -> list[Polynomial]:
        return [Polynomial.perturbed(K, sign * Fraction(size)) for K, sign in SWEEP]

    witnesses = (detected(no_extension(p, "1e-9", 10**9), repr(p)) for p in impostors(size))
    says = (
        "Exact witnesses for degrees 3 to 12, with $b = \\pm 10^{-30}$, $s = 10^{-9}$, $B = 10^9$"
    )
    yield all_of(witnesses, says).aside()
    flows = (detected(blow_up(p), repr(p)) for p in impostors("1e-2"))
    yield all_of(flows, "The backward flow blows up at each degree, for $b = \\pm 0.01$").aside()
    controls = (
        silent(finding, repr(control))
        for control in (Polynomial([0, 1, "-1/4"]), *CONTROLS)
        for finding in (no_extension(control, "1/4", 10), blow_up(control))
    )
    yield all_of(controls, "Controls: degree 2 and true mixtures stay put")


@claim(
    "heat.widder",
    source=THEOREM,
    uses=["heat.solution"],
    needs="The kernel's variance may be chosen: $2s$, for some $s < t$.",
)
@mutant("the two times not adding up to t", total=t + 2 * s)
def widder(total: Expr = t + s) -> Steps:
    r"""If $u = G_t \ast \nu$ for a finite measure $\nu$, then each $u(\cdot, t)$ is a Gaussian
    convolution of a bounded function: condition (1) implies condition (2)."""
    yield from semigroup(t, s, total)
    yield from bounded_kernel()
    yield identity(
        Abs(G(S.Half, I * w)) / exp(w**2 / 4),
        exp(w**2 / 4) / sqrt(2 * pi),
        r"With the fixed kernel $G_1$ this ratio would be bounded. For $u = G_{1/2}$ it is not",
    ).necessity()


@refuted("heat.widder-converse", source=THEOREM)
@mutant("the heat kernel itself", factor=S.One)
def widder_converse(factor: Expr = 1 + t) -> Steps:
    r"""If each $u(\cdot, t)$ is a Gaussian convolution of a bounded function, then $u$ solves the
    heat equation and is $G_t \ast \nu$ for a finite measure: condition (2) implies condition (1).

    Condition (2) speaks of each time alone, so it cannot tie the times together.
    $u = (1 + t)\,G_{t+1}$ meets it and does not solve the equation. And $u = 1$ meets it and does
    solve the equation, but its measure is Lebesgue's, which is not finite.
    """
    yield from semigroup(t, S.One, t + 1)
    yield positive(residual(factor * G(t + 1)), "But $u_t - u_{xx}$ is not zero")
    says = r"$u = 1$ is $G_t \ast 1$; a finite measure would have made it integrable"
    yield identity(Integral(G(t), (x, -oo, oo)), 1, says)


@claim(
    "heat.widder-converse.repair", source=THEOREM, uses=["heat.solution", "cited.hirschman-widder"]
)
def widder_converse_repaired() -> Steps:
    r"""$u = G_t \ast \nu$ for a finite measure exactly when $u$ solves the heat equation and
    $\int |u|\,dx$ is bounded over $t > 0$.

    The steps show that both conditions are necessary. That they suffice is the cited theorem.
    """
    yield identity(G(t, x - mu).diff(t), G(t, x - mu).diff(x, 2), "The kernel solves the equation")
    yield positive(G(t), "It is positive,")
    yield identity(
        Integral(G(t), (x, -oo, oo)), 1, r"of mass 1, so $\int |u|\,dx \le |\nu|(\mathbb{R})$"
    )


@refuted("heat.local-extension", source=INTRODUCTION, slip="wording")
@mutant("the heat kernel itself", bend=0)
def local_extension(bend: int = 1) -> Steps:
    r"""That $m$ extends to a bounded solution of the heat equation for nearby times is both
    necessary and sufficient for it to have a prior.

    It is necessary, which is all that the abstract and the conclusion say. It is not sufficient:
    $y^2 \varphi(y)$ extends, as $u = G_t + G_t''$, and has a zero. Convexity does not rescue it:
    $\tfrac12 N(0, 4) + \tfrac12 N(0, 0.9)$ extends for time 0.45 and has $c'' \ge 0.16$, yet has
    no prior, so the test does not tell precisely which convex rules are Bayes, as Section 3 has it.
    $N(0, 1/2)$ extends and is not even convex.
    """
    u = G(t) + bend * G(t).diff(x, 2)
    yield identity(
        u.diff(t),
        u.diff(x, 2),
        "A polynomial times a Gaussian is bounded, and this one is a solution",
    )
    yield verdict(is_bayes(density=u.subs({t: S.Half, x: y})), "not-bayes", "At $t = 1/2$")

    wide, narrow = S(4), Rational(9, 10)
    u = (G(t + (wide - 1) / 2) + G(t + (narrow - 1) / 2)) / 2
    yield identity(u.diff(t), u.diff(x, 2), "The mixture's extension, for $t > 0.05$")
    m = u.subs({t: S.Half, x: y})
    odds = Symbol("o", positive=True)
    precision = (1 / narrow + odds / wide) / (1 + odds)
    spread = odds * (y * (1 / narrow - 1 / wide) / (1 + odds)) ** 2
    at_y = normal_density(y, variance=wide) / normal_density(y, variance=narrow)
    says = "Its $c''$, in terms of the odds $o$ of the wide component"
    yield identity((y**2 / 2 + log(m)).diff(y, 2), 1 - precision + spread, says, at={odds: at_y})
    yield nonnegative(log(at_y / at_y.subs(y, 0)).expand(), "The odds are least at $y = 0$,")
    yield less(Rational(47, 100), at_y, "where they exceed 0.47,", at={y: 0})
    yield less(
        Rational(16, 100), 1 - precision, "so $c'' > 0.16$", at={odds: Rational(47, 100) + s}
    )
    yield verdict(is_bayes(density=m), "not-bayes", "and still there is no prior")
    deconvolved = (exp((1 - wide) * w**2 / 2) + exp((1 - narrow) * w**2 / 2)) / 2
    yield less(1, deconvolved, "Its characteristic function would exceed 1", at={w: 5}).aside()

    yield verdict(is_bayes(density=G(S.One / 4, y)), "not-bayes", "$N(0, 1/2)$, which is $G_{1/4}$")


@claim("heat.local-extension.repair", source=INTRODUCTION, uses=["heat.solution", "cited.widder"])
@mutant("non-negative only near t = 1/2", earlier=S.Half)
def local_extension_repaired(earlier: Expr = Rational(1, 4)) -> Steps:
    r"""A marginal is Bayes exactly when it extends to a solution of the heat equation that is
    non-negative on all of $0 < t \le 1/2$.

    The steps show that the condition is necessary. That it suffices is Widder's theorem.
    """
    yield identity(heated(t).diff(t), heated(t).diff(x, 2), "A prior's extension is a solution")
    yield positive(heated(t), "and is positive")
    says = r"The extension of $y^2 \varphi(y)$ is not"
    yield negative(G(t) + G(t).diff(x, 2), says, at={x: 0, t: earlier}).aside()

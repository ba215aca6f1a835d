"""The heat equation: a marginal is its prior after time ½, so it can be run backward.

G_t is the N(0, 2t) density, the kernel of u_t = u_xx.
"""

from fractions import Fraction
from itertools import product

from sympy import (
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

from proofs_checks._lemmas import beyond_quadratic
from proofs_checks._notation import CUMULANTS, PROBABILITY, F, coq, m, normal
from verify.claims import (
    Evidence,
    Steps,
    all_of,
    at_most,
    claim,
    close,
    detected,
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
from verify.numeric import Polynomial, backward_flow, blow_up, no_extension
from verify.priors import Gaussian, Laplace, atoms
from verify.symbolic import AnyMeasure, named, normal_density

x, y, w, mu, theta = symbols("x y w mu theta", real=True)
t, s, r = symbols("t s r", positive=True)

THEOREM = paper("Section 3, Theorem 3")
CONTROLS = {
    "atoms at ±1": atoms(-1, 1),
    "a normal prior": Gaussian(0, 1),
    "a Laplace prior": Laplace(0, 1),
}
SWEEP = list(product(range(3, 13), (1, -1)))


def G(time: Expr, place: Expr = x) -> Expr:
    return named(
        "G_{#1}(#2)",
        normal_density(place, variance=2 * time),
        time,
        place,
        means="$G_t$ is the heat kernel: the density of $N(0, 2t)$.",
    )


def temperature(formula: Expr, means: str | None = None) -> Expr:
    """The formula, under the name u(x, t)."""
    return named("u", formula, x, t, means=means)


def heated(measure: AnyMeasure = F) -> Expr:
    """u = G_t ∗ F."""
    return temperature(measure.integral(G(t, x - mu)))


def solves(u: Expr, says: str) -> Evidence:
    return identity(u.diff(t), u.diff(x).diff(x), says)


def semigroup(first: Expr, then: Expr, total: Expr) -> Evidence:
    """G_then ∗ G_first = G_total."""
    share = first / (first + then)
    return identity(
        G(then, x - w) * G(first, w),
        G(total) * normal(w, share * x, 2 * share * then),
        "Heat for two spells is heat for their sum: integrate this over $w$",
    )


def bounded(measure: AnyMeasure = F) -> Evidence:
    peak = 1 / sqrt(4 * pi * t)
    return integrated(
        heated(measure),
        peak if measure is F else peak * measure.integral(1),
        "At each time it is bounded, by the kernel's peak times the mass",
        pointwise=(G(t, x - mu), peak),
        against=measure,
    )


def off_the_axis(measure: AnyMeasure, time: Expr, growth: Expr, name: str) -> Steps:
    """|v(x + iw)| ≤ growth·v(x), where v is the measure after that time."""
    kernel, phase = G(time, x - mu), w * (x - mu) / (2 * time)
    yield identity(
        G(time, x + I * w - mu),
        growth * exp(-I * phase) * kernel,
        "Off the real axis, the kernel grows and turns",
    )
    turned = growth * cos(theta + phase) * kernel
    yield integrated(
        named(f"Re(e^{{-iθ}} {name}(#1))", measure.integral(turned), x + I * w, means=""),
        growth * named(name, measure.integral(kernel), x),
        r"For the right $\theta$, the left side is the modulus",
        pointwise=(turned, growth * kernel),
        against=measure,
    )


@claim("heat.solution", source=THEOREM, hypotheses=[PROBABILITY], formal=coq("heat"))
@mutant("unit noise taken for t = 1", unit=1)
def solution(unit: Expr = S.Half) -> Steps:
    r"""$u = G_t \ast F$ solves $u_t = u_{xx}$, is bounded for each $t > 0$, and is $m$ at
    $t = 1/2$.

    The text's example $t_0 = 1$ is noise of variance 2.
    """
    yield solves(heated(), "The equation")
    yield bounded()
    yield identity(heated().subs(t, unit), m(x), "The marginal")


@claim(
    "heat.necessary",
    source=paper("Abstract and Section 4"),
    uses=["heat.solution"],
    hypotheses=[PROBABILITY],
    outline=True,
)
@mutant("growth like exp(w²/4)", rate=Rational(1, 4))
def necessary(rate: Expr = S.Half) -> Steps:
    r"""A Bayes marginal extends backward to a bounded solution of the heat equation, and
    $|m(x + iw)| \le m(x)\, e^{w^2/2}$."""
    u = heated()
    yield identity(u.subs(t, S.Half), m(x), r"The solution $u = G_t \ast F$ passes through $m$")
    yield bounded()
    yield from off_the_axis(F, S.Half, exp(rate * w**2), "m")
    for name, prior in CONTROLS.items():
        earlier = backward_flow(prior, 1, Fraction(3, 8))
        says = "Run back for time 3/8, the marginal at $x = 1$ is the prior with noise 1/2"
        sides = (
            quantity("u(1, 1/8)", earlier),
            quantity("(G_{1/8} ∗ F)(1)", prior.m(1, sigma="1/2")),
        )
        yield close(*sides, says, within=1e-30).on(name).aside()


@claim(
    "heat.polynomial-fails",
    source="Beyond the text: Theorems 2 and 3 of Datta & Polson (2025) together",
    uses=["cited.identity-theorem", "cited.hirschman-widder"],
    outline=True,
)
@mutant("degree 2 as well", least=2)
@mutant("witnesses for a true marginal", size="0")
def polynomial_fails(least: int = 3, size: str = "1e-30") -> Steps:
    r"""If $\log m$ is a polynomial of degree $K \ge 3$, then $m$ extends to no bounded solution,
    for any backward time $s$, however short.

    If it did, $m = G_s \ast u$ with $|u| \le B$. Then $v = m + B$ is the marginal of the positive
    measure $dU = (u + B)\,d\mu$ under noise of variance $2s$, and $v \le 2B$ on the line. The steps
    bound $v$ off the line, so that $|m(x + iw)| \le 3Be^{w^2/4s}$, and $\log |m(z)|$ is at most a
    quadratic in $r = |z|$. The polynomial outgrows that along one ray. For odd $K$ or a positive
    leading coefficient $b$, the real axis is such a ray, and $m$ itself is unbounded.
    """
    yield from off_the_axis(AnyMeasure("U", mu), s, exp(w**2 / (4 * s)), "v")
    K, b = Symbol("K", integer=True, positive=True), Symbol("b", real=True)
    leading = named(
        "Re(#1)",
        re(b * r**K * exp(I * K * theta)),
        b * named("z", r * exp(I * theta)) ** K,
        means="",
    )
    says = r"At $z = re^{i\pi/K}$ the leading term changes sign, so on some ray it is $|b|\,r^K$"
    yield identity(leading.subs(theta, pi / K), -b * r**K, says)
    yield from beyond_quadratic(least)

    def impostors(size: str) -> dict[str, Polynomial]:
        return {
            rf"$K = {K}$, $b {'>' if sign > 0 else '<'} 0$": Polynomial.perturbed(
                K, sign * Fraction(size)
            )
            for K, sign in SWEEP
        }

    witnesses = (
        detected(no_extension(p, "1e-9", 10**9), case) for case, p in impostors(size).items()
    )
    says = (
        "Exact witnesses for $\\log m = -y^2/4 + by^K$, with "
        "$b = \\pm 10^{-30}$, $s = 10^{-9}$, $B = 10^9$"
    )
    yield all_of(witnesses, says).aside()
    flows = (detected(blow_up(p), case) for case, p in impostors("1e-2").items())
    yield all_of(flows, "The backward flow blows up at each degree, for $b = \\pm 0.01$").aside()
    controls = (
        silent(finding, name)
        for name, control in {
            r"$\log m = y - y^2/4$": Polynomial([0, 1, "-1/4"]),
            **CONTROLS,
        }.items()
        for finding in (no_extension(control, "1/4", 10), blow_up(control))
    )
    yield all_of(controls, "Controls: degree 2 and true mixtures stay put")


@claim(
    "heat.widder",
    source=THEOREM,
    uses=["heat.solution"],
    needs="The kernel's variance may be chosen: $2s$, for some $s < t$.",
    outline=True,
)
@mutant("the two times not adding up to t", total=t + 2 * s)
def widder(total: Expr = t + s) -> Steps:
    r"""If $u = G_t \ast \nu$ for a finite measure $\nu$, then each $u(\cdot, t)$ is a Gaussian
    convolution of a bounded function: condition (1) implies condition (2).

    That function is $u$ at an earlier time. For a signed measure, take its two parts in turn.
    """
    yield semigroup(t, s, total)
    yield bounded(AnyMeasure("P", mu))
    yield identity(
        G(S.Half, I * w) / exp(w**2 / 4),
        exp(w**2 / 4) / sqrt(2 * pi),
        r"With the fixed kernel $G_1$ this ratio would be bounded. For $u = G_{1/2}$ it is not",
    ).necessity()


@refuted(
    "heat.widder-converse",
    source=THEOREM,
    title="A Gaussian convolution at each time is a heat flow.",
)
@mutant("the heat kernel itself", factor=S.One)
def widder_converse(factor: Expr = 1 + t) -> Steps:
    r"""If each $u(\cdot, t)$ is a Gaussian convolution of a bounded function, then $u$ solves the
    heat equation and is $G_t \ast \nu$ for a finite measure: condition (2) implies condition (1).

    Condition (2) speaks of each time alone, so it cannot tie the times together.
    $u = (1 + t)\,G_{t+1}$ meets it and does not solve the equation. And $u = 1$ meets it and does
    solve the equation, but its measure is Lebesgue's, which is not finite. The paper uses only the
    other direction, to conclude that a marginal extends.
    """
    yield semigroup(S.One, t, t + 1)
    u = temperature(factor * G(t + 1))
    says = r"So $u$ is $G_t$ convolved with the bounded $(1 + t)\,G_1$. But it is no solution"
    yield less(u.diff(x).diff(x), u.diff(t), says)
    says = r"$u = 1$ is $G_t \ast 1$. A finite measure would have made it integrable"
    yield identity(Integral(G(t), (x, -oo, oo)), 1, says)


@claim(
    "heat.widder-converse.repair",
    source=THEOREM,
    uses=["heat.solution", "cited.hirschman-widder"],
    outline=True,
    cites="the converse",
)
@mutant("the measure's net mass in place of its variation", sign=-1)
def widder_converse_repaired(sign: int = 1) -> Steps:
    r"""$u = G_t \ast \nu$ for a finite signed measure $\nu$ exactly when $u$ solves the heat
    equation and $\int |u|\,dx$ is bounded over $t > 0$.

    The steps show that both conditions are necessary. Write $\nu = P - Q$, its two parts.
    That the conditions suffice is the cited theorem. The measure must be allowed a sign, since
    $-G_t$ meets them.
    """
    plus, minus = (AnyMeasure(part, mu).integral(G(t, x - mu)) for part in "PQ")
    u, majorant = temperature(plus - minus), plus + sign * minus
    yield solves(u, r"$G_t \ast \nu$ solves the equation")
    yield at_most(u, majorant, r"It is at most $G_t \ast (P + Q)$")
    yield at_most(-u, majorant, "So is its negative")
    says = r"The kernel has mass 1, so $\int |u|\,dx$ is at most the mass of $P + Q$"
    yield identity(Integral(G(t), (x, -oo, oo)), 1, says)


@refuted(
    "heat.local-extension",
    source=paper("Section 3, before Theorem 3"),
    slip="wording",
    title="A short backward heat flow shows that a prior exists.",
)
@mutant("a narrow component that is wider than the noise", narrow=Rational(11, 10))
def local_extension(narrow: Expr = Rational(9, 10)) -> Steps:
    r"""The heat equation tells precisely which convex rules are Bayes: if $c$ is convex, then $m$
    has a prior exactly when it extends to a bounded solution for nearby times.

    This is how we read Section 3's “identifies precisely when”, with the test that Theorem 3 gives
    for a single marginal. The test is necessary, which is all that the abstract and the conclusion
    say. It is not sufficient: $\tfrac12 N(0, 4) + \tfrac12 N(0, 0.9)$ extends backward for time
    0.45 and has $c'' \ge 0.16$, yet has no prior. Section 1 says “if and only if” of being a
    Gaussian convolution. We do not dispute that where the kernel's variance is free: this mixture
    is such a convolution, with a kernel narrower than the noise.
    """
    wide = S(4)
    u = temperature((G(t + (wide - 1) / 2) + G(t + (narrow - 1) / 2)) / 2)
    says = "The mixture is $u$ at $t = 1/2$. This sum of two bounded kernels is a solution"
    yield identity(u.diff(t), u.diff(x).diff(x), says, where=t > Rational(1, 20))
    parts = [normal_density(y, variance=variance) / 2 for variance in (wide, narrow)]
    curvature = named("c", y**2 / 2 + log(sum(parts)), y, means=CUMULANTS).diff(y).diff(y)
    odds = named("o", parts[0] / parts[1], y)
    precision = (1 / narrow + odds / wide) / (1 + odds)
    spread = odds * (y * (1 / narrow - 1 / wide) / (1 + odds)) ** 2
    says = "Its $c''$, in terms of the odds $o$ of the wide component"
    yield identity(curvature, 1 - precision + spread, says)
    yield less(Rational(47, 100), odds, "The odds are least at $y = 0$")
    o = Symbol("o", positive=True)
    says = "So $c'' > 0.16$, even without its last term"
    yield less(Rational(16, 100), 1 - precision.subs(odds, o), says, where=o > Rational(47, 100))
    yield verdict(is_bayes(density=sum(parts)), "not-bayes", "And still there is no prior")

    deconvolved = (exp((1 - wide) * w**2 / 2) + exp((1 - narrow) * w**2 / 2)) / 2
    yield less(
        1,
        named("ψ", deconvolved, w),
        r"Its characteristic function $\psi$ would exceed 1",
        at={w: 5},
    ).aside()
    bent = temperature(G(t) + G(t).diff(x, 2))
    yield solves(bent, r"Without convexity, $y^2 \varphi(y)$ extends too, as $G_t + G_t''$").aside()
    for name, density in (r"$y^2 \varphi(y)$", "y^2 exp(-y^2/2)"), ("$G_{1/4}$", "exp(-y^2)"):
        yield verdict(is_bayes(density=density), "not-bayes", f"{name} has no prior").aside()


@claim(
    "heat.local-extension.repair",
    source=paper("Section 3, before Theorem 3"),
    uses=["heat.solution", "cited.widder"],
    hypotheses=["The noise is $N(0, 1)$."],
    cites="the converse",
)
@mutant("non-negative only near t = 1/2", earlier=S.Half)
def local_extension_repaired(earlier: Expr = Rational(1, 4)) -> Steps:
    r"""A marginal is Bayes exactly when it extends to a solution of the heat equation that is
    non-negative on all of $0 < t \le 1/2$.

    The steps show that the condition is necessary. That it suffices is Widder's theorem.
    """
    u = heated()
    yield identity(u.subs(t, S.Half), m(x), r"A prior's marginal has the extension $G_t \ast F$")
    yield solves(u, "That is a solution")
    yield positive(u, "It is positive at every time")
    bent = temperature(G(t) + G(t).diff(x, 2))
    says = r"The extension of $y^2 \varphi(y)$ is not"
    yield negative(bent.subs({x: 0, t: earlier}), says).aside()

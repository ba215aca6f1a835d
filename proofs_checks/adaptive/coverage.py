"""Credible balls as confidence sets: when they cover, and when they do not."""

from proofs_checks.adaptive._simulation import coverage, mean, minimax, observe, smooth
from verify.claims import Steps, claim, close, generator, less, mutant, notes
from verify.sequence import (
    EXAMPLES,
    empirical,
    hierarchical,
    hyperposterior,
    plug_in,
)
from verify.sequence.study import METHODS, Method

SELF_SIMILAR = (
    (smooth(0.5), 0.5),
    (smooth(1), 1),
    (smooth(2), 2),
    ("(-1)^j * (1.2 + 0.4*(-1)^j) * j^(-1.5)", 1),
)
DECEPTIVE = ((EXAMPLES["deceptive"], 5e6), ("piecewise(j <= 300, j^(-2.5), j^(-1.5))", 1e8))
WRITTEN = {
    smooth(0.5): r"$\theta_j = j^{-1}$",
    smooth(1): r"$\theta_j = j^{-3/2}$",
    smooth(2): r"$\theta_j = j^{-5/2}$",
    SELF_SIMILAR[3][0]: r"$\theta_j = (0.4 + 1.2(-1)^j)\,j^{-3/2}$",
    DECEPTIVE[0][0]: "the first truth",
    DECEPTIVE[1][0]: "the second truth",
}


@claim(
    "adaptive.coverage",
    source=notes("Adaptive credible balls"),
    uses=[
        "adaptive.self-similar",
        "adaptive.polished-tail",
        "adaptive.bias-variance",
        "cited.adaptive-coverage",
    ],
)
@mutant(
    "the deceptive truth in place of the self-similar ones", truths=((EXAMPLES["deceptive"], 1),)
)
@mutant("α is fixed at 2", methods={"fixed": lambda fit: plug_in(fit.data, 2.0)})
@mutant(
    "α is fixed at 1/4, which covers and is too wide",
    methods={"fixed": lambda fit: plug_in(fit.data, 0.25)},
)
def inflated_balls_cover(
    truths: tuple[tuple[str, float], ...] = SELF_SIMILAR, methods: dict[str, Method] = METHODS
) -> Steps:
    r"""Inflated credible balls of either method cover self-similar truths, with a radius of the
    minimax order $n^{-\beta/(1+2\beta)}$.

    The inflation is $L = 2$. Four truths are tried, at $n = 10^6$ and $10^{10}$, where the theorem
    speaks of all in a class.
    """
    rng = generator()
    for formula, beta in truths:
        for exponent in (6, 10):
            n = 10.0**exponent
            fit = hyperposterior(observe(formula, n, rng))
            for name, method in methods.items():
                balls, case = method(fit), f"{name}, {WRITTEN[formula]}, $n = 10^{{{exponent}}}$"
                yield less(0.95, coverage(balls, 2), "The coverage").on(case)
                size = mean("radius/rate", balls.radius / n ** minimax(beta))
                yield less(size, 2.5, "The posterior's radius over the minimax rate").on(case)


@claim("adaptive.inflation", source=notes("Adaptive credible sets"), by_example=True)
@mutant("the truth has the prior's own amplitude", formula="j^(-1.5)")
@mutant("no inflation", inflation=1.0)
def inflation_is_needed(formula: str = "0.1*j^(-1.5)", inflation: float = 1.5) -> Steps:
    r"""Without inflation, a 95% credible ball can miss even a self-similar truth most of the time.

    The truth is $0.1\,j^{-3/2}$ and $n = 10^8$. The error is only a tenth above the radius, but
    both vary so little that this is enough.
    """
    fit = hyperposterior(observe(formula, 1e8, generator(), 400))
    for name, method in METHODS.items():
        balls = method(fit)
        yield less(coverage(balls, 1), 0.25, "The coverage at $L = 1$").on(name)
        yield less(0.95, coverage(balls, inflation), f"The coverage at $L = {inflation}$").on(name)


@claim("adaptive.deceptive", source=notes("Self-similarity and polished tails"), by_example=True)
@mutant("the self-similar truth in place of the deceptive one", cases=((smooth(1), 5e6),))
def deceptive(cases: tuple[tuple[str, float], ...] = DECEPTIVE) -> Steps:
    r"""At a given $n$, a stretch of small coefficients followed by hidden energy can defeat both
    methods: they infer too much smoothness, and the bias exceeds the radius.

    The first truth is 1 at $j = 1$, zero to $j = 99$ and then $j^{-3/2}$, at $n = 5 \cdot 10^6$. It
    drives $\hat\alpha$ to its cap. The second is $j^{-5/2}$ to $j = 300$ and then $j^{-3/2}$, at
    $n = 10^8$. There $\hat\alpha$ is near 2, so the cap is not to blame. Both have $\beta = 1$.

    Both are self-similar as the notes define it, “for all large $J$”, and both are covered again at
    a larger $n$. They show that coverage cannot be uniform over a class unless its constants, and
    the $J$ from which they hold, are fixed.
    """
    rng = generator()
    for formula, n in cases:
        fit = hyperposterior(observe(formula, n, rng, 400))
        for name, method in METHODS.items():
            balls, case = method(fit), f"{name}, {WRITTEN[formula]}"
            yield less(1.9, mean("α", balls.alpha), r"The $\alpha$ inferred").on(case)
            yield less(
                3, mean("error/radius", balls.error / balls.radius), "The error, in radii"
            ).on(case)
            yield less(coverage(balls, 3), 0.05, "The coverage at $L = 3$").on(case)
    yield less(mean("α̂", fit.maximiser), 2.1, r"For the second, $\hat\alpha$ is below its cap")
    for formula, _ in cases:
        balls = empirical(hyperposterior(observe(formula, 1e12, rng, 50)))
        says = "At $n = 10^{12}$ the energy is no longer hidden: the coverage at $L = 3$"
        yield less(0.8, coverage(balls, 3), says).on(f"empirical, {WRITTEN[formula]}").aside()


@claim(
    "adaptive.empirical-vs-hierarchical",
    source=notes("Empirical versus hierarchical uncertainty"),
    uses=["adaptive.hyperposterior"],
)
@mutant(
    "the hyperposterior's mean is plugged in, and nothing is averaged",
    averaged=lambda fit: plug_in(fit.data, fit.weights @ fit.alphas),
)
@mutant("the self-similar truth in place of the one with a gap", gapped=smooth(1))
def empirical_against_hierarchical(
    averaged: Method = hierarchical, gapped: str = "piecewise(j == 1, 1, j < 10, 0, j^(-1.5))"
) -> Steps:
    r"""The two methods agree for large $n$, and differ where $\alpha$ is weakly identified.

    Let $R_k$ be the hierarchical radius over the empirical one, at $n = 10^k$ and for
    $\theta_j = j^{-3/2}$. Then the coefficients from $j = 2$ to 9 are set to zero, at $n = 5000$,
    which leaves the hyperposterior spread out or bimodal.
    """
    rng = generator()
    ratios = {}
    for exponent in (2, 4, 6, 8):
        fit = hyperposterior(observe(smooth(1), 10.0**exponent, rng))
        ratios[exponent] = mean(f"R_{exponent}", averaged(fit).radius / empirical(fit).radius)
    yield less(1.2, ratios[2], "At $n = 100$ the hierarchical ball is wider")
    for exponent in (4, 6, 8):
        yield less(ratios[exponent], ratios[exponent - 2], "The ratio falls").on(
            f"$n = 10^{exponent}$"
        )
    yield close(ratios[8], 1, "At $n = 10^8$ the radii agree to 1%", within=0.01)
    fit = hyperposterior(observe(gapped, 5000, rng, 400))
    yield less(
        coverage(empirical(fit), 2), 0.3, "With the gap, empirical Bayes at $L = 2$ seldom covers"
    )
    yield less(0.85, coverage(averaged(fit), 2), "Hierarchical Bayes mostly does")

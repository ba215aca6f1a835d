"""The estimators of Section 2, fitted to simulated data: which are Bayes, and which exist."""

import numpy as np
from scipy import sparse
from scipy.integrate import quad
from scipy.sparse.linalg import spsolve
from scipy.special import ndtr, ndtri
from sympy import Expr, Function, Rational, Symbol, integrate, log, sqrt, symbols

from proofs_checks._notation import F, m, phi
from verify.claims import (
    Evidence,
    Steps,
    at_most,
    claim,
    close,
    generator,
    identity,
    less,
    mutant,
    negative,
    nonnegative,
    notes,
    paper,
    positive,
    quantity,
    refuted,
    verdict,
)
from verify.decide import is_bayes
from verify.estimators import Fit, fit
from verify.estimators.methods.convex_mle import StepRule
from verify.estimators.sample import Array
from verify.symbolic import named

y, b0, b1, b2 = symbols("y beta_0 beta_1 beta_2", real=True)
A, h, rho, n = symbols("A h rho n", positive=True)


def observations(size: int, mean: float = 2) -> Array:
    """Means of ±`mean`, observed with unit noise."""
    return np.resize([-mean, mean], size) + generator().normal(size=size)


def noise(z: Array) -> Array:
    return np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)


def judged(fitted: Fit, expected: str, says: str) -> Evidence:
    assert fitted.answer is not None
    return verdict(fitted.answer, expected, says).on(f"{fitted.data.n} simulated values")


@claim("estimators.lindsey", source=paper("Sections 2.2 and 3"), uses=["polynomial.theorem"])
@mutant("degree 2 among the degrees that fail", degrees=(2, 3))
@mutant("means of ±1, for which the line does shrink", far=1)
def lindsey(degrees: tuple[int, ...] = (3, 4, 7), far: float = 6) -> Steps:
    r"""Lindsey's rule of degree $K \ge 3$ is not Bayes, unless the fitted coefficients beyond the
    quadratic all vanish. Of degree 2 it is linear.

    That line need not shrink. The regression sees only the range of the data, so nothing keeps
    $\beta_2$ negative. It has a proper prior when its slope $1 + 2\beta_2$ lies in $[0, 1)$.
    """
    data = observations(500)
    for degree in degrees:
        yield judged(
            fit(data, "lindsey", degree=degree), "not-bayes", f"The fit of degree {degree}"
        )
    yield identity(
        y + named("ℓ", b0 + b1 * y + b2 * y**2, y).diff(y),
        b1 + (1 + 2 * b2) * y,
        r"Tweedie's formula makes a line of a quadratic $\ell = \log m$",
    )
    yield judged(fit(data, "lindsey", degree=2), "bayes", "The fit of degree 2 has a normal prior")
    line = fit(observations(100, far), "lindsey", degree=2).posterior(np.array([0.0, 1.0])).mean
    says = r"For means of $\pm 6$, its slope exceeds 1"
    yield less(1, quantity("slope", line[1] - line[0]), says).on("100 simulated values").aside()


@claim(
    "estimators.npmle-dual",
    source=paper("Section 3, after Koenker & Mizera (2014)"),
    outline=True,
    cites="the existence of a best prior",
    uses=["cited.lindsay"],
)
@mutant("the dual objective with the wrong sign", sign=-1)
def npmle_dual(sign: int = 1) -> Steps:
    r"""The NPMLE has a convex dual in $n$ variables: maximise $\sum \log \nu_i$, subject to
    $\sum \nu_i \varphi(y_i - \mu) \le n$ for every $\mu$. For any such $\nu$ and any prior,
    $\sum \log m(y_i) \le -\sum \log \nu_i$, with equality at the NPMLE and $\nu_i = 1/m(y_i)$.

    Add the first two steps over the observations. By the constraint, the right sides add up to at
    most 0. The third step shows that the NPMLE's $\nu$ meets the constraint, since no atom can be
    mixed in with profit.
    """
    nu, height, share = symbols("nu m t", positive=True)
    mu = F.variable
    says = r"For each observation, with $m = m(y_i)$. Equality holds at $\nu = 1/m$"
    yield at_most(log(height) + sign * log(nu), nu * height - 1, says)
    says = "The right side is the prior's average of this observation's part of the constraint"
    yield identity(nu * m(y) - 1, F.integral(nu * phi(y - mu) - 1), says)
    atom = phi(y - Symbol("a", real=True))
    mixed = named("ℓ", log((1 - share) * m(y) + share * atom), share)
    says = r"Mix in a share $t$ of an atom at $a$. The log-likelihood starts with this slope"
    yield identity(mixed.diff(share).subs(share, 0), atom / m(y) - 1, says)


@claim(
    "estimators.npmle",
    source=paper("Sections 2.1 and 3"),
    uses=["tweedie.mean", "estimators.npmle-dual", "cited.lindsay"],
    cites="the general bound on the atoms",
)
@mutant("the solver's starting point taken for its answer", max_steps=0)
def npmle(max_steps: int = 300) -> Steps:
    r"""Among all priors, the likelihood of $n$ observations is greatest at one with at most $n$
    atoms, and its rule is Bayes. If $D(\mu) = \frac1n \sum \varphi(y_i - \mu)/m(y_i)$ is at most
    $1 + \varepsilon$, then no prior gains more than $\varepsilon$ in mean log-likelihood."""
    for size in (2, 10, 500):
        data, instance = observations(size), f"{size} simulated values"
        fitted = fit(data, "npmle", max_steps=max_steps)
        assert fitted.prior is not None
        atoms, weights = fitted.prior.atoms, fitted.prior.weights
        yield at_most(
            quantity("sup D − 1", fitted.kkt_gap), 1e-6, r"The gap $\sup D - 1$ is nil"
        ).on(instance)
        yield at_most(quantity("atoms", len(atoms)), size, "There are at most $n$ atoms").on(
            instance
        )
    marginal = noise(data[:, None] - atoms) @ weights

    def D(mu: Array) -> Array:
        return (noise(data[:, None] - mu) / marginal[:, None]).mean(axis=0)

    worst = quantity("max |D − 1|", np.abs(D(atoms) - 1).max())
    yield close(worst, 0, "$D = 1$ on the atoms", within=1e-6).on(instance)
    highest = quantity("max D", D(np.linspace(data.min(), data.max(), 4001)).max())
    yield at_most(highest, 1 + 1e-6, "Worked out afresh, $D$ is no higher between them")
    ratio = Symbol("r", positive=True)
    yield at_most(
        log(ratio),
        ratio - 1,
        "So a rival prior gains at most the mean of its likelihood ratios $r$, less 1. That is its "
        "average of $D - 1$",
    )
    yield judged(fitted, "bayes", "The fitted marginal has a prior")


MU = np.linspace(-12, 12, 481)
SLAB = np.exp(-(MU**2) / 18)
EFFECTS = {
    "normal": np.exp(-(MU**2) / 2),
    "heavy-tailed": (3 + MU**2) ** -2,
    "skewed": np.exp(-MU / 1.5) * (MU >= 0),
    "two-point": np.isclose(abs(MU), 2) * 1.0,
    "sparse": 0.9 * np.isclose(MU, 0) + 0.1 * SLAB / SLAB.sum(),
}


@claim(
    "estimators.coverage",
    source=notes("Adaptive credible sets"),
    uses=["estimators.npmle"],
    by_example=True,
)
@mutant("the plug-in sd, which takes the fitted prior for the true one", plug_in=True)
@mutant("the sd doubled, which covers and is too wide", padding=2)
def coverage(plug_in: bool = False, padding: float = 1, size: int = 10) -> Steps:
    r"""With a prior on the prior, the NPMLE's mean $\pm 1.96$ sd and its 95% interval can cover 90%
    of ten effects, and 85% of the most extreme, and the sd is not padded.

    For each of five priors the sample is a typical one: the quantiles of the marginal. Given it,
    the chance that an effect is covered comes from Bayes' rule under the true prior.
    """
    extremes, variance, error = [], 0.0, 0.0
    for name, prior in EFFECTS.items():
        marginal = ndtr(MU[::4, None] - MU) @ prior / prior.sum()
        data = np.interp((np.arange(size) + 0.5) / size, marginal, MU[::4])
        truth = prior * np.exp(-((data[:, None] - MU) ** 2) / 2)
        truth /= truth.sum(axis=1, keepdims=True)
        fitted, instance = fit(data), f"{size} {name} effects"
        mean, sd, lower, upper = (column[:, None] for column in fitted.estimate(data))
        sd = np.sqrt(fitted.implied_variance(data))[:, None] if plug_in else padding * sd
        near = (truth * (abs(MU - mean) <= 1.96 * sd)).sum(axis=1)
        inside = (truth * (lower <= MU) * (upper >= MU)).sum(axis=1)
        variance += float(np.sum(sd**2))
        error += float(np.sum(truth * (MU - mean) ** 2))
        for rule, chances in (r"mean $\pm 1.96$ sd", near), ("the interval", inside):
            covered = quantity("coverage", chances.mean())
            yield less(0.9, covered, f"The coverage of {rule}").on(instance)
        extremes.append(min(near[-1], inside[-1]))
    says = "The lesser of the two coverages at the largest value"
    yield less(0.85, quantity("coverage", np.mean(extremes)), says).on("the five samples together")
    says = "The sd over the true error, both as root mean squares"
    ratio = quantity("sd / error", np.sqrt(variance / error))
    yield less(ratio, 1.6, says).on("the five samples together")


@claim("estimators.convex-mle", source=paper("Section 3"), uses=["convexity.gaussian"])
@mutant("a kernel estimate, whose c need not be convex, as the rival", rival="kde")
def convex_mle(rival: str = "npmle") -> Steps:
    r"""Koenker and Mizera's fit has a piecewise linear $c$, so its rule is a non-decreasing step
    function, which is not Bayes. It is at least as likely as the NPMLE, whose $c$ is convex too."""
    data, instance = observations(100), "100 simulated values"
    fitted = fit(data, "convex-mle")
    assert isinstance(fitted.rule, StepRule)
    knots, levels = fitted.rule.knots, fitted.rule.levels

    def c(y: Array) -> Array:
        return y**2 / 2 + fitted.posterior(y).log_marginal

    edges = np.concatenate([[-15], knots, [15]])
    chords = np.diff(c(edges)) / np.diff(edges)
    yield close(
        quantity("max |δ − c′|", np.abs(chords - levels).max()),
        0,
        "Between knots, the rule is the slope of $c$",
        within=1e-8,
    ).on(instance)
    yield positive(quantity("least step", np.diff(levels).min()), "Every step is upward").on(
        instance
    )
    mass = quad(lambda y: np.exp(c(np.array(y)) - y**2 / 2), -15, 15, points=knots, limit=200)[0]
    yield close(quantity("∫ m dy", mass), 1, "$m$ is a density", within=1e-8).on(instance)
    other = fit(data, rival, bandwidth=0.05 if rival == "kde" else None)
    yield at_most(
        quantity("ℓ(NPMLE)", other.mean_log_likelihood),
        quantity("ℓ(fit)", fitted.mean_log_likelihood),
        r"Its mean log-likelihood $\ell$ is no lower",
    ).on(instance)
    yield judged(fitted, "not-bayes", "No prior gives a step")


@claim(
    "estimators.score-matching-programme",
    source=paper("Section 2.1"),
    hypotheses=[r"$\rho > 0$. The unknowns are the values of $\ell$ on a grid of step $h$."],
    outline=True,
)
@mutant("the constraint put on log m itself", carrier=0 * y)
@mutant("the penalty rewarded", penalty=-rho)
def quadratic_programme(carrier: Expr = y**2 / 2, penalty: Expr = rho) -> Steps:
    r"""Penalised score matching, with $c$ convex on a grid, is a convex quadratic programme.

    The differences that stand for $s = \ell'$ and $s'$ are linear in the unknowns. The objective is
    a sum, with non-negative weights, of terms like $J$ below. That the programme is convex does not
    make its minimum meaningful: see `estimators.score-matching`.
    """
    t, s, slope, u, change = symbols("t s r u v", real=True)
    moved, tilted = s + t * u, slope + t * change
    J = named("J", moved**2 + 2 * tilted + penalty * tilted**2, t)
    says = (
        "Move $s$ and $r = s'$ at the rates $u$ and $v$. The objective is quadratic in the time $t$"
    )
    yield identity(J.diff(t).diff(t), 2 * u**2 + 2 * penalty * change**2, says)
    yield nonnegative(J.diff(t).diff(t), "And it is convex")
    ell = Function("ell", real=True)
    left, middle, right = (
        named(
            "c",
            (carrier + ell(y)).subs(y, at),
            at,
            means=r"$c = y^2/2 + \ell$, where $\ell = \log m$.",
        )
        for at in (y - h, y, y + h)
    )
    yield identity(
        left - 2 * middle + right,
        h**2 + ell(y - h) - 2 * ell(y) + ell(y + h),
        "Convexity of $c$ at a grid point is a linear inequality in the unknowns",
    )


def bump_objective(order: int) -> Expr:
    """(1/n)Σ[s² + 2s′] + ρ∫(s^(order))², where s is a bump of half-width h at each observation."""
    s = -A * y * (1 - y**2 / h**2) ** 2
    fit = (s**2 + 2 * s.diff(y)).subs(y, 0)
    penalty = rho * n * integrate((s.diff(y, order) ** 2).expand(), (y, -h, h))
    return named(
        "J",
        fit + penalty,
        A,
        h,
        means="$J(A, h)$ is the objective when $s = -Ay(1 - y^2/h^2)^2$ about each observation.",
    )


def grid_minimum(order: int, step: float) -> float:
    """The least objective over scores that are linear between grid points: 10 values, ρ = 0.01."""
    data = 2 * ndtri((np.arange(10) + 0.5) / 10)
    size = round(8 / step) + 1
    cell, along = np.divmod((data + 4) / step, 1)
    values = sparse.eye_array(size, format="csr")
    left, right = values[cell.astype(int)], values[cell.astype(int) + 1]
    s = left * (1 - along)[:, None] + right * along[:, None]
    mean_slope = (right - left).mean(axis=0) / step
    derivative = values
    for _ in range(order):
        derivative = (derivative[1:] - derivative[:-1]) / step
    gram = s.T @ s / len(data) + 0.01 * step * derivative.T @ derivative
    return float(-mean_slope @ spsolve(gram.tocsc(), mean_slope))


@refuted(
    "estimators.score-matching",
    source=paper("Section 2.1"),
    uses=["risk.hyvarinen"],
    title="Penalised score matching has a minimum.",
)
@mutant("the penalty on the third derivative", order=2)
def score_matching(order: int = 1) -> Steps:
    r"""The objective $\frac1n \sum [s(y_i)^2 + 2s'(y_i)] + \rho \int (\ell'')^2$, with
    $s = \ell'$, can be minimised.

    It is unbounded below. A narrow dip in $s'$ at each observation gains by its depth, and the
    penalty vanishes with its width. A solver on a grid returns an artefact of the grid.
    """
    objective = bump_objective(order)
    yield identity(
        objective,
        -2 * A + Rational(256, 315) * rho * n * A**2 * h,
        "Put a bump of slope $-A$ at each observation, so narrow that no two overlap",
    )
    steep = objective.subs(h, 315 / (256 * rho * n * A))
    yield identity(steep, -A, "Narrow the bumps as they steepen: there is no lower bound")
    slope = named("s", -y * (1 - y**2) ** 2, y).diff(y)
    says = "With $A = 1$ the bumps keep $c$ convex. Here $y$ is in units of $h$"
    yield at_most(-1, slope, says, where=[y >= -1, y <= 1])
    yield identity(
        objective.subs(A, 1),
        -2 + Rational(256, 315) * rho * n * h,
        r"They approach $-2$, the least that $s' \ge -1$ allows, and shrink no observation at all",
    )
    coarse, fine, finest = (grid_minimum(order, step) for step in (0.1, 0.01, 0.001))
    yield negative(
        quantity("J_{0.01} − J_{0.1}", fine - coarse),
        "A grid of step $h$ gives a minimum $J_h$, which a finer grid lowers",
    ).aside()
    drops = quantity(
        "(J_{0.001} − J_{0.01})/(J_{0.01} − J_{0.1})", (finest - fine) / (fine - coarse)
    )
    yield close(drops, 10, "Each tenfold refinement lowers it ten times as far", within=0.5).aside()


@claim(
    "estimators.score-matching.repair",
    source=paper("Section 2.1"),
    uses=["risk.hyvarinen"],
    hypotheses=["The observations span an interval of length $L > 0$."],
    outline=True,
)
@mutant("the penalty as printed", order=1)
def third_derivative(order: int = 2) -> Steps:
    r"""With the penalty $\rho \int (\ell''')^2$ the objective is at least $-2n/L^2 - L/\rho$.

    On an instance, its minimum on a grid settles as the grid is refined.
    """
    first, last = symbols("s_1 s_n", real=True)
    L, P = symbols("L P", positive=True)
    # Somewhere s′ equals its chord. From there it moves by at most √(L·P), where P = ∫(s″)².
    least_slope = (last - first) / L - sqrt(L * P)
    squares = ((first - n / L) ** 2 + (last + n / L) ** 2) / n + rho * (
        sqrt(P) - sqrt(L) / rho
    ) ** 2
    yield identity(
        (first**2 + last**2) / n + 2 * least_slope + rho * P,
        squares - 2 * n / L**2 - L / rho,
        r"By Cauchy–Schwarz, $s'$ is within $\sqrt{LP}$ of its chord, where $P = \int (s'')^2$. "
        "Keep the two outer observations' $s^2$, and complete the squares",
    )
    yield nonnegative(squares, "So the objective is bounded below")
    coarse, fine, finest = (grid_minimum(order, step) for step in (0.1, 0.01, 0.001))
    late = quantity("|J_{0.001} − J_{0.01}|", abs(finest - fine))
    early = quantity("|J_{0.01} − J_{0.1}|/5", abs(fine - coarse) / 5)
    step = less(late, early, "The minimum $J_h$ on a grid of step $h$ settles")
    yield step.on(r"10 values, $\rho = 0.01$").aside()


@claim("estimators.robbins", source=paper("Section 1.1"), uses=["tweedie.robbins"])
@mutant("a sample of zeros alone, which a point mass at 0 explains", frequencies=(9,))
@mutant("no error in the frequency of threes", error="0")
@mutant("y in place of y + 1", factor="y")
def robbins(
    frequencies: tuple[int, ...] = (51, 25, 12, 8, 4), error: str = "1/1000", factor: str = "y + 1"
) -> Steps:
    r"""Robbins's rule $(y + 1)\, m(y + 1)/m(y)$ need not be Bayes when $m$ is estimated.

    A Bayes rule is a ratio of successive moments. Observed frequencies break that at the largest
    count, where the rule is 0, and a small error at one count can be enough.
    """
    sample = fit(range(len(frequencies)), "robbins", frequency=frequencies)
    assert sample.answer is not None
    yield verdict(sample.answer, "not-bayes", "The rule of a sample's frequencies")

    def rule(m: str) -> str:
        return f"({factor})*({m.format(y='(y + 1)')})/({m.format(y='y')})"

    exact = is_bayes(rule=rule("2^(-{y})"), noise="poisson")
    yield verdict(exact, "bayes", "With the true marginal $2^{-y-1}$, it is Bayes")
    moved = is_bayes(rule=rule(f"2^(-{{y}}) + ({error})*({{y}} == 3)"), noise="poisson")
    yield verdict(moved, "not-bayes", "An error of 0.8% in $m(3)$ leaves no prior")

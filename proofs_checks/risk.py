"""Risk: Stein's unbiased estimate, score matching, James–Stein, and admissibility."""

from sympy import Expr, Function, Rational, S, Symbol, exp, gamma, log, symbols, tanh

from proofs_checks._notation import E, Var, m, normal
from verify.claims import (
    Steps,
    claim,
    close,
    identity,
    less,
    mutant,
    paper,
    positive,
    quantity,
    refuted,
)
from verify.symbolic import named, normal_expectation

y, z, mu, action = symbols("y z mu a", real=True)
sigma, V, total = symbols("sigma V S", positive=True)


def unknown(name: str, **assumptions: bool) -> Expr:
    """Any function of y."""
    return named(name, Function(name, **assumptions)(y), y, means="")


def derivative(f: Expr) -> Expr:
    """The derivative in y, shown as it is before it is worked out."""
    return named("∂_y (#1)", f.diff(y), f, means="")


def sure(correction: Expr, sigma: Expr = 1) -> Expr:
    """Stein's estimate of the risk of the rule y + correction."""
    return sigma**2 + correction**2 + 2 * sigma**2 * correction.diff(y)


@claim(
    "risk.sure",
    source=paper("Section 1.1"),
    hypotheses=[
        r"The rule is $y + h(y)$, with $h$ absolutely continuous and $E h^2$ and $E|h'|$ finite, "
        "so that a derivative integrates to zero. For a vector, add over the coordinates."
    ],
    outline=True,
)
@mutant("the first form taken for the risk itself", fresh_noise=0)
def unbiased(fresh_noise: Expr = sigma**2) -> Steps:
    r"""SURE is unbiased in both forms: $\sigma^2 + h^2 + 2\sigma^2 h'$ for the risk, and
    $(\hat{y} - y)^2 + 2\sigma^2 \hat{y}'$ for the error in predicting a new observation."""
    h = unknown("h", real=True)
    rule, density = y + h, normal(y, mu, sigma**2)
    yield identity(
        (sure(h, sigma) - (rule - mu) ** 2) * density,
        derivative(sigma**2 * (y - mu + 2 * h) * density),
        "Stein's lemma: the estimate's error, times the density, is a derivative, so its mean is 0",
    )
    fitted = named("δ", rule, y)
    yield identity(
        (fitted - y) ** 2 + 2 * sigma**2 * fitted.diff(y),
        sure(h, sigma) + fresh_noise,
        "For the rule $\\delta = \\hat y$, the other form adds the variance of the new observation",
    )
    risk, estimate = (
        normal_expectation(f.subs(y, 1 + z), z, growth=(10, 2))
        for f in ((tanh(y) - 1) ** 2, sure(tanh(y) - y))
    )
    says = "The risk, against the mean of SURE"
    yield (
        close(quantity("risk", risk), quantity("E(SURE)", estimate), says, within=1e-30)
        .on(r"rule $\tanh y$, $\mu = 1$")
        .aside()
    )


@claim(
    "risk.hyvarinen",
    source=paper("Section 1.1"),
    uses=["risk.sure", "tweedie.mean"],
    hypotheses=["$s\\,m$ vanishes at infinity, where $m$ is the true marginal."],
)
@mutant("the objective without its ½", half=1)
def score_matching(half: Expr = Rational(1, 2)) -> Steps:
    r"""For the rule $y + s(y)$, SURE is $1 + 2J$, where $J = s^2/2 + s'$ is Hyvärinen's
    score-matching objective."""
    s, m = unknown("s", real=True), unknown("m", positive=True)
    objective, truth = named("J", half * s**2 + s.diff(y)), log(m).diff(y)
    yield identity(
        (s - truth) ** 2 * m / 2,
        (objective + truth**2 / 2) * m - derivative(s * m),
        "$J$ is the Fisher divergence, but for a constant and a derivative",
    )
    yield identity(named("SURE", sure(s)), 1 + 2 * objective, "Stein's estimate, with $h = s$")


@claim("risk.linear-rule", source=paper("Section 3"), uses=["tweedie.mean"])
@mutant("V taken for the prior's variance", factor=V / (1 + V))
def linear_rule(factor: Expr = 1 - 1 / V) -> Steps:
    r"""The marginal $N(0, V)$ gives the rule $\delta(y) = (1 - 1/V)\,y$."""
    marginal = named("m", normal(y, S.Zero, V), y)
    yield identity(y + log(marginal).diff(y), factor * y, "Tweedie's formula")


@claim(
    "risk.james-stein",
    source=paper("Sections 1 and 3"),
    uses=["risk.sure", "risk.linear-rule"],
    hypotheses=[r"$n \ge 3$.", r"For unbiasedness, each $y_i$ is $N(0, V)$."],
    outline=True,
)
@mutant("n in place of n − 2, as the method of moments has it", lost=0)
def james_stein(lost: int = 2) -> Steps:
    r"""With $S = \sum y_i^2$, $(n - 2)/S$ is unbiased for $1/V$, and the rule
    $(1 - (n - 2)/S)\,y$ has a smaller risk than $y$ for every $\mu$.

    Section 1 credits the method of moments. That gives $n/S$; unbiasedness gives $n - 2$.
    """
    n, others = symbols("n R", positive=True)

    def density(freedom: Expr) -> Expr:
        scale = (2 * V) ** (freedom / 2) * gamma(freedom / 2)
        law = total ** (freedom / 2 - 1) * exp(-total / (2 * V)) / scale
        return named(
            "f_{#1}(#2)", law, freedom, total, means=r"$f_n$ is the density of $V\chi^2_n$."
        )

    shrink = (n - lost) / total
    says = r"$S \sim V\chi^2_n$ has the density $f_n$. Integrate over $S$: this is unbiasedness"
    yield identity(shrink * density(n), density(n - 2) / V, says, where=n >= 3)
    says = "Likewise $S/n$ is unbiased for $V$, which is the method of moments"
    yield identity(total / n * density(n), V * density(n + 2), says).aside()

    squares = named(
        "S",
        y**2 + others,
        means="$S = y^2 + R$, where $R$ is the other coordinates' sum of squares.",
    )
    weight, constant = shrink**2 + 4 * shrink / total, -2 * shrink
    yield identity(
        named(
            "SURE_i",
            sure((-shrink * y).subs(total, y**2 + others)),
            means="$\\operatorname{SURE}_i$ is Stein's estimate of the risk in one coordinate.",
        )
        - 1,
        (weight * y**2 + constant).subs(total, squares),
        "What one coordinate $y$ adds to SURE, beyond the risk 1 of leaving it alone",
    )
    excess = named("SURE", n + weight * total + n * constant, means="")
    says = r"Sum over the coordinates, whose squares add up to $S$"
    yield identity(excess, n - (n - 2) ** 2 / total, says)
    yield less(excess, n, "So SURE is always below the risk of $y$", where=n >= 3)


@refuted(
    "risk.admissible",
    source=paper("Section 4"),
    slip="wording",
    title="Every Bayes rule of finite risk is admissible.",
)
@mutant("the rule (0, 1) itself", on_success=1)
def dominated_bayes_rule(on_success: int = 2) -> Steps:
    r"""A Bayes rule for a proper prior is admissible if its Bayes risk is finite.

    Toss one coin with chance $\theta$, under squared error and the prior that is sure of
    $\theta = 0$. The rule that says 0 after a failure and 2 after a success has Bayes risk 0, so it
    is Bayes. Saying 1 in place of 2 lowers the risk by $\theta(3 - 2\theta)$. The word "unique" is
    missing; the passage that the paper goes on to quote has it.
    """
    theta = Symbol("theta", real=True)
    rule, rival = (
        named(
            "R",
            (1 - theta) * theta**2 + theta * (a - theta) ** 2,
            theta,
            a,
            means=r"$R(\theta, a) = (1 - \theta)\theta^2 + \theta(a - \theta)^2$.",
        )
        for a in (on_success, 1)
    )
    says = r"$R(\theta, a)$ is the risk of saying $a$ after a success. Our rule has Bayes risk 0"
    yield identity(rule.subs(theta, 0), 0, says)
    yield identity(rival.subs(theta, 0), 0, "So has its rival")
    says = r"The rival is better at every other $\theta$"
    yield less(rival, rule, says, where=[theta > 0, theta <= 1])


@claim(
    "risk.admissible.repair",
    source=paper("Section 4"),
    hypotheses=["The prior is proper, the loss is squared error, and the Bayes risk is finite."],
    outline=True,
)
@mutant("the observation itself as the Bayes rule", best=y)
def unique_bayes_rule(best: Expr | None = None) -> Steps:
    r"""A Bayes rule that is unique is admissible, and for normal means it is unique.

    A rule that dominated it would have no greater Bayes risk, so it would be Bayes as well. What
    remains to check is uniqueness: any other rule pays $\int (a - \delta)^2 m\,dy$ more.
    """
    yield identity(
        E((action - mu) ** 2),
        (action - (best or E(mu))) ** 2 + Var(mu),
        r"The posterior loss of saying $a$ is least at the posterior mean alone",
    )
    yield positive(m(y), "And every $y$ counts")

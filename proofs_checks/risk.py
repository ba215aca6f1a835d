"""Risk: Stein's unbiased estimate, score matching, James–Stein, and admissibility."""

from sympy import Expr, Function, Integral, Rational, Symbol, exp, gamma, log, oo, symbols, tanh

from verify.claims import (
    Steps,
    claim,
    close,
    identity,
    less,
    mutant,
    negative,
    paper,
    positive,
    refuted,
)
from verify.symbolic import AnyPrior, NormalMeans, normal_density, normal_expectation

y, z, mu, action = symbols("y z mu a", real=True)
sigma, V, total = symbols("sigma V S", positive=True)
h = Function("h", real=True)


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
)
@mutant("the first form taken for the risk itself", fresh_noise=0)
def unbiased(fresh_noise: Expr = sigma**2) -> Steps:
    r"""SURE is unbiased in both forms: $\sigma^2 + h^2 + 2\sigma^2 h'$ for the risk, and
    $(\hat{y} - y)^2 + 2\sigma^2 \hat{y}'$ for the error in predicting a new observation."""
    rule, density = y + h(y), normal_density(y, mu, sigma**2)
    yield identity(
        (sure(h(y), sigma) - (rule - mu) ** 2) * density,
        (sigma**2 * (y - mu + 2 * h(y)) * density).diff(y),
        "Stein's lemma: the estimate's error is a derivative",
    )
    yield identity(
        (rule - y) ** 2 + 2 * sigma**2 * rule.diff(y),
        sure(h(y), sigma) + fresh_noise,
        "The other form adds the variance of the new observation",
    )
    risk, estimate = (
        normal_expectation(f.subs(y, 1 + z), z, growth=(10, 2))
        for f in ((tanh(y) - 1) ** 2, sure(tanh(y) - y))
    )
    yield close(risk, estimate, within=1e-30).on(r"rule $\tanh y$, $\mu = 1$").aside()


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
    s, m = Function("s", real=True)(y), Function("m", positive=True)(y)
    objective, truth = half * s**2 + s.diff(y), log(m).diff(y)
    yield identity(
        (s - truth) ** 2 * m / 2,
        (objective + truth**2 / 2) * m - (s * m).diff(y),
        "$J$ is the Fisher divergence, but for a constant and a derivative",
    )
    yield identity(sure(s), 1 + 2 * objective)


@claim("risk.linear-rule", source=paper("Section 3"), uses=["tweedie.mean"])
def linear_rule() -> Steps:
    r"""The marginal $N(0, V)$ gives the rule $\delta(y) = (1 - 1/V)\,y$."""
    yield identity(y + log(normal_density(y, variance=V)).diff(y), (1 - 1 / V) * y)


k = Symbol("k", integer=True, nonnegative=True)


@claim(
    "risk.james-stein",
    source=paper("Sections 1 and 3"),
    uses=["risk.sure", "risk.linear-rule"],
    hypotheses=[r"$n \ge 3$, written $n = 3 + k$.", r"For unbiasedness, each $y_i$ is $N(0, V)$."],
)
@mutant("n in place of n − 2, as the method of moments has it", lost=0)
def james_stein(lost: int = 2) -> Steps:
    r"""With $S = \sum y_i^2$, $(n - 2)/S$ is unbiased for $1/V$, and the rule
    $(1 - (n - 2)/S)\,y$ has a smaller risk than $y$ for every $\mu$.

    Section 1 credits the method of moments. That gives $n/S$; unbiasedness gives $n - 2$.
    """
    n = 3 + k
    chi_squared = total ** (n / 2 - 1) * exp(-total / (2 * V)) / ((2 * V) ** (n / 2) * gamma(n / 2))

    def expectation(statistic: Expr) -> Expr:
        return Integral(statistic * chi_squared, (total, 0, oo))

    yield identity(expectation((n - lost) / total), 1 / V, r"Unbiased, as $S \sim V \chi^2_n$")
    yield identity(expectation(total / n), V, "The method of moments").aside()

    others = Symbol("R", positive=True)
    shrink = (n - lost) / total
    weight, constant = shrink**2 + 4 * shrink / total, -2 * shrink
    yield identity(
        sure((-shrink * y).subs(total, y**2 + others)) - 1,
        (weight * y**2 + constant).subs(total, y**2 + others),
        "What one coordinate adds to SURE is linear in $y^2$",
    )
    excess = weight * total + n * constant
    yield negative(excess, "Summed over the coordinates, SURE is always below the risk $n$ of $y$")
    at_zero = n + expectation(excess.factor()).subs(V, 1)
    yield identity(at_zero, 2, r"The risk at $\mu = 0$").aside()


@refuted("risk.admissible", source=paper("Section 4"), slip="wording")
@mutant("the rule (0, 1) itself", on_success=1)
def dominated_bayes_rule(on_success: int = 2) -> Steps:
    r"""A Bayes rule for a proper prior is admissible if its Bayes risk is finite.

    Toss one coin with chance $\theta$, under squared error and the prior that is sure of
    $\theta = 0$. The rule that says 0 after a failure and 2 after a success has Bayes risk 0, so it
    is Bayes. Saying 1 in place of 2 lowers the risk by $\theta(3 - 2\theta)$. The word "unique" is
    missing; the passage that the paper goes on to quote has it.
    """
    theta, odds_against = Symbol("theta", real=True), Symbol("s", nonnegative=True)
    rule, rival = ((1 - theta) * theta**2 + theta * (a - theta) ** 2 for a in (on_success, 1))
    yield identity(rule, rival, "Both have Bayes risk 0", at={theta: 0})
    yield identity(rule, 0, "which no rule can beat", at={theta: 0})
    yield less(
        rival,
        rule,
        r"The rival is better at every $\theta = 1/(1 + s)$ in $(0, 1]$",
        at={theta: 1 / (1 + odds_against)},
    )


@claim(
    "risk.admissible.repair",
    source=paper("Section 4"),
    hypotheses=["The prior is proper, the loss is squared error, and the Bayes risk is finite."],
)
def unique_bayes_rule() -> Steps:
    r"""A Bayes rule that is unique is admissible, and for normal means it is unique.

    A rule that dominated it would have no greater Bayes risk, so it would be Bayes as well. What
    remains to check is uniqueness: any other rule pays $\int (a - \delta)^2 m\,dy$ more.
    """
    model = NormalMeans(AnyPrior())
    yield identity(
        model.posterior(y).mean((action - mu) ** 2),
        (action - model.posterior_mean(y)) ** 2 + model.posterior_variance(y),
        r"The posterior loss of saying $a$ is least at $\delta(y)$ alone",
    )
    yield positive(model.marginal(y), "and every $y$ counts, as $m > 0$")

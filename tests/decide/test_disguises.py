"""Marginals of random priors, written out here by hand and then disguised or perturbed."""

from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from verify.decide import is_bayes

locations = st.fractions(-4, 4, max_denominator=6)
positives = st.fractions(Fraction(1, 4), 4, max_denominator=6)
sigmas = st.sampled_from([Fraction(1), Fraction(1, 2), Fraction(3), Fraction(7, 10)])


@st.composite
def components(draw, sigma):
    """The marginal of one prior, up to a positive factor, and its derivative."""
    a, b, weight = draw(locations), draw(positives), draw(positives)
    u = f"(y - ({a}))"
    family = draw(st.sampled_from(["atom", "normal", "square", "uniform", "Laplace"]))
    v = sigma**2 + (0 if family == "atom" else b)
    gaussian = f"exp(-{u}^2/({2 * v}))"
    if family in ("atom", "normal"):
        m, slope = gaussian, f"-{u}/({v})*{gaussian}"
    elif family == "square":  # the prior is (μ − a)²·N(a, b)
        factor = f"({u}^2 + {sigma**2 * v / b})"
        m, slope = f"{factor}*{gaussian}", f"(2*{u} - {factor}*{u}/({v}))*{gaussian}"
    elif family == "uniform":
        m = f"Phi({u}/({sigma})) - Phi(({u} - {b})/({sigma}))"
        slope = f"phi({u}, 0, {sigma}) - phi({u}, {b}, {sigma})"
    else:
        right, left = (f"exp(-({s}{u})*({b}))*Phi(({s}{u})/({sigma}) - {sigma * b})" for s in "+-")
        m, slope = f"{right} + {left}", f"({b})*({left} - {right})"
    return f"({weight})*({m})", f"({weight})*({slope})"


@st.composite
def true_formulas(draw):
    sigma = draw(sigmas)
    parts = draw(st.lists(components(sigma), min_size=1, max_size=3))
    m, slope = (" + ".join(column) for column in zip(*parts, strict=True))
    forms = {"density": m, "log_density": f"log({m})", "rule": f"y + ({sigma**2})*({slope})/({m})"}
    kind = draw(st.sampled_from(list(forms)))
    return kind, forms[kind], sigma


DISGUISES = [
    "(F)*(1 + y^2)/(1 + y^2)",
    "(F)*(y - 1)/(y - 1)",
    "(F)*(cosh(y)^2 - sinh(y)^2)",
    "(F)*(sin(2*y)^2 + cos(2*y)^2)",
    "(F) + (y + 1)^3 - y^3 - 3*y^2 - 3*y - 1",
    "(F) + abs(y) - sqrt(y^2)",
    "(F) + max(y, 1) + min(y, 1) - y - 1",
    "(F)*exp(log(2 + cos(y)))/(2 + cos(y))",
    "(F)*(sigmoid(y) + sigmoid(-y))",
    "(F)*(Phi(y) + Phi(-y))",
    "piecewise(y < 1/3, F, (F)*sqrt(4)/2)",
]
disguises = st.lists(st.sampled_from(DISGUISES), max_size=2)

# None is a marginal, a log marginal or a Bayes rule, whatever true one F is.
PERTURBATIONS = {
    "density": [
        "(F)*exp(-EPS*y^4)",
        "(F)/(1 + EPS*y^2)",
        "(F) - EPS*exp(-(y - 9)^2/(2*SIGMA^2))",
        "(F) + EPS*exp(-y^2/SIGMA^2)",
        "(F)*(1 + EPS*abs(y))",
        "(F) - EPS",
    ],
    "log_density": ["F + EPS*y^3", "F - EPS*abs(y - 2)", "F - EPS*log(1 + y^2)"],
    "rule": ["F + EPS*y^2", "F + EPS*max(y, 0)", "F + EPS/(1 + y^2)", "F - EPS*tanh(y)"],
}


def disguised(formula, patterns):
    for pattern in patterns:
        formula = pattern.replace("F", formula)
    return formula


@given(true_formulas(), disguises)
def test_a_disguised_marginal_is_never_convicted_and_is_recognised(case, patterns):
    kind, formula, sigma = case
    answer = is_bayes(**{kind: disguised(formula, patterns)}, sigma=sigma, budget=120)
    assert answer.verdict == "bayes"


@settings(max_examples=30)
@given(true_formulas(), disguises, st.sampled_from(["0.01", "1e-30"]), st.data())
def test_a_perturbed_marginal_is_never_bayes(case, patterns, eps, data):
    kind, formula, sigma = case
    pattern = data.draw(st.sampled_from(PERTURBATIONS[kind]))
    pattern = pattern.replace("EPS", eps).replace("SIGMA", f"({sigma})")
    answer = is_bayes(**{kind: disguised(formula, [pattern, *patterns])}, sigma=sigma, budget=1.5)
    assert answer.verdict in ("not-bayes", "undecided")

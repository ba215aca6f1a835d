"""Steps that several claims share."""

from sympy import Expr, I, cos, exp, re, symbols

from proofs_checks._notation import TRANSFORM
from verify.claims import Steps, at_most, identity, integrated
from verify.symbolic import AnyMeasure, named

x, t, theta = symbols("x t theta", real=True)


def ridge(measure: AnyMeasure, weight: Expr, means: str = TRANSFORM) -> Steps:
    """|M(x + it)| ≤ M(x), where M is the Laplace transform of `weight` times the measure."""
    mu = measure.variable
    height = exp(x * mu) * weight
    yield identity(
        re(exp(-I * theta) * exp((x + I * t) * mu), evaluate=False),
        cos(t * mu - theta) * exp(x * mu),
        r"Turn $M(x + it)$ through an angle $\theta$. Its real part then has this integrand",
    )
    turned = cos(t * mu - theta) * height
    yield integrated(
        named("Re(e^{-iθ} M(#1))", measure.integral(turned), x + I * t, means=""),
        named("M", measure.integral(height), x, means=means),
        r"The ridge: for the right $\theta$, the left side is the modulus",
        pointwise=(turned, height),
        against=measure,
    )


def beyond_quadratic(least: int) -> Steps:
    """A quadratic is of lower order than r^K, for every K from `least` on."""
    r, K = symbols("r K", real=True)
    C = symbols("C", nonnegative=True)
    yield at_most(
        (r**2 + C) / r**K,
        (1 + C) / r,
        r"With any constant $C$, a quadratic over $r^K$ tends to 0. Here $K \ge 3$ is used",
        where=[r >= 1, K >= least],
    )

"""The deconvolution alone, without the other tests that would convict first."""

from contextlib import suppress
from fractions import Fraction

import numpy as np
import pytest

from verify import is_bayes
from verify.decide.bayes import first_accepted
from verify.decide.prior.search import search
from verify.errors import NotShown
from verify.formula import to_numpy
from verify.formula.grammar import parse
from verify.formula.reading import read_subject
from verify.kernel.checks.prior.marginal import is_finite
from verify.kernel.checks.sign.interval import Interval
from verify.kernel.expr.exact.germ import germ

HIDDEN_ZERO = "log(cosh(y)) + log(2 + y^2) - log(cosh(y)*(2 + y^2))"
TRIANGLE = "(y+1)*Phi(y+1) + phi(y+1) - 2*(y*Phi(y) + phi(y)) + (y-1)*Phi(y-1) + phi(y-1)"


def deconvolved(formula, kind="density"):
    subject = read_subject(kind, formula)
    with suppress(NotShown):
        return first_accepted(subject, search(subject))
    return None


@pytest.mark.parametrize(
    "density",
    [
        "exp(-y^2/4) (5+tan(1) cos(y))",
        "exp(-y^2/10) - exp(-y^2/4)/4",
        "exp(-(y - 1)^2/4)*(1 - exp(-1)*sin(y - 2))",
        "exp(-y^2/4)*(y^2 + 10 + y*sin(y))",
        "exp(-y^2/4)*(y^4 + pi*y^2 + 30)",
        "phi(y - 2) + (y^2 + 2)*exp(-y^2/4)",
        "exp(-y^2/40)*(3*cosh(y) + exp(-y^2/40)*cos(y^2/100))",
        "phi(y/2)*Phi(y/4)",
        "phi(y/sqrt(2))*Phi(y/sqrt(2))",
        "erf((y + 1)/2) - erf((y - 1)/2)",
        "exp(-y)*Phi(y - 2)",
        TRIANGLE,
    ],
)
def test_the_printed_prior_has_mass_one_and_convolves_to_the_formula(density):
    prior = deconvolved(density).prior
    step = 1e-3
    grid = np.arange(-80, 80, step) + step / 2
    mu = np.r_[grid, prior.atoms]
    masses = np.r_[to_numpy(parse(prior.density, "mu"))(grid) * step, prior.weights]
    assert masses.sum() == pytest.approx(1, abs=1e-6)
    y = np.array([-2.0, 0.3, 1.5])
    ratios = np.exp(-((y[:, None] - mu) ** 2) / 2) @ masses / to_numpy(parse(density))(y)
    assert ratios == pytest.approx(ratios[0], rel=1e-5)
    assert len(str(prior)) < 250
    assert is_bayes(density=density, prior=prior.formula).proposal == "confirmed"


@pytest.mark.parametrize(
    ("kind", "formula"),
    [
        ("density", "exp(-y^2/4)*abs(y + 5)/(y + 5)"),
        ("density", "exp(-y^2/4)*sqrt((y - 1e9)^2)/(1e9 - y)"),
        ("density", "exp(-y^2/4)*sqrt(y + 100)^2/(y + 100)"),
        ("density", "exp(-y^2/4)*abs(cos(y/100) + 0.999)/(cos(y/100) + 0.999)"),
        ("log-density", "-y^2/4 + 0*log((y - 50)^2 - 1e-60)"),
        ("rule", "y/2 + (tan(1)^2 < y < 2tan(1)^2)"),
        ("rule", "piecewise(exp(y) + y > 1e6, 0, y/2)"),
        ("rule", "piecewise(y > -1e6, y/2)"),
        ("rule", f"y/2 + (y > 5) * ({HIDDEN_ZERO} == 0)"),
        ("rule", f"piecewise(y < 5, y/2, y/2 + 1 - sign({HIDDEN_ZERO})^2)"),
        ("rule", "y/2 + (y > 5) * (exp(4*atan(1)*y) == exp(pi*y))"),
    ],
)
def test_a_prior_for_one_branch_is_not_a_prior_for_the_formula(kind, formula):
    assert deconvolved(formula, kind) is None


@pytest.mark.parametrize(
    "density",
    [
        "3*phi(y, 0, sqrt(10)) + 2*phi(y, 0, sqrt(5)) - (2 + EPS)*phi(y, 0, sqrt(2))",
        "3 - EPS + 4*exp(-1/2)*cos(y) + exp(-2)*cos(2*y)",
        "phi(y, -1, 2) + phi(y, 1, 2) - (2*exp(-1/6) + EPS)*phi(y, 0, 2)",
    ],
)
def test_three_terms_are_decided_where_they_touch_zero(density):
    for eps in ("0", "(-1e-30)"):
        assert deconvolved(density.replace("EPS", eps)).prior is not None
    assert deconvolved(density.replace("EPS", "1e-30")).verdict == "not-bayes"


@pytest.mark.parametrize(
    "density",
    [
        "phi(y, 0, 2) + phi(y, 1, 2) - 1e-300*phi(y, 0, 2.001)",
        "phi(y, 0, 2) + phi(y, 1, 2) - 1e-30*phi(y, -1e-9, 2)",
        "exp(-y^2/4)*(y^2 + 9) + exp(-y^2/3) - 1e-20*y^3*exp(-y^2/4)",
        "1.9 + exp(-1/2)*cos(y) + exp(-1)*cos(sqrt(2)*y)",
    ],
)
def test_a_density_that_is_negative_only_far_out_is_convicted(density):
    assert abs(Fraction(deconvolved(density).certificate.witness["mu"])) > 10


def test_tails_that_cancel_unseen_do_not_make_a_prior_improper():
    density = germ(parse("exp(-y^2) + exp(4*atan(1)*y) - exp(pi*y)"))
    with pytest.raises(NotShown, match="proper"):
        is_finite((Interval(), density))

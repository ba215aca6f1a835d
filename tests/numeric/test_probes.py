"""Each probe against impostors, whose witnesses mpmath rechecks, and against true marginals."""

from fractions import Fraction

import mpmath
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.errors import BadInput
from verify.numeric import (
    PROBES,
    Polynomial,
    blow_up,
    bochner,
    bochner_form,
    modulus,
    negative_density,
    no_extension,
    survey,
)
from verify.priors import Atom, Gaussian, Mixture, Undersmoothed
from verify.priors.strategies import priors

every_degree = pytest.mark.parametrize("degree", range(3, 13))
both_signs = pytest.mark.parametrize("sign", [1, -1])
SIZES = [Fraction(1, 10**k) for k in (0, 2, 10, 30)]


def mpf(value):
    return mpmath.mpf(value.numerator) / value.denominator


def psi(polynomial, t):
    z = 1j * mpf(t)
    return mpmath.exp(z * z / 2 + mpmath.polyval([*map(mpf, polynomial.coefficients[::-1])], z))


@every_degree
@both_signs
def test_the_modulus_fails_exactly_when_the_leading_term_grows_on_the_axis(degree, sign):
    grows = degree % 2 == 0 and sign * (-1) ** (degree // 2) > 0
    for size in SIZES:
        polynomial = Polynomial.perturbed(degree, sign * size)
        finding = modulus(polynomial)
        assert finding.shown == grows
        if grows:
            assert bochner(polynomial).shown
            t = finding.witness["t"]
            assert float(finding.enclosure) == pytest.approx(size * t**degree - t * t / 4)


def test_the_modulus_finds_a_narrow_hump():
    # log|ψ| = t²(1e-20 − (t² − 3)²) is positive only within 1e-10 of t² = 3.
    finding = modulus(Polynomial([0, 0, Fraction(17, 2) - Fraction(1, 10**20), 0, 6, 0, 1]))
    assert finding.shown and float(finding.witness["t"]) == pytest.approx(3**0.5)


@every_degree
@both_signs
def test_the_bochner_vector_is_negative_for_the_matrix_written_out(degree, sign):
    polynomial = Polynomial.perturbed(degree, sign * Fraction(1, 100))
    finding = bochner(polynomial)
    assert finding.shown
    h = finding.witness["h"]
    with mpmath.workdps(60):
        v = list(enumerate(mpmath.mpc(mpf(a), mpf(b)) for a, b in finding.vector))
        form = sum(a.conjugate() * psi(polynomial, (j - k) * h) * b for j, a in v for k, b in v)
    for ball in finding.enclosure, bochner_form(polynomial, h, finding.vector):
        assert ball < 0 and float(ball) == pytest.approx(float(form.real), rel=1e-12, abs=0)


@every_degree
@both_signs
def test_the_transform_and_the_flow_fail_wherever_they_exist(degree, sign):
    polynomial = Polynomial.perturbed(degree, sign * Fraction(1, 100))
    assert negative_density(polynomial).shown == (not modulus(polynomial).shown)
    assert blow_up(polynomial).shown


@pytest.mark.parametrize("probe", PROBES)
def test_a_failure_out_of_sight_is_not_shown(probe):
    finding = probe(Polynomial.perturbed(4, "-1e-30"))
    assert (finding.outcome, finding.witness, finding.enclosure) == ("not shown", {}, None)


@pytest.mark.parametrize("probe", [bochner, negative_density])
def test_more_precision_sees_more(probe):
    polynomial = Polynomial.perturbed(4, "-1e-4")
    assert not probe(polynomial, prec=53).shown
    assert probe(polynomial, prec=167).shown


@every_degree
@both_signs
@pytest.mark.parametrize(("time", "bound"), [(Fraction(1, 4), 1), (Fraction(1, 10**40), 10**400)])
def test_no_time_is_short_enough_and_no_bound_large_enough(degree, sign, time, bound):
    for size in SIZES:
        finding = no_extension(Polynomial.perturbed(degree, sign * size), time, bound)
        x, t = finding.witness["x"], finding.witness["t"]
        real, imaginary = 1, 0
        for _ in range(degree):
            real, imaginary = real * x - imaginary * t, real * t + imaginary * x
        excess = sign * size * real - (x * x - t * t) / 4 - t * t / (4 * time)
        assert finding.shown and mpf(excess) > mpmath.log(bound)


@pytest.mark.parametrize("degree", [13, 50, 199, 200])
def test_the_heat_witness_at_high_degree(degree):
    assert no_extension(Polynomial.perturbed(degree, "-1e-300"), "1e-300", "1e300").shown


def test_a_normal_extends_back_exactly_as_far_as_its_variance():
    assert not no_extension(Polynomial([0, 0, "-1/4"]), time="0.99", bound=10).shown
    assert no_extension(Polynomial([0, 0, "-1/4"]), time="1.01", bound=10).shown


@settings(max_examples=30)
@given(priors(), st.integers(4, 100))
def test_no_probe_convicts_a_prior_at_any_precision(prior, prec):
    findings = [no_extension(prior, "1/4", 1, prec), *(probe(prior, prec) for probe in PROBES)]
    assert not any(finding.shown for finding in findings)


@given(
    st.fractions(-1000, 1000),
    st.fractions(-100, 100),
    st.sampled_from([Fraction(-1, 2), 0]) | st.fractions(Fraction(-1, 2), 2),
    st.integers(4, 200),
)
def test_no_probe_convicts_a_quadratic_that_is_bayes(a, b, c, prec):
    polynomial = Polynomial(Fraction(v).limit_denominator(10**9) for v in (a, b, c))
    assert not any(finding.shown for finding in survey(polynomial, prec=prec))


@pytest.mark.parametrize("probe", [modulus, bochner, blow_up])
def test_the_same_probes_convict_what_is_narrower_than_the_noise(probe):
    assert probe(Undersmoothed(Atom(0), 0.25)).shown
    assert probe(Polynomial([0, 0, -2])).shown


def test_a_survey_stops_short_of_the_prior():
    with pytest.raises(BadInput, match="below 1/2"):
        survey(Polynomial([0, 0, "-1/2"]), time="1/2")


def test_a_convex_c_does_not_save_an_impostor():
    impostor = Undersmoothed(Mixture((1, Atom(0)), (1, Gaussian(0, 3.1))), 0.9)
    assert modulus(impostor).shown and bochner(impostor).shown


def test_the_bochner_matrix_sees_a_psi_of_modulus_one():
    cubic = Polynomial([0, 0, "-1/2", 1])  # ψ = exp(−it³), so every 2×2 block is singular
    assert not modulus(cubic).shown
    assert len(bochner(cubic).vector) == 3

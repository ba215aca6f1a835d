from fractions import Fraction

import mpmath
import numpy as np
import pytest

from verify import posterior
from verify.estimators import compare, simulate
from verify.priors import Prior
from verify.report.figures import heat, inverse, ridge, shrinkage
from verify.report.figures.methods import methods
from verify.report.figures.squeeze import squeeze
from verify.report.figures.stacking import stacked


def test_the_rules_drawn_are_posterior_means_by_bayes_rule():
    lines = shrinkage.shrinkage().axes[2].lines[1:]
    for (prior, *_), line in zip(shrinkage.PRIORS.values(), lines, strict=True):
        y, rule = map(float, line.get_xydata()[100])
        if isinstance(prior, Prior):
            assert rule == pytest.approx(float(prior.posterior(y, prec=40)[0]), abs=1e-8)


def test_the_horseshoe_drawn_has_the_certified_posterior():
    place, rows = list(shrinkage.PRIORS).index("horseshoe"), [0, 55, 80, 81, 120, 150]
    found = posterior("horseshoe(mu)", at=[str(y) for y in shrinkage.Y[rows]])
    marginal, _, rule = shrinkage.shrinkage().axes
    lines = marginal.lines[place], rule.lines[place + 1], shrinkage.convexity().axes[1].lines[place]
    certified = found.marginal, found.posterior_mean, found.posterior_variance
    for line, values in zip(lines, certified, strict=True):
        assert line.get_ydata()[rows] == pytest.approx(np.array(values, float), abs=1e-8)
    assert float(shrinkage.Horseshoe().m(3).real) == pytest.approx(float(found.marginal[4]))


def test_every_prior_stays_between_the_bounds_and_each_polynomial_leaves_them():
    inside, quartic, cubic = (
        [line.get_ydata() for line in panel.lines] for panel in squeeze().axes
    )
    *priors, floor, ceiling = inside
    assert len(priors) == len(shrinkage.PRIORS)
    assert all(((floor <= log_k) & (log_k <= ceiling)).all() for log_k in priors)
    assert priors[0] == pytest.approx(-(shrinkage.Y**2) / 4 - np.log(2) / 2, abs=1e-8)
    for (log_k, _, floor, ceiling), rises in [(quartic, False), (cubic, True)]:
        assert (log_k < floor).any()
        assert (log_k > ceiling).any() == rises


def test_each_method_has_a_panel_that_marks_where_its_rule_decreases():
    data = simulate(seed=0)
    comparison = compare(data.y, methods=["lindsey", "npmle", "james-stein"])
    panels = {panel.get_title(): panel for panel in methods(comparison, data.oracle).axes}
    assert len(panels) == 3
    for method, panel in panels.items():
        _, (y, correction), (_, marked) = (line.get_data() for line in panel.lines)
        falls = np.gradient(y + correction, y) < -1e-3
        assert falls.any() == (method == "lindsey") == np.isfinite(marked).any()
        assert np.isfinite(marked[falls]).all()


def test_the_maps_of_the_ridge_have_a_colour_scale():
    (scale,) = ridge.ridge().axes[1].child_axes
    assert {-4, 0, 4} <= set(scale.get_yticks())


def test_the_bounds_that_the_walk_gives_for_the_faintest_dip_hold():
    with mpmath.workdps(45):
        x, epsilon = mpmath.mpf("7.519"), mpmath.mpf("0.0001")
        steps = mpmath.arange(0, 25, 1 / 8)  # the trapezoid rule converges geometrically here
        terms = (mpmath.cos(t * x) * mpmath.exp(-(t**2) / 4 - epsilon * t**4) for t in steps)
        assert -3.535e-30 < (mpmath.fsum(terms) - 0.5) / 8 / mpmath.pi < -3.534e-30


def test_only_the_impostor_has_a_negative_variance():
    *priors, impostor = (line.get_ydata().min() for line in shrinkage.convexity().axes[1].lines)
    assert min(priors) > -1e-9 > impostor


def test_the_witness_is_marked_on_the_impostors_cut_and_the_prior_has_a_ridge():
    found = ridge.witness()
    z = complex(found.x, found.t)
    c = np.polynomial.Polynomial([0, 0, 1 / 4, 0, -1 / 100])
    assert c(z).real - c(z.real) == pytest.approx(float(found.excess))
    prior, impostor, _, mark = ridge.ridge().axes[2].lines
    assert prior.get_ydata().max() == pytest.approx(0, abs=1e-12)
    assert np.interp(z.imag, *impostor.get_data()) == pytest.approx(mark.get_ydata()[0])
    assert mark.get_ydata()[0] == found.excess > 0


def test_the_transform_keeps_its_digits_far_below_the_rounding_of_doubles():
    heights = inverse.transform("0.0001").heights
    assert heights[inverse.X.index(Fraction(15, 2))] == pytest.approx(-2.919004e-30, 1e-6, abs=0)


def test_the_true_flow_is_the_prior_less_blurred_and_the_impostors_is_negative():
    flow = heat.flow(Fraction(1, 4))

    def mixture(x, variance):
        return sum(np.exp(-((x - a) ** 2) / (2 * variance)) for a in (-1.2, 1.2)) / variance**0.5

    expected = mixture(heat.X, 0.75) / mixture(0, 1.25)
    assert heat.mirrored(flow.true) == pytest.approx(expected, abs=1e-8)
    assert any(value < -1000 for value in flow.impostor)


def test_a_stacked_figure_keeps_its_legend_and_has_one_column():
    figure = stacked(shrinkage.shrinkage())
    figure.draw_without_rendering()
    first, second, third = (panel.get_position() for panel in figure.axes)
    assert first.y0 > second.y1 > second.y0 > third.y1
    assert [text.get_text() for text in figure.legends[0].get_texts()] == list(shrinkage.PRIORS)

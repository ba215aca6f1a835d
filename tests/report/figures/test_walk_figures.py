from fractions import Fraction

import numpy as np
import pytest

from verify.report.figures import heat, inverse, ridge, shrinkage
from verify.report.figures.stacking import stacked


def test_the_rules_drawn_are_posterior_means_by_bayes_rule():
    lines = shrinkage.shrinkage().axes[2].lines[1:]
    for (prior, *_), line in zip(shrinkage.PRIORS.values(), lines, strict=True):
        y, rule = map(float, line.get_xydata()[100])
        assert rule == pytest.approx(float(prior.posterior(y, prec=40)[0]), abs=1e-8)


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

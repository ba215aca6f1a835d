import numpy as np
import pytest

from verify.decide import is_bayes
from verify.report.figures.style import render
from verify.report.figures.verdict import verdict_figure


@pytest.mark.parametrize(
    "question", [{"rule": "y/2 + 30"}, {"density": "exp(-800 - (y - 60)^2/16)"}]
)
def test_the_panels_show_the_rule_and_the_posterior_variance_near_the_prior(question):
    _, rule, curvature, prior = verdict_figure(is_bayes(**question, sigma=2)).axes
    y, delta = rule.lines[1].get_data()
    assert y[0] < 60 < y[-1]
    assert delta == pytest.approx(y / 2 + 30)
    assert curvature.lines[0].get_ydata() == pytest.approx(np.full(len(y), 2 / 2**4))
    assert prior.lines[0].get_ydata().max() == pytest.approx((8 * np.pi) ** -0.5, rel=1e-3)


@pytest.mark.parametrize(
    ("question", "title"),
    [
        ({"density": "(y^2 + 1.5)*exp(-y^2/4)"}, "deconvolution"),
        ({"density": "exp(-y^2/8) + exp(-y^2/1.8)"}, ""),
        ({"density": "y^2*exp(-y^2/2)"}, "not positive"),
        ({"log_density": "-y^2/4 + 1e-300*y^3"}, "|M(x + it)|"),
        ({"log_density": "-y^2"}, "square"),
        ({"rule": "soft(y, 1)"}, "piece"),
        ({"rule": "james_stein(y)"}, "singularity"),
        ({"rule": "1e400"}, "prior"),
    ],
)
def test_each_kind_of_answer_is_drawn(question, title):
    figure = verdict_figure(is_bayes(**question))
    assert title in figure.axes[3].get_title()
    assert render(figure, "svg").startswith(b"<?xml")

import numpy as np
import pytest

from verify.estimators import compare, simulate
from verify.report.figures.fits import draw_fits
from verify.report.figures.style import render

Y = simulate(200).y


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "arguments",
    [
        {"y": Y, "se": np.linspace(0.5, 2, len(Y))},
        {"y": [*Y, 400], "methods": ["npmle", "james-stein"]},
        {"y": [3.0], "methods": ["npmle"]},
        {"y": [0, 0, 1, 4], "counts": True},
        {"y": [0], "counts": True},
    ],
)
def test_the_middle_panel_shows_each_rule(arguments):
    comparison = compare(**arguments)
    figure = draw_fits(comparison)
    for fit, line in zip(comparison.fits, figure.axes[1].lines, strict=False):
        assert line.get_label().startswith(fit.method)
        assert line.get_ydata() == pytest.approx(fit.posterior_mean(line.get_xdata()), nan_ok=True)
    assert render(figure, "png").startswith(b"\x89PNG")

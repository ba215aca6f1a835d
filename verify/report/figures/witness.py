"""The last panel of a verdict's figure: the prior, or what a certificate points to."""

from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np

from verify.decide.landmarks import piece_at
from verify.decide.prior.search import signed_measure
from verify.errors import BadInput
from verify.explain.prior import Prior
from verify.explain.subjects import NOUNS
from verify.formula.arrays import to_numpy
from verify.formula.grammar import parse
from verify.formula.numbers import show, show_complex
from verify.kernel.balls import ball
from verify.kernel.certificate import Certificate
from verify.kernel.expr import tree as t
from verify.kernel.fields import Fields
from verify.kernel.subject import Subject
from verify.kernel.tabulated import Tabulated
from verify.report.figures.curves import Curves
from verify.report.figures.style import BLUE, GREEN, GREY, VERMILION


def place_of(certificate: Certificate) -> float:
    """The real number that the witness is nearest to."""
    fields = Fields(certificate.witness)
    if certificate.test in ("ridge", "pole", "order", "branch"):
        return _float(fields.point("point" if certificate.test == "ridge" else "centre")[0])
    return next((_float(fields.rational(k)) for k in ("at", "mu", "to") if k in fields.document), 0)


def draw_prior(panel: Any, prior: Prior, low: float, high: float) -> None:
    """Atoms as stems, whose heights are their weights; a density as a curve."""
    if prior.density is not None:
        mu = np.linspace(low, high, 1200)
        with suppress(BadInput):  # the density of a very long mixture is past the grammar's limits
            density = to_numpy(parse(prior.density, "mu"))(mu)
            panel.plot(mu, density, color=GREEN)
            panel.fill_between(mu, density, 0, density > 0, color=GREEN, alpha=0.15, lw=0)
            panel.fill_between(mu, density, 0, density < 0, color=VERMILION, alpha=0.6, lw=0)
    pairs = zip(prior.atoms, prior.weights, strict=True)
    shown = [(x, weight) for x, weight in pairs if low <= x <= high or not prior.more_atoms]
    atoms, weights = [x for x, _ in shown], [weight for _, weight in shown]
    colours = [VERMILION if weight < 0 else GREEN for weight in weights]
    panel.vlines(atoms, 0, weights, color=colours)
    panel.scatter(atoms, weights, s=22, color=colours)
    panel.axhline(0, color=GREY, linewidth=0.6)
    parts = ["weight"] * bool(prior.atoms) + ["density"] * (prior.density is not None)
    title = "The prior" if prior.normalised else "The prior, up to a factor"
    panel.set(xlabel="μ", ylabel=" and ".join(parts), title=title)
    panel.set_xlim(max(min(low, prior.span[0]), -1e150), min(max(high, prior.span[1]), 1e150))


def draw_witness(
    panel: Any, certificate: Certificate, subject: Subject | Tabulated, drawn: Curves
) -> None:
    fields = Fields(certificate.witness)
    if isinstance(subject, Tabulated):
        _draw_rows(panel, fields, drawn)
    elif certificate.test == "deconvolution":
        _draw_deconvolution(panel, fields, subject, drawn)
    elif certificate.test == "signed":
        flaw = "too narrow for the noise" if fields.document["finding"] == "narrow" else "negative"
        text = f"The marginal is a mixture of Gaussians,\nand some are {flaw}."
        panel.text(0.5, 0.5, text, ha="center", color=VERMILION)
        panel.set_axis_off()
    elif certificate.test == "moments":
        _draw_square(panel, fields, subject)
    elif certificate.test == "grid":
        _draw_grid(panel, fields)
    elif certificate.test in ("pieces", "zero"):
        _draw_real(panel, certificate, subject, drawn)
    else:
        _draw_complex(panel, certificate, drawn)


def _draw_rows(panel: Any, fields: Fields, drawn: Curves) -> None:
    rows = sorted({weight["row"] for weight in fields.document["weights"]})
    panel.plot(drawn.y, drawn.density, color=BLUE)
    panel.plot(drawn.y[rows], drawn.density[rows], "o", color=VERMILION)
    panel.set(xlabel="y", ylabel="m / max m", title="Witness: rows that no prior meets at once")


def _draw_deconvolution(panel: Any, fields: Fields, subject: Subject, drawn: Curves) -> None:
    if fields.document["finding"] == "narrow":
        text = "A term of the density is too narrow\nfor the noise to be taken out."
        panel.text(0.5, 0.5, text, ha="center", color=VERMILION)
        panel.set_axis_off()
        return
    draw_prior(panel, Prior.of(signed_measure(subject), t.ONE), drawn.y[0], drawn.y[-1])
    panel.set(title="Witness: the deconvolution is negative", ylabel="up to a factor")
    if "mu" in fields.document:
        mu = fields.rational("mu")
        panel.axvline(_float(mu), color=VERMILION, linestyle="--", label=f"μ = {show(mu)}")
        panel.legend(frameon=False)


def _draw_square(panel: Any, fields: Fields, subject: Subject) -> None:
    u = np.linspace(-4, 4, 600)
    vector = [_float(Fraction(v)) for v in fields.document["vector"]]
    mu = _float(fields.rational("centre")) + float(subject.noise.sd(64)) * u
    with np.errstate(all="ignore"):
        square = np.polyval(vector[::-1], u) ** 2
    panel.plot(mu, square, color=VERMILION)
    if len(vector) > 2:
        panel.set_yscale("log")
    title = (
        f"Witness: a square whose mean\ngiven y = {show(fields.rational('at'))} would be negative"
    )
    panel.set(xlabel="μ", ylabel=f"p(μ)², p of degree {len(vector) - 1}", title=title)


def _draw_grid(panel: Any, fields: Fields) -> None:
    vector = [_float(Fraction(v)) for v in fields.document["vector"]]
    weights = np.convolve(vector, vector)
    y = _float(fields.rational("from")) + _float(fields.rational("step")) * np.arange(len(weights))
    panel.vlines(y, 0, weights, color=VERMILION)
    panel.plot(y, weights, "o", color=VERMILION)
    panel.axhline(0, color=GREY, linewidth=0.6)
    panel.set(
        xlabel="y", ylabel="weight", title="Witness: a sum of M that no prior\nmakes negative"
    )


def _draw_real(panel: Any, certificate: Certificate, subject: Subject, drawn: Curves) -> None:
    fields = Fields(certificate.witness)
    start, end = fields.rational("from"), fields.rational("to")
    place = (start + end) / 2 if certificate.test == "zero" else end
    y = _float(place) + (drawn.y - drawn.y.mean()) / 3
    panel.plot(y, to_numpy(subject.tree)(y), color=BLUE, label=f"the {NOUNS[subject.kind]}")
    if certificate.test == "zero":
        panel.axhline(0, color=GREY, linewidth=0.6)
        panel.set_title("Witness: the density is not positive")
    elif piece := piece_at(subject.tree, start, fields.document["bits"]):
        label = f"its piece at y = {show(start, 3)}"
        panel.plot(y, to_numpy(piece)(y), "--", color=VERMILION, label=label)
        panel.set_title("Witness: one piece fails elsewhere")
    panel.axvline(_float(place), color=GREY, linestyle=":", label=f"y = {show(place, 3)}")
    panel.set_xlabel("y")
    panel.legend(frameon=False)


def _draw_complex(panel: Any, certificate: Certificate, drawn: Curves) -> None:
    is_ridge = certificate.test == "ridge"
    z = Fields(certificate.witness).point("point" if is_ridge else "centre")
    x, t = map(_float, z)
    panel.axhline(0, color=BLUE)
    if is_ridge:
        panel.plot([x, x], [0, t], ":o", color=GREY, markevery=[0])
    panel.plot([x], [t], "X", color=VERMILION, markersize=9)
    panel.annotate(show_complex(z, 4), (x, t), xytext=(8, 6), textcoords="offset points")
    reach = 1.4 * max(abs(t), (drawn.y[-1] - drawn.y[0]) / 4)
    title = "|M(x + it)| is above M(x)" if is_ridge else "a singularity that no prior allows"
    panel.set(xlim=(x - reach, x + reach), ylim=(-reach, reach), title=f"Witness: {title}")
    panel.set(xlabel="x, the real part of y", ylabel="t, the imaginary part")


def _float(value: Fraction) -> float:
    """The nearest float that can be drawn."""
    return min(max(float(ball(value)), -1e150), 1e150)

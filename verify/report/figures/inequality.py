"""The two sides of a statement, and the gap between them."""

from typing import Any

import numpy as np
from flint import arb
from matplotlib.colors import CenteredNorm
from matplotlib.figure import Figure

from verify.decide.prove import Proved
from verify.decide.prove.samples import Sample, Samples, interval, samples_of, total, value
from verify.explain.inequality import Line, as_text, claim, written
from verify.formula.text import shorten
from verify.kernel.balls import precision
from verify.kernel.checks.sign.region import Fact, Region
from verify.kernel.checks.statement import region_of
from verify.kernel.expr import tree as t
from verify.kernel.expr.strict import read
from verify.report.figures.style import BLUE, GREY, INK, VERMILION, literal, panels

REACH = 4  # of the window, where the region has no end


@precision(256)
def inequality_figure(proved: Proved) -> Figure:
    """Along the first variable, through the counterexample or else a point of the region."""
    statement, region = proved.subject, region_of(proved.subject)
    names, gap = statement.variables, Fact.of(statement.tree).formula
    point = {x: value(read(text), {}) for x, text in (proved.counterexample or {}).items()}
    marked = bool(point)
    if names and not point:
        inside = samples_of(region, names) or [dict.fromkeys(names, arb(1))]
        point = min(inside, key=lambda s: total(abs(abs(c) - 0.6) for c in s.values()))
        rounder = Samples([{x: (c * 2).mid().ceil() / 2 for x, c in point.items()}])
        point = (rounder.where(region.facts) or [point])[0]
    figure, axes = panels(1, 2 + (len(names) > 1), (4.2, 3.5))
    title = shorten(as_text([Line(0, claim(statement))]), 110)
    figure.suptitle(literal(f"{proved.verdict.capitalize()}: {title}"), wrap=True)

    x = names[0] if names else "x"
    places = _window(region, x, {y: c for y, c in point.items() if y != x}, point.get(x), 401)
    line = Samples(point | {x: c} for c in places)
    held = ", ".join(f"{y} = {float(c):.4g}" for y, c in point.items() if y != x)
    curves = [
        (axes[0], statement.tree.left, BLUE, "-"),
        (axes[0], statement.tree.right, VERMILION, "--"),
    ]
    axes[1].axhline(0, color=GREY, linewidth=0.6)
    for panel, f, colour, dashes in [*curves, (axes[1], gap, INK, "-")]:
        heights, label = _heights(f, line, region), literal(shorten(written(f), 44))
        panel.plot(_floats(places), heights, linestyle=dashes, color=colour, label=label)
        if marked:
            panel.plot(_floats([point[x]]), _floats([value(f, point)]), "o", color=colour)
    for panel, heading in zip(axes, ("The two sides", "The gap"), strict=False):
        _trim(panel)
        panel.set(xlabel=x if names else "", title=heading + (f", at {held}" if held else ""))
    axes[0].legend(frameon=False, fontsize="small")
    axes[1].set_ylabel("right − left" if "<" in statement.tree.relation else "left − right")
    if len(names) > 1:
        _draw_plane(axes[2], gap, region, point, names[:2], marked)
    return figure


def _window(region: Region, x: str, others: Sample, at: arb | None, count: int) -> list[arb]:
    """The whole interval if it is bounded, or else a stretch that holds the point."""
    low, high = interval(region, x, others)
    at = arb(0) if at is None else at
    reach = max(arb(REACH), abs(at).mid() / 2)
    if low is None:
        low = min(at.mid(), arb(0) if high is None else high.mid()) - reach
    if high is None:
        high = max(at.mid(), low.mid() if low > -REACH else arb(0)) + reach
    return sorted(
        [*(low + (high - low) * k / (count - 1) for k in range(count)), at.max(low).min(high)],
        key=arb.mid,
    )


def _floats(values: list[arb]) -> Any:
    numbers = np.array([float(x) if x.is_finite() else np.nan for x in values])
    return np.where(np.abs(numbers) < 1e300, numbers, np.nan)


def _heights(f: t.Node, points: Samples, region: Region) -> Any:
    inside = set(map(id, points.where(region.facts)))
    values = [arb(0) if x.contains(0) and x.is_finite() else x for x in points.values(f)]
    return np.where([id(point) in inside for point in points], _floats(values), np.nan)


def _trim(panel: Any) -> None:
    """A pole or a steep tail must not flatten the rest."""
    drawn = [line.get_ydata() for line in panel.lines]
    if len(heights := np.concatenate(drawn)[np.isfinite(np.concatenate(drawn))]) > 100:
        low, high = np.quantile(heights, [0.1, 0.8])
        marks = [y[0] for y in drawn if len(y) == 1 and np.isfinite(y[0])]
        bottom, top = min([low - 3 * (high - low), *marks]), max([high + 3 * (high - low), *marks])
        bottom, top = max(bottom, heights.min()), min(top, heights.max())
        if top - bottom > 1e-9 * abs(top) and high > low:
            panel.set_ylim(bottom - (top - bottom) / 20, top + (top - bottom) / 20)


def _draw_plane(
    panel: Any, gap: t.Node, region: Region, point: Sample, names: tuple[str, ...], marked: bool
) -> None:
    x, y = names
    rest = {name: c for name, c in point.items() if name not in names}
    across, up = (_window(region, name, rest, point[name], 101) for name in names)
    grid = Samples(point | {x: a, y: b} for b in up for a in across)
    heights = _heights(gap, grid, region).reshape(len(up), len(across))
    sizes = np.abs(heights[np.isfinite(heights)])
    scale = CenteredNorm(0, (np.quantile(sizes, 0.7) if len(sizes) else 0) or 1)
    if np.isfinite(places := _floats(across + up)).all():
        axes = places[: len(across)], places[len(across) :]
        mesh = panel.pcolormesh(*axes, heights, cmap="RdBu", norm=scale, rasterized=True)
        panel.figure.colorbar(mesh, ax=panel, extend="both")
    if marked:
        panel.plot(_floats([point[x]]), _floats([point[y]]), "o", color=INK)
    panel.set(xlabel=x, ylabel=y, title="The gap in the plane")

"""A wide figure laid out again for a narrow screen."""

import math

from matplotlib.figure import Figure

WIDTH, SHAPE = 4.0, 0.72  # in inches, and a panel's height over its width


def stacked(figure: Figure) -> Figure:
    """Put the figure's panels one above another, in pairs if there are many, in place."""
    across = 1 if len(figure.axes) <= 4 else 2
    rows = math.ceil(len(figure.axes) / across)
    grid = figure.add_gridspec(rows, across)
    for place, panel in enumerate(figure.axes):
        panel.set_subplotspec(grid[place])
    labels = [text.get_text() for legend in figure.legends for text in legend.get_texts()]
    handles = [handle for legend in figure.legends for handle in legend.legend_handles if handle]
    figure.legends.clear()
    columns = 1 if any(len(label) > 20 for label in labels) else 2
    if labels:
        figure.legend(handles, labels, loc="outside lower center", ncols=columns, frameon=False)
    figure.set_size_inches(WIDTH, SHAPE * WIDTH * rows / across + 0.22 * len(labels) / columns)
    return figure

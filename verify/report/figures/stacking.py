"""A wide figure laid out again for a narrow screen."""

from matplotlib.figure import Figure

PANEL = (4.0, 2.9)


def stacked(figure: Figure) -> Figure:
    """Put the figure's panels one above another, in place, with its legend below them."""
    grid = figure.add_gridspec(len(figure.axes), 1)
    for row, panel in enumerate(figure.axes):
        panel.set_subplotspec(grid[row])
    labels = [text.get_text() for legend in figure.legends for text in legend.get_texts()]
    handles = [handle for legend in figure.legends for handle in legend.legend_handles if handle]
    figure.legends.clear()
    columns = 1 if any(len(label) > 20 for label in labels) else 2
    if labels:
        figure.legend(handles, labels, loc="outside lower center", ncols=columns, frameon=False)
    figure.set_size_inches(PANEL[0], PANEL[1] * len(figure.axes) + 0.22 * len(labels) / columns)
    return figure

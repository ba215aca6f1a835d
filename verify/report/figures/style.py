"""One look for every figure, and the one way to save it."""

import io
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from verify.errors import BadInput
from verify.files import StrPath, write_whole

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
BLUE, VERMILION, GREEN, ORANGE = "#0072B2", "#D55E00", "#009E73", "#E69F00"
PURPLE, SKY, INK, GREY = "#CC79A7", "#56B4E9", "#222222", "#999999"
COLOURS = (BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY, INK)
DASHES = ("-", "--", "-.", ":", (0, (5, 1)), (0, (3, 1, 1, 1, 1, 1)), (0, (1, 1)))
# A point that the text speaks of.
MARK: dict[str, Any] = {"marker": "o", "ms": 8, "mfc": "white", "mec": INK, "mew": 1.8, "ls": ""}

FORMATS = ("png", "svg", "pdf")


def panels(rows: int = 1, columns: int = 1, size: tuple[float, float] = (4.4, 3.3)) -> Any:
    """A figure and a flat list of its axes, each `size` inches."""
    figure = Figure(figsize=(size[0] * columns, size[1] * rows), layout="constrained")
    axes = list(figure.subplots(rows, columns, squeeze=False).flat)
    for panel in axes:
        panel.set_prop_cycle(color=COLOURS, linestyle=DASHES)
        panel.spines[["top", "right"]].set_visible(False)
    return figure, axes


def literal(text: str) -> str:
    """A user's text as a label: matplotlib would typeset what stands between dollar signs."""
    return text.replace("$", r"\$")


def check_plot(path: StrPath) -> None:
    """Refuse a name whose ending is no format that can be drawn."""
    if Path(path).suffix[1:].lower() not in FORMATS:
        raise BadInput(f"cannot draw {path}: its name must end in .png, .svg or .pdf")


def render(figure: Figure, form: str) -> bytes:
    """The figure as a file's bytes. An SVG is the same on every run."""
    buffer = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "verify"}):
        figure.savefig(
            buffer, format=form, dpi=150, metadata={"Date": None} if form == "svg" else {}
        )
    return buffer.getvalue()


def save(figure: Figure, path: StrPath) -> None:
    """Save in the format that the name's ending asks for."""
    check_plot(path)
    write_whole(path, render(figure, Path(path).suffix[1:].lower()))

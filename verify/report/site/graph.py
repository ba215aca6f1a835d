"""The proof graph as boxes and curves, in pixels."""

from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

from verify.report.site.entries import Entry
from verify.report.site.layout import Edge, Place, components, layout

WIDTH, HEIGHT = 164, 38  # of a box
COLUMN, ROW = 204, 47
LEAST_COLUMNS, LETTERS = 6, 25
HEADING = 1.0  # the rows that a heading takes


class Box(NamedTuple):
    entry: Entry
    x: float
    y: float
    topic: str
    name: str  # the id less its topic, which stands above it


class Curve(NamedTuple):
    start: Entry
    end: Entry
    path: str

    @property
    def kind(self) -> str:
        if self.start.id not in self.end.claim.uses:
            return "repair"
        return "broken" if self.start.failed or self.start.state == "doubt" else "uses"


class Graph:
    """The connected parts on shelves, largest first, and below them the claims that stand alone."""

    def __init__(self, entries: Mapping[str, Entry]) -> None:
        edges = _edges(entries)
        parts = components(list(entries), edges)
        layouts = [layout(part, [edge for edge in edges if edge[0] in part]) for part in parts]
        columns = max(LEAST_COLUMNS, *(part.columns for part in layouts))
        self.boxes: list[Box] = []
        self.curves: list[Curve] = []
        self.grounds = []  # the x, y, width and height of the rectangle behind each connected part
        self.headings = []
        left, top, bottom, section = 0, 0.0, 0.0, ""
        for part in sorted(layouts, key=lambda part: bool(_section(part.places, entries))):
            heading = _section(part.places, entries)
            if heading != section or left + part.columns > columns:
                left, top = 0, bottom + (0.6 if part.routes and self.boxes else 0)
            if heading != section and self.boxes:
                self.headings.append((heading, ROW * (top + HEADING - 0.2)))
                top += HEADING
            for id, (column, row) in part.places.items():
                x, y = COLUMN * (left + column), ROW * (top + row) - HEIGHT / 2
                self.boxes.append(Box(entries[id], x, y, *_labels(id)))
            for (a, b), route in part.routes.items():
                self.curves.append(Curve(entries[a], entries[b], _path(route, left, top)))
            if part.routes:
                width, height = COLUMN * (part.columns - 1) + WIDTH, ROW * part.rows
                self.grounds.append((COLUMN * left - 10, ROW * top - 5, width + 20, height + 10))
            left, bottom, section = left + part.columns, max(bottom, top + part.rows), heading
        self.width, self.height = max(box.x for box in self.boxes) + WIDTH, ROW * bottom


def _section(part: Mapping[str, Place], entries: Mapping[str, Entry]) -> str:
    if len(part) > 1:
        return ""
    cited = entries[next(iter(part))].state == "cited"
    return "Cited, and used by no claim here" if cited else "Claims that stand alone"


def _edges(entries: Mapping[str, Entry]) -> list[Edge]:
    """From each claim to those that use it, and to its repair unless that would close a cycle."""
    before = {id: list(dict.fromkeys(entry.claim.uses)) for id, entry in entries.items()}
    for id, entry in entries.items():
        if entry.repair and id not in before[entry.repair]:
            behind = [id]
            for node in behind:
                behind += [used for used in before[node] if used not in behind]
            if entry.repair not in behind:
                before[entry.repair].append(id)
    return [(used, id) for id in entries for used in before[id]]


def _path(route: list[Place], left: int, top: float) -> str:
    """A curve across each gap between columns, and a straight line through each waypoint."""
    points = [(COLUMN * (left + column), round(ROW * (top + row), 1)) for column, row in route]
    path = f"M{points[0][0] + WIDTH} {points[0][1]}"
    for (x, y), (next_x, next_y) in pairwise(points):
        middle = (x + WIDTH + next_x - 6) / 2
        path += f"H{x + WIDTH}C{middle:g} {y} {middle:g} {next_y} {next_x - 6} {next_y}"
    return path


def _labels(id: str) -> list[str]:
    """A claim's topic and name, each cut to fit its box."""
    topic, _, name = id.removesuffix(".repair").partition(".")
    labels = topic + " · repair" * id.endswith(".repair"), name or id
    return [text if len(text) <= LETTERS else text[: LETTERS - 1] + "…" for text in labels]

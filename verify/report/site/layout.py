"""Placing a graph without cycles in columns, so that every edge runs from left to right.

This is Sugiyama's method: choose the columns, give a long edge a waypoint in each column that it
crosses, order each column to cut crossings, and draw each node toward its neighbours.
"""

import graphlib
from bisect import bisect_right, insort
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from statistics import fmean
from typing import NamedTuple

from scipy.cluster.hierarchy import DisjointSet
from scipy.optimize import isotonic_regression

SWEEPS = 12
WAYPOINT = 0.3  # its height, where a node's is 1

Edge = tuple[str, str]
Place = tuple[int, float]  # a column, and a height in rows
_Slot = tuple[str, int]  # a node in its own column, or its edges' waypoint in a later one
_Layers = list[list[_Slot]]
_Neighbours = dict[_Slot, list[_Slot]]


class Layout(NamedTuple):
    places: dict[str, Place]
    routes: dict[Edge, list[Place]]
    columns: int
    rows: float


def components(nodes: Sequence[str], edges: Sequence[Edge]) -> list[list[str]]:
    """The connected parts, largest first, each in the order of `nodes`."""
    parts = DisjointSet(nodes)
    for a, b in edges:
        parts.merge(a, b)
    return sorted((sorted(p, key=nodes.index) for p in parts.subsets()), key=len, reverse=True)


def layout(nodes: Sequence[str], edges: Sequence[Edge]) -> Layout:
    column = _columns(nodes, edges)
    # The edges that leave one node share their waypoints.
    routes = {
        (a, b): [*((a, k) for k in range(column[a], column[b])), (b, column[b])] for a, b in edges
    }
    slots = [(node, column[node]) for node in nodes]
    slots = list(dict.fromkeys([*slots, *(slot for route in routes.values() for slot in route)]))
    near: _Neighbours = {slot: [] for slot in slots}
    for a, b in dict.fromkeys(link for route in routes.values() for link in pairwise(route)):
        near[a].append(b)
        near[b].append(a)
    size = {(node, k): 1 if k == column[node] else WAYPOINT for node, k in slots}
    layers = _ordered(slots, near)
    height = _heights(layers, near, size)
    top = min(height[slot] - size[slot] / 2 for slot in slots)
    place = {slot: (slot[1], height[slot] - top) for slot in slots}
    return Layout(
        {node: place[node, column[node]] for node in nodes},
        {edge: [place[slot] for slot in route] for edge, route in routes.items()},
        len(layers),
        max(place[slot][1] + size[slot] / 2 for slot in slots),
    )


def _columns(nodes: Sequence[str], edges: Sequence[Edge]) -> dict[str, int]:
    """As far left as the edges allow; then to the right, if that shortens most of them."""
    before: dict[str, list[str]] = {node: [] for node in nodes}
    after: dict[str, list[str]] = {node: [] for node in nodes}
    for a, b in edges:
        before[b].append(a)
        after[a].append(b)
    order, column = list(graphlib.TopologicalSorter(before).static_order()), dict[str, int]()
    for node in order:
        column[node] = max((column[a] + 1 for a in before[node]), default=0)
    for node in reversed(order):
        if len(after[node]) > len(before[node]):
            column[node] = min(column[b] for b in after[node]) - 1
    return column


def _ordered(slots: Sequence[_Slot], near: _Neighbours) -> _Layers:
    """The order with the fewest crossings, of those that sweeps reach from several starts."""
    starts = slots[:: 1 + len(slots) // max(1, 4000 // len(slots))]
    tried = (layers for start in starts for layers in _sweeps(_depth_first(start, near), near))
    return min(tried, key=lambda layers: _crossings(layers, near))


def _depth_first(start: _Slot, near: _Neighbours) -> _Layers:
    layers: _Layers = [[] for _ in range(1 + max(k for _, k in near))]
    waiting, seen = [start], set()
    while waiting:
        if (slot := waiting.pop()) not in seen:
            seen.add(slot)
            layers[slot[1]].append(slot)
            waiting += reversed(near[slot])
    return layers


def _sweeps(layers: _Layers, near: _Neighbours) -> Iterator[_Layers]:
    """Sweep to and fro, sorting each column by its neighbours' mean rank in the one before."""
    yield layers
    for sweep in range(SWEEPS):
        layers = list(layers)
        for fixed, free in pairwise(range(len(layers))[:: -1 if sweep % 2 else 1]):
            rank = {slot: index for index, slot in enumerate(layers[fixed])}
            key, mean = {}, 0.0
            for slot in layers[free]:  # one with no such neighbour follows the one above it
                ranks = [rank[other] for other in near[slot] if other in rank]
                key[slot] = mean = fmean(ranks) if ranks else mean
            layers[free] = sorted(key, key=key.__getitem__)
        yield layers


def _crossings(layers: _Layers, near: _Neighbours) -> int:
    count = 0
    for left, right in pairwise(layers):
        rank, ends = {slot: index for index, slot in enumerate(right)}, list[int]()
        for slot in left:
            for end in sorted(rank[other] for other in near[slot] if other in rank):
                count += len(ends) - bisect_right(ends, end)
                insort(ends, end)
    return count


def _heights(layers: _Layers, near: _Neighbours, size: Mapping[_Slot, float]) -> dict[_Slot, float]:
    """Least squares toward the neighbours, with no overlap: less the room taken, it is isotonic."""
    packed: dict[_Slot, float] = {}
    for layer in layers:
        ends = accumulate(size[slot] for slot in layer)
        packed |= {slot: end - size[slot] / 2 for slot, end in zip(layer, ends, strict=True)}
    height, tallest = dict(packed), max(packed[layer[-1]] for layer in layers)
    for layer in layers * (4 * SWEEPS):
        wanted = [fmean(height[o] for o in near[slot] or [slot]) - packed[slot] for slot in layer]
        shifts = isotonic_regression(wanted).x.clip(0, 1.15 * tallest - packed[layer[-1]])
        height |= {slot: packed[slot] + shift for slot, shift in zip(layer, shifts, strict=True)}
    return height

"""A true sequence θ, held as its energy Σθ_j² in cells that reach to j = 2^80."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from verify.errors import BadInput

Array = NDArray[np.float64]

HEAD = 2**16  # each j below this is a cell of its own
CELLS_PER_OCTAVE = 256
LAST_OCTAVE = 80
LARGEST = 1e12  # of a coefficient


def octave_edges(first: int, last: int, per_octave: int) -> Array:
    """The left edges that cut each octave from 2^first to 2^last into equal parts."""
    return np.outer(2.0 ** np.arange(first, last), 1 + np.arange(per_octave) / per_octave).ravel()


# Cell i holds the j with EDGES[i] ≤ j < EDGES[i + 1].
EDGES = np.concatenate(
    [np.arange(1.0, HEAD), octave_edges(16, LAST_OCTAVE, CELLS_PER_OCTAVE), [2.0**LAST_OCTAVE]]
)


@dataclass(frozen=True, eq=False)
class Truth:
    """The sequence to be estimated. Its whole energy is `cells.sum() + beyond`, ± `doubt`."""

    name: str
    head: Array  # θ_j itself, for 1 ≤ j < HEAD
    cells: Array
    beyond: float = 0.0  # the energy past the last cell
    doubt: float = 0.0  # half the gap between the bounds, where energy is bounded and not summed
    skipped: tuple[int, ...] = ()  # the lines of its file that were not rows

    @property
    def energy(self) -> float:
        return float(self.cells.sum()) + self.beyond

    def between(self, edges: Array) -> Array:
        """The energy from each edge up to the next. Every edge is one of EDGES."""
        places = np.searchsorted(EDGES, edges)
        return np.add.reduceat(self.cells[: places[-1]], places[:-1])

    def tails(self) -> Array:
        """The energy from each of EDGES on."""
        return np.cumsum(np.append(self.cells, self.beyond)[::-1])[::-1]


def into_cells(indices: Array, energies: Array) -> Array:
    """Add up energies that lie at the given indices j, cell by cell."""
    cells = np.searchsorted(EDGES, indices, side="right") - 1
    return np.bincount(cells, energies, len(EDGES) - 1).astype(float)


def from_coefficients(
    coefficients: ArrayLike, indices: Array | None = None, name: str = "coefficients"
) -> Truth:
    """The truth with these coefficients, at j = 1, 2, ... or at distinct `indices`; else zero."""
    theta = np.asarray(coefficients, dtype=float)
    if theta.ndim != 1 or not theta.size:
        raise BadInput("the truth must be a list of at least one coefficient")
    j = np.arange(1.0, theta.size + 1) if indices is None else indices
    wrong = np.flatnonzero(~(np.abs(theta) <= LARGEST))
    if wrong.size:
        raise BadInput(
            f"the truth is {theta[wrong[0]]:g} at j = {j[wrong[0]]:.0f}: "
            f"each coefficient must be a number of size at most {LARGEST:g}"
        )
    head = np.zeros(HEAD - 1)
    head[j[j < HEAD].astype(int) - 1] = theta[j < HEAD]
    return Truth(name, head, into_cells(j, theta**2))

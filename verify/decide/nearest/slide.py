"""A local search that moves a few atoms far, which the linear programmes cannot.

Moving an atom by d changes M by e^(d·u). Over a wide range of u a programme, whose rows are scaled
by the present M, can therefore take only tiny steps. Here the atoms themselves are the unknowns.
"""

import numpy as np
from scipy.optimize import minimize

from verify.decide.nearest.mixture import Array
from verify.decide.nearest.prior import Measure
from verify.decide.nearest.programme import Indices
from verify.decide.nearest.tube import Tube

MAX_ATOMS = 60


def slid(tube: Tube, sites: Indices, measure: Measure) -> Measure:
    """A measure with as many atoms and, with luck, a smaller largest excess at these sites."""
    part = tube.at(sites)
    x, order = np.unique(measure.x, return_index=True)
    logs = measure.logs[order]
    size, gaps = abs(part.excess(measure).max()), np.diff(x)
    handovers = -np.diff(logs) / gaps  # the u at which one atom takes over from the last

    def moved(unknowns: Array) -> Measure:
        places = x + size * unknowns[: len(x)]
        steps = -np.diff(places) * (handovers + unknowns[len(x) : -1] / gaps)
        return Measure(places, np.append(0, np.cumsum(steps)))

    found = minimize(
        lambda unknowns: unknowns[-1],
        np.append(np.zeros(2 * len(x) - 1), 1),
        method="SLSQP",
        bounds=[(-1, 1)] * (2 * len(x)),
        constraints={"type": "ineq", "fun": lambda z: z[-1] - part.excess(moved(z)) / size},
        options={"maxiter": 25, "ftol": 1e-4},
    )
    return moved(found.x)

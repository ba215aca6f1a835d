"""The Gaussian sequence model Y_j = θ_j + ε_j/√n, with the prior θ_j ~ N(0, j^(−1−2α)).

Neighbouring coordinates far out have almost the same prior variance, so they are taken together in
blocks that share their mean variance. Two numbers per block then say all that matters about its
noise, however long it is. That carries 2^80 coordinates in a few thousand numbers.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from verify.errors import BadInput
from verify.sequence.truth import CELLS_PER_OCTAVE, LAST_OCTAVE, Array, Truth, octave_edges

SMALLEST_N, LARGEST_N = 1e-6, 1e12
SMALLEST_ALPHA, LARGEST_ALPHA = 0.005, 20.0
ALPHA_RANGE = (0.25, 5.0)


@dataclass(frozen=True, eq=False)
class Model:
    """One truth at one noise level. `resolution` is the number of blocks in an octave of j."""

    truth: Truth
    n: float
    alpha_range: tuple[float, float] = ALPHA_RANGE
    resolution: int = 64

    def __post_init__(self) -> None:
        if not self.n > 0:
            raise BadInput(f"n must be positive, not {self.n:g}")
        if not SMALLEST_N <= self.n <= LARGEST_N:
            raise BadInput(f"n must lie between {SMALLEST_N:g} and {LARGEST_N:g}, not {self.n:g}")
        low, high = self.alpha_range
        if not SMALLEST_ALPHA <= low < high <= LARGEST_ALPHA:
            raise BadInput(
                f"the range of α must be an interval within [{SMALLEST_ALPHA:g}, "
                f"{LARGEST_ALPHA:g}], not [{low:g}, {high:g}]"
            )
        if self.resolution < 2 or CELLS_PER_OCTAVE % self.resolution:
            raise BadInput(f"the resolution must be a power of 2 from 2 to {CELLS_PER_OCTAVE}")

    @cached_property
    def edges(self) -> Array:
        """Block b holds the j with edges[b] ≤ j < edges[b + 1].

        An octave is left whole only if even the roughest prior gives the data there almost no
        weight. All that is computed is then linear in the prior variances, whose sum is kept.
        """
        first = self.resolution.bit_length()
        starts = octave_edges(first, LAST_OCTAVE + 1, 1)
        weight = self.n * starts[:-1] ** (-1 - 2 * self.alpha_range[0])
        felt = weight * (1 + self.n * self.truth.between(starts)) > 0.5 / self.resolution
        octaves = [
            octave_edges(k, k + 1, self.resolution if cut else 1)
            for k, cut in enumerate(felt, first)
        ]
        return np.concatenate([np.arange(1.0, starts[0]), *octaves, starts[-1:]])

    @cached_property
    def sizes(self) -> Array:
        return np.diff(self.edges)

    @cached_property
    def signal(self) -> Array:
        """The length of √n θ in each block."""
        return np.sqrt(self.n * self.truth.between(self.edges))

    def prior_variance(self, alphas: Array) -> Array:
        """The mean of j^(−1−2α) over each block: a row for each α, a column for each block."""
        power = 2 * alphas[:, None]
        singles = 2 * self.resolution - 1
        left, sizes = self.edges[singles:-1] - 0.5, self.sizes[singles:]
        # The midpoint rule backwards: the sum over a ≤ j < b is the integral from a − ½ to b − ½.
        sums = np.exp(-power * np.log(left)) * -np.expm1(-power * np.log1p(sizes / left)) / power
        return np.hstack([self.edges[:singles] ** (-1 - power), sums / sizes])

    def variance_beyond(self, alphas: Array) -> Array:
        """Σ j^(−1−2α) past the last block, where the data weigh less than 10⁻¹² in any mean."""
        return self.edges[-1] ** (-2 * alphas) / (2 * alphas)

    def risk(self, alphas: Array) -> Array:
        """E‖posterior mean − θ‖² at each fixed α: squared bias plus variance, in closed form."""
        ratio = self.n * self.prior_variance(alphas)
        blocks = (self.signal**2 + self.sizes * ratio**2) / (1 + ratio) ** 2
        return blocks.sum(axis=1) / self.n + self.truth.beyond

    def observe(self, repetitions: int, rng: np.random.Generator) -> "Data":
        """Draw independent data sets."""
        shape = (repetitions, len(self.sizes))
        return Data(self, rng.standard_normal(shape), 2 * rng.gamma((self.sizes - 1) / 2, 1, shape))

    def observe_with(self, noise: Array, rng: np.random.Generator) -> "Data":
        """One data set whose first ε_j are given, 2^k − 1 of them for some k ≤ 16."""
        data = self.observe(1, rng)
        for block, (start, stop) in enumerate(pairwise(self.edges[self.edges <= len(noise) + 1])):
            inside = slice(int(start) - 1, int(stop) - 1)
            theta, epsilon = self.truth.head[inside], noise[inside]
            length = np.linalg.norm(theta)
            data.along[0, block] = along = epsilon @ theta / length if length else epsilon[0]
            data.across[0, block] = max(epsilon @ epsilon - along**2, 0)
        return data


@dataclass(frozen=True, eq=False)
class Data:
    """The noise ε of some data sets: a row for each repetition, a column for each block."""

    model: Model
    along: Array  # its component in the direction of θ, which is N(0, 1)
    across: Array  # the squared length of the rest, which is χ² with one degree less than the size

    @cached_property
    def squares(self) -> Array:
        """n ΣY_j² over each block."""
        return (self.model.signal + self.along) ** 2 + self.across

    def squared_error(self, shrinkage: Array, remainder: Array) -> Array:
        """‖sY − θ‖² for each repetition. `remainder` is 1 − s, which subtraction would lose."""
        lengthwise = shrinkage * self.along - remainder * self.model.signal
        blocks = lengthwise**2 + shrinkage**2 * self.across
        return blocks.sum(axis=1) / self.model.n + self.model.truth.beyond

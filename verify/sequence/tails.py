"""Is a truth's tail polished, and is the truth self-similar, on the range that can be examined?

On a finite range some constant serves for any sequence without an empty block. So each test finds
the least constant that does, and passes if that is moderate.
"""

import math
from dataclasses import dataclass

import numpy as np

from verify.sequence.truth import EDGES, HEAD, Array, Truth

MODERATE = 100.0
LAST_EXAMINED = 10**12


@dataclass(frozen=True)
class PolishedTail:
    """The least L with Σ_{j>N} θ_j² ≤ L Σ_{N≤j≤2N} θ_j² for every N examined."""

    constant: float  # infinite if energy follows an empty block
    worst: int  # the first N that needs this constant
    last_failure: int  # the last N that needs more than MODERATE, or 0
    last_examined: int

    @property
    def holds(self) -> bool:
        return self.constant <= MODERATE


@dataclass(frozen=True)
class SelfSimilarity:
    """The best c and C with c N^(−2β) ≤ Σ_{N≤j≤2N} θ_j² ≤ C N^(−2β) for every N examined."""

    beta: float
    lower: float
    upper: float

    @property
    def holds(self) -> bool:
        return self.beta > 0 and 0 < self.upper <= MODERATE * self.lower

    @property
    def amplitude(self) -> float:
        """The truth's size, as a multiple of j^(−β−1/2), which is the prior's sd at α = β."""
        return math.sqrt(self.lower * 2 * self.beta / (1 - 4**-self.beta))


def polished_tail(truth: Truth, last: int = LAST_EXAMINED) -> PolishedTail:
    """Examine every N up to 2^16, and 256 in each octave from there to `last`."""
    starts, blocks, tails = _blocks(truth, last)
    # A tail at the edge of underflow has lost its digits, and counts as the zero that it nearly is.
    with np.errstate(divide="ignore"):
        needed = np.divide(tails, blocks, out=np.zeros_like(tails), where=tails > 1e-290)
    failure = starts[needed > MODERATE].max(initial=0)
    return PolishedTail(float(needed.max()), int(starts[needed.argmax()]), int(failure), last)


def self_similarity(
    truth: Truth, beta: float | None = None, last: int = LAST_EXAMINED
) -> SelfSimilarity:
    """Test at the given β, or at the one that the octaves' energies follow best."""
    starts, blocks, _ = _blocks(truth, last)
    if beta is None:
        # The first few blocks have too few terms to follow a power.
        octaves = (np.log2(starts) % 1 == 0) & (blocks > 0) & (starts >= min(64, last / 4))
        enough = octaves.sum() > 1
        slope = np.polyfit(np.log(starts[octaves]), np.log(blocks[octaves]), 1)[0] if enough else 0
        beta = -float(slope) / 2
    with np.errstate(divide="ignore", over="ignore"):
        scaled = np.exp(np.log(blocks) + 2 * beta * np.log(starts))
    return SelfSimilarity(beta, float(scaled.min()), float(scaled.max()))


def _blocks(truth: Truth, last: int) -> tuple[Array, Array, Array]:
    """The N examined, the energy from N to 2N, and the energy after N."""
    starts = EDGES[: np.searchsorted(EDGES, last, side="right")]
    onward = truth.tails()

    def after(indices: Array) -> Array:
        # Past the head a cell is not divided, and the one term at its edge is left on the far side.
        return onward[np.searchsorted(EDGES, indices + (indices < HEAD))]

    return starts, onward[: len(starts)] - after(2 * starts), after(starts)

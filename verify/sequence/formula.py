"""The energy of a formula in j, all the way out: summed where it can be, and else bounded.

Each range of j is settled in one of three ways. Its envelope is so narrow that its integral is the
energy; or its terms are added up; or a sample of them is, and the envelope shows that no term is
far larger than those sampled. A range that none of these settles is halved.
"""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from flint import arb
from scipy.special import softmax

from verify.errors import BadInput
from verify.formula import to_numpy
from verify.formula.grammar import parse
from verify.formula.numbers import show
from verify.kernel.balls import precision
from verify.kernel.expr import tree as t
from verify.kernel.expr.calculus import substitute
from verify.kernel.expr.real import enclose
from verify.sequence.envelope import BITS, Term, envelope
from verify.sequence.scale import CRITICAL, Window
from verify.sequence.truth import EDGES, HEAD, LARGEST, LAST_OCTAVE, Array, Truth, into_cells

MOST_NODES = 400
ADDED_TO, SAMPLED_TO = 2**21, 2**44  # beyond the second, floats lose the phase of cos(πj)
FLOAT_SAMPLES, BALL_SAMPLES = 2**15, 256  # each is a multiple of a window's number of cells
HORIZON = 2**16384  # beyond any number that a formula may spell out
NARROW = 1e-4  # an envelope with less relative width than this settles its range
NEGLIGIBLE = 1e-24  # an energy: no squared radius is below 10⁻¹³
EFFORT = 6000  # halvings, times the nodes of the formula


def from_formula(text: str) -> Truth:
    """The truth whose j-th coefficient is the formula, if it is shown to be square-summable."""
    tree = parse(text, variable="j")
    if tree.size > MOST_NODES:
        raise BadInput(
            f"the truth has {tree.size} operations and numbers; the limit is {MOST_NODES}"
        )
    with precision(BITS):
        formula = _Formula(tree, to_numpy(tree))
        last = formula.last_piece()
        formula.coefficients(np.arange(1.0, 128), by_floats=False)  # names the first j at fault
        head = formula.coefficients(np.arange(1.0, HEAD), formula.floats_serve(HEAD))
        pieces = [*formula.pieces(), last]
    for piece in pieces:
        if not piece.energy + piece.doubt <= LARGEST**2:
            raise BadInput(
                f"the truth's energy near j = {show(piece.window.start)} could not be bounded "
                f"below {LARGEST**2:g}: it is too large or undefined there, or its formula too hard"
            )
    inside = [piece for piece in pieces if piece.window.start < 2**LAST_OCTAVE]
    indices = np.concatenate([np.arange(1.0, HEAD), *(piece.indices for piece in inside)])
    energies = np.concatenate([head**2, *(piece.energies for piece in inside)])
    beyond = sum(piece.energy for piece in pieces if piece.window.start >= 2**LAST_OCTAVE)
    doubt = sum(piece.doubt for piece in pieces)
    return Truth(" ".join(text.split()), head, into_cells(indices, energies), beyond, doubt)


class _Piece(NamedTuple):
    """The energy of one window, and where in it that lies."""

    doubt: float  # how far the whole energy may be off
    window: Window
    indices: Array
    energies: Array

    @property
    def energy(self) -> float:
        return float(self.energies.sum())


class _Formula(NamedTuple):
    tree: t.Node
    function: Callable[[Array], Array]

    def enclosure(self, j: int) -> arb:
        """One coefficient by ball arithmetic, which neither overflows nor rounds a pole away."""

        def fix_exponent(node: t.Node, parts: list[t.Node]) -> t.Node:
            if isinstance(node, t.Power) and enclose(parts[0], j, bits) < 0:
                return t.Power(parts[0], substitute(parts[1], {"j": t.number(j)}))
            return t.rebuild(node, parts)

        bits = BITS + j.bit_length()
        value = enclose(self.tree, j, bits)
        # (−1)^j is no function of a real j, and has a value only once its exponent is a number.
        return value if value.is_finite() else enclose(t.fold(self.tree, fix_exponent), j, bits)

    def coefficient(self, j: int) -> float:
        value = self.enclosure(j)
        place = f"j = {j if j < 10**9 else show(j, 12)}"
        if not value.is_finite():
            raise BadInput(f"the truth is undefined at {place}")
        if abs(value) > LARGEST:
            raise BadInput(f"the truth is {show(value)} at {place}, over the limit of {LARGEST:g}")
        return 0.0 if value.contains(0) else float(value)

    def floats_serve(self, stop: int) -> bool:
        """Whether floats still give |θ_j| just before `stop`. For 1 − cos(1/j) they soon do not."""
        places = [stop - back for back in (1, 2, 3, 4)]
        exact = np.abs([self.coefficient(j) for j in places])
        rounded = np.abs(self.function(np.array(places, dtype=float)))
        return bool(np.abs(rounded - exact).max() <= 1e-4 * exact.max() + 1e-300)

    def coefficients(self, indices: Array, by_floats: bool) -> Array:
        values = self.function(indices) if by_floats else np.full_like(indices, np.nan)
        for place in np.flatnonzero(~(np.abs(values) <= LARGEST)):
            values[place] = self.coefficient(int(indices[place]))
        # Rounding can turn a pole into a large number, as in 1/(0.1j − 30.3).
        self.coefficient(int(indices[np.abs(values).argmax()]))
        return values

    def envelopes(self, window: Window) -> list[Term]:
        """One for even and one for odd j, where a power such as (−1)^j may tell them apart."""
        powers = [node for node in t.nodes(self.tree) if isinstance(node, t.Power)]
        parities = (0, 1) if any(node.exponent.varies for node in powers) else (0,)
        return [envelope(self.tree, window, parity) for parity in parities]

    def last_piece(self) -> _Piece:
        """The endless window decides whether the series converges."""
        window = Window(HORIZON, None)
        terms = self.envelopes(window)
        for term in terms:
            if abs(term.coefficient) > 0 and term.low >= CRITICAL:
                raise BadInput(f"the truth is not square-summable: {_divergence(term)}")
        lower, upper = _energy_bounds(terms, window)
        if upper < math.inf:
            return _bounded(window, terms, lower, upper)
        for j in (*range(1, 128), *(2**k for k in range(7, LAST_OCTAVE))):
            self.coefficient(j)
        raise BadInput(
            "it could not be established that the truth is square-summable: no bound on its terms "
            "was found whose squares have a finite sum. If it is, write it in a simpler form, "
            "or end it with piecewise(j <= 1e6, ..., 0)"
        )

    def pieces(self) -> list[_Piece]:
        """Cover the j from HEAD to HORIZON, halving the most doubtful window first."""
        stops = [2**k for k in range(HEAD.bit_length() - 1, LAST_OCTAVE + 1)]
        while stops[-1] < HORIZON:
            stops.append(min(stops[-1] ** 2, HORIZON))
        pieces = [self.piece(Window(*ends)) for ends in pairwise(stops)]
        # Each part has its own effort, so that doubt far out cannot starve what can be sampled.
        near = stops.index(SAMPLED_TO)
        return self.refine(pieces[:near]) + self.refine(pieces[near:])

    def refine(self, pieces: list[_Piece]) -> list[_Piece]:
        settled = []
        effort = EFFORT // max(self.tree.size, 15)
        while pieces and effort > 0:
            pieces.remove(piece := max(pieces, key=lambda piece: piece.doubt))
            if piece.doubt < math.inf and piece.doubt <= NARROW * piece.energy + NEGLIGIBLE:
                settled.append(piece)
                continue
            start, stop = piece.window.start, piece.window.stop or 0
            effort -= 1 if start >= SAMPLED_TO or self.floats_serve(stop) else 4  # balls are slow
            octaves = stop.bit_length() - start.bit_length()
            middle = start << (octaves // 2) if octaves > 1 else (start + stop) // 2
            pieces += [self.piece(Window(start, middle)), self.piece(Window(middle, stop))]
        return settled + pieces

    def piece(self, window: Window) -> _Piece:
        start, stop = window.start, window.stop or 0
        if stop - start <= 4:
            energy = sum(self.coefficient(j) ** 2 for j in range(start, stop))
            return _Piece(0, window, _cells(window)[:1], np.array([energy]))
        terms = self.envelopes(window)
        lower, upper = _energy_bounds(terms, window)
        if upper <= lower * (1 + NARROW) < math.inf or start >= SAMPLED_TO:
            return _bounded(window, terms, lower, upper)

        by_floats = self.floats_serve(stop)
        samples = FLOAT_SAMPLES if by_floats else BALL_SAMPLES
        whole = (by_floats and stop <= ADDED_TO) or stop - start <= samples
        step = 1 if whole else (stop - start) // samples
        indices = np.arange(start, stop, step, dtype=float)
        # Random places in equal strata: a regular comb could fall in step with an oscillation.
        indices += np.random.default_rng(start).integers(step, size=len(indices))
        squares = self.coefficients(indices, by_floats) ** 2
        cells = _cells(window)
        energies = step * squares.reshape(len(cells), -1).sum(axis=1)
        energy = float(energies.sum())
        largest = max(
            float(term.coefficient.abs_upper() ** 2 * window.bounds(term.high)[1] ** 2)
            for term in terms
        )
        typical = squares.std() <= 2 * squares.mean()  # about 1% of standard error, at most
        if whole or (typical and largest <= 16 * squares.max()):
            return _Piece(0, window, cells, energies)
        if lower <= energy <= upper:
            return _Piece(max(upper - energy, energy - lower), window, cells, energies)
        return _bounded(window, terms, lower, upper)


def _cells(window: Window) -> Array:
    """The left edges of the window's cells. A window that is part of one cell has one."""
    if window.start >= 2**LAST_OCTAVE or not window.stop:
        return EDGES[-1:]
    first = int(np.searchsorted(EDGES, float(window.start), side="right")) - 1
    return EDGES[first : max(first + 1, int(np.searchsorted(EDGES, float(window.stop))))]


def _energy_bounds(terms: list[Term], window: Window) -> tuple[float, float]:
    lower = upper = 0.0
    for term in terms:
        if not term.coefficient.is_zero():
            least = term.coefficient.abs_lower() ** 2 * window.square_sum(term.low)[0]
            most = term.coefficient.abs_upper() ** 2 * window.square_sum(term.high)[1]
            if not most.is_finite():
                return 0.0, math.inf
            lower, upper = lower + float(least), upper + float(most)
    return lower / len(terms), upper / len(terms)


def _bounded(window: Window, terms: list[Term], lower: float, upper: float) -> _Piece:
    """The middle of the bounds, spread over the window's cells as the envelope's power of j is."""
    cells = _cells(window)
    if upper == math.inf:
        return _Piece(math.inf, window, cells, np.zeros_like(cells))
    shape = np.ones(1)
    if len(cells) > 1:
        p, q, _ = max((abs(x.coefficient).upper() > 0, x.high) for x in terms)[1]
        logs = np.log(cells + (cells[1] - cells[0] - 1) / 2)
        shape = softmax(2 * float(p) * logs + 2 * float(q) * np.log(logs))
    return _Piece((upper - lower) / 2, window, cells, shape * (lower + upper) / 2)


def _divergence(term: Term) -> str:
    if term.low != term.high and term.low[0] > 0:
        return "its terms grow without bound"
    names = "j", "(log j)", "(log log j)"
    factors = [
        f"{name}^({float(a):g})".removesuffix("^(1)")
        for name, a in zip(names, term.low, strict=True)
        if a
    ]
    size = " ".join(factors) if factors else "1"
    return f"for large j its terms are of the order of {size} or more, so Σθ_j² diverges"

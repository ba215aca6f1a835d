"""Each effect's posterior, averaged over the priors that the data leave possible."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from verify.estimators.blocks import one_thread
from verify.estimators.hierarchy.components import Components, Gammas, Normals
from verify.estimators.hierarchy.dictionary import Band, dictionary
from verify.estimators.hierarchy.sampler import sample_weights
from verify.estimators.sample import Array, Counts, Sample, run_starts

GRAIN = 1 / 8  # the step of the table of posteriors: in noise widths, and in log se
BATCH = 48
# A draw gives nearly all of the unused weight to one or two components. A trace of the prior's
# mean keeps the posterior smooth at values far from any row.
TRACE = 0.02


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """Draws of the prior given the data, as weights on components of (μ − centre)/unit."""

    components: Components
    draws: Array
    centre: float = 0.0
    unit: float = 1.0

    @property
    def weights(self) -> Array:
        """The weights of the prior's posterior mean."""
        return np.asarray(self.draws.mean(axis=0))

    @one_thread()
    def summary(self, y: Array, se: Array, tails: tuple[float, ...] = ()) -> Array:
        """The posterior's mean, sd and quantiles at `tails`, for rows (y, se) of the data.

        They are interpolated in a table, of which only the entries beside some row are computed.
        """
        order = np.argsort(y)
        x, level = (y[order] - self.centre) / self.unit, np.log(se[order] / self.unit) / GRAIN
        result = np.zeros((2 + len(tails), len(y)))
        for band in np.arange(np.floor(level.min()), level.max() + 1):
            rows = np.flatnonzero((level > band - 1) & (level < band + 1))
            if len(rows):
                line = self._line(x[rows], float(np.exp(band * GRAIN)), tails)
                result[:, rows] += (1 - np.abs(level[rows] - band)) * line
        result[:, order] = self.unit * result
        result[np.arange(len(result)) != 1] += self.centre
        return result

    @one_thread()
    def optimism(self, sample: Sample) -> float:
        """What the fitting adds to SURE for the rule of the mean prior, with no need to refit.

        Moving a row tilts each draw by its score. So the row's estimate gains a slope of V/se²,
        where V is the variance of the draws' own estimates, weighted by their likelihoods.
        """
        rows = slice(None, None, 1 + sample.n // 2000)
        x, se = (sample.y[rows, None] - self.centre) / self.unit, sample.se[rows, None] / self.unit
        likelihood = _relative(self.components.log_marginal(x, se))
        m = likelihood @ self.draws.T
        shift = (likelihood * (self.components.given(x, se).mean - x)) @ self.draws.T / m
        m /= m.sum(axis=1, keepdims=True)
        shift -= (m * shift).sum(axis=1, keepdims=True)
        return 2 * self.unit**2 * float((m * shift**2).sum(axis=1).mean())

    def _line(self, x: Array, noise: float, tails: tuple[float, ...]) -> Array:
        """The summary at increasing x and one noise. Where components are sparse, so are nodes."""
        places = np.unique(self.components.mean)
        gaps = np.pad(np.diff(places), 1)[np.searchsorted(places, x)]
        if isinstance(self.components, Gammas):
            step = np.maximum(GRAIN * np.sqrt(x), 1)
        else:
            step = np.maximum(GRAIN * noise, gaps / 8)
        step = np.exp2(np.floor(np.log2(step) + 1e-6))
        left = np.floor(x / step) * step
        first = np.union1d(run_starts(left), run_starts(step))
        nodes = np.union1d(left[first], (left + step)[first])
        batches = np.split(nodes, range(BATCH, len(nodes), BATCH))
        table = np.hstack([self._exact(batch[:, None], noise, tails) for batch in batches])
        return np.array([np.interp(x, nodes, column) for column in table])

    def _exact(self, x: Array, noise: float, tails: tuple[float, ...]) -> Array:
        se = np.array(noise)
        likelihood = _relative(self.components.log_marginal(x, se))
        # Each draw gives its own posterior, and these are averaged. Bayes' rule for the average
        # prior would count the row twice, since the draws have already seen it.
        shares = likelihood * ((1 / (likelihood @ self.draws.T)) @ self.draws) / len(self.draws)
        given = self.components.given(x, se)
        mean, variance = given.moments(shares)
        likely = shares.max(axis=0) > 1e-4 * min(tails, default=0)
        given = type(given)(given.mean[:, likely], given.variance[..., likely])
        shares = shares[:, likely] / shares[:, likely].sum(axis=1, keepdims=True)
        return np.array([mean, np.sqrt(variance), *(given.quantile(shares, p) for p in tails)])


_SAMPLED: WeakKeyDictionary[Sample | Counts, Hierarchy] = WeakKeyDictionary()


@one_thread()
def hierarchy(data: Sample | Counts) -> Hierarchy:
    """The posterior of the prior. It is sampled once, however many methods ask for it."""
    if data not in _SAMPLED:
        _SAMPLED[data] = _of_counts(data) if isinstance(data, Counts) else _of_sample(data)
    return _SAMPLED[data]


def _of_sample(sample: Sample) -> Hierarchy:
    centre, unit = sample.median, sample.sigma
    scaled = Sample((sample.y - centre) / unit, sample.se / unit, 1.0)
    parts = list(scaled.bands(max(1 / 4, float(np.ptp(np.log(scaled.se))) / 24)))
    bands = [Band(part.y, np.arange(part.n + 1.0), part.sigma) for part in parts]
    precise, spread = np.quantile(scaled.se, 0.1), np.ptp(np.quantile(scaled.y, [0.25, 0.75]))
    place, width, concentration = dictionary(bands, float(precise), float(spread))
    normals = Normals(place, width**2)
    x, se, rows = np.hstack([_cells(part, place) for part in parts])
    logs = normals.log_marginal(x[:, None], se[:, None])
    return Hierarchy(normals, _draws(logs, rows, concentration), centre, unit)


def _cells(band: Sample, places: Array) -> Array:
    """Runs of rows that the components cannot tell apart: their mean, noise and number."""
    cell = np.floor(band.y / band.sigma * 3 + 1e-4)
    between = np.searchsorted(np.sort(places), band.y + 1e-4 * band.sigma)
    starts = run_starts(cell)
    starts = starts[run_starts(between[starts])]
    rows = np.diff(starts, append=band.n)
    mean = np.add.reduceat(band.y, starts) / rows
    noise = np.add.reduceat(band.se**2, starts) / rows
    # Sheppard's correction: moving rows to their mean takes away some of their variance.
    scatter = np.add.reduceat((band.y - mean.repeat(rows)) ** 2, starts) / rows
    return np.array([mean, np.sqrt(np.maximum(noise - scatter, noise / 2)), rows])


def _of_counts(counts: Counts) -> Hierarchy:
    """The dictionary is laid out on θ = 2√λ, where the noise is about 1 wide."""
    theta, origin = 2 * np.sqrt(counts.y), 2 * np.sqrt(counts.y[0])
    band = Band(theta - origin, np.append(0, np.cumsum(counts.frequency)), 1.0)
    # The rates of rare events lie close to 0, and need a finer lattice.
    typical = float(np.sqrt((counts.frequency @ counts.y + 1) / counts.n))
    quartiles = np.quantile(theta, [0.25, 0.75], weights=counts.frequency, method="inverted_cdf")
    table = np.array(dictionary([band], min(1.0, 2 * typical), float(np.ptp(quartiles))))
    table[0] += origin
    place, width, concentration = table[:, table[0] > -table[1] / 2]
    gammas = Gammas((place**2 + width**2) / 4, width**2 * (2 * place**2 + width**2) / 8)
    starts = run_starts(np.searchsorted(np.sort(place), theta))
    rows = np.add.reduceat(counts.frequency, starts)
    y = np.add.reduceat(counts.frequency * counts.y, starts) / rows
    return Hierarchy(gammas, _draws(gammas.log_marginal(y[:, None], y), rows, concentration))


def _draws(log_likelihood: Array, rows: Array, concentration: Array) -> Array:
    draws = sample_weights(_relative(log_likelihood), rows, concentration) + TRACE * concentration
    return np.asarray(draws / draws.sum(axis=1, keepdims=True))


def _relative(logs: Array) -> Array:
    """Likelihoods over the largest in their line. The floor keeps clear of subnormal numbers."""
    return np.exp(np.maximum(logs - logs.max(axis=1, keepdims=True), -200))

"""Hypothesis strategies that draw priors, impostors and observations.

Parameters are short decimals, so a counterexample shrinks to something that can be read.
"""

from fractions import Fraction

from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy

from verify.priors import families
from verify.priors.families import Atom, Gaussian, Laplace, Mixture, Undersmoothed, Uniform
from verify.priors.prior import Prior


def _decimals(limit: int, places: int) -> SearchStrategy[Fraction]:
    unit = 10**places
    return st.integers(-limit * unit, limit * unit).map(lambda n: Fraction(n, unit))


def _magnitudes(least: int, most: int) -> SearchStrategy[Fraction]:
    """d · 10^k for a digit d, and k in the given range."""
    digits, powers = st.integers(1, 9), st.integers(least, most)
    return st.builds(lambda d, k: d * Fraction(10) ** k, digits, powers)


_locations = _decimals(10, 0) | _decimals(10, 2) | _decimals(100, 0)
_scales = _magnitudes(-2, 1)
_weights = _magnitudes(-2, 0)
_faint_weights = _magnitudes(-300, -10) | st.just(Fraction(1, 10**300))
_atoms = st.builds(Atom, _locations)
_gaussians = st.builds(Gaussian, _locations, _scales)


def mixtures(components: SearchStrategy[Prior], max_size: int = 3) -> SearchStrategy[Prior]:
    """Mixtures of the given priors."""
    parts = st.lists(st.tuples(_weights, components), min_size=2, max_size=max_size)
    return parts.map(lambda pairs: Mixture(*pairs))


def discrete_priors() -> SearchStrategy[Prior]:
    """One to six atoms."""
    return _atoms | mixtures(_atoms, 6)


def gaussian_mixtures() -> SearchStrategy[Prior]:
    """One to three Gaussians."""
    return _gaussians | mixtures(_gaussians)


def uniform_priors() -> SearchStrategy[Prior]:
    """Intervals of length 0.01 to 90."""
    return st.builds(lambda a, length: Uniform(a, a + length), _locations, _scales)


def laplace_priors() -> SearchStrategy[Prior]:
    """Laplace priors of scale 0.01 to 90."""
    return st.builds(Laplace, _locations, _scales)


def heavy_tailed_priors() -> SearchStrategy[Prior]:
    """Cauchy priors, and Student's t with 3 degrees of freedom."""
    cauchy = st.builds(families.Cauchy, _locations, _scales)
    return cauchy | st.builds(families.Student3, _locations, _scales)


def separated_priors() -> SearchStrategy[Prior]:
    """Two to four atoms, each 100 from the next."""

    def spread(first: Fraction, weights: list[Fraction]) -> Prior:
        return Mixture(*((w, Atom(first + 100 * j)) for j, w in enumerate(weights)))

    return st.builds(spread, _locations, st.lists(_weights, min_size=2, max_size=4))


def lopsided_priors() -> SearchStrategy[Prior]:
    """Two components, one with a weight as small as 1e-300. Far enough out, it takes over."""
    part = _atoms | _gaussians
    return st.builds(lambda a, w, b: Mixture((1, a), (w, b)), part, _faint_weights, part)


def priors() -> SearchStrategy[Prior]:
    """Every family above, and mixtures across them."""
    others = uniform_priors() | laplace_priors() | heavy_tailed_priors()
    return st.one_of(
        discrete_priors(),
        gaussian_mixtures(),
        others,
        separated_priors(),
        lopsided_priors(),
        mixtures(_atoms | _gaussians | others, 2),
    )


def impostors() -> SearchStrategy[Undersmoothed]:
    """Densities that are no Gaussian convolution: normal mixtures narrower than the noise."""
    fractions = st.sampled_from(["0.5", "0.25", "0.1", "0.9", "0.99"])
    return st.builds(Undersmoothed, discrete_priors(), fractions)


def observations(limit: int = 1000) -> SearchStrategy[Fraction]:
    """Values of y in [−limit, limit]: near the centre, far into the tails, and at the very ends."""
    ends = st.sampled_from([Fraction(limit), Fraction(-limit)])
    return _decimals(min(limit, 10), 2) | _decimals(min(limit, 100), 1) | _decimals(limit, 0) | ends


def noise_levels() -> SearchStrategy[Fraction]:
    """Values of σ from 0.1 to 9."""
    return _magnitudes(-1, 0)

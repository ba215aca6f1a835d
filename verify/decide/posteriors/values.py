"""The marginal and the posterior's mean and variance at given y, to certified digits."""

from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from numbers import Integral

from flint import acb_series, arb

from verify.decide.deadline import Deadline, OutOfTime, seconds
from verify.decide.posteriors.admission import TypedPrior, admitted
from verify.decide.posteriors.digits import certified, count
from verify.decide.posteriors.divergence import refuse_divergence
from verify.decide.posteriors.result import Posterior
from verify.errors import BadInput, NotShown
from verify.formula.numbers import show
from verify.formula.reading import as_tree, chosen_noise
from verify.kernel.balls import precision
from verify.kernel.expr import tree as t
from verify.kernel.expr.analytic import continued
from verify.kernel.expr.evaluate import evaluate
from verify.kernel.expr.functions import has_bound
from verify.kernel.expr.real import Real, enclose
from verify.kernel.noise import Noise, Normal
from verify.kernel.work import metered
from verify.priors.convolution import joint_moment, marginal

MAX_DIGITS, MAX_POINTS, LARGEST = 1000, 10_000, 10**9
MOST_BITS = 16_384  # for a closed form, in which cancellation is cheap to outrun
UNSIGNED = (
    "The prior was not shown to be non-negative, nor found negative. The figures are its "
    "integrals all the same."
)

Figures = list[Decimal | None]  # the marginal, the mean and the variance


@precision(53, 10)
def posterior(
    prior: object,
    at: object,
    *,
    sigma: object = None,
    noise: str = "normal",
    trials: int | None = None,
    digits: int = 15,
    budget: float = 60.0,
) -> Posterior:
    """The marginal, E(μ|y) and Var(μ|y) at each y in `at`, for a prior typed as a formula in mu.

    A figure that could not be certified has fewer digits, or is None, and a note says why.

    >>> posterior("horseshoe(mu)", at=3, digits=11).posterior_mean
    (Decimal('2.2101159066'),)
    """
    deadline, model = Deadline.after(seconds(budget)), chosen_noise(noise, sigma, trials)
    if isinstance(digits, bool) or not isinstance(digits, Integral) or not 0 < digits <= MAX_DIGITS:
        raise BadInput(f"the number of digits must be a whole number from 1 to {MAX_DIGITS:,}")
    points = _points(at, model)
    moments = (prepared if isinstance(prior, str) else prepared.__wrapped__)(prior, model, budget)
    rows, shortfalls = [], dict[str, list[str]]()
    for y in points:
        figures, cause = moments.figures(y, int(digits), deadline)
        rows.append(figures)
        if cause:
            shortfalls.setdefault(cause, []).append(show(enclose(y)))
    notes = [f"At y = {', '.join(places)}: {cause}." for cause, places in shortfalls.items()]
    notes += [] if moments.prior.is_shown else [UNSIGNED]
    marginals, means, variances = zip(*rows, strict=True)
    places = tuple(float(enclose(y, bits=128)) for y in points)
    return Posterior(places, marginals, means, variances, not shortfalls, tuple(notes), moments)


@lru_cache(maxsize=8)  # a script may well ask for one y at a time
def prepared(prior: object, noise: Noise, budget: float) -> "Moments":
    return Moments(admitted(prior, noise, budget), noise)


def _points(at: object, noise: Noise) -> list[t.Node]:
    is_many = isinstance(at, Iterable) and not isinstance(at, str) and getattr(at, "ndim", 1) > 0
    given = list(at) if is_many else [at]  # type: ignore[call-overload]
    if not 0 < len(given) <= MAX_POINTS:
        raise BadInput(f"give from 1 to {MAX_POINTS:,} values of y")
    points = []
    for word in given:
        try:
            y = as_tree(str(word) if isinstance(word, Decimal) else word)
        except BadInput:
            y = t.Y
        if y.varies or not abs(enclose(y, bits=128)) <= LARGEST:
            raise BadInput(f"y must be a number within ±{LARGEST:,}, not {str(word)[:40]!r}")
        if not isinstance(noise, Normal):
            most = noise.trials or LARGEST
            if not (isinstance(y, t.Number) and y.value.denominator == 1 and 0 <= y.value <= most):
                raise BadInput(f"a count is a whole number from 0 to {most:,}, not {word}")
        points.append(y)
    return points


class Moments:
    """A prior under some noise."""

    def __init__(self, prior: TypedPrior, noise: Noise) -> None:
        self.prior, self.noise = prior, noise
        self.marginal = marginal(prior.parts, noise) if isinstance(noise, Normal) else t.ZERO

    def figures(self, y: t.Node, digits: int, deadline: Deadline) -> tuple[Figures, str]:
        """With the cause, if they fall short. Precision is raised until cancellation is outrun."""
        formulas = self._formulas(y)
        is_closed = not has_bound(formulas[0])
        bits = 4 * (digits + 6) * 10 // 9 + 16
        found: Figures = [None] * 3
        cause = "the enclosures stayed too wide for more digits"
        for _ in range(10 if is_closed else 4):
            try:
                with precision(bits, 3), metered(deadline):
                    balls = self._balls(formulas, y)
            except OutOfTime:
                refuse_divergence(formulas, y, self.prior, self.noise)
                cause = "the time ran out, and a larger budget may give more"
                break
            except NotShown as failure:
                refuse_divergence(formulas, y, self.prior, self.noise)
                if is_closed and bits < MOST_BITS:
                    bits *= 2
                    continue
                cause = f"a tail or a singular point could not be bounded ({failure})"
                break
            before, fresh = found, [certified(ball, digits) for ball in balls]
            found = [max(a, b, key=_worth) for a, b in zip(fresh, before, strict=True)]
            # A zero may be a tiny number that has cancelled, but a mean at 0 seldom is.
            is_open = [x == 0 and count(x) < float("inf") for x in found]
            is_open[1] &= is_closed or y != t.ZERO
            if min(map(count, found)) >= digits and not any(is_open):
                break
            if bits >= MOST_BITS or (found == before and None not in found and 0 not in found):
                break
            bits *= 2
        return found, "" if min(map(count, found)) >= digits else cause

    def _formulas(self, y: t.Node) -> list[t.Node]:
        if isinstance(self.noise, Normal):
            return [self.marginal]
        assert isinstance(y, t.Number)
        return [joint_moment(self.prior.parts, self.noise, int(y.value), k) for k in range(3)]

    def _balls(self, formulas: list[t.Node], y: t.Node) -> list[arb]:
        """By Tweedie's formula for normal noise, and by Bayes' rule for counts."""
        if isinstance(self.noise, Normal):
            origin, unit = enclose(y), self.noise.sd()
            m, first, half_second = scaled_taylor(self.marginal, origin, unit, 3)
            second = 2 * half_second + m
        else:
            origin, unit = arb(0), arb(1)
            m, first, second = (evaluate(formula, Real({})) for formula in formulas)
        mean = first / m
        variance = second / m - mean * mean
        if m.is_zero():
            raise BadInput(f"the marginal is 0 at y = {show(enclose(y))}, so there is no posterior")
        if m < 0 or variance < 0:
            moment = "marginal" if m < 0 else "posterior variance"
            raise BadInput(f"the prior is negative somewhere, since its {moment} is negative")
        return [m, origin + unit * mean, unit * unit * variance]


def scaled_taylor(formula: t.Node, y: arb, unit: arb, length: int) -> list[arb]:
    """The Taylor coefficients of formula(y + unit·h) in h."""
    with precision(length=length):
        series = continued(formula, acb_series([y, unit]))
        return [series[k].real for k in range(length)]


def _worth(figure: Decimal | None) -> tuple[bool, float]:
    return bool(figure), count(figure)

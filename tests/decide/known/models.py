"""Measures on μ, each beside its marginal m(y) = ∫ φ_σ(y − μ) dG(μ), worked out by hand.

Two signed measures whose marginals agree on an interval are equal, since a marginal is a Gaussian
times a Laplace transform. So the measure of a model is the only candidate for its prior, and the
verdict follows from its sign and its mass.

Throughout, u = y − a and x = μ − a. A Gaussian factor exp(−x²/2t) is handled by

    ∫ φ_σ(y − μ) exp(−x²/2t) f(x) dμ = √(t/v) exp(−u²/2v) E f(X),   X ~ N(tu/v, tσ²/v),

where v = t + σ².
"""

from dataclasses import dataclass, replace
from functools import reduce
from operator import add

from tests.decide.known.draw import bell
from tests.decide.known.notation import (
    ONE,
    ZERO,
    Formula,
    Phi,
    absolute,
    atom,
    cos,
    cosh,
    coth,
    erfi,
    exp,
    holds,
    log,
    mu,
    phi,
    pi,
    sigmoid,
    sin,
    sinh,
    sqrt,
    tanh,
    y,
)


@dataclass(frozen=True)
class Model:
    marginal: Formula
    slope: Formula  # the derivative of the marginal
    mass: Formula | None  # None if it is infinite
    density: Formula = ZERO
    atoms: tuple[tuple[Formula, Formula], ...] = ()  # places and weights
    landmarks: tuple[Formula, ...] = ()  # the centres of the density, and wherever it breaks
    log_marginal: Formula | None = None  # where there is a plainer form than log(m)
    rule: Formula | None = None  # where there is a plainer form than y + σ² m′/m

    def __add__(self, other):
        return Model(
            self.marginal + other.marginal,
            self.slope + other.slope,
            self.mass and other.mass and self.mass + other.mass,
            self.density + other.density,
            self.atoms + other.atoms,
            self.landmarks + other.landmarks,
        )

    def times(self, c):
        return Model(
            c * self.marginal,
            c * self.slope,
            self.mass and c * self.mass,
            c * self.density,
            tuple((place, c * weight) for place, weight in self.atoms),
            self.landmarks,
        )

    def written_as(self, kind, sigma):
        if kind == "density":
            return self.marginal
        if kind == "log_density":
            return self.log_marginal or log(self.marginal)
        return self.rule or y + sigma**2 * self.slope / self.marginal

    def measure(self):
        return sum((weight * atom(mu - place) for place, weight in self.atoms), self.density)

    def has_atom_at(self, a):
        return any(abs(place.value - a.value) < 1e-40 for place, _ in self.atoms)


# Proper priors.


def point_mass(draw, a=None):
    a, noise = a or draw.real(), draw.sigma**2
    m, mass = draw.choice(
        [(phi(y, a, draw.sigma), ONE), (bell(y - a, noise), sqrt(2 * pi) * draw.sigma)]
    )
    return Model(m, -((y - a) / noise * m), mass, atoms=((a, mass),))


def normal(draw):
    a, (t, v) = draw.real(), draw.variances()
    m, mass = draw.choice([(phi(y, a, sqrt(v)), ONE), (bell(y - a, v), sqrt(2 * pi * v))])
    return Model(m, -((y - a) / v * m), mass, mass * phi(mu, a, sqrt(t)), landmarks=(a,))


def uniform(draw, ends=None):
    (a, b), cdf, sigma = ends or draw.interval(), draw.normal_cdf(), draw.sigma
    m = cdf((y - a) / sigma) - cdf((y - b) / sigma)
    slope = phi(y, a, sigma) - phi(y, b, sigma)
    return Model(m, slope, b - a, holds(a, "<", mu, "<", b), landmarks=(a, b))


def _tail(draw, a, side, rate):
    """The density exp(−rate·|μ − a|) on one side of a, over the factor exp(rate²σ²/2)."""
    u, x, sigma = side * (y - a), side * (mu - a), draw.sigma
    m = exp(-(rate * u)) * draw.normal_cdf()(u / sigma - rate * sigma)
    height = exp(-((rate * sigma) ** 2 / 2))
    slope = side * (height * phi(y, a, sigma) - rate * m)
    mass = height / rate if rate.value > 0 else None
    return Model(m, slope, mass, height * exp(-(rate * x)) * holds(x, ">", 0), landmarks=(a,))


def exponential(draw):
    return _tail(draw, draw.real(), draw.sign(), draw.positive())


def laplace(draw):
    a, rate = draw.real(), draw.positive()
    right, left = _tail(draw, a, 1, rate), _tail(draw, a, -1, rate)
    return replace(right + left, slope=rate * (left.marginal - right.marginal))


def triangular(draw):
    """A sum of three ramps (μ − k)₊, each with marginal (y − k) Φ((y − k)/σ) + σ² φ_σ(y − k)."""
    top, rise, cdf, sigma = draw.real(), draw.positive(), draw.normal_cdf(), draw.sigma
    fall = draw.choice([rise, draw.positive()])
    a, b = top - rise, top + fall
    ramps = [(fall, a), (-(rise + fall), top), (rise, b)]
    m = sum(c * ((y - k) * cdf((y - k) / sigma) + sigma**2 * phi(y, k, sigma)) for c, k in ramps)
    slope = sum(c * cdf((y - k) / sigma) for c, k in ramps)
    density = fall * (mu - a) * holds(a, "<", mu, "<", top)
    density += rise * (b - mu) * holds(top, "<=", mu, "<", b)
    return Model(m, slope, rise * fall * (rise + fall) / 2, density, landmarks=(a, top, b))


def truncated_normal(draw):
    a, (t, v), (low, high), cdf = draw.real(), draw.variances(), draw.interval(), draw.normal_cdf()
    mean, sd = a + t / v * (y - a), draw.sigma * sqrt(t / v)  # of the posterior before truncation
    share, gain = cdf((mean - low) / sd), phi(mean, low, sd)
    mass, support = Phi((a - low) / sqrt(t)), holds(mu, ">", low)
    if draw.chance(0.5):
        share, gain = share - cdf((mean - high) / sd), gain - phi(mean, high, sd)
        side = 1 if a.value < low.value else -1  # small values of Φ lose no digits in a difference
        mass = side * (Phi(side * (a - low) / sqrt(t)) - Phi(side * (a - high) / sqrt(t)))
        support = holds(low, "<", mu, "<", high)
    whole = phi(y, a, sqrt(v))
    slope = whole * (t / v * gain - (y - a) / v * share)
    density = phi(mu, a, sqrt(t)) * support
    return Model(whole * share, slope, mass, density, landmarks=(a, low, high))


# Families with a boundary. For gap > −1 the measure has a positive part, and it is non-negative
# exactly when gap ≥ 0.


def _under_bell(a, t, v, f, mean_of_f, slope_of_mean, mean_under_prior):
    """The density √(v/t) exp(−x²/2t) f(x), given E f(X) and its derivative in y."""
    u = y - a
    return Model(
        mean_of_f * bell(u, v),
        (slope_of_mean - u / v * mean_of_f) * bell(u, v),
        sqrt(2 * pi * v) * mean_under_prior,
        sqrt(v / t) * f * bell(mu - a, t),
        landmarks=(a,),
    )


def quadratic_bell(draw, gap):
    """The least value of (x − r)² + gap is the gap."""
    a, r, (t, v) = draw.real(), draw.real(), draw.variances()
    c, s2 = t / v * (y - a), t * draw.sigma**2 / v
    f, mean = (mu - a - r) ** 2 + gap, (c - r) ** 2 + s2 + gap
    return _under_bell(a, t, v, f, mean, 2 * t / v * (c - r), t + r**2 + gap)


def quartic_bell(draw, gap):
    """The least value of (x² − r)² + gap is the gap, since r > 0."""
    a, r, (t, v) = draw.real(), draw.positive(), draw.variances()
    c, s2 = t / v * (y - a), t * draw.sigma**2 / v
    mean = c**4 + (6 * s2 - 2 * r) * c**2 + (3 * s2**2 - 2 * r * s2 + r**2) + gap
    slope = 4 * t / v * (c**3 + (3 * s2 - r) * c)
    f = ((mu - a) ** 2 - r) ** 2 + gap
    return _under_bell(a, t, v, f, mean, slope, 3 * t**2 - 2 * r * t + r**2 + gap)


def wave_bell(draw, gap):
    """The noise damps a wave of amplitude A by a known factor, and the level is (1 + gap)|A|."""
    a, phase, damped, (t, v) = draw.real(), draw.real(), draw.nonzero(), draw.variances()
    frequency = draw.fraction() / draw.sigma if draw.chance(0.5) else ONE / draw.sigma
    gain = exp((frequency * draw.sigma) ** 2 * v / (2 * t))
    level = (1 + gap) * (damped if damped.value > 0 else -damped) * gain
    if gap.value > 0.05 and level.value < 1000:
        level = ONE * (int(level.value) + 1)  # any higher level will do, so take a plain one
    angle = frequency * (y - a) + phase
    return _under_bell(
        *(a, t, v),
        level + damped * gain * cos(frequency * v / t * (mu - a) + phase),
        level + damped * cos(angle),
        -(damped * frequency * sin(angle)),
        level + damped * exp(-(frequency**2 * v / 2)) * cos(phase),
    )


def two_bells(draw, gap):
    """exp(−(μ − b)²/2t) is at most exp((a − b)²/2d) times exp(−(μ − a)²/2(t + d)), and meets it."""
    a, d, (t, v) = draw.real(), draw.positive(), draw.variances()
    b = draw.choice([a, a + draw.sign() * draw.fraction()])

    def of_height_one(centre, t, v):
        m = sqrt(t / v) * bell(y - centre, v)
        slope = -((y - centre) / v * m)
        return Model(m, slope, sqrt(2 * pi * t), bell(mu - centre, t), landmarks=(centre,))

    height = (1 + gap) * (ONE if a == b else exp((a - b) ** 2 / (2 * d)))
    return of_height_one(a, t + d, v + d).times(height) + of_height_one(b, t, v).times(-ONE)


def notched_uniform(draw, gap):
    """The density is 1 + gap on an interval, but for a middle part where it is the gap."""
    a, b = draw.interval()
    outer = uniform(draw, (a - draw.positive(), b + draw.positive()))
    return outer.times(1 + gap) + uniform(draw, (a, b)).times(-ONE)


def three_atoms(draw, gap):
    """cosh²(ku) − 1/2 + gap = exp(2ku)/4 + exp(−2ku)/4 + gap, so the gap weighs the middle atom."""
    a, sigma = draw.real(), draw.sigma
    u, k, unit = y - a, draw.positive() / sigma, sqrt(2 * pi) * sigma
    factor, outer = cosh(k * u) ** 2 - ONE / 2 + gap, unit * exp(2 * (k * sigma) ** 2) / 4
    return Model(
        bell(u, sigma**2) * factor,
        bell(u, sigma**2) * (k * sinh(2 * k * u) - u / sigma**2 * factor),
        2 * outer + unit * gap,
        atoms=((a - 2 * k * sigma**2, outer), (a, unit * gap), (a + 2 * k * sigma**2, outer)),
    )


def parabola(draw, gap):
    """The improper density x² + gap."""
    a = draw.real()
    m = (y - a) ** 2 + draw.sigma**2 + gap
    return Model(m, 2 * (y - a), None, (mu - a) ** 2 + gap, landmarks=(a,))


def wave(draw, gap):
    """The improper density 1 + gap + sin(kμ + phase)."""
    k, phase = draw.positive() / draw.sigma, draw.real()
    damping = exp(-((k * draw.sigma) ** 2 / 2))
    m, slope = 1 + gap + damping * sin(k * y + phase), damping * k * cos(k * y + phase)
    return Model(m, slope, None, 1 + gap + sin(k * mu + phase), landmarks=(ZERO,))


# Improper priors.


def flat(draw):
    return Model(ONE, ZERO, None, ONE, landmarks=(ZERO,))


def tilted(draw):
    b = draw.nonzero()
    density = exp(b * mu - (b * draw.sigma) ** 2 / 2)
    return Model(exp(b * y), b * exp(b * y), None, density, landmarks=(ZERO,))


def growing_bell(draw):
    a, (v, t) = draw.real(), draw.variances()  # the noise now narrows it: v = t − σ²
    m = exp((y - a) ** 2 / (2 * v))
    density = sqrt(v / t) * exp((mu - a) ** 2 / (2 * t))
    return Model(m, (y - a) / v * m, None, density, landmarks=(a,))


def half_line(draw):
    a = draw.real()
    if draw.chance(0.4):
        return _tail(draw, a, draw.sign(), -draw.positive())
    side = draw.sign()
    m, slope = draw.normal_cdf()(side * (y - a) / draw.sigma), side * phi(y, a, draw.sigma)
    return Model(m, slope, None, holds(side * (mu - a), ">", 0), landmarks=(a,))


# Priors that are known by a plain rule.


def _log_quadratic(sigma, shrinkage, b):
    """m(y) = exp(qy² + by), with q = (shrinkage − 1)/2σ². Its rule is shrinkage·y + σ²b."""
    q = (shrinkage - 1) / (2 * sigma**2)
    m, mass, centre = exp(q * y**2 + b * y), None, ZERO
    if shrinkage.value < 1:
        v = sigma**2 / (1 - shrinkage)
        mass, centre = sqrt(2 * pi * v) * exp(b**2 * v / 2), b * v
    if shrinkage.value == 0:
        return Model(m, (2 * q * y + b) * m, mass, atoms=((centre, mass),))
    density = exp((q * mu**2 + b * mu - (b * sigma) ** 2 / 2) / shrinkage) / sqrt(shrinkage)
    return Model(m, (2 * q * y + b) * m, mass, density, landmarks=(centre,))


def sum_of_rules(draw):
    """A line plus steps tanh and sigmoid, whose marginal multiplies out to positive Gaussians."""
    sigma, b = draw.sigma, draw.real() / draw.sigma
    improper = draw.choice([ONE, 1 + draw.positive()])
    shrinkage = draw.choice([ZERO, ZERO, ONE / 2, draw.fraction(), improper])
    exponent = (shrinkage - 1) / (2 * sigma**2) * y**2 + b * y
    m, log_m, rule = exp(exponent), exponent, shrinkage * y + sigma**2 * b
    terms = [(ONE, b)]  # m is the sum of weight·exp(qy² + by) over these
    for _ in range(draw.choice([0, 1, 1, 2])):
        k, c, power = draw.fraction() * 2 / sigma, draw.real(), draw.choice([1, 1, 2])
        if draw.chance(0.5):
            factor, step = cosh(k * y + c), tanh(k * y + c)
            halves = [(exp(c) / 2, k), (exp(-c) / 2, -k)]
        else:
            factor, step, halves = 1 + exp(k * y + c), sigmoid(k * y + c), [(ONE, 0), (exp(c), k)]
        m, log_m = m * factor**power, log_m + power * log(factor)
        rule += power * sigma**2 * k * step
        for _ in range(power):
            terms = [(w * w2, b1 + b2) for w, b1 in terms for w2, b2 in halves]
    model = reduce(add, (_log_quadratic(sigma, shrinkage, b).times(w) for w, b in terms))
    return replace(model, marginal=m, log_marginal=log_m, rule=rule)


def langevin(draw):
    """sinh(ku)/u is half the integral of exp(su) over |s| < k, and its pole cancels."""
    a, sigma = draw.real(), draw.sigma
    u, k = y - a, draw.positive() / sigma
    m, reach = bell(u, sigma**2) * sinh(k * u) / u, k * sigma**2
    score = k * coth(k * u) - 1 / u
    support = holds(a - reach, "<", mu, "<", a + reach)
    return Model(
        m,
        (score - u / sigma**2) * m,
        pi * erfi(k * sigma / sqrt(2)),
        sqrt(pi / 2) / sigma * exp((mu - a) ** 2 / (2 * sigma**2)) * support,
        landmarks=(a - reach, a + reach),
        rule=a + sigma**2 * score,
    )


def of_either_sign(model):
    """A marginal that may change sign has the same rule as its size, whose logarithm is defined."""
    return replace(model, log_marginal=log(absolute(model.marginal)))


# How often each is drawn.
PLAIN = {
    point_mass: 10,
    normal: 10,
    uniform: 4,
    laplace: 3,
    exponential: 2,
    triangular: 2,
    truncated_normal: 2,
    flat: 1,
    tilted: 1,
    growing_bell: 1,
    half_line: 2,
}
WITH_BOUNDARY = {
    quadratic_bell: 4,
    quartic_bell: 2,
    wave_bell: 5,
    two_bells: 4,
    notched_uniform: 1,
    three_atoms: 2,
    parabola: 1,
    wave: 1,
}
UNMIXED = {sum_of_rules: 6, langevin: 1}

"""Priors beyond closed forms, each beside its marginal and that marginal's slope, worked by hand.

A sound family has a parameter that decides whether the mass is finite, drawn on both sides of its
boundary. A flawed one has components narrower than the noise, or a negative part.
"""

from collections.abc import Callable
from dataclasses import dataclass

import mpmath
import numpy as np

from tests.decide.known.cases import Case
from tests.decide.known.draw import Draw, bell
from tests.decide.known.judge import (
    check_certificate,
    check_pasted_prior,
    check_verdict,
    check_wrong_prior,
)
from tests.decide.known.notation import (
    ONE,
    ZERO,
    Formula,
    absolute,
    erf,
    erfi,
    exp,
    formula,
    function,
    log,
    phi,
    pi,
    sqrt,
    y,
)
from verify.formula.arrays import to_numpy
from verify.formula.grammar import parse

mp = mpmath.mp.clone()
mp.dps = 20

integral, total, hyp1f1, dawson, besseli, gamma = map(
    function, ["integral", "sum", "hyp1f1", "dawson", "besseli", "gamma"]
)
t, k, inf = map(Formula, ["t", "k", "inf"])
HALF = ONE / 2


@dataclass(frozen=True)
class Mixed:
    marginal: Formula
    slope: Formula
    proper: bool
    density: Callable | None = None  # of the prior, up to a factor
    centre: Formula = ZERO
    atoms: Callable | None = None  # the place and the weight of the nth, up to a factor
    rule: Formula | None = None


def power(base, exponent):
    return Formula(f"{formula(base).within(3)}^({exponent})", 2)


def near(draw, boundary, lowest):
    """A number above `lowest`: on the boundary, just beside it, or well away."""
    gaps = [ZERO, Formula("1e-9"), -Formula("1e-9"), (lowest - boundary) / 2, HALF, draw.positive()]
    gap = draw.choice(gaps)
    return boundary + gap, gap.value > 0


def share(draw, flawed):
    """The largest precision of a component, over that of the noise."""
    return (
        1 + draw.choice([HALF, ONE, ONE / 10])
        if flawed
        else draw.choice([ONE, ONE, draw.fraction()])
    )


def over_kappa(a, sigma, c, p, q):
    """The prior whose marginal is ∫₀¹ exp(−cκ(y − a)²/2σ²) κ^(p−1) (1 − κ)^(q−1) dκ."""
    a, sigma, c, p, q = (mp.mpf(x.value) for x in (a, sigma, c, p, q))

    def part(x, kappa):
        if (variance := sigma**2 * (1 / (c * kappa) - 1)) <= 0 or kappa == 1:
            return 0
        return mp.npdf(x, a, mp.sqrt(variance)) * kappa ** (p - 1.5) * (1 - kappa) ** (q - 1)

    return lambda x: mp.quad(lambda kappa: part(x, kappa), [0, 0.01, 0.1, 0.5, 0.9, 0.99, 1])


def beta_mixture(draw, flawed):
    a, c, q = draw.real(), share(draw, flawed), draw.choice([HALF, ONE, draw.positive()])
    p, proper = near(draw, HALF, ONE / 4)
    z, rise = c * (y - a) ** 2 / (2 * draw.sigma**2), c * (y - a) / draw.sigma**2
    weight = power(t, p - 1) * power(1 - t, q - 1)
    m, mean = draw.choice(
        [
            (hyp1f1(p, p + q, -z), p / (p + q) * hyp1f1(p + 1, p + q + 1, -z)),
            (exp(-z) * hyp1f1(q, p + q, z), p / (p + q) * exp(-z) * hyp1f1(q, p + q + 1, z)),
            tuple(integral(f * exp(-t * z) * weight, t, 0, 1) for f in (ONE, t)),
        ]
    )
    return Mixed(m, -(rise * mean), proper, over_kappa(a, draw.sigma, c, p, q), a)


def closed_form(draw, flawed):
    """The horseshoe, Strawderman and Berger's prior, and an improper neighbour."""
    a, c = draw.real(), share(draw, flawed)
    scale = sqrt(c / 2) / draw.sigma
    u = scale * (y - a)
    horseshoe = draw.choice([dawson(u), sqrt(pi) * exp(-(u**2)) * erfi(u) / 2])
    m, slope, p, q = draw.choice(
        [
            (horseshoe / u, (1 - 2 * u * horseshoe) / u - horseshoe / u**2, ONE, HALF),
            (
                (1 - exp(-(u**2))) / u**2,
                2 * exp(-(u**2)) / u - 2 * (1 - exp(-(u**2))) / u**3,
                ONE,
                ONE,
            ),
            (erf(u) / u, 2 * exp(-(u**2)) / (sqrt(pi) * u) - erf(u) / u**2, HALF, ONE),
        ]
    )
    return Mixed(m, scale * slope, p == ONE, over_kappa(a, draw.sigma, c, p, q), a)


def scale_mixture(draw, flawed):
    a, scale, least = draw.real(), draw.positive(), draw.sigma**2 / share(draw, flawed)
    tail, proper = near(draw, HALF, ONE / 4)
    weight, variance = power(1 + t**2, -tail), least + scale * t**2
    part = phi(y, a, sqrt(variance)) * weight
    m, slope = (integral(f * part, t, 0, inf) for f in (ONE, (a - y) / variance))
    room, size, centre, decay = (mp.mpf(x.value) for x in (least - draw.sigma**2, scale, a, tail))

    def part_at(x, r):
        return mp.npdf(x, centre, mp.sqrt(max(room, 0) + size * r**2)) * (1 + r**2) ** -decay

    def density(x):  # in 1/r beyond 1, where the tail is slow
        far = mp.quad(lambda w: 4 * part_at(x, w**-4) / w**5, [0, 0.5, 1])
        return far + mp.quad(lambda r: part_at(x, r), [0, 0.1, 1])

    return Mixed(m, slope, proper, density, a)


def location_mixture(draw, flawed):
    a, c = draw.real(), draw.positive()
    tail, proper = near(draw, ONE, -ONE)
    shape, low, proper = draw.choice(
        [
            (lambda x: power(c + absolute(x), -tail), -inf, proper),
            (lambda x: power(c + x**2, -tail / 2), -inf, proper),
            (lambda x: exp(-c * x**4), -inf, True),
            (lambda x: power(x, c - 1) * exp(-x), a, True),
            (lambda x: log(1 + c / x**2), -inf, True),
        ]
    )
    part = phi(y, t, draw.sigma) * shape(t - a) * (1 - 2 * exp(-((t - a) ** 2)) if flawed else 1)
    m, mean = (integral(f * part, t, low, inf) for f in (ONE, t))
    density = shape(Formula("mu") - a).at
    return Mixed(m, (mean - y * m) / draw.sigma**2, proper, density, a, rule=mean / m)


def series(draw, flawed):
    a, step, r = draw.real(), draw.nonzero(), draw.fraction()
    tail, proper = near(draw, ONE, -ONE)
    weight, proper = draw.choice(
        [
            (lambda n: power(n + 1, -tail), proper),
            (lambda n: power(r, n), True),
            (lambda n: power(1 / r, n), False),
            (lambda n: power(1 / r, n) / gamma(n + 1), True),
        ]
    )
    part = phi(y, a + step * k, draw.sigma) * weight(k) * (2 * k - 1 if flawed else 1)
    m, mean = (total(f * part, k, 0, inf) for f in (ONE, a + step * k))

    def atoms(n):
        height = weight(formula(n)).text.replace(f"gamma({n + 1})", str(int(mp.factorial(n))))
        return (a + step * n).value, Formula(height).value

    return Mixed(m, (mean - y * m) / draw.sigma**2, proper, atoms=atoms, rule=mean / m)


def exponential(draw, flawed):
    """M = exp(c·e^(ry)) is the sum of cⁿe^(nry)/n!."""
    c, r, s = draw.positive() * (-1 if flawed else 1), draw.nonzero() / 4, draw.sigma**2
    m = bell(y, s) * exp(c * exp(r * y))

    def atoms(n):
        place = (s * r).value * n
        return place, c.value**n / mp.factorial(n) * mp.exp(place**2 / (2 * s.value))

    return Mixed(
        m, (c * r * exp(r * y) - y / s) * m, False, atoms=atoms, rule=s * c * r * exp(r * y)
    )


def arcsine(draw, flawed):
    r, s = 3 + draw.positive(), draw.sigma**2
    noise = s / 2 if flawed else s
    m = bell(y, noise) * besseli(0, r * y / s)
    slope = bell(y, noise) * r / s * besseli(1, r * y / s) - y / noise * m
    return Mixed(
        m, slope, True, lambda x: mp.exp(x**2 / (2 * s.value)) / mp.sqrt(r.value**2 - x**2)
    )


FAMILIES = {
    beta_mixture: 3,
    closed_form: 3,
    scale_mixture: 2,
    location_mixture: 3,
    series: 2,
    exponential: 1,
    arcsine: 1,
}


def case(seed):
    draw = Draw(seed)
    family, flawed = draw.weighted(FAMILIES), draw.chance(0.2)
    model, recipe = family(draw, flawed), [family.__name__, *["flawed"] * flawed]
    m, slope, rule = model.marginal, model.slope, model.rule
    if model.density and draw.chance(0.3):  # a spike cannot mend a flaw
        a = draw.choice([model.centre, draw.real()])
        spike = draw.positive() * phi(y, a, draw.sigma)
        m, slope, rule = m + spike, slope + (a - y) / draw.sigma**2 * spike, None
        recipe.append("spike")
    kinds = {"density": m, "rule": rule or y + draw.sigma**2 * slope / m, "log_density": log(m)}
    kind = draw.choice([*kinds][: 2 if flawed else 3])  # a flawed marginal may have no logarithm
    verdict = "not-bayes" if flawed else "bayes" if model.proper else "generalized-bayes"
    wrong = draw.choice(
        ["horseshoe(mu, 13)", "cauchy(mu - 1/13)", "sum(atom(mu - k/13)/k^2, k, 1, inf)"]
    )
    return Case(seed, kind, kinds[kind].text, draw.sigma.text, verdict, model, wrong, (*recipe,))


def check_shape(case, answer):
    """The density, or the first few atoms, are those of the true prior up to a factor."""
    if answer.verdict != case.verdict or not (prior := answer.prior):
        return
    model = case.model
    if model.atoms:
        true = [model.atoms(n) for n in range(4)]
        ratios = [shown / weight for shown, (_, weight) in zip(prior.weights, true, strict=False)]
        if not prior.more_atoms or any(
            abs(x - p) > 1e-9 for x, (p, _) in zip(prior.atoms[:4], true, strict=True)
        ):
            yield f"the atoms are at {prior.atoms[:4]}"
    else:
        points = float(model.centre.value) + np.array([0.625, 1.125, 2.375])
        heights = to_numpy(parse(prior.density, "mu"))(points)
        ratios = [
            height / model.density(mp.mpf(x)) for x, height in zip(points, heights, strict=True)
        ]
    if not all(abs(ratio / ratios[0] - 1) < 1e-4 for ratio in ratios):
        yield f"its ratios to the true prior are {[float(ratio) for ratio in ratios]}: {prior}"


CHECKS = [check_verdict, check_shape, check_certificate, check_pasted_prior, check_wrong_prior]

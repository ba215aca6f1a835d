"""A case is a pure function of its seed: a formula, its true verdict and its true prior."""

import shlex
from dataclasses import dataclass
from functools import reduce
from operator import add

from tests.decide.known.disguises import DISGUISES
from tests.decide.known.draw import TINY, Draw, bell
from tests.decide.known.flaws import FLAWS
from tests.decide.known.models import (
    PLAIN,
    UNMIXED,
    WITH_BOUNDARY,
    Model,
    of_either_sign,
    point_mass,
)
from tests.decide.known.notation import ONE, ZERO, holds, mu
from tests.decide.known.windows import window


@dataclass(frozen=True)
class Case:
    seed: int
    kind: str  # the keyword of `is_bayes` that takes the formula
    formula: str
    sigma: str
    verdict: str
    model: Model  # the prior; for `not-bayes`, the measure that the formula was made from
    wrong_prior: str
    recipe: tuple[str, ...]  # the names of its families, its flaw and its disguises
    budget: float = 120  # seconds

    @property
    def arguments(self):
        return {self.kind: self.formula, "sigma": self.sigma, "budget": self.budget}

    def __str__(self):
        options = [f"--{self.kind.replace('_', '-')}={self.formula}", f"--sigma={self.sigma}"]
        heading = f"seed {self.seed} is {self.verdict} ({', '.join(self.recipe)})"
        return f"{heading}: verify bayes {shlex.join(options)}"


def case(seed):
    draw = Draw(seed)
    kind = draw.choice(["density", "log_density", "rule"])
    fate = draw.weighted({"sound": 70, "dip": 7, "flaw": 23})
    model, recipe = _just_outside(draw) if fate == "dip" else _prior(draw)
    written = model.written_as(kind, draw.sigma)
    if fate == "flaw":
        flaw = draw.weighted(FLAWS)
        written, recipe = flaw(draw, model, kind), [*recipe, flaw.__name__]
    for _ in range(draw.choice([0, 0, 0, 1, 1, 2])):
        disguise = draw.weighted(DISGUISES)
        written, recipe = disguise(draw, written), [*recipe, disguise.__name__]
    if fate == "sound":
        verdict, wrong = "bayes" if model.mass else "generalized-bayes", _another(draw, model)
    else:
        verdict, wrong = "not-bayes", model.measure()
    return Case(seed, kind, written.text, draw.sigma.text, verdict, model, wrong.text, (*recipe,))


def _prior(draw):
    """One to three non-negative components, of which at most one has a boundary to be near."""
    if draw.chance(0.15):
        family = draw.weighted(UNMIXED)
        return family(draw), [family.__name__]
    parts, recipe, count = [], [], draw.choice([1, 1, 1, 2, 2, 3])
    if draw.chance(0.35):
        family, gap = draw.weighted(WITH_BOUNDARY), draw.choice([ZERO, draw.small(), ONE / 2])
        parts, recipe = [family(draw, gap)], [f"{family.__name__} with gap {gap}"]
    while len(parts) < count:
        family = draw.weighted(PLAIN)
        parts.append(family(draw))
        recipe.append(family.__name__)
    return reduce(add, [part.times(draw.choice([ONE, draw.positive()])) for part in parts]), recipe


def _just_outside(draw):
    """A measure with a negative part. An atom elsewhere cannot fill it."""
    family, gap = draw.weighted(WITH_BOUNDARY), draw.choice([TINY, draw.small()])
    model, recipe = family(draw, -gap), [f"{family.__name__} with gap {-gap}"]
    if draw.chance(0.3) and not model.has_atom_at(a := draw.real()):
        model, recipe = model + point_mass(draw, a), [*recipe, "point_mass"]
    # The noise spreads far more than 1e-30 into the dip, so that marginal stays positive.
    return model if gap == TINY else of_either_sign(model), recipe


def _another(draw, model):
    """A measure that is no multiple of the prior. No component has a feature at 1/13."""
    a, whole = ONE / 13, model.measure()
    others = [
        whole + draw.small() * bell(mu - a, 1),
        whole + draw.small() * window(draw, mu, a, a + draw.positive()),
    ]
    if not model.atoms and model.density.at(a.value) > 0:  # there is mass on both sides of a
        k = draw.trigonometric()
        others.append(whole * holds(k * mu, "<", k * a))
    return draw.choice(others)

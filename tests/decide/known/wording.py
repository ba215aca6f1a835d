"""The measure that the printed words of a prior describe."""

import re
from dataclasses import dataclass

from tests.decide.known.evaluation import Unreadable, evaluate

UNNORMALISED = ", up to a constant factor"
# These say less than the whole prior, and state no measure.
ABRIDGED = re.compile(r"…|\.\.\.|too long|placed from")


@dataclass(frozen=True)
class Shown:
    atoms: list  # places and weights, as numbers
    density: str
    normalised: bool


def read(text):
    """Words that are not understood raise Unreadable, so that no new wording passes unread."""
    normalised = not text.endswith(UNNORMALISED)
    atoms, densities = [], []
    for part in re.split(r"; |, plus ", text.removesuffix(UNNORMALISED).replace("≈", "")):
        name, _, weight = part.partition(" with weight ")
        weight = weight or "1"
        if found := re.fullmatch(r"atoms at (.+), with weights (.+)", part):
            atoms += zip(_items(found[1]), _items(found[2]), strict=True)
        elif found := re.fullmatch(r"a point mass at (.+)", name):
            atoms.append((found[1], weight))
        elif name == "the flat prior":
            densities.append("1")
            normalised = False
        else:
            densities.append(f"({weight})*({_density(name)})")
    numbers = [(evaluate(place), evaluate(weight)) for place, weight in atoms]
    return Shown(numbers, " + ".join(densities) or "0", normalised)


def _density(name):
    if found := re.fullmatch(r"the density (.+)", name):
        return found[1]
    if found := re.fullmatch(r"N\((.+), (.+)\)", name):
        return f"phi(mu, {found[1]}, sqrt({found[2]}))"
    if found := re.fullmatch(r"uniform on \[(.+), (.+)\]", name):
        return f"({found[1]} < mu < {found[2]})/({found[2]} - ({found[1]}))"
    if found := re.fullmatch(r"Laplace with centre (.+) and scale (.+)", name):
        return f"laplace(mu - ({found[1]}), {found[2]})"
    raise Unreadable(name)


def _items(series):
    return re.split(r", | and ", series)

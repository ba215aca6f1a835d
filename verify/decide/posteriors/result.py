"""What a prior gives at some y, for a terminal, a script or a notebook."""

import json
from dataclasses import dataclass, field
from decimal import Decimal
from typing import TYPE_CHECKING

from verify.explain.subjects import LONGEST_FORMULA
from verify.formula.text import shorten
from verify.kernel.noise import Binomial, Normal

if TYPE_CHECKING:
    from verify.decide.posteriors.values import Moments

Column = tuple[Decimal | None, ...]
HEADER = "y", "marginal", "posterior mean", "posterior variance"


@dataclass(frozen=True)
class Posterior:
    """Each figure is within 0.501 of a unit in its last place, or is None if none was certified.

    The marginal is that of the prior as it was typed, which need not have mass 1.
    """

    at: tuple[float, ...]
    marginal: Column
    posterior_mean: Column
    posterior_variance: Column
    complete: bool  # whether every figure has all the digits that were asked for
    notes: tuple[str, ...]
    moments: "Moments" = field(repr=False, compare=False)

    def setting(self) -> str:
        match noise := self.moments.noise:
            case Normal(sigma):
                model = f"normal noise with σ = {shorten(sigma)}"
            case Binomial(trials):
                model = f"binomial noise with {trials} trials, and μ in [0, 1]"
            case _:
                model = f"{noise.name.title()} noise, and μ ≥ 0"
        formula = shorten(self.moments.prior.formula, LONGEST_FORMULA)
        return f"The prior {formula}, not rescaled, under {model}:"

    def rows(self) -> list[tuple[str, ...]]:
        columns = self.marginal, self.posterior_mean, self.posterior_variance
        figures = zip(self.at, *columns, strict=True)
        return [(f"{y:.15g}", *map(_for_people, row)) for y, *row in figures]

    def __str__(self) -> str:
        lines = [HEADER, *self.rows()]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        table = ("  ".join(map(str.rjust, line, widths)) for line in lines)
        return "\n".join([self.setting(), *table, *self.notes])

    def to_json(self) -> str:
        """Strict JSON, whose numbers keep all their digits."""
        fields = {"at": json.dumps(self.at)}
        for name in "marginal", "posterior_mean", "posterior_variance":
            numbers = ("null" if x is None else f"{x:g}" for x in getattr(self, name))
            fields[name] = f"[{', '.join(numbers)}]"
        rest = {"complete": self.complete, "notes": self.notes, "prior": self.moments.prior.formula}
        fields |= {name: json.dumps(value) for name, value in rest.items()}
        return "{\n" + ",\n".join(f'  "{name}": {text}' for name, text in fields.items()) + "\n}"


def _for_people(figure: Decimal | None) -> str:
    if figure is None:
        return "not certified"
    place = figure.as_tuple().exponent
    return f"{figure:g}" if figure else f"0 ± 1e{place}" if place else "0"

"""The `table` checker: no prior reproduces a table within its tolerances."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from flint import arb

from verify.errors import NotShown
from verify.explain.subjects import described, tolerances
from verify.kernel.balls import ball, midpoint
from verify.kernel.checks.weights import (
    Stretch,
    Term,
    Weight,
    read_weights,
    require_positive,
    rule_bound,
)
from verify.kernel.fields import Fields
from verify.kernel.tabulated import Row, Tabulated

Weighted = list[tuple[Weight, Row]]


def check(table: Tabulated, witness: Fields) -> str:
    variance, last = table.noise.variance(), len(table.rows) - 1
    used = [(w, table.rows[w.place.integer("row", 0, last)]) for w in read_weights(witness)]
    if table.kind == "rule":
        require_positive([(_rule_terms(used, variance), None, None)])
        argument = "bounds on the posterior mean is impossible for every μ"
    else:
        if not _largest_sum(used, table.kind) < 0:
            raise NotShown("the weighted sum of the table's values is not negative")
        require_positive(_noise_stretches(used, variance))
        argument = (
            "values is negative, while the same sum of the noise's density about μ is "
            "positive for every μ"
        )
    return (
        f"No prior, proper or not, gives {described(table)}. {tolerances(table)} "
        f"Even so, a weighted sum of {len(used)} of its {argument}."
    )


def _rule_terms(used: Weighted, variance: arb) -> list[Term]:
    """A Bayes rule increases, so δ_F(y − τ) is at most value + tolerance; and likewise below."""
    return [
        rule_bound(
            w, row.y - w.sign * row.y_tolerance, ball(row.value + w.sign * row.tolerance), variance
        )
        for w, row in used
    ]


def _largest_sum(used: Weighted, kind: str) -> arb:
    """The most that Σ sign·weight·m(y) can be within the tolerances."""
    total = arb(0)
    for w, row in used:
        bound = ball(row.value + w.sign * row.tolerance)
        total += w.sign * (w.log.exp() * bound if kind == "density" else (w.log + bound).exp())
    return total


def _noise_stretches(used: Weighted, variance: arb) -> Iterator[Stretch]:
    """Σ sign·weight·φ(y − μ) at its least over the tolerances of y, between neighbouring y.

    For sign 1 the worst y is the end of its interval that is further from μ. For sign −1 the
    nearer end bounds φ from above, once a factor e^(τ²/2σ²) covers μ within the interval.
    The positive factor e^(−μ²/2σ²) is left out.
    """
    breaks = sorted({row.y for _, row in used if row.y_tolerance})
    terms = [_noise_term(w, row, 1, variance) for w, row in used]
    for start, end in pairwise([None, *breaks, None]):
        for index, (w, row) in enumerate(used):
            if start is not None and row.y == start:  # μ has passed this row
                terms[index] = _noise_term(w, row, -1, variance)
        yield list(terms), _outer(start, variance, -1), _outer(end, variance, 1)


def _noise_term(w: Weight, row: Row, beyond: int, variance: arb) -> Term:
    """For those μ at which y − μ has the sign `beyond`."""
    y = row.y + w.sign * beyond * row.y_tolerance
    cover = ball(row.y_tolerance) ** 2 if w.sign < 0 else 0
    return Term(y, w.log + (cover - ball(y) * ball(y)) / (2 * variance), arb(w.sign), arb(0))


def _outer(mu: Fraction | None, variance: arb, direction: int) -> Fraction | None:
    """ν = μ/σ², rounded outwards."""
    if mu is None:
        return None
    nu = ball(mu) / variance
    if not nu.is_finite():
        raise NotShown("σ is not known to be positive at this precision")
    return midpoint(nu.upper() if direction > 0 else nu.lower())

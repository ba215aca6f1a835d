"""From multipliers found in doubles to a certificate that the kernel has accepted."""

from collections.abc import Callable, Mapping
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from fractions import Fraction
from typing import Any

from verify.decide.nearest.exchange import Bracket
from verify.decide.nearest.tube import Multipliers
from verify.formula.numbers import rational_text
from verify.kernel.allowance import TooMuchWork
from verify.kernel.certificate import FORMAT, Certificate
from verify.kernel.recheck import recheck
from verify.kernel.tabulated import Tabulated

BITS = 256
DIGITS = 4

Weights = list[dict[str, Any]]


def weight(place: Mapping[str, Any], sign: float, log_weight: Fraction) -> dict[str, Any]:
    return {**place, "sign": int(sign), "log_weight": rational_text(log_weight)}


def table_json(table: Tabulated) -> dict[str, Any]:
    rows = [[rational_text(number) for number in row] for row in table.rows]
    return {"kind": "table", "of": table.kind, "sigma": table.noise.sigma, "rows": rows}


def accepted(subject: Mapping[str, Any], witness: Mapping[str, Any]) -> Certificate | None:
    certificate = Certificate(subject, {**witness, "bits": BITS}, FORMAT)
    try:
        return certificate if recheck(certificate).valid else None
    except TooMuchWork:
        return None


def certified_lower(
    subject: Mapping[str, Any],
    interval: Mapping[str, str],
    bracket: Bracket,
    sigma: float,
    weights: Callable[[Multipliers], Weights],
) -> tuple[float, Certificate | None]:
    """The best of the bracket's lower bounds that the kernel accepts, or 0."""
    kept = bracket.lower[:3] + [pair for pair in bracket.lower[3:] if len(pair[1].rows) == 2]
    tries = [(bound * share, dual) for bound, dual in kept for share in (0.9995, 0.98, 0.5)]
    for bound, dual in sorted(tries, key=lambda pair: -pair[0]):
        if bound > 1e-11:
            lower = Context(DIGITS, ROUND_FLOOR).create_decimal(bound * sigma)
            witness = {"test": "distance", **interval, "lower": rational_text(Fraction(lower))}
            if certificate := accepted(subject, {**witness, "weights": weights(dual)}):
                return float(lower), certificate
    return 0.0, None


def rounded_up(upper: float) -> float:
    return float(Context(DIGITS, ROUND_CEILING).create_decimal(upper * (1 + 1e-15)))

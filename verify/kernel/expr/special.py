"""Enclosures of the special functions."""

from flint import arb

METHODS = {"hyp0f1": "hypgeom_0f1", "hyp1f1": "hypgeom_1f1", "hyp2f1": "hypgeom_2f1"}
METHODS |= {"hyperu": "hypgeom_u", "expint": "expint", "loggamma": "lgamma", "erfi": "erfi"}
METHODS |= {"besseli": "bessel_i", "besselj": "bessel_j", "besselk": "bessel_k"}


def value(name: str, parts: list[arb]) -> arb:
    return getattr(parts[-1], METHODS[name])(*parts[:-1])

"""Convictions that find a negative number where a prior needs a positive one, in words."""

from typing import TYPE_CHECKING

from verify.formula.numbers import show
from verify.formula.text import shorten, to_text
from verify.kernel.checks.moments import NegativeSquare
from verify.kernel.checks.zero import NotPositive
from verify.kernel.subject import Subject

if TYPE_CHECKING:
    from verify.kernel.checks.deconvolution import NoDeconvolution


def moments(subject: Subject, found: NegativeSquare) -> str:
    is_rule = subject.kind == "rule"
    if found.variance < 0:
        law = "σ²·δ′(y), so a Bayes rule never decreases" if is_rule else "σ² + σ⁴·(log m)″(y)"
        return (
            f"Under any prior the posterior variance is {law}. At y = {show(found.at, 20)} that "
            f"variance would be {show(found.variance)}, which is negative."
        )
    return (
        f"Under any prior the derivatives of the {'rule' if is_rule else 'log density'} at "
        f"y = {show(found.at, 12)} are the posterior's cumulants. The first {2 * found.degree} are "
        f"those of no distribution: they give the square of a polynomial in μ of degree "
        f"{found.degree}, which the certificate lists, the posterior mean {show(found.mean)}."
    )


def zero(_: Subject, found: NotPositive) -> str:
    between = f"between y = {show(found.start, 12)} and y = {show(found.end, 12)}"
    if found.factor is not None:
        factor = shorten(to_text(found.factor), 60)
        fact = f"0 at a point {between}, where its factor {factor} vanishes"
    elif found.middle < 0:
        fact = (
            f"negative at y = {show((found.start + found.end) / 2, 12)}: it is {show(found.middle)}"
        )
    else:
        fact = f"0 throughout the interval {between}"
    return (
        f"The density is {fact}. Under any prior the marginal is a mixture of normal densities, "
        "which is positive everywhere."
    )


def deconvolution(subject: Subject, found: "NoDeconvolution") -> str:
    place, size = show(found.place), show(found.size)
    if found.flaw in ("point", "atom"):
        left = f"a density that is negative at μ = {place}, where it is {size}"
        if found.flaw == "atom":
            left = f"an atom of negative weight {size} at μ = {place}"
        return (
            f"Taking the noise out of the marginal, in closed form, leaves {left}. No other signed "
            "measure gives the same marginal."
        )
    width = f"exactly as wide as the noise and is multiplied by a {found.flaw}"
    if found.flaw == "narrow":
        variance = show(subject.noise.variance())
        width = f"narrower than the noise, with a variance {size} below σ² = {variance}"
    return (
        f"With like terms collected, the marginal has a term that is {width}. Along vertical lines "
        "in the complex plane that term makes m(y)·exp(y²/2σ²) unbounded, and no other can cancel "
        "it. Under any prior it is bounded there."
    )

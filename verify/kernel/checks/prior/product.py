"""A prior stated by the factors of its marginal, when exact weights would be too long to write.

A sum of n rules such as tanh(y − cⱼ) has n + 1 atoms, but their weights have 2ⁿ terms in all.
"""

from flint import arb, ctx

from verify.errors import NotShown
from verify.kernel.balls import midpoint, precision
from verify.kernel.checks.prior.branches import is_positive
from verify.kernel.expr import tree as t
from verify.kernel.expr.exact.comparison import sign
from verify.kernel.expr.exact.heat import collect
from verify.kernel.expr.exact.ring import ZERO, Sum
from verify.kernel.expr.exact.values import approximately
from verify.kernel.measure import FAMILIES, Component, Named

Factors = list[tuple[Sum, int]]  # the marginal is the product of these powers


def multiplied_out(factors: Factors, s: Sum) -> list[Component]:
    """The prior, with its numbers rounded.

    Each factor must be a positive sum of terms exp(ay² + by). Then so is the product, and a term
    with a variance −1/2a of at least s is the marginal of a normal prior or of an atom.
    """
    for bits in 100, 1050:  # a huge logarithm needs more, to give its weight to a few digits
        with precision(bits):
            rows = [_numbers(a, b, c, s) for (a, b), c in _product(factors).items()]
        if all(log_weight.rad() < 1e-17 for log_weight, *_ in rows):
            break
    return list(map(_component, rows))


def _product(factors: Factors) -> dict[tuple[Sum, Sum], arb]:
    product = {(ZERO, ZERO): arb(1)}
    for g, n in factors:
        if not (terms := collect(g)) or not all(map(is_positive, terms)):
            raise NotShown("a factor is no positive sum of exponentials")
        sizes = [approximately(term.polynomial[0], ctx.prec) for term in terms]
        for _ in range(n):
            before, product = product, {}
            for (a, b), c in before.items():
                for term, size in zip(terms, sizes, strict=True):
                    exponent = a + term.a, b + term.b
                    product[exponent] = product.get(exponent, 0) + c * size
    return product


def _numbers(a: Sum, b: Sum, c: arb, s: Sum) -> list[arb]:
    """The log weight, the mean and any variance of the prior that gives c·exp(ay² + by)."""
    if sign(a) >= 0 or (room := sign(a * s * 2 + 1)) < 0:
        raise NotShown("a term of the product is the marginal of no proper prior")
    variance, slope = -1 / (2 * approximately(a, ctx.prec)), approximately(b, ctx.prec)
    log_weight = (c * variance.sqrt()).log() + slope * slope * variance / 2
    numbers = [log_weight, slope * variance, variance * approximately(a * s * 2 + 1, ctx.prec)]
    return numbers[: 2 + room]


def _component(numbers: list[arb]) -> Named:
    if not all(abs(x) < 1e300 and (x.is_zero() or x.abs_upper() > 1e-300) for x in numbers):
        raise NotShown("a number in the prior is out of range")
    weight, *parameters = (t.number(midpoint(x)) for x in numbers)
    family = FAMILIES["normal" if parameters[1:] else "atom"]
    return Named(t.call("exp", weight), family, tuple(parameters))

"""Constants made of radicals, however nested: a zero test that is complete, and division.

The powers of such a constant f lie in a space of finite dimension over the rationals, so a linear
relation among them gives a polynomial with f^k·g(f) = 0 and g(0) ≠ 0. Just one of f and g(f) is 0.
"""

from flint import fmpq, fmpq_mat

from verify.errors import NotShown
from verify.kernel.expr.exact.comparison import is_zero, sign
from verify.kernel.expr.exact.division import reciprocal, together
from verify.kernel.expr.exact.ring import ONE, Sum, total
from verify.kernel.expr.exact.values import PRECISIONS, is_nonzero
from verify.kernel.work import product_cost, spend

MAX_DEGREE = 128


def vanishes(f: Sum) -> bool:
    """True only if f is 0. For radicals, False means that it is not, or is past the limits."""
    if (plainly := is_zero(f)) or f.varies or is_nonzero(f, PRECISIONS[:2]):
        return plainly
    numerator = together(f)[0]
    if not _is_radical(numerator) or is_nonzero(numerator):
        return False
    return is_nonzero(total(power * c for c, power in _relation(numerator)))


def exact_sign(constant: Sum) -> int:
    return 0 if vanishes(constant) else sign(constant)


def inverse(f: Sum) -> Sum:
    """1/f, for a constant. If f is made of radicals, the result has no denominator."""
    if not is_nonzero(f):
        raise NotShown("a denominator may be 0")
    numerator, below = together(f)
    if f.rational is not None or not _is_radical(numerator):
        return reciprocal(f)
    relation = _relation(numerator)
    steps = zip(relation[1:], relation, strict=False)
    result = total(power * (-c / relation[0][0]) for (c, _), (_, power) in steps)
    for g, k in below.items():
        result *= g**k
    return result


def flattened(f: Sum) -> Sum:
    """A constant without those of its denominators that are made of radicals."""
    numerator, below = together(f)
    for g, k in below.items():
        numerator *= inverse(g) ** k
    return numerator


def _is_radical(f: Sum) -> bool:
    return all(
        s.kind == "root" or (s.kind == "base" and k > 0 and _is_radical(s.of))
        for monomial in f.terms
        for s, k in monomial.powers.items()
    )


def _relation(f: Sum) -> list[tuple[fmpq, Sum]]:
    """The coefficients of g, each with its power of f."""
    powers = [ONE]
    while len(powers) <= MAX_DEGREE:
        powers.append(powers[-1] * f)
        basis = {monomial: None for power in powers for monomial in power.terms}
        matrix = fmpq_mat([[power.terms.get(m, 0) for power in powers] for m in basis])
        bits = max((c.height_bits() for c in powers[-1].terms.values()), default=0)
        spend(len(basis) * len(powers) ** 2 * (1 + product_cost(bits * len(powers))) / 10)
        null, dimension = matrix.numer_denom()[0].nullspace()
        if dimension:
            coefficients = [fmpq(null[i, 0]) for i in range(len(powers))]
            lowest = next(i for i, c in enumerate(coefficients) if c)
            return list(zip(coefficients[lowest:], powers, strict=False))
    raise NotShown(f"an algebraic number has a degree above {MAX_DEGREE}")

"""The sign of a rational polynomial at every x > 0, by Descartes's rule on ever shorter parts."""

from flint import fmpq_poly, fmpz_poly

from verify.kernel.work import spend

NEXT, DOUBLE = fmpz_poly([1, 1]), fmpz_poly([0, 2])
MAX_DEPTH = 200


def is_positive(p: fmpq_poly) -> bool:
    """True only if p(x) > 0 for all x > 0."""
    coefficients = p.numer().coeffs()
    if not coefficients or coefficients[-1] < 0:
        return False
    whole = fmpz_poly(coefficients[next(k for k, c in enumerate(coefficients) if c) :])
    parts = [(whole, 0), (_reversed(whole), 0)]  # each must be positive from 0 to 1
    for part, depth in parts:
        n = part.length()
        spend(20 + n * n.bit_length() * (1 + (part.height_bits() + n) / 100))
        if part(0) <= 0 or part(1) <= 0 or depth > MAX_DEPTH:
            return False
        if any(c < 0 for c in _reversed(part)(NEXT).coeffs()):
            left = _reversed(_reversed(part)(DOUBLE))
            parts += [(left, depth + 1), (left(NEXT), depth + 1)]
    return True


def is_nonnegative(p: fmpq_poly) -> bool:
    """True only if p is not the zero polynomial, and p(x) ≥ 0 for all x > 0."""
    spend(p.length() ** 2 * (1 + p.numer().height_bits() / 64) ** 2 / 10)
    unit, factors = p.numer().factor_squarefree()
    return bool(unit > 0) and all(k % 2 == 0 or is_positive(fmpq_poly(f)) for f, k in factors)


def _reversed(p: fmpz_poly) -> fmpz_poly:
    return fmpz_poly(p.coeffs()[::-1])

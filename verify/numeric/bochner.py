"""The Bochner probe: a characteristic function makes A_jk = ψ((j − k)h) positive semidefinite."""

from collections.abc import Sequence
from fractions import Fraction

from flint import acb, acb_poly, arb

from verify.formula.wording import say
from verify.kernel.balls import precision
from verify.numeric.finding import PREC, ZERO, Finding, Vector, rounded, to_grid
from verify.numeric.modulus import modulus
from verify.numeric.polynomial import Polynomial
from verify.priors import Candidate
from verify.priors.exact import GUARD, Number, point, rational, tighten

# A small step tests the moments of ψ, and a large one its far values.
STEPS = (Fraction(1, 2), Fraction(1, 5), Fraction(1, 20))
MAX_SIZE = 200


@precision(53, 10)
def bochner(candidate: Candidate, prec: int = PREC) -> Finding:
    """Look for a step h and a vector v with v*Av < 0. More precision tries larger matrices."""
    size = min(max(prec // 3, 16), MAX_SIZE)
    work = prec + 2 * size + GUARD
    unit = _unit(candidate)
    trials = [(unit * step, size) for step in STEPS]
    if (large := modulus(candidate, prec)).shown:
        trials.append((large.witness["t"], 2))
    for step, rows in trials:
        column = _column(candidate, step, rows, work)
        with precision(work):
            # Lifting the diagonal lets the search pass a singular block, as where |ψ| is 1.
            proposal = _negative_direction([column[0] + arb(2) ** (GUARD - work), *column[1:]])
            places = 2
            while proposal and places < work:  # the shortest decimals that will do
                grid = Fraction(1, 10**places)
                vector = tuple((to_grid(v.real, grid), to_grid(v.imag, grid)) for v in proposal)
                value = _form(column, vector)
                if value < 0:
                    statement = say(
                        f"The ${len(vector)}×{len(vector)}$ matrix $A$ of $ψ((j − k)h)$ has "
                        "$v*Av < 0$. "
                        "For a characteristic function it is positive semidefinite."
                    )
                    return Finding("bochner", True, statement, {"h": step}, "v*Av", value, vector)
                places *= 2
    statement = say(f"No negative direction was found in matrices of up to {size} rows.")
    return Finding("bochner", False, statement)


def bochner_form(candidate: Candidate, step: Number, vector: Vector, prec: int = PREC) -> arb:
    """Enclose v*Av, where A_jk = ψ((j − k)·step)."""

    def form() -> list[arb]:
        psi = candidate.characteristic(ZERO)
        return [_form([psi(point(j * rational(step))) for j in range(len(vector))], vector)]

    return tighten(form, prec)[0]


def _form(column: Sequence[acb], vector: Vector) -> arb:
    """v*Av, by diagonals. M is real on the line, so ψ(−t) is the conjugate of ψ(t)."""
    v, n = [point(entry) for entry in vector], len(vector)
    # The coefficient of degree n − 1 + d is Σ conj(v_(k+d)) v_k.
    lags = acb_poly([entry.conjugate() for entry in v]) * acb_poly(v[::-1])
    return sum((2 if d else 1) * (column[d] * lags[n - 1 + d]).real for d in range(n))


def _column(candidate: Candidate, step: Fraction, rows: int, prec: int) -> tuple[acb, ...]:
    """ψ(0), ψ(h), …, stopping at a value above 1, by which the matrix has already failed."""

    def values() -> list[acb]:
        psi, column = candidate.characteristic(ZERO), []
        for j in range(rows):
            column.append(psi(point(j * step)))
            if not abs(column[-1]) < 2:
                break
        return column

    return tighten(values, prec - GUARD, floor=1)


def _negative_direction(column: Sequence[acb]) -> list[acb]:
    """Schur's recursion, up to the first reflection coefficient κ outside the unit circle.

    It keeps vectors a and b with Aa = (E, 0, …, κE) and Ab = (κ̄E, …, 0, E).
    Then v = a − (κ/|κ|) b has v*Av = 2E(1 − |κ|).
    """
    a = b = acb_poly([1])
    Aa = Ab = acb_poly(list(column))
    for n in range(1, len(column)):
        b, Ab = b.left_shift(1), Ab.left_shift(1).truncate(len(column))
        kappa = Aa[n] / Ab[n]
        if abs(kappa) > 1:
            v = a - b * kappa.mid().sgn()
            return [v[j] for j in range(n + 1)]
        if not abs(kappa) < 1:  # the precision is spent
            break
        kappa = kappa.mid()
        a, b = a - b * kappa, b - a * kappa.conjugate()
        Aa, Ab = Aa - Ab * kappa, Ab - Aa * kappa.conjugate()
    return []


def _unit(candidate: Candidate) -> Fraction:
    """The scale of t on which ψ changes: where a term of log ψ beyond the first reaches 1."""
    terms = candidate.increment(ZERO).coeffs() if isinstance(candidate, Polynomial) else []
    scales = [rounded(arb(1 / abs(b)).root(k), 2) for k, b in enumerate(terms) if k > 1 and b]
    return min(scales, default=Fraction(1))

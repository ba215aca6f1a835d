"""The candidate m = exp(P), for a polynomial P with exact coefficients."""

from collections.abc import Callable, Iterable
from fractions import Fraction

from flint import acb, acb_poly, arb, fmpq, fmpq_poly

from verify.errors import BadInput
from verify.kernel.balls import exact
from verify.priors.candidate import Argument, Candidate
from verify.priors.exact import PREC, Number, literal, noise_variance, rational, tighten, written

MAX_DEGREE = 200
MAX_DIGITS = 1000


class Polynomial(Candidate):
    """log m = P(y) = Σ coefficients[k]·y^k, so that c = y²/2 + P when the noise is 1."""

    def __init__(self, coefficients: Iterable[Number]) -> None:
        terms = [rational(value) for value in coefficients]
        while terms and terms[-1] == 0:
            terms.pop()
        self.coefficients = tuple(terms) or (Fraction(0),)
        self.degree = len(self.coefficients) - 1
        self.P = fmpq_poly([exact(value) for value in terms])
        self._c = self.P + fmpq_poly([0, 0, fmpq(1, 2)])
        if self.degree > MAX_DEGREE:
            raise BadInput(f"the degree is {self.degree}, and the probes go up to {MAX_DEGREE}")
        if max(map(abs, [self.P.denom(), *self.P.numer().coeffs()])) > 10**MAX_DIGITS:
            length = f"more than {MAX_DIGITS} digits"
            raise BadInput(f"over their common denominator the coefficients have {length}")

    @classmethod
    def perturbed(cls, degree: int, coefficient: Number) -> "Polynomial":
        """log m = −y²/4 + coefficient·y^degree: the marginal of N(0, 1), with one term added."""
        terms = [Fraction(0)] * (max(degree, 2) + 1)
        terms[2] -= Fraction(1, 4)
        terms[degree] += rational(coefficient)
        return cls(terms)

    def increment(self, x: Fraction) -> fmpq_poly:
        """c(x + u) − c(x), as a polynomial in u."""
        shifted = self._c(fmpq_poly([exact(x), 1])) if x else self._c
        return shifted - shifted[0]

    def exponent(self, x: Fraction) -> acb_poly:
        """c(x + it) − c(x), as a polynomial in t, at the working precision."""
        return acb_poly(self.increment(x))(acb_poly([0, 1j]))

    def closed_form(self, z: Argument, noise: Fraction) -> Argument:
        total = z * 0
        for coefficient in reversed(self.P.coeffs()):
            total = total * z + arb(coefficient)
        return total.exp()

    # The rest is what `Candidate` would compute, with the logarithm taken exactly.

    def growth(self, x: Fraction) -> fmpq_poly:
        terms = self.increment(x).coeffs()
        return fmpq_poly([term * (1, 0, -1, 0)[k % 4] for k, term in enumerate(terms)])

    def characteristic(self, x: Fraction, weight: acb_poly = 0) -> Callable[[acb], acb]:
        exponent = self.exponent(x) + weight
        return lambda t: exponent(t).exp()

    def log_modulus(self, x: Fraction, t: Fraction) -> arb:
        # Modulo (y − x)² + t², P is a real linear function with the same value at x + it.
        a, b = exact(x), exact(t)
        return arb((self.P % fmpq_poly([a * a + b * b, -2 * a, 1]))(a))

    def c_derivatives(
        self, y: Number, order: int = 2, sigma: Number = 1, prec: int = PREC
    ) -> tuple[arb, ...]:
        c, values = self.P + fmpq_poly([0, 0, exact(1 / (2 * noise_variance(sigma)))]), []
        for _ in range(order + 1):
            values.append(c(exact(rational(y))))
            c = c.derivative()
        return tighten(lambda: [arb(value) for value in values], prec)

    def __repr__(self) -> str:
        return f"Polynomial([{', '.join(map(literal, self.coefficients))}])"

    def __str__(self) -> str:
        """P as a formula, lowest power first."""
        text = ""
        for k, value in enumerate(self.coefficients):
            if value:
                size, power = written(abs(value)), "y" if k == 1 else f"y^{k}"
                term = size if k == 0 else power if size == "1" else f"{size}*{power}"
                text += f" - {term}" if value < 0 else f" + {term}"
        return f"-{text[3:]}" if text.startswith(" -") else text[3:] or "0"

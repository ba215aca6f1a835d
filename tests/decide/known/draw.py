"""The random choices of one case: its noise, its constants and its ways of spelling."""

from fractions import Fraction
from random import Random

from tests.decide.known.notation import (
    ONE,
    ZERO,
    Formula,
    Phi,
    atan,
    cos,
    e,
    erf,
    erfc,
    exp,
    formula,
    log,
    pi,
    sin,
    sqrt,
    tan,
)

TRIGONOMETRIC = [tan(1), sin(1) ** 2, tan(1) ** 2, cos(1), sin(2), atan(2), 2 + cos(3), -cos(2)]
POSITIVE = [pi, e, sqrt(2), sqrt(3), log(3), log(2), pi / 4, 1 / e, 1 + sqrt(5), *TRIGONOMETRIC]
# The sign of these does not show in their text.
NEGATIVE = [cos(2), tan(2), sin(4), cos(3), 1 / tan(2), 1 - e, log(formula(1) / 2), atan(-3)]
SIGMAS = [formula(Fraction(text)) for text in ["1", "1", "1", "1", "1/2", "2", "3", "7/10"]]
IRRATIONAL_SIGMAS = [sqrt(2), pi / 2, e, log(3), tan(1), sin(1) ** 2, atan(2), -cos(2)]
TINY = Formula("1e-30")
SMALL = [Formula("0.1"), Formula("0.01"), Formula("1e-9"), TINY]


class Draw(Random):
    def __init__(self, seed):
        super().__init__(seed)
        self.irrational_share = self.choice([0, 0.3, 0.3, 0.7])
        irrational = self.chance(self.irrational_share * 0.7)
        self.sigma = self.choice(IRRATIONAL_SIGMAS if irrational else SIGMAS)

    def chance(self, probability):
        return self.random() < probability

    def weighted(self, weights):
        return self.choices(list(weights), list(weights.values()))[0]

    def sign(self):
        return self.choice([-1, 1])

    def positive(self):
        """A constant from 1/4 to 4."""
        if self.chance(self.irrational_share):
            return self.choice(POSITIVE)
        denominator = self.choice([1, 1, 2, 2, 3, 4, 5, 6])
        return formula(Fraction(self.randint(1 + denominator // 5, 4 * denominator), denominator))

    def nonzero(self):
        if self.chance(self.irrational_share / 3):
            return self.choice(NEGATIVE)
        return self.sign() * self.positive()

    def real(self):
        return ZERO if self.chance(0.25) else self.nonzero()

    def trigonometric(self):
        """A constant of either sign, whatever the case's share of irrational ones."""
        return self.choice(TRIGONOMETRIC + NEGATIVE[:5])

    def fraction(self):
        """A constant strictly between 0 and 1."""
        c = self.positive()
        return c if c.value < 1 else c / (1 + c)

    def small(self):
        """A constant strictly between 0 and 1/2, and often far below the precision of a float."""
        return self.choice(SMALL) * self.choice([ONE, self.positive()])

    def interval(self):
        """Two constants in increasing order, at least 1/8 apart."""
        a = self.real()
        b = self.choice([2 * a, -a, self.real(), self.real()])
        if abs(a.value - b.value) < 1 / 8:
            b = a + self.positive()
        return (a, b) if a.value < b.value else (b, a)

    def variances(self):
        """The variances t of a normal prior and v = t + σ² of its marginal. Either is plain."""
        c, noise = self.positive(), self.sigma**2
        if c.value > noise.value + 1 / 4 and self.chance(0.7):
            return c - noise, c
        return c, c + noise

    def normal_cdf(self):
        """Φ, in one of its three spellings."""
        return self.choice(
            [Phi, Phi, lambda x: (1 + erf(x / sqrt(2))) / 2, lambda x: erfc(-x / sqrt(2)) / 2]
        )


def bell(x, variance):
    return exp(-(x**2 / (2 * variance)))

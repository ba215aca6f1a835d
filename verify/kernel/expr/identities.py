"""Forms as a domain: the laws of powers, logarithms and angles, each under the signs that it needs.

A result equals the formula at each point of a region at which the formula has a value.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from math import ceil
from operator import mul
from typing import Any, NamedTuple

from flint import fmpq, fmpz

from verify.errors import NotShown
from verify.kernel.balls import fraction
from verify.kernel.expr import forms
from verify.kernel.expr import tree as t
from verify.kernel.expr.calculus import applied
from verify.kernel.expr.forms import ONE, ZERO, Form, Powers, atom_form, constant, term, tree_of
from verify.kernel.expr.functions import FUNCTIONS
from verify.kernel.expr.ranges import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, Signs
from verify.kernel.expr.strict import read

HALF = Fraction(1, 2)
MAX_MULTIPLE = 24  # of an angle that is expanded
BY_DEFINITION = ("tan", "sinh", "cosh", "tanh", "erf", "acos", "asinh", "acosh", "atanh")
REFLECTIONS = {"asin": 0, "atan": 0, "erfc": 2, "erfi": 0}  # h(u) + h(−u)
# The sine and the cosine of π/n, and of an inverse function of u.
ANGLES = {
    1: ("0", "-1"),
    2: ("1", "0"),
    3: ("sqrt(3)/2", "1/2"),
    4: ("sqrt(2)/2", "sqrt(2)/2"),
    6: ("1/2", "sqrt(3)/2"),
}
INVERSES = {"asin": ("u", "sqrt(1 - u^2)"), "atan": ("u/sqrt(1 + u^2)", "1/sqrt(1 + u^2)")}


class Identities(NamedTuple):
    form: Callable[[t.Node], Form]
    signs: Callable[[t.Node], Signs]  # that a formula can take, where it has a value

    def order(self, left: Form, right: Form) -> None:
        return None

    def operate(self, node: t.Node, parts: list[Any]) -> Form:
        match node:
            case t.Number(value):
                return constant(value)
            case t.Sum():
                return forms.total(parts)
            case t.Product():
                return reduce(mul, parts)
            case t.Power(base, exponent) if parts[1].rational is not None:
                return self._power_of_tree(base, fraction(parts[1].rational))
            case t.Power(base, exponent):
                if self.signs(base) <= POSITIVE:
                    return self.exp(parts[1] * self.log(parts[0]))
                if not parts[0].terms and self.signs(exponent) <= POSITIVE:
                    return ZERO
                return atom_form(t.Power(parts[0].tree, parts[1].tree))
            case t.Call("abs", (u,)):
                return self._abs(parts[0], self.signs(u))
            case t.Call("sign", (u,)) if len(signs := self.signs(u)) == 1:
                return constant(*signs)
            case t.Call("min" | "max" as name):
                return reduce(lambda a, b: self._extreme(a, b, name), parts)
            case t.Call(name) if parts[1:]:
                return atom_form(t.call(name, *(part.tree for part in parts)))
            case t.Call(name):
                return self.call(name, parts[0])
        return atom_form(node)  # a variable, π, an integral, a sum, or a choice that is left open

    def _power_of_tree(self, base: t.Node, k: Fraction) -> Form:
        """A divisor keeps the factors that it is written with, which saves finding them again."""
        if k < 0 and k.denominator == 1:
            if isinstance(base, t.Product):
                return reduce(mul, (self._power_of_tree(factor, k) for factor in base.factors))
            if isinstance(base, t.Power) and (n := t.integer_exponent(base)):
                return self._power_of_tree(base.base, k * n)
        return self.power(self.form(base), k)

    def _abs(self, u: Form, signs: Signs) -> Form:
        if signs <= NONNEGATIVE or signs <= NONPOSITIVE:
            return -u if -1 in signs else u
        return self.power(u * u, HALF)

    def _extreme(self, a: Form, b: Form, name: str) -> Form:
        gap = self._abs(a - b, self.signs((a - b).tree))
        return (a + b + (gap if name == "max" else -gap)).times(fmpq(1, 2))

    def power(self, u: Form, k: Fraction) -> Form:
        if k.denominator == 1:
            return u**k.numerator
        if k > 0 and forms.is_zero(u):
            return ZERO
        return term(fmpq(1), {atom: j * k for atom, j in self._nonnegative_factors(u).items()})

    def _nonnegative_factors(self, u: Form) -> Powers:
        """For u ≥ 0: powers of atoms that are not negative, whose product is u."""
        c, powers = forms.factored(u)
        if not c:
            raise NotShown("a formula has no value")
        sign, known, doubtful = (1 if c > 0 else -1), [], {}
        for atom, k in powers.items():
            signs = self.signs(tree_of(atom))
            if k.denominator > 1 or signs <= NONNEGATIVE:
                known.append((atom, k, signs <= POSITIVE))
            elif signs <= NONPOSITIVE:
                known.append((-atom_form(atom), k, signs <= NEGATIVE))
                sign *= -1 if k % 2 else 1
            elif k % 2 == 0:
                known.append((atom_form(atom) ** 2, k // 2, 0 not in signs))
            else:
                doubtful[atom] = k
        if doubtful or sign < 0:  # their product has the sign of u only beside positive factors
            rest = [term(fmpq(1), {atom: k}) for atom, k, positive in known if not positive]
            known = [factor for factor in known if factor[2]]
            known.append((reduce(mul, rest, term(fmpq(sign), doubtful)), 1, False))
        primes = [*_primes(abs(c.p), 1), *_primes(c.q, -1)]
        return forms.merged([*primes, *((atom, k) for atom, k, _ in known)])

    def log(self, u: Form) -> Form:
        parts = []
        for atom, k in self._nonnegative_factors(u).items():
            if isinstance(atom, t.Call) and atom.name == "exp":
                parts.append(constant(k) * self.form(*atom.arguments))
            else:
                parts.append(constant(k) * atom_form(t.call("log", tree_of(atom))))
        return forms.total(parts)

    def exp(self, u: Form) -> Form:
        result = ONE
        for monomial, c in u.terms.items():
            match forms.product_tree(fmpq(1), dict(monomial)):
                case t.Call("log", (argument,)):
                    result *= self.power(self.form(argument), fraction(c))
                case exponent:
                    result *= term(fmpq(1), {t.call("exp", exponent): fraction(c)})
        return result

    def call(self, name: str, u: Form) -> Form:
        if name in ("exp", "log"):
            return self.exp(u) if name == "exp" else self.log(u)
        if name in ("sin", "cos"):
            return self._sine_and_cosine(u)[name == "cos"]
        if name == "gamma":
            return self._gamma(u)
        if name == "dawson":
            return self.form(applied("sqrt(pi)*exp(-u^2)*erfi(u)/2", u.tree))
        if name in BY_DEFINITION:
            return self.form(applied(str(FUNCTIONS[name].definition), u.tree))
        if name in REFLECTIONS and not u.terms:
            return constant(REFLECTIONS[name] // 2)
        if name in REFLECTIONS and u.primitive[0] < 0:
            return constant(REFLECTIONS[name]) - self.call(name, -u)
        if name in INVERSES and not u.tree.varies:
            for n in (2, 3, 4, 6):
                sine, cosine = (self.form(read(text)) for text in ANGLES[n])
                if forms.is_zero(sine - (u if name == "asin" else u * cosine)):
                    return term(fmpq(1, n), {t.Pi(): 1})
        return atom_form(t.call(name, u.tree))

    def _gamma(self, u: Form) -> Form:
        """Γ(u + 1) = u·Γ(u), Γ(1) = 1 and Γ(1/2) = √π."""
        steps = ceil(fraction(u.terms.get(forms.UNIT, fmpq(0)))) - 1
        if 0 < steps <= MAX_MULTIPLE and self.signs((u - ONE).tree) <= POSITIVE:
            return (u - ONE) * self._gamma(u - ONE)
        known = {ONE: ONE, constant(HALF): term(fmpq(1), {t.Pi(): HALF})}
        return known.get(u) or atom_form(t.call("gamma", u.tree))

    def _sine_and_cosine(self, u: Form) -> tuple[Form, Form]:
        """By the addition formulas, one small angle at a time."""
        sine, cosine = ZERO, ONE
        for monomial, c in u.ordered:
            count = abs(int(c.p)) if abs(c.p) <= MAX_MULTIPLE else 1
            s, k = self._of_angle(abs(c) / count, dict(monomial))
            s = s if c > 0 else -s
            for _ in range(count):
                sine, cosine = sine * k + cosine * s, cosine * k - sine * s
        return sine, cosine

    def _of_angle(self, c: fmpq, powers: Powers) -> list[Form]:
        if powers == {t.Pi(): 1} and c.p == 1 and int(c.q) in ANGLES:
            return [self.form(read(text)) for text in ANGLES[int(c.q)]]
        if isinstance(angle := forms.product_tree(c, powers), t.Call) and angle.name in INVERSES:
            return [self.form(applied(text, *angle.arguments)) for text in INVERSES[angle.name]]
        return [atom_form(t.call(name, angle)) for name in ("sin", "cos")]


def _primes(n: fmpz, direction: int) -> list[tuple[t.Node, int]]:
    factors = n.factor() if n.bit_length() <= 64 else [(n, 1)]
    return [(t.number(int(p)), direction * int(k)) for p, k in factors]

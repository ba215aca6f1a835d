"""A computed number as a step shows it: with its name, and with its error."""

import re
from contextlib import suppress
from decimal import Context
from fractions import Fraction
from typing import Any, NamedTuple

import mpmath
import numpy as np
from flint import acb, arb
from sympy import Basic

from verify.claims.estimates import Estimate
from verify.explain.prose import scripted
from verify.formula.numbers import rational_text
from verify.formula.typesetting import plain_to_latex
from verify.formula.wording import Text, joined, maths, say
from verify.symbolic.approximation import value
from verify.symbolic.names import unfold
from verify.symbolic.printing import shown

DIGITS = 10


class Quantity(NamedTuple):
    name: str
    number: Any


def quantity(name: str, number: Any) -> Quantity:
    """A number that a comparison shows by its name, such as "c′(2)" or "coverage"."""
    return Quantity(name, number)


def number_of(side: Any) -> Any:
    return side.number if isinstance(side, Quantity) else side


def name_of(side: Any) -> Text:
    """How a relation writes this side. A number without a name stands for itself."""
    if isinstance(side, Quantity):
        plain = re.sub(r"([_^])\{(.*?)\}", lambda found: scripted(*found.groups()), side.name)
        return maths(plain, lambda: plain_to_latex(side.name))
    return shown(side) if isinstance(side, Basic) else digits(side)


def values_of(*sides: Any) -> Text:
    """The value of each side that the relation writes by a name or as a formula."""
    said = []
    for side in sides:
        number = number_of(side)
        if isinstance(side, Quantity) or (isinstance(side, Basic) and not side.is_Number):
            exact = isinstance(number, int | Fraction | arb | acb)
            sign = "=" if exact or getattr(number, "is_Rational", False) else "≈"
            said.append(say(f"${{}} {sign} {{}}$", name_of(side), digits(number)))
    return joined(" and ", said)


def digits(number: Any) -> Text:
    """A ball comes with its radius, and an estimate with its standard error."""
    if isinstance(number, Estimate):
        size, error = _short(f"{number.value:.4g}"), _short(f"{number.standard_error:.2g}")
        latex = rf"{plain_to_latex(size)} \; (\text{{s.e.}} \, {plain_to_latex(error)})"
        return maths(f"{size} (s.e. {error})", lambda: latex)
    if isinstance(number, acb) and not number.imag.contains(0):
        return say("$({}) + ({})i$", digits(number.real), digits(number.imag))
    if isinstance(number, arb | acb):
        return maths(_ball(number.real)) if number.is_finite() else say("{}", "an unknown amount")
    if isinstance(number, Basic):
        return shown(number) if number.is_Rational else maths(str(value(unfold(number))))
    if isinstance(number, Fraction):
        return maths(_fraction(number))
    if isinstance(number, float | np.floating | mpmath.mpf):
        return maths(_short(f"{float(number):.8g}"))
    return maths(str(number).replace("j", "i").strip("()"))


def two_digits(bound: arb, rounding: str) -> str:
    """A bound, rounded so that it is still one."""
    with suppress(ArithmeticError):  # a Decimal's exponent has a limit
        return _short(f"{Context(2, rounding).create_decimal(bound.str(15, radius=False)):g}")
    return str(bound.str(15, radius=False))


def _fraction(number: Fraction) -> str:
    """A bound such as 1 + 10⁻³⁰ is written so."""
    whole = round(number)
    if whole and 0 < abs(number - whole) < 1e-9:
        return f"{whole} {'+' if number > whole else '-'} {rational_text(abs(number - whole))}"
    return rational_text(number)


def _ball(ball: arb) -> str:
    middle, _, radius = ball.str(DIGITS).strip("[]").partition("+/- ")
    middle = _short(middle.strip()) or "0"
    return f"{middle} ± {_short(radius)}" if radius else middle


def _short(number: str) -> str:
    """1.500e-07 as 1.5e-7."""
    mantissa, _, exponent = number.partition("e")
    mantissa = mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa
    return f"{mantissa}e{int(exponent)}" if exponent else mantissa

"""Strict readers for the fields of a certificate. One that is missing or misshapen is BadInput."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from verify.errors import BadInput
from verify.kernel.balls import Point
from verify.kernel.expr import strict
from verify.kernel.expr.tree import Node
from verify.kernel.work import spend

RATIONAL = re.compile(
    r"([-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)(?:/(0*[1-9][0-9]*))?"
)


def misshapen(name: str, wanted: str) -> BadInput:
    return BadInput(f'the certificate\'s "{name}" must be {wanted}')


def rational(text: object, name: str) -> Fraction:
    """An exact number, written as text: "-3", "0.25", "1e-30" or "2/3"."""
    if not isinstance(text, str) or len(text) > 10_000 or not (match := RATIONAL.fullmatch(text)):
        raise misshapen(name, 'a rational in quotes, such as "-2/3"')
    value = strict.decimal(match[1]) / strict.decimal(match[2] or "1")
    spend(3 * ((value.numerator.bit_length() + value.denominator.bit_length()) // 1200) ** 2)
    return value


def point(pair: object, name: str) -> Point:
    if not isinstance(pair, list) or len(pair) != 2:
        raise misshapen(name, "a real and an imaginary part")
    return rational(pair[0], name), rational(pair[1], name)


def formula(text: object, name: str, *variables: str) -> Node:
    spend(text if isinstance(text, str) else 0)
    return strict.formula(text, name, *variables)


class Fields(NamedTuple):
    document: Mapping[str, Any]

    def rational(self, name: str) -> Fraction:
        return rational(self.document.get(name), name)

    def point(self, name: str) -> Point:
        return point(self.document.get(name), name)

    def formula(self, name: str, *variables: str) -> Node:
        return formula(self.document.get(name), name, *variables)

    def integer(self, name: str, least: int, most: int) -> int:
        if type(value := self.document.get(name)) is not int or not least <= value <= most:
            raise misshapen(name, f"an integer, {least} to {most:,}")
        return value

    def choice(self, name: str, *options: str) -> str:
        if (value := self.document.get(name)) not in options:
            raise misshapen(name, f"one of {', '.join(options)}")
        return str(value)

    def items(self, name: str, most: int, kind: type = object) -> list[Any]:
        short = isinstance(value := self.document.get(name, ()), list) and len(value) <= most
        if not (short and all(isinstance(item, kind) for item in value)):
            noun = "objects" if kind is dict else "items"
            raise misshapen(name, f"a list of at most {most:,} {noun}")
        return value

    def part(self, name: str) -> "Fields":
        if not isinstance(value := self.document.get(name), dict):
            raise misshapen(name, "an object")
        return Fields(value)

"""A certificate as JSON, and strict readers for the fields of its witness."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

from verify.errors import BadInput
from verify.files import StrPath, write_whole
from verify.kernel.balls import Point, exact
from verify.kernel.tokens import decimal
from verify.kernel.tree import MAX_DIGITS

FORMAT = 1
MAX_BYTES = 20_000_000
MAX_PRECISION = 16_384

RATIONAL = re.compile(r"([-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)(?:/([0-9]+))?")


class Invalid(Exception):
    """A well-formed witness that does not prove its statement. The message says where it fails."""


@dataclass(frozen=True)
class Certificate:
    """What is claimed about (`subject`), and the numbers that prove it (`witness`), as in JSON."""

    subject: Mapping[str, Any]
    witness: Mapping[str, Any]

    @property
    def test(self) -> str:
        return str(self.witness["test"])

    def to_json(self) -> dict[str, Any]:
        return {"format": FORMAT, "subject": dict(self.subject), "witness": dict(self.witness)}

    def save(self, path: StrPath) -> None:
        write_whole(path, json.dumps(self.to_json(), indent=2, allow_nan=False) + "\n")

    @classmethod
    def from_json(cls, document: object) -> "Certificate":
        if not isinstance(document, dict) or type(document.get("format")) is not int:
            raise BadInput('this is not a certificate: it has no "format" number')
        if document["format"] != FORMAT:
            raise BadInput(f"this release reads certificates of format {FORMAT} only")
        for name in ("subject", "witness"):
            if not isinstance(document.get(name), dict):
                raise BadInput(f'the certificate has no "{name}" object')
        if not isinstance(document["witness"].get("test"), str):
            raise BadInput('the certificate\'s witness names no "test"')
        return cls(document["subject"], document["witness"])

    @classmethod
    def load(cls, path: StrPath) -> "Certificate":
        try:
            with Path(path).open("rb") as file:
                data = file.read(MAX_BYTES + 1)
        except OSError as error:
            raise BadInput(f"cannot read {path}: {error.strerror}") from None
        if len(data) > MAX_BYTES:
            raise BadInput(f"{path} is over {MAX_BYTES:,} bytes, the limit for a certificate")
        try:
            document = json.loads(data, object_pairs_hook=_without_repeats)
        except RecursionError:
            raise BadInput(f"{path} is nested too deeply to be a certificate") from None
        except ValueError as error:
            raise BadInput(f"{path} is not a whole JSON certificate: {error}") from None
        return cls.from_json(document)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A person could read one of two subjects while the checker reads the other."""
    if len(dict(pairs)) < len(pairs):
        raise ValueError("an object has the same field twice")
    return dict(pairs)


def rational(text: object, name: str) -> Fraction:
    """An exact number, written as text: "-3", "0.25", "1e-30" or "2/3"."""
    match = RATIONAL.fullmatch(text) if isinstance(text, str) else None
    if match is None or (match[2] and not match[2].strip("0")):
        raise BadInput(f'the certificate\'s "{name}" must be a rational in quotes, such as "-2/3"')
    try:
        return decimal(match[1]) / decimal(match[2] or "1")
    except BadInput:
        raise BadInput(f'the certificate\'s "{name}" has over {MAX_DIGITS:,} digits') from None


def rational_text(value: Fraction | int) -> str:
    """Exact text that `rational` reads: a decimal if that is about as short as the fraction."""
    fraction = str(exact(value))
    places = value.denominator.bit_length()
    scaled, remainder = divmod(abs(value.numerator) * 10**places, value.denominator)
    if remainder or not value:
        return fraction
    padded = str(exact(scaled))
    digits = padded.rstrip("0")
    number = Decimal((int(value < 0), tuple(map(int, digits)), len(padded) - len(digits) - places))
    text = f"{number:f}" if -7 < number.adjusted() < 7 else f"{number:e}".replace("+", "")
    return text if len(text) <= len(fraction) + 1 else fraction


@dataclass(frozen=True)
class Fields:
    """Typed access to a JSON object. A field that is missing or misshapen is BadInput."""

    document: Mapping[str, Any]

    def rational(self, name: str) -> Fraction:
        return rational(self.document.get(name), name)

    def integer(self, name: str, least: int, most: int) -> int:
        value = self.document.get(name)
        if type(value) is not int or not least <= value <= most:
            raise BadInput(f'the certificate\'s "{name}" must be an integer, {least} to {most:,}')
        return value

    def text(self, name: str) -> str:
        value = self.document.get(name)
        if not isinstance(value, str):
            raise BadInput(f'the certificate\'s "{name}" must be text in quotes')
        return value

    def bits(self) -> int:
        return self.integer("bits", 32, MAX_PRECISION)

    def items(self, name: str, most: int) -> list[Any]:
        value = self.document.get(name)
        if not isinstance(value, list) or len(value) > most:
            raise BadInput(f'the certificate\'s "{name}" must be a list of at most {most:,} items')
        return value

    def rationals(self, name: str, most: int) -> list[Fraction]:
        return [rational(item, name) for item in self.items(name, most)]

    def point(self, name: str) -> Point:
        return _point(self.document.get(name), name)

    def points(self, name: str, most: int) -> list[Point]:
        return [_point(item, name) for item in self.items(name, most)]


def _point(pair: object, name: str) -> Point:
    if not isinstance(pair, list) or len(pair) != 2:
        raise BadInput(f'the certificate\'s "{name}" must give a real and an imaginary part')
    return rational(pair[0], name), rational(pair[1], name)

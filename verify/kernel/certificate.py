"""A certificate as a JSON file."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from verify.errors import BadInput
from verify.files import StrPath, write_whole

FORMAT = 2
MAX_BYTES = 20_000_000


@dataclass(frozen=True)
class Certificate:
    """What is claimed about (`subject`), and the numbers that prove it (`witness`), as in JSON.

    Format 1 has formulas as people type them, which suits a certificate that is built by hand.
    Everything that this release writes has format 2, whose formulas are in strict form.
    """

    subject: Mapping[str, Any]
    witness: Mapping[str, Any]
    format: int = 1

    @property
    def test(self) -> str:
        return str(self.witness["test"])

    def to_json(self) -> dict[str, Any]:
        return {"format": self.format, "subject": dict(self.subject), "witness": dict(self.witness)}

    def save(self, path: StrPath) -> None:
        write_whole(path, json.dumps(self.to_json(), indent=2, allow_nan=False) + "\n")

    @classmethod
    def from_json(cls, document: object) -> "Certificate":
        if not isinstance(document, dict) or type(document.get("format")) is not int:
            raise BadInput('this is not a certificate: it has no "format" number')
        if not 1 <= document["format"] <= FORMAT:
            raise BadInput(f"this release reads certificates of formats 1 to {FORMAT} only")
        for name in ("subject", "witness"):
            if not isinstance(document.get(name), dict):
                raise BadInput(f'the certificate has no "{name}" object')
        if not isinstance(document["witness"].get("test"), str):
            raise BadInput('the certificate\'s witness names no "test"')
        return cls(document["subject"], document["witness"], document["format"])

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

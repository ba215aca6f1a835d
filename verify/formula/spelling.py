"""What an unknown name may be a slip for. A name that is merely like it, as sin is like sinc, is
another function, and is never offered."""

import re

from verify.formula.names import NAMES, PIECEWISE

LONG = 6  # a shorter name that lacks a letter is likely to be another name


def meant(word: str) -> str | None:
    """The name, but for case and underscores, and one letter doubled, swapped or left out."""
    word = _bare(word[:30])
    doubled = {word[: m.start()] + word[m.start() + 1 :] for m in re.finditer(r"(\D)(?=\1)", word)}
    swapped = {
        word[:k] + word[k + 1] + word[k] + word[k + 2 :]
        for k in range(len(word) - 1)
        if word[k : k + 2].isalpha()
    }
    for name in *NAMES, *PIECEWISE:
        bare = _bare(name)
        shortened = {bare[:k] + bare[k + 1 :] for k in range(1, len(bare) - 1) if bare[k].isalpha()}
        if len(bare) > 2 and (
            bare in {word, *doubled, *swapped} or (len(bare) >= LONG and word in shortened)
        ):
            return name
    return None


def _bare(name: str) -> str:
    return name.replace("_", "").lower()

"""The value of an option that takes numbers with commas between them."""

import math

from verify.errors import BadInput
from verify.formula.grammar import parse
from verify.kernel.expr.real import enclose


def read_numbers(words: list[str], option: str) -> list[float]:
    """Each is a constant in the formula grammar, such as 1e4 or 5*10^6."""
    values = []
    for word in map(str.strip, words):
        if len(word) == 3 and word.isdigit() and word.startswith("0"):
            raise BadInput(f"{option}: commas separate values, so write 10000 or 1e4, not 10,000")
        try:
            tree = parse(word)
        except BadInput:
            tree = None
        if tree is None or tree.varies or math.isnan(value := float(enclose(tree, 0, 128))):
            raise BadInput(f"{option} takes numbers separated by commas, and {word!r} is not one")
        values.append(value)
    return values

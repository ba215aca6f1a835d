"""A statement: a comparison that is claimed at every real point at which its conditions hold."""

from typing import NamedTuple

from verify.kernel.allowance import READING, symbols
from verify.kernel.expr import strict
from verify.kernel.expr import tree as t
from verify.kernel.expr.functions import FUNCTIONS, SWITCHES
from verify.kernel.fields import Fields, misshapen
from verify.kernel.work import spend

MAX_VARIABLES, MAX_CONDITIONS = 16, 64
RESERVED = {"pi", "and", "or", *SWITCHES, *(name for name, f in FUNCTIONS.items() if not f.special)}


class Statement(NamedTuple):
    tree: t.Comparison
    conditions: tuple[t.Comparison, ...]
    variables: tuple[str, ...]

    @classmethod
    def read(cls, fields: Fields) -> "Statement":
        names = tuple(fields.items("variables", MAX_VARIABLES, str))
        if len(set(names)) < len(names) or not all(map(is_name, names)):
            raise misshapen("variables", "distinct names")
        tree = _comparison(fields.document.get("formula"), "formula", names)
        if tree.relation == "!=":
            raise misshapen("formula", "an inequality or an equation")
        where = fields.items("where", MAX_CONDITIONS)
        return cls(tree, tuple(_comparison(text, "where", names) for text in where), names)


def is_name(word: str) -> bool:
    is_word = word.isidentifier() and strict.TOKEN.fullmatch(word) is not None
    return is_word and len(word) <= 40 and word not in RESERVED


def _comparison(text: object, field: str, names: tuple[str, ...]) -> t.Comparison:
    spend(READING * symbols(text))
    if isinstance(text, str) and isinstance(tree := strict.read(text, *names), t.Comparison):
        return tree
    raise misshapen(field, "one comparison, in strict form")

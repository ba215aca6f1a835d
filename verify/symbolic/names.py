"""Named quantities, so that a step can be written in its statement's own symbols."""

import re
from collections.abc import Callable
from typing import Any

from sympy import Expr, S, Symbol
from sympy.core.symbol import Str
from sympy.printing.pretty.pretty_symbology import greek_unicode

from verify.symbolic.printing import one_line
from verify.symbolic.values import to_exact

_LATEX = {letter: rf"\{name} " for name, letter in greek_unicode.items()}
_LATEX |= {"λ": r"\lambda ", "φ": r"\varphi ", "ε": r"\varepsilon ", "ℓ": r"\ell "}
_LATEX |= {"′": "'", "∂": r"\partial ", "|": r"\mid ", "∗": r"\ast "}


def named(label: str, meaning: Any, *arguments: Any) -> Expr:
    """A quantity that is checked as its meaning, and shown as `label(arguments)`.

    A label may place the arguments itself, as "E(#1 | #2)" does.
    """
    return Named(unfold(to_exact(meaning)), Str(label), *map(to_exact, arguments))


def unfold(quantity: Any) -> Any:
    """The quantity with each name replaced by its meaning."""
    if not has_names(quantity):
        return quantity
    return quantity.xreplace({name: unfold(name.args[0]) for name in quantity.atoms(Named)})


def has_names(quantity: Any) -> bool:
    return isinstance(quantity, Expr) and not quantity.is_Matrix and quantity.has(Named)


class Named(Expr):
    """The expression args[0], shown by the label args[1] and the arguments that follow it."""

    is_commutative = True
    is_number = False

    @property
    def free_symbols(self) -> set[Symbol]:
        return set(self.args[0].free_symbols)

    def _eval_derivative(self, variable: Symbol) -> Expr:
        meaning, name, *arguments = self.args
        if variable not in self.free_symbols:
            return S.Zero
        label, slope, letter = name.name, meaning.diff(variable), one_line(variable)
        if "#" in label:
            label = f"∂_{{{letter}}} {label}"
        elif [argument for argument in arguments if argument.has(variable)] != [variable]:
            return slope
        elif len(arguments) == 1:
            label += "′"
        else:
            label = f"{label[:-1]}{letter}}}" if label[-1] == "}" else f"{label}_{{{letter}}}"
        return Named(slope, Str(label), *arguments)

    def _written(self, label: str, write: Callable[[Expr], str]) -> str:
        arguments = [write(argument) for argument in self.args[2:]]
        if "#" in label or not arguments:
            return re.sub(r"#(\d)", lambda place: arguments[int(place[1]) - 1], label)
        return f"{label}({', '.join(arguments)})"

    def _sympystr(self, printer: Any) -> str:
        return re.sub(
            r"\{(\w+)\}", r"\1", self._written(self.args[1].name, printer._print)
        ).replace("′′", "″")

    def _latex(self, printer: Any) -> str:
        label = re.sub(r"[A-Z][A-Za-z]+|exp|log", r"\\operatorname{\g<0>}", self.args[1].name)
        return self._written(label.translate(str.maketrans(_LATEX)), printer._print)

"""Named quantities, so that a step can be written in its statement's own symbols."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from sympy import Basic, Expr, S, Symbol, preorder_traversal
from sympy.core.symbol import Str

from verify.explain.prose import authored, scripted
from verify.formula.typesetting import plain_to_latex
from verify.formula.wording import Text, say
from verify.symbolic.measure import Against, Expectation
from verify.symbolic.printing import along_the_line, one_line, shown
from verify.symbolic.values import to_exact


def named(label: str, meaning: Any, *arguments: Any, means: str | None = None) -> Expr:
    """A quantity that is checked as its meaning, and shown as `label(arguments)`.

    A label may place the arguments itself, as "E(#1 | #2)" does. A reader is told the meaning, or
    in its place the sentence `means`, which may be empty.
    """
    written, given = to_exact(meaning), tuple(map(to_exact, arguments))
    definition = (written, given) if means is None else means
    return Named(unfold(written), Label(label, label, definition), *given)


class Label(Str):
    """A name. `stem` is the name without its derivatives, and `definition` defines the stem."""

    __slots__ = ("definition", "stem")

    def __new__(cls, name: str, stem: str, definition: Any) -> "Label":
        label: Label = super().__new__(cls, name)
        label.stem, label.definition = stem, definition
        return label

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self.name, self.stem, self.definition

    def _hashable_content(self) -> tuple[Any, ...]:
        means = self.definition
        return (self.name, "", means[0]) if isinstance(means, tuple) else (self.name, means)


def notation(*formulas: Basic) -> Iterator[Text]:
    """A sentence for each name and each measure in the formulas, and in those sentences."""
    for formula in formulas:
        walk = preorder_traversal(formula)
        for node in walk:
            if isinstance(node, Against):
                kind = "prior" if isinstance(node, Expectation) else "positive measure"
                yield say(f"${{}}$ is any {kind}.", node.args[2].name)
            elif isinstance(node, Named):
                walk.skip()
                yield from _defined(node.args[1])
                yield from notation(*node.args[2:])


def _defined(label: Label) -> Iterator[Text]:
    if isinstance(label.definition, tuple):
        meaning, arguments = label.definition
        name = Named(meaning, Label(label.stem, label.stem, ""), *arguments)
        yield say("${} = {}$.", shown(name), shown(meaning))
        yield from notation(meaning)
    elif label.definition:
        yield authored(label.definition)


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
    is_name = True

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
        return Named(slope, Label(label, name.stem, name.definition), *arguments)

    def _written(self, label: str, write: Callable[[Expr], str]) -> str:
        arguments = [write(argument) for argument in self.args[2:]]
        if "#" in label or not arguments:
            return re.sub(r"#(\d)", lambda place: arguments[int(place[1]) - 1], label)
        return f"{label}({', '.join(arguments)})"

    def _sympystr(self, printer: Any) -> str:
        text = self._written(self.args[1].name, printer._print).replace("′′", "″")
        return re.sub(r"([_^])\{(.*?)\}", lambda found: scripted(*found.groups()), text)

    def _latex(self, printer: Any) -> str:
        return self._written(plain_to_latex(self.args[1].name).replace(r"\#", "#"), along_the_line)

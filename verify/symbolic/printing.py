"""A formula on one line, closer to the blackboard than to Python."""

from functools import lru_cache

from sympy import Basic, Integral, Symbol
from sympy.printing.pretty.pretty_symbology import greek_unicode
from sympy.printing.str import StrPrinter

_CONSTANTS = {"Pi": "π", "Infinity": "∞", "NegativeInfinity": "-∞", "ImaginaryUnit": "i"}


class _Printer(StrPrinter):
    def _print_Symbol(self, symbol: Symbol) -> str:
        letter, underscore, index = symbol.name.partition("_")
        return greek_unicode.get(letter, letter) + underscore + index

    _print_Dummy = _print_Symbol

    def _print(self, node: object, **settings: object) -> str:
        return _CONSTANTS.get(type(node).__name__) or super()._print(node, **settings)

    def _print_Integral(self, integral: Integral) -> str:
        text = self._print(integral.function)
        for variable, *ends in integral.limits:
            limits = f"({', '.join(map(self._print, ends))})" if ends else ""
            text = f"∫{limits}[{text}]d{self._print(variable)}"
        return text


@lru_cache(maxsize=1024)
def one_line(formula: Basic) -> str:
    return _Printer().doprint(formula).replace("**", "^")

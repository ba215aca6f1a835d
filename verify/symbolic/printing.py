"""A formula on one line, closer to the blackboard than to Python."""

from sympy import Basic, Integral, Symbol
from sympy.printing.pretty.pretty_symbology import greek_unicode
from sympy.printing.str import StrPrinter


class _Printer(StrPrinter):
    def _print_Symbol(self, symbol: Symbol) -> str:
        letter, underscore, index = symbol.name.partition("_")
        return greek_unicode.get(letter, letter) + underscore + index

    _print_Dummy = _print_Symbol

    def _print_Pi(self, _: Basic) -> str:
        return "π"

    def _print_Infinity(self, _: Basic) -> str:
        return "∞"

    def _print_NegativeInfinity(self, _: Basic) -> str:
        return "-∞"

    def _print_ImaginaryUnit(self, _: Basic) -> str:
        return "i"

    def _print_Integral(self, integral: Integral) -> str:
        text = self._print(integral.function)
        for variable, *ends in integral.limits:
            limits = f"({', '.join(map(self._print, ends))})" if ends else ""
            text = f"∫{limits}[{text}]d{self._print(variable)}"
        return text


def one_line(formula: Basic) -> str:
    return _Printer().doprint(formula).replace("**", "^")

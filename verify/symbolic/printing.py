"""A formula as on a blackboard: on one line for a terminal, and as LaTeX for a page."""

import re
from functools import lru_cache, partial
from typing import Any

import sympy
from sympy import Basic, Expr, S, Symbol
from sympy.core.function import AppliedUndef
from sympy.printing.latex import LatexPrinter
from sympy.printing.precedence import PRECEDENCE, precedence
from sympy.printing.pretty.pretty_symbology import greek_unicode
from sympy.printing.str import StrPrinter

from verify.explain.prose import scripted
from verify.formula.wording import Text, maths

WIDEST = 24  # characters of a fraction, a root or an exponent: a page cannot break one

_GREEK = greek_unicode | {"varepsilon": "ε", "ell": "ℓ", "varphi": "φ"}
_CONSTANTS = {"Pi": "π", "Infinity": "∞", "NegativeInfinity": "-∞", "ImaginaryUnit": "i"}
_CONSTANTS |= {"Exp1": "e", "EulerGamma": "γ"}
_FUNCTIONS = {"gamma": "Γ", "re": "Re", "im": "Im", "loggamma": "log Γ"}
_BRACKETS = {"Abs": "|{}|", "floor": "⌊{}⌋", "ceiling": "⌈{}⌉"}
_RELATIONS = {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠"}


def _letter(name: str) -> str:
    stem, index = re.fullmatch(r"(.+?)_?(\d*|(?<=_).*)", name, re.DOTALL).groups()  # type: ignore[union-attr]
    return _GREEK.get(stem, stem) + (index and scripted("_", index))


def _plus_first(terms: list[Expr]) -> list[Expr]:
    """μ − y, and not −y + μ."""
    first = next((term for term in terms if not term.could_extract_minus_sign()), terms[0])
    return [first, *(term for term in terms if term is not first)]


def _primes(derivative: Expr) -> int:
    """How many primes write this derivative of an unknown function; 0 if primes will not do."""
    f, order = derivative.expr, derivative.derivative_count
    simple = isinstance(f, AppliedUndef) and len(f.args) == 1 and f.args[0].is_Symbol
    return int(order) if simple and order in (1, 2, 3) else 0


class _Line(StrPrinter):
    def _print(self, node: Any, **settings: object) -> str:
        return _CONSTANTS.get(type(node).__name__) or super()._print(node, **settings)

    def _as_ordered_terms(self, total: Expr, order: str | None = None) -> list[Expr]:
        return _plus_first(super()._as_ordered_terms(total, order))

    def _print_Symbol(self, symbol: Symbol) -> str:
        return _letter(symbol.name)

    _print_Dummy = _print_Symbol

    def _print_Function(self, call: Expr) -> str:
        name, inside = call.func.__name__, self.stringify(call.args, ", ")
        if name == "factorial":
            return f"{self._tight(call.args[0])}!"
        if name in _BRACKETS:
            return _BRACKETS[name].format(inside)
        return f"{_FUNCTIONS.get(name) or _letter(name)}({inside})"

    def _print_LatticeOp(self, call: Expr) -> str:
        return f"{call.func.__name__.lower()}({self.stringify(call.args, ', ')})"

    _print_MinMaxBase = _print_LatticeOp

    def _tight(self, node: Expr) -> str:
        return str(self.parenthesize(node, PRECEDENCE["Pow"]))

    def _print_Pow(self, power: Expr, rational: bool = False) -> str:
        base, exponent = self._tight(power.base), power.exp
        if exponent.is_Rational and exponent < 0:
            return f"1/{base if exponent == -1 else self._print(power.base**-exponent)}"
        if exponent == S.Half:
            return f"√{base}"
        return base + scripted("^", self._print(exponent))

    def _print_Relational(self, relation: Any) -> str:
        sign = _RELATIONS.get(relation.rel_op, relation.rel_op)
        return f"{self._print(relation.lhs)} {sign} {self._print(relation.rhs)}"

    def _print_And(self, conditions: Any) -> str:
        return f"({self.stringify(conditions.args, f' {conditions.func.__name__.lower()} ')})"

    _print_Or = _print_And

    def _print_Piecewise(self, cases: Expr) -> str:
        tests = (" otherwise" if c == S.true else f" if {self._print(c)}" for _, c in cases.args)
        values = (self._print(value) for value, _ in cases.args)
        return f"{{{'; '.join(map(str.__add__, values, tests))}}}"

    def _print_Integral(self, integral: Expr) -> str:
        text = self._print(integral.function)
        for variable, *ends in integral.limits:
            limits = f"({self.stringify(ends, ', ')})" if ends else ""
            text = f"∫{limits}[{text}]d{self._print(variable)}"
        return text

    def _print_Sum(self, series: Expr) -> str:
        text, sign = self._print(series.function), "∑" if series.func == sympy.Sum else "∏"
        for index, first, last in (map(self._print, limit) for limit in series.limits):
            text = f"{sign}({index} = {first} to {last})[{text}]"
        return text

    _print_Product = _print_Sum

    def _print_Limit(self, limit: Expr) -> str:
        body, variable, point, side = map(self._print, limit.args)
        side = {"+": "⁺", "-": "⁻"}.get(side, "") if limit.args[2].is_finite else ""
        return f"lim({variable} → {point}{side})[{body}]"

    def _print_Derivative(self, derivative: Expr) -> str:
        if order := _primes(derivative):
            return str(self._print(derivative.expr)).replace("(", f"{' ′″‴'[order]}(", 1)
        marks = "".join(
            f"∂_{self._print(x)}{scripted('^', self._print(n)) if n != 1 else ''} "
            for x, n in derivative.variable_count
        )
        return f"{marks}{self._tight(derivative.expr)}"

    def _print_Subs(self, given: Expr) -> str:
        places = (
            self._print(sympy.Eq(*p, evaluate=False)) for p in zip(*given.args[1:], strict=True)
        )
        return f"[{self._print(given.expr)} at {', '.join(places)}]"


class _Page(LatexPrinter):
    """What is too wide for a phone is written along the line, where it can be broken."""

    def __init__(self, small: bool = False) -> None:
        super().__init__({"inv_trig_style": "full"})
        self.small = small  # it is an exponent or an argument

    def _as_ordered_terms(self, total: Expr, order: str | None = None) -> list[Expr]:
        return _plus_first(super()._as_ordered_terms(total, order))

    def _tight(self, node: Expr, *loose: type) -> str:
        text = self._print(node)
        return rf"\left({text}\right)" if isinstance(node, (sympy.Add, *loose)) else str(text)

    def _print_Rational(self, number: Expr) -> str:
        return str(number if self.small else super()._print_Rational(number))

    def _print_Mul(self, product: Expr) -> str:
        above, below = sympy.fraction(product, exact=True)
        if below == 1 or not (self.small or _is_wide(above) or _is_wide(below)):
            return str(super()._print_Mul(product))
        return f"{self._tight(above)} / {self._tight(below, sympy.Mul)}"

    def _print_Pow(self, power: Expr) -> str:
        base, exponent = power.args
        along = self.small or _is_wide(base)
        if exponent.is_Rational and exponent < 0 and along:
            return f"1 / {self._tight(base**-exponent, sympy.Mul)}"
        root = exponent.is_Rational and abs(exponent) == S.Half and not along
        bracketed = exponent.is_positive and precedence(base) < PRECEDENCE["Pow"]
        if root or (exponent.is_Integer and not bracketed):
            return str(super()._print_Pow(power))
        text = self._print(base)
        letter = base.is_Symbol or base.is_NumberSymbol or hasattr(base, "is_name")
        lone = letter or (base.is_Integer and base > 0)
        return (text if lone else rf"\left({text}\right)") + f"^{{{along_the_line(exponent)}}}"

    def _print_ExpBase(self, power: Expr, exp: str | None = None) -> str:
        if _is_wide(power.exp) or power.exp.has(sympy.exp):
            text = rf"\exp\left({self._print(power.exp)}\right)"
        else:
            text = f"e^{{{along_the_line(power.exp)}}}"
        return str(self._do_exponent(text, exp))

    def _print_Integral(self, integral: Expr) -> str:
        return str(super()._print_Integral(integral)).replace(r"\limits", "")

    def _print_Derivative(self, derivative: Expr) -> str:
        if not (order := _primes(derivative)):
            return str(super()._print_Derivative(derivative))
        name, x = Symbol(derivative.expr.func.__name__), derivative.expr.args[0]
        return "{}{}({})".format(self._print(name), "'" * order, self._print(x))

    def _print_re(self, part: Expr, exp: str | None = None) -> str:
        name, inside = part.func.__name__.title(), self._print(part.args[0])
        return str(self._do_exponent(rf"\operatorname{{{name}}}\left({inside}\right)", exp))

    _print_im = _print_re


def _is_wide(part: Expr) -> bool:
    return len(one_line(part)) > WIDEST


@lru_cache(maxsize=1024)
def one_line(formula: Basic) -> str:
    text = re.sub(r"\*(?=\d)|(?<=√\w)\*", "·", _Line().doprint(formula))
    return text.replace("*", " ")


def latex(formula: Basic) -> str:
    return str(_Page().doprint(formula)).replace(r"\epsilon", r"\varepsilon")


def along_the_line(formula: Basic) -> str:
    """LaTeX with no stacked fraction."""
    return str(_Page(small=True)._print(formula))


def shown(formula: Basic) -> Text:
    return maths(one_line(formula), partial(latex, formula))

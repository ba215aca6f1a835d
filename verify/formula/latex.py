"""A tree as LaTeX, for amsmath."""

from fractions import Fraction
from typing import NamedTuple

from verify.formula.numbers import rational_text
from verify.formula.text import ATOM, POWER, PRODUCT, SUM, sum_of
from verify.kernel.expr import tree as t

BUILT_IN = {"exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh", "min", "max"}
NAMES = {"asin": r"\arcsin", "acos": r"\arccos", "atan": r"\arctan", "gamma": r"\Gamma"}
RELATIONS = {"<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne"}


class _Phrase(NamedTuple):
    text: str
    binding: int = ATOM
    reciprocal: "_Phrase | None" = None  # of a negative power, to go below a fraction bar

    def tight(self, level: int) -> str:
        return self.text if self.binding >= level else rf"\left({self.text}\right)"


def to_latex(tree: t.Node) -> str:
    return t.fold(tree, _write).text


def _write(node: t.Node, parts: list[_Phrase]) -> _Phrase:
    texts = [part.text for part in parts]
    match node:
        case t.Number(value):
            return _product(value, [])
        case t.Sum():
            return _Phrase(sum_of(node, texts), SUM)
        case t.Product((t.Number(value), *_)):
            return _product(value, parts[1:])
        case t.Product():
            return _product(Fraction(1), parts)
        case t.Power(_, t.Number(value)) if value < 0:
            below = _power(parts[0], -value)
            return _Phrase(rf"\frac{{1}}{{{below.text}}}", PRODUCT, below)
        case t.Power(_, t.Number(value)):
            return _power(parts[0], value)
        case t.Power():
            return _Phrase(f"{parts[0].tight(ATOM)}^{{{texts[1]}}}", POWER)
        case t.Call("abs"):
            return _Phrase(rf"\left|{texts[0]}\right|")
        case t.Call(name):
            head = rf"\{name}" if name in BUILT_IN else rf"\operatorname{{{name}}}"
            return _Phrase(rf"{NAMES.get(name, head)}\left({', '.join(texts)}\right)", POWER)
        case t.Comparison(_, relation):
            return _Phrase(f" {RELATIONS.get(relation, relation)} ".join(texts), PRODUCT)
        case t.Logic(connective):
            return _Phrase(rf" \text{{ {connective} }} ".join(p.tight(PRODUCT) for p in parts), SUM)
        case t.Piecewise(conditions, values):
            pairs = zip(texts[: len(conditions)], texts[len(conditions) :], strict=False)
            rows = [rf"{value} & \text{{if }} {condition}" for condition, value in pairs]
            if values[-1] != t.UNDEFINED:
                rows.append(rf"{texts[-1]} & \text{{otherwise}}")
            return _Phrase(r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}", SUM)
    return _Phrase(node.name.replace("mu", r"\mu") if isinstance(node, t.Variable) else r"\pi")


def _power(base: _Phrase, k: Fraction) -> _Phrase:
    if k == 1:
        return base
    if 2 * k == 1:
        return _Phrase(rf"\sqrt{{{base.text}}}", POWER)
    return _Phrase(f"{base.tight(ATOM)}^{{{k}}}", POWER)


def _product(coefficient: Fraction, factors: list[_Phrase]) -> _Phrase:
    above = [factor for factor in factors if factor.reciprocal is None]
    below = [factor.reciprocal for factor in factors if factor.reciprocal is not None]
    size = abs(coefficient)
    if size.denominator > 16 and "/" not in (decimal := rational_text(size)) and size > 1e-5:
        above.insert(0, _Phrase(decimal))
    else:
        if size.numerator != 1 or not above:
            above.insert(0, _integer(size.numerator))
        if size.denominator > 1:
            below.insert(0, _integer(size.denominator))
    phrase = _row(above)
    if below:
        phrase = _Phrase(rf"\frac{{{phrase.text}}}{{{_row(below).text}}}", PRODUCT)
    return _Phrase(f"-{phrase.tight(PRODUCT)}", SUM) if coefficient < 0 else phrase


def _integer(n: int) -> _Phrase:
    digits = str(n).rstrip("0")
    zeros = len(str(n)) - len(digits)
    if zeros < 6:
        return _Phrase(str(n))
    return _Phrase((rf"{digits} \cdot " if digits != "1" else "") + f"10^{{{zeros}}}", PRODUCT)


def _row(factors: list[_Phrase]) -> _Phrase:
    if len(factors) == 1:
        return factors[0]._replace(reciprocal=None)
    first, *rest = (factor.tight(PRODUCT) for factor in factors)
    return _Phrase(
        " ".join([first, *(rf"\cdot {f}" if f[0].isdigit() else f for f in rest)]), PRODUCT
    )

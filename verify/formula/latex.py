"""A tree as LaTeX, for amsmath."""

import re
import unicodedata
from fractions import Fraction

from verify.formula.numbers import rational_text
from verify.formula.text import ATOM, POWER, PRODUCT, SUM, Written, split, sum_of
from verify.kernel.expr import tree as t

BUILT_IN = {"exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh", "min", "max"}
NAMES = {"asin": r"\arcsin", "acos": r"\arccos", "atan": r"\arctan", "gamma": r"\Gamma"}
NAMES |= {"Phi": r"\Phi", "phi": r"\varphi"}
NAMES |= {"loggamma": r"\log\Gamma", "hyperu": "U"}
INDEXED = {  # how each begins, and how many of its arguments that takes
    **{f"bessel{letter}": (letter.upper() + "_{{{}}}", 1) for letter in "ijk"},
    **{f"hyp{p}f1": (f"{{{{}}}}_{p}F_1", 0) for p in "012"},
    "expint": ("E_{{{}}}", 1),
    "polygamma": (r"\psi^{{({})}}", 1),
}
GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Sigma Psi Omega"
)
GREEK = GREEK_NAMES.split()
RELATIONS = {"<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne"}
BRACKETS = r"\left({}\right)"


def to_latex(tree: t.Node) -> str:
    return t.fold(tree, _write).text


def _write(node: t.Node, parts: list[Written]) -> Written:
    texts = [part.text for part in parts]
    match node:
        case t.Number(value):
            return _product(value, [], [])
        case t.Sum():
            return Written(sum_of(node, texts), SUM)
        case t.Product():
            return _product(*split(node, parts))
        case t.Power(_, t.Number(value)) if value < 0:
            below = _power(parts[0], -value)
            return Written(rf"\frac{{1}}{{{below.text}}}", PRODUCT, below)
        case t.Power(_, t.Number(value)):
            return _power(parts[0], value)
        case t.Power():
            return Written(f"{parts[0].tight(ATOM, BRACKETS)}^{{{texts[1]}}}", POWER)
        case t.Call("abs"):
            return Written(rf"\left|{texts[0]}\right|")
        case t.Call(name) if name in INDEXED:
            head, count = INDEXED[name]
            rest = "; ".join(texts[count:])
            return Written(head.format(*texts[:count]) + BRACKETS.format(rest), POWER)
        case t.Bound(body, variable, low, high):
            inner, letter = t.fold(body, _write).tight(PRODUCT, BRACKETS), _letter(variable)
            if isinstance(node, t.Integral):
                text = rf"\int_{{{to_latex(low)}}}^{{{to_latex(high)}}} {inner} \, d{letter}"
                return Written(text, PRODUCT)
            text = rf"\sum_{{{letter} = {to_latex(low)}}}^{{{to_latex(high)}}} {inner}"
            return Written(text, SUM)
        case t.Infinity():
            return Written(r"\infty")
        case t.Call(name):
            head = rf"\{name}" if name in BUILT_IN else rf"\operatorname{{{name}}}"
            return Written(rf"{NAMES.get(name, head)}\left({', '.join(texts)}\right)", POWER)
        case t.Comparison(_, relation):
            return Written(f" {RELATIONS.get(relation, relation)} ".join(texts), PRODUCT)
        case t.Logic(connective):
            clauses = (part.tight(PRODUCT, BRACKETS) for part in parts)
            return Written(rf" \text{{ {connective} }} ".join(clauses), SUM)
        case t.Piecewise((_,), (t.ONE, t.ZERO)):
            return Written(rf"\mathbf{{1}}\left[{texts[0]}\right]", POWER)
        case t.Piecewise(conditions, values):
            pairs = zip(texts[: len(conditions)], texts[len(conditions) :], strict=False)
            rows = [rf"{value} & \text{{if }} {condition}" for condition, value in pairs]
            if values[-1] != t.UNDEFINED:
                rows.append(rf"{texts[-1]} & \text{{otherwise}}")
            return Written(r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}", SUM)
    return Written(_letter(node.name) if isinstance(node, t.Variable) else r"\pi")


def _letter(name: str) -> str:
    """x1 and x_1 have a subscript, and mu and μ are Greek."""
    stem, index = re.fullmatch(r"(.\D*?)_?(\d*|(?<=_).*)", name).groups()  # type: ignore[union-attr]
    word = spelt_out(stem).replace("_", r"\_")
    word = {"eps": "epsilon", "lam": "lambda"}.get(word, word)
    word = rf"\{word}" if word in GREEK else word if len(word) == 1 else rf"\mathit{{{word}}}"
    return word + ("_{" + index.replace("_", r"\_") + "}" if index else "")


def spelt_out(name: str) -> str:
    """mu for μ."""
    words = unicodedata.name(name[0], "").lower().replace("lamda", "lambda").split()
    if words[:1] != ["greek"]:
        return name
    word = words[1] if words[-1] == "symbol" else words[-1]
    return (word.title() if "capital" in words else word) + name[1:]


def _power(base: Written, k: Fraction) -> Written:
    if k == 1:
        return base
    if 2 * k == 1:
        return Written(rf"\sqrt{{{base.text}}}", POWER)
    return Written(f"{base.tight(ATOM, BRACKETS)}^{{{k}}}", POWER)


def _product(coefficient: Fraction, above: list[Written], below: list[Written]) -> Written:
    size = abs(coefficient)
    if size.denominator > 16 and "/" not in (decimal := rational_text(size)) and size > 1e-5:
        above.insert(0, Written(decimal))
    else:
        if size.numerator != 1 or not above:
            above.insert(0, _integer(size.numerator))
        if size.denominator > 1:
            below.insert(0, _integer(size.denominator))
    phrase = _row(above)
    if below:
        phrase = Written(rf"\frac{{{phrase.text}}}{{{_row(below).text}}}", PRODUCT)
    return Written(f"-{phrase.tight(PRODUCT, BRACKETS)}", SUM) if coefficient < 0 else phrase


def _integer(n: int) -> Written:
    digits = str(n).rstrip("0")
    zeros = len(str(n)) - len(digits)
    if zeros < 6:
        return Written(str(n))
    return Written((rf"{digits} \cdot " if digits != "1" else "") + f"10^{{{zeros}}}", PRODUCT)


def _row(factors: list[Written]) -> Written:
    if len(factors) == 1:
        return factors[0]._replace(reciprocal=None)
    first, *rest = (factor.tight(PRODUCT, BRACKETS) for factor in factors)
    rest = [rf"\cdot {f}" if re.match(r"\d|\\mathbf\{1", f) else f for f in rest]
    return Written(" ".join([first, *rest]), PRODUCT)

"""A tree as strict text, which the kernel and the grammar both read back as the same tree."""

from fractions import Fraction
from typing import NamedTuple

from verify.formula.numbers import rational_text
from verify.kernel.expr import tree as t

SUM, PRODUCT, POWER, ATOM = range(4)  # how tightly a piece of text binds


class Written(NamedTuple):
    text: str
    binding: int = ATOM
    reciprocal: "Written | None" = None  # of a negative power, to go below a fraction bar

    def tight(self, level: int, brackets: str = "({})") -> str:
        return self.text if self.binding >= level else brackets.format(self.text)


def to_text(tree: t.Node) -> str:
    return t.fold(tree, _write).text


def shorten(text: str, most: int = 100) -> str:
    """Text on one line, with its middle left out if it is long."""
    text = " ".join(text.split())
    return text if len(text) <= most else f"{text[: most // 2]} ... {text[-most // 3 :]}"


def sum_of(node: t.Sum, texts: list[str]) -> str:
    """Written terms with their signs between them. 1 - y reads better than -y + 1."""
    if isinstance(node.terms[-1], t.Number) and texts[0][0] == "-" and texts[-1][0] != "-":
        texts = [texts[-1], *texts[:-1]] if len(texts) == 2 else texts
    return texts[0] + "".join(f" - {s[1:]}" if s[0] == "-" else f" + {s}" for s in texts[1:])


def split(node: t.Product, parts: list[Written]) -> tuple[Fraction, list[Written], list[Written]]:
    """A product's coefficient, and its other factors above and below the fraction bar."""
    numeric = isinstance(first := node.factors[0], t.Number)
    above = [part for part in parts[numeric:] if not part.reciprocal]
    below = [part.reciprocal for part in parts if part.reciprocal]
    return getattr(first, "value", Fraction(1)), above, below


def _write(node: t.Node, parts: list[Written]) -> Written:
    texts = [part.text for part in parts]
    match node:
        case t.Number(value):
            text = rational_text(value)
            return Written(text, SUM if value < 0 else PRODUCT if "/" in text else ATOM)
        case t.Variable(name):
            return Written(name)
        case t.Sum():
            return Written(sum_of(node, texts), SUM)
        case t.Product():
            return _product(*split(node, parts))
        case t.Power() if t.is_reciprocal(node):
            return Written(f"1/{parts[0].tight(POWER)}", PRODUCT, parts[0])
        case t.Power(_, t.HALF):
            return Written(f"sqrt({texts[0]})")
        case t.Power():
            exponent = texts[1] if texts[1].isdigit() and texts[1] > "1" else f"({texts[1]})"
            return Written(f"{parts[0].tight(ATOM)}^{exponent}", POWER)
        case t.Call(name):
            return Written(f"{name}({', '.join(texts)})")
        case t.Bound(body, variable, low, high):
            name = "integral" if isinstance(node, t.Integral) else "sum"
            return Written(f"{name}({to_text(body)}, {variable}, {to_text(low)}, {to_text(high)})")
        case t.Infinity():
            return Written("inf")
        case t.Comparison(_, relation):
            return Written(f" {relation} ".join(texts), PRODUCT)
        case t.Logic(connective):
            return Written(f" {connective} ".join(part.tight(PRODUCT) for part in parts), SUM)
        case t.Piecewise(conditions, values) if conditions:
            pairs = zip(texts[: len(conditions)], texts[len(conditions) :], strict=False)
            otherwise = [] if values[-1] == t.UNDEFINED else texts[-1:]
            return Written(f"piecewise({', '.join([*map(', '.join, pairs), *otherwise])})")
    return parts[0] if parts else Written("pi")


def _product(coefficient: Fraction, above: list[Written], below: list[Written]) -> Written:
    """The coefficient is a decimal in front, or else split over the bar, whichever is shorter."""
    size = abs(coefficient)
    top, bottom, whole = (rational_text(Fraction(x)) for x in (*size.as_integer_ratio(), size))
    if "/" not in whole and len(whole) <= len(bottom) + (top != "1") * (len(top) + 1):
        top, bottom = whole, "1"
    text = "*".join([top] * (top != "1" or not above) + [f.tight(POWER) for f in above])
    text = "/".join([text, *[bottom] * (bottom != "1"), *(f.tight(POWER) for f in below)])
    return Written(f"-{text}", SUM) if coefficient < 0 else Written(text, PRODUCT)

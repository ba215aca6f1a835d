"""A tree as text that the grammar reads back as the same function."""

from verify.kernel import tree as t
from verify.kernel.certificate import rational_text

SUM, PRODUCT, POWER, ATOM = range(4)  # how tightly a piece of text binds


def to_text(tree: t.Node, variable: str = "y") -> str:
    return t.fold(tree, lambda node, parts: _write(node, parts, variable))[0]


def shorten(text: str, most: int = 100) -> str:
    """Text on one line, with its middle left out if it is long."""
    text = " ".join(text.split())
    return text if len(text) <= most else f"{text[: most // 2]} ... {text[-most // 3 :]}"


def _tight(part: tuple[str, int], level: int) -> str:
    return part[0] if part[1] >= level else f"({part[0]})"


def _write(node: t.Node, parts: list[tuple[str, int]], variable: str) -> tuple[str, int]:
    texts = [text for text, _ in parts]
    match node:
        case t.Number(value):
            text = rational_text(value)
            return text, PRODUCT if value < 0 or "/" in text else ATOM
        case t.Variable():
            return variable, ATOM
        case t.Pi():
            return "pi", ATOM
        case t.Sum():
            rest = (f" - {text[1:]}" if text[0] == "-" else f" + {text}" for text in texts[1:])
            return texts[0] + "".join(rest), SUM
        case t.Product():
            factors = [_tight(part, PRODUCT) for part in parts]
            text = factors[0] + "".join(f[1:] if f[:2] == "1/" else f"*{f}" for f in factors[1:])
            return (f"-{text[3:]}" if text.startswith("-1*") else text), PRODUCT
        case t.Power() if texts[1] == "-1":
            return f"1/{_tight(parts[0], ATOM)}", PRODUCT
        case t.Power() if texts[1] == "0.5":
            return f"sqrt({texts[0]})", ATOM
        case t.Power():
            exponent = texts[1] if texts[1].isdigit() and texts[1] != "1" else f"({texts[1]})"
            return f"{_tight(parts[0], ATOM)}^{exponent}", POWER
        case t.Call(name):
            return f"{name}({', '.join(texts)})", ATOM
        case t.Comparison(_, relation):
            return f" {relation} ".join(texts), PRODUCT
        case t.Logic(connective):
            return f" {connective} ".join(_tight(part, PRODUCT) for part in parts), SUM
    count = len(texts) // 2
    pairs = [text for pair in zip(texts[:count], texts[count:], strict=False) for text in pair]
    if node.children[-1] is not t.UNDEFINED:
        pairs.append(texts[-1])
    return f"piecewise({', '.join(pairs)})", ATOM

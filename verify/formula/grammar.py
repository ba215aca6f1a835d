"""From a formula as people write it to its tree. The text is never run as Python.

Where mathematicians would disagree about a reading, as of 1/2y or e^-y^2/2, it is refused.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, partial
from itertools import pairwise

from verify.errors import BadInput
from verify.formula.limits import Growth, collector_paused
from verify.formula.names import PIECEWISE, expand
from verify.formula.numbers import RAISED
from verify.formula.pasted import from_latex, is_latex
from verify.formula.phrase import Phrase, check_families, check_format1, check_one_reading
from verify.formula.syntax import Branch, Syntax, Unexpected, syntax_of
from verify.formula.tokens import FRACTIONS, Misplaced, Token, tokenize
from verify.kernel.expr import tree as t
from verify.kernel.expr.strict import decimal

SPELLINGS = {"≤": "<=", "≥": ">=", "≠": "!="}
STAND_IN = "free"  # names the variable x while an integral over y is built, which must not bind it
EULER = t.call("exp", t.ONE)
OTHERWISE = t.Comparison(t.ZERO, "==", t.ZERO)


@collector_paused()
def parse(text: str, variable: str | None = "y", format1: bool = False) -> t.Node:
    """The tree of a formula in `variable`, or BadInput that points at the place.

    The text may be LaTeX, and may have any one letter in the place of y or mu.
    With no `variable`, it is the tree of a condition, in any variables.
    In a certificate of `format1`, ^+ begins an exponent, and fewer spellings are refused.
    """
    if not format1 and is_latex(text, variable):
        text = from_latex(text, variable)
    try:
        tokens = tokenize(text, variable, format1)
        if not tokens:
            raise BadInput("the formula is empty")
        try:
            syntax = syntax_of(tokens)
        except Unexpected as error:
            raise _unexpected(error.token, tokens, variable or "x") from None
        bound = {str(token) for token in tokens if token.type == "BOUND"}
        shadowed = variable in bound
        whole = _build(syntax, STAND_IN if shadowed else variable, format1, bound)
        tree = whole.value if variable else whole.condition
        if variable and not format1:
            check_families(whole, variable)
        if any(token.type in ("BOUND", "INFINITY") for token in tokens):
            t.require_finite(tree)
            if variable and (strays := t.free_names(tree) & bound):
                raise BadInput(f"{min(strays)} has a meaning only inside its integral or sum")
        return t.substitute(tree, {STAND_IN: t.Variable(str(variable))}) if shadowed else tree
    except Misplaced as error:
        raise error.within(text) from None


def _unexpected(token: Token | None, tokens: list[Token], variable: str) -> Misplaced:
    place = tokens[-1].end_pos if token is None else token.start_pos
    before = [earlier for earlier in tokens if earlier.start_pos < place][-3:]
    for k, earlier in enumerate(before):
        between = [later.type for later in before[k + 1 :]]
        if earlier.type == "FUNCTION" and between in (
            [],
            ["POWER"],
            ["POWER", "NUMBER"],
            ["RAISED"],
        ):
            return Misplaced(f"{earlier} needs brackets, as in {earlier}({variable})", place)
    if token is None:
        return Misplaced("it ends too soon", place)
    hint = " (decimals take a point)" if token.type == "COMMA" else ""
    return Misplaced(f"unexpected {token[:30]!r}{hint}", place)


def _build(syntax: Syntax, variable: str | None, format1: bool, bound: set[str]) -> Phrase:
    rules = RULES | {"call": partial(_call, bound)}
    growth, check = Growth(), check_format1 if format1 else check_one_reading
    done: list[Phrase] = []
    stack = [(syntax, False)]
    while stack:
        item, ready = stack.pop()
        if isinstance(item, Branch) and not ready:
            stack.append((item, True))
            stack.extend((child, False) for child in reversed(item.children))
            continue
        try:
            if isinstance(item, Token):
                part = Phrase(item.type, item.start_pos, item.end_pos, str(item))
                is_variable = part.kind == "VARIABLE"
                part.node = t.Variable(variable or part.word) if is_variable else _leaf(part)
            else:
                inner = tuple(done[-len(item.children) :])
                del done[-len(inner) :]
                part = Phrase(item.rule, inner[0].start, inner[-1].end, inner=inner)
                check(part)
                part.node = rules[part.kind](*inner)
                if part.node is not None:
                    growth.check(part.node)
        except BadInput as error:
            raise Misplaced(str(error), part.start) from None
        done.append(part)
    return done[0]


def _leaf(token: Phrase) -> t.Node | None:
    match token.kind:
        case "NUMBER":
            return _number(token.word)
        case "BOUND":
            return t.Variable(token.word)
        case "RAISED":
            return _number(token.word.translate(RAISED))
        case "FRACTION":
            return t.number(Fraction(FRACTIONS[token.word]))
    return CONSTANTS.get(token.kind)


@lru_cache(maxsize=256)
def _number(text: str) -> t.Node:
    return t.number(decimal(text))


def _comparison(*parts: Phrase) -> t.Node:
    links = tuple(
        t.Comparison(left.value, SPELLINGS.get(relation.word, relation.word), right.value)
        for left, relation, right in zip(parts[::2], parts[1::2], parts[2::2], strict=False)
    )
    return links[0] if len(links) == 1 else t.Logic("and", links)


def _logic(connective: str, *parts: Phrase) -> t.Node:
    return t.Logic(connective, tuple(part.condition for part in parts[::2]))


def _group(*parts: Phrase) -> t.Node | None:
    """What is in the brackets; None for a list, which has a meaning only as arguments."""
    return (parts[1].node or parts[1].value) if len(parts) == 3 else None


def _signed(sign: Phrase, part: Phrase) -> t.Node:
    return t.negate(part.value) if sign.word == "-" else part.value


def _sum(first: Phrase, *rest: Phrase) -> t.Node:
    return t.add(first.value, *map(_signed, rest[::2], rest[1::2]))


def _product(*parts: Phrase) -> t.Node:
    factors = [parts[0].value]
    for before, part in pairwise(parts):
        if part.kind not in ("TIMES", "OVER"):
            over = before.kind == "OVER"
            factors.append(_raise(part.value, t.MINUS_ONE, part) if over else part.value)
    return t.multiply(*factors)


def _raise(base: t.Node, exponent: t.Node, place: Phrase) -> t.Node:
    if base is EULER:
        return t.call("exp", exponent)
    zero = isinstance(base, t.Number) and base.value == 0
    if zero and isinstance(exponent, t.Number) and exponent.value <= 0:
        raise Misplaced("division by zero" if exponent.value else "0^0 is undefined", place.start)
    return t.power(base, exponent)


def _call(bound: set[str], function: Phrase, *rest: Phrase) -> t.Node:
    *raised, brackets = rest
    arguments = list(brackets.inner[1::2]) if brackets.kind == "group" else [brackets]
    if function.word in PIECEWISE:
        node = _piecewise(arguments)
    elif function.word == "indicator":
        conditions = tuple(argument.condition for argument in arguments)
        both = t.Logic("and", conditions) if conditions[1:] else conditions[0]
        node = t.Piecewise((both,), (t.ONE, t.ZERO))
    else:
        node = expand(function.word, [argument.value for argument in arguments], bound)
    if not raised:
        return node
    exponent = raised[-1].value  # cosh²(y); but sin⁻¹(y) may be asin(y) or 1/sin(y)
    if isinstance(exponent, t.Number) and exponent.value < 0:
        raise Misplaced("this may mean the inverse or the reciprocal", raised[-1].start)
    return t.power(node, exponent)


def _piecewise(arguments: list[Phrase]) -> t.Node:
    """Conditions and values in pairs, in either order and bracketed or not; then otherwise."""
    parts = [p for part in arguments for p in (part.inner[1::2] if part.node is None else [part])]
    if len(parts) < 2:
        raise BadInput("write piecewise(condition, value, ..., value otherwise)")
    conditions: list[t.Node] = []
    values: list[t.Node] = []
    for first, second in zip(parts[::2], parts[1::2], strict=False):
        condition, value = (first, second) if first.is_condition else (second, first)
        if condition.condition is OTHERWISE:
            whole = t.Piecewise(tuple(conditions), (*values, value.value))
            return whole if conditions else value.value
        conditions.append(condition.condition)
        values.append(value.value)
    otherwise = parts[-1].value if len(parts) % 2 else t.UNDEFINED
    if isinstance(otherwise, t.Piecewise):
        return t.Piecewise((*conditions, *otherwise.conditions), (*values, *otherwise.values))
    return t.Piecewise(tuple(conditions), (*values, otherwise))


CONSTANTS = {"PI": t.Pi(), "E": EULER, "OTHERWISE": OTHERWISE, "INFINITY": t.INFINITY}
RULES: dict[str, Callable[..., t.Node | None]] = {
    "either": partial(_logic, "or"),
    "both": partial(_logic, "and"),
    "comparison": _comparison,
    "sum": _sum,
    "product": _product,
    "signed": _signed,
    "power": lambda base, *rest: _raise(base.value, rest[-1].value, base),
    "group": _group,
    "bars": lambda _, inside, __: t.call("abs", inside.value),
    "root": lambda _, inside: t.power(inside.value, t.HALF),
    "positive": lambda inside, _: t.call("max", inside.value, t.ZERO),
    "factorial": lambda inside, _: expand("factorial", [inside.value]),
}

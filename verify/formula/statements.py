"""From whatever a caller passes to the kernel's statement."""

import re

from verify.errors import BadInput
from verify.formula.grammar import parse
from verify.formula.latex import to_latex
from verify.formula.limits import Growth
from verify.formula.names import NAMES
from verify.formula.text import shorten, to_text
from verify.kernel.expr import tree as t
from verify.kernel.expr.functions import is_special
from verify.kernel.statement import MAX_CONDITIONS, MAX_VARIABLES, Statement, is_name

MAX_CHARACTERS, MAX_SIZE, MAX_DEPTH = 20_000, 2_000, 60
INFINITY = t.Variable("inf")


def read_statement(statement: object, where: object = None) -> Statement:
    """Each is text, a tree or a sympy relation, whose symbols' signs join the region."""
    claimed = _comparisons(statement, "statement")
    if len(claimed) > 1 or claimed[0].relation == "!=":
        raise BadInput("the statement must be one comparison, with <, <=, >, >= or ==")
    unconditional = where is None or (isinstance(where, str) and not where.strip())
    conditions = [] if unconditional else _comparisons(where, "region")
    if isinstance(where, str):
        _refuse_constants_as_variables(conditions)
    conditions = [c for c in conditions if not _is_idle(c)] + _declared(statement, where)
    whole = t.Logic("and", (*claimed, *conditions))
    if whole.size > MAX_SIZE or whole.depth > MAX_DEPTH:
        limit = f"{MAX_SIZE:,} parts, nested {MAX_DEPTH} deep"
        raise BadInput(f"the statement and its region are past the limit of {limit}")
    Growth().check(whole)
    names = sorted(node.name for node in t.nodes(whole) if isinstance(node, t.Variable))
    if len(names) > MAX_VARIABLES or len(conditions) > MAX_CONDITIONS:
        limit = f"{MAX_VARIABLES} variables and {MAX_CONDITIONS} conditions"
        raise BadInput(f"the statement is past the limit of {limit}")
    texts = " ; ".join(given for given in (statement, where) if isinstance(given, str))
    letters: dict[str, str] = {}
    for name in names:
        if name == "inf":
            raise BadInput("inf can only be an open end of the region, as in 0 < x < inf")
        if not is_name(name):
            raise BadInput(f"{name[:40]!r} cannot be the name of a variable")
        if (other := letters.setdefault(to_latex(t.Variable(name)), name)) != name:
            raise BadInput(f"{name} and {other} would be two variables: use one spelling")
        if name in NAMES and re.search(rf"(?<![A-Za-z_]){name}\s*\(", texts):
            advice = f"for a product, write {name}*(...)"
            raise BadInput(f"{name} would be both a variable and a function ({advice})")
    if "sum" in texts.lower():
        _refuse_loose_subscripts(names)
    if special := next(filter(is_special, t.nodes(whole)), None):
        kinds = "special functions, integrals or infinite sums"
        raise BadInput(f"the prover takes no {kinds}, such as {shorten(to_text(special), 60)}")
    if any(isinstance(node, t.Call) and node.name == "atom" for node in t.nodes(whole)):
        raise BadInput("an atom has no place in a statement")
    return Statement(claimed[0], tuple(conditions), tuple(names))


def _refuse_constants_as_variables(conditions: list[t.Comparison]) -> None:
    """Whoever writes the condition e > 0, or pi > 0, takes the letter for a variable."""
    for condition in (c for c in conditions if not c.varies):
        for node in t.nodes(condition):
            if isinstance(node, t.Pi) or (isinstance(node, t.Call) and node.name == "exp"):
                text = shorten(to_text(condition).replace("exp(1)", "e"))
                raise BadInput(f"the condition {text} has no variable: e, E and pi are constants")


def _refuse_loose_subscripts(names: list[str]) -> None:
    """Whoever writes x_i > 0 beside a sum of the x_i means each of them, and no new variable."""
    parts = [name.partition("_")[::2] for name in names]
    numbered = {stem for stem, index in parts if index.isdigit()}
    for stem, index in parts:
        if stem in numbered and index.isalpha():
            advice = f"write each out, as in {stem}_1, {stem}_2 > 0"
            raise BadInput(f"{stem}_{index} has a meaning only inside its sum: {advice}")


def _declared(*given: object) -> list[t.Comparison]:
    if not (expressions := [part for part in given if hasattr(part, "free_symbols")]):
        return []
    from verify.formula.symbolic import declared_signs

    return declared_signs(expressions)


def _is_idle(condition: t.Comparison) -> bool:
    """x < inf, or x > -inf."""
    less, more = condition.children[:: 1 if condition.relation == "<" else -1]
    return condition.relation in ("<", ">") and any(
        isinstance(x, t.Variable) and x != INFINITY and end == far
        for x, end, far in ((less, more, INFINITY), (more, less, t.negate(INFINITY)))
    )


def _comparisons(given: object, noun: str) -> list[t.Comparison]:
    if isinstance(given, str):
        if len(given) > MAX_CHARACTERS:
            raise BadInput(f"the {noun} is past the limit of {MAX_CHARACTERS:,} characters")
        try:
            given = parse(given.replace("∞", "inf"), None)
        except BadInput as error:
            raise BadInput(str(error).replace("the formula", f"the {noun}", 1)) from None
    elif hasattr(given, "free_symbols"):
        from verify.formula.symbolic import from_sympy_in  # the caller has loaded sympy already

        given = from_sympy_in(given)
    found, waiting = [], [given]
    while waiting:
        match waiting.pop():
            case t.Comparison() as comparison:
                found.append(comparison)
            case t.Logic("and", parts):
                waiting += reversed(parts)
            case _:
                joined = ', or several joined by "and"' * (noun == "region")
                raise BadInput(f"the {noun} must be a comparison{joined}")
    return found

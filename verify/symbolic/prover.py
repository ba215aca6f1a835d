"""A relation between sympy expressions, put to the prover.

What has no place in a formula, such as an unknown function or an integral against any measure,
becomes a variable with the sign that it is known to have. That can only make a proof harder.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import sympy
from sympy import Basic, Expr, Symbol
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational
from sympy.functions.elementary.piecewise import ExprCondPair

from verify import decide
from verify.errors import BadInput, NotShown
from verify.formula.names import NAMES
from verify.formula.symbolic import from_sympy_in
from verify.kernel.expr import tree as t
from verify.kernel.statement import is_name
from verify.symbolic.kinds import has_value
from verify.symbolic.points import Region
from verify.symbolic.printing import one_line

if TYPE_CHECKING:
    from verify.decide import Proved

_PLAIN = (sympy.Add, sympy.Mul, sympy.Piecewise, ExprCondPair, Relational, sympy.And, sympy.Or)
_SIGNS = {
    "positive": ">",
    "negative": "<",
    "nonnegative": ">=",
    "nonpositive": "<=",
    "nonzero": "!=",
}
_OF_SIGNS = {"real", "zero", *_SIGNS}


class Decision(NamedTuple):
    proved: "Proved"
    meanings: dict[str, Expr]
    """What each of the prover's variables stands for."""

    @property
    def exact(self) -> bool:
        """Whether the prover's variables range over no more than the symbols do."""
        return all(x.is_Symbol and _only_signs(x) for x in self.meanings.values())


def _only_signs(symbol: Symbol) -> bool:
    signs = {fact: True for fact in _OF_SIGNS if getattr(symbol, f"is_{fact}")}
    return symbol.assumptions0 == Symbol("x", **signs).assumptions0


@lru_cache(maxsize=256)  # claims share their lemmas
def put_to_prover(
    left: Expr,
    relation: str,
    right: Expr,
    region: Region,
    budget: float,
    stand_in: Callable[[Expr], Expr] = lambda part: part,
) -> Decision:
    """The prover's answer, or NotShown. `stand_in` may know a sign that sympy does not."""
    variables = _Variables(sympy.Tuple(left, right, *region), stand_in)
    try:
        statement, *conditions = (
            t.Comparison(variables.tree(a), sign, variables.tree(b))
            for a, sign, b in [(left, relation, right), *((c.lhs, c.rel_op, c.rhs) for c in region)]
        )
        conditions += variables.conditions()
        where = t.Logic("and", tuple(conditions)) if conditions else None
        proved = decide.prove_statement(statement, where, budget)
    except BadInput as fault:
        raise NotShown(str(fault)) from None
    return Decision(proved, {symbol.name: part for part, symbol in variables.symbols.items()})


class _Variables:
    def __init__(self, whole: Basic, stand_in: Callable[[Expr], Expr]) -> None:
        self.symbols: dict[Expr, Symbol] = {}
        self.taken, self.stand_in = {str(s) for s in whole.free_symbols}, stand_in

    def tree(self, side: Expr) -> t.Node:
        return from_sympy_in(self._written(side))

    def conditions(self) -> list[t.Comparison]:
        found = []
        for part, symbol in self.symbols.items():
            known = self.stand_in(part)
            fact = next((fact for fact in _SIGNS if getattr(known, f"is_{fact}")), None)
            if known.is_integer and fact in ("positive", "negative"):
                bound = t.ONE if fact == "positive" else t.MINUS_ONE
                found.append(t.Comparison(t.Variable(symbol.name), _SIGNS[fact] + "=", bound))
            elif fact:
                found.append(t.Comparison(t.Variable(symbol.name), _SIGNS[fact], t.ZERO))
        return found

    def _written(self, node: Basic) -> Basic:
        if node.is_Rational or node in (sympy.pi, sympy.E, sympy.true):
            return node
        if _has_tree(node):
            before = dict(self.symbols)
            try:
                return _rebuilt(node, [self._written(part) for part in node.args])
            except NotShown:  # |z|, say, is real though z is not
                self.symbols = before
                if not (isinstance(node, Expr) and node.is_real):
                    raise
        return self._variable(node)

    def _variable(self, part: Expr) -> Symbol:
        if part not in self.symbols:
            function = part.expr if isinstance(part, sympy.Derivative) else part
            if not (part.is_real or (isinstance(function, AppliedUndef) and function.is_real)):
                declared = part.is_Symbol or isinstance(part, AppliedUndef)
                advice = "declare it real, if it is" if declared else "it is not known to be real"
                raise NotShown(f"{one_line(part)} has no order: {advice}")
            if not has_value(part):
                raise NotShown(f"{one_line(part)} is not known to have a value throughout")
            name = getattr(part, "name", "") if part.is_Symbol else ""
            used = {symbol.name for symbol in self.symbols.values()}
            if not (name.isascii() and is_name(name)) or name in (*used, *NAMES):
                names = (f"u{k}" for k in range(1, len(used) + len(self.taken) + 2))
                name = next(name for name in names if name not in used | self.taken)
            self.symbols[part] = Symbol(name)
        return self.symbols[part]


def _rebuilt(node: Basic, parts: list[Basic]) -> Basic:
    """The same operation on the parts, which sympy must not simplify: its domain would be lost."""
    if isinstance(node, ExprCondPair):
        return node.func(*parts)
    return node.func(*parts, evaluate=False)


def _has_tree(node: Basic) -> bool:
    if node.is_Pow:  # (−1)^n has a value for integers n only
        return bool(node.exp.is_Integer or not node.exp.is_integer or node.base.is_positive)
    if isinstance(node, sympy.gamma):
        return bool(node.is_number)
    name = type(node).__name__
    known = name.lower() in NAMES and type(node) is getattr(sympy, name, None)
    return known or isinstance(node, _PLAIN)

"""Integration against a measure of which nothing is known except that it is positive.

The integral is a linear operator that commutes with derivatives in a parameter. An identity that
follows from these two rules holds for every measure for which the integrals converge and may be
differentiated; a claim states that among its hypotheses.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import sympy
from sympy import Add, Dummy, Expr, Function, S, Symbol, Tuple, exp, expand, factor_terms, powsimp
from sympy.core.symbol import Str

from verify.symbolic.values import refuse_namesakes, to_exact

_JUMPS = (sympy.Piecewise, sympy.Heaviside, sympy.sign, sympy.floor, sympy.ceiling, sympy.Mod)
MU = Symbol("mu", real=True)


class AnyMeasure:
    """An arbitrary positive measure, not zero, on the range of the given variables."""

    def __init__(self, name: str, *variables: Symbol) -> None:
        self.name, self.variables, self.variable = name, variables, variables[0]

    def integral(self, integrand: Expr) -> Expr:
        return Against(_over(integrand, *self.variables), Tuple(*self.variables), Str(self.name))


class AnyPrior(AnyMeasure):
    """An arbitrary probability F for a real parameter."""

    def __init__(self, variable: Symbol = MU) -> None:
        super().__init__("F", variable)

    def integral(self, integrand: Expr) -> Expr:
        return Expectation(*super().integral(integrand).args)


@dataclass(frozen=True)
class PointMasses:
    """The measure that puts `weights[a]` at each point a."""

    weights: Mapping[Any, Any]
    variable: Symbol = MU

    def integral(self, integrand: Expr) -> Expr:
        f = _over(integrand, self.variable)
        atoms = (map(to_exact, atom) for atom in self.weights.items())
        return Add(*(weight * f.subs(self.variable, at) for at, weight in atoms))


Measure = AnyMeasure | PointMasses


def _over(integrand: Expr, *variables: Symbol) -> Expr:
    integrand = to_exact(integrand)
    refuse_namesakes(variables, integrand)
    return integrand


class Against(Expr):
    """The integral of args[0] over the variables args[1], against the measure named args[2]."""

    is_commutative = True
    is_number = False

    @property
    def free_symbols(self) -> set[Symbol]:
        return self.args[0].free_symbols - set(self.args[1])

    def _eval_derivative(self, parameter: Symbol) -> Expr | None:
        if parameter not in self.free_symbols:
            return S.Zero
        if any(jump.has(parameter) for jump in self.args[0].atoms(*_JUMPS)):
            return None  # a moving jump has a derivative of its own
        return self.func(self.args[0].diff(parameter), *self.args[1:])

    def _eval_subs(self, old: Expr, new: Expr) -> Expr | None:
        if old.free_symbols & set(self.args[1]):
            return self
        if self.has(old) and (captured := new.free_symbols & set(self.args[1])):
            raise ValueError(f"{captured.pop()} is the variable of integration: use another symbol")
        return None

    def _eval_is_real(self) -> bool | None:
        return self.args[0].is_real or None

    def _eval_is_positive(self) -> bool | None:
        return self.args[0].is_positive or None

    def _eval_is_nonnegative(self) -> bool | None:
        return self.args[0].is_nonnegative or None

    def _sympystr(self, printer: Any) -> str:
        return f"∫[{printer._print(self.args[0])}]d{self.args[2].name}"

    def _latex(self, printer: Any) -> str:
        integrand = printer._print(self.args[0])
        return rf"\left(\int {integrand} \, d{self.args[2].name}\right)"


class Expectation(Against):
    """An integral against a probability."""


def linearise(expression: Expr) -> Expr:
    """Expand every integral by linearity, and make each basic integral an unknown function."""
    basics: dict[Expr, Expr] = {}

    def unknown(basic: Against) -> Expr:
        if isinstance(basic, Expectation) and basic.args[0] == 1:
            return S.One
        facts = {fact: True for fact in ("positive", "real") if getattr(basic, f"is_{fact}")}
        name, arguments = f"∫{len(basics)}", sorted(basic.free_symbols, key=str)
        new = Function(name, **facts)(*arguments) if arguments else Dummy(name, **facts)
        return basics.setdefault(basic, new)

    def rewrite(node: Expr) -> Expr:
        if not node.has(Against):
            return node
        if not isinstance(node, Against):
            return node.func(*map(rewrite, node.args))
        integrand, variables, name = node.args
        terms = _terms(rewrite(integrand), variables)
        return Add(*(c * unknown(node.func(rest, variables, name)) for c, rest in terms))

    return rewrite(expression)


def _terms(integrand: Expr, variables: Tuple) -> Iterator[tuple[Expr, Expr]]:
    """Each term as (what is constant in the variables) × (the rest, in one normal form)."""
    # Exponentials are hidden from expand(), which would scatter them over the denominators.
    hidden = {power: Dummy(positive=True) for power in integrand.atoms(exp)}
    for term in Add.make_args(expand(integrand.xreplace(hidden))):
        exponent = S.Zero
        for power, name in hidden.items():
            if (order := term.as_powers_dict().get(name, S.Zero)).is_Integer:
                term, exponent = term / name**order, exponent + order * power.exp
        term = term.xreplace({name: power for power, name in hidden.items()})
        constant, rest = factor_terms(term).as_independent(*variables, as_Add=False)
        fixed, moving = expand(exponent).as_independent(*variables, as_Add=True)
        yield constant * exp(fixed), powsimp(rest) * exp(moving)

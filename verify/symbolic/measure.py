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
from sympy.printing.precedence import PRECEDENCE

from verify.formula.typesetting import plain_to_latex
from verify.symbolic.values import broken_assumptions, refuse_namesakes, to_exact

_JUMPS = (sympy.Piecewise, sympy.Heaviside, sympy.sign, sympy.floor, sympy.ceiling, sympy.Mod)
MU = Symbol("mu", real=True)
_OF_REALS = set(MU.assumptions0)


class AnyMeasure:
    """An arbitrary positive measure, not zero, on the range of the given variables."""

    def __init__(self, name: str, *variables: Symbol) -> None:
        self.label, self.variables, self.variable = Str(name), variables, variables[0]

    def integral(self, integrand: Expr) -> Expr:
        return Against(_over(integrand, *self.variables), Tuple(*self.variables), self.label)


class AnyPrior(AnyMeasure):
    """An arbitrary probability F for a real parameter. Each `AnyPrior()` is another one."""

    def __init__(self, variable: Symbol = MU) -> None:
        super().__init__("F", variable)
        self.label = Dummy("F")

    def integral(self, integrand: Expr) -> Expr:
        return Expectation(*super().integral(integrand).args)


@dataclass(frozen=True)
class PointMasses:
    """The measure that puts `weights[a]` at each point a."""

    weights: Mapping[Any, Any]
    variable: Symbol = MU

    @property
    def variables(self) -> tuple[Symbol]:
        return (self.variable,)

    def __post_init__(self) -> None:
        for at, weight in self.weights.items():
            Weight(to_exact(weight))
            if self.variable.is_real and to_exact(at).is_real is False:
                raise ValueError(f"an atom at {at} is not real, and {self.variable} is")
            if broken := broken_assumptions(self.variable, to_exact(at)) - _OF_REALS:
                raise ValueError(f"an atom at {at} is not known to be {min(broken, key=len)}")

    def integral(self, integrand: Expr) -> Expr:
        f = _over(integrand, self.variable)
        places, weights = ([*map(to_exact, xs)] for xs in (self.weights, self.weights.values()))
        atoms = zip(places, weights, strict=True)
        return Add(*(Weight(weight, *weights) * f.subs(self.variable, at) for at, weight in atoms))


class Weight(Function):
    """The weight args[0], among weights args[1:] whose signs are not all known.

    The helpers judge only where all of them are non-negative.
    """

    is_nonnegative = True

    @classmethod
    def eval(cls, *weights: Expr) -> Expr | None:
        for weight in weights:
            if weight.is_negative or weight.is_real is False:
                raise ValueError(f"a weight must be non-negative, and {weight} is not")
        return weights[0] if all(weight.is_nonnegative for weight in weights) else None

    def fdiff(self, argindex: int = 1) -> Expr:
        return S.One if argindex == 1 else S.Zero

    def _latex(self, printer: Any, exp: str = "") -> str:
        return rf"\left({printer._print(self.args[0])}\right){exp and f'^{{{exp}}}'}"

    def _sympystr(self, printer: Any) -> str:
        return f"({printer._print(self.args[0])})"


Measure = AnyMeasure | PointMasses


def _over(integrand: Expr, *variables: Symbol) -> Expr:
    integrand = to_exact(integrand)
    refuse_namesakes(variables, integrand)
    if not integrand.is_Symbol:
        require_variable(integrand, *variables)
    return integrand


def require_variable(quantity: Expr, *variables: Symbol) -> None:
    """A formula in other letters than the measure's would be integrated as a constant."""
    if quantity.free_symbols and quantity.free_symbols.isdisjoint(variables):
        raise ValueError(
            f"the measure is for {', '.join(map(str, variables))}, which is not in {quantity}. "
            "Name its letter, as in AnyPrior(theta), or take a constant out of the integral"
        )


def told_apart(expression: Expr) -> Expr:
    """Give different measures of one name different names: F, F′, F′′."""
    labels = {integral.args[2] for integral in expression.atoms(Against)}
    names, renamed = set(), {}
    for label in sorted(labels, key=lambda label: getattr(label, "dummy_index", 0)):
        name = label.name
        while name in names:
            name += "′"
        names.add(name)
        if name != label.name:
            renamed[label] = Dummy(name)
    return expression.xreplace(renamed)


class Against(Expr):
    """The integral of args[0] over the variables args[1], against the measure named args[2]."""

    is_commutative = True
    precedence = PRECEDENCE["Pow"] - 1  # it is printed in brackets under a power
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
        integrand, name = printer._print(self.args[0]), plain_to_latex(self.args[2].name)
        if self.args[0].is_Add:
            integrand = rf"\left({integrand}\right)"
        return rf"\int {integrand} \, d{name}"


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
    hidden = {power: Dummy(positive=power.is_positive or None) for power in integrand.atoms(exp)}
    for term in Add.make_args(expand(integrand.xreplace(hidden))):
        exponent = S.Zero
        for power, name in hidden.items():
            if (order := term.as_powers_dict().get(name, S.Zero)).is_Integer:
                term, exponent = term / name**order, exponent + order * power.exp
        term = term.xreplace({name: power for power, name in hidden.items()})
        constant, rest = factor_terms(term).as_independent(*variables, as_Add=False)
        fixed, moving = expand(exponent).as_independent(*variables, as_Add=True)
        yield constant * exp(fixed), powsimp(rest) * exp(moving)

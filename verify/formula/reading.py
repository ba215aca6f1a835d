"""From whatever a caller passes to the kernel's subject, whose formula is in strict text."""

from collections.abc import Callable
from math import isfinite
from numbers import Integral, Rational, Real
from typing import Any, TypeGuard, TypeVar

from verify.errors import BadInput
from verify.formula.grammar import parse
from verify.formula.limits import collector_paused
from verify.formula.numbers import ReadFloat, as_printed
from verify.formula.text import to_text
from verify.kernel.allowance import symbols
from verify.kernel.expr import strict
from verify.kernel.expr.tree import Node, number
from verify.kernel.noise import NOISES, Binomial, Noise, Normal, Poisson
from verify.kernel.subject import KINDS, Subject

T = TypeVar("T")


def as_tree(formula: object, variable: str = "y", read_float: ReadFloat = as_printed) -> Node:
    """Text, a number or a sympy expression."""
    if isinstance(formula, Node):
        return formula
    if type(formula) is int:
        return number(formula)
    if hasattr(formula, "free_symbols"):
        from verify.formula.symbolic import from_sympy  # the caller has loaded sympy already

        tree = from_sympy(formula, variable, read_float)
        return parse(to_text(tree), variable)  # for the grammar's limits
    if isinstance(formula, Real) and not isinstance(formula, Rational) and isfinite(formula):
        return read_float(str(formula), {2: 11, 4: 24}.get(getattr(formula, "itemsize", 8), 53))
    if isinstance(formula, str | Real) and not isinstance(formula, bool):
        return parse(str(formula), variable)
    kind = type(formula).__name__
    raise BadInput(f"a formula is text, a number or a sympy expression, not a {kind}")


def is_function(given: object) -> TypeGuard[Callable[[Any], Any]]:
    """Whether it is a Python function. Some of sympy's expressions can be called too."""
    return callable(given) and not isinstance(getattr(given, "free_symbols", None), set)


def read_noise(sigma: object = 1, read_float: ReadFloat = as_printed) -> Normal:
    try:
        tree = as_tree(sigma, "y", read_float)
    except BadInput as error:
        raise BadInput(f"sigma must be a positive number: {error}") from None
    if tree.varies:
        raise BadInput(f"sigma must be a positive number, not {to_text(tree)[:40]}")
    return Normal(strict_text(tree))


def chosen_noise(
    noise: object = "normal",
    sigma: object = None,
    trials: object = None,
    read_float: ReadFloat = as_printed,
) -> Noise:
    """The noise of that name. `sigma` is only for normal noise, and `trials` only for binomial."""
    if not isinstance(noise, str) or (name := noise.lower()) not in NOISES:
        raise BadInput(f"the noise must be one of {', '.join(NOISES)}, not {str(noise)[:40]}")
    if trials is not None and name != Binomial.name:
        raise BadInput("a number of trials is only for binomial noise (--noise binomial)")
    if name == Normal.name:
        return read_noise(1 if sigma is None else sigma, read_float)
    if sigma is not None:
        raise BadInput("sigma is only for normal noise: the variance of a count is set by its mean")
    if name == Poisson.name:
        return Poisson()
    if trials is None:
        raise BadInput("binomial noise needs the number of trials (--trials N)")
    if isinstance(trials, bool) or not isinstance(trials, Integral):
        raise BadInput(f"the number of trials must be a whole number, not {repr(trials)[:40]}")
    return Binomial(int(trials))


def read_subject(
    kind: str, formula: object, sigma: object = 1, read_float: ReadFloat = as_printed
) -> Subject:
    noise = read_noise(sigma, read_float)
    return Subject(kind, strict_text(as_tree(formula, "y", read_float)), noise)


@collector_paused()
def strict_text(tree: Node) -> str:
    try:
        symbols(text := to_text(tree))
        strict.read(text, "y")
    except BadInput as error:
        raise BadInput(f"the formula is too long: once it is written out, {error}") from None
    return text


def the_only(density: T | None, log_density: T | None, rule: T | None) -> tuple[str, T]:
    """The one that is given, and its kind."""
    given = zip(KINDS, (density, log_density, rule), strict=True)
    found = [(kind, value) for kind, value in given if value is not None]
    if len(found) != 1:
        raise BadInput("give exactly one of a density, a log density and a rule")
    return found[0]

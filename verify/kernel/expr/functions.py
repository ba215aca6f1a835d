"""The table of functions. A new function is one entry, whose formulas are strict text in u."""

from typing import NamedTuple


class Function(NamedTuple):
    slope: str | None  # the derivative
    definition: str | None = None  # by other functions and i = √−1, for domains that lack it
    singular: tuple[str, ...] = ()  # it is singular at their zeros, real or complex
    defined: str | None = None  # where it has a real value, if not everywhere
    many_valued: bool = False  # then its definition has logarithms, whose branches are followed
    odd: bool = False
    positive: bool = False
    direction: int = 0  # 1 if it increases throughout its domain, and −1 if it decreases
    bounds: tuple[str, str] = ("", "")  # on its values, below and above; "" is infinite
    cost: int = 60  # in products of two numbers


def _inverse(slope: str, definition: str | None, defined: str | None, *singular: str) -> Function:
    direction = -1 if slope.startswith("-") else 1
    return Function(slope, definition, singular, defined, many_valued=True, direction=direction)


ENDS = "u - 1", "u + 1"
FUNCTIONS = {
    "exp": Function("exp(u)", positive=True, direction=1),
    "sin": Function("cos(u)", "i*(exp(-i*u) - exp(i*u))/2"),
    "cos": Function("-sin(u)", "(exp(i*u) + exp(-i*u))/2"),
    "tan": Function("cos(u)^(-2)", "sin(u)/cos(u)", ("cos(u)",)),
    "sinh": Function("cosh(u)", "(exp(u) - exp(-u))/2", direction=1),
    "cosh": Function("sinh(u)", "(exp(u) + exp(-u))/2", positive=True),
    "tanh": Function("cosh(u)^(-2)", "2/(1 + exp(-2*u)) - 1", ("cosh(u)",), odd=True, direction=1),
    "erf": Function("2*exp(-u^2)/sqrt(pi)", "1 - erfc(u)", direction=1, cost=1000),
    "erfc": Function("-2*exp(-u^2)/sqrt(pi)", positive=True, direction=-1, cost=1000),
    "gamma": Function(None, cost=1000),
    "log": _inverse("1/u", None, "u > 0", "u"),
    "asin": _inverse("1/sqrt(1 - u^2)", "-i*log(i*u + sqrt(1 - u^2))", "abs(u) <= 1", *ENDS),
    "acos": _inverse("-1/sqrt(1 - u^2)", "pi/2 - asin(u)", "abs(u) <= 1", *ENDS),
    "atan": _inverse("1/(1 + u^2)", "i*(log(1 - i*u) - log(1 + i*u))/2", None, "1 + u^2"),
    "asinh": _inverse("1/sqrt(1 + u^2)", "log(u + sqrt(1 + u^2))", None, "1 + u^2"),
    "acosh": _inverse("1/sqrt(u^2 - 1)", "log(u + sqrt(u - 1)*sqrt(u + 1))", "u >= 1", *ENDS),
    "atanh": _inverse("1/(1 - u^2)", "(log(1 + u) - log(1 - u))/2", "abs(u) < 1", *ENDS),
}
BOUNDS = {
    **dict.fromkeys(("sin", "cos", "tanh", "erf"), ("-1", "1")),
    **dict.fromkeys(("asin", "atan"), ("-pi/2", "pi/2")),
    **dict.fromkeys(("exp", "acosh"), ("0", "")),
    "cosh": ("1", ""),
    "erfc": ("0", "2"),
    "acos": ("0", "pi"),
}
FUNCTIONS |= {name: FUNCTIONS[name]._replace(bounds=pair) for name, pair in BOUNDS.items()}

# These choose among branches, and the evaluator knows them. `min` and `max` take many arguments.
SWITCHES = ("abs", "sign", "min", "max")

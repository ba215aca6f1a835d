"""The table of functions. A new function is one entry, whose formulas are strict text in u."""

from typing import Any, NamedTuple

from verify.kernel.expr import tree as t

MAX_PARAMETER = 10_000  # of a hypergeometric function: past it, flint may take minutes


class Function(NamedTuple):
    slope: str | None  # the derivative
    definition: str | None = None  # by other functions and i = √−1, for domains that lack it
    singular: tuple[str, ...] = ()  # it is singular at their zeros, real or complex
    defined: str | None = None  # where it has a real value, if not everywhere
    many_valued: bool = False  # then its branches are followed, or it has no value on its cut
    odd: bool = False
    positive: bool = False
    direction: int = 0  # 1 if it increases throughout its domain, and −1 if it decreases
    bounds: tuple[str, str] = ("", "")  # on its values, below and above; "" is infinite
    cost: int = 60  # in products of two numbers
    arguments: str = "u"  # a letter each: u, and the parameters
    parameters: str | None = None  # the condition that they must meet
    integral: str | None = None  # the function as an integral, wherever it is defined
    integral_if: str | None = None  # the condition on the parameters under which that holds
    special: bool = False  # then special.py encloses it, and exact algebra knows nothing of it


def _inverse(slope: str, definition: str | None, defined: str | None, *singular: str) -> Function:
    direction = -1 if slope.startswith("-") else 1
    return Function(slope, definition, singular, defined, many_valued=True, direction=direction)


def _special(arguments: str, slope: str | None, **facts: Any) -> Function:
    return Function(slope, arguments=arguments, special=True, cost=3000, **facts)


ENDS = "u - 1", "u + 1"
FUNCTIONS = {
    "exp": Function("exp(u)", positive=True, direction=1),
    "sin": Function("cos(u)", "i*(exp(-i*u) - exp(i*u))/2"),
    "cos": Function("-sin(u)", "(exp(i*u) + exp(-i*u))/2"),
    "tan": Function("cos(u)^(-2)", "sin(u)/cos(u)", ("cos(u)",)),
    "sinh": Function("cosh(u)", "(exp(u) - exp(-u))/2", direction=1),
    "cosh": Function("sinh(u)", "(exp(u) + exp(-u))/2", positive=True),
    "tanh": Function("cosh(u)^(-2)", "2/(1 + exp(-2*u)) - 1", ("cosh(u)",), odd=True, direction=1),
    "erf": Function(
        "2*exp(-u^2)/sqrt(pi)",
        "1 - erfc(u)",
        direction=1,
        cost=1000,
        integral="2*u*integral(exp(-u^2*t^2), t, 0, 1)/sqrt(pi)",
    ),
    "erfc": Function("-2*exp(-u^2)/sqrt(pi)", positive=True, direction=-1, cost=1000),
    "gamma": Function("gamma(u)*polygamma(0, u)", cost=1000, special=True),
    "log": _inverse("1/u", None, "u > 0", "u"),
    "asin": _inverse("1/sqrt(1 - u^2)", "-i*log(i*u + sqrt(1 - u^2))", "abs(u) <= 1", *ENDS),
    "acos": _inverse("-1/sqrt(1 - u^2)", "pi/2 - asin(u)", "abs(u) <= 1", *ENDS),
    "atan": _inverse("1/(1 + u^2)", "i*(log(1 - i*u) - log(1 + i*u))/2", None, "1 + u^2"),
    "asinh": _inverse("1/sqrt(1 + u^2)", "log(u + sqrt(1 + u^2))", None, "1 + u^2"),
    "acosh": _inverse("1/sqrt(u^2 - 1)", "log(u + sqrt(u - 1)*sqrt(u + 1))", "u >= 1", *ENDS),
    "atanh": _inverse("1/(1 - u^2)", "(log(1 + u) - log(1 - u))/2", "abs(u) < 1", *ENDS),
    # The integrals are from the NIST Digital Library of Mathematical Functions, by its numbers.
    "loggamma": _special("u", "polygamma(0, u)", defined="u > 0", many_valued=True),
    "polygamma": _special("nu", "polygamma(n + 1, u)", parameters="n >= 0"),
    "erfi": _special(
        "u",
        "2*exp(u^2)/sqrt(pi)",
        definition="2*u*hyp1f1(1/2, 3/2, u^2)/sqrt(pi)",
        integral="u*integral(exp(u^2*(1 - t))/sqrt(1 - t), t, 0, 1)/sqrt(pi)",
    ),
    "dawson": _special(
        "u",
        "1 - 2*u*dawson(u)",
        definition="u*hyp1f1(1, 3/2, -u^2)",
        integral="u*integral(exp(-u^2*t)/sqrt(1 - t), t, 0, 1)/2",
    ),
    "voigt": _special(
        "usg",
        None,
        definition="(exp((g + i*u)^2/s^2/2)*erfc((g + i*u)/s/sqrt(2))"
        " + exp((g - i*u)^2/s^2/2)*erfc((g - i*u)/s/sqrt(2)))/s/sqrt(8*pi)",
        parameters="s > 0 and g >= 0",
        positive=True,
        integral="g*integral(exp(-(u - t)^2/s^2/2)/(g^2 + t^2), t, -inf, inf)/pi/s/sqrt(2*pi)",
        integral_if="g > 0",
    ),
    "hyp0f1": _special("bu", "hyp0f1(b + 1, u)/b"),
    "hyp1f1": _special(  # 13.4.1
        "abu",
        "a*hyp1f1(a + 1, b + 1, u)/b",
        integral="gamma(b)*integral(exp(u*t)*t^(a - 1)*(1 - t)^(b - a - 1), t, 0, 1)"
        "/gamma(a)/gamma(b - a)",
        integral_if="a > 0 and b > a",
    ),
    "hyp2f1": _special(  # 15.6.1
        "abcu",
        "a*b*hyp2f1(a + 1, b + 1, c + 1, u)/c",
        defined="u < 1",
        many_valued=True,
        integral="gamma(c)*integral(t^(b - 1)*(1 - t)^(c - b - 1)*(1 - u*t)^(-a), t, 0, 1)"
        "/gamma(b)/gamma(c - b)",
        integral_if="b > 0 and c > b",
    ),
    "hyperu": _special(  # 13.4.4
        "abu",
        "-a*hyperu(a + 1, b + 1, u)",
        many_valued=True,
        defined="u > 0",
        integral="integral(exp(-u*t)*t^(a - 1)*(1 + t)^(b - a - 1), t, 0, inf)/gamma(a)",
        integral_if="a > 0",
    ),
    "expint": _special(  # 8.19.3
        "nu",
        "-expint(n - 1, u)",
        definition="exp(-u)*hyperu(1, 2 - n, u)",
        many_valued=True,
        defined="u > 0",
        positive=True,
        integral="integral(exp(-u*t)*t^(-n), t, 1, inf)",
    ),
    "besseli": _special(  # 10.32.2
        "nu",
        "(besseli(n - 1, u) + besseli(n + 1, u))/2",
        definition="(u/2)^(n)*hyp0f1(n + 1, u^2/4)/gamma(n + 1)",
        integral="(u/2)^(n)*integral(exp(u*t)*(1 - t^2)^(n - 1/2), t, -1, 1)"
        "/sqrt(pi)/gamma(n + 1/2)",
        integral_if="n > -1/2",
    ),
    "besselj": _special(
        "nu",
        "(besselj(n - 1, u) - besselj(n + 1, u))/2",
        definition="(u/2)^(n)*hyp0f1(n + 1, -u^2/4)/gamma(n + 1)",
    ),
    "besselk": _special(  # 10.32.9
        "nu",
        "-(besselk(n - 1, u) + besselk(n + 1, u))/2",
        definition="sqrt(pi)*exp(-u)*(2*u)^(n)*hyperu(n + 1/2, 2*n + 1, 2*u)",
        many_valued=True,
        defined="u > 0",
        positive=True,
        integral="integral(exp(-u*cosh(t))*cosh(n*t), t, 0, inf)",
    ),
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


def is_special(node: t.Node) -> bool:
    """Whether balls alone can take this operation. Exact algebra has Γ of a constant, too."""
    if isinstance(node, t.Call) and node.name in FUNCTIONS:
        return FUNCTIONS[node.name].special and (node.varies or node.name != "gamma")
    return isinstance(node, t.Bound)


def has_bound(tree: t.Node) -> bool:
    """Whether it has an integral or an infinite sum, each value of which costs a great deal."""
    return any(isinstance(node, t.Bound) for node in t.nodes(tree))


def has_special(tree: t.Node) -> bool:
    return any(map(is_special, t.nodes(tree)))

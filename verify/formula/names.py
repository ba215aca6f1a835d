"""The names that a formula may call. All but the tree's own functions are written out in those."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial
from inspect import Parameter, signature

from verify.errors import BadInput
from verify.formula.limits import constant
from verify.kernel.expr import tree as t
from verify.kernel.expr.functions import FUNCTIONS
from verify.kernel.expr.tree import ONE, ZERO, Node, add, call, divide, multiply, negate, subtract

TWO = t.number(2)
ROOT_TWO_PI = t.power(multiply(TWO, t.Pi()), t.HALF)
SCAD_SHAPE = t.number(Fraction(37, 10))  # the value that Fan and Li (2001) suggest
NO_ATOMS = "an atom is a point mass, which only a prior in mu can have"


def sqrt(x: Node) -> Node:
    return t.power(x, t.HALF)


def square(x: Node) -> Node:
    return t.power(x, TWO)


def _require(name: str, parameter: Node, above: int = 0, or_equal: bool = False) -> None:
    if parameter.varies:
        raise BadInput(f"the {name} must be a constant")
    value = parameter.value if isinstance(parameter, t.Number) else constant(parameter)
    if not (value >= above if or_equal else value > above):
        raise BadInput(f"the {name} must be {'at least' if or_equal else 'above'} {above}")


def _scaled(x: Node, scale: Node) -> Node:
    _require("scale", scale)
    return divide(x, scale)


def normal_density(x: Node, mean: Node = ZERO, sd: Node = ONE) -> Node:
    exponent = divide(negate(square(_scaled(subtract(x, mean), sd))), TWO)
    return divide(call("exp", exponent), multiply(sd, ROOT_TWO_PI))


def normal_distribution(x: Node, mean: Node = ZERO, sd: Node = ONE) -> Node:
    z = _scaled(subtract(x, mean), sd)
    return divide(call("erfc", divide(negate(z), sqrt(TWO))), TWO)


def soft(x: Node, threshold: Node) -> Node:
    _require("threshold", threshold, or_equal=True)
    return multiply(call("sign", x), call("max", subtract(call("abs", x), threshold), ZERO))


def hard(x: Node, threshold: Node) -> Node:
    _require("threshold", threshold, or_equal=True)
    return t.Piecewise((t.Comparison(call("abs", x), ">", threshold),), (x, ZERO))


def scad(x: Node, threshold: Node, shape: Node = SCAD_SHAPE) -> Node:
    _require("shape", shape, above=2)
    inner = soft(x, threshold)
    pull = multiply(call("sign", x), shape, threshold)
    middle = divide(subtract(multiply(subtract(shape, ONE), x), pull), subtract(shape, TWO))
    conditions = (t.Comparison(call("abs", x), "<=", multiply(k, threshold)) for k in (TWO, shape))
    return t.Piecewise(tuple(conditions), (inner, middle, x))


def james_stein(x: Node, shrinkage: Node = ONE) -> Node:
    _require("shrinkage", shrinkage, or_equal=True)
    return subtract(x, divide(shrinkage, x))


def james_stein_plus(x: Node, shrinkage: Node = ONE) -> Node:
    _require("shrinkage", shrinkage, or_equal=True)
    return multiply(x, call("max", subtract(ONE, divide(shrinkage, square(x))), ZERO))


def student_t(x: Node, df: Node, scale: Node = ONE) -> Node:
    _require("degrees of freedom", df)
    half_up = divide(add(df, ONE), TWO)
    shape = t.power(add(ONE, divide(square(_scaled(x, scale)), df)), negate(half_up))
    below = multiply(scale, sqrt(multiply(df, t.Pi())), gamma(divide(df, TWO)))
    return divide(multiply(gamma(half_up), shape), below)


def logistic(x: Node, scale: Node = ONE) -> Node:
    cosh = call("cosh", divide(_scaled(x, scale), TWO))
    return divide(t.power(cosh, t.number(-2)), multiply(t.number(4), scale))


def laplace(x: Node, scale: Node = ONE) -> Node:
    return divide(call("exp", negate(call("abs", _scaled(x, scale)))), multiply(TWO, scale))


def cauchy(x: Node, scale: Node = ONE) -> Node:
    return divide(ONE, multiply(t.Pi(), scale, add(ONE, square(_scaled(x, scale)))))


def gamma(x: Node) -> Node:
    _require("argument of gamma", x)
    return call("gamma", x)


def _plain(name: str, x: Node) -> Node:
    return call(name, x)


def _reciprocal(name: str, x: Node) -> Node:
    return divide(ONE, call(name, x))


def _extreme(name: str, a: Node, b: Node, *more: Node) -> Node:
    return call(name, a, b, *more)


NAMES: dict[str, Callable[..., Node]] = {
    **{name: partial(_plain, name) for name in (*FUNCTIONS, "abs", "sign", "atom")},
    "min": partial(_extreme, "min"),
    "max": partial(_extreme, "max"),
    "gamma": gamma,
    "sqrt": sqrt,
    "cbrt": lambda x: multiply(call("sign", x), t.power(call("abs", x), t.number(Fraction(1, 3)))),
    "log2": lambda x: divide(call("log", x), call("log", TWO)),
    "log10": lambda x: divide(call("log", x), call("log", t.number(10))),
    "log1p": lambda x: call("log", add(ONE, x)),
    "expm1": lambda x: subtract(call("exp", x), ONE),
    "sec": partial(_reciprocal, "cos"),
    "csc": partial(_reciprocal, "sin"),
    "cot": partial(_reciprocal, "tan"),
    "sech": partial(_reciprocal, "cosh"),
    "csch": partial(_reciprocal, "sinh"),
    "coth": partial(_reciprocal, "tanh"),
    "sigmoid": lambda x: divide(ONE, add(ONE, call("exp", negate(x)))),
    "phi": normal_density,
    "Phi": normal_distribution,
    "soft": soft,
    "hard": hard,
    "scad": scad,
    "james_stein": james_stein,
    "james_stein_plus": james_stein_plus,
    "student_t": student_t,
    "logistic": logistic,
    "laplace": laplace,
    "cauchy": cauchy,
}

SYNONYMS = {
    "log": "ln",
    "sign": "sgn",
    "min": "pmin minimum",
    "max": "pmax maximum",
    "asin": "arcsin",
    "acos": "arccos",
    "atan": "arctan",
    "asinh": "arcsinh arsinh",
    "acosh": "arccosh arcosh",
    "atanh": "arctanh artanh",
    "sigmoid": "expit",
    "phi": "φ ϕ dnorm normpdf npdf normal_pdf norm_pdf",
    "Phi": "Φ pnorm normcdf ncdf normal_cdf norm_cdf",
    "soft": "soft_threshold",
    "hard": "hard_threshold",
    "james_stein": "js jamesstein",
    "student_t": "student dt",
}
NAMES |= {other: NAMES[name] for name, text in SYNONYMS.items() for other in text.split()}


@cache
def _usage(name: str) -> tuple[int, float, str]:
    """The least and the most arguments that a function takes, and how it is called."""
    parameters = signature(NAMES[name]).parameters.values()
    if any(p.kind is Parameter.VAR_POSITIONAL for p in parameters):
        return 2, float("inf"), f"{name}(a, b, ...)"
    needed = [p.name for p in parameters if p.default is Parameter.empty]
    optional = "".join(f"[, {p.name}]" for p in parameters if p.default is not Parameter.empty)
    return len(needed), len(parameters), f"{name}({', '.join(needed)}{optional})"


def expand(name: str, arguments: list[Node]) -> Node:
    least, most, usage = _usage(name)
    if not least <= len(arguments) <= most:
        raise BadInput(f"wrong number of arguments: write {usage}")
    return NAMES[name](*arguments)

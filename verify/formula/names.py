"""The names that a formula may call. All but the tree's own functions are written out in those."""

from collections import defaultdict
from collections.abc import Set
from fractions import Fraction
from functools import cache

from flint import arb

from verify.errors import BadInput
from verify.formula.limits import MAX_SIZE, MAX_TERMS, constant
from verify.kernel.expr import tree as t
from verify.kernel.expr.calculus import substitute
from verify.kernel.expr.evaluate import evaluate
from verify.kernel.expr.functions import FUNCTIONS, MAX_PARAMETER
from verify.kernel.expr.real import Real
from verify.kernel.expr.strict import read

NO_ATOMS = "an atom is a point mass, which only a prior in mu can have"
PIECEWISE = ("piecewise", "if", "ifelse", "where")
WORDS = {
    **dict.fromkeys(("pi", "Pi", "PI", "π"), "PI"),
    **dict.fromkeys(("e", "E"), "E"),
    **dict.fromkeys(("True", "true", "otherwise"), "OTHERWISE"),
    "and": "AND",
    "or": "OR",
}
SOFT = "sign(x)*max(abs(x) - threshold, 0)"

# Each name has its parameters, with their defaults, and its definition in strict text.
DENSITIES = {
    "phi": ("x mean=0 sd=1", "exp(-((x - mean)/sd)^2/2)/(sd*sqrt(2*pi))"),
    "student_t": (
        "x df scale=1",
        "gamma((df + 1)/2)*(1 + (x/scale)^2/df)^(-(df + 1)/2)/(scale*sqrt(df*pi)*gamma(df/2))",
    ),
    "logistic": ("x scale=1", "cosh(x/scale/2)^(-2)/(4*scale)"),
    "laplace": ("x scale=1", "exp(-abs(x/scale))/(2*scale)"),
    "cauchy": ("x scale=1", "1/(pi*scale*(1 + (x/scale)^2))"),
    # These are normal scale mixtures, and the first three have a beta prior on the shrinkage.
    "horseshoe": ("x scale=1", "hyperu(1, 1, (x/scale)^2/2)/(scale*sqrt(2*pi^3))"),
    "strawderman_berger": ("x scale=1", "hyperu(1, 1/2, (x/scale)^2/2)/(scale*sqrt(8*pi))"),
    "normal_exponential_gamma": (
        "x tail=1 scale=1",
        "tail*gamma(tail + 1/2)*hyperu(tail + 1/2, 1/2, (x/scale)^2/2)/(scale*sqrt(2*pi))",
    ),
    "horseshoe_plus": (
        "x scale=1",
        "4*integral(exp(-(x/scale/t)^2/2)*log(t)/t/(t^2 - 1), t, 0, inf)/(scale*pi^2*sqrt(2*pi))",
    ),
    "gamma_pdf": (
        "x form rate=1",
        "piecewise(x > 0, rate^(form)*x^(form - 1)*exp(-rate*x)/gamma(form), 0)",
    ),
    "beta_pdf": (
        "x alpha beta",
        "piecewise(0 < x and x < 1,"
        " gamma(alpha + beta)*x^(alpha - 1)*(1 - x)^(beta - 1)/gamma(alpha)/gamma(beta), 0)",
    ),
    "exponential": ("x rate=1", "piecewise(x > 0, rate*exp(-rate*x), 0)"),
    "uniform": ("x left=0 right=1", "piecewise(left < x and x < right, 1/(right - left), 0)"),
}
NAMES: dict[str, tuple[str, str]] = {
    **{name: (" ".join(f.arguments).replace("u", "x"), "") for name, f in FUNCTIONS.items()},
    **dict.fromkeys(("abs", "sign", "atom"), ("x", "")),
    "integral": ("f t from to", ""),
    "sum": ("f k from to", ""),
    "factorial": ("x", "gamma(x + 1)"),
    "binomial": ("n k", "gamma(n + 1)/gamma(k + 1)/gamma(n - k + 1)"),
    "beta": ("a b", "gamma(a)*gamma(b)/gamma(a + b)"),
    "digamma": ("x", "polygamma(0, x)"),
    "trigamma": ("x", "polygamma(1, x)"),
    "lowergamma": ("form x", "x^(form)*hyp1f1(form, form + 1, -x)/form"),
    "uppergamma": ("a x", "exp(-x)*hyperu(1 - a, 1 - a, x)"),
    "exp1": ("x", "expint(1, x)"),
    "erfcx": ("x", "exp(x^2)*erfc(x)"),
    **dict.fromkeys(("min", "max"), ("a b ...", "")),
    "sqrt": ("x", "sqrt(x)"),
    "cbrt": ("x", "sign(x)*abs(x)^(1/3)"),
    "log2": ("x", "log(x)/log(2)"),
    "log10": ("x", "log(x)/log(10)"),
    "log1p": ("x", "log(1 + x)"),
    "expm1": ("x", "exp(x) - 1"),
    "sec": ("x", "1/cos(x)"),
    "csc": ("x", "1/sin(x)"),
    "cot": ("x", "cos(x)/sin(x)"),
    "sech": ("x", "1/cosh(x)"),
    "csch": ("x", "1/sinh(x)"),
    "coth": ("x", "1/tanh(x)"),
    "relu": ("x", "max(x, 0)"),
    "softplus": ("x", "log(1 + exp(x))"),
    "logit": ("x", "log(x/(1 - x))"),
    "heaviside": ("x", "(1 + sign(x))/2"),
    "clip": ("x low high", "min(max(x, low), high)"),
    "sigmoid": ("x", "1/(1 + exp(-x))"),
    "Phi": ("x mean=0 sd=1", "erfc((-(x - mean)/sd)/sqrt(2))/2"),
    "soft": ("x threshold", SOFT),
    "hard": ("x threshold", "piecewise(abs(x) > threshold, x, 0)"),
    "scad": (
        "x threshold shape=3.7",  # the value that Fan and Li (2001) suggest
        f"piecewise(abs(x) <= 2*threshold, {SOFT}, abs(x) <= shape*threshold,"
        " ((shape - 1)*x - sign(x)*shape*threshold)/(shape - 2), x)",
    ),
    "james_stein": ("x shrinkage=1", "x - shrinkage/x"),
    "james_stein_plus": ("x shrinkage=1", "x*max(1 - shrinkage/x^2, 0)"),
    **DENSITIES,
}
# A witness of format 1 may rest on the way that a name was written out then.
IN_FORMAT_1 = {"cot in format 1": ("x", "1/tan(x)")}
# The parameters that must be constants: what each is called, and its bound.
BOUNDS = {
    "sd": ("scale", "above", 0),
    "scale": ("scale", "above", 0),
    "rate": ("rate", "above", 0),
    **dict.fromkeys(("tail", "form", "alpha", "beta"), ("shape", "above", 0)),
    "df": ("degrees of freedom", "above", 0),
    "shape": ("shape", "above", 2),
    "threshold": ("threshold", "at least", 0),
    "shrinkage": ("shrinkage", "at least", 0),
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
    "loggamma": "lgamma gammaln",
    "binomial": "choose comb binom",
    "exp1": "E1",
    "dawson": "dawsn",
    "voigt": "voigt_profile",
    "expint": "expn",
    "besseli": "iv besselI",
    "besselj": "jv besselJ",
    "besselk": "kv besselK",
    "phi": "φ ϕ dnorm normpdf npdf normal normal_pdf norm_pdf",
    "Phi": "Φ pnorm normcdf ncdf normal_cdf norm_cdf",
    "soft": "soft_threshold",
    "hard": "hard_threshold",
    "james_stein": "js jamesstein",
    "student_t": "student dt",
    "strawderman_berger": "strawderman quasi_cauchy",
    "horseshoe_plus": "horseshoeplus",
    "gamma_pdf": "dgamma",
    "beta_pdf": "dbeta",
    "exponential": "dexp",
    "uniform": "dunif",
}
MEANINGS = {other: name for name, text in SYNONYMS.items() for other in text.split()}
NAMES |= {other: NAMES[name] for other, name in MEANINGS.items()}


def expand(name: str, arguments: list[t.Node], bound: Set[str] = frozenset()) -> t.Node:
    """A parameter must be a constant, or depend only on the `bound` variables of integrals."""
    needed, defaults, definition = _entry(name)
    many = "..." in needed and len(arguments) >= 2
    if not (many or len(needed) <= len(arguments) <= len(needed) + len(defaults)):
        usage = ", ".join(needed) + "".join(f"[, {parameter}]" for parameter in defaults)
        raise BadInput(f"wrong number of arguments: write {name}({usage})")
    if name in t.BINDERS:
        return _written_out(t.bind(name, *arguments))
    if name in ("besselI", "besselJ", "besselK") and arguments[0].varies > arguments[1].varies:
        raise BadInput(f"the order comes first, unlike in R: write {name.lower()}(n, x)")
    if name == "gamma" and not arguments[0].varies:
        _require(arguments[0], "argument of gamma", "above", 0)
    if definition is None:
        return checked(t.call(MEANINGS.get(name, name), *arguments))
    given = dict(zip([*needed, *defaults], arguments, strict=False))
    for parameter in filter(BOUNDS.__contains__, given):
        if not (given[parameter].varies and t.free_names(given[parameter]) <= bound):
            _require(given[parameter], *BOUNDS[parameter])
    given = defaults | given
    if "right" in given and not (width := t.subtract(given["right"], given["left"])).varies:
        _require(width, "width of the interval", "above", 0)
    return substitute(definition, given)


def _written_out(node: t.Bound) -> t.Node:
    """A sum between two numbers as its terms, which every method can take."""
    low, high = node.low, node.high
    if isinstance(node, t.Integral):
        return node
    for end in low, high:
        whole = isinstance(end, t.Number) and end.value.denominator == 1
        if not (whole or end.varies or end in t.INFINITE):
            raise BadInput("the ends of a sum must be whole numbers, or inf")
    if not (isinstance(low, t.Number) and isinstance(high, t.Number)):
        return node
    indices = range(int(low.value), int(high.value) + 1)
    if indices[MAX_TERMS:] or len(indices) * node.body.size > MAX_SIZE:
        raise BadInput(f"a finite sum may have {MAX_TERMS:,} terms, and {MAX_SIZE:,} parts in all")
    terms = ((k, term_at(node, k)) for k in indices)
    if not (indexed := _indexed_by(node)):
        return t.add(*(term for _, term in terms))
    if indices and indices[0] < 0:
        raise BadInput(f"the subscript of {indexed[0]} would be negative")
    stems = {name: name.partition("_")[0] for name in indexed}
    return t.add(
        *(
            substitute(term, {name: t.Variable(f"{stem}_{k}") for name, stem in stems.items()})
            for k, term in terms
        )
    )


def _indexed_by(node: t.Bound) -> list[str]:
    """The variables such as x_i in a sum over i, whose terms have x_1, x_2 and so on."""
    i = node.variable
    names = sorted(name for name in t.free_names(node.body) if i in name.partition("_")[2])
    for name in names:
        if name.partition("_")[2] != i:
            raise BadInput(f"in a sum over {i}, a subscript that has {i} must be just {i}: {name}")
    return names


def term_at(node: t.Bound, x: Fraction | int) -> t.Node:
    """The body of an integral or a sum at one value of its variable."""
    term = t.fold(substitute(node.body, {node.variable: t.number(x)}), _without_zeroth_power)
    if t.UNDEFINED in t.nodes(term) and not any(type(p) is t.Piecewise for p in t.nodes(term)):
        raise BadInput(f"the term for {node.variable} = {x} divides by zero")
    return term


def _without_zeroth_power(node: t.Node, parts: list[t.Node]) -> t.Node:
    """In a sum, y⁰ is 1 even at 0."""
    is_one = isinstance(node, t.Power) and node.exponent == t.ZERO and node.base.size == 1
    return t.ONE if is_one else t.rebuild(node, parts)


def checked(node: t.Node) -> t.Node:
    """A call whose constant parameters are in its function's domain; or BadInput."""
    if not (isinstance(node, t.Call) and node.name in FUNCTIONS and node.arguments[1:]):
        return node
    name, function = node.name, FUNCTIONS[node.name]
    given = zip(function.arguments, node.arguments, strict=True)
    values = {letter: constant(p) for letter, p in given if letter != "u" and not p.varies}
    usage = f"{name}({', '.join(function.arguments).replace('u', 'x')})"
    if any(abs(value) >= MAX_PARAMETER for value in values.values()) and name != "voigt":
        raise BadInput(f"a parameter of {usage} is past the limit of {MAX_PARAMETER:,}")
    if name.endswith("f1"):
        below = values.get(letter := function.arguments[-2])
        if below is not None and below.is_integer() and below <= 0:
            raise BadInput(f"{usage} needs {letter} other than 0, -1, -2, ...")
    if name == "polygamma" and "n" in values and not values["n"].is_integer():
        raise BadInput(f"{usage} needs a whole number n")
    if function.parameters:
        values = defaultdict(lambda: arb(0, 1e300), values)
        if evaluate(read(function.parameters, *function.arguments), Real(values)) is False:
            raise BadInput(f"{usage} needs {function.parameters}")
    return node


@cache
def _entry(name: str) -> tuple[list[str], dict[str, t.Node], t.Node | None]:
    """The parameters that are needed, the others with their defaults, and the definition."""
    parameters, text = (NAMES | IN_FORMAT_1)[name]
    needed = [word for word in parameters.split() if "=" not in word]
    pairs = (word.split("=") for word in parameters.split() if "=" in word)
    defaults = {parameter: read(value) for parameter, value in pairs}
    return needed, defaults, read(text, *needed, *defaults) if text else None


def _require(parameter: t.Node, name: str, relation: str, bound: int) -> None:
    if parameter.varies:
        raise BadInput(f"the {name} must be a constant")
    value = parameter.value if isinstance(parameter, t.Number) else constant(parameter)
    if not (value > bound if relation == "above" else value >= bound):
        raise BadInput(f"the {name} must be {relation} {bound}")

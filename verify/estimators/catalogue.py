"""The methods by name, and the options that they take."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from inspect import signature
from numbers import Integral, Real
from typing import Annotated, Any, TypedDict

from verify.errors import BadInput
from verify.estimators.methods.convex_mle import convex_mle
from verify.estimators.methods.hierarchical import hierarchical, poisson_hierarchical
from verify.estimators.methods.james_stein import james_stein
from verify.estimators.methods.kde import kde
from verify.estimators.methods.lindsey import lindsey, spline
from verify.estimators.methods.npmle import npmle, poisson_npmle
from verify.estimators.methods.robbins import RobbinsRule
from verify.estimators.methods.score_matching import score_matching
from verify.estimators.rules.rule import Rule
from verify.estimators.sample import Counts, Sample

Estimator = Callable[..., Rule]

NORMAL: dict[str, Estimator] = {
    "lindsey": lindsey,
    "spline": spline,
    "kde": kde,
    "npmle": npmle,
    "convex-mle": convex_mle,
    "score-matching": score_matching,
    "score-matching-convex": partial(score_matching, convex=True),
    "james-stein": james_stein,
    "hierarchical": hierarchical,
}
POISSON: dict[str, Estimator] = {
    "robbins": RobbinsRule,
    "npmle": poisson_npmle,
    "hierarchical": poisson_hierarchical,
}
UNEQUAL_NOISE = ("npmle", "hierarchical")
METHODS = tuple(NORMAL | POISSON)


class Options(TypedDict, total=False):
    """Settings of single methods, with their kinds and limits. Each method has its defaults."""

    degree: Annotated[int | None, Integral, 1, 20]
    bins: Annotated[int | None, Integral, 2, 100_000]
    df: Annotated[int | None, Integral, 1, 50]
    bandwidth: Annotated[float | None, Real, 1e-100, 1e100]
    penalty: Annotated[float | None, Real, 1e-8, 1e6]
    toward_mean: bool | None
    max_steps: Annotated[int | None, Integral, 0, 100_000]


def method_name(text: str) -> str:
    name = str(text).strip().lower().replace("_", "-")
    if name not in METHODS:
        raise BadInput(f"there is no method {text!r}. The methods are {', '.join(METHODS)}")
    return name


def default_methods(data: Sample | Counts) -> list[str]:
    """Every method that applies, but only the NPMLE for unequal standard errors."""
    if isinstance(data, Counts):
        return list(POISSON)
    return list(NORMAL) if data.equal_noise else ["npmle"]


def checked_options(options: Mapping[str, Any], methods: Iterable[str]) -> dict[str, Any]:
    """The options that were set. One that none of the methods would use is refused."""
    given = {name: value for name, value in options.items() if value is not None}
    for name, value in given.items():
        users = [method for method in NORMAL if name in _settings(NORMAL[method])]
        if not users:
            raise BadInput(f"there is no option {name!r}: try {', '.join(Options.__annotations__)}")
        if not set(users) & set(methods):
            raise BadInput(
                f"{name} is an option of {' and '.join(users)}, which is not being fitted"
            )
        if limits := getattr(Options.__annotations__[name], "__metadata__", None):
            kind, least, most = limits
            if not (isinstance(value, kind) and least <= float(value) <= most):
                noun = "a whole number" if kind is Integral else "a number"
                raise BadInput(f"{name} must be {noun} from {least:g} to {most:g}, not {value!r}")
    return given


def estimator(method: str, data: Sample | Counts, options: Mapping[str, Any]) -> "partial[Rule]":
    """The method with its share of the options, if it applies to these data."""
    table = POISSON if isinstance(data, Counts) else NORMAL
    if method not in table:
        raise BadInput("this method is for normal noise, and the values are taken as counts")
    if isinstance(data, Sample) and not data.equal_noise and method not in UNEQUAL_NOISE:
        raise BadInput(
            "this method needs equal noise: only npmle and hierarchical take unequal noise"
        )
    settings = _settings(table[method])
    return partial(table[method], **{k: v for k, v in options.items() if k in settings})


def _settings(method: Estimator) -> list[str]:
    return [name for name in signature(method).parameters if name in Options.__annotations__]

"""The two ways in: `fit` for one method, and `compare` for several."""

from collections.abc import Iterable
from typing import Any, Unpack

from numpy.typing import ArrayLike

from verify.decide.deadline import seconds
from verify.errors import BadInput
from verify.estimators import catalogue
from verify.estimators.catalogue import Options, checked_options, method_name
from verify.estimators.comparison import Comparison, Failure
from verify.estimators.dependence import Dependence, find_dependence
from verify.estimators.result import Fit
from verify.estimators.sample import Counts, RowName, Sample, checked_data, position

BUDGET = 10.0


def fit(
    y: ArrayLike,
    method: str = "npmle",
    *,
    sigma: float | None = None,
    se: ArrayLike | None = None,
    counts: bool = False,
    frequency: ArrayLike | None = None,
    independent: bool = False,
    budget: float = BUDGET,
    **options: Unpack[Options],
) -> Fit:
    """Fit one estimator to values y with normal noise: `sigma` (default 1), or `se` for each.

    With `counts`, or the method "robbins", the values are Poisson counts. `frequency` says how
    often each value occurs. Missing values are left out. The prior varies with the standard error
    where the data show that it does, unless `independent`. `budget` is the most seconds that the
    verdict may take, and again the distance; both are computed when first asked for.
    """
    name = method_name(method)
    data = checked_data(y, sigma, se, counts or name == "robbins", frequency, position)
    given, budget = checked_options(options, [name]), seconds(budget)
    dependence = None if independent else find_dependence(data)
    return _fit(name, data, dependence, independent, given, budget)


def compare(
    y: ArrayLike,
    methods: Iterable[str] | None = None,
    *,
    sigma: float | None = None,
    se: ArrayLike | None = None,
    counts: bool = False,
    frequency: ArrayLike | None = None,
    independent: bool = False,
    budget: float = BUDGET,
    row_name: RowName = position,
    **options: Unpack[Options],
) -> Comparison:
    """Fit several estimators, by default all that apply. One that fails leaves its reason.

    The arguments are those of `fit`. `row_name` says how a refusal names the row of an index.
    """
    names = [method_name(m) for m in ([methods] if isinstance(methods, str) else methods or [])]
    if "robbins" in names:  # the raw formula is erratic, so it is shown beside the NPMLE
        counts, names = True, [*names, "npmle"]
    data = checked_data(y, sigma, se, counts, frequency, row_name)
    names = list(dict.fromkeys(names)) or catalogue.default_methods(data)
    given, budget = checked_options(options, names), seconds(budget)
    dependence = None if independent else find_dependence(data)
    results: list[Fit | Failure] = []
    for name in names:
        try:
            results.append(_fit(name, data, dependence, independent, given, budget))
        except BadInput as error:
            results.append(Failure(name, str(error)))
    if all(isinstance(result, Failure) for result in results):
        raise BadInput("; ".join(map(str, results)))
    return Comparison(data, tuple(results))


def _fit(
    name: str,
    data: Sample | Counts,
    dependence: Dependence | None,
    independent: bool,
    options: dict[str, Any],
    budget: float,
) -> Fit:
    method = catalogue.estimator(name, data, options)
    rule = method(data if dependence is None else dependence.standard)
    return Fit(name, data, rule, method, budget, dependence, independent)

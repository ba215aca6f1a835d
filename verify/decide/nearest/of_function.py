"""A Python function, such as a trained denoiser, which is judged as a table of its values."""

from dataclasses import replace

from verify.decide.answer import Answer
from verify.decide.nearest.frame import Number, exact_interval
from verify.decide.nearest.sampling import Function, sampled
from verify.decide.nearest.verdict import table_verdict
from verify.errors import BadInput
from verify.formula.reading import read_noise
from verify.kernel.tabulated import Tabulated

AS_A_TABLE = (
    "The function was judged as a table of its values, with tolerances for the rounding that they "
    "show. Nothing is known of it between those points or beyond them."
)


def table_of(
    kind: str, function: Function, interval: tuple[Number, Number] | None, sigma: object
) -> Tabulated:
    if interval is None:
        raise BadInput("a Python function is judged on a range: give interval=(start, end)")
    return sampled(kind, function, *exact_interval(interval), read_noise(sigma))


def function_verdict(table: Tabulated, budget: float, prior: object) -> Answer:
    answer = table_verdict(table, budget, prior)
    return replace(answer, reason=f"{AS_A_TABLE} {answer.reason}")

"""The options that say what `verify bayes` and `verify distance` are about."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import click

from verify.cli.reading import reading_options
from verify.errors import BadInput

if TYPE_CHECKING:
    from verify.kernel.tabulated import Tabulated

KINDS = ("density", "log_density", "rule")

NOISE_OPTIONS = (
    click.option("--sigma", metavar="S", help="The standard deviation of normal noise [1]."),
    click.option("--noise", metavar="NAME", default="normal", help="Or poisson, or binomial."),
    click.option("--trials", metavar="N", type=int, help="The number of binomial trials."),
)
OPTIONS = (
    click.option("--density", metavar="F", help="A marginal density in y, up to a factor."),
    click.option("--log-density", metavar="F", help="Its logarithm."),
    click.option("--rule", metavar="F", help="A shrinkage rule in y."),
    click.option("--table", metavar="FILE", help="A table of one of these; - is standard input."),
    click.option("--y", metavar="NAME", help="The table's column of y."),
    click.option("--density-column", metavar="NAME", help="The table's column of densities."),
    click.option("--log-density-column", metavar="NAME", help="Or of log densities."),
    click.option("--rule-column", metavar="NAME", help="Or of a rule."),
    *NOISE_OPTIONS,
)


class Given(NamedTuple):
    """A formula under its keyword, or else a table with the names given for its columns."""

    formula: dict[str, Any]
    noise: dict[str, Any]  # the keywords noise, sigma and trials
    table: str | None
    columns: dict[str, Any]  # with the options on how to read the file

    @property
    def sigma(self) -> str:
        """For a command that knows only normal noise."""
        from verify.formula.reading import chosen_noise

        if self.noise["noise"].lower() != "normal":
            raise BadInput("this command is for normal noise only; `verify bayes` judges counts")
        chosen_noise(**self.noise)
        return "1" if self.noise["sigma"] is None else str(self.noise["sigma"])

    def tabulated(self) -> "Tabulated":
        from verify.tables import read_tabulated

        assert self.table is not None
        return cast("Tabulated", read_tabulated(self.table, sigma=self.sigma, **self.columns))


def subject_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options to a command, which receives them as one argument, `given`."""

    @wraps(command)
    def gather(table: str | None, y: str | None, reading: dict[str, Any], **rest: Any) -> None:
        noise = {name: rest.pop(name) for name in ("noise", "sigma", "trials")}
        formula = {kind: text for kind in KINDS if (text := rest.pop(kind)) is not None}
        names = {"y": y, **{kind: rest.pop(f"{kind}_column") for kind in KINDS}}
        columns = {kind: name for kind, name in names.items() if name is not None} | reading
        if len(formula) + (table is not None) != 1:
            raise BadInput("give exactly one of --density, --log-density, --rule and --table")
        if columns and table is None:
            raise BadInput("--y, --header and the other options on a file need a --table")
        command(given=Given(formula, noise, table, columns), **rest)

    return _with(OPTIONS, reading_options(gather))


def noise_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add --sigma, --noise and --trials, which `chosen_noise` takes under the same names."""
    return _with(NOISE_OPTIONS, command)


def _with(
    options: Sequence[Callable[..., Any]], command: Callable[..., None]
) -> Callable[..., None]:
    for option in reversed(options):
        command = option(command)
    return command

"""The options that say what `verify bayes` and `verify distance` are about."""

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from verify.errors import BadInput

if TYPE_CHECKING:
    from verify.kernel.tabulated import Tabulated

KINDS = ("density", "log_density", "rule")

OPTIONS = (
    click.option("--density", metavar="F", help="A marginal density in y, up to a factor."),
    click.option("--log-density", metavar="F", help="Its logarithm."),
    click.option("--rule", metavar="F", help="A shrinkage rule in y."),
    click.option("--table", metavar="FILE", help="A table of one of these; - is standard input."),
    click.option("--y", metavar="NAME", help="The table's column of y."),
    click.option("--density-column", metavar="NAME", help="The table's column of densities."),
    click.option("--log-density-column", metavar="NAME", help="Or of log densities."),
    click.option("--rule-column", metavar="NAME", help="Or of a rule."),
    click.option("--sigma", metavar="S", default="1", help="The noise's standard deviation [1]."),
)


class Given(NamedTuple):
    """A formula under its keyword, or else a table with the names given for its columns."""

    formula: dict[str, str]
    sigma: str
    table: str | None
    columns: dict[str, str]

    def tabulated(self) -> "Tabulated":
        from verify.tables import read_tabulated

        assert self.table is not None
        return read_tabulated(self.table, sigma=self.sigma, **self.columns)


def subject_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options to a command, which receives them as one argument, `given`."""

    @wraps(command)
    def gather(sigma: str, table: str | None, y: str | None, **rest: Any) -> None:
        formula = {kind: text for kind in KINDS if (text := rest.pop(kind)) is not None}
        names = {"y": y, **{kind: rest.pop(f"{kind}_column") for kind in KINDS}}
        columns = {kind: name for kind, name in names.items() if name is not None}
        if len(formula) + (table is not None) != 1:
            raise BadInput("give exactly one of --density, --log-density, --rule and --table")
        if columns and table is None:
            raise BadInput("--y and the --...-column options name the columns of a --table")
        command(given=Given(formula, sigma, table, columns), **rest)

    decorated: Callable[..., None] = gather
    for option in reversed(OPTIONS):
        decorated = option(decorated)
    return decorated

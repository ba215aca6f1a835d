"""`verify distance`: how far a rule is from the nearest Bayes rule, and that rule's prior."""

from typing import TYPE_CHECKING, Any

import click

from verify.cli.destinations import check_destinations, save_certificate
from verify.cli.output import json_option, print_json, print_paragraph, print_table
from verify.cli.subject import Given, subject_options
from verify.errors import BadInput
from verify.files import write_whole

if TYPE_CHECKING:
    from verify.decide.nearest import Distance, Gap

MOST_ATOMS = 30  # printed; --output and --json have them all


@click.command("distance")
@subject_options
@click.option("--from", "start", metavar="A", help="The interval's left end [a table's first y].")
@click.option("--to", "end", metavar="B", help="Its right end [a table's last y].")
@click.option("--prior", metavar="F", help="Measure against this prior's rule, not the nearest.")
@click.option("--certificate", metavar="OUT.json", help="Save the proof of both bounds.")
@click.option("--output", metavar="FILE.csv", help="Save the nearest prior, with all its digits.")
@click.option("--plot", metavar="FILE", help="Draw the two rules, their difference and the prior.")
@click.option("--latex", is_flag=True, help="Print a paragraph to paste into a paper.")
@click.option("--budget", metavar="SECONDS", default=20.0, help="Time for the search [20].")
@json_option
def command(
    given: Given,
    start: str | None,
    end: str | None,
    prior: str | None,
    certificate: str | None,
    output: str | None,
    plot: str | None,
    latex: bool,
    budget: float,
    as_json: bool,
) -> None:
    """Bound the least possible max |δ − δ_F| on [A, B], over all priors F.

    Both bounds are proved, and the prior that attains the upper one is shown.
    With --prior, F is that prior alone.
    """
    from verify.decide.nearest import Distance

    check_destinations(given.table, certificate=certificate, output=output, plot=plot)
    if prior is not None and (certificate, output) != (None, None):
        raise BadInput("--certificate and --output are about the nearest prior, not a --prior")
    found = _distance(given, (start, end), prior, budget)
    if isinstance(found, Distance):
        save_certificate(found.certificate, certificate, why_none="neither bound says anything")
        if output is not None:
            write_whole(output, found.prior.as_csv())
    if plot is not None:
        from verify.report.figures.distance import distance_figure
        from verify.report.figures.style import save

        save(distance_figure(found), plot)
    if as_json:
        print_json(found.as_json() | ({"latex": found.latex()} if latex else {}))
    elif latex:
        click.echo(found.latex())
    else:
        click.secho(found.headline(), bold=True)
        print_paragraph(found.explanation())
        if isinstance(found, Distance) and found.bounds.upper is not None:
            _print_prior(found)


def _distance(
    given: Given, ends: tuple[str | None, str | None], prior: str | None, budget: float
) -> "Distance | Gap":
    from verify.decide.nearest import distance, gap, table_distance

    if given.table is not None and prior is not None:
        return gap(given.tabulated(), prior, ends, budget)
    if given.table is not None:
        return table_distance(given.tabulated(), ends, budget)
    if None in ends:
        raise BadInput("a formula's distance needs an interval: give --from and --to")
    question: dict[str, Any] = {**given.formula, "interval": ends, "sigma": given.sigma}
    return distance(**question, prior=prior, budget=budget)


def _print_prior(found: "Distance") -> None:
    click.echo()
    if len(found.prior.atoms) > MOST_ATOMS:
        click.echo("For the prior's atoms and weights, use --output or --json.")
    else:
        print_table(("atom", "weight"), list(zip(*found.prior.shown(), strict=True)), right=2)
        click.echo("These are rounded. The bound is for the digits in --output and --json.")

"""`verify bayes`: a prior that gives the user's density or rule, or a proof that none does."""

from typing import TYPE_CHECKING

import click

from verify.cli.coq import coq_option, save_coq
from verify.cli.destinations import check_destinations, save_certificate
from verify.cli.output import (
    VERDICT_COLOURS,
    exit_unless_expected,
    json_option,
    print_json,
    print_paragraph,
)
from verify.cli.subject import Given, subject_options

if TYPE_CHECKING:
    from verify.decide import Answer


@click.command("bayes")
@subject_options
@click.option("--prior", metavar="F", help="A prior in mu, to be confirmed.")
@click.option("--certificate", metavar="OUT.json", help="Save the proof of the verdict.")
@coq_option
@click.option(
    "--expect",
    type=click.Choice(list(VERDICT_COLOURS), case_sensitive=False),
    metavar="VERDICT",
    help=f"Exit 1 unless the verdict is this one: {', '.join(VERDICT_COLOURS)}.",
)
@click.option("--plot", metavar="FILE", help="Draw the density, the rule and the prior or witness.")
@click.option("--latex", is_flag=True, help="Print a paragraph to paste into a paper.")
@click.option("--budget", metavar="SECONDS", default=20.0, help="Time for the search [20].")
@json_option
def command(
    given: Given,
    prior: str | None,
    certificate: str | None,
    coq: str | None,
    expect: str | None,
    plot: str | None,
    latex: bool,
    budget: float,
    as_json: bool,
) -> None:
    """Does some prior give this marginal density, or this posterior mean, of y given mu?

    The noise is N(mu, sigma^2), Poisson(mu) or Binomial(trials, mu).

    \b
    verify bayes --rule "tanh(y)"
    verify bayes --log-density "-y^2/4 - y^4/100" --certificate witness.json
    verify bayes --noise poisson --rule "(y + 1)/2"
    """
    from verify.cli.follow_up import LEAD, distance_command

    check_destinations(given.table, certificate=certificate, coq=coq, plot=plot)
    answer = _answer(given, prior, budget)
    save_certificate(answer.certificate, certificate, why_none="an undecided question has no proof")
    save_coq(answer, coq, budget)
    if plot is not None:
        from verify.report.figures.style import save
        from verify.report.figures.verdict import verdict_figure

        save(verdict_figure(answer), plot)
    follow_up = None if latex and not as_json else distance_command(given, answer)
    if as_json:
        document = answer.as_json() | ({"distance_command": follow_up} if follow_up else {})
        print_json(document | ({"latex": answer.latex()} if latex else {}))
    elif latex:
        click.echo(answer.latex())
    else:
        from verify.decide.answer import AS_AN_OPTION

        verdict, _, rest = str(answer).partition("\n")
        click.secho(verdict, bold=True, fg=VERDICT_COLOURS[verdict])
        for line in rest.split("\n"):  # a formula to be pasted stays on one line
            (click.echo if line.startswith(AS_AN_OPTION) else print_paragraph)(line)
        if follow_up:
            click.echo(f"{LEAD}\n  {follow_up}")
    exit_unless_expected(answer.verdict, expect)


def _answer(given: Given, prior: str | None, budget: float) -> "Answer":
    if given.table is None:
        from verify.decide import is_bayes

        return is_bayes(**given.formula, **given.noise, prior=prior, budget=budget)
    from verify.decide import table_verdict
    from verify.tables import read_tabulated

    return table_verdict(read_tabulated(given.table, **given.noise, **given.columns), budget, prior)

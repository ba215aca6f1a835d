"""`verify prove`: a proof of an inequality or an identity, or a point at which it fails."""

import gc

import click

from verify.cli.coq import coq_option, save_coq
from verify.cli.destinations import check_destinations, save_certificate
from verify.cli.output import exit_unless_expected, json_option, print_json, print_paragraph

COLOURS = {"true": "green", "false": "red", "undecided": "yellow"}


# A statement may begin with a minus sign, and even with -h.
@click.command(
    "prove", context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]}
)
@click.argument("statement")
@click.option(
    "--where", metavar="CONDITION", multiple=True, help='The region, as in "0 < x <= 1, y > x".'
)
@click.option("--certificate", metavar="OUT.json", help="Save the proof of the verdict.")
@coq_option
@click.option(
    "--expect",
    type=click.Choice(["true", "false"], case_sensitive=False),
    help="Exit 1 unless the verdict is this one.",
)
@click.option("--plot", metavar="FILE", help="Draw the two sides and their difference.")
@click.option("--latex", is_flag=True, help="Print the proof, to paste into a paper.")
@click.option("--budget", metavar="SECONDS", default=20.0, help="Time for the search [20].")
@json_option
@click.pass_context
def command(
    context: click.Context,
    statement: str,
    where: tuple[str, ...],
    certificate: str | None,
    coq: str | None,
    expect: str | None,
    plot: str | None,
    latex: bool,
    budget: float,
    as_json: bool,
) -> None:
    """Is STATEMENT true at every real point of the region?

    \b
    verify prove "1 - Phi(x) < phi(x)/x" --where "x > 0"
    verify prove "2 a b <= t a^2 + b^2/t" --where "t > 0" --certificate young.json
    """
    if statement == "-h":
        click.echo(context.get_help())
        return
    from verify.decide.prove import prove_statement

    check_destinations(None, certificate=certificate, coq=coq, plot=plot)
    proved = prove_statement(statement, " and ".join(where), budget)
    save_certificate(
        proved.certificate, certificate, why_none="an undecided statement has no proof"
    )
    save_coq(proved, coq, budget)
    if plot is not None:
        from verify.report.figures.inequality import inequality_figure
        from verify.report.figures.style import save

        save(inequality_figure(proved), plot)
    if as_json:
        print_json(proved.as_json() | ({"latex": proved.latex()} if latex else {}))
    elif latex:
        click.echo(proved.latex())
    else:
        click.secho(proved.verdict, bold=True, fg=COLOURS[proved.verdict])
        for line in proved.reason.split("\n"):
            print_paragraph(text := line.lstrip(), " " * (len(line) - len(text)))
    gc.freeze()
    exit_unless_expected(proved.verdict, expect)

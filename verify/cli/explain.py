"""verify explain: one claim, step by step."""

import sys
import textwrap
from typing import TYPE_CHECKING, Any

import click

from verify.cli.output import json_option, print_json, print_paragraph
from verify.cli.suite import check, coloured, load, run_options
from verify.errors import BadInput
from verify.explain.prose import plain
from verify.formula.wording import joined

if TYPE_CHECKING:
    from verify.claims import Evidence, Result, Run


@click.command()
@click.argument("names", nargs=-1, required=True, metavar="ID [FILE.py]...")
@click.option("--mutants", is_flag=True, help="Also show the wrong versions and their fate.")
@run_options
@json_option
def command(names: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Check one claim and show its statement, its steps and its code's location.

    For a claim of your own, name its file too.
    """
    ids = [name for name in names if not name.endswith(".py")]
    if len(ids) != 1:
        raise BadInput("explain takes one claim id; `verify list` shows them")
    catalogue, _ = load([name for name in names if name not in ids])
    run = check(catalogue, [catalogue[ids[0]]], typeset=True, **options)
    result = run.results[ids[0]]
    if as_json:
        from verify.report.summary import record

        print_json(record(run, result) | {"commentary": result.claim.commentary})
    else:
        _print_claim(run, result)
        _print_steps(result)
    sys.exit(0 if run.passed else 1)


def _print_claim(run: "Run", result: "Result") -> None:
    from verify.report.summary import MOST_RESTATED, SIMULATION

    claim = result.claim
    evidence = f" ({result.evidence}, {result.scope})" if result.scope else ""
    click.echo(f"{click.style(claim.id, bold=True)}: {coloured(result.fate)}{evidence}\n")
    print_paragraph(plain(claim.statement) + "\n")
    if 0 < len(result.main) <= MOST_RESTATED and not result.failure:
        lines = (joined(": ", [plain(s.says) * s.instance, s.checked]) for s in result.main)
        print_paragraph("\n".join(lines), f"{'Checked':10}")
        click.echo()
    for theorem, statement in result.in_coq.items():
        fate = "" if result.is_formal else ", which this run has not confirmed"
        click.echo(f"In Coq, as {theorem}{fate}:")
        click.echo(textwrap.indent(statement, "  ") + "\n")
    if claim.commentary:
        print_paragraph(plain(claim.commentary) + "\n")
    repair = run.catalogue.claims.get(f"{claim.id}.repair")
    for label, text in (
        *(("Assumes", hypothesis) for hypothesis in claim.hypotheses),
        ("Needs", claim.needs),
        ("Notation", joined("\n", result.notation)),
        ("Cites", f"{claim.cites}, which is not checked" if result.cites else ""),
        ("Repair", f"{repair.id}: {repair.in_full}" if repair else ""),
        ("Caution", SIMULATION if result.scope and result.evidence == "statistical" else ""),
        ("Source", claim.source),
        ("Rests on", ", ".join(claim.uses)),
        ("Code", claim.location),
    ):
        if text:
            print_paragraph(plain(text), f"{label:10}")


def _print_steps(result: "Result") -> None:
    from verify.report.summary import ROLES

    for number, step in enumerate(result.steps, 1):
        click.echo()
        level = step.level if step.outcome != "not shown" else ""
        note = ", ".join(filter(None, [step.outcome, level, ROLES.get(step.role)]))
        print_paragraph(f"{plain(step.says)} [{note}]".lstrip(), f"{number:2}. ")
        if not (result.is_formal and step in result.compiled):  # its statement stands above
            _print_account(step, " " * 6)
        for line in result.new_in(step):
            print_paragraph(line, " " * 6)
    for mutant in result.mutants or ():
        click.echo()
        fate = "caught" if mutant.caught else "NOT CAUGHT"
        print_paragraph(f"Mutant {fate}, {plain(mutant.description)}: {mutant.found}")
    if result.problem:
        click.echo()
        print_paragraph(f"FAILED: {result.problem}")


def _print_account(step: "Evidence", indent: str) -> None:
    """What was compared and what was found, or the steps that this one sums up."""
    if step.relation and not step.parts:
        print_paragraph(step.checked, indent)
    if step.remark:
        print_paragraph(step.remark, indent)
    for part in step.parts:
        if part.says:
            print_paragraph(plain(part.says), indent)
        _print_account(part, indent + "  " * bool(part.says))

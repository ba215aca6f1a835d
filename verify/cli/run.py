"""verify run: check claims, and print a table of the results."""

import sys
from typing import TYPE_CHECKING, Any

import click

from verify.cli.output import json_option, print_json, print_paragraph, print_table
from verify.cli.suite import check, coloured, load, run_options
from verify.errors import BadInput
from verify.explain.prose import plain
from verify.files import check_destination, write_whole

if TYPE_CHECKING:
    from verify.claims import Run


@click.command()
@click.argument("names", nargs=-1, metavar="[ID | TOPIC | FILE.py]...")
@click.option("--mutants", is_flag=True, help="Also run wrong versions, which must be caught.")
@click.option("--junit", "junit_file", metavar="FILE", help="Write the results as JUnit XML.")
@run_options
@json_option
def command(names: tuple[str, ...], junit_file: str | None, as_json: bool, **options: Any) -> None:
    """Check all the claims, or those named by id, by topic or by file."""
    if junit_file and junit_file.lower().endswith(".py"):
        raise BadInput(f"--junit needs the name of an XML file to write, not {junit_file}")
    check_destination(junit_file)
    run = check(*load(names), **options)

    from verify.report import junit, summary

    if junit_file:
        write_whole(junit_file, junit.junit(run))
    if as_json:
        print_json(summary.document(run))
    else:
        _print_results(run, options["mutants"])
        _print_problems(run)
        lines = [summary.counts(run), summary.levels(run), *map(plain, summary.citations(run))]
        lines += _mutant_lines(run) if options["mutants"] else []
        print_paragraph("\n".join(["", *filter(None, lines), *summary.headlines(run).values()]))
    sys.exit(0 if run.passed else 1)


def _print_results(run: "Run", mutants: bool) -> None:
    rows = []
    for id, result in run.results.items():
        evidence = str(result.evidence) if result.scope else ""
        row = [id, coloured(result.fate), evidence, result.scope]
        if mutants:
            tried = result.mutants or ()
            row.append(f"{sum(m.caught for m in tried)}/{len(tried)}" if result.scope else "")
        rows.append(row)
    print_table(["claim", "status", "evidence", "checked", *["mutants"] * mutants], rows, mutants)


def _print_problems(run: "Run") -> None:
    if refuted := [result for result in run.results.values() if result.status == "refuted"]:
        click.secho("\nFalse as written (`verify explain ID` shows the counterexample):", bold=True)
    for result in refuted:
        print_paragraph(f"{result.claim.id}: {plain(result.claim.statement)}", "- ")
        if repair := run.catalogue.claims.get(f"{result.claim.id}.repair"):
            print_paragraph(f"Repair: {plain(repair.in_full)}", "  ")
    for id, result in run.results.items():
        if result.problem:
            how = f": {result.failed_as}" if result.failed_as else ""
            click.secho(f"\nFAILED {id} ({result.claim.location}){how}", fg="red", bold=True)
            print_paragraph(f"{plain(result.claim.statement)}\n{result.problem}", "  ")
            if (step := result.attempt.unproved) is not None and step.example:
                print_paragraph(f"The example, to paste: {step.example}", "  ")
            if resting := [other for other in run.results if id in run.failed_foundations(other)]:
                print_paragraph(f"Resting on it, and so in doubt: {', '.join(resting)}", "  ")


def _mutant_lines(run: "Run") -> list[str]:
    lines = [f"Mutants: {sum(m.caught for m in run.mutants)} of {len(run.mutants)} caught."]
    if weak := [id for id, result in run.results.items() if result.mutant_failure]:
        lines.append(f"Not shown to be able to fail: {', '.join(weak)}.")
    return lines

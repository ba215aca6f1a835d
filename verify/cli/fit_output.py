"""What `verify fit` prints and writes."""

from typing import Any

import click
import numpy as np

from verify.cli.output import VERDICT_COLOURS, print_paragraph, print_table
from verify.estimators import Comparison, Fit, Simulation
from verify.estimators.columns import Observations
from verify.estimators.display import HEADER, cells, decimals, describe, number_cell
from verify.estimators.result import finite
from verify.estimators.sample import Array, Counts
from verify.explain.subjects import skipped_lines
from verify.files import write_whole
from verify.tables import write_results

Source = Observations | Simulation


def document(
    comparison: Comparison, source: Source, at: list[float], level: float
) -> dict[str, Any]:
    result = comparison.as_json(at, level)
    if isinstance(source, Observations):
        left_out = source.missing + source.uninformative
        names = {"column": source.column.name, "frequency": source.frequency_name}
        return result | names | {"left_out": left_out, "skipped_lines": source.table.skipped}
    for entry, fit in zip(result["fits"], comparison.results, strict=True):
        if isinstance(fit, Fit):
            entry |= {"loss": source.loss(fit), "risk": finite(source.risk(fit))}
    oracle = {"loss": source.loss(), "risk": source.risk(), "prior": source.oracle.parameters()}
    return result | {"oracle": oracle}


def print_report(comparison: Comparison, source: Source, at: list[float], level: float) -> None:
    print_paragraph(f"{describe(comparison.data)}. {' '.join(_provenance(source))}")
    click.echo()
    _show_comparison(comparison)
    if isinstance(source, Simulation):
        _show_risks(comparison, source)
    if not at and isinstance(comparison.data, Counts):
        least, most = comparison.data.y[[0, -1]]
        at = np.arange(least, min(most, least + 20) + 1).tolist()
    if at:
        _show_posterior(comparison, at, level)
    click.echo()
    for note in comparison.notes:
        print_paragraph(note, "- ")
    if len(comparison.results) == 1:
        _show_grounds(comparison.fits[0])


def _show_grounds(fit: Fit) -> None:
    """For a method on its own: why it is not Bayes, and what the distance rests on."""
    if fit.answer is not None and fit.verdict == "not-bayes":
        print_paragraph(f"Why it is not Bayes: {fit.answer.reason}", "- ")
    if fit.distance is not None:
        print_paragraph(f"{fit.distance.explanation()} --json gives the prior.", "- ")


def _provenance(source: Source) -> list[str]:
    if isinstance(source, Simulation):
        pairs = zip(source.oracle.weights, source.oracle.atoms, strict=True)
        prior = ", ".join(f"{weight:g} at {atom:g}" for weight, atom in pairs)
        return [f"They are simulated from the prior {prior}."]
    said = [f"They are column {source.column.name} of {source.table.source}."]
    if not source.table.has_header:
        said.append(f"It has no header, so line {source.column.lines[0]} is data.")
    if source.frequency_name is not None:
        said.append(f"Column {source.frequency_name} gives their frequencies.")
    if source.missing:
        said.append(f"Rows left out for a missing value: {source.missing:,}.")
    if source.uninformative:
        said.append(f"Rows left out for an infinite standard error: {source.uninformative:,}.")
    return [*said, *skipped_lines(source.table.skipped)]


def _show_comparison(comparison: Comparison) -> None:
    rows = [
        cells(result) if isinstance(result, Fit) else [result.method, "failed", *"----"]
        for result in comparison.results
    ]
    for row in rows:
        row[1] = click.style(row[1], fg=VERDICT_COLOURS.get(row[1]))
    if isinstance(comparison.data, Counts):  # distances and SURE are for normal noise
        print_table([*HEADER[:2], HEADER[3]], [[*row[:2], row[3]] for row in rows], right=1)
        return
    print_table(HEADER, rows, right=4)


def _show_risks(comparison: Comparison, simulation: Simulation) -> None:
    click.echo("\nSquared error against the truth")
    rows = []
    for fit in [*comparison.fits, None]:
        loss, risk = simulation.loss(fit), simulation.risk(fit)
        ratio = number_cell(risk / simulation.risk(), ".2f")
        rows.append([fit.method if fit else "oracle", number_cell(loss), number_cell(risk), ratio])
    print_table(
        ["method", "on these data", "risk on new data", "risk over oracle's"], rows, right=3
    )


def _show_posterior(comparison: Comparison, at: list[float], level: float) -> None:
    noise = ""
    if not isinstance(comparison.data, Counts) and not comparison.data.equal_noise:
        noise = f", at the median standard error, {comparison.data.sigma:g}"
    alone = len(comparison.fits) == 1
    interval = f" and {100 * level:g}% interval" if alone else ""
    click.echo(f"\nPosterior mean (sd){interval}{noise}")
    form = decimals(comparison.data)
    table = [["y", *(f"{y:.10g}" for y in at)]]
    for fit in comparison.fits:
        mean, sd, lower, upper = fit.estimate(at, level=level)
        table.append([fit.method, *_pairs("{} ({})", mean, sd, form)])
        if alone:
            table.append(["interval", *_pairs("{} to {}", lower, upper, form)])
    if len(at) > len(comparison.fits):
        table = [list(line) for line in zip(*table, strict=True)]
    print_table(table[0], table[1:], right=len(table[0]) - 1)


def _pairs(layout: str, first: Array, second: Array, form: str) -> list[str]:
    return [
        "undefined" if np.isnan(a) else layout.format(f"{a:{form}}", f"{b:{form}}")
        for a, b in zip(first, second, strict=True)
    ]


def write_rows(path: str, comparison: Comparison, source: Source, level: float) -> None:
    """Each row's mean, sd and interval, with the method's name added if there are several."""
    columns: dict[str, Array] = {}
    for fit in comparison.fits:
        suffix = "" if len(comparison.results) == 1 else f"_{fit.method.replace('-', '_')}"
        se = source.se if isinstance(source, Observations) else None
        names = (name + suffix for name in ("posterior_mean", "posterior_sd", "lower", "upper"))
        columns.update(zip(names, fit.estimate(source.y, se, level), strict=True))
    if isinstance(source, Observations):
        write_results(path, source.table, columns, source.used)
    else:
        columns = {"y": source.y, "truth": source.truth} | columns
        rows = np.column_stack(list(columns.values())).tolist()
        lines = [",".join(columns), *(",".join(map(repr, row)).replace("nan", "") for row in rows)]
        write_whole(path, "\n".join(lines) + "\n")

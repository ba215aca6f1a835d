"""verify fit: fit empirical Bayes estimators to a file or a simulation, and judge each."""

from pathlib import Path
from typing import Any

import click

from verify.cli.destinations import check_destinations, save_certificates
from verify.cli.output import json_option, print_json, progress
from verify.cli.reading import reading_options
from verify.errors import BadInput
from verify.files import check_destination


@click.command("fit")
@click.argument("file", required=False)
@click.option("--column", metavar="NAME", help="The column of values, if there are several.")
@click.option("--se", metavar="NAME", help="A column of standard errors, one for each value.")
@click.option("--independent", is_flag=True, help="Fit one prior for all standard errors.")
@click.option("--sigma", metavar="S", help="The noise's standard deviation.  [default: 1]")
@click.option("--counts", is_flag=True, help="The values are Poisson counts (implied by robbins).")
@click.option("--frequency", metavar="NAME", help="A column of frequencies, or none.")
@reading_options
@click.option(
    "--method",
    "methods",
    multiple=True,
    metavar="NAME",
    help="lindsey, spline, kde, npmle, convex-mle, score-matching, score-matching-convex, "
    "james-stein, hierarchical or robbins. Repeat it for several.  [default: all that apply]",
)
@click.option("--degree", type=int, metavar="K", help="Lindsey's degree.  [default: 7]")
@click.option("--bins", type=int, metavar="B", help="Bins for lindsey and spline.  [default: 120]")
@click.option("--df", type=int, help="The spline's degrees of freedom.  [default: 7]")
@click.option("--bandwidth", type=float, help="The kernel's width.  [default: σ/√log n]")
@click.option("--penalty", type=float, help="Score matching's ρ.  [default: 0.5 n^(-4/7)]")
@click.option("--toward-mean", is_flag=True, default=None, help="James–Stein's target is the mean.")
@click.option("--max-steps", type=int, help="The NPMLE's most Newton steps.  [default: 300]")
@click.option("--at", metavar="Y,Y,...", multiple=True, help="Show the posterior at these values.")
@click.option("--level", default=0.95, help="The intervals' probability.  [default: 0.95]")
@click.option("--output", metavar="FILE.csv", help="Write each row's mean, sd and interval.")
@click.option("--plot", metavar="FILE", help="Draw fits, prior and intervals (.png, .svg, .pdf).")
@click.option("--certificates", metavar="DIR", help="Save every certificate in this folder.")
@click.option("--budget", default=10.0, help="Most seconds for each verdict and each distance.")
@click.option(
    "--size", type=int, help="Without FILE: how many values to simulate.  [default: 2000]"
)
@click.option("--seed", type=int, help="Without FILE: the simulation's seed.  [default: 0]")
@json_option
def command(
    file: str | None,
    column: str | None,
    se: str | None,
    sigma: str | None,
    counts: bool,
    frequency: str | None,
    reading: dict[str, Any],
    methods: tuple[str, ...],
    at: tuple[str, ...],
    level: float,
    output: str | None,
    plot: str | None,
    certificates: str | None,
    size: int | None,
    seed: int | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Fit empirical Bayes estimators, say which are Bayes, and measure how far off the others are.

    FILE is CSV, TSV, aligned text or xlsx, or - for standard input. Without it, the methods run on
    a simulation whose truth is known, and are compared with the oracle.
    """
    from verify.cli import fit_output
    from verify.cli.number_list import read_numbers
    from verify.estimators import Simulation, compare, simulate
    from verify.estimators.catalogue import method_name
    from verify.estimators.columns import observations
    from verify.estimators.uncertainty import checked_level
    from verify.formula.reading import read_noise
    from verify.tables import read_table

    _check_outputs(file, output, plot, certificates)
    checked_level(level)
    names = [method_name(name) for text in methods for name in text.split(",")]
    counts = counts or "robbins" in names
    noise = None if sigma is None else float(read_noise(sigma).sd(128))
    points = read_numbers([word for word in ",".join(at).split(",") if word.strip()], "--at")
    source: fit_output.Source
    with progress(2) as done:
        if file is None:
            _refuse_unless("a FILE", column=column, se=se, frequency=frequency, **reading)
            source = simulate(2000 if size is None else size, seed or 0, noise or 1, counts)
        else:
            _refuse_unless("a simulation, which runs without FILE", size=size, seed=seed)
            source = observations(read_table(file, **reading), column, se, frequency, counts)
            options |= {"se": source.se, "frequency": source.frequency}
            options["row_name"] = source.column.place
        done(f"fitting {len(source.y):,} rows")
        comparison = compare(source.y, names, sigma=noise, counts=counts, **options)
    try:
        comparison.fits[0].posterior(points)
    except BadInput as error:
        raise BadInput(f"--at: {str(error).partition(': ')[2]}") from None
    with progress(len(comparison.fits)) as done:
        for fit in comparison.fits:
            done(f"judging {fit.method}")
            fit.as_json()  # the verdict, the distance and SURE are computed here, and kept

    if output is not None:
        fit_output.write_rows(output, comparison, source, level)
    if plot is not None:
        from verify.report.figures.fits import draw_fits
        from verify.report.figures.style import save

        oracle = source.oracle if isinstance(source, Simulation) else None
        save(draw_fits(comparison, oracle, level), plot)
    if certificates is not None:
        save_certificates(Path(certificates), comparison, [file, output, plot])
    if as_json:
        print_json(fit_output.document(comparison, source, points, level))
    else:
        fit_output.print_report(comparison, source, points, level)


def _check_outputs(
    file: str | None, output: str | None, plot: str | None, certificates: str | None
) -> None:
    check_destinations(file, output=output, plot=plot)
    if output is not None and Path(output).suffix.lower() in (".xlsx", ".xls", ".gz"):
        raise BadInput(f"cannot write {output}: --output writes CSV, so name it .csv")
    if certificates is not None and not Path(certificates).is_dir():
        if Path(certificates).exists():
            raise BadInput(f"--certificates needs a folder, and {certificates} is a file")
        check_destination(certificates)


def _refuse_unless(needed: str, **given: object) -> None:
    for name, value in given.items():
        if value is not None:
            raise BadInput(f"--{name} needs {needed}")

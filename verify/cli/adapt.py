"""`verify adapt`: empirical and hierarchical Bayes on a truth of the user's."""

import math
from typing import TYPE_CHECKING, Any

import click

from verify.cli.destinations import check_destinations
from verify.cli.output import json_option, print_json, print_paragraph, print_table, progress
from verify.cli.reading import reading_options
from verify.errors import BadInput

if TYPE_CHECKING:
    from verify.sequence import Study


@click.command("adapt", context_settings={"show_default": True})
@click.option(
    "--truth",
    required=True,
    help="A formula in j, a file of coefficients, or an example: self-similar, deceptive.",
)
@click.option("--column", help="The file's column of coefficients, if it has several.")
@reading_options
@click.option("--n", "sizes", default="1e4,1e6", metavar="N,N,...", help="Sample sizes.")
@click.option("--inflation", default=1.0, help="The factor on each ball's radius.")
@click.option("--repetitions", default=200, help="Data sets for each n.")
@click.option("--seed", default=0, help="The seed of the simulation.")
@click.option("--alpha-range", default="0.25,5", metavar="LOW,HIGH", help="Where α is sought.")
@click.option("--resolution", default=64, help="Blocks of coordinates in each octave of j.")
@click.option("--plot", metavar="FILE", help="Draw the results (.png, .svg or .pdf).")
@json_option
def command(
    truth: str,
    column: str | None,
    reading: dict[str, Any],
    sizes: str,
    alpha_range: str,
    plot: str | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Try empirical and hierarchical Bayes on your own truth.

    Data are Y_j = θ_j + ε_j/√n, and the prior is θ_j ~ N(0, j^(−1−2α)) with α unknown.
    """
    from verify.cli.number_list import read_numbers
    from verify.sequence import adapt, read_truth
    from verify.sequence.sources import names_a_file
    from verify.sequence.study import BATCH

    ns = read_numbers(sizes.split(","), "--n")
    ends = read_numbers(alpha_range.split(","), "--alpha-range")
    if len(ends) != 2:
        raise BadInput("--alpha-range takes two numbers, as in 0.25,5")
    check_destinations(truth if names_a_file(truth) else None, plot=plot)
    settings["alpha_range"] = tuple(ends)
    with progress(len(ns) * -(-settings["repetitions"] // BATCH)) as advance:
        study = adapt(read_truth(truth, column, **reading), ns, advance=advance, **settings)
    if plot is not None:
        from verify.report.figures.adaptation import adaptation
        from verify.report.figures.style import save

        save(adaptation(study), plot)
    if as_json:
        print_json(study.as_json() | {"notes": _notes(study)})
    else:
        _print(study)


def _size(n: float) -> str:
    """100, 5000, 1e4, 2.5e6."""
    mantissa, _, exponent = f"{n:.6e}".partition("e")
    return f"{float(mantissa):g}e{int(exponent)}" if n >= 1e4 else f"{n:g}"


def _print(study: "Study") -> None:
    print_paragraph(f"Truth: {study.truth.name}")
    print_paragraph(
        f"95% credible balls, inflation {study.inflation:g}. "
        f"Means over {study.repetitions} data sets, seed {study.seed}.\n"
    )
    rows = [
        [
            _size(r.n),
            r.method,
            f"{r.alpha:.3f}",
            f"{r.error:#.3g}",
            f"{r.radius:#.3g}",
            f"{r.coverage:.3f}",
            "{:.3f} to {:.3f}".format(*r.coverage_interval),
        ]
        for r in study.results
    ]
    print_table(["n", "method", "α", "error", "radius", "coverage", "95% interval"], rows, right=5)
    print_paragraph("\n" + "\n".join([*_tail_remarks(study), *_notes(study)]))


def _notes(study: "Study") -> list[str]:
    from verify.explain.subjects import skipped_lines

    return [*_coverage_remarks(study), *_limit_remarks(study), *skipped_lines(study.truth.skipped)]


def _coverage_remarks(study: "Study") -> list[str]:
    """Why the balls miss a truth whose tail passes its test."""
    worst = min(study.results, key=lambda result: result.coverage)
    similar = study.self_similarity
    if worst.coverage_interval[1] >= 0.9 or not (similar.holds or study.polished_tail.holds):
        return []
    remarks = [
        f"Coverage falls to {worst.coverage:.3f} all the same. Such a tail promises coverage only "
        "for large n and a large enough inflation, which depends on the truth. "
        f"At n = {_size(worst.n)} the {worst.method} balls need {worst.inflation_needed:.3g}."
    ]
    if similar.holds and similar.amplitude < 0.8 and worst.alpha > similar.beta:
        remarks.append(
            f"The truth's amplitude is {similar.amplitude:.2g} times the prior's at α = β. The "
            f"prior has no scale to fit, so α rises to {worst.alpha:.2f} in its place. That "
            "oversmooths: the bias grows, and the radius does not allow for it."
        )
    return remarks


def _tail_remarks(study: "Study") -> list[str]:
    from verify.sequence.tails import MODERATE

    tail, similar = study.polished_tail, study.self_similarity
    if tail.holds:
        polish = f"yes, with L = {tail.constant:.3g}."
    elif math.isinf(tail.constant):
        block = f"from j = {tail.worst} to {2 * tail.worst}"
        polish = f"no. There is no energy {block}, and more after."
    else:
        polish = f"not with L ≤ {MODERATE:g}. N = {tail.worst} needs L = {tail.constant:.3g}."
    if 0 < tail.last_failure < tail.last_examined / 2:
        polish += f"\nThe last N that fails is {tail.last_failure}."
    similarity = f"yes, with β = {similar.beta:.3g}." if similar.holds else "no."
    return [
        f"Polished tail for N up to {_size(tail.last_examined)}: {polish}",
        f"Self-similar on that range: {similarity}",
    ]


def _limit_remarks(study: "Study") -> list[str]:
    """What limits the figures: the ends of the range of α, and energy that is only bounded."""
    remarks = []
    results = [result for result in study.results if result.method == "empirical"]
    shares = [(r.n, {"lower": r.at_lowest_alpha, "upper": r.at_highest_alpha}) for r in results]
    for end, alpha in zip(("lower", "upper"), study.models[0].alpha_range, strict=True):
        if where := [f"{at[end]:.0%} at n = {_size(n)}" for n, at in shares if at[end] >= 0.1]:
            remarks.append(
                f"The likelihood is greatest at the {end} end, {alpha:g}, of --alpha-range in some "
                f"data sets: {', '.join(where)}."
            )
    if study.truth.doubt > 1e-3 * min(result.error for result in study.results) ** 2:
        remarks.append(
            f"Far out the energy is bounded, not summed: each squared error is known to "
            f"± {study.truth.doubt:.2g}. The intervals allow for that."
        )
    return remarks

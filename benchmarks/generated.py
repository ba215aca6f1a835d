"""Answers to formulas whose verdict and prior are known. Run: python benchmarks/generated.py"""

import argparse
import os
import statistics
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from measure import at_most, finish

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.decide.known import mixtures
from tests.decide.known.cases import case as closed_form
from tests.decide.known.judge import CHECKS, Judgement, check_pasted_prior, check_wrong_prior, judge

PROPOSALS = (check_pasted_prior, check_wrong_prior)  # each costs about as much as the verdict
# Each generator's cases, its checks, its number of seeds, and the percentage that may be undecided.
GENERATORS = {
    "closed forms": (closed_form, CHECKS, 10_000, 2),
    "mixtures": (mixtures.case, mixtures.CHECKS, 200, 5),
}


def judged(name: str, options: argparse.Namespace, seed: int) -> Judgement:
    case, every_check, *_ = GENERATORS[name]
    proposing = (seed - options.first) % options.propose_every == 0
    checks = [check for check in every_check if proposing or check not in PROPOSALS]
    return judge(seed, checks, options.budget, case)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=GENERATORS, help="run one generator")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, help="how many seeds")
    parser.add_argument("--processes", type=int, default=os.cpu_count())
    parser.add_argument("--budget", type=float, default=20, help="seconds for each verdict")
    parser.add_argument(
        "--propose-every", type=int, default=10, metavar="N", help="propose priors for 1 seed in N"
    )
    options = parser.parse_args()
    for name in [options.only] if options.only else GENERATORS:
        run(name, options)
    finish()


def run(name: str, options: argparse.Namespace) -> None:
    case, _, count, most = GENERATORS[name]
    seeds = range(options.first, options.first + (options.count or count))
    judgements = []
    with ProcessPoolExecutor(options.processes) as workers:
        for result in workers.map(partial(judged, name, options), seeds):
            judgements.append(result)
            if result.faults or result.verdict == "undecided":
                print("WRONG" if result.faults else "UNDECIDED", case(result.seed))
                notes = [f"{check}: {complaint}" for check, complaint in result.faults.items()]
                print(*(f"    {note}" for note in notes or [result.reason]), sep="\n", flush=True)

    verdicts = Counter(result.verdict for result in judgements)
    faults = Counter(check for result in judgements for check in result.faults)
    for label, count in [*verdicts.most_common(), *faults.most_common()]:
        print(f"{count:7,} {label}{' failed' * (label in faults)}")
    times, slowest = [j.seconds for j in judgements], max(judgements, key=lambda j: j.seconds)
    print(
        f"Processor time: {sum(times):.0f} s in all, a median of {statistics.median(times):.2f} s, "
        f"and {slowest.seconds:.1f} s for seed {slowest.seed}."
    )
    wrong = sum(bool(result.faults) for result in judgements)
    at_most(f"wrong answers, of {len(seeds):,} generated {name}", wrong, 0, "cases")
    at_most("undecided among them", 100 * verdicts["undecided"] / len(seeds), most, "%")


if __name__ == "__main__":
    main()

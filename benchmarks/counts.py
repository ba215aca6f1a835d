"""Verdicts on counts: their speed, and none wrong. Run: python benchmarks/counts.py"""

import argparse
import statistics
import sys
from collections import Counter
from pathlib import Path

from measure import at_most, command, finish

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.decide.counts.examples import AT_200_TRIALS, EVERYDAY
from tests.decide.counts.questions import judge, question


def whole_command(trials: int | None, kind: str, formula: str, verdict: str) -> float:
    noise = ("binomial", "--trials", str(trials)) if trials else ("poisson",)
    return command("bayes", f"--{kind}", formula, "--expect", verdict, "--noise", *noise)[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=500, help="how many seeds")
    options = parser.parse_args()

    times = [whole_command(*row) for row in EVERYDAY]
    at_most(f"the median of {len(times)} questions on counts", statistics.median(times), 1, "s")
    at_most("the slowest of them", max(times), 5, "s")
    times = [whole_command(200, *row) for row in AT_200_TRIALS]
    at_most(f"the slowest of {len(times)} verdicts at 200 trials", max(times), 5, "s")

    verdicts, wrong = Counter[str](), 0
    for seed in range(options.first, options.first + options.count):
        verdict, fault, _ = judge(seed)
        verdicts[verdict] += 1
        wrong += fault is not None
        if fault or verdict == "undecided":
            print(f"seed {seed}: {fault or verdict}", question(seed)[:3])
    print(", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common()))
    at_most(f"wrong answers, of {options.count:,} generated questions", wrong, 0, "cases")
    at_most("undecided among them", 100 * verdicts["undecided"] / options.count, 2, "%")
    finish()


if __name__ == "__main__":
    main()

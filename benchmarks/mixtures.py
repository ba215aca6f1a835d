"""How long the priors of the shrinkage literature take. Run: python benchmarks/mixtures.py"""

import csv
import statistics
import tempfile
from pathlib import Path

from measure import at_most, command, finish

CASES = Path(__file__).resolve().parents[1] / "tests" / "decide" / "prior" / "literature.tsv"


def main() -> None:
    with CASES.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    verdicts, rechecks = [], []
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "witness.json")
        for row in rows:
            subject = f"--{row['kind']}", row["formula"], "--sigma", row["sigma"]
            options = "--expect", row["verdict"], "--certificate", path
            verdicts.append(command("bayes", *subject, *options)[0])
            rechecks.append(command("recheck", path)[0])
    at_most(f"verify bayes, the slowest of {len(rows)} from the literature", max(verdicts), 5, "s")
    at_most("verify bayes, their median", statistics.median(verdicts), 1, "s")
    at_most("verify recheck, the slowest of them", max(rechecks), 1, "s")
    finish()


if __name__ == "__main__":
    main()

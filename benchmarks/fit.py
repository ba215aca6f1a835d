"""The estimators' speed and memory: python benchmarks/fit.py

The baseline is R's mixsqp. Unless Rscript already has it, micromamba installs both from
conda-forge into the user's cache folder, for this comparison only.
"""

import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
import timeit
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from measure import at_least, at_most, command, finish, seconds

from verify.estimators import fit
from verify.estimators.catalogue import NORMAL

MIXSQP = """
y <- scan(commandArgs(TRUE)[1], quiet = TRUE)
invisible(loadNamespace("mixsqp"))
time <- system.time({
  L <- dnorm(outer(y, seq(min(y), max(y), length.out = 300), "-"))
  w <- mixsqp::mixsqp(L, control = list(verbose = FALSE))$x
})
cat(time[["elapsed"]], format(mean(log(L %*% w)), digits = 16))
"""


def z_scores(n, se=1.0):
    """Nine effects in ten are zero, and the rest are N(0, 9)."""
    random = np.random.default_rng(0)
    y = se * random.standard_normal(n)
    y[: n // 10] += random.normal(0, 3, n // 10)
    return y


def rscript():
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "tweedie-verify" / "r"
    for program in (shutil.which("Rscript"), shutil.which(cache / "bin" / "Rscript")):
        probe = [program, "-e", "library(mixsqp)"]
        if program and subprocess.run(probe, capture_output=True).returncode == 0:
            return program
    if not shutil.which("micromamba"):
        sys.exit("The comparison needs Rscript with mixsqp, or micromamba to install them.")
    install = ["micromamba", "create", "-y", "-q", "-p", cache, "-c", "conda-forge"]
    subprocess.run([*install, "r-base", "r-mixsqp"], check=True, stdout=sys.stderr)
    return cache / "bin" / "Rscript"


def against_mixsqp(folder):
    y, path = z_scores(100_000), folder / "large.txt"
    np.savetxt(path, y)
    output = subprocess.run([rscript(), "-e", MIXSQP, path], capture_output=True)
    if output.returncode:
        sys.exit(output.stderr.decode())
    theirs, likelihood = map(float, output.stdout.split()[-2:])
    ours, fitted = seconds(lambda: fit(y)), fit(y)
    name = f"NPMLE, n = 1e5: {ours:.3f} s against mixsqp's {theirs:.1f} s"
    at_least(name, theirs / ours, 50, "times")
    at_most("its gap", fitted.kkt_gap, 1e-6, "")
    at_least(
        "its mean log-likelihood over mixsqp's", fitted.mean_log_likelihood - likelihood, 0, ""
    )


def ten_million():
    y = z_scores(10_000_000)
    start = time.perf_counter()
    gap = fit(y).kkt_gap
    elapsed = time.perf_counter() - start
    return elapsed, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, gap


def in_a_fresh_process():
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        elapsed, megabytes, gap = pool.submit(ten_million).result()
    at_most("NPMLE, n = 1e7, with its gap", elapsed, 5, "s")
    at_most("its process's peak memory", megabytes, 1000, "MB")
    at_most("its gap", gap, 1e-6, "")


def whole_command(folder):
    np.savetxt(folder / "z.txt", z_scores(6000))
    elapsed, _ = command("fit", str(folder / "z.txt"), "--output", str(folder / "out.csv"))
    at_most("verify fit: all methods on 6,000 z-scores, with intervals", elapsed, 10, "s")

    se = np.exp(np.random.default_rng(1).uniform(-1, 1, 1_000_000))
    rows, path = np.column_stack([z_scores(len(se), se), se]), folder / "rows.csv"
    np.savetxt(path, rows, fmt="%.6f", delimiter=",", header="y,se", comments="")
    elapsed, peak = command("fit", str(path), "--se", "se", "--output", str(folder / "out.csv"))
    at_most("verify fit: a million rows with standard errors and --output", elapsed, 20, "s")
    at_most("its peak memory", peak, 1000, "MB")


def cost(y, method, se):
    """Processor seconds and peak bytes to fit, and to give every row its mean, sd and interval."""

    def work():
        fit(y, method, se=se).estimate(y, se)

    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return np.array([min(timeit.repeat(work, number=1, repeat=2, timer=time.process_time)), peak])


def growth():
    """Ten times the data may cost ten times as much, and a little more for sorting and caches."""
    for name in [*NORMAL, "npmle with standard errors", "robbins"]:
        costs = []
        for n in (100_000, 1_000_000):
            random = np.random.default_rng(1)
            se = np.exp(random.uniform(-1, 1, n)) if "errors" in name else None
            y = z_scores(n, 1.0 if se is None else se)
            costs.append(
                cost(random.poisson(y**2) if name == "robbins" else y, name.split()[0], se)
            )
        slower, larger = np.log10(costs[1] / costs[0])
        at_most(f"{name}: time as a power of n ({costs[1][0]:.2f} s at 1e6)", slower, 1.2, "")
        at_most(f"{name}: memory as a power of n ({costs[1][1] / 1e6:.0f} MB)", larger, 1.02, "")


def outliers():
    y = z_scores(100_000)
    plain, wild = (seconds(partial(fit, data)) for data in (y, np.append(y, [400, -1e5, 1e9])))
    at_most("NPMLE: time with three far outliers, over time without", wild / plain, 1.5, "times")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        against_mixsqp(Path(scratch))
        in_a_fresh_process()
        whole_command(Path(scratch))
    growth()
    outliers()
    finish()

"""The whole suite, and the start-up of the command."""

import statistics

from measure import at_most, command, finish

from verify.claims.workers import DEFAULT_PROCESSES

seconds, megabytes = command("run")
processes = 1 + DEFAULT_PROCESSES
at_most("`verify`, every claim", seconds, 15, "s")
at_most(f"its memory: {processes} processes × the largest", processes * megabytes, 1024, "MB")
paper = ("tweedie", "west", "risk", "polynomial", "convexity", "heat")
at_most("the six topics of the paper's mathematics", command("run", *paper)[0], 30, "s")
at_most("`verify --help`", statistics.median(command("--help")[0] for _ in range(9)), 0.3, "s")
finish()

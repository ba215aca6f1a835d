"""The nearest Bayes rule: how far a formula or a table is from it, and whether a table is one."""

from verify.decide.nearest.from_prior import Gap, gap
from verify.decide.nearest.of_formula import distance
from verify.decide.nearest.of_table import table_distance
from verify.decide.nearest.result import Distance
from verify.decide.nearest.verdict import table_verdict

__all__ = ["Distance", "Gap", "distance", "gap", "table_distance", "table_verdict"]

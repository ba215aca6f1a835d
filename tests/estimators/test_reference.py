"""Agreement with R's glm, locfdr and mixsqp."""

import csv

import numpy as np
import pytest

from verify.estimators import fit
from verify.tables import read_table

COLUMNS = {"prostate": ("z", None), "hiv": ("z", None), "neighborhoods": ("p25_coef", "p25_se")}


def fitted(shared, name, method="npmle", **options):
    table = read_table(shared / "data" / f"{name}.csv")
    y, se = (column and table.column(column).numbers() for column in COLUMNS[name])
    return fit(y, method, se=se, independent=True, **options)  # as R fits it


def reference(shared, name):
    return list(csv.DictReader((shared / "data/reference" / name).read_text().splitlines()))


@pytest.mark.parametrize("data", ["prostate", "hiv"])
@pytest.mark.parametrize("name", ["lindsey-2", "lindsey-7", "npmle"])
def test_posterior_means(shared, data, name):
    rows = reference(shared, "posterior_means.csv")
    rows = [row for row in rows if (row["data"], row["method"]) == (data, name)]
    y, expected = ([float(row[key]) for row in rows] for key in ("y", "posterior_mean"))
    method, _, degree = name.partition("-")
    result = fitted(shared, data, method, degree=int(degree) if degree else None)
    assert len(y) == 8
    assert result.posterior_mean(y) == pytest.approx(expected, abs=1e-6 if degree else 0.02)


@pytest.mark.parametrize("data", COLUMNS)
def test_the_npmle_is_at_least_as_likely_as_mixsqps(shared, data):
    (row,) = (row for row in reference(shared, "npmle.csv") if row["data"] == data)
    result = fitted(shared, data)
    assert result.data.n == int(row["n"])
    assert 0 <= result.mean_log_likelihood - float(row["mean_log_likelihood"]) < 1e-4
    assert result.optimal


def test_the_spline_is_locfdrs(shared):
    rows = reference(shared, "locfdr_prostate.csv")
    x, f = (np.array([float(row[key]) for row in rows]) for key in ("x", "f"))
    ratio = fitted(shared, "prostate", "spline", bins=len(x)).posterior(x).log_marginal - np.log(f)
    assert np.ptp(ratio) < 1e-6

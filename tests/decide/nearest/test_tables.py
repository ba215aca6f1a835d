import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import norm

from tests.decide.nearest.honest_tables import honest_table
from verify.decide.nearest import table_distance, table_verdict
from verify.errors import BadInput
from verify.kernel.recheck import recheck
from verify.tables import read_tabulated, tabulate

PLENTY = 300
Y = np.linspace(-3, 3, 61)

STORAGE = {
    "3 digits": lambda values: [f"{value:.3g}" for value in values],
    "3 digits, padded": lambda values: [f"{float(f'{value:.3g}'):.18e}" for value in values],
    "3 digits in float32": lambda values: np.float32([f"{value:.3g}" for value in values]),
    "4 decimals": lambda values: [f"{value:.4f}" for value in values],
    "5 decimals, by savetxt": lambda values: [f"{value:.18e}" for value in np.round(values, 5)],
    "5 decimals in float32": lambda values: np.float32(np.round(values, 5)),
    "float32": np.float32,
    "double": np.float64,
}


@settings(max_examples=60)
@given(
    seed=st.integers(0, 10**6),
    kind=st.sampled_from(["density", "density", "log_density", "rule"]),
    storage=st.sampled_from(list(STORAGE)),
    regular=st.booleans(),
    round_y=st.booleans(),
)
def test_a_true_marginal_is_consistent_however_it_is_stored(seed, kind, storage, regular, round_y):
    random = np.random.default_rng(seed)
    sigma, count, reach = (
        random.choice([1, 0.5, 3]),
        random.choice([9, 40, 128]),
        random.uniform(2, 8),
    )
    y = np.linspace(-reach, reach, count) if regular else random.uniform(-reach, reach, count)
    means = random.normal(0, 2, random.integers(1, 5))
    variances = 1 + random.choice([0, 0, 0.3, 2], len(means))
    parts = random.dirichlet(np.ones(len(means))) * np.exp(
        -((y[:, None] - means) ** 2) / 2 / variances
    )
    m = parts.sum(axis=1)
    values = {
        "density": m * random.choice([1, 500]),
        "log_density": np.log(m),
        "rule": sigma * (y + (parts * (means - y[:, None]) / variances).sum(axis=1) / m),
    }[kind]
    printed = np.array(STORAGE[storage if round_y else "double"](sigma * y))
    rows = random.permutation(np.unique(printed.astype(float), return_index=True)[1])
    stored = {kind: np.array(STORAGE[storage](values))[rows]}
    table = tabulate(printed[rows], **stored, sigma=float(sigma))
    assert table_verdict(table, PLENTY).verdict == "consistent"


@pytest.mark.parametrize("storage", STORAGE)
@pytest.mark.parametrize("y", [np.linspace(-5, 5, 512), np.linspace(-7.95, 7.95, 160)], ids=len)
def test_a_single_atom_leaves_no_room_for_a_narrow_tolerance(y, storage):
    table = tabulate(STORAGE[storage](y), density=STORAGE[storage](np.exp(-y * y / 2) / 2.5066))
    assert table_verdict(table, PLENTY).verdict == "consistent"


@pytest.mark.parametrize("kind", ["density", "log_density"])
def test_a_far_tail_alone_in_float32(kind):
    y = np.linspace(10, 20, 51)
    values = np.float32(np.exp(-y * y / 2) if kind == "density" else -y * y / 2)
    assert table_verdict(tabulate(y, **{kind: values}), PLENTY).verdict == "consistent"


def test_a_value_that_was_rounded_twice():
    y = np.linspace(-5, 5, 101)  # at 1.1, 0.00001352 becomes 0.0000135 and then 0.000013
    density = np.exp(-((y + 3.437) ** 2) / 2) / np.sqrt(2 * np.pi)
    table = tabulate(y, density=[f"{float(f'{value:.3g}'):.6f}" for value in density])
    assert table_verdict(table, PLENTY).verdict == "consistent"


@pytest.mark.parametrize(("variance", "end", "rows"), [(1.1, 2, 41), (1.3, 1, 21), (1.3, 2, 501)])
def test_a_smooth_table_with_all_its_digits(variance, end, rows):
    y = np.linspace(-end, end, rows)
    table = tabulate(y, density=np.exp(-y * y / 2 / variance))
    assert table_verdict(table, PLENTY).verdict == "consistent"


def test_a_marginal_computed_in_float32():
    y = np.linspace(-12, 12, 241, dtype=np.float32)
    table = tabulate(list(map(str, y)), density=list(map(str, np.exp(-y * y / 2))))
    assert table_verdict(table, PLENTY).verdict == "consistent"


def test_rounded_y_needs_and_gets_its_tolerance():
    y = np.linspace(-5, 5, 512)
    table = tabulate(STORAGE["3 digits"](y), density=STORAGE["3 digits"](np.exp(-y * y / 4)))
    answer = table_verdict(table, PLENTY)
    assert answer.verdict == "consistent" and "each y by up to" in answer.reason
    exact = tuple(row._replace(y_tolerance=0) for row in table.rows)
    assert table_verdict(type(table)("density", exact, table.noise), PLENTY).verdict == "not-bayes"


@pytest.mark.parametrize("seed", range(30))
def test_an_honest_table_is_consistent(seed):
    assert table_verdict(honest_table(seed), PLENTY).verdict == "consistent"


@pytest.mark.parametrize("kind", ["density", "log_density"])
@pytest.mark.parametrize(
    ("start", "stored"), [(-9, np.float64), (5, np.float64), (-9, np.float32)], ids=str
)
def test_cancellation_does_not_convict_a_density(kind, start, stored):
    y = np.linspace(start, 9, 10 * (9 - start) + 1)
    m = (stored(norm.cdf(y + 1)) - stored(norm.cdf(y - 1))) / 2
    with np.errstate(divide="ignore"):
        table = tabulate(y, **{kind: m if kind == "density" else np.log(m)})
    assert table_verdict(table, PLENTY).verdict == "consistent"


def test_a_density_may_cancel_to_just_below_zero():
    y = np.linspace(-12, 12, 121)
    m = norm.cdf(y + 1) + norm.sf(y - 1) - 1 - 1e-16 * (y > 10)
    assert m.min() < 0 and table_verdict(tabulate(y, density=m), PLENTY).verdict == "consistent"


@pytest.mark.parametrize("cut", [7, 9, 10])  # the density there is 5e-6, 2e-9, 1e-11 of its peak
def test_a_light_tail_is_not_mistaken_for_cancellation(cut):
    y = np.linspace(-12, 12, 121)
    m = np.exp(-y * y / 4 - np.maximum(abs(y) - cut, 0) ** 2)
    assert table_verdict(tabulate(y, density=m), PLENTY).verdict == "not-bayes"


@pytest.mark.parametrize(
    ("y", "places"),
    [
        (np.linspace(0, 10, 1000)[:400], 2),
        (np.linspace(-10, 10, 1000)[400:700], 2),
        (np.linspace(0, 10, 100)[:40], 1),
        (np.linspace(-np.pi, np.pi, 63), 1),
        (np.arange(4) * np.pi / 2, 2),
    ],
)
def test_a_grid_that_only_looks_even(y, places):
    printed = [f"{value:.{places}f}" for value in y]
    for column in {"density": norm.pdf(y)}, {"log_density": norm.logpdf(y)}, {"rule": np.tanh(y)}:
        assert table_verdict(tabulate(printed, **column), PLENTY).verdict == "consistent"


@pytest.mark.parametrize("step", [1, 0.5, 0.25, 0.1, 0.01])
@pytest.mark.parametrize("start", [-3, 0])
def test_a_printed_grid_does_not_hide_a_variance_that_is_two_percent_short(start, step):
    y = np.arange(start, 3 + step / 2, step)
    table = tabulate([f"{value:.2f}" for value in y], density=np.exp(-y * y / 2 / 0.98))
    assert table_verdict(table, PLENTY).verdict == "not-bayes"


def test_the_prior_reproduces_the_table():
    m = np.exp(-((Y + 1) ** 2) / 2) + 3 * np.exp(-((Y - 1.3) ** 2) / 2)
    answer = table_verdict(tabulate(Y, density=m), PLENTY)
    assert "the y values count as exact" in answer.reason
    fitted = np.exp(-((Y[:, None] - answer.prior.atoms) ** 2) / 2) @ answer.prior.weights
    assert np.median(abs(fitted / m / np.median(fitted / m) - 1)) < 2e-6


@pytest.mark.parametrize("storage", STORAGE)
@pytest.mark.parametrize(
    "column",
    [
        {"density": np.exp(-Y * Y / 1.8)},
        {"density": np.exp(-abs(Y))},
        {"log_density": -Y * Y / 4 - Y**4 / 100},
        {"rule": np.sign(Y) * np.maximum(abs(Y) - 1, 0)},
    ],
    ids=["narrow", "Laplace", "quartic", "soft"],
)
def test_an_impostor_is_convicted(column, storage):
    stored = {kind: STORAGE[storage](values) for kind, values in column.items()}
    answer = table_verdict(tabulate(Y, **stored), PLENTY)
    assert answer.verdict == "not-bayes" and recheck(answer.certificate).valid


def test_a_conviction_by_the_outer_rows_gives_the_range_that_is_consistent():
    y = np.linspace(-8, 8, 161)  # the prior is uniform, and the denominator cancels near y = 8
    rule = y + (norm.pdf(y + 1) - norm.pdf(y - 1)) / (norm.cdf(y + 1) - norm.cdf(y - 1))
    answer = table_verdict(tabulate(y, rule=rule), PLENTY)
    low, high = answer.as_json()["consistent_range"]
    assert answer.verdict == "not-bayes" and low == -8 and 6.5 < high < 8
    assert "outer rows alone" in answer.reason and f"from -8 to {high:g} are" in answer.reason
    assert table_verdict(tabulate(y[y <= high], rule=rule[y <= high]), PLENTY).prior is not None


@pytest.mark.parametrize("kind", ["density", "log_density"])
def test_both_tails_may_be_at_fault(kind):
    y = np.linspace(-8, 8, 81)
    log_m = -y * y / 4 - 3 * ((y < -5.1) | (y > 6.1))
    table = tabulate(y, **{kind: np.exp(log_m) if kind == "density" else log_m})
    assert table_verdict(table, PLENTY).consistent_range == pytest.approx((-5, 6))


@pytest.mark.parametrize("y", [Y, Y + 2.5, 3 * Y])
def test_a_fault_at_the_peak_is_not_blamed_on_the_outer_rows(y):
    answer = table_verdict(tabulate(y, density=np.exp(-abs(y))), PLENTY)
    assert answer.verdict == "not-bayes" and "outer" not in answer.reason
    assert "consistent_range" not in answer.as_json()


def test_convexity_is_not_enough():
    table = tabulate(Y, log_density=-Y * Y / 4 - 0.003 * Y**4)  # c″ > 0.17 on every row
    assert table_verdict(table, PLENTY).verdict == "not-bayes"


def test_a_density_counts_up_to_any_factor():
    for variance, verdict in (2, "consistent"), (0.9, "not-bayes"):
        table = tabulate(Y, density=1e-60 * np.exp(-Y * Y / 2 / variance))
        assert table_verdict(table, PLENTY).verdict == verdict


def test_a_weight_that_underflows_is_still_handed_over():
    y = np.linspace(-1, 60, 62)
    log_m = np.logaddexp(-y * y / 2, -900 - (y - 60) ** 2 / 2)
    prior = table_verdict(tabulate(y, log_density=log_m), PLENTY).prior
    assert prior.as_json()["log_weights"][-1] == pytest.approx(-900, abs=10)


def test_a_negative_density_is_not_bayes():
    answer = table_verdict(tabulate([0, 1, 2], density=[0.41, -0.21, 0.33]), PLENTY)
    assert answer.verdict == "not-bayes"


@pytest.mark.parametrize("kind", ["density", "log_density", "rule"])
@pytest.mark.parametrize("rows", [1, 2])
def test_a_very_short_table_is_consistent(kind, rows):
    table = tabulate([0, 1][:rows], **{kind: [0.25, 0.75][:rows]})
    assert table_verdict(table, PLENTY).verdict == "consistent"


def test_with_no_time_a_table_is_undecided():
    assert table_verdict(tabulate(Y, density=np.exp(-Y * Y / 4)), 1e-9).verdict == "undecided"


@pytest.mark.parametrize(
    "column", [{"rule": Y / 2 - 0.04 * Y**3}, {"density": 7 * np.exp(-Y * Y / 4 - Y**4 / 100)}]
)
def test_a_table_has_its_formulas_distance(column):
    found = table_distance(tabulate(Y, **column), budget=PLENTY)
    # Means between rows stop half a step short of the ends, where the rule falls fastest.
    assert found.lower == pytest.approx(0.1694 if "rule" in column else 0.154, rel=0.03)
    assert found.lower <= abs(found.rule - found.nearest).max() <= found.upper <= 1.03 * found.lower
    assert recheck(found.certificate).valid


def test_only_the_rows_in_the_interval_count():
    table = tabulate(Y, rule=-Y / 3)
    assert table_distance(table, (None, "0"), PLENTY).upper == pytest.approx(0.5, rel=0.01)
    with pytest.raises(BadInput, match="needs a row"):
        table_distance(table, (7, 8))


def test_rounding_alone_gives_no_lower_bound():
    y = np.linspace(-8, 8, 81)
    found = table_distance(tabulate(y, density=STORAGE["4 decimals"](np.exp(-y * y / 4) / 3.545)))
    assert found.lower == 0 and "lower" not in found.certificate.witness
    assert "consistent with a prior" in str(found) and "left out" in str(found)


def test_locfdr_output_as_it_is(shared):
    table = read_tabulated(shared / "data" / "reference" / "locfdr_prostate.csv")
    assert table_verdict(table, PLENTY).verdict == "not-bayes"
    found = table_distance(table, budget=PLENTY)
    assert 0.04 < found.lower <= found.upper <= 1.05 * found.lower


def test_the_longest_table_is_within_the_checkers_limit():
    y = np.sort(np.random.default_rng(0).uniform(-3, 3, 20_000))
    table = tabulate([f"{at:.9f}" for at in y], log_density=STORAGE["4 decimals"](-y * y / 6))
    answer = table_verdict(table, PLENTY)
    assert answer.verdict == "consistent"
    assert len(answer.certificate.witness["shifts"]) == len(table.rows) >= 19_999  # two y coincide

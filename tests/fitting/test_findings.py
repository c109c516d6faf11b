import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from fitting.analysis import Analysis
from fitting.choices import Choices
from fitting.inference import Confidence
from fitting.solve import fit
from reading.column import Column
from reading.table import Table, read_table
from views.diagnostic_charts import lines_in_box
from views.findings import advice_on


def kinds_found(x, y, **choices):
    cells = pa.array([""] * 2)
    named = {f"x{at}": values for at, values in enumerate(np.atleast_2d(x))} | {"y": y}
    columns = [Column(n, at, cells, "number", v) for at, (n, v) in enumerate(named.items(), 1)]
    table = Table(columns, np.arange(len(y)) + 2, [], 1, "", "", "", (), ())
    model = fit(table, Choices("y", tuple(named)[:-1], **choices))
    return [each.finding.kind for each in advice_on(Analysis(table, model, Confidence()))]


@pytest.mark.parametrize(
    ("name", "titles", "lines"),
    [
        ("I", [], []),
        ("II", ["A curve was missed"], []),
        ("III", ["One row drives the fit"], [4]),
        ("IV", ["One row drives the fit"], [9]),
    ],
)
def test_each_of_anscombes_sets_gets_its_own_finding(shared, fitted, name, titles, lines):
    frame = pd.read_csv(shared / "data/real/anscombe.csv").query("dataset == @name")
    found = fitted(frame[["x", "y"]].to_csv(index=False).encode())["findings"]
    assert [each["message"].partition(".")[0] for each in found] == titles
    assert [line for each in found for line in each["lines"]] == lines


@pytest.mark.parametrize(
    ("rows", "features"),
    [(3, 1), (5, 1), (6, 3), (8, 1), (11, 1), (12, 5), (30, 2), (100, 13), (1000, 3), (20_000, 1)],
)
def test_fewer_than_one_well_behaved_fit_in_ten_gets_any_finding(rows, features):
    random, flagged = np.random.default_rng(rows), []
    for trial in range(300 if rows < 1000 else 60):
        draw = [random.normal, random.uniform, random.exponential][trial % 3]
        x = draw(size=(features, rows))
        x = x[:, x[0].argsort()] if trial % 2 else x
        flagged.append(bool(kinds_found(x, 3 * x.sum(axis=0) + random.normal(size=rows))))
    assert np.mean(flagged) < 0.1


def faulty(kind, random, rows):
    x, noise = np.sort(random.uniform(1, 10, rows)), random.normal(size=rows)
    if kind == "curve":
        return x, np.exp(x / 3) + noise
    if kind == "spread":
        return x, 2 * x + x * noise
    if kind == "outlier":
        return x, 2 * x + noise + 40 * (x == x[-2])
    if kind == "leverage":
        x[5] = 1e5
        return x, 2 * x + noise
    if kind == "overlap":
        return [x, x + random.normal(0, 0.2, rows)], x + noise
    return random.permutation(x), np.convolve(noise, 0.7 ** np.arange(20))[:rows]


@pytest.mark.parametrize("rows", [100, 5000])
@pytest.mark.parametrize(
    "kind", ["curve", "spread", "outlier", "leverage", "overlap", "neighbours"]
)
def test_a_planted_fault_is_found_and_is_seldom_taken_for_another(kind, rows):
    random = np.random.default_rng(rows)
    found = [kinds_found(*faulty(kind, random, rows)) for _ in range(30)]
    assert np.mean([kind in each for each in found]) >= 0.9
    assert np.mean([each == [kind] for each in found]) >= 0.8


def test_the_powers_of_one_feature_do_not_overlap_and_the_right_degree_ends_the_curve():
    random = np.random.default_rng(0)
    x = np.array([random.uniform(2000, 2020, 200), random.normal(size=200)])
    y = (x[0] - 2005) ** 2 + x[1] + random.normal(size=200)
    assert (kinds_found(x, y)[0], kinds_found(x, y, degree=2)) == ("curve", [])


def test_a_file_sorted_by_its_target_has_no_correlated_neighbours():
    x, noise = np.random.default_rng(0).normal(size=(2, 300))
    order = (x + noise).argsort()
    assert kinds_found(x[order], (x + noise)[order]) == []


@pytest.mark.parametrize("column", [0, 1])
@pytest.mark.parametrize("slips", [1, 2, 3])
def test_slips_of_the_decimal_point_do_not_hide_each_other_or_pass_for_a_curve(column, slips):
    random, found = np.random.default_rng(slips), []
    for _ in range(30):
        x = random.uniform(1, 10, 30)
        table = np.array([x, 25 + 9 * x + random.normal(0, 6, 30)])
        table[column, :slips] *= 100
        found.append(kinds_found(*table))
    assert np.mean([each == ["outlier"] for each in found]) >= 0.85


def test_a_random_walk_has_correlated_neighbours_whatever_curve_it_seems_to_take():
    walks = np.random.default_rng(0).normal(size=(20, 200)).cumsum(axis=1)
    assert all("neighbours" in kinds_found(np.arange(200.0), walk) for walk in walks)


def test_a_box_on_a_sampled_chart_takes_every_row_in_it():
    x, noise = np.random.default_rng(0).normal(size=(2, 5000))
    frame = pd.DataFrame({"x": x, "y": x + noise + 30 * (np.arange(5000) < 1500)})
    table = read_table(frame.to_csv(index=False).encode())
    analysis = Analysis(table, fit(table, Choices()), Confidence())
    for box in [
        "fit,-9,9,50,15",
        "residuals,-99,99,5,50",
        "leverage,0,1,0.5,9",
        "quantiles,-9,9,0.5,9",
    ]:
        assert lines_in_box(analysis, box).tolist() == list(range(2, 1502))


def test_a_far_row_drives_the_fit_even_where_it_lies_on_the_line():
    random = np.random.default_rng(0)
    x = np.append(random.normal(170, 8, 25), 8.0)
    assert kinds_found(x, 0.4 * x + random.normal(0, 3, 26)) == ["leverage"]


@pytest.mark.parametrize(("share", "expected"), [(0, []), (0.008, []), (0.012, ["curve"])])
def test_on_a_large_table_a_curve_counts_from_one_percent_of_the_error(share, expected):
    x, noise = np.random.default_rng(0).normal(size=(2, 300_000))
    assert kinds_found(x, x + (share / 2) ** 0.5 * x**2 + noise) == expected

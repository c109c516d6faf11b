"""The first choice of target and features."""

import numpy as np
import pytest

LENGTH = np.array([0.2, 0.35, 0.5, 0.6, 0.85, 1.0, 1.2])
PERIOD = np.array([0.91, 1.17, 1.43, 1.54, 1.87, 1.99, 2.21])


def table_of(**columns):
    rows = zip(*columns.values(), strict=True)
    return " / ".join(",".join(map(str, row)) for row in [columns, *rows])


def chosen(result):
    return result["target"], [term["name"] for term in result["terms"][1:]]


@pytest.mark.parametrize(
    "computed",
    [PERIOD**2, (PERIOD**2).round(2), (1 / PERIOD).round(3), 1000 * PERIOD, LENGTH / 0.0254],
)
def test_a_computed_column_is_no_target_where_there_is_another(fitted, computed):
    result = fitted(table_of(length=LENGTH, period=PERIOD, other=computed))
    assert result["target"] == "period"
    assert result["estimates"] == pytest.approx(np.polyfit(LENGTH, PERIOD, 1)[::-1])


def test_an_exact_line_is_still_fitted_where_nothing_else_could_be(fitted):
    assert chosen(fitted(table_of(a=LENGTH, b=2 * LENGTH + 1))) == ("b", ["a"])
    assert chosen(fitted(table_of(trial=range(1, 8), a=LENGTH, b=2 * LENGTH + 1)))[0] == "b"
    assert chosen(fitted(table_of(g="ababab", x=range(6), z=np.arange(6) ** 2)))[0] == "z"
    assert chosen(fitted(table_of(a=LENGTH, b=PERIOD, y=2 * LENGTH))) == ("y", ["a", "b"])


@pytest.mark.parametrize("filled", ["0,,", "{},,", "{},,0", ",,0", "0,0,0"])
def test_cells_filled_down_under_the_data_change_nothing(fitted, run_fit, filled):
    table = table_of(time=range(1, 8), height=PERIOD, speed=(PERIOD * LENGTH).round(2))
    longer = " / ".join([table, *(filled.format(at) for at in range(8, 30))])
    options = []
    if filled == "0,0,0":
        assert "--skip-lines 9-30" in run_fit(longer)[2]
        options = ["--skip-lines", "9-30"]
    assert fitted(longer, *options)["equation"] == fitted(table)["equation"]


def test_a_target_with_many_gaps_is_not_swapped_with_its_only_feature(fitted):
    assert fitted("dose,growth / 1,2 / 2, / 3,7 / 4, / 5, / 6,11")["target"] == "growth"


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("x1,y1,x2,y2", ("y1", ["x1"])),
        ("t,v,t,v", ("v (2)", ["t (1)"])),
        ("Run A time,Run A speed,Run B time,Run B speed", ("Run A speed", ["Run A time"])),
        ("time,Trial 1,Trial 2,Trial 3", ("Trial 1", ["time"])),
        ("height1,weight1,height2,weight2", ("weight2", ["height1", "weight1", "height2"])),
        ("L,Trial 1,Trial 2,Average", ("Average", ["L"])),
        ("x1,x2,x3,x4", ("x4", ["x1", "x2", "x3"])),
        ("Trial 1,Trial 2,Trial 3,final", ("final", ["Trial 1", "Trial 2", "Trial 3"])),
    ],
)
def test_one_run_is_not_predicted_from_the_others(fitted, names, expected):
    rows = np.random.default_rng(0).uniform(1, 9, (9, 4)).round(2)
    table = " / ".join([names, *(",".join(map(str, row)) for row in rows)])
    assert chosen(fitted(table)) == expected


def test_another_runs_target_gets_its_own_features(fitted):
    table = table_of(x1=LENGTH, y1=PERIOD, x2=LENGTH[::-1] + 1, y2=PERIOD * LENGTH)
    assert chosen(fitted(table, "--target", "y2")) == ("y2", ["x2"])


def test_months_are_a_feature_only_where_no_other_number_is(fitted):
    months = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul"]
    assert chosen(fitted(table_of(month=months, ads=LENGTH, sales=PERIOD))) == ("sales", ["ads"])
    assert chosen(fitted(table_of(sales=PERIOD, month=months))) == ("sales", ["month"])


@pytest.mark.parametrize(
    "table",
    [
        "V,T,I / 1.02,20.1,10.3 / 2.05,20.4,20.7 / 2.98,20.3,30.1 / 4.01,20.9,40.5 / 5.03,21,50.8",
        "room,std,I / 20.1,0.5,0.51 / 20.4,1,1.01 / 20.3,2,2.02 / 20.9,5,5.04 / 21.2,10,10.08",
    ],
)
def test_a_precise_reading_is_not_taken_for_a_computed_one(fitted, table):
    assert fitted(table)["target"] == "I"


def test_a_temperature_in_another_unit_is_known_though_it_is_rounded(fitted):
    celsius = np.array([80.0, 71.3, 64.4, 58.1, 53.2, 48.9])
    table = table_of(t=range(0, 12, 2), C=celsius, F=(1.8 * celsius + 32).round(1))
    assert chosen(fitted(table)) == ("C", ["t"])

"""A frame's types are taken as they are."""

import re
from datetime import time
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import slopewise

X = np.array([1, 2, np.nan, 4, 7, 8, 11, 13])
Y = np.array([2.0, 5, 1, 8, 16, 15, 24, 25])
HAS_X = ~np.isnan(X)
LINE = np.polyfit(X[HAS_X], Y[HAS_X], 1)
NUMBERS = pd.Series(X)
DAYS = pd.Timestamp("2024-02-20") + pd.to_timedelta(NUMBERS, "D")
HOURS = pd.to_timedelta(NUMBERS, "h")
LABELS = pd.Series(["b", "a", None, "a", "b", "a", "b", "b"])


def arrow(series, kind):
    return pd.Series(pa.array(series).cast(kind), dtype=pd.ArrowDtype(kind))


def objects(series, convert):
    return pd.Series([None if pd.isna(each) else convert(each) for each in series], dtype=object)


VALUES = {
    **{name: NUMBERS.astype(name) for name in ["float16", "float32", "Int8", "UInt64", "Float64"]},
    "big-endian": pd.Series(X.astype(">f8")),
    "long doubles": NUMBERS.astype(np.longdouble),
    "sparse": NUMBERS.astype("Sparse[float]"),
    "objects": objects(X, int),
    "objects with NA": NUMBERS.astype("Int64").astype(object),
    "decimals": objects(X, Decimal),
    "arrow integers": arrow(NUMBERS, pa.int32()),
    "arrow floats": arrow(NUMBERS, pa.float64()),
    "arrow decimals": arrow(NUMBERS, pa.decimal128(10, 2)),
    **{f"dates in {unit}": DAYS.dt.as_unit(unit) for unit in ["s", "ns"]},
    "dates with a zone": DAYS.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo"),
    "date objects": objects(DAYS, lambda each: each.date()),
    "moment objects": objects(DAYS, lambda each: each.to_pydatetime()),
    "periods": DAYS.dt.to_period("D"),
    "period objects": DAYS.dt.to_period("D").astype(object),
    "arrow dates": arrow(DAYS, pa.date32()),
    "arrow moments": arrow(DAYS, pa.timestamp("ns")),
    "arrow moments with a zone": arrow(DAYS, pa.timestamp("us", "America/Lima")),
    "durations": HOURS,
    "duration objects": objects(HOURS, lambda each: each.to_pytimedelta()),
    "times of day": objects(X, lambda each: time(int(each))),
    "arrow durations": arrow(HOURS, pa.duration("s")),
    "arrow times": arrow(objects(X, lambda each: time(int(each))), pa.time64("us")),
}
CATEGORIES = {
    **{name: LABELS.astype(name) for name in ["str", "object", "category", "string[python]"]},
    "arrow text": arrow(LABELS, pa.string()),
    "arrow dictionary": arrow(LABELS.astype("category"), pa.dictionary(pa.int8(), pa.string())),
    "booleans": LABELS.map({"a": False, "b": True}).astype("boolean"),
    "boolean objects": LABELS.map({"a": False, "b": True}),
    "arrow booleans": LABELS.map({"a": False, "b": True}).astype("bool[pyarrow]"),
    "numbered categories": LABELS.map({"a": 9, "b": 10}).astype("category"),
    "intervals": pd.cut(LABELS.map({"a": 1, "b": 3}), [0, 2, 4]),
}


def check_predictions(frame, expected, folder):
    """From the frame, from the frame as a file, and in the export of every row."""
    fit = slopewise.fit(frame, target="y", features="x")
    frame.to_csv(folder / "rows.csv", index=False)
    fit.export(predictions=folder / "all.csv")
    for found in fit.predict(frame), fit.predict(folder / "rows.csv"):
        np.testing.assert_allclose(found["prediction"], expected)
        assert found["prediction_note"].iloc[2] == "no value in column 'x'"
    np.testing.assert_allclose(pd.read_csv(folder / "all.csv")["prediction"], expected)
    return fit


@pytest.mark.parametrize("name", VALUES)
def test_numbers_dates_and_durations_of_any_type_give_the_same_line(name, tmp_path):
    frame = pd.DataFrame({"x": VALUES[name], "y": Y})
    fit = check_predictions(frame, np.polyval(LINE, X), tmp_path)
    assert fit.coefficients.loc["x", "estimate"] == pytest.approx(LINE[0])


@pytest.mark.parametrize("name", CATEGORIES)
def test_labels_of_any_type_give_the_groups_means(name, tmp_path):
    means = pd.Series(Y).groupby(LABELS).mean()
    frame = pd.DataFrame({"x": CATEGORIES[name], "y": Y})
    fit = check_predictions(frame, LABELS.map(means), tmp_path)
    np.testing.assert_allclose(fit.coefficients["estimate"], [means.a, means.b - means.a])


def test_a_categoricals_order_gives_the_reference_and_an_unused_level_has_no_term():
    size = pd.Categorical(["low", "high", "mid", "low"] * 2, ["none", "mid", "low", "high"])
    fit = slopewise.fit({"size": size, "y": Y})
    assert list(fit.coefficients.index) == ["intercept", "size=low", "size=high"]
    fit = slopewise.fit({"size": size, "y": Y}, reference={"size": "high"})
    assert list(fit.coefficients.index) == ["intercept", "size=mid", "size=low"]


def test_labels_that_a_file_would_merge_or_drop_stay_as_they_are(tmp_path):
    labels = ["NY", "ny", "NA", "n/a", "Total", "Ltd", "Ltd.", "Ltd ", "1", "1.0", "2024-01-31"]
    frame = pd.DataFrame({"g": labels * 2, "y": np.arange(22.0) ** 2})
    slopewise.fit(frame, features="g").save(tmp_path / "model.json")
    found = slopewise.load(tmp_path / "model.json").predict(frame)["prediction"]
    np.testing.assert_allclose(found, frame.groupby("g")["y"].transform("mean"))


def test_no_number_is_a_code_a_date_or_a_total_unless_the_user_says_so():
    x = np.append(np.arange(30) % 7 + 1.0, -999)
    frame = pd.DataFrame({"x": x, "date": 20240101 + np.arange(31), "y": np.arange(31.0) % 5})
    frame.loc[31] = frame.sum()
    for column in ("x", "date"):
        fit = slopewise.fit(frame, target="y", features=column)
        expected = np.polyfit(frame[column], frame["y"], 1)[::-1]
        np.testing.assert_allclose(fit.coefficients["estimate"], expected, atol=1e-10)
    fit = slopewise.fit(frame, target="y", features="x", missing=-999)
    assert fit.to_dict()["left_out"] == [{"reason": "no value in 'x'", "lines": [30]}]
    assert np.isnan(fit.predict({"x": -999})["prediction"].item())


@pytest.mark.parametrize(
    ("column", "kind"), [(objects(X, str), "number"), (DAYS.dt.strftime("%d %b %Y"), "date")]
)
def test_text_is_a_number_or_a_date_only_where_its_kind_is_given(column, kind):
    frame = pd.DataFrame({"x": column, "y": Y})
    assert len(slopewise.fit(frame, features="x").coefficients) == 7
    fit = slopewise.fit(frame, kind={"x": kind})
    np.testing.assert_allclose(fit.predict(frame)["prediction"], np.polyval(LINE, X))


def test_a_boolean_can_be_a_number_and_a_number_a_category():
    frame = pd.DataFrame({"floor": [1.0, 2.0] * 4, "sold": Y > 10})
    fit = slopewise.fit(frame, target="sold", kind={"sold": "number", "floor": "category"})
    assert fit.coefficients["estimate"].to_dict() == pytest.approx({"intercept": 0.5, "floor=2": 0})
    assert fit.predict({"floor": [2]})["prediction"].item() == pytest.approx(0.5)


def test_an_infinite_value_is_left_out_and_named():
    fit = slopewise.fit({"x": np.nan_to_num(X, nan=np.inf), "y": Y})
    np.testing.assert_allclose(fit.coefficients["estimate"], LINE[::-1])
    assert "Left out row 2: 'x' holds something like 'inf'" in str(fit)


@pytest.mark.parametrize("tags", [[[1]] * 8, Y * 1j])
def test_a_column_of_lists_or_complex_numbers_is_refused_only_if_it_is_used(tags):
    frame = pd.DataFrame({"tags": tags, "x": X, "y": Y})
    assert list(slopewise.fit(frame).coefficients.index) == ["intercept", "x"]
    with pytest.raises(slopewise.Refusal, match=r"^features: Column 'tags' holds values"):
        slopewise.fit(frame, features="tags")


@pytest.mark.parametrize(
    ("names", "target", "features"),
    [
        ([2, 1, 0], 0, [1]),
        ([0.5, 1.5, None], 3, 1.5),
        (["a", "a", "y"], "y", "a (2)"),
        (pd.MultiIndex.from_tuples([("a", 1), ("a", 2), ("y", "")]), ("y", ""), [("a", 2)]),
        (pd.date_range("2024", periods=3), pd.Timestamp("2024-01-03"), "2024-01-02"),
    ],
)
def test_a_columns_name_need_not_be_text_or_unique(names, target, features):
    frame = pd.DataFrame(np.column_stack([Y**2, X, Y]), columns=names)
    fit = slopewise.fit(frame, target=target, features=features)
    np.testing.assert_allclose(fit.predict(frame)["prediction"], np.polyval(LINE, X))


@pytest.mark.parametrize(
    "index",
    [
        pd.Index(list("aabbccdd"), name="key"),
        pd.RangeIndex(8, 0, -1),
        pd.date_range("2024", periods=8, tz="UTC"),
        pd.MultiIndex.from_product([["a", "b"], range(4)]),
    ],
)
def test_a_frames_index_comes_back_on_its_predictions(index):
    frame = pd.DataFrame({"x": X, "y": Y}, index)
    fit = slopewise.fit(frame)
    pd.testing.assert_index_equal(fit.predict(frame).index, index)
    np.testing.assert_allclose(fit.predict(frame)["prediction"], np.polyval(LINE, X))
    assert fit.predict(frame[:0]).shape == (0, 6)


@pytest.mark.parametrize("position", [0, 17])
def test_a_finding_gives_positions_to_exclude_and_the_labels_of_the_same_rows(position, tmp_path):
    random = np.random.default_rng(0)
    x = random.normal(size=40)
    frame = pd.DataFrame({"x": x, "y": x + random.normal(size=40)}, range(140, 100, -1))
    frame.loc[140 - position, "y"] += 50
    (finding,) = slopewise.fit(frame).findings
    assert (finding.lines, finding.labels) == ([position], [140 - position])
    assert f"Row {position} " in str(finding)
    fit = slopewise.fit(frame, exclude=finding.lines)
    pd.testing.assert_frame_equal(
        fit.coefficients, slopewise.fit(frame.drop(finding.labels)).coefficients
    )
    assert f"Left out row {position}: excluded" in str(fit)
    fit.export(save=tmp_path / "model.json", report=tmp_path / "report.html")
    assert slopewise.load(tmp_path / "model.json").equation == fit.equation


@pytest.mark.parametrize("as_data", [dict, lambda columns: pd.DataFrame(columns, copy=False)])
def test_the_data_is_not_changed_and_a_later_change_does_not_reach_the_fit(as_data, tmp_path):
    def columns():
        return {"x": X.copy(), "g": LABELS.to_numpy(object, copy=True), "y": Y.copy()}

    own = columns()
    fit, same = (slopewise.fit(as_data(each), missing=13) for each in (own, columns()))
    pd.testing.assert_frame_equal(pd.DataFrame(own), pd.DataFrame(columns()))
    for values in own.values():
        values[:] = values[0]
    assert fit.to_dict() == same.to_dict()
    fit.export(predictions=tmp_path / "one.csv")
    same.export(predictions=tmp_path / "other.csv")
    assert (tmp_path / "one.csv").read_text() == (tmp_path / "other.csv").read_text()


def test_a_model_of_a_file_predicts_from_the_values_that_its_text_stood_for(tmp_path):
    lines = ["day;Lap (m:ss);grade;open;y"] + [
        f"{13 + at}.01.2024;4:{10 + at**2 % 50};{at % 3}.0;{['TRUE', 'FALSE'][at % 2]};{at**3},5"
        for at in range(12)
    ]
    (path := tmp_path / "laps.csv").write_text("\n".join(lines))
    features = ["day", "Lap (m:ss)", "grade", "open"]
    fit = slopewise.fit(path, features=features, kind={"grade": "category"})
    expected = fit.predict(path)["prediction"].loc[4]
    for day, lap in [
        (pd.Timestamp("2024-01-15"), pd.Timedelta("4min 14s")),
        ("15.01.2024", "4:14"),
    ]:
        row = dict(zip(features, [day, lap, 2, True], strict=True))
        assert fit.predict(row)["prediction"].item() == pytest.approx(expected)


def test_no_message_about_a_frame_calls_a_row_a_line(tmp_path):
    x = np.arange(40.0)
    frame = pd.DataFrame({"x": x, "lone": x == 9, "y": 2 * x + np.sin(x * x)})
    frame.loc[3, "x"], frame.loc[20, "y"] = np.nan, 500
    fit = slopewise.fit(frame, target="y", features=["x", "lone"], exclude=[5, 6], robust=True)
    fit.export(script=tmp_path / "script", coefficients=tmp_path / "table")
    with pytest.raises(slopewise.Refusal, match=r"on row 99\..* on rows 0 to 39") as found:
        slopewise.fit(frame, exclude=99)
    text = str(fit)
    for phrase in ("Left out row 3:", "Left out rows 5-6:", "row 9 has a leverage", "Row 20 lies"):
        assert phrase in text
    exports = [each.read_text() for each in tmp_path.iterdir()]
    for each in (text, str(found.value), *fit.to_dict()["notes"], *exports):
        assert not re.search(r"(?i)\blines? (\d|excluded)", each)


@pytest.mark.parametrize("dtype", ["bool", "boolean", "bool[pyarrow]", "object"])
def test_a_boolean_target_is_0_or_1(dtype):
    frame = pd.DataFrame({"x": X, "sold": pd.Series(Y > 10).astype(dtype)})
    fit = slopewise.fit(frame, target="sold")
    slope, intercept = np.polyfit(X[HAS_X], Y[HAS_X] > 10, 1)
    assert fit.coefficients["estimate"].tolist() == pytest.approx([intercept, slope])
    assert fit.predict({"x": 5})["prediction"].item() == pytest.approx(intercept + 5 * slope)


@pytest.mark.parametrize("keywords", [{"kind": {3: "category"}}, {"reference": {3: "a"}}])
def test_where_columns_are_numbered_no_keyword_takes_a_number_for_a_position(keywords):
    frame = pd.DataFrame({0: Y, 1: X, 2: LABELS})
    with pytest.raises(slopewise.Refusal, match="has no column '3'") as found:
        slopewise.fit(frame, target=0, features=[1, 2], **keywords)
    assert [found.value.keyword] == list(keywords)

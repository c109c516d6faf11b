"""The files that `slopewise fit` writes."""

import csv
import io
import json
import os
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from statsmodels.formula.api import ols

from slopewise.views.exports.exports import EXPORTS

ROOT = Path(__file__).parents[1]
NAMES = ["=1+1", "<b>x</b>", "![a](b)", 'a"); print("', '"""\\', "@é{0}"]
TABLE = "x,shop,y / 1,a,5 / 2,b,4 / 3,a,9 / 4,b,70 / 5,a,13 / ,b,10"
TABLE += " / 7,a,16 / 8,b,14 / 9,a,20 / 10,b,18"


@pytest.fixture
def exported(fitted, tmp_path):
    """The JSON, and the path of each export."""

    def run(table, *options):
        paths = {key: tmp_path / export.file_name for key, export in EXPORTS.items()}
        return fitted(table, *options, *(f"--{key}={path}" for key, path in paths.items())), paths

    return run


def run_script(path):
    done = subprocess.run(
        [sys.executable, "-I", "-W", "error", path], capture_output=True, check=True
    )
    return [line.split("\t") for line in done.stdout.decode().splitlines()]


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--iterations 7 --random-start 3 --exclude 5",
        "--no-intercept --degree 3 --iterations 40",
        "--degree 2 --holdout 0.2",
        "--degree 2 --no-standardize --learning-rate 0.0001 --iterations 25",
        "--loss half --iterations 5",
        "--loss sum --iterations 5",
        "--no-standardize --learning-rate 0.01 --iterations 25",
        "--no-standardize --no-intercept --features x --learning-rate 1",
    ],
)
def test_the_script_repeats_the_descent(fitted, tmp_path, options):
    result = fitted(TABLE, *options.split(), "--script", str(tmp_path / "descent.py"))
    names, values = zip(*run_script(tmp_path / "descent.py"), strict=True)
    assert list(names) == [term["name"] for term in result["terms"]]
    assert list(map(float, values)) == pytest.approx(result["reached"], rel=1e-9)


def test_the_script_of_another_optimizer_stays_plain_descent_and_says_so(fitted, tmp_path):
    path = tmp_path / "descent.py"
    result = fitted(TABLE, "--optimizer", "adam", "--iterations", "3", "--script", str(path))
    assert [float(value) for _, value in run_script(path)] == pytest.approx(result["estimates"])
    assert "This script stays plain" in path.read_text("utf-8")


@pytest.mark.parametrize("twin", [False, True])
@pytest.mark.parametrize("options", ["", "--loss sum --random-start 1", "--degree 2"])
def test_the_script_reaches_newtons_answer_where_plain_descent_cannot(
    fitted, tmp_path, options, twin
):
    random, path = np.random.default_rng(0), tmp_path / "descent.py"
    frame = pd.DataFrame({"year": np.arange(1990, 2020)})
    if twin:
        frame["twin"] = frame["year"] + random.normal(0, 1e-3, 30)
    frame["y"] = 30 * frame["year"] + random.normal(0, 20, 30)
    options = [*options.split(), "--optimizer=newton", "--no-standardize", "--iterations=3"]
    result = fitted(frame.to_csv(index=False).encode(), *options, f"--script={path}")
    assert [float(value) for _, value in run_script(path)] == pytest.approx(result["estimates"])


@pytest.mark.parametrize(
    "options", ["", "--iterations 0", "--iterations 7", "--learning-rate 5", "--no-standardize"]
)
def test_the_script_says_when_it_misses_the_best_fit_and_gives_that(fitted, tmp_path, options):
    table, path = "year,y / 2001,3 / 2002,5 / 2003,9 / 2004,10", tmp_path / "descent.py"
    result = fitted(table, *options.split(), f"--script={path}")
    done = subprocess.run([sys.executable, "-I", path], capture_output=True, text=True, check=True)
    if not options:
        assert (result["descent"]["verdict"], done.stderr) == ("converged", "")
        return
    warning, *best = done.stderr.splitlines()
    assert "did not reach" in warning
    assert [float(line.split("\t")[1]) for line in best] == pytest.approx([-4999.5, 2.5])


def test_every_export_says_when_rows_are_held_out(exported, run_fit, run_predict):
    for options in ([], ["--holdout", "0.3"]):
        paths = exported(TABLE, *options)[1]
        assert json.loads(paths["save"].read_bytes())["rows_held_out"] == (3 if options else 0)
        texts = [run_fit(TABLE, *options)[1], run_predict(paths.pop("save"), TABLE)[1]]
        for text in [*texts, *(path.read_text("utf-8") for path in paths.values())]:
            is_said = re.search(r"3 (rows of the fitted table )?held out|to test it: 3 rows", text)
            assert bool(is_said) == bool(options)


def test_a_long_automatic_history_is_thinned_unlike_one_of_a_set_length(run_fit, fitted, tmp_path):
    path = tmp_path / "history.csv"
    options = ["--learning-rate", "0.0004", f"--history={path}"]
    _, out, told = run_fit(TABLE, "--json", *options)
    steps = json.loads(out)["descent"]["steps"]
    assert f"took {steps:,} steps" in told
    thinned = pd.read_csv(path, index_col="step")
    fitted(TABLE, *options, "--iterations", str(steps))
    whole = pd.read_csv(path, index_col="step")
    assert (steps > 20_000, len(whole), "steps_kept" in whole) == (True, steps + 1, False)
    assert (list(thinned.index[:1001]), thinned.index[-1]) == (list(range(1001)), steps)
    assert len(thinned) <= 3002
    assert f"took {steps:,} steps" in thinned.pop("steps_kept")[0]
    np.testing.assert_allclose(thinned, whole.loc[thinned.index], rtol=1e-9)


def test_the_csv_files_hold_the_fit_and_every_export_lists_the_exclusions(exported):
    result, paths = exported(TABLE, "--exclude", "5", "9-10", "--iterations", "30")
    coefficients, rows, history = (
        pd.read_csv(paths[key]) for key in ("coefficients", "predictions", "history")
    )
    theirs = ols("y ~ x + I(1 * (shop == 'b'))", rows[rows["role"] == "fitted"]).fit()
    np.testing.assert_allclose(
        coefficients[["estimate", "std_error", "p_value", "ci_low", "ci_high"]],
        np.column_stack([theirs.params, theirs.bse, theirs.pvalues, theirs.conf_int()]),
    )
    assert list(history["step"]) == list(range(31))
    assert list(history.iloc[-1][["intercept", "x", "shop=b"]]) == pytest.approx(result["reached"])
    assert list(rows["line"]) == list(range(2, 12))
    assert list(rows["role"][[0, 3, 5]]) == ["fitted", "excluded", "lacks a value"]
    by_hand = np.column_stack([np.ones(10), rows["x"], rows["shop"] == "b"]) @ result["estimates"]
    assert list(rows["residual"]) == pytest.approx(list(rows["y"] - by_hand), nan_ok=True)
    np.testing.assert_allclose(
        rows[["leverage", "cooks_distance"]].dropna(),
        theirs.get_influence().summary_frame()[["hat_diag", "cooks_d"]],
    )
    for path in paths.values():
        assert "5, 9-10" in path.read_text("utf-8")


def test_names_and_labels_stay_text_in_every_export(exported, run_predict):
    text, random = io.StringIO(), np.random.default_rng(0)
    rows = [[*random.normal(size=5), ["-2+3", "+cmd|a"][row % 2], row**2] for row in range(20)]
    csv.writer(text).writerows([[*NAMES, "=y"], *rows])
    result, paths = exported(text.getvalue().encode())
    terms = ["intercept", *NAMES[:5], "@é{0}=-2+3"]
    assert [term["name"] for term in result["terms"]] == terms
    assert [name for name, _ in run_script(paths["script"])] == terms
    assert [each["name"] for each in json.loads(paths["save"].read_bytes())["features"]] == NAMES
    page = paths["report"].read_text("utf-8")
    assert "<b>x</b>" not in page
    assert "&lt;b&gt;x&lt;/b&gt;" in page

    sheets = [
        paths[key].read_text("utf-8-sig") for key in ("coefficients", "predictions", "history")
    ]
    for sheet in [*sheets, run_predict(paths["save"], text.getvalue().encode())[1]]:
        cells = {cell for row in csv.reader(io.StringIO(sheet)) for cell in row}
        assert {"'=1+1", *NAMES[1:5]} <= cells
        assert np.isfinite([float(cell) for cell in cells if cell.startswith(tuple("=+-@"))]).all()


def test_a_column_with_a_results_name_is_kept_beside_it(predicted):
    (row,) = predicted("x,y / 1,3 / 2,5 / 4,9", "x,prediction / 3,old")
    assert (row["prediction (input)"], float(row["prediction"])) == ("old", pytest.approx(7))


@pytest.mark.parametrize("option", EXPORTS)
def test_a_command_never_overwrites_its_input(refused, tmp_path, option):
    table = tmp_path / "table.csv"
    table.write_text(content := "x,y\n1,3\n2,5\n4,8\n")
    (tmp_path / "soft").symlink_to(table)
    (tmp_path / "hard").hardlink_to(table)
    for name in ("table.csv", "soft", "hard", f"../{tmp_path.name}/table.csv"):
        assert "is being read" in refused(table, f"--{option}", str(tmp_path / name))
    assert table.read_text() == content


def test_nor_does_it_overwrite_a_file_on_standard_input(tmp_path):
    (table := tmp_path / "table.csv").write_text("x,y\n1,3\n2,5\n4,8\n")
    with table.open() as source:
        command = [sys.executable, "-m", "slopewise", "fit", "-", "--save", table]
        done = subprocess.run(command, stdin=source, capture_output=True, text=True)
    assert (done.returncode, "is being read" in done.stderr) == (2, True)
    assert table.read_text().startswith("x,y")


def test_an_output_that_cannot_be_written_stops_them_all(refused, tmp_path):
    first = ["--save", str(tmp_path / "model.json")]
    os.mkfifo(tmp_path / "pipe")
    for name, words in [
        ("model.json", "also the file for"),
        ("absent/a.py", "no folder"),
        ("", "not an ordinary file"),
        ("pipe", "not an ordinary file"),
    ]:
        assert words in refused(TABLE, *first, "--script", str(tmp_path / name))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["pipe", "table.csv"]


def test_an_interruption_leaves_the_old_files_whole(run_fit, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setitem(EXPORTS, "script", replace(EXPORTS["script"], make=interrupt))
    (tmp_path / "model.json").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        run_fit(TABLE, f"--save={tmp_path}/model.json", f"--script={tmp_path}/a.py")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model.json", "table.csv"]
    assert (tmp_path / "model.json").read_text() == "old"

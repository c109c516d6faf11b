"""Real files against statsmodels' answers, and NIST's sets against their certified values."""

import json

import numpy as np
import pandas as pd
import pytest

from core.descent import descend
from core.verdict import Verdict
from slopewise.fitting.choices import Choices
from slopewise.fitting.solve import fit
from slopewise.fitting.training import Plan, Training
from slopewise.reading.table import read_table

NIST = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley"]
NIST += [f"Wampler{number}" for number in range(1, 6)]


@pytest.mark.parametrize("index", range(30))
def test_a_real_file_gives_the_published_fit_and_descent_reaches_it(shared, fitted, index):
    answer = json.loads((shared / "data/real/answers.json").read_text("utf-8"))[index]
    options = ["--target", answer["target"], "--features", *answer["features"]]
    result = fitted(shared / "data/real" / answer["file"], *options, *answer.get("options", []))
    assert result["rows_used"] == answer["rows_used"]
    assert result["r_squared"] == pytest.approx(answer["r_squared"], rel=1e-9)
    expected = answer.get("estimates") or [result["estimates"][0], answer["slope_per_day"]]
    assert [term["estimate"] is None for term in result["terms"]] == [e is None for e in expected]
    expected = [each for each in expected if each is not None]
    assert result["estimates"] == pytest.approx(expected, rel=1e-8, abs=1e-9)
    assert result["reached"] == pytest.approx(expected, 1e-7, 1e-7)
    assert result["descent"]["verdict"] == "converged"
    names = [term["name"] for term in result["terms"]]
    assert names == answer.get("terms", names)


@pytest.mark.parametrize("descent", [[], ["--no-standardize", "--iterations", "10"]])
@pytest.mark.parametrize("name", NIST)
def test_a_nist_set_keeps_7_digits_in_coefficients_and_10_in_errors(shared, fitted, name, descent):
    certified = json.loads((shared / "data/nist/certified.json").read_text("utf-8"))[name]
    options = ["--degree", str(certified["degree"])]
    if not certified["intercept"]:
        options.append("--no-intercept")
    result = fitted(shared / f"data/nist/{name}.csv", *options, *descent)
    np.testing.assert_allclose(result["estimates"], np.double(certified["coefficients"]), rtol=1e-7)
    errors = np.double(certified["std_errors"])
    found = np.array([term["std_error"] for term in result["terms"]])
    np.testing.assert_allclose(found[errors > 0], errors[errors > 0], rtol=1e-10)
    assert result["r_squared"] == pytest.approx(float(certified["r_squared"]), rel=1e-10)


def test_every_real_file_fits_or_asks_with_no_options(shared, run_fit):
    asked = {}
    for path in sorted((shared / "data/real").iterdir()):
        if path.suffix != ".json" and (result := run_fit(path))[0]:
            asked[path.name] = result[2]
    assert list(asked) == ["AirQualityUCI.csv"]
    assert "--missing=-200" in asked["AirQualityUCI.csv"]


def test_boston_from_random_weights_at_a_low_rate_is_slow_but_right(shared):
    path = shared / "data/real/boston_housing.csv"
    model, plan = fit(read_table(path.read_bytes()), Choices()), Plan(True, 0.001, 10_000, seed=1)
    run, weights = Training(model, plan).run, Training(model, plan).start
    assert weights[0] == 0
    assert 0.5 < weights[1:].std() < 1.5

    frame = pd.read_csv(path)
    target, features = frame.pop("medv").to_numpy(), frame.to_numpy()
    design = np.column_stack([np.ones(506), (features - features.mean(0)) / features.std(0)])
    for _ in range(10_000):
        weights = weights - 0.001 * 2 * design.T @ (design @ weights - target) / 506
    np.testing.assert_allclose(run.coefficients[-1], weights, rtol=1e-9)
    assert run.verdict == Verdict.UNFINISHED

    finished = descend(model.problem, 0.001, start=run.coefficients[0])
    assert finished.verdict == Verdict.CONVERGED
    assert finished.steps < 500_000

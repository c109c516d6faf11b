import csv
import io
import json
from pathlib import Path

import pytest

from slopewise import cli
from slopewise.fitting.blas import use_one_blas_thread

use_one_blas_thread()
SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("The published data sets are not in ../shared.")
    return SHARED


@pytest.fixture
def run_fit(tmp_path, capsys):
    """Run `slopewise fit` on a path, or on text in which " / " parts the lines."""

    def run(table, *options):
        if not isinstance(table, Path):
            data = table if isinstance(table, bytes) else table.replace(" / ", "\n").encode()
            table = tmp_path / "table.csv"
            table.write_bytes(data)
        return cli.main(["fit", str(table), *options]), *capsys.readouterr()

    return run


@pytest.fixture
def fitted(run_fit):
    def run(table, *options):
        status, out, error = run_fit(table, "--json", *options)
        assert (status, error) == (0, "")
        result = json.loads(out)
        terms = [term for term in result["terms"] if term["estimate"] is not None]
        return result | {
            "estimates": [term["estimate"] for term in terms],
            "reached": [term["descent"] for term in terms],
            "redundant": [term["name"] for term in result["terms"] if term not in terms],
        }

    return run


@pytest.fixture
def refused(run_fit):
    def run(table, *options):
        status, out, error = run_fit(table, *options)
        assert (status, out, error.count("\n")) == (2, "", 1)
        return error

    return run


@pytest.fixture
def run_predict(tmp_path, capsys):
    """Run `slopewise predict` on a saved model, and on rows given as to `run_fit`."""

    def run(model, rows, *options):
        path = tmp_path / "new.csv"
        path.write_bytes(rows if isinstance(rows, bytes) else rows.replace(" / ", "\n").encode())
        return cli.main(["predict", str(model), str(path), *options]), *capsys.readouterr()

    return run


@pytest.fixture
def predicted(tmp_path, fitted, run_predict):
    """Fit a table, save the model, and give the rows that `slopewise predict` prints."""

    def run(table, rows, *options):
        fitted(table, "--save", str(tmp_path / "model.json"), *options)
        status, out, error = run_predict(tmp_path / "model.json", rows)
        assert status == 0, error
        return list(csv.DictReader(io.StringIO(out)))

    return run

import json
from pathlib import Path

import pytest

import cli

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

"""The whole `slopewise fit` process, against a script with pandas and statsmodels."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.results import Result, milliseconds

# The baseline is told the file's layout, which Slopewise has to work out.
BASELINE = """
import json, sys
import pandas as pd
from statsmodels.regression.linear_model import OLS
table = pd.read_csv(sys.argv[1], **json.loads(sys.argv[2])).dropna()
y = table.pop("y")
table.insert(0, "intercept", 1.0)
fit = OLS(y, table).fit()
print(json.dumps([list(fit.params), list(fit.bse)]))
"""
MESSY = {"sep": ";", "decimal": ",", "skiprows": 1, "na_values": "?", "comment": "S"}


def _write(path: Path, rows: int, features: int, messy: bool) -> None:
    random = np.random.default_rng(rows)
    x = random.normal(50, 20, (rows, features))
    table = pd.DataFrame(x).add_prefix("x")
    table["y"] = x @ random.normal(size=features) + random.normal(size=rows)
    if not messy:
        table.round(4).to_csv(path, index=False)
        return
    table.loc[random.random(rows) < 0.01, "x0"] = np.nan
    text = table.round(4).to_csv(index=False, sep=";", decimal=",", na_rep="?")
    path.write_text(f"A title\n{text}Source: generated\n")


def _compare(path: Path, rows: int, features: int, messy: bool, target: float | None) -> Result:
    _write(path, rows, features, messy)
    ours = [sys.executable, str(Path(__file__).parents[1] / "cli.py"), "fit", str(path), "--json"]
    theirs = [sys.executable, "-c", BASELINE, str(path), json.dumps(MESSY if messy else {})]
    terms = json.loads(subprocess.check_output(ours))["terms"]
    found = [[term[key] for term in terms] for key in ("estimate", "std_error")]
    np.testing.assert_allclose(found, json.loads(subprocess.check_output(theirs)), rtol=1e-6)
    times = [milliseconds(partial(subprocess.check_output, c), 3) for c in (ours, theirs)]
    what = f"`slopewise fit`, {'messy' if messy else 'clean'} CSV of {rows:,} x {features + 1}"
    return Result(what, times[0], times[1], "ms", target)


def measure() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        yield _compare(path, 30, 1, False, 2)
        yield _compare(path, 1_000_000, 13, False, 2)
        yield _compare(path, 1_000_000, 13, True, 2)

"""Tables of unusual shapes, in processor time, against a script with pandas and statsmodels."""

import io
import json
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.command_line import COMPILING, ROUNDS
from benchmarks.results import Result
from core import Array

FIT = """
import json, sys
import pandas as pd
from statsmodels.regression.linear_model import OLS
table = pd.read_csv(sys.argv[1], usecols=sys.argv[3:] or None)
table = table[["a", "b", "y"]]
table["intercept"] = 1.0
fit = OLS(table["y"], table[["intercept", "a", "b"]]).fit()
print(json.dumps([list(fit.params), list(fit.bse)]))
fit.remove_data()
fit.save(sys.argv[2])
"""
PREDICT = """
import sys
import pandas as pd
from statsmodels.iolib.smpickle import load_pickle
table = pd.read_csv(sys.argv[1])
design = table.assign(intercept=1.0)[["intercept", "a", "b"]]
found = load_pickle(sys.argv[2]).get_prediction(design).summary_frame()
pd.concat([table, found], axis=1).to_csv(sys.stdout, index=False)
"""
WORDS = np.array(
    [
        "rain",
        "delay",
        "north",
        "sample",
        "blue",
        "order",
        "late",
        "kept",
        "table",
        "seven",
        "under",
        "light",
    ]
)
Columns = Callable[[np.random.Generator, int], dict[str, object]]


def _sentences(random: np.random.Generator, count: int, words: int) -> list[str]:
    return [" ".join(each) for each in random.choice(WORDS, (count, words))]


def _long_text(random: np.random.Generator, rows: int) -> dict[str, object]:
    return {"text": [f"{each}, in all." for each in _sentences(random, rows, 10_500)]}


def _line_breaks(random: np.random.Generator, rows: int) -> dict[str, object]:
    pairs = zip(_sentences(random, 5000, 3), _sentences(random, 5000, 2), strict=True)
    return {"note": random.choice([f"{first},\n{second}" for first, second in pairs], rows)}


def _text_columns(random: np.random.Generator, rows: int) -> dict[str, object]:
    texts = _sentences(random, 2000, 3)
    return {f"text {at}": random.choice(texts, rows) for at in range(500)}


def _number_columns(random: np.random.Generator, rows: int) -> dict[str, object]:
    return {f"x{at}": random.normal(50, 20, rows).round(4) for at in range(997)}


SHAPES: dict[str, tuple[int, Columns, list[str]]] = {
    "2,000 text cells of 60 KB": (2000, _long_text, []),
    "a million quoted cells with line breaks": (1_000_000, _line_breaks, []),
    "500 unused text columns of 10,000 rows": (10_000, _text_columns, []),
    "2 features of 1,000 columns, 20,000 rows": (
        20_000,
        _number_columns,
        ["--target", "y", "--features", "a", "b"],
    ),
}


def _write(path: Path, rows: int, columns: Columns) -> None:
    random = np.random.default_rng(rows)
    a, b = random.normal(50, 20, (2, rows)).round(4)
    y = (2 * a - b + random.normal(size=rows)).round(4)
    pd.DataFrame({"a": a, "b": b, **columns(random, rows), "y": y}).to_csv(path, index=False)


def _processor_time(command: list[str]) -> float:
    """In milliseconds, over all cores."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True, env=COMPILING)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1000 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def _in_turns(*commands: list[str]) -> Array:
    times = [[*map(_processor_time, commands)] for _ in range(ROUNDS + 1)]
    return np.median(times[1:], axis=0)


def measure() -> Iterator[Result]:
    slopewise = [sys.executable, "-m", "slopewise"]
    with tempfile.TemporaryDirectory() as folder:
        table, model, pickle = (f"{folder}/{name}" for name in ("table.csv", "model.json", "model"))
        for name, (rows, columns, options) in SHAPES.items():
            _write(Path(table), rows, columns)
            ours = [*slopewise, "fit", table, "--json", "--save", model, *options]
            theirs = [sys.executable, "-c", FIT, table, pickle]
            terms = json.loads(subprocess.check_output(ours))["terms"]
            found = [[term[key] for term in terms] for key in ("estimate", "std_error")]
            np.testing.assert_allclose(found, json.loads(subprocess.check_output(theirs)), 1e-6)
            own, whole, told = _in_turns(ours, theirs, [*theirs, "a", "b", "y"])
            yield Result(f"`slopewise fit`, {name}", own, whole, "ms", 2)
            yield Result("the same, where pandas is told which columns to read", own, told, "ms", 1)
            if columns is _long_text:
                ours = [*slopewise, "predict", model, table]
                theirs = [sys.executable, "-c", PREDICT, table, pickle]
                printed = map(subprocess.check_output, (ours, theirs))
                first, second = (pd.read_csv(io.BytesIO(each)) for each in printed)
                np.testing.assert_allclose(first["prediction_low"], second["obs_ci_lower"], 1e-6)
                times = _in_turns(ours, theirs)
                yield Result(f"`slopewise predict`, {name}", times[0], times[1], "ms", 2)

"""From a DataFrame to the table of coefficients, against statsmodels' formula interface.

Both run with the BLAS threads that the process has by default, as in a user's notebook.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from statsmodels.formula.api import ols

import slopewise
from benchmarks.results import Result, milliseconds


def _compare(rows: int, columns: int, repeats: int, target: float) -> Result:
    random, names = np.random.default_rng(0), [f"x{at}" for at in range(columns)]
    x = random.normal(50, 20, (rows, columns))
    y = x @ random.normal(size=columns) + random.normal(size=rows)
    frame = pd.DataFrame(x, columns=names).assign(y=y)

    def ours() -> pd.DataFrame:
        return slopewise.fit(frame, target="y", features=names).coefficients

    def by_statsmodels() -> pd.DataFrame:
        found = ols(f"y ~ {' + '.join(names)}", frame).fit()
        parts = [found.params, found.bse, found.tvalues, found.pvalues, found.conf_int()]
        return pd.concat(parts, axis=1)

    np.testing.assert_allclose(ours(), by_statsmodels(), rtol=1e-6, atol=1e-9)
    what = f"a DataFrame of {rows:,} rows x {columns} to the coefficient table, against statsmodels"
    times = milliseconds(ours, repeats), milliseconds(by_statsmodels, repeats)
    return Result(what, *times, "ms", target)


def measure() -> Iterator[Result]:
    yield _compare(500, 1, 101, 2)
    yield _compare(500, 13, 101, 2)
    yield _compare(1_000_000, 13, 5, 5)

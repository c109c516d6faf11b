"""Tables to try before bringing one's own."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd
import plotly.data

from core.generator import noisy_line
from slopewise.fitting.analysis import Analysis
from slopewise.fitting.choices import Choices
from slopewise.fitting.inference import Confidence
from slopewise.fitting.solve import fit
from slopewise.reading.table import read_table
from slopewise.screens.context import FittedTable
from slopewise.screens.table_descent import fitted_table

GENERATED = "Generated data."


@dataclass(frozen=True)
class Example:
    title: str
    lesson: str
    credit: str
    table: Callable[[], pd.DataFrame]
    choices: Choices


def _salaries() -> pd.DataFrame:
    years, salary = noisy_line(4200, 38_000, 5000, points=40, seed=1, x_range=(0, 15))
    return pd.DataFrame({"years": years.round(1), "salary": salary.round(-2)})


def _throw() -> pd.DataFrame:
    seconds, height = noisy_line(14, 1.5, 0.35, points=45, seed=2, x_range=(0, 2.8))
    return pd.DataFrame({"seconds": seconds, "height": height - 4.9 * seconds**2}).round(2)


def _outlier() -> pd.DataFrame:
    hours, score = noisy_line(5, 42, 3, points=15, seed=3, x_range=(1, 9))
    return pd.DataFrame({"hours": np.append(hours, 11), "score": np.append(score, 9.7)}).round(1)


EXAMPLES = [
    Example(
        "Years and salary",
        "One feature, in real units.",
        GENERATED,
        _salaries,
        Choices("salary", ("years",)),
    ),
    Example(
        "Restaurant tips",
        "Many features, with categories.",
        "The tips data of R’s reshape2 package, through plotly.data.",
        plotly.data.tips,
        Choices("tip", ("total_bill", "size", "smoker", "day")),
    ),
    Example(
        "Iris petals",
        "Two features fit a plane.",
        "Anderson’s and Fisher’s iris data, through plotly.data.",
        plotly.data.iris,
        Choices("petal_length", ("sepal_length", "sepal_width")),
    ),
    Example(
        "A thrown ball",
        "A curve is still least squares.",
        GENERATED,
        _throw,
        Choices("height", ("seconds",), degree=2),
    ),
    Example(
        "One bad row",
        "A slip of the decimal point tilts the line.",
        GENERATED,
        _outlier,
        Choices("score", ("hours",)),
    ),
]


@cache
def fitted_example(title: str, features: int) -> FittedTable:
    """With the first few of its features."""
    example = next(each for each in EXAMPLES if each.title == title)
    table = read_table(example.table().to_csv(index=False).encode())
    choices = replace(example.choices, features=(example.choices.features or ())[:features])
    analysis = Analysis(table, fit(table, choices), Confidence())
    return fitted_table(analysis, (title, features), title)

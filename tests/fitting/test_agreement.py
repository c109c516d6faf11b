"""On random tables and choices, every form of a fit predicts what least squares on the rows does.

FUZZ_ROUNDS multiplies the number of seeds.
"""

import contextlib
import io
import os
import re
import runpy
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

from core.method import SCHEDULES
from core.optimizers import OPTIMIZERS

SEEDS = range(60 * int(os.environ.get("FUZZ_ROUNDS", "1")))
FIRST_DAY = np.datetime64("2023-05-17")
PAIRS = [(0, 1), (0, 1), (1, 2), (-1, 1), (0, 5), (2.5, 40)]
KINDS = ["number", "year", "flag", "few", "date", "time", "category"]
KINDS += ["copy", "square", "complement", "marker", "constant"]


@dataclass
class Made:
    """A column: as it is written, and as numbers or labels."""

    kind: str
    cells: list
    values: np.ndarray


def some_of(random, choices, rows):
    """Each choice at least four times."""
    return random.permutation(np.append(np.repeat(choices, 4), random.choice(choices, rows))[:rows])


def made_column(random, rows, earlier):
    numbers = [each.values for each in earlier if each.kind == "number"]
    kind = random.choice(KINDS if numbers else KINDS[:7])
    other = numbers[random.integers(len(numbers))] if numbers else None
    distinct = random.choice([2, 3, 9])
    if kind == "category":
        labels = some_of(random, ["ash", "elm", "fir", "oak"][: random.integers(2, 5)], rows)
        return Made("category", list(labels), labels)
    if kind == "date":
        days = some_of(random, random.choice(400, distinct, replace=False), rows)
        return Made("date", list((FIRST_DAY + days).astype(str)), days.astype(float))
    if kind == "time":
        minutes = some_of(random, 480 + 15 * random.choice(40, distinct, replace=False), rows)
        return Made(
            "time", [f"{each // 60:02}:{each % 60:02}:00" for each in minutes], minutes / 60
        )
    values = {
        "number": lambda: random.normal(random.choice([0, 4]), 1, rows).round(2),
        "year": lambda: some_of(random, 1990 + 4 * np.arange(distinct), rows),
        "flag": lambda: some_of(random, PAIRS[random.integers(len(PAIRS))], rows),
        "few": lambda: some_of(random, random.choice(9, 3, replace=False) / 2 - 1, rows),
        "copy": lambda: other * random.choice([1, -2]) + random.choice([0, 3]),
        "square": lambda: other**2 if np.abs(other).max() < 10 else other,
        "complement": lambda: 1 - other,
        "marker": lambda: (
            1 * (other == other[0]) if len(set(other)) < 4 else 1 * (other > other[0])
        ),
        "constant": lambda: np.full(rows, 7),
    }[kind]().astype(float)
    return Made("number", [f"{value:.12g}" for value in values], values)


def made_options(random, rows):
    options = ["--degree", str(random.choice([1, 2, 2, 3]))]
    for chance, option in [
        (0.35, ["--no-intercept"]),
        (0.3, ["--exclude", *map(str, 2 + random.choice(rows, 2))]),
        (0.3, ["--holdout", "0.2", "--holdout-seed", str(random.integers(9))]),
        (0.2, ["--robust"]),
        (0.3, ["--no-standardize"]),
        (0.2, ["--loss", random.choice(["half", "sum"])]),
        (0.2, ["--random-start", "1"]),
    ]:
        if random.random() < chance:
            options += option
    optimizer = random.choice(list(OPTIMIZERS))
    options += ["--optimizer", optimizer, "--iterations", str(random.choice([1, 30, 400]))]
    if OPTIMIZERS[optimizer].has_rate and random.random() < 0.4:
        options += ["--schedule", random.choice(list(SCHEDULES)), "--batch-size", "8"]
    return options


def term_values(term, columns):
    """What a term's name says that its coefficient multiplies."""
    if term == "intercept":
        return np.ones(len(columns["a"]))
    if "=" in term:
        name, level = term.split("=")
        return 1.0 * (columns[name] == level)
    name, _, power = term.partition("^")
    return columns[name] ** int(power or 1)


def least_squares(terms, columns, y, used):
    """The fit of these terms and their least singular value. Centred powers keep its digits."""
    design = []
    for term in terms:
        name, _, power = term.partition("^")
        if "=" in term or term == "intercept":
            design.append(term_values(term, columns))
        else:
            x, offset = columns[name], columns[name] - columns[name][used].mean()
            design.append((offset if "intercept" in terms else x) * offset ** (int(power or 1) - 1))
    design = np.column_stack(design)
    design /= np.linalg.norm(design[used], axis=0).clip(1e-300)
    weights, *_, singular_values = np.linalg.lstsq(design[used], y[used])
    return design @ weights, singular_values[-1]


def calculated(equation, columns):
    formula = re.sub(r"\[(\w+)=(\w+)\]", r"(\1 == '\2')", equation.partition(" = ")[2])
    return eval(formula.replace("^", "**"), dict(columns))


def run_script(path):
    """Its weights, and what it says besides."""
    out, error = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(error):
        runpy.run_path(str(path), run_name="__main__")
    return [float(line.split("\t")[1]) for line in out.getvalue().splitlines()], error.getvalue()


@pytest.mark.parametrize("seed", SEEDS)
def test_every_form_of_a_fit_predicts_the_same_values(fitted, run_predict, tmp_path, seed):
    random, made = np.random.default_rng(seed), {}
    rows = int(random.integers(36, 70))
    made["a"] = made_column(random, rows, [])
    while len(set(made["a"].cells)) == 1:
        made["a"] = made_column(random, rows, [])
    for name in "bcde"[: random.integers(5)]:
        made[name] = made_column(random, rows, made.values())
    y = random.normal(random.choice([0, 50]), 1, rows)
    for each in made.values():
        y += random.normal() * np.sqrt(np.unique(each.values, return_inverse=True)[1])
    frame = pd.DataFrame({name: each.cells for name, each in made.items()} | {"y": y})
    data, options = frame.to_csv(index=False).encode(), made_options(random, rows)
    paths = {key: tmp_path / key for key in ("save", "script", "predictions", "coefficients")}
    options += [f"--{key}={path}" for key, path in paths.items()]
    result = fitted(data, "--target", "y", "--features", *random.permutation(list(made)), *options)

    held = np.array((result["holdout"] or {"lines": []})["lines"], dtype=int) - 2
    used = np.setdiff1d(np.arange(rows), [*held, *(line - 2 for line in result["excluded_lines"])])
    columns = {name: each.values for name, each in made.items()}
    for name, each in made.items():
        if each.kind == "date":
            columns[name] = each.values - each.values[used].min()
    # The default parser of pandas 3.0.0 counts leading zeros among the 17 digits that it reads.
    table = pd.read_csv(paths["coefficients"], engine="pyarrow")
    table = table.dropna(subset="estimate")
    terms = list(table["name"])
    expected, independence = least_squares(terms, columns, y, used)
    assert independence > 1e-11
    # Of each feature, the first term that was left out adds nothing to those that were kept.
    lost = {term.partition("^")[0]: term for term in reversed(result["redundant"])}
    for term in lost.keys() & columns.keys():
        if made[term].kind != "category":
            assert least_squares([*terms, lost[term]], columns, y, used)[1] < 1e-10

    # A row that the fit never saw may lie far outside it, or have a level of its own.
    known = np.ones(rows, dtype=bool)
    for name, values in columns.items():
        if made[name].kind == "category" or len(set(values)) < 10:
            known &= np.isin(values, values[used])
    design = np.column_stack([term_values(term, columns) for term in terms])
    accuracy = 1e-7 * y.std() + 1e-14 * (np.abs(design) @ np.abs(table["estimate"])).max()

    def agree(found, rows=known, tolerance=accuracy):
        np.testing.assert_allclose(np.asarray(found)[rows], expected[rows], 1e-7, tolerance)

    agree(design @ table["estimate"])
    agree(calculated(result["equation"], columns), used, 1.01e-6 * y[used].std())
    agree(pd.read_csv(paths["predictions"])["prediction"])
    agree(pd.read_csv(io.StringIO(run_predict(paths["save"], data)[1]))["prediction"])
    assert result["mse"] == pytest.approx(np.mean((y - expected)[used] ** 2), rel=1e-6)
    if len(held) and known[held].all():
        test_mse = np.mean((y - expected)[held] ** 2)
        assert result["holdout"]["test_mse"] == pytest.approx(test_mse, rel=1e-5)

    weights, warning = run_script(paths["script"])
    descent = result["descent"]
    if descent["optimizer"] == "plain" and descent["batch_size"] == len(used):
        agree(expected + design @ np.subtract(weights, result["reached"]))
        assert bool(warning) == (descent["verdict"] != "converged")
    else:
        agree(design @ weights, tolerance=10 * accuracy + 1e-5 * y.std())
        assert not warning

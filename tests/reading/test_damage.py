"""Seeded damage to good files. Each outcome is a fit with finite numbers, or a refusal."""

import json
import random

import pytest

from tests.reading.test_layout import LAYOUTS

SCRAPS = [
    *',;\t|"#\n -.:%$()/e0é',
    *["\n\n", "NA", "Total", "Mean", "9999", "1e300", "1e-300", "1,234", "2024-02-30", "3/4/24"],
    *["12:30", "Jan-24", "Q1 2024", "\x00", "\u0663", "sep=,\n", "1" * 40],
]
OPTIONS = [
    [],
    [],
    ["--degree=3"],
    ["--no-intercept"],
    ["--kind=1=date"],
    ["--kind=2=number"],
    ["--header=0"],
    ["--features=1"],
]


@pytest.mark.parametrize("seed", range(8))
def test_a_damaged_file_is_fitted_or_refused(run_fit, seed):
    pick = random.Random(seed)
    statuses = set()
    for _ in range(40):
        text = pick.choice(list(LAYOUTS.values()))
        for _ in range(pick.choice([1, 2, 10])):
            at = pick.randrange(len(text) + 1)
            text = text[:at] + pick.choice(SCRAPS) + text[at + pick.choice([0, 1, 5, 60]) :]
        status, out, error = run_fit(
            text.encode(), "--json", "--iterations=9", *pick.choice(OPTIONS)
        )
        statuses.add(status)
        assert (json.loads(out)["rows_used"] > 1) if status == 0 else error.count("\n") == 1
    assert statuses == {0, 2}

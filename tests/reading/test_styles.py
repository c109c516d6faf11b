"""Seeded numbers and dates, written in many styles."""

import datetime
import os
import random

import numpy as np
import pytest

from slopewise.reading.options import Options
from slopewise.reading.table import read_table

NUMBER_STYLES = [
    lambda v: f"{v:.2f}",
    lambda v: f"{v:,.2f}",
    lambda v: f"{v:,.2f}".translate(str.maketrans(",.", ".,")),
    lambda v: f"{v:,.2f}".translate(str.maketrans(",.", "\u202f,")),
    lambda v: f"${v:,.2f}" if v >= 0 else f"(${-v:,.2f})",
    lambda v: f"{v:.2f} kg".replace("-", "−"),
    lambda v: f"{v:.12E}",
]
DATE_STYLES = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%d %b %Y", "%B %d, %Y", "%Y%m%d"]


@pytest.mark.parametrize("seed", range(60 * int(os.environ.get("FUZZ_ROUNDS", "1"))))
def test_numbers_and_dates_in_any_style_and_layout_are_read_back_after_at_most_a_question(seed):
    chance = random.Random(seed)
    rows, size = chance.choice([3, 8, 60]), 10 ** chance.randint(1, 7)
    numbers = [round(chance.uniform(-size, size), 2) for _ in range(rows)]
    days = [chance.randint(12_000, 21_000) for _ in range(rows)]
    write, calendar, separator = (
        chance.choice(NUMBER_STYLES),
        chance.choice(DATE_STYLES),
        chance.choice(",;\t|"),
    )
    dates = [
        (datetime.date(1970, 1, 1) + datetime.timedelta(day)).strftime(calendar) for day in days
    ]
    lines = [
        separator.join(f'"{cell}"' if separator in cell else cell for cell in row)
        for row in [("date", "amount"), *zip(dates, map(write, numbers), strict=True)]
    ]
    lines = (
        chance.choice([[], ["Monthly report", ""]])
        + lines
        + chance.choice([[], ["", "Source: us"]])
    )
    text = chance.choice(["\n", "\r\n"]).join(lines)
    data = text.encode(chance.choice(["utf-8", "utf-8-sig", "utf-16"]))
    table = read_table(data)
    # Every number shows its decimal mark, so only the order of a date can be in doubt.
    if question := table.column("date").question:
        assert all(int(part) <= 12 for each in dates for part in (each[:2], each[3:5]))
        answer = Options(date_order="mdy" if calendar.startswith("%m") else "dmy")
        assert answer in [each.options for each in question.answers]
        table = read_table(data, answer)
    for column, expected in zip(table.columns, (days, numbers), strict=True):
        assert column.question is None
        np.testing.assert_allclose(column.values, expected, rtol=1e-12)

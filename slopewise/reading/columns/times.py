"""Times of day and durations, as hours or minutes."""

import re

import numpy as np

from core import Array
from slopewise.reading.columns.dates import CLOCK, FLAGS, clock_hours, digit_fields
from slopewise.reading.columns.shapes import Shapes

DAYS = r"(?:(?P<days>\d{1,5}) days?,? )?"
LONG_CLOCK = CLOCK.replace(r"(?P<hour>\d\d?)", r"(?P<hour>\d{1,5})")
TIME = re.compile(rf"{DAYS}{LONG_CLOCK}", FLAGS)
STOPWATCH = re.compile(r"(?P<hour>\d{1,4}):(?P<minute>\d\d)[.,](?P<part>\d{1,3})", FLAGS)
"""Minutes, and seconds with decimals."""
IN_MINUTES = re.compile(
    r"(?i)(?<![a-z:])(m{1,2}|mins?|minutes)[:_.](s{1,2}|secs?|seconds)\b"
    r"|[(\[/] ?min(s|utes)? ?([)\]/]|$)|(^|in |_)minutes$"
)
IN_HOURS = re.compile(r"(?i)duration|elapsed|dauer|durée|runtime|uptime|\bhours\b|\bhrs\b|\[h+\]")


def time_form(shape: str) -> re.Match[str] | None:
    shape = re.sub(r"\s", " ", shape[:81])
    return TIME.fullmatch(shape) or STOPWATCH.fullmatch(shape)


def way_by_name(name: str) -> str | None:
    """What a column's name says of its times: `minutes`, as in `Time (m:ss)`, or `duration`."""
    if IN_MINUTES.search(name):
        return "minutes"
    return "duration" if IN_HOURS.search(name) else None


def _as_hours(shapes: Shapes, forms: list[re.Match[str] | None]) -> Array:
    """Whatever stands before the first colon counts as hours."""
    hours = np.full(len(shapes.of_row), np.nan)
    for shape, rows in shapes.groups():
        if form := forms[shape]:
            fields = digit_fields(shapes, shape, rows, form)
            if "part" in fields:
                fields["minute"] += fields["part"] / 10 ** len(form["part"])
            hours[rows] = clock_hours(form, fields) + 24 * fields.get("days", 0)
    return hours


def times_of(shapes: Shapes, way: str | None) -> tuple[Array, str]:
    """The values, and the way in which the column counts them, which is worked out unless given.

    A `stopwatch` writes 50:00 and then 1:15:00. The hours of a `night` run on past midnight.
    `minutes` are in minutes, and all others in hours.
    """
    forms = [*map(time_form, shapes.texts)]
    hours, parts = _as_hours(shapes, forms), [form.groupdict() if form else {} for form in forms]
    short = shapes.rows_where(
        [bool(p and not p.get("second") and not p.get("half")) for p in parts]
    )
    long = np.isfinite(hours) & ~short
    if way == "minutes" or (way in (None, "duration") and any("part" in each for each in parts)):
        # A spreadsheet takes a typed 4:30 for hours and minutes, and gives back 4:30:00.
        is_whole = np.allclose(60 * hours[long], np.round(60 * hours[long]), rtol=0, atol=1e-6)
        is_retyped = is_whole and bool((hours[long] >= (24 if short.any() else 0)).all())
        is_retyped &= bool((hours[long] >= 1).any())
        return np.where(long & (not is_retyped), 60 * hours, hours), "minutes"
    is_stopwatch = short.any() and long.any() and np.fmin.reduce(hours[short]) > hours[long].max()
    if way == "stopwatch" or (way in (None, "duration") and is_stopwatch):
        return np.where(short, hours / 60, hours), "stopwatch"
    seen = np.unique(hours[np.isfinite(hours)])
    if (
        way is None
        and len(seen) > 1
        and seen[-1] < 24
        and np.diff(seen).max() > max(8, 3 * (seen[0] + 24 - seen[-1]))
    ):
        return np.where(hours <= seen[np.diff(seen).argmax()], hours + 24, hours), "night"
    return hours, ""

"""The settings of made-up data and of the start, which Explore and Compare share."""

from collections.abc import Collection

import streamlit as st

from core.generator import noisy_line, random_start
from stage.payload import Handle, Slider
from ui import settings
from ui.link import Errors
from ui.settings import Choice, Number, Table, Values
from views.subject import Subject, made_up

MOST_ITERATIONS = 10_000
NARROWEST_RANGE = 0.001
ITERATIONS = Number(
    "Iterations", 500, 1, MOST_ITERATIONS, "main", Slider(1, MOST_ITERATIONS, 1), whole=True
)
LINE = {
    "slope": Number("True slope", 3.5, -10, 10, "main", Slider(-10, 10, 0.1)),
    "intercept": Number("True intercept", 7.0, -50, 50, "main", Slider(-50, 50, 0.5)),
    "noise": Number("Noise", 4.0, 0, 20, "main", Slider(0, 20, 0.1)),
}
SAMPLE = {
    "points": Number("Number of points", 200, 2, 100_000, whole=True),
    "seed": settings.SEED,
    "x_min": Number("x from", -10.0, -10_000, 10_000),
    "x_max": Number("x to", 10.0, -10_000, 10_000),
}
START: Table = {
    "start": Choice("Start", "origin", {"origin": "Origin", "random": "Random", "typed": "Typed"}),
    "start_slope": Number("Start slope", 0.0, -1e9, 1e9),
    "start_intercept": Number("Start intercept", 0.0, -1e9, 1e9),
}
START_KEYS = ("start_intercept", "start_slope")
START_HANDLE = Handle("Start: drag it, or use the arrow keys", ("across", "up"), START_KEYS[::-1])


def data_of(values: Values) -> tuple[object, ...]:
    """All that the subject depends on."""
    return tuple(values[key] for key in (*LINE, *SAMPLE, "standardise", "loss"))


@st.cache_resource(max_entries=64, show_spinner=False)
def _generate(data: tuple[object, ...], _values: Values) -> Subject:
    slope, intercept, noise, points, seed, *ends = (_values[key] for key in (*LINE, *SAMPLE))
    x, y = noisy_line(slope, intercept, noise, points, seed, (min(ends), max(ends)))
    return made_up(x, y, slope, intercept, _values["standardise"], _values["loss"])


def subject_of(values: Values) -> Subject:
    return _generate(data_of(values), values)


def start_of(values: Values) -> tuple[float, float]:
    return values["start_intercept"], values["start_slope"]


def read(table: Table, before: Values, given: Values) -> tuple[Values, Errors]:
    """`before` with the valid changes made, and what was wrong with the others."""
    changes, errors = settings.read(table, given)
    values = before | changes
    if abs(values["x_max"] - values["x_min"]) < NARROWEST_RANGE:
        for key in changes.keys() & {"x_min", "x_max"}:
            errors[key] = f"The two ends of x must be at least {NARROWEST_RANGE} apart."
            values[key] = before[key]
    if "start" not in changes and changes.keys() & START_KEYS:
        values["start"] = "typed"
    if values["start"] == "origin":
        values |= dict.fromkeys(START_KEYS, 0.0)
    elif values["start"] == "random":
        drawn = random_start(2, values["seed"], 5.0).round(2).tolist()
        values |= zip(START_KEYS, drawn, strict=True)
    return values, errors


def implied(values: Values) -> Collection[str]:
    return () if values["start"] == "typed" else START_KEYS

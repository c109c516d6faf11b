"""Explore's settings. The URL holds them, and a drag in progress lies on top.

The keys are the URL's parameters, and shared links depend on them and on their defaults.
"""

from dataclasses import dataclass, replace

import streamlit as st

from core.curvature import curvature_of
from core.generator import random_start
from stage.payload import Control, Slider
from ui import settings
from ui.markdown import literal
from ui.settings import Choice, Number, Table, Values
from ui.stage import Request
from views.subject import Subject

MOST_ITERATIONS = 10_000
NARROWEST_RANGE = 0.001
TABLE: Table = {
    "slope": Number("True slope", 3.5, -10, 10, "main", Slider(-10, 10, 0.1)),
    "intercept": Number("True intercept", 7.0, -50, 50, "main", Slider(-50, 50, 0.5)),
    "noise": Number("Noise", 4.0, 0, 20, "main", Slider(0, 20, 0.1)),
    "lr": settings.LEARNING_RATE,
    "iterations": Number(
        "Iterations", 500, 1, MOST_ITERATIONS, "main", Slider(1, MOST_ITERATIONS, 1), whole=True
    ),
    "points": Number("Number of points", 200, 2, 100_000, whole=True),
    "seed": settings.SEED,
    "x_min": Number("x from", -10.0, -10_000, 10_000),
    "x_max": Number("x to", 10.0, -10_000, 10_000),
    "start": Choice("Start", "origin", {"origin": "Origin", "random": "Random", "typed": "Typed"}),
    "start_slope": Number("Start slope", 0.0, -1e9, 1e9),
    "start_intercept": Number("Start intercept", 0.0, -1e9, 1e9),
    "log_loss": settings.LOG_LOSS,
    "equal_axes": settings.EQUAL_AXES,
    "bands": settings.BANDS,
    "zoom": settings.ZOOM,
}
START = ("start_intercept", "start_slope")


@dataclass(frozen=True)
class Settings:
    values: Values
    errors: dict[str, str]
    """What was wrong with the last thing typed."""
    settled_start: tuple[float, float]
    """The start before any drag in progress. The charts hold still around it."""
    url_complaints: list[str]

    @property
    def start(self) -> tuple[float, float]:
        return _start(self.values)

    def controls(self, subject: Subject) -> list[Control]:
        slider = settings.rate_slider(curvature_of(subject.problem).stability_limit)
        table = {**TABLE, "lr": replace(settings.LEARNING_RATE, slider=slider)}
        if not subject.region:
            del table["bands"], table["zoom"]
        return settings.controls(table, self.values, self.errors)


def _start(values: Values) -> tuple[float, float]:
    return values["start_intercept"], values["start_slope"]


def _changed(before: Values, given: Values) -> tuple[Values, dict[str, str]]:
    """`before` with the valid changes made, and what was wrong with the others."""
    changes, errors = settings.read(TABLE, given)
    values = before | changes
    if abs(values["x_max"] - values["x_min"]) < NARROWEST_RANGE:
        for key in changes.keys() & {"x_min", "x_max"}:
            errors[key] = f"The two ends of x must be at least {NARROWEST_RANGE} apart."
            values[key] = before[key]
    if "start" not in changes and changes.keys() & START:
        values["start"] = "typed"
    if values["start"] == "origin":
        values |= dict.fromkeys(START, 0.0)
    elif values["start"] == "random":
        values |= zip(START, random_start(2, values["seed"], 5.0).round(2).tolist(), strict=True)
    return values, errors


def _save(values: Values) -> None:
    implied = () if values["start"] == "typed" else START
    query = {
        key: settings.written(value)
        for key, value in values.items()
        if value != TABLE[key].default and key not in implied
    }
    if query != st.query_params.to_dict():
        st.query_params.from_dict(query)


def current_settings(request: Request) -> Settings:
    """Read the URL, apply the stage's request, and write the URL back once the input settles."""
    if st.session_state.pop("has arrived", False) and not st.query_params:
        # A visit to another page clears the URL.
        _save(st.session_state.get("explore settings", settings.defaults(TABLE)))
    saved, wrong = _changed(settings.defaults(TABLE), st.query_params.to_dict())
    values, errors = _changed(saved, request.values)
    if request.values and request.settled:
        _save(values)
        saved, wrong = values, {}
    st.session_state["explore settings"] = saved
    complaints = [
        literal(
            f"The link’s {key} is not valid. {error} "
            f"Using the default, {settings.written(TABLE[key].default)}."
        )
        for key, error in sorted(wrong.items())
    ]
    return Settings(values, errors, _start(saved), complaints)

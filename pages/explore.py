"""Explore: made-up data with a known line, and the descent that looks for it."""

import numpy as np
import streamlit as st

from core.descent import descend
from core.generator import noisy_line
from stage.payload import Handle, Motion
from ui.explore_settings import MOST_ITERATIONS, current_settings
from ui.stage import show_stage, take_request
from views import staging
from views.subject import Subject, made_up
from views.verdict import assess
from views.window import Framing

START = Handle(
    "Start: drag it, or use the arrow keys", ("across", "up"), ("start_slope", "start_intercept")
)
DATA_SETTINGS = ("slope", "intercept", "noise", "points", "seed", "x_min", "x_max")


@st.cache_resource(max_entries=64, show_spinner=False)
def generate(
    slope: float, intercept: float, noise: float, points: int, seed: int, *ends: float
) -> Subject:
    x, y = noisy_line(slope, intercept, noise, points, seed, (min(ends), max(ends)))
    return made_up(x, y, slope, intercept)


@st.fragment
def explore() -> None:
    request = take_request("explore")
    settings = current_settings(request)
    values = settings.values
    data = [values[key] for key in DATA_SETTINGS]
    subject = generate(*data)
    framing = Framing(
        settings.settled_start,
        equal_axes=values["equal_axes"],
        bands=values["bands"],
        zoomed=values["zoom"],
    )

    def motion() -> Motion:
        run = descend(subject.problem, values["lr"], values["iterations"], np.array(settings.start))
        advice = "try a range of x nearer to -10 to 10"
        assessment = assess(subject.problem, subject.terms, run, MOST_ITERATIONS, advice)
        return staging.motion(subject, framing, run, assessment, values["log_loss"])

    # The slot is always there, so that the stage keeps its place in the page and stays mounted.
    slot = st.empty()
    if settings.url_complaints:
        slot.warning("  \n".join(settings.url_complaints))
    show_stage(
        "explore",
        request,
        scene=((data, framing), lambda: staging.scene(subject, framing, START)),
        motion=(values, motion),
        controls=settings.controls(subject),
    )


explore()

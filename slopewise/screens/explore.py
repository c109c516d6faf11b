"""One plain descent on made-up data: its settings, and what they put on the stage."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from core.curvature import curvature_of
from core.descent import Run, descend
from core.method import TEXTBOOK
from core.threads import cached_property
from slopewise.screens import made_up, settings
from slopewise.screens.link import Errors, Rules, Settings, resolved
from slopewise.screens.settings import Table, Values
from slopewise.stage.exchange import Request, ScreenUpdate, answer
from slopewise.stage.payload import Control, Motion
from slopewise.views.charts.window import Framing
from slopewise.views.descent import single_run
from slopewise.views.descent.subject import Subject
from slopewise.views.text import forecast
from slopewise.views.text.verdict import STANDARDISE, assess

CHARTS = "The charts"
TABLE: Table = {
    **made_up.LINE,
    "lr": settings.LEARNING_RATE,
    "iterations": made_up.ITERATIONS,
    **made_up.HANDS,
    "squares": settings.Switch("Residuals as squares", False, made_up.HANDS_ON),
    "lines": settings.Choice(
        "Answers",
        "all",
        {"all": "True and best fit", "best": "Best fit only", "none": "Hidden"},
        made_up.HANDS_ON,
    ),
    "bands": settings.Switch("Bands around the fit", False, CHARTS),
    "log_loss": settings.Switch("Log axis for the loss", False, CHARTS),
    "equal_axes": settings.Switch("Equal axes on the map", False, CHARTS),
    "zoom": replace(settings.ZOOM, place=CHARTS),
    "by_hand": settings.BY_HAND,
    "valley": settings.VALLEY,
    "standardise": settings.Switch("Standardise x", False, settings.MATHEMATICS),
    "loss": settings.LOSS,
    "notation": settings.NOTATION,
    **made_up.SAMPLE,
    "resamples": settings.Number("Other samples", 0, 0, 500, whole=True),
    **made_up.START,
}
ROUTE = "slopewise/explore"
FAR_FROM_ZERO: Values = {"x_min": 1000, "x_max": 3000, "standardise": False, "lr": "good"}


def _change(before: Values, given: Values) -> tuple[Values, Errors]:
    """Standardising moves the stability limit by orders of magnitude, so the rate goes with it."""
    wants_rate = given.get("lr") == "good"
    others = {key: value for key, value in given.items() if not (wants_rate and key == "lr")}
    values, errors = made_up.change(TABLE, before, others)
    if wants_rate or (values["standardise"] != before["standardise"] and "lr" not in given):
        good = curvature_of(made_up.subject_of(values).problem).good_rate
        values["lr"] = min(max(good, settings.LEARNING_RATE.low), settings.LEARNING_RATE.high)
    return values, errors


RULES = Rules(TABLE, partial(made_up.read, TABLE), _change, made_up.implied)


@dataclass(frozen=True)
class Explore:
    settings: Settings

    @cached_property
    def subject(self) -> Subject:
        return made_up.subject_of(self.settings.values)

    @cached_property
    def run(self) -> Run:
        values = self.settings.values
        start = np.array(made_up.start_of(values))
        return descend(
            self.subject.problem, values["lr"], values["iterations"] * values["descent"], start
        )

    @property
    def runs(self) -> list[Run]:
        return [self.run]

    def _motion(self, anchor: Subject, framing: Framing) -> Motion:
        values, subject = self.settings.values, self.subject
        advice = "standardise x"
        assessment = assess(
            subject.problem, subject.terms, self.run, made_up.MOST_ITERATIONS, advice, STANDARDISE
        )
        log_loss, notation = values["log_loss"], values["notation"]
        return single_run.motion(
            subject, framing, self.run, assessment, log_loss, notation=notation, anchor=anchor
        )

    def _controls(self) -> list[Control]:
        values, problem = self.settings.values, self.subject.problem
        slider = forecast.rate_slider(problem, TEXTBOOK)
        table = {**TABLE, "lr": replace(settings.LEARNING_RATE, slider=slider)}
        if not self.subject.region:
            del table["bands"], table["zoom"]
        if values["standardise"]:
            del table["equal_axes"]
        hints = {
            "loss": forecast.loss_hint(problem),
            "lr": forecast.forecast_of(problem, TEXTBOOK, values["lr"], self.run.coefficients[0]),
            "standardise": self.subject.standardising,
            "hands": made_up.hands_hint(values, self.subject),
        }
        controls = settings.controls(table, values, self.settings.errors, hints)
        example = Control(
            "far", "Try x from 1,000 to 3,000", "", settings.MATHEMATICS, sets=FAR_FROM_ZERO
        )
        controls.insert([each.key for each in controls].index("loss"), example)
        return controls + made_up.edit_buttons(values)

    @property
    def update(self) -> ScreenUpdate:
        values = self.settings.values
        framing = Framing(
            made_up.start_of(self.settings.settled),
            standardised=values["standardise"],
            equal_axes=values["equal_axes"],
            bands=values["bands"],
            zoomed=values["zoom"],
            valley=values["valley"],
            by_hand=values["by_hand"],
            hands=values["hands"],
            squares=values["squares"],
            answers=values["lines"] != "none",
        )
        anchored = made_up.anchored(self.settings)
        anchor = made_up.subject_of(anchored)
        scene = partial(single_run.scene, anchor, framing, made_up.START_HANDLE)
        return ScreenUpdate(
            scene=((made_up.data_of(anchored), framing), scene),
            motion=(values, partial(self._motion, anchor, framing)),
            controls=self._controls(),
            route=f"./{ROUTE}",
        )


def respond(request: Request) -> bytes:
    """What the page would answer. A link is all of its state, so this needs no session."""
    current, _ = resolved(RULES, request.query or {}, request)
    return answer(request, Explore(current).update, current.sharing)

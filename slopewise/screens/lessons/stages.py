"""What a lesson can play on: Explore's stage, Compare's, or one of the example tables."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

import streamlit as st

from core.descent import Run
from core.method import Method
from core.threads import cached_property
from slopewise.fitting.analysis import Analysis
from slopewise.fitting.inference import Confidence
from slopewise.fitting.solve import fit
from slopewise.fitting.training import Plan, Training
from slopewise.reading.table import read_table
from slopewise.screens import explore, made_up, settings
from slopewise.screens.compare import race_settings, runners
from slopewise.screens.compare.race import Race
from slopewise.screens.examples import EXAMPLES
from slopewise.screens.link import Errors, Rules, Settings
from slopewise.screens.settings import Choice, Number, Switch, Table, Values
from slopewise.stage.exchange import ScreenUpdate
from slopewise.stage.payload import Chart, Motion
from slopewise.views.charts.neuron_chart import neuron_chart
from slopewise.views.charts.window import Framing
from slopewise.views.descent import single_run
from slopewise.views.descent.model_subject import first_framing, subject_of
from slopewise.views.descent.subject import Subject
from slopewise.views.text import forecast, report

CHARTS = [
    "fit",
    "loss",
    "surface",
    "contour",
    "coefficients",
    "plane",
    "sweep",
    "momentum",
    "neuron",
]
TABLE: Table = {
    "example": Choice("Table", "Restaurant tips", {each.title: each.title for each in EXAMPLES}),
    "features": Number("Features", 4, 1, 4, "main", whole=True),
    "optimizer": settings.OPTIMIZER,
    "lr": replace(settings.LEARNING_RATE, default=0.1),
    "momentum": settings.MOMENTUM,
    "iterations": made_up.ITERATIONS,
    "standardise": Switch("Standardise the features", True),
    "start": Choice("Start", "zero", {"zero": "Zero", "random": "Random"}),
    "seed": settings.SEED,
    "descent": made_up.HANDS["descent"],
    "neuron": Switch("Show one neuron’s loss", False),
    "log_loss": settings.LOG_LOSS,
}


class Screen(Protocol):
    @property
    def subject(self) -> Subject: ...
    @property
    def runs(self) -> list[Run]: ...
    @property
    def update(self) -> ScreenUpdate: ...


@st.cache_resource(max_entries=32, show_spinner=False)
def _analysis(title: str, features: int) -> Analysis:
    example = next(each for each in EXAMPLES if each.title == title)
    table = read_table(example.table().to_csv(index=False).encode())
    choices = replace(example.choices, features=(example.choices.features or ())[:features])
    return Analysis(table, fit(table, choices), Confidence())


@dataclass(frozen=True)
class ExampleTable:
    settings: Settings

    @cached_property
    def _analysis(self) -> Analysis:
        return _analysis(self.settings.values["example"], self.settings.values["features"])

    @cached_property
    def _training(self) -> Training:
        values = self.settings.values
        seed = values["seed"] if values["start"] == "random" else None
        steps = values["iterations"] * values["descent"]
        method = Method(values["optimizer"], values["momentum"])
        plan = Plan(values["standardise"], values["lr"], steps, seed, method=method)
        return Training(self._analysis.model, plan)

    @cached_property
    def subject(self) -> Subject:
        return subject_of(self._analysis, self.settings.values["standardise"])

    @property
    def runs(self) -> list[Run]:
        return [self._training.run]

    def _scene(self, framing: Framing) -> list[Chart]:
        more = [neuron_chart(self.subject)] if self.settings.values["neuron"] else []
        return single_run.scene(self.subject, framing) + more

    def _motion(self, framing: Framing) -> Motion:
        training, log_loss = self._training, self.settings.values["log_loss"]
        return single_run.motion(
            self.subject, framing, training.run, report.verdict_of(training), log_loss
        )

    @property
    def update(self) -> ScreenUpdate:
        values, training = self.settings.values, self._training
        framing = replace(first_framing(training), bands=False, standardised=values["standardise"])
        own = settings.method_table(training.problem, training.plan.method)
        table = {
            k: own.get(k, each)
            for k, each in TABLE.items()
            if k in own or k not in ("lr", "momentum")
        }
        hints = {
            "lr": forecast.forecast_of(
                training.problem, training.plan.method, values["lr"], training.start
            ),
            "optimizer": training.plan.method.kind.purpose,
        }
        shown = [values[key] for key in ("example", "features", "neuron")]
        return ScreenUpdate(
            scene=((shown, framing), partial(self._scene, framing)),
            motion=(values, partial(self._motion, framing)),
            controls=settings.controls(table, values, self.settings.errors, hints),
        )


def _read(before: Values, given: Values) -> tuple[Values, Errors]:
    changes, errors = settings.read(TABLE, given)
    return before | changes, errors


@dataclass(frozen=True)
class Stage:
    rules: Rules
    play: Callable[[Settings], Screen]
    more_controls: tuple[str, ...] = ()

    @property
    def controls(self) -> list[str]:
        return [*self.rules.table, *self.more_controls]


STAGES = {
    "explore": Stage(explore.RULES, explore.Explore),
    "compare": Stage(race_settings.RULES, Race, tuple(runners.PARTS)),
    "table": Stage(Rules(TABLE, _read, _read, lambda values: ()), ExampleTable),
}

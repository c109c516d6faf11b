"""A race's settings, into its runs and what it puts on the stage."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import streamlit as st

from core import Array
from core.descent import Run, descend, step_limit
from core.method import Method, steps_within
from core.sweep import good_rate
from core.threads import cached_property
from slopewise.dashboard.work.workspace import workspace
from slopewise.fitting.analysis import Analysis
from slopewise.fitting.training import Plan, Training
from slopewise.screens import made_up
from slopewise.screens.compare import race_settings, runners
from slopewise.screens.compare.controls import RaceState, controls_of
from slopewise.screens.compare.runners import MOST_RUNNERS, Runner
from slopewise.screens.link import Settings
from slopewise.screens.settings import Values
from slopewise.stage.exchange import ScreenUpdate
from slopewise.stage.payload import Chart, Motion
from slopewise.views.charts.lanes import RACE
from slopewise.views.charts.sweep_charts import is_affordable, sweep_charts
from slopewise.views.charts.window import Framing
from slopewise.views.descent import race
from slopewise.views.descent.model_subject import first_framing
from slopewise.views.descent.subject import Subject
from slopewise.views.text.verdict import STANDARDISE, assess


@dataclass(frozen=True)
class Race:
    settings: Settings

    @cached_property
    def own(self) -> Analysis | None:
        return race_settings.own_table() if self.settings.values["data"] == "own" else None

    @cached_property
    def subject(self) -> Subject:
        return race_settings.subject_of(self.settings.values)

    @cached_property
    def _anchor(self) -> Subject:
        return self.subject if self.own else made_up.subject_of(made_up.anchored(self.settings))

    @cached_property
    def runners(self) -> list[Runner]:
        return runners.parsed(self.settings.values["runs"])

    @property
    def chosen(self) -> int:
        return min(self.settings.values["run"], len(self.runners)) - 1

    def _data(self, values: Values) -> object:
        """All that the subject depends on."""
        if self.own:
            return workspace().identity_of("analysis"), values["standardise"], values["loss"]
        return made_up.data_of(values)

    def _start(self, values: Values) -> Array:
        return np.zeros(len(self.subject.terms)) if self.own else np.array(made_up.start_of(values))

    def _steps(self, method: Method) -> int:
        """By rows seen, every run has the rows that the smallest batch reads in its iterations."""
        values, problem = self.settings.values, self.subject.problem
        steps = values["iterations"] * (values["descent"] or bool(self.own))
        if values["by"] == "row":
            smallest = min(
                each.method.suited_to(problem).batch_size or problem.rows for each in self.runners
            )
            steps = int(steps_within(problem.rows, method, np.array(steps * smallest)))
        return min(steps, step_limit(problem, method) // (MOST_RUNNERS if method.batch_size else 1))

    def _run(self, index: int, runner: Runner) -> Run:
        """Only a run whose settings have changed is taken again."""
        problem, latest = self.subject.problem, workspace().latest
        method = replace(runner.method, shuffle_seed=self.settings.values["seed"])
        start, settled = self._start(self.settings.values), self._start(self.settings.settled)
        rate = runner.rate or latest(
            f"rate {index}",
            (self._data(made_up.anchored(self.settings)), method, tuple(settled)),
            partial(good_rate, self._anchor.problem, method, settled),
        )
        values, steps = self.settings.values, self._steps(method.suited_to(problem))
        return latest(
            f"run {index}",
            (self._data(values), method, rate, steps, tuple(start)),
            partial(descend, problem, rate, steps, start, method),
        )

    @cached_property
    def runs(self) -> list[Run]:
        return [self._run(*each) for each in enumerate(self.runners)]

    @cached_property
    def _framing(self) -> Framing:
        values = self.settings.values
        return Framing(
            tuple(self._start(self.settings.settled)),
            first_framing(Training(self.own.model, Plan())).shown if self.own else (1, 0),
            standardised=values["standardise"],
            equal_axes=values["equal_axes"],
            valley=values["valley"],
            batches=bool(self.runs[self.chosen].method.batch_size),
            hands="" if self.own else values["hands"],
            racers=len(self.runs),
        )

    @property
    def can_sweep(self) -> bool:
        run = self.runs[self.chosen]
        return run.method.kind.has_rate and is_affordable(
            self.subject.problem, run.method, run.planned_steps
        )

    def _scene(self, is_sweeping: bool) -> list[Chart]:
        run, sweeps = self.runs[self.chosen], []
        if is_sweeping:
            start, lane = np.array(self._framing.start), RACE[self.chosen]
            sweeps = sweep_charts(self._anchor.problem, run.method, lane, run.planned_steps, start)
        handle = None if self.own else made_up.START_HANDLE
        return race.scene(self._anchor, self._framing, self.settings.values["by"], handle, sweeps)

    def _motion(self) -> Motion:
        values, subject, run = self.settings.values, self.subject, self.runs[self.chosen]
        advice, remedy = (
            ("try momentum", None) if values["standardise"] else ("standardise", STANDARDISE)
        )
        assessment = assess(
            subject.problem, subject.terms, run, made_up.MOST_ITERATIONS, advice, remedy
        )
        source = workspace().source
        name = source.name if self.own and source else "made-up data"
        return race.motion(
            subject,
            self._framing,
            self.runs,
            self.chosen,
            assessment,
            values["by"],
            values["notation"],
            f"{name}, {subject.rows:,} rows",
            self._anchor,
        )

    @property
    def update(self) -> ScreenUpdate:
        values, run = self.settings.values, self.runs[self.chosen]
        is_sweeping = values["sweep"] and self.can_sweep
        field = RaceState(
            self.settings, self.subject, self.runners, self.chosen, run, bool(self.own)
        )
        swept = is_sweeping and (self.chosen, run.method, run.planned_steps)
        return ScreenUpdate(
            scene=(
                (self._data(made_up.anchored(self.settings)), self._framing, values["by"], swept),
                partial(self._scene, is_sweeping),
            ),
            motion=(values, self._motion),
            controls=controls_of(field, self.can_sweep),
            replay_on=st.session_state.get("races started"),
            unmergeable_inputs=race_settings.UNMERGEABLE,
            link_note="Your table is not in it." * bool(self.own),
        )

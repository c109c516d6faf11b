"""Compare's controls: the race, the chosen run's own settings, and those that all runs share."""

from dataclasses import dataclass, replace

from core.descent import Run
from slopewise.screens import made_up, settings
from slopewise.screens.compare import race_settings
from slopewise.screens.compare.race_settings import DATA, RACES, TABLE
from slopewise.screens.compare.runners import MOST_RUNNERS, Runner
from slopewise.screens.link import Settings
from slopewise.stage.payload import Control
from slopewise.views.descent.subject import Subject
from slopewise.views.text import forecast

GONE = "No table is fitted in this visit, so the data is made up. Fit one on Fit your data."


@dataclass(frozen=True)
class RaceState:
    settings: Settings
    subject: Subject
    runners: list[Runner]
    chosen: int
    run: Run
    """The chosen runner's."""
    is_own: bool
    """Whether they race on the user's table."""


def _runner_controls(race: RaceState) -> list[Control]:
    index, problem = race.chosen, race.subject.problem
    runner, run = race.runners[index], race.run
    table = {
        key: replace(each, place="main")
        for key, each in settings.method_table(problem, runner.method).items()
    }
    table["optimizer"] = replace(settings.OPTIMIZER, label=f"Run {index + 1}", place="main")
    hints = {
        "optimizer": run.method.kind.purpose,
        "lr": forecast.forecast_of(problem, run.method, run.learning_rate, run.coefficients[0]),
    }
    values = runner.values | {"lr": run.learning_rate}
    return settings.controls(table, values, race.settings.errors, hints)


def _buttons(race: RaceState) -> list[Control]:
    buttons = [
        ("add", "Add a run", len(race.runners) < MOST_RUNNERS),
        ("remove", "Remove it", len(race.runners) > 1),
        ("good", "Good rate", race.runners[race.chosen].rate),
    ]
    return [
        Control(key, label, "", "main", sets={key: True}) for key, label, is_on in buttons if is_on
    ]


def controls_of(race: RaceState, can_sweep: bool) -> list[Control]:
    values = race.settings.values
    table = {key: each for key, each in TABLE.items() if key not in ("runs", "run", "data")}
    hints = {
        "loss": forecast.loss_hint(race.subject.problem),
        "standardise": race.subject.standardising,
        "hands": made_up.hands_hint(values, race.subject),
    }
    if not race.run.method.kind.has_rate:
        del table["sweep"]
    elif values["sweep"] and not can_sweep:
        hints["sweep"] = "Too much work: take fewer iterations or a smaller batch."
    if race.subject.is_line and values["standardise"]:
        del table["equal_axes"]
    if race.is_own:
        table = {key: each for key, each in table.items() if each.place not in (DATA, "")}
    named = next((k for k in RACES if race_settings.runs_of(k, race.subject) == values["runs"]), "")
    races = [("", "Choose a race…"), *RACES.items()]
    controls = [Control("race", "Race", named, "main", options=races)]
    if race_settings.own_table() or values["data"] == "own":
        is_gone = values["data"] == "own" and not race.is_own
        controls += settings.controls({"data": TABLE["data"]}, values, {"data": GONE * is_gone}, {})
    shared = settings.controls(table, values, race.settings.errors, hints)
    return [
        *controls,
        *_runner_controls(race),
        *_buttons(race),
        *shared,
        *([] if race.is_own else made_up.edit_buttons(values)),
    ]

"""The descent on a user's table: its settings, and its stage."""

from dataclasses import replace

import streamlit as st

from core.descent import step_limit
from core.method import Method
from slopewise.dashboard.stage import show_stage, take_request
from slopewise.dashboard.work.workspace import workspace
from slopewise.fitting.analysis import Analysis
from slopewise.fitting.model import Model
from slopewise.fitting.training import Plan, Training
from slopewise.screens import settings
from slopewise.screens.settings import MATHEMATICS, Choice, Number, Setting, Switch, Table, Values
from slopewise.stage.exchange import ScreenUpdate
from slopewise.stage.payload import Motion, Slider
from slopewise.views.charts.window import Framing
from slopewise.views.descent import single_run
from slopewise.views.descent.model_subject import can_draw_raw, first_framing, subject_of
from slopewise.views.text import forecast, report

KEY, OPTIMIZER = "fit stage", "Optimizer"
ALWAYS_STANDARDISED = "Always on here: raw powers this high lose the curve to rounding."
METHOD: Table = {
    "optimizer": settings.OPTIMIZER,
    "momentum": settings.MOMENTUM,
    "batch_size": settings.BATCH_SIZE,
    "schedule": settings.SCHEDULE,
}
SHAPING: Table = {
    "standardise": Switch("Standardise the features", True, MATHEMATICS),
    "loss": settings.LOSS,
    "seed": settings.SEED,
    **METHOD,
}
"""The settings on which the others' ranges depend."""


def _shape(values: Values) -> Plan:
    method = Method(**{key: values[key] for key in METHOD})
    return Plan(values["standardise"], loss=values["loss"], method=method)


def _table(model: Model, plan: Plan) -> Table:
    training = Training(model, plan)
    method = settings.method_table(training.problem, plan.method)
    most = step_limit(training.problem, plan.method)
    table: dict[str, Setting] = {"lr": method.pop("lr")} if "lr" in method else {}
    table["iterations"] = Number(
        "Iterations", min(500, most), 0, most, "main", Slider(1, min(10_000, most), 1), True
    )
    table |= {key: replace(each, place=OPTIMIZER) for key, each in method.items()}
    table |= {"by_hand": settings.BY_HAND, "valley": settings.VALLEY}
    table |= {key: SHAPING[key] for key in ("standardise", "loss")}
    table |= {"automatic_rate": Switch("Choose the rate", True)} if "lr" in table else {}
    table |= {
        "notation": settings.NOTATION,
        "until_converged": Switch("Run until converged", True),
        "start": Choice("Start", "zero", {"zero": "Zero", "random": "Random"}),
        "seed": settings.SEED,
        "log_loss": settings.LOG_LOSS,
    }
    if plan.standardise and not model.is_polynomial:
        table["standardised_view"] = Switch("Show standardised coordinates", False, "main")
    if len(model.terms) > 1:
        table["equal_axes"] = settings.EQUAL_AXES
    table |= {"bands": replace(settings.BANDS, default=True), "zoom": settings.ZOOM}
    if len(model.terms) > 2:
        options = {term: term for term in model.terms}
        largest = first_framing(training).shown
        table["across"] = Choice("Bowl across", model.terms[largest[0]], options, "main")
        table["up"] = Choice("Bowl up", model.terms[largest[1]], options, "main")
    return table


def _values(model: Model) -> tuple[Table, Values]:
    stored = workspace().descent
    shaping = settings.defaults(SHAPING) | settings.read(SHAPING, stored)[0]
    # It comes last, so that it overrules what was chosen for another model.
    forced: Values = {} if can_draw_raw(model) else {"standardise": True}
    shape = _shape(shaping | forced)
    table = workspace().latest("settings", (model, shape), lambda: _table(model, shape))
    return table, shaping | settings.defaults(table) | settings.read(table, stored)[0] | forced


def current_training(model: Model) -> Training:
    values = _values(model)[1]
    plan = replace(
        _shape(values),
        learning_rate=None if values.get("automatic_rate", True) else values["lr"],
        iterations=None if values["until_converged"] else values["iterations"],
        seed=values["seed"] if values["start"] == "random" else None,
    )
    return workspace().latest("training", (model, plan), lambda: Training(model, plan))


def _apply(model: Model, given: Values) -> dict[str, str]:
    """Store the valid changes, and return what is wrong with the others."""
    table, before = _values(model)
    changes, errors = settings.read(table, given)
    run = current_training(model).run
    # What was automatic carries on from its present value.
    implied: Values = {"lr": run.learning_rate} if before.get("automatic_rate") else {}
    implied |= {"iterations": run.steps} if before["until_converged"] else {}
    # A rate means nothing to another optimizer, and a raw one would crawl in the round bowl.
    implied |= (
        {"automatic_rate": True} if "optimizer" in changes or changes.get("standardise") else {}
    )
    implied |= {"standardised_view": True} if changes.get("standardise") else {}
    implied |= {"automatic_rate": False} if "lr" in changes else {}
    implied |= {"until_converged": False} if "iterations" in changes else {}
    implied |= {"start": "random"} if "seed" in changes else {}
    for one, other in [("across", "up"), ("up", "across")]:
        if one in changes:
            implied[other] = before[one] if changes[one] == before[other] else before[other]
    workspace().descent |= implied | changes
    return errors


def _framing(training: Training, values: Values) -> Framing:
    framing, terms = first_framing(training), training.model.terms
    if len(terms) > 2:
        across, up = (terms.index(values[side]) for side in ("across", "up"))
        framing = replace(framing, shown=(across, up if up != across else int(across == 0)))
    return replace(
        framing,
        standardised=values.get("standardised_view", False),
        equal_axes=values.get("equal_axes", False),
        bands=values["bands"],
        zoomed=values["zoom"],
        valley=values["valley"],
        by_hand=values["by_hand"],
    )


@st.fragment
def show_descent(analysis: Analysis, identity: object, name: str) -> None:
    """`identity` is whatever the analysis depends on, and `name` is its file's."""
    request, model = take_request(KEY), analysis.model
    errors = _apply(model, request.values) if request.values else {}
    table, values = _values(model)
    training = current_training(model)
    plan, run, framing = training.plan, training.run, _framing(training, values)
    view = (analysis, plan.standardise, plan.loss)
    subject = workspace().latest("subject", view, lambda: subject_of(*view))
    headline = workspace().latest("headline", model, lambda: report.headline(name, model))
    wording = (values["log_loss"], headline, values["notation"])

    def motion() -> Motion:
        return single_run.motion(subject, framing, run, report.verdict_of(training), *wording)

    is_shown = {"bands": subject.bands, "zoom": subject.region, "valley": len(model.terms) > 1}
    is_shown["equal_axes"] = not (subject.is_line and framing.standardised)
    table = {key: setting for key, setting in table.items() if is_shown.get(key, True)}
    effective = {"lr": run.learning_rate} | ({} if plan.iterations else {"iterations": run.steps})
    hints = {
        "lr": forecast.forecast_of(
            training.problem, plan.method, run.learning_rate, training.start
        ),
        "loss": forecast.loss_hint(training.problem),
        "optimizer": plan.method.kind.purpose,
        "standardise": subject.standardising if can_draw_raw(model) else ALWAYS_STANDARDISED,
    }
    update = ScreenUpdate(
        scene=((identity, view[1:], framing), lambda: single_run.scene(subject, framing)),
        motion=((plan, wording), motion),
        controls=settings.controls(table, values | effective, errors, hints),
        replay_on=identity,
    )
    show_stage(KEY, request, update)

"""The descent on a user's table: its settings, and its stage."""

from dataclasses import replace

import streamlit as st

from core.curvature import curvature_of
from core.descent import step_limit
from fitting.analysis import Analysis
from fitting.model import Model
from fitting.training import Plan, Training
from stage.payload import Motion, Slider
from ui import settings
from ui.settings import Choice, Number, Switch, Table, Values
from ui.stage import show_stage, take_request
from ui.workspace import workspace
from views import report, staging
from views.model_subject import first_framing, subject_of
from views.window import Framing

KEY = "fit stage"


def _table(model: Model, standardise: bool) -> Table:
    training = Training(model, Plan(standardise))
    problem = training.problem
    slider = settings.rate_slider(curvature_of(problem).stability_limit)
    rate = replace(
        settings.LEARNING_RATE,
        slider=slider,
        low=min(1e-12, 10**slider.low),
        high=max(10, 10**slider.high),
    )
    table: dict[str, Number | Choice | Switch] = {
        "lr": rate,
        "iterations": Number(
            "Iterations", 500, 0, step_limit(problem), "main", Slider(1, 10_000, 1), True
        ),
        "automatic_rate": Switch("Choose the rate", True),
        "until_converged": Switch("Run until converged", True),
        "standardise": Switch("Standardise the features", True),
        "start": Choice("Start", "zero", {"zero": "Zero", "random": "Random"}),
        "seed": settings.SEED,
        "log_loss": settings.LOG_LOSS,
    }
    if standardise and not model.is_polynomial:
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
    standardise = stored.get("standardise", True)
    table = workspace().latest("settings", (model, standardise), lambda: _table(model, standardise))
    return table, settings.defaults(table) | settings.read(table, stored)[0]


def _plan(values: Values) -> Plan:
    return Plan(
        values["standardise"],
        None if values["automatic_rate"] else values["lr"],
        None if values["until_converged"] else values["iterations"],
        values["seed"] if values["start"] == "random" else None,
    )


def current_training(model: Model) -> Training:
    plan = _plan(_values(model)[1])
    return workspace().latest("training", (model, plan), lambda: Training(model, plan))


def _apply(model: Model, given: Values) -> dict[str, str]:
    """Store the valid changes, and return what is wrong with the others."""
    table, before = _values(model)
    changes, errors = settings.read(table, given)
    run = current_training(model).run
    # What was automatic carries on from its present value.
    implied: Values = {"lr": run.learning_rate} if before["automatic_rate"] else {}
    implied |= {"iterations": run.steps} if before["until_converged"] else {}
    implied |= {"automatic_rate": False} if "lr" in changes else {}
    implied |= {"until_converged": False} if "iterations" in changes else {}
    implied |= {"start": "random"} if "seed" in changes else {}
    for one, other in [("across", "up"), ("up", "across")]:
        if one in changes:
            implied[other] = before[one] if changes[one] == before[other] else before[other]
    workspace().descent |= implied | changes
    return errors


@st.fragment
def show_descent(analysis: Analysis, identity: object, name: str) -> None:
    """`identity` is whatever the analysis depends on, and `name` is its file's."""
    request, model = take_request(KEY), analysis.model
    errors = _apply(model, request.values) if request.values else {}
    table, values = _values(model)
    training = current_training(model)
    plan, run = training.plan, training.run
    subject = workspace().latest(
        "subject", (analysis, plan.standardise), lambda: subject_of(analysis, plan.standardise)
    )
    is_shown = {"bands": subject.bands, "zoom": subject.region}
    table = {key: setting for key, setting in table.items() if is_shown.get(key, True)}
    shown = tuple(range(len(model.terms))[::-1])
    if len(model.terms) > 2:
        across, up = (model.terms.index(values[side]) for side in ("across", "up"))
        shown = (across, up if up != across else int(across == 0))
    framing = Framing(
        tuple(training.start),
        shown,
        values.get("standardised_view", False),
        values.get("equal_axes", False),
        values["bands"],
        values["zoom"],
    )
    headline = workspace().latest("headline", model, lambda: report.headline(name, model))

    def motion() -> Motion:
        assessment = report.verdict_of(training)
        return staging.motion(subject, framing, run, assessment, values["log_loss"], headline)

    effective = {"lr": run.learning_rate} | ({} if plan.iterations else {"iterations": run.steps})
    show_stage(
        KEY,
        request,
        scene=((identity, plan.standardise, framing), lambda: staging.scene(subject, framing)),
        motion=((plan, values["log_loss"]), motion),
        controls=settings.controls(table, values | effective, errors),
        replay_on=identity,
    )

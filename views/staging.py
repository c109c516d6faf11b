"""A subject and a run, as the scene and the motion that the stage plays."""

from collections.abc import Sequence

import numpy as np

from core.descent import Run
from core.verdict import Verdict
from stage.payload import Action, Chart, Handle, Motion, Numbers, Outcome
from views import bowl_charts, fit_charts
from views.coefficient_chart import coefficient_chart, coefficient_motion
from views.loss_chart import drawable, loss_axes, loss_chart
from views.numbers import brief
from views.playback import frames_of, seconds_at
from views.readout import readout
from views.subject import Subject
from views.verdict import Assessment
from views.window import Framing, window_on


def scene(subject: Subject, framing: Framing, handle: Handle | None = None) -> list[Chart]:
    window, start = window_on(subject, framing), np.array(framing.start)
    if len(subject.inputs) == 1:
        charts = [fit_charts.line_chart(subject, start, framing.standardised, framing.bands)]
    else:
        charts = [fit_charts.prediction_chart(subject, start)]
    charts.append(loss_chart(subject.problem, subject.test is not None))
    if len(subject.inputs) != 1 and len(subject.terms) > 1:
        charts.append(coefficient_chart(subject))
    if len(subject.inputs) == 2:
        charts.append(fit_charts.plane_chart(subject, start))
    if len(subject.terms) == 1:
        return [*charts, bowl_charts.parabola_chart(window)]
    charts.append(bowl_charts.surface_chart(subject, window))
    return [*charts, bowl_charts.contour_chart(subject, window, handle)]


def motion(
    subject: Subject,
    framing: Framing,
    run: Run,
    assessment: Assessment,
    log_loss: bool = False,
    headline: Sequence[str] = (),
) -> Motion:
    problem, frames = subject.problem, frames_of(run.steps)
    coefficients, losses = run.coefficients[frames], drawable(problem, run.losses[frames])
    window = window_on(subject, framing)
    located = window.locate(coefficients)
    if run.verdict == Verdict.DIVERGED:
        located = window.until_escape(located)
    columns: dict[str, Numbers] = {"step": frames, "loss": losses, "across": located[:, 0]}
    if subject.test:
        columns["test loss"] = drawable(problem, subject.test.loss(coefficients))
        losses = np.append(losses, columns["test loss"])
    axes = {"loss": loss_axes(problem, frames, losses, log_loss)}
    if len(subject.terms) > 1:
        columns |= {"up": located[:, 1], "height": bowl_charts.path_heights(window, located)}
        if len(subject.inputs) != 1:
            paths, axes["coefficients"] = coefficient_motion(subject, frames, coefficients)
            columns |= paths

    table, texts = readout(subject, run.learning_rate, frames, coefficients)
    rate = assessment.better_rate
    action = Action(f"Use rate {brief(rate)}", {"lr": rate}) if rate else None
    return Motion(
        steps=frames,
        seconds=seconds_at(frames),
        coefficients=coefficients,
        columns={**columns, **texts},
        axes=axes,
        readout=table,
        outcome=Outcome(run.verdict, assessment.sentence, action, headline),
    )

"""Training and test error: over the steps of a descent, and against the degree."""

from dataclasses import replace

import numpy as np

from core import Array
from slopewise.fitting.analysis import Analysis
from slopewise.fitting.training import Training
from slopewise.stage.payload import Chart, Json, Key, Numbers
from slopewise.views.charts import look
from slopewise.views.charts.loss_chart import TEST_MARK, drawable
from slopewise.views.descent.frames import frames_of

LEGEND = [Key("Training", "solid", look.PATH), Key("Test", "dashed", look.TEST)]


def _chart(name: str, title: str, across: str, x: Numbers, losses: Array, label: str) -> Chart:
    shared = {"type": "scatter", "mode": "lines+markers" if name == "degrees" else "lines", "x": x}
    shared["hovertemplate"] = f"{across} %{{x:,}}<br>{label} %{{y:.6~g}}"
    dashed = {"color": look.TEST, "dash": "dash"}
    data: list[Json] = [
        shared | {"name": "Training", "y": losses[0], "line": {"color": look.PATH}},
        shared | {"name": "Test", "y": losses[1], "line": dashed, "marker": TEST_MARK},
    ]
    up = look.axis(label) | look.log_ticks(look.padded(np.log10(losses)))
    layout = look.flat_layout(look.axis(across, look.padded(x, share=0.03)), up)
    layout["xaxis"] |= {"dtick": 1} if x[-1] <= 10 else {}
    layout["height"] = 380
    return Chart(name, title, data, layout, [], LEGEND)


def holdout_charts(analysis: Analysis, training: Training) -> list[Chart]:
    if not analysis.holdout:
        return []
    run, problem, frames = training.run, training.problem, frames_of(training.run.steps)
    test = analysis.holdout.test_loss(problem).loss(run.coefficients[frames])
    losses = drawable(problem, np.array([run.losses[frames], test]))
    label = problem.convention.label
    charts = [_chart("steps", "Error over the steps", "step", frames, losses, label)]
    if curve := analysis.degree_curve:
        losses = drawable(problem, np.array([curve.training, curve.test]))
        title = "Error of the exact fit, by degree"
        outliers = analysis.holdout_outliers.left_out
        note = f"without {analysis.model.line_list(outliers, 3)}" if len(outliers) else ""
        chart = _chart("degrees", title, "degree", curve.degrees, losses, "MSE")
        charts.append(replace(chart, note=note))
    return charts

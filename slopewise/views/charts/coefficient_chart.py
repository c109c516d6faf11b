"""Each coefficient's path to its exact value, on a logarithmic axis of steps."""

import numpy as np

from core import Array, Indices
from slopewise.stage.payload import Chart, Json, Track
from slopewise.views.charts import look
from slopewise.views.charts.lanes import SINGLE_RUN, path_tracks
from slopewise.views.descent.subject import Subject

MOST_DRAWN = 20


def _drawn(subject: Subject) -> dict[int, float]:
    """The largest coefficients, each with the power of ten that it is divided by.

    That is 1, but for an intercept so large that it would flatten the slopes.
    """
    sizes = np.abs(subject.problem.exact)
    divisors = np.ones(len(sizes))
    if subject.problem.scaling.intercept and sizes[0] > 2 * sizes[1:].max() > 0:
        divisors[0] = 10.0 ** np.ceil(np.log10(sizes[0] / sizes[1:].max() / 2))
    return {int(i): divisors[i] for i in np.argsort(-sizes / divisors)[:MOST_DRAWN]}


def coefficient_chart(subject: Subject, start: Array) -> Chart:
    drawn = _drawn(subject)
    exact = {index: subject.problem.exact[index] / divisor for index, divisor in drawn.items()}
    gap = 0.085 * np.ptp(
        [0.0, *exact.values(), *(start[index] / by for index, by in drawn.items())]
    )
    layout = look.flat_layout(look.axis("step"), look.axis("coefficient") | {"showgrid": False})
    layout |= {"shapes": [], "annotations": []}
    layout["margin"] |= {"r": 84}
    layers: list[Track] = []
    for index, divisor in drawn.items():
        name = (subject.standardised_terms or subject.terms)[index]
        divided = "" if divisor == 1 else f" ÷ {divisor:g}"
        value = float(exact[index])
        faint = look.BEST_LINE | {"width": 1, "dash": "3px,3px"}
        layout["shapes"].append(look.level_line(value, faint) | {"opacity": 0.3})
        if all(abs(value - label["y"]) > gap for label in layout["annotations"]):
            beside = {"xref": "paper", "x": 1, "xanchor": "left", "showarrow": False}
            text = look.plain(name, 14) + divided
            layout["annotations"].append({**beside, "y": value, "text": text, "font": {"size": 10}})
        hover = f"{look.plain(name)}{divided} %{{y:.6~g}}<br>loss"
        _, path, head = path_tracks(SINGLE_RUN, {"x": "log step", "y": f"path {index}"}, hover)
        path.trace["line"]["width"] = 1.5
        head.trace["marker"]["size"] = 6
        layers += [path, head]
    notes = ["standardised"] if subject.is_rescaled else []
    if len(drawn) < len(subject.terms):
        notes.append(f"the largest {len(drawn)}")
    return Chart(
        "coefficients", "Coefficients", [], layout, layers, [look.BEST_KEY], ", ".join(notes)
    )


def coefficient_motion(
    subject: Subject, steps: Indices, coefficients: Array
) -> tuple[dict[str, Array], dict[str, Json]]:
    """The chart's columns and axes for one run."""
    drawn = _drawn(subject)
    paths = {f"path {index}": coefficients[:, index] / divisor for index, divisor in drawn.items()}
    exact = np.array([subject.problem.exact[index] / by for index, by in drawn.items()])
    low, high = look.padded(exact, *paths.values(), share=0.0)
    overshoots = [np.sign(end) * look.rounded_up(abs(end)) for end in (low, high) if end]
    axes: dict[str, Json] = {
        "xaxis": look.log_count_axis(int(steps[-1])),
        "yaxis": {"range": look.padded(0.0, exact, *overshoots)},
    }
    return {"log step": np.maximum(steps, look.LOG_ZERO), **paths}, axes

"""The charts that show the model against the data."""

from core import Array
from stage.payload import Chart, Json, Key, Prediction
from views import look
from views.subject import Subject

CURRENT = {"color": look.PATH, "width": 3}
RESIDUALS = {"color": look.PATH, "width": 1}


def _note(subject: Subject) -> str:
    drawn = len(subject.observed)
    return f"a sample of {drawn:,}; fitted on all {subject.rows:,}" if drawn < subject.rows else ""


def _dots(subject: Subject, colour: str) -> Json:
    return {"color": colour, "size": 6 if len(subject.observed) <= 300 else 4}


def _residuals(x: Array, basis: Array, observed: Array) -> Prediction:
    opacity = 0.45 if len(x) <= 300 else 0.2
    trace = look.decoration("lines", name="Residuals", x=x, line=RESIDUALS, opacity=opacity)
    return Prediction(trace, basis, observed)


def _target_range(subject: Subject, start: Array, *more: Array) -> list[float]:
    """It holds the starting predictions too, unless that would squash the data."""
    data = look.padded(subject.observed, *more)
    both = look.padded(subject.observed, subject.design @ start, *more)
    return both if both[1] - both[0] < 2.5 * (data[1] - data[0]) else data


def line_chart(subject: Subject, start: Array, standardised: bool) -> Chart:
    """One feature: the points, with the true, best and current lines."""
    (feature,) = subject.inputs
    name, x, mesh = feature.label, feature.values, feature.mesh
    if standardised and subject.is_line:
        name, x, mesh = (
            f"{feature.name}, standardised",
            subject.design[:, -1],
            subject.mesh_design[:, -1],
        )
    x_name, y_name = look.plain(name, 60), look.plain(subject.target, 28)
    hover = f"{x_name} %{{x:.6~g}}<br>{y_name} %{{y:.6~g}}"
    shared = {"type": "scatter", "mode": "lines", "x": mesh, "hovertemplate": hover}
    points = {"mode": "markers", "x": x, "y": subject.observed, "marker": _dots(subject, look.DATA)}
    best = subject.mesh_design @ subject.problem.exact
    data = [{**shared, **points, "name": "Data"}]
    legend = [
        look.BEST_KEY,
        Key("Current", "solid", look.PATH),
        Key("Residual", "upright", look.PATH),
    ]
    if subject.truth is not None:
        legend.insert(0, Key("True", "dotted", look.TRUTH))
        dotted = {"color": look.TRUTH, "width": 2, "dash": "dot"}
        data += [
            {**shared, "name": "True", "y": subject.mesh_design @ subject.truth, "line": dotted}
        ]
    data += [{**shared, "name": "Best fit", "y": best, "line": look.BEST_LINE}]
    layers = [
        _residuals(x, subject.design, subject.observed),
        Prediction({**shared, "name": "Current", "line": CURRENT}, subject.mesh_design),
    ]
    layout = look.flat_layout(
        look.axis(x_name, look.padded(mesh, share=0.03)),
        look.axis(y_name, _target_range(subject, start, subject.design @ subject.problem.exact)),
    )
    title = "Fitted curve" if subject.is_polynomial else "Fitted line"
    return Chart(
        "fit", title, data, layout, layers, [Key("Data", "dot", look.DATA), *legend], _note(subject)
    )


def plane_chart(subject: Subject, start: Array) -> Chart:
    """Two features: the points in space, with the best and current planes as meshes."""
    first, second = subject.inputs
    names = [look.plain(name, 20) for name in (first.name, second.name, subject.target)]
    hover = "<br>".join(f"{name} %{{{at}:.6~g}}" for name, at in zip(names, "xyz", strict=True))
    points = {
        "type": "scatter3d",
        "mode": "markers",
        "x": first.values,
        "y": second.values,
        "z": subject.observed,
        "marker": {"color": look.DATA, "size": 2, "symbol": "square"},
        "hovertemplate": f"{hover}<extra></extra>",
    }
    mesh = look.decoration("lines", type="scatter3d", x=first.mesh, y=second.mesh)
    best = subject.mesh_design @ subject.problem.exact
    layout = look.solid_layout(
        look.axis(names[0], look.padded(first.values)),
        look.axis(names[1], look.padded(second.values)),
        look.axis(names[2], _target_range(subject, start)),
        eye=(-1.5, -1.75, 0.45),
    )
    data = [points, {**mesh, "z": best, "line": {"color": look.BEST, "width": 1}}]
    current = Prediction({**mesh, "line": {"color": look.PATH, "width": 2}}, subject.mesh_design)
    title = "Fitted surface" if subject.is_polynomial else "Fitted plane"
    return Chart("plane", title, data, layout, [current], note=_note(subject))


def prediction_chart(subject: Subject, start: Array) -> Chart:
    """Any model: each row's prediction against its actual value."""
    name, actual = look.plain(subject.target, 18), subject.observed
    best, ends = subject.design @ subject.problem.exact, look.padded(actual)
    shared = {
        "type": "scatter",
        "mode": "markers",
        "x": actual,
        "hovertemplate": "actual %{x:.6~g}<br>predicted %{y:.6~g}",
    }
    data = [
        look.decoration("lines", x=ends, y=ends, line={"color": look.MUTED, "width": 1}),
        {**shared, "name": "Best fit", "y": best, "marker": {"color": look.BEST, "size": 3}},
    ]
    current = {**shared, "name": "Current", "marker": {"color": look.PATH, "size": 4}}
    layout = look.flat_layout(
        look.axis(f"actual {name}", ends),
        look.axis(f"predicted {name}", _target_range(subject, start, best)),
    )
    layers = [Prediction(current, subject.design)]
    legend = [Key("Best", "dot", look.BEST), Key("Now", "dot", look.PATH)]
    return Chart("fit", "Predicted against actual", data, layout, layers, legend, _note(subject))

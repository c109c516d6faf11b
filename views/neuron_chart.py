"""The loss of one hidden neuron on a table's first feature, to set beside the bowl."""

import numpy as np

from core.neuron import neuron_losses
from stage.payload import Chart
from views import look
from views.bowl_charts import COLOURSCALE
from views.map_charts import BEST_MARK, MINIMUM_KEY
from views.subject import Subject


def neuron_chart(subject: Subject) -> Chart:
    first = subject.design[:, int(subject.problem.scaling.intercept)]
    x, y = ((each - each.mean()) / each.std() for each in (first, subject.observed))
    side = np.linspace(-3.0, 3.0, 61)
    losses = neuron_losses(x, y, side, side)
    lowest = np.array(np.unravel_index(losses.argmin(), losses.shape))
    outer, inner = side[lowest][:, None] * np.array([1.0, -1.0])
    contours = {
        "type": "contour",
        "x": side,
        "y": side,
        "z": np.log10(losses - 0.97 * losses.min()),
        "customdata": losses,
        "colorscale": COLOURSCALE,
        "showscale": False,
        "line": {"width": 0.5, "color": "rgba(0, 0, 0, 0.3)"},
        "hovertemplate": "w %{x:.2f}, v %{y:.2f}<br>MSE %{customdata:.4~g}<extra></extra>",
    }
    data = [contours, look.decoration("markers", x=inner, y=outer, marker=BEST_MARK)]
    layout = look.flat_layout(look.axis("w", [-3.0, 3.0]), look.axis("v", [-3.0, 3.0]))
    note = "the first feature and the target, standardised"
    return Chart("neuron", "One neuron: y = v tanh(w x)", data, layout, [], [MINIMUM_KEY], note)

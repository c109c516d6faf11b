"""The loss over the steps."""

import numpy as np

from core import Array, Indices
from core.problem import Problem
from stage.payload import Chart, Json
from views import look


def drawable(problem: Problem, losses: Array) -> Array:
    """Losses for an axis that may be logarithmic. Under this floor there is only rounding."""
    return np.maximum(losses, (1e-15 * problem.target_size) ** 2)


def loss_chart(problem: Problem) -> Chart:
    least = float(drawable(problem, np.array(problem.least_loss)))
    layout = look.flat_layout(look.axis("step"), look.axis("MSE"))
    across = {"xref": "paper", "x0": 0, "x1": 1, "y0": least, "y1": least}
    layout["shapes"] = [{"type": "line", "layer": "between", "line": look.BEST_LINE, **across}]
    layers = look.journey({"x": "step", "y": "loss"}, "MSE %{text}")
    return Chart("loss", "Loss", [], layout, layers, [look.BEST_KEY])


def loss_axes(
    problem: Problem, steps: Indices, losses: Array, logarithmic: bool
) -> dict[str, Json]:
    """Under the stability limit the range is the same for every rate, so a drag leaves it alone."""
    if logarithmic:
        least = max(problem.least_loss, 1e-2 * losses.min())
        up = {"type": "log", "range": look.padded(np.log10([least, losses.max()]))}
    else:
        top = max(float(losses.max()), (1e-2 * problem.target_size) ** 2)
        up = {"type": "linear", "range": look.padded(0.0, top, share=0.05)}
    ticks = {"dtick": 1} if steps[-1] < 6 else {}
    return {
        "xaxis": {
            "range": look.padded(0.0, look.rounded_up(max(steps[-1], 1)), share=0.02),
            **ticks,
        },
        "yaxis": up,
    }

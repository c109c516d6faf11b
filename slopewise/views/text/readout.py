"""The numbers beside the charts, and the update rule."""

import numpy as np

from core import Array, Indices
from core.descent import Run
from core.verdict import error_scales
from slopewise.stage.payload import Readout, Slot
from slopewise.views.charts.look import shortened
from slopewise.views.descent.subject import Subject
from slopewise.views.text.formulas import Notation, rule_of
from slopewise.views.text.numbers import column


def _equation(subject: Subject, written: list[list[str]]) -> list[str]:
    """A line's equation at every frame."""
    name = subject.inputs[0].name
    feature = name if name == "x" else f" × {name}"
    tails = [""] * len(written[0])
    if subject.problem.scaling.intercept:
        tails = [f" − {b[1:]}" if b[0] == "-" else f" + {b}" for b in written[0]]
    return [f"{w}{feature}{tail}" for w, tail in zip(written[-1], tails, strict=True)]


def readout(
    subject: Subject, run: Run, steps: Indices, notation: Notation, answers: bool
) -> tuple[Readout, dict[str, list[str]]]:
    """The readout, and the columns of text that fill its slots."""
    problem, coefficients = subject.problem, run.coefficients[steps]
    label = problem.convention.label
    fixed = {"Best": problem.exact} | ({} if subject.truth is None else {"True": subject.truth})
    fixed = fixed if answers else {}
    # The best and true coefficients go through the same steps as two more frames.
    points, frames = np.vstack([coefficients, *fixed.values()]), len(coefficients)
    columns = {"step text": [f"{step:,}" for step in steps.tolist()]}

    def row(name: str, key: str, values: Array, size: float) -> list[str | Slot]:
        written = column(values, size)
        columns[key] = written[:frames]
        return [shortened(name, 16), Slot(key), *written[frames:]]

    original, sizes = problem.scaling.to_original(points).T, error_scales(problem)
    terms = [row(name, f"term {i}", original[i], sizes[i]) for i, name in enumerate(subject.terms)]
    is_perfect = problem.least_loss < 1e-9 * problem.target_size**2
    loss_size = 1e-3 * problem.target_size**2 if is_perfect else problem.least_loss
    losses = [row(label, "MSE", problem.loss(points), loss_size)]
    if subject.test:
        losses.append(row(f"Test {label}", "test MSE", subject.test.loss(points), loss_size))
    gradients, size = problem.gradient(points), problem.target_size
    lines: list[list[str | Slot]] = [["Step ", Slot("step text"), f" of {steps[-1]:,}"]]
    if subject.is_line:
        written = [columns[f"term {index}"] for index in range(len(terms))]
        columns["equation"] = _equation(subject, written)
        lines.append([f"{subject.target} = ", Slot("equation")])
        names = zip(
            [f"∂L/∂{notation.slope}", f"∂L/∂{notation.intercept}"], gradients.T[::-1], strict=False
        )
        rows = [
            *terms[::-1],
            *losses,
            *(row(name, name, each, size) for name, each in names if answers),
        ]
        if subject.is_rescaled:
            # The derivatives are with respect to these, and not to the slope and intercept above.
            own = zip([notation.slope, notation.intercept], points.T[::-1], strict=False)
            rows += [row(f"{name}, of z", f"own {name}", each, size) for name, each in own]
    else:
        rows = [
            *losses,
            row("|gradient|", "gradient", np.hypot.reduce(gradients, axis=1), size),
            *terms,
        ]
    return Readout(lines, ["", "Now", *fixed], rows, rule_of(subject, run, notation)), columns

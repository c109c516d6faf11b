"""The numbers beside the charts, and the update rule."""

import numpy as np

from core import Array, Indices
from core.verdict import yardsticks
from stage.payload import Readout, Slot
from views.look import shortened
from views.numbers import brief, column
from views.subject import Subject


def _update(letter: str) -> str:
    name = f"<mi>{letter}</mi>"
    derivative = f"<mfrac><mrow><mo>∂</mo><mi>L</mi></mrow><mrow><mo>∂</mo>{name}</mrow></mfrac>"
    return f"{name}<mo>←</mo>{name}<mo>−</mo><mi>α</mi>{derivative}"


def _formulas(subject: Subject, learning_rate: float) -> list[str]:
    intercept = subject.problem.scaling.intercept
    x = "z" if subject.is_rescaled else "x"
    times = "<mo>·</mo>" if len(subject.terms) > 1 + intercept else ""
    model = f"<mi>w</mi>{times}<mi>{x}</mi>{'<mo>−</mo><mi>b</mi>' if intercept else ''}"
    error = f'<mo stretchy="false">(</mo><mi>y</mi><mo>−</mo>{model}<mo stretchy="false">)</mo>'
    mean = '<mfrac><mn>1</mn><mi>n</mi></mfrac><mo largeop="false">∑</mo>'
    formulas = [
        *(_update(letter) for letter in ("wb" if intercept else "w")),
        f"<mi>L</mi><mo>=</mo>{mean}<msup><mrow>{error}</mrow><mn>2</mn></msup>",
        f"<mi>α</mi><mo>=</mo><mn>{brief(learning_rate, 6)}</mn>",
    ]
    if subject.is_rescaled:
        formulas.append("<mi>z</mi><mo>=</mo><mtext>the features, rescaled</mtext>")
    return [f'<math displaystyle="true">{formula}</math>' for formula in formulas]


def _equation(subject: Subject, written: list[list[str]]) -> list[str]:
    """A line's equation at every frame."""
    name = subject.inputs[0].name
    feature = name if name == "x" else f" × {name}"
    tails = [""] * len(written[0])
    if subject.problem.scaling.intercept:
        tails = [f" − {b[1:]}" if b[0] == "-" else f" + {b}" for b in written[0]]
    return [f"{w}{feature}{tail}" for w, tail in zip(written[-1], tails, strict=True)]


def readout(
    subject: Subject, learning_rate: float, steps: Indices, coefficients: Array
) -> tuple[Readout, dict[str, list[str]]]:
    """The readout, and the columns of text that fill its slots."""
    problem = subject.problem
    fixed = {"Best": problem.exact} | ({} if subject.truth is None else {"True": subject.truth})
    # The best and true coefficients go through the same steps as two more frames.
    points, frames = np.vstack([coefficients, *fixed.values()]), len(coefficients)
    columns = {"step text": [f"{step:,}" for step in steps.tolist()]}

    def row(name: str, key: str, values: Array, size: float) -> list[str | Slot]:
        written = column(values, size)
        columns[key] = written[:frames]
        return [shortened(name, 16), Slot(key), *written[frames:]]

    original, sizes = problem.scaling.to_original(points).T, yardsticks(problem)
    terms = [row(name, f"term {i}", original[i], sizes[i]) for i, name in enumerate(subject.terms)]
    is_perfect = problem.least_loss < 1e-9 * problem.target_size**2
    loss_size = 1e-3 * problem.target_size**2 if is_perfect else problem.least_loss
    losses = [row("MSE", "MSE", problem.loss(points), loss_size)]
    if subject.test:
        losses.append(row("Test MSE", "test MSE", subject.test.loss(points), loss_size))
    gradients, size = problem.gradient(points), problem.target_size
    lines: list[list[str | Slot]] = [["Step ", Slot("step text"), f" of {steps[-1]:,}"]]
    if subject.is_line:
        written = [columns[f"term {index}"] for index in range(len(terms))]
        columns["equation"] = _equation(subject, written)
        lines.append([f"{subject.target} = ", Slot("equation")])
        names = zip(["∂L/∂w", "∂L/∂b"], gradients.T[::-1], strict=False)
        rows = [*terms[::-1], *losses, *(row(name, name, each, size) for name, each in names)]
    else:
        rows = [
            *losses,
            row("|gradient|", "gradient", np.hypot.reduce(gradients, axis=1), size),
            *terms,
        ]
    return Readout(lines, ["", "Now", *fixed], rows, _formulas(subject, learning_rate)), columns

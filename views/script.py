"""A script that repeats a descent with the textbook loop, in NumPy alone.

A user's text enters it only through `ascii`, as a string literal.
"""

import textwrap
from functools import partial

import numpy as np
import pyarrow as pa

from fitting.analysis import Analysis
from fitting.features import basis_of
from fitting.model import Model
from fitting.training import Training
from views.equation import equation_of
from views.notes import exclusions_note
from views.spreadsheet import written

TEMPLATE = '''"""Plain full-batch gradient descent, written out by Slopewise.

Run it with Python and NumPy. The cleaned numbers are at the end.
{other_method}{exclusions}"""

import numpy as np

TARGET = {target}
TERMS = {terms}
NOTES = {notes}
LEARNING_RATE = {rate!r}
STEPS = {steps}
{basis}

def main():
    table = np.loadtxt(DATA.splitlines(), delimiter=",", ndmin=2)
    x, y = table[:, :-1], table[:, -1]
{scaling}
    weights = {start}
    for _ in range(STEPS):
        errors = design @ weights - y
        gradient = {factor} * design.T @ errors  # {loss}
        weights = weights - LEARNING_RATE * gradient
{undo}
    for term, weight in zip(TERMS, weights):
        print(term, float(weight), sep="\\t")


# A line for each row of the fit: a number for each term{but}, and then the target.
DATA = """\\
'''
OTHER_METHOD = """The fit used another optimizer, batch size or schedule. This script stays plain
descent, with a rate and a length of its own, and so takes another path to the same minimum.
"""
END = '''"""

if __name__ == "__main__":
    main()
'''
SCALING = {
    (True, True): """
    # Standardised features make a rounder bowl. The column of ones carries the intercept.
    centres, scales = x.mean(axis=0), x.std(axis=0)
    design = np.column_stack([np.ones(len(y)), (x - centres) / scales])
""",
    (True, False): """
    # With no intercept to absorb a shift, the features are scaled but not centred.
    scales = np.sqrt((x**2).mean(axis=0))
    design = x / scales
""",
    (False, True): "    design = np.column_stack([np.ones(len(y)), x])\n",
    (False, False): "    design = x\n",
}
"""By whether the features are standardised, and whether there is an intercept."""
UNDO = {
    (True, True): """
    # Back to original units.
    slopes = weights[1:] / scales
    weights = np.append(weights[0] - slopes @ centres, slopes)""",
    (True, False): """
    # Back to original units.
    weights = weights / scales""",
}
BASIS = """
# Raw powers are too alike for descent, so the data holds Chebyshev polynomials in their place.
# This matrix turns their weights into those of the powers.
TO_POWERS = [
{rows}]
"""


def _listed(texts: list[str]) -> str:
    return "[" + "".join(f"\n    {text!a}," for text in texts) + "\n" * bool(texts) + "]"


def _numbers(model: Model, batch: slice) -> pa.Table:
    design, target = model.used.posed(model.features, batch)
    return pa.table([*design.T, target], [""] * (design.shape[1] + 1))


def script_of(analysis: Analysis, training: Training) -> bytes:
    is_same, training = training.as_textbook is training, training.as_textbook
    convention = training.problem.convention
    model, run, start = training.model, training.run, training.start
    case, basis = (training.plan.standardise, model.intercept), ""
    undo = UNDO.get(case, "")
    if model.is_polynomial:
        matrix = basis_of(model.features, model.intercept).tolist()
        basis = BASIS.format(rows="".join(f"    {row},\n" for row in matrix))
        undo += "\n    weights = TO_POWERS @ weights"
    exclusions = textwrap.fill(exclusions_note(analysis.predictor.excluded), 100)
    code = TEMPLATE.format(
        exclusions=exclusions + "\n" * bool(exclusions),
        other_method=OTHER_METHOD * (not is_same),
        factor=f"{2 * convention.share:g}" + " / len(y)" * convention.is_mean,
        loss=f"The loss: {convention.title[0].lower()}{convention.title[1:]}.",
        target=ascii(model.target),
        terms=_listed(model.terms),
        notes=_listed(equation_of(model).definitions),
        rate=float(run.learning_rate),
        steps=run.steps,
        basis=basis,
        scaling=SCALING[case],
        start=f"np.array({start.tolist()})" if np.any(start) else "np.zeros(design.shape[1])",
        undo=undo,
        but=" but the intercept" * model.intercept,
    )
    numbers = written(partial(_numbers, model), len(model.used), with_header=False)
    return b"".join([code.replace("NOTES = []\n", "", 1).encode(), *numbers, END.encode()])

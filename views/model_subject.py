"""A fitted model, as the stage's subject."""

import numpy as np

from core import Array
from fitting.features import Powers
from fitting.model import Model
from fitting.training import Plan, problem_of
from views.subject import Input, Subject, drawn_rows

CURVE_POINTS, MESH_LINES = 120, 7


def _mesh(spans: list[tuple[float, float]], is_curved: bool) -> list[Array]:
    """Points that trace a line, a curve, or a grid of lines with a NaN between them."""
    if len(spans) == 1:
        return [np.linspace(*spans[0], CURVE_POINTS if is_curved else 2)]
    along = np.append(np.linspace(0, 1, 20 if is_curved else 2), np.nan)
    moving, fixed = (each.ravel() for each in np.meshgrid(along, np.linspace(0, 1, MESH_LINES)))
    shares = [np.append(moving, fixed), np.append(fixed, moving)]
    return [low + (high - low) * share for (low, high), share in zip(spans, shares, strict=True)]


def subject_of(model: Model, plan: Plan) -> Subject:
    problem, drawn = problem_of(model, plan), drawn_rows(model.observed, *model.inputs[:2])
    numeric = [each for each in model.features if isinstance(each, Powers)]
    inputs = []
    mesh_design: Array = np.empty((0, len(model.terms)))
    if len(numeric) == len(model.features) <= 2:
        spans = [(values.min(), values.max()) for values in model.inputs]
        mesh = _mesh(spans, model.is_polynomial)
        mesh_design = problem.scaling.design(model.design(mesh))
        for each, values, points in zip(numeric, model.inputs, mesh, strict=True):
            inputs.append(
                Input(each.name, values[drawn] - each.zero, points - each.zero, each.unit)
            )
    coordinates = ["intercept"] * model.intercept + [
        c for f in model.features for c in f.coordinates
    ]
    return Subject(
        problem=problem,
        target=model.target,
        terms=model.terms,
        coordinates=[name + ", standardised" * plan.standardise for name in coordinates],
        rows=model.summary.rows,
        observed=model.observed[drawn],
        design=problem.scaling.design(model.design([values[drawn] for values in model.inputs])),
        inputs=inputs,
        mesh_design=mesh_design,
        is_polynomial=model.is_polynomial,
    )

"""A fitted model's equation."""

from fitting.equation import Equation, Fit, written_equation
from fitting.model import Model


def equation_of(model: Model) -> Equation:
    problem = model.problem
    fit = Fit(model.target, model.target_kind, model.features, problem.scaling, problem.exact)
    return written_equation(fit, problem.target_size)

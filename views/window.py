"""The part of the bowl that is drawn: one or two coefficients, around the minimum."""

from dataclasses import dataclass

import numpy as np

from core import Array
from core.problem import Bowl
from core.surface import profile, reach
from views.subject import Subject

MARGIN = 1.2
ESCAPED = 1.7
"""In half widths from the centre."""
EQUAL_AXES_SHAPE = np.array([1.45, 1.0])


@dataclass(frozen=True)
class Window:
    names: list[str]
    projector: Array
    """Takes descent's coefficients to the window's."""
    bowl: Bowl
    centre: Array
    half_widths: Array
    equal_axes: bool

    def locate(self, coefficients: Array) -> Array:
        return coefficients @ self.projector.T

    def until_escape(self, located: Array) -> Array:
        """A diverging path up to where it is well outside, and NaN from there.

        Its later steps would only paint the window over, and cost the 3D chart its precision.
        """
        distances = np.abs((located - self.centre) / self.half_widths).max(axis=1)
        escaped = np.flatnonzero(distances[1:] > ESCAPED) + 1
        if not len(escaped):
            return located
        last, shown = escaped[0], located.copy()
        step = located[last] - located[last - 1]
        shown[last] = located[last - 1] + step * min(
            1.0, 2 * ESCAPED / np.abs(step / self.half_widths).max()
        )
        shown[last + 1 :] = np.nan
        return shown

    def span(self, side: int) -> list[float]:
        return [float(self.centre[side] + sign * self.half_widths[side]) for sign in (-1, 1)]


def window_on(
    subject: Subject, start: Array, shown: list[int], standardised: bool, equal_axes: bool
) -> Window:
    """A window on these coefficients that holds the minimum, the start and any known truth.

    A start inside the origin's window leaves it as it is, so a dragged start stays where it is put.
    """
    problem = subject.problem
    # In raw powers a polynomial's valley is too narrow to draw.
    as_descent = standardised or subject.is_polynomial
    into = np.eye(len(start)) if as_descent else problem.scaling.undo
    names = list(subject.coordinates if as_descent else subject.terms)
    if subject.is_line:
        names[-1] = names[-1].replace(subject.terms[-1], "slope", 1)
    else:
        names = [name.replace(", standardised", ", std.") for name in names]

    half_widths = MARGIN * reach(problem, np.zeros_like(start), into)
    if (np.abs(into @ (start - problem.exact)) > 1.001 * half_widths).any():
        half_widths = np.maximum(half_widths, MARGIN * reach(problem, start, into))
    if subject.truth is not None:
        half_widths = np.maximum(half_widths, MARGIN * np.abs(subject.truth - problem.exact))
    half_widths = half_widths[shown]
    equal_axes = equal_axes and len(shown) == 2
    if equal_axes:
        half_widths = (half_widths / EQUAL_AXES_SHAPE).max() * EQUAL_AXES_SHAPE

    bowl = Bowl(problem.factor @ np.linalg.inv(into), problem.projection, problem.least_loss)
    centre = into[shown] @ problem.exact
    return Window(
        [names[index] for index in shown],
        into[shown],
        profile(bowl, shown),
        centre,
        half_widths,
        equal_axes,
    )

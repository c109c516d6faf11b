"""The shape of the bowl, and the rates that it sets for plain descent.

Along an axis of the bowl with curvature c, one step multiplies the distance to the minimum by
1 - rate * c. Everything here follows from that.
"""

from dataclasses import dataclass

from core import Array
from core.problem import QuadraticLoss


@dataclass(frozen=True)
class Curvature:
    eigenvalues: Array
    """The Hessian's, steepest first: the curvature along each axis."""
    axes: Array
    """Its unit eigenvectors, one in each row."""

    @property
    def steepest(self) -> float:
        return float(self.eigenvalues[0])

    @property
    def flattest(self) -> float:
        return float(self.eigenvalues[-1])

    @property
    def condition_number(self) -> float:
        """1 for a round bowl. Plain descent needs steps in proportion to it."""
        return self.steepest / max(self.flattest, 1e-300 * self.steepest, 1e-320)

    @property
    def stability_limit(self) -> float:
        """At this rate or above, a step overshoots the valley by more than it corrects."""
        return 2.0 / self.steepest

    @property
    def fastest_rate(self) -> float:
        """The rate at which the flattest and the steepest axes shrink equally fast."""
        return 2.0 / (self.flattest + self.steepest)

    @property
    def good_rate(self) -> float:
        """A safe rate that is worth watching, to two digits.

        The fastest rate crosses a round bowl in one step, and in a narrow one zigzags to the end.
        This one covers at most a fifth of the flattest axis in a step, and lets a zigzag halve.
        """
        return float(f"{min(0.2 / max(self.flattest, 1e-300), 1.5 / self.steepest):.2g}")


def curvature_of(quadratic: QuadraticLoss) -> Curvature:
    # The Hessian is 2 R'R. The singular values of R keep digits that forming R'R would lose.
    singular_values, axes = quadratic.singular_axes
    return Curvature(2.0 * singular_values**2, axes)

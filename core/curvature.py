"""The curvature of the loss, and the learning rates that follow from it.

The contours of the loss are ellipses. Along one of their axes, at a distance d from the minimum,
the loss is (c/2) d² above its least value, where c is that axis's curvature. Its gradient is c d.
So a plain step takes d to d - rate * c * d: it multiplies the distance by 1 - rate * c.

    rate * c below 1      the distance shrinks
    between 1 and 2       it shrinks and changes sign, so the run zigzags
    above 2               it grows, so the run diverges

One rate must suit all the axes. The steepest limits the rate, and the flattest then sets the speed.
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
        """1 where the contours are circles. Plain descent needs steps in proportion to it."""
        return self.steepest / max(self.flattest, 1e-300 * self.steepest, 1e-320)

    @property
    def stability_limit(self) -> float:
        """At this rate or above, a step ends at least as far from the minimum as it began."""
        return 2.0 / self.steepest

    @property
    def fastest_rate(self) -> float:
        """The rate at which the flattest and the steepest axes shrink equally fast."""
        return 2.0 / (self.flattest + self.steepest)

    @property
    def good_rate(self) -> float:
        """A safe rate that is worth watching, to two digits.

        With equal curvatures the fastest rate converges in one step, and with very unequal ones it
        zigzags to the end. At this rate, a step covers at most a fifth of the distance along the
        flattest axis, and each zigzag is at most half as wide as the last.
        """
        return float(f"{min(0.2 / max(self.flattest, 1e-300), 1.5 / self.steepest):.2g}")


def curvature_of(quadratic: QuadraticLoss) -> Curvature:
    # The Hessian is 2 R'R. The singular values of R keep digits that forming R'R would lose.
    singular_values, axes = quadratic.singular_axes
    return Curvature(2.0 * singular_values**2, axes)

"""Three ways to total the squared errors. All have one minimum, but each needs its own rate."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Convention:
    label: str
    title: str
    share: float = 1.0
    is_mean: bool = True

    def weight(self, rows: int) -> float:
        """This loss over the mean squared error, for that many rows."""
        return self.share if self.is_mean else self.share * rows


CONVENTIONS = {
    "mse": Convention("MSE", "Mean squared error"),
    "half": Convention("½ MSE", "Half of the MSE", share=0.5),
    "sum": Convention("SSE", "Sum of squares", is_mean=False),
}

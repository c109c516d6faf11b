"""Read the rows once, and keep all that least squares needs of them.

A rotation changes no length, so the triangular factor R of a table A = QR gives every combination
of columns the same sum of squares as the table does: |A v| = |R v|. R has one row for each column
of A, however many rows A had.
"""

from dataclasses import dataclass

import numpy as np

from core import Array

# Blocks of this many rows stay in the processor's cache, where QR is several times faster.
BLOCK_ROWS = 512
BLOCKS_AT_ONCE = 32


@dataclass(frozen=True)
class Summary:
    """The columns [features..., target], without their rows."""

    rows: int
    means: Array
    factor: Array
    """Upper triangular, with factor.T @ factor equal to the columns' covariance matrix."""

    @property
    def spreads(self) -> Array:
        """Each column's standard deviation."""
        return np.hypot.reduce(self.factor, axis=0, initial=0.0)

    def select(self, features: list[int]) -> "Summary":
        """The summary of these features and the target."""
        columns = [*features, -1]
        return Summary(self.rows, self.means[columns], triangle(self.factor[:, columns]))


def triangle(table: Array) -> Array:
    """The square R of table = QR."""
    factor = np.zeros((table.shape[1], table.shape[1]))
    factor[: len(table)] = np.linalg.qr(table, mode="r")
    return factor


def summarise(features: Array, target: Array) -> Summary:
    """Summarise features of shape (rows,) or (rows, k) and a target of shape (rows,)."""
    rows = len(target)
    if rows == 0 or len(features) != rows:
        raise ValueError("The features and the target need the same rows, and at least one.")
    features = features.reshape(rows, -1)
    width = features.shape[1] + 2
    # Measuring from the first row keeps the digits of a column with a huge offset, and leaves a
    # constant column exactly zero.
    origin = np.append(features[0], target[0]).astype(float)

    block_rows = min(max(BLOCK_ROWS, 16 * width), rows)
    factors = []
    for first in range(0, rows, block_rows * BLOCKS_AT_ONCE):
        count = min(block_rows * BLOCKS_AT_ONCE, rows - first)
        # The columns [1, features..., target]. Rows of zeros fill the last block and add nothing.
        columns = np.zeros((width, count + -count % block_rows))
        columns[0, :count] = 1.0
        np.subtract(features[first : first + count].T, origin[:-1, None], out=columns[1:-1, :count])
        np.subtract(target[first : first + count], origin[-1], out=columns[-1, :count])
        blocks = columns.reshape(width, -1, block_rows).transpose(1, 2, 0)
        factors.append(triangle(np.linalg.qr(blocks, mode="r").reshape(-1, width)))

    factor = triangle(np.vstack(factors))
    if not np.isfinite(factor).all():
        raise ValueError("The features and the target must be finite numbers.")
    # Taking the column of ones out of the others is centring: its row holds their means.
    return Summary(rows, origin + factor[0, 1:] / factor[0, 0], factor[1:, 1:] / np.sqrt(rows))

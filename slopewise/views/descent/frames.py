"""Which steps of a run are shown, and when."""

import numpy as np

from core import Array, Indices

MOST_FRAMES = 1000
LONGEST_SECONDS = 10.0


def frames_of(steps: int) -> Indices:
    """Every step of a short run. Of a long one, every early step, then fewer, and the last."""
    if steps <= MOST_FRAMES:
        return np.arange(steps + 1)
    early = MOST_FRAMES // 2
    later = np.geomspace(early, steps, MOST_FRAMES - early + 1)
    # Even and odd steps in turn, or a zigzag would be drawn as a smooth curve.
    later = 2 * (later // 2) + np.arange(len(later)) % 2
    return np.unique([*range(early), *np.minimum(later, steps).astype(int), steps])


def seconds_at(frames: Indices) -> Array:
    """Time grows with the logarithm of the step, since most of the movement comes first."""
    return np.log1p(frames) * min(1.6, LONGEST_SECONDS / np.log1p(max(frames[-1], 1)))

"""Whether a row's numbers are a statistic of other rows, as a person would have rounded it."""

import numpy as np

from core import Array

MOST_DECIMALS = 9


def step_of(values: Array) -> float:
    """The last decimal place that these values use, such as 0.01."""
    values = values[np.isfinite(values)]
    places = (count for count in range(MOST_DECIMALS) if (values.round(count) == values).all())
    return 10.0 ** -next(places, MOST_DECIMALS + 6)


def statistic_of(name: str, values: Array) -> list[float]:
    """Each number that goes by this name. There are at least two values."""
    if name == "spread":
        deviation, mean = values.std(ddof=1), values.mean()
        share = deviation / abs(mean) if mean else 0.0
        error = deviation / np.sqrt(len(values))
        variances = [values.var(), deviation**2]
        return [
            values.std(),
            deviation,
            error,
            *variances,
            float(np.ptp(values)),
            share,
            100 * share,
        ]
    known = {"sum": np.sum, "mean": np.mean, "median": np.median, "min": np.min, "max": np.max}
    if name in known:
        return [float(known[name](values))]  # type: ignore[operator]
    return [len(values)] if name == "count" else []


def _is_statistic(name: str, number: float, values: Array) -> bool:
    if len(values) < 2 or not np.isfinite(number) or (name == "sum" and number == 0):
        return False
    if name in ("min", "max", "count"):
        return number in statistic_of(name, values)
    rounding = 0.0 if name == "sum" else 0.51 * step_of(np.array([number]))
    # A mean of large, close values is near all of them, so its tolerance follows their spread.
    size = abs(number) if name in ("sum", "spread") else 4 * float(values.std())
    return any(
        abs(number - each) <= max(rounding, 0.005 * size) for each in statistic_of(name, values)
    )


def matches(name: str, row: Array, others: Array) -> int:
    """In how many columns the row has that statistic of the others."""
    with np.errstate(over="ignore", invalid="ignore"):
        return sum(
            _is_statistic(name, number, values[np.isfinite(values)])
            for number, values in zip(row, others.T, strict=True)
        )


def is_far_above(row: Array, others: Array) -> bool:
    """Whether most of its numbers are so large as only a sum would be."""
    if len(others) < 2:
        return False
    is_larger = np.abs(row) / 1.5 > np.fmax.reduce(np.abs(others))
    return bool(2 * is_larger.sum() > np.isfinite(row).sum())


def is_precise(row: Array, others: Array) -> bool:
    """Whether it has too many digits to match a mean by chance, as a 3 among 1 to 5 would."""
    choices = 1.0
    for number, values in zip(row, others[:1000].T, strict=True):
        if np.isfinite(number) and len(values := values[np.isfinite(values)]):
            step = step_of(values)
            if step_of(np.array([number])) < step:
                return True
            choices *= 1 + min(float(np.ptp(values)), 1e6) / step
    return choices >= 100

"""The names of the months in English, German, French, Spanish, Italian, Portuguese and Dutch."""

import numpy as np
import pyarrow as pa

from core import Array

NAMES = [
    "january januar jänner janvier enero gennaio janeiro januari",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
]
MONTHS = {
    name[:length]: month
    for month, names in enumerate(NAMES, 1)
    for name in names.split()
    for length in (3, 4, None)
    if name[:length] != "jui"  # It opens both juin and juillet.
}
"""Each name, whole or cut short, with its number."""


def is_english(name: str) -> bool:
    return NAMES[MONTHS[name] - 1].startswith(name)


def month_of(text: str) -> float:
    return MONTHS.get(text.lower().removesuffix("."), np.nan)


def numbers_of(labels: pa.DictionaryArray, is_wanted: bool) -> Array | None:
    """1 for January, in a column of months that stand in order, each once. 13 is the next January.

    Where numbers are wanted, the months may stand in any order.
    """
    if not is_wanted and not 3 <= len(labels) <= 12:
        return None
    months = np.array([*map(month_of, labels.dictionary.to_pylist())], float)[labels.indices]
    if np.isnan(months).all():
        return None
    for direction in (1, -1):
        steps = np.diff(months[::direction]) % 12
        if (steps > 0).all() and steps.sum() < 12 and 2 * (steps == 1).sum() >= len(steps):
            return (months[::direction][0] + np.append(0, steps.cumsum()))[::direction]
    return months if is_wanted else None

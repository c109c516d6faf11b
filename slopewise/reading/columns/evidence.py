"""Which decimal mark or date order a column has, where its own cells allow several."""

import re
from collections.abc import Set
from dataclasses import dataclass

import numpy as np

from slopewise.reading.columns.numbers import CURRENCY
from slopewise.reading.columns.survey import Survey
from slopewise.reading.options import DATE_ORDERS, DECIMAL_MARKS

WORKBOOK = "workbook"
"""In place of a separator."""


@dataclass(frozen=True)
class Evidence:
    """What the whole file says."""

    separator: str
    shown: Set[str]
    """The decimal marks and date orders that some cell must have."""
    has_dotted_dates: bool
    """Where 31.01.2024 is written, the decimal mark is nearly always a comma."""


def _sizes_disagree(found: Survey, mark: str) -> bool:
    """As where 1.200 stands beside 850, or 1,250 beside 1.4."""
    values = np.abs(found.readings[mark])
    is_open = np.isfinite(values) & (found.readings["point"] != found.readings["comma"])
    settled = values[np.isfinite(values) & ~is_open]
    if not len(settled) or not is_open.any():
        return False
    if DECIMAL_MARKS[mark] in found.doubtful:
        return bool((settled >= 100).any() and (values[is_open] < 100).any())
    return bool((settled % 1 > 0).any() and settled.max() < 100)


def _could_be_thousands(found: Survey, name: str, evidence: Evidence) -> bool:
    """For cells such as 185.000, in a file that shows no decimal mark."""
    is_money = bool(re.search(CURRENCY, found.unit) or re.search("[€£$]|EUR", name))
    # Fuel is priced in thousandths of a dollar.
    is_money &= not (evidence.separator == "comma" and "$" in found.unit + name)
    if is_money or evidence.has_dotted_dates or evidence.separator == WORKBOOK:
        return True
    values = found.readings["comma"]
    is_round = not (np.nan_to_num(values) % 500).any() and len(np.unique(np.diff(values))) > 1
    return is_round and evidence.separator != "comma"


def decimal_mark(found: Survey, name: str, own: Set[str], evidence: Evidence) -> str | None:
    """None where the column's cells (`own`), the file and the numbers' sizes do not agree."""
    shown = own | (evidence.shown & set(DECIMAL_MARKS))
    if len(shown) > 1 or found.has_both_marks:
        return None
    if shown:
        mark = next(iter(shown))
        # Money seldom has three decimals, and never three zeros.
        is_round = not (np.nan_to_num(found.readings["point"] + found.readings["comma"]) % 1).any()
        is_round_money = is_round and re.search(CURRENCY, found.unit)
        is_suspect = is_round_money and DECIMAL_MARKS[mark] in found.doubtful
        return None if is_suspect or _sizes_disagree(found, mark) else mark
    if evidence.separator == "semicolon" or _sizes_disagree(found, "point"):
        return None
    if "," in found.doubtful:
        return "point" if evidence.separator == "comma" and not evidence.has_dotted_dates else None
    return None if _could_be_thousands(found, name, evidence) else "point"


def date_order(found: Survey, evidence: Evidence) -> str | None:
    orders = evidence.shown & set(DATE_ORDERS)
    return next(iter(orders)) if len(orders) == 1 and orders <= set(found.readings) else None

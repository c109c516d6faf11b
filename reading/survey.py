"""A first look at one column by itself: what it holds, and every way that it could be read."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core import Array
from reading import dates, numbers
from reading.cells import is_filled
from reading.gaps import AMONG_NUMBERS, is_gap
from reading.header import is_value
from reading.omission import Mask
from reading.options import DECIMAL_MARKS
from reading.shapes import Shapes, buffers_of, strings

SAMPLE = 500


@dataclass(frozen=True)
class Survey:
    kind: str
    """`number`, `date`, `time`, `labels` or `empty`."""
    readings: dict[str, Array] = field(default_factory=dict)
    """The values under each decimal mark, or date order, that the column leaves open."""
    shows: frozenset[str] = frozenset()
    """The decimal marks, or date orders, that some of its cells must have."""
    doubtful: str = ""
    """A cell that the readings disagree on."""
    gaps: Mask = field(default_factory=lambda: np.zeros(0, dtype=bool))
    gap_words: frozenset[str] = frozenset()
    """Those of its marks for a gap that could be labels elsewhere."""
    unit: str = ""


def _sample(cells: pa.StringArray) -> list[str]:
    rows = is_filled(cells)
    filled = range(len(rows)) if rows.all() else np.flatnonzero(rows)
    return cells.take(np.array(filled[:: 1 + len(filled) // SAMPLE], dtype=int)).to_pylist()


def _has_values(sample: list[str]) -> bool:
    """Whether a quarter of the cells, at least, are numbers, dates or times."""
    quarter = math.ceil(len(sample) / 4)
    return len([*islice(filter(is_value, sample), quarter)]) == quarter


def _gap_words(cells: Iterable[str]) -> frozenset[str]:
    return frozenset(filter(AMONG_NUMBERS.fullmatch, cells))


def _plain_numbers(cells: pa.StringArray, sample: list[str], gaps: set[str]) -> Survey | None:
    """The quick way, for bare numbers whose decimal mark, if they have one, the sample shows."""
    marks = {form.marks for form in map(numbers.form_of, sample[:50]) if form}
    data, offsets = buffers_of(cells)
    used = [name for name, mark in DECIMAL_MARKS.items() if (data == ord(mark)).any()]
    if len(used) > 1 or not all(DECIMAL_MARKS[name] in marks for name in used):
        return None
    is_missing = np.asarray(pc.is_in(cells, pa.array(gaps))) if gaps else False
    is_missing = is_missing | ~is_filled(cells)
    if used == ["comma"]:
        cells = strings(data + (data == ord(",")) * np.uint8(ord(".") - ord(",")), offsets)
    try:
        present = pc.if_else(is_missing, None, cells) if is_missing.any() else cells
        values = np.asarray(present.cast(pa.float64()))
    except pa.ArrowInvalid:
        return None
    is_finite = np.isfinite(values)
    values = values if is_finite.all() else np.where(is_finite, values, np.nan)
    return Survey(
        "number", {"": values}, frozenset(used), gaps=~is_finite, gap_words=_gap_words(gaps)
    )


def _numbers(cells: pa.StringArray, shapes: Shapes) -> Survey:
    forms, unit = numbers.forms_of(shapes)
    marks = {form.marks for form in forms if form}
    shows = frozenset(name for name, mark in DECIMAL_MARKS.items() if mark in marks)
    open_marks = DECIMAL_MARKS if ".," in marks else {"": "."}
    readings = {name: numbers.values_of(shapes, forms, unit, m) for name, m in open_marks.items()}
    is_open = shapes.rows_where([bool(form and form.marks == ".,") for form in forms])
    doubtful = cells[int(is_open.argmax())].as_py() if is_open.any() else ""
    return Survey("number", readings, shows, doubtful, unit=unit)


def _dates(cells: pa.StringArray, shapes: Shapes) -> Survey:
    readings = dates.readings_of(shapes, [dates.date_form(text) for text in shapes.texts])
    valid = {order: np.isfinite(days) for order, days in readings.items()}
    best = max(valid, key=lambda order: valid[order].sum())
    # An order is ruled out only by another that reads all of its dates, and more.
    rivals = {
        order: days
        for order, days in readings.items()
        if (valid[order] & ~valid[best]).any() or (valid[order] == valid[best]).all()
    }
    differs = np.any([np.nan_to_num(d - readings[best]) != 0 for d in rivals.values()], axis=0)
    differs |= np.any([valid[order] != valid[best] for order in rivals], axis=0)
    if differs.any():
        return Survey("date", rivals, doubtful=cells[int(differs.argmax())].as_py())
    return Survey("date", {best: readings[best]}, frozenset([best] * (len(rivals) == 1)) - {""})


def _times(_: pa.StringArray, shapes: Shapes) -> Survey:
    hours, way = dates.hours_of(shapes, [*map(dates.time_form, shapes.texts)], None)
    return Survey("time", {way: hours})


def survey(cells: pa.StringArray, wanted: str | None = None) -> Survey:
    """`wanted` is the kind that the user has given the column, if any."""
    seen = _sample(cells)
    sample = [cell for cell in seen if not is_gap(cell)]
    if wanted == "category" or (wanted is None and not _has_values(sample)):
        return Survey("labels")
    if sample and (plain := _plain_numbers(cells, sample, set(seen) - set(sample))):
        return plain
    if pc.any(pc.match_substring_regex(cells, "[０-９]")).as_py():  # noqa: RUF001
        cells = pc.utf8_normalize(cells, "NFKC")
    shapes = Shapes(cells)
    gaps = [is_gap(text) for text in shapes.texts]
    present = shapes.counts @ np.logical_not(gaps)
    if not present:
        return Survey("labels" if len(_gap_words(shapes.texts)) > 1 else "empty")

    readers: dict[Callable[..., Survey], Callable[[str], object]] = {
        _dates: dates.date_form,
        _times: dates.time_form,
        _numbers: numbers.form_of,
    }
    counts = {
        r: shapes.counts @ [bool(form(t)) for t in shapes.texts] for r, form in readers.items()
    }
    reader = _numbers if wanted == "number" else max(counts, key=counts.__getitem__)
    if reader is _dates and not wanted and dates.may_be_labels(shapes):
        return Survey("labels")
    found = reader(cells, shapes)
    read = max(np.isfinite(values).sum() for values in found.readings.values())
    if wanted is None and 2 * max(read, counts[reader] * (reader is _numbers)) < present:
        return Survey("labels")
    return replace(found, gaps=shapes.rows_where(gaps), gap_words=_gap_words(shapes.texts))

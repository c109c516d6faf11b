"""Rows with a label such as Total or Mean, and whether their numbers bear it out."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from core import Array
from slopewise.reading.columns.shapes import buffers_of, first_bytes, last_bytes
from slopewise.reading.files.cells import Cells, matching, matching_among, sizes
from slopewise.reading.files.records import Head
from slopewise.reading.omission import Mask
from slopewise.reading.rows import statistics

WORDS = {
    "sum": r"(?:grand[- ]?|sub-? ?)?totals?|tot\.|sums?|summe|(?:ins)?gesamt\w*|totale|totaal"
    r"|somme|suma|razem|итого|合計|合计|all|overall",
    "mean": r"averages?|avg\.?|means?|ø|mittel(?:wert)?|durchschnitt|moyenne|m[eé]dia|promedio"
    r"|gemiddelde",
    "median": "median",
    "min": r"min(?:imum|\.)?",
    "max": r"max(?:imum|\.)?",
    "count": "count|n",
    "spread": r"st(?:an)?d(?:ard)?\.? ?(?:dev|err)?\w*\.?|sd|sem?|var(?:iance)?|range|%?rsd|cv%?",
    "fit": r"slope|gradient|intercept|r\^?[2²]|correlation",
}
"""What each statistic is called."""
LEADING_WORDS = "|".join(WORDS[each] for each in ("sum", "mean", "median", "min", "max"))
LABEL = (
    rf"\**(?:{'|'.join(WORDS.values())}) ?[:=]?\**$|(?:{LEADING_WORDS})[ :(]|.* (?:sub)?total:?$"
)
NAMES = re.compile(
    r"(?i)max|min|n|sd|sem?|var|range|count|cv|suma|media|mittel|stand(?!ard (dev|err)).*"
)
"""Labels that are as often a person, a place or a level."""
RATINGS = r"(?:very )?(?:good|poor|bad|fair|excellent|high|low|(?:above|below) average)$"
"""Beside these, Average is a level."""
LABEL_COLUMNS, LONGEST_LABEL = 3, 80
MOST_LABELLED = LARGEST_GROUPED = 20_000
LONGEST_COMPARISON = 3


@dataclass(frozen=True)
class Label:
    text: str
    statistic: str
    is_whole: bool
    """False for `Total Recall`, `Total sales` or `North total`."""
    is_name: bool
    """Whether it could well be a name, so that only every number can make it a statistic."""


def _label(text: str, is_among_values: bool, is_among_ratings: bool) -> Label:
    word = text.strip(":=* ")
    for statistic, words in WORDS.items():
        if re.fullmatch(f"(?i){words}", word):
            is_name = word == text and bool(NAMES.fullmatch(word))
            is_name |= is_among_ratings and statistic == "mean"
            return Label(text, statistic, True, is_name and (not is_among_values or len(word) < 3))
    opening = (key for key, words in WORDS.items() if re.match(f"(?i)(?:{words})[ :(]", text))
    statistic = "sum" if word.lower().endswith("total") else next(opening, "sum")
    is_whole = is_among_values or word != text or "(" in text
    return Label(text, statistic, is_whole, statistic in ("min", "max") and not is_whole)


def _labels_of(cells: Cells, at: int, is_among_values: bool) -> dict[int, Label]:
    if cells.columns.is_parsed(at):
        column, places = cells.columns[at], None
    else:
        # Long free text is not parsed for this. A label would make its row one of the shortest.
        places = cells.columns.shortest_rows()
        column = pa.array([cells.row(row)[at] for row in places.tolist()], pa.string())
    # Among numbers, these pass over every cell, or nearly every one, at once.
    if buffers_of(column)[0].max(initial=0) < ord("A"):
        return {}
    first = first_bytes(column)
    has_letter = (first >= ord("A")) | (first == ord("*")) | (last_bytes(column) >= ord("A"))
    is_short = has_letter & (sizes(column) <= LONGEST_LABEL)
    rows = np.flatnonzero(matching_among(is_short, column, LABEL))
    if not 0 < len(rows) <= MOST_LABELLED:
        return {}
    texts, has_ratings = column.take(rows).to_pylist(), matching(column[:1000], RATINGS).any()
    known = {text: _label(text, is_among_values, bool(has_ratings)) for text in set(texts)}
    rows = rows if places is None else places[rows]
    return {row: known[text] for row, text in zip(rows.tolist(), texts, strict=True)}


def labels_in(cells: Cells, head: Head) -> dict[int, Label]:
    """By row. They are in the first few columns, or the last, and not in a block to the side."""
    last = max((at for at, name in enumerate(head.names) if name), default=len(head.names) - 1)
    first_row = cells.row(0)
    labels: dict[int, Label] = {}
    used = [at for at in range(last + 1) if head.names[at] or first_row[at]]
    for at in sorted({0, *used[:LABEL_COLUMNS], last}, reverse=True):
        labels |= _labels_of(cells, at, at in head.value_columns)
    # A fit's results stand under its table. Elsewhere, r2 is a row's name.
    end = len(cells.lines) - LONGEST_COMPARISON
    return {at: labels[at] for at in sorted(labels) if labels[at].statistic != "fit" or at >= end}


class Labelled:
    """The labelled rows of a table, and what their numbers say."""

    def __init__(self, cells: Cells, labels: dict[int, Label], table: Array, plain: Mask) -> None:
        self.labels, self.table, self.plain = labels, table, plain.copy()
        self.counts = Counter(label.text for label in labels.values())
        self.breaks = np.flatnonzero(np.diff(cells.lines) > 1) + 1
        self.foot = len(table)
        while self.foot - 1 in labels:
            self.foot -= 1
        repeated = [row for row in labels if self.counts[labels[row].text] > 2]
        self.block = range(max(self.foot, max(repeated, default=-1) + 1), len(table))
        self.agreed = self._agreed([row for row in labels if labels[row].is_name])
        self.agreed |= self._agreed([row for row in labels if not labels[row].is_name])
        self.agreed_texts = {labels[row].text for row in self.agreed}

    def _groups(self, row: int) -> list[Array]:
        """The rows that it could sum up: those above it and those below, up to the next such."""
        start, end = row, row + 1
        while start > 0 and not self.plain[start - 1]:
            start -= 1
        first = start
        while first > 0 and self.plain[first - 1] and start - first < LARGEST_GROUPED:
            first -= 1
        while end < len(self.plain) and self.plain[end] and end - row < LARGEST_GROUPED:
            end += 1
        after_break = self.breaks[(self.breaks > first) & (self.breaks < start)][-1:]
        above = [self.table[each:start] for each in (first, *after_break)]
        return [*above, self.table[row + 1 : end]]

    def _agrees(self, row: int) -> bool:
        label, numbers = self.labels[row], self.table[row]
        present = int(np.isfinite(numbers).sum())
        needed = max(present, 1) if label.is_name else min(2, present // 2 + 1)
        if label.is_name and present < 2 and row < self.foot:
            return False
        others = self.table[:LARGEST_GROUPED][self.plain[:LARGEST_GROUPED]]
        is_middle = label.statistic in ("mean", "median")
        if is_middle and not statistics.is_precise(numbers, others):
            return False
        if label.statistic != "sum":
            needed = max(needed, present // 2)
        if any(
            statistics.matches(label.statistic, numbers, g) >= needed for g in self._groups(row)
        ):
            return True
        if self.counts[label.text] > 1 and row < self.foot:
            return False
        # Beside one exact sum of the whole table may stand rates and weighted averages.
        everything = self.table[self.plain]
        is_sum = label.statistic == "sum" and not label.is_name and len(everything) > 2
        needed = 1 if is_sum else needed
        if statistics.matches(label.statistic, numbers, everything) >= needed:
            return True
        return is_sum and statistics.matches("mean", numbers, everything) == present > 1

    def _agreed(self, rows: list[int]) -> set[int]:
        """The others count as data from here on. In a level, some rows agree by chance."""
        levels = Counter(self.labels[row].text for row in rows)
        tried: Counter[str] = Counter()
        agreeing: dict[str, set[int]] = {text: set() for text in levels}
        for row in rows:
            text = self.labels[row].text
            tried[text] += 1
            if (tried[text] <= 10 or 2 * len(agreeing[text]) >= tried[text]) and self._agrees(row):
                agreeing[text].add(row)
        found = {row for t, own in agreeing.items() if 2 * len(own) >= levels[t] for row in own}
        self.plain[[row for row in rows if row not in found and self.labels[row].is_name]] = True
        return found

    def _is_doubtful(self, row: int) -> bool:
        label = self.labels[row]
        if label.is_name:
            # It is a statistic too where it follows one, or is a Min beside a Max.
            is_in_block = any(not self.plain[each] for each in self.block if each < row)
            is_in_pair = {"min", "max"} <= {self.labels[each].statistic for each in self.block}
            return row in self.block and (is_in_block or is_in_pair)
        if label.text in self.agreed_texts:
            return True
        is_at_an_end = row == 0 or row >= self.foot or row >= len(self.table) - 2
        if label.is_whole and is_at_an_end and self.counts[label.text] == 1:
            return True
        return label.statistic == "sum" and any(
            statistics.is_far_above(self.table[row], group) for group in self._groups(row)[:-1]
        )

    def doubtful(self) -> list[int]:
        rows = [row for row in self.labels if row not in self.agreed and self._is_doubtful(row)]
        doubted = Counter(self.labels[row].text for row in rows)
        # In a level such as Total beside Male and Female, a few rows are large by chance.
        return [
            row
            for row in rows
            if (text := self.labels[row].text) in self.agreed_texts
            or row >= self.foot
            or 2 * doubted[text] >= self.counts[text]
        ]

    def under_the_total(self) -> list[int]:
        """A few rows under the closing statistics may be more of them, or were added later."""
        first, last = min(self.agreed, default=0), max(self.agreed, default=0)
        is_closing = first >= 2 and last >= len(self.table) - 1 - LONGEST_COMPARISON
        if not is_closing or last - first >= len(self.agreed):
            return []
        if "sub" in self.labels[last].text.lower():
            return []
        return [row for row in range(last, len(self.table)) if row not in self.labels]

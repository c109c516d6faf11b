"""Clean made-up tables, and the things that people do to one."""

import csv
import datetime
import io
from dataclasses import dataclass, field

import numpy as np
import openpyxl

NAMES = ["Ann", "Bo", "Cy", "Dee", "Ed", "Flo", "Gus", "Hal", "Ida", "Jo", "Kit", "Lu", "Mo", "Ned"]
REMARKS = ["door opened", "refilled", "check this", "new battery", "after lunch", "redo 2 times"]
EXCUSES = [
    ("closed", "no data"),
    ("", "sick"),
    ("battery", "flat"),
    ("rain", "delay"),
    ("?", "lost"),
]


@dataclass
class Draft:
    """A file being edited. A number is still a float, and is written out last."""

    header: list
    rows: list
    numeric: list
    """The places of the feature and of the target."""
    above: list = field(default_factory=list)
    under_header: list = field(default_factory=list)
    inserted: dict = field(default_factory=dict)
    below: list = field(default_factory=list)
    remarks: dict = field(default_factory=dict)
    styles: dict = field(default_factory=dict)
    separator: str = ","
    comma: bool = False
    encoding: str = "utf-8"
    line_end: str = "\n"
    is_workbook: bool = False

    def row_of(self, label, x, y):
        """Where there is no column of labels, the label takes the feature's place."""
        row = [""] * len(self.header)
        row[self.numeric[0]], row[self.numeric[1]] = x, y
        row[0] = label or row[0]
        return row

    def column(self, index, rows=slice(None)):
        return np.array([row[self.numeric[index]] for row in self.rows[rows]])

    def insert(self, chance, *rows):
        self.inserted.setdefault(chance.randrange(1, len(self.rows)), []).extend(rows)


def clean(chance):
    count = chance.choice([5, 6, 8, 12, 14, 40])
    size, decimals = chance.choice([1, 10, 100, 3000]), chance.choice([0, 1, 2, 2, 3])
    size *= 10 if decimals == 0 else 1
    xs = [round(size * chance.uniform(1, 9), decimals) for _ in range(count)]
    xs = chance.choice([xs, sorted(xs), [float(size * (at + 2)) for at in range(count)]])
    slope = chance.uniform(0.5, 4)
    ys = [round(slope * x + size * chance.gauss(8, 1), decimals) for x in xs]
    day = datetime.date(2024, 1, 13)
    labels = chance.choice(
        [
            None,
            ("shop", [f"Shop {chr(65 + at % 26)}{at // 26 or ''}" for at in range(count)]),
            ("name", [NAMES[at % 14] + "a" * (at // 14) for at in range(count)]),
            ("date", [str(day + datetime.timedelta(3 * at)) for at in range(count)]),
        ]
    )
    if not labels:
        return Draft(["load", "größe"], [[x, y] for x, y in zip(xs, ys, strict=True)], [0, 1])
    rows = [list(row) for row in zip(labels[1], xs, ys, strict=True)]
    return Draft([labels[0], "load", "größe"], rows, [1, 2])


def title(draft, chance):
    parts = chance.choice([["Results"], ["Lab report", " Group B", " Spring"], ["Week 3", " load"]])
    draft.above[:0] = [parts, *[[]] * chance.randint(0, 1)]


def settings(draft, chance):
    count = chance.choice([2, 5, 70])
    values = [chance.choice([10.0, 0.5, 250.0, "auto", "on"]) for _ in range(count)]
    draft.above += [[f"Setting {chr(65 + at % 26)}{at}", v] for at, v in enumerate(values)]
    draft.above += [[]] * chance.randint(0, 1)


def units(draft, _):
    draft.under_header = [draft.row_of("", "(kg)", "(cm)")]


def empty_rows(draft, chance):
    for _ in range(chance.randint(1, 3)):
        draft.insert(chance, chance.choice([[], [""] * len(draft.header)]))


def words(draft, chance):
    label = {"shop": "Shop Z", "name": "Zed", "date": "2024-01-01"}.get(draft.header[0], "")
    draft.insert(chance, *[[]] * chance.randint(0, 1), draft.row_of(label, *chance.choice(EXCUSES)))


def heading(draft, chance):
    draft.insert(chance, *[[]] * chance.randint(0, 1), [chance.choice(["Afternoon", "# paused"])])


def header_again(draft, chance):
    draft.insert(chance, *[[]] * chance.randint(0, 1), draft.header)


def remarks(draft, chance):
    for at in chance.sample(range(len(draft.rows)), chance.randint(1, 2)):
        draft.remarks[at] = chance.choice(REMARKS)


def total(draft, chance):
    label = chance.choice(["Total", "TOTAL", "Sum", "Grand total", "Total:", ""])
    rows = slice(-chance.randint(1, 2)) if label and chance.random() < 0.4 else slice(None)
    sums = [round(float(draft.column(at, rows).sum()), 3) for at in (0, 1)]
    draft.below[:0] = [*[[]] * chance.randint(0, 1), draft.row_of(label, *sums)]


def subtotal(draft, chance):
    at = chance.randrange(3, len(draft.rows))
    sums = [round(float(draft.column(each, slice(at)).sum()), 3) for each in (0, 1)]
    draft.inserted.setdefault(at, []).insert(0, draft.row_of("Subtotal", *sums))


def statistics(draft, chance):
    known = {
        "Average": np.mean,
        "Median": np.median,
        "Max": np.max,
        "Min": np.min,
        "Std dev": np.std,
    }
    for label in chance.sample(list(known), chance.randint(1, 3)):
        found = (round(float(known[label](draft.column(at))), 3) for at in (0, 1))
        draft.below.append(draft.row_of(label, *found))


def person_called_max(draft, chance):
    # With every largest value, he could not be told from the statistic.
    at = chance.choice([-1, 0, 2])
    ends = [(draft.column(each).min(), draft.column(each).max()) for each in (0, 1)]
    if draft.header[0] == "name" and draft.rows[at][1] not in ends[0]:
        draft.rows[at][0] = chance.choice(["Max", "Min", "Stanley", "Sem"])


def footnote(draft, chance):
    note = chance.choice([["Source: our own count", " 2024"], ["* estimated"], ["checked by Jo"]])
    draft.below += [*[[]] * chance.randint(0, 1), note]


def jottings(draft, chance):
    notes = [[["sample weight"], ["12.5g"], [0.98]], [["slope", 1.97]], [["todo"], ["call lab"]]]
    draft.below += [[], *chance.choice(notes)]


def second_table(draft, chance):
    names = draft.row_of("item" if len(draft.header) > 2 else "", "low", "high")
    rows = [draft.row_of(label if len(draft.header) > 2 else "", 3.5, 900.5) for label in "ab"]
    draft.below += [[], *chance.choice([[], [["Summary"]]]), names, *rows]


def marks(draft, chance):
    draft.styles[1] = chance.choice(["{}*", "{} †", "{}#"]), 0.3


def unit_in_cells(draft, chance):
    draft.styles[chance.randint(0, 1)] = chance.choice(["{} €", "${}", "{} kg", " {} "]), 1


def thousands(draft, _):
    draft.styles["grouped"] = True


def separator(draft, chance):
    draft.separator = chance.choice(";\t|")


def decimal_commas(draft, chance):
    # With 30.000 between tabs, or only such as "5,066" between commas, it would be a clean file of
    # other numbers.
    is_open = "grouped" in draft.styles or all(round(x, 2) != x for x in draft.column(0))
    draft.comma, draft.separator = True, chance.choice(";" if is_open else ";\t,")


def windows(draft, chance):
    draft.encoding, draft.line_end = chance.choice(["utf-8-sig", "utf-16", "cp1252"]), "\r\n"


def workbook(draft, _):
    draft.is_workbook = True


HABITS = [
    *(title, settings, units, empty_rows, words, heading, header_again, remarks),
    *(person_called_max, total, subtotal, statistics, footnote, jottings, second_table),
    *(marks, unit_in_cells, thousands, separator, decimal_commas, windows, workbook),
]


def _written(draft, chance, cell, at):
    if not isinstance(cell, float):
        return cell
    style, share = draft.styles.get(at - draft.numeric[0], ("{}", 1))
    style = style if chance.random() < share else "{}"
    if draft.is_workbook and style == "{}":
        return cell
    text = f"{cell:{',' if 'grouped' in draft.styles else ''}.3f}".rstrip("0").rstrip(".")
    return style.format(text.translate(str.maketrans(",.", ".,")) if draft.comma else text)


def saved(draft, chance):
    body = []
    for at, row in enumerate(draft.rows):
        body += [
            *draft.inserted.get(at, []),
            [*row, draft.remarks[at]] if at in draft.remarks else row,
        ]
    rows = [
        *([_written(draft, chance, cell, -9) for cell in row] for row in draft.above),
        draft.header,
        *draft.under_header,
        *(
            [_written(draft, chance, c, at) for at, c in enumerate(row)]
            for row in body + draft.below
        ),
    ]
    if draft.is_workbook:
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append([cell if cell != "" else None for cell in row])
        book.save(file := io.BytesIO())
        return file.getvalue()
    text = io.StringIO()
    csv.writer(text, delimiter=draft.separator, lineterminator=draft.line_end).writerows(rows)
    return text.getvalue().encode(draft.encoding)

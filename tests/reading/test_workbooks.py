import io
import zipfile
from datetime import date

import openpyxl
import pandas as pd
import pytest
import xlwt

from reading import workbook
from reading.options import Options
from reading.refusal import Refusal
from reading.table import read_table

COVER = [["Quarterly report", None], ["Version", 2], ["Tables", 1], ["Pages", 4]]
DATA = [
    [None, "Sales by day", None, None],
    [None, None, None, None],
    [None, "day", "price", "sold"],
    [None, date(2024, 3, 4), 1.234, "1.200,5"],
    [None, date(2024, 3, 5), 2.125, 30],
    [None, date(2024, 3, 6), 3.5e-07, None],
]


def book(kind, **sheets):
    file = io.BytesIO()
    if kind == "xls":
        old = xlwt.Workbook()
        for name, rows in sheets.items():
            sheet = old.add_sheet(name)
            for row, cells in enumerate(rows):
                for at, cell in enumerate(cells):
                    style = "YYYY-MM-DD" if isinstance(cell, date) else "General"
                    sheet.write(row, at, cell, xlwt.easyxf(num_format_str=style))
        old.save(file)
    else:
        with pd.ExcelWriter(file, engine={"xlsx": "openpyxl", "ods": "odf"}[kind]) as writer:
            for name, rows in sheets.items():
                pd.DataFrame(rows).to_excel(writer, sheet_name=name, header=False, index=False)
    return file.getvalue()


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_a_workbook_is_read_from_its_first_table_with_stored_values_kept(kind):
    table = read_table(book(kind, Cover=COVER, Data=DATA))
    assert (table.sheet, table.header_line, table.lines.tolist()) == ("Data", 3, [4, 5, 6])
    assert table.column("day").values.tolist() == [19786, 19787, 19788]
    assert table.column("3").values.tolist() == [1.234, 2.125, 3.5e-07]
    assert table.column("sold").values[:2].tolist() == [1200.5, 30]
    assert not any(column.question for column in table.columns)


def test_rows_keep_their_numbers_when_the_sheet_starts_lower_down():
    table = read_table(book("xlsx", Data=[[None] * 4] * 3 + DATA[2:]))
    assert table.lines.tolist() == [5, 6, 7]


def test_a_sheet_is_chosen_by_name_or_position():
    data = book("xlsx", First=DATA, Second=[["a", "b"], [1, 2], [3, 5]])
    for sheet in ("second", "2"):
        assert read_table(data, Options(sheet=sheet)).column("b").values.tolist() == [2, 5]
    with pytest.raises(Refusal, match="Choose one of 'First', 'Second'"):
        read_table(data, Options(sheet="Third"))


def test_a_workbook_that_unpacks_past_the_limit_is_refused(monkeypatch):
    data = book("xlsx", Data=DATA)
    size = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist())
    monkeypatch.setattr(workbook, "MOST_UNPACKED_BYTES", size)
    assert len(read_table(data).lines) == 3
    monkeypatch.setattr(workbook, "MOST_UNPACKED_BYTES", size - 1)
    with pytest.raises(Refusal, match="unpacks to over"):
        read_table(data)


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_a_cut_off_workbook_is_refused(kind):
    data = book(kind, Data=DATA)
    with pytest.raises(Refusal, match="damaged"):
        read_table(data[: len(data) // 4])


def test_a_cell_merged_down_a_column_fills_its_rows():
    sheets = openpyxl.Workbook()
    for row in [["region", "y"], ["North", 1], [None, 2], [None, 4], ["South", 7], [None, 9]]:
        sheets.active.append(row)
    sheets.active.merge_cells("A2:A4")
    sheets.save(file := io.BytesIO())
    assert read_table(file.getvalue()).column("region").cells.to_pylist() == [
        *["North"] * 3,
        "South",
        "",
    ]

import io
import zipfile
from datetime import date

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlwt
from odf import opendocument
from odf import table as odf_table
from odf import text as odf_text

from slopewise.reading.files import workbook
from slopewise.reading.new_rows import Expected, read_new_rows
from slopewise.reading.options import Options
from slopewise.reading.refusal import Refusal
from slopewise.reading.table import read_table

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
    with pytest.raises(Refusal, match="Sheet 'Blank' is empty"):
        read_table(book("xlsx", First=DATA, Blank=[]), Options(sheet="Blank"))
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


GROWTH = [["dose", "growth", "helper"], [1, 3, 9], [2, 9, 4], [3, 7, 8], [4, 9, 1], [5, 12, 6]]


def with_hidden(kind):
    """Line 3 and the last column are hidden."""
    file = io.BytesIO()
    if kind == "xlsx":
        sheets = openpyxl.load_workbook(io.BytesIO(book(kind, Notes=COVER, Data=GROWTH)))
        sheets["Data"].row_dimensions[3].hidden = sheets["Data"].column_dimensions["C"].hidden = (
            True
        )
        sheets.save(file)
    elif kind == "xls":
        sheet = (old := xlwt.Workbook()).add_sheet("Data")
        for row, cells in enumerate(GROWTH):
            for at, cell in enumerate(cells):
                sheet.write(row, at, cell)
        sheet.row(2).hidden = sheet.col(2).hidden = True
        old.save(file)
    else:
        document = opendocument.load(io.BytesIO(book(kind, Data=GROWTH)))
        (sheet,) = document.getElementsByType(odf_table.Table)
        rows = sheet.getElementsByType(odf_table.TableRow)
        rows[2].setAttribute("visibility", "filter")
        sheet.insertBefore(odf_table.TableColumn(numbercolumnsrepeated=2), rows[0])
        sheet.insertBefore(odf_table.TableColumn(visibility="collapse"), rows[0])
        document.save(file)
    return file.getvalue()


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_hidden_rows_are_a_question_and_a_hidden_column_is_no_default(fitted, refused, kind):
    data = with_hidden(kind)
    assert "hidden or filtered rows, on line 3" in refused(data)
    skipped, kept = (fitted(data, "--hidden-rows", each) for each in ("skip", "keep"))
    assert (skipped["target"], len(skipped["terms"]), kept["rows_used"]) == ("growth", 2, 5)
    assert skipped["estimates"] == pytest.approx(np.polyfit([1, 3, 4, 5], [3, 7, 9, 12], 1)[::-1])
    assert fitted(data, "--hidden-rows", "skip", "--target", "helper")["rows_used"] == 4


def test_stored_numbers_are_no_evidence_about_numbers_stored_as_text(fitted, refused):
    rows = [["x", "y"], [1.5, "1.200"], [2.25, "1.450"], [4.125, "2.100"]]
    assert "--decimal comma" in refused(book("xlsx", Data=rows))
    found = fitted(book("xlsx", Data=rows), "--decimal", "comma")["estimates"]
    assert found == pytest.approx(np.polyfit([1.5, 2.25, 4.125], [1200, 1450, 2100], 1)[::-1])
    rows[1][1] = 1200.5
    assert "--decimal comma" in refused(book("xlsx", Data=rows))


def saved(rows, **formats):
    sheets = openpyxl.Workbook()
    for row in rows:
        sheets.active.append(row)
    for letter, number_format in formats.items():
        for cell in sheets.active[letter][1:]:
            cell.number_format = number_format
    sheets.save(file := io.BytesIO())
    return file.getvalue()


def test_formulas_with_no_value_are_refused_only_where_the_fit_needs_them(fitted, refused):
    rows = [["a", "b", "c"], *([at, at * at % 7, f"=2*A{at + 1}"] for at in range(1, 6))]
    assert "formulas with no stored value, on lines 2-6" in refused(saved(rows))
    assert fitted(saved(rows), "--target", "b", "--features", "a")["rows_used"] == 5
    assert (
        fitted(
            saved([*GROWTH, *([f"={f}(A2:A6)", f"={f}(B2:B6)"] for f in ("SUM", "MIN", "MAX"))])
        )["rows_used"]
        == 5
    )


@pytest.mark.parametrize("number_format", ["h:mm", "[h]:mm:ss", "h:mm:ss"])
def test_a_duration_of_over_24_hours_keeps_its_value(number_format):
    hours = [6, 24, 30.5, 60, 1700]
    rows = [["t", "y"], *([each / 24, at] for at, each in enumerate(hours))]
    assert read_table(saved(rows, A=number_format)).column("t").values == pytest.approx(hours)


@pytest.mark.parametrize(("number_format", "a_day"), [("mm:ss", 1440), ("[mm]:ss", 1440)])
def test_a_time_under_a_name_that_says_minutes_is_in_minutes(number_format, a_day):
    minutes = [4.5, 12.25, 31.75]
    rows = [["t (m:ss)", "y"], *([each / a_day, at] for at, each in enumerate(minutes))]
    assert read_table(saved(rows, A=number_format)).column("1").values == pytest.approx(minutes)


def with_far_cell(kind, text):
    file = io.BytesIO()
    if kind == "xlsx":
        sheets = openpyxl.load_workbook(io.BytesIO(book(kind, Data=GROWTH)))
        sheets.active["Z1048576"] = sheets.active["XFD1"] = text
        sheets.save(file)
    else:
        document = opendocument.load(io.BytesIO(book(kind, Data=GROWTH)))
        empty, last = odf_table.TableRow(numberrowsrepeated=1048569), odf_table.TableRow()
        empty.addElement(odf_table.TableCell())
        last.addElement(odf_table.TableCell(numbercolumnsrepeated=25))
        last.addElement(cell := odf_table.TableCell(valuetype="string"))
        cell.addElement(odf_text.P(text=text))
        for row in (empty, last):
            document.getElementsByType(odf_table.Table)[0].addElement(row)
        document.save(file)
    return file.getvalue()


@pytest.mark.parametrize("kind", ["xlsx", "ods"])
@pytest.mark.parametrize(("text", "notes"), [(" ", []), ("oops", [[1048576]])])
def test_a_cell_far_from_the_table_costs_no_rows_between(monkeypatch, kind, text, notes):
    shapes = []
    monkeypatch.setattr(workbook, "check_shape", lambda *shape: shapes.append(shape))
    table = read_table(with_far_cell(kind, text))
    assert table.column("growth").values.tolist() == [3, 9, 7, 9, 12]
    assert [each.lines.tolist() for each in table.omissions] == notes
    assert max(rows * columns for rows, columns in shapes) < 5000


def test_minutes_that_a_spreadsheet_may_have_taken_for_hours_are_asked_about(fitted, refused):
    data = saved([["t (m:ss)", "y"], [4.5 / 24, 1], [6 / 24, 4], [7.25 / 24, 6.5]], A="h:mm")
    assert "takes a typed 4:30 for hours" in refused(data)
    found = fitted(data, "--kind", "1=number")["estimates"]
    assert found == pytest.approx([-8, 2 / 60])


def test_new_rows_say_which_sheet_or_encoding_was_guessed():
    def guesses(data):
        return read_new_rows(data, [Expected("dose", "number")], Options(), set()).guesses

    assert guesses(book("xlsx", Notes=COVER, Data=GROWTH)) == ["Read from sheet 'Data'."]
    assert "Windows-1252" in guesses("dose,größe\n1,2\n".encode("cp1252"))[0]
    assert guesses(book("xlsx", Data=GROWTH)) == guesses(b"dose\n1\n") == []

"""Ways of writing a table that are read with no question, and files that are no table."""

import gzip
import io
import zipfile

import pytest

from slopewise.reading.files import bulk
from slopewise.reading.options import Options
from slopewise.reading.refusal import Refusal
from slopewise.reading.table import read_table
from tests.reading.test_habits import made_up


def table_of(text, **options):
    return read_table(text.replace(" / ", "\n").encode(), Options(**options))


def column_of(name, cells):
    rows = (f"{cell}\t{at**2 + 7}" for at, cell in enumerate(cells.split(" | ")))
    return table_of(" / ".join([f"{name}\tw", *rows])).column(name)


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("Time (m:ss)", "4:30 | 12:15 | 59:45 | 75:00", [4.5, 12.25, 59.75, 75]),
        ("pace mm:ss", "0:30 | 23:30 | 1:00:30 | 125:30", [0.5, 23.5, 60.5, 125.5]),
        ("Time (min)", "00:00:00 | 00:45:00 | 01:00:00", [0, 45, 60]),
        ("time", "0:00 | 1:00 | 4:00 | 8:00 | 22:00", [0, 1, 4, 8, 22]),
        ("sales to date", "21000 | 25000 | 31000", [21000, 25000, 31000]),
        ("v", "1.100 | 1.200 | 1.500 | 1.900", [1.1, 1.2, 1.5, 1.9]),
        ("marks", "88 | 90 | 91 | 96 | 98 | 99 | 89", [88, 90, 91, 96, 98, 99, 89]),
        ("celsius", "-40 | -20 | 20 | 22 | 25 | 30", [-40, -20, 20, 22, 25, 30]),
        ("lap min:sec", "00:04:30 | 00:05:00", [4.5, 5]),
        ("lap", "1:30.0 | 2:01.5", [1.5, 2.025]),
        ("h:mm:ss", "0:30:00 | 25:30:00 | 100:15:00", [0.5, 25.5, 100.25]),
        ("duration", "0:30 | 1:00 | 20:00 | 23:00", [0.5, 1, 20, 23]),
        ("t", "0 days 12:00:00 | 1 day, 2:30:00 | 3 days 00:00:00", [12, 26.5, 72]),
        ("v", "1 (poor) | 2 | 3 | 4 | 5 - very good", [1, 2, 3, 4, 5]),
        ("v", "0 = never | 3 | 5 | 7 | 10 = always", [0, 3, 5, 7, 10]),
        ("v", "1.5* | 2.5† | 3[a] | 4 ** | 5", [1.5, 2.5, 3, 4, 5]),
        ("Month", "Oct | Nov | Dec | Jan | Feb", [10, 11, 12, 13, 14]),
        ("Monat", "März | Februar | Januar", [3, 2, 1]),
        ("day", "2024. 1. 31. | 2024. 3. 1.", [19753, 19783]),
        ("day", "31. 1. 2024 | 1.3.2024.", [19753, 19783]),
        ("date", "990131 | 990301 | 991231", [10622, 10651, 10956]),
    ],
)
def test_a_column_is_read_as_its_name_and_cells_say(name, cells, expected):
    column = column_of(name, cells)
    assert (column.values.tolist(), column.question) == (pytest.approx(expected), None)


@pytest.mark.parametrize(
    "cells",
    [
        "1 (poor) | 2 | 3 | 4 | 5 (good) | 6 (don't know)",
        "1 (poor) | 2 | 3 | 4 | 5 (gut) | 9 (weiß nicht)",
        "1 | 2 | 3 | 4 | 5 | 6 - Did not use | 6 - Did not use",
        "1 | 2 | 3 | 4 | 5 | 6 (skal ikke) | 6 (skal ikke)",
        "4 | 5 (ft) | 3 | 6 (m) | 2",
        "4 | 5 (million) | 3 | 2 (thousand) | 3",
    ],
)
def test_a_label_that_may_change_its_number_is_not_dropped(cells):
    assert "not numbers like the rest" in str(column_of("v", cells).question)


def test_codes_that_all_have_labels_and_months_out_of_order_are_labels():
    assert column_of("v", " | ".join(["1 - North", "2 - South"] * 3)).kind == "category"
    assert column_of("v", " | ".join(["Jan", "Feb", "Mar"] * 3)).kind == "category"
    assert column_of("v", "May | Jan | April | June").holds_labels


def test_minutes_and_months_are_predicted_as_they_were_fitted(predicted):
    rows = predicted("t (m:ss),y / 1:30,4 / 2:00,5 / 3:15,7.5", "t (m:ss) / 4:30 / 4.5 / 1:00:30")
    assert [float(row["prediction"]) for row in rows] == pytest.approx([10, 10, 122])
    rows = predicted("Month,y / Oct,20 / Nov,22 / Dec,24 / Jan,26", "Month / Nov / Feb / 2 / soon")
    assert [float(row["prediction"]) for row in rows[:3]] == pytest.approx([22, 28, 4])
    assert rows[3]["prediction"] == ""


def test_what_was_dropped_from_cells_and_rows_is_said(fitted):
    notes = " ".join(fitted("x,y / 1,2* / 2,4.5,door opened / 3,6 / 4,9")["notes"])
    assert "'2*' are read without their mark" in notes
    assert "words after the last column on line 3" in notes


@pytest.mark.parametrize(
    "text",
    [
        "x,1,2,4,5 / y,3,5,9,12",
        "Results /  / x;1;2;4;5 / y;3;5;9;12 / Source: us",
        ",A,B,C,D / x,1,2,4,5 / y,3,5,9,12",
        "Year\t2020\t2021\t2022\t2023\t2024 / x\t1\t2\t4\t5\t / y\t3\t5\t9\t12\t",
        "x,1,2,4,5,Total / y,3,5,9,12,29",
    ],
)
def test_variables_in_rows_are_turned_into_columns(text):
    table = table_of(text, variables="rows" if text.startswith(",") else None)
    assert table.column("y").values[:4].tolist() == [3, 5, 9, 12]
    assert (table.column("x").values[:4].tolist(), table.is_transposed) == ([1, 2, 4, 5], True)
    assert not table_of(text, variables="columns").is_transposed


@pytest.mark.parametrize("header", ["t,v / ", "t,v / s,mV / ", " / "])
@pytest.mark.parametrize("setting", ["Gain {0},{0}", "Range {0}:,0,{0}", "Gain {0},{0},dB"])
def test_a_long_block_of_settings_is_not_the_table(setting, header):
    settings = " / ".join(setting.format(at) if at % 7 else "Mode,Auto" for at in range(1, 300))
    table = table_of(f"{settings} / {header}0,1.5 / 1,2.5 / 2,4")
    assert table.column("2").values.tolist() == [1.5, 2.5, 4]


@pytest.mark.parametrize(
    "text",
    [
        "x\ty / a\t1\t3.5 / b\t2\t5 / c\t4\t9",
        "x y / 1 1 3.5 / 2 2 5 / 3 4 9",
        "x,y,,, / 1,3.5,,Total,17.5 / 2,5,,slope,1.9 / 4,9,,,",
        "c,x,y / blank,1,3.5 / s1,2,5 / 0.5,4,9",
        "x,y / a,1,3.5 / b,2,5 / c,4,9",
        "Sales, North, Spring / id,x,y / a,1,3.5 / b,2,5 / c,4,9",
        "x y / 1 3.5 / 2 5 door opened 2 times / 4 9",
        "x,y / 1,3.5,,17 / 2,5 / 4,9",
        'x,y,note / 1,3.5,"a\n,b" / 2,5,", c\nd, e" / 4,9,"\nf"',
    ],
)
def test_names_stay_over_their_columns(text):
    assert [each.values.tolist() for each in table_of(text).named("xy")] == [[1, 2, 4], [3.5, 5, 9]]


def test_ditto_marks_in_the_last_column_do_not_swallow_a_row():
    with pytest.raises(Refusal, match="Line 3 opens a quotation mark"):
        table_of('x,y,by / 1,5,Jo / 2,7," / 3,9," / 4,11,Al')


def zipped(*names):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name in names:
            archive.writestr(name, "x,y\n1,2\n")
    return file.getvalue()


@pytest.mark.parametrize(
    ("data", "what"),
    [
        (zipped("data.csv"), "a zip archive"),
        (zipped("[Content_Types].xml", "word/document.xml"), "a Word document"),
        (zipped("Index/Document.iwa"), "a Numbers or Pages document"),
        (b'[{"x": 1, "y": 2},\n {"x": 2, "y": 5}]', "JSON"),
        (b'{"x": 1, "y": 2}\n{"x": 2, "y": 5}\n', "JSON"),
        ("[[1, 2],\n[2, 5]]".encode("utf-16"), "JSON"),
        (gzip.compress(b"x,y\n1,2\n"), "compressed"),
        (b"%PDF-1.7\n1 0 obj", "a PDF"),
        (b"<!DOCTYPE html><table>", "a web page"),
        (b"\xef\xbb\xbfx,y,by\r\n1,2,Zo\xc3\xab\r\n2,4,Ren\xe9\r\n", "Line 3 has a byte"),
    ],
    # An archive holds the time, and each worker must give a test the same name.
    ids=lambda each: each if isinstance(each, str) else "file",
)
def test_a_file_is_refused_for_what_it_is(data, what):
    with pytest.raises(Refusal, match=what):
        read_table(data)


def test_only_an_encoding_that_does_not_show_itself_is_a_guess():
    text = "größe,y\n1,2\n2,5\n"
    guessed = [
        read_table(text.encode(e)).is_encoding_guessed for e in ("utf-8", "utf-16", "cp1252")
    ]
    assert guessed == [False, False, True]
    assert not read_table(text.encode("cp1252"), Options(encoding="cp1252")).is_encoding_guessed


def described(data):
    table = read_table(data)
    omissions = [(each.reason, each.lines.tolist()) for each in table.omissions]
    columns = [(each.name, each.kind, each.cells.to_pylist()) for each in table.columns]
    return table.lines.tolist(), omissions, columns


def test_columns_that_are_parsed_late_are_the_same(monkeypatch):
    files = [made_up(seed)[0] for seed in range(150)]
    expected = [*map(described, files)]
    monkeypatch.setattr(bulk, "PIECE_BYTES", 40)
    monkeypatch.setattr(bulk, "WIDE", 0)
    monkeypatch.setattr(bulk, "END_COLUMNS", 1)
    assert [*map(described, files)] == expected


def test_a_column_that_nothing_uses_is_never_parsed(monkeypatch):
    monkeypatch.setattr(bulk, "PIECE_BYTES", 2**14)
    names = ",".join(f"c{at}" for at in range(60))
    rows = [
        ",".join(f"{(row * 31 + at) % 97}.5" if at % 2 else f"word {row}" for at in range(60))
        for row in range(500)
    ]
    table = table_of(" / ".join([names, *rows]))
    assert table.column("c21").values[:3].tolist() == [21.5, 52.5, 83.5]
    parsed = [at for at in range(60) if table.typing.texts.is_parsed(at)]
    assert parsed == [0, 1, 2, 21, 57, 58, 59]
    assert [each.kind for each in table.columns] == ["text", "number"] * 30
    assert not table.typing.texts.is_parsed(20)
    assert table.column("c20").cells[499].as_py() == "word 499"


def test_new_rows_may_be_written_as_the_fitted_table_was(predicted):
    scale = "ease,y / 1 - Poor,2 / 2,4 / 3,6 / 4,8 / 5 - Great,10"
    rows = predicted(scale, "ease / 5 - Great / 2 / 6 - Not sure")
    assert [row["prediction"] and round(float(row["prediction"]), 9) for row in rows] == [10, 4, ""]
    rows = predicted("x,1,2,3,4 / y,2,4,6,8", "x,6,7,8")
    assert [float(row["prediction"]) for row in rows] == pytest.approx([12, 14, 16])


def test_a_column_that_a_turned_table_lacks_is_refused_with_the_way_back(refused):
    assert "--variables columns" in refused("a,1,2,4,5 / b,3,5,9,12", "--target", "5")

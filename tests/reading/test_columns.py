"""Numbers, dates, labels and gaps in their usual spellings, and the questions about the rest."""

from datetime import datetime

import numpy as np
import pytest

from slopewise.reading.options import Options
from slopewise.reading.table import read_table

NAN = float("nan")


def column(cells, mark="\t", other=None, **options):
    """`cells` are parted by " | ". Beside them stands a column of whole numbers, or `other`."""
    cells = cells.split(" | ")
    others = other.split(" | ") if other else [str(7 + row**2) for row in range(len(cells))]
    lines = [f'"{a}"{mark}"{b}"' for a, b in zip(["v", *cells], ["w", *others], strict=True)]
    return read_table("\n".join(lines).encode(), Options(**options)).column("v")


def days(*moments):
    epoch = datetime(1970, 1, 1)
    return [(datetime.fromisoformat(m) - epoch).total_seconds() / 86_400 for m in moments]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("-.18 | +2. | 1e3 | 1.5D-2", [-0.18, 2, 1000, 0.015]),
        ("1,5 | 1,62E+2 | -0,125", [1.5, 162, -0.125]),
        ("1,234.5 | 12,345 | 1,234,567", [1234.5, 12345, 1234567]),
        ("1.234,5 | 12.345 | 1.234.567", [1234.5, 12345, 1234567]),
        ("1 234,5 | 12\u00a0345 | 1\u202f234\u202f567", [1234.5, 12345, 1234567]),
        ("1'234.5 | 4,53,375.00 | 12", [1234.5, 453375, 12]),
        ("0,125 | 1,250 | 2,500", [0.125, 1.25, 2.5]),
        ("1.234 | 2.500 | 3.750", [1.234, 2.5, 3.75]),
        ("$1,200.50 | -$3 | $(4.75) | ($5) | $-", [1200.5, -3, -4.75, -5, 0]),
        ("12,50 € | -3 € | 4", [12.5, -3, 4]),
        ("USD 12 | USD 3.5 | USD -1", [12, 3.5, -1]),
        ("(12.5) | 3- | −4 | 5", [-12.5, -3, -4, 5]),
        ("0.36% | -2 % | (4%) | 0", [0.36, -2, -4, 0]),
        ("12 kg | 3.5kg | 4", [12, 3.5, 4]),
        ("850K | 1.2M | 900", [850e3, 1.2e6, 900]),
        ("\uff11\uff12 | 3 | 4", [12, 3, 4]),
        ("1 | NA | n/a | ? | - | *** | #DIV/0! | -inf | NULL |  | 2", [1, *[NAN] * 9, 2]),
        ("1 | 1e999 | 2", [1, NAN, 2]),
        ("0.1234567890123456789 | 1e-300", [0.1234567890123456789, 1e-300]),
    ],
)
def test_numbers_are_read_as_they_were_meant(cells, expected):
    read = column(cells)
    assert (read.kind, read.question, read.unreadable.any()) == ("number", None, False)
    np.testing.assert_array_equal(read.values, expected)


@pytest.mark.parametrize(
    "stray",
    ["about 5", "<0.5", "3+", "5 ft", "1O", "10²", "1-2", "1.2.3", "12%", "5 DR", "1/2", "2 3"],
)
def test_a_stray_cell_is_never_read_as_a_number(stray):
    read = column(f"170 | {stray} | 165 | 180")
    assert np.isnan(read.values[1])
    assert read.unreadable.tolist() == [False, True, False, False]


@pytest.mark.parametrize(
    "cells",
    [
        "2024-01-31 | 2024-03-01",
        "2024/1/31 | 2024/3/1",
        "31/01/2024 | 01/03/2024",
        "1/31/2024 | 3/1/2024",
        "31.01.24 | 01.03.24",
        "31 Jan 2024 | 1 March 2024",
        "31-JAN-24 | 01-MAR-24",
        "Jan 31, 2024 | March 1st, 2024",
        "Wed, 31 Jan 2024 | Friday, March 1, 2024",
        "20240131 | 20240301",
        "2024-01-31T00:00:00Z | 2024-03-01T02:00:00.000+02:00",
        "1/31/2024 12:00 AM | 3/1/2024 0:00",
    ],
)
def test_dates_are_read_in_their_usual_spellings(cells):
    read = column(cells)
    assert (read.kind, read.question) == ("date", None)
    assert read.values == pytest.approx(days("2024-01-31", "2024-03-01"), abs=1e-9)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("2023-10 | 2024-01", ["2023-10-01", "2024-01-01"]),
        ("Oct 2023 | Jan-24", ["2023-10-01", "2024-01-01"]),
        ("2008-09 | 2011-12 | 2012-13", ["2008-01-01", "2011-01-01", "2012-01-01"]),
        ("2024/01/11 3:04:05 PM GMT+1 | 2024/01/12", ["2024-01-11 14:04:05", "2024-01-12"]),
        ("2023Q4 | Q1 2024", ["2023-10-01", "2024-01-01"]),
        ("13/5/45 | 13/5/52 | 13/5/60", ["1945-05-13", "1952-05-13", "1960-05-13"]),
        ("13/5/55 | 13/5/99 | 13/5/20", ["1955-05-13", "1999-05-13", "2020-05-13"]),
        ("2024-01-31 18:30 | 1/31/2024 6:45:30 PM", ["2024-01-31 18:30", "2024-01-31 18:45:30"]),
    ],
)
def test_months_quarters_short_years_and_times_keep_their_order(cells, expected):
    assert column(cells).values == pytest.approx(days(*expected), abs=1e-9)


def test_a_time_of_day_becomes_hours():
    assert column("6:30 | 18:15:00 | 12:30 AM").values.tolist() == [6.5, 18.25, 0.5]
    assert column("22:00 | 23:30 | 00:00 | 02:00").values.tolist() == [22, 23.5, 24, 26]
    assert column("30:00 | 45:00 | 1:15:00").values.tolist() == [0.5, 0.75, 1.25]


@pytest.mark.parametrize("cells", ["11.2023 | 01.2024", "202311 | 202401"])
def test_a_month_written_as_a_number_is_a_date_where_one_is_expected(cells):
    assert column(cells).kind == "number"
    table = read_table(("Month;y\n" + cells.replace(" | ", ";1\n") + ";2").encode())
    assert table.column("Month").values.tolist() == days("2023-11-01", "2024-01-01")


def test_days_with_no_year_are_not_taken_for_years():
    assert column("Jan-29 | Jan-30 | Jan-31 | Feb-01").kind == "text"


def test_a_day_that_the_calendar_lacks_is_unreadable():
    assert column("2023-02-28 | 2023-02-29 | 2023-03-01").unreadable.tolist() == [0, 1, 0]


def test_a_spreadsheets_day_numbers_become_dates_by_name_or_on_request():
    assert read_table(b"Sale date,y\n45322,1\n45352,2\n").column("1").kind == "date"
    assert column("45322 | 45352").kind == "number"
    read = column("45322 | 45352", kinds=(("v", "date"),))
    assert read.values.tolist() == days("2024-01-31", "2024-03-01")


@pytest.mark.parametrize(
    ("cells", "separator", "answers"),
    [
        ("1,234 | 2,500", "\t", [[1234, 2500], [1.234, 2.5]]),
        ("1.234 | 2.500", ";", [[1.234, 2.5], [1234, 2500]]),
        ("850 | 1.200", "\t", [[850, 1.2], [850, 1200]]),
        (
            "03/04/2024 | 05/04/2024",
            ",",
            [days("2024-04-03", "2024-04-05"), days("2024-03-04", "2024-05-04")],
        ),
        ("12 | -200 | 15 | 11 | -200", ",", [[12, NAN, 15, 11, NAN], [12, -200, 15, 11, -200]]),
        ("12 | 9999 | 15 | 11", ",", [[12, NAN, 15, 11], [12, 9999, 15, 11]]),
        ("1 | 3+ | 2 | 3+ | 0", ",", [[1, NAN, 2, NAN, 0], [1, 3, 2, 3, 0]]),
    ],
)
def test_what_the_file_cannot_settle_is_asked_and_each_answer_settles_it(cells, separator, answers):
    question = column(cells, separator).question
    assert "'v'" in str(question)
    for answer, expected in zip(question.answers, answers, strict=True):
        read = column(cells, separator, **vars(answer.options))
        assert read.question is None
        np.testing.assert_array_equal(read.values, expected)


@pytest.mark.parametrize(
    "cells",
    [
        "18 | 25 | -1 | 40 | 33 | -1 | 19 | 20",
        "640 | 2040 | 1100 | -200 | 700 | 650 | -200 | 660",
        "3 | 9998 | 5 | 9999 | 4 | 9999 | 7",
        "3 | 5 | 4 | 9.9E+37 | 6",
        "1 | 2 | -9 | 3 | -8 | 5 | -9 | 4",
        "18 | 25 | -9 | 31 | 38 | 45 | 52 | 60 | 69 | 77",
        "3.5 | -999.0 | 5 | 4 | -999",
        "12 kg | 5 lb | 14 kg | 9 lb | 11 kg",
        "$12 | €5 | $14 | €9 | $11",
        "13/01/2024 | 01/14/2024 | 02/03/2024",
    ],
)
def test_other_doubtful_columns_are_asked_about_too(cells):
    assert column(cells).question is not None


@pytest.mark.parametrize(
    "cells",
    [
        "1 | 2 | 24 | 4 | 24 | 8 | 24 | 5",
        "21 | 50 | 13 | 50 | 48 | 50 | 5",
        "-1 | 0 | 1 | 2 | -1 | 3",
        "-9 | -8 | -6 | -9 | -3 | 0 | 2 | 5",
        "3 | 25 | -9 | 0 | 12 | 18 | 7",
        "1900-01-01 | 1901-01-01 | 1902-01-01 | 1903-01-01",
        "1970-01-01 | 1985-06-01 | 2001-01-01 | 2024-01-01",
        "97 | 99 | 95 | 99 | 80",
        "12 | 14 | 11 | 5000 | 13",
        "0 | 0 | 0 | 1001 | 1002 | 1003 | 1004 | 1005",
        "-200 | -150 | -200 | 30 | 180",
    ],
)
def test_caps_and_true_outliers_are_data(cells):
    assert column(cells).question is None


@pytest.mark.parametrize("placeholder", ["1900-01-01", "1970-01-01 00:00:00", "9999-12-31"])
def test_a_date_that_stands_for_none_is_asked_about(placeholder):
    cells = f"2020-01-01 | {placeholder} | 2020-04-01 | 2021-05-01"
    missing, real = (column(cells, **vars(each.options)) for each in column(cells).question.answers)
    assert (missing.question, real.question) == (None, None)
    assert missing.lacking.tolist() == [False, True, False, False]
    assert real.values[1] == days(placeholder)[0]


def test_another_column_or_the_separator_can_settle_a_doubt():
    assert column("1,234 | 2,500", other="1,5 | 2,25").values.tolist() == [1.234, 2.5]
    assert column("1,234 | 2,500", other="1.5 | 2.25").values.tolist() == [1234, 2500]
    assert column("1.234 | 2.500", other="1,5 | 2,25").values.tolist() == [1234, 2500]
    assert column("1,234 | 2,500", ",").values.tolist() == [1234, 2500]
    read = column("03/04/2024 | 05/04/2024", other="13/04/2024 | 14/04/2024")
    assert read.values.tolist() == days("2024-04-03", "2024-04-05")


def test_na_is_a_label_unless_it_is_a_gap_among_numbers_too():
    assert column("EU | NA | EU | NA").levels == ["EU", "NA"]
    assert column("EU | NA | EU | US", other="1 | NA | 5 | 2").levels == ["EU", "US"]


def test_one_level_typed_in_several_ways_is_one_level():
    assert column("Male | male.  | MALE | \uff2dale | Male | Zoe\u0308 | Zoë").levels == [
        "Male",
        "Zoë",
    ]
    assert column("Aa | aa | AA | Aa | aa | AA").level_count == 3
    assert column("M | F | m | f | M | F").levels == ["F", "M"]


@pytest.mark.parametrize("cells", ["Aa | aa | AA | Aa | aa | AA", "mM | MM | mM | MM | uM | uM"])
def test_genotypes_and_units_keep_their_case_with_no_question(cells):
    assert (column(cells).level_count, column(cells).question) == (3, None)


def test_merged_initials_are_named_in_capitals():
    assert column("ny | ny | NY | Ca | Ca | CA", label_case="ignore").levels == ["CA", "NY"]


@pytest.mark.parametrize("last", ["2 października 2023", "2 mar 2023", "N/A"])
def test_dates_in_an_unknown_language_are_not_fitted_as_labels_unasked(last):
    cells = f"15 sty 2023 | 24 sty 2023 | 9 kwi 2023 | {last}"
    question = column(cells).question
    assert "'15 sty 2023'" in str(question)
    assert "2024-01-31" in str(question)
    (answer,) = question.answers
    assert column(cells, **vars(answer.options)).question is None
    assert column("12 Oak Road | 3 Elm 2023 | 14 High St").question is None


def test_short_labels_that_differ_only_in_case_are_asked_about():
    cells = "NY | CA | ny | NY | CA | CA"
    question = column(cells).question
    assert "'NY'" in str(question)
    assert "'ny'" in str(question)
    one, two = (column(cells, **vars(each.options)) for each in question.answers)
    assert (one.levels, one.question) == (["CA", "NY"], None)
    assert (two.levels, two.question) == (["CA", "NY", "ny"], None)


@pytest.mark.parametrize(
    "cells",
    [
        "01. Mrz 2024 | 1. Mai 2024 | 1. Dezember 2024",
        "Mär 2024 | MAI 2024 | Dez 2024",
        "mars-24 | mai-24 | déc.-24",
        "1 de marzo de 2024 | 01-may-24 | 1 dic. 2024",
        "01-mar-24 | 01-mag-24 | 1 dicembre 2024",
        "1 mrt 2024 | 1 mei 2024 | 1 DÉCEMBRE 2024",
    ],
)
def test_months_are_read_as_spreadsheets_write_them_in_other_languages(cells):
    assert column(cells).values.tolist() == days("2024-03-01", "2024-05-01", "2024-12-01")


@pytest.mark.parametrize("word", ["Set", "Gen", "Plan", "Jui"])
def test_one_word_before_years_is_a_label_even_if_it_is_a_month_somewhere(word):
    assert column(" | ".join(f"{word} {year}" for year in (2022, 2023) * 3)).kind == "category"

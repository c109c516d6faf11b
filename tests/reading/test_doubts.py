"""One sign against a row, or evidence that conflicts, is a question whose answers are options."""

import re
import shlex

import numpy as np
import pytest

from slopewise.reading.files import bulk

X, Y = [2.1, 3.4, 5.0, 6.2, 7.7, 9.1], [61, 75, 83, 96, 104, 118]
NAMES = ["Ann", "Bo", "Cy", "Dee", "Ed", "Flo"]
ROWS = [f"{name},{x},{y}" for name, x, y in zip(NAMES, X, Y, strict=True)]
TABLE = " / ".join(["name,x,y", *ROWS])


def line(xs, ys):
    return pytest.approx(list(np.polyfit(xs, ys, 1)[::-1]), rel=1e-9)


def answers_in(message):
    """The options of each answer, as the message gives them."""
    return [shlex.split(each) for each in re.findall(r"(?:; add| or) (--.*?) \(", message)]


@pytest.mark.parametrize(
    ("last", "cause"),
    [
        ("Total,24.4,419", "label 'Total'"),
        ("Total (6 people),24.4,419", "label 'Total (6 people)'"),
        ("Average,4.9,83.8", "label 'Average'"),
        ("slope,7.9,0.3", "label 'slope'"),
        ("Gus,33.5,537", "no label says so"),
        (",33.6,538", "no label says so"),
        (",24.4,419", "no label says so"),
        (",5.58,89.5", "no label says so"),
    ],
)
def test_one_sign_against_a_row_is_a_question_with_both_answers(fitted, refused, last, cause):
    table, (_, x, y) = f"{TABLE} / {last}", last.split(",")
    message = refused(table)
    assert message.startswith("Line 8 may not be data")
    assert cause in message
    skip, keep = answers_in(message)
    assert fitted(table, *skip)["estimates"] == line(X, Y)
    assert fitted(table, *keep)["estimates"] == line([*X, float(x)], [*Y, float(y)])


@pytest.mark.parametrize(
    "last", ["Total,33.5,537", "Sum:,33.5,", "Mean,5.6,90", "Max,9.1,118", "n,6,6", "SD,2.6,20.7"]
)
def test_a_row_whose_label_and_numbers_agree_is_left_out_and_can_be_kept(fitted, last):
    found = fitted(f"{TABLE} / {last}")
    assert (found["estimates"], found["left_out"][0]["lines"]) == (line(X, Y), [8])
    if not last.endswith(","):
        assert fitted(f"{TABLE} / {last}", "--keep-lines", "8")["rows_used"] == 7


@pytest.mark.parametrize("place", [0, 3, 6])
@pytest.mark.parametrize("name", ["Max", "Min", "Max Power", "SD", "Total Recall", "Stanton"])
def test_a_name_is_data_though_one_of_its_numbers_agrees(fitted, name, place):
    rows = [*ROWS[:place], f"{name},9.1,61", *ROWS[place:]]
    assert fitted(" / ".join(["name,x,y", *rows]))["estimates"] == line([*X, 9.1], [*Y, 61])


def test_a_level_called_average_keeps_the_rows_that_match_a_mean_by_chance(fitted):
    random = np.random.default_rng(0)
    levels, numbers = (
        random.choice(["Good", "Average", "Poor"], 400),
        random.integers(1, 4, (400, 2)),
    )
    rows = [f"{level},{x},{y}" for level, (x, y) in zip(levels, numbers, strict=True)]
    assert fitted(" / ".join(["grade,x,y", *rows]))["rows_used"] == 400


def test_a_doubtful_row_that_the_fit_cannot_use_raises_no_question(fitted, refused):
    table = "year,x,y / 2019,1,3 / 2020,2,5.5 / 2021,4,9 / 2022,5,11 / Total,7,17.5"
    assert fitted(table, "--features", "year")["rows_used"] == 4
    assert "Line 6" in refused(table, "--features", "x")


@pytest.mark.parametrize("table", ["1,2 / 2,4 / 3,6 / 6,12", "5,9 / 10,21 / 20,39 / 35,69 / 8,17"])
def test_a_bare_row_that_equals_the_sum_above_it_is_asked_about(refused, table):
    assert refused(f"x,y / {table}").startswith("Line 5 may not be data")


def test_rows_under_the_total_are_asked_about(fitted, refused):
    table = f"{TABLE} / Total,33.5,537 / Gus,10.4,124"
    skip, keep = answers_in(refused(table))
    assert [fitted(table, *each)["rows_used"] for each in (skip, keep)] == [6, 7]


def test_a_second_header_is_a_question_with_three_answers(fitted, refused):
    table = "x,y / 1,5 / 2,7 / 3,10 / t,v / 1,100 / 2,300 / 4,650"
    first, both, second = answers_in(refused(table))
    assert fitted(table, *first)["estimates"] == line([1, 2, 3], [5, 7, 10])
    assert fitted(table, *both)["rows_used"] == 6
    assert fitted(table, *second)["estimates"] == line([1, 2, 4], [100, 300, 650])


@pytest.mark.parametrize("place", range(1, 5))
@pytest.mark.parametrize("odd", ["Zed,closed,no data", "Zed,,away", "Zed,battery,flat", "Lunch"])
def test_one_odd_row_never_ends_or_restarts_a_table(fitted, odd, place):
    table = " / ".join(["name,x,y", *ROWS[:place], "", odd, *ROWS[place:]])
    assert fitted(table)["estimates"] == line(X, Y)


@pytest.mark.parametrize(
    ("table", "mark", "expected"),
    [
        ("x\ty / 1\t1,250 / 2\t1.4 / 4\t1,625", "comma", [1.25, 1.4, 1.625]),
        ("x;y / 1;1,250 / 2;950.5 / 4;1,625 / 5,5;", "point", [1250, 950.5, 1625]),
        ("x,y / 1.0,850 / 2.0,1.200 / 4.0,1.450", "comma", [850, 1200, 1450]),
        ("x\ty / 1\t185.000 € / 2\t240.500 € / 4\t305.250 €", "comma", [185e3, 240.5e3, 305.25e3]),
        ("x\ty / 1.0\t185.000 € / 2.0\t240.000 € / 4.0\t305.000 €", "comma", [185e3, 240e3, 305e3]),
        (
            "on,x,y / 14.03.2024,1,1.234 / 15.03.2024,2,2.345 / 16.03.2024,4,4.321",
            "comma",
            [1234, 2345, 4321],
        ),
    ],
)
def test_conflicting_evidence_on_a_decimal_mark_is_asked(fitted, refused, table, mark, expected):
    assert ["--decimal", mark] in answers_in(refused(table))
    assert fitted(table, "--decimal", mark)["estimates"] == line([1, 2, 4], expected)


@pytest.mark.parametrize(
    "codes", [[77, 88, 99], [97, 98, 99], [-7, -8, -9], [-99, 999], [2147483647], [666, 777]]
)
def test_codes_are_asked_about_until_each_has_its_answer(fitted, refused, codes):
    answers = [3, 5, 4, 7, 6, 9, 8, 10, *codes]
    table = "age,trust / " + " / ".join(f"{20 + 3 * at},{each}" for at, each in enumerate(answers))
    for count, code in enumerate(codes):
        assert str(code) in refused(table, *(f"--missing={each}" for each in codes[:count]))
    missing, real = answers_in(refused(table))
    assert fitted(table, *missing)["rows_used"] == 8
    assert fitted(table, *real)["rows_used"] == len(answers)


@pytest.mark.parametrize(
    "cells", ["weight / 71,5 / 68,2 / 80 / 75,25", "Gewicht (kg) / 71,5 / 72,5", "1,05 / 2,5 / 3,1"]
)
def test_one_column_of_decimal_commas_is_not_fitted_as_two(refused, cells):
    assert "no column to predict" in refused(cells)


def test_with_no_name_it_may_be_either_and_is_asked(fitted, refused):
    table = "71,5 / 68,2 / 80,1 / 75,9"
    two, one = answers_in(refused(table))
    assert fitted(table, *two)["estimates"] == line([71, 68, 80, 75], [5, 2, 1, 9])
    assert "no column to predict" in refused(table, *one)


def test_only_a_second_table_stops_a_prediction(fitted, run_predict, tmp_path):
    fitted(TABLE, "--save", str(model := tmp_path / "model.json"))
    status, out, _ = run_predict(model, "x,z / 1,2 / 2,4 / 3,6 / 6,12")
    assert (status, out.count("\n"), "total" in out) == (0, 5, False)
    second = "x,z / 1,2 / 2,4 / 3,6 / t,v / 1,7 / 2,9"
    assert "second table" in run_predict(model, second)[2]
    assert run_predict(model, second, "--skip-lines", "5-7")[1].count("\n") == 4


def test_the_middle_of_a_rating_scale_is_never_taken_for_a_mean(fitted):
    random, stars = np.random.default_rng(0), {"Poor": (1, 3), "Average": (3, 4), "Good": (4, 6)}
    for count in random.integers(8, 21, 100).tolist():
        levels = random.permutation([*stars, "Poor", "Good", *random.choice([*stars], count - 5)])
        rows = [f"{level},{random.integers(*stars[level])}" for level in levels]
        assert fitted(" / ".join(["quality,stars", *rows]))["rows_used"] == count


@pytest.mark.parametrize(
    "below",
    [
        " / slope,intercept / 19.9,0.05",
        " / length,ohms / 10,1.2 / 20,2.5 / 30,3.6",
        " / Experiment 2 / length,ohms / 5,1.2 / 6,2.5 / 7,3.6",
    ],
)
def test_a_second_table_of_larger_numbers_is_not_more_of_the_first(refused, below):
    assert "second table" in refused(f"volts,amps / 1,0.11 / 2,0.2 / 3,0.31 / 4,0.39 / {below}")


@pytest.mark.parametrize(
    "last", ["Averages,5.6,89.5", "Ø,5.58,89.5", "**Total**,33.5,537", "Grand-Total,33.5,537"]
)
def test_a_statistic_is_known_in_its_usual_spellings(fitted, last):
    assert fitted(f"{TABLE} / {last}")["estimates"] == line(X, Y)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (f"{TABLE} / Mean,5.58,89.5 / Q1,3.8,77 / Q3,7.3,102", "Lines 9-10 may not be data"),
        ("t,v / 0,10 / 1,13 / 2,17 / 3,22 / 4,24 / 5,0 / 6,0 / 7,0", "Lines 7-9 may not be data"),
        ("t,temp / 1,20.1,0.1 / 2,22.2,0.2 / 3,24.0,0.1", "Line 2 has 3 cells"),
        ("name,x / Ann,20.1,0.1 / Bo,22.2,0.2 / Cy,24.0,0.1", "Line 2 has 3 cells"),
    ],
)
def test_other_tables_with_two_readings_are_not_fitted_unasked(refused, table, cause):
    assert cause in refused(table)


def test_a_row_called_r2_counts_towards_the_total(fitted):
    table = "id,x,y / Total,15,152 / r1,1,12 / r2,3,31 / r3,2,19 / r4,5,52 / r5,4,38"
    assert fitted(table)["estimates"] == line([1, 3, 2, 5, 4], [12, 31, 19, 52, 38])


def test_a_bare_total_is_seen_though_it_counts_a_person_called_min(refused):
    assert refused(f"{TABLE.replace('Cy', 'Min')} / ,33.5,537").startswith("Line 8 may not be")


def test_a_number_split_at_its_comma_is_no_remark(fitted):
    found = fitted("ads,sales / 1,900 / 2,950 / 3,1,020 (est) / 4,990 / 5,998")
    assert found["estimates"] == line([1, 2, 4, 5], [900, 950, 990, 998])


@pytest.mark.parametrize("place", [0, 3, 6])
@pytest.mark.parametrize("piece_bytes", [500, 2**21])
def test_a_total_is_found_anywhere_in_long_free_text(fitted, monkeypatch, place, piece_bytes):
    monkeypatch.setattr(bulk, "PIECE_BYTES", piece_bytes)
    rows = [row.replace(",", f",{'so on ' * 60}{at},", 1) for at, row in enumerate(ROWS)]
    rows.insert(place, f",Total,{sum(X[: place or 6]):.1f},{sum(Y[: place or 6])}")
    table = " / ".join(["id,text,x,y", *rows])
    options = ["--keep-lines", "6-8"] if place == 3 else []
    assert fitted(table, *options)["estimates"] == line(X, Y)

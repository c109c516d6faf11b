"""A clean table, with any few of the things people do to one, never gives another fit.

`FUZZ_ROUNDS=50 make test ARGS=tests/reading/test_habits.py` tries fifty times as many.
"""

import os
import random

import numpy as np
import pytest

from slopewise.fitting.choices import Choices
from slopewise.fitting.solve import fit
from slopewise.reading.options import Options
from slopewise.reading.refusal import Question, Refusal
from slopewise.reading.table import read_table
from tests.reading.habits import HABITS, clean, saved

FILES = 100


def made_up(seed):
    """The file, the clean table's fit, and the choices to fit it with."""
    chance = random.Random(seed)
    draft = clean(chance)
    habits = sorted(chance.sample(HABITS, chance.randint(1, 4)), key=HABITS.index)
    for habit in habits:
        habit(draft, chance)
    expected = [len(draft.rows), *np.polyfit(draft.column(0), draft.column(1), 1)[::-1]]
    choices = chance.choice([Choices(), Choices("größe", ("load",))])
    return saved(draft, chance), expected, choices, [habit.__name__ for habit in habits]


def outcomes(data, choices, options, asked=0):
    """The fit after each way of answering, with the number of questions on that way."""
    try:
        model = fit(read_table(data, options), choices)
        yield [model.summary.rows, *model.problem.estimates], asked
    except Question as question:
        assert asked < 6, "The questions do not end."
        for answer in question.answers[:2]:
            try:
                yield from outcomes(data, choices, answer.options, asked + 1)
            except Refusal:
                continue


@pytest.mark.parametrize("batch", range(8 * int(os.environ.get("FUZZ_ROUNDS", "1"))))
def test_it_gives_the_same_fit_or_a_question_with_an_answer_that_does(batch):
    questions = 0
    for seed in range(batch * FILES, (batch + 1) * FILES):
        data, expected, choices, habits = made_up(seed)
        found = outcomes(data, choices, Options())
        asked = next(
            (count for each, count in found if each == pytest.approx(expected, 1e-7)), None
        )
        assert asked is not None, (seed, habits, data[:2000])
        questions += asked > 0
    # Asking about everything would pass the check above.
    assert questions < 0.3 * FILES

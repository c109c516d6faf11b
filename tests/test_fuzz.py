"""Seeded odd input. Every outcome is a right answer or a refusal, and comes soon.

`FUZZ_ROUNDS=50 make test ARGS=tests/test_fuzz.py` tries fifty times as much.
"""

import json
import os
import random
import re
from fractions import Fraction

import pytest

from slopewise.screens import opening_view, settings
from slopewise.screens.context import Context
from slopewise.screens.examples import fitted_example
from slopewise.screens.lessons.stages import STAGES
from slopewise.screens.link import Settings
from slopewise.stage.exchange import MOST_VALUES, request_from
from slopewise.stage.payload import encode

SEEDS = range(int(os.environ.get("FUZZ_ROUNDS", "1")) * 20)
ODD = [
    "",
    "0",
    "-0",
    "1",
    "2",
    "-1",
    "1e-300",
    "1e300",
    "nan",
    "inf",
    "1e999",
    "1,5",
    "\u0661",
    "9" * 400,
]
ODD += [
    "true",
    "good",
    "<b>",
    "0_0_0~1_0_0",
    "3~4~5",
    "0_1e9_-1e9",
    "0.1 0.99",
    "fit_0_0_1_1",
    "\0",
]
ODD += [
    "plain:1e300,adam:1e-300:1:cosine",
    "newton,nesterov::7::0.999",
    "rates",
    "schedules",
    "own",
]
GESTURES = [
    "x 0",
    "y 0",
    "x 999999",
    "y 999999",
    "delete 1",
    "delete x",
    "line 0",
    "line 1",
    "line 9",
]
GESTURES += [
    "lr",
    "optimizer",
    "batch_size",
    "pick",
    "good",
    "add",
    "remove",
    "race",
    "data",
    "step",
    "camera",
]


def odd_value(chance, setting):
    if isinstance(setting, settings.Number) and chance.random() < 0.7:
        # Long runs and large tables are slow by right, and have tests of their own.
        return chance.choice(
            [setting.low, min(setting.high, 3000) if setting.whole else setting.high]
        )
    if isinstance(setting, settings.Choice) and chance.random() < 0.8:
        return chance.choice(list(setting.options))
    return chance.random() < 0.5 if isinstance(setting, settings.Switch) else chance.choice(ODD)


@pytest.mark.parametrize("seed", sorted({*SEEDS, 251}))  # It lowers the points under a deletion.
@pytest.mark.parametrize("name", STAGES)
def test_any_link_and_any_events_give_a_scene_whose_link_comes_back(name, seed):
    chance, stage = random.Random(seed), STAGES[name]
    context = Context(table=chance.choice([None, fitted_example("Restaurant tips", 3)]))
    table, rules = stage.table, stage.rules(context)

    def given(more):
        keys = chance.sample([*table, *more], chance.randint(1, 9))
        return {key: odd_value(chance, table.get(key)) for key in keys}

    link = {"iterations": "60"} | {key: str(value) for key, value in given(GESTURES).items()}
    opening_view.read(link)
    values, _ = rules.read(settings.defaults(table), link)
    for _ in range(2):
        before, (values, errors) = values, rules.change(values, given(GESTURES))
        update = stage.screen(
            Settings(values, chance.choice([before, values]), errors), context
        ).update()
        motion = update.motion.make()
        encode({"scene": update.scene.make(), "motion": motion, "controls": update.controls})
        words = [motion.outcome.sentence, *(each.hint for each in update.controls)]
        assert not re.search(r"\b(nan|inf)\b", str([words, motion.readout.rows]))
        assert rules.read(settings.defaults(table), rules.query(values)) == (values, {})


@pytest.mark.parametrize(
    "values",
    [
        None,
        [],
        {"lr": [1]},
        {"lr": None},
        {"edits": "1" * 10**6},
        dict.fromkeys(range(MOST_VALUES + 1), 1),
    ],
)
def test_an_event_of_the_wrong_shape_or_size_changes_nothing(values):
    assert request_from({"id": "a", "values": values, "has": {}}).values == {}
    assert request_from({"id": "a", "values": {"lr": 1}, "has": {}}).values == {"lr": 1}


def exact_line(xs, ys):
    xs, ys = list(map(Fraction, xs)), list(map(Fraction, ys))
    x_mean, y_mean = sum(xs) / len(xs), sum(ys) / len(ys)
    slope = sum((x - x_mean) * y for x, y in zip(xs, ys, strict=True)) / sum(
        (x - x_mean) ** 2 for x in xs
    )
    return y_mean - slope * x_mean, slope


@pytest.mark.parametrize("seed", sorted({*range(2 * len(SEEDS)), 385}))  # Its slope is near 1e200.
def test_any_sizes_and_offsets_give_the_exact_line_or_a_refusal(run_fit, tmp_path, seed):
    chance, rows = random.Random(seed), random.Random(seed).choice([3, 12, 40])
    sizes = [10.0 ** chance.choice([-300, -99, -12, 0, 0, 12, 85, 98, 280]) for _ in "xy"]
    offset = chance.choice([0, 0, 1e6, 1e12])
    xs = [sizes[0] * (offset + chance.uniform(1, 9)) for _ in range(rows)]
    ys = [sizes[1] * (x / sizes[0] - offset + chance.gauss(0, 1)) for x in xs]
    table = "x,y / " + " / ".join(f"{x!r},{y!r}" for x, y in zip(xs, ys, strict=True))
    options = chance.choice(
        ["--robust", "--no-standardize", "--optimizer adam", "--batch-size 2", "--loss sum"]
    )
    exports = [f"--{key}={tmp_path}/{key}" for key in ("save", "report", "predictions")]
    status, out, error = run_fit(table, "--json", "--iterations=50", *options.split(), *exports)
    if status:
        assert re.match(r"Column '[xy]' has values of about .* Give it another unit", error)
        assert not all(1e-100 <= max(map(abs, each)) <= 1e100 for each in (xs, ys))
    else:
        found = [term["estimate"] for term in json.loads(out)["terms"]]
        assert found == pytest.approx(list(map(float, exact_line(xs, ys))), rel=1e-9, abs=0)


@pytest.mark.parametrize(
    ("key", "most", "text"),
    [
        ("points", 100_000, str),
        ("iterations", 10_000, str),
        ("resamples", 500, str),
        ("edits", 200, lambda count: "~".join(f"{at}_{at}_1" for at in range(count))),
    ],
)
def test_a_setting_is_taken_at_its_limit_and_refused_past_it(key, most, text):
    stage = STAGES["explore"]
    usual = settings.defaults(stage.table)
    (values, errors), (kept, refusals) = (
        stage.rules(Context()).change(usual, {key: text(n)}) for n in (most, most + 1)
    )
    assert (errors, kept, key in refusals) == ({}, usual, True)
    assert len(stage.screen(Settings(values, values), Context()).update().scene.make()) == 4

"""The loop that a student reads first, and the programs in the manual."""

import inspect
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest

from core.curvature import curvature_of
from core.descent import descend
from core.problem import least_squares_problem
from core.summary import summarise
from core.textbook import gradient_descent

ROOT = Path(__file__).parents[2]


def test_the_textbook_loop_takes_the_steps_that_were_worked_out_by_hand():
    history = gradient_descent(np.array([1.0, 2, 4, 5]), np.array([4.0, 5, 11, 12]), 0.05, 2)
    np.testing.assert_allclose(history, [[0, 0], [0.8, 2.95], [0.635, 2.2675]])


@pytest.mark.parametrize("steps", [0, 1, 2, 1023, 1024, 2500])
@pytest.mark.parametrize("seed", range(8))
def test_the_fast_way_gives_every_step_of_the_textbook_loop(seed, steps):
    random = np.random.default_rng(seed)
    rows, width = random.choice([8, 600]), random.integers(1, 6)
    x = (random.normal(size=(rows, width)) + 1) * 10 ** random.uniform(-1, 1, width)
    y = x @ random.normal(size=width) + random.normal(3, 1, rows)
    problem = least_squares_problem(summarise(x, y))
    rate = random.choice([0.001, 0.4, 0.999]) * curvature_of(problem).stability_limit
    expected = gradient_descent(x, y, rate, steps)
    np.testing.assert_allclose(descend(problem, rate, steps).coefficients, expected, 1e-10, 1e-10)


def test_the_manual_shows_the_loop_as_it_is_in_the_code():
    body = textwrap.dedent(inspect.getsource(gradient_descent).rpartition('"""\n')[2])
    assert f"```python\n{body}```" in (ROOT / "docs/mathematics.md").read_text("utf-8")


def test_the_released_manuals_program_prints_what_it_printed_then():
    program = Path(__file__).with_name("released_example.py").read_text("utf-8")
    done = subprocess.run(
        [sys.executable, "-E", "-c", program], cwd=ROOT, capture_output=True, text=True
    )
    assert (done.stderr, done.stdout.splitlines()) == (
        "",
        ["[7.2644 3.4844] 14.9412 converged", "[7.2647 3.4844] 0.0288", "2", "[458. 227.  nan]"],
    )

"""A long run beside other visitors, on a simulated clock."""

import numpy as np
import pytest

from core import threads
from core.descent import descend
from core.method import Method, batches_at
from slopewise.fitting.choices import Choices
from slopewise.fitting.solve import fit
from slopewise.reading.options import Options
from slopewise.reading.table import read_table

STEP = 1e-4


class Clock:
    """The loop looks at it once in each step. Others work only while the loop sleeps."""

    def __init__(self, others_need):
        self.others_need, self.others, self.own, self.slept = others_need, 0.0, 0.0, 0.0

    def perf_counter(self):
        self.own += STEP
        return self.own + self.slept

    def thread_time(self):
        return self.own

    def process_time(self):
        return self.own + self.others

    def sleep(self, seconds):
        # No system wakes a thread sooner than this.
        seconds = max(seconds, 6e-5)
        self.slept += seconds
        self.others = min(self.others + seconds, self.others_need)


@pytest.fixture
def run_beside(monkeypatch):
    problem = fit(read_table(b"x,y\n1,4\n2,5\n4,11\n5,12\n", Options()), Choices()).problem

    def run(others_need, steps=5000):
        monkeypatch.setattr(threads, "time", clock := Clock(others_need))
        return clock, descend(problem, 0.01, steps, method=Method("adam")).coefficients

    return run


def test_a_lone_run_hardly_waits_and_a_short_one_never(run_beside):
    clock, _ = run_beside(0)
    assert clock.slept < 0.02 * clock.own
    assert run_beside(np.inf, steps=200)[0].slept == 0


def test_a_long_run_waits_for_others_as_long_as_they_need(run_beside):
    clock, _ = run_beside(1.0)
    assert clock.others == 1.0
    assert clock.slept < 1.02


def test_beside_others_who_never_rest_a_run_still_ends_with_the_same_steps(run_beside):
    clock, coefficients = run_beside(np.inf)
    assert 2 * clock.own < clock.slept < 10 * clock.own
    assert np.array_equal(coefficients, run_beside(0)[1])


def test_dealing_a_long_runs_batches_again_waits_for_others_too(monkeypatch):
    monkeypatch.setattr(threads, "time", clock := Clock(others_need=1.0))
    batches_at(5, Method(batch_size=4), np.array([0, 10_000]))
    assert clock.others == 1.0

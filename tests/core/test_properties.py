"""Seeded random problems, against the formulas applied row by row."""

import numpy as np
import pytest

from core.curvature import curvature_of
from core.descent import descend
from core.problem import least_squares_problem
from core.summary import summarise
from core.surface import loss_surface, profile, travel_range
from core.verdict import Verdict


@pytest.fixture(params=range(25))
def random(request):
    return np.random.default_rng(request.param)


@pytest.fixture
def table(random):
    """Correlated features in mixed units, from a few rows to several batches of blocks."""
    width = random.integers(1, 6)
    rows = random.choice([width + 3, 40, 512, 513, 17_000])
    features = random.normal(size=(rows, width)) @ (np.eye(width) + random.normal(0, 0.3, width))
    features = (features + random.normal(size=width)) * 10 ** random.uniform(-1, 1, width)
    return features, features @ random.normal(size=width) + random.normal(3, 1, rows)


def with_ones(features):
    return np.column_stack([np.ones(len(features)), features])


def test_loss_and_gradient_equal_the_row_by_row_formulas(random, table):
    features, target = table
    problem, design = least_squares_problem(summarise(*table)), with_ones(features)
    point = random.normal(size=design.shape[1])
    errors = design @ point - target
    assert problem.loss(point) == pytest.approx(np.mean(errors**2), rel=1e-11)
    assert problem.gradient(point) == pytest.approx(2 * design.T @ errors / len(target), rel=1e-9)


def test_gradient_and_hessian_equal_finite_differences(random, table):
    problem = least_squares_problem(summarise(*table), standardise=True)
    point, nudges = random.normal(size=len(problem.exact)), 1e-4 * np.eye(len(problem.exact))
    for function, derivative in [
        (problem.loss, problem.gradient(point)),
        (problem.gradient, problem.hessian),
    ]:
        difference = (function(point + nudges) - function(point - nudges)) / 2e-4
        np.testing.assert_allclose(derivative, difference, atol=1e-6)


@pytest.mark.parametrize("share_of_limit", [0.01, 0.6, 0.999, 1.02])
def test_the_history_equals_the_textbook_loop(random, table, share_of_limit):
    features, target = table
    problem, design = least_squares_problem(summarise(*table)), with_ones(features)
    rate = share_of_limit * curvature_of(problem).stability_limit
    history = [random.normal(size=design.shape[1])]
    run = descend(problem, rate, 300, history[0])
    assert run.steps == 300 or (share_of_limit > 1 and run.steps > 100)
    for _ in range(run.steps):
        gradient = 2 * design.T @ (design @ history[-1] - target) / len(target)
        history.append(history[-1] - rate * gradient)
    np.testing.assert_allclose(run.coefficients, history, rtol=1e-9, atol=1e-10)


def test_the_exact_fit_equals_lstsq_with_or_without_standardising(table):
    expected = np.linalg.lstsq(with_ones(table[0]), table[1])[0]
    for standardise in (False, True):
        problem = least_squares_problem(summarise(*table), standardise=standardise)
        assert problem.estimates == pytest.approx(expected, rel=1e-8)


def test_under_the_stability_limit_the_loss_only_falls(random, table):
    problem = least_squares_problem(summarise(*table))
    run = descend(problem, random.uniform(0, 1) * curvature_of(problem).stability_limit, 5000)
    assert (np.diff(run.losses) <= 1e-13 * run.losses[1:]).all()
    assert run.losses[-1] < run.losses[1] < run.losses[0]
    assert run.verdict != Verdict.DIVERGED


def test_row_order_and_units_do_not_change_the_fit(random, table):
    features, target = table
    order, units = random.permutation(len(target)), 10 ** random.uniform(-9, 9, features.shape[1])
    problem = least_squares_problem(
        summarise(features[order] * units, target[order] * 1e5), standardise=True
    )
    run = descend(problem, curvature_of(problem).good_rate)
    reached = problem.scaling.to_original(run.coefficients[-1]) * np.append(1, units) / 1e5
    assert reached == pytest.approx(least_squares_problem(summarise(*table)).estimates, rel=1e-7)


def test_a_huge_offset_costs_the_slope_no_digits(random):
    x = random.integers(0, 1000, 50).astype(float)
    y = 2 * x + random.normal(size=50)
    slope = least_squares_problem(summarise(x + 1e15, y)).estimates[1]
    assert slope == pytest.approx(np.polyfit(x, y, 1)[0], rel=1e-12)


def test_a_converged_verdict_is_never_false(random, table):
    features, target = table
    expected = np.linalg.lstsq(with_ones(features), target)[0]
    floors = 1e-3 * target.std() / np.append(1, features.std(axis=0))
    verdicts = set()
    for standardise in (False, True):
        problem = least_squares_problem(summarise(*table), standardise=standardise)
        rate = random.uniform(0.2, 0.9) * curvature_of(problem).stability_limit
        for steps in [*np.geomspace(1, 20_000, 15).astype(int), None]:
            run = descend(problem, rate, steps)
            errors = np.abs(problem.scaling.to_original(run.coefficients[-1]) - expected)
            is_close = (errors <= 1e-4 * np.maximum(np.abs(expected), floors)).all()
            assert (run.verdict == Verdict.CONVERGED) == is_close
            verdicts.add(run.verdict)
    assert verdicts == {Verdict.CONVERGED, Verdict.UNFINISHED}


def test_the_surface_is_the_least_loss_that_the_other_coefficients_allow(table):
    features, target = table
    problem, design = least_squares_problem(summarise(*table)), with_ones(features)
    surface = loss_surface(profile(problem, [1, 0]), problem.exact[[1, 0]], np.array([2.0, 3.0]), 5)
    left = target - surface.across[1] * design[:, 1] - surface.up[4]
    left -= design[:, 2:] @ np.linalg.lstsq(design[:, 2:], left)[0]
    assert problem.least_loss + surface.excess[4, 1] == pytest.approx(np.mean(left**2))


def test_every_stable_run_stays_about_within_the_travel_range(random, table):
    problem = least_squares_problem(summarise(*table))
    start = random.normal(size=len(problem.exact))
    run = descend(problem, random.uniform(0, 1) * curvature_of(problem).stability_limit, 999, start)
    assert (np.abs(run.coefficients - problem.exact) <= travel_range(problem, start) * 1.1).all()

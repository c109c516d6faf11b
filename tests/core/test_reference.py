"""The default run and small worked cases, against figures computed elsewhere."""

import numpy as np
import pytest

from core.curvature import curvature_of
from core.descent import descend
from core.generator import noisy_line
from core.problem import least_squares_problem
from core.summary import summarise
from core.verdict import Verdict, convergence_step

DEFAULT = least_squares_problem(summarise(*noisy_line()))


def raw(x, y):
    return least_squares_problem(summarise(np.array(x, dtype=float), np.array(y, dtype=float)))


@pytest.mark.parametrize(
    ("step", "slope", "intercept", "loss"),
    [
        (0, 0, 0, 472.96854),
        (1, 2.37257867, 0.12300187, 103.77381067),
        (10, 3.42776035, 1.29873692, 50.42866874),
        (500, 3.48438286, 7.26435370, 14.94121931),
    ],
)
def test_the_default_run_passes_through_the_reference_values(step, slope, intercept, loss):
    run = descend(DEFAULT, 0.01, 500)
    assert run.coefficients[step] == pytest.approx([intercept, slope], abs=1e-8)
    assert run.losses[step] == pytest.approx(loss, rel=2e-8)


def test_the_default_data_has_the_reference_fit_and_curvature():
    curvature = curvature_of(DEFAULT)
    assert DEFAULT.estimates == pytest.approx([7.26466247, 3.48438579], abs=1e-8)
    assert (curvature.flattest, curvature.steepest) == pytest.approx((1.99393043, 69.43163115))
    assert curvature.stability_limit == pytest.approx(0.0288053, abs=1e-7)
    assert curvature.fastest_rate == pytest.approx(0.0280012, abs=1e-7)


@pytest.mark.parametrize(
    ("rate", "steps", "verdict"),
    [
        (0.01, 500, Verdict.CONVERGED),
        (0.01, 400, Verdict.UNFINISHED),
        (0.0288, 500, Verdict.UNFINISHED),
        (0.0289, 3, Verdict.DIVERGED),
        (0.03, 10_000, Verdict.DIVERGED),
        (1e300, 10, Verdict.DIVERGED),
    ],
)
def test_the_default_data_gets_the_right_verdict_and_finite_numbers(rate, steps, verdict):
    run = descend(DEFAULT, rate, steps)
    assert run.verdict == verdict
    assert np.isfinite(run.coefficients).all()
    assert np.isfinite(run.losses).all()
    assert run.steps == steps or verdict == Verdict.DIVERGED


def test_a_run_arrives_at_the_first_step_that_would_end_it_converged():
    step = convergence_step(DEFAULT, descend(DEFAULT, 0.01, 500).coefficients)
    assert [descend(DEFAULT, 0.01, n).verdict for n in (step - 1, step)] == [
        "unfinished",
        "converged",
    ]


def test_real_units_explode_at_a_textbook_rate():
    problem = raw([140, 155, 170, 190, 205, 230], [11, 14, 15, 21, 22, 28])
    assert problem.estimates == pytest.approx([-15.48042169, 0.1870481928])
    assert curvature_of(problem).stability_limit == pytest.approx(2.9476e-5, rel=1e-4)
    assert descend(problem, 0.01, 500).verdict == Verdict.DIVERGED


def test_a_flat_loss_in_a_narrow_valley_is_not_called_converged():
    problem = raw([620, 780, 910, 1150, 1320, 1540], [1190, 1310, 1475, 1640, 1830, 1985])
    run = descend(problem, 4e-7, 100_000)
    assert run.losses[-1] == pytest.approx(run.losses[-2], rel=1e-6)
    assert run.verdict == Verdict.UNFINISHED
    assert problem.estimates == pytest.approx([646.2715158, 0.8785397002])


def test_both_coefficients_are_updated_from_the_same_gradient():
    run = descend(raw([1, 2, 4, 5], [4, 5, 11, 12]), 0.05, 2)
    np.testing.assert_allclose(run.coefficients[1:], [[0.8, 2.95], [0.635, 2.2675]])


def test_a_step_is_at_right_angles_to_the_contour():
    problem = raw([1, 2, 3, 4], [7, 8, 12, 13])
    step = descend(problem, 0.05, 1).coefficients[1]
    assert step == pytest.approx([1, 2.775])
    sideways = 1e-4 * np.array([-step[1], step[0]])
    assert problem.loss(sideways) == pytest.approx(problem.loss(-sideways), rel=1e-12)


def test_the_stability_limit_is_that_of_the_mean_squared_error():
    problem = raw([-2, -1, 0, 1, 2], [1, 4, 4, 8, 9])
    assert curvature_of(problem).stability_limit == pytest.approx(0.5)


def test_a_standardised_run_reports_in_original_units():
    features = np.array([[4, 1], [9, 3], [12, 2], [18, 6], [25, 4], [31, 7]], dtype=float)
    problem = least_squares_problem(
        summarise(features, np.array([15.0, 31, 33, 58, 64, 88])), standardise=True
    )
    run = descend(problem, curvature_of(problem).good_rate)
    reached = problem.scaling.to_original(run.coefficients[-1])
    assert reached == pytest.approx([3.235076598, 1.890297588, 3.584786054], rel=2e-9)


def test_a_rate_exactly_on_the_limit_is_called_diverged():
    problem = least_squares_problem(summarise(*noisy_line()), standardise=True)
    assert descend(problem, 1.0, 100).verdict == Verdict.DIVERGED


def test_the_good_rate_takes_a_round_bowl_in_steps_that_can_be_watched():
    problem = least_squares_problem(summarise(*noisy_line()), standardise=True)
    assert 30 < descend(problem, curvature_of(problem).good_rate).steps < 200


@pytest.mark.parametrize(("slope", "intercept"), [(3.5, 0), (0, 7), (0, 0)])
def test_a_noiseless_line_with_zero_coefficients_converges(slope, intercept):
    problem = least_squares_problem(summarise(*noisy_line(slope, intercept, noise=0)))
    run = descend(problem, 0.01, 2000)
    assert run.verdict == Verdict.CONVERGED
    assert run.coefficients[-1] == pytest.approx([intercept, slope], abs=1e-9)
    assert run.losses.min() >= 0


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: summarise(np.zeros(0), np.zeros(0)), "at least one row"),
        (lambda: summarise(np.zeros(3), np.zeros(2)), "same number of rows"),
        (lambda: summarise(np.array([1, np.nan]), np.ones(2)), "must be finite"),
        (lambda: raw([0.1, 0.1, 0.1], [1, 2, 3]), "A feature is constant"),
        (lambda: descend(DEFAULT, 0.0, 5), "a rate above 0"),
        (lambda: descend(DEFAULT, np.nan, 5), "a rate above 0"),
        (lambda: descend(DEFAULT, 0.01, 500_001), "to 500,000 steps"),
    ],
)
def test_input_with_no_answer_is_refused_with_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()

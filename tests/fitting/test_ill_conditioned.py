"""Designs on which the normal equations lose their digits, against 150-digit arithmetic.

They are generated here, in the manner of NIST's reference sets, so every clone can run them.
"""

import math
from functools import cache

import mpmath
import numpy as np
import pandas as pd
import pytest


def wampler(ratio, noise):
    """y = 1 + r x + ... + (r x)^5 on x = 0 to 20, with noise that leaves the fit unchanged.

    A sixth difference is zero on any quintic, so its weights are at right angles to the design.
    """
    x = np.arange(21.0)
    difference = [(-1) ** k * math.comb(6, k) for k in range(7)]
    errors = np.convolve(np.random.default_rng(0).integers(-9, 10, 15), difference)
    return {"x": x, "y": sum((ratio * x) ** power for power in range(6)) + noise * errors}, 5, True


def like_longley():
    """Sixteen years of six economic series, which all rise together."""
    random, years = np.random.default_rng(1), np.arange(1947.0, 1963)
    starts, rises = [83, 234_000, 2300, 1600, 107_000], [2.2, 21_000, 130, 60, 1500]
    noises = [1, 4000, 600, 500, 300]
    x = (starts + np.outer(years - 1947, rises) + random.normal(0, noises, (16, 5))).round(1)
    y = -3.4e6 + x @ [15, -0.036, -2, -1, -0.05] + 1830 * years + random.normal(0, 300, 16)
    return dict(zip("abcde", x.T, strict=True)) | {"year": years, "y": y.round()}, 1, True


def like_filip():
    """Degree 10 on a range that is far from zero."""
    random = np.random.default_rng(2)
    x = random.uniform(-8.8, -3.1, 82).round(9)
    y = 0.85 + 0.07 * np.tanh(2 * (x + 6.3)) + random.normal(0, 0.003, 82)
    return {"x": x, "y": y.round(4)}, 10, True


def like_pontius():
    """A faint square term, in loads of millions."""
    x = np.tile(150_000.0 * np.arange(1, 21), 2)
    y = 7e-4 + 7.3e-7 * x - 3e-15 * x**2 + np.random.default_rng(3).normal(0, 2e-4, 40)
    return {"x": x, "y": y.round(5)}, 2, True


def in_years(degree, intercept):
    years = np.arange(1990.0, 2021)
    y = 20 * np.sin(years / 4) + np.random.default_rng(degree).normal(size=31)
    return {"year": years, "y": y}, degree, intercept


def in_timestamps():
    """Minutes of one hour, as seconds since 1970."""
    minutes = np.arange(60.0)
    y = np.cos(minutes / 20) + np.random.default_rng(4).normal(0, 0.01, 60)
    return {"x": 1.7e9 + 60 * minutes, "y": y}, 3, True


def near_twins():
    """Two features that differ in their fifth digit, beside one of another size."""
    a, b, c, noise = np.random.default_rng(5).normal(size=(4, 50))
    return {"a": a, "b": a + 1e-4 * b, "c": 1e9 * c, "y": 1 + a + b + c + 0.1 * noise}, 1, True


CASES = {
    "Wampler, noise 1": wampler(1, 1),
    "Wampler, noise 1e3": wampler(1, 1e3),
    "Wampler, noise 1e5": wampler(1, 1e5),
    "Wampler, small coefficients": wampler(0.1, 1e-3),
    "like Longley": like_longley(),
    "like Filip": like_filip(),
    "like Pontius": like_pontius(),
    "years, degree 5": in_years(5, True),
    "years, degree 10": in_years(10, True),
    "years, degree 3, no intercept": in_years(3, False),
    "years, degree 6, no intercept": in_years(6, False),
    "timestamps": in_timestamps(),
    "near twins": near_twins(),
}


def fit_of(fitted, case, *options):
    columns, degree, intercept = case
    options = ["--target", "y", "--features", *list(columns)[:-1], f"--degree={degree}", *options]
    if not intercept:
        options.append("--no-intercept")
    return fitted(pd.DataFrame(columns).to_csv(index=False).encode(), *options)


@cache
def exact_answer(name):
    """The estimates, their standard errors and R², from the normal equations."""
    columns, degree, intercept = CASES[name]
    *features, target = ([mpmath.mpf(v) for v in each.tolist()] for each in columns.values())
    with mpmath.workdps(150):
        terms = [[v**power for v in each] for each in features for power in range(1, degree + 1)]
        if intercept:
            terms.insert(0, [1] * len(target))
        x, y = mpmath.matrix(terms).T, mpmath.matrix(target)
        inverse = (x.T * x) ** -1
        estimates = inverse * (x.T * y)
        squares = mpmath.norm(y - x * estimates) ** 2
        errors = [mpmath.sqrt(squares / (x.rows - x.cols) * inverse[i, i]) for i in range(x.cols)]
        # R² is centred where a mix of the columns is within 1e-10 of 1, as six powers of years are.
        ones = mpmath.ones(x.rows, 1)
        has_constant = mpmath.norm(ones - x * (inverse * (x.T * ones))) < 1e-10 * x.rows**0.5
        centre = mpmath.fsum(target) / len(target) if has_constant else 0
        r_squared = 1 - squares / mpmath.fsum((v - centre) ** 2 for v in target)
    return list(map(float, estimates)), list(map(float, errors)), float(r_squared)


@pytest.mark.parametrize("descent", [[], ["--no-standardize", "--iterations", "10"]])
@pytest.mark.parametrize("name", CASES)
def test_a_hard_design_keeps_7_digits_in_estimates_and_10_in_errors(fitted, name, descent):
    result, (estimates, errors, r_squared) = (
        fit_of(fitted, CASES[name], *descent),
        exact_answer(name),
    )
    np.testing.assert_allclose(result["estimates"], estimates, rtol=1e-7)
    np.testing.assert_allclose([term["std_error"] for term in result["terms"]], errors, rtol=1e-10)
    assert result["r_squared"] == pytest.approx(r_squared, rel=1e-10)


@pytest.mark.parametrize("ratio", [1, 0.1])
def test_wamplers_exact_polynomials_give_back_their_own_coefficients(fitted, ratio):
    result, expected = fit_of(fitted, wampler(ratio, 0)), ratio ** np.arange(6.0)
    np.testing.assert_allclose(result["estimates"], expected, rtol=1e-7)
    np.testing.assert_allclose(result["reached"], expected, rtol=1e-4)
    assert [term["std_error"] for term in result["terms"]] == [0] * 6


@pytest.mark.parametrize("name", CASES)
def test_each_design_is_too_hard_for_the_normal_equations_in_double_precision(name):
    columns, degree, intercept = CASES[name]
    terms = [x**power for x in list(columns.values())[:-1] for power in range(1, degree + 1)]
    if intercept:
        terms.append(np.ones(len(columns["y"])))
    assert np.linalg.cond(np.column_stack(terms)) ** 2 > 1e13

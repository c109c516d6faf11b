"""Each finding in plain words: what it is, the evidence, and a next step."""

from dataclasses import dataclass

import numpy as np

from fitting.analysis import Analysis
from fitting.choices import MOST_DEGREE
from fitting.findings import DRIVING, FEWEST_SPARE_ROWS, Finding, Kind
from reading.omission import Lines
from reading.refusal import quoted
from views.notes import line_list
from views.numbers import brief, p_equals


@dataclass(frozen=True)
class Advice:
    finding: Finding
    title: str
    evidence: str
    next_step: str
    lines: Lines

    def __str__(self) -> str:
        return f"{self.title}. {self.evidence} {self.next_step}"


Words = tuple[str, str, str]


def _chance(finding: Finding) -> str:
    return p_equals(finding.p_value or 0.0)


def _curve(finding: Finding, analysis: Analysis) -> Words:
    model, share = analysis.model, f"{min(finding.size, 0.99):.0%}"
    bend = (
        f"A bend in {quoted(finding.names[0])}" if finding.names else "A bend in the fitted values"
    )
    tries = ["a higher degree"] * (0 < model.degree < MOST_DEGREE)
    tries += ["an intercept"] * (not model.intercept)
    tries += ["the target's logarithm"] * bool(finding.names and model.used.observed.min() > 0)
    tries += ["a column that multiplies two features"] * (not finding.names)
    return (
        "A curve was missed",
        f"{bend} would remove {'over ' * (finding.size > 0.99)}{share} of the squared error "
        f"({_chance(finding)}).",
        f"Try {', or '.join(tries) or 'another kind of model'}.",
    )


def _spread(finding: Finding, analysis: Analysis) -> Words:
    along = quoted(finding.names[0]) if finding.names else "the fitted value"
    ratio, side = max(finding.size, 1 / finding.size), "above" if finding.size > 1 else "below"
    times = f"{brief(ratio, 2)} times as large" if ratio < 1000 else "far larger"
    model, fitted = analysis.model, analysis.residuals.fitted
    inputs = dict(zip((each.name for each in model.features), model.used.inputs, strict=True))
    values = inputs[finding.names[0]] if finding.names else fitted
    rises_with_fit = ((values - values.mean()) @ fitted > 0) == (finding.size > 1)
    would_log_help = bool(rises_with_fit and model.used.observed.min() > 0)
    step = "Use robust errors"
    if analysis.confidence.robust:
        step = "The robust errors allow for it, but prediction intervals do not"
    return (
        "The spread grows",
        f"Residuals are {times} where {along} is {side} its mean ({_chance(finding)}).",
        step + "; fitting the target's logarithm may even it out" * would_log_help + ".",
    )


def _row(finding: Finding, analysis: Analysis) -> Words:
    residuals, (row, *others) = analysis.residuals, finding.rows
    line = line_list(analysis.model.used.lines[list(finding.rows)]).capitalize()
    if finding.p_value is None:
        return (
            "Single rows drive the fit" if others else "One row drives the fit",
            f"{line} {'each have' if others else 'has'} a leverage of 1: the fit passes through "
            f"{'each' if others else 'it'}, whatever its value, and no other row can check it.",
            "Add more rows like it, or leave out the feature in which it stands alone.",
        )
    step = "Check it in the file, and exclude it if it is a mistake."
    if finding.kind == Kind.LEVERAGE:
        return (
            "One row drives the fit",
            f"{line} lies so far from the other rows in its features that its leverage is "
            f"{residuals.leverage[row]:.4f}, of at most 1 ({_chance(finding)}).",
            step,
        )
    if others:
        return (
            "A few rows drive the fit"
            if finding.size >= DRIVING
            else "A few rows lie far from the fit",
            f"{line} lie far from the fit of the other rows ({_chance(finding)}), and together "
            f"have a Cook's distance of {brief(finding.size, 2)}.",
            "Check them in the file, and exclude any that is a mistake.",
        )
    distance = abs(float(residuals.studentised(np.array([row]))[0]))
    far = f"{brief(distance, 2)} standard errors" if distance < 1e4 else "far"
    return (
        "One row drives the fit" if finding.size >= DRIVING else "One row lies far from the fit",
        f"{line} lies {far} from the fit of the other rows ({_chance(finding)}), and its Cook's "
        f"distance is {brief(finding.size, 2)}.",
        step,
    )


def _overlap(finding: Finding, _: Analysis) -> Words:
    name, nearest = map(quoted, finding.names)
    return (
        "Features overlap",
        f"{name} nearly follows from the other features, {nearest} most of all: its variance "
        f"inflation is {brief(finding.size)} ({_chance(finding)}).",
        "Predictions stand, but the single coefficients are unsteady. To read them, leave one out.",
    )


def _neighbours(finding: Finding, _: Analysis) -> Words:
    effect = "too narrow" if finding.size > 0 else "unreliable"
    return (
        "Neighbouring rows are correlated",
        f"Each residual has a correlation of {finding.size:.2f} with the next "
        f"({_chance(finding)}), so the intervals are {effect}.",
        "Add the time or group that orders the rows, or fit the changes from row to row.",
    )


WORDS = {
    Kind.CURVE: _curve,
    Kind.SPREAD: _spread,
    Kind.ROW: _row,
    Kind.LEVERAGE: _row,
    Kind.OVERLAP: _overlap,
    Kind.NEIGHBOURS: _neighbours,
}


def advice_on(analysis: Analysis) -> list[Advice]:
    lines = analysis.model.used.lines
    return [
        Advice(each, *WORDS[each.kind](each, analysis), lines[list(each.rows)])
        for each in analysis.findings
    ]


def all_clear(analysis: Analysis) -> str:
    """What to say where there is no finding."""
    if analysis.why_no_scatter:
        cause = "The fit is perfect" if analysis.model.spare_rows else "No row is to spare"
        return f"{cause}, so there are no residuals to check."
    if analysis.model.spare_rows < FEWEST_SPARE_ROWS:
        return "No findings, though with so few rows most faults would not show."
    return "No findings: no sign of a curve, growing spread, stray row, overlap or correlation."
